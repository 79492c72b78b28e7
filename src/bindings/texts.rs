//! Text in memory, to codes and labels.
//!
//! Each function gives a code for each cell, the labels, and whether none of them starts or ends with a space.
//! A null, an empty cell and a question mark have the code -1.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

use super::call::{Call, without_panic};
use super::columns::try_listed;
use crate::runtime::{Error, Grow, Listed, Result, Runtime, with_room};
use crate::table::text::{BLANKS, Cell, Dictionary};

type Labelled<'py> = (Bound<'py, PyAny>, Bound<'py, PyArray1<Py<PyAny>>>, bool);

/// Cells between two looks at Ctrl-C.
const STRETCH: usize = 1 << 16;
/// The blanks come first in the dictionary.
const MISSING: u32 = 0;

pub fn strings<'a>(
    py: Python<'_>,
    texts: impl ExactSizeIterator<Item = &'a [u8]>,
) -> PyResult<Vec<Py<PyAny>>> {
    try_listed(texts.map(|text| Ok(PyString::from_bytes(py, text)?.into_any().unbind())))
}

struct Labelling {
    dictionary: Dictionary,
    codes: Vec<u32>,
}

impl Labelling {
    fn new(cells: usize) -> Self {
        let mut dictionary = Dictionary::default();
        BLANKS.iter().for_each(|blank| _ = dictionary.code(Cell::of(blank.as_bytes())));
        Self { dictionary, codes: with_room(cells) }
    }

    fn strings(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        strings(py, self.dictionary.labels().skip(BLANKS.len()))
    }

    fn finish(self, py: Python<'_>, labels: Vec<Py<PyAny>>) -> PyResult<Labelled<'_>> {
        // Python also strips the four separators of ASCII.
        let is_space = |letter: char| letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter);
        let is_padded = |label: &[u8]| match label {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => false,
            _ => String::from_utf8_lossy(label).trim_matches(is_space).len() != label.len(),
        };
        let codes = self.codes.iter().map(|&code| (code as i32 - BLANKS.len() as i32).max(-1));
        let codes = without_panic(|| {
            Ok(match labels.len() {
                ..0x80 => codes.map(|code| code as i8).listed().into_pyarray(py).into_any(),
                _ => codes.listed().into_pyarray(py).into_any(),
            })
        })?;
        Ok((codes, labels.into_pyarray(py), !self.dictionary.labels().any(is_padded)))
    }
}

#[derive(FromPyObject)]
pub enum Offsets<'py> {
    Large(PyReadonlyArray1<'py, i64>),
    Small(PyReadonlyArray1<'py, i32>),
}

/// As Arrow lays text out: offsets, bytes, perhaps a bit for each cell that is not null, and the first such bit.
type Chunk<'py> = (Offsets<'py>, PyReadonlyArray1<'py, u8>, Option<PyReadonlyArray1<'py, u8>>, usize);

#[pyfunction]
pub fn label_texts<'py>(py: Python<'py>, chunks: Vec<Chunk<'py>>) -> PyResult<Labelled<'py>> {
    let chunks = try_listed(chunks.iter().map(|(offsets, bytes, bits, first_bit)| {
        let offsets = match offsets {
            Offsets::Large(offsets) => (offsets.as_slice()?, &[][..]),
            Offsets::Small(offsets) => (&[][..], offsets.as_slice()?),
        };
        let bits = bits.as_ref().map(|bits| bits.as_slice()).transpose()?;
        Ok((offsets, bytes.as_slice()?, bits.map(|bits| (bits, *first_bit))))
    }))?;
    let cells = chunks.iter().map(|((large, small), ..)| (large.len() + small.len()).saturating_sub(1)).sum();
    let labelling = Call { threads: 1, cost: cells / 8, progress: None }.run(py, |runtime| {
        let mut labelling = Labelling::new(cells);
        for ((large, small), bytes, bits) in chunks {
            add_chunk(&mut labelling, large, bytes, bits, runtime)?;
            add_chunk(&mut labelling, small, bytes, bits, runtime)?;
        }
        Ok(labelling)
    })?;
    let labels = labelling.strings(py)?;
    labelling.finish(py, labels)
}

