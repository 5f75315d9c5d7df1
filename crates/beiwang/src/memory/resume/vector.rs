//! How near a summary is to an opening message, as the cosine of two vectors.

use crate::text::{fold, is_han};
use crate::{Analysis, EntityKind, Error, ErrorKind, Result, Str};

/// The vector that needs no model: the parts of a message's key terms, each with its weight.
///
/// A summary is measured in these dimensions alone. It says far more than one message does, and
/// would otherwise be far from every message.
#[derive(Debug)]
pub(super) struct Terms(Vec<(Str, f64)>);

impl Terms {
    pub fn of(analysis: &Analysis) -> Self {
        let objects = analysis.facts.iter().filter_map(|fact| fact.object.as_ref());
        let topics = analysis.topics.iter().map(|topic| &topic.text);
        // Neither when something was said nor how to reply tells what it was about.
        let is_beside_the_point = |word: &&Str| {
            analysis.entities.iter().any(|entity| entity.kind == EntityKind::Time && entity.text == **word)
                || analysis.instructions.iter().any(|instruction| instruction.text.contains(word.as_str()))
        };
        let words = analysis.focus.keywords.iter().chain(topics).chain(objects);
        let mut terms: Vec<Str> = Vec::new();
        for word in words.filter(|word| !is_beside_the_point(word)).map(|word| fold::<Str>(word)) {
            if !terms.iter().any(|term| term.contains(word.as_str()) || word.contains(term.as_str())) {
                terms.push(word);
            }
        }
        // Every term weighs the same, however long it is.
        let weighed = |term: &Str| {
            let parts = parts(term);
            let weight = 1.0 / parts.len() as f64;
            parts.into_iter().map(move |part| (part, weight))
        };
        Self(terms.iter().flat_map(weighed).collect())
    }

    pub fn similarity(&self, summary: &str) -> f64 {
        let summary: String = fold(summary);
        let (mut shared, mut total) = (0.0, 0.0);
        for (part, weight) in &self.0 {
            total += weight;
            if summary.contains(part.as_str()) {
                shared += weight;
            }
        }
        if total > 0.0 { (shared / total).sqrt() } else { 0.0 }
    }
}

/// Each two Han characters in a row, each that stands alone, and each run of other letters and digits.
fn parts(term: &str) -> Vec<Str> {
    let characters: Vec<char> = term.chars().collect();
    let mut parts = Vec::new();
    for run in characters.chunk_by(|&a, &b| (is_han(a), a.is_alphanumeric()) == (is_han(b), b.is_alphanumeric())) {
        if run[0].is_alphanumeric() {
            let length = if is_han(run[0]) { run.len().min(2) } else { run.len() };
            parts.extend(run.windows(length).map(|part| part.iter().collect::<Str>()));
        }
    }
    parts
}

/// The cosine of two vectors of the caller's. One that is all zeros is near nothing.
pub(super) fn cosine(one: &[f32], other: &[f32]) -> Result<f64> {
    if one.is_empty() || one.len() != other.len() {
        let message =
            format!("vectors must have one length above zero, and these have {} and {}", one.len(), other.len());
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    if !one.iter().chain(other).all(|number| number.is_finite()) {
        return Err(Error::new(ErrorKind::InvalidInput, "a vector holds a number that is not finite"));
    }
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
    let lengths = (dot(one, one) * dot(other, other)).sqrt();
    Ok(if lengths > 0.0 { (dot(one, other) / lengths).clamp(-1.0, 1.0) } else { 0.0 })
}
