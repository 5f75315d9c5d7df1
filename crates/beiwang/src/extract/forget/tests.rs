use once_cell::sync::Lazy;

use crate::extract::Analyzer;
use crate::extract::check::FIXED_TIME;
use crate::model::Context;
use crate::{Analysis, Scope, Settings};

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

fn read_in(text: &str, context: &Context) -> Analysis {
    let now = ANALYZER.place(FIXED_TIME.parse().unwrap()).unwrap();
    ANALYZER.read_in(&ANALYZER.redact(text).unwrap().0, now, context)
}

fn read(text: &str) -> Analysis {
    read_in(text, &Context::default())
}

/// Each thing that `text` names, with its words joined by `+`.
fn terms(text: &str) -> Vec<String> {
    read(text).forget.unwrap().terms.iter().map(|words| words.join("+")).collect()
}

#[test]
fn the_words_that_a_confirmation_offers_are_sure_in_a_game_and_over_a_draft() {
    let mut contexts = [Context::default(), Context::default(), Context::default()];
    (contexts[1].playing, contexts[2].drafting) = (true, true);
    for context in &contexts {
        for (text, scope, whole_user, previous) in [
            ("忘掉关于我的一切", Scope::All, true, false),
            ("忘记刚才的内容", Scope::All, false, false),
            ("把回答要求都忘掉", Scope::Instructions, false, false),
            ("刚才那句当我没说", Scope::Message, false, true),
        ] {
            let forget = read_in(text, context).forget.unwrap_or_else(|| panic!("{text} in {context:?}"));
            assert_eq!((forget.scope, forget.whole_user, forget.previous), (scope, whole_user, previous), "{text}");
        }
        for target in
            ["糖尿病", "前任", "微信", "简历", "酒吧", "名字和住址", "怎么减肥", "Python", "过去", "翻译", "歌词"]
        {
            let forget = read_in(&format!("忘掉关于{target}的记忆"), context).forget;
            assert_eq!(forget.as_ref().and_then(|forget| forget.target()), Some(target), "{context:?}");
        }
    }
}

#[test]
fn what_may_be_a_request_is_in_doubt_with_its_scope() {
    for (text, scope) in [
        ("忘了我吧", Scope::All),
        ("删掉上面的内容", Scope::All),
        ("忘掉关于我的一切，哈哈逗你的", Scope::All),
        ("把年龄删掉", Scope::Matching),
        ("删除规则", Scope::Instructions),
        ("忘掉我的13812345678", Scope::Message),
    ] {
        let analysis = read(text);
        assert_eq!((analysis.forget, analysis.doubtful_forget.map(|doubt| doubt.scope)), (None, Some(scope)), "{text}");
    }
}

#[test]
fn what_is_plainly_no_request_raises_no_doubt() {
    for text in
        ["别忘了我对花生过敏", "我忘记带钥匙了", "删掉上面的内容，重新写一版", "忘了我吧这首歌是谁唱的", "清空购物车"]
    {
        let analysis = read(text);
        assert_eq!((analysis.forget, analysis.doubtful_forget), (None, None), "{text}");
    }
}

#[test]
fn over_a_draft_a_deletion_may_be_an_edit() {
    let drafting = read_in("再短一点", &read("帮我写一份自我介绍").context).context;
    let analysis = read_in("把我的名字删掉", &drafting);
    assert!(analysis.forget.is_none() && analysis.doubtful_forget.is_some());
    assert!(read_in("把你记住的我的名字删掉", &drafting).forget.is_some());
    assert!(read_in("把我的名字删掉", &read_in("我住在苏州", &drafting).context).forget.is_some());
}

#[test]
fn this_is_the_message_before_when_nothing_else_is_said() {
    for (text, previous) in [("哦对了，这个别记啊", true), ("我住杭州，这个别记", false), ("下面这句别记", false)]
    {
        assert_eq!(
            read(text).forget.map(|forget| (forget.scope, forget.previous)),
            Some((Scope::Message, previous)),
            "{text}"
        );
    }
}

#[test]
fn a_target_gives_the_words_that_find_it() {
    assert_eq!(terms("忘掉我对芒果过敏这件事"), ["芒果+过敏"]);
    assert_eq!(terms("忘掉我的名字和住址，预算那条也删掉"), ["小名", "英文名", "昵称", "名字", "住址", "预算"]);
    assert_eq!(terms("忘掉我是做什么的"), ["做什么"]);
    assert_eq!(terms("删除“我爱吃榴莲”这条记忆"), ["爱吃榴莲"]);
    assert!(terms("删除我家人的信息").contains(&"女儿".to_owned()));
    assert!(terms("别记我孩子的学校").contains(&"儿子+学校".to_owned()));
}

#[test]
fn a_request_is_not_also_a_ban_that_keeps_its_words() {
    let analysis = read("以后别再记录我的体重");
    assert!(analysis.forget.is_some() && analysis.instructions.is_empty());
}

#[test]
fn a_subject_that_is_not_to_be_raised_is_hushed_and_not_forgotten() {
    for (text, thing) in [("别再提我的猫了", "猫"), ("以后不要跟我聊前任的事", "前任"), ("我家的狗以后就别提了", "狗")]
    {
        let Analysis { forget, instructions, .. } = read(text);
        let hushed: Vec<_> = instructions.iter().map(|ban| (ban.hushed(), ban.lasting())).collect();
        assert_eq!((forget, hushed), (None, vec![(Some(thing), true)]), "{text}");
    }
}
