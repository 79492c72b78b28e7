//! One column as its cells arrive: whole numbers at first, then labels, and numbers once it shows many.

use super::numbers::{FEW_LABELS, Numbers};
use super::whole;
use crate::runtime::{Grow, Listed, granted, with_room};
use crate::table::Codes;
use crate::table::text::{BLANKS, Cell, Dictionary};

/// In a column of numbers, a cell that is none stands as the least integer or as NaN. Some of those are listed.
pub enum SheetColumn {
    /// The different cells in the order first seen, and each row's place among them.
    Labels(Codes, Box<Dictionary>),
    I8(Vec<i8>, Vec<String>),
    I32(Vec<i32>, Vec<String>),
    I64(Vec<i64>, Vec<String>),
    F64(Vec<f64>, Vec<String>),
}

/// Each row's code until one outgrows a byte, and in `wide` from then on.
#[derive(Default)]
struct Growing {
    narrow: Vec<u8>,
    wide: Vec<u32>,
}

impl Growing {
    fn extend(&mut self, codes: &[u32]) {
        if self.wide.is_empty() && codes.iter().fold(0, |bits, code| bits | code) <= 0xff {
            self.narrow.add_all(codes.iter().map(|&code| code as u8));
        } else {
            self.wide.add_all(codes.iter().copied());
        }
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        self.narrow.iter().map(|&code| code.into()).chain(self.wide.iter().copied())
    }

    fn holds(&self, code: u8) -> bool {
        self.narrow.contains(&code) || self.wide.contains(&code.into())
    }
}

/// What the cells so far are kept as.
enum Form {
    Whole(Growing),
    Labels(Growing, Box<Dictionary>),
    Numbers(Numbers),
}

pub struct Builder {
    form: Form,
    may_be_numbers: bool,
    decimal: u8,
}

impl Builder {
    pub fn new(may_be_numbers: bool, decimal: u8) -> Self {
        let codes = Growing::default();
        let form = if may_be_numbers { Form::Whole(codes) } else { Form::Labels(codes, Box::default()) };
        Self { form, may_be_numbers, decimal }
    }

    /// `found` is scratch.
    pub fn extend<'a>(
        &mut self,
        cells: impl ExactSizeIterator<Item = Cell<'a>> + Clone,
        found: &mut Vec<u32>,
    ) {
        found.fit(cells.len(), 0);
        if let Form::Whole(codes) = &mut self.form {
            let mut are_whole = true;
            for (code, cell) in found.iter_mut().zip(cells.clone()) {
                match whole::code(cell) {
                    Some(whole) => *code = whole,
                    None => are_whole = false,
                }
            }
            if are_whole {
                return codes.extend(found);
            }
            self.turn_to_labels();
        }
        match &mut self.form {
            Form::Numbers(numbers) => {
                for cell in cells {
                    let value = numbers.parse(cell, self.decimal);
                    numbers.values.add(value);
                }
            }
            Form::Labels(codes, dictionary) => {
                for (code, cell) in found.iter_mut().zip(cells) {
                    *code = dictionary.code(cell);
                }
                codes.extend(found);
                self.try_numbers();
            }
            Form::Whole(_) => unreachable!("it has turned to labels"),
        }
    }

    fn turn_to_labels(&mut self) {
        let Form::Whole(codes) = &self.form else { return };
        let (mut dictionary, mut text, mut of_narrow) =
            (Box::<Dictionary>::default(), Vec::new(), [None; 256]);
        let mut label = |code: u32| {
            whole::spell(code, &mut text);
            dictionary.code(Cell::of(&text))
        };
        let narrow = codes.narrow.iter();
        let narrow =
            narrow.map(|&code| *of_narrow[usize::from(code)].get_or_insert_with(|| label(code.into()) as u8));
        let codes = Growing { narrow: narrow.listed(), wide: codes.wide.iter().copied().map(label).listed() };
        self.form = Form::Labels(codes, dictionary);
        self.try_numbers();
    }

    /// Decides once, by the labels that came first.
    fn try_numbers(&mut self) {
        let Form::Labels(_, dictionary) = &self.form else { return };
        if dictionary.count() > FEW_LABELS && std::mem::take(&mut self.may_be_numbers) {
            let mut trial = Numbers::with_room(0);
            dictionary
                .labels()
                .take(FEW_LABELS + 1)
                .for_each(|label| _ = trial.parse(Cell::of(label), self.decimal));
            if 2 * trial.others.len() < FEW_LABELS {
                let mut numbers = Numbers::with_room(0);
                self.add_to(&mut numbers);
                self.form = Form::Numbers(numbers);
            }
        }
    }

    fn add_to(&self, all: &mut Numbers) {
        match &self.form {
            Form::Whole(codes) => {
                (0..)
                    .zip(BLANKS)
                    .filter(|&(code, _)| codes.holds(code))
                    .for_each(|(_, blank)| all.note_other(blank));
                all.values.add_all(codes.iter().map(|code| whole::value(code).map_or(f64::NAN, f64::from)));
            }
            Form::Labels(codes, dictionary) => {
                let values =
                    dictionary.labels().map(|label| all.parse(Cell::of(label), self.decimal)).listed();
                all.values.add_all(codes.iter().map(|code| values[code as usize]));
            }
            Form::Numbers(numbers) => {
                all.values.add_all(numbers.values.iter().copied());
                all.are_integers &= numbers.are_integers;
                numbers.others.iter().for_each(|other| all.note_other(other));
            }
        }
    }

    /// One column of `rows` rows, from its consecutive parts. With `prefers_numbers`, few of them make no labels.
    pub fn join(mut parts: Vec<Self>, rows: usize, prefers_numbers: bool) -> SheetColumn {
        let wholes =
            parts.iter().map(|part| if let Form::Whole(codes) = &part.form { Some(codes) } else { None });
        if let Some(column) = wholes.collect::<Option<Vec<_>>>().and_then(|wholes| of_wholes(&wholes, rows)) {
            return column;
        }
        let has_numbers = |parts: &[Self]| parts.iter().any(|part| matches!(part.form, Form::Numbers(_)));
        if !has_numbers(&parts) {
            parts.iter_mut().for_each(Self::turn_to_labels);
        }
        if has_numbers(&parts) || (prefers_numbers && parts.iter().all(Self::has_only_numbers)) {
            let mut all = Numbers::with_room(rows);
            parts.into_iter().for_each(|part| part.add_to(&mut all));
            let Numbers { values, are_integers, others } = all;
            if !are_integers {
                return SheetColumn::F64(values, others);
            }
            let integer = |value: f64| if value.is_nan() { i64::MIN } else { value as i64 };
            return SheetColumn::I64(values.into_iter().map(integer).listed(), others);
        }
        of_labels(parts, rows)
    }

    fn has_only_numbers(&self) -> bool {
        let Form::Labels(_, dictionary) = &self.form else { return false };
        let mut trial = Numbers::with_room(0);
        let mut filled =
            dictionary.labels().filter(|&label| BLANKS.iter().all(|blank| blank.as_bytes() != label));
        let mut is_number = |label| !trial.parse(Cell::of(label), self.decimal).is_nan();
        self.may_be_numbers && filled.next().is_some_and(&mut is_number) && filled.all(is_number)
    }
}

