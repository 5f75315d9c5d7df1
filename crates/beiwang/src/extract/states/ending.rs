//! What a match puts an end to: the words that name it, and how it ended.

use std::ops::Range;

use super::{Reading, kinds};
use crate::Str;
use crate::lexicon::{Hit, Thing, Told};
use crate::model::{Ending, Reach, SPEAKER};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};
use crate::render::joints::OF;

impl Reading<'_> {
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

    pub(super) fn ending(&self, subject: Str) -> Option<Ending> {
        let (words, spec, parsed) = (&self.words, self.spec, self.words.parsed);
        let (old, new) = (self.found.get("old"), self.found.get("new"));
        let ending = Ending {
            span: parsed.text.span(words.chars(&words.run)),
            rule: self.name.clone(),
            states: spec.ends.0.iter().map(|(state, _)| state.clone()).collect(),
            reach: spec.reach,
            is_unsure: spec.unsure,
            is_of_denials: spec.denied,
            is_shared: spec.shared,
            is_old_news: words.has(words.run.clone(), self.classes.change_ex)
                || words.has_role(self.core.start..words.run.end, Role::Amount),
            new: new.clone().map(|new| parsed.text.said(new).into()),
            pointer: self.value("old").or(self.time()).cloned(),
            new_value: self.value("new").cloned(),
            ..Ending::default()
        };
        if spec.reach == Reach::Echo {
            let old = old?;
            let is_denied = words.has_role(words.run_of(old.clone()), Role::Negator);
            let names: Vec<Str> = self.names(old).map(|(_, name)| name).collect();
            let ending = Ending { subject, is_unsure: true, is_of_denials: is_denied, ..ending };
            return (!names.is_empty()).then_some(Ending { names, ..ending });
        }
        if spec.reach == Reach::Last {
            let names = old.into_iter().map(|old| parsed.text.folded(old).into()).collect();
            return Some(Ending { subject, names, is_unsure: true, ..ending });
        }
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
        if spec.reach == Reach::Word && old.is_none() {
            let opens_with = |class| parsed.tokens.iter().take(3).any(|token| token.is(class));
            // A mere 不对 may as well correct the assistant.
            let is_unsure = !opens_with(words.classes.slip);
            let slips = !is_unsure || opens_with(words.classes.correction);
            let is_own = !parsed.roles.contains(&Role::Addressee);
            let new_value = words.entity(words.run_of(new?).start).cloned();
            return (slips && is_own).then_some(Ending { subject, new_value, is_unsure, ..ending });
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
            .partition(|(_, name)| parsed.lexicon.lists(name, self.classes.change_light));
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
            // The dictionary takes 大黄 for an adjective.
            let opens_as_a_name = at == words.run.start && words.role(at) == Role::Adjective && words.len(at) > 1;
            (words.role(at).is_nominal() && words.pos(at) != Pos::Pronoun
                || words.role(at).is_verbal()
                || opens_as_a_name)
                && words.before(at) != Role::Benefit
                && (self.spec.told == Told::Decided || !is_a_scrap(words, at) && !self.only_describes(words, at))
                && !words.is_number(at)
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
            run.filter(move |&at| is_a_name(words, at) && words.role(at).is_verbal() != nominal)
                .map(|at| Str::from(words.folded(at)))
        };
        let (after, lead) =
            (old.clone().map_or(0..0, |old| words.run_of(old)), self.clause.tokens.start..self.core.start);
        let mut found: Vec<Str> = within(after.clone(), true).collect();
        // In 猫丢了个玩具 the cat stays.
        let is_acted_on = words.holds(lead.clone(), |role| matches!(role, Role::Disposal | Role::Passive));
        let names_where_to =
            old.is_some_and(|old| parsed.hits.ending(old.start, self.classes.change_towards).is_some());
        // Nor does 柯基不吃那个粮了 part with the dog.
        let has_its_object = self.spec.told == Told::So && after.len() > 1 && words.role(after.end - 1) == Role::Noun;
        if found.is_empty() && !has_its_object || is_acted_on || names_where_to || self.spec.told == Told::Decided {
            found.extend(within(lead.clone(), true));
        }
        // A plan is named by its verb too: 不考了, 种牙先不考虑了.
        if found.is_empty() && self.spec.told == Told::Decided {
            found.extend(within(lead, false).chain(within(after, false)));
        } else if found.is_empty() && lead.len() == 1 && words.len(lead.start) > 1 {
            // 实习结束了
            found.extend(within(lead, false));
        }
        let before =
            parsed.clauses[..parsed.clauses.partition_point(|it| it.tokens.start < self.clause.tokens.start)].last();
        if let Some(before) = before.filter(|_| found.is_empty() && self.spec.thing == Thing::Needed) {
            let words = parsed.words(before.tokens.clone());
            let things = words.run.clone().filter(|&at| is_a_name(&words, at) && words.role(at).is_nominal());
            let is_anothers = words.holds(words.run.clone(), |role| matches!(role, Role::Third | Role::Stranger));
            found.extend(things.filter(|_| !is_anothers).map(|at| Str::from(words.folded(at))));
        }
        found
    }

    /// A compound ends in what it is, so 车钥匙 names no car, and 猫的玩具 no cat.
    fn only_describes(&self, words: &Words, at: usize) -> bool {
        let head = at + 1 + usize::from(words.role(at + 1) == Role::De);
        let classes = self.classes;
        let is_slight = [classes.change_head, classes.change_idle, classes.change_work, classes.change_lead];
        words.role(head) == Role::Noun
            && self.core.contains(&head) == self.core.contains(&at)
            && !matches!(words.pos(head), Pos::Latin | Pos::Numeral | Pos::Pronoun | Pos::TimeWord | Pos::Locative)
            && !is_slight.iter().any(|&class| words.is(head, class))
            && !words.is(head, words.classes.vague)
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

/// One character names a thing only if a pack lists it, and it is no piece of a word that the dictionary lacks.
fn is_a_scrap(words: &Words, at: usize) -> bool {
    let is_short = |at: usize| words.len(at) == 1 && words.role(at) == Role::Noun;
    let is_listed = words.is(at, words.classes.short_noun) || words.is(at, words.classes.pet) || words.belongs(at);
    is_short(at) && (!is_listed || is_short(at.wrapping_sub(1)) && is_short(at + 1))
}
