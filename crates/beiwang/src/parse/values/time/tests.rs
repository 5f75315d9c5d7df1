use once_cell::sync::Lazy;

use super::completed;
use crate::{Analyzer, Entity, EntityKind, Settings, Str};

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

/// The last time in `text`, said on a Friday morning.
fn time(text: &str) -> Entity {
    let analysis = ANALYZER.analyze(text, "2026-12-25T10:00:00+08:00".parse().unwrap()).unwrap();
    analysis.entities.into_iter().rfind(|entity| entity.kind == EntityKind::Time).expect(text)
}

fn written(time: &Entity) -> Str {
    let mut words = Str::default();
    time.write_absolute(&mut words);
    words
}

#[test]
fn what_the_words_settle_is_written_as_a_date() {
    for (text, words) in [
        ("明天下午三点", "2026年12月26日15:00"),
        ("明天中午12点", "2026年12月26日12:00"),
        ("明天15点", "2026年12月26日15:00"),
        ("明天下午三点到五点", "2026年12月26日15:00至17:00"),
        ("今晚", "2026年12月25日晚上"),
        ("去年11月", "2025年11月"),
        ("从去年开始", "2025年起"),
        ("从上个月开始", "2026年11月起"),
        ("从明年1月1号开始", "2027年1月1日起"),
        ("我要周三去", "2026年12月30日"),
        ("周三买的", "2026年12月23日"),
        ("我三天后出发", "2026年12月28日"),
        ("明年3月5号入住，8号退房", "2027年3月8日"),
    ] {
        assert_eq!(written(&time(text)), words, "{text}");
    }
}

#[test]
fn a_guess_is_not_written() {
    for (text, words) in [
        ("我的社保11月就不给缴纳了", "11月"),
        ("我是5月20号结婚的", "5月20号"),
        ("3月5号入住，8号退房", "8号"),
        ("我周三休息", "周三"),
        ("我要三点去", "三点"),
        ("明天三点", "2026年12月26日3点"),
        ("明天12点半", "2026年12月26日12点半"),
        ("明天三点到五点", "2026年12月26日3点至5点"),
        ("明天下午之前", "2026年12月26日下午前"),
        ("明天上午到后天晚上", "2026年12月26日上午至27日晚上"),
        ("吃药半小时后头晕", "半小时后"),
        ("五年前", "2021年"),
        ("三个月前", "2026年9月"),
        ("两周前", "2026年12月11日前后"),
    ] {
        assert_eq!(written(&time(text)), words, "{text}");
    }
}

#[test]
fn a_correction_keeps_what_it_leaves_unsaid() {
    for (old, new, words, every) in [
        ("明天下午三点", "四点", "2026年12月26日16:00", None),
        ("明天三点", "四点", "2026年12月26日4点", None),
        ("明天下午三点", "周四", "2026年12月31日15:00", None),
        ("明天下午三点", "周四十点", "2026年12月31日10点", None),
        ("3月8号下午三点", "四点", "3月8号下午四点", None),
        ("明天下午三点", "3月8号", "3月8号下午三点", None),
        ("每周三下午三点", "周四", "每周四下午三点", Some("FREQ=WEEKLY;BYDAY=TH;BYHOUR=15;BYMINUTE=0")),
        ("每周三", "周四", "每周四", Some("FREQ=WEEKLY;BYDAY=TH")),
        ("每周三八点", "周四晚上七点", "每周四晚上七点", Some("FREQ=WEEKLY;BYDAY=TH;BYHOUR=19;BYMINUTE=0")),
        ("每周三上午十点", "两点", "每周三两点", Some("FREQ=WEEKLY;BYDAY=WE;BYHOUR=14;BYMINUTE=0")),
        ("每天晚上十点", "十一点", "每天晚上十一点", Some("FREQ=DAILY;BYHOUR=23;BYMINUTE=0")),
        ("每月5号", "10号", "每月10号", Some("FREQ=MONTHLY;BYMONTHDAY=10")),
        ("每周三下午三点", "下周四", "2026年12月31日15:00", None),
        ("每周五晚上八点", "晚上十二点", "每周五晚上十二点", Some("FREQ=WEEKLY;BYDAY=SA;BYHOUR=0;BYMINUTE=0")),
        ("每周五晚上十二点", "晚上十点", "每周五晚上十点", Some("FREQ=WEEKLY;BYDAY=FR;BYHOUR=22;BYMINUTE=0")),
        ("每周五晚上十二点", "周四", "每周四晚上十二点", Some("FREQ=WEEKLY;BYDAY=FR;BYHOUR=0;BYMINUTE=0")),
        ("明天晚上八点", "晚上十二点", "2026年12月27日0:00", None),
    ] {
        let time = completed(&time(&format!("改到{new}")), &time(old));
        assert_eq!((&*written(&time), time.every()), (words, every), "{old}, then {new}");
    }
}
