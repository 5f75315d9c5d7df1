//! Words which say that something told earlier no longer holds.

use serde::Deserialize;

use super::{Entity, Span};
use crate::Str;

/// An event that ends states (我被裁了), a withdrawal (不退了) or a new value (推迟到周五).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ending {
    pub subject: Str,
    /// Its clause.
    pub span: Span,
    pub rule: Str,
    /// The states that it ends.
    pub states: Vec<Str>,
    pub reach: Reach,
    /// Whether it only may have ended them. Any one of its names is then enough.
    pub is_unsure: bool,
    /// Whether it is about the facts that deny those states.
    pub is_of_denials: bool,
    /// Whether it ends the states of the speaker's spouse too.
    pub is_shared: bool,
    /// It names an earlier partner, or how long ago it was, so the one who is known may be a later one.
    pub is_old_news: bool,
    /// The folded words that name what ends. With none, the states end whatever they are of.
    pub names: Vec<Str>,
    /// A verb that goes with nearly any plan, and so counts only where there are no names: the 去 of 不去了.
    pub light_verb: Option<Str>,
    /// What takes its place, as it was said.
    pub new: Option<Str>,
    /// The kinds of thing that it speaks of, such as phones.
    pub kinds: Vec<Str>,
    /// When it happened, or which plan is meant: 去年辞职了, 周三不去了, 从周三改到周五.
    pub pointer: Option<Entity>,
    pub new_value: Option<Entity>,
    /// What it says of its subject, if those words will mean the same tomorrow.
    pub predicate: Option<Str>,
}

impl Ending {
    /// Whether it withdraws with no word for what: 那还是算了吧.
    pub fn is_bare(&self) -> bool {
        self.reach == Reach::Wish && self.names.is_empty() && self.light_verb.is_none() && self.pointer.is_none()
    }
}

/// Which of the memories that fit an ending are ended by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reach {
    #[default]
    All,
    /// Those of the kind of the new thing, if they were told in one sentence: 换成华为了.
    Kind,
    /// The last wish, request or plan.
    Wish,
    /// The last that has a value like the new one.
    Value,
    /// The fact of the last turns whose object has the old words: 不是皇家，是渴望.
    Word,
    /// Any fact whose line has all the old words, which are now disowned or put in the past: 谁说我住北京.
    Echo,
    /// Those that were said last, and have the old word if there is one: 不吃了, 已经好了. It only withdraws.
    Last,
    /// The last fact of the turn before, which stands, and holds of the new thing too: 芒果也是.
    Alike,
}

/// What one clause of a memory tells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Telling {
    /// The code point at which it starts.
    pub start: usize,
    /// Whom it is about, if that is clear.
    pub subject: Option<Str>,
    pub states: Vec<Str>,
    pub kinds: Vec<Str>,
    /// Whether it tells of several things.
    pub is_a_list: bool,
    pub values: Vec<Entity>,
    /// Its words, folded.
    pub words: Vec<Str>,
}
