//! The frames of a message that its user means, and what holds of them all.

use std::ops::Range;

use super::thread::WRITING_AGE;
use crate::parse::frame::{Frame, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::PLAIN_STRAIN;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};
use crate::parse::{Clause, Mood, Parsed};

/// Up to this many characters a message is chat, in which a clause with no subject is about its writer.
const CHAT_CHARS: usize = 40;
const BRIEF_CHARS: usize = 50;
const STORY_CHARS: usize = 24;
const LONG_ACCOUNT_FRAMES: usize = 3;

pub(super) struct Passage<'p> {
    /// The whole message.
    pub words: Words<'p>,
    pub frames: Vec<Placed<'p>>,
    pub is_chat: bool,
    /// It is what the assistant confirms, and so the user's affair whatever words it is in.
    pub is_a_reply: bool,
    /// It runs on through words that no verb of the packs reads, as a story does.
    pub is_a_story: bool,
    /// It has several clauses, and one describes something other than the user, as a review or a complaint does.
    pub describes: bool,
    /// It does so at some length, and asks for nothing.
    pub is_an_account: bool,
    /// It is long, and most of it describes.
    pub is_a_long_account: bool,
    /// It is long, and gives the assistant a task or a text.
    pub is_a_brief: bool,
    /// Something is being looked for, so that descriptions are requirements.
    pub seeks: bool,
    /// It holds a question.
    pub asks: bool,
    /// It holds a term that can be asked about.
    pub names_a_topic: bool,
    /// It names an illness or a doctor.
    pub tells_of_illness: bool,
    /// The position of the last word for a child or their age, or the last 他 or 她.
    pub last_other: Option<usize>,
    /// The position of the last words that call off what went before: 算了不去了.
    pub called_off: Option<usize>,
    /// The position of the first 家族史, after which an illness may be any relative's.
    pub family_history: Option<usize>,
}

/// A frame in its clause.
pub(super) struct Placed<'p> {
    pub frame: Frame<'p>,
    pub clause: &'p Clause,
    /// The words of the clause that were read together with it.
    pub run: Run,
}

impl<'p> Passage<'p> {
    /// Whether it is short, and read throughout.
    pub fn is_plain(&self) -> bool {
        self.is_chat && !self.is_a_story
    }

    /// Whether the message has no words but those of `run`.
    pub fn is_only(&self, run: &Run) -> bool {
        let is_a_word = |&at: &usize| !self.words.role(at).is_edge();
        self.words.run.clone().filter(is_a_word).take(run.len() + 1).eq(run.clone())
    }

    /// Whether the words just before the frame at `index` tell the assistant who to be: 你是一位律师，今年45岁.
    pub fn follows_a_casting(&self, index: usize) -> bool {
        let (words, placed) = (&self.words, &self.frames[index]);
        let read = index.checked_sub(1).map_or(0, |before| self.frames[before].frame.tokens.end);
        let casts = |at: usize| {
            words.is(at, words.classes.reply_play)
                || words.role(at) == Role::Addressee
                    && words.role(words.skip(at + 1, |role| role.is_adverbial() || role == Role::Time)) == Role::Copula
        };
        let is_near =
            |at: usize| words.parsed.clauses[words.parsed.clause_index(at)].sentence == placed.clause.sentence;
        (read..placed.frame.tokens.start).any(|at| casts(at) && is_near(at))
    }

    pub fn of_user(parsed: &'p Parsed<'p>, claimed: &[Range<usize>], own: impl Fn(usize) -> bool) -> Self {
        let mut claimed = claimed.to_vec();
        claimed.sort_unstable_by_key(|range| range.start);
        let mut claimed = claimed.iter().peekable();
        let mut runs = Vec::with_capacity(parsed.clauses.len());
        for clause in &parsed.clauses {
            let first = clause.tokens.start + numbering(&parsed.words(clause.tokens.clone()));
            let mut start = first;
            for index in first..clause.tokens.end {
                let at = parsed.tokens[index].start;
                while claimed.next_if(|range| range.end <= at).is_some() {}
                if claimed.peek().is_some_and(|range| range.start <= at) || !own(at) {
                    runs.extend((start < index).then_some((clause, start..index)));
                    start = index + 1;
                }
            }
            runs.push((clause, start..clause.tokens.end));
        }
        let is_a_brief = parsed.text.len() > BRIEF_CHARS
            && parsed.clauses.iter().any(|clause| !own(clause.chars.end - 1) || !own(clause.chars.start));
        Self { is_a_brief, ..Self::of(parsed, runs) }
    }

