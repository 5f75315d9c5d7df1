//! The words around the core of a direction, and what they say of it.

use std::ops::{BitOr, BitOrAssign, Range};

use smallvec::SmallVec;

use crate::Result;
use crate::lexicon::{Hit, Lexicon, Subject};
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::token::{Pos, Token};

/// No one piles up more lead-in words than this.
const MAX_LEAD_WORDS: usize = 16;

/// A set of the classes below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cue(u128);

macro_rules! cues {
    ($($name:ident = $class:literal),* $(,)?) => {
        const CLASSES: &[&str] = &[$($class),*];
        cues!(@bits 0, $($name)*);
    };
    (@bits $bit:expr, $name:ident $($rest:ident)*) => {
        impl Cue { pub const $name: Self = Self(1 << $bit); }
        cues!(@bits $bit + 1, $($rest)*);
    };
    (@bits $bit:expr,) => {};
}

cues! {
    FILLER = "cue_filler", AGAIN = "cue_again", ONLY = "cue_only", EXCESS = "cue_excess", COMPLAINT = "cue_complaint",
    YOU = "cue_you", POLITE = "cue_polite", WISH = "cue_wish", MUST = "cue_must", INSIST = "cue_insist",
    ASK = "cue_ask", PERMIT = "cue_permit", NOW = "cue_now", LASTING = "cue_lasting", EACH = "cue_each",
    ONCE = "cue_once", BAN = "cue_ban", DENIAL = "cue_denial", RELEASE = "cue_release", REVOKE = "cue_revoke",
    REPLY = "cue_reply", HEADING = "cue_heading", AND = "cue_and", SPEAK = "cue_speak", TRAIL = "cue_trail",
    CLOSING = "cue_closing", PARTICLE = "cue_particle", CHANGE = "cue_change", TAG = "cue_tag",
    QUESTION = "cue_question", RULE = "cue_rule", CUT = "cue_cut", WH = "cue_wh", COMMENT = "cue_comment",
    POINTER = "cue_pointer", INDEFINITE = "cue_indefinite", TASK = "cue_task", HELP = "cue_help",
    MATERIAL = "cue_material", REPORT = "cue_report", OTHER = "cue_other", CONDITION = "cue_condition",
    WHEN = "cue_when", FEEDBACK = "cue_feedback", OPENER = "cue_opener", THING = "reply_thing", FORMAT = "format", LANGUAGE = "language",
    VERB = "reply_verb", GIVE = "reply_give", PADDING = "reply_padding",
    REPLYING = "cue_replying", STERN = "cue_stern", KEPT = "cue_kept", GRUMBLE = "cue_grumble",
    LIKEWISE = "cue_likewise", JOINS = "cue_joins", WORDING = "reply_wording", PART = "reply_part",
    HABIT = "cue_habit", NEXT = "cue_next", ALL = "cue_all", OWN_DOING = "cue_own_doing", FOR_ME = "cue_for_me",
    CUSTOM = "cue_custom", HAIL = "cue_hail", PIECE = "cue_piece", REGARDLESS = "cue_regardless",
    BOUND = "reply_at_most", ONGOING = "cue_ongoing", SHOWN = "cue_shown", EVERMORE = "cue_evermore",
    STANDING = "cue_standing", THIS_TALK = "cue_this_talk", DOUBT = "cue_doubt", ROLE_ORDER = "cue_casting", OF = "cue_of",
    LET_ALONE = "cue_let_alone", EVEN = "cue_even", PREPOSITION = "cue_preposition", SERIES = "cue_series", WORK = "cue_work",
    INSTEAD = "cue_instead", GOODS = "cue_goods", FEELING = "cue_feeling", HOPE = "cue_hope", NAMELY = "cue_namely",
    ADVERBIAL = "cue_adverbial", BOND = "cue_bond", YET = "cue_yet", MARK = "cue_mark", DIRECTING = "cue_directing", WORKING = "cue_working", SERVING = "cue_serving", CONSULTING = "cue_consulting",
    UNMEANT = "cue_unmeant", VERDICT = "cue_verdict", NOT = "cue_not", MANNER = "cue_manner", DEGREE = "cue_degree", HAVING = "cue_having", SIZE = "reply_size", UNWELCOME = "cue_unwelcome",
}

