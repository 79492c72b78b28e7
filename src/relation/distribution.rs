//! Measures of a plain matrix of class counts, for `roughrs.compat`.

use std::sync::LazyLock;

use crate::runtime::Listed;

pub trait Count: Copy + Default + PartialOrd {
    const IS_WHOLE: bool;
    fn real(self) -> f64;
    fn place(self) -> usize;
}

macro_rules! counts {
    ($($type:ty: $is_whole:expr),*) => {$(
        impl Count for $type {
            const IS_WHOLE: bool = $is_whole;
            #[inline(always)]
            fn real(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn place(self) -> usize {
                self as usize
            }
        }
    )*};
}

counts!(i64: true, f64: false);

/// A row for each group and a column for each class.
#[derive(Clone, Copy)]
pub struct Distribution<'a, T> {
    pub cells: &'a [T],
    pub groups: usize,
    pub classes: usize,
}

const SMALL: usize = 32;

/// [`weighted_log`] by size and count, since most groups are small.
static WEIGHTED_LOGS: LazyLock<[[f64; SMALL]; SMALL]> = LazyLock::new(|| {
    std::array::from_fn(|size| std::array::from_fn(|count| weighted_log(count as f64, size as f64)))
});

impl<T: Count> Distribution<'_, T> {
    /// The conditional entropy of a table with `rows` rows.
    pub fn entropy(self, rows: f64) -> f64 {
        let logs = &*WEIGHTED_LOGS;
        self.sum(|counts| {
            let (size, _) = size_and_squares(counts);
            let bits = match logs.get(size as usize).filter(|_| T::IS_WHOLE) {
                Some(logs) => counts.iter().fold(0.0, |bits, count| bits - logs[count.place() % SMALL]),
                None => counts.iter().fold(0.0, |bits, count| bits - weighted_log(count.real(), size)),
            };
            bits * (size / rows)
        })
    }

    pub fn gini(self, rows: f64) -> f64 {
        let impure = self.sum(|counts| {
            let (size, squares) = size_and_squares(counts);
            (size * size - squares) / size.max(f64::MIN_POSITIVE)
        });
        impure / rows
    }

    /// The pairs of rows that share a group and differ in class.
    pub fn conflicts(self) -> f64 {
        let ordered = self.sum(|counts| {
            let (size, squares) = size_and_squares(counts);
            size * size - squares
        });
        ordered / 2.0
    }

    /// 1 for each group with at most one class.
    pub fn purity(self) -> Vec<i8> {
        self.each(|counts| i8::from(counts.iter().filter(|&&count| count > T::default()).count() <= 1))
    }

    /// For each mixed group a bit for each class in it, the first class highest.
    pub fn mixture(self) -> Vec<i64> {
        self.each(|counts| {
            let bits = counts.iter().fold(0, |bits, &count| bits << 1 | i64::from(count > T::default()));
            if bits & (bits - 1) == 0 { 0 } else { bits }
        })
    }

    fn sum(self, term: impl Fn(&[T]) -> f64) -> f64 {
        let mut sum = 0.0;
        self.each(|counts| sum += term(counts));
        sum
    }

    /// A width known to the compiler lets it unroll the loop over classes.
    fn each<U>(self, mut of: impl FnMut(&[T]) -> U) -> Vec<U> {
        match self.classes {
            0 => (0..self.groups).map(|_| of(&[])).listed(),
            2 => self.cells.as_chunks::<2>().0.iter().map(|counts| of(counts)).listed(),
            3 => self.cells.as_chunks::<3>().0.iter().map(|counts| of(counts)).listed(),
            4 => self.cells.as_chunks::<4>().0.iter().map(|counts| of(counts)).listed(),
            classes => self.cells.chunks_exact(classes).map(of).listed(),
        }
    }
}

#[inline(always)]
fn weighted_log(count: f64, size: f64) -> f64 {
    if count > 0.0 && count < size { count / size * (count / size).log2() } else { 0.0 }
}

#[inline(always)]
fn size_and_squares<T: Count>(counts: &[T]) -> (f64, f64) {
    let reals = counts.iter().map(|count| count.real());
    reals.fold((-0.0, -0.0), |(size, squares), count| (size + count, squares + count * count))
}
