//! Whether the words around a draft limit it: to an occasion, to a condition, or by taking it back.

use crate::Entity;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::{Clause, Mood};

/// How many clauses later a fact may still be undone.
const UNDOING_REACH: usize = 2;

/// Not 我住北京说错了是南京, 我住上海哦不苏州, nor 我是程序员，曾经是.
pub(super) fn has_no_afterthought(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, classes, frame) = (&s.passage.words, s.words.classes, s.frame);
    let Some(next) = s.neighbour(1) else { return true };
    let (after, last) = (next.frame.tokens.clone(), frame.tokens.end - 1);
    // A new figure is applied to the fact, which must therefore be there.
    let gives_a_figure = after.clone().any(|at| words.role(at).is_value() || words.is_number(at));
    let is_interrupted = words.has(frame.verb.end..frame.tokens.end, classes.correction)
        || words.is(last, classes.oops)
            && words.is(after.start, classes.not)
            && !words.role(after.start + 1).is_verbal();
    let is_over = words.role(after.start) == Role::Former
        && after.clone().all(|at| words.role(at).is_final() || matches!(words.role(at), Role::Former | Role::Copula));
    !(is_interrupted && !gives_a_figure || is_over)
}

/// Not 我明天去要是还疼的话, nor 我不喝酒除非应酬.
pub(super) fn has_no_later_condition(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, classes, clauses) = (&s.passage.words, s.words.classes, &s.words.parsed.clauses);
    let next = clauses.partition_point(|clause| clause.tokens.start < s.frame.tokens.end);
    let is_last = |sentence| clauses.get(next + 1).is_none_or(|later| later.sentence != sentence);
    clauses.get(next).is_none_or(|Clause { tokens, sentence, closer, .. }| {
        let is_a_condition = words.is(tokens.start, classes.unless)
            || words.role(tokens.start) == Role::Conditional && words.is(tokens.end - 1, classes.supposing);
        !(is_a_condition && clauses[next - 1].sentence == *sentence && is_last(*sentence) && *closer != '?')
    })
}

/// Not 我想考研但是放弃了, nor 我吃优甲乐两年了，现在已经停药了.
pub(super) fn is_not_undone_later(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, clauses) = (&s.passage.words, s.words.classes, &s.words.parsed.clauses);
    let is_a_state = draft.slot.spec.stative && !s.is_asked_for() && draft.slot.is_health();
    if !words.parsed.hits.any(classes.undoing) || is_a_state || draft.slot.spec.change == Change::Corrects {
        return true;
    }
    let next = clauses.partition_point(|clause| clause.tokens.start < draft.tokens.end);
    let undoes = |Clause { tokens, chars, mood, .. }: &Clause| {
        let word = words.parsed.hits.within(chars.clone()).iter().find(|hit| hit.word.is(classes.undoing));
        word.is_some_and(|word| {
            // A clause that names a thing of its own is about that.
            let lead = tokens.start..words.run_of(word.start..word.end).start;
            let is_open = words.holds(lead.clone(), |role| matches!(role, Role::Negator | Role::Want | Role::Can));
            let names_a_thing = words.holds(lead, |role| role.is_nominal() || role.is_verbal())
                && !words.is(tokens.start, classes.reason);
            *mood == Mood::Plain && !is_open && !names_a_thing
        })
    };
    !clauses[next..].iter().take(UNDOING_REACH).any(undoes)
}

/// 我怀孕的时候爱吃酸 says neither that she is pregnant nor that she likes it now.
pub(super) fn is_of_no_other_time(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let words = &s.words;
    let sets_a_time = |at: usize| words.role(at) == Role::Term && words.is(at + 1, words.classes.during);
    let is_in_its_line = |at: usize| !draft.is_mention && s.frame.tokens.start <= at && at < s.frame.verb.start;
    !(words.run.start..draft.tokens.end).any(|at| sets_a_time(at) && !is_in_its_line(at))
}

/// 今晚住朋友家 moves nobody, and 今天不吃药了 ends no treatment.
pub(super) fn outlasts_the_day(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, slot) = (&s.words, s.words.classes, draft.slot);
    let would_replace = slot.spec.stative && slot.spec.single && slot.takes(Object::Place) && !s.is_asked_for()
        || slot.is_health() && slot.spec.lasting && !slot.spec.stative && draft.negated;
    let is_near = |at: usize| words.spells(at..at + 1, classes.from_today) && !words.is(at, classes.this_year);
    let is_brief = |at: usize| {
        words.is(at, classes.for_a_while)
            || words.entity(at).and_then(Entity::period).is_some_and(|period| !period.recurs() && is_near(at))
    };
    !would_replace || words.spells(s.lead(), classes.onset) || !s.lead().any(is_brief)
}

/// 六楼 and 研发部 lie within the home or the workplace that is known, and must not take its place.
pub(super) fn is_a_whole_place(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, object) = (&s.passage.words, &draft.object.words);
    let is_named = object.clone().any(|at| words.entity(at).is_some() && !words.role(at).is_value());
    let is_within = object.clone().last().is_some_and(|last| words.ends_in(last, words.classes.within_a_place));
    !(draft.slot.spec.single && draft.slot.takes(Object::Place) && is_within) || is_named
}
