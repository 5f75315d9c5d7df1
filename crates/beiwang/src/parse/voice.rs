//! Whose words each clause is: the user's own, or a task, a pasted text, a quotation or a game.
//!
//! The rules of `voice.toml` find the signals. This file says how far each one reaches.

use std::ops::Range;

use super::Parsed;
use super::clause::{Clause, Mood};
use super::grammar::Role;
use super::token::Pos;
use crate::lexicon::{Family, Gives, MAX_CLAUSE_CHARS, Signal};
use crate::model::Context;

/// Up to this many characters, a message holds a request and its circumstances. A longer one may be a whole brief.
const SHORT_MESSAGE: usize = 60;
/// More than this before a task, with no word of the user, is what the task is about.
const SHORT_LEAD: usize = 30;
/// Nobody tells their own story at this length without a word of themselves or their family.
const ARTICLE: usize = 200;
/// So many different terms of writing make a message a brief.
const BRIEF_TERMS: usize = 3;
const LONG_QUOTATION: usize = 100;
const FENCE: &str = "\"\"\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Voice {
    Own,
    /// Work that is given to the assistant. An errand, such as a booking, is the user's own wish.
    Task,
    Pasted,
    Quoted,
    Supposed,
    Feared,
    Joked,
    Played,
}

impl Voice {
    /// Why words in this voice state no fact.
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Own => return None,
            Self::Task => "a task for the assistant says nothing of the user",
            Self::Pasted => "code or pasted text is not the user speaking",
            Self::Quoted => "a quotation is not the user's own word",
            Self::Supposed => "a supposition states nothing",
            Self::Feared => "a fear states nothing",
            Self::Joked => "a joke states nothing",
            Self::Played => "what is made up or played is not about the user",
        })
    }
}

/// A voice, and the name of the rule that found it.
type Heard<'a> = (Voice, &'a str);
const OWN: Heard = (Voice::Own, "");

/// A clause, or the part of one that is in one voice.
#[derive(Clone, Debug)]
pub(crate) struct Stretch<'a> {
    pub chars: Range<usize>,
    pub clause: &'a Clause,
    pub voice: Voice,
    rule: &'a str,
}

#[derive(Debug, Default)]
pub(crate) struct Voices<'a> {
    /// In order. Together they cover every clause.
    pub stretches: Vec<Stretch<'a>>,
    /// The words that ask for something to be remembered.
    pub pins: Vec<Range<usize>>,
    /// Whether a role-play runs on after the message.
    pub playing: bool,
    /// Whether the message orders work on a text that is still to come.
    pub awaits_material: bool,
    /// Whether it opens by saying that the message before was a joke.
    pub retracts: bool,
    /// The rules that matched.
    pub fired: Vec<&'a str>,
}

impl<'a> Voices<'a> {
    pub fn read(parsed: &'a Parsed<'a>, context: &Context) -> Self {
        let lasting = match context {
            Context { playing: true, .. } => (Voice::Played, "voice.still_playing"),
            Context { awaits_material: true, .. } => (Voice::Pasted, "voice.awaited_material"),
            _ => OWN,
        };
        let voices = Self { playing: context.playing, ..Self::default() };
        let mut listener = Listener { parsed, voices, lasting, passing: None, has_task: false, pasted: 0 };
        if parsed.text.len() > ARTICLE && !listener.is_personal(0..parsed.text.len()) {
            listener.lasting = (Voice::Pasted, "voice.article");
        }
        if listener.lasting == OWN && parsed.is_a_brief() {
            listener.lasting = (Voice::Task, "voice.brief");
        }
        parsed.clauses.iter().enumerate().for_each(|(index, clause)| listener.hear(index, clause));
        listener.voices
    }

    /// The voice of the character at `at`.
    pub fn at(&self, at: usize) -> Voice {
        self.stretch(at).map_or(Voice::Own, |stretch| stretch.voice)
    }

    /// The rule by which the character at `at` is not in the user's own voice.
    pub fn rule_at(&self, at: usize) -> Option<&'a str> {
        self.stretch(at).filter(|stretch| stretch.voice != Voice::Own).map(|stretch| stretch.rule)
    }

    fn stretch(&self, at: usize) -> Option<&Stretch<'a>> {
        self.stretches[..self.stretches.partition_point(|stretch| stretch.chars.start <= at)].last()
    }
}

struct Listener<'a> {
    parsed: &'a Parsed<'a>,
    voices: Voices<'a>,
    /// The voice of the rest of the message, unless a signal changes it.
    lasting: Heard<'a>,
    /// A voice that holds up to a character.
    passing: Option<(Heard<'a>, usize)>,
    has_task: bool,
    /// How many stretches, from the first, are known to be pasted.
    pasted: usize,
}

