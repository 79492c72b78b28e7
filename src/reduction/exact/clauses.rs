//! A family of sets of attributes, as bits both ways round.

use super::Meter;
use crate::runtime::{Grow, Listed, Result, filled};

/// Words of clauses that are tested together. It takes hardly more attributes to rule them all out than one word.
const STRETCH: usize = 16;

pub struct Clauses {
    attributes: usize,
    /// The words of one clause.
    pub words: usize,
    bits: Vec<u64>,
    /// For each attribute, a bit for each clause that holds it.
    holders: Vec<Vec<u64>>,
    count: usize,
}

pub fn words_for(attributes: usize) -> usize {
    attributes.div_ceil(64).max(1)
}

pub fn size(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

pub fn holds(set: &[u64], place: usize) -> bool {
    set[place / 64] >> (place % 64) & 1 == 1
}

pub fn ones(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| ones_of(word).map(move |bit| 64 * index + bit))
}

pub fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Word `index` of the set of all places below `count`.
pub fn full_word(count: usize, index: usize) -> u64 {
    let left = count.saturating_sub(64 * index);
    if left >= 64 { u64::MAX } else { (1 << left) - 1 }
}

impl Clauses {
    pub fn new(attributes: usize) -> Self {
        let holders = filled(Vec::new(), attributes);
        Self { attributes, words: words_for(attributes), bits: Vec::new(), holders, count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn get(&self, index: usize) -> &[u64] {
        &self.bits[index * self.words..][..self.words]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.bits.chunks_exact(self.words)
    }

    pub fn holders(&self, attribute: usize) -> &[u64] {
        &self.holders[attribute]
    }

    pub fn push(&mut self, clause: &[u64]) {
        if self.count.is_multiple_of(64) {
            self.holders.iter_mut().for_each(|holders| holders.add(0));
        }
        ones(clause).for_each(|attribute| self.holders[attribute][self.count / 64] |= 1 << (self.count % 64));
        self.bits.add_all(clause.iter().copied());
        self.count += 1;
    }

    /// Whether some clause, from number `first` on, is a subset of `set`. Adds its work to `steps`.
    pub fn absorbs(&self, set: &[u64], first: usize, steps: &mut usize) -> bool {
        let mut index = first / 64;
        while 64 * index < self.count {
            let is_absorbed = if first <= 64 * index && 64 * (index + STRETCH) <= self.count {
                index += STRETCH;
                self.any_inside(set, index - STRETCH, [u64::MAX; STRETCH], steps)
            } else {
                index += 1;
                let among = full_word(self.count, index - 1) & !full_word(first, index - 1);
                self.any_inside(set, index - 1, [among], steps)
            };
            if is_absorbed {
                return true;
            }
        }
        false
    }

    /// The same, of the clauses whose bits are `among` the words from `index` on.
    fn any_inside<const N: usize>(
        &self,
        set: &[u64],
        index: usize,
        mut among: [u64; N],
        steps: &mut usize,
    ) -> bool {
        for (word, &members) in set.iter().enumerate() {
            for bit in ones_of(!members & full_word(self.attributes, word)) {
                *steps += N.div_ceil(4);
                let (holders, mut left) = (&self.holders[64 * word + bit][index..][..N], 0);
                for place in 0..N {
                    among[place] &= !holders[place];
                    left |= among[place];
                }
                if left == 0 {
                    return false;
                }
            }
        }
        among != [0; N]
    }

    /// Adds the minimal ones of `sets`, smallest first, while there are fewer than `most` clauses.
    pub fn extend_by_minimal<'a>(
        &mut self,
        sets: impl Iterator<Item = &'a [u64]>,
        most: usize,
        meter: &Meter,
    ) -> Result<()> {
        let mut sets = sets.enumerate().map(|(place, set)| (size(set), place, set)).listed();
        sets.sort_unstable_by_key(|&(size, place, _)| (size, place));
        let first = self.count;
        for (size, _, set) in sets {
            if self.count >= most {
                break;
            }
            let mut steps = 20;
            if !self.absorbs(set, first, &mut steps) {
                self.push(set);
                steps += size;
            }
            meter.spend(steps)?;
        }
        Ok(())
    }

    /// Those that hold no other, smallest first.
    pub fn minimal(&self, meter: &Meter) -> Result<Self> {
        let mut minimal = Self::new(self.attributes);
        minimal.extend_by_minimal(self.iter(), usize::MAX, meter)?;
        Ok(minimal)
    }
}
