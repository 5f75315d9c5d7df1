//! The bundled packs, and the packs that docs/packs.md shows.

use std::collections::BTreeSet;
use std::io::Write;

use beiwang::{Analyzer, ErrorKind, Result, Settings, Time};

const MANUAL: &str = include_str!("../../../../docs/packs.md");

fn with_pack(toml: &str) -> Result<Analyzer> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(toml.as_bytes()).unwrap();
    let mut settings = Settings::default();
    settings.packs.push(file.path().into());
    Analyzer::new(&settings)
}

fn shown_packs() -> impl Iterator<Item = &'static str> {
    MANUAL.split("```toml").skip(1).map(|block| block.split("```").next().unwrap().trim_start())
}

/// The words of a bundled pack's class, repeats included.
fn words(pack: &str, class: &str) -> Vec<String> {
    let mut packs = beiwang_lexicons::CORE.iter().chain(beiwang_lexicons::DOMAINS);
    let pack: toml::Table = packs.find(|bundled| bundled.name == pack).unwrap().toml.parse().unwrap();
    let lists = pack["words"][class].as_table().unwrap().values();
    lists.flat_map(|list| list.as_str().unwrap().split_whitespace()).map(String::from).collect()
}

#[test]
fn there_are_237_action_verbs_and_87_education_terms() {
    for (words, count) in [(words("actions", "verb"), 237), (words("education", "topic"), 87)] {
        assert_eq!((words.len(), BTreeSet::from_iter(&words).len()), (count, count));
    }
}

#[test]
fn the_bundled_rules_pass_their_examples_with_any_one_domain_or_none() {
    let single = beiwang_lexicons::DOMAINS.iter().map(|pack| Some(vec![pack.name.to_owned()]));
    for domains in single.chain([None, Some(Vec::new())]) {
        let mut settings = Settings::default();
        settings.domains = domains.clone();
        let checked = Analyzer::new(&settings).and_then(|analyzer| analyzer.check());
        assert!(checked.unwrap_or_else(|error| panic!("with {domains:?}:\n{error}")) > 100);
    }
}

#[test]
fn the_manuals_packs_pass_their_examples() {
    assert_eq!(shown_packs().count(), 7);
    for pack in shown_packs() {
        with_pack(pack).and_then(|analyzer| analyzer.check()).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn the_manuals_first_pack_gives_the_lines_that_it_shows() {
    let pack = shown_packs().next().unwrap();
    let table = MANUAL.lines().skip_while(|line| !line.starts_with("| Message |")).skip(2);
    let rows = table.take_while(|line| line.starts_with('|'));
    let rows: Vec<_> = rows.map(|row| row.trim_matches(['|', ' ']).split_once(" | ").unwrap()).collect();
    assert_eq!(rows.len(), 4);
    let as_windows_saves_it = format!("\u{feff}{}", pack.replace("\r\n", "\n").replace('\n', "\r\n"));
    for analyzer in [with_pack(pack).unwrap(), with_pack(&as_windows_saves_it).unwrap()] {
        let line = |message| {
            let facts = analyzer.analyze(message, Time::now()).unwrap().facts;
            facts.iter().map(|fact| fact.text()).collect::<String>()
        };
        let lines: Vec<_> = rows.iter().map(|(message, _)| line(message)).collect();
        assert_eq!(lines, rows.iter().map(|&(_, line)| line).collect::<Vec<_>>());
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    let pack = shown_packs().next().unwrap();
    for (right, wrong, expected) in [
        ("say =", "sey =", ":15: unknown field `sey`"),
        ("terms = \"car_fault\"", "terms = \"car_faults\"", ":17: slot car_fault: no pack has the word class"),
        ("汽油?", "<petrol>", ":21: the pattern of rule \"garage.fuel\": no pack has a class or phrase <petrol>"),
        ("[\"能加92号吗\"]", "[]", ":20: rule \"garage.fuel\" needs a sentence under `match` and one under `ignore`"),
        ("加95号汽油", "加柴油", ":23: rule \"garage.fuel\" does not match \"我一直加柴油\""),
        ("能加92号吗", "我加92号", ":24: rule \"garage.fuel\" matches \"我加92号\", which it must ignore"),
    ] {
        let error = with_pack(&pack.replace(right, wrong)).and_then(|analyzer| analyzer.check()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPack);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_pack_past_16_mib_is_refused() {
    let error = with_pack(&" ".repeat((16 << 20) + 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("16 MiB"), "{error}");
}
