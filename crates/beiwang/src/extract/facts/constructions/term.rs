//! Words that state a fact with no verb: symptoms, faults, circumstances, and the topics of questions.

use super::Construction;
use crate::extract::facts::draft::Part::{self, Joint, Lead, Owned, Said, Tail};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::parse::Mood;
use crate::parse::frame::{MAX_CLAUSE_TOKENS, Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::words::Run;

const MAX_CIRCUMSTANCE_CHARS: usize = 12;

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
    Construction {
        name: "term.symptom_in_passing",
        read: symptom_in_passing,
        matches: &[("宝宝老喊肚子痛不肯下地", "用户的宝宝肚子痛")],
        ignores: &["给宝宝买点药预防咳嗽", "宝宝没见怎么咳嗽", "咳嗽药放哪了", "别人一靠近就打喷嚏躲开"],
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
            !is_whole
                && matches!(words.role(at), Role::Noun | Role::Person | Role::Place)
                && !words.is(at, classes.briefly)
        };
        let start = goes_on.or((frame.tokens.start..at).rev().take_while(is_of_its_name).last()).unwrap_or(at);
        // 你会英语吗 asks about the listener.
        let is_of_the_listener = slot.spec.counted && words.has_role(words.run.start..at, Role::Addressee) && !inquires;
        if !is_of_the_listener && (is_whole || words.chars(&(start..at + 1)).len() > 2) {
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
fn link<'p>(s: &Statement<'_, 'p>, slot: &'p Slot, run: &Run) -> Part<'p> {
    let (words, classes) = (&s.words, s.words.classes);
    let is_a_noun = (slot.spec.lasting || words.ends_in(run.end - 1, classes.ailment_noun))
        && !words.starts_in(run.start, classes.ailment_verb);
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

/// One character makes no sentence, so 吐 is written 呕吐.
fn in_full<'p>(s: &Statement<'_, 'p>, slot: &'p Slot, run: &Run) -> Part<'p> {
    let name = s.words.term(run).filter(|_| s.words.chars(run).len() == 1).and_then(|word| slot.term(word));
    name.map_or(Said(run.clone()), Joint)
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
    let is_of_a_part = |at: usize| {
        words.is(at, classes.body_part)
            || words.is(at, classes.locative) && at > frame.topic.start
            || words.is(at, classes.child) && frame.topic.len() == 1
    };
    if !matches!(frame.predicate, Predicate::Term) || !frame.topic.clone().all(is_of_a_part) {
        return Vec::new();
    }
    let has_an_outcome = frame
        .tail
        .clone()
        .any(|at| [classes.flaw, classes.recovered, classes.recurs].iter().any(|&class| words.is(at, class)));
    let drafts = frame.verb.clone().filter_map(|at| {
        let slot = words
            .stated_alone(at)
            .filter(|slot| !slot.takes(Object::Owner) && (frame.topic.is_empty() || slot.is_health()))?;
        // 求天秤座 and 金牛座和白羊座 say of nobody what they are.
        let has_a_rival =
            frame.verb.clone().any(|other| other != at && words.stated_alone(other).is_some_and(|it| it.id == slot.id));
        (slot.spec.say.is_none() || frame.modal.is_none() && !frame.passive && !(slot.spec.single && has_a_rival))
            .then_some(())?;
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
                if (frame.topic.is_empty() || !slot.spec.lasting) && !words.has(s.lead(), classes.somewhat) {
                    link
                } else {
                    Joint("")
                },
                Said(term.clone()),
            ],
        };
        let mut draft = s.draft(slot, Phrase::bare(term), line);
        // 患有 takes no bare 了.
        let has_a_tail = !is_a_noun
            || !slot.spec.lasting
            || frame.negated()
            || words.holds(frame.tail.clone(), |role| role != Role::Aspect);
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
    let is_owned = time == start || words.belongs(time - 1) || frame.subject.is_some();
    let is_a_name = (name..last).all(|at| words.role(at) == Role::Noun) && time < last;
    if words.role(time) != Role::Time
        || !is_owned
        || !is_a_name
        || s.beside(-1).is_some()
        || !s.passage.is_chat && frame.subject.is_none()
    {
        return Vec::new();
    }
    let line = [if time == start { Said(0..0) } else { Owned(start..time) }, Said(time..last + 1)];
    let object = Phrase::bare(if time == start { name..last + 1 } else { start..time });
    let draft = s.mention(words.slot(s.builtin().event), object, frame.tokens.clone(), line);
    vec![Draft { subject: Some(frame.subject.clone().unwrap_or(Person::Speaker)), ..draft }]
}

