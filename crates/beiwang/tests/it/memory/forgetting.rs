//! What is forgotten is gone, and history does not bring it back.

use beiwang::Target;

use super::*;

#[test]
fn a_named_fact_goes_with_its_earlier_values_from_every_session() {
    let chat = Chat::new();
    chat.play(&["我住在洛阳", "好", "我现在住在开封，我不吃辣", "好", "开封有什么好玩的"]);
    let turn = chat.in_session("s2").say("忘掉我的住址");
    assert_eq!((turn.confirmation(), chat.facts()), (Some("已删除相关的记忆。"), vec!["用户不吃辣".to_owned()]));
    assert!(!chat.state().contains("洛阳") && !chat.state().contains("开封"), "{}", chat.state());
}

#[test]
fn resent_history_does_not_teach_it_again_but_the_user_can() {
    let texts = ["我对花生过敏，我的预算是5000元", "好", "你好", "你好", "还有吗", "有", "我对花生过敏"];
    for chat in [Chat::new(), Chat::new().anonymous()] {
        chat.play(&texts[..3]);
        assert_eq!(chat.memory.forget(chat.address(), Target::Matching("花生过敏"), &chat.options).unwrap(), 1);
        assert_eq!(lines(&chat.at(LAPSE).send(&texts[..5])), ["用户的预算是5000元"]);
        assert!(!chat.at(LAPSE).state().contains("花生"));
        assert_eq!(lines(&chat.at(LAPSE + 1).send(&texts))[1], "用户对花生过敏");
    }
}

#[test]
fn after_a_clearing_only_later_history_teaches() {
    let (chat, texts) = (Chat::new(), ["用英文回答，我不吃辣", "OK", "你好", "Hi", "我的预算是5000元", "好", "在吗"]);
    chat.play(&texts[..3]);
    assert_eq!(chat.memory.forget(chat.address(), Target::All, &chat.options).unwrap(), 2);
    for (minutes, newest) in [(1, 4), (LAPSE, 6)] {
        let turn = chat.at(minutes).send(&texts[..=newest]);
        assert_eq!((lines(&turn), turn.instructions().len()), (vec!["用户的预算是5000元".to_owned()], 0));
    }
}

#[test]
fn an_edit_does_not_undo_a_forget() {
    let chat = Chat::new();
    chat.play(&["你好", "你好", "我对花生过敏", "好", "忘掉我对花生过敏这件事"]);
    assert!(chat.send(&["你好", "你好", "我对花生过敏", "好", "在吗"]).facts().is_empty());
    assert!(chat.send(&["在吗", "你好", "我对花生过敏", "好", "在吗"]).facts().is_empty());
}

#[test]
fn a_reply_that_repeats_forgotten_words_teaches_nothing() {
    let chat = Chat::new();
    chat.say("我的预算是5000元");
    chat.say("忘掉我的预算");
    chat.say("还记得什么");
    assert!(chat.reply("已记录您的预算是5000元。").facts().is_empty());
}

#[test]
fn a_retried_request_is_confirmed_again_in_the_same_words() {
    let (chat, texts) = (Chat::new(), ["我的预算是5000元", "好", "忘掉我的预算"]);
    assert_eq!(chat.play(&texts).confirmation(), Some("已删除相关的记忆。"));
    assert_eq!(chat.send(&texts).confirmation(), Some("已删除相关的记忆。"));
}

#[test]
fn a_confirmation_claims_no_more_than_was_done() {
    let chat = Chat::new();
    assert_eq!(chat.say("忘掉我的预算").confirmation(), Some("没有找到相关的记忆。"));
    chat.in_session("s2").say("我对花生过敏");
    assert!(chat.say("忘记刚才的内容").confirmation().unwrap().contains("仍然保留"));
    let draft = chat.memory.preview(chat.address(), "忘掉关于我的一切", &chat.options).unwrap();
    assert!(draft.confirmation().is_none() && draft.facts().is_empty() && chat.facts().len() == 1);
}

#[test]
fn forget_user_reaches_sessions_profile_and_queue() {
    let (chat, other) = (Chat::new(), Chat::new());
    let texts = ["我对花生过敏，以后叫我桃子", "已确认您患有急性咽炎。", "在吗", "在", "你好"];
    assert_eq!(chat.play(&texts[..3]).pending().len(), 1);
    other.say(texts[0]);
    chat.memory.forget_user(chat.owner(), &chat.options).unwrap();
    assert!(chat.memory.pending(Address::new().namespace(&chat.namespace), &chat.options).unwrap().is_empty());
    assert_eq!(chat.send(&texts).injected(), None);
    assert!(chat.state().is_ascii(), "{}", chat.state());
    assert_eq!(other.facts().len(), 1);
}