    /// What follows a confirmation within its sentence, up to any advice.
    pub fn of_reply(parsed: &'p Parsed<'p>) -> Self {
        let classes = &parsed.grammar.classes;
        let (mut runs, mut confirming) = (Vec::new(), None);
        for clause in &parsed.clauses {
            let hits = parsed.hits.within(clause.chars.clone());
            let mut run = clause.tokens.clone();
            let index_of = |at| parsed.tokens.partition_point(|token| token.end <= at).min(clause.tokens.end);
            if let Some(hit) = hits.iter().find(|hit| hit.word.is(classes.confirmation)) {
                confirming = Some(clause.sentence);
                // In 已取消 the confirmation is the verb itself.
                if hit.word.value(classes.confirmation) != Some("done") {
                    run.start = index_of(hit.end);
                }
            }
            let advice =
                hits.iter().find(|hit| hit.word.is(classes.advice) && parsed.token_starting(hit.start).is_some());
            if confirming == Some(clause.sentence) && clause.mood == Mood::Plain {
                runs.push((clause, run.start..advice.map_or(run.end, |hit| index_of(hit.start))));
            }
            confirming = confirming.filter(|_| advice.is_none());
        }
        Self { is_chat: true, is_a_reply: true, ..Self::of(parsed, runs) }
    }