fn add_chunk<T: Copy + Into<i64>>(
    Labelling { dictionary, codes }: &mut Labelling,
    offsets: &[T],
    bytes: &[u8],
    bits: Option<(&[u8], usize)>,
    runtime: &Runtime,
) -> Result<()> {
    let rows = offsets.len().saturating_sub(1);
    let start = codes.len();
    codes.fit(start + rows, MISSING);
    for (row, (code, ends)) in codes[start..].iter_mut().zip(offsets.windows(2)).enumerate() {
        if row % STRETCH == 0 {
            runtime.check()?;
        }
        if bits.is_none_or(|(bits, first)| bits[(first + row) / 8] >> ((first + row) % 8) & 1 == 1) {
            let (start, end) = (ends[0].into() as usize, ends[1].into() as usize);
            if start > end || end > bytes.len() {
                return Err(Error::Invalid("a column of text is damaged; load it again".into()));
            }
            *code = dictionary.code(Cell { tail: &bytes[start..], len: end - start });
        }
    }
    Ok(())
}

/// A row of code points for each cell, as NumPy pads them. None if one is no character.
#[pyfunction]
pub fn label_characters<'py>(
    py: Python<'py>,
    cells: PyReadonlyArray2<'py, u32>,
) -> PyResult<Option<Labelled<'py>>> {
    let (rows, width) = cells.as_array().dim();
    let points = cells.as_slice()?;
    let labelling = Call { threads: 1, cost: rows, progress: None }.run(py, |runtime| {
        // Cells are told apart as they are, and only the different ones are decoded.
        let (mut padded, mut labelling) = (Dictionary::default(), Labelling::new(rows));
        let mut code_of = Vec::new();
        for cell in points.chunks_exact(width.max(1)) {
            let arrival = padded.code(Cell::of(bytemuck::cast_slice(cell))) as usize;
            if arrival == code_of.len() {
                let Some(text) = cell.iter().copied().map(char::from_u32).collect::<Option<String>>() else {
                    return Ok(None);
                };
                code_of.add(labelling.dictionary.code(Cell::of(text.trim_end_matches('\0').as_bytes())));
            }
            labelling.codes.push(code_of[arrival]);
            runtime.check()?;
        }
        Ok(Some(labelling))
    })?;
    labelling
        .map(|labelling| labelling.strings(py).and_then(|labels| labelling.finish(py, labels)))
        .transpose()
}

/// None unless each cell is text, None, NaN or `absent`.
#[pyfunction]
pub fn label_objects<'py>(
    py: Python<'py>,
    cells: PyReadonlyArray1<'py, Py<PyAny>>,
    absent: &Bound<'py, PyAny>,
) -> PyResult<Option<Labelled<'py>>> {
    let cells = cells.as_array();
    let (mut labelling, mut labels) = (without_panic(|| Ok(Labelling::new(cells.len())))?, Vec::new());
    for first in (0..cells.len()).step_by(STRETCH) {
        py.check_signals()?;
        let is_text = without_panic(|| {
            // Readers make one object for many cells, and its address then spares the look at its text.
            let mut recent = [(0, MISSING); 256];
            for row in first..cells.len().min(first + STRETCH) {
                let address = cells[row].as_ptr() as usize;
                let slot = &mut recent
                    [(address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) as usize >> (usize::BITS - 8)];
                if slot.0 != address {
                    let Some(code) = code_of(cells[row].bind(py), absent, &mut labelling.dictionary) else {
                        return Ok(false);
                    };
                    if code as usize == BLANKS.len() + labels.len() {
                        labels.add(cells[row].clone_ref(py));
                    }
                    *slot = (address, code);
                }
                labelling.codes.push(slot.1);
            }
            Ok(true)
        })?;
        if !is_text {
            return Ok(None);
        }
    }
    labelling.finish(py, labels).map(Some)
}

#[inline]
fn code_of(cell: &Bound<'_, PyAny>, absent: &Bound<'_, PyAny>, dictionary: &mut Dictionary) -> Option<u32> {
    if let Ok(text) = cell.cast_exact::<PyString>() {
        return Some(dictionary.code(Cell::of(text.to_str().ok()?.as_bytes())));
    }
    let is_nan = cell.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
    (is_nan || cell.is_none() || cell.is(absent)).then_some(MISSING)
}
