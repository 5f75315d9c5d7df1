//! A verb of the packs, with its object after it, before it or left out.

use super::Construction;
use crate::extract::facts::draft::Part::{Joint, Lead, Owned, Said, Tail, Verb};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, NEED};
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::render::joints::{ASIDE, CASE_IS, IS, LISTED, OF, ONES_OWN, TOWARDS};
use crate::{Entity, EntityKind};

pub(super) const ALL: &[Construction] = &[
    Construction {
        name: "verb.towards",
        read: towards,
        matches: &[("我对青霉素和头孢都过敏", "用户对头孢过敏"), ("芒果我不过敏", "用户对芒果不过敏")],
        ignores: &["我对上班过敏", "我皮肤过敏", "对花生过敏的人能吃吗"],
    },
    Construction {
        name: "verb.at_a_place",
        read: at_a_place,
        matches: &[("我在深圳上班", "用户在深圳上班")],
        ignores: &["我以前在深圳上班", "他们在深圳上班"],
    },
    Construction {
        name: "verb.object",
        read: verb_object,
        matches: &[
            ("我不吃葱和蒜", "用户不吃蒜"),
            ("订个包间，6个人", "用户订包间（6个人）"),
            ("我妈只喝温水", "用户的妈妈只喝温水"),
            ("我们用的是人教版", "用户用的是人教版"),
        ],
        ignores: &["我不喜欢打羽毛球和跑步，对吗？", "我不喜欢这个标题", "我不是不喜欢猫", "我上午买东西把地址填错了"],
    },
    Construction {
        name: "verb.amount",
        read: verb_amount,
        matches: &[("我借给老周五万块", "用户借给老周五万块"), ("我每天跑五公里", "用户每天跑五公里")],
        ignores: &["我看了两遍", "我等了三天"],
    },
    Construction {
        name: "verb.news_of_a_thing",
        read: news_of_a_thing,
        matches: &[("我的航班被取消了", "用户的航班被取消了"), ("快递还没到", "用户的快递还没到")],
        ignores: &["他们的航班被取消了", "春天还没到"],
    },
    Construction {
        name: "verb.object_first",
        read: object_first,
        matches: &[("咖啡我不喝了", "用户不喝咖啡"), ("帮我把厨房的灯关掉", "用户要关闭厨房的灯")],
        ignores: &["帮我把电热毯关了吗", "男方同意了"],
    },
    Construction {
        name: "verb.alone",
        read: verb_alone,
        matches: &[("我要退货", "用户要退货"), ("空调太冷了，关了吧", "用户关闭空调"), ("不买了", "用户不购买")],
        ignores: &["我没说我要退货", "不合适我就退货"],
    },
];

/// The slot of a verb other than 是.
fn verb<'p>(s: &Statement<'_, 'p>) -> Option<&'p Slot> {
    // 朋友推荐了一家店 is no search.
    // Nor is 不推荐入住, or 我已推荐给朋友.
    let advises = s.words.is(s.frame.verb.start, s.words.classes.recommending)
        && !s.is_asked_for()
        && (s.frame.negated() || s.frame.subject == Some(Person::Speaker));
    let is_anothers = s.is_anothers() && !s.wishes() || advises;
    s.verb().filter(|slot| {
        s.words.role(s.frame.verb.start) != Role::Copula && !(slot.id == s.builtin().find && is_anothers)
    })
}

/// Gives `draft` to the slot that its object or its denial calls for, and adds the figures that stand apart.
fn finished<'p>(s: &Statement<'_, 'p>, mut draft: Draft<'p>) -> Option<Draft<'p>> {
    let verbs = draft.slot;
    // 最擅长数学 says more than that a lesson was understood.
    let is_a_strength = verbs.spec.lasting && !draft.negated && s.words.len(s.frame.verb.start) > 1;
    draft.slot =
        Some(s.handed_over(verbs, &draft.object)).filter(|it| !is_a_strength || it.denied.is_none()).unwrap_or(verbs);
    // 明白了 and 先放放 are said of a lesson only if their object is something taught.
    let is_a_lesson = |at: usize| s.passage.words.term_slots(at..at + 1).any(|slot| slot.spec.counted);
    if let Some(denied) = draft.slot.denied.filter(|_| draft.negated) {
        (draft.slot, draft.negated) = (s.words.slot(denied), false);
    } else if draft.slot.denied.is_some() || s.words.is(s.frame.verb.start, s.words.classes.needs_a_lesson) {
        draft.object.words.clone().any(is_a_lesson).then_some(())?;
    }
    let takes_figures = !draft.negated
        && !draft.slot.spec.stative
        && s.beside(1).is_none_or(|next| matches!(next.predicate, Predicate::Bare));
    let asides = if takes_figures { s.asides() } else { Default::default() };
    for (index, aside) in asides.iter().enumerate() {
        draft.line.extend([Joint(if index == 0 { ASIDE[0] } else { LISTED }), Said(aside.clone())]);
        draft.tokens = draft.tokens.start.min(aside.start)..draft.tokens.end.max(aside.end);
    }
    draft.line.extend((!asides.is_empty()).then_some(Joint(ASIDE[1])));
    let is_a_kind_of_person =
        draft.slot.id != s.builtin().be || super::description::is_a_kind_of_person(s, &draft.object);
    is_a_kind_of_person.then_some(draft)
}

