//! The part of a question that asks nothing: a polite request, or the statement that leads into it.

use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::Role;
use crate::parse::words::{Run, Words};

/// The words that are meant, and the position from which they are a request, if they are one.
pub(super) fn stated_part(words: &Words) -> Option<(Run, Option<usize>)> {
    if words.ends_in(words.run.end - 1, words.classes.tag_question) {
        return None;
    }
    let request = request(words).or_else(|| polite_change(words).map(|run| (run, words.run.start)));
    request.map(|(run, marker)| (run, Some(marker))).or_else(|| Some((premise(words)?, None)))
}

/// 能帮我订明天的吗, 可以开下灯吗, 查一下快递到哪了.
fn request(words: &Words) -> Option<(Run, usize)> {
    let (run, classes) = (words.run.clone(), words.classes);
    let open = run.clone().find(|&at| words.role(at) == Role::Interrogative && !words.is(at, classes.polar));
    let limit = open.unwrap_or(run.end);
    let opening = words.skip(run.start, |role| role.is_adverbial() || role.is_idle());
    let looks_up = |at: usize| words.verb(at).is_some_and(|slot| slot.takes(Object::Matter));
    let is_able = words.role(opening) == Role::Can || words.is(opening, classes.polar);
    let marker = (run.start..limit).find(|&at| match words.role(at) {
        // In 我要请假吗 nobody is asked.
        Role::Please if words.len(at) == 1 && at > run.start && words.role(at + 1).is_nominal() => false,
        Role::Please => words.before(at) != Role::Want || words.role(at + 1) == Role::Addressee,
        Role::Benefit => words.role(at + 1) == Role::Speaker,
        Role::Disposal => is_able,
        Role::Verb if at == opening + 1 => is_able && (at..limit).any(|at| words.is_device(at)),
        Role::Verb => {
            // 查血能查出来吗 asks whether it would help.
            at == opening
                && !words.has_role(at..run.end, Role::Can)
                && (looks_up(at) || words.verb(at).is_some_and(|slot| slot.id == words.parsed.grammar.builtin.find))
        }
        _ => false,
    })?;
    if (marker..limit).any(looks_up) {
        let tag =
            (limit..run.end).find(|&at| words.is(at, classes.assent) && words.is(at + 1, classes.question_particle));
        return Some((run.start..tag.unwrap_or(run.end), marker));
    }
    // 能帮我把灯关了吗 asks for it, and 帮我关了吗 whether it is done.
    let is_a_favour = (run.start..=marker)
        .any(|at| matches!(words.role(at), Role::Can | Role::Please) || words.is(at, classes.polar));
    let asks_if_done = words.has_role(marker..run.end, Role::Aspect) && !is_a_favour;
    let is_a_tag = |at: usize| {
        words.is(at, classes.polar)
            || (words.is(at, classes.assent) || words.role(at) == Role::Negator) && words.ends_at(at + 1)
    };
    let end = (marker + 2..run.end).find(|&at| is_a_tag(at)).unwrap_or(run.end);
    let is_whole = open.is_none() && (end == run.end || words.ends_at(end + 1));
    (is_whole && !asks_if_done).then_some((run.start..end, marker))
}

/// 复查改到周五好吗 asks for the change. 吃布洛芬好吗 only asks.
fn polite_change(words: &Words) -> Option<Run> {
    let tag = words.run.clone().rfind(|&at| words.role(at) != Role::Particle)?;
    let changes = |at: usize| words.verb(at).is_some_and(|slot| slot.spec.change == Change::Corrects);
    let body = words.run.start..tag;
    (words.is(tag, words.classes.assent)
        && body.clone().any(changes)
        && !words.has_role(body.clone(), Role::Interrogative))
    .then_some(body)
}

/// 我对花生过敏|能吃这个吗, 身高168|穿多大.
fn premise(words: &Words) -> Option<Run> {
    let (run, classes) = (words.run.clone(), words.classes);
    let opens = |at: usize| match (words.before(at), words.role(at)) {
        // In 听了哪首歌 the question is the object.
        (_, Role::Interrogative) => words.is(at, classes.follow_up) || words.is(at, classes.polar),
        (_, Role::Can | Role::Addressee | Role::Please) => true,
        (Role::Aspect | Role::Term | Role::Amount, Role::Want | Role::Speaker)
        | (Role::Aspect | Role::Term, Role::Determiner) => true,
        (Role::Amount, role) if role.is_verbal() || role == Role::Adjective => words.before(at - 1) == Role::Attribute,
        (_, Role::Copula) => words.is(at + 1, classes.follow_up),
        // 怀孕三个月|这个能用吗, 对虾过敏|里面有虾吗
        (Role::Amount | Role::De, Role::Determiner) => words.is_pointer(at) && words.role(run.start) == Role::Speaker,
        (Role::Verb, Role::Determiner | Role::Noun) => {
            words.verb(at - 1).is_some_and(|slot| slot.takes(Object::About))
                && (words.is_pointer(at) || words.is(at, classes.locative))
        }
        // 我是老师|有优惠吗
        (Role::Kin | Role::Term, Role::Verb) => {
            words.verb(at).is_some_and(|slot| slot.id == words.parsed.grammar.builtin.have)
                && (words.before(at - 1), words.role(at.wrapping_sub(3))) == (Role::Copula, Role::Speaker)
        }
        _ => false,
    };
    let onset = (run.start + 1..run.end).find(|&at| opens(at))?;
    let is_open = words.holds(run.start..onset, |role| matches!(role, Role::Interrogative | Role::Unsure | Role::Can));
    // 药停了会怎样 and 吃了头孢多久能喝酒 suppose.
    let supposes = words.is(onset, classes.outcome) && !words.holds(run.start..onset, Role::is_person)
        || words.is(run.start, classes.hereafter);
    (!is_open && !supposes && !weighs_a_course(words, onset)).then_some(run.start..onset)
}

/// 我不吃药能好吗 and 我不还钱会怎样 weigh a course that nobody has taken. 我不吃辣能点这个吗 is about the dish.
fn weighs_a_course(words: &Words, onset: usize) -> bool {
    let (classes, before, question) = (words.classes, words.run.start..onset, onset..words.run.end);
    let is_an_act = |at: usize| match words.role(at) {
        Role::Verb => words.verb(at).is_some_and(|slot| !slot.spec.stative),
        Role::Term => words.stated_alone(at).is_some_and(|slot| !slot.spec.stative),
        _ => false,
    };
    let has_happened = words.has(before.clone(), classes.not_yet)
        || words.holds(before.clone(), |role| {
            role.is_value() || matches!(role, Role::Aspect | Role::Habit | Role::At | Role::Want | Role::De)
        });
    let asks_for_something = words
        .holds(question, |role| matches!(role, Role::Determiner | Role::Benefit | Role::Addressee | Role::Please))
        || (onset + 1..words.run.end).any(|at| words.role(at) == Role::Interrogative);
    let weighs = words.role(onset) == Role::Can && !words.has_role(onset..words.run.end, Role::Verb)
        || words.is(onset, classes.polar);
    before.clone().any(is_an_act)
        && !has_happened
        && (words.is(onset, classes.outcome) || weighs && !asks_for_something)
}
