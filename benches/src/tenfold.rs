//! A pack that brings the bundled words and rules to ten times their number.
//!
//! Each word gets nine more in its class, which start as it does and go on with characters that the
//! packs use. Each rule gets nine more, which ask for such a word before the same pattern.

use toml::{Table, Value};

use crate::Result;

const COPIES: usize = 9;

struct Coiner {
    characters: Vec<char>,
    drawn: usize,
}

impl Coiner {
    /// Strides through the packs' text, so that characters come as often as they do there.
    fn draw(&mut self) -> char {
        self.drawn += 1;
        self.characters[self.drawn * (self.drawn + 7919) % self.characters.len()]
    }

    fn word_like(&mut self, word: &str) -> String {
        word.chars().take(1).chain([self.draw(), self.draw()]).collect()
    }

    /// The copies of a class's members, in any of the three ways to write them.
    fn members(&mut self, members: &Value) -> Value {
        let words: Vec<&str> = match members {
            Value::Table(values) => {
                return Value::Table(
                    values.iter().map(|(value, words)| (value.clone(), self.members(words))).collect(),
                );
            }
            Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
            words => words.as_str().unwrap_or_default().split_whitespace().collect(),
        };
        Value::Array(words.repeat(COPIES).into_iter().map(|word| self.word_like(word).into()).collect())
    }

    fn rule(&mut self, rule: &Value, copy: usize) -> Value {
        let (mut new, text) = (rule.clone(), |key: &str| rule[key].as_str().unwrap_or_default());
        let first = self.draw().to_string();
        new["name"] = format!("{}.copy{copy}", text("name")).into();
        new["pattern"] = format!("{} ({})", self.word_like(&first), text("pattern")).into();
        new
    }
}

/// Adds `new` to `old`. Where one is a table of values and the other a list, the list has a value of its own.
fn merge(old: &mut Value, new: Value) {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => old.extend(new),
        (Value::Table(old), Value::Table(new)) => {
            for (key, new) in new {
                match old.get_mut(&key) {
                    Some(old) => merge(old, new),
                    None => _ = old.insert(key, new),
                }
            }
        }
        (old @ Value::Table(_), new) => merge(old, Table::from_iter([("other".to_owned(), new)]).into()),
        (old, mut new) => {
            std::mem::swap(old, &mut new);
            merge(old, new);
        }
    }
}

pub(crate) fn pack() -> Result<String> {
    let packs = || beiwang_lexicons::CORE.iter().chain(beiwang_lexicons::DOMAINS);
    let bundled = || packs().flat_map(beiwang_lexicons::Pack::with_parts).map(|pack| pack.toml);
    let characters = bundled().flat_map(str::chars).filter(|c| ('一'..='鿿').contains(c)).collect();
    let mut coiner = Coiner { characters, drawn: 0 };
    let mut all = Value::Table(Table::new());
    for pack in bundled() {
        let mut copies = Table::new();
        for (section, content) in pack.parse::<Table>()? {
            let copied = match (section.as_str(), &content) {
                ("words" | "cues", classes) => coiner.members(classes),
                ("rule", Value::Array(rules)) => {
                    let numbered = (0..COPIES).flat_map(|copy| rules.iter().map(move |rule| (rule, copy)));
                    Value::Array(numbered.map(|(rule, copy)| coiner.rule(rule, copy)).collect())
                }
                _ => continue,
            };
            copies.insert(section, copied);
        }
        merge(&mut all, copies.into());
    }
    Ok(toml::to_string(&all)?)
}
