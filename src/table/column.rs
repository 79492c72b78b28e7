//! One attribute: its different values in ascending order, and each row's place among them.

use super::number::{Domain, NAN_KEY};
use crate::runtime::{Listed, copied, filled, zeroed};

/// The narrowest integers that hold a column's codes.
#[derive(Debug, PartialEq)]
pub enum Codes {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

impl Clone for Codes {
    fn clone(&self) -> Self {
        match self {
            Self::U8(codes) => Self::U8(copied(codes)),
            Self::U16(codes) => Self::U16(copied(codes)),
            Self::U32(codes) => Self::U32(copied(codes)),
        }
    }
}

impl Codes {
    pub fn collect(width: usize, codes: impl Iterator<Item = u32>) -> Self {
        match width {
            0..=0x100 => Self::U8(codes.map(|code| code as u8).listed()),
            0x101..=0x1_0000 => Self::U16(codes.map(|code| code as u16).listed()),
            _ => Self::U32(codes.listed()),
        }
    }
}

/// Evaluates the body with the column's codes as a slice of their own integer type.
macro_rules! with_codes {
    ($column:expr, $codes:ident => $body:expr) => {
        match &$column.codes {
            $crate::table::Codes::U8($codes) => $body,
            $crate::table::Codes::U16($codes) => $body,
            #[allow(clippy::useless_conversion)]
            $crate::table::Codes::U32($codes) => $body,
        }
    };
}
pub(crate) use with_codes;

/// Every level occurs in some row. Missing cells take the code after the last level.
#[derive(Debug, PartialEq)]
pub struct Column {
    pub codes: Codes,
    pub levels: Vec<u64>,
    pub domain: Domain,
    pub has_missing: bool,
}

impl Clone for Column {
    fn clone(&self) -> Self {
        Self { codes: self.codes.clone(), levels: copied(&self.levels), ..*self }
    }
}

impl Column {
    /// `keys` ascend, and may end with that of NaN.
    pub(super) fn of_keys(codes: Codes, mut keys: Vec<u64>, domain: Domain) -> Self {
        let has_missing = domain == Domain::Float && keys.pop_if(|key| *key == NAN_KEY).is_some();
        Self { codes, levels: keys, domain, has_missing }
    }

    pub fn rows(&self) -> usize {
        with_codes!(self, codes => codes.len())
    }

    /// How many different codes there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.levels.len() + usize::from(self.has_missing)
    }

    #[inline(always)]
    pub fn code(&self, row: u32) -> u32 {
        with_codes!(self, codes => u32::from(codes[row as usize]))
    }

    pub fn missing_code(&self) -> Option<u32> {
        self.has_missing.then_some(self.levels.len() as u32)
    }

    pub fn missing_cells(&self) -> usize {
        /// Counts in bytes, so that each takes one lane of a vector.
        fn count<T: Copy + PartialEq + TryFrom<u32>>(codes: &[T], wanted: u32) -> usize {
            let Ok(wanted) = T::try_from(wanted) else { return 0 };
            let in_chunk =
                |chunk: &[T]| chunk.iter().fold(0, |count, &code| count + u8::from(code == wanted));
            codes.chunks(192).map(|chunk| usize::from(in_chunk(chunk))).sum()
        }
        self.missing_code().map_or(0, |missing| with_codes!(self, codes => count(codes, missing)))
    }

    pub fn first_row_of(&self, code: u32) -> Option<usize> {
        with_codes!(self, codes => codes.iter().position(|&found| u32::from(found) == code))
    }

    pub fn is_whole(&self) -> bool {
        self.domain != Domain::Float || self.levels.iter().all(|&key| self.domain.value(key).fract() == 0.0)
    }

    /// Half the distance between two levels.
    #[inline]
    pub fn half_gap(&self, low: usize, high: usize) -> f64 {
        self.domain.half_gap(self.levels[low], self.levels[high])
    }

    /// The column with the cells that hold one of `keys` made missing.
    pub fn blank(self, keys: &[u64]) -> Self {
        if keys.iter().all(|key| self.levels.binary_search(key).is_err()) {
            return self;
        }
        let kept: Vec<bool> = self.levels.iter().map(|key| !keys.contains(key)).listed();
        with_codes!(self, codes => self.renumber(&kept, true, codes.iter().map(|&code| u32::from(code))))
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        let codes = with_codes!(self, codes => {
            Codes::collect(self.width(), rows.iter().map(|&row| u32::from(codes[row as usize])))
        });
        let chosen = Self { codes, levels: copied(&self.levels), ..*self };
        let (mut used, mut unused) = (zeroed::<bool>(self.levels.len() + 1), self.width());
        with_codes!(chosen, codes => {
            for &code in codes {
                unused -= usize::from(!std::mem::replace(&mut used[code as usize], true));
                if unused == 0 {
                    break;
                }
            }
        });
        if unused == 0 {
            return chosen;
        }
        let has_missing = used.pop() == Some(true);
        with_codes!(chosen, codes => self.renumber(&used, has_missing, codes.iter().map(|&code| u32::from(code))))
    }

    /// Closes the gaps that levels not `kept` leave; cells of those levels become missing.
    fn renumber(&self, kept: &[bool], has_missing: bool, codes: impl Iterator<Item = u32>) -> Self {
        let old_codes: Vec<usize> = (0..kept.len()).filter(|&code| kept[code]).listed();
        let mut new_code = filled(old_codes.len() as u32, kept.len() + 1);
        (0..).zip(&old_codes).for_each(|(new, &old)| new_code[old] = new);
        let width = old_codes.len() + usize::from(has_missing);
        Self {
            codes: Codes::collect(width, codes.map(|code| new_code[code as usize])),
            levels: old_codes.iter().map(|&code| self.levels[code]).listed(),
            domain: self.domain,
            has_missing,
        }
    }
}
