use once_cell::sync::Lazy;

use crate::model::{Asked, Context};
use crate::{Analysis, Analyzer, Role, Settings};

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

/// The analysis of the last message, where the assistant speaks every second turn before it.
fn converse(analyzer: &Analyzer, turns: &[&str]) -> Analysis {
    let now = analyzer.place("2026-12-25T10:00:00+08:00".parse().unwrap()).unwrap();
    let (mut analysis, mut context, mut asked) = (Analysis::default(), Context::default(), Asked::default());
    for (index, turn) in turns.iter().enumerate() {
        let role = if (turns.len() - index) % 2 == 1 { Role::User } else { Role::Assistant };
        let (message, _) =
            analyzer.redact_after(turn, if role == Role::User { asked } else { Asked::default() }).unwrap();
        asked = analyzer.asked_after(asked, role, &message);
        if role == Role::User {
            analysis = analyzer.read_in(&message, now, &context);
            context = analysis.context.clone();
        } else {
            context = analyzer.context_after_reply(&message, &context);
        }
    }
    analysis
}

/// Each fact as `subject object`, with `!` before a denied one.
fn facts(turns: &[&str]) -> Vec<String> {
    let analysis = converse(&ANALYZER, turns);
    let length = turns[turns.len() - 1].chars().count();
    for fact in &analysis.facts {
        let mut spans = fact.values.iter().map(|value| value.span).chain([fact.span]);
        assert!(spans.all(|span| span.start() < span.end() && span.end() <= length), "{fact:?}");
    }
    let line = |fact: &crate::Fact| {
        format!("{}{} {}", if fact.negated { "!" } else { "" }, fact.subject, fact.object().unwrap_or_default())
    };
    analysis.facts.iter().map(line).collect()
}

fn notes(turns: &[&str]) -> Vec<String> {
    converse(&ANALYZER, turns).notes.iter().map(|note| note.text().to_owned()).collect()
}

#[test]
fn a_value_fills_the_blank_of_its_question() {
    assert_eq!(facts(&["请问您住在哪个城市？", "洛阳"]), ["用户 洛阳"]);
    assert_eq!(facts(&["有药物过敏吗？", "有，磺胺"]), ["用户 磺胺"]);
    assert_eq!(facts(&["做什么工作的？", "老师"]), ["用户 老师"]);
    assert_eq!(facts(&["怎么称呼？", "小周"]), ["用户 小周"]);
    assert_eq!(facts(&["请问您的姓名？", "周海燕"]), ["用户 周海燕"]);
    assert_eq!(facts(&["我来看看。我该怎么称呼您呢？", "小周"]), ["用户 小周"]);
    assert_eq!(facts(&["您有忌口吗", "芹菜和蒜"]), ["!用户 芹菜", "!用户 蒜"]);
    assert_eq!(facts(&["您几岁了？从事什么工作？", "29，护士"]), ["用户 29岁", "用户 护士"]);
}

#[test]
fn a_value_of_the_wrong_kind_or_for_another_thing_fills_nothing() {
    for turns in [["仓库在哪个城市？", "洛阳"], ["您住在哪里？", "发票"], ["您多大了？", "随便"]]
    {
        assert_eq!(facts(&turns), [""; 0], "{turns:?}");
    }
    assert!(!facts(&["有什么忌口吗？", "素食"]).contains(&"!用户 素食".to_owned()));
}

#[test]
fn yes_and_no_state_and_deny_the_question() {
    assert_eq!(facts(&["您有没有哮喘？", "有的"]), ["用户 哮喘"]);
    assert_eq!(facts(&["您有没有哮喘？", "没有"]), ["!用户 哮喘"]);
    assert_eq!(facts(&["您对花粉过敏吗？", "不是"]), ["!用户 花粉"]);
    assert_eq!(facts(&["您喜不喜欢爬山？", "喜欢"]), ["用户 爬山"]);
}

