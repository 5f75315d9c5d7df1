//! What a turn did to the memory, in words.

use beiwang::{Analysis, Event, EventKind, PiiKind, Turn};

use crate::review::name;

pub struct Change {
    pub tone: Tone,
    pub label: String,
    /// What `text` took the place of.
    pub before: Option<String>,
    pub text: String,
    pub note: String,
}

/// The kinds of change that are coloured alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Fact,
    Note,
    Topic,
    Instruction,
    Changed,
    Refused,
    Dropped,
    Aside,
}

impl Change {
    fn new(tone: Tone, label: &str, text: impl Into<String>, note: &str) -> Self {
        Self { tone, label: label.to_owned(), before: None, text: text.into(), note: note.to_owned() }
    }

    fn after(self, before: &str) -> Self {
        Self { before: Some(before.to_owned()), ..self }
    }
}

pub fn changes(said: &Analysis, turn: &Turn) -> Vec<Change> {
    let dropped =
        said.pii.iter().map(|pii| Change::new(Tone::Dropped, "dropped", identifier(pii.kind), "never stored"));
    let mut changes: Vec<_> = dropped.collect();
    changes.extend(turn.events().iter().filter_map(|event| of_event(event, said, turn)));
    if !said.topics.is_empty() {
        let live = turn.topics();
        let topics = said.topics.iter().filter(|topic| live.contains(topic));
        let topics: Vec<_> = topics.map(|topic| format!("[{}]{}", topic.tag(), topic.text())).collect();
        changes.extend((!topics.is_empty()).then(|| Change::new(Tone::Topic, "topic", topics.join(" "), "")));
    }
    changes
        .extend(turn.confirmation().map(|sentence| Change::new(Tone::Changed, "forget", sentence, "told to the user")));
    changes
}

fn of_event(event: &Event, said: &Analysis, turn: &Turn) -> Option<Change> {
    let (text, reason) = (event.text().unwrap_or_default(), event.reason());
    let against = |other: &str| format!("{reason}: {other}");
    Some(match (event.kind(), event.previous()) {
        (EventKind::Redacted, _) => return None,
        (EventKind::Forgot, _) if turn.confirmation().is_some() => return None,
        (EventKind::Learned, _) => Change::new(Tone::Fact, "learnt", text, ""),
        (EventKind::Noted, _) => Change::new(Tone::Note, "noted", text, ""),
        (EventKind::Repeated, _) => Change::new(Tone::Aside, "repeated", text, ""),
        (EventKind::Replaced, Some(old)) => Change::new(Tone::Changed, "replaced", text, "").after(old),
        (EventKind::Instructed, Some(old)) => {
            Change::new(Tone::Changed, "conflict", text, &format!("settled: {reason}")).after(old)
        }
        (EventKind::Instructed, None) => {
            let holds_once =
                said.instructions.iter().any(|instruction| instruction.once() && instruction.text() == text);
            Change::new(Tone::Instruction, "instruction", text, if holds_once { reason } else { "" })
        }
        (EventKind::Conflict, _) => {
            Change::new(Tone::Refused, "refused", turn.conflict().map_or(text, |conflict| conflict.message()), reason)
        }
        (kind, previous) => {
            let tone = match kind {
                EventKind::Retired | EventKind::Lifted | EventKind::Settled | EventKind::Forgot => Tone::Changed,
                EventKind::Overruled | EventKind::Unread | EventKind::Degraded => Tone::Refused,
                _ => Tone::Aside,
            };
            Change::new(tone, &name(kind), text, &previous.map_or_else(|| reason.to_owned(), against))
        }
    })
}

fn identifier(kind: PiiKind) -> &'static str {
    match kind {
        PiiKind::IdCard => "an ID number",
        PiiKind::BankCard => "a bank card number",
        PiiKind::Phone => "a phone number",
        PiiKind::Email => "an e-mail address",
        PiiKind::Password => "a password, code or key",
        PiiKind::Passport => "a passport or permit number",
        PiiKind::Plate => "a number plate",
        PiiKind::Address => "an address",
        PiiKind::Biometric => "biometric data",
        _ => "a long number",
    }
}
