//! The engine under `beiwang.Memory`.

use beiwang::{Analyzer, Time, call};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::results::Analysis;
use crate::{batch, convert, logs};

/// A shorter text is read in less time than it may take to get the GIL back.
const LONG_TEXT_BYTES: usize = 16 << 10;

#[pyclass(frozen, module = "beiwang._native")]
pub struct Engine(Analyzer);

/// Does `work`, without the GIL if it is `slow`, and passes on its logs and its error.
fn run<T: Send>(py: Python<'_>, slow: bool, work: impl FnOnce() -> beiwang::Result<T> + Send) -> PyResult<T> {
    let result = if slow { py.detach(work) } else { work() };
    logs::flush(py)?;
    result.map_err(convert::error)
}

#[pymethods]
impl Engine {
    #[new]
    fn new(settings: &Bound<'_, PyString>) -> PyResult<Self> {
        logs::install();
        let json = convert::text(settings)?;
        run(settings.py(), true, || call::open(json)).map(Self)
    }

    fn analyze(&self, text: &Bound<'_, PyString>, now: Option<&Bound<'_, PyAny>>) -> PyResult<Analysis> {
        let (py, text, now) = (text.py(), convert::text(text)?, now.map_or_else(|| Ok(Time::now()), convert::time)?);
        run(py, text.len() > LONG_TEXT_BYTES, || self.0.analyze(text, now)).map(Analysis)
    }

    fn analyze_batch(
        &self,
        py: Python<'_>,
        texts: Vec<Bound<'_, PyString>>,
        now: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Analysis>> {
        let texts = texts.iter().map(convert::text).collect::<PyResult<Vec<_>>>()?;
        let now = now.map_or_else(|| Ok(Time::now()), convert::time)?;
        run(py, true, || batch::map(&texts, |text| self.0.analyze(text, now).map(Analysis)).into_iter().collect())
    }
}
