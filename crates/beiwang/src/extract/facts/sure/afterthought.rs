//! Whether the next words take a draft back.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::words::Run;

/// How many frames of faltering may stand between a slip and its correction.
const REACH: isize = 2;

/// Not 我住北京，不对，是南京, 我住上海哦不苏州, nor 我是程序员，曾经是.
pub(super) fn has_none(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, classes, frame) = (&s.passage.words, s.words.classes, s.frame);
    let Some(next) = ahead(s, 1) else { return true };
    let mended = after_faltering(s).or_else(|| after_a_slip(s));
    let is_interrupted = mended.is_some()
        || words.has(frame.verb.end..frame.tokens.end, classes.correction)
        || words.is(frame.tokens.end - 1, classes.oops)
            && words.is(next.start, classes.not)
            && !words.role(next.start + 1).is_verbal();
    // A new figure is applied to the fact, which must therefore be there.
    let gives_a_figure = mended.unwrap_or(next.clone()).any(|at| words.role(at).is_value() || words.is_number(at));
    let is_over = words.role(next.start) == Role::Former
        && next.clone().all(|at| words.role(at).is_final() || matches!(words.role(at), Role::Former | Role::Copula));
    !(is_interrupted && !gives_a_figure || is_over || is_listed_to_be_denied(s, &next))
}

fn ahead(s: &Statement, offset: isize) -> Option<Run> {
    s.neighbour(offset).map(|it| it.frame.tokens.clone())
}

/// The value that follows 不对不对 or 哦不是.
fn after_faltering(s: &Statement) -> Option<Run> {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let falters = |at: usize| match words.role(at) {
        Role::Negator => words.role(at + 1) == Role::Copula || words.is(at - 1, classes.oops),
        Role::Copula => words.role(at - 1) == Role::Negator,
        _ => words.is(at, classes.correction) || words.is(at, classes.oops),
    };
    let pairs = (1..=REACH).map_while(|offset| ahead(s, offset).zip(ahead(s, offset + 1)));
    pairs.take_while(|(pause, _)| pause.clone().all(falters)).find_map(|(pause, next)| {
        let opening = words.role(next.start);
        let gives_a_value = opening == Role::Copula || next.len() == 1 && opening.is_nominal();
        (gives_a_value && !words.is(pause.end - 1, classes.oops)).then_some(next)
    })
}

/// Whatever follows a bare 记错了: 我对青霉素过敏，等等，记错了，过敏的是我室友.
fn after_a_slip(s: &Statement) -> Option<Run> {
    let words = &s.passage.words;
    (1..=REACH).find_map(|offset| {
        let slip = ahead(s, offset)?;
        let is_next = !words.holds(s.frame.tokens.end..slip.start, |role| role.is_nominal());
        (is_next && slip.len() == 1 && words.is(slip.start, words.classes.slip)).then(|| ahead(s, offset + 1))?
    })
}

/// 高血压、糖尿病，这些我都没有.
fn is_listed_to_be_denied(s: &Statement, next: &Run) -> bool {
    let words = &s.passage.words;
    matches!(s.frame.predicate, Predicate::Term)
        && s.lead().is_empty()
        && s.frame.tail.is_empty()
        && words.role(next.end - 1) == Role::Negator
        && words.is(next.end.wrapping_sub(2), words.classes.total)
        && (next.start..next.end - 2).all(|at| matches!(words.role(at), Role::Determiner | Role::Speaker))
}