impl<'a> Listener<'a> {
    fn hear(&mut self, index: usize, clause: &'a Clause) {
        let Range { start, end } = clause.chars;
        if self.parsed.text.folded(start..self.parsed.text.len()).starts_with(FENCE) {
            self.lasting = (Voice::Pasted, "voice.fence");
        }
        self.passing = self.passing.filter(|&((voice, _), until)| start < until && !self.turns_from(voice, clause));
        let running = self.passing.map_or(self.lasting, |(heard, _)| heard);
        let (from, heard) = match self.signal(clause, running.0) {
            Some((signal, rule, found)) => {
                self.voices.fired.push(rule);
                let voice = self.follow(signal, rule, index, found.clone());
                // In 我不吃辣帮我写份菜单 the words before the signal keep their voice.
                let splits = matches!(signal, Signal::Task | Signal::Writing | Signal::Editing | Signal::Play);
                (if splits { found.start } else { start }, voice.map_or(running, |voice| (voice, rule)))
            }
            None => (start, self.quotation(clause).filter(|_| running.0 == Voice::Own).unwrap_or(running)),
        };
        if heard.0 == Voice::Task && clause.closer == ':' && self.lasting.0 == Voice::Task {
            self.lasting = (Voice::Pasted, "voice.after_colon");
        }
        let cut = self.passing.map(|(_, until)| until).filter(|until| (from + 1..end).contains(until)).unwrap_or(end);
        for (chars, (voice, rule)) in [(start..from, running), (from..cut, heard), (cut..end, self.lasting)] {
            if !chars.is_empty() {
                self.voices.stretches.push(Stretch { chars, clause, voice, rule });
            }
        }
    }

    /// The first rule that matches `clause` and can change the voice that is running.
    fn signal(&self, clause: &Clause, running: Voice) -> Option<(Signal, &'a str, Range<usize>)> {
        let parsed = self.parsed;
        // Patterns see a closing colon, since it is what tells a label from a remark.
        let end = clause.chars.end + usize::from(parsed.text.char_at(clause.chars.end) == ':');
        let chars = clause.chars.start..end.min(clause.chars.start + MAX_CLAUSE_CHARS);
        parsed.lexicon.candidates(Family::Voice, parsed.hits, chars.clone()).into_iter().find_map(|rule| {
            let Gives::Voice(signal) = rule.gives else { return None };
            let applies = match (signal, running) {
                (Signal::Earnest | Signal::Aside, _) => running == Voice::Played,
                (Signal::Resume, _) => running == Voice::Task,
                (Signal::Play, Voice::Played) => !self.voices.playing,
                (_, Voice::Pasted | Voice::Played | Voice::Quoted) => false,
                (Signal::Condition | Signal::Fear | Signal::Jest, _) => running == Voice::Own,
                (Signal::Exercise, _) => self.is_an_exercise(),
                _ => true,
            };
            Some((signal, rule.name.as_str(), applies.then(|| rule.pattern.find(parsed, chars.clone()))??.range))
        })
    }

    /// Carries a signal to the words around it, and gives the voice of its own clause if that changes.
    fn follow(&mut self, signal: Signal, rule: &'a str, index: usize, found: Range<usize>) -> Option<Voice> {
        let (text, clause) = (self.parsed.text, &self.parsed.clauses[index]);
        let (task, pasted) = ((Voice::Task, rule), (Voice::Pasted, rule));
        match signal {
            Signal::Task | Signal::Writing | Signal::Editing | Signal::MaterialFollows | Signal::MaterialPrecedes => {
                let lead = 0..found.start;
                let is_lead_material = !self.has_task && lead.len() > SHORT_LEAD && !self.is_personal(lead);
                let is_last = index + 1 == self.parsed.clauses.len();
                let is_quoted = self.has_quote(clause) || self.quotation_follows(index);
                let looks_back = signal == Signal::Editing && is_last && !is_quoted;
                if is_lead_material || looks_back || signal == Signal::MaterialPrecedes {
                    self.paste_all_before(rule);
                }
                let points_on = matches!(signal, Signal::Editing | Signal::MaterialFollows) && !is_quoted;
                self.voices.awaits_material = points_on
                    && is_last
                    && self.parsed.clauses[..index].iter().all(|it| self.parsed.is_chat(it))
                    && found.end >= clause.chars.end;
                if points_on {
                    self.lasting = pasted;
                } else if signal != Signal::Task || text.len() > SHORT_MESSAGE {
                    self.lasting = task;
                }
                (self.has_task, self.passing) = (true, None);
                Some(Voice::Task)
            }
            Signal::Post | Signal::Exercise => {
                self.paste_all_before(rule);
                self.last(pasted)
            }
            Signal::Resume | Signal::Aside => self.last(OWN),
            Signal::Earnest => {
                self.voices.playing = false;
                self.last(OWN).and(Some(Voice::Played))
            }
            Signal::Play | Signal::Fiction => {
                self.voices.playing |= signal == Signal::Play;
                self.last((Voice::Played, rule))
            }
            Signal::Code => self.pass(pasted, self.sentence_end(index)),
            Signal::Condition => self.pass((Voice::Supposed, rule), self.sentence_end(index)),
            Signal::Quotation => self.pass((Voice::Quoted, rule), self.sentence_end(index + 1)).and(None),
            Signal::Reply => {
                let closing = text.chars()[found.end..].iter().position(|c| matches!(c, ']' | '】'));
                self.pass((Voice::Quoted, rule), closing.map_or(text.len(), |length| found.end + length + 1))
            }
            Signal::Fear => Some(Voice::Feared),
            Signal::Jest => Some(Voice::Joked),
            Signal::Retraction => {
                self.retract(rule);
                Some(Voice::Joked)
            }
            Signal::Pin => {
                self.voices.pins.push(found);
                None
            }
        }
    }

