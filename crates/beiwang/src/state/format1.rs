//! Format 1, in which one document held a user's facts in lists, with whole lines and no notes.

use serde::Deserialize;

use super::ledger::{self, Head, Ledger};
use super::markers::Markers;
use super::record::FORMAT;
use super::row::{End, Fate};
use super::session::Extras;
use super::stored::{self, is_default};
use super::user::Held;
use super::{Anchor, Entry, Frozen, Moment, Origin, Row, Stamp, Step, Tag, Window};
use crate::model::{Piece, Wording};
use crate::{Fact, Instruction, Intent, Str, Topic};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    #[serde(rename = "format")]
    _format: u32,
    version: Stamp,
    sessions: Vec<Session>,
    #[serde(default)]
    lasting: Lasting,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lasting {
    profile: Vec<Item>,
    turns: u32,
    changed_at: i64,
    pending: Vec<Held>,
    markers: Markers,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Session {
    id: Box<str>,
    touched: i64,
    turn: u32,
    items: Vec<Item>,
    log: Vec<Step>,
    anchor: Option<(Intent, Vec<Str>)>,
    window: Option<Window>,
    frozen: Option<Frozen>,
    joined: Vec<(Tag, Stamp)>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(flatten)]
    body: Body,
    role: Origin,
    count: u16,
    turn: u32,
    mentioned: u32,
    source: Tag,
    born: Stamp,
    #[serde(default)]
    ended: Stamp,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Body {
    Fact(#[serde(with = "stored::fact")] Fact),
    Instruction(#[serde(with = "stored::instruction")] Instruction),
    Proposal(#[serde(with = "stored::instruction")] Instruction),
    Topic(#[serde(with = "stored::StoredTopic")] Topic),
}

/// Turns the whole line that a fact was read with into its wording.
fn find_places(fact: &mut Fact) {
    let Some(Piece::Words(line)) = fact.wording.pieces().next() else { return };
    fact.wording = Wording::of_line(line, &fact.subject, &fact.values);
}

impl From<Record> for super::Record {
    fn from(Record { version, sessions, lasting, .. }: Record) -> Self {
        let Lasting { profile, turns, changed_at, mut pending, mut markers } = lasting;
        pending.iter_mut().for_each(|held| find_places(&mut held.fact));
        // It did not list the requests that it had carried out.
        markers.unlisted = !markers.is_empty() || !profile.is_empty();
        let steps: Vec<Step> = sessions.iter().flat_map(|session| &session.log).copied().collect();
        let last_seen = sessions.iter().map(|session| session.touched).fold(changed_at, i64::max);
        let mut rows = Vec::new();
        let mut sort = |items: Vec<Item>, holder: Option<Tag>| {
            let mut others = Ledger::default();
            for Item { body, role: origin, count, turn, mentioned, source, born, ended } in items {
                // Only the log knew when something was said, and not in which zone.
                let at = steps.iter().find(|step| step.stamp == born && step.at != 0).map(|step| i64::from(step.at));
                let said = Moment { at: at.unwrap_or(last_seen), offset: 0, undated: at.is_none() };
                let head = Head { origin, said, count, born, ended, source, turn, speaker: 0 };
                match body {
                    Body::Fact(mut fact) => {
                        find_places(&mut fact);
                        let end =
                            (ended != 0).then(|| Box::new(End { stamp: ended, at: last_seen, fate: Fate::Dropped }));
                        let facts = vec![Entry { fact, holder, count, born, mentioned, end, ..Entry::default() }];
                        rows.push(Row { said, source, turn, born, origin, facts, ..Row::default() });
                    }
                    Body::Instruction(it) => others.add(head, ledger::Body::Instruction(it)),
                    Body::Proposal(it) => others.add(head, ledger::Body::Proposal(it)),
                    Body::Topic(it) => others.add(head, ledger::Body::Topic(it)),
                }
            }
            others
        };
        sort(profile, None);
        let session = |Session { id, touched, turn, items, log, anchor, window, frozen, joined }| {
            let anchor = anchor.map(|(intent, terms)| Anchor::new(intent, terms.iter().map(Str::as_str)));
            let extras =
                Some(Box::new(Extras { window, frozen, joined, ..Extras::default() })).filter(|it| !is_default(&**it));
            let ledger = sort(items, Some(super::Session::tag(&id)));
            super::Session {
                id,
                touched,
                turn,
                log,
                ledger,
                anchor: anchor.unwrap_or_default(),
                extras,
                ..Default::default()
            }
        };
        let sessions = sessions.into_iter().map(session).collect();
        rows.sort_by_key(|row| row.born);
        let lasting = super::user::Lasting { changed_at, pending, markers, ..Default::default() };
        Self { format: FORMAT, version, turns, sessions, lasting, rows }
    }
}
