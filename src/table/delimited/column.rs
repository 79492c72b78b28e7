//! One column as its cells arrive: labels at first, and numbers once it shows many different ones.

use foldhash::HashMap;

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

    fn parse(&mut self, cell: &str, decimal: u8) -> f64 {
        let cell = cell.trim_ascii();
        if let Some((value, is_integer)) = parse_short(cell.as_bytes(), decimal) {
            self.are_integers &= is_integer;
            return value;
        }
        let parsed = match decimal {
            b'.' => cell.parse::<f64>().ok(),
            _ if cell.contains('.') => None,
            _ => cell.replace(char::from(decimal), ".").parse().ok(),
        };
        let is_integer = || cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
        if let Some(value) =
            parsed.filter(|value| value.is_finite() && (value.abs() < INEXACT || !is_integer()))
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
    code_of: HashMap<String, u32>,
    codes: Vec<u32>,
}

impl Dictionary {
    fn code(&mut self, cell: &str) -> u32 {
        self.code_of.get(cell).copied().unwrap_or_else(|| {
            let code = self.code_of.len() as u32;
            self.code_of.insert(cell.to_owned(), code);
            code
        })
    }

    fn labels(&self) -> Vec<&str> {
        let mut labels = vec![""; self.code_of.len()];
        self.code_of.iter().for_each(|(label, &code)| labels[code as usize] = label);
        labels
    }

    fn to_numbers(&self, decimal: u8) -> Numbers {
        let mut numbers = Numbers::with_capacity(self.codes.capacity());
        let by_code: Vec<f64> =
            self.labels().into_iter().map(|label| numbers.parse(label, decimal)).collect();
        numbers.values.extend(self.codes.iter().map(|&code| by_code[code as usize]));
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
    pub fn new(rows: usize, may_be_numbers: bool, decimal: u8) -> Self {
        let dictionary = Dictionary { codes: Vec::with_capacity(rows), ..Dictionary::default() };
        Self { dictionary, numbers: None, may_be_numbers, decimal }
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        if let Some(numbers) = &mut self.numbers {
            let value = numbers.parse(cell, self.decimal);
            return numbers.values.push(value);
        }
        let code = self.dictionary.code(cell);
        self.dictionary.codes.push(code);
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
        let mut all = Dictionary { codes: Vec::with_capacity(rows), ..Dictionary::default() };
        for Self { dictionary, .. } in parts {
            let recoded: Vec<u32> = dictionary.labels().into_iter().map(|label| all.code(label)).collect();
            all.codes.extend(dictionary.codes.iter().map(|&code| recoded[code as usize]));
        }
        let labels: Vec<String> = all.labels().into_iter().map(str::to_owned).collect();
        SheetColumn::Labels { codes: Codes::collect(labels.len(), all.codes.into_iter()), labels }
    }
}
