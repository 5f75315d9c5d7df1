//! Carrying a conversation on from another device.

use beiwang::{Address, Arbitration, ErrorKind, EventKind, Memory, Message, Resumed, Role, Settings, Side, Target};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::stores::{DAY, at, chat, known};

const WANT: &str = "我想买一台笔记本电脑";
const OPENING: &str = "继续聊笔记本电脑";

/// One user, whose sessions stand for devices.
struct Devices(Memory);

impl Devices {
    fn new(arbitration: Arbitration) -> Self {
        let mut settings = Settings::default();
        settings.arbitration = arbitration;
        Self(Memory::new(settings).unwrap())
    }

    /// With a first session about buying a laptop.
    fn shopping(arbitration: Arbitration, said: &[&str]) -> Self {
        let devices = Self::new(arbitration);
        devices.say("phone", said);
        devices.say("phone", &[WANT]);
        devices
    }

    fn say(&self, session: &str, lines: &[&str]) {
        for line in lines {
            self.0.observe(chat("u", session), line, &at(0)).unwrap();
        }
    }

    fn resume(&self, session: &str) -> Resumed {
        self.0.resume(chat("u", session), OPENING, &at(0)).unwrap()
    }

    fn known(&self, session: &str) -> String {
        known(&self.0, chat("u", session), &at(0))
    }

    fn state(&self) -> String {
        self.0.export(Address::new().user("u"), &at(0)).unwrap()
    }
}

#[test]
fn the_session_that_the_opening_is_about_carries_on() {
    let devices = Devices::shopping(Arbitration::Latest, &["用英文回答", "我的预算是8000元"]);
    devices.say("tablet", &["不要用表格", "帮我订去成都的机票"]);
    let before = devices.known("phone");
    let resumed = devices.resume("desktop");
    assert_eq!(resumed.source(), Some("phone"));
    assert_eq!(resumed.candidates().iter().map(|near| near.session()).collect::<Vec<_>>(), ["phone", "tablet"]);
    assert_eq!([devices.known("desktop"), devices.known("phone")], [before.clone(), before]);

    let turn = devices.0.prepare(chat("u", "desktop"), &[Message::user(OPENING)], &at(1)).unwrap();
    let injected = turn.injected().unwrap();
    assert!(["英文", "【ANCHOR】", "笔记本电脑"].iter().all(|part| injected.contains(part)), "{injected}");
}

#[test]
fn another_matter_starts_afresh_and_stores_nothing() {
    let devices = Devices::shopping(Arbitration::Latest, &["用英文回答"]);
    let before = devices.state();
    for opening in ["我想买一台洗衣机", "笔记本电脑和冰箱哪个费电", "用英文回答", "你好", ""]
    {
        let resumed = devices.0.resume(Address::new().user("u"), opening, &at(0)).unwrap();
        assert_eq!((resumed.source(), resumed.session().len()), (None, 36), "{opening}");
    }
    assert_eq!(devices.state(), before);
}

#[test]
fn script_width_and_instructions_in_the_opening_do_not_matter() {
    let devices = Devices::new(Arbitration::Latest);
    devices.say("phone", &["我想买iPhone15和笔记本电脑"]);
    for opening in ["繼續聊筆記本電腦", "ＩＰＨＯＮＥ１５怎么样", "用英文回答，明天能买到笔记本电脑吗"]
    {
        assert_eq!(
            devices.0.resume(chat("u", opening), opening, &at(0)).unwrap().candidates()[0].similarity(),
            1.0,
            "{opening}"
        );
    }
}

