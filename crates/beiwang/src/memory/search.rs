//! The application's own reads.

use serde::Serialize;

use super::{Memory, Options};
use crate::recall::{self, Limits, Wanted};
use crate::state::Term;
use crate::{Address, ErrorKind, Fact, Instruction, Kept, Note, Result};

/// A fact or a note that [`Memory::search`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Found {
    score: f64,
    text: String,
    fact: Option<Kept<Fact>>,
    note: Option<Kept<Note>>,
}

impl Found {
    /// Higher is better. Scores compare within one search, and may change between releases.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The line that the model would see.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The fact, if it is one.
    pub fn fact(&self) -> Option<&Kept<Fact>> {
        self.fact.as_ref()
    }

    /// The note, if it is one.
    pub fn note(&self) -> Option<&Kept<Note>> {
        self.note.as_ref()
    }
}

impl Memory {
    /// Some of the namespace's users whose id starts with that of `address`, if it has one. Sorted.
    pub(crate) fn users(&self, address: Address, limit: usize) -> Result<Vec<String>> {
        let mut users = Vec::new();
        for owner in self.store.owners(&address.start_of_users()?, limit)? {
            // One who was erased has only a marker left. One whose record is damaged can still be erased.
            let mut is_known = true;
            match self.store.read(&owner, &mut |state, _| is_known = state.tells_anything()) {
                Err(cause) if cause.kind() != ErrorKind::CorruptState => return Err(cause),
                _ => users.extend(Address::of_owner(&owner).user.filter(|_| is_known).map(str::to_owned)),
            }
        }
        users.sort_unstable();
        users.dedup();
        Ok(users)
    }

    /// The live facts of the user's profile and of the session, or with none of all the open ones. Oldest first.
    pub fn facts<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<Vec<Kept<Fact>>> {
        Ok(self.call(address.into(), options)?.look(Some(Term::FACTS))?.facts())
    }

    /// The sentences that are kept of the user, from any session, or those of a session with no user. Oldest first.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// let user = Address::new().user("u42");
    /// memory.observe(user.session("chat-1"), "你好。跟房东吵了一架", &options)?;
    /// assert_eq!(memory.notes(user, &options)?[0].text(), "跟房东吵了一架");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn notes<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<Vec<Kept<Note>>> {
        Ok(self.call(address.into(), options)?.look(Some(Term::ROW))?.notes())
    }

    /// The values that the fact with this [`id`](Kept::id) has had, oldest first. Each says when it held.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("chat-1", "我住在北京", &options)?;
    /// let now = memory.observe("chat-1", "我现在住在杭州", &options)?.facts().remove(0);
    /// let history = memory.history("chat-1", now.id(), &options)?;
    /// assert_eq!((history[0].object(), history[0].until()), (Some("北京"), now.said_at()));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn history<'a>(&self, address: impl Into<Address<'a>>, id: &str, options: &Options) -> Result<Vec<Kept<Fact>>> {
        Ok(self.call(address.into(), options)?.look(Some(Term::FACTS))?.history(id))
    }

    /// The instructions in force, pins first. With a user and no session, those that last.
    pub fn instructions<'a>(
        &self,
        address: impl Into<Address<'a>>,
        options: &Options,
    ) -> Result<Vec<Kept<Instruction>>> {
        let call = self.call(address.into(), options)?;
        Ok(call.look(None)?.instructions(call.pins()))
    }

    /// The facts that `question` would bring into a memorandum that has no notes. Nothing is learnt from it.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("chat-1", "我住在长沙，预算是5000元", &options)?;
    /// assert_eq!(memory.recall("chat-1", "我住哪", &options)?[0].object(), Some("长沙"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn recall<'a>(
        &self,
        address: impl Into<Address<'a>>,
        question: &str,
        options: &Options,
    ) -> Result<Vec<Kept<Fact>>> {
        let (call, limits) =
            (self.call(address.into(), options)?, Limits { facts: self.settings.recalled_facts, notes: 0 });
        let (snapshot, question) = call.ask(question, Wanted::Memorandum(limits.facts), options)?;
        let (lines, _) = recall::recall(&snapshot, &question, limits, call.analyzer());
        Ok(lines.iter().filter_map(|line| line.fact(&snapshot)).collect())
    }

    /// At most `limit` of the facts and the notes that bear on `question`, from the best. Nothing is learnt from it.
    ///
    /// A sentence is given once, as its facts or as a note. A question about the past also reaches history.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// let user = Address::new().user("u42");
    /// memory.remember(user, "备用钥匙放在鞋柜第二层", &options)?;
    /// assert!(memory.search(user, "钥匙在哪", 5, &options)?[0].text().contains("鞋柜"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn search<'a>(
        &self,
        address: impl Into<Address<'a>>,
        question: &str,
        limit: usize,
        options: &Options,
    ) -> Result<Vec<Found>> {
        let call = self.call(address.into(), options)?;
        let (snapshot, question) = call.ask(question, Wanted::Search(limit), options)?;
        let found = recall::search(&snapshot, &question, limit, call.analyzer()).into_iter().map(|(it, score)| Found {
            score: (f64::from(score) * 1000.0).round() / 1000.0,
            fact: it.fact(&snapshot),
            note: it.note(&snapshot),
            text: it.line.into(),
        });
        Ok(found.collect())
    }
}
