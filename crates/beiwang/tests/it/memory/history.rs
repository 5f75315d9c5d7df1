//! `prepare` against the application's own list of messages.

use beiwang::{ErrorKind, Side, Status};

use super::*;

const BUDGET: &str = "我的预算是5000元";
const BUDGET_LINE: &str = "用户的预算是5000元";

#[test]
fn a_retry_counts_once_and_gets_the_same_memorandum() {
    let (chat, texts) = (Chat::new(), ["用英文回答", "OK", BUDGET]);
    let first = chat.play(&texts);
    chat.memory.instruct(chat.address(), "不用表格", &chat.options).unwrap();
    let again = chat.send(&texts);
    assert_eq!((again.number(), again.facts()[0].count(), again.injected()), (2, 1, first.injected()));
    assert!(again.events().is_empty());
    assert!(chat.send(&[&texts[..], &["好", "继续"]].concat()).injected().unwrap().contains("表格"));
}

#[test]
fn a_short_window_keeps_what_was_learnt() {
    let (chat, texts) = (Chat::new(), [BUDGET, "好的", "推荐一下", "看看这款", "还有吗", "有", "多少钱"]);
    for newest in (0..texts.len()).step_by(2) {
        let turn = chat.send(&texts[newest.saturating_sub(2)..=newest]);
        assert_eq!((lines(&turn), turn.number()), (vec![BUDGET_LINE.to_owned()], newest as u32 / 2 + 1));
    }
    assert_eq!(lines(&chat.send(&["只发这一句"])), [BUDGET_LINE]);
}

#[test]
fn the_same_words_again_are_a_new_turn() {
    assert_eq!(Chat::new().play(&["继续", "好", "继续", "好", "继续"]).number(), 3);
    let chat = Chat::new();
    chat.play(&["继续", "一", "继续"]);
    assert_eq!(chat.send(&["继续", "二", "继续"]).number(), 3);
}

#[test]
fn ids_tell_a_repeat_from_a_retry_in_a_window_of_one() {
    let mut chat = Chat::new();
    let numbers = ["a", "a", "b"].map(|id| {
        chat.options.ids = vec![Some(id.to_owned())];
        chat.send(&["继续"]).number()
    });
    assert_eq!(numbers, [1, 1, 2]);
    let error = chat.memory.prepare(chat.address(), &history(&["一", "二", "三"]), &chat.options).unwrap_err();
    assert_eq!((error.kind(), error.to_string()), (ErrorKind::InvalidInput, "ids: 1 were given for 3 messages".into()));
}

#[test]
fn an_edit_undoes_what_followed_but_not_the_applications_writes() {
    let chat = Chat::new();
    chat.play(&[BUDGET, "好", "预算改成8000元，用英文回答", "OK", "我对花生过敏"]);
    chat.memory.remember(chat.address(), "我住在长沙", &chat.options).unwrap();
    let turn = chat.send(&[BUDGET, "好", "推荐一下"]);
    assert_eq!(lines(&turn), [BUDGET_LINE, "用户住在长沙"]);
    assert_eq!((turn.number(), kinds(&turn), turn.instructions().len()), (2, vec![EventKind::Undone], 0));
}

#[test]
fn an_edited_question_points_back_at_the_turn_before_it() {
    let chat = Chat::new();
    chat.play(&["牛顿第二定律公式是什么", "F=ma", "光合作用是什么"]);
    let turn = chat.send(&["牛顿第二定律公式是什么", "F=ma", "继续"]);
    assert!(turn.injected().unwrap().contains("【ANCHOR】上轮关键实体：[牛顿第二定律, 公式]"));
}

#[test]
fn a_regenerated_reply_takes_back_what_the_first_confirmed() {
    let chat = Chat::new();
    chat.send(&["帮我记一下"]);
    assert_eq!(lines(&chat.reply("已记录您的预算是5000元。")), [BUDGET_LINE]);
    assert!(chat.send(&["帮我记一下", "要记什么？", "算了"]).facts().is_empty());
}