#[test]
fn the_search_stays_within_one_user_and_open_sessions() {
    let Devices(memory) = Devices::shopping(Arbitration::Latest, &[]);
    for (address, seconds) in
        [(chat("v", "desktop"), 0), (chat("u", "desktop").namespace("shop"), 0), (chat("u", "desktop"), 30 * DAY + 1)]
    {
        assert_eq!(memory.resume(address, OPENING, &at(seconds)).unwrap().candidates(), []);
    }
    assert_eq!(memory.resume("desktop", OPENING, &at(0)).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(memory.summaries("desktop", &at(0)).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn of_the_ten_nearest_the_most_recent_breaks_a_tie() {
    let devices = Devices::new(Arbitration::Latest);
    (0..12).for_each(|session| devices.say(&session.to_string(), &[WANT]));
    devices.say("3", &[WANT]);
    let resumed = devices.resume("desktop");
    assert_eq!((resumed.source(), resumed.candidates().len()), (Some("3"), 10));
}

#[test]
fn the_newer_fact_wins_whichever_side_has_it() {
    let devices = Devices::new(Arbitration::Latest);
    devices.say("earlier", &["我的预算是5000元"]);
    devices.say("phone", &["我的预算是8000元", WANT]);
    devices.say("later", &["我的预算是9000元"]);
    for (session, budget) in [("later", "9000"), ("earlier", "8000")] {
        let summary =
            devices.0.summaries(chat("u", session), &at(0)).unwrap().into_iter().find(|one| one.session() == "phone");
        devices.0.resume_by_vector(chat("u", session), &[1.0], &[(summary.unwrap().text(), [1.0])], &at(0)).unwrap();
        let known = devices.known(session);
        assert!(known.contains(budget) && known.matches("预算").count() == 1, "{known}");
    }
}

#[test]
fn the_assistant_does_not_overwrite_the_user_through_a_merge() {
    let devices = Devices::shopping(Arbitration::Latest, &[]);
    devices.say("desktop", &["我的预算是5000元"]);
    let mut reply = at(0);
    reply.role = Role::Assistant;
    devices.0.observe(chat("u", "phone"), "已记录您的预算为3000元", &reply).unwrap();
    assert!(devices.known("phone").contains("3000"));
    assert_eq!(devices.resume("desktop").source(), Some("phone"));
    assert!(devices.known("desktop").contains("5000") && !devices.known("desktop").contains("3000"));
}

#[test]
fn instructions_meet_under_the_arbitration_mode() {
    use Arbitration::{Hybrid, Latest};
    for (arbitration, older, newer, stands) in [
        (Latest, "用中文回答", "用英文回答", "用英文回答"),
        (Latest, "不要用表格", "用表格回答", "用表格回答"),
        (Hybrid, "用中文回答", "用英文回答", "用英文回答"),
        (Hybrid, "不要用表格", "用表格回答", "不要用表格"),
    ] {
        for [first, second] in [["phone", "desktop"], ["desktop", "phone"]] {
            let devices = Devices::shopping(arbitration, &[]);
            devices.say(first, &[older]);
            devices.say(second, &[newer]);
            assert_eq!(devices.resume("desktop").source(), Some("phone"));
            devices.say("expected", &[WANT, stands]);
            assert_eq!(devices.known("desktop"), devices.known("expected"), "{arbitration:?}, {older} on the {first}");
        }
    }
}

#[test]
fn strict_merges_the_rest_and_leaves_the_conflict_to_be_settled() {
    let devices = Devices::shopping(Arbitration::Strict, &["用英文回答，不要生成代码"]);
    devices.say("desktop", &["用中文回答"]);
    assert_eq!(devices.resume("desktop").conflict().unwrap().message(), "语言约束冲突：中文 vs 英文，请明确优先级");
    let known = devices.known("desktop");
    assert!(known.contains("中文") && known.contains("代码") && !known.contains("英文"), "{known}");

    assert!(devices.0.resolve(chat("u", "desktop"), Side::Old, &at(0)).unwrap());
    devices.say("phone", &[WANT]);
    assert_eq!((devices.resume("desktop").conflict(), devices.known("desktop")), (None, known));
}

#[test]
fn an_exception_for_one_turn_stays_behind() {
    let devices = Devices::shopping(Arbitration::Latest, &["用中文回答"]);
    devices.say("phone", &["这次用英文回答"]);
    devices.resume("desktop");
    assert!(devices.known("desktop").contains("中文") && !devices.known("desktop").contains("英文"));
}

#[test]
fn going_back_and_forth_carries_only_what_changed() {
    let devices = Devices::shopping(Arbitration::Latest, &["不要生成代码，不要用表格", "我的预算是8000元"]);
    devices.resume("desktop");
    devices.say("desktop", &["以后可以生成代码了", "预算改成9000元"]);
    devices.say("phone", &["以后可以用表格了", "用英文回答"]);
    devices.resume("desktop");
    devices.resume("phone");
    let known = devices.known("desktop");
    assert!(known.contains("9000") && known.contains("英文"), "{known}");
    assert!(["8000", "代码", "表格"].iter().all(|gone| !known.contains(gone)), "{known}");
    assert_eq!(devices.known("phone"), known);
}

#[test]
fn a_device_whose_session_lapsed_gets_it_back_from_the_other() {
    let devices = Devices::shopping(Arbitration::Latest, &["用英文回答"]);
    devices.resume("desktop");
    devices.0.observe(chat("u", "desktop"), "谢谢", &at(20 * DAY)).unwrap();
    let later = at(40 * DAY);
    assert_eq!(known(&devices.0, chat("u", "phone"), &later), "");
    assert_eq!(devices.0.resume(chat("u", "phone"), OPENING, &later).unwrap().source(), Some("desktop"));
    assert!(known(&devices.0, chat("u", "phone"), &later).contains("英文"));
}

#[test]
fn what_is_forgotten_on_one_device_comes_back_from_no_other() {
    for (request, word) in [("忘掉我的预算", "8000"), ("忘记刚才的内容", "8000"), ("忘掉我之前的所有要求", "英文")]
    {
        for session in ["phone", "desktop", "tablet"] {
            let devices = Devices::shopping(Arbitration::Latest, &["用英文回答", "我的预算是8000元"]);
            devices.resume("desktop");
            devices.resume("tablet");
            assert!(devices.known(session).contains(word));
            devices.say(session, &[request]);
            for device in [session, "watch"] {
                devices.resume(device);
            }
            assert!(!devices.state().contains(word), "{request} on the {session}");
        }
    }
}

#[test]
fn a_session_takes_nothing_older_than_its_own_forget() {
    for target in [Target::All, Target::Instructions] {
        let devices = Devices::shopping(Arbitration::Latest, &["用英文回答"]);
        devices.say("desktop", &["用英文回答"]);
        devices.0.forget(chat("u", "desktop"), target, &at(0)).unwrap();
        assert_eq!(devices.resume("desktop").source(), Some("phone"));
        assert!(!devices.known("desktop").contains("英文"), "{target:?}");
    }
}

#[test]
fn a_merge_keeps_within_the_caps() {
    let mut settings = Settings::default();
    (settings.max_facts, settings.max_instructions, settings.max_sessions_per_user) = (2, 1, 2);
    let full = || {
        let devices = Devices(Memory::new(settings.clone()).unwrap());
        devices.say("phone", &["用英文回答", "我的预算是8000元", WANT]);
        devices.say("desktop", &["不要生成代码", "我想买一台洗衣机"]);
        devices
    };
    let devices = full();
    let evicted = devices.resume("desktop").events().iter().filter(|event| event.kind() == EventKind::Evicted).count();
    assert_eq!((evicted, devices.known("desktop").lines().count()), (2, 3));

    // The source is the session that makes way for the new one.
    let devices = full();
    let before = devices.known("phone");
    assert_eq!(devices.resume("tablet").source(), Some("phone"));
    assert_eq!(devices.known("tablet"), before);
}

#[test]
fn a_callers_vectors_are_held_to_the_threshold_and_checked() {
    let Devices(memory) = Devices::shopping(Arbitration::Latest, &[]);
    let desktop = chat("u", "desktop");
    let summary = memory.summaries(desktop, &at(0)).unwrap().remove(0);
    let resume = |text: &str, vector: &[f32]| memory.resume_by_vector(desktop, &[2.0, 0.0], &[(text, vector)], &at(0));
    for vector in [&[1.0][..], &[], &[f32::NAN, 1.0], &[f32::INFINITY, 1.0]] {
        assert_eq!(resume(summary.text(), vector).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
    assert_eq!(resume("an outdated summary", &[1.0, 0.0]).unwrap().source(), None);
    for (vector, source) in [([0.0, 0.0], None), ([-1.0, 0.0], None), ([8.4, 5.43], None), ([8.6, 5.1], Some("phone"))]
    {
        assert_eq!(resume(summary.text(), &vector).unwrap().source(), source, "{vector:?}");
    }
}

#[test]
fn merging_twice_changes_nothing_and_no_merge_undoes_a_forget() {
    const LINES: &[&str] = &[
        WANT,
        OPENING,
        OPENING,
        OPENING,
        "用英文回答",
        "用中文回答",
        "不要生成代码",
        "以后可以生成代码了",
        "我的预算是8000元",
        "预算改成9000元",
        "我是高中生，想学牛顿力学",
        "忘掉我的预算",
        "忘记刚才的内容",
    ];
    let steps = prop::collection::vec((prop::sample::select(&["a", "b", "c"][..]), prop::sample::select(LINES)), 40);
    for arbitration in [Arbitration::Latest, Arbitration::Hybrid, Arbitration::Strict] {
        let devices = Devices::new(arbitration);
        let config = Config { cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&steps, |steps| {
            devices.0.forget_user(Address::new().user("u"), &at(0)).unwrap();
            let mut is_forgotten = false;
            for (session, line) in steps {
                if line == OPENING {
                    let (first, state) = (devices.resume(session), devices.state());
                    let second = devices.resume(session);
                    prop_assert_eq!(
                        (second.source(), second.events(), devices.state()),
                        (first.source(), &[][..], state)
                    );
                } else {
                    devices.say(session, &[line]);
                    is_forgotten = line == "忘掉我的预算" || is_forgotten && !line.contains("预算");
                }
                prop_assert!(!is_forgotten || !devices.state().contains("000元"));
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