impl Cue {
    pub const NONE: Self = Self(0);
    /// Not a class: what came before shows that this is about replies, as it does in a pin.
    pub const DIRECTED: Self = Self(1 << 127);
    /// Not a class: the message has set a role, so a ban in it is on the assistant whatever it names.
    pub const BRIEFED: Self = Self(1 << 126);
    pub const NEGATED: Self = Self::of(&[Self::BAN, Self::DENIAL, Self::RELEASE]);
    pub const FOR_GOOD: Self = Self::of(&[Self::LASTING, Self::EACH]);
    pub const HOW_LONG: Self = Self::of(&[Self::EVERMORE, Self::STANDING, Self::THIS_TALK]);
    pub const AIMED: Self = Self::of(&[Self::REPLY, Self::HEADING, Self::DIRECTED]);
    pub const ANY_THING: Self = Self::of(&[Self::THING, Self::FORMAT, Self::LANGUAGE, Self::WORDING]);
    /// What shows that a phrase is about speech or writing.
    pub const SPEECH: Self = Self::of(&[Self::ANY_THING, Self::PART, Self::VERB, Self::REPLY, Self::REPLYING]);
    /// What shows that a clause orders something.
    pub const ORDER: Self = Self::of(&[
        Self::BAN,
        Self::RELEASE,
        Self::POLITE,
        Self::MUST,
        Self::INSIST,
        Self::FOR_ME,
        Self::DIRECTING,
        Self::CONSULTING,
    ]);
    /// What ends a phrase, so that no free-form value runs past it.
    pub const FINAL: Self =
        Self::of(&[Self::CLOSING, Self::PARTICLE, Self::CHANGE, Self::TAG, Self::QUESTION, Self::RULE]);
    /// What may start a direction in the middle of a clause.
    pub const FRESH: Self =
        Self::of(&[Self::FOR_GOOD, Self::ONCE, Self::BAN, Self::RELEASE, Self::POLITE, Self::REPLY, Self::OPENER]);
    #[rustfmt::skip]
    const LEAD: Self = Self::of(&[
        Self::FILLER, Self::AGAIN, Self::ONLY, Self::COMPLAINT, Self::YOU, Self::POLITE, Self::WISH, Self::MUST,
        Self::INSIST, Self::ASK, Self::PERMIT, Self::NOW, Self::FOR_GOOD, Self::ONCE, Self::NEGATED, Self::REVOKE,
        Self::REPLY, Self::REPLYING, Self::HEADING, Self::STERN, Self::NEXT, Self::ONGOING, Self::HOW_LONG, Self::NOT,
    ]);
    const TAIL: Self = Self::of(&[Self::FINAL, Self::REPLY, Self::SPEAK, Self::TRAIL, Self::REVOKE, Self::DOUBT]);

    const fn of(cues: &[Self]) -> Self {
        match cues {
            [] => Self::NONE,
            [first, rest @ ..] => Self(first.0 | Self::of(rest).0),
        }
    }

    /// Whether the two sets meet.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn only(self, kept: Self) -> Self {
        Self(self.0 & kept.0)
    }

    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    pub fn without(self, dropped: Self) -> Self {
        Self(self.0 & !dropped.0)
    }
}

impl BitOr for Cue {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cue {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The cues of every word, by its id.
#[derive(Debug)]
pub(super) struct CueTable(Vec<Cue>);

impl CueTable {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let classes = CLASSES.iter().map(|name| lexicon.require(name)).collect::<Result<Vec<_>>>()?;
        let any = classes.iter().copied().collect();
        let (lead_in, send_off) = (lexicon.require("lead_in")?, lexicon.require("send_off")?);
        let cues = lexicon.words().iter().map(|word| {
            let classes = if word.is_any(&any) { classes.as_slice() } else { &[] };
            let own = Cue(classes.iter().enumerate().map(|(bit, &class)| u128::from(word.is(class)) << bit).sum());
            own | Cue::FILLER.when(word.is(lead_in)) | Cue::PARTICLE.when(word.is(send_off))
        });
        Ok(Self(cues.collect()))
    }
}

/// A place in a clause, and the cues that were passed on the way to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub at: usize,
    pub cues: Cue,
}

/// A message seen through its cues.
#[derive(Clone, Copy)]
pub(super) struct Cued<'a> {
    pub parsed: &'a Parsed<'a>,
    pub table: &'a CueTable,
}

