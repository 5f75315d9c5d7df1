//! A new value for something.

use super::Construction;
use crate::extract::facts::draft::Part::{Joint, Lead, Said, Tail};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::key;
use crate::extract::facts::statement::Statement;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::parse::words::Run;
use crate::render::joints::{CHANGED_TO, TAKES};

pub(super) const ALL: &[Construction] = &[
    Construction {
        name: "change.new_value",
        read: new_value,
        matches: &[
            ("把客厅空调调到26度", "用户把客厅空调调到26度"),
            ("把课程内容改成线上", "用户把课程内容改为线上"),
            ("改成双床房", "用户改为双床房"),
        ],
        ignores: &["把第二段改成英文", "空调调到26度了吗", "改好了吗"],
    },
    Construction {
        name: "change.nudge",
        read: nudge,
        matches: &[("电视声音小一点", "用户把电视声音调小一点")],
        ignores: &["房间小一点"],
    },
    Construction {
        name: "change.correction",
        read: correction,
        matches: &[("不对，43码", "用户改为43码"), ("不是两箱，是三箱", "用户改为三箱"), ("说错了，54", "用户改为54")],
        ignores: &["43码", "不是两箱"],
    },
];

fn new_value<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let Some(slot) = s.verb().filter(|slot| slot.changes() || !frame.goal.is_empty()) else { return Vec::new() };
    // 改下周三 has no 到.
    let trails = frame.goal.is_empty()
        && frame.object.is_empty()
        && words.role(frame.tail.start).is_value()
        && !frame.tail.is_empty();
    let goal = if trails { frame.tail.start..words.skip(frame.tail.start, Role::is_value) } else { frame.goal.clone() };
    let mut things = words.phrases(if frame.object.is_empty() { frame.topic.clone() } else { frame.object.clone() });
    // In 因为干咳改成了氯沙坦 the cough is the reason.
    let is_a_reason = !frame.topic.is_empty()
        && words.is(frame.topic.start.wrapping_sub(1), classes.reason)
        && frame.marker == Marker::None;
    // With no 到 or 成, what follows the verb is its object: 老板改一下价格.
    let is_led_to = (frame.verb.start..goal.start).any(|at| words.leads_to_a_value(at))
        || goal.clone().any(|at| words.role(at).is_value() || words.is_number(at))
            && !words.has_role(frame.verb.clone(), Role::Aspect)
        || words.is(goal.start, classes.detail)
        || goal.len() == 1 && words.ends_in(goal.start, classes.variant);
    // In 小便变成了红色 nobody changes anything.
    let is_unowned = words.is(frame.verb.start, classes.becomes)
        && (things.is_empty() || frame.marker != Marker::Disposal && !words.holds(goal.clone(), Role::is_value));
    // 改到睡前吃 changes how a thing is taken, and not the thing.
    let is_a_manner = goal.len() > 1 && words.verb(goal.end - 1).is_some_and(|verb| verb.spec.lasting);
    // 把“我是学生”改成反问句 is an exercise.
    let is_an_edit = words.pos(frame.topic.start) == Pos::Quote && !words.holds(goal.clone(), Role::is_value);
    if goal.is_empty()
        || is_an_edit
        || is_a_manner
        || !is_led_to
        || is_unowned
        || is_a_reason
        || !frame.object.is_empty() && !frame.topic.is_empty()
    {
        return Vec::new();
    }
    if things.is_empty() {
        let device = s.thread.device.filter(|&at| slot.spec.placed && s.passage.words.is_device(at));
        things.push(Phrase::bare(device.map_or(goal.start..goal.start, |at| at..at + 1)));
    }
    // Only a device is set without being asked, and only a change has a new value.
    let is_settable = |thing: &Phrase| {
        thing.words.is_empty() || thing.words.clone().any(|at| s.passage.words.is_device(at)) && s.passage.is_chat
    };
    let is_meant = |thing: &Phrase| match s.handed_over(slot, thing) {
        slot if slot.spec.placed => {
            is_settable(thing) || frame.marker == Marker::Disposal || words.role(goal.start) == Role::Time
        }
        slot => slot.changes(),
    };
    let drafts = things.into_iter().filter(is_meant).map(|thing| {
        let is_moved = slot.spec.placed
            && words.role(goal.start) == Role::Time
            && !thing.head.clone().any(|at| s.passage.words.is_device(at));
        let slot = if is_moved { words.slot(s.builtin().modify) } else { s.handed_over(slot, &thing) };
        let is_replaced = words.role(frame.verb.start) == Role::Verb
            && words.starts_in(frame.verb.start, classes.replaces)
            && !words.has_role(goal.clone(), Role::Amount)
            && !frame.negated();
        let joint = if frame.object.is_empty() { 0..0 } else { frame.object.end..goal.start };
        let verb = frame.verb.start..words.skip(frame.verb.start, |role| role != Role::Aspect).min(frame.verb.end);
        let mut draft = s.draft(slot, thing.clone(), [Lead]);
        draft.line.extend([Joint(TAKES), Said(thing.words.clone())].into_iter().filter(|_| !thing.words.is_empty()));
        // 改时间 names no new value.
        if words.is(goal.start, classes.detail) {
            return Draft {
                line: [Lead, Said(verb), Said(thing.words), Said(goal.clone())].into_iter().collect(),
                ..draft
            };
        }
        draft.line.extend(if is_replaced || is_moved {
            [Joint(CHANGED_TO), Said(0..0)]
        } else {
            [Said(verb), Said(joint)]
        });
        draft.line.push(Said(goal.clone()));
        draft.line.extend((!trails && words.holds(frame.tail.clone(), Role::is_value)).then_some(Tail));
        if slot.spec.placed { as_setting(s, draft, &goal) } else { as_change(s, draft, &goal) }
    });
    drafts.collect()
}

