//! Vectors whose size follows the input. Where the standard ones abort for want of memory, these unwind.
//!
//! Unwinding spares every kernel a `Result`. The bindings catch it and raise `MemoryError`.
//! Small scratch still aborts, so these also give up while there is room left for it.

use std::cell::Cell;

use bytemuck::Zeroable;

/// Bytes that must stay free. The allocator takes a few megabytes at a time, even for a small vector.
const HEADROOM: usize = 16 << 20;

thread_local! {
    /// Bytes that this thread has been granted since it last looked for headroom.
    static UNCHECKED: Cell<usize> = const { Cell::new(0) };
}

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

/// Gives up unless so many threads have room for their scratch. It touches no page, and takes a microsecond.
#[cold]
pub fn check_headroom(threads: usize) {
    let mut probes = Vec::new();
    granted(probes.try_reserve_exact(threads));
    for _ in 0..threads {
        let mut probe = Vec::<u8>::new();
        granted(probe.try_reserve_exact(HEADROOM));
        probes.push(std::hint::black_box(probe));
    }
}

#[inline]
fn note_grant<T>(count: usize) {
    let unchecked = UNCHECKED.get() + count * size_of::<T>();
    UNCHECKED.set(unchecked % (HEADROOM / 8));
    if unchecked >= HEADROOM / 8 {
        check_headroom(1);
    }
}

#[inline]
fn reserve<T>(items: &mut Vec<T>, more: usize) {
    #[cold]
    fn grow<T>(items: &mut Vec<T>, more: usize) {
        granted(items.try_reserve(more));
        note_grant::<T>(items.capacity());
    }
    if more > items.capacity() - items.len() {
        grow(items, more);
    }
}

/// As `Vec::with_capacity`.
pub fn with_room<T>(count: usize) -> Vec<T> {
    let mut items = Vec::new();
    granted(items.try_reserve_exact(count));
    note_grant::<T>(count);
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
    let items = bytemuck::try_zeroed_vec(count).unwrap_or_else(|()| give_up());
    note_grant::<T>(count);
    items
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
        reserve(self, 1);
        self.push(item);
    }

    #[inline]
    fn add_all(&mut self, items: impl IntoIterator<Item = T>) {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        reserve(self, least);
        if most == Some(least) { self.extend(items) } else { items.for_each(|item| self.add(item)) }
    }

    #[inline]
    fn fit(&mut self, count: usize, value: T)
    where
        T: Clone,
    {
        reserve(self, count.saturating_sub(self.len()));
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
