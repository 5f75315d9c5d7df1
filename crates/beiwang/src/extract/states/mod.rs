//! The states that a clause tells or ends, by the packs' `state` rules.
//!
//! They do not rest on facts, so an event that only a note tells can end a state that only a note told.

mod bare;
mod ending;
mod meant;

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
use crate::time::Now;
use crate::{Result, Span, Str};

/// Each one makes the state read old sentences again, and a person's message has few.
const MAX_ENDINGS: usize = 10;

classes! {
    pub(super) struct Classes { change_by, change_lead, change_done, change_ahead, change_setback, change_warning, change_light, change_idle, change_kind, change_kind_name, change_spouse, change_partner, change_ex, change_work, change_part, place_size, province, change_decline, longing, change_reference, change_towards, change_head, change_forbidding, change_dropping, change_shift, change_retort, change_goes_on, change_belies, change_alone, change_switching }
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
            let is_a_state =
                reading.spec.reach == Reach::All || reading.spec.reach == Reach::Kind && reading.spec.unsure;
            // Whoever else the message speaks of, it is the user who calls off their own wish.
            let is_own = !(is_a_state || reading.spec.reach == Reach::Echo)
                || reading.words.holds(reading.words.run.clone(), |role| role == Role::Speaker);
            let is_asked_to = |who: &Person| *who == Person::Addressee && reading.spec.told == Told::Decided;
            if reading.spec.unsure && reading.subject.as_ref().map_or(is_own, is_asked_to) {
                return reading.ending(Str::const_new(SPEAKER));
            }
            // Whoever is parted from is not the one who parts: 跟男朋友分了.
            let has_a_companion = reading.words.has_role(reading.words.run.start..reading.core.end, Role::Coordinator);
            let goes_on = is_a_state && (context.ailing || is_personal) && !has_a_companion;
            let unsaid = context.about.as_deref().filter(|_| goes_on).unwrap_or(SPEAKER);
            let in_mind = || context.about.clone().filter(|_| matches!(reading.subject, Some(Person::Pronoun(_))));
            reading.ending(subject(parsed, index, reading.subject.clone(), unsaid).or_else(in_mind)?)
        };
        // After 需要袋子吗, 不要了 is only an answer.
        let answers = |ending: &Ending| {
            let is_a_slip = ending.reach == Reach::Word && !ending.is_unsure;
            let is_declined = ending.reach == Reach::Wish && super::answer::may_be_one(parsed, context);
            ending.names.is_empty() && (is_declined || is_a_slip && !context.questions.is_empty())
        };
        let mut endings: Vec<Ending> = readings
            .filter(|(_, it)| !it.is_anothers())
            .filter_map(ending)
            .filter(|it| !answers(it))
            .take(MAX_ENDINGS)
            .collect();
        // The 她 of 她跟我分手了 may be an earlier partner.
        let is_of_an_ex = context
            .about
            .as_deref()
            .and_then(|whom| parsed.lexicon.word(whom))
            .is_some_and(|it| it.is(self.0.change_ex));
        if (is_of_an_ex || !context.questions.is_empty()) && parsed.roles.first() == Some(&Role::Third) {
            endings.retain(|it| it.subject != SPEAKER);
        }
        // After 雨刮要一起换吗, 不换了 may be only the answer.
        let is_asked = |name: &Str| context.questions.iter().any(|question| question.contains(name.as_str()));
        for ending in endings
            .iter_mut()
            .filter(|it| it.reach == Reach::Wish && it.names.iter().all(|name| name.chars().count() == 1))
        {
            ending.is_unsure |= ending.names.iter().any(is_asked);
        }
        endings.retain(|it| it.reach != Reach::Last || !bare::may_be_of_something_else(parsed, context, it));

        // In 那算了，优惠券不用了 the second clause says what is dropped.
        if endings.iter().any(|it| !it.is_bare() && !it.is_unsure) {
            endings.retain(|it| !it.is_bare());
        }
        // In 说错了，不是62，是64 the second says what the slip was.
        if endings.iter().any(|it| it.reach == Reach::Word && !it.is_unsure && !it.names.is_empty()) {
            endings.retain(|it| it.reach != Reach::Word || !it.is_unsure);
        }
        endings.sort_by_key(|it| it.is_unsure);
        endings
    }

    /// The items of the facts that are at odds with the user's own people: 单身 for 我老公. Each is with whether such a
    /// fact is a denial.
    pub fn belied(&self, parsed: &Parsed, own: impl Fn(usize) -> bool) -> Vec<(Str, bool)> {
        if !parsed.hits.any(self.0.change_belies) {
            return Vec::new();
        }
        let is_a_denial = |item: &str| !parsed.lexicon.lists(item, self.0.change_alone);
        let is_meant = |clause: &&Clause| own(clause.chars.start) && clause.mood == Mood::Plain;
        let person = |clause: &Clause| {
            let words = parsed.words(clause.tokens.clone());
            let is_unreal = words.holds(words.run.clone(), |role| matches!(role, Role::Former | Role::Unsure));
            let start = words.skip(words.run.start, |role| role.is_idle() || role.is_adverbial() || role.is_value());
            match words.person(start)? {
                (Person::Relation(who), _) if words.role(start) == Role::Speaker && !is_unreal => {
                    parsed.tokens[who.start].word
                }
                _ => None,
            }
        };
        let people = parsed.clauses.iter().filter(is_meant).filter_map(person).take(MAX_ENDINGS);
        people.flat_map(|word| word.values(self.0.change_belies)).map(|item| (item.into(), is_a_denial(item))).collect()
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
                Reach::Echo => Some("may take back the fact that it repeats".to_owned()),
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
                // 她跟我分手了 is the user's news too.
                let is_with_the_user = words.before(core.start.wrapping_sub(1)) == Role::Coordinator
                    && words.before(core.start) == Role::Speaker
                    && words.starts_in(core.start, words.classes.joint_event)
                    && index == 0
                    && words.ends_at(core.end);
                let (subject, start) =
                    if is_with_the_user { (Some(Person::Speaker), core.start) } else { (subject, start) };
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

    /// Brand names are too many to list, so any word may be a drug that is not known for something else.
    pub(crate) fn may_be_a_drug(&self, word: &str) -> bool {
        let last = word.char_indices().last().and_then(|(at, _)| self.lexicon.word(&word[at..]));
        let ends_in_a_food = last.is_some_and(|last| last.is(self.parser.grammar.classes.short_noun));
        self.sensitivity(word).is_some()
            || !ends_in_a_food && self.themes().of(&crate::text::fold::<Str>(word)).is_empty()
    }

    /// Whether two different words name things of one kind: two allergens, two drugs, two school years.
    pub(crate) fn are_alike(&self, one: &str, other: &str) -> bool {
        let (grammar, word) = (&self.parser.grammar, |it| self.lexicon.word(&crate::text::fold::<Str>(it)));
        word(one).zip(word(other)).is_some_and(|(one, other)| {
            let shares_a_slot = grammar.sense(one).terms.iter().any(|slot| grammar.sense(other).terms.contains(slot));
            let both_are = |class| one.is(class) && other.is(class);
            one.id != other.id && (shares_a_slot || both_are(grammar.classes.allergen) || both_are(grammar.classes.pet))
        })
    }

    /// Whether `attribute` is a property of something arranged: 时间, 人数.
    pub(crate) fn is_a_detail(&self, attribute: &str) -> bool {
        self.lexicon.lists(attribute, self.parser.grammar.classes.detail)
    }

    /// Whether `attribute` is a number by which a thing is known: 订单号.
    pub(crate) fn is_a_reference(&self, attribute: &str) -> bool {
        self.lexicon.lists(attribute, self.states.0.change_reference)
    }

    /// Whether `word` adds little at the end of a compound.
    pub(crate) fn is_a_slight_head(&self, word: &str) -> bool {
        self.lexicon.lists(word, self.states.0.change_head)
    }

    /// `country`, `province` or `district`, unless `place` may be a town.
    pub(crate) fn size_of_place(&self, place: &str) -> Option<&str> {
        const LONGEST_NAME: usize = 4;
        let classes = &self.states.0;
        if self.lexicon.lists(place, classes.province) {
            return Some("province");
        }
        // A longer name opens with its town: 上海浦东新区.
        let is_one_name = place.chars().count() <= LONGEST_NAME;
        let mut endings = place.char_indices().filter_map(|(at, _)| self.lexicon.word(&place[at..]));
        endings.find_map(|word| word.value(classes.place_size)).filter(|_| is_one_name)
    }

    /// Whether people often have more than one `who`.
    pub(crate) fn may_be_several(&self, who: &str) -> bool {
        let classes = &self.parser.grammar.classes;
        let several = [classes.acquaintance, classes.pet, classes.sibling];
        self.lexicon.word(who).is_some_and(|word| several.iter().any(|&class| word.is(class)))
    }

    pub(crate) fn is_a_spouse(&self, word: &str) -> bool {
        self.lexicon.lists(word, self.states.0.change_spouse)
    }

    /// The words for the one whom the user parts from when `state` ends.
    pub(crate) fn parted_from(&self, state: &str) -> Vec<&str> {
        let class = match state {
            "spouse" => self.states.0.change_spouse,
            "partner" => self.states.0.change_partner,
            _ => return Vec::new(),
        };
        self.lexicon.words().iter().filter(|word| word.is(class)).map(|word| word.text.as_str()).collect()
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
            // 对门的孩子 is not the user's.
            let is_described = words.before(at) == Role::De && words.role(at) == Role::Kin;
            last = (Some(if is_described { Person::Unknown } else { who }), end);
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
    let words = parsed.words(0..parsed.tokens.len());
    // 手机壳 and 手机桌面 are no phones.
    let is_a_part = |hit: &&Hit| {
        let next = words.run_of(hit.end..hit.end + 1).start;
        words.role(next) == Role::Noun && words.pos(next) != Pos::Latin && words.ends_in(next, classes.change_part)
    };
    let hits =
        parsed.hits.within(chars).iter().filter(|hit| hit.word.is(classes.change_kind)).filter(|hit| !is_a_part(hit));
    hits.flat_map(|hit| hit.word.values(classes.change_kind)).map(Str::from).collect()
}
