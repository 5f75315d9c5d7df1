//! Reads one message in the light of those before it.

use super::call::Call;
use crate::model::{Asked, Which};
use crate::privacy::Redacted;
use crate::state::{Content, Cue, Erasure, Heard, Moment, Name, Print, Selector, Step, Talk};
use crate::text::fold;
use crate::time::Now;
use crate::{Analysis, Forget, Pii, Result, Role, Scope, Str};

/// A message that has yet to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unread<'a> {
    pub role: Role,
    pub text: &'a str,
    pub id: Print,
    /// `None` when it came undated.
    pub at: Option<Now>,
    pub speaker: Option<&'a str>,
}

impl Call<'_> {
    pub fn redact<'a>(&'a self, role: Role, text: &'a str, asked: Asked) -> Result<(Redacted<'a>, Vec<Pii>)> {
        self.analyzer().redact_after(text, if role == Role::User { asked } else { Asked::default() })
    }

    pub fn print(&self, role: Role, text: &str, asked: Asked) -> Print {
        match self.redact(role, text, asked) {
            Ok((message, _)) => Step::print(&message),
            Err(_) => Step::print_of_length(text.len()),
        }
    }

    pub fn hear(&self, Unread { role, text, id, at, speaker }: Unread, before: &Talk) -> Heard {
        let (analyzer, now, asked) = (self.analyzer(), at.unwrap_or(self.now), before.asked);
        let (said, speaker) = (Moment { undated: at.is_none(), ..Moment::of(now) }, speaker.map(Str::from));
        let Ok((message, pii)) = self.redact(role, text, asked) else {
            let (print, talk) = (self.print(role, text, asked), before.clone());
            return Heard { role, print, id, said, speaker, pii: Vec::new(), asked, talk, content: Content::TooLarge };
        };
        let (context, content) = if role == Role::Assistant {
            let (facts, is_forgetful) = (analyzer.read_reply(&message, now), analyzer.is_forgetful(&message));
            (analyzer.context_after_reply(&message, &before.context), Content::Reply { facts, is_forgetful })
        } else {
            let mut analysis = analyzer.read_in(&message, now, &before.context);
            let erasure = analysis.forget.as_ref().map(|forget| self.erasure(forget, &analysis.redacted));
            let cue = cue_of(&message, &mut analysis);
            // In a group the next message may be anyone's, and does not go on about this speaker's people.
            analysis.context.forget(|_| speaker.is_some());
            (std::mem::take(&mut analysis.context), Content::Turn { analysis, cue, erasure })
        };
        let talk = Talk { asked: analyzer.asked_after(asked, role, &message), context };
        Heard { role, print: Step::print(&message), id, said, speaker, pii, asked, talk, content }
    }

    /// What a question that is not part of any conversation is about.
    pub fn cue(&self, question: &str) -> Result<Cue> {
        let (message, _) = self.analyzer().redact(question)?;
        let (focus, query) = self.analyzer().read_question(&message, self.now);
        Ok(Cue::new(message.text(), focus, query))
    }

    fn erasure(&self, forget: &Forget, text: &str) -> Erasure {
        match forget.scope {
            Scope::All if forget.whole_user => Erasure::User,
            Scope::All => Erasure::Session,
            Scope::Instructions => Erasure::Instructions,
            Scope::Message if forget.previous => Erasure::LastMessage,
            Scope::Message => Erasure::Message,
            Scope::Matching => Erasure::Matching(self.selector(text, &forget.terms)),
        }
    }

    /// `names` holds the words of `text` for each thing to forget.
    pub fn selector(&self, text: &str, names: &[Vec<Str>]) -> Selector {
        let (analyzer, text) = (self.analyzer(), fold::<String>(text));
        let before = names.iter().flatten().filter_map(|word| text.find(word.as_str())).min().map(|at| &text[..at]);
        let (is_mine, which) = analyzer.whose_and_when(before.unwrap_or_default());
        let name = |word: &Str| {
            let mut kinds = analyzer.kinds_named(word, is_mine);
            kinds.extend(analyzer.themes().named(word).map(|theme| Name::theme(analyzer, theme)));
            kinds.extend(analyzer.relation(word).map(Name::relation));
            Name { word: word.clone(), kinds, is_said: text.contains(word.as_str()) }
        };
        let names = names.iter().map(|words| words.iter().map(name).collect()).collect();
        Selector { names, own: is_mine || which != Which::Any, which }
    }
}

fn cue_of(message: &Redacted, analysis: &mut Analysis) -> Cue {
    Cue::new(message.text(), std::mem::take(&mut analysis.focus), std::mem::take(&mut analysis.query))
}
