//! One column as its cells arrive: labels at first, and numbers once it shows many different ones.

use foldhash::HashMap;

use super::rows::Cell;
use crate::table::Codes;

/// Past this many different cells, parsing a number is cheaper than a label for it.
const FEW_LABELS: usize = 64;
/// From here on, a float no longer holds every whole number.
const INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub enum SheetColumn {
    /// The different cells in the order first seen, and each row's place among them.
    Labels {
        labels: Vec<String>,
        codes: Codes,
    },
    Numbers(Numbers),
}

pub struct Numbers {
    /// NaN where the cell is no plain number.
    pub values: Vec<f64>,
    /// Whether all were written with neither a decimal sign nor an exponent.
    pub are_integers: bool,
    /// The different cells that are no plain number, up to `FEW_LABELS` of them.
    pub others: Vec<String>,
}

impl Numbers {
    fn with_capacity(rows: usize) -> Self {
        Self { values: Vec::with_capacity(rows), are_integers: true, others: Vec::new() }
    }

    #[inline]
    fn parse(&mut self, cell: &[u8], decimal: u8) -> f64 {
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

    fn note_other(&mut self, cell: &str) {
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

#[derive(Default)]
struct Dictionary {
    /// Cells of up to 15 bytes, packed with their length: quicker to hash and compare than bytes.
    code_of_short: HashMap<u128, u32>,
    /// Some of those, each in the one slot that it may take, for a look-up with no probing.
    slots: Slots,
    code_of_long: HashMap<Box<[u8]>, u32>,
    labels: Vec<String>,
    /// Each row's code until one outgrows a byte, and in `wide` from then on.
    narrow: Vec<u8>,
    wide: Vec<u32>,
}

struct Slots([(u128, u32); 64]);

impl Default for Slots {
    fn default() -> Self {
        Self([(u128::MAX, 0); 64])
    }
}

/// For each length, the bits of a short cell.
static MASKS: [u128; 16] = {
    let (mut masks, mut len) = ([0; 16], 0);
    while len < masks.len() {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

impl Dictionary {
    #[inline(always)]
    fn code(&mut self, cell: Cell) -> u32 {
        let key = MASKS.get(cell.len).map(|mask| {
            let window = cell
                .tail
                .first_chunk()
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|at| cell.tail.get(at).copied().unwrap_or(0)));
            u128::from_le_bytes(window) & mask | (cell.len as u128) << 120
        });
        let Some(key) = key else {
            return self
                .code_of_long
                .get(cell.bytes())
                .copied()
                .unwrap_or_else(|| self.add(None, cell.bytes()));
        };
        let slot = ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize;
        match self.slots.0[slot] {
            (held, code) if held == key => code,
            _ => self.fill(slot, key, cell.bytes()),
        }
    }

    #[inline(never)]
    fn fill(&mut self, slot: usize, key: u128, cell: &[u8]) -> u32 {
        let code = self.code_of_short.get(&key).copied().unwrap_or_else(|| self.add(Some(key), cell));
        self.slots.0[slot] = (key, code);
        code
    }

    #[cold]
    fn add(&mut self, key: Option<u128>, cell: &[u8]) -> u32 {
        let code = self.labels.len() as u32;
        match key {
            Some(key) => self.code_of_short.insert(key, code),
            None => self.code_of_long.insert(cell.into(), code),
        };
        self.labels.push(String::from_utf8_lossy(cell).into_owned());
        code
    }

    fn codes(&self) -> impl Iterator<Item = usize> {
        self.narrow.iter().map(|&code| code.into()).chain(self.wide.iter().map(|&code| code as usize))
    }

    fn to_numbers(&self, decimal: u8) -> Numbers {
        let mut numbers = Numbers::with_capacity(0);
        let by_code: Vec<f64> =
            self.labels.iter().map(|label| numbers.parse(label.as_bytes(), decimal)).collect();
        numbers.values.extend(self.codes().map(|code| by_code[code]));
        numbers
    }
}

pub struct Builder {
    dictionary: Dictionary,
    /// Takes over from the dictionary.
    numbers: Option<Numbers>,
    may_be_numbers: bool,
    decimal: u8,
}

impl Builder {
    pub fn new(may_be_numbers: bool, decimal: u8) -> Self {
        Self { dictionary: Dictionary::default(), numbers: None, may_be_numbers, decimal }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        if let Some(numbers) = &mut self.numbers {
            let value = numbers.parse(cell.bytes(), self.decimal);
            return numbers.values.push(value);
        }
        let code = self.dictionary.code(cell);
        match self.dictionary.labels.len() {
            0..=0x100 => self.dictionary.narrow.push(code as u8),
            _ => self.dictionary.wide.push(code),
        }
        if code as usize == FEW_LABELS && std::mem::take(&mut self.may_be_numbers) {
            let numbers = self.dictionary.to_numbers(self.decimal);
            if 2 * numbers.others.len() < FEW_LABELS {
                (self.numbers, self.dictionary) = (Some(numbers), Dictionary::default());
            }
        }
    }

    /// One column of `rows` rows, from its consecutive parts.
    pub fn join(parts: Vec<Self>, rows: usize) -> SheetColumn {
        if parts.iter().any(|part| part.numbers.is_some()) {
            let mut all = Numbers::with_capacity(rows);
            for part in parts {
                let numbers = part.numbers.unwrap_or_else(|| part.dictionary.to_numbers(part.decimal));
                all.values.extend(numbers.values);
                all.are_integers &= numbers.are_integers;
                numbers.others.iter().for_each(|other| all.note_other(other));
            }
            return SheetColumn::Numbers(all);
        }
        let mut all = Dictionary::default();
        for Self { dictionary, .. } in parts {
            let cells =
                dictionary.labels.iter().map(|label| Cell { tail: label.as_bytes(), len: label.len() });
            let recoded: Vec<u32> = cells.map(|cell| all.code(cell)).collect();
            if all.labels.len() <= 0x100 {
                all.narrow.reserve(rows - all.narrow.len());
                all.narrow.extend(dictionary.narrow.iter().map(|&code| recoded[usize::from(code)] as u8));
            } else {
                all.wide.extend(dictionary.codes().map(|code| recoded[code]));
            }
        }
        let codes = match all.wide.is_empty() {
            true => Codes::U8(all.narrow),
            false => Codes::collect(all.labels.len(), all.codes().map(|code| code as u32)),
        };
        SheetColumn::Labels { codes, labels: all.labels }
    }
}
