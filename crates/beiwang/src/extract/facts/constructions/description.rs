//! Who someone is, where they are, and the values of their attributes.

use super::Construction;
use crate::EntityKind;
use crate::extract::facts::draft::Part::{Joint, Lead, Owned, Said, Tail};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::passage::Placed;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::AGE;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::render::joints::{HOME, IS, IS_NOT, OF, REQUIRES};

const MAX_OWNER_TOKENS: usize = 3;
const SELF_NAME: &str = "self_name";

pub(super) const ALL: &[Construction] = &[
    Construction {
        name: "pack.rule",
        read: pack_rule,
        matches: &[("我女儿叫朵朵", "用户的女儿叫朵朵"), ("阿司匹林停了", "用户的阿司匹林停了")],
        ignores: &["我妈在我七岁那年抛弃了我", "28岁的人适合买什么"],
    },
    Construction {
        name: "description.attribute",
        read: attribute,
        matches: &[("预算五千", "用户的预算是五千"), ("想找家餐馆，人均100以内", "用户要求人均100以内")],
        ignores: &["预算5000元的话够吗", "门票是80元"],
    },
    Construction {
        name: "description.identity",
        read: identity,
        matches: &[("我是一名音频工程师", "用户是音频工程师"), ("我不是学生，是老师", "用户是老师")],
        ignores: &["我家的是平房", "我真是个废物", "我害怕是心衰", "我是住在苏州对吗"],
    },
    Construction {
        name: "description.value_of_a_thing",
        read: value_of_a_thing,
        matches: &[("李四的合同编号为HT2024-087", "用户李四的合同编号是HT2024-087")],
        ignores: &["我的意思是算了", "地球是圆的"],
    },
    Construction {
        name: "description.kind_of_a_thing",
        read: kind_of_a_thing,
        matches: &[("我的车是特斯拉", "用户的车是特斯拉"), ("我家猫是英短", "用户的猫是英短")],
        ignores: &["我的车是借的", "我的车是个问题", "他们的车是特斯拉", "我的车是不是特斯拉"],
    },
    Construction {
        name: "description.day_of",
        read: day_of,
        matches: &[("明天是我妈生日", "用户的妈妈的生日是6月16日")],
        ignores: &["明天是你生日"],
    },
    Construction {
        name: "description.age_in_months",
        read: age_in_months,
        matches: &[("宝宝刚满八个月", "用户的宝宝刚满八个月"), ("19个月女宝", "用户的宝宝19个月")],
        ignores: &["宝宝三天了", "我八个月了"],
    },
    Construction {
        name: "description.whereabouts",
        read: whereabouts,
        matches: &[("我在乌鲁木齐", "用户在乌鲁木齐")],
        ignores: &["我在想", "故宫在北京"],
    },
];

fn pack_rule<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Predicate::Rule(name, spec) = frame.predicate else { return Vec::new() };
    let Some(slot) = words.parsed.grammar.slots.named(&spec.slot).map(|id| words.slot(id)) else { return Vec::new() };
    let is_of_a_part = frame.topic.clone().all(|at| {
        words.is(at, words.classes.child) && slot.is_health()
            || words.belongs(at) && !slot.spec.needs_subject && !slot.is_health()
    });
    // The trade in 我家是开饭店的 need not be the speaker's.
    let is_the_familys = slot.action() == "occupation" && is_of_the_home(s);
    // In 我妈叫我起床 nobody orders a reminder.
    if !is_of_a_part || is_the_familys || s.is_anothers() && slot.spec.plan && slot.spec.say.is_some() {
        return Vec::new();
    }
    let said = match slot.spec.say.as_deref().filter(|_| !frame.negated()) {
        Some(say) => [Joint(say), Said(frame.object.clone())],
        None if words.role(frame.verb.start) == Role::Attribute || spec.denies && slot.spec.task => {
            // The line has no place for the 我 of 阿司匹林我已经停了.
            let speaker = frame.verb.clone().find(|&at| words.role(at) == Role::Speaker).unwrap_or(frame.verb.end);
            [Owned(frame.verb.start..speaker), Said(frame.verb.end.min(speaker + 1)..frame.verb.end)]
        }
        None => {
            let last = frame.verb.clone().rfind(|&at| words.role(at) != Role::Particle);
            [super::term::body_part(s), Said(frame.verb.start..last.map_or(frame.verb.end, |last| last + 1))]
        }
    };
    // In 70岁了一周没吃饭 the week is no part of the age.
    let (is_a_figure, next) = (slot.spec.expects == Some(EntityKind::Quantity), frame.tail.start);
    let tail = if is_a_figure && words.entity(next).is_some_and(|it| it.kind == EntityKind::Quantity) {
        Said(0..0)
    } else if is_a_figure && words.role(next) == Role::Aspect && !frame.tail.is_empty() {
        Said(next..next + 1)
    } else {
        Tail
    };
    let mut draft = s.draft(slot, Phrase::bare(frame.object.clone()), [Lead].into_iter().chain(said).chain([tail]));
    draft.negated ^= spec.denies || super::term::is_over(s);
    let item = spec.item.clone();
    vec![Draft { rule: Some(name), attribute: spec.attribute.as_deref(), item, ..draft }]
}