    fn of(parsed: &'p Parsed<'p>, runs: Vec<(&'p Clause, Run)>) -> Self {
        let (words, classes) = (parsed.words(0..parsed.tokens.len()), &parsed.grammar.classes);
        let is_chat = parsed.text.len() <= CHAT_CHARS;
        let family_history = parsed.hits.of(classes.family_history).next();
        let frames = Vec::with_capacity(runs.len() + 1);
        let mut passage = Self {
            words,
            frames,
            is_chat,
            is_a_reply: false,
            is_a_story: false,
            describes: false,
            is_an_account: false,
            is_a_long_account: false,
            is_a_brief: false,
            seeks: false,
            asks: parsed.clauses.iter().any(|clause| clause.mood == Mood::Question),
            names_a_topic: parsed.hits.all().iter().any(|hit| hit.word.is_any(&parsed.grammar.asked)),
            tells_of_illness: false,
            last_other: None,
            called_off: None,
            family_history: family_history.map(|hit| parsed.token_index(hit.start)),
        };
        let (mut is_sought_outright, mut is_asked_of_the_assistant) = (false, false);
        for (clause, run) in runs.into_iter().filter(|(_, run)| !run.is_empty()) {
            let words = parsed.words(run.clone());
            let is_meant = matches!(clause.mood, Mood::Plain | Mood::Question);
            // 有什么合适的推荐吗
            let asks_for_any = |at: usize| {
                clause.mood == Mood::Question
                    && (is_chat || clause.sentence + 1 >= parsed.clauses[parsed.clauses.len() - 1].sentence)
                    && words.len(at) > 1
                    && words.verb(at).is_some_and(|slot| slot.id == parsed.grammar.builtin.find)
            };
            if let Some(verb) = run.clone().find(|&at| is_meant && (asks_to_find(&words, at) || asks_for_any(at))) {
                passage.seeks = true;
                is_sought_outright |= is_outright(&words, verb);
                is_asked_of_the_assistant |= is_a_favour(&words, run.start..verb) || asks_for_any(verb);
            }
            let is_medical = |at: usize| {
                words.is(at, classes.authority)
                    || words.role(at) == Role::Term && words.stated_alone(at).is_some_and(Slot::is_health)
            };
            passage.tells_of_illness = passage.tells_of_illness || run.clone().any(is_medical);
            passage.last_other = run
                .clone()
                .rfind(|&at| {
                    words.is(at, classes.child) || words.role(at) == Role::Third || is_a_childs_age(&words, at)
                })
                .or(passage.last_other);
            if words.is(run.start, classes.second_thought) && calls_off(&passage.words, run.start) {
                passage.called_off = Some(run.start);
            }
            let earlier = passage.frames.last().filter(|last| last.clause.sentence == clause.sentence);
            let frames = words.frames(clause.mood, earlier.map(|last| &last.frame));
            passage.frames.extend(frames.into_iter().map(|frame| Placed { frame, clause, run: run.clone() }));
        }
        let is_untold = |placed: &Placed| {
            placed.frame.mood == Mood::Plain
                && (matches!(placed.frame.predicate, Predicate::Unread | Predicate::Unlisted)
                    || placed.frame.strain > PLAIN_STRAIN && !matches!(placed.frame.predicate, Predicate::Bare))
        };
        let leads_to_a_question = passage.asks && parsed.clauses.len() > 3;
        passage.is_a_story =
            parsed.text.len() > STORY_CHARS && (leads_to_a_question || passage.frames.iter().any(is_untold));
        let describes = |Placed { frame, .. }: &Placed| {
            frame.mood != Mood::Question
                && frame.subject != Some(Person::Speaker)
                && match frame.predicate {
                    Predicate::Unread | Predicate::Unlisted | Predicate::Quality => true,
                    Predicate::Verb(id) => {
                        id == parsed.grammar.builtin.be && !frame.negated() || frame.strain > PLAIN_STRAIN
                    }
                    _ => false,
                }
        };
        passage.describes = parsed.clauses.len() > 1 && passage.frames.iter().any(describes);
        let is_told = |clause: &&Clause| !parsed.roles[clause.tokens.clone()].iter().all(|role| role.is_idle());
        passage.is_an_account = passage.describes
            && parsed.clauses.iter().filter(is_told).count() > 2
            && !passage.asks
            && !is_sought_outright;
        let described = passage.frames.iter().filter(|placed| describes(placed)).count();
        passage.is_a_long_account = !is_chat && described >= LONG_ACCOUNT_FRAMES && !is_asked_of_the_assistant;
        passage.seeks &=
            !(passage.is_an_account || passage.is_a_long_account || passage.tells_of_illness && passage.is_a_story);
        passage
    }
}

/// Whether a clause is only an age at which nobody writes: 严重吗，4岁.
fn is_a_childs_age(words: &Words, at: usize) -> bool {
    words.run.len() == 1
        && words.spells(at..at + 1, words.classes.of_age)
        && words.entity(at).and_then(|age| age.max()).is_some_and(|years| years < WRITING_AGE)
}

/// How many tokens at the start of a clause only number an item: 2、发票没有寄.
fn numbering(words: &Words) -> usize {
    let at = words.run.start;
    let is_a_number = words.is_number(at) && words.len(at) == 1 && words.role(at) == Role::Noun;
    let is_set_off = matches!(words.pos(at + 1), Pos::Mark | Pos::Space);
    if is_a_number
        && is_set_off
        && words.role(at + 2) != Role::End
        && !words.is_number(at + 2)
        && !words.role(at + 2).is_value()
    {
        2
    } else {
        0
    }
}

/// Whether the word at `at` asks for something to be found, bought or booked: 帮我找, 想订, 推荐一家.
pub(super) fn asks_to_find(words: &Words, at: usize) -> bool {
    if words.role(at) != Role::Verb || !words.verb(at).is_some_and(|slot| slot.spec.seeks) {
        return false;
    }
    // 要回去 and 选择不给 seek nothing.
    if words.verb(at).is_some_and(|slot| slot.shelf() == "need")
        && !words.is_article(at + 1)
        && words.role(at + 1) != Role::Amount
    {
        return false;
    }
    let lead = at.saturating_sub(8).max(words.run.start)..at;
    // 中介给我们推荐 tells what was done.
    let is_anothers =
        |at: usize| matches!(words.before(at), Role::Kin | Role::Third) && !words.is_a_form_of_address(at - 1);
    let asks = |at: usize| {
        matches!(words.role(at), Role::Want | Role::Please)
            || words.role(at) == Role::Benefit
                && (words.role(at + 1) == Role::Speaker || words.role(at + 1) == Role::Verb)
                && !is_anothers(at)
    };
    let is_asked =
        lead.clone().any(asks) && !words.is(at, words.classes.needs_object) && !words.role(at + 1).is_person()
            || lead.clone().any(asks) && words.is_article(at + 1)
            || words.role(at + 1) == Role::Speaker && words.is_article(at + 2);
    let is_counted = words.is_article(at + 1) && !words.is(at + 1, words.classes.briefly);
    let opens = words.skip(words.run.start, |role| {
        role.is_idle() || role.is_adverbial() || matches!(role, Role::Time | Role::Addressee | Role::Determiner)
    }) == at;
    (is_counted || !words.is(at, words.classes.presents))
        && (is_asked || is_counted && opens)
        && !matches!(words.role(at + 1), Role::Aspect | Role::De)
        && !words.holds(lead.start.max(at.saturating_sub(3))..at, |role| role == Role::Negator)
}

/// Whether what the verb at `at` seeks is asked of the assistant, or is described: 帮我找, 想找一家能带狗的酒店.
fn is_outright(words: &Words, at: usize) -> bool {
    let (lead, rest) = (words.run.start..at, at + 1..words.run.end);
    let is_asked = |at: usize| match words.role(at) {
        Role::Speaker => !words.is(at, words.classes.reflexive),
        role => matches!(role, Role::Please | Role::Addressee) || words.is(at, words.classes.ideally),
    };
    // What is sought in a story has no description: 买个鼠标就好了.
    let is_described = words.holds(rest.clone(), |role| matches!(role, Role::De | Role::Amount | Role::Attribute));
    lead.clone().any(is_asked)
        || words.has(rest, words.classes.suggesting)
        || words.is_article(at + 1) && (is_described || words.has(lead.clone(), words.classes.desire))
        || words.verb(at).is_some_and(|slot| slot.id == words.parsed.grammar.builtin.find)
            && words.is_article(at + 1)
            && lead.len() < 2
}

/// Whether `lead` holds 帮我 or 给我.
pub(super) fn is_a_favour(words: &Words, mut lead: Run) -> bool {
    lead.any(|at| words.role(at) == Role::Benefit && words.role(at + 1) == Role::Speaker)
}

/// Whether 算了 at `at` is followed only by a denied verb: 算了不去了.
fn calls_off(words: &Words, at: usize) -> bool {
    let negator = words.skip(at + 1, |role| role.is_idle() || role == Role::Mark);
    let end = negator + 1 + usize::from(words.role(negator + 1).is_verbal() || words.role(negator + 1) == Role::Want);
    words.role(negator) == Role::Negator && words.is(end, words.classes.done) && words.role(end + 1).is_edge()
}
