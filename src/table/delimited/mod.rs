//! From delimited text to columns of labels or plain numbers. What they mean is settled in Python.

mod column;

use crate::runtime::{Error, Result, Runtime};
use column::Builder;
pub use column::{Numbers, SheetColumn};

const PIECE_BYTES: usize = 4 << 20;
/// So that a wide table's piece has rows enough to show which columns hold numbers.
const PIECE_BYTES_PER_COLUMN: usize = 16 << 10;

pub struct Layout {
    pub delimiter: u8,
    pub decimal: u8,
    /// Lines above the first row.
    pub skip: usize,
    /// For each column, whether it must come as labels.
    pub as_labels: Vec<bool>,
}

pub struct Sheet {
    pub columns: Vec<SheetColumn>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
}

/// Whole rows, for one thread to read.
struct Piece<'a> {
    text: &'a str,
    lines_above: usize,
    line_ends: usize,
}

/// Reads the rows of `text`, whose lines end in `\n`.
/// Blank rows, and empty cells past the last column, are passed over.
pub fn read(text: &str, layout: &Layout, runtime: &Runtime) -> Result<Sheet> {
    let body = text.splitn(layout.skip + 1, '\n').nth(layout.skip).unwrap_or("");
    let (width, cost) = (layout.as_labels.len(), 5 * body.len());
    let pieces = cut(body, layout.skip, runtime.grain(PIECE_BYTES.max(width * PIECE_BYTES_PER_COLUMN)));
    let mut parts: Vec<Vec<Builder>> = (0..width).map(|_| Vec::new()).collect();
    let mut lines = Vec::new();
    // The error to report is the first in the file, not the first that a thread meets.
    for outcome in runtime.map(cost, pieces, |piece| Ok(read_piece(&piece, layout, runtime)))? {
        let (columns, piece_lines) = outcome?;
        parts.iter_mut().zip(columns).for_each(|(parts, column)| parts.push(column));
        lines.extend(piece_lines);
    }
    let columns = runtime.map(cost, parts, |parts| Ok(Builder::join(parts, lines.len())))?;
    Ok(Sheet { columns, lines })
}

fn cut(mut rest: &str, mut lines_above: usize, size: usize) -> Vec<Piece<'_>> {
    // Within quotes, the end of a line is not that of a row.
    let size = if rest.contains('"') { rest.len() } else { size };
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let line_end = rest.bytes().skip(size).position(|byte| byte == b'\n');
        let text;
        (text, rest) = rest.split_at(line_end.map_or(rest.len(), |found| size + found + 1));
        let line_ends = text.matches('\n').count();
        pieces.push(Piece { text, lines_above, line_ends });
        lines_above += line_ends;
    }
    pieces
}

fn read_piece(piece: &Piece, layout: &Layout, runtime: &Runtime) -> Result<(Vec<Builder>, Vec<u32>)> {
    let (&Layout { delimiter, decimal, .. }, width) = (layout, layout.as_labels.len());
    let (body, skip) = (piece.text, piece.lines_above);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(body.as_bytes());
    // A row takes a byte for each cell, however many blank lines there are.
    let rows = (piece.line_ends + 1).min(body.len() / width.max(1) + 1);
    let mut columns: Vec<_> =
        layout.as_labels.iter().map(|&as_labels| Builder::new(rows, !as_labels, decimal)).collect();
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
                "line {line} has {} cell{} where the table has {width}. Mend or delete that line; \
                 a cell that holds {:?} needs double quotes around it",
                record.len(),
                if record.len() == 1 { "" } else { "s" },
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
    Ok((columns, lines))
}
