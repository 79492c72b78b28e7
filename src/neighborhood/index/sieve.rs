//! A bit for each row, in running unions over buckets of codes. Two lines then tell which rows of a leaf
//! may lie in an interval.

use super::LEAF;
use crate::runtime::{Line, zeroed};

const BUCKETS: usize = 32;

pub struct Sieve {
    /// For each bucket a line for each leaf, of the rows in the buckets before it.
    lines: Vec<Line>,
    leaves: usize,
    /// Where those lines start that hold a bucket's own rows too, and the wild ones.
    through: usize,
    /// Turns a code into its bucket, as a fraction of 2^32.
    scale: u64,
}

impl Sieve {
    /// The `codes` of the rows in order, which are below `width`.
    pub fn new(codes: &[impl Copy + Into<u32>], width: usize, wild: Option<u32>) -> Self {
        let (leaves, buckets) = (codes.len().div_ceil(LEAF), width.min(BUCKETS));
        let (scale, unions) = (((buckets as u64) << 32) / width as u64, (buckets + 1) * leaves);
        let through = if wild.is_some() { unions } else { leaves };
        let mut sieve = Self { lines: zeroed(through + buckets * leaves), leaves, through, scale };
        for (leaf, codes) in codes.chunks(LEAF).enumerate() {
            let mut own = [[0u64; 8]; BUCKETS + 1];
            // Across the words, so that no write waits for the one before.
            for bit in 0..64 {
                for (word, &code) in codes.iter().skip(bit).step_by(64).enumerate() {
                    let bucket = if Some(code.into()) == wild { BUCKETS } else { sieve.bucket(code.into()) };
                    own[bucket][word] |= 1 << bit;
                }
            }
            let join = |a: [u64; 8], b: [u64; 8]| std::array::from_fn(|word| a[word] | b[word]);
            let mut union = [0; 8];
            for bucket in 0..buckets {
                union = join(union, own[bucket]);
                sieve.lines[(bucket + 1) * leaves + leaf] = bytemuck::cast(union);
                sieve.lines[through + bucket * leaves + leaf] = bytemuck::cast(join(union, own[BUCKETS]));
            }
        }
        sieve
    }

    /// Whether each code has a bucket to itself, so that only rows in the interval pass.
    pub fn is_exact(&self) -> bool {
        self.scale == 1 << 32
    }

    #[inline(always)]
    fn bucket(&self, code: u32) -> usize {
        ((u64::from(code) * self.scale) >> 32) as usize
    }

    /// Two lines for each leaf. They differ in the rows that are wild or may have a code in `reach`.
    #[inline(always)]
    pub fn bounds(&self, [first, last]: [u32; 2]) -> [&[Line]; 2] {
        let (before, through) =
            (self.bucket(first) * self.leaves, self.through + self.bucket(last) * self.leaves);
        [&self.lines[before..before + self.leaves], &self.lines[through..through + self.leaves]]
    }
}
