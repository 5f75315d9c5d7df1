//! The states that a clause tells or ends, by the packs' `state` rules.
//!
//! They do not rest on facts, so an event that only a note tells can end a state that only a note told.

use std::ops::Range;

use super::Analyzer;
use super::explain::Skipped;
use crate::lexicon::{Family, Gives, Hit, Lexicon, Match, StateSpec, Thing, Told, classes};
use crate::model::{Context, Ending, Reach, SPEAKER, Telling};
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};
use crate::parse::{Clause, Mood, Parsed};
use crate::render::joints::OF;
use crate::time::Now;
use crate::{Entity, Result, Span, Str};

/// Each one makes the state read old sentences again, and a person's message has few.
const MAX_ENDINGS: usize = 10;

classes! {
    pub(super) struct Classes { change_by, change_lead, change_done, change_ahead, change_setback, change_light, change_idle, change_kind, change_kind_name, change_spouse, change_decline, longing, change_reference, change_towards, change_head, change_forbidding, change_dropping, change_shift }
}

#[derive(Debug)]
pub(super) struct States(Classes);

/// A rule's match, with the rest of its clause.
struct Reading<'p> {
    classes: &'p Classes,
    words: Words<'p>,
    clause: &'p Clause,
    name: &'p Str,
    spec: &'p StateSpec,
    found: Match<'p>,
    /// The tokens of the match.
    core: Run,
    /// The tokens between the subject and the match.
    lead: Run,
    subject: Option<Person>,
}