fn towards<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_an_attitude = |slot: &Slot| {
        frame.marker == Marker::About
            && (slot.takes(Object::Activity) || slot.denied.is_some() || slot.action() == "able")
    };
    let Some(slot) =
        verb(s).filter(|slot| frame.object.is_empty() && (slot.takes(Object::About) || is_an_attitude(slot)))
    else {
        return Vec::new();
    };
    // One is allergic to a substance, and only in jest to a doing.
    let is_a_substance = |thing: &Phrase| {
        let is_other = |at: usize| {
            words.is(at, words.classes.body_part) || words.role(at) == Role::Term || words.role(at).is_person()
        };
        let is_a_doing = words.role(thing.head.end - 1) == Role::Verb && words.len(thing.head.end - 1) > 1;
        let is_a_manner = frame.marker == Marker::None && !words.holds(thing.words.clone(), Role::is_nominal);
        // 无药物过敏 and 否认青霉素过敏, but 对无花果过敏.
        let is_denied = frame.marker == Marker::None
            && thing.words.len() > 1
            && (words.is(thing.words.start, words.classes.formal_negator)
                || words.has_role(thing.words.clone(), Role::Negator));
        // In 有严重的花粉过敏 the verb describes nothing.
        let is_had = frame.marker == Marker::None && words.verb(thing.words.start).is_some_and(|it| it.spec.stative);
        // In 楼下老王花生过敏 the first words say who has it.
        let is_someone = |at: usize| {
            words.role(at).is_person()
                || words.ends_in(at, words.classes.person_ending) && !words.is(at, words.classes.allergen)
        };
        // In 小心花生过敏 they are a clause.
        let is_of_a_clause = |at: usize| {
            let may_describe = words.role(at).is_nominal() || words.role(at) == Role::Adjective;
            let is_a_method = words.is(at, words.classes.cooking);
            [words.classes.wards_off, words.classes.fear].iter().any(|&class| words.is(at, class))
                || !may_describe && !is_a_method && !words.is(at, words.classes.allergen)
        };
        // Without 对 nothing shows where the name starts.
        let has_other_words = frame.marker == Marker::None
            && (thing.words.start..thing.words.end - 1).any(|at| is_someone(at) || is_of_a_clause(at));
        !is_denied && !is_had && !has_other_words && !is_other(thing.words.end - 1) && !is_a_doing && !is_a_manner
    };
    // 对青霉素、头孢无过敏
    if words.ends_in(frame.verb.start.wrapping_sub(1), words.classes.formal_negator) && !frame.negated() {
        return Vec::new();
    }
    // 只对头孢过敏 and 我和我妈都花生过敏 keep their order.
    let is_led =
        frame.topic.end == frame.verb.start || words.has_role(frame.tokens.start..frame.topic.start, Role::Coordinator);
    let things = words
        .phrases(frame.topic.clone())
        .into_iter()
        .filter(|thing| !slot.takes(Object::About) || is_a_substance(thing));
    let is_a_lesson = slot.denied.is_some();
    let drafts = things.filter_map(|thing| match is_a_lesson {
        true => finished(s, s.draft(slot, thing.clone(), [Lead, Verb, Said(thing.words)])),
        false if is_led => Some(s.draft(
            slot,
            thing.clone(),
            [Lead, Joint(TOWARDS), Said(thing.words), Said(frame.verb.clone()), Tail],
        )),
        false => Some(s.draft(
            slot,
            thing.clone(),
            [Joint(TOWARDS), Said(thing.words), Lead, Said(frame.verb.clone()), Tail],
        )),
    });
    drafts.collect()
}

