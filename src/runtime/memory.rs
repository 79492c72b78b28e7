//! Vectors whose size follows the input. Where the standard ones abort for want of memory, these unwind.
//!
//! Unwinding spares every kernel a `Result`. The bindings catch it and raise `MemoryError`.

use bytemuck::Zeroable;

/// What a failed allocation unwinds with.
pub struct OutOfMemory;

#[cold]
fn give_up() -> ! {
    std::panic::resume_unwind(Box::new(OutOfMemory))
}

/// Takes the outcome of any collection's `try_reserve`.
#[inline]
pub fn granted<E>(request: Result<(), E>) {
    request.unwrap_or_else(|_| give_up())
}

/// As `Vec::with_capacity`.
pub fn with_room<T>(count: usize) -> Vec<T> {
    let mut items = Vec::new();
    granted(items.try_reserve_exact(count));
    items
}

/// As `vec![value; count]`.
pub fn filled<T: Clone>(value: T, count: usize) -> Vec<T> {
    let mut items = with_room(count);
    items.resize(count, value);
    items
}

/// As `vec![0; count]`, which touches no page.
pub fn zeroed<T: Zeroable>(count: usize) -> Vec<T> {
    bytemuck::try_zeroed_vec(count).unwrap_or_else(|()| give_up())
}

/// As `to_vec` and `clone`.
pub fn copied<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = with_room(items.len());
    copy.extend_from_slice(items);
    copy
}

/// As `push`, `extend` and `resize`.
pub trait Grow<T> {
    fn add(&mut self, item: T);
    fn add_all(&mut self, items: impl IntoIterator<Item = T>);
    fn fit(&mut self, count: usize, value: T)
    where
        T: Clone;
}

impl<T> Grow<T> for Vec<T> {
    #[inline]
    fn add(&mut self, item: T) {
        granted(self.try_reserve(1));
        self.push(item);
    }

    #[inline]
    fn add_all(&mut self, items: impl IntoIterator<Item = T>) {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        granted(self.try_reserve(least));
        if most == Some(least) { self.extend(items) } else { items.for_each(|item| self.add(item)) }
    }

    #[inline]
    fn fit(&mut self, count: usize, value: T)
    where
        T: Clone,
    {
        granted(self.try_reserve(count.saturating_sub(self.len())));
        self.resize(count, value);
    }
}

/// As `collect::<Vec<_>>`.
pub trait Listed: Iterator + Sized {
    #[inline]
    fn listed(self) -> Vec<Self::Item> {
        let mut items = with_room(self.size_hint().0);
        items.add_all(self);
        items
    }
}

impl<I: Iterator> Listed for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_much_unwinds() {
        const HUGE: usize = 1 << 60;
        let requests: [fn() -> Vec<u8>; 4] = [
            || with_room(HUGE),
            || filled(1, HUGE),
            || zeroed(HUGE),
            || std::iter::repeat_n(1, HUGE).listed(),
        ];
        for request in requests {
            assert!(std::panic::catch_unwind(request).is_err_and(|cause| cause.is::<OutOfMemory>()));
        }
    }
}
