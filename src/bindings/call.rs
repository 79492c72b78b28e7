//! Running core work for Python: off the GIL, on threads of our own, and open to Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use fearless_simd::Level;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::runtime::{self, Error, OutOfMemory, Progress, Result, Runtime, check_headroom, lock};

/// Work of about this many nanoseconds is over before threads would pay, or anyone would press Ctrl-C.
const BRIEF: usize = 150_000;
const OUT_OF_MEMORY: &str = "out of memory; free some, or use fewer rows or columns";
const POLL: Duration = Duration::from_millis(50);

// Both are locked only under the GIL, which a fork holds too, so a child never inherits them locked.
static IDLE_POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
static TUNING: Mutex<Option<(Level, bool)>> = Mutex::new(None);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            Error::Invalid(message) => PyValueError::new_err(message),
        }
    }
}

/// Each call has a pool to itself, so that no Python thread waits for another's work.
struct Pool {
    process: u32,
    /// As asked for: 0 is every core.
    threads: usize,
    workers: ThreadPool,
}

impl Pool {
    fn take(_attached: Python<'_>, threads: usize) -> PyResult<Self> {
        let (process, mut idle) = (std::process::id(), lock(&IDLE_POOLS));
        // The threads of a pool inherited through a fork do not exist, so it can be neither used nor dropped.
        idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
        let found = idle.iter().position(|pool| pool.threads == threads);
        let new_threads = match (found, threads) {
            (Some(_), _) => 0,
            (None, 0) => std::thread::available_parallelism().map_or(1, usize::from),
            (None, _) => threads,
        };
        without_panic(|| {
            check_headroom(1 + new_threads);
            Ok(())
        })?;
        if let Some(found) = found {
            return Ok(idle.swap_remove(found));
        }
        let workers =
            ThreadPoolBuilder::new().num_threads(threads).thread_name(|i| format!("roughrs-{i}")).build();
        // The system gives one error for want of room for a stack and for too many threads.
        let workers = workers.map_err(|error| {
            PyMemoryError::new_err(format!(
                "cannot start threads ({error}); free some memory, or lower `n_jobs`"
            ))
        })?;
        Ok(Self { process, threads, workers })
    }
}

/// How to run one job.
pub struct Call<'a> {
    pub threads: usize,
    /// A rough guess at the nanoseconds that it takes.
    pub cost: usize,
    /// Called with a stage, a count and perhaps a total while the job runs.
    pub progress: Option<&'a Py<PyAny>>,
}

impl Call<'_> {
    /// For jobs that neither use threads nor last long.
    pub const PLAIN: Self = Self { threads: 1, cost: 0, progress: None };

    pub fn run<T: Send>(self, py: Python<'_>, job: impl FnOnce(&Runtime) -> Result<T> + Send) -> PyResult<T> {
        let runtime = &lock(&TUNING)
            .map_or_else(Runtime::default, |(level, fine_grained)| Runtime::new(level, fine_grained));
        if self.cost < runtime.grain(BRIEF) {
            return py.detach(|| without_panic(|| job(runtime)));
        }
        let pool = Pool::take(py, self.threads)?;
        let outcome = py.detach(|| {
            pool.workers.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| drop(sender.send(without_panic(|| job(runtime)))));
                loop {
                    if let Ok(outcome) = receiver.recv_timeout(POLL) {
                        return outcome;
                    }
                    // Only the calling thread sees signals. The scope then waits for the job to stop.
                    if let Some(Err(error)) = Python::try_attach(|py| self.poll(py, runtime.progress())) {
                        runtime.stop();
                        return Err(error);
                    }
                }
            })
        });
        lock(&IDLE_POOLS).push(pool);
        outcome
    }

    pub fn poll(&self, py: Python<'_>, Progress { stage, done, total }: Progress) -> PyResult<()> {
        py.check_signals()?;
        self.progress.map_or(Ok(()), |show| show.call1(py, (stage, done, total)).map(drop))
    }
}

/// A `PanicException` would escape `except Exception`.
pub fn without_panic<T>(job: impl FnOnce() -> Result<T>) -> PyResult<T> {
    let outcome = catch_unwind(AssertUnwindSafe(job)).map_err(|panic| {
        if panic.is::<OutOfMemory>() {
            return PyMemoryError::new_err(OUT_OF_MEMORY);
        }
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        PyRuntimeError::new_err(format!(
            "a fault in roughrs, please report it: {}",
            message.unwrap_or("no details")
        ))
    });
    Ok(outcome??)
}

/// For an answer of many objects: PyO3 panics where Python has no memory for one.
pub fn to_python<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    make: impl FnOnce() -> PyResult<T>,
) -> PyResult<Bound<'py, PyAny>> {
    catch_unwind(AssertUnwindSafe(|| make()?.into_bound_py_any(py)))
        .unwrap_or_else(|_| Err(PyMemoryError::new_err(OUT_OF_MEMORY)))
}

#[pyfunction]
pub fn vector_levels() -> Vec<&'static str> {
    runtime::vector_levels().into_iter().map(|(name, _)| name).collect()
}

/// For tests and benchmarks: fixes the vector level of later calls, and see [`Runtime::new`].
#[pyfunction]
pub fn tune(level: &str, fine_grained: bool) -> PyResult<()> {
    *lock(&TUNING) = Some((super::named(&runtime::vector_levels(), level)?, fine_grained));
    Ok(())
}
