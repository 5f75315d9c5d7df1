//! Messages in the order in which they were said.

use std::collections::HashMap;

use super::{Input, Message, Place, Prints, Speaker};
use crate::failure::{Exit, Failure, Result};

#[derive(Debug, clap::Args)]
pub struct Ordered {
    /// Play the messages by their times, for a log that has the newest first; it is then held in memory
    #[arg(long, conflicts_with = "plain")]
    sort: bool,
    #[command(flatten)]
    pub input: Input,
}

impl Ordered {
    /// As [`Input::each`]. Times with no offset are in `zone`.
    pub fn each(&self, prints: Prints, zone: &str, mut visit: impl FnMut(Message, &Place) -> Result<()>) -> Result<()> {
        let moment = |message: &Message, place: &Place| {
            let moment = message.context.at.map(|at| at.unix_milliseconds(zone));
            moment.transpose().map_err(|error| Failure::from(error).at(place))
        };
        if !self.sort {
            let mut starts = Starts::default();
            return self.input.each(prints, |message, place| {
                if moment(&message, place)?.is_some_and(|moment| starts.is_preceded_by(&message, moment)) {
                    let cause = "this message is older than the first of its user or session; \
                                 if the log has the newest first, add --sort";
                    return Err(Failure::new(Exit::Input, cause).at(place));
                }
                visit(message, place)
            });
        }
        let mut messages = Vec::new();
        self.input.each(Prints::AtTheEnd, |message, place| {
            let untimed = || Failure::new(Exit::Input, "--sort needs a time on every message").at(place);
            messages.push((moment(&message, place)?.ok_or_else(untimed)?, message, place.clone()));
            Ok(())
        })?;
        // Messages of one minute keep the order that they were said in, which may be the reverse of the log's.
        let same_session = |a: &Message, b: &Message| a.context.session == b.context.session;
        let steps = messages.windows(2).map(|pair| {
            let weight = if same_session(&pair[0].1, &pair[1].1) { messages.len() as i64 } else { 1 };
            weight * (pair[1].0 - pair[0].0).signum()
        });
        if steps.sum::<i64>() < 0 {
            messages.reverse();
        }
        messages.sort_by_key(|(moment, ..)| *moment);
        messages.into_iter().try_for_each(|(_, message, place)| visit(message, &place))
    }
}

/// When each user, and each session with no user, was first heard of.
///
/// Only a step back past that start is refused, since a user's sessions may overlap and clocks may differ a little.
#[derive(Default)]
struct Starts(HashMap<(bool, Option<String>), i64>);

impl Starts {
    fn is_preceded_by(&mut self, Message { speaker, context, .. }: &Message, moment: i64) -> bool {
        let owner = (context.user.is_some(), context.user.clone().or_else(|| context.session.clone()));
        *speaker != Some(Speaker::Machinery)
            && moment < *self.0.entry(owner).or_insert(moment)
            && *speaker == Some(Speaker::User)
    }
}
