//! One message at a time.

use std::time::Instant;

use super::call::{Call, in_session};
use super::{Memory, Options, Status, Turn};
use crate::privacy::Redacted;
use crate::state::{Age, Heard, Step, UserState};
use crate::store::Outcome;
use crate::{Address, Arm, Pii, Result, Role};

impl Memory {
    /// Learns from one message: the user's, or with [`Options::role`] the assistant's reply.
    ///
    /// A message of more than 1 MiB is refused with [`TooLarge`](crate::ErrorKind::TooLarge).
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("chat-1", "我的预算是5000元", &options)?;
    /// let turn = memory.observe("chat-1", "预算改成8000元", &options)?;
    /// assert_eq!(turn.events()[0].previous(), Some("用户的预算是5000元"));
    /// assert_eq!(turn.facts()[0].text(), "用户的预算是8000元");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn observe<'a>(&self, address: impl Into<Address<'a>>, text: &str, options: &Options) -> Result<Turn> {
        let started = Instant::now();
        let turn = in_session(address.into(), |address| self.call(address, options)?.observe(text, options))?;
        self.measure_turn(&turn, started);
        Ok(turn)
    }

    /// What [`observe`](Self::observe) would give, with nothing stored: for showing what a draft will change.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// assert_eq!(memory.preview("chat-1", "我对花生过敏", &options)?.events()[0].kind(), EventKind::Learned);
    /// assert!(memory.facts("chat-1", &options)?.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn preview<'a>(&self, address: impl Into<Address<'a>>, text: &str, options: &Options) -> Result<Turn> {
        in_session(address.into(), |address| {
            let call = self.call(address, options)?;
            if call.arm == Arm::Off {
                return Ok(call.pass(false));
            }
            let (message, pii) = call.analyzer().redact(text)?;
            let heard = call.hear(&message, pii, options);
            let (mut turn, _) = call.apply(&mut call.read(UserState::clone)?, &heard);
            turn.withdraw_confirmation();
            turn.ask(heard.into_cue());
            Ok(turn)
        })
    }
}

impl Call<'_> {
    fn observe(&self, text: &str, options: &Options) -> Result<Turn> {
        if self.arm == Arm::Off && options.role == Role::User {
            return Ok(self.pass(true));
        }
        let (message, pii) = self.analyzer().redact(text)?;
        if options.role == Role::Assistant {
            self.memory.measure_reply(self.arm, self.analyzer().is_forgetful(&message));
        }
        if self.arm == Arm::Off {
            return Ok(self.pass(false));
        }
        let heard = self.hear(&message, pii, options);
        let (mut turn, evicted) = self.update(|state| Ok(self.apply(state, &heard)))?;
        turn.note_eviction(evicted);
        turn.ask(heard.into_cue());
        Ok(turn)
    }

    fn hear(&self, message: &Redacted, pii: Vec<Pii>, options: &Options) -> Heard {
        Heard {
            role: options.role,
            print: Step::print(message.text().source()),
            id: options.id.as_deref().map_or(0, Step::print),
            at: Some(self.seconds()),
            pii,
            content: self.content(options.role, message, self.now),
        }
    }

    fn apply(&self, state: &mut UserState, heard: &Heard) -> (Turn, Outcome) {
        let mut editor = self.editor(state);
        let session = editor.session();
        let status = if session.is_new() { Status::New } else { Status::Continued };
        match session.find(heard) {
            Some(index) if session.log[index].print == heard.print => {
                if heard.role == Role::User && !editor.retry_refused(index, heard) {
                    editor.repeat_turn();
                }
            }
            edited => {
                edited.inspect(|&index| editor.undo(index));
                editor.hear(&[(heard, Age::Live)]);
            }
        }
        let report = editor.finish();
        let outcome = report.outcome();
        (Turn::new(self, status, report, self.snapshot(state)), outcome)
    }
}
