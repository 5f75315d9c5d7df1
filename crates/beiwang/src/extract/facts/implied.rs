//! A clause that names no person and fits no frame: 投了四十多份简历, 托福考了92.
//!
//! People leave out 我 when they talk to an assistant. Such a clause is kept in their words, if
//! something in it ties it to an occasion and it names something.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::Frame;
use super::report::MAX_REPORT_CHARS;
use crate::parse::grammar::{Role, SlotId};
use crate::parse::mood::Mood;

/// The rule of these facts, which count only in a short message.
pub(super) const IMPLIED: &str = "clause.implied";

impl Reader<'_> {
    /// The thing that `words` are about, and how to word them.
    pub(super) fn implied(&self, words: Run, frame: &mut Frame) -> Option<(Run, Shape)> {
        let is_lead = |role: Role| role.is_adverbial() || matches!(role, Role::Time | Role::Want | Role::Negator);
        let opening = self.skip(words.start, is_lead);
        let wanders = |role: Role| {
            matches!(
                role,
                Role::Third | Role::Opinion | Role::Can | Role::Connective | Role::Conditional | Role::Particle
            )
        };
        let sets_a_scene = self.is(words.end - 1, self.grammar.classes.setting);
        if self.user != Role::Speaker || sets_a_scene || self.holds(words.clone(), wanders) || frame.negators > 1 {
            return None;
        }
        let is_usual = self.holds(words.start..opening, |role| role == Role::Habit)
            && self.is(words.start, self.grammar.classes.usual);
        let found = match self.role(opening) {
            Role::Verb | Role::UnlistedVerb | Role::At | Role::Benefit | Role::Passive | Role::Copula => {
                self.doing(&words, opening)
            }
            Role::Noun | Role::Term if is_usual => self.doing(&words, opening),
            Role::Noun | Role::Term | Role::Attribute => self.news(opening..words.end),
            _ => None,
        }?;
        // Whoever else the message was about, a clause with no subject may or may not be.
        let is_anothers = self.carried.as_ref().is_some_and(|who| *who != Who::Speaker);
        let is_own = (is_usual
            || self.role(opening).is_verbal() && self.holds(words.start..opening, |role| role == Role::Want))
            && !is_anothers;
        frame.subject = Some(Who::Speaker);
        Some((found, if is_own { Shape::Said(words) } else { Shape::Reported(words) }))
    }

    /// A verb with no mark of time or intent is an order, which the frames have had their chance at.
    fn doing(&self, words: &Run, opening: usize) -> Option<Run> {
        let verb = (opening..words.end).find(|&at| self.role(at).is_verbal())?;
        let is_marked = self.holds(words.start..opening, |role| matches!(role, Role::Habit | Role::Want))
            || (verb..words.end)
                .any(|at| self.role(at) == Role::Aspect && at + 1 < words.end && self.folded(at) != "着")
            || (self.role(verb + 1), self.role(verb + 2)) == (Role::De, Role::Copula);
        let named = (opening + 1..words.end).rfind(|&at| self.is_concrete(at)).filter(|_| is_marked)?;
        Some(self.noun_around(named, &(opening + 1..words.end)))
    }

    /// 喝的是光明的, 选的物化生. A longer verb more likely describes a noun: 发生的事情.
    fn is_cleft(&self, words: Run) -> bool {
        let verb = self.skip(words.start, Role::is_adverbial);
        self.role(verb).is_verbal() && self.len(verb) == 1 && self.role(verb + 1) == Role::De && verb + 2 < words.end
    }

    /// A figure or a date makes a remark on a thing somebody's own news. Other remarks need the writer near.
    fn news(&self, words: Run) -> Option<Run> {
        let predicate =
            (words.start + 1..words.end).find(|&at| !self.role(at).is_nominal() && self.role(at) != Role::De)?;
        let thing = (words.start..predicate).rfind(|&at| self.is_concrete(at))?;
        let rest = predicate..words.end;
        // 是前年做的 dates it, but in 我上次停下的地方 nothing is said yet.
        let is_dated = self.role(predicate) == Role::Copula && self.role(predicate + 1) == Role::Time;
        if self.holds(predicate..words.end - 1, |role| role == Role::De) && !self.is_cleft(rest.clone()) {
            return None;
        }
        let has_happened = self.holds(rest.clone(), |role| matches!(role, Role::Aspect | Role::Passive))
            || self.is_cleft(rest.clone());
        let has_a_figure = rest.clone().any(|at| self.role(at).is_value() || self.is_latin(at));
        let is_measured = self.role(predicate) == Role::Copula && predicate + 2 == words.end && has_a_figure;
        let is_eventful = has_happened || rest.clone().any(|at| self.tells_of_an_event(at) || self.folded(at) == "得");
        let counts = has_happened && has_a_figure
            || is_dated
            || is_measured
            || self.is_cleft(rest)
            || is_eventful && self.is_personal_message();
        counts.then(|| self.noun_around(thing, &(words.start..predicate)))
    }

    /// Whether another clause shows the writer: with 我, with a fact of theirs, or by asking for help.
    fn is_personal_message(&self) -> bool {
        let clauses = &self.parsed.clauses;
        let near = clauses.partition_point(|clause| clause.tokens.end <= self.run.start);
        let mut near = clauses[near.saturating_sub(2)..].iter().take(5);
        self.drafted_in == Some(self.sentence)
            || near.any(|clause| {
                let first = clause.tokens.start..clause.tokens.end.min(clause.tokens.start + 8);
                let asks_what_to_do = clause.mood == Mood::Question
                    && first.clone().any(|at| self.folded(at).starts_with(['怎', '咋', '能']));
                asks_what_to_do
                    || clause.tokens.start != self.run.start
                        && self.holds(first, |role| matches!(role, Role::Speaker | Role::Please))
            })
    }

    /// Keeps the clause as what the earlier `verb` announced: 我要反映一下，排队太乱.
    pub(super) fn as_object_of(&mut self, id: SlotId, verb: Run) -> bool {
        let (objects, end) = self.rest_of_clause(self.run.start);
        let fits = |object: &Phrase| self.chars(&object.words).len() <= MAX_REPORT_CHARS && object.words.len() > 1;
        let Some(object) = objects.into_iter().find(fits) else { return false };
        let frame = Frame { subject: Some(Who::Speaker), ..Frame::at(verb.start) };
        let draft = self.draft(&frame, id, verb.start..verb.start + 1, end, "clause.announced");
        draft.map(|draft| self.keep(Draft { object, ..draft })).is_some()
    }
}
