//! No identifier reaches anything that the engine stores, returns, counts or logs.

mod generate;

use std::fmt::Debug;

use beiwang::{Analyzer, Memory, Message, Options, PiiKind, Role, Settings, Target};
use serde_json::json;

use crate::stores::{at, chat};
use generate::{Case, cases};

/// No piece of an identifier with this many letters or digits may be left anywhere.
const PIECE: usize = 4;

impl Case {
    /// A piece of the identifier that `output` holds. Field names, dates and hashes match by chance, so
    /// a piece counts only if `control`, the same output made without the identifier, lacks it.
    fn leak(&self, output: &str, control: impl FnOnce() -> String) -> Option<&str> {
        let signs: Vec<_> = self.identifier.match_indices(char::is_alphanumeric).collect();
        let pieces =
            signs.windows(PIECE).map(|run| &self.identifier[run[0].0..run[PIECE - 1].0 + run[PIECE - 1].1.len()]);
        let mut found = pieces.filter(|piece| output.contains(piece)).peekable();
        found.peek()?;
        let control = control();
        found.find(|piece| !control.contains(piece))
    }
}

fn memory(settings: &str) -> Memory {
    Memory::new(Settings::from_toml(settings).unwrap()).unwrap()
}

fn shown(result: beiwang::Result<impl serde::Serialize + Debug>) -> String {
    result.map_or_else(|error| format!("{error} {error:?}"), |value| format!("{} {value:?}", json!(value)))
}

/// Says `text` as a user, gives it to one more call, and returns all that comes back and is then stored.
fn all_output(memory: &Memory, index: usize, text: &str) -> String {
    let user = index.to_string();
    let (address, now) = (chat(&user, "chat"), at(0));
    let turn = shown(memory.observe(address, text, &now));
    let call = match index / 10 % 10 {
        0 => shown(memory.remember(address, text, &now)),
        1 => shown(memory.instruct(address, &format!("以后不要提{text}"), &now)),
        2 => shown(memory.forget(address, Target::Matching(text), &now)),
        3 => shown(memory.recall(address, text, &now)),
        4 => shown(memory.restore(address, &json!({ "format": text }).to_string(), &now)),
        5 => shown(memory.prepare_json(address, &json!([text]).to_string(), &now).map(|prepared| prepared.turn)),
        6 => shown(
            memory.prepare(address, &[Message::user(text)], &now).map(|prepared| prepared.request[0].content.clone()),
        ),
        7 => shown(memory.observe(address, &format!("已记录：{text}"), &as_assistant())),
        8 => shown(memory.observe(address, &format!("忘掉{text}"), &now)),
        _ => shown(memory.resume(address.session("other"), text, &now)),
    };
    let stored = memory.export(address, &now).unwrap();
    memory.forget_user(address, &now).unwrap();
    [turn, call, stored].join("\n")
}

fn as_assistant() -> Options {
    let mut options = at(0);
    options.role = Role::Assistant;
    options
}

#[test]
fn a_piece_is_a_leak_unless_the_control_has_it_too() {
    let case = Case { kind: PiiKind::Digits, identifier: "735102".into(), message: String::new() };
    assert_eq!(case.leak("…5102…", String::new), Some("5102"));
    assert_eq!(case.leak("…5102…", || "5102".into()), None);
}

#[test]
fn none_is_left_in_an_analysis_or_its_page() {
    let analyzer = Analyzer::new(&Settings::default()).unwrap();
    let analyze = |text: &str| analyzer.analyze(text, at(0).now.unwrap()).unwrap();
    let output = |analysis: &beiwang::Analysis| json!(analysis).to_string();
    for case in cases() {
        let analysis = analyze(&case.message);
        assert_eq!(case.leak(&analysis.redacted, String::new), None, "{}", analysis.redacted);
        let kinds: Vec<_> = analysis.pii.iter().map(|pii| pii.kind).collect();
        // A number may have another kind's form by chance.
        let by_chance = matches!(
            (case.kind, &kinds[..]),
            (PiiKind::Digits, [PiiKind::Phone]) | (PiiKind::BankCard, [PiiKind::IdCard])
        );
        assert!(kinds == [case.kind] || by_chance, "{:?} gave {kinds:?}", case.message);

        let again = analyze(&analysis.redacted);
        assert_eq!((&again.redacted, &again.pii), (&analysis.redacted, &Vec::new()));
        let control = || format!("{} {}", output(&again), json!(kinds));
        assert_eq!(case.leak(&output(&analysis), control), None, "{:?}", case.message);
    }
}

#[test]
fn none_is_in_a_note() {
    let analyzer = Analyzer::new(&Settings::default()).unwrap();
    let mut quoted = 0;
    for case in cases().step_by(7) {
        let analysis = analyzer.analyze(&format!("记住，我刚搬了家，{}", case.message), at(0).now.unwrap()).unwrap();
        let notes: String = analysis.notes.iter().map(|note| note.text()).collect();
        quoted += usize::from(notes.contains('['));
        let control = || shown(analyzer.analyze(&analysis.redacted, at(0).now.unwrap()).map(|again| again.notes));
        assert_eq!(case.leak(&notes, control), None, "{notes}");
    }
    assert!(quoted > 100, "only {quoted} notes quote the place of an identifier");
}

#[test]
fn none_is_in_a_turn_an_error_an_export_a_metric_or_the_log() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).without_time();
    let _logging = tracing::subscriber::set_default(subscriber.with_writer(log.reopen().unwrap()).finish());
    let (memory, twin) = (memory("redact_requests = true"), memory("redact_requests = true"));
    for (index, case) in cases().enumerate() {
        // Another test's thread may have reached a log statement first, and found nobody listening.
        tracing::callsite::rebuild_interest_cache();
        let output = all_output(&memory, index, &case.message);
        let control = || {
            all_output(&twin, index, &twin.analyze(&case.message, &at(0)).unwrap().redacted)
                + &format!("{:?}", case.kind)
        };
        assert_eq!(case.leak(&output, control), None, "{:?} in {output}", case.message);
    }
    let (log, metrics) = (std::fs::read_to_string(log.path()).unwrap(), memory.metrics());
    assert!(log.matches("Redacted").count() >= cases().count());
    assert_none_whole(format!("{log} {} {}", json!(metrics), metrics.to_prometheus()).as_bytes());
}

#[cfg(feature = "sqlite")]
#[test]
fn none_is_in_the_files_of_a_database() {
    let folder = tempfile::tempdir().unwrap();
    let memory = memory(&format!("store = 'sqlite:{}'", folder.path().join("memory.db").display()));
    let messages: Vec<_> = cases().map(|case| Message::user(case.message)).collect();
    for (user, history) in messages.chunks(50).enumerate() {
        memory.prepare(chat(&user.to_string(), "chat"), history, &at(0)).unwrap();
    }
    let files = folder.path().read_dir().unwrap();
    let bytes: Vec<u8> = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    assert!(String::from_utf8_lossy(&bytes).contains("芒果"));
    assert_none_whole(&bytes);
}

/// For output too large to search piece by piece, in which a short number would turn up by chance.
fn assert_none_whole(output: &[u8]) {
    let identifiers: Vec<_> = cases().map(|case| case.identifier).filter(|identifier| identifier.len() > 8).collect();
    let found = aho_corasick::AhoCorasick::new(&identifiers).unwrap().find(output);
    assert_eq!(found.map(|found| &identifiers[found.pattern().as_usize()]), None);
}