fn attribute<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Predicate::Attribute(id) = frame.predicate else { return Vec::new() };
    let mut slot = words.slot(id);
    let owner = if frame.topic.is_empty() { frame.verb.start..frame.verb.start } else { frame.topic.clone() };
    let name = owner.start..frame.verb.end;
    let is_changed = frame.link.clone().any(|at| words.verb(at).is_some_and(Slot::changes));
    let is_bounded = frame
        .object
        .clone()
        .filter_map(|at| words.entity(at))
        .any(|value| value.min() != value.max() && (owner.is_empty() || value.min().and(value.max()).is_none()));
    let is_required = slot.spec.requirement && (s.passage.seeks || s.wishes() || is_bounded || is_changed);
    // 房产证名字 is not the speaker's name.
    let is_of_a_thing = !owner.is_empty() && slot.spec.lasting || slot.spec.requirement && !is_required;
    let is_owned = frame.subject.is_some() || owner.clone().last().is_some_and(|at| words.belongs(at));
    // The owner is a name that stands right before the attribute: 手机预算, 装修的预算.
    let is_a_name = owner.clone().last().is_none_or(|last| {
        let is_short =
            owner.len() <= MAX_OWNER_TOKENS || words.role(last) == Role::De || words.has_role(owner.clone(), Role::De);
        let is_a_profile = words.spells(owner.clone(), words.classes.of_age);
        is_short
            && !is_a_profile
            && words.role(last) != Role::Adjective
            && owner.end == frame.verb.start
            && !slot.is_health()
    });
    // 心率快110 gives no plain reading.
    let is_qualified = slot.is_health()
        && frame.link.clone().any(|at| words.role(at) == Role::Adverb && !words.is(at, words.classes.idle_adverb));
    // 体重想减到100斤 is an aim, where 预算要控制在五千 is the budget.
    let is_an_aim =
        !slot.spec.per_thing && words.holds(frame.link.clone(), |role| matches!(role, Role::Want | Role::Can));
    // 房贷还有十年 gives what is left of it, and no sum.
    let is_a_remainder = slot.spec.expects == Some(EntityKind::Money)
        && words.spells(frame.link.clone(), words.classes.additive)
        && words
            .entity(frame.object.start)
            .is_some_and(|it| it.kind != EntityKind::Money && it.unit().is_some() || it.kind == EntityKind::Duration);
    // 名字有三个字 counts its parts.
    let is_counted = slot.spec.expects.is_none()
        && frame.link.clone().any(|at| words.verb(at).is_some_and(|verb| verb.id == s.builtin().have))
        && (words.role(frame.object.start).is_value() || words.is_number(frame.object.start))
        && slot.spec.lasting;
    // 名字是妈妈取的 tells how it came about.
    let is_a_story = words.before(frame.object.end).is_verbal()
        && words.role(frame.object.end) == Role::De
        && words.role(frame.object.start).is_person();
    // In 热水器是海尔的，型号EC6002 it is the heater's.
    let is_of_the_last_topic = slot.shelf() == "model"
        && owner.is_empty()
        && frame.subject.is_none()
        && s.neighbour(-1).is_some_and(|it| !it.frame.topic.is_empty());
    let is_no_value = is_of_the_last_topic || is_a_story || is_counted || is_qualified || is_an_aim || is_a_remainder;
    if is_of_a_thing && !is_owned || !is_a_name || is_no_value || frame.marker == Marker::Fronted {
        return Vec::new();
    }
    slot = if is_of_a_thing { words.slot(s.builtin().state) } else { slot };
    let is_kept = |&at: &usize| {
        words.role(at).is_adverbial() && words.role(at) != Role::Space && !words.is(at, words.classes.idle_adverb)
    };
    let things =
        if slot.spec.single || is_of_a_thing { Default::default() } else { words.phrases(frame.object.clone()) };
    let things = if things.len() > 1 { things } else { smallvec::smallvec![Phrase::bare(frame.object.clone())] };
    let drafts = things.into_iter().map(|thing| {
        let line = if is_required { [Joint(REQUIRES), Said(name.clone())] } else { [Lead, Owned(name.clone())] };
        let mut draft = s.draft(slot, thing.clone(), line);
        if is_of_a_thing && owner.is_empty() && is_of_the_home(s) {
            draft.line.insert(0, Joint(HOME));
        }
        draft.line.extend(frame.link.clone().filter(is_kept).map(|at| Said(at..at + 1)));
        let place = frame.link.clone().rfind(|&at| words.is(at, words.classes.located));
        let link = match place.filter(|_| slot.takes(Object::Place)) {
            _ if frame.negated() => Joint(IS_NOT),
            // A bound is a predicate already: 别超过四千.
            _ if is_required || words.starts_in(thing.words.start, words.classes.negator) => Joint(""),
            Some(at) => Said(at..at + 1),
            None => Joint(IS),
        };
        draft.line.extend([link, Said(thing.words), Tail]);
        let start = name.clone().rfind(|&at| words.role(at) == Role::De).map_or(name.start, |de| de + 1);
        (draft.attribute, draft.action) =
            (Some(words.said(&(start..name.end))), Some(if is_changed { "modify" } else { "be" }));
        draft.subject = is_required.then_some(Person::Speaker);
        if is_of_a_thing {
            (draft.shelf, draft.item) = (Some(name.clone().map(|at| words.folded(at)).collect()), Some("".into()));
        } else if slot.spec.expects.is_some() {
            // 房租 and 房贷 share a slot, and each has one value.
            draft.item = Some(words.folded(frame.verb.start).into());
        }
        draft
    });
    drafts.collect()
}

