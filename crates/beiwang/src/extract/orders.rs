//! What a message tells the assistant to do: how to reply, and what to forget.

use std::ops::Range;

use super::Analyzer;
use super::refusal::Refused;
use crate::model::Context;
use crate::parse::Parsed;
use crate::parse::voice::Voices;
use crate::{Forget, Instruction};

#[derive(Debug, Default)]
pub(super) struct Orders {
    pub instructions: Vec<Instruction>,
    pub forget: Option<Forget>,
    /// Only when `forget` is `None`.
    pub doubtful_forget: Option<Forget>,
    /// The characters that were read as orders, which therefore state no fact.
    pub claimed: Vec<Range<usize>>,
    pub refused: Refused,
}

impl Analyzer {
    pub(super) fn orders(&self, parsed: &Parsed, voices: &Voices, context: &Context) -> Orders {
        let mut orders = self.instructions.read(parsed, voices);
        self.forgetting.read(parsed, voices, context, &self.signs, &mut orders);
        orders
    }

    /// The same, for a message that nothing went before.
    pub(super) fn orders_alone(&self, parsed: &Parsed) -> Orders {
        let context = Context::default();
        self.orders(parsed, &Voices::read(parsed, &context), &context)
    }

    /// The words that were refused as orders, each with the refusal's name and reason.
    pub(super) fn refusals(&self, parsed: &Parsed) -> Vec<(Range<usize>, String)> {
        let explain = |(chars, name)| Some((chars, format!("{name}: {}", self.lexicon.refusal(name)?.reason)));
        let Orders { mut refused, claimed, .. } = self.orders_alone(parsed);
        // What one rule was refused for, another may have read.
        refused.retain(|(chars, name)| {
            name.starts_with("forget") || !claimed.iter().any(|read| read.contains(&chars.start))
        });
        refused.dedup_by_key(|(chars, name)| (chars.start, name.starts_with("forget")));
        refused.into_iter().filter_map(explain).collect()
    }
}
