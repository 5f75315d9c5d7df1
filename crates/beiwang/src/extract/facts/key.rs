//! Turns a draft into a [`Fact`]: its fields, and the slot and item under which it is kept.

use super::aside::{is_an_aside, is_bygone, is_fleeting};
use super::draft::Draft;
use super::line;
use super::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, SPEAKER, Traits};
use crate::parse::frame::Predicate;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::words::{Run, Words};
use crate::render::joints::ASIDE;
use crate::{Fact, Str};

/// A longer description is left out of `object`, though the line keeps it.
const MAX_DESCRIPTION_CHARS: usize = 8;
/// For how long 在学日语 is taken to hold.
const UNDERTAKING_DAYS: u16 = 180;

pub(super) fn fact<'p>(statement: &Statement<'_, 'p>, draft: &Draft<'p>, subject: &Person) -> Fact {
    let (words, spec) = (&statement.passage.words, &draft.slot.spec);
    let object = draft.goal.clone().unwrap_or_else(|| named(words, &draft.object));
    let (wording, values) = line::write(statement, draft, subject, &object);
    let mut fact = Fact {
        subject: match subject {
            Person::Relation(run) | Person::Named(run) => words.said(run).into(),
            Person::Pronoun(at) => words.said(&(*at..at + 1)).into(),
            Person::Speaker | Person::Addressee | Person::Unknown => Str::const_new(SPEAKER),
        },
        action: draft.action.map_or_else(|| draft.slot.action().clone(), Str::from),
        attribute: draft.attribute.map(Str::from),
        object: (!object.is_empty()).then(|| words.said(&object).into()),
        negated: draft.negated,
        values,
        wording,
        span: words.parsed.text.span(words.chars(&draft.tokens)),
        rule: draft.rule.unwrap_or_default().into(),
        slot: draft.shelf.as_ref().unwrap_or(draft.slot.shelf()).clone(),
        item: draft.item.clone().unwrap_or_else(|| item(statement, draft.slot, &draft.object)),
        change: spec.change,
        traits: traits(statement, draft),
        ..Fact::default()
    };
    let is_habitual = words.has_role(statement.frame.tokens.clone(), Role::Habit);
    let has_happened =
        statement.is_done() || is_habitual && statement.frame.modal.is_none() && !statement.frame.requested;
    let is_longed_for = statement.frame.modal.is_some_and(|at| words.ends_in(at, words.classes.longing));
    let names_what_is_left =
        statement.frame.tokens.clone().any(|at| words.is(at, words.classes.from) && words.is_a_name(at + 1));
    if spec.change == Change::Retires && (spec.single && (!has_happened || names_what_is_left) || is_longed_for) {
        // 打算搬家 leaves the old home as it is, and 好想取消 the booking. 从腾讯离职了 ends only a job there.
        (fact.change, fact.slot) = (Change::States, fact.action.clone());
    } else if spec.change != Change::States && !draft.negated && draft.item.is_none() {
        // 想改名字 gives no new one.
        let names_what_lasts = words.attribute(draft.object.head.end.wrapping_sub(1)).is_some_and(|it| it.spec.lasting);
        if names_what_lasts && draft.goal.is_none() && !statement.is_done() {
            fact.change = Change::States;
        } else {
            aim_at_earlier_fact(words, &draft.object.head, &mut fact);
        }
    }
    // A denial, a wish or a part of a place does not fill a single-valued slot: 不住北京, 想住海边, 住六楼.
    let is_a_part = draft.slot.takes(Object::Place) && is_part_of_a_place(words, &draft.object.words);
    if spec.single
        && !draft.negated
        && !is_a_part
        && !is_bygone(statement, draft)
        && (statement.frame.modal.is_none() || draft.attribute.is_some() && !spec.lasting)
    {
        fact.item.clear();
        // 手机预算3000 is the phone's, and 期望薪资 is not the pay.
        let is_measured = matches!(statement.frame.predicate, Predicate::Attribute(_)) && !spec.requirement;
        let owner = statement.frame.topic.clone().filter(|_| (spec.per_thing || is_measured) && !draft.is_mention);
        fact.item.extend(
            owner.filter(|&at| words.role(at).is_nominal() || words.role(at).is_verbal()).map(|at| words.folded(at)),
        );
    }
    if let Some(note) = spec.notes.get(&fact.item) {
        let noted = Fact { wording: fact.wording.clone().words(ASIDE[0]).words(note).words(ASIDE[1]), ..fact.clone() };
        return if noted.fits() { noted } else { fact };
    }
    fact
}

fn is_part_of_a_place(words: &Words, place: &Run) -> bool {
    let is_named = place.clone().any(|at| words.is_a_name(at));
    !is_named && words.ends_in(place.end.wrapping_sub(1), words.classes.within_a_place)
}

/// The words that name the object: its head, with a short description before it (辣的菜).
fn named(words: &Words, phrase: &Phrase) -> Run {
    let modifiers = phrase.modifiers();
    let is_particular =
        |role: Role| role.is_value() || role.is_person() || matches!(role, Role::Place | Role::Determiner);
    let is_description = words.has_role(modifiers.clone(), Role::De)
        && !words.holds(modifiers.clone(), is_particular)
        && words.chars(&modifiers).len() <= MAX_DESCRIPTION_CHARS;
    if is_description || phrase.head.is_empty() { phrase.words.clone() } else { phrase.head.clone() }
}