/// Whether its subject is 我家.
fn is_of_the_home(s: &Statement) -> bool {
    s.frame.subject == Some(Person::Speaker)
        && s.words.ends_in(s.frame.subject_words.end - 1, s.words.classes.household)
}

fn is_copula(s: &Statement) -> bool {
    s.verb().is_some() && s.words.role(s.frame.verb.start) == Role::Copula
}

pub(super) fn is_a_kind_of_person(s: &Statement, kind: &Phrase) -> bool {
    let words = &s.words;
    // 患者是我父亲 says who is meant, and nothing of anybody.
    let is_meant = words.role(s.frame.object.start) == Role::Speaker;
    !is_meant
        && kind.head.clone().last().is_some_and(|at| {
            let is_a_name = words.role(at) == Role::Person && kind.words.len() == 1;
            let is_described = kind.words.len() > 1 || words.len(at) > 1;
            is_a_name
                || words.role(at) == Role::Kin
                || words.pos(at) == Pos::Latin
                    && words.len(at) > 1
                    && !words.is_number(at)
                    && !words.has_role(kind.words.clone(), Role::Place)
                || is_described
                    && words.ends_in(at, words.classes.person_ending)
                    && (words.len(at) == 1 || !words.is(at, words.classes.vague))
        })
}

fn identity<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let Some(be) = s.verb().filter(|_| is_copula(s) && frame.topic.is_empty()) else { return Vec::new() };
    let drafts = words.phrases(frame.object.clone()).into_iter().filter_map(|kind| {
        let slot = s.handed_over(be, &kind);
        let verb = slot.spec.link.as_deref().filter(|_| !frame.negated()).or(slot.spec.say.as_deref()).unwrap_or(IS);
        // In 我是在家生的 the 是 only stresses a verb.
        let is_stressed = words.role(frame.object.end) == Role::De;
        let is_a_kind = slot.id != be.id || is_a_kind_of_person(s, &kind) && !is_stressed;
        // 是离异的 needs its 的, and 是双鱼座的 does not.
        let closing = Joint(if is_stressed && slot.spec.say.is_none() && !slot.is_health() { OF } else { "" });
        // In 又不是我结婚 it stresses who does it.
        let is_a_clause = frame.subject.is_none() && words.role(frame.object.start) == Role::Speaker;
        // 我是张三什么人 asks.
        let (all, next) = (&s.passage.words, frame.object.end);
        let is_asked = all.role(next) == Role::Interrogative && all.is(next + 1, all.classes.self_noun);
        // 我是郭涛 answers a question for the name, but may be a jest, and so replaces none.
        let shelf = (kind.words.len() == 1 && words.role(kind.words.start) == Role::Person).then(|| SELF_NAME.into());
        (is_a_kind && !is_a_clause && !is_asked).then(|| Draft {
            shelf,
            ..s.draft(slot, kind.clone(), [Lead, Joint(verb), Said(kind.words), closing, Tail])
        })
    });
    drafts.collect()
}