fn at_a_place<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let frame = s.frame;
    let is_located = frame.object.is_empty() && frame.topic.is_empty() && !frame.place.is_empty();
    let slot = verb(s).filter(|slot| is_located && slot.takes(Object::Place));
    let place = Phrase::bare(frame.place.clone());
    slot.and_then(|slot| finished(s, s.draft(slot, place, [Lead, Said(frame.verb.clone()), Tail])))
        .into_iter()
        .collect()
}

fn verb_object<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Some(slot) = verb(s).filter(|_| !frame.object.is_empty() && frame.goal.is_empty()) else { return Vec::new() };
    let lacks_its_preposition =
        words.is(frame.verb.start, words.classes.takes_preposition) && !words.has_role(frame.verb.clone(), Role::At);
    let is_of_a_room = words.is_device(frame.object.end - 1) && words.has_role(frame.topic.clone(), Role::Place);
    let is_of_a_part = frame.topic.clone().all(|at| words.is(at, words.classes.body_part)) && slot.spec.stative;
    // 介绍一下长城 asks to be told of it, and seeks nothing.
    let asks_to_hear = words.is(frame.verb.start, words.classes.presents)
        && (!words.is_article(frame.object.start) || words.is(frame.object.start, words.classes.briefly));
    // What stands before 我 may as well call someone: 哇哇我要吃火锅.
    let is_a_plain_noun = |at: usize| {
        (words.pos(at) == Pos::Noun || slot.is_an_attitude() && words.role(at).is_verbal())
            && words.len(at) > 1
            && !words.is(at, words.classes.vague)
    };
    let is_known = || !frame.topic.clone().any(|at| words.is_strange(at));
    // The shop of 已确认：该网店的行为构成侵权 is not the user's, though the case is.
    let is_a_case = s.passage.is_a_reply && slot.spec.impersonal && frame.subject.is_none() && !is_known();
    let topic = match frame.marker {
        _ if lacks_its_preposition || asks_to_hear => return Vec::new(),
        _ if frame.topic.is_empty() => Said(s.scene().unwrap_or_default()),
        _ if is_a_case => Said(frame.topic.clone()),
        _ if slot.spec.impersonal && (s.passage.is_a_reply || is_known()) => Owned(frame.topic.clone()),
        Marker::Fronted
            if !slot.spec.needs_subject
                && !words.holds(frame.tail.clone(), Role::is_verbal)
                && !slot.takes(Object::Clause)
                && (s.has_a_circumstance()
                    || words.belongs(frame.topic.end - 1)
                    || is_a_plain_noun(frame.topic.end - 1)) =>
        {
            Said(frame.topic.clone())
        }
        Marker::None if words.has(frame.topic.clone(), words.classes.authority) && slot.is_health() => Said(0..0),
        // The name by which a speaker is woken.
        Marker::None
            if slot.spec.task
                && words.pos(frame.topic.start) == Pos::Latin
                && words.is_device(frame.object.end - 1) =>
        {
            Said(0..0)
        }
        Marker::None
            if is_of_a_room
                || is_of_a_part
                || frame.requested && words.belongs(frame.topic.end - 1) && frame.topic.len() == 1 =>
        {
            Said(frame.topic.clone())
        }
        Marker::None
            if s.has_a_circumstance() && !slot.spec.needs_subject && !frame.requested && frame.topic.len() <= 3 =>
        {
            Said(frame.topic.clone())
        }
        Marker::None if s.has_a_circumstance() && slot.id == s.builtin().have && words.belongs(frame.topic.start) => {
            Owned(frame.topic.clone())
        }
        Marker::None
            if s.owns_topic()
                && (frame.subject.is_some() && words.role(frame.link.start) == Role::De
                    || slot.id == s.builtin().have)
                && !s.has_a_circumstance() =>
        {
            Owned(frame.topic.clone())
        }
        _ => return Vec::new(),
    };
    // 我的手机有划痕 says nothing lasting of me.
    let slot = if matches!(topic, Owned(_)) && slot.spec.stative { words.slot(s.builtin().state) } else { slot };
    let is_a_doing =
        slot.takes(Object::Clause) || slot.takes(Object::Activity) && words.has_role(frame.object.clone(), Role::At);
    let things = if is_a_doing {
        smallvec::smallvec![Phrase::bare(
            frame.object.start + usize::from(words.is_article(frame.object.start))..frame.object.end
        )]
    } else {
        words.phrases(frame.object.clone())
    };
    let last = things.len() - 1;
    let drafts = things.into_iter().enumerate().filter_map(|(index, thing)| {
        // 得 and 起 are verbs only before an illness or a counted thing.
        let is_of_its_kind = s.handed_over(slot, &thing).id != slot.id
            || !slot.is_health() && matches!(words.role(frame.object.start), Role::Determiner | Role::Amount);
        (is_of_its_kind || !words.is(frame.verb.start, words.classes.needs_its_kind)).then_some(())?;
        let is_cleft = words.role(frame.link.start) == Role::De && !frame.link.is_empty();
        let link = frame
            .link
            .clone()
            .filter(|&at| words.role(at) != Role::Negator || frame.negated())
            .map(|at| Said(at..at + 1));
        let mut line = vec![topic.clone(), Lead, if is_cleft { Said(frame.verb.clone()) } else { Verb }];
        if is_a_case {
            line.insert(0, Joint(CASE_IS));
        }
        line.extend(link.filter(|_| !frame.requested));
        // 选的理科
        let lacks_its_copula = is_cleft && frame.link.len() == 1;
        let is_of_someone =
            frame.subject.is_some() || s.thread.follows_a_fact || words.before(frame.verb.start) == Role::Habit;
        (!lacks_its_copula || is_of_someone && !s.is_a_premise() && frame.modal.is_none()).then_some(())?;
        // In 周三去的医院 and 在通州租的房子 it is the day or the place that is stressed.
        let is_dated = words.has_role(s.lead(), Role::Time)
            || !frame.place.is_empty() && words.is_a_name(frame.place.start) && slot.spec.seeks;
        // 朋友用我的身份证 must say whose.
        let is_the_users = s.is_anothers() && index == 0 && words.role(frame.object.start) == Role::Speaker;
        // 喜欢一个女孩 is no taste for girls.
        let is_one_person = slot.is_an_attitude()
            && index == 0
            && words.len(frame.object.start) > 1
            && words.is(frame.object.start, words.classes.indefinite);
        let is_once = index == 0 && words.is(frame.object.start, words.classes.one_time);
        // Nor is 不喜欢我的头发 one against hair.
        let is_ones_own = slot.is_an_attitude()
            && index == 0
            && (words.role(frame.object.start), words.role(frame.object.start + 1)) == (Role::Speaker, Role::De)
            && words.role(thing.words.start) != Role::Kin;
        line.push(Joint(if is_ones_own && !is_the_users { ONES_OWN } else { "" }));
        let start = if is_the_users || is_one_person || is_once { frame.object.start } else { thing.words.start };
        line.extend([Joint(if lacks_its_copula && !is_dated { IS } else { "" }), Said(start..thing.words.end)]);
        // 买椒盐的 buys no salt.
        let is_a_quality = words.role(thing.words.end - 1) == Role::Adjective
            || words.ends_in(thing.words.end - 1, words.classes.variant);
        let is_stressed = slot.changes() && words.has_role(s.lead(), Role::Copula);
        // So does 喜欢国产的, and nobody stresses 用的是电信 with another 的.
        let is_a_quality = is_a_quality
            || words.starts_in(thing.words.start, words.classes.formal_negator)
            || !words.holds(thing.words.clone(), |role| role.is_verbal() || role.is_person())
                && (slot.is_an_attitude()
                    && (frame.link.is_empty() || words.pos(thing.words.end - 1) != Pos::Noun)
                    && !words.holds(s.lead(), |role| role == Role::Copula)
                    && !words.has(s.lead(), words.classes.intensifier)
                    || is_cleft);
        let names_a_sort = index == last && frame.tail.is_empty() && (slot.spec.task && !is_stressed || is_a_quality);
        let is_closed = words.role(frame.object.end) == Role::De && words.role(thing.words.end - 1) != Role::De;
        line.push(Joint(if names_a_sort && is_closed { OF } else { "" }));
        line.extend((index == last || words.holds(frame.tail.clone(), Role::is_value)).then_some(Tail));
        finished(s, s.draft(slot, thing, line))
    });
    drafts.collect()
}

