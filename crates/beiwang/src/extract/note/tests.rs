use once_cell::sync::Lazy;

use crate::{Analyzer, Note, Settings};

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

fn notes(text: &str) -> Vec<Note> {
    ANALYZER.analyze(text, "2026-12-25T10:00:00+08:00".parse().unwrap()).unwrap().notes
}

#[test]
fn a_request_to_remember_pins_its_own_sentence() {
    let pinned = |text| notes(text).iter().map(|note| (note.text.to_string(), note.pinned)).collect::<Vec<_>>();
    let expected = |words: &str, pinned| (words.to_owned(), pinned);
    assert_eq!(
        pinned("我在学琴。记住，钥匙在花盆下面"),
        [expected("我在学琴", false), expected("钥匙在花盆下面", true)]
    );
    assert_eq!(pinned("我不吃葱，你记一下"), [expected("我不吃葱", true)]);
    assert_eq!(pinned("别忘了蓝色"), [expected("蓝色", true)]);
    assert_eq!(pinned("我记住了他的生日"), [expected("我记住了他的生日", false)]);
}

#[test]
fn a_note_knows_the_days_that_it_names() {
    let days = |text| {
        notes(text)
            .iter()
            .map(|note| (note.relative, note.days.map(|days| days.map(|day| day.to_string()))))
            .next()
            .unwrap()
    };
    let from = |first: &str, last: &str| Some([first.to_owned(), last.to_owned()]);
    assert_eq!(days("我明天出发，下周二回来"), (true, from("2026-12-26", "2026-12-29")));
    assert_eq!(days("我1月8号要考试"), (false, from("2027-01-08", "2027-01-08")));
    assert_eq!(days("我每周三去游泳"), (false, None));
}

#[test]
fn the_clauses_of_a_note_cover_its_text_and_point_into_the_message() {
    let text = "你好，我昨天崴了脚，现在还肿着，怎么办";
    let [note] = &notes(text)[..] else { panic!("one note") };
    let typed = |span: crate::Span| text.chars().take(span.end()).skip(span.start()).collect::<String>();
    let clauses: Vec<_> = note.clauses.iter().map(|&(end, span)| (&note.text[..end as usize], typed(span))).collect();
    let expected = [("我2026年12月24日崴了脚，", "我昨天崴了脚"), ("我2026年12月24日崴了脚，现在还肿着", "现在还肿着")];
    assert_eq!(clauses, expected.map(|(kept, typed)| (kept, typed.to_owned())));
}

#[test]
fn figures_on_separate_lines_are_not_joined_into_one_number() {
    assert_eq!(&*notes("我身高172\n65\n30")[0].text, "我身高172，65，30");
    assert_eq!(&*notes("我走读一一一一\n一一一")[0].text, "我走读一一一一，一一一");
    assert_eq!(&*notes("我头很晕\n还想吐")[0].text, "我头很晕 还想吐");
}

#[test]
fn a_secret_that_only_the_note_brings_beside_its_label_is_dropped() {
    let [note] = &notes("我改了密码。你会写诗吗？你会画画吗？你会唱歌吗？现在是qwe12345")[..]
    else {
        panic!("one note")
    };
    assert_eq!(&*note.text, "我改了密码。现在是[密码]");
    assert_eq!(note.clauses.last().map(|clause| clause.0 as usize), Some(note.text.len()));
    assert_eq!(&*notes("我改了型号。你会写诗吗？现在是qw12")[0].text, "我改了型号。现在是qw12");
}

#[test]
fn a_long_story_is_cut_short_and_each_part_says_whom_it_is_about() {
    let text = format!("我外婆八十岁了，{}还总说口渴", "夜里咳得睡不着，白天吃不下东西，".repeat(8));
    let notes = notes(&text);
    assert!(notes.len() > 1 && notes.last().unwrap().text.ends_with("还总说口渴"));
    assert!(
        notes.iter().all(|note| note.text.starts_with("我外婆八十岁了") && note.text.chars().count() <= 84),
        "{notes:?}"
    );
}

#[test]
fn no_part_of_a_long_quotation_passes_for_the_users_own() {
    let text = format!("我室友说：{}我要搬走", "我受不了这里的潮气，我的书全都发霉了，".repeat(6));
    let notes = notes(&text);
    assert!(notes.len() > 1 && notes.iter().all(|note| note.text.starts_with("我室友说")), "{notes:?}");
}
