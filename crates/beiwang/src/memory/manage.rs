//! The application's own writes, and the review queue.

use super::{Memory, Options, Target};
use crate::state::{Cells, Erasure, Record, UserState};
use crate::store::Outcome;
use crate::{Address, Arm, Error, ErrorKind, Fact, Instruction, Kept, Pending, Result, Side};

impl Memory {
    /// Keeps `text` as if the user had said 记住 before it, and gives the facts that it states, if any. No edit of the
    /// history undoes this.
    ///
    /// With notes off, text in which no fact is found is an error.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// let user = Address::new().user("u42");
    /// memory.remember(user, "我对花生过敏", &options)?;
    /// assert_eq!(memory.facts(user.session("any"), &options)?[0].role(), Origin::Api);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn remember<'a>(
        &self,
        address: impl Into<Address<'a>>,
        text: &str,
        options: &Options,
    ) -> Result<Vec<Kept<Fact>>> {
        let call = self.call(address.into(), options)?;
        let (message, _) = call.analyzer().redact(text)?;
        let crate::Analysis { facts, endings, .. } = call.analyzer().read_user(&message, call.now);
        let notes = call.analyzer().quote(&message, call.now);
        if facts.is_empty() && notes.is_empty() {
            return Err(invalid("the text holds nothing that can be remembered"));
        }
        if facts.is_empty() && !self.settings.keeps_notes() {
            return Err(invalid(
                "notes are off, and no fact was found: state it as the user would, such as 我的预算是5000元",
            ));
        }
        if call.arm == Arm::Off {
            return Ok(Vec::new());
        }
        call.edit(
            |editor| editor.remember(&notes, &facts, &endings, options.speaker.as_deref()),
            |ids, after| after.facts().into_iter().filter(|fact| ids.iter().any(|id| id == fact.id())).collect(),
        )
    }

    /// Sets or lifts instructions, in any arbitration mode, and gives those that it set. With a user and no session
    /// they last, and hold in all that user's sessions. Text that no rule reads is kept as written.
    pub fn instruct<'a>(
        &self,
        address: impl Into<Address<'a>>,
        text: &str,
        options: &Options,
    ) -> Result<Vec<Kept<Instruction>>> {
        let call = self.call(address.into(), options)?;
        let instructions = call.analyzer().read_directive(text)?;
        if instructions.is_empty() {
            return Err(invalid("instruct needs some text"));
        }
        if call.arm == Arm::Off {
            return Ok(Vec::new());
        }
        call.edit(
            |editor| editor.impose(&instructions),
            |ids, after| after.instructions(&[]).into_iter().filter(|it| ids.iter().any(|id| id == it.id())).collect(),
        )
    }

    /// Erases from the stored state, and says how many items went. Resent history does not teach them again.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("chat-1", "我对花生过敏，预算是5000元", &options)?;
    /// assert_eq!(memory.forget("chat-1", Target::Matching("花生"), &options)?, 1);
    /// assert!(!memory.export("chat-1", &options)?.contains("花生"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn forget<'a>(&self, address: impl Into<Address<'a>>, target: Target, options: &Options) -> Result<usize> {
        let call = self.call(address.into(), options)?;
        let erasure = match target {
            Target::All if call.address.session.is_none() => Erasure::User,
            Target::All => Erasure::Session,
            Target::Instructions => Erasure::Instructions,
            Target::Id(id) => Erasure::Id(id.into()),
            Target::Matching(words) => match call.analyzer().read_target(words, call.now)? {
                terms if terms.is_empty() => return Err(invalid("the words to forget name nothing")),
                terms => Erasure::Matching(call.selector(words, &terms)),
            },
        };
        call.edit(|editor| editor.forget(&erasure, options.speaker.as_deref()), |count, _| count)
    }

    /// Erases all that is stored of the user, even when that is damaged. Only a marker with no content stays.
    pub fn forget_user<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<()> {
        let call = self.call(address.into(), options)?;
        call.address.user.ok_or_else(|| invalid("forget_user needs an address with a user"))?;
        let wipe = |state: &mut UserState, _: &dyn Cells| {
            state.forget_user(call.seconds());
            Ok(((), Outcome::Replaced))
        };
        let wiped = match call.update(wipe) {
            Err(cause) if cause.kind() == ErrorKind::CorruptState => {
                self.store.discard(&call.owner).and_then(|()| call.update(wipe))
            }
            wiped => wiped,
        };
        wiped.map(|_| self.measure_forget(call.arm))
    }

    /// Settles the conflict for which `strict` refused a turn, and says whether there was one.
    pub fn resolve<'a>(&self, address: impl Into<Address<'a>>, side: Side, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.resolve(side), |found, _| found)
    }

    /// The facts that wait for approval: one user's, or with no user and no session the whole namespace's.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, mut options) = (Memory::new(Settings::default())?, Options::default());
    /// options.role = Role::Assistant;
    /// memory.observe(Address::new().user("u42").session("visit"), "已确认您患有急性咽炎。", &options)?;
    /// for fact in memory.pending(Address::new(), &options)? {
    ///     memory.approve(fact.address(), fact.id(), &options)?;
    /// }
    /// assert_eq!(memory.facts(Address::new().user("u42"), &options)?[0].role(), Origin::Reviewer);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pending<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<Vec<Pending>> {
        let address = address.into();
        if address.user.is_some() || address.session.is_some() {
            return self.call(address, options)?.read(|state, _| state.pending(address));
        }
        address.check()?;
        let mut owners = self.store.awaiting_review(address.namespace)?;
        owners.sort_unstable();
        owners.dedup();
        let mut pending = Vec::new();
        for owner in &owners {
            let mut own = Vec::new();
            match self.store.read(owner, &mut |state, _| own = state.pending(Address::of_owner(owner))) {
                Ok(()) => pending.append(&mut own),
                Err(cause) if cause.kind() != ErrorKind::CorruptState => return Err(cause),
                Err(cause) => tracing::warn!(target: "beiwang", %cause, "a damaged record is left out of the queue"),
            }
        }
        Ok(pending)
    }

    /// Moves a pending fact into memory, and says whether it was waiting.
    pub fn approve<'a>(&self, address: impl Into<Address<'a>>, id: &str, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.review(id, true), |found, _| found)
    }

    /// Erases a pending fact, and says whether it was waiting.
    pub fn reject<'a>(&self, address: impl Into<Address<'a>>, id: &str, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.review(id, false), |found, _| found)
    }

    /// The session with all that lasts of its user, or with no session the whole user, as versioned JSON.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("phone", "以后用英文回答", &options)?;
    /// memory.restore("laptop", &memory.export("phone", &options)?, &options)?;
    /// assert_eq!(memory.instructions("laptop", &options)?[0].value(), "英文");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn export<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<String> {
        let call = self.call(address.into(), options)?;
        let mut state = call.read(|state, cells| {
            state.load_all(cells);
            state.clone()
        })?;
        state.expire_now(call.analyzer(), &self.settings, call.seconds());
        Ok(Record::export(&state, call.address).to_json())
    }

    /// Puts back what [`export`](Self::export) gave, in the place of the session or of the whole user.
    ///
    /// The state is not trusted: it is checked against the caps, items that hold an identifier are
    /// dropped, it cannot carry a pin, and what was forgotten since it was exported stays forgotten.
    pub fn restore<'a>(&self, address: impl Into<Address<'a>>, state: &str, options: &Options) -> Result<()> {
        let call = self.call(address.into(), options)?;
        let record = Record::vetted(state, call.address, &self.settings, call.analyzer())?;
        let restore = |state: &mut UserState, cells: &dyn Cells| {
            state.load_all(cells);
            state.expire_now(call.analyzer(), &self.settings, call.seconds());
            state.restore(record.clone(), call.address, &self.settings, call.analyzer(), call.seconds());
            Ok(((), Outcome::Replaced))
        };
        call.update(restore).map(drop)
    }
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
