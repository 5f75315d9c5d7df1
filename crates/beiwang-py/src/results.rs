//! Results that stay in Rust until a field is asked for. `beiwang._record.Record` reads them.

use pyo3::prelude::*;
use pythonize::pythonize;

#[pyclass(frozen, module = "beiwang._native")]
pub struct Analysis(pub beiwang::Analysis);

#[pymethods]
impl Analysis {
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let analysis = &self.0;
        Ok(match name {
            "redacted" => pythonize(py, &analysis.redacted),
            "pii" => pythonize(py, &analysis.pii),
            "entities" => pythonize(py, &analysis.entities),
            "facts" => pythonize(py, &analysis.facts),
            "instructions" => pythonize(py, &analysis.instructions),
            "notes" => pythonize(py, &analysis.notes),
            "topics" => pythonize(py, &analysis.topics),
            "forget" => pythonize(py, &analysis.forget),
            "intent" => pythonize(py, &analysis.intent),
            _ => return self.fields(py)?.get_item(name),
        }?)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.0)?)
    }

    fn to_html(&self) -> String {
        beiwang_cli::notebook_html(&self.0)
    }
}

#[pyclass(frozen, module = "beiwang._native")]
pub struct Turn(pub beiwang::Turn);

#[pymethods]
impl Turn {
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let turn = &self.0;
        Ok(match name {
            "session" => pythonize(py, turn.session()),
            "user" => pythonize(py, &turn.user()),
            "status" => pythonize(py, &turn.status()),
            "arm" => pythonize(py, &turn.arm()),
            "number" => pythonize(py, &turn.number()),
            "version" => pythonize(py, &turn.version()),
            "memory_hash" => pythonize(py, &py.detach(|| turn.memory_hash())),
            "injected" => pythonize(py, &turn.injected()),
            "instructions" => pythonize(py, &turn.instructions()),
            "facts" => pythonize(py, &py.detach(|| turn.facts())),
            "topics" => pythonize(py, &turn.topics()),
            "recalled" => pythonize(py, &turn.recalled()),
            "recalled_notes" => pythonize(py, &turn.recalled_notes()),
            "pending" => pythonize(py, &turn.pending()),
            "conflict" => pythonize(py, &turn.conflict()),
            "confirmation" => pythonize(py, &turn.confirmation()),
            "events" => pythonize(py, turn.events()),
            _ => return self.fields(py)?.get_item(name),
        }?)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // The facts of a long history are read from the store when they are first asked for.
        py.detach(|| self.0.facts());
        Ok(pythonize(py, &self.0)?)
    }

    #[getter]
    fn refused(&self) -> bool {
        self.0.conflict().is_some()
    }
}

#[pyclass(frozen, module = "beiwang._native")]
pub struct Found(pub beiwang::Found);

#[pymethods]
impl Found {
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        Ok(match name {
            "score" => pythonize(py, &self.0.score()),
            "text" => pythonize(py, self.0.text()),
            _ => return self.fields(py)?.get_item(name),
        }?)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.0)?)
    }
}
