//! Text in, [`Analysis`] out. Each stage knows only those before it.

mod about;
mod answer;
mod check;
pub(crate) mod explain;
mod facts;
mod focus;
mod forget;
mod instructions;
mod note;
mod orders;
mod people;
mod privacy;
mod query;
mod refusal;
mod states;

use jiff::tz::TimeZone;
use once_cell::sync::Lazy;

use crate::lexicon::{Lexicon, Source};
use crate::model::{Change, Context, Reach, SPEAKER};
use crate::parse::grammar::Role;
use crate::parse::voice::{Voice, Voices};
use crate::parse::{Parsed, Parser, segment};
use crate::privacy::{Redacted, Redactor, Signs};
use crate::time::Now;
use crate::{Analysis, Note, Result, Settings, Time};
use forget::Forgetting;
use instructions::Instructions;
pub(crate) use instructions::Weakness;
pub(crate) use privacy::check_size;

pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// Reads single messages and keeps no state. Build one and share it between threads.
#[derive(Debug)]
pub struct Analyzer {
    zone: TimeZone,
    lexicon: Lexicon,
    redactor: Redactor,
    signs: Signs,
    parser: Parser,
    instructions: Instructions,
    notes: note::Classes,
    answers: answer::Classes,
    forgetting: Forgetting,
    states: states::States,
    queries: query::Queries,
}

impl Analyzer {
    /// Loads the dictionary and the packs that `settings` names.
    pub fn new(settings: &Settings) -> Result<Self> {
        std::thread::scope(|scope| {
            // The dictionary takes longest, so the packs load beside it. Without a thread, they take turns.
            let packs = std::thread::Builder::new().spawn_scoped(scope, || Self::load(settings));
            Lazy::force(&segment::JIEBA);
            match packs {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => Self::load(settings),
            }
        })
    }

    fn load(settings: &Settings) -> Result<Self> {
        let lexicon = Lexicon::compile(&Source::gather(settings)?)?;
        Ok(Self {
            zone: crate::time::zone(&settings.timezone)?,
            redactor: Redactor::load(&lexicon, settings)?,
            signs: Signs::load(&lexicon)?,
            parser: Parser::load(&lexicon)?,
            instructions: Instructions::load(&lexicon)?,
            notes: note::Classes::load(&lexicon)?,
            answers: answer::Classes::load(&lexicon)?,
            forgetting: Forgetting::load(&lexicon)?,
            states: states::States::load(&lexicon)?,
            queries: query::Queries::load(&lexicon)?,
            lexicon,
        })
    }

    /// Reads a user's message, written at `now`.
    ///
    /// A message of more than 1 MiB is refused with [`TooLarge`](crate::ErrorKind::TooLarge).
    pub fn analyze(&self, text: &str, now: Time) -> Result<Analysis> {
        let (message, pii) = self.redact(text)?;
        Ok(Analysis { pii, ..self.read_user(&message, self.place(now)?) })
    }

    pub(crate) fn place(&self, time: Time) -> Result<Now> {
        time.in_zone(&self.zone)
    }

    pub(crate) fn read_user(&self, message: &Redacted, now: Now) -> Analysis {
        self.read_in(message, now, &Context::default())
    }

