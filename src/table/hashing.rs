//! Encoding a long column of few different numbers, by looking each one up.

use foldhash::HashMap;
use ndarray::{ArrayView1, Axis};

use super::column::{Codes, Column};
use super::number::Number;
use super::slots::Slots;
use crate::runtime::{Grow, Listed, Result, Runtime, granted, with_room, zeroed};

/// Sorting is as quick unless a value has this many rows.
const ROWS_PER_VALUE: usize = 16;
const BAND: usize = 1024;

fn few(rows: usize, runtime: &Runtime) -> usize {
    (rows / runtime.grain(ROWS_PER_VALUE)).min(1 << 16)
}

/// Whether the first cells leave hope: among few values, some would very likely repeat there.
pub fn may_be_few<T: Number>(cells: ArrayView1<T>, runtime: &Runtime) -> bool {
    let sample = (2 * few(cells.len(), runtime).isqrt() + 2).min(cells.len());
    let mut keys = (0..sample).map(|row| cells[row].key()).listed();
    keys.sort_unstable();
    keys.windows(2).any(|pair| pair[0] == pair[1])
}

/// None for a column with too many values. The columns advance together, since they may share cache lines.
pub fn by_hashing<T: Number>(columns: &[ArrayView1<T>], runtime: &Runtime) -> Result<Vec<Option<Column>>> {
    let rows = columns[0].len();
    let few = few(rows, runtime);
    let band = BAND.min(4 * few + 1);
    let mut all = columns.iter().map(|_| Some(Arrivals::new(rows))).listed();
    for start in (0..rows).step_by(band) {
        runtime.check()?;
        for (arrivals, cells) in all.iter_mut().zip(columns) {
            arrivals.take_if(|arrivals| {
                arrivals.extend(cells.slice_axis(Axis(0), (start..rows.min(start + band)).into()));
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
        let start = self.places.len();
        self.places.resize(start + cells.len(), 0);
        let mut row = 0;
        while row < cells.len() {
            // The inner loop changes no field, so the compiler keeps them in registers.
            let (slots, keys, places) = (&mut self.slots, &self.keys[..], &mut self.places[start..]);
            while let Some(key) = cells.get(row).map(|cell| cell.key()) {
                let place = *slots.of(key);
                if keys.get(place as usize) != Some(&key) {
                    self.places[start + row] = self.look_up(key) as u16;
                    row += 1;
                    break;
                }
                places[row] = place as u16;
                row += 1;
            }
        }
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
