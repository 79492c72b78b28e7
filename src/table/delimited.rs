//! From delimited text to columns of labels. What the labels mean is settled in Python.

use foldhash::HashMap;

use super::Codes;
use crate::runtime::{Error, Result, Runtime};

/// A column's different cells in the order first seen, and each row's place among them.
pub struct TextColumn {
    pub labels: Vec<String>,
    pub codes: Codes,
}

pub struct Sheet {
    pub columns: Vec<TextColumn>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
}

#[derive(Default)]
struct Dictionary {
    code_of: HashMap<String, u32>,
    codes: Vec<u32>,
}

impl Dictionary {
    fn push(&mut self, cell: &str) {
        let code = self.code_of.get(cell).copied().unwrap_or_else(|| {
            let code = self.code_of.len() as u32;
            self.code_of.insert(cell.to_owned(), code);
            code
        });
        self.codes.push(code);
    }

    fn finish(self) -> TextColumn {
        let mut labels = vec![String::new(); self.code_of.len()];
        self.code_of.into_iter().for_each(|(label, code)| labels[code as usize] = label);
        TextColumn { codes: Codes::collect(labels.len(), self.codes.into_iter()), labels }
    }
}

/// Reads rows of `width` cells from `text`, whose lines end in `\n`, past its first `skip` lines.
/// Blank rows, and empty cells past the last column, are passed over.
pub fn read(text: &str, delimiter: u8, skip: usize, width: usize, runtime: &Runtime) -> Result<Sheet> {
    let body = text.splitn(skip + 1, '\n').nth(skip).unwrap_or("");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(body.as_bytes());
    let mut columns: Vec<Dictionary> = (0..width).map(|_| Dictionary::default()).collect();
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
        columns.iter_mut().zip(&record).for_each(|(column, cell)| column.push(cell));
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
    Ok(Sheet { columns: columns.into_iter().map(Dictionary::finish).collect(), lines })
}
