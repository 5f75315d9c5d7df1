//! Whether a draft may be of a text or a topic that the user only passes on. No voice rule was sure that it is.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::parse::Clause;
use crate::parse::frame::MAX_CLAUSE_TOKENS;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;

/// How many clauses back a colon still introduces a text.
const REACH: usize = 6;
const MAX_LABEL_TOKENS: usize = 4;

/// Not 群里有人发的：本人32岁，坐标成都. A colon leads to the user's own 我 only after a label that says so.
pub(super) fn follows_no_strange_label(s: &Statement, _: &Draft, subject: &Person) -> bool {
    let (words, clauses) = (&s.passage.words, &s.words.parsed.clauses);
    let own = s.words.parsed.clause_index(s.frame.tokens.start);
    let greets = |text: &Clause| words.spells(text.tokens.clone(), words.classes.greeting);
    let introduces = |label: &Clause, text: &Clause| {
        let label_words = label.tokens.start.max(label.tokens.end.saturating_sub(MAX_CLAUSE_TOKENS))..label.tokens.end;
        let names_something =
            |at: usize| !words.is_a_form_of_address(at) && (words.role(at).is_nominal() || words.role(at).is_verbal());
        // 有个买家留言，我是敏感肌
        let is_a_post = || {
            let last = words.chars(&label_words).end;
            words.parsed.hits.ending(last, words.classes.posting).is_some()
                && words.holds(label_words.clone(), Role::is_person)
                && !words.has_role(label_words.clone(), Role::Speaker)
        };
        let is_an_example = || words.parsed.hits.ending(label.chars.end, words.classes.exemplifying).is_some();
        // 骗子一上来就说，我是警察
        let is_anothers_word = || {
            matches!(words.role(label_words.end - 1), Role::Say | Role::Hearsay)
                && (words.role(label_words.start).is_nominal() || words.role(label_words.start) == Role::Third)
                && !words.has(label_words.clone(), words.classes.authority)
        };
        (label.closer == ':' || is_anothers_word() || is_a_post() || is_an_example())
            && (words.role(text.tokens.start) == Role::Speaker || label.closer == ':' && greets(text))
            && label_words.clone().any(|at| names_something(at) && words.pos(at) != Pos::Latin)
            && ![words.classes.own_label, words.classes.confirmation]
                .iter()
                .any(|&class| words.spells(label_words.clone(), class))
    };
    *subject != Person::Speaker
        || !clauses[own.saturating_sub(REACH)..=own].windows(2).any(|pair| introduces(&pair[0], &pair[1]))
}

/// Not 我有癫痫。这是主角的独白: who one is cannot be told from a message that talks about a text.
pub(super) fn is_beside_no_text(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, hits) = (&s.passage.words, s.words.parsed.hits);
    let (class, own) = (words.classes.of_a_text, words.chars(&draft.tokens));
    let says_who_one_is = (draft.slot.spec.lasting || draft.slot.is_health()) && !s.is_asked_for();
    *subject != Person::Speaker
        || !says_who_one_is
        || !hits.any(class)
        || hits.any(words.classes.memorising)
        || hits.within(own).iter().any(|hit| hit.word.is(class))
}

/// 科普一下，花生过敏 and 我在研究失眠 say of nobody that they have it.
pub(super) fn is_no_mere_topic(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, clauses) = (&s.passage.words, s.words.classes, &s.words.parsed.clauses);
    let describes = draft.slot.is_health() || draft.slot.spec.lasting && s.frame.subject.is_none();
    if !describes {
        return true;
    }
    let own = clauses.partition_point(|clause| clause.tokens.end < draft.tokens.end);
    let beside = |at: usize| clauses.get(at).filter(|clause| clause.sentence == clauses[own].sentence);
    let label = beside(own.wrapping_sub(1)).filter(|before| before.tokens.len() <= MAX_LABEL_TOKENS);
    let end = draft.object.words.end.max(draft.tokens.start);
    let start = label.unwrap_or(&clauses[own]).tokens.start.max(end.saturating_sub(MAX_CLAUSE_TOKENS));
    // Whoever is named after the heading has it all the same: 换个话题，我失眠了.
    let mut lead = (start..end).rev().take_while(|&at| !words.role(at).is_person());
    let is_disowned = |next: &Clause| words.parsed.hits.ending(next.chars.end, classes.disowning).is_some();
    let is_disowned = beside(own + 1).is_some_and(is_disowned);
    !is_disowned && !lead.any(|at| words.is(at, classes.heading))
}
