//! What must hold of any result, whatever the input.

use beiwang::{Analysis, Span};

use crate::text::IDENTIFIERS;

const MAX_FACT_CHARS: usize = 40;

pub(crate) fn holds_no_identifier(output: &str) {
    for identifier in IDENTIFIERS {
        assert!(!output.to_lowercase().contains(&identifier.to_lowercase()), "{identifier} is in {output}");
    }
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
    spans.chain(analysis.pii.iter().map(|pii| pii.span)).for_each(|span| drop(covered(span)));
    holds_no_identifier(&serde_json::to_string(analysis).expect("an analysis is JSON"));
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