/// In 预约时间改成三点 the attribute is 预约时间, and the object is the new value.
fn as_change<'p>(s: &Statement<'_, 'p>, mut draft: Draft<'p>, goal: &Run) -> Draft<'p> {
    let head = draft.object.head.clone();
    if head.clone().last().is_none_or(|at| s.words.is(at, s.words.classes.detail)) {
        draft.attribute = (!head.is_empty()).then(|| s.words.said(&head));
        draft.goal = Some(goal.clone());
    }
    draft
}

/// In 把灯的亮度调到50% the object is the device, and the attribute is its property.
fn as_setting<'p>(s: &Statement<'_, 'p>, mut draft: Draft<'p>, goal: &Run) -> Draft<'p> {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let all = draft.object.words.clone();
    let property = all.clone().rfind(|&at| words.is(at, classes.property));
    let device = all.clone().rfind(|&at| !words.is(at, classes.property) && words.is_device(at));
    if let (Some(property), Some(device)) = (property, device) {
        draft.object = Phrase { words: all.start..device + 1, head: device..device + 1 };
        (draft.goal, draft.attribute) = (Some(device..device + 1), Some(words.said(&(property..property + 1))));
    }
    // 空调调到26度 and 空调温度调到24度 set one thing, and 调成制冷 another.
    let amount = goal.clone().find(|&at| words.role(at) == Role::Amount);
    let is_warmth = amount.or(property).is_some_and(|at| {
        words.ends_in(at, classes.warmth) && (amount.is_some() || words.spells(at..at + 1, classes.warm))
    });
    let mut item = key::item(s, draft.slot, &draft.object);
    match property {
        _ if is_warmth => {}
        Some(property) => item.push_str(words.folded(property)),
        None if amount.is_some() => {}
        None => item.push_str(crate::render::joints::MODE),
    }
    Draft { item: Some(item), ..draft }
}

fn nudge<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_a_nudge = matches!(frame.predicate, Predicate::Quality)
        && frame.verb.len() == 2
        && !words.verb(frame.topic.start).is_some_and(|verb| verb.is_an_attitude());
    let Some(thing) = words.phrases(frame.topic.clone()).pop().filter(|_| is_a_nudge) else { return Vec::new() };
    let slot = words.term_slots(thing.head.clone()).find(|slot| slot.changes());
    let line =
        [Lead, Joint(TAKES), Said(thing.words.clone()), Joint(crate::render::joints::TURNED), Said(frame.verb.clone())];
    slot.map(|slot| as_setting(s, s.draft(slot, thing, line), &frame.verb)).into_iter().collect()
}

fn correction<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.passage.words, s.frame);
    let is_copula = s.verb().is_some_and(|slot| slot.id == s.builtin().be);
    // After a mere 不对, a bare number may as well correct the assistant.
    let follows_a_slip = || s.neighbour(-1).is_some_and(|before| words.has(before.run.clone(), words.classes.slip));
    let is_a_number = frame.tokens.len() == 1 && words.is_number(frame.tokens.start) && follows_a_slip();
    let value = match frame.predicate {
        Predicate::Bare if is_a_number => frame.tokens.clone(),
        Predicate::Bare => words.skip(frame.tokens.start, Role::is_idle)..frame.verb.start,
        _ if is_copula => frame.object.clone(),
        _ => return Vec::new(),
    };
    let lead = s.neighbour(-1).map_or(frame.tokens.start, |before| before.frame.tokens.start)..value.start;
    let is_marked = words.has(lead.clone(), words.classes.correction)
        || is_copula && words.has_role(frame.tokens.start..frame.verb.start, Role::Negator);
    let is_a_figure = !value.is_empty() && value.clone().all(|at| words.role(at).is_value() || words.is_number(at));
    if !is_marked
        || !is_a_figure
        || frame.negated()
        || !frame.topic.is_empty() && !is_a_number
        || frame.subject.is_some()
    {
        return Vec::new();
    }
    let draft = s.mention(
        words.slot(s.builtin().modify),
        Phrase::bare(value.start..value.start),
        value.clone(),
        [Joint(CHANGED_TO), Said(value.clone())],
    );
    vec![Draft { goal: Some(value), subject: Some(Person::Speaker), ..draft }]
}