#[test]
fn the_application_can_delete_a_ban_that_hybrid_keeps() {
    let memory = memory_with("arbitration = 'hybrid'");
    let chat = Chat::on(&memory);
    chat.say("不要生成代码，用英文回答");
    assert!(chat.say("忘记刚才的内容").confirmation().unwrap().ends_with("此前的禁止要求仍然有效。"));
    let ban = memory.instructions(chat.address(), &chat.options).unwrap().remove(0);
    assert_eq!(memory.forget(chat.address(), Target::Id(ban.id()), &chat.options).unwrap(), 1);
    assert!(chat.instructions().is_empty());
}

#[test]
fn mine_spares_other_peoples() {
    let chat = Chat::new();
    chat.say("张三的预算是三千元");
    chat.say("我的预算是六千元");
    assert_eq!(lines(&chat.say("忘掉我的预算")), ["用户张三的预算是三千元"]);
}

#[test]
fn a_request_may_name_things_in_other_words() {
    for (said, request, left) in [
        ("我叫王芳，住在成都，我不吃辣", "忘掉我的名字和住址", "用户不吃辣"),
        ("我有糖尿病，对青霉素过敏，住在北京", "删除我的健康信息", "用户住在北京"),
        ("我想买个跑步机，我住在成都", "忘掉我要买跑步机的事", "用户住在成都"),
        ("我喜欢吃榴莲，我对芒果过敏", "忘掉我爱吃榴莲", "用户对芒果过敏"),
        ("我对花生过敏", "忘掉我对芒果过敏这件事", "用户对花生过敏"),
        ("我住在成都", "忘掉天气", "用户住在成都"),
    ] {
        let chat = Chat::new();
        chat.say(said);
        assert_eq!(lines(&chat.say(request)), [left], "{request}");
    }
}

#[test]
fn the_last_message_can_be_taken_back() {
    let (chat, texts) =
        (Chat::new(), ["我住在成都", "好", "我有糖尿病，用英文回答", "OK", "把刚才那句忘掉", "好", "继续"]);
    assert_eq!(chat.play(&texts[..5]).confirmation(), Some("已删除相关的记忆。"));
    let turn = chat.at(LAPSE).send(&texts);
    assert_eq!((lines(&turn), turn.instructions().len()), (vec!["用户住在成都".to_owned()], 0));
    assert!(!chat.at(LAPSE).state().contains("糖尿病"));
}

#[test]
fn a_forget_after_a_lapse_holds_against_resent_history() {
    let texts = ["我想买验孕棒", "好的", "哪个牌子好"];
    for chat in [Chat::new(), Chat::new().anonymous()] {
        chat.send(&texts[..1]);
        chat.at(LAPSE).say("忘掉验孕棒");
        for minutes in [LAPSE + 1, 2 * LAPSE + 1] {
            let later = chat.at(minutes);
            assert!(later.send(&texts).facts().is_empty() && !later.state().contains("验孕棒"), "{}", later.state());
        }
    }
}

#[test]
fn a_kind_of_information_is_forgotten_in_instructions_and_notes_too() {
    let chat = Chat::new();
    for line in ["回答要考虑我的糖尿病", "以后回答要考虑我的高血压", "用英文回答", "半夜咳嗽得睡不着", "跟房东吵了一架"]
    {
        chat.say(line);
    }
    assert_eq!(chat.instructions().len(), 3);
    chat.in_session("s2").say("忘掉我的健康信息");
    let state = chat.state();
    assert!(["糖尿病", "高血压", "咳嗽"].iter().all(|word| !state.contains(word)) && state.contains("房东"), "{state}");
    assert_eq!(chat.instructions(), ["英文"]);
}

#[test]
fn a_doubtful_request_erases_nothing_and_keeps_nothing() {
    let (chat, texts) = (Chat::new(), ["我对花生过敏", "好的", "糖尿病删了吧"]);
    for turn in [chat.play(&texts), chat.send(&texts)] {
        assert!(turn.confirmation().is_some_and(|words| words.contains("“忘掉关于糖尿病的记忆”")), "{turn:?}");
        assert_eq!(lines(&turn), ["用户对花生过敏"]);
    }
    assert!(chat.reply("已记录您有糖尿病，要删除糖尿病吗？").pending().is_empty());
    assert!(!chat.state().contains("糖尿病"), "{}", chat.state());
}

#[test]
fn what_was_forgotten_is_not_carried_into_the_next_message_of_a_history() {
    for texts in [
        ["我爷爷有糖尿病", "好的", "忘掉我爷爷的事", "好的", "谢谢"],
        ["我有糖尿病", "好的", "忘掉糖尿病", "已删除。您的糖尿病多久了？", "三年了"],
    ] {
        let (at_once, resent) = (Chat::new(), Chat::new());
        at_once.send(&texts);
        resent.play(&texts);
        resent.at(LAPSE).send(&[texts[0], texts[1], texts[4]]);
        for state in [at_once.state(), resent.at(LAPSE).state()] {
            assert!(!state.contains("爷爷") && !state.contains("糖尿病"), "{state}");
        }
    }
}