impl States {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        Classes::load(lexicon).map(Self)
    }

    /// What the clauses that are `own` put an end to.
    pub fn endings(&self, parsed: &Parsed, own: impl Fn(usize) -> bool, context: &Context, now: Now) -> Vec<Ending> {
        let clauses = parsed.clauses.iter().enumerate().filter(|(_, clause)| own(clause.chars.start));
        let readings = clauses.flat_map(|(index, _)| {
            self.readings(parsed, index, now, StateSpec::ends_something).into_iter().map(move |it| (index, it))
        });
        let ending = |(index, reading): (usize, Reading)| {
            // After 我爸最近很闲, a bare 退休了 is his. A thing or a plan is still the user's.
            let is_personal =
                reading.spec.thing == Thing::None && reading.found.get("old").is_none() && !reading.spec.shared;
            // Whoever else the message speaks of, it is the user who calls off their own wish.
            let is_own = reading.spec.reach != Reach::All
                || reading.words.holds(reading.words.run.clone(), |role| role == Role::Speaker);
            if reading.spec.unsure && reading.subject.as_ref().map_or(is_own, |who| *who == Person::Addressee) {
                return reading.ending(Str::const_new(SPEAKER));
            }
            let goes_on = reading.spec.reach == Reach::All && (context.ailing || is_personal);
            let unsaid = context.about.as_deref().filter(|_| goes_on).unwrap_or(SPEAKER);
            let in_mind = || context.about.clone().filter(|_| matches!(reading.subject, Some(Person::Pronoun(_))));
            reading.ending(subject(parsed, index, reading.subject.clone(), unsaid).or_else(in_mind)?)
        };
        // After 需要袋子吗, 不要了 is only an answer.
        let answers =
            |ending: &Ending| ending.reach == Reach::Wish && ending.names.is_empty() && !context.questions.is_empty();
        let mut endings: Vec<Ending> =
            readings.filter_map(ending).filter(|it| !answers(it)).take(MAX_ENDINGS).collect();
        // After 雨刮要一起换吗, 不换了 may be only the answer.
        let is_asked = |name: &Str| context.questions.iter().any(|question| question.contains(name.as_str()));
        for ending in endings
            .iter_mut()
            .filter(|it| it.reach == Reach::Wish && it.names.iter().all(|name| name.chars().count() == 1))
        {
            ending.is_unsure |= ending.names.iter().any(is_asked);
        }
        // In 那算了，优惠券不用了 the second clause says what is dropped.
        if endings.iter().any(|it| !it.is_bare() && !it.is_unsure) {
            endings.retain(|it| !it.is_bare());
        }
        endings.sort_by_key(|it| it.is_unsure);
        endings
    }

    /// Whether the message goes on to say that the change at `span` failed: 想改到22号，结果没票了.
    pub fn is_set_back(&self, parsed: &Parsed, span: Span) -> bool {
        let rest = parsed.text.range(span).end..parsed.text.len();
        parsed.hits.any(self.0.change_setback)
            && parsed.hits.within(rest).iter().any(|hit| hit.word.is(self.0.change_setback))
    }

    /// The names of the rules that read any clause.
    pub fn fired<'p>(&'p self, parsed: &'p Parsed<'p>, now: Now) -> impl Iterator<Item = &'p str> {
        (0..parsed.clauses.len())
            .flat_map(move |index| self.readings(parsed, index, now, |_| true))
            .map(|it| &**it.name)
    }

    /// What each rule that reads a clause makes of it.
    pub fn explained(&self, parsed: &Parsed, now: Now) -> Vec<Skipped> {
        let explain = |reading: Reading| {
            let StateSpec { is, ends, reach, unsure, .. } = reading.spec;
            let states = || ends.0.iter().map(|(state, _)| state.as_str()).collect::<Vec<_>>().join(", ");
            let effect = match reach {
                Reach::Alike => Some("repeats the last fact for another thing".to_owned()),
                Reach::Value | Reach::Word => {
                    Some(format!("{} an earlier value", if *unsure { "may change" } else { "changes" }))
                }
                _ if ends.0.is_empty() => unsure.then(|| "may replace a wish of that kind".to_owned()),
                _ => Some(format!("{} {}", if *unsure { "may end" } else { "ends" }, states())),
            };
            let parts: Vec<String> = is.iter().map(|state| format!("is {state}")).chain(effect).collect();
            let text = parsed.text.said(reading.clause.chars.clone()).to_owned();
            Skipped { text, reason: format!("{}: {}", reading.name, parts.join("; ")) }
        };
        (0..parsed.clauses.len()).flat_map(|index| self.readings(parsed, index, now, |_| true)).map(explain).collect()
    }

    fn telling(&self, parsed: &Parsed, index: usize, now: Now) -> Telling {
        let (clause, readings) = (&parsed.clauses[index], self.readings(parsed, index, now, |spec| spec.is.is_some()));
        let words = parsed.words(clause.tokens.clone());
        let named = readings.first().map_or_else(|| opening_person(&words), |reading| reading.subject.clone());
        Telling {
            start: parsed.text.span(clause.chars.clone()).start(),
            subject: subject(parsed, index, named, SPEAKER),
            states: readings.iter().filter_map(|reading| reading.spec.is.clone()).collect(),
            kinds: kinds(parsed, clause.chars.clone(), &self.0),
            is_a_list: clause
                .tokens
                .clone()
                .any(|at| words.role(at) == Role::Coordinator && words.before(at).is_nominal())
                || repeats_a_verb(&words)
                || names_two_of_a_kind(&words),
            values: clause
                .tokens
                .clone()
                .filter(|&at| words.role(at).is_value())
                .filter_map(|at| words.entity(at))
                .cloned()
                .collect(),
            words: clause.tokens.clone().map(|at| words.folded(at).into()).collect(),
        }
    }

    fn readings<'p>(
        &'p self,
        parsed: &'p Parsed<'p>,
        index: usize,
        now: Now,
        wanted: fn(&StateSpec) -> bool,
    ) -> Vec<Reading<'p>> {
        let clause = &parsed.clauses[index];
        let read = parsed.lexicon.candidates(Family::State, parsed.hits, clause.chars.clone()).into_iter().filter_map(
            |rule| {
                let Gives::State(spec) = &rule.gives else { return None };
                // 不是皇家，是渴望
                let next = parsed
                    .clauses
                    .get(index + 1)
                    .filter(|next| spec.reach == Reach::Word && !spec.unsure && next.mood == Mood::Plain);
                let last = next.unwrap_or(clause);
                let found = wanted(spec).then(|| rule.pattern.find(parsed, clause.chars.start..last.chars.end))??;
                let words = parsed.words(clause.tokens.start..last.tokens.end);
                let core = words.run_of(found.range.clone());
                if core.start >= clause.tokens.end {
                    return None;
                }
                let (subject, start) = last_person(&parsed.words(clause.tokens.start..core.start));
                // People leave out commas: 太慢了别送了.
                let pause = (clause.tokens.start..core.start).rfind(|&at| {
                    words.is(at, words.classes.done) && !words.role(at + 1).is_value() && words.role(at + 1) != Role::De
                });
                let words = parsed.words(pause.map_or(words.run.start, |at| at + 1)..words.run.end);
                // What stands before 把 says only how it came about: 去柜台把卡注销了.
                let disposal =
                    (start..core.start).find(|&at| words.role(at) == Role::Disposal && spec.thing != Thing::None);
                let lead = disposal.unwrap_or(start.max(words.run.start))..core.start;
                Some(Reading { classes: &self.0, words, clause, name: &rule.name, spec, found, core, lead, subject })
            },
        );
        read.filter(|reading| reading.is_meant(now)).collect()
    }
}

