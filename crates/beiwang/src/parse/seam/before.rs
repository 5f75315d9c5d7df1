//! Whether the words before a seam can end a clause.

use super::openings::comes;
use crate::lexicon::slot::Object;
use crate::parse::frame::{Frame, Marker, Predicate};
use crate::parse::grammar::Role::*;
use crate::parse::mood::Mood;
use crate::parse::phrase::PLAIN_STRAIN;
use crate::parse::token::Pos;
use crate::parse::words::Words;

/// The one plain frame that `words` make, if it shows whom it is about. After a seam, it `is_led` by the clause before.
pub(super) fn whole_frame<'p>(words: &Words<'p>, is_led: bool) -> Option<Frame<'p>> {
    let [frame] = <[Frame; 1]>::try_from(words.frames(Mood::Plain, None).into_vec()).ok()?;
    let is_someones = frame.subject.is_some()
        || is_led
        || frame.modal.is_some()
        || frame.negated()
        || matches!(frame.predicate, Predicate::Attribute(_))
        || words.role(words.run.start) == Habit;
    let is_a_kind_of_person =
        words.role(frame.verb.start) == Copula && matches!(words.before(words.run.end), Kin | Term);
    (is_someones && (frame.strain <= PLAIN_STRAIN || is_a_kind_of_person) && is_whole(words, &frame)).then_some(frame)
}

/// Whether something in `words` may govern all that follows: 小时候, 明年, or the wish of 我希望我….
pub(super) fn reaches_on(words: &Words) -> bool {
    let (run, classes) = (words.run.clone(), words.classes);
    let opening = words.skip(run.start, |role| role == Speaker);
    let is_elsewhen = words.role(opening) == Time
        && !words.spells(opening..opening + 1, classes.this_year)
        && !words.spells(run.clone(), classes.from_now_on);
    let is_embedded = |at: usize| {
        let is_an_object = matches!(words.before(at), Benefit | Coordinator | Disposal | Causative);
        words.role(at) == Speaker
            && words.role(at + 1) != De
            && !is_an_object
            && !words.before(at).is_edge()
            && words.before(at) != Connective
    };
    // 老板叫李明 tells him to do what follows.
    let tells_someone =
        words.role(run.start) == Kin && words.has_any(Causative) && words.is(run.start, classes.acquaintance);
    tells_someone || words.has_any(Former) || is_elsewhen || run.clone().any(is_embedded)
}

/// Not 送了, which waits for its object, nor 吃海鲜, which may be the topic of what follows.
pub(super) fn is_finished(words: &Words) -> bool {
    let (run, last) = (words.run.clone(), words.run.end - 1);
    let ends = match words.role(last) {
        Aspect => words.is(last, words.classes.done) && !words.before(last).is_verbal(),
        role => role.is_nominal() || matches!(role, Adjective | Amount),
    };
    let is_a_doing =
        matches!(words.role(run.start), Verb | UnlistedVerb | Benefit) && run.len() <= 3 && !words.has_any(Aspect);
    // The verb of 去青岛的机票 is only part of a name.
    let described = run.clone().find(|&at| words.role(at) == De);
    let is_a_name = described
        .is_some_and(|de| !words.holds(run.start..de, |role| role.is_person() || matches!(role, Want | Please)));
    let is_an_order = words.spells(run.clone(), words.classes.from_now_on);
    let governs =
        |role| matches!(role, Unsure | Opinion | Conditional | Hearsay | Passive) || role == Say && !is_an_order;
    ends && !is_a_doing
        && (is_an_order || !is_a_name)
        && words.holds(run.start..last, |role| role.is_verbal() || matches!(role, Copula | Want | Causative))
        && !words.holds(run, governs)
}

/// Whether `frame` says who someone is, or what they have, like or suffer from.
pub(super) fn lasts(words: &Words, frame: &Frame) -> bool {
    // In 我喜欢放松的方式是看书 all of that is the subject.
    let may_be_a_subject = frame.object.clone().any(|at| words.role(at) == De && words.before(at) != Amount)
        && words.role(frame.verb.start) != Copula;
    let is_of_the_moment = frame.object.clone().any(|at| words.is_pointer(at))
        || words.has_role(frame.tail.clone(), Aspect) && frame.object.is_empty();
    // The 没 of 从没在北京工作 may deny the next place too.
    let is_never_there = words.has(words.run.clone(), words.classes.not_yet) && !frame.place.is_empty();
    frame.modal.is_none()
        && !is_never_there
        && match frame.predicate {
            Predicate::Verb(id) => words.slot(id).spec.lasting && !may_be_a_subject && !is_of_the_moment,
            // 他跟我离婚了孩子归谁 only supposes.
            Predicate::Term => {
                let is_an_event =
                    words.has_any(Aspect) && !words.stated_alone(frame.verb.start).is_some_and(|slot| slot.is_health());
                !is_an_event && !words.has(frame.tokens.clone(), words.classes.from)
            }
            _ => true,
        }
}

