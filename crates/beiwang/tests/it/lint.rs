//! `lint` against a memory's own instructions and memoranda.

use beiwang::{Address, Draft, Memory, Options, Problem, Settings};

#[test]
fn a_system_prompt_is_held_against_the_pins_and_the_session() {
    let memory = Memory::new(Settings::from_toml("pin = ['只用中文回答']").unwrap()).unwrap();
    let options = Options::default();
    memory.observe("chat", "以后用通俗语言回答", &options).unwrap();
    let mut draft = Draft::default();
    draft.system = Some("用英文回答，使用专业术语。".into());
    let problems = |address: Option<Address>| -> Vec<_> {
        memory.lint(&draft, address, &options).unwrap().iter().map(|finding| finding.problem).collect()
    };
    assert_eq!(problems(None), [Problem::Contradiction, Problem::ChangeableRule]);
    assert_eq!(problems(Some("chat".into())), [Problem::Contradiction, Problem::Contradiction]);
}

#[test]
fn our_own_memoranda_never_give_an_error() {
    let (memory, mut linted) = (Memory::new(Settings::default()).unwrap(), 0);
    let cases = [
        include_str!("../../../../tests/accuracy/cases/instructions.jsonl"),
        include_str!("../../../../tests/accuracy/cases/facts.jsonl"),
    ];
    let texts = cases
        .iter()
        .flat_map(|suite| suite.lines())
        .map(|case| serde_json::from_str::<serde_json::Value>(case).unwrap()["text"].as_str().unwrap().to_owned());
    let wordy = ["为了合规，请务必不要推荐药品，因为风险很大，所以一定要转人工，以便核实", "1. 请先问好\n3. 请再作答"];
    for (index, text) in texts.chain(wordy.map(String::from)).enumerate() {
        let mut pinned = Options::default();
        pinned.pin.push(text.clone());
        // Sessions of several messages fill every part of a memorandum.
        let said = memory.observe(&*format!("chat-{}", index % 20), &text, &Options::default()).unwrap();
        for turn in [said, memory.preview("pins", "继续", &pinned).unwrap()] {
            let mut draft = Draft::default();
            draft.memorandum = turn.injected().map(String::from);
            linted += usize::from(draft.memorandum.is_some());
            let findings = memory.lint(&draft, None, &Options::default()).unwrap();
            assert!(!findings.iter().any(|finding| finding.is_error()), "{text}: {draft:?} gives {findings:?}");
        }
    }
    assert!(linted > 300, "only {linted} memoranda");
}

#[test]
fn only_the_settings_pins_keep_their_numbers() {
    let memory = Memory::new(Settings::from_toml("pin = ['紧急情况请让用户拨打400-812-3123']").unwrap()).unwrap();
    let mut options = Options::default();
    options.pin.push("回电号码13812345678仅供内部使用".into());
    let turn = memory.observe("chat", "你好", &options).unwrap();
    let lines = "1. 紧急情况让用户拨打400-812-3123\n2. 回电号码[电话]仅供内部使用";
    assert!(turn.injected().unwrap().contains(lines), "{:?}", turn.injected());
}

#[test]
fn a_text_past_64_kib_is_refused() {
    let memory = Memory::new(Settings::default()).unwrap();
    let refusal = |bytes| {
        let mut draft = Draft::default();
        draft.system = Some("a".repeat(bytes));
        memory.lint(&draft, None, &Options::default()).err().map(|error| error.kind())
    };
    assert_eq!([1 << 16, (1 << 16) + 1].map(refusal), [None, Some(beiwang::ErrorKind::TooLarge)]);
}