impl<'a> Cued<'a> {
    pub fn of(&self, hit: &Hit) -> Cue {
        self.table.0[hit.word.id]
    }

    /// The longest word among `wanted` that `range` starts with: where it ends, and which of them it is.
    pub fn word(&self, range: Range<usize>, wanted: Cue) -> Option<Stop> {
        let mut words = self.parsed.hits.at(range.start).iter();
        let hit = words.find(|hit| hit.end <= range.end && self.of(hit).has(wanted))?;
        Some(Stop { at: hit.end, cues: self.of(hit).only(wanted) })
    }

    /// As [`Self::word`], but never a part of a longer word: not the 了 of 了解.
    pub fn whole_word(&self, range: Range<usize>, wanted: Cue) -> Option<Stop> {
        let mut words = self.parsed.hits.at(range.start).iter();
        let hit = words.find(|hit| hit.end <= range.end && self.of(hit).has(wanted) && self.is_whole(hit))?;
        Some(Stop { at: hit.end, cues: self.of(hit).only(wanted) })
    }

    pub fn opens(&self, range: &Range<usize>, wanted: Cue) -> bool {
        self.word(range.clone(), wanted).is_some()
    }

    /// The cues of all that stands in `range`, however the words were cut.
    pub fn any(&self, range: &Range<usize>) -> Cue {
        self.union(range, |_| true)
    }

    /// Those of its whole words.
    pub fn whole(&self, range: &Range<usize>) -> Cue {
        self.union(range, |hit| self.is_whole(hit))
    }

    /// Those of the whole words that it ends with.
    pub fn ending(&self, range: &Range<usize>) -> Cue {
        self.union(range, |hit| hit.end == range.end && self.is_whole(hit))
    }

    fn union(&self, range: &Range<usize>, counts: impl Fn(&Hit) -> bool) -> Cue {
        let hits = self.parsed.hits.within(range.clone()).iter();
        hits.filter(|hit| hit.end <= range.end && self.of(hit) != Cue::NONE && counts(hit))
            .fold(Cue::NONE, |all, hit| all | self.of(hit))
    }

    pub fn ends_in_saying(&self, range: &Range<usize>) -> bool {
        let end = range.end - usize::from(self.ending(range).has(Cue::CHANGE));
        self.union(range, |hit| hit.end == end).has(Cue::REPORT)
    }

    fn indices(&self, range: &Range<usize>) -> Range<usize> {
        self.parsed.token_index(range.start)..self.parsed.token_index(range.end.max(range.start))
    }