/// A symptom in a clause that is not read whole, where nothing near it could deny it or make it another's.
fn symptom_in_passing<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let is_a_symptom = |slot: &&Slot| slot.is_health() && slot.is_stated_alone() && !slot.spec.lasting;
    let has_a_patient = s.thread.patient.is_some()
        || frame.subject.is_some()
        || words.has(frame.tokens.clone(), classes.child)
        || s.passage.is_plain() && !s.passage.asks;
    if !has_a_patient || s.may_be_denied() || words.run.len() > MAX_CLAUSE_TOKENS {
        return Vec::new();
    }
    let matches =
        if matches!(frame.predicate, Predicate::Rule(..)) || !words.has(frame.tokens.clone(), classes.body_part) {
            Default::default()
        } else {
            words.rule_matches()
        };
    let by_rule = matches.iter().filter(|found| frame.tokens.contains(&found.run.start) && !found.spec.denies);
    let by_rule = by_rule
        .filter_map(|found| Some((words.slot(words.parsed.grammar.slots.named(&found.spec.slot)?), found.run.clone())));
    let terms = frame
        .tokens
        .clone()
        .filter(|&at| words.role(at) == Role::Term && !matches.iter().any(|found| found.run.contains(&at)));
    let found = terms
        .filter_map(|at| {
            Some((words.stated_alone(at)?, at - usize::from(words.is(at.wrapping_sub(1), classes.body_part))..at + 1))
        })
        .chain(by_rule);
    let found = found.chain(signs(s).into_iter().map(|run| (words.slot(s.builtin().symptom), run)));
    let mut told = Vec::<Run>::new();
    let mut is_new = |run: &Run| {
        let is_new = told.iter().all(|other| other.end <= run.start || run.end <= other.start);
        told.push(run.clone());
        is_new
    };
    let found = found.filter(|(_, run)| is_new(run));
    let drafts = found.filter(|(slot, run)| is_a_symptom(slot) && is_plainly_had(s, run)).filter_map(|(slot, run)| {
        let term =
            if words.role(run.end - 1) == Role::Term && run.len() == 2 { run.end - 1..run.end } else { run.clone() };
        let line = match circumstances(s, &run) {
            Some(lead) => vec![Said(lead.start..run.end)],
            None if is_triggered(s, &run) => return None,
            None => vec![
                Said(time_of(s, &run).map_or(0..0, |at| at..at + 1)),
                Said(run.start..term.start),
                link(s, slot, &term),
                in_full(s, slot, &term),
            ],
        };
        Some(s.mention(slot, Phrase::bare(term), run, line))
    });
    drafts.collect()
}

/// 打青霉素会休克 and 走快了就心慌 hold only with their cause.
fn is_triggered(s: &Statement, symptom: &Run) -> bool {
    let (words, classes, start) = (&s.words, s.words.classes, s.words.run.start);
    (start..symptom.start).any(|at| {
        let has_a_cause = words.holds(start..at, |role| role.is_verbal() || role == Role::Adjective)
            || words.spells(start..at, classes.as_soon_as);
        words.is(at, classes.prone) && has_a_cause && !words.has_role(start..at, Role::Time)
    })
}

