//! The application's own reads and writes.

use super::turn::recall;
use super::{Memory, Options, Target};
use crate::state::{Erasure, Record, UserState};
use crate::store::Outcome;
use crate::{Address, Arm, Error, ErrorKind, Fact, Instruction, Kept, Pending, Result, Side};

impl Memory {
    /// The live facts of the user's profile and of the session, or with none of all the open ones. Oldest first.
    pub fn facts<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<Vec<Kept<Fact>>> {
        let call = self.call(address.into(), options)?;
        call.read(|state| call.snapshot(state).describe_facts(self.settings.decay))
    }

    /// The instructions in force, pins first.
    pub fn instructions<'a>(
        &self,
        address: impl Into<Address<'a>>,
        options: &Options,
    ) -> Result<Vec<Kept<Instruction>>> {
        let call = self.call(address.into(), options)?;
        call.read(|state| call.snapshot(state).instructions(call.pins()))
    }

    /// The facts that `question` would bring into a memorandum. Nothing is learnt from it.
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
        let call = self.call(address.into(), options)?;
        let cue = call.cue(&call.analyzer().redact(question)?.0);
        let snapshot = call.read(|state| call.snapshot(state))?;
        let facts = snapshot.facts();
        let chosen = recall(&facts, &cue, &[], self.settings.decay, self.settings.recalled_facts);
        Ok(chosen.into_iter().map(|index| facts[index].describe(self.settings.decay)).collect())
    }

    /// Stores the facts that `text` states, as if the user had said it, and gives them. No edit of
    /// the history undoes this. With a user and no session, they all go to the profile.
    ///
    /// Text in which no fact is found is an error.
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
        let facts = call.analyzer().read_user(&call.analyzer().redact(text)?.0, call.now).facts;
        if facts.is_empty() {
            return Err(invalid("no fact was found in the text: state it as the user would, such as 我的预算是5000元"));
        }
        if call.arm == Arm::Off {
            return Ok(Vec::new());
        }
        call.edit(|editor| {
            let ids = editor.remember(&facts);
            let mut live = call.snapshot(editor.state()).describe_facts(self.settings.decay);
            live.retain(|fact| ids.iter().any(|id| id == fact.id()));
            live
        })
    }

    /// Sets or lifts instructions for a session, in any arbitration mode, and gives those that it set.
    /// Text that no rule reads is kept as written.
    pub fn instruct<'a>(
        &self,
        address: impl Into<Address<'a>>,
        text: &str,
        options: &Options,
    ) -> Result<Vec<Kept<Instruction>>> {
        let call = self.call(address.into(), options)?;
        let instructions = call.analyzer().read_directive(text)?;
        if call.address.session.is_none() || instructions.is_empty() {
            return Err(invalid("instruct needs a session and some text"));
        }
        if call.arm == Arm::Off {
            return Ok(Vec::new());
        }
        call.edit(|editor| {
            let ids = editor.impose(&instructions);
            let mut live = call.snapshot(editor.state()).instructions(&[]);
            live.retain(|instruction| ids.iter().any(|id| id == instruction.id()));
            live
        })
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
        call.edit(|editor| editor.forget(&erasure))
    }

    /// Erases the user's sessions, profile and pending facts. Only a marker with no content stays.
    pub fn forget_user<'a>(&self, address: impl Into<Address<'a>>, options: &Options) -> Result<()> {
        let call = self.call(address.into(), options)?;
        call.address.user.ok_or_else(|| invalid("forget_user needs an address with a user"))?;
        let wipe = |state: &mut UserState| {
            state.forget_user(call.seconds());
            Ok(((), Outcome::Erased))
        };
        call.update(wipe).map(|_| self.measure_forget(call.arm))
    }

    /// Settles the conflict for which `strict` refused a turn, and says whether there was one.
    pub fn resolve<'a>(&self, address: impl Into<Address<'a>>, side: Side, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.resolve(side))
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
            return self.call(address, options)?.read(|state| state.pending(address));
        }
        address.check()?;
        let mut owners = self.store.awaiting_review(address.namespace)?;
        owners.sort_unstable();
        owners.dedup();
        let mut pending = Vec::new();
        for owner in &owners {
            self.store.read(owner, &mut |state| pending.extend(state.pending(Address::of_owner(owner))))?;
        }
        Ok(pending)
    }

    /// Moves a pending fact into memory, and says whether it was waiting.
    pub fn approve<'a>(&self, address: impl Into<Address<'a>>, id: &str, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.review(id, true))
    }

    /// Erases a pending fact, and says whether it was waiting.
    pub fn reject<'a>(&self, address: impl Into<Address<'a>>, id: &str, options: &Options) -> Result<bool> {
        self.call(address.into(), options)?.edit(|editor| editor.review(id, false))
    }

    /// The session and its user's profile, or with no session the whole user, as versioned JSON.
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
        let mut state = call.read(UserState::clone)?;
        state.lapse(call.seconds(), self.retention);
        Ok(Record::export(&state, call.address).to_json())
    }

    /// Puts back what [`export`](Self::export) gave, in the place of the session or of the whole user.
    ///
    /// The state is not trusted: it is checked against the caps, items that hold an identifier are
    /// dropped, it cannot carry a pin, and what was forgotten since it was exported stays forgotten.
    pub fn restore<'a>(&self, address: impl Into<Address<'a>>, state: &str, options: &Options) -> Result<()> {
        let call = self.call(address.into(), options)?;
        let is_clean = |text: &str| call.analyzer().redact(text).is_ok_and(|(_, pii)| pii.is_empty());
        let record = Record::vetted(state, call.address, &self.settings, &is_clean)?;
        let restore = |state: &mut UserState| {
            state.lapse(call.seconds(), self.retention);
            state.restore(record.clone(), call.address, &self.settings, call.seconds());
            Ok(((), Outcome::Erased))
        };
        call.update(restore).map(drop)
    }
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