fn value_of_a_thing<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_a_value = |at: usize| {
        words.role(at).is_value()
            || words.is_number(at)
            || matches!(words.pos(at), Pos::Latin | Pos::Entity(EntityKind::Id, _))
    };
    if !is_copula(s)
        || !s.owns_topic()
        || frame.subject.is_none() && !words.is(frame.topic.end - 1, words.classes.belonging) && frame.topic.len() == 1
        || !frame.object.clone().any(is_a_value)
        || words.is(frame.topic.end - 1, words.classes.vague) && frame.topic.len() == 1
    {
        return Vec::new();
    }
    let line = [Owned(frame.topic.clone()), Lead, Joint(IS), Said(frame.object.clone()), Tail];
    let draft = s.draft(words.slot(s.builtin().state), Phrase::bare(frame.object.clone()), line);
    let shelf = Some(frame.topic.clone().map(|at| words.folded(at)).collect());
    vec![Draft { action: Some("be"), attribute: Some(words.said(&frame.topic)), shelf, item: Some("".into()), ..draft }]
}

/// The make of something that the speaker owns, or the breed of their pet.
fn kind_of_a_thing<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let (owner, kind) = (frame.subject_words.clone(), frame.object.clone());
    let is_a = |class| !kind.is_empty() && words.is(kind.end - 1, class);
    let is_a_make = kind.len() == 1 && words.entity(kind.start).is_some_and(|name| name.kind == EntityKind::Org)
        || kind.len() <= 2
            && words
                .parsed
                .hits
                .exact(words.chars(&kind).start, words.chars(&kind).end)
                .is_some_and(|it| it.is(classes.make));
    let said = match frame.topic.len() {
        _ if !is_copula(s) || words.role(owner.start) != Role::Speaker || frame.negated() => return Vec::new(),
        0 if words.is(owner.end - 1, classes.pet) && is_a(classes.pet) => Said(0..0),
        1 if s.owns_topic()
            && (words.ends_in(frame.topic.start, classes.belonging) || words.is_device(frame.topic.start))
            && is_a_make =>
        {
            Owned(frame.topic.clone())
        }
        _ => return Vec::new(),
    };
    let line =
        [said, Lead, Joint(IS), Said(kind.clone()), Joint(if words.role(kind.end) == Role::De { OF } else { "" })];
    let draft = s.draft(words.slot(s.builtin().make), Phrase::bare(kind), line);
    let thing = if frame.topic.is_empty() { owner.end - 1 } else { frame.topic.start };
    let (shelf, attribute) = (Some(words.folded(thing).into()), Some(words.said(&(thing..thing + 1))));
    vec![Draft { action: Some("be"), attribute, shelf, item: Some("".into()), ..draft }]
}