impl Analyzer {
    /// What each clause of a note or a line tells. `said` is when that was written.
    pub(crate) fn tellings(&self, text: &str, said: Now) -> Vec<Telling> {
        let Ok((message, _)) = self.redact(text) else { return Vec::new() };
        let parsed = self.parse(&message, said);
        (0..parsed.clauses.len()).map(|index| self.states.telling(&parsed, index, said)).collect()
    }

    /// The kind of thing that `word` is the name of: 车子.
    pub(crate) fn kind_named(&self, word: &str) -> Option<&str> {
        self.lexicon.word(word)?.value(self.states.0.change_kind_name)
    }

    /// Whether `attribute` is a number by which a thing is known: 订单号.
    pub(crate) fn is_a_reference(&self, attribute: &str) -> bool {
        self.lexicon.word(attribute).is_some_and(|word| word.is(self.states.0.change_reference))
    }

    /// Whether `word` adds little at the end of a compound.
    pub(crate) fn is_a_slight_head(&self, word: &str) -> bool {
        self.lexicon.word(word).is_some_and(|word| word.is(self.states.0.change_head))
    }

    pub(crate) fn is_a_spouse(&self, word: &str) -> bool {
        self.lexicon.word(word).is_some_and(|word| word.is(self.states.0.change_spouse))
    }

    pub(crate) fn slot(&self, name: &str) -> Option<&crate::lexicon::slot::SlotSpec> {
        let slots = &self.parser.grammar.slots;
        slots.named(name).map(|id| &slots[id].spec)
    }
}

/// The last person among `words` who is no object, and the position after them.
fn last_person(words: &Words) -> (Option<Person>, usize) {
    let (mut last, mut at) = ((None, words.run.start), words.run.start);
    while at < words.run.end {
        let is_an_object = words.role(at) == Role::Addressee && words.before(at) == Role::Please
            || matches!(words.before(at), Role::Coordinator | Role::Benefit | Role::Disposal | Role::Passive);
        let Some((who, end)) = words.person(at) else {
            at += 1;
            continue;
        };
        if !is_an_object && !words.is(end - 1, words.classes.authority) {
            last = (Some(who), end);
        }
        at = end;
    }
    last
}

/// The person whom a clause opens with, unless they are only being called.
fn opening_person(words: &Words) -> Option<Person> {
    let start = words.skip(words.run.start, |role| role.is_idle() || role.is_adverbial() || role.is_value());
    let (who, end) = words.person(start)?;
    let is_a_call = words.is_a_form_of_address(end - 1) && words.ends_at(end);
    (!is_a_call).then_some(who)
}

