//! Words that state a fact with no verb: symptoms, faults, circumstances, and the topics of questions.

use super::Construction;
use crate::EntityKind;
use crate::extract::facts::draft::Part::{self, Joint, Lead, Owned, Said, Tail};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::parse::Mood;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::parse::words::Run;
use crate::render::joints::IS;

pub(super) const ASKED: &[Construction] = &[Construction {
    name: "term.asked",
    read: asked,
    matches: &[("洛必达法则咋用啊", "用户询问洛必达法则"), ("我想咨询一下抚养费", "用户咨询抚养费（民法典第1085条）")],
    ignores: &["我离婚了", "如果勾股定理不成立呢"],
}];

pub(super) const ALL: &[Construction] = &[
    Construction {
        name: "term.state",
        read: state,
        matches: &[
            ("我头痛3天了", "用户头痛3天了"),
            ("孩子流感发烧", "用户的孩子患有流感"),
            ("我的鼻炎已经治好了", "用户的鼻炎已经治好了"),
            ("我离婚了", "用户离婚了"),
        ],
        ignores: &["我怕是得了肺癌", "律师，在吗", "孕妇不能吃布洛芬"],
    },
    Construction {
        name: "term.fault",
        read: fault,
        matches: &[("我的洗衣机漏水了", "用户的洗衣机漏水了")],
        ignores: &["这种锅容易变形", "洗衣机漏水了吗"],
    },
    Construction {
        name: "term.event",
        read: event,
        matches: &[("我后天期末考试", "用户2026年6月17日期末考试")],
        ignores: &["期末考试", "后天期末考试吗"],
    },
];

fn asked<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let inquires =
        words.spells(frame.tokens.clone(), classes.lesson) || words.has(frame.tokens.clone(), classes.inquiry);
    let is_asked = match frame.mood {
        Mood::Question => true,
        Mood::Plain => inquires && !words.has_role(frame.tokens.clone(), Role::Negator),
        Mood::Hypothetical | Mood::Hearsay => false,
    };
    let mut drafts = Drafts::new();
    for at in frame.tokens.clone().filter(|&at| is_asked && !words.is(at + 1, classes.done)) {
        // 候补成功的概率 is no lesson.
        if words.before(at) == Role::De
            && drafts.is_empty()
            && words.term_slots(at..at + 1).any(|slot| slot.spec.counted)
            && words.len(at) == 2
        {
            continue;
        }
        let Some(slot) = words.term_slots(at..at + 1).find(|slot| slot.spec.asked) else { continue };
        // A name that only its ending shows starts with the nouns before it, and a run of terms is one name.
        let is_whole = words.term(&(at..at + 1)).is_some_and(|word| word.whole) && !words.is(at, classes.too_broad);
        let goes_on = drafts.pop_if(|last| last.tokens.end == at && slot.spec.counted).map(|last| last.tokens.start);
        let is_of_its_name = |&at: &usize| {
            let is_its_author =
                slot.spec.counted && (words.role(at) == Role::Person || words.pos(at) == Pos::PersonTag);
            (!is_whole && matches!(words.role(at), Role::Noun | Role::Person | Role::Place) || is_its_author)
                && !words.is(at, classes.briefly)
        };
        let start = goes_on.or((frame.tokens.start..at).rev().take_while(is_of_its_name).last()).unwrap_or(at);
        // 你会英语吗 asks about the listener.
        let is_of_the_listener = slot.spec.counted && words.has_role(words.run.start..at, Role::Addressee) && !inquires;
        // The 颚方程 of 薛定颚方程 is the end of a name that the dictionary lacks.
        let is_a_scrap = start < at
            && words.len(start.wrapping_sub(1)) == 1
            && (matches!(words.before(start), Role::UnlistedVerb | Role::Noun)
                || words.before(start) == Role::Verb && words.len(start) == 1)
            && !words.is(start - 1, classes.briefly);
        // 水解奶粉 is no lesson.
        let names_goods = slot.spec.counted
            && words.len(at + 1) > 1
            && words.ends_in(at + 1, classes.goods)
            && !words.ends_in(at + 1, classes.schoolwork);
        if !is_of_the_listener && !is_a_scrap && !names_goods && (is_whole || words.chars(&(start..at + 1)).len() > 2) {
            let line = [Joint(slot.spec.say.as_deref().unwrap_or_default()), Said(start..at + 1)];
            drafts.push(Draft {
                subject: Some(Person::Speaker),
                ..s.mention(slot, Phrase::bare(start..at + 1), start..at + 1, line)
            });
        }
    }
    drafts
}