#[test]
fn an_unclear_yes_gives_a_note_and_no_fact() {
    for (question, answer) in [
        ("有哮喘或者鼻炎吗？", "有"),
        ("有哮喘吗？有鼻炎吗？", "有"),
        ("没有哮喘吧？", "嗯"),
        ("有哮喘吗？", "好像有吧"),
        ("有哮喘吗？", "不清楚"),
        ("经常喝酒吗？", "没有"),
        ("您有哮喘吗？", "我姐有"),
        ("咳嗽有没有减轻？", "没有"),
        ("头晕是在起床的时候吗？", "不是"),
    ] {
        assert_eq!(facts(&[question, answer]), [""; 0], "{question}{answer}");
        assert_eq!(notes(&[question, answer]), [format!("（问：{question}）{answer}")]);
    }
}

#[test]
fn a_choice_is_named_or_counted() {
    assert_eq!(facts(&["您喜欢绿茶还是红茶？", "头一种"]), ["用户 绿茶"]);
    assert_eq!(facts(&["您喜欢绿茶还是红茶？", "后者"]), ["用户 红茶"]);
    assert_eq!(facts(&["您喜欢绿茶还是红茶？", "红茶吧"]), ["用户 红茶"]);
    assert_eq!(facts(&["您喜欢绿茶还是红茶？", "第三种"]), [""; 0]);
}

#[test]
fn a_question_about_someone_else_says_nothing_of_the_user() {
    assert_eq!(facts(&["您女儿多大了？", "7"]), ["女儿 7岁"]);
    assert_eq!(facts(&["您儿子有过敏史吗？", "对鸡蛋过敏"]), ["儿子 鸡蛋"]);
    assert_eq!(facts(&["您女儿多大了？有哮喘吗？", "7，有"]), ["女儿 7岁", "女儿 哮喘"]);
    assert!(facts(&["她对什么过敏？", "对鸡蛋过敏"]).iter().all(|fact| !fact.starts_with("用户")));
}

#[test]
fn a_refusal_an_offer_and_a_change_of_subject_answer_nothing() {
    for turns in [
        ["您年薪多少？", "保密"],
        ["需要我列个清单吗？", "要"],
        ["还有其他问题吗？", "没有了"],
        ["您多大了？", "包邮吗"],
    ] {
        assert_eq!((facts(&turns), notes(&turns)), (vec![], vec![]), "{turns:?}");
    }
    assert_eq!(notes(&["海水为什么是咸的？因为河流带来了盐。", "真神奇"]).concat().find('问'), None);
    assert_eq!(notes(&["您养猫吗？", "我在宁波上班"]), ["我在宁波上班"]);
}

#[test]
fn only_the_question_is_kept_and_only_for_one_message() {
    let reply = "建议先冰敷，不要揉。肿了几天了？";
    assert_eq!(notes(&[reply, "两天"]), ["（问：肿了几天了？）两天"]);
    assert_eq!(converse(&ANALYZER, &[reply, "两天"]).context, Context::default());
    assert_eq!(notes(&["改到明天上午十点，可以吗？", "行"]), ["（问：改到2026年12月26日上午十点，可以吗？）行"]);
}

#[test]
fn a_kept_question_is_redacted_and_can_be_forgotten() {
    let (reply, _) = ANALYZER.redact("13912345678是您本人的号码吗？您有哮喘吗？").unwrap();
    let mut context = ANALYZER.context_after_reply(&reply, &Context::default());
    assert_eq!(context.questions, ["[电话]是您本人的号码吗", "您有哮喘吗"]);
    context.forget(|words| words.contains("哮喘"));
    assert_eq!(context.questions, ["[电话]是您本人的号码吗"]);
}

#[test]
fn an_order_number_is_remembered_only_where_it_is_allowed() {
    let turns = ["请提供订单号", "202612250098761"];
    assert_eq!((facts(&turns), notes(&turns)), (vec![], vec![]));
    let shop = Analyzer::new(&toml::from_str("privacy.allow_after = ['订单号']").unwrap()).unwrap();
    assert_eq!(converse(&shop, &turns).notes[0].text(), "（问：请提供订单号？）202612250098761");
}