/// Whom clause `index` is about: the one that it has `named`, or else the last whom a clause opened with.
fn subject(parsed: &Parsed, index: usize, named: Option<Person>, unsaid: &str) -> Option<Str> {
    const REACH: usize = 8;
    let earlier = parsed.clauses[..index].iter().rev().take(REACH);
    let mut earlier = earlier.filter_map(|clause| opening_person(&parsed.words(clause.tokens.clone())));
    let who = match named.or_else(|| earlier.find(|who| *who != Person::Addressee)) {
        Some(Person::Pronoun(_)) => earlier.find(|who| matches!(who, Person::Relation(_) | Person::Named(_)))?,
        Some(who) => who,
        None => return Some(unsaid.into()),
    };
    match who {
        Person::Speaker => Some(Str::const_new(SPEAKER)),
        Person::Relation(run) | Person::Named(run) => Some(parsed.words(run.clone()).said(&run).into()),
        Person::Addressee | Person::Pronoun(_) | Person::Unknown => None,
    }
}

/// Two days, or two quantities.
fn names_two_of_a_kind(words: &Words) -> bool {
    let values =
        words.run.clone().filter_map(|at| words.entity(at)).filter(|it| it.period().is_some() || it.unit().is_some());
    values.clone().take(8).enumerate().any(|(at, one)| values.clone().take(at).any(|other| one.measures_like(other)))
}

fn repeats_a_verb(words: &Words) -> bool {
    let verbs = words.run.clone().filter(|&at| words.role(at) == Role::Verb).take(8);
    verbs.clone().any(|at| verbs.clone().any(|other| other > at + 1 && words.folded(other) == words.folded(at)))
}

fn kinds(parsed: &Parsed, chars: Range<usize>, classes: &Classes) -> Vec<Str> {
    parsed.hits.within(chars).iter().flat_map(|hit| hit.word.values(classes.change_kind)).map(Str::from).collect()
}

