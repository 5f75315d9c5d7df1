//! One message at a time.

use super::call::{Call, in_session};
use super::read::Unread;
use super::{Memory, Options, Status, Turn};
use crate::extract::check_size;
use crate::state::{Age, Cells, Content, Session, Step, UserState};
use crate::store::Outcome;
use crate::time::Instant;
use crate::wire::without_reasoning;
use crate::{Address, Arm, Result, Role};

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
            check_size(text)?;
            let mut turn = call.read(|state, cells| call.apply(&mut state.clone(), cells, text, options).0)?;
            turn.withdraw_confirmation();
            Ok(turn)
        })
    }
}

impl Call<'_> {
    fn observe(&self, text: &str, options: &Options) -> Result<Turn> {
        if self.arm == Arm::Off && options.role == Role::User {
            return Ok(self.pass(true));
        }
        check_size(text)?;
        if self.arm == Arm::Off {
            let (reply, _) = self.analyzer().redact(text)?;
            self.memory.measure_reply(self.arm, self.analyzer().is_forgetful(&reply));
            return Ok(self.pass(false));
        }
        let ((mut turn, is_forgetful), evicted) = self.update(|state, cells| {
            let (turn, is_forgetful, outcome) = self.apply(state, cells, text, options);
            Ok(((turn, is_forgetful), outcome))
        })?;
        if options.role == Role::Assistant {
            self.memory.measure_reply(self.arm, is_forgetful);
        }
        turn.note_eviction(evicted);
        Ok(turn)
    }

    /// Also says whether it is a reply that says 我不记得.
    fn apply(&self, state: &mut UserState, cells: &dyn Cells, text: &str, options: &Options) -> (Turn, bool, Outcome) {
        let (role, id) = (options.role, options.id.as_deref().map_or(0, Step::print_of_id));
        let text = &if role == Role::Assistant { without_reasoning(text) } else { text.into() };
        let mut editor = self.editor(state, cells);
        let session: &Session = editor.session();
        let status = if session.is_new() { Status::New } else { Status::Continued };
        let is_the_same = |&index: &usize| session.log[index].print == self.print(role, text, session.log[index].asked);
        let known = session.find_id(role, id).or_else(|| session.last_like(role, id).filter(is_the_same));
        let message = Unread { role, text, id, at: Some(self.now), speaker: options.speaker.as_deref() };
        let heard = self.hear(message, &session.talk_after(known.unwrap_or(session.log.len())));
        match known {
            Some(index) if session.log[index].print == heard.print => {
                if role == Role::User && !editor.retry_refused(index, &heard) {
                    editor.repeat_turn(&heard);
                }
            }
            edited => {
                edited.inspect(|&index| editor.undo(index));
                let age = if options.now.is_some() { editor.age_of_dated(heard.said) } else { Age::Live };
                editor.hear(&[(&heard, age)]);
            }
        }
        let (edited, is_forgetful) =
            (editor.finish(), matches!(heard.content, Content::Reply { is_forgetful: true, .. }));
        let outcome = edited.0.outcome();
        (Turn::new(self, state, cells, status, edited, heard.into_cue()), is_forgetful, outcome)
    }
}
