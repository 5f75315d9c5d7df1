//! Where in the redacted text each thing was read.

use std::ops::Range;

use beiwang::{Analysis, Pii, Span};

use super::{Layer, name};

/// A stretch to highlight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Characters of [`Analysis::redacted`], where a span counts those of the text as typed.
    pub chars: Range<usize>,
    pub layer: Layer,
    pub label: String,
}

/// The marks of `analysis`, ordered by layer and then by place.
pub fn marks(analysis: &Analysis) -> Vec<Mark> {
    let Analysis { pii, entities, facts, instructions, forget, .. } = analysis;
    let spans = (pii.iter().map(|pii| (pii.span, Layer::Dropped, name(pii.kind))))
        .chain(entities.iter().map(|entity| (entity.span(), Layer::Entity, name(entity.kind()))))
        .chain(facts.iter().map(|fact| (fact.span(), Layer::Fact, Layer::Fact.name().to_owned())))
        .chain(
            instructions.iter().map(|instruction| (instruction.span(), Layer::Instruction, name(instruction.group()))),
        )
        .chain(forget.iter().map(|forget| (forget.span(), Layer::Forget, Layer::Forget.name().to_owned())));
    let shifts = Shifts::new(pii);
    let mut marks: Vec<_> =
        spans.map(|(span, layer, label)| Mark { chars: shifts.apply(span), layer, label }).collect();
    marks.sort_by_key(|mark| (mark.layer, mark.chars.start, mark.chars.end));
    marks.dedup();
    marks
}

/// Where each identifier ended in the text as typed, and where its placeholder ends.
struct Shifts(Vec<(usize, usize)>);

impl Shifts {
    fn new(identifiers: &[Pii]) -> Self {
        let mut shifts = Self(vec![(0, 0)]);
        for Pii { kind, span, .. } in identifiers {
            let end = shifts.position(span.start()) + kind.placeholder().chars().count();
            shifts.0.push((span.end(), end));
        }
        shifts
    }

    fn position(&self, at: usize) -> usize {
        let (typed, redacted) = self.0[self.0.partition_point(|&(end, _)| end <= at) - 1];
        redacted + at - typed
    }

    fn apply(&self, span: Span) -> Range<usize> {
        self.position(span.start())..self.position(span.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use beiwang::{Analyzer, Settings, Time};

    #[test]
    fn marks_follow_the_text_past_its_placeholders() {
        let analyzer = Analyzer::new(&Settings::default()).unwrap();
        let text = "😀电话13812345678，邮箱a@example.com，预算5000元";
        let analysis = analyzer.analyze(text, Time::now()).unwrap();
        let chars: Vec<char> = analysis.redacted.chars().collect();
        let marked = |label: &str| -> String {
            chars[marks(&analysis).into_iter().find(|mark| mark.label == label).unwrap().chars].iter().collect()
        };
        assert_eq!(marked("phone"), beiwang::PiiKind::Phone.placeholder());
        assert_eq!(marked("email"), beiwang::PiiKind::Email.placeholder());
        assert_eq!(marked("money"), "5000元");
    }
}
