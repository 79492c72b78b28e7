//! Splitting text into rows of cells.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::runtime::Grow;
use crate::table::text::Cell;

/// How a format writes its rows.
#[derive(Clone, Default)]
pub struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    /// Outside quotes, it and the rest of its line are passed over.
    pub comment: Option<u8>,
    /// Whether single quotes count too, and a backslash escapes in place of a doubled quote.
    pub backslashes: bool,
    /// If rows may be sparse, as in `{0 a, 3 b}`: what each column holds where they leave it out.
    pub omitted: Option<Vec<String>>,
    /// Whether a short row goes on in the next line.
    pub wraps: bool,
}

pub enum Fault {
    OpenQuote,
    /// What is wrong with the line, as the rest of a sentence.
    Other(String),
}

pub struct Rows<'a> {
    text: &'a [u8],
    dialect: &'a Dialect,
    level: Level,
    at: usize,
    /// Line ends passed so far.
    pub line_ends: usize,
    /// Of the rows that were kept, and of the current one. Places in `text`, or past its end in `rewritten`.
    cells: Vec<Range<usize>>,
    kept: usize,
    rewritten: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a [u8], dialect: &'a Dialect, level: Level) -> Self {
        Self { text, dialect, level, at: 0, line_ends: 0, cells: Vec::new(), kept: 0, rewritten: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// Of the current row.
    #[inline]
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell<'_>> {
        self.cells[self.kept..].iter().map(|place| self.cell(place))
    }

    /// Keeps the first `width` cells of the current row.
    pub fn keep(&mut self, width: usize) {
        self.kept += width;
    }

    /// Of the rows that were kept.
    #[inline]
    pub fn column(&self, position: usize, width: usize) -> impl ExactSizeIterator<Item = Cell<'_>> + Clone {
        self.cells[..self.kept].chunks_exact(width).map(move |row| self.cell(&row[position]))
    }

    pub fn forget_kept(&mut self) {
        self.kept = 0;
        self.rewritten.clear();
    }

    #[inline(always)]
    fn cell(&self, place: &Range<usize>) -> Cell<'_> {
        let tail = self
            .text
            .get(place.start..)
            .unwrap_or_else(|| &self.rewritten[place.start - self.text.len() - 1..]);
        Cell { tail, len: place.end - place.start }
    }

    /// Moves on to the next row, which may be blank.
    pub fn advance(&mut self, width: usize) -> Result<(), Fault> {
        self.cells.truncate(self.kept);
        if let Some(omitted) = &self.dialect.omitted {
            self.skip_padding();
            if self.peek() == b'{' {
                return self.read_sparse(omitted);
            }
        }
        if dispatch!(self.level, simd => self.read_simple_line(simd)) {
            return Ok(());
        }
        self.cells.truncate(self.kept);
        self.read_line()?;
        while self.dialect.wraps && (1..width).contains(&self.cells().len()) && !self.is_done() {
            self.read_line()?;
        }
        Ok(())
    }

    /// Splits a line 64 bytes at a time, if each quote in it is one of a pair around a whole cell.
    #[inline(always)]
    fn read_simple_line<S: Simd>(&mut self, simd: S) -> bool {
        let (text, &Dialect { delimiter, comment, backslashes, wraps, .. }) = (self.text, self.dialect);
        if delimiter == b' ' || comment.is_some() || backslashes || wraps {
            return false;
        }
        let (mut start, mut base, mut quotes, mut pairs) = (self.at, self.at, 0, 0);
        while let Some(block) = text[base..].first_chunk() {
            let bytes = u8x64::load_array_ref(simd, block);
            let line_ends = places(simd, bytes, b'\n');
            let in_line = line_ends ^ line_ends.wrapping_sub(1);
            let mut ends = (places(simd, bytes, delimiter) | line_ends) & in_line;
            quotes += (places(simd, bytes, b'"') & in_line).count_ones();
            let first = self.cells.len();
            self.cells.fit(first + ends.count_ones() as usize, 0..0);
            for cell in &mut self.cells[first..] {
                let end = base + ends.trailing_zeros() as usize;
                (*cell, start, ends) = (start..end, end + 1, ends & (ends - 1));
            }
            for cell in if quotes > 0 { &mut self.cells[first..] } else { &mut [] } {
                if matches!(text[cell.clone()], [b'"', .., b'"']) {
                    (*cell, pairs) = (cell.start + 1..cell.end - 1, pairs + 1);
                }
            }
            if line_ends != 0 {
                if quotes == 2 * pairs {
                    (self.at, self.line_ends) = (start, self.line_ends + 1);
                }
                return quotes == 2 * pairs;
            }
            base += 64;
        }
        false
    }

    fn read_line(&mut self) -> Result<(), Fault> {
        let &Dialect { delimiter, comment, .. } = self.dialect;
        let comment = comment.unwrap_or(b'\n');
        if delimiter == b' ' {
            while {
                self.skip_padding();
                ![b'\n', comment].contains(&self.peek())
            } {
                self.read_cell([b' ', b'\t', b'\n', comment])?;
            }
        } else {
            while {
                self.read_cell([delimiter, b'\n', comment])?;
                self.peek() == delimiter
            } {
                self.at += 1;
            }
        }
        self.end_line();
        Ok(())
    }

    fn read_sparse(&mut self, omitted: &[String]) -> Result<(), Fault> {
        let malformed = || {
            Fault::Other(format!(
                "is no whole sparse row: between braces it needs pairs of a position, rising from 0 to {}, \
                 and a value. Mend or delete that line",
                omitted.len().saturating_sub(1)
            ))
        };
        self.at += 1;
        while {
            self.skip_padding();
            self.peek() != b'}'
        } {
            let start = self.at;
            self.at = find(self.text, start, [b' ', b'\t', b'\n']);
            let position = String::from_utf8_lossy(&self.text[start..self.at]).parse().ok();
            let position = position
                .filter(|at| (self.cells().len()..omitted.len()).contains(at))
                .ok_or_else(malformed)?;
            self.fill(&omitted[..position]);
            self.skip_padding();
            self.read_cell([b',', b'}', b'\n'])?;
            self.at += usize::from(self.peek() == b',');
        }
        self.fill(omitted);
        self.at += 1;
        self.skip_padding();
        if self.peek() != b'\n' && Some(self.peek()) != self.dialect.comment {
            return Err(Fault::Other("goes on after its closing brace. Delete the rest of that line".into()));
        }
        self.end_line();
        Ok(())
    }

    fn fill(&mut self, omitted: &[String]) {
        for value in &omitted[self.cells.len() - self.kept..] {
            let start = self.rewritten.len();
            self.rewritten.add_all(value.bytes());
            self.push_rewritten(start);
        }
    }

    #[inline(always)]
    fn read_cell<const N: usize>(&mut self, ends: [u8; N]) -> Result<(), Fault> {
        let start = self.at;
        self.skip_padding_unless(self.dialect.delimiter);
        let quote = self.peek();
        if !(quote == b'"' || (quote == b'\'' && self.dialect.backslashes)) {
            self.at = find(self.text, self.at, ends);
            self.cells.add(start..self.at);
            return Ok(());
        }
        let inside = self.at + 1;
        let stop = find(self.text, inside, [quote, b'\\', b'\n']);
        if self.text.get(stop) == Some(&quote)
            && self.text.get(stop + 1).is_none_or(|next| ends.contains(next))
        {
            self.cells.add(inside..stop);
            self.at = stop + 1;
            return Ok(());
        }
        self.rewrite_quoted(quote, ends)
    }

    /// A quoted cell with escapes or line ends in it, or with more after its closing quote.
    fn rewrite_quoted<const N: usize>(&mut self, quote: u8, ends: [u8; N]) -> Result<(), Fault> {
        let (start, backslashes) = (self.rewritten.len(), self.dialect.backslashes);
        self.at += 1;
        loop {
            let stop = find(self.text, self.at, [quote, b'\\', b'\n']);
            self.rewritten.add_all(self.text[self.at..stop].iter().copied());
            let found = *self.text.get(stop).ok_or(Fault::OpenQuote)?;
            self.at = stop + 1;
            let byte = match (found, self.peek()) {
                (b'\n', _) | (b'\\', b'\n') if backslashes => return Err(Fault::OpenQuote),
                (b'\\', escaped) if backslashes => {
                    self.at += 1;
                    match escaped {
                        b'n' => b'\n',
                        b'r' => b'\r',
                        b't' => b'\t',
                        other => other,
                    }
                }
                (b'\\' | b'\n', _) => found,
                (_, next) if next == quote => {
                    self.at += 1;
                    quote
                }
                _ => break,
            };
            self.line_ends += usize::from(found == b'\n');
            self.rewritten.add(byte);
        }
        let stop = find(self.text, self.at, ends);
        self.rewritten.add_all(self.text[self.at..stop].trim_ascii_end().iter().copied());
        self.at = stop;
        self.push_rewritten(start);
        Ok(())
    }

    fn push_rewritten(&mut self, start: usize) {
        let offset = self.text.len() + 1;
        self.cells.add(offset + start..offset + self.rewritten.len());
    }

    /// The text ends as a line does.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    fn skip_padding(&mut self) {
        self.skip_padding_unless(b'\n');
    }

    #[inline(always)]
    fn skip_padding_unless(&mut self, kept: u8) {
        while matches!(self.peek(), b' ' | b'\t') && self.peek() != kept {
            self.at += 1;
        }
    }

    fn end_line(&mut self) {
        self.at = find(self.text, self.at, [b'\n']) + 1;
        self.line_ends += 1;
    }
}

/// A bit for each byte that is `wanted`.
#[inline(always)]
fn places<S: Simd>(simd: S, bytes: u8x64<S>, wanted: u8) -> u64 {
    bytes.simd_eq(u8x64::splat(simd, wanted)).to_bitmask()
}

/// The first place from `at` on that holds one of `wanted`, or the end. It tests eight bytes at a time,
/// since a loop over single ones would mispredict the end of most cells.
#[inline(always)]
pub fn find<const N: usize>(text: &[u8], mut at: usize, wanted: [u8; N]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    while let Some(chunk) = text.get(at..).and_then(|rest| rest.first_chunk()) {
        let word = u64::from_le_bytes(*chunk);
        let zeros = |byte: u8| {
            let differences = word ^ (ONES * u64::from(byte));
            differences.wrapping_sub(ONES) & !differences & (ONES << 7)
        };
        let found = wanted.into_iter().fold(0, |found, byte| found | zeros(byte));
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    (at..text.len()).find(|&at| wanted.contains(&text[at])).unwrap_or(text.len())
}
