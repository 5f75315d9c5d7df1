//! Whether a verb has the sense that the packs list. Its object and its helpers show which sense it has.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::Marker;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::token::Pos;

pub(super) fn is_the_listed_one(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let all = &draft.object.words;
    let (Some(verb), Some(last)) = (s.verb(), all.clone().last().filter(|_| all.start != frame.verb.start)) else {
        return true;
    };
    // A term of the packs has shown the sense already: 打疫苗, 上高三.
    if verb.id != draft.slot.id {
        return draft.slot.id != s.builtin().state || is_shown_by_its_frame(s, verb, last);
    }
    // In 吃的很饱, 的 stands for 得.
    let is_a_degree = words.role(frame.verb.start + 1) == Role::De
        && all.start == frame.verb.start + 2
        && words.starts_in(all.start, classes.intensifier);
    if is_a_degree && !is_known(s, last) && words.pos(last) != Pos::Noun {
        return false;
    }
    let is_a_thing = || is_known(s, last) || words.pos(last) != Pos::Idiom && words.role(last).is_nominal();
    let has_its_object = match words.role(frame.verb.start) {
        Role::Can => is_a_skill(s, draft, last),
        // 我没胡说
        Role::Negator if words.is(frame.verb.start, classes.short_negator) => {
            is_known(s, last) || is_a_thing() && !matches!(words.pos(last), Pos::Verb | Pos::Adjective | Pos::Unknown)
        }
        // 要天亮了 tells what is coming.
        Role::Want => is_a_thing() || !words.has(frame.tail.clone(), classes.done) || frame.negated(),
        _ if words.is(frame.verb.start, classes.narrow_verb) => suits_its_verb(s, last),
        // 关我屁事, 被关在看守所
        _ if verb.spec.placed && !verb.changes() && !frame.requested && frame.marker != Marker::Disposal => {
            s.passage.words.belongs(last)
                || words.len(frame.verb.start) > 1 && matches!(words.pos(last), Pos::Noun | Pos::Unknown | Pos::Latin)
        }
        // 控制不住
        _ if verb.takes(Object::Place) && last < frame.verb.start && frame.place.is_empty() => words.is_a_name(last),
        // 留学技巧, 住房公积金贷款
        _ if verb.takes(Object::Place)
            && verb.spec.stative
            && frame.link.is_empty()
            && frame.subject.is_none()
            && frame.verb.len() == 1
            && last >= frame.verb.end =>
        {
            let is_simple = all.len() <= 2 && words.len(frame.verb.start) == 1;
            is_simple
                || s.thread.follows_a_fact
                || all.clone().any(|at| words.is_a_name(at) || words.role(at) == Role::Place)
        }
        _ => true,
    };
    has_its_object && is_shown_by_its_frame(s, verb, last)
}

fn is_known(s: &Statement, at: usize) -> bool {
    let words = &s.passage.words;
    words.belongs(at) || words.term(&(at..at + 1)).is_some() || words.is_a_name(at)
}

/// 会游泳 and 会弹吉他, but not 会难过 or 会乖乖的.
fn is_a_skill(s: &Statement, draft: &Draft, last: usize) -> bool {
    let (words, frame) = (&s.passage.words, s.frame);
    let is_performed = words.starts_in(frame.verb.end, words.classes.performs) && last >= frame.verb.end;
    let is_a_subject = words.len(last) > 1
        && frame.link.is_empty()
        && (words.pos(last) == Pos::Noun || last < frame.verb.start && words.role(last) == Role::Noun);
    let is_listed = words.ends_in(last, words.classes.skill) || words.term(&draft.object.head).is_some();
    words.role(last) != Role::De
        && (is_listed || is_performed || is_a_subject || matches!(words.pos(last), Pos::Latin | Pos::Quote))
}

/// 挂专家号, but not 挂了三科.
fn suits_its_verb(s: &Statement, last: usize) -> bool {
    let (words, verb) = (&s.passage.words, s.words.folded(s.frame.verb.start));
    let chars = words.chars(&(last..last + 1));
    let (end, near) = (chars.end, words.parsed.hits.within(chars));
    let is_listed =
        near.iter().any(|hit| hit.end == end && hit.word.values(words.classes.object_of).any(|it| it == verb));
    let is_a_name = matches!(words.role(last), Role::Place)
        || matches!(words.pos(last), Pos::Latin | Pos::Quote)
        || words.entity(last).is_some_and(|name| name.kind == EntityKind::Org);
    let takes_a_name = s.verb().is_some_and(|verb| !verb.spec.plan);
    let is_a_routine = s.is_habitual() && words.role(last) == Role::Noun && words.len(last) > 1;
    is_listed && !words.role(last).is_value() || (is_a_name || is_a_routine) && takes_a_name
}

/// 入, 加 and 领 have many senses. Only a wish, a count or a known thing shows the one that the packs list.
fn is_shown_by_its_frame(s: &Statement, verb: &Slot, last: usize) -> bool {
    let (words, frame) = (&s.passage.words, s.frame);
    !words.is(frame.verb.start, words.classes.needs_object)
        || verb.spec.change != Change::States
        || verb.spec.plan
        || s.is_asked_for()
        || words.is_article(frame.object.start)
        || words.holds(frame.verb.end..frame.tokens.end, Role::counts)
        || words.belongs(last)
        || !frame.link.is_empty()
        || verb.spec.task
            && !frame.beneficiary.is_empty()
            && s.is_done()
            && words.role(frame.beneficiary.end - 1) == Role::Kin
}
