//! What holds of any conversation. The seed is fixed; `PROPTEST_CASES` runs more of them.

use beiwang::Target;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::*;

const SAID: &[&str] = &[
    "我的预算是5000元",
    "预算改成8000元",
    "张三的预算是三千元",
    "我对花生过敏",
    "我对花生不过敏",
    "我对芒果过敏",
    "我住在武汉",
    "我搬家了，现在住长沙",
    "我喜欢喝奶茶",
    "我不喜欢喝奶茶了",
    "我预约了明天下午三点的体检",
    "改到四点吧",
    "体检取消吧",
    "不需要修改预约",
    "想买跑步机和瑜伽垫",
    "跑步机不买了",
    "打开客厅的灯",
    "把客厅的灯关了",
    "我是高中生，正在学牛顿力学",
    "电磁学怎么学",
    "用英文回答",
    "用中文回答",
    "这次用日文回答",
    "以英文为准",
    "不要生成代码",
    "现在可以生成代码了",
    "以后回答都用表格",
    "以后别用表格",
    "以后叫我桃子",
    "继续",
    "继续",
    "好的",
    "跟房东吵了一架",
    "雨下了一整夜，奶茶洒在跑步机上",
    "记住钥匙在鞋柜里",
    "加湿器哪个好",
    "花生有什么营养",
    "我的手机号是13900004444，想买个加湿器",
    "身份证110101190001011236",
];
const FORGETS: &[&str] = &[
    "忘掉我的预算",
    "忘记刚才的内容",
    "把我之前提的回答要求都忘掉",
    "忘掉关于我的一切",
    "这句别记下来：我在吃舍曲林",
    "忘掉房东的事",
];
const REPLIES: &[&str] = &[
    "好的。",
    "好的。",
    "明白了。",
    "已记录您的预算是700元。",
    "已记录您要购买加湿器。",
    "已确认您患有急性咽炎。",
    "已记录您对花生过敏。",
    "已记录您的手机号13900004444。",
];

static HYBRID: LazyLock<Memory> = LazyLock::new(|| memory_with("arbitration = 'hybrid'"));

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Alternating messages that end with the user's.
fn conversation(said: Vec<&'static str>) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec((select(REPLIES), select(said)), 1..14)
        .prop_map(|turns| turns.into_iter().flat_map(<[_; 2]>::from).skip(1).collect())
}

fn any_conversation() -> impl Strategy<Value = Vec<&'static str>> {
    conversation([SAID, FORGETS].concat())
}

/// An arbitration mode, and whether there is a user.
fn setup() -> impl Strategy<Value = (usize, bool)> {
    (0..3usize, any::<bool>())
}

fn open((mode, has_user): (usize, bool)) -> Chat<'static> {
    let chat = Chat::on([&MEMORY, &HYBRID, &STRICT][mode]);
    if has_user { chat } else { chat.anonymous() }
}

