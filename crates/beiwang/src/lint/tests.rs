use super::*;
use crate::Settings;

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

/// Each finding's problem, line and words.
fn lint(system: &str, memorandum: &str, instructions: &[&str]) -> Vec<(Problem, usize, String)> {
    let draft = Draft {
        system: Some(system.into()),
        memorandum: Some(memorandum.into()),
        instructions: instructions.iter().map(|&text| text.into()).collect(),
    };
    let describe = |finding: Finding| {
        let text = if finding.part == Part::System { system } else { memorandum };
        (finding.problem, finding.line, text.chars().take(finding.span.end()).skip(finding.span.start()).collect())
    };
    ANALYZER.lint(&draft).unwrap().into_iter().map(describe).collect()
}

#[test]
fn weak_words_and_explanations_are_found_where_they_stand() {
    let memorandum = "【MEMORANDUM】\n1. 請務必用中文回答\n2. 不生成代码，因为用户是新手\n3. Please be brief";
    let expected = [
        (Problem::WeakWord, 2, "請".into()),
        (Problem::WeakWord, 2, "務必".into()),
        (Problem::Explanation, 3, "因为".into()),
        (Problem::WeakWord, 4, "Please".into()),
    ];
    assert_eq!(lint("", memorandum, &[]), expected);
}

#[test]
fn the_same_characters_in_other_words_quotations_and_facts_are_no_fault() {
    let memorandum = "1. 不代写申请书或请假条\n2. 不要因为催促而跳过核实\n3. 不说“请稍等”\n4. 保留一定的余量\n[记忆锚点]\n- 用户为了考研请了家教";
    assert_eq!(lint("", memorandum, &[]), []);
}

#[test]
fn one_slip_in_the_numbering_is_one_finding() {
    for (memorandum, line, words) in [
        ("1. 甲\n3. 乙\n4. 丙", 2, "3. 乙"),
        ("1. 甲\n1. 乙\n3. 丙", 2, "1. 乙"),
        ("2. 甲\n3. 乙", 1, "2. 甲"),
        ("1. 甲\n- 乙\n3. 丙", 2, "- 乙"),
        ("1. 甲\n100字以内", 2, "100字以内"),
    ] {
        assert_eq!(lint("", memorandum, &[]), [(Problem::Numbering, line, words.into())], "{memorandum}");
    }
}

#[test]
fn numbers_and_titles_may_be_typed_in_any_usual_way() {
    assert_eq!(lint("", "\u{feff}备忘录：\r\n１．甲\r\n\r\n2、乙\r\n  (3) 丙\r\n4）丁\r\n", &[]), []);
    assert_eq!(lint("", "【MEMORANDUM】1. 甲\n2. 乙", &[]), []);
}

#[test]
fn length_is_a_warning_past_the_limit_however_the_file_was_saved() {
    let (system, memorandum) = ("山".repeat(200), format!("1. {}", "山".repeat(117)));
    assert_eq!(lint(&format!("\u{feff}{system}\r\n"), &format!("\u{feff}{memorandum}\r\n"), &[]), []);
    let draft = Draft { system: Some(system + "水"), memorandum: Some(memorandum + "水水"), ..Draft::default() };
    let findings: Vec<_> = ANALYZER.lint(&draft).unwrap().iter().map(Finding::to_string).collect();
    let expected = [
        "1: warning: the system prompt has 201 characters; aim at 200 or fewer [long_system]",
        "1: warning: the memorandum has 122 characters; aim at 120 or fewer [long_memorandum]",
    ];
    assert_eq!(findings, expected);
}

#[test]
fn a_system_prompt_keeps_its_role_and_loses_its_rules_to_pins() {
    let expected =
        [(Problem::ChangeableRule, 2, "用英文回答".into()), (Problem::ChangeableRule, 2, "不要生成代码".into())];
    assert_eq!(lint("你是一位物理老师。本校位于杭州。\n用英文回答，不要生成代码。", "", &[]), expected);
}

#[test]
fn a_system_prompt_may_not_contradict_what_is_in_force() {
    for (system, instruction, problem) in [
        ("用专业术语", "用通俗语言", Problem::Contradiction),
        ("用专业术语", "不要用术语", Problem::Contradiction),
        ("用英文回答", "只用中文回答", Problem::Contradiction),
        ("回答用表格", "不要用表格", Problem::Contradiction),
        ("不要写代码", "可以给代码", Problem::Contradiction),
        ("不要写代码", "不生成代码", Problem::ChangeableRule),
        ("用简体中文回答", "用中文回答", Problem::ChangeableRule),
        ("回答用表格", "回答简短", Problem::ChangeableRule),
    ] {
        let expected = [(problem, 1, system.into())];
        assert_eq!(lint(system, "", &[instruction]), expected, "against {instruction}");
        assert_eq!(lint(system, &format!("1. {instruction}"), &[]), expected, "against the line {instruction}");
    }
}

#[test]
fn a_pin_loses_its_weak_words_and_none_of_its_orders() {
    for (pin, lines) in [
        ("退款单请务必转人工", &["退款单转人工"][..]),
        ("不推荐药品，因为有合规风险", &["不推荐药品"]),
        ("用中文回答。申请表一律转人工", &["只用中文回答", "申请表一律转人工"]),
    ] {
        let read = ANALYZER.read_directive(pin).unwrap();
        assert_eq!(read.iter().map(Instruction::text).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn an_oversized_text_is_refused() {
    let draft = Draft { system: Some("a".repeat(MAX_TEXT_BYTES + 1)), ..Draft::default() };
    assert_eq!(ANALYZER.lint(&draft).unwrap_err().kind(), ErrorKind::TooLarge);
}
