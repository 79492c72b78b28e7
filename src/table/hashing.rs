//! Encoding a long column of few different numbers, by looking each one up.

use foldhash::HashMap;
use ndarray::{ArrayView1, s};

use super::column::{Codes, Column};
use super::number::Number;
use super::slots::Slots;
use crate::runtime::{Grow, Listed, Result, Runtime, granted, with_room, zeroed};

/// Sorting is as quick unless a value has this many rows.
const ROWS_PER_VALUE: usize = 32;
const BAND: usize = 1024;

/// None for a column with too many values. The columns advance together, since they may share cache lines.
pub fn by_hashing<T: Number>(columns: &[ArrayView1<T>], runtime: &Runtime) -> Result<Vec<Option<Column>>> {
    let rows = columns[0].len();
    let few = (rows / runtime.grain(ROWS_PER_VALUE)).min(1 << 16);
    let mut all = columns.iter().map(|_| Some(Arrivals::new(rows))).listed();
    for start in (0..rows).step_by(BAND) {
        runtime.check()?;
        for (arrivals, cells) in all.iter_mut().zip(columns) {
            arrivals.take_if(|arrivals| {
                arrivals.extend(cells.slice(s![start..rows.min(start + BAND)]));
                arrivals.keys.len() > few
            });
        }
    }
    Ok(all.into_iter().map(|arrivals| arrivals.map(Arrivals::into_column::<T>)).listed())
}

/// The different keys in the order of their arrival, and each row's place among them.
struct Arrivals {
    slots: Slots,
    place_of: HashMap<u64, u32>,
    keys: Vec<u64>,
    places: Vec<u16>,
}

impl Arrivals {
    fn new(rows: usize) -> Self {
        Self {
            slots: Slots::default(),
            place_of: HashMap::default(),
            keys: Vec::new(),
            places: with_room(rows),
        }
    }

    fn extend<T: Number>(&mut self, cells: ArrayView1<T>) {
        let mut places = std::mem::take(&mut self.places);
        places.extend((0..cells.len()).map(|row| {
            let key = cells[row].key();
            let place = *self.slots.of(key);
            (if self.keys.get(place as usize) == Some(&key) { place } else { self.look_up(key) }) as u16
        }));
        self.places = places;
    }

    #[inline(never)]
    fn look_up(&mut self, key: u64) -> u32 {
        granted(self.place_of.try_reserve(1));
        let place = *self.place_of.entry(key).or_insert_with(|| {
            self.keys.add(key);
            self.slots.suit(self.keys.len());
            self.keys.len() as u32 - 1
        });
        *self.slots.of(key) = place;
        place
    }

    fn into_column<T: Number>(self) -> Column {
        let Self { mut keys, place_of, places, .. } = self;
        keys.sort_unstable();
        let mut code_of = zeroed(keys.len());
        (0..).zip(&keys).for_each(|(code, key)| code_of[place_of[key] as usize] = code);
        let codes = Codes::collect(keys.len(), places.iter().map(|&place| code_of[usize::from(place)]));
        Column::of_keys(codes, keys, T::DOMAIN)
    }
}