/// The object is a sum or a measure. A count or a length of time says too little.
fn verb_amount<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_habitual = words.spells(s.lead(), words.classes.usual);
    let is_a_measure =
        |value: &&Entity| value.kind == EntityKind::Money || value.kind == EntityKind::Quantity && is_habitual;
    let amount = words
        .entity(frame.tail.start)
        .filter(is_a_measure)
        .filter(|_| frame.object.is_empty() && frame.topic.is_empty() && !frame.tail.is_empty());
    let slot = amount.and(verb(s)).filter(|slot| !slot.changes() && !slot.spec.seeks && !slot.is_health());
    let object = Phrase::bare(frame.tail.start..frame.tail.start + 1);
    slot.map(|slot| s.draft(slot, object, [Lead, Verb, Said(frame.link.clone()), Tail])).into_iter().collect()
}

fn news_of_a_thing<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    // A bare 发货没有 asks.
    let is_awaited = frame.negated()
        && frame.modal.is_none()
        && (words.role(frame.verb.start) == Role::Verb || frame.verb.len() > 1)
        && words.has(frame.tokens.clone(), words.classes.not_yet);
    let is_news = frame.object.is_empty()
        && frame.goal.is_empty()
        && s.owns_topic()
        && (s.is_done() && !frame.negated() || is_awaited || frame.passive);
    let is_ordered = words.has(frame.tail.end..frame.tokens.end, words.classes.suggesting);
    let Some(slot) = verb(s).filter(|slot| {
        let is_an_errand = slot.spec.task && s.has_a_circumstance();
        is_news
            && !is_ordered
            && !is_an_errand
            && (!slot.takes(Object::Destination) || words.leads_to_a_value(frame.verb.start))
            && !slot.spec.placed
            && !slot.spec.counted
            && slot.denied.is_none()
            && !slot.takes(Object::About)
    }) else {
        return Vec::new();
    };
    let is_an_act = (slot.spec.task || slot.spec.change != Change::States)
        && !words.is(frame.verb.start, words.classes.needs_object);
    let slot = if is_an_act { slot } else { words.slot(s.builtin().state) };
    let things = words.phrases(frame.topic.clone()).into_iter();
    things
        .filter_map(|thing| {
            finished(s, s.draft(slot, thing.clone(), [Owned(thing.words), Lead, Said(frame.verb.clone()), Tail]))
        })
        .collect()
}

