//! A column of plain numbers, with a few cells that are none.

use crate::runtime::with_room;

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

    #[inline]
    pub(super) fn parse(&mut self, cell: &[u8], decimal: u8) -> f64 {
        let cell = cell.trim_ascii();
        if let Some((value, is_integer)) = parse_short(cell, decimal) {
            self.are_integers &= is_integer;
            return value;
        }
        self.parse_long(&String::from_utf8_lossy(cell), decimal)
    }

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

/// A number of up to 15 digits, and whether it has no decimal sign. Its digits and its power of ten
/// are both exact as floats, so their quotient is rounded correctly (Clinger 1990).
fn parse_short(cell: &[u8], decimal: u8) -> Option<(f64, bool)> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = *cell.first()? == b'-';
    let unsigned = &cell[usize::from(is_negative)..];
    if unsigned.len() >= TENS.len() || !unsigned.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut places) = (0i64, 0);
    for (position, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
            _ if byte == decimal && places == 0 => places = unsigned.len() - 1 - position,
            _ => return None,
        }
    }
    Some(((digits * (1 - 2 * i64::from(is_negative))) as f64 / TENS[places], places == 0))
}
