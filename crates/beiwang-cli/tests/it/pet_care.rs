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
    let [subjects, actions, objects] = ["subject", "action", "object"].map(|field| each(&last["facts"], field));
    let of_the_cat = (0..subjects.len()).filter(|&index| subjects[index] == "猫");
    let mut learnt: Vec<_> = of_the_cat.map(|index| format!("{} {}", actions[index], objects[index])).collect();
    learnt.sort();
    assert_eq!(
        learnt.join(", "),
        "allergy 鸡肉, breed 布偶, feed 处方粮, pet_age 八个月, pet_symptom 软便, vaccine 狂犬疫苗"
    );
    assert!(actions.contains(&"board"), "{actions:?}");
    holds(last["injected"].as_str().unwrap(), &["用药剂量", "体重用斤表示", "鸡肉过敏", "狂犬疫苗"]);

    let untaught = replay(&[]);
    lacks(&each(&untaught["facts"], "action").join(" "), &["pet_age", "breed", "vaccine", "feed", "board"]);
}