fn object_first<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Some(slot) =
        verb(s).filter(|slot| frame.object.is_empty() && frame.goal.is_empty() && !slot.takes(Object::About))
    else {
        return Vec::new();
    };
    // 乐队来了 orders nothing, as 猫粮来两袋 does.
    if words.is(frame.verb.start, words.classes.needs_its_kind) && !words.holds(frame.tail.clone(), Role::is_value) {
        return Vec::new();
    }
    // 设成 needs its new value.
    if slot.spec.placed
        && words.leads_to_a_value(frame.verb.end - 1)
        && !words.holds(frame.tail.clone(), Role::is_value)
    {
        return Vec::new();
    }
    // 优甲乐吃了三年了
    let has_gone_on = words.entity(frame.tail.start).is_some_and(|it| it.kind == EntityKind::Duration)
        && words.role(frame.tail.end.wrapping_sub(1)) == Role::Aspect;
    // With no mark, the noun may as well be the one who acts: 男方同意了.
    let is_acted_on = |thing: &Phrase| match frame.marker {
        Marker::Disposal | Marker::Fronted => true,
        Marker::About => false,
        Marker::None => {
            let is_somebody =
                words.ends_in(thing.words.end - 1, words.classes.person_ending) && !words.belongs(thing.words.end - 1);
            let is_ordered = s.handed_over(slot, thing).spec.task
                && (!s.is_done()
                    || slot.spec.seeks
                    || slot.spec.placed
                    || slot.spec.counted
                    || slot.denied.is_some()
                    || words.belongs(thing.words.end - 1)
                    || s.handed_over(slot, thing).is_health() && has_gone_on);
            // 上课跟不上 says when, and not what.
            if slot.spec.counted
                && thing.words.len() == 1
                && words.role(thing.words.start).is_verbal()
                && words.term(&thing.words).is_none()
            {
                return false;
            }
            let is_liked = slot.takes(Object::Activity) && s.thread.follows_a_fact;
            let is_a_thing = !is_somebody
                && !words.is(thing.words.end - 1, words.classes.body_part)
                && !s.has_a_circumstance()
                && !frame.passive;
            // 邮政不送 and 妖怪别跑 deny something of the noun, where 延保不买了 declines it.
            let is_declined = frame.negated() && !slot.spec.needs_subject;
            let is_its_doing = is_declined
                && frame.subject.is_none()
                && frame.modal.is_none()
                && !(slot.spec.seeks || slot.spec.counted || slot.denied.is_some())
                && slot.spec.change == Change::States
                && !words.has_role(frame.tokens.clone(), Role::Aspect)
                && !words.belongs(thing.words.end - 1);
            // 请管理员帮忙改一下
            let is_the_one_asked = is_somebody && words.before(thing.words.start) == Role::Please;
            // The son of 儿子房间的灯关了 switches nothing.
            let is_theirs = slot.spec.placed && s.is_anothers() && words.has_role(frame.topic.clone(), Role::De);
            frame.requested && !s.has_a_circumstance() && !is_the_one_asked
                || is_a_thing && !is_its_doing && !is_theirs && (is_ordered || is_liked || is_declined)
        }
    };
    let things = words.phrases(frame.topic.clone()).into_iter().filter(is_acted_on);
    let drafts = things.filter_map(|thing| {
        // 明天那个 names an earlier thing by its time alone.
        let is_a_time = thing.words.clone().all(|at| words.role(at) == Role::Time);
        let object = if is_a_time { Phrase::bare(thing.words.end..thing.words.end) } else { thing.clone() };
        // The 在 of 笔试安排在周三 leads to the day.
        let is_led_on = words.role(frame.verb.end - 1) == Role::At || words.leads_to_a_value(frame.verb.end - 1);
        let line = if is_led_on && words.holds(frame.tail.clone(), |role| role != Role::Aspect) {
            vec![Owned(thing.words), Lead, Said(frame.verb.clone()), Tail]
        } else if words.role(frame.tail.start).is_value() && !frame.tail.is_empty() && frame.marker != Marker::Disposal
        {
            // A figure stays beside its verb: 门票买三张.
            vec![Said(thing.words), Lead, Verb, Tail]
        } else {
            vec![Lead, Verb, Said(frame.link.clone()), Said(thing.words), Joint(if is_a_time { OF } else { "" }), Tail]
        };
        finished(s, s.draft(slot, object, line)).filter(|_| !is_a_time || slot.spec.change != Change::States)
    });
    drafts.collect()
}

