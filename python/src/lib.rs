//! The native half of the Python package. A query goes in as JSON, and its answer comes back.

use std::cell::RefCell;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use piecewalk::{Answer, Error, ErrorKind, Number, Picture, Query, Session};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::import_exception!(piecewalk._errors, InputError);
pyo3::import_exception!(piecewalk._errors, LimitError);

/// Looking for Ctrl-C takes the GIL, so it is not done at every poll.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Works without the GIL, and stops when a signal handler raises.
fn interruptible<T: Send>(
    py: Python<'_>,
    query: &Query,
    work: impl FnOnce(&mut Session, &Query) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let state = Arc::new(Mutex::new((Instant::now(), None::<PyErr>)));
    let shared = state.clone();
    let caller = thread::current().id();
    let query = query.clone().watch(move |_| {
        let (looked, raised) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        // A query's other threads cannot see a signal, so their looks must not count.
        let is_caller = thread::current().id() == caller;
        if is_caller && raised.is_none() && looked.elapsed() >= SIGNAL_INTERVAL {
            *raised = Python::attach(|py| py.check_signals()).err();
            *looked = Instant::now();
        }
        if raised.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let outcome = py.detach(|| {
        // Taken out, not borrowed, since a signal handler may ask a question of its own.
        let mut session = SESSION.take();
        let outcome = work(&mut session, &query);
        SESSION.set(session);
        outcome
    });
    let raised = state
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .1
        .take();
    raised.map_or_else(|| outcome.map_err(exception), Err)
}

fn exception(error: Error) -> PyErr {
    let arguments = (error.to_string(), error.cause_word());
    match error.kind() {
        ErrorKind::Input => InputError::new_err(arguments),
        _ => LimitError::new_err(arguments),
    }
}

#[pyclass(frozen, module = "piecewalk._native")]
struct Reply {
    query: Query,
    answer: Answer,
}

#[pymethods]
impl Reply {
    #[new]
    fn new(py: Python<'_>, json: &str) -> PyResult<Self> {
        let query = Query::from_json(json).map_err(exception)?;
        Ok(Self {
            answer: interruptible(py, &query, Session::run)?,
            query,
        })
    }

    fn json(&self, py: Python<'_>) -> String {
        py.detach(|| self.answer.to_json())
    }

    fn text(&self) -> String {
        self.answer.to_string()
    }

    fn holds(&self) -> bool {
        self.answer.holds()
    }

    fn notes(&self) -> Vec<String> {
        self.answer.notes().to_vec()
    }

    fn value(&self) -> Option<Vec<u8>> {
        self.answer.value().map(Number::to_le_bytes)
    }

    fn draw(&self, py: Python<'_>, kind: &str) -> PyResult<Vec<u8>> {
        let picture = match kind {
            "text" => Picture::Text,
            "svg" => Picture::Svg,
            "png" => Picture::Png,
            "html" => Picture::Html,
            _ => return Err(PyValueError::new_err("a picture is text, svg, png or html")),
        };
        interruptible(py, &self.query, |session, query| {
            session.draw(query, &self.answer, picture)
        })
    }
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| piecewalk::cli::main(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Reply>()?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