/// The verb that the term in `run` needs to make a sentence: 是 for 敏感肌, 患有 for 流感, none for 发烧.
pub(super) fn link<'p>(s: &Statement<'_, 'p>, slot: &'p Slot, run: &Run) -> Part<'p> {
    let (words, classes) = (&s.words, s.words.classes);
    let is_a_noun = (slot.spec.lasting || words.ends_in(run.end - 1, classes.ailment_noun))
        && !words.starts_in(run.start, classes.ailment_verb)
        && !words.ends_in(run.end - 1, classes.inflamed);
    Joint(
        slot.spec
            .say
            .as_deref()
            .or(slot.spec.link.as_deref().filter(|_| {
                is_a_noun
                    && (run.len() == 1 || !words.holds(run.clone(), |role| role.is_verbal() || role.is_adverbial()))
            }))
            .unwrap_or_default(),
    )
}

/// Whether the frame ends by saying that its complaint is over: 咳嗽好了.
pub(super) fn is_over(s: &Statement) -> bool {
    s.words.has(s.frame.tail.clone(), s.words.classes.recovered) && !s.frame.negated()
}

/// The topic, unless it names the patient.
pub(super) fn body_part<'p>(s: &Statement<'_, 'p>) -> Part<'p> {
    Said(if s.words.has(s.frame.topic.clone(), s.words.classes.child) { 0..0 } else { s.frame.topic.clone() })
}

fn state<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let is_of_a_part =
        |at: usize| words.is(at, classes.body_part) || words.is(at, classes.locative) && at > frame.topic.start;
    if !matches!(frame.predicate, Predicate::Term) || !frame.topic.clone().all(is_of_a_part) {
        return Vec::new();
    }
    let has_an_outcome = frame
        .tail
        .clone()
        .any(|at| [classes.flaw, classes.recovered, classes.recurs].iter().any(|&class| words.is(at, class)));
    // 金牛座和白羊座分手了 says nothing of the user.
    let kinds = frame.verb.clone().filter_map(|at| words.stated_alone(at));
    let kinds = kinds.filter(|slot| slot.spec.say.is_some() && slot.spec.single);
    if kinds.clone().enumerate().any(|(at, one)| kinds.clone().take(at).any(|other| other.id == one.id)) {
        return Vec::new();
    }
    let drafts = frame.verb.clone().filter_map(|at| {
        let slot = words
            .stated_alone(at)
            .filter(|slot| !slot.takes(Object::Owner) && (frame.topic.is_empty() || slot.is_health()))?;
        // 求天秤座 says of nobody what they are.
        (slot.spec.say.is_none() || frame.modal.is_none() && !frame.passive).then_some(())?;
        // 没有会员 is not 不是会员.
        (slot.spec.say.as_deref() != Some(IS) || !words.is(at.wrapping_sub(1), classes.not_yet)).then_some(())?;
        // 装修很旧 describes the decor.
        (slot.is_health() || !has_an_outcome).then_some(())?;
        let (term, link) = (at..at + 1, link(s, slot, &(at..at + 1)));
        let is_a_noun = !matches!(link, Joint(""));
        let is_bare = words.skip(frame.tokens.start, Role::is_idle) == frame.verb.start
            && frame.tail.is_empty()
            && frame.verb.len() == 1;
        // A bare 装修 or 跑步 is a heading, and a bare 失业 may be anyone's.
        (!is_bare || slot.is_health() || is_a_noun || s.thread.agent.is_some()).then_some(())?;
        let line = match () {
            () if is_a_noun && has_an_outcome => [Owned(term.clone()), body_part(s), Lead, Joint("")],
            // 无高血压 has its verb in the negator.
            () if frame.negated() && slot.spec.say.is_none() => [body_part(s), Lead, Joint(""), Said(term.clone())],
            () => [
                body_part(s),
                Lead,
                if frame.topic.is_empty() && !words.has(s.lead(), classes.somewhat) { link } else { Joint("") },
                Said(term.clone()),
            ],
        };
        let mut draft = s.draft(slot, Phrase::bare(term), line);
        // 患有 takes no bare 了.
        let lasts = |at: usize| {
            words.role(at) != Role::Aspect
                && (slot.is_health() || words.entity(at).is_none_or(|it| it.kind != EntityKind::Quantity))
        };
        let has_a_tail = !is_a_noun || frame.negated() || frame.tail.clone().any(lasts);
        draft.line.extend((at + 1 == frame.verb.end && has_a_tail || has_an_outcome).then_some(Tail));
        draft.negated |= is_over(s);
        Some(draft)
    });
    drafts.collect()
}

