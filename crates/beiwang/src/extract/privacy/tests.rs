//! The cases are model-written, one a line. What stands in ⟦ ⟧ must go, and every other number and Latin word must stay.

use once_cell::sync::Lazy;

use crate::model::Asked;
use crate::{Analyzer, Role, Settings};

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

/// Fails with every case for which `fault` has something to say.
fn check(cases: &str, fault: impl Fn(&str) -> Option<String>) {
    let cases = cases.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    let faults: Vec<_> = cases.filter_map(|case| Some(format!("{case}  gave  {}", fault(case)?))).collect();
    assert!(faults.is_empty(), "{} cases fail:\n{}", faults.len(), faults.join("\n"));
}

/// The first of `turns` that is redacted wrongly. The user has the last turn, and an empty one is skipped.
fn misredacted(analyzer: &Analyzer, turns: &str) -> Option<String> {
    let turns: Vec<_> = turns.split(" > ").map(|turn| turn.replace("\\n", "\n")).collect();
    let mut asked = Asked::default();
    for (index, marked) in turns.iter().enumerate().filter(|(_, turn)| !turn.is_empty()) {
        let role = if (turns.len() - index) % 2 == 1 { Role::User } else { Role::Assistant };
        let text = marked.replace(['⟦', '⟧'], "");
        let (redacted, pii) =
            analyzer.redact_after(&text, if role == Role::User { asked } else { Asked::default() }).unwrap();
        let parts = marked.split(['⟦', '⟧']).enumerate();
        let mut chars = parts.flat_map(|(part, words)| words.chars().map(move |c| (c, part % 2 == 1))).enumerate();
        let is_right = chars.all(|(at, (c, is_secret))| {
            let is_dropped = pii.iter().any(|pii| (pii.span.start()..pii.span.end()).contains(&at));
            is_dropped == is_secret || is_dropped && !c.is_ascii_alphanumeric() && marked.contains('⟦')
        });
        if !is_right {
            return Some(redacted.text().source().into());
        }
        asked = analyzer.asked_after(asked, role, &redacted);
    }
    None
}

#[test]
fn a_secret_goes_under_any_everyday_name() {
    check(include_str!("told.txt"), |case| misredacted(&ANALYZER, case));
}

#[test]
fn the_answer_to_a_request_goes_and_other_answers_stay() {
    check(include_str!("asked.txt"), |case| misredacted(&ANALYZER, case));
}

#[test]
fn an_allowed_number_stays_as_an_answer_too() {
    let shop = Analyzer::new(&Settings::from_toml("privacy.allow_after = ['订单号']").unwrap()).unwrap();
    let cases = "订单号是73510284\n请提供订单号 > 73510284\n请问您的订单号是多少？ > 好像是JD73510284吧\n\
        请提供订单号 > ⟦13800138000⟧\n请提供工号 > ⟦73510284⟧\n请提供订单号和验证码 > 订单号73510284，⟦482719⟧\n\
        请提供订单号 > 73510284 > 好的，请问还有什么问题？ > ⟦73510299⟧";
    check(cases, |case| misredacted(&shop, case));
}

#[test]
fn every_sensitive_kind_is_told_in_words_and_on_their_facts() {
    check(include_str!("sensitive.txt"), |case| {
        let (expected, text) = case.split_once(' ').unwrap();
        let kind = ANALYZER.sensitivity(text);
        let facts = ANALYZER.analyze(text, "2026-12-25T10:00:00+08:00".parse().unwrap()).unwrap().facts;
        let is_tagged =
            kind.is_none() || text.contains('，') || facts.iter().all(|fact| fact.traits.sensitive.is_some());
        let name = kind.map_or("none".into(), |kind| format!("{kind:?}").to_lowercase());
        (name != expected || !is_tagged).then_some(name)
    });
}