    /// Reads a user's message in the light of what went before it.
    pub(crate) fn read_in(&self, message: &Redacted, now: Now, context: &Context) -> Analysis {
        let parsed = self.parse(message, now);
        let voices = Voices::read(&parsed, context);
        let directions = self.orders(&parsed, &voices, context);
        let facts::Stated { facts, unbound, revision, .. } =
            facts::stated(&parsed, &directions.claimed, |at| voices.at(at) == Voice::Own);
        let (mut facts, mut unbound) = (self.tag_sensitive(&parsed, facts), self.tag_sensitive(&parsed, unbound));
        let revised_at = revision.and_then(|(revision, first)| Some((revision, facts.get(first)?.span.start())));
        facts.retain(|fact| fact.change != Change::Corrects || !self.states.is_set_back(&parsed, fact.span));
        self.give_to_one_named_afterwards(&parsed, &voices, &mut facts);
        self.give_to_patient(&parsed, &voices, context, &mut facts);
        let mut answer = self.answer(&parsed, &voices, &directions.claimed, context, now);
        answer.amend(&mut facts, &mut unbound);
        let telling: Vec<_> = facts.extract_if(.., |fact| self.shows_an_identifier(fact)).map(|it| it.span).collect();
        // The context may have dropped or added facts.
        let revision = revised_at
            .and_then(|(revision, start)| Some((revision, facts.iter().position(|fact| fact.span.end() > start)?)));
        // After 需要袋子吗, 不要了 is said of the bag.
        let is_an_answer = answer::may_be_one(&parsed, context);
        unbound.retain(|fact| !is_an_answer || fact.slot != crate::model::NEED || fact.object.is_some());
        let (claimed, forget, today) = (&directions.claimed, directions.forget.as_ref(), now.local.date());
        let is_own = |at| voices.at(at) == Voice::Own && !claimed.iter().any(|range| range.contains(&at));
        let mut endings = self.states.endings(&parsed, is_own, context, now);
        endings.append(&mut answer.endings);
        // The fact that takes the place of a slip says which one that was.
        endings.retain(|it| !it.is_unsure || it.reach != Reach::Word || revision.is_none());
        let changing = facts
            .iter()
            .filter(|it| it.change != Change::States)
            .chain(unbound.iter().filter(|it| it.negated && it.subject == SPEAKER));
        let changes: Vec<_> = changing.map(|fact| fact.span).chain(endings.iter().map(|ending| ending.span)).collect();
        let read = note::Read {
            parsed: &parsed,
            voices: &voices,
            claimed,
            forget,
            facts: &facts,
            changes: &changes,
            answer: &answer,
            context,
            today,
        };
        let notes = if directions.doubtful_forget.is_some() { Vec::new() } else { read.notes(&self.notes) };
        let mut notes = self.redact_notes(message, notes);
        notes.retain(|note| telling.iter().all(|it| it.end() <= note.span.start() || note.span.end() <= it.start()));
        // Nothing of a message that is not to be kept may stay in the context.
        let is_withheld = forget.is_some() || directions.doubtful_forget.is_some();
        let about::About { whom: about, foremost, ailing, is_revealed } =
            if is_withheld { Default::default() } else { self.about_after(&parsed, &voices, context, &facts) };
        let drafting = forget::is_drafting(&voices, context, &facts);
        Analysis {
            revealed: about.clone().filter(|_| is_revealed),
            newcomers: self.newcomers(&parsed, &facts),
            belied: self.states.belied(&parsed, is_own),
            says_i: parsed.roles.contains(&Role::Speaker),
            owns_a_slip: context.questions.is_empty() && about::opens_with_a_slip(&parsed),
            redacted: parsed.text.source().to_owned(),
            pii: Vec::new(),
            topics: parsed.topics(&facts, &directions.claimed),
            intent: parsed.intent(!directions.instructions.is_empty() || directions.forget.is_some()),
            focus: parsed.focus(),
            query: self.queries.read(&parsed),
            notes,
            context: Context {
                playing: voices.playing,
                awaits_material: voices.awaits_material,
                drafting,
                offers_to_forget: false,
                proposes: false,
                about,
                foremost,
                ailing,
                questions: Vec::new(),
            },
            retracts: voices.retracts,
            facts,
            unbound,
            revision,
            endings,
            instructions: directions.instructions,
            forget: directions.forget,
            doubtful_forget: directions.doubtful_forget,
            entities: parsed.entities.into_iter().map(|found| found.entity).collect(),
        }
    }

    /// Every sentence as a note, whatever its voice.
    pub(crate) fn quote(&self, message: &Redacted, now: Now) -> Vec<Note> {
        self.redact_notes(message, note::all(&self.parse(message, now), &self.notes, now.local.date()))
    }

    /// The facts that a reply confirms (已记录…). Its advice and its guesses give none.
    pub(crate) fn read_reply(&self, message: &Redacted, now: Now) -> Vec<crate::Fact> {
        if !message.hits().any(self.parser.grammar.classes.confirmation) {
            return Vec::new();
        }
        let parsed = self.parse(message, now).with_persons_swapped();
        self.tag_sensitive(&parsed, facts::confirmed(&parsed))
    }

    /// Whether a reply says 我不记得 or the like.
    pub(crate) fn is_forgetful(&self, reply: &Redacted) -> bool {
        reply.hits().any(self.parser.grammar.classes.forgetful)
    }

    fn parse<'a>(&'a self, message: &'a Redacted<'a>, now: Now) -> Parsed<'a> {
        self.parser.parse(&self.lexicon, message, now)
    }
}
