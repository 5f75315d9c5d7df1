//! A new trade, taught with no Rust.

use crate::shell::{Shell, each, example, holds, lacks};

#[test]
fn the_pack_passes_its_examples_and_breaks_no_bundled_one() {
    holds(&Shell::new().run(&["lexicon", "check", &example("pet-care.toml")]).text(), &["1 pack of yours"]);
}

#[test]
fn the_pack_adds_verbs_terms_slots_and_rules() {
    let replay = |options: &[&str]| {
        let arguments = ["replay", "--jsonl", &example("pet-care.jsonl")];
        Shell::new().run(&[&arguments, options].concat()).rows().pop().unwrap()
    };
    let last = replay(&["--pack", &example("pet-care.toml")]);
    let facts = &last["facts"];
    assert_eq!(each(facts, "action"), ["pet_age", "breed", "allergy", "vaccine", "pet_symptom", "feed", "board"]);
    assert_eq!(each(facts, "object")[..6], ["八个月", "布偶", "鸡肉", "狂犬疫苗", "软便", "处方粮"]);
    assert_eq!(each(facts, "subject"), ["猫", "猫", "猫", "猫", "猫", "猫", "用户"]);
    holds(last["injected"].as_str().unwrap(), &["用药剂量", "体重用斤表示", "鸡肉过敏", "狂犬疫苗"]);

    let untaught = replay(&[]);
    lacks(&each(&untaught["facts"], "action").join(" "), &["pet_age", "breed", "vaccine", "feed", "board"]);
}