/// None if all cells are blank.
fn of_wholes(parts: &[&Growing], rows: usize) -> Option<SheetColumn> {
    parts.iter().flat_map(|codes| codes.iter()).find_map(whole::value)?;
    let is_held = |code: u8| parts.iter().any(|codes| codes.holds(code));
    let blanks =
        (0..).zip(BLANKS).filter(|&(code, _)| is_held(code)).map(|(_, blank)| blank.into()).collect();
    if parts.iter().all(|codes| codes.wide.is_empty()) {
        let value = |&code: &u8| whole::value(code.into()).map_or(i8::MIN, |value| value as i8);
        let mut values = with_room(rows);
        parts.iter().for_each(|codes| values.extend(codes.narrow.iter().map(value)));
        return Some(SheetColumn::I8(values, blanks));
    }
    let mut values = with_room(rows);
    parts
        .iter()
        .for_each(|codes| values.extend(codes.iter().map(|code| whole::value(code).unwrap_or(i32::MIN))));
    Some(SheetColumn::I32(values, blanks))
}

fn of_labels(parts: Vec<Builder>, rows: usize) -> SheetColumn {
    let mut parts = parts.into_iter().map(|part| match part.form {
        Form::Labels(codes, dictionary) => (codes, dictionary),
        _ => unreachable!("all have turned to labels"),
    });
    let (mut all, mut labels) = parts.next().unwrap_or_default();
    for (codes, dictionary) in parts {
        let recoded = dictionary.labels().map(|label| labels.code(Cell::of(label))).listed();
        if labels.count() <= 0x100 && all.wide.is_empty() {
            granted(all.narrow.try_reserve_exact(rows - all.narrow.len()));
            all.narrow.extend(codes.narrow.iter().map(|&code| recoded[usize::from(code)] as u8));
            all.narrow.extend(codes.wide.iter().map(|&code| recoded[code as usize] as u8));
        } else {
            all.wide.add_all(codes.iter().map(|code| recoded[code as usize]));
        }
    }
    let codes =
        if all.wide.is_empty() { Codes::U8(all.narrow) } else { Codes::collect(labels.count(), all.iter()) };
    SheetColumn::Labels(codes, labels)
}
