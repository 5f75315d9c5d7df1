//! The engine under `beiwang.Memory`. What runs on every message is called directly, and the rest as JSON.

use std::sync::{Arc, OnceLock};

use beiwang::{Address, Memory, Options, StoreUrl, Time, TokenCounter, api};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::results::{Analysis, Found, Turn};
use crate::snapshot::Snapshot;
use crate::{batch, convert, logs};

/// A shorter text is read in less time than it may take to get the GIL back.
const LONG_TEXT_BYTES: usize = 16 << 10;

type Text<'py> = Bound<'py, PyString>;

#[pyclass(frozen, module = "beiwang._native")]
pub struct Engine {
    memory: Memory,
    /// Whether the store is outside the process.
    #[pyo3(get)]
    waits: bool,
}

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "positional arguments are the cheapest way in from Python")]
impl Engine {
    #[new]
    fn new(settings: &Text<'_>) -> PyResult<Self> {
        let json = convert::text(settings)?;
        let memory = run(settings.py(), true, || api::open(json))?;
        Ok(Self { waits: memory.settings().store != StoreUrl::default(), memory })
    }

    fn call(&self, name: &str, request: &Text<'_>) -> PyResult<String> {
        let json = convert::text(request)?;
        run(request.py(), true, || api::run(&self.memory, name, json))
    }

    fn analyze(&self, text: &Text<'_>, now: Option<&Bound<'_, PyAny>>) -> PyResult<Analysis> {
        let (py, text, options) = (text.py(), convert::text(text)?, options(None, now)?);
        run(py, text.len() > LONG_TEXT_BYTES, || self.memory.analyze(text, &options)).map(Analysis)
    }

    fn analyze_batch(
        &self,
        py: Python<'_>,
        texts: Vec<Text<'_>>,
        now: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Analysis>> {
        let texts = texts.iter().map(convert::text).collect::<PyResult<Vec<_>>>()?;
        let options = Options::at(now.map_or_else(|| Ok(Time::now()), convert::time)?);
        let analyze = |text: &&str| self.memory.analyze(text, &options).map(Analysis);
        run(py, true, || batch::map(&texts, analyze).into_iter().collect())
    }

    fn observe(
        &self,
        session: Option<&Text<'_>>,
        user: Option<&Text<'_>>,
        namespace: Option<&Text<'_>>,
        speaker: Option<&Text<'_>>,
        text: &Text<'_>,
        role: &str,
        id: Option<Text<'_>>,
        pin: Option<Vec<Text<'_>>>,
        now: Option<&Bound<'_, PyAny>>,
        keep: bool,
    ) -> PyResult<Turn> {
        let (py, address, text) = (text.py(), address([session, user, namespace])?, convert::text(text)?);
        let mut options = options(pin, now)?;
        options.role = api::role(role).map_err(convert::error)?;
        options.speaker = speaker.map(convert::string).transpose()?;
        options.id = id.as_ref().map(convert::string).transpose()?;
        let read = if keep { Memory::observe } else { Memory::preview };
        run(py, self.waits || text.len() > LONG_TEXT_BYTES, || read(&self.memory, address, text, &options)).map(Turn)
    }

    fn prepare<'py>(
        &self,
        session: Option<&Text<'py>>,
        user: Option<&Text<'py>>,
        namespace: Option<&Text<'py>>,
        speaker: Option<&Text<'py>>,
        messages: Bound<'py, PyAny>,
        pin: Option<Vec<Text<'py>>>,
        ids: Option<Vec<Option<Text<'py>>>>,
        times: Option<Vec<Option<Bound<'py, PyAny>>>>,
        count_tokens: Option<Py<PyAny>>,
        now: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(Turn, Bound<'py, PyAny>, usize)> {
        let (py, address, mut options) = (messages.py(), address([session, user, namespace])?, options(pin, now)?);
        options.speaker = speaker.map(convert::string).transpose()?;
        options.ids = each(ids, |id| id.as_ref().map(convert::string).transpose())?;
        options.times = each(times, |time| time.as_ref().map(convert::time).transpose())?;
        let (counter, counter_failure) = count_tokens.map(counter).unzip();
        options.count_tokens = counter;

        let snapshot = Snapshot::take(messages)?;
        let view = snapshot.view()?;
        let prepared = run(py, self.waits, || self.memory.prepare_node(address, view.root(), &options));
        if let Some(failure) = counter_failure.as_deref().and_then(OnceLock::get) {
            return Err(failure.clone_ref(py));
        }
        let prepared = prepared?;
        Ok((Turn(prepared.turn), snapshot.edited(prepared.request)?, prepared.trimmed))
    }

    fn search(
        &self,
        session: Option<&Text<'_>>,
        user: Option<&Text<'_>>,
        namespace: Option<&Text<'_>>,
        speaker: Option<&Text<'_>>,
        question: &Text<'_>,
        limit: &Bound<'_, PyAny>,
        now: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Found>> {
        let (py, address, question) = (question.py(), address([session, user, namespace])?, convert::text(question)?);
        let limit = limit.extract().map_err(|_| convert::error(api::invalid("limit: not a whole number from 0 up")))?;
        let mut options = options(None, now)?;
        options.speaker = speaker.map(convert::string).transpose()?;
        let found = run(py, true, || self.memory.search(address, question, limit, &options))?;
        Ok(found.into_iter().map(Found).collect())
    }

    fn inject<'py>(&self, messages: Bound<'py, PyAny>, instructions: Vec<Text<'py>>) -> PyResult<Bound<'py, PyAny>> {
        let (py, instructions) = (messages.py(), each(Some(instructions), convert::string)?);
        let snapshot = Snapshot::take(messages)?;
        let view = snapshot.view()?;
        snapshot.edited(run(py, false, || self.memory.inject_node(view.root(), &instructions))?)
    }
}

/// Does `work`, without the GIL if it is `slow`, and passes on its logs and its error.
fn run<T: Send>(py: Python<'_>, slow: bool, work: impl FnOnce() -> beiwang::Result<T> + Send) -> PyResult<T> {
    logs::around(py, || if slow { py.detach(work) } else { work() })?.map_err(convert::error)
}

fn address<'a>(names: [Option<&'a Text<'_>>; 3]) -> PyResult<Address<'a>> {
    let [session, user, namespace] = names.map(|name| name.map(convert::text).transpose());
    Ok(api::address(session?, user?, namespace?))
}

fn options(pin: Option<Vec<Text<'_>>>, now: Option<&Bound<'_, PyAny>>) -> PyResult<Options> {
    let mut options = Options::default();
    options.pin = each(pin, convert::string)?;
    options.now = now.map(convert::time).transpose()?;
    Ok(options)
}

fn each<T, R>(items: Option<Vec<T>>, convert: impl Fn(&T) -> PyResult<R>) -> PyResult<Vec<R>> {
    items.iter().flatten().map(convert).collect()
}

/// The caller's counter, and the place for its first exception, which the core has no way to pass on.
fn counter(count: Py<PyAny>) -> (TokenCounter, Arc<OnceLock<PyErr>>) {
    let failure = Arc::new(OnceLock::new());
    let noted = Arc::clone(&failure);
    let counter = TokenCounter::new(move |text| {
        if noted.get().is_some() {
            return 0;
        }
        let counted = Python::attach(|py| count.bind(py).call1((text,))?.extract());
        counted.map_err(|error| noted.set(error)).unwrap_or(0)
    });
    (counter, failure)
}
