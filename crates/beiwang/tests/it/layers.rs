//! Each folder of the source imports only those before it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

const ORDER: &[&str] = &[
    "model", "text", "render", "lexicon", "privacy", "parse", "extract", "state", "recall", "lint", "wire", "store",
    "metrics", "memory", "api",
];

/// Single files that any folder may use. The settings gather a type from each folder that has some.
const SHARED: &[&str] = &["address", "error", "rollout", "settings", "time"];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The code of a file, without its comments and its tests.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    product.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path that follows `crate::`, whether it stands alone or in braces.
fn names_used(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, c) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (c, depth) {
                (_, 0) => break,
                ('{' | ',', 1) => starts.push(at + 1),
                _ => {}
            }
        }
        let name = |start| path[start..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
        names.extend(starts.into_iter().filter_map(|start: usize| name(start)).filter(|name| !name.is_empty()));
    }
    names
}

#[test]
fn no_folder_imports_a_later_one() {
    let root = code(&Path::new(SOURCE).join("lib.rs"));
    let mut homes = HashMap::new();
    for export in Regex::new(r"pub use (\w+)::([^;]+);").unwrap().captures_iter(&root) {
        let (_, [folder, names]) = export.extract();
        homes.extend(
            names
                .split(|c: char| !c.is_alphanumeric())
                .map(|name| (name, folder))
                .filter(|(name, _)| name.starts_with(char::is_uppercase)),
        );
    }
    let modules = Regex::new(r"mod (\w+);").unwrap();
    let declared: BTreeSet<_> = modules.captures_iter(&root).map(|found| found.extract::<1>().1[0]).collect();
    assert_eq!(declared, ORDER.iter().chain(SHARED).copied().collect(), "each module needs a place");

    let mut faults = BTreeSet::new();
    for (place, folder) in ORDER.iter().enumerate() {
        let is_a_test =
            |file: &PathBuf| file.strip_prefix(SOURCE).unwrap().iter().any(|it| it == "tests" || it == "tests.rs");
        for file in files(&Path::new(SOURCE).join(folder)).iter().filter(|file| !is_a_test(file)) {
            let code = code(file);
            let later = names_used(&code)
                .into_iter()
                .filter(|name| ORDER[place + 1..].contains(homes.get(name).unwrap_or(name)));
            faults.extend(later.map(|name| format!("{} uses {name}", file.strip_prefix(SOURCE).unwrap().display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_form_of_import_is_seen() {
    let code = "use crate::a::B;\nuse crate::{C, d::{E, F},\n    G,\n};\nfn f() -> crate::H {}";
    assert_eq!(names_used(code), ["a", "C", "d", "G", "H"]);
}
