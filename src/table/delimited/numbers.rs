//! A column of plain numbers, with a few cells that are none.

use super::rows::find;
use super::whole::digits;
use crate::runtime::with_room;
use crate::table::text::Cell;

/// Past this many different cells, parsing a number is cheaper than a label for it.
pub const FEW_LABELS: usize = 64;
/// From here on, a float no longer holds every whole number.
const INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub struct Numbers {
    /// NaN where the cell is no plain number.
    pub values: Vec<f64>,
    /// Whether all were written with neither a decimal sign nor an exponent.
    pub are_integers: bool,
    /// The different cells that are no plain number, up to `FEW_LABELS` of them.
    pub others: Vec<String>,
}

impl Numbers {
    pub(super) fn with_room(rows: usize) -> Self {
        Self { values: with_room(rows), are_integers: true, others: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn parse(&mut self, cell: Cell, decimal: u8) -> f64 {
        let text = cell.bytes().trim_ascii_start();
        let cell = Cell { tail: &cell.tail[cell.len - text.len()..], len: text.trim_ascii_end().len() };
        if let Some((value, is_integer)) = parse_short(cell, decimal) {
            self.are_integers &= is_integer;
            return value;
        }
        self.parse_long(str::from_utf8(cell.bytes()).unwrap_or("\u{fffd}"), decimal)
    }

    #[inline(never)]
    fn parse_long(&mut self, cell: &str, decimal: u8) -> f64 {
        let parsed = match decimal {
            b'.' => cell.parse::<f64>().ok(),
            _ if cell.contains('.') => None,
            _ => cell.replace(char::from(decimal), ".").parse().ok(),
        };
        let is_integer = || cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
        if let Some(value) =
            parsed.filter(|value| value.is_finite() && (value.abs() < INEXACT || cell.contains(['e', 'E'])))
        {
            self.are_integers = self.are_integers && is_integer();
            return value;
        }
        self.note_other(cell);
        f64::NAN
    }

    pub(super) fn note_other(&mut self, cell: &str) {
        if self.others.len() < FEW_LABELS && !self.others.iter().any(|other| other == cell) {
            self.others.push(cell.to_owned());
        }
    }
}

/// A number of up to 15 digits, at most 8 on each side, and whether it has no decimal sign. Its digits and its power of ten
/// are both exact as floats, so their quotient is rounded correctly (Clinger 1990).
#[inline(always)]
fn parse_short(cell: Cell, decimal: u8) -> Option<(f64, bool)> {
    const TENS: [i64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let sign = usize::from(*cell.bytes().first()? == b'-');
    let (text, len) = (&cell.tail[sign..], cell.len - sign);
    if len > 16 {
        return None;
    }
    let point = find(text.get(..16).unwrap_or(text), 0, [decimal]).min(len);
    let whole = i64::from(digits(text, point)?);
    let (places, fraction) = match len - point {
        0 => (0, 0),
        rest => (rest - 1, i64::from(digits(&text[point + 1..], rest - 1)?)),
    };
    let all = (whole * TENS[places] + fraction) * (1 - 2 * sign as i64);
    Some((all as f64 / TENS[places] as f64, places == 0))
}