fn remembered(turn: &Turn) -> impl PartialEq + std::fmt::Debug + use<> {
    let facts: Vec<_> =
        turn.facts().iter().map(|fact| (fact.text().to_owned(), fact.count(), fact.turn(), fact.role())).collect();
    let pending: Vec<_> = turn.pending().iter().map(|fact| fact.text().to_owned()).collect();
    (turn.number(), facts, turn.instructions(), turn.topics(), pending)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_retry_changes_nothing(setup in setup(), texts in any_conversation()) {
        let chat = open(setup);
        for newest in (0..texts.len()).step_by(2) {
            let (first, state) = (chat.send(&texts[..=newest]), chat.state());
            let again = chat.send(&texts[..=newest]);
            prop_assert_eq!(again.number() as usize, newest / 2 + 1);
            prop_assert_eq!((again.injected(), again.confirmation(), again.conflict()), (first.injected(), first.confirmation(), first.conflict()));
            prop_assert_eq!(chat.state(), state);
        }
    }

    #[test]
    fn prepare_learns_what_observe_does(setup in setup(), texts in any_conversation()) {
        let (observed, prepared) = (open(setup), open(setup).play(&texts));
        let turns = texts.iter().enumerate().map(|(index, text)| if index % 2 == 0 { observed.say(text) } else { observed.reply(text) });
        let last = turns.collect::<Vec<_>>().pop().unwrap();
        prop_assert_eq!(remembered(&last), remembered(&prepared));
        prop_assert_eq!(last.injected(), prepared.injected());
    }

    #[test]
    fn an_edited_history_gives_what_it_would_from_scratch(
        setup in setup(), texts in conversation(SAID.to_vec()), place: Index, words in select(SAID), keeps_the_rest: bool, has_ids: bool,
    ) {
        // Something must be left in common, or an edit cannot be told from a short window.
        let texts = [&["你好", "你好！"], &texts[..]].concat();
        let place = 2 + 2 * place.index(texts.len() / 2);
        let mut edited = texts[..=if keeps_the_rest { texts.len() - 1 } else { place }].to_vec();
        edited[place] = words;
        // Without ids, an edit into the words of the last message reads as a window that has moved on.
        prop_assume!(has_ids || texts.last() != Some(&words));
        let mut chat = open(setup);
        let mut send = |texts: &[&str]| {
            chat.options.ids = (0..texts.len()).filter(|_| has_ids).map(|index| Some(index.to_string())).collect();
            chat.send(texts)
        };
        (0..texts.len()).step_by(2).for_each(|newest| drop(send(&texts[..=newest])));
        let fresh = open(setup);
        prop_assert_eq!(remembered(&send(&edited)), remembered(&fresh.play(&edited)));
        let notes = |chat: &Chat| chat.memory.notes(chat.address(), &chat.options).unwrap();
        prop_assert_eq!(notes(&chat), notes(&fresh));
    }

    #[test]
    fn export_then_restore_is_the_identity(setup in setup(), texts in any_conversation(), next in select(SAID)) {
        let (chat, copy) = (open(setup), open(setup));
        chat.play(&texts);
        let state = chat.state();
        for target in [&chat, &copy] {
            target.memory.restore(target.owner(), &state, &target.options).unwrap();
            prop_assert_eq!(&target.state(), &state);
        }
        let texts = [&texts[..], &["好的。", next]].concat();
        let (original, restored) = (chat.send(&texts), copy.send(&texts));
        prop_assert_eq!((remembered(&original), original.injected()), (remembered(&restored), restored.injected()));
    }

    #[test]
    fn no_identifier_or_forgotten_word_is_stored(
        setup in setup(), texts in any_conversation(), word in select(&["花生", "奶茶", "跑步机", "武汉", "桃子", "咽炎", "加湿器", "房东"][..]),
        minutes in select(&[1, LAPSE][..]),
    ) {
        let chat = open(setup);
        chat.play(&texts);
        for secret in ["13900004444", "110101190001011236", "舍曲林"] {
            prop_assert!(!chat.state().contains(secret), "{}", chat.state());
        }
        chat.memory.forget(chat.address(), Target::Matching(word), &chat.options).unwrap();
        prop_assert!(!chat.state().contains(word), "{}", chat.state());
        let later = chat.at(minutes);
        let turn = later.send(&[&texts[..], &["好的。", "继续"]].concat());
        prop_assert!(!later.state().contains(word), "{}", later.state());
        prop_assert!(!serde_json::to_string(&turn).unwrap().contains(word), "{:?}", turn.events());
    }

    #[test]
    fn no_user_sees_anothers(own in any_conversation(), others in any_conversation()) {
        let (alone, crowded) = (Chat::new(), Chat::new());
        let neighbours = [Chat { user: Some("u2"), ..crowded.clone() }, crowded.anonymous(), Chat::new()];
        for newest in (0..own.len()).step_by(2) {
            for neighbour in &neighbours {
                neighbour.send(&others[..=newest.min(others.len() - 1)]);
            }
            let (expected, turn) = (alone.send(&own[..=newest]), crowded.send(&own[..=newest]));
            prop_assert_eq!((turn.injected(), crowded.state()), (expected.injected(), alone.state()));
        }
    }

    #[test]
    fn no_cap_is_passed(texts in any_conversation(), sessions in prop::collection::vec(select(&["a", "a", "a", "b", "c"][..]), 27)) {
        const CAPS: &str = "max_facts = 2\nmax_instructions = 2\nmax_pending = 1\nlog_depth = 4\nmax_sessions_per_user = 2\nsensitive = 'hold'";
        static TIGHT: LazyLock<Memory> = LazyLock::new(|| memory_with(CAPS));
        let user = Chat::on(&TIGHT);
        for (index, (text, session)) in texts.iter().zip(sessions).enumerate() {
            let chat = user.in_session(session);
            let turn = if index % 2 == 0 { chat.say(text) } else { chat.reply(text) };
            let state: Value = serde_json::from_str(&user.state()).unwrap();
            let sessions = state["sessions"].as_array().unwrap();
            prop_assert!(sessions.len() <= 2 && sessions.iter().all(|session| session["log"].as_array().unwrap().len() <= 4));
            prop_assert!(turn.facts().len() <= 2 + 2 && turn.instructions().len() <= 2 + 2 && turn.pending().len() <= 1);
            // Restoring checks every cap, each shelf on its own.
            let copy = Chat::on(&TIGHT);
            TIGHT.restore(copy.owner(), &user.state(), &copy.options).unwrap();
        }
    }
}