#[test]
fn a_reply_in_the_history_is_dated_by_its_question() {
    let turn = Chat::new().play(&["在吗", "已确认您预约了明天上午9点的体检。", "几点来着"]);
    assert_eq!(turn.facts()[0].values()[0].start().unwrap(), "2026-12-26T09:00:00");
}

#[test]
fn a_lapsed_session_is_rebuilt_without_what_cannot_be_dated() {
    let (mut chat, texts) =
        (Chat::new().anonymous(), ["用英文回答", "OK", "我预约了明天下午三点的体检", "OK", BUDGET, "OK", "在吗"]);
    assert_eq!(chat.play(&texts[..5]).status(), Status::Continued);
    let turn = chat.at(20 * 60).send(&texts);
    assert_eq!((turn.status(), lines(&turn), turn.number()), (Status::Rebuilt, vec![BUDGET_LINE.to_owned()], 4));
    assert_eq!(turn.instructions()[0].value(), "英文");

    chat = chat.at(DAY);
    chat.options.times = vec![Some(minute(0)); texts.len()];
    assert_eq!(chat.send(&texts).facts()[0].values()[0].start().unwrap(), "2026-12-26T15:00:00");
}

#[test]
fn old_history_adds_to_the_profile_and_overwrites_none_of_it() {
    let chat = Chat::new();
    chat.send(&["我住在武汉"]);
    chat.in_session("s2").at(60).say("我现在住在长沙，以后用英文回答");
    let turn = chat.at(LAPSE).send(&["我住在武汉", "好的", "以后用日文回答", "好的", "我不吃辣", "好的", "天气怎么样"]);
    assert_eq!(
        (lines(&turn).join(" "), chat.at(LAPSE).instructions().concat()),
        ("用户住在长沙 用户不吃辣".into(), "英文".into())
    );
}

#[test]
fn the_history_of_a_first_request_teaches_the_profile() {
    let chat = Chat::new();
    chat.send(&[
        "我对青霉素过敏，我住在武汉",
        "好的",
        "我现在住在长沙",
        "好的",
        "昨天跟房东吵了一架",
        "好的",
        "感冒吃什么药",
    ]);
    let later = chat.in_session("s2").at(LAPSE);
    assert_eq!(later.facts(), ["用户对青霉素过敏", "用户住在长沙"]);
    let notes = MEMORY.notes(later.owner(), &later.options).unwrap();
    assert!(notes[0].said_at().is_none() && notes.iter().all(|note| !note.text().contains("房东")), "{notes:?}");
}

/// What was said during an outage reaches the store only with a later request.
#[test]
fn a_message_that_the_session_missed_teaches_but_overwrites_nothing_said_since() {
    let texts = ["我住在北京", "好的", "我现在住在武汉，我对青霉素过敏", "好的", "天气怎么样"];
    for (minutes, elsewhere, said, home) in [
        (30, false, None, "武汉"),
        (2 * DAY, false, None, "武汉"),
        (30, true, None, "长沙"),
        (2 * DAY, true, None, "长沙"),
        (30, true, Some(5), "长沙"),
        (30, true, Some(20), "武汉"),
    ] {
        let chat = Chat::new();
        chat.send(&texts[..1]);
        if elsewhere {
            chat.in_session("s2").at(10).say("我现在住在长沙");
        }
        let mut later = chat.at(minutes);
        later.options.times = vec![None, None, said.map(minute), None, None];
        later.send(&texts);
        let expected = [format!("用户住在{home}"), "用户对青霉素过敏".to_owned()];
        assert_eq!(later.in_session("s3").facts(), expected, "{minutes} {elsewhere} {said:?}");
    }
}

