//! From arrays of numbers to columns.

use foldhash::{HashMap, HashMapExt};
use ndarray::{ArrayView1, ArrayView2, Axis};

use super::bytes::{LowBytes, may_fit};
use super::column::{Codes, Column};
use super::number::{Domain, NAN_KEY, Number};
use crate::runtime::{Result, Runtime};

/// Encodes each column of `cells`, which may have any layout. NaN and the values in `missing` are missing.
pub fn encode<T: Number>(cells: ArrayView2<T>, missing: &[T], runtime: &Runtime) -> Result<Vec<Column>> {
    let missing: Vec<u64> = missing.iter().map(|value| value.key()).collect();
    let groups = runtime.map(cells.len(), cells.axis_chunks_iter(Axis(1), 64), |group| {
        let by_rows = group.ncols() > 1 && group.stride_of(Axis(1)) == 1;
        let mut narrowed = Vec::new();
        if by_rows && group.columns().into_iter().any(may_fit) {
            narrowed = LowBytes::of_rows(group, runtime)?;
        }
        let mut narrowed = narrowed.into_iter();
        let columns = group.axis_iter(Axis(1)).map(|cells| (cells, narrowed.next()));
        runtime.map(group.len() * 4, columns, |(cells, narrowed)| {
            let narrowed = narrowed.or_else(|| may_fit(cells).then(|| low_bytes(cells, runtime)));
            let column =
                narrowed.and_then(LowBytes::into_column).unwrap_or_else(|| from_keys(cells, runtime));
            Ok(column.blank(&missing))
        })
    })?;
    Ok(groups.into_iter().flatten().collect())
}

fn low_bytes<T: Number>(cells: ArrayView1<T>, runtime: &Runtime) -> LowBytes<T> {
    let together = cells.as_standard_layout();
    LowBytes::of_column(together.as_slice().expect("a standard layout is contiguous"), runtime)
}

fn from_keys<T: Number>(cells: ArrayView1<T>, runtime: &Runtime) -> Column {
    let mut keys = Vec::with_capacity(cells.len());
    cells.iter().for_each(|cell| keys.push(cell.key()));
    let few = (keys.len() / runtime.grain(32)).min(1 << 16);
    let (codes, mut levels) = by_hashing(&keys, few).unwrap_or_else(|| by_sorting(&keys));
    let has_missing = T::DOMAIN == Domain::Float && levels.pop_if(|key| *key == NAN_KEY).is_some();
    levels.shrink_to_fit();
    Column { codes, levels, domain: T::DOMAIN, has_missing }
}

/// Quick while the different keys are `few`; gives up once they are not.
fn by_hashing(keys: &[u64], few: usize) -> Option<(Codes, Vec<u64>)> {
    let mut arrival_of = HashMap::with_capacity(few.min(1024));
    let mut arrivals = Vec::with_capacity(keys.len());
    for &key in keys {
        let next = arrival_of.len();
        if next >= few {
            return None;
        }
        arrivals.push(*arrival_of.entry(key).or_insert(next as u16));
    }
    let mut levels: Vec<u64> = arrival_of.keys().copied().collect();
    levels.sort_unstable();
    let mut code_of = vec![0; levels.len()];
    (0..).zip(&levels).for_each(|(code, key)| code_of[usize::from(arrival_of[key])] = code);
    Some((
        Codes::collect(levels.len(), arrivals.iter().map(|&arrival| code_of[usize::from(arrival)])),
        levels,
    ))
}

fn by_sorting(keys: &[u64]) -> (Codes, Vec<u64>) {
    // Plain words sort twice as fast as pairs, so the row number replaces the lowest bits of its key.
    let row_mask = keys.len().next_power_of_two() as u64 - 1;
    let least = keys.iter().copied().min().unwrap_or(0);
    let spare = keys.iter().fold(1, |bits, key| bits | (key - least)).leading_zeros();
    let mut packed: Vec<u64> =
        (0..).zip(keys).map(|(row, key)| (key - least) << spare & !row_mask | row).collect();
    packed.sort_unstable();

    let key_of = |word: &u64| keys[(word & row_mask) as usize];
    let (mut codes, mut levels) = (vec![0; keys.len()], Vec::with_capacity(keys.len()));
    for alike in packed.chunk_by_mut(|a, b| a ^ b <= row_mask) {
        if alike.len() > 1 {
            alike.sort_unstable_by_key(key_of);
        }
        for word in &*alike {
            if levels.last() != Some(&key_of(word)) {
                levels.push(key_of(word));
            }
            codes[(word & row_mask) as usize] = levels.len() as u32 - 1;
        }
    }
    (Codes::collect(levels.len(), codes.into_iter()), levels)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, ShapeBuilder, array};

    use super::*;
    use crate::runtime::vector_levels;

    fn assert_round_trip<T: Number>(draw: impl Fn(&mut fastrand::Rng, usize) -> T) {
        let mut rng = fastrand::Rng::with_seed(1);
        for (_, level) in vector_levels() {
            for (rows, columns, by_column) in
                [(1, 1, false), (63, 65, false), (700, 130, false), (700, 9, true)]
            {
                let cells =
                    Array2::from_shape_fn((rows, columns).set_f(by_column), |(_, j)| draw(&mut rng, j));
                let encoded = encode(cells.view(), &[], &Runtime::new(level, true)).unwrap();
                for (column, cells) in encoded.iter().zip(cells.columns()) {
                    let mut keys: Vec<u64> = cells.iter().map(|cell| cell.key()).collect();
                    let decoded = (0..rows as u32).map(|row| column.levels[column.code(row) as usize]);
                    assert!(decoded.eq(keys.iter().copied()));
                    keys.sort_unstable();
                    keys.dedup();
                    assert_eq!(column.levels, keys);
                }
            }
        }
    }

    #[test]
    fn columns_decode_to_their_cells() {
        assert_round_trip(|rng, j| rng.u8(..=(j * 2).min(255) as u8));
        assert_round_trip(|rng, _| rng.i8(..));
        assert_round_trip(|rng, j| rng.i64(-3..=j as i64 * 3) * (1 + j as i64 % 3));
        assert_round_trip(|rng, j| u64::MAX - rng.u64(..=j as u64 * 50));
        assert_round_trip(|rng, j| if j % 2 == 0 { rng.f64() - 0.5 } else { f64::from(rng.i8(..)) });
        assert_round_trip(
            |rng, _| if rng.bool() { -1e300 } else { 1.0 + f64::from(rng.u8(..)) * f64::EPSILON },
        );
        assert_round_trip(|rng, j| f32::from(rng.i8(..)) + (j * 70_000) as f32);
    }

    #[test]
    fn nan_and_named_values_are_missing_and_zeros_are_one() {
        let cells = array![[0.0], [f64::NAN], [-0.0], [-9.0], [2.5]];
        let column = &encode(cells.view(), &[-9.0], &Runtime::default()).unwrap()[0];
        assert_eq!(column.codes, Codes::U8(vec![0, 2, 0, 2, 1]));
        assert_eq!(column.missing_cells(), 2);
    }
}
