//! The numbers that a column may arrive as, and their keys: 64 bits that sort as the numbers do.

const SIGN: u64 = 1 << 63;

/// Which kind of number a key stands for. Integers never pass through floats, which merge those above 2^53.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Signed,
    Unsigned,
    Float,
}

impl Domain {
    /// The number's own bits, as an `i64`, `u64` or `f64` holds them.
    #[inline]
    pub fn bits(self, key: u64) -> u64 {
        match self {
            Self::Unsigned => key,
            Self::Signed => key ^ SIGN,
            Self::Float => key ^ ((!key as i64 >> 63) as u64 | SIGN),
        }
    }

    #[inline]
    pub fn value(self, key: u64) -> f64 {
        let bits = self.bits(key);
        match self {
            Self::Signed => bits as i64 as f64,
            Self::Unsigned => bits as f64,
            Self::Float => f64::from_bits(bits),
        }
    }

    /// Half of `high - low`: the whole may overflow a float.
    #[inline]
    pub fn half_gap(self, low: u64, high: u64) -> f64 {
        match self {
            Self::Float => self.value(high) * 0.5 - self.value(low) * 0.5,
            _ => (high - low) as f64 * 0.5,
        }
    }
}

pub trait Number: Copy + Default + PartialOrd + Send + Sync {
    const DOMAIN: Domain;
    const LEAST: Self;
    const GREATEST: Self;

    /// NaN gets [`NAN_KEY`], and the two zeros share a key.
    fn key(self) -> u64;
    fn is_gap(self) -> bool;
    /// The number if it is whole or NaN, else infinity, so that a running maximum finds out.
    fn whole(self) -> Self;
    /// A whole number modulo 256, and [`GAP_BYTE`] for NaN.
    fn low_byte(self) -> u8;
    /// The whole number `steps` above this one, which must exist.
    fn plus(self, steps: u8) -> Self;
}

pub const NAN_KEY: u64 = u64::MAX;
/// As far from small numbers as can be.
pub const GAP_BYTE: u8 = 0x80;

macro_rules! integers {
    ($domain:ident, $flip:expr, $($type:ty),*) => {$(
        impl Number for $type {
            const DOMAIN: Domain = Domain::$domain;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            #[inline(always)]
            fn key(self) -> u64 {
                self as u64 ^ $flip
            }
            #[inline(always)]
            fn is_gap(self) -> bool {
                false
            }
            #[inline(always)]
            fn whole(self) -> Self {
                self
            }
            #[inline(always)]
            fn low_byte(self) -> u8 {
                self as u8
            }
            fn plus(self, steps: u8) -> Self {
                self.wrapping_add(steps as Self)
            }
        }
    )*};
}

integers!(Signed, SIGN, i8, i16, i32, i64);
integers!(Unsigned, 0, u8, u16, u32, u64);

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Number for $type {
            const DOMAIN: Domain = Domain::Float;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            #[inline(always)]
            fn key(self) -> u64 {
                let bits = (f64::from(self) + 0.0).to_bits();
                let key = bits ^ ((bits as i64 >> 63) as u64 | SIGN);
                if self.is_nan() { NAN_KEY } else { key }
            }
            #[inline(always)]
            fn is_gap(self) -> bool {
                self.is_nan()
            }
            // Adding 1.5 / EPSILON rounds to a whole number and leaves it in the low bits.
            #[inline(always)]
            fn whole(self) -> Self {
                let rounded = self + 1.5 / Self::EPSILON - 1.5 / Self::EPSILON;
                if ((rounded - self).abs() > 0.0) | (self.abs() >= 0.5 / Self::EPSILON) { Self::INFINITY } else { self }
            }
            #[inline(always)]
            fn low_byte(self) -> u8 {
                let number = if self.is_nan() { Self::from(GAP_BYTE) } else { self };
                (number + 1.5 / Self::EPSILON).to_bits() as u8
            }
            fn plus(self, steps: u8) -> Self {
                self + Self::from(steps)
            }
        }
    )*};
}

floats!(f32, f64);