fn verb_alone<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Some(slot) = verb(s).filter(|_| frame.object.is_empty() && frame.goal.is_empty() && frame.topic.is_empty())
    else {
        return Vec::new();
    };
    let nothing = Phrase::bare(frame.verb.start..frame.verb.start);
    let device = s.thread.device.map(|at| Phrase::bare(at..at + 1)).filter(|thing| {
        if words.parsed.words(thing.head.clone()).is_device(thing.head.start) {
            s.handed_over(slot, thing).spec.placed
        } else {
            slot.spec.counted
        }
    });
    let is_given_up =
        frame.negated() && words.has(frame.verb.start..frame.tokens.end, words.classes.done) && !slot.spec.stative;
    let stands_alone = slot.takes(Object::Optional)
        || slot.takes(Object::Clause) && slot.spec.task
        || slot.changes() && frame.negated();
    let stands_alone = stands_alone && !words.is(frame.verb.start, words.classes.step);
    let is_meant = frame.subject.is_some()
        || frame.requested
        || s.wishes()
        || s.is_done()
        || frame.negated()
        || !frame.tail.is_empty()
        || frame.verb.start > frame.tokens.start
        || slot.spec.task && !slot.is_health();
    if let Some(device) = device {
        return finished(s, s.draft(slot, device.clone(), [Lead, Verb, Said(device.words)])).into_iter().collect();
    }
    // A verb such as 退货 is its own object.
    let object = if slot.spec.change == Change::States {
        Phrase::bare(frame.verb.start..frame.verb.start + 1)
    } else {
        nothing.clone()
    };
    let is_whole = stands_alone && is_meant && (words.len(frame.verb.start) > 1 || frame.passive);
    let whole = is_whole
        .then(|| finished(s, Draft { item: Some("".into()), ..s.draft(slot, object, [Lead, Verb, Tail]) }))
        .flatten();
    // 没用了 and 不能用了 say how a thing is, and give nothing up.
    let is_chosen =
        slot.shelf() != NEED || !words.has(s.lead(), words.classes.not_yet) && !words.has_role(s.lead(), Role::Can);
    let awaits_object =
        is_given_up && is_chosen && slot.spec.change == Change::States || slot.spec.placed && !slot.changes();
    whole
        .into_iter()
        .chain(awaits_object.then(|| Draft { awaits_object, ..s.draft(slot, nothing, [Lead, Verb]) }))
        .collect()
}