#[test]
fn a_text_is_awaited_only_until_the_work_is_done() {
    assert_eq!(notes(&["把这段话翻译成德语", "好的。", "我在宁波上班"]), [""; 0]);
    assert_eq!(notes(&["帮我润色一下", "好的，请发给我。", "我在宁波上班"]), [""; 0]);
    assert_eq!(notes(&["帮我润色一下", &"改好的稿子。".repeat(20), "我在宁波上班"]), ["我在宁波上班"]);
}

#[test]
fn any_words_give_facts_and_notes_that_fit_the_message() {
    let is_ours = |word: &&crate::lexicon::Word| {
        ANALYZER
            .lexicon
            .classes_of(word)
            .any(|(name, _)| ["answer_", "note_", "voice_"].iter().any(|it| name.starts_with(it)))
    };
    let ours: Vec<_> = ANALYZER.lexicon.words().iter().filter(is_ours).map(|word| word.text.as_str()).collect();
    let common = [
        "您", "我", "她", "孩子", "还是", "吗", "不", "有", "，", "？", "：", " ", "、", "3", "明天", "哮喘", "记住",
        "“", "”",
    ];
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    for _ in 0..3000 {
        let [question, answer]: [String; 2] = [7, 5].map(|most| {
            (0..=below(most))
                .map(|_| if below(2) == 0 { ours[below(ours.len())] } else { common[below(common.len())] })
                .collect()
        });
        let question = question + "？";
        let turns = [question.as_str(), answer.as_str()];
        facts(&turns);
        for note in converse(&ANALYZER, &turns).notes {
            assert!(note.span.end() <= answer.chars().count(), "{turns:?}");
            assert_eq!(note.clauses.last().map(|&(end, _)| end as usize), Some(note.text.len()), "{turns:?}");
        }
    }
}

#[test]
fn a_question_with_no_subject_is_about_whoever_is_ill() {
    assert_eq!(facts(&["我姥姥这两天头晕", "有高血压吗？", "有"]), ["姥姥 高血压"]);
    assert_eq!(notes(&["我姥姥这两天头晕", "有高血压吗？", "有"]), ["（说到姥姥）（问：有高血压吗？）有"]);
    assert_eq!(facts(&["我姥姥这两天头晕", "您多大了？", "82"]), [""; 0]);
    assert_eq!(facts(&["我想给我哥挑件礼物", "多大年纪？", "40"]), [""; 0]);
    assert_eq!(facts(&["病人总是头晕", "有高血压吗？", "有"]), [""; 0]);
    assert_eq!(facts(&["有哮喘吗？", "没有，是给我儿子问的"]), [""; 0]);
    assert_eq!(facts(&["我跟姥姥爬完山就头晕", "有高血压吗？", "有"]), ["用户 高血压"]);
    assert_eq!(facts(&["我姥姥今年八十岁", "有高血压吗？", "有"]), [""; 0]);
    assert_eq!(facts(&["我姥姥这两天头晕", "嗯。", "我也有点咳嗽", "有哮喘吗？", "有"]), ["用户 哮喘"]);
}

#[test]
fn a_note_says_whom_an_earlier_message_was_about_until_that_is_forgotten() {
    let turns = ["想给我哥挑件礼物", "好呀。", "他喜欢下围棋"];
    assert_eq!(notes(&turns), ["（说到哥）他喜欢下围棋"]);
    let mut context = converse(&ANALYZER, &turns).context;
    context.forget(|words| words.contains('哥'));
    assert_eq!(context.about, None);
}

#[test]
fn a_no_can_give_the_right_thing() {
    assert_eq!(facts(&["您对花粉过敏吗？", "不是，是尘螨"]), ["!用户 花粉", "用户 尘螨"]);
}
