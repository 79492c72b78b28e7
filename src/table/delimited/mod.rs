//! From delimited text to columns of labels or plain numbers. What they mean is settled in Python.

mod column;
mod numbers;
mod rows;
mod whole;

use super::MAX_ROWS;
use crate::runtime::{Error, Grow, Listed, Result, Runtime};
use column::Builder;
pub use column::SheetColumn;
pub use rows::Dialect;
use rows::{Fault, Rows, find};

const PIECE_BYTES: usize = 4 << 20;
/// So that a wide table's piece has rows enough to show which columns hold numbers.
const PIECE_BYTES_PER_COLUMN: usize = 16 << 10;
/// Rows are split this many at a time, and then read column by column, unless they have too many cells.
const BATCH_ROWS: usize = 128;
const BATCH_CELLS: usize = 2 << 20;
/// From this many columns on, Python's look at the labels of each would cost more than reading them did.
const WIDE: usize = 256;

pub struct Layout {
    pub dialect: Dialect,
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

/// What one thread has read. Its lines are counted from the start of its piece.
struct Part {
    columns: Vec<Builder>,
    lines: Vec<u32>,
    line_ends: usize,
    /// What stopped it, in the row on its last line.
    fault: Option<Fault>,
}

/// Reads the rows of `text`, which is UTF-8 with lines that end in `\n`.
/// Blank rows, and empty cells past the last column, are passed over.
pub fn read(text: &[u8], layout: &Layout, runtime: &Runtime) -> Result<Sheet> {
    // The end of the text reads as a line end, so its cells would never end.
    if layout.dialect.delimiter == b'\n' {
        return Err(Error::Invalid("the `delimiter` cannot be a line end".into()));
    }
    let body = text.splitn(layout.skip + 1, |&byte| byte == b'\n').nth(layout.skip).unwrap_or_default();
    let (width, cost) = (layout.as_labels.len(), 5 * body.len());
    if text.len() > MAX_ROWS && has_too_many_lines(text, body) {
        return Err(Error::Invalid(format!(
            "the file has more lines than the limit of {MAX_ROWS} rows; take a sample"
        )));
    }
    let size = runtime.grain(PIECE_BYTES.max(width * PIECE_BYTES_PER_COLUMN));
    let size = if layout.dialect.wraps { body.len() } else { size };
    // A cut within quotes leaves one open. Counting quotes avoids that, unless one is stray, as in 5" nail.
    let mut parts: Vec<Part> = Vec::new();
    for (size, counts_quotes) in [(size, false), (size, true), (body.len(), false)] {
        parts.clear();
        parts =
            runtime.map(cost, cut(body, size, counts_quotes), |piece| read_piece(piece, layout, runtime))?;
        if !matches!(
            parts.iter().rev().skip(1).rev().find_map(|part| part.fault.as_ref()),
            Some(Fault::OpenQuote)
        ) {
            break;
        }
    }
    let mut builders: Vec<Vec<Builder>> = (0..width).map(|_| Vec::new()).listed();
    let (mut lines, mut lines_above) = (Vec::new(), layout.skip);
    for part in parts {
        lines.add_all(part.lines.iter().map(|line| line + lines_above as u32));
        if let Some((fault, line)) = part.fault.zip(lines.last()) {
            return Err(Error::Invalid(match fault {
                Fault::OpenQuote => {
                    format!("line {line} opens a quote that never closes. Close or remove it")
                }
                Fault::Other(what) => format!("line {line} {what}"),
            }));
        }
        builders.iter_mut().zip(part.columns).for_each(|(builders, column)| builders.add(column));
        lines_above += part.line_ends;
    }
    let columns =
        runtime.map(cost, builders, |parts| Ok(Builder::join(parts, lines.len(), width >= WIDE)))?;
    Ok(Sheet { columns, lines })
}

/// This also keeps the number of a line within 32 bits.
fn has_too_many_lines(text: &[u8], body: &[u8]) -> bool {
    let lines = |text: &[u8]| -> usize {
        let in_chunk = |chunk: &[u8]| chunk.iter().fold(0, |count, &byte| count + u8::from(byte == b'\n'));
        text.chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum()
    };
    lines(body) > MAX_ROWS || lines(&text[..text.len() - body.len()]) > MAX_ROWS
}

/// Pieces that end with a line, and with `counts_quotes` after an even number of them if such a line is near.
fn cut(mut rest: &[u8], size: usize, counts_quotes: bool) -> Vec<&[u8]> {
    let is_odd = |text: &[u8]| text.iter().fold(0, |odd, &byte| odd ^ u8::from(byte == b'"')) == 1;
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let line_end = |from: usize| rest.len().min(find(rest, from, [b'\n']) + 1);
        let mut end = line_end(size);
        let mut is_open = counts_quotes && is_odd(&rest[..end]);
        while is_open && end < rest.len().min(2 * size) {
            let next = line_end(end);
            (is_open, end) = (!is_odd(&rest[end..next]), next);
        }
        pieces.push(&rest[..end]);
        rest = &rest[end..];
    }
    pieces
}

fn read_piece(text: &[u8], layout: &Layout, runtime: &Runtime) -> Result<Part> {
    let (mut rows, width) = (Rows::new(text, &layout.dialect, runtime.level), layout.as_labels.len());
    let mut columns =
        layout.as_labels.iter().map(|&as_labels| Builder::new(!as_labels, layout.decimal)).listed();
    let batch = runtime.grain((BATCH_CELLS / width.max(1)).clamp(1, BATCH_ROWS));
    let (mut lines, mut fault, mut scratch) = (Vec::new(), None, Vec::new());
    while !rows.is_done() && fault.is_none() {
        for _ in 0..batch {
            if !rows.is_done() && fault.is_none() {
                fault = read_row(&mut rows, layout, &mut lines).err();
            }
        }
        for (position, column) in columns.iter_mut().enumerate() {
            column.extend(rows.column(position, width), &mut scratch);
        }
        rows.forget_kept();
        runtime.check()?;
    }
    Ok(Part { columns, lines, line_ends: rows.line_ends, fault })
}

/// Keeps the next row and notes its line, unless it is blank.
fn read_row(rows: &mut Rows, layout: &Layout, lines: &mut Vec<u32>) -> std::result::Result<(), Fault> {
    let (line, width) = (rows.line_ends + 1, layout.as_labels.len());
    let outcome = rows.advance(width);
    if outcome.is_ok() && rows.cells().all(|cell| cell.is_blank()) {
        return Ok(());
    }
    lines.add(line as u32);
    outcome?;
    let count = rows.cells().len();
    if count < width || (count > width && rows.cells().skip(width).any(|cell| !cell.is_blank())) {
        return Err(ragged(count, width, layout.dialect.delimiter));
    }
    rows.keep(width);
    Ok(())
}

fn ragged(cells: usize, width: usize, delimiter: u8) -> Fault {
    let advice = match cells < width {
        true => ", or fetch the file again if it was cut off".into(),
        false => format!("; a cell that holds {:?} needs double quotes around it", char::from(delimiter)),
    };
    let plural = if cells == 1 { "" } else { "s" };
    Fault::Other(format!(
        "has {cells} cell{plural} where the table has {width}. Mend or delete that line{advice}"
    ))
}
