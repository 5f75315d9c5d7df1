//! Symptoms that are named in a clause which no frame reads whole.

use super::Construction;
use super::term::link;
use crate::extract::facts::draft::Drafts;
use crate::extract::facts::draft::Part::{self, Joint, Said};
use crate::extract::facts::statement::Statement;
use crate::parse::frame::{MAX_CLAUSE_TOKENS, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::words::Run;

/// A longer stretch is a story, which a note tells better.
const MAX_QUOTED_CHARS: usize = 20;

pub(super) const ALL: &[Construction] = &[Construction {
    name: "term.symptom_in_passing",
    read: symptom_in_passing,
    matches: &[("宝宝老喊肚子痛不肯下地", "用户的宝宝老喊肚子痛不肯下地")],
    ignores: &["给宝宝买点药预防咳嗽", "宝宝没见怎么咳嗽", "咳嗽药放哪了", "别人一靠近就打喷嚏躲开"],
}];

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
    let mut told = Vec::<(&Slot, Run)>::new();
    for (slot, run) in found {
        if told.iter().all(|(_, other)| other.end <= run.start || run.end <= other.start) {
            told.push((slot, run));
        }
    }
    let drafts =
        told.iter().filter(|(slot, run)| is_a_symptom(slot) && is_plainly_had(s, run)).filter_map(|(slot, run)| {
            let term = if words.role(run.end - 1) == Role::Term && run.len() == 2 {
                run.end - 1..run.end
            } else {
                run.clone()
            };
            let quoted = with_its_words(s, run, &told)?;
            let time = time_of(s, run).filter(|at| *at < quoted.start).map_or(0..0, |at| at..at + 1);
            let is_bare = quoted.end == run.end
                && (quoted.start..run.start).all(|at| matches!(words.role(at), Role::Time | Role::Habit));
            let line = match is_bare {
                true => vec![Said(time), Said(quoted.start..term.start), link(s, slot, &term), in_full(s, slot, &term)],
                false => vec![Said(time), Said(quoted)],
            };
            Some(s.mention(slot, Phrase::bare(term), run.clone(), line))
        });
    drafts.collect()
}

/// The symptom with the words around it. No rule has read those, and they may say where, when or after what it comes.
fn with_its_words(s: &Statement, symptom: &Run, all: &[(&Slot, Run)]) -> Option<Run> {
    let (words, classes) = (&s.words, s.words.classes);
    let only_lists = |at: usize| matches!(words.role(at), Role::Coordinator | Role::Mark | Role::Space);
    let is_a_symptom = |at: usize| words.role(at) == Role::Term || all.iter().any(|(_, run)| run.contains(&at));
    let ends = |at: usize| match words.role(at) {
        Role::Mark => !(words.is_number(at.wrapping_sub(1)) && words.is_number(at + 1)),
        // 三天了
        Role::Aspect => words.before(at).is_value() || words.is_number(at.wrapping_sub(1)),
        role => role.is_final() || matches!(role, Role::Connective | Role::Interrogative),
    };
    // What stands before the patient, their age, 发现 or 症状是 tells nothing of the symptom.
    let leads_in = |at: usize| match words.role(at) {
        Role::Say | Role::Opinion => true,
        role if role == Role::Copula || words.is(at, classes.stressed_copula) => {
            words.is(at.wrapping_sub(1), classes.vague)
        }
        role => role.is_person() || words.is(at, classes.child) || words.spells(at..at + 1, classes.of_age),
    };
    // 又痒又痛 needs both.
    let opens_nothing = |at: usize| {
        matches!(words.role(at), Role::De | Role::Copula)
            || words.role(at) == Role::At && words.role(at + 1) == Role::Time && !words.is(at, classes.from)
            || words.role(at).is_idle()
            || only_lists(at)
            || words.is(at, classes.idle_adverb) && words.folded(at) != words.folded(symptom.end)
    };
    let before = symptom.start.wrapping_sub(1);
    let is_listed = (is_a_symptom(before) || only_lists(before) && is_a_symptom(before.wrapping_sub(1)))
        && !is_triggered(s, symptom);
    let first =
        (words.run.start..symptom.start).rfind(|&at| ends(at) || leads_in(at)).map_or(words.run.start, |at| at + 1);
    let start = (first..symptom.start).find(|&at| !is_listed && !opens_nothing(at)).unwrap_or(symptom.start);
    // The words after it are quoted to their end, or not at all.
    let stop = (symptom.end..words.run.end).find(|&at| ends(at) || leads_in(at) || words.role(at) == Role::Coordinator);
    let stop = stop.unwrap_or(words.run.end);
    let is_whole = ends(stop) && words.role(stop) != Role::Chat || words.folded(stop) == "、";
    // The symptom of 咳嗽的情况 only describes the noun.
    let is_its_own = !s.is_a_premise()
        && words.role(symptom.end) != Role::De
        && !is_a_symptom(symptom.end)
        && !words.has_role(symptom.end..stop, Role::Causative)
        && (!is_listed || words.role(symptom.end).is_value());
    let end = if is_whole && is_its_own { stop } else { symptom.end };
    (words.chars(&(start..end)).len() <= MAX_QUOTED_CHARS).then_some(start..end)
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

/// One character makes no sentence, so 吐 is written 呕吐.
fn in_full<'p>(s: &Statement<'_, 'p>, slot: &'p Slot, run: &Run) -> Part<'p> {
    let name = s.words.term(run).filter(|_| s.words.chars(run).len() == 1).and_then(|word| slot.term(word));
    name.map_or(Said(run.clone()), Joint)
}

/// The word that says when the symptom was had. One that opens its clause is of the day before it: 昨天发烧，精神差.
fn time_of(s: &Statement, symptom: &Run) -> Option<usize> {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let is_a_day =
        |&at: &usize| words.role(at) == Role::Time && s.is_a_known_day(at) && words.before(at) != Role::Habit;
    let is_a_habit = |&at: &usize| {
        words.is(at, classes.steadily)
            && words.role(at) == Role::Habit
            && words.before(at) != Role::Time
            && words.len(at) > 1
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
                <= hit.word.len + usize::from(hit.word.len > 1 && words.role(run.end) != Role::Amount)
        })
        .map(|(_, run)| run)
        .collect();
    runs.sort_by_key(|run| (run.start, usize::MAX - run.end));
    runs
}

fn is_plainly_had(s: &Statement, symptom: &Run) -> bool {
    let (words, classes) = (&s.words, s.words.classes);
    // A sign may hold its own negator: 食欲不好.
    let end = if words.has_role(symptom.clone(), Role::Negator) { symptom.start } else { symptom.end };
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
    let is_no_illness = words.belongs(lead) && !words.holds(s.frame.tokens.start..lead, Role::is_verbal)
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
    // 老年人容易失眠, 边牧突然抽搐
    let names_people = |at: usize| {
        words.len(at) > 2 && words.ends_in(at, classes.self_noun) || at == words.run.start && words.is(at, classes.pet)
    };
    let is_of_people = s.frame.subject.is_none() && (words.run.start..symptom.start).any(names_people);
    // 发烧能吃什么 asks about anyone.
    let is_supposed = s.is_a_premise() && s.frame.subject.is_none() && words.role(after.start) == Role::Can;
    // 宝宝喝了便秘 does not say what was drunk.
    let lacks_its_cause = words.role(lead) == Role::Aspect
        && words.verb(lead.wrapping_sub(1)).is_some_and(|verb| matches!(verb.action().as_str(), "consume" | "use"));
    !is_caused
        && !lacks_its_cause
        && !is_supposed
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
