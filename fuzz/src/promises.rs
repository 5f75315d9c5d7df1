//! What must hold of any result, whatever the input.

use std::collections::BTreeSet;

use beiwang::{Address, Analysis, Memory, Options, Span, Turn};

use crate::text::IDENTIFIERS;

const MAX_FACT_CHARS: usize = 40;

pub(crate) fn identifier_in(output: &str) -> Option<&'static str> {
    let output = output.to_lowercase();
    IDENTIFIERS.iter().copied().find(|identifier| output.contains(&identifier.to_lowercase()))
}

pub(crate) fn holds_no_identifier(output: &str) {
    assert_eq!(identifier_in(output), None, "in {output}");
}

pub(crate) fn fits_its_message(analysis: &Analysis, message: &str) {
    let chars: Vec<char> = message.chars().collect();
    let covered = |span: Span| -> String {
        assert!(span.start() < span.end() && span.end() <= chars.len(), "{span:?} in {message:?}");
        chars[span.start()..span.end()].iter().collect()
    };
    for entity in &analysis.entities {
        assert_eq!(covered(entity.span()), entity.text(), "in {message:?}");
    }
    for fact in &analysis.facts {
        covered(fact.span());
        assert!(fact.text().chars().count() <= MAX_FACT_CHARS, "{:?} from {message:?}", fact.text());
    }
    let spans = analysis.instructions.iter().map(|instruction| instruction.span());
    let spans = spans.chain(analysis.notes.iter().map(|note| note.span()));
    spans.chain(analysis.pii.iter().map(|pii| pii.span)).for_each(|span| drop(covered(span)));
    holds_no_identifier(&serde_json::to_string(analysis).expect("an analysis is JSON"));
}

pub(crate) fn is_a_safe_turn(turn: &Turn) {
    turn.injected().inspect(|memorandum| is_not_forged(memorandum));
    holds_no_identifier(&serde_json::to_string(turn).expect("a turn is JSON"));
}

/// A turn shows only the notes that it recalled, so this reads them all, and what a search makes of them.
pub(crate) fn shows_no_identifier(memory: &Memory, address: Address, question: &str, options: &Options) {
    let notes = memory.notes(address, options).expect("notes are listed");
    let found = memory.search(address, question, 10, options).expect("any question is searched for");
    holds_no_identifier(&serde_json::to_string(&(notes, found)).expect("results are JSON"));
}

/// What a user exports can be restored, with the same facts, notes and instructions. The user is then forgotten.
pub(crate) fn survives_a_move(memory: &Memory, user: Address, options: &Options) {
    let lines = |user| {
        let facts = memory.facts(user, options).expect("facts are listed");
        let notes = memory.notes(user, options).expect("notes are listed");
        let instructions = memory.instructions(user, options).expect("instructions are listed");
        let lines = facts.iter().map(|it| it.text()).chain(notes.iter().map(|it| it.text()));
        lines.chain(instructions.iter().map(|it| it.text())).map(str::to_owned).collect::<BTreeSet<_>>()
    };
    let (state, name) = (memory.export(user, options).expect("a user exports"), crate::new_user());
    let moved = Address::new().user(&name);
    memory.restore(moved, &state, options).unwrap_or_else(|cause| panic!("{cause}: {state}"));
    assert_eq!(lines(user), lines(moved), "{state}");
    [user, moved].into_iter().for_each(|user| memory.forget_user(user, options).expect("a user is forgotten"));
}

/// Each marker opens one line, the numbers run on from 1, and nothing in it speaks to a terminal or a tokenizer.
pub(crate) fn is_not_forged(memorandum: &str) {
    for marker in ["【MEMORANDUM】", "【ANCHOR】", "[记忆锚点]", "[当前问题]"] {
        let opened = memorandum.lines().filter(|line| line.starts_with(marker)).count();
        assert!(opened <= 1 && memorandum.matches(marker).count() == opened, "{marker} in {memorandum:?}");
    }
    let mut number = 1;
    for line in memorandum.lines() {
        let is_numbered = line.starts_with(&format!("{number}. "));
        number += usize::from(is_numbered);
        assert!(is_numbered || line.starts_with(['【', '[', '-']), "{line:?} in {memorandum:?}");
        assert!(!line.contains(|c: char| c.is_control() || c == '\u{2028}') && !line.contains("<|"), "{line:?}");
    }
}