fn fault<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_owned = s.owns_topic()
        || frame.marker == Marker::None && frame.topic.clone().last().is_some_and(|at| words.is_device(at));
    let slot = words
        .stated_alone(frame.verb.start)
        .filter(|slot| matches!(frame.predicate, Predicate::Term) && slot.takes(Object::Owner) && is_owned);
    let Some((slot, thing)) = slot.zip(words.phrases(frame.topic.clone()).pop()) else { return Vec::new() };
    let item = Some(thing.head.clone().chain(frame.verb.clone()).map(|at| words.folded(at)).collect());
    let draft = s.draft(
        slot,
        Phrase::bare(frame.verb.clone()),
        [Owned(frame.topic.clone()), Lead, Said(frame.verb.clone()), Tail],
    );
    vec![Draft { item, negated: frame.negated() || is_over(s), ..draft }]
}

/// An occasion with its time is a plan.
fn event<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let last = frame.tokens.clone().rfind(|&at| !words.role(at).is_final() && words.role(at) != Role::Aspect);
    let Some(last) = last.filter(|&at| words.ends_in(at, words.classes.event) && words.ends_at(at + 1)) else {
        return Vec::new();
    };
    let start =
        if frame.subject.is_some() { frame.subject_words.end } else { words.skip(frame.tokens.start, Role::is_idle) };
    let start = start + usize::from(words.role(start) == Role::De);
    let time = words.skip(start, |role| matches!(role, Role::Noun | Role::De | Role::Term)).min(last);
    let name = words.skip(time, |role| role == Role::Time || role.is_adverbial() || role == Role::Want).min(last);
    // 明天有个面试
    let is_had =
        s.verb().is_some_and(|verb| verb.id == s.builtin().have) && !frame.negated() && frame.verb.start == name;
    let name = if is_had && words.is_article(name + 1) { (name + 2).min(last) } else { name };
    let is_owned = time == start || words.belongs(time - 1) || frame.subject.is_some();
    let is_a_name = (name..last).all(|at| words.role(at) == Role::Noun) && time < last;
    let lacks_its_thing = time == start && name == last && words.is(last, words.classes.of_a_thing_due);
    if words.role(time) != Role::Time
        || !is_owned
        || !is_a_name
        || s.beside(-1).is_some()
        // In 保险是平安的，下个月到期 it is the insurance's.
        || frame.subject.is_none() && time == start && s.neighbour(-1).is_some_and(|it| !it.frame.topic.is_empty())
        || !s.passage.is_chat && frame.subject.is_none()
        || lacks_its_thing
    {
        return Vec::new();
    }
    let line = [if time == start { Said(0..0) } else { Owned(start..time) }, Said(time..last + 1)];
    let object = Phrase::bare(if time == start { name..last + 1 } else { start..time });
    let draft = s.mention(words.slot(s.builtin().event), object, frame.tokens.clone(), line);
    vec![Draft { subject: frame.subject.clone().or(s.thread.agent.clone()), ..draft }]
}