    pub fn tokens(&self, range: &Range<usize>) -> &'a [Token<'a>] {
        &self.parsed.tokens[self.indices(range)]
    }

    pub fn roles(&self, range: &Range<usize>) -> &'a [Role] {
        &self.parsed.roles[self.indices(range)]
    }

    /// The end of the lead-in of `range`.
    pub fn led(&self, range: &Range<usize>) -> Stop {
        let stops = self.lead(range.clone(), Cue::NONE);
        stops[stops.len() - 1]
    }

    pub fn is_whole(&self, hit: &Hit) -> bool {
        self.parsed.is_boundary(hit.start) && self.parsed.is_boundary(hit.end)
    }

    /// Where the speaker goes on, with no pause, to say something of themselves: 别推荐辣的|我胃不好.
    pub fn aside(&self, range: &Range<usize>) -> Option<usize> {
        let (indices, roles) = (self.indices(range), &self.parsed.roles);
        let speaker = indices.clone().find(|&at| {
            let before = roles.get(at.wrapping_sub(1)).copied().unwrap_or(Role::End);
            let wants =
                roles.get(at + 1) == Some(&Role::Want) && before.is_verbal() && self.parsed.tokens[at - 1].len() > 1;
            let is_graded = roles.get(at.wrapping_sub(2)) == Some(&Role::Adverb)
                && self.parsed.tokens[at - 1].pos == Pos::Adjective;
            roles[at] == Role::Speaker
                && (wants || is_graded || before.is_nominal() || matches!(before, Role::De | Role::Adjective))
        })?;
        let rest = &roles[speaker + 1..indices.end];
        let tells = rest.len() > 1 || rest.iter().any(|role| role.is_verbal() || *role == Role::Term);
        (tells && !rest.contains(&Role::De)).then(|| self.parsed.tokens[speaker].start)
    }

    pub fn skip_spaces(&self, range: Range<usize>) -> usize {
        range.start + self.parsed.text.chars()[range].iter().take_while(|&&c| c == ' ').count()
    }

    /// Each place in the lead-in of `range` at which a core might start, from the first.
    pub fn lead(&self, range: Range<usize>, mut cues: Cue) -> SmallVec<[Stop; 8]> {
        let mut at = self.skip_bullet(range.clone());
        let mut stops = SmallVec::from_slice(&[Stop { at, cues }]);
        let mut negated = false;
        while stops.len() < MAX_LEAD_WORDS {
            let wanted = Cue::LEAD | (Cue::EXCESS | Cue::HABIT).when(negated) | Cue::HAIL.when(stops.len() == 1);
            let Some(word) = self.word(at..range.end, wanted) else { break };
            // 不要只用中文 and 不能不解释 ban neither 中文 nor 解释.
            // 你一直用英文 complains, but 你一直用英文就好 asks.
            let complains =
                word.cues.has(Cue::COMPLAINT) && !(word.cues.has(Cue::EACH) && self.ending(&range).has(Cue::CLOSING));
            // 不可能 holds no 不可.
            let is_miscut = word.cues.has(Cue::BAN)
                && word.at > at + 1
                && self.parsed.token_starting(at + 1).is_some()
                && !self.parsed.is_boundary(word.at)
                && !self.opens(&(word.at..range.end), Cue::AGAIN);
            let is_shy = self.roles(&(at..word.at)) == [Role::Unsure]
                && self.parsed.hits.longest(at, self.parsed.grammar.classes.shy).is_some();
            if complains || is_miscut || is_shy || negated && word.cues.has(Cue::ONLY | Cue::NEGATED) {
                break;
            }
            negated |= word.cues.has(Cue::NEGATED);
            cues |= if word.cues.has(Cue::EXCESS) { Cue::EXCESS } else { word.cues };
            cues |= Cue::LASTING.when(word.cues.has(Cue::HABIT)) | Cue::REPLY.when(word.cues.has(Cue::REPLYING));
            let rest = word.at..range.end;
            at = if word.cues.has(Cue::HEADING) { self.skip_bullet(rest) } else { self.skip_spaces(rest) };
            stops.push(Stop { at, cues });
        }
        stops
    }

    /// Where the words that trail a core at the start of `range` end, and what they are.
    pub fn tail(&self, range: Range<usize>) -> Stop {
        let mut whole = Stop { at: self.skip_spaces(range.clone()), cues: Cue::NONE };
        let mut walked = whole;
        loop {
            let rest = walked.at..range.end;
            // 以后 belongs to this direction only if no other can follow it.
            let last = || {
                self.word(rest.clone(), Cue::LASTING | Cue::HOW_LONG | Cue::ONCE)
                    .filter(|word| self.ends(word.at..range.end))
            };
            let next_opens = walked.cues.has(Cue::FINAL) && self.word(rest.clone(), Cue::REPLY | Cue::SPEAK).is_some();
            let Some(word) = self.word(rest.clone(), Cue::TAIL).filter(|_| !next_opens).or_else(last) else {
                return whole;
            };
            walked = Stop { at: self.skip_spaces(word.at..range.end), cues: walked.cues | word.cues };
            if self.parsed.is_boundary(word.at) {
                whole = walked;
            }
        }
    }

    /// Whether `range` holds nothing, or only a last word such as 吧.
    pub fn ends(&self, range: Range<usize>) -> bool {
        let at = self.skip_spaces(range.clone());
        at == range.end || self.word(at..range.end, Cue::FINAL).is_some_and(|word| word.at == range.end)
    }

    /// Past the mark or number of a list item.
    pub fn skip_bullet(&self, range: Range<usize>) -> usize {
        let chars = &self.parsed.text.chars()[range.clone()];
        let is_mark =
            |c: &&char| matches!(c, ' ' | '-' | '*' | '#' | '•' | '·' | '(' | ')' | '、' | '【' | '】' | '①'..='⑳');
        let marks = chars.iter().take_while(is_mark).count();
        let digits = chars[marks..].iter().take_while(|c| c.is_ascii_digit()).count();
        let closers = chars[marks + digits..].iter().take_while(|c| matches!(c, ')' | '、' | '.')).count();
        self.skip_spaces(range.start + marks + if closers > 0 { digits + closers } else { 0 }..range.end)
    }
}
