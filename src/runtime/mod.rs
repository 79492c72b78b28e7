//! How one call runs: its threads, its vector instructions, and the means to watch and stop it.

mod line;
mod memory;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

pub use line::{Line, transpose};
pub use memory::{Grow, Listed, OutOfMemory, check_headroom, copied, filled, granted, with_room, zeroed};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    /// Bad input. The text is for the user: the cause, then the way out.
    #[error("{0}")]
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: Option<usize>,
}

/// Work under about this many nanoseconds is not worth waking another thread for.
const WORTH_SHARING: usize = 30_000;

pub struct Runtime {
    pub level: Level,
    fine_grained: bool,
    stopped: AtomicBool,
    progress: Mutex<Progress>,
}

impl Default for Runtime {
    fn default() -> Self {
        Self::new(Level::new(), false)
    }
}

impl Runtime {
    /// `fine_grained` sends small tables down the paths meant for large ones, so that tests reach them.
    pub fn new(level: Level, fine_grained: bool) -> Self {
        Self { level, fine_grained, stopped: AtomicBool::new(false), progress: Mutex::default() }
    }

    /// A tuned size at which work is cut up or takes another path. Results never depend on it.
    pub fn grain(&self, size: usize) -> usize {
        if self.fine_grained { 2 } else { size }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.stopped.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn report(&self, stage: &'static str, done: usize, total: Option<usize>) {
        *lock(&self.progress) = Progress { stage, done, total };
    }

    pub fn progress(&self) -> Progress {
        *lock(&self.progress)
    }

    /// Runs `task` on each item. `cost` is a rough guess at the nanoseconds that they take together.
    ///
    /// Threads come only from a pool that the caller has entered: rayon's global pool hangs after a fork.
    pub fn map<T: Send, U: Send>(
        &self,
        cost: usize,
        items: impl IntoIterator<Item = T>,
        task: impl Fn(T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let items = items.into_iter().listed();
        let mut results = items.iter().map(|_| None).listed();
        let run = |(item, result): (T, &mut Option<U>)| {
            self.check().and_then(|()| task(item)).map(|made| *result = Some(made))
        };
        if items.len() > 1 && cost >= self.grain(WORTH_SHARING) && rayon::current_thread_index().is_some() {
            // Tasks differ much in length, so let threads steal them in small lots.
            let lot = items.len().div_ceil(32 * rayon::current_num_threads());
            items.into_par_iter().zip(&mut results).with_max_len(lot).try_for_each(run)?;
        } else {
            items.into_iter().zip(&mut results).try_for_each(run)?;
        }
        Ok(results.into_iter().map(|made| made.expect("every task has run")).listed())
    }
}

/// A panic under a lock fails the whole call anyway, so poisoning tells nothing new.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The cell's value, made now if need be. No thread waits for another, which might be waiting for its tasks.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

/// The vector levels that this processor runs, best last.
pub fn vector_levels() -> Vec<(&'static str, Level)> {
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let wider = [];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let wider = {
        use fearless_simd::Simd;
        let best = Level::new();
        [
            best.as_sse4_2().map(|simd| ("sse4.2", simd.level())),
            best.as_avx2().map(|simd| ("avx2", simd.level())),
            best.as_avx512().map(|simd| ("avx512", simd.level())),
        ]
    };
    [Some(("baseline", Level::baseline()))].into_iter().chain(wider).flatten().collect()
}