/// What tells this object from the others in `slot`: its folded words with synonyms merged, after a device's room.
pub(super) fn item(statement: &Statement, slot: &Slot, object: &Phrase) -> Str {
    let (words, head) = (&statement.passage.words, &object.head);
    let mut item = Str::default();
    if slot.spec.placed {
        let rooms = statement.frame.tokens.clone().filter(|&at| words.role(at) == Role::Place);
        let is_its_own = |at: &usize| {
            object.words.contains(at)
                || !statement.frame.object.contains(at)
                    && (!statement.frame.topic.contains(at) || !statement.frame.object.is_empty())
        };
        item.extend(rooms.filter(is_its_own).map(|at| words.folded(at)));
    }
    // 牛顿第二定律公式 counts as 牛顿第二定律.
    let last_term =
        head.clone().rfind(|&at| slot.spec.counted && words.term(&(at..at + 1)).is_some_and(|word| word.whole));
    let term = words.term(&(head.start..last_term.map_or(head.end, |at| at + 1)));
    let term = term.filter(|word| {
        word.whole && (slot.spec.counted || word.len == words.chars(head).len()) && !slot.takes(Object::Owner)
    });
    if let Some(name) =
        term.and_then(|word| words.parsed.grammar.sense(word).terms.iter().find_map(|&id| words.slot(id).term(word)))
    {
        item.push_str(name);
        return item;
    }
    let run = if slot.spec.task && !head.is_empty() { head.clone() } else { named(words, object) };
    let counts = |&at: &usize| !words.role(at).is_adverbial() && !matches!(words.role(at), Role::Negator | Role::De);
    item.extend(run.filter(counts).map(|at| words.folded(at)));
    // 头已经不疼了 is about 头痛.
    let merged =
        words.parsed.lexicon.word(&item).and_then(|word| slot.term(word)).filter(|_| !slot.takes(Object::Owner));
    merged.map_or(item.clone(), Str::from)
}

fn traits(statement: &Statement, draft: &Draft) -> Traits {
    let (words, frame, spec) = (&statement.passage.words, statement.frame, &draft.slot.spec);
    let is_wished = if draft.is_mention { draft.slot.takes(Object::Name) } else { statement.is_asked_for() };
    let is_dated = frame.tokens.clone().filter_map(|at| words.entity(at)?.period()).any(|period| !period.recurs());
    let is_once = is_dated
        || words.has(frame.verb.end..frame.tokens.end, words.classes.suggesting)
        || words.has(frame.verb.clone(), words.classes.done);
    let is_general = spec.stative || spec.single || spec.task || !is_once;
    let fresh_for = draft
        .object
        .head
        .clone()
        .last()
        .and_then(|at| words.parsed.tokens[at].value(words.classes.fresh_for)?.parse().ok());
    let goes_on = is_an_undertaking(statement, draft) && !is_wished && !is_dated;
    let passing =
        fresh_for.filter(|_| spec.sensitive.is_some()).unwrap_or(if goes_on { UNDERTAKING_DAYS } else { spec.passing });
    let is_intended = is_wished || draft.slot.takes(Object::Destination) && !statement.is_done();
    let is_arranged = if draft.is_mention {
        spec.plan && is_dated && !spec.seeks
    } else {
        spec.plan || is_intended && is_dated && !spec.placed && spec.change == Change::States
    };
    let is_ahead = !draft.negated && is_arranged;
    Traits {
        lasting: spec.lasting
            && (matches!(frame.predicate, Predicate::Attribute(_))
                || is_general && !is_wished && !is_fleeting(statement, draft)),
        critical: spec.critical,
        counted: spec.counted,
        reviewed: spec.reviewed,
        sensitive: spec.sensitive,
        passing,
        plan: is_ahead,
        aside: is_an_aside(statement, draft),
    }
}

/// 在学日语 and 每天练字 go on for months, where 在学导数 is one lesson.
fn is_an_undertaking(statement: &Statement, draft: &Draft) -> bool {
    let words = &statement.passage.words;
    let is_a_lesson = |at: usize| {
        words.term_slots(at..at + 1).any(|slot| slot.spec.counted) && !words.is(at, words.classes.subject_taught)
    };
    draft.slot.action() == "learn"
        && statement.is_habitual()
        && statement.frame.subject.is_some()
        && !draft.negated
        && !draft.object.words.clone().any(is_a_lesson)
}

/// A change or a cancelling names the earlier fact by its thing (面试) or by its slot (预约).
fn aim_at_earlier_fact(words: &Words, head: &Run, fact: &mut Fact) {
    if head.is_empty() && fact.change == Change::Corrects {
        return fact.slot.clear();
    }
    let mut name = head.clone();
    if name.clone().last().is_some_and(|at| words.is(at, words.classes.detail)) {
        name.end -= 1;
        fact.item = name.clone().map(|at| words.folded(at)).collect();
    }
    let slot = name.clone().last().and_then(|at| words.attribute(at).or(words.verb(at)));
    if let Some(slot) = slot.filter(|slot| name.len() == 1 && !slot.takes(Object::Optional) || slot.spec.seeks) {
        fact.slot = slot.shelf().clone();
        fact.item = (name.start..name.end - 1).map(|at| words.folded(at)).collect();
    }
}
