//! `beiwang._native`, under the typed package in `python/beiwang`. It only translates.

mod batch;
mod convert;
mod engine;
mod logs;
mod results;
mod snapshot;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        convert::rfc3339,
        engine::Engine,
        results::{Analysis, Found, Turn},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| beiwang_cli::run(arguments))
    }
}