/// The few words before a symptom that say where it is or what brings it on: 嘴里, 爬两层楼就.
fn circumstances(s: &Statement, symptom: &Run) -> Option<Run> {
    let (words, classes) = (&s.words, s.words.classes);
    let is_someone = |&at: &usize| words.role(at).is_person() || words.is(at, classes.child);
    let after_subject = (words.run.start..symptom.start).rfind(is_someone).map_or(words.run.start, |at| at + 1);
    let is_idle = |&at: &usize| words.role(at).is_idle() || words.is(at, classes.idle_adverb);
    let lead = (after_subject..symptom.start).find(|at| !is_idle(at))?..symptom.start;
    let is_plain = |at: usize| match words.role(at) {
        Role::Noun | Role::Verb | Role::UnlistedVerb | Role::Term | Role::Habit | Role::Adverb => true,
        Role::Adjective | Role::Amount | Role::Determiner | Role::Can | Role::Aspect | Role::Coordinator => {
            at > lead.start
        }
        _ => false,
    };
    let is_placed = words.spells(lead.start..lead.start + 1, classes.body_part);
    let opens =
        words.skip(words.run.start, |role| role.is_idle() || role.is_adverbial() || role.is_person()) >= after_subject;
    ((is_placed || is_triggered(s, symptom))
        && opens
        && words.chars(&lead).len() <= MAX_CIRCUMSTANCE_CHARS
        && lead.clone().all(is_plain))
    .then_some(lead)
}

/// The word that says when the symptom was had. One that opens its clause is of the day before it: 昨天发烧，精神差.
fn time_of(s: &Statement, symptom: &Run) -> Option<usize> {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let is_a_day =
        |&at: &usize| words.role(at) == Role::Time && s.is_a_known_day(at) && words.before(at) != Role::Habit;
    let is_a_habit = |&at: &usize| {
        let is_listed = words.is(at, classes.steadily) || words.is(at, classes.usual);
        is_listed && words.role(at) == Role::Habit && words.before(at) != Role::Time && words.len(at) > 1
    };
    let before = s.neighbour(-1).filter(|_| symptom.start == s.frame.tokens.start);
    let own = (s.frame.tokens.start..symptom.start).rfind(|at| is_a_day(at) || is_a_habit(at));
    own.or_else(|| before?.frame.tokens.clone().rfind(|&at| words.role(at) == Role::Time).filter(is_a_day))
}

/// Words such as 哭闹 and 红点, which are symptoms only of someone who is known to be a patient.
fn signs(s: &Statement) -> Vec<Run> {
    let (words, frame) = (&s.words, s.frame);
    let is_ill = s.passage.tells_of_illness
        && (s.thread.patient_is_known || words.has(frame.tokens.clone(), words.classes.child));
    let chars = words.chars(&frame.tokens);
    let hits = words
        .parsed
        .hits
        .within(chars.clone())
        .iter()
        .filter(|hit| is_ill && hit.end <= chars.end && hit.word.is(words.classes.sign));
    let mut runs: Vec<Run> = hits
        .map(|hit| (hit, words.run_of(hit.start..hit.end)))
        // One more character may be a suffix (红点子), unless a figure follows (多达五次).
        .filter(|(hit, run)| {
            words.chars(run).len()
                <= hit.word.len
                    + usize::from(hit.word.len > 1 && words.role(run.end) != Role::Amount && !words.is_number(run.end))
        })
        .map(|(_, run)| run)
        .collect();
    runs.sort_by_key(|run| (run.start, usize::MAX - run.end));
    runs
}