/// The day comes first: 下周二是我妈生日.
fn day_of<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let day = words.skip(frame.tokens.start, Role::is_idle);
    let who = words.skip(day + 1, |role| role.is_adverbial() || role == Role::Copula);
    let read = || {
        (words.role(day) == Role::Time).then_some(())?;
        let (person, end) = words.person(who)?;
        let name = end + usize::from(words.role(end) == Role::De);
        let slot = words
            .attribute(name)
            .filter(|slot| slot.spec.expects == Some(EntityKind::Time) && words.ends_at(name + 1))?;
        let draft = s.mention(
            slot,
            Phrase::bare(day..day + 1),
            day..name + 1,
            [Owned(name..name + 1), Joint(IS), Said(day..day + 1)],
        );
        Some(Draft {
            subject: Some(person),
            action: Some("be"),
            attribute: Some(words.said(&(name..name + 1))),
            ..draft
        })
    };
    read().into_iter().collect()
}

fn age_in_months<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let read = || {
        let slot = words.slot(words.parsed.grammar.slots.named(AGE)?);
        let age = frame
            .tokens
            .clone()
            .find(|&at| words.role(at) == Role::Amount && words.spells(at..at + 1, classes.months))?;
        let child = frame.tokens.clone().find(|&at| words.is(at, classes.child) && words.role(at) == Role::Kin)?;
        let is_idle = |at: usize| {
            words.is(at, classes.idle_adverb)
                || words.is(at, classes.reaching)
                || words.role(at).is_idle()
                || matches!(words.role(at), Role::Speaker | Role::De | Role::Aspect | Role::Amount)
        };
        words.run.clone().all(|at| at == child || is_idle(at)).then_some(())?;
        // 三周八个月 starts with its years.
        let start =
            age - usize::from(words.is(age.wrapping_sub(1), classes.reaching) || words.before(age) == Role::Amount);
        let draft = s.mention(
            slot,
            Phrase::bare(age - usize::from(words.before(age) == Role::Amount)..age + 1),
            frame.tokens.clone(),
            [Said(start..words.skip(age, |role| role == Role::Amount))],
        );
        Some(Draft { subject: Some(Person::Relation(child..child + 1)), ..draft })
    };
    read().into_iter().collect()
}

fn whereabouts<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    let is_a_district = is_of_the_home(s)
        && words.chars(&frame.place).len() > 1
        && words.ends_in(frame.place.end - 1, words.classes.region_suffix);
    let is_a_place = (is_a_district || frame.place.clone().all(|at| words.role(at) == Role::Place))
        && words.is(frame.place.start.wrapping_sub(1), words.classes.located);
    // In 我买了套房，在昆山 it is the flat that is there.
    let gets_a_thing = |before: &Placed| match before.frame.predicate {
        Predicate::Verb(id) => words.slot(id).spec.seeks || id == s.builtin().have,
        _ => false,
    };
    let is_someones = frame.topic.clone().all(|at| words.is(at, words.classes.self_noun))
        && (frame.subject.is_some() || s.thread.agent.is_some() && !s.neighbour(-1).is_some_and(gets_a_thing));
    let is_stated = matches!(frame.predicate, Predicate::Located) && is_a_place && is_someones;
    // 我家在武汉 does not say where the speaker is.
    let home = words.parsed.grammar.slots.named("home").filter(|_| is_of_the_home(s));
    let line = [Joint(if home.is_some() { HOME } else { "" }), Lead];
    is_stated
        .then(|| s.draft(words.slot(home.unwrap_or(s.builtin().state)), Phrase::bare(frame.place.clone()), line))
        .into_iter()
        .collect()
}