impl Reading<'_> {
    /// Whether the words around the match leave it as it stands: no wish, question, denial or failed attempt.
    fn is_meant(&self, now: Now) -> bool {
        let (words, classes, told) = (&self.words, self.classes, self.spec.told);
        let (before, tail) = (words.run.start..self.core.start, self.core.end..words.run.end);
        let is_asked = self.clause.mood == Mood::Question && told == Told::Decided && !self.spec.ends_something();
        // 能不能麻烦您改到周五 asks for it, and may be refused.
        let is_requested = self.spec.unsure
            && told == Told::Decided
            && words.holds(before.clone(), |role| matches!(role, Role::Please | Role::Benefit));
        let is_unreal = |at: usize| match words.role(at) {
            Role::Negator | Role::Unsure | Role::Conditional | Role::Former => true,
            // In 为了种牙把烟戒了 the purpose is over.
            Role::Purpose => !words.holds(at..self.core.start, |role| role == Role::Disposal),
            // 医生让停了
            Role::Causative => !words.is(at.wrapping_sub(1), words.classes.authority),
            // 能加到一万就好了 and 想改到周五 may not come about.
            Role::Can | Role::Want if self.spec.reach == Reach::Value => !self.spec.unsure,
            Role::Want | Role::Can | Role::Please => told != Told::Decided,
            _ => false,
        };
        let is_ahead = told != Told::Decided
            && (words.has(words.run.start..self.core.end, classes.change_ahead)
                || words.holds(self.core.clone(), |role| role == Role::Want)
                || self.time().and_then(Entity::period).is_some_and(|period| {
                    !period.recurs()
                        && period.start.is_some_and(|start| start > now.local)
                        && !period.phrasing.guessed_date
                }));
        let is_done = words.spells(self.core.start..words.run.end, classes.change_done)
            || words.spells(before.clone(), classes.change_done)
                && !words.holds(before.clone(), |role| role == Role::Aspect);
        // 辞职的同事, 毕业以后.
        let is_embedded = self.spec.ends_something()
            && (words.role(tail.start) == Role::De && !words.ends_at(tail.start + 1)
                || words.has(tail.clone(), words.classes.setting)
                || words.holds(tail.clone(), |role| matches!(role, Role::Negator | Role::Unsure)));
        // 今天不喝咖啡了
        let is_for_a_while = told == Told::So
            && words.starts_in(self.core.start, words.classes.negator)
            && self
                .time()
                .and_then(Entity::period)
                .is_some_and(|period| period.end.is_some() && period.start != period.end);
        let may_lead = |at: usize| match self.spec.thing {
            // 把桌子搬走了
            Thing::None if self.spec.unsure => {
                words.role(at) != Role::Disposal && !words.starts_in(at, classes.longing)
            }
            _ if self.spec.unsure => !words.starts_in(at, classes.longing),
            thing => self.is_light(at) || thing != Thing::None && self.may_name(at),
        };
        // 涨了500 says by how much, and not to what.
        let is_a_difference = self.spec.reach == Reach::Value
            && !self.spec.unsure
            && words.spells(self.core.clone(), classes.change_by)
            && !words.spells(self.core.clone(), words.classes.towards);
        // 搬到靠窗的工位了 leaves no home, and 从销售部调到财务部了 only the part that it names.
        let is_within = |name: &str| {
            let last = self.found.get(name).map(|place| words.run_of(place).end.wrapping_sub(1));
            last.is_some_and(|at| words.ends_in(at, words.classes.within_a_place))
        };
        let leads_within = || {
            words.ends_in(self.core.end - 1, classes.change_towards)
                && tail.clone().any(|at| words.ends_in(at, words.classes.within_a_place))
                && tail.clone().all(|at| words.entity(at).is_none() || words.role(at).is_value())
        };
        let stays_within = self.spec.reach == Reach::All
            && if self.spec.unsure {
                is_within("new") || leads_within()
            } else {
                is_within("new") && !is_within("old")
            };
        (self.clause.mood == Mood::Plain || is_asked || is_requested && self.clause.mood == Mood::Question)
            && !is_for_a_while
            && !is_a_difference
            && !stays_within
            && !before.clone().any(is_unreal)
            && !is_ahead
            && (told != Told::Done || is_done)
            && !is_embedded
            && self.lead.clone().all(may_lead)
            // In 去不成了，假没批 the setback is the reason.
            && (self.spec.unsure && self.spec.reach == Reach::Wish || !self.is_undone())
    }

    /// Whether the word at `at` leaves the subject and the predicate as they are.
    fn is_light(&self, at: usize) -> bool {
        let (words, role) = (&self.words, self.words.role(at));
        let is_a_joint =
            matches!(role, Role::De | Role::Copula | Role::Determiner | Role::Disposal | Role::Passive | Role::Opinion);
        let is_a_request = matches!(role, Role::Want | Role::Can | Role::Please | Role::Benefit);
        let is_a_companion = role == Role::Coordinator
            || role.is_person() && matches!(words.before(at), Role::Coordinator | Role::Benefit);
        role.is_idle()
            || role.is_adverbial()
            || role.is_value()
            || is_a_joint
            || is_a_request
            || is_a_companion
            || words.is(at, self.classes.change_lead)
            || role == Role::Causative
            || at + 1 == self.core.start && words.ends_in(at, words.classes.located)
            || words.is(at, words.classes.authority)
    }

    fn may_name(&self, at: usize) -> bool {
        let role = self.words.role(at);
        // A plan is named by its verb too (看牙改到周五), and a thing may be told of first (手机摔坏扔了).
        let follows_its_thing =
            self.spec.thing == Thing::Needed && self.words.holds(self.lead.start..at, Role::is_nominal);
        let may_be_a_verb = self.spec.told == Told::Decided || follows_its_thing;
        role.is_nominal() || role == Role::Adjective || may_be_a_verb && (role.is_verbal() || role == Role::At)
    }

    /// Whether nothing but a thing stands before 我: 瑜伽我不练了.
    fn is_fronted(&self) -> bool {
        let mut front = self.words.run.start..self.lead.start.saturating_sub(1);
        self.words.before(self.lead.start) == Role::Speaker
            && front.all(|at| self.is_light(at) || self.may_name(at) && !self.words.role(at).is_person())
    }

    /// Whether the rest of the sentence takes it back: 戒了三天，又抽上了.
    fn is_undone(&self) -> bool {
        const REACH: usize = 3;
        let parsed = self.words.parsed;
        let next = parsed.clauses.partition_point(|clause| clause.tokens.start <= self.clause.tokens.start);
        let end = parsed.clauses[next..].iter().take(REACH).next_back().unwrap_or(self.clause).tokens.end;
        parsed.words(self.core.end..end).spells(self.core.end..end, self.classes.change_setback)
    }

    fn time(&self) -> Option<&Entity> {
        let words = &self.words;
        (words.run.start..self.core.start).filter(|&at| words.role(at) == Role::Time).find_map(|at| words.entity(at))
    }

    fn value(&self, capture: &str) -> Option<&Entity> {
        let words = &self.words;
        words.run_of(self.found.get(capture)?).filter(|&at| words.role(at).is_value()).find_map(|at| words.entity(at))
    }

    /// The words within `chars` that tell one thing from another.
    fn names(&self, chars: Range<usize>) -> impl Iterator<Item = (usize, Str)> {
        let (words, parsed) = (&self.words, self.words.parsed);
        let counts = move |&at: &usize| {
            let role = words.role(at);
            (role.is_nominal() || role.is_verbal() || role == Role::Adjective)
                && ![self.classes.change_idle, self.classes.change_lead, words.classes.detail]
                    .iter()
                    .any(|&class| words.is(at, class))
        };
        let run = if chars.is_empty() { 0..0 } else { words.run_of(chars.clone()) };
        // The 烟 of 戒烟 is part of a word.
        run.filter(counts).map(move |at| {
            let token = &parsed.tokens[at];
            (at, parsed.text.folded(token.start.max(chars.start)..token.end.min(chars.end)).into())
        })
    }

    fn ending(&self, subject: Str) -> Option<Ending> {
        let (words, spec, parsed) = (&self.words, self.spec, self.words.parsed);
        let (old, new) = (self.found.get("old"), self.found.get("new"));
        let ending = Ending {
            span: parsed.text.span(words.chars(&words.run)),
            rule: self.name.clone(),
            states: spec.ends.0.iter().map(|(state, _)| state.clone()).collect(),
            reach: spec.reach,
            is_unsure: spec.unsure,
            is_shared: spec.shared,
            new: new.clone().map(|new| parsed.text.said(new).into()),
            pointer: self.value("old").or(self.time()).cloned(),
            new_value: self.value("new").cloned(),
            ..Ending::default()
        };
        if spec.unsure {
            let names = self.loose_names();
            // 别派了 names no thing, so it may be about whatever was just asked for.
            let is_a_verb =
                |name: &&Str| self.core.clone().any(|at| words.role(at).is_verbal() && words.folded(at) == *name);
            let is_an_order = words.starts_in(self.core.start, self.classes.change_forbidding);
            let ending =
                Ending { light_verb: names.first().filter(is_a_verb).filter(|_| is_an_order).cloned(), ..ending };
            return (spec.thing != Thing::Needed || !names.is_empty() || new.is_some() && spec.reach != Reach::Value)
                .then_some(Ending { subject, names, ..ending });
        }
        if spec.reach == Reach::Alike {
            let is_a_thing = words.run_of(new?).all(|at| words.role(at) == Role::Noun && words.pos(at) != Pos::Pronoun);
            return is_a_thing.then_some(Ending { subject, ..ending });
        }
        let verb = self.lead.clone().find(|&at| {
            spec.told != Told::Decided
                && (words.role(at).is_verbal() || words.pos(at) == Pos::Verb && words.before(at) == Role::Noun)
                && !self.is_light(at)
        });
        let start = if subject == SPEAKER && spec.thing != Thing::None && self.is_fronted() {
            words.run.start
        } else {
            self.lead.start
        };
        let thing =
            self.names(words.chars(&(start..verb.unwrap_or(self.lead.end)))).filter(|&(at, _)| !self.is_light(at));
        // In 前端从Vue换到React the old one is named, and the thing adds nothing.
        let thing = thing.filter(|_| old.is_none() || matches!(spec.reach, Reach::Wish | Reach::Value));
        let (light, mut names): (Vec<_>, Vec<_>) = thing
            .chain(self.names(old.clone().unwrap_or_default()))
            .partition(|(_, name)| parsed.lexicon.word(name).is_some_and(|word| word.is(self.classes.change_light)));
        if names.is_empty() && spec.thing == Thing::Needed && spec.reach == Reach::All {
            names.extend(self.thing_before());
        }
        // 不疼了 takes back no wish.
        let denies_a_state = spec.reach == Reach::Wish
            && old.clone().is_some_and(|old| {
                let first = words.run_of(old).start;
                matches!(words.role(first), Role::Term | Role::Adjective | Role::Say | Role::Opinion)
            });
        let pointer = ending.pointer.as_ref();
        let is_unnamed = names.is_empty()
            && (spec.thing == Thing::Needed || old.is_some() && matches!(spec.reach, Reach::All | Reach::Word));

        let is_pointed_at = spec.reach == Reach::Value && (pointer.is_some() || subject != SPEAKER);
        // The 算了 of 不用算了 is none.
        let is_a_second_thought =
            |hit: &Hit| hit.word.is(words.classes.second_thought) && !self.found.range.contains(&hit.start);
        // A bare 不用了 mostly turns down an offer.
        let declines = names.is_empty()
            && pointer.is_none()
            && old.is_some()
            && light.last().is_none_or(|&(at, _)| words.ends_in(at, self.classes.change_decline))
            && !parsed.hits.all().iter().any(is_a_second_thought);
        if declines || denies_a_state || is_unnamed && !is_pointed_at {
            return None;
        }
        Some(Ending {
            subject,
            names: names.into_iter().map(|(_, name)| name).collect(),
            light_verb: light.into_iter().next_back().map(|(_, verb)| verb),
            kinds: kinds(parsed, self.clause.chars.clone(), self.classes),
            predicate: self.predicate(),
            ..ending
        })
    }

    /// Every word that may name what changed: those of `old`, or else those before the match, or else in the clause before.
    fn loose_names(&self) -> Vec<Str> {
        let (words, parsed) = (&self.words, self.words.parsed);
        if self.spec.thing == Thing::None {
            return Vec::new();
        }
        let is_a_name = |words: &Words, at: usize| {
            let slight = [self.classes.change_idle, self.classes.change_lead, self.classes.change_light];
            (words.role(at).is_nominal() && words.pos(at) != Pos::Pronoun || words.role(at).is_verbal())
                && words.before(at) != Role::Benefit
                && !slight.iter().any(|&class| words.is(at, class))
        };
        let old = self.found.get("old").filter(|old| !old.is_empty());
        // 鼠标不退了 gives up the return, and keeps the mouse.
        let undoing = |old: &Range<usize>| {
            [self.classes.change_dropping, self.classes.change_shift]
                .iter()
                .find_map(|&class| parsed.hits.longest(old.start, class))
        };
        if let Some(verb) = old.as_ref().and_then(undoing) {
            return vec![parsed.text.folded(verb.start..verb.end).into()];
        }
        let within = |run: Run, nominal: bool| {
            run.filter(move |&at| is_a_name(words, at) && words.role(at).is_nominal() == nominal)
                .map(|at| Str::from(words.folded(at)))
        };
        let (after, lead) =
            (old.clone().map_or(0..0, |old| words.run_of(old)), self.clause.tokens.start..self.core.start);
        let mut found: Vec<Str> = within(after.clone(), true).collect();
        // In 猫丢了个玩具 the cat stays.
        let is_acted_on = words.holds(lead.clone(), |role| matches!(role, Role::Disposal | Role::Passive));
        let names_where_to =
            old.is_some_and(|old| parsed.hits.ending(old.start, self.classes.change_towards).is_some());
        if found.is_empty() || is_acted_on || names_where_to || self.spec.told == Told::Decided {
            found.extend(within(lead.clone(), true));
        }
        // A plan is named by its verb too: 不考了, 种牙先不考虑了.
        if found.is_empty() && self.spec.told == Told::Decided {
            found.extend(within(lead, false).chain(within(after, false)));
        }
        let before =
            parsed.clauses[..parsed.clauses.partition_point(|it| it.tokens.start < self.clause.tokens.start)].last();
        if let Some(before) = before.filter(|_| found.is_empty() && self.spec.thing == Thing::Needed) {
            let words = parsed.words(before.tokens.clone());
            let things = words.run.clone().filter(|&at| is_a_name(&words, at) && words.role(at).is_nominal());
            found.extend(things.map(|at| Str::from(words.folded(at))));
        }
        found
    }

    /// The thing that the clause before opened with: 那张卡年费太高，我把它注销了.
    fn thing_before(&self) -> Option<(usize, Str)> {
        let parsed = self.words.parsed;
        let before =
            parsed.clauses[..parsed.clauses.partition_point(|it| it.tokens.start < self.clause.tokens.start)].last()?;
        let words = parsed.words(before.tokens.clone());
        let at = words.skip(words.run.start, |role| {
            role.is_idle() || matches!(role, Role::Determiner | Role::Speaker | Role::De)
        });
        let is_pointed_at = words.holds(words.run.start..at, |role| matches!(role, Role::Determiner | Role::De));
        (is_pointed_at && words.role(at) == Role::Noun && before.sentence == self.clause.sentence)
            .then(|| (at, words.folded(at).into()))
    }

    fn predicate(&self) -> Option<Str> {
        let words = &self.words;
        let opens = |&at: &usize| {
            !self.is_light(at) || matches!(words.role(at), Role::Disposal | Role::Passive | Role::Coordinator)
        };
        let start = self.lead.clone().find(opens).unwrap_or(self.core.start);
        let end = (self.core.end - 1..words.run.end)
            .find(|&at| words.is(at, words.classes.done) && !words.role(at + 1).is_value());
        // The 好了 of 感冒好了 is no small talk.
        let counts =
            |&at: &usize| !words.role(at).is_final() || words.role(at) == Role::Chat && self.core.contains(&at);
        let last = (start..end.map_or(words.run.end, |at| at + 1)).rfind(counts)?;
        let opens_with_the_old = self.found.get("old").is_some_and(|old| words.run_of(old).start == start);
        let is_owned = matches!(words.role(start), Role::Kin)
            || (start < self.core.start || opens_with_the_old) && words.role(start).is_nominal();
        let shifts = words
            .holds(start..last + 1, |role| matches!(role, Role::Time | Role::Speaker | Role::Addressee | Role::Mask));
        // Nor will 前两天.
        let kept = (start..=last).filter(|&at| words.role(at) != Role::Habit).map(|at| words.said(&(at..at + 1)));
        // 医生让我停了 ends it, and does not say that it was done.
        let is_advised = words.has_role(self.clause.tokens.start..self.core.start, Role::Causative);
        (!shifts && !is_advised).then(|| is_owned.then_some(OF).into_iter().chain(kept).collect())
    }
}