/// Whether `frame` waits for no more words.
fn is_whole(words: &Words, frame: &Frame) -> bool {
    let last = words.run.end - 1;
    match frame.predicate {
        Predicate::Rule(..) => true,
        _ if words.role(last) == De => false,
        Predicate::Verb(id) => {
            let slot = words.slot(id);
            // In 我有个朋友想借钱 the object goes on to act, and in 找一家评分在4分以上的 it has only begun.
            let goes_on = words.role(last).is_person() && words.role(frame.verb.start) != Copula
                || words.role(last) == Attribute && slot.spec.task
                || words.role(last).is_verbal()
                    && words.pos(last) != Pos::VerbNoun
                    && (!slot.is_an_attitude() || words.verb(last).is_some_and(|it| it.spec.critical));
            // The second person of 我是护士病人有糖尿病 may be the next subject.
            let is_someone = |&at: &usize| matches!(words.role(at), Kin | Term);
            let is_two =
                frame.object.clone().filter(is_someone).count() > 1 && !words.has_role(frame.object.clone(), De);
            let goes_on = goes_on || words.role(frame.verb.start) == Copula && (is_two || !frame.tail.is_empty());
            let is_placed = slot.takes(Object::Place) && !frame.place.is_empty();
            match () {
                () if frame.marker == Marker::Fronted || slot.takes(Object::Clause) || slot.takes(Object::Matter) => {
                    false
                }
                () if frame.object.is_empty() => is_placed || slot.takes(Object::About) && !frame.topic.is_empty(),
                () => !goes_on,
            }
        }
        // 我的高血压 is only the subject of what follows.
        Predicate::Term => words.before(frame.verb.start) != De,
        Predicate::Attribute(_) => true,
        _ => false,
    }
}

/// Whether the last of the words `before` a seam cannot be the start of a longer phrase.
pub(super) fn is_closed(before: &Words, words: &Words) -> bool {
    let (last, at) = (before.run.end - 1, before.run.end);
    let next = words.role(at);
    match words.role(last) {
        // 我叫王明去买菜 sends him.
        Person => {
            next != Benefit
                && !comes(words, at + usize::from(next == Time))
                && !words.is_a_form_of_address(last)
                && words.len(last) > 1
                && (words.len(last) > 2 || !matches!(next, Kin | Noun) && (next != Adverb || words.len(at) > 1))
        }
        Place => {
            before.before(last) == At && (next.is_verbal() && words.len(at) > 1 || matches!(next, Negator | Benefit))
        }
        // 我十八岁开始抽烟 only says when.
        Amount => {
            words.spells(last..at, words.classes.of_age)
                && (next == Term || before.has_any(Time) || before.run.len() == 1)
        }
        Verb => {
            // What may still be said of the allergy: 过敏很严重, 过敏反应, 过敏是假的.
            let goes_on = match next {
                Noun => {
                    words.len(at) == 1
                        || words.is(at, words.classes.vague)
                        || words.starts_in(at, words.classes.of_an_allergy)
                }
                Adverb | Habit | Amount => {
                    words.ends_at(words.skip(at, |role| matches!(role, Adverb | Habit | Amount | Adjective)))
                }
                Copula | Negator | Unsure | Adjective | Can | Term | Conditional => true,
                _ => words.ends_at(at + 1),
            };
            // 我对虾过敏用日语怎么说
            let is_quoted = words.has_role(at..words.run.end, Say) && words.has_role(at..words.run.end, Interrogative);
            !goes_on && !is_quoted && words.verb(last).is_some_and(|slot| slot.spec.critical)
        }
        Aspect => {
            words.is(last, words.classes.done)
                && !words.before(last).is_verbal()
                && !next.is_value()
                && (next != Adverb || words.is(at, words.classes.hereafter))
                && words.before(last) != Term
        }
        De => true,
        _ => false,
    }
}