#[test]
fn messages_that_are_read_again_after_an_edit_overwrite_nothing_said_since() {
    let chat = Chat::new();
    chat.play(&["你好", "你好", "在吗", "在", "我住在武汉", "好的", "天气怎么样"]);
    chat.in_session("s2").at(10).say("我现在住在长沙");
    let turn = chat.at(20).send(&["你好", "你好", "早上好", "在", "我住在武汉", "好的", "天气怎么样"]);
    assert_eq!(lines(&turn), ["用户住在长沙"]);
}

#[test]
fn observe_and_prepare_share_one_log() {
    let chat = Chat::new();
    chat.say(BUDGET);
    assert_eq!(chat.send(&[BUDGET]).number(), 1);
    chat.reply("好的");
    chat.send(&[BUDGET, "好的", "我不吃辣"]);
    let turn = chat.say("我不吃辣");
    assert_eq!((turn.number(), turn.facts().iter().map(|fact| fact.count()).collect()), (2, vec![1, 1]));
}

#[test]
fn observe_knows_a_message_by_its_id() {
    let mut chat = Chat::new();
    chat.options.id = Some("m1".into());
    chat.say(BUDGET);
    assert_eq!(chat.say(BUDGET).facts()[0].count(), 1);
    let edited = chat.say("我不吃辣");
    assert_eq!((edited.number(), lines(&edited)), (1, vec!["用户不吃辣".to_owned()]));
}

#[test]
fn a_history_longer_than_the_log_is_followed_and_caught_up() {
    let fillers: Vec<String> = (0..400).map(|number| format!("第{number}句")).collect();
    let mut texts: Vec<&str> = fillers.iter().map(String::as_str).collect();
    (texts[0], texts[250]) = (BUDGET, "我不吃辣");
    let chat = Chat::new();
    assert_eq!(chat.send(&texts[..201]).status(), Status::Rebuilt);
    let next = chat.send(&texts[..203]);
    assert_eq!((next.status(), next.number(), next.facts()[0].count()), (Status::Continued, 102, 1));
    let later = chat.send(&texts[..399]);
    assert_eq!((later.number(), lines(&later)), (200, vec![BUDGET_LINE.to_owned(), "用户不吃辣".to_owned()]));
}

#[test]
fn a_refused_turn_goes_through_once_it_is_resolved() {
    for (side, language) in [(Side::New, "英文"), (Side::Old, "中文")] {
        let (chat, texts) = (Chat::on(&STRICT), ["用中文回答", "好", "用英文回答，我不吃辣"]);
        assert!(chat.play(&texts).conflict().is_some() && chat.send(&texts).conflict().is_some());
        assert!(chat.facts().is_empty());
        assert!(chat.memory.resolve(chat.address(), side, &chat.options).unwrap());
        let turn = chat.send(&texts);
        assert!(turn.conflict().is_none() && turn.injected().unwrap().contains(language));
        assert_eq!((chat.instructions(), lines(&turn)), (vec![language.to_owned()], vec!["用户不吃辣".to_owned()]));
        assert!(!chat.memory.resolve(chat.address(), side, &chat.options).unwrap());
    }
}

#[test]
fn catching_up_refuses_nothing_and_confirms_nothing() {
    let turn =
        Chat::on(&STRICT).send(&["用中文回答", "好", BUDGET, "好", "忘掉我的预算", "好", "用英文回答", "OK", "在吗"]);
    assert!(turn.conflict().is_none() && turn.confirmation().is_none() && turn.facts().is_empty());
    assert_eq!(turn.instructions()[0].value(), "英文");
}

#[test]
fn an_oversize_message_goes_on_unread() {
    let (chat, huge) = (Chat::new(), "我对花生过敏。".repeat(60_000));
    let turn = chat.play(&[BUDGET, "好", &huge]);
    assert_eq!((kinds(&turn), lines(&turn)), (vec![EventKind::Unread], vec![BUDGET_LINE.to_owned()]));
    assert!(turn.injected().unwrap().contains(BUDGET_LINE));
    assert_eq!(chat.memory.observe(chat.address(), &huge, &chat.options).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(chat.facts(), [BUDGET_LINE]);
}
