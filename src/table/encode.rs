//! From arrays of numbers to columns.

use ndarray::{ArrayView1, ArrayView2, Axis};

use super::bytes::{LowBytes, may_fit};
use super::column::Column;
use super::hashing::{by_hashing, may_be_few};
use super::number::Number;
use super::sorting::by_sorting;
use crate::runtime::{Grow, Listed, Result, Runtime, with_room};

/// Encodes each column of `cells`, which may have any layout. NaN and the values in `missing` are missing.
pub fn encode<T: Number>(cells: ArrayView2<T>, missing: &[T], runtime: &Runtime) -> Result<Vec<Column>> {
    let missing = missing.iter().map(|value| value.key()).listed();
    let groups = cells.axis_chunks_iter(Axis(1), 64);
    let groups = runtime.map(cells.len(), groups, |group| encode_group(group, &missing, runtime))?;
    let mut columns = with_room(cells.ncols());
    groups.into_iter().for_each(|group| columns.add_all(group));
    Ok(columns)
}

/// Tries three ways in turn, the quickest first.
fn encode_group<T: Number>(group: ArrayView2<T>, missing: &[u64], runtime: &Runtime) -> Result<Vec<Column>> {
    let by_rows = group.ncols() > 1 && group.stride_of(Axis(1)) == 1;
    let mut narrowed = Vec::new();
    if by_rows && group.columns().into_iter().any(may_fit) {
        narrowed = LowBytes::of_rows(group, runtime)?;
    }
    let mut narrowed = narrowed.into_iter();
    let columns = group.axis_iter(Axis(1)).map(|cells| (cells, narrowed.next()));
    let mut encoded = runtime.map(group.len(), columns, |(cells, narrowed)| {
        let narrowed = narrowed.or_else(|| may_fit(cells).then(|| low_bytes(cells, runtime)));
        Ok(narrowed.and_then(|bytes| bytes.into_column(missing)))
    })?;

    let is_open =
        |&position: &usize| encoded[position].is_none() && may_be_few(group.column(position), runtime);
    let open = (0..encoded.len()).filter(is_open).listed();
    let lots = open.chunks(if by_rows { 8 } else { 1 });
    let hashed = runtime.map(2 * open.len() * group.nrows(), lots, |lot| {
        let columns = by_hashing(&lot.iter().map(|&position| group.column(position)).listed(), runtime)?;
        Ok(columns.into_iter().map(|column| Some(column?.blank(missing))).listed())
    })?;
    open.iter().zip(hashed.into_iter().flatten()).for_each(|(&position, column)| encoded[position] = column);

    let cost = 8 * group.nrows() * encoded.iter().filter(|column| column.is_none()).count();
    runtime.map(cost, encoded.into_iter().zip(group.axis_iter(Axis(1))), |(column, cells)| {
        column.map_or_else(|| Ok(by_sorting(cells, runtime)?.blank(missing)), Ok)
    })
}

fn low_bytes<T: Number>(cells: ArrayView1<T>, runtime: &Runtime) -> LowBytes<T> {
    match cells.as_slice() {
        Some(together) => LowBytes::of_column(together, runtime),
        None => LowBytes::of_column(&(0..cells.len()).map(|row| cells[row]).listed(), runtime),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, ShapeBuilder, array};

    use super::*;
    use crate::runtime::vector_levels;
    use crate::table::Codes;
    use crate::table::number::NAN_KEY;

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
                    let level = |row| column.levels.get(column.code(row) as usize).copied();
                    let decoded = (0..rows as u32).map(|row| level(row).unwrap_or(NAN_KEY));
                    assert!(decoded.eq(keys.iter().copied()));
                    keys.sort_unstable();
                    keys.dedup();
                    let is_nan = |key: &mut u64| column.has_missing && *key == NAN_KEY;
                    assert_eq!(keys.pop_if(is_nan).is_some(), column.has_missing);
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
        assert_round_trip(|rng, j| {
            if rng.u8(..9) == 0 { f64::NAN } else { (rng.usize(..=j * 2) * (1 + j % 2)) as f64 }
        });
        assert_round_trip(|rng, _| f64::from_bits(rng.u64(..)));
        assert_round_trip(|rng, _| f64::from_bits(rng.u64(..900)));
        assert_round_trip(|rng, j| {
            [f64::MAX, f64::MIN, f64::INFINITY, f64::NAN, rng.f64()][rng.usize(j % 5..5)]
        });
        assert_round_trip(|rng, _| rng.i64(..) >> rng.u8(..64));
    }

    #[test]
    fn nan_and_named_values_are_missing_and_zeros_are_one() {
        let cells = array![[0.0], [f64::NAN], [-0.0], [-9.0], [2.5]];
        let column = &encode(cells.view(), &[-9.0], &Runtime::default()).unwrap()[0];
        assert_eq!(column.codes, Codes::U8(vec![0, 2, 0, 2, 1]));
        assert_eq!(column.missing_cells(), 2);
    }
}
