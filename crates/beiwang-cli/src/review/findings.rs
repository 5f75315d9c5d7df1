//! Each thing that was read, in words.

use beiwang::{Analysis, Effect, Entity, EntityKind, Fact, Forget, Instruction, Scope};

use super::{Layer, name};

/// One row of a list of what a message gave.
#[derive(Clone, Debug)]
pub struct Finding {
    pub layer: Layer,
    pub text: String,
    /// Its fields, between commas.
    pub detail: String,
    pub rule: Option<String>,
}

/// All that `analysis` holds, ordered by layer.
pub fn findings(analysis: &Analysis) -> Vec<Finding> {
    let Analysis { pii, entities, facts, notes, instructions, topics, forget, .. } = analysis;
    (pii.iter().map(|pii| Finding::new(Layer::Dropped, pii.kind.placeholder(), [Some(name(pii.kind))], None)))
        .chain(entities.iter().map(of_entity))
        .chain(facts.iter().map(of_fact))
        .chain(notes.iter().map(|note| Finding::new(Layer::Note, note.text(), [], None)))
        .chain(instructions.iter().map(of_instruction))
        .chain(
            topics.iter().map(|topic| Finding::new(Layer::Topic, topic.text(), [Some(topic.tag().to_string())], None)),
        )
        .chain(forget.iter().map(of_forget))
        .collect()
}

impl Finding {
    fn new<const N: usize>(layer: Layer, text: &str, details: [Option<String>; N], rule: Option<&str>) -> Self {
        let details: Vec<_> = details.into_iter().flatten().collect();
        Self { layer, text: text.to_owned(), detail: details.join(", "), rule: rule.map(str::to_owned) }
    }
}

fn flag(is_set: bool, words: &str) -> Option<String> {
    is_set.then(|| words.to_owned())
}

fn of_entity(entity: &Entity) -> Finding {
    let moment = |at: String| at.replace('T', " ").trim_end_matches(" 00:00:00").to_owned();
    let value = match (entity.start().map(moment), entity.end().map(moment)) {
        (Some(start), Some(end)) => Some(format!("from {start} until {end}")),
        (Some(start), None) => Some(format!("from {start}")),
        (None, Some(end)) => Some(format!("until {end}")),
        (None, None) => amount(entity),
    };
    let details = [
        Some(name(entity.kind())),
        value,
        entity.every().map(str::to_owned),
        flag(entity.approximate(), "approximate"),
    ];
    Finding::new(Layer::Entity, entity.text(), details, None)
}

fn amount(entity: &Entity) -> Option<String> {
    let number = match (entity.min(), entity.max()) {
        (Some(min), Some(max)) if min == max => min.to_string(),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max?),
    };
    let seconds = (entity.kind() == EntityKind::Duration).then_some("seconds");
    let unit = entity.currency().or(entity.unit()).or(seconds).unwrap_or_default();
    Some(format!("{number} {unit}").trim_end().to_owned())
}

fn of_fact(fact: &Fact) -> Finding {
    let details = [
        Some(format!("subject {}", fact.subject())),
        Some(format!("action {}", fact.action())),
        fact.attribute().map(|attribute| format!("attribute {attribute}")),
        fact.object().map(|object| format!("object {object}")),
        flag(fact.negated(), "negated"),
    ];
    Finding::new(Layer::Fact, fact.text(), details, Some(fact.rule()))
}

fn of_instruction(instruction: &Instruction) -> Finding {
    let details = [
        Some(format!("{} {}", name(instruction.group()), instruction.value())),
        flag(instruction.effect() == Effect::Lift, "lifted"),
        flag(instruction.once(), "this turn only"),
    ];
    Finding::new(Layer::Instruction, instruction.text(), details, Some(instruction.rule()))
}

fn of_forget(forget: &Forget) -> Finding {
    let what = match forget.scope() {
        Scope::All => "everything",
        Scope::Matching => forget.target().unwrap_or_default(),
        Scope::Instructions => "the instructions",
        _ => "this message",
    };
    Finding::new(Layer::Forget, what, [], Some(forget.rule()))
}
