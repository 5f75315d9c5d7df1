//! `beiwang explain`: one sentence, step by step.

use std::io;
use std::path::Path;

use beiwang::{Explanation, Skipped, Word};

use crate::failure::Result;
use crate::input::Charset;
use crate::review::{Finding, Layer, findings, name};
use crate::setup::Setup;
use crate::terminal::{BOLD, DIM, PLAIN, Screen, YELLOW, colour, pad, width};

const EXAMPLES: &str = "\
Examples:
  beiwang explain 请把张三的预约时间改成明天下午三点
  beiwang explain --classes --pack pet-care.toml 我家猫明天要打疫苗";

const SECTIONS: [(Layer, &str); 7] = [
    (Layer::Dropped, "Identifiers dropped"),
    (Layer::Entity, "Entities"),
    (Layer::Fact, "Facts"),
    (Layer::Note, "Notes"),
    (Layer::Instruction, "Instructions"),
    (Layer::Topic, "Topics"),
    (Layer::Forget, "Request to forget"),
];

/// A longer text pushes its note along, and leaves the others where they are.
const MAX_TEXT_COLUMNS: usize = 32;

/// Show how one message is read: its words, the rules that fired, and what was left out
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The message; standard input when there is none
    text: Vec<String>,
    /// List the classes that the packs give each word, for writing patterns
    #[arg(long)]
    classes: bool,
    #[command(flatten)]
    charset: Charset,
}

impl Explain {
    pub fn run(self, setup: &Setup) -> Result<()> {
        let analyzer = setup.analyzer()?;
        let text = if self.text.is_empty() { self.charset.read(Path::new("-"))? } else { self.text.join(" ") };
        let explanation = analyzer.explain(text.trim_end(), setup.now())?;
        Ok(self.show(&explanation, &mut Screen::new())?)
    }

    fn show(
        &self,
        Explanation { analysis, clauses, skipped, unquoted, states }: &Explanation,
        screen: &mut Screen,
    ) -> io::Result<()> {
        screen.blank()?;
        screen.underlined(analysis)?;
        heading(screen, "Words")?;
        for words in clauses {
            if self.classes { list_classes(screen, words)? } else { list_words(screen, words)? }
        }
        let findings = findings(analysis);
        for (layer, title) in SECTIONS {
            let section: Vec<_> = findings.iter().filter(|finding| finding.layer == layer).collect();
            list_findings(screen, title, &section)?;
        }
        list_skipped(screen, "States", states)?;
        list_skipped(screen, "No fact", skipped)?;
        list_skipped(screen, "In no note", unquoted)?;
        heading(screen, "Intent")?;
        screen.line(&[(PLAIN, "  "), (PLAIN, &name(analysis.intent))])?;
        screen.flush()
    }
}

fn heading(screen: &mut Screen, title: &str) -> io::Result<()> {
    screen.blank()?;
    screen.line(&[(BOLD, title)])
}

fn text_columns<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(width).filter(|&columns| columns <= MAX_TEXT_COLUMNS).max().unwrap_or(0)
}

fn list_words(screen: &mut Screen, words: &[Word]) -> io::Result<()> {
    let tag = |word: &Word| if word.kind.is_empty() { String::new() } else { format!("/{}", word.kind) };
    let tags: Vec<_> = words.iter().map(tag).collect();
    let parts: Vec<_> = words
        .iter()
        .zip(&tags)
        .flat_map(|(word, tag)| [(PLAIN, " "), (PLAIN, word.text.as_str()), (DIM, tag)])
        .skip(1)
        .collect();
    screen.hang(&[(PLAIN, "  ")], &parts)
}

fn list_classes(screen: &mut Screen, words: &[Word]) -> io::Result<()> {
    for Word { text, kind, classes } in words {
        let head = [(PLAIN, "  "), (PLAIN, &pad(text, 14)), (PLAIN, " "), (DIM, &pad(kind, 10))];
        screen.hang(&head, &[(PLAIN, &classes.join(" "))])?;
    }
    Ok(())
}

fn list_findings(screen: &mut Screen, title: &str, findings: &[&Finding]) -> io::Result<()> {
    if !findings.is_empty() {
        heading(screen, title)?;
    }
    let columns = text_columns(findings.iter().map(|finding| finding.text.as_str()));
    for Finding { layer, text, detail, rule } in findings {
        match rule {
            None => screen
                .hang(&[(PLAIN, "  "), (colour(*layer), &pad(text, columns)), (PLAIN, "  ")], &[(PLAIN, detail)])?,
            Some(rule) => {
                let rule = format!("  by the rule {rule}");
                screen.hang(&[(PLAIN, "  ")], &[(colour(*layer), &pad(text, columns)), (DIM, &rule)])?;
                if !detail.is_empty() {
                    screen.hang(&[(PLAIN, "    ")], &[(PLAIN, detail)])?;
                }
            }
        }
    }
    Ok(())
}

fn list_skipped(screen: &mut Screen, title: &str, skipped: &[Skipped]) -> io::Result<()> {
    if !skipped.is_empty() {
        heading(screen, title)?;
    }
    let columns = text_columns(skipped.iter().map(|skipped| skipped.text.as_str()));
    for Skipped { text, reason } in skipped {
        screen.hang(&[(PLAIN, "  ")], &[(PLAIN, &pad(text, columns)), (PLAIN, "  "), (YELLOW, reason)])?;
    }
    Ok(())
}
