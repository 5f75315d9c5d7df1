//! Finds, by meaning, the session that a user is carrying on from another device.

mod vector;

use std::cmp::Reverse;
use std::ops::Deref;

use serde::Serialize;

use self::vector::{Terms, cosine};
use super::call::{Call, in_session};
use super::{Memory, Options};
use crate::state::{Cells, Report, Resident, Session, UserState};
use crate::store::Outcome;
use crate::{Address, Arm, Conflict, Error, ErrorKind, Event, Result};

const CANDIDATES: usize = 10;

/// What one open session of a user is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    session: String,
    version: u64,
    text: String,
}

impl Summary {
    /// The session's id.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// The user's version when the session last changed. The higher of two is the more recent.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The facts and the notes said in it, its topics and its last key terms. The wording may change between releases.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A session that [`Memory::resume`] considered. It dereferences to the session's summary.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Candidate {
    #[serde(flatten)]
    summary: Summary,
    similarity: f64,
}

impl Candidate {
    /// The cosine between its summary and the opening message, which is at most 1.
    pub fn similarity(&self) -> f64 {
        self.similarity
    }
}

impl Deref for Candidate {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        &self.summary
    }
}

/// What [`Memory::resume`] found and did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resumed {
    session: String,
    source: Option<String>,
    version: u64,
    candidates: Vec<Candidate>,
    conflict: Option<Conflict>,
    events: Vec<Event>,
}

impl Resumed {
    /// The session to go on in: the one that was named, or a new UUID.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// The session that was merged into it. `None` when none was near enough, and it starts afresh.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The user's version afterwards. It stays the same when there was nothing new to merge.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The ten nearest sessions, nearest first, and of two as near the more recent first.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Under `strict`, an instruction of the source that contradicts one of this session's. All else
    /// was merged, and [`Memory::resolve`] settles it.
    pub fn conflict(&self) -> Option<&Conflict> {
        self.conflict.as_ref()
    }

    /// What the merge changed, and why.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl Memory {
    /// Merges into this session the user's other open session that `opening` is about, if there is one.
    ///
    /// Call it with the first message on a new device, and then `prepare` or `observe` that message as
    /// usual: nothing is learnt from it here. The address must name a user. Merging twice changes
    /// nothing, and a merge never brings back what was forgotten.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// let user = Address::new().user("u42");
    /// memory.observe(user.session("phone"), "用英文回答，我想买一台笔记本电脑", &options)?;
    /// let resumed = memory.resume(user.session("desktop"), "继续聊笔记本电脑", &options)?;
    /// assert_eq!(resumed.source(), Some("phone"));
    /// assert_eq!(memory.instructions(user.session("desktop"), &options)?[0].value(), "英文");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn resume<'a>(&self, address: impl Into<Address<'a>>, opening: &str, options: &Options) -> Result<Resumed> {
        let terms = Terms::of(&self.analyze(opening, options)?);
        self.resume_nearest(address.into(), options, |summary| Some(terms.similarity(summary)))
    }

    /// What the user's open sessions are about, most recent first, but for the one that the address names.
    pub fn summaries<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<Vec<Summary>> {
        let call = self.call(of_a_user(address.into())?, options)?;
        call.read(|state, cells| call.summaries(state, cells))
    }

    /// [`resume`](Self::resume) with vectors from a model of your own, which are never stored.
    ///
    /// `summaries` pairs each text from [`summaries`](Self::summaries) with its vector. A session whose
    /// summary has changed since then is passed over.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// # let embed = |text: &str| vec![f32::from(text.contains("电脑") || text.contains("本子")), 0.1];
    /// let user = Address::new().user("u42");
    /// memory.observe(user.session("phone"), "我想买一台笔记本电脑", &options)?;
    ///
    /// let desktop = user.session("desktop");
    /// let summaries = memory.summaries(desktop, &options)?;
    /// let vectors: Vec<_> = summaries.iter().map(|summary| (summary.text(), embed(summary.text()))).collect();
    /// let resumed = memory.resume_by_vector(desktop, &embed("那台本子选好了吗"), &vectors, &options)?;
    /// assert_eq!(resumed.source(), Some("phone"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn resume_by_vector<'a>(
        &self,
        address: impl Into<Address<'a>>,
        opening: &[f32],
        summaries: &[(impl AsRef<str>, impl AsRef<[f32]>)],
        options: &Options,
    ) -> Result<Resumed> {
        let measured = summaries.iter().map(|(text, vector)| Ok((text.as_ref(), cosine(opening, vector.as_ref())?)));
        let measured = measured.collect::<Result<Vec<_>>>()?;
        let similarity = |summary: &str| measured.iter().find(|(text, _)| *text == summary).map(|&(_, cosine)| cosine);
        self.resume_nearest(address.into(), options, similarity)
    }

    fn resume_nearest(
        &self,
        address: Address,
        options: &Options,
        near: impl Fn(&str) -> Option<f64>,
    ) -> Result<Resumed> {
        in_session(of_a_user(address)?, |address| {
            let call = self.call(address, options)?;
            if call.arm == Arm::Off {
                return Ok(call.resume(&mut UserState::default(), &Resident, &near).0);
            }
            Ok(call.update(|state, cells| Ok(call.resume(state, cells, &near)))?.0)
        })
    }
}

