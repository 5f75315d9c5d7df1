//! Turns a direction into an [`Instruction`]: its value, its slot and the line that the model sees.

use std::ops::Range;

use compact_str::format_compact;

use super::Classes;
use super::cues::{Cue, Cued};
use super::direction::{Direction, Stance};
use crate::lexicon::{Hit, InstructionSpec, Subject, template_parts};
use crate::parse::grammar::Role;
use crate::parse::rules::number;
use crate::parse::token::Pos;
use crate::render::instruction::{conditional, deed, giving, line, not_so, not_too};
use crate::text::{MASK, fold};
use crate::{Effect, Group, Instruction, Str};

const MAX_VALUE_CHARS: usize = 48;
/// How far before a length the 每段 that it limits may stand.
const MAX_PIECE_CHARS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub cued: Cued<'a>,
    pub classes: &'a Classes,
}

impl Wording<'_> {
    /// The instruction, unless its value is too long or not fit to be kept.
    pub fn instruction(&self, found: &Direction, once: bool, lasting: bool) -> Option<Instruction> {
        let spec = found.spec;
        let value = self.fill(spec, spec.value(), found).filter(|value| is_bounded(value))?;
        let (group, effect) = match (found.stance, spec.group) {
            (Stance::Demand, group) => (group, spec.effect.unwrap_or(Effect::Set)),
            (_, Group::Prohibition) if !found.cues.has(Cue::REVOKE | Cue::PERMIT) => return None,
            (Stance::Permit, _) => (Group::Prohibition, Effect::Lift),
            (Stance::Release, group) | (_, group @ (Group::Role | Group::Domain | Group::Length)) => {
                (group, Effect::Lift)
            }
            (Stance::Ban, _) => (Group::Prohibition, Effect::Set),
        };
        let free_form = matches!(spec.group, Group::Requirement | Group::Prohibition);
        let said = found.core.get("value").filter(|_| free_form && spec.value.is_none());
        // The lead-in takes the 在 of 不要在标题里加表情, which the line needs.
        let preposition = said.as_ref().map(|said| said.start.saturating_sub(1)..said.start);
        let value = match preposition.filter(|word| spec.text.is_none() && self.cued.any(word).has(Cue::PREPOSITION)) {
            Some(word) => format_compact!("{}{value}", self.cued.parsed.text.folded(word)),
            None => value,
        };
        let slot = match (&spec.slot, &said) {
            (Some(slot), _) => fold(&self.fill(spec, slot, found)?),
            (None, Some(said)) => self.thing(said.clone()),
            _ if free_form || group == Group::Prohibition => fold(&value),
            // A level and a tone add up, so the level has a slot of its own.
            _ if group == Group::Style && self.is_register(&value) => "register".into(),
            _ => Str::default(),
        };
        let line = match &spec.text {
            Some(text) if found.stance == Stance::Demand => self.fill(spec, text, found)?,
            // 不用太客气 asks for less of it, and not for none.
            _ if (spec.group, found.stance) == (Group::Style, Stance::Ban) && found.cues.has(Cue::EXCESS) => {
                not_too(&value)
            }
            _ => (said.clone().filter(|_| effect == Effect::Set))
                .and_then(|said| match group {
                    Group::Requirement => self.in_full(found, said),
                    _ => self.in_part(found, said, &value),
                })
                .unwrap_or_else(|| self.line(spec.group, (group, effect), &value, said)),
        };
        let line =
            self.of_each_piece(found).filter(|_| (group, effect) == (Group::Length, Effect::Set)).unwrap_or(line);
        let value = if group == Group::Prohibition && !free_form { deed(spec.group, &value) } else { value };
        let span = self.cued.parsed.text.span(found.range.clone());
        Some(Instruction {
            group,
            value,
            effect,
            once,
            text: line,
            span,
            rule: found.rule.name.clone(),
            slot,
            settles: spec.settles,
            revises: found.stance == Stance::Ban
                || self.cued.any(&found.range).has(Cue::INSTEAD)
                || group == Group::Length
                    && found.core.get("n").is_none()
                    && self.cued.opens(&found.range, Cue::NEGATED),
            lasting,
        })
    }

    /// `instruction` as it holds only under `condition`, which makes a demand one of its own.
    ///
    /// A permission that `changes` nothing is an exception, and leaves the ban in force.
    pub fn conditional(&self, condition: Range<usize>, instruction: Instruction, changes: bool) -> Option<Instruction> {
        let text = conditional(&self.clean(condition.clone())?, &instruction.text);
        let start = self.cued.parsed.text.span(condition.clone()).start();
        let is_an_exception = (instruction.group, instruction.effect) == (Group::Prohibition, Effect::Lift) && !changes;
        if (instruction.group == Group::Prohibition || instruction.effect == Effect::Lift) && !is_an_exception {
            return is_bounded(&text).then_some(Instruction { text, ..instruction });
        }
        is_bounded(&text).then(|| Instruction {
            group: Group::Requirement,
            value: text.clone(),
            effect: Effect::Set,
            slot: self.cued.parsed.text.folded(condition).into(),
            span: crate::Span::new(start as u32, instruction.span.end() as u32),
            text,
            ..instruction
        })
    }

    fn line(&self, read_as: Group, (group, effect): (Group, Effect), value: &str, said: Option<Range<usize>>) -> Str {
        let before = said.as_ref().map(|said| self.cued.parsed.text.char_before(said.start));
        line(group, effect, self.deed(read_as, value, said), value, before)
    }

    fn deed(&self, read_as: Group, value: &str, said: Option<Range<usize>>) -> Str {
        match said.filter(|said| self.is_thing(said.clone())) {
            Some(said) if value.is_ascii() => giving(&self.thing(said)),
            Some(_) => giving(value),
            None => deed(read_as, value),
        }
    }

    /// Whether `said` names a part of a reply and no doing, so that its line needs a verb.
    fn is_thing(&self, said: Range<usize>) -> bool {
        let (cued, parsed) = (self.cued, self.cued.parsed);
        let names = |hit: &&Hit| hit.end == said.end && cued.of(hit).has(Cue::ANY_THING);
        let Some(thing) = parsed.hits.within(said.clone()).iter().find(names) else { return false };
        let before = said.start..thing.start;
        !cued.ending(&said).has(Cue::VERB)
            && (before.is_empty() || !cued.opens(&said, Cue::GIVE))
            && (cued.ending(&before).has(Cue::OF) && cued.opens(&before, Cue::PADDING)
                || !cued.any(&before).has(Cue::VERB | Cue::HELP)
                    && !cued.whole(&before).has(Cue::GIVE | Cue::ONLY)
                    && !cued.tokens(&before).iter().any(|token| token.pos == Pos::Verb && token.end <= thing.start))
    }

    /// A demand in the user's words, from the first lead-in word that it needs: 先说结论, 每段都加标题.
    fn in_full(&self, found: &Direction, said: Range<usize>) -> Option<Str> {
        let stops = self.cued.lead(found.range.start..said.start, Cue::NONE);
        let kept = stops.iter().find(|stop| self.cued.word(stop.at..said.start, Cue::KEPT).is_some())?;
        self.clean(kept.at..said.end).filter(|line| is_bounded(line))
    }

    /// A ban on one way of doing a thing, or on too much of it: 别主动推荐, 别那么无聊.
    fn in_part(&self, found: &Direction, said: Range<usize>, value: &str) -> Option<Str> {
        let (cued, lead) = (self.cued, found.range.start..said.start);
        let word = |wanted| cued.parsed.hits.within(lead.clone()).iter().find(move |hit| cued.of(hit).has(wanted));
        let is_a_quality = || cued.tokens(&said).first().is_some_and(|token| token.pos == Pos::Adjective);
        if word(Cue::DEGREE).is_some_and(|word| word.end == said.start) && is_a_quality() {
            return Some(not_too(value));
        }
        let manner = word(Cue::MANNER).filter(|word| found.cues.has(Cue::EXCESS) || word.end == said.start)?;
        // 那么多废话 is a thing, and 那么 part of its name.
        if cued.of(manner).has(Cue::DEGREE) && self.is_thing(said.clone()) {
            return None;
        }
        Some(not_so(cued.parsed.text.said(manner.start..manner.end), &self.deed(found.spec.group, value, Some(said))))
    }

    /// A length in the user's words, if it is that of each piece of a reply: 每句七个字.
    fn of_each_piece(&self, found: &Direction) -> Option<Str> {
        let core = found.core.range.clone();
        let near = self.cued.parsed.hits.within(core.start.saturating_sub(MAX_PIECE_CHARS)..core.start);
        let piece = near.iter().find(|hit| self.cued.of(hit).has(Cue::PIECE))?;
        let is_its_length = found.core.get("n").is_some()
            && !self.cued.roles(&(piece.start..core.start)).contains(&Role::Mark)
            && !self.cued.any(&(piece.end..core.end)).has(Cue::REPLY);
        is_its_length.then(|| self.clean(piece.start..core.end))?
    }

    fn fill(&self, spec: &InstructionSpec, template: &str, found: &Direction) -> Option<Str> {
        let parsed = self.cued.parsed;
        let mut filled = Str::default();
        for (words, name) in template_parts(template) {
            filled.push_str(words);
            let Some((name, range)) = name.and_then(|name| Some((name, found.core.get(name)?))) else { continue };
            let count =
                number(parsed.text, range.start).filter(|&(_, end)| end == range.end && spec.group == Group::Length);
            match (found.core.value(name, parsed.hits), count) {
                (Some(listed), _) => filled.push_str(listed),
                (None, Some((count, _))) => filled.push_str(&format_compact!("{count}")),
                (None, None) => filled.push_str(&self.clean(range)?),
            }
        }
        Some(filled)
    }

    /// The user's words without the weak ones, unless they hold an identifier or could pass for a marker.
    pub fn clean(&self, mut range: Range<usize>) -> Option<Str> {
        let parsed = self.cued.parsed;
        let is_quote = parsed.token_starting(range.start).is_some_and(|t| t.pos == Pos::Quote && t.end == range.end);
        if is_quote && parsed.text.char_at(range.start) != '《' {
            range = range.start + 1..range.end - 1;
        }
        let is_fit =
            !parsed.text.chars()[range.clone()].iter().any(|c| matches!(*c, MASK | '\n' | '【' | '】' | '[' | ']'));
        is_fit.then(|| self.firm(range))
    }

    /// What a free-form ban or demand is about, whichever verb it was said with.
    fn thing(&self, said: Range<usize>) -> Str {
        let (cued, parsed) = (self.cued, self.cued.parsed);
        let mut rest = said;
        loop {
            let listed = parsed.hits.within(rest.start..rest.start + 1).iter().find_map(|hit| {
                let classes = [self.classes.format, self.classes.language, self.classes.reply_thing];
                let value = classes.into_iter().find_map(|class| hit.word.value(class))?;
                (hit.end <= rest.end && cued.tail(hit.end..rest.end).at == rest.end).then_some(value)
            });
            if let Some(listed) = listed {
                return fold(listed);
            }
            let light = cued.word(rest.clone(), Cue::GIVE | Cue::PADDING | Cue::HELP).filter(|word| word.at < rest.end);
            let is_separate =
                |at| parsed.is_boundary(at) || cued.word(at..rest.end, Cue::ANY_THING | Cue::PADDING).is_some();
            match light.filter(|word| is_separate(word.at)) {
                Some(word) => rest.start = cued.skip_spaces(word.at..rest.end),
                None => return parsed.text.folded(rest).into(),
            }
        }
    }

    fn is_register(&self, value: &str) -> bool {
        self.cued.parsed.lexicon.lists(value, self.classes.register)
    }
}

fn is_bounded(value: &str) -> bool {
    (1..=MAX_VALUE_CHARS).contains(&value.chars().count())
}
