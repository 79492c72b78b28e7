//! From delimited text to columns of labels or plain numbers. What they mean is settled in Python.

use foldhash::HashMap;

use super::Codes;
use crate::runtime::{Error, Result, Runtime};

/// Past this many different cells, parsing a number is cheaper than a label for it.
const FEW_LABELS: usize = 64;
/// From here on, a float no longer holds every whole number.
const INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub struct Layout {
    pub delimiter: u8,
    pub decimal: u8,
    /// Lines above the first row.
    pub skip: usize,
    /// For each column, whether it must come as labels.
    pub as_labels: Vec<bool>,
}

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

pub struct Sheet {
    pub columns: Vec<SheetColumn>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
}

impl Numbers {
    fn parse(&mut self, cell: &str, decimal: u8) -> f64 {
        let cell = cell.trim_ascii();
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
        if self.others.len() < FEW_LABELS && !self.others.iter().any(|other| other == cell) {
            self.others.push(cell.to_owned());
        }
        f64::NAN
    }
}

#[derive(Default)]
struct Dictionary {
    code_of: HashMap<String, u32>,
    codes: Vec<u32>,
}

impl Dictionary {
    /// Returns whether the cell is a new one.
    fn push(&mut self, cell: &str) -> bool {
        let (known, next) = (self.code_of.get(cell).copied(), self.code_of.len() as u32);
        if known.is_none() {
            self.code_of.insert(cell.to_owned(), next);
        }
        self.codes.push(known.unwrap_or(next));
        known.is_none()
    }

    /// The rows so far, if most of their labels are numbers.
    fn to_numbers(&self, decimal: u8) -> Option<Numbers> {
        let mut numbers = Numbers { values: Vec::new(), are_integers: true, others: Vec::new() };
        let mut by_code = vec![0.0; self.code_of.len()];
        self.code_of.iter().for_each(|(label, &code)| by_code[code as usize] = numbers.parse(label, decimal));
        numbers.values = self.codes.iter().map(|&code| by_code[code as usize]).collect();
        (2 * numbers.others.len() < by_code.len()).then_some(numbers)
    }
}

enum Builder {
    Labels { dictionary: Dictionary, must_stay: bool },
    Numbers(Numbers),
}

impl Builder {
    fn push(&mut self, cell: &str, decimal: u8) {
        match self {
            Self::Numbers(numbers) => {
                let value = numbers.parse(cell, decimal);
                numbers.values.push(value);
            }
            Self::Labels { dictionary, must_stay } => {
                if dictionary.push(cell)
                    && dictionary.code_of.len() == FEW_LABELS
                    && !*must_stay
                    && let Some(numbers) = dictionary.to_numbers(decimal)
                {
                    *self = Self::Numbers(numbers);
                }
            }
        }
    }

    fn finish(self) -> SheetColumn {
        match self {
            Self::Numbers(numbers) => SheetColumn::Numbers(numbers),
            Self::Labels { dictionary: Dictionary { code_of, codes }, .. } => {
                let mut labels = vec![String::new(); code_of.len()];
                code_of.into_iter().for_each(|(label, code)| labels[code as usize] = label);
                SheetColumn::Labels { codes: Codes::collect(labels.len(), codes.into_iter()), labels }
            }
        }
    }
}

/// Reads the rows of `text`, whose lines end in `\n`.
/// Blank rows, and empty cells past the last column, are passed over.
pub fn read(text: &str, layout: &Layout, runtime: &Runtime) -> Result<Sheet> {
    let (&Layout { delimiter, decimal, skip, .. }, width) = (layout, layout.as_labels.len());
    let body = text.splitn(skip + 1, '\n').nth(skip).unwrap_or("");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(body.as_bytes());
    let start = |&must_stay| Builder::Labels { dictionary: Dictionary::default(), must_stay };
    let mut columns: Vec<Builder> = layout.as_labels.iter().map(start).collect();
    let (mut record, mut lines, mut last_start) = (csv::StringRecord::new(), Vec::new(), 0);
    while reader.read_record(&mut record).map_err(|error| Error::Invalid(error.to_string()))? {
        runtime.check()?;
        let Some(position) = record.position().filter(|_| record.iter().any(|cell| !cell.trim().is_empty()))
        else {
            continue;
        };
        // A record's position is that of the empty lines before it.
        last_start = position.byte() as usize;
        let line = skip
            + position.line() as usize
            + body[last_start..].bytes().take_while(|&byte| byte == b'\n').count();
        if record.len() < width || record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err(Error::Invalid(format!(
                "line {line} has {} cells where the table has {width}. Mend or delete that line; \
                 a cell that holds {:?} needs double quotes around it",
                record.len(),
                char::from(delimiter)
            )));
        }
        columns.iter_mut().zip(&record).for_each(|(column, cell)| column.push(cell, decimal));
        lines.push(line as u32);
    }
    // The reader takes an unclosed quote to run to the end of the text, swallowing every row after it.
    let last_row = &body[last_start..];
    let opens_quote =
        last_row.split(char::from(delimiter)).any(|cell| cell.trim_start_matches('\n').starts_with('"'));
    if let Some(line) = lines.last().filter(|_| opens_quote && last_row.matches('"').count() % 2 == 1) {
        return Err(Error::Invalid(format!(
            "line {line} opens a quote that never closes. Close or remove it"
        )));
    }
    Ok(Sheet { columns: columns.into_iter().map(Builder::finish).collect(), lines })
}