    fn last(&mut self, heard: Heard<'a>) -> Option<Voice> {
        (self.lasting, self.passing) = (heard, None);
        Some(heard.0)
    }

    fn pass(&mut self, heard: Heard<'a>, until: usize) -> Option<Voice> {
        self.passing = Some((heard, until));
        Some(heard.0)
    }

    fn paste_all_before(&mut self, rule: &'a str) {
        for stretch in self.voices.stretches[self.pasted..].iter_mut().filter(|stretch| stretch.voice != Voice::Task) {
            (stretch.voice, stretch.rule) = (Voice::Pasted, rule);
        }
        self.pasted = self.voices.stretches.len();
    }

    /// Takes back the last sentence that said more than 哈哈.
    fn retract(&mut self, rule: &'a str) {
        let parsed = self.parsed;
        let mut said = self.voices.stretches.iter_mut().rev().skip_while(|it| parsed.is_chat(it.clause)).peekable();
        let sentence = said.peek().map(|stretch| stretch.clause.sentence);
        self.voices.retracts |= sentence.is_none();
        for stretch in said.take_while(|it| Some(it.clause.sentence) == sentence && it.voice != Voice::Joked) {
            (stretch.voice, stretch.rule) = (Voice::Joked, rule);
        }
    }

    /// Where the sentence of the clause at `index` ends.
    fn sentence_end(&self, index: usize) -> usize {
        let clauses = &self.parsed.clauses;
        let sentence = clauses[index.min(clauses.len() - 1)].sentence;
        clauses[clauses.partition_point(|clause| clause.sentence <= sentence) - 1].chars.end
    }

    /// 但是 and 其实 end a supposition.
    fn turns_from(&self, voice: Voice, clause: &Clause) -> bool {
        let turn = || self.parsed.hits.longest(clause.chars.start, self.parsed.lexicon.class("voice_turn")?);
        voice == Voice::Supposed && turn().is_some()
    }

    fn is_personal(&self, chars: Range<usize>) -> bool {
        let (tokens, class) = (self.parsed.tokens_from(chars.start), self.parsed.lexicon.class("voice_self"));
        tokens.iter().take_while(|token| token.start < chars.end).any(|token| class.is_some_and(|it| token.is(it)))
    }

    fn is_an_exercise(&self) -> bool {
        let asks = self.parsed.clauses.last().is_some_and(|clause| {
            let words = self.parsed.words(clause.tokens.clone());
            clause.mood != Mood::Plain
                || [words.run.start, words.run.end - 1].iter().any(|&at| words.starts_in(at, words.classes.how_many))
        });
        let is_short = self.parsed.text.len() <= ARTICLE;
        // A sum may be told in the first person, if it counts one thing twice: 我有12颗糖，给了弟弟5颗.
        let counts_one_thing = || {
            let mut units = self.parsed.entities.iter().map(|found| found.entity.unit());
            let first = units.next().flatten();
            first.is_some()
                && units.all(|unit| unit == first)
                && !self.parsed.hits.any(self.parsed.grammar.classes.of_age)
        };
        asks && is_short
            && self.parsed.entities.len() > 1
            && (!self.parsed.roles.contains(&Role::Speaker) || counts_one_thing())
    }

    fn has_quote(&self, clause: &Clause) -> bool {
        self.parsed.tokens[clause.tokens.clone()].iter().any(|token| token.pos == Pos::Quote)
    }

    fn quotation_follows(&self, index: usize) -> bool {
        self.parsed.clauses.get(index + 1).is_some_and(|next| self.quotation(next).is_some())
    }

    /// The voice of a clause that is nothing but a quotation, or that holds a very long one.
    fn quotation(&self, clause: &Clause) -> Option<Heard<'a>> {
        let tokens = &self.parsed.tokens[clause.tokens.clone()];
        if tokens.iter().any(|token| token.pos == Pos::Quote && token.len() > LONG_QUOTATION) {
            return Some((Voice::Pasted, "voice.long_quotation"));
        }
        tokens.iter().all(|token| token.pos == Pos::Quote).then_some((Voice::Quoted, "voice.quotation_marks"))
    }
}

impl Parsed<'_> {
    fn is_a_brief(&self) -> bool {
        let Some(class) = self.lexicon.class("voice_brief") else { return false };
        let mut terms: Vec<_> = self.hits.of(class).map(|hit| hit.word.id).collect();
        terms.sort_unstable();
        terms.dedup();
        terms.len() >= BRIEF_TERMS
    }

    fn is_chat(&self, clause: &Clause) -> bool {
        let classes = ["chat", "particle"].map(|name| self.lexicon.class(name));
        self.tokens[clause.tokens.clone()].iter().all(|token| classes.iter().flatten().any(|&class| token.is(class)))
    }
}
