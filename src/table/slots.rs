//! A look-up with no probing, to put in front of a hash map while the keys are few.

const FEWEST: usize = 1 << 7;
const MOST: usize = 1 << 15;
/// So many that keys seldom share one, which costs a mispredicted branch each time.
const SLOTS_PER_KEY: usize = 32;

/// Each slot holds the number of the last key that came to it. The caller checks whether that is its own.
pub struct Slots(Vec<u32>);

impl Default for Slots {
    fn default() -> Self {
        Self(vec![u32::MAX; FEWEST])
    }
}

impl Slots {
    #[inline(always)]
    pub fn of(&mut self, key: u64) -> &mut u32 {
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        let mixed = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let last = self.0.len() - 1;
        &mut self.0[(mixed >> (64 - MOST.ilog2())) as usize & last]
    }

    /// Makes room for this many keys, and may forget those that it held.
    pub fn suit(&mut self, keys: usize) {
        if self.0.len() < MOST.min(keys * SLOTS_PER_KEY) {
            self.0 = crate::runtime::filled(u32::MAX, 4 * self.0.len());
        }
    }
}