fn is_plainly_had(s: &Statement, symptom: &Run) -> bool {
    let (words, classes) = (&s.words, s.words.classes);
    // A sign may hold its own negator: 食欲不好.
    let end = if words.has_role(symptom.clone(), Role::Negator) && words.spells(symptom.clone(), classes.sign) {
        symptom.start
    } else {
        symptom.end
    };
    let (before, after) = (words.run.start..end, symptom.end..words.run.end);
    let withholds = |role| {
        matches!(role, Role::Negator | Role::Unsure | Role::Purpose | Role::Want | Role::Former | Role::Interrogative)
    };
    let next = words.skip(after.start, |role| role.is_adverbial() || role == Role::Aspect);
    // 发烧不退 is a fever still, and 发烧没有 is none.
    let is_denied = words.role(next) == Role::Negator
        && (words.ends_at(next + 1) || words.is(next + 1, classes.flaw) || words.chars(symptom).len() == 1);
    let is_over = after.clone().any(|at| words.is(at, classes.recovered) && words.before(at) != Role::Negator);
    let modifies = matches!(words.role(after.start), Role::De | Role::Noun)
        && (words.is(after.start + usize::from(words.role(after.start) == Role::De), classes.for_a_symptom)
            || words.role(after.start + 1).is_person()
            || words.term(&(after.start..after.start + 2)).is_some() && words.role(after.start) == Role::De);
    // 吐痰, 鼻涕样的东西
    let is_part_of_more = words.chars(symptom).len() == 1
        && (s.thread.patient.is_none()
            || matches!(words.role(after.start), Role::Noun | Role::Term)
            || words.is(after.start, classes.towards))
        || words.starts_in(after.start, classes.alike);
    // 手机发烧, 装牙疼, 头疼孩子的学费, 头疼的是预算
    let lead = symptom.start.wrapping_sub(1);
    let is_no_illness = (words.belongs(lead) || words.is_device(lead))
        && !words.is(lead, classes.body_part)
        && !words.holds(s.frame.tokens.start..lead, Role::is_verbal)
        || words.is(lead, classes.feigning)
        || words.is(symptom.end - 1, classes.figurative) && words.role(after.start) == Role::Kin
        || (words.role(after.start), words.role(after.start + 1)) == (Role::De, Role::Copula);
    // 咳喘口服液, 是呛奶导致的
    let names_more = words.role(after.start) == Role::Noun
        && words.term_slots(after.start..after.start + 1).any(|slot| slot.spec.task)
        || words.role(after.start) == Role::Causative && words.role(after.start + 1) == Role::De
        || words.is(after.start, classes.wards_off) && words.role(after.start + 1) == Role::De;
    // 吃过头疼 and 因为看电视哭闹 tell what something once caused.
    let follows_a_doing = (words.run.start..symptom.start)
        .any(|at| words.verb(at).is_some_and(|verb| words.role(at) == Role::Verb && !verb.spec.stative));
    let is_caused = follows_a_doing
        && (s.thread.patient.is_none() && s.frame.subject.is_none() || words.is(words.run.start, classes.reason));
    // 老年人容易失眠
    let names_people =
        |at: usize| words.role(at).is_nominal() && words.len(at) > 2 && words.ends_in(at, classes.self_noun);
    let is_of_people = s.frame.subject.is_none() && (words.run.start..symptom.start).any(names_people);
    !is_caused
        && !is_of_people
        && !follows_its_owner(s, symptom)
        && !is_part_of_more
        && !is_no_illness
        && !names_more
        && !words.holds(before.clone(), withholds)
        && !words.has(before.clone(), classes.wards_off)
        && !words.has(before, classes.formal_negator)
        && !is_denied
        && !is_over
        && !modifies
}

/// In 我养的鹦鹉拉肚子 and 我同屋发烧了 the 我 only leads to the one who is ill.
fn follows_its_owner(s: &Statement, symptom: &Run) -> bool {
    let (words, classes) = (&s.words, s.words.classes);
    let joint = (words.run.start..symptom.start).rfind(|&at| matches!(words.role(at), Role::De | Role::Speaker));
    let Some(joint) = joint.filter(|_| s.frame.subject == Some(Person::Speaker)) else { return false };
    let may_name_someone = |at: usize| {
        let role = words.role(at);
        (role.is_nominal() || role.counts() || role.is_adverbial() || role == Role::Time)
            && !words.stated_alone(at).is_some_and(Slot::is_health)
            && ![classes.setting, classes.during].iter().any(|&class| words.ends_in(at, class))
    };
    let owner = joint + 1..symptom.start;
    words.holds(owner.clone(), Role::is_nominal)
        && owner.clone().all(may_name_someone)
        && !words.spells(owner, classes.body_part)
}