/// Without this bound a search would hand one person's memory to another.
fn of_a_user(address: Address) -> Result<Address> {
    let message = "sessions are resumed within one user: name the user";
    address.user.map(|_| address).ok_or_else(|| Error::new(ErrorKind::InvalidInput, message))
}

impl Call<'_> {
    fn summaries(&self, state: &mut UserState, cells: &dyn Cells) -> Vec<Summary> {
        state.load_sessions(cells, |_| true);
        let others = state.sessions.iter().filter(|session| *session.id != *self.address.stored_session());
        let open: Vec<Session> =
            others.filter(|it| !it.has_lapsed(self.seconds(), self.memory.retention)).cloned().collect();
        let mut summaries: Vec<Summary> = open
            .iter()
            .map(|session| Summary {
                session: (*session.id).into(),
                version: session.version().into(),
                text: state.summary(cells, session),
            })
            .filter(|summary| !summary.text.is_empty())
            .collect();
        summaries.sort_by_key(|summary| Reverse(summary.version));
        summaries
    }

    fn resume(
        &self,
        state: &mut UserState,
        cells: &dyn Cells,
        near: impl Fn(&str) -> Option<f64>,
    ) -> (Resumed, Outcome) {
        let measure = |summary: Summary| Some(Candidate { similarity: near(&summary.text)?, summary });
        let mut candidates: Vec<Candidate> = self.summaries(state, cells).into_iter().filter_map(measure).collect();
        candidates.sort_by(|one, other| other.similarity.total_cmp(&one.similarity));
        candidates.truncate(CANDIDATES);
        let best = candidates.first().filter(|best| best.similarity > self.memory.settings.resume_threshold);
        let source = best.map(|best| best.session.clone());

        let unmerged = source.as_deref().and_then(|id| state.session(id, self.seconds(), self.memory.retention));
        let unmerged = unmerged.filter(|source| self.session(state).is_none_or(|own| !own.has_merged(source)));
        let (report, outcome) = match unmerged.cloned() {
            Some(source) => {
                state.seat(self.address.stored_session(), self.seconds());
                let report = self.editor(state, cells).merge(&source);
                let outcome = report.outcome();
                (report, outcome)
            }
            None => (Report::default(), Outcome::Unchanged),
        };
        let conflict = source.as_ref().and_then(|_| state.conflict(self.session(state)?));
        let session = self.address.stored_session().to_owned();
        (
            Resumed { session, source, version: state.version.into(), candidates, conflict, events: report.events },
            outcome,
        )
    }
}
