//! Times, as programs and spreadsheets write them.

use std::time::{Duration, SystemTime};

use beiwang::Time;
use serde_json::Value;

const MORNING: [&str; 3] = ["AM", "上午", "凌晨"];
const AFTERNOON: [&str; 3] = ["PM", "下午", "晚上"];

/// A date that does not start with its year is refused, since 03/10/2026 is two different days.
pub fn read(value: &Value) -> Option<Time> {
    let Some(text) = value.as_str().map(str::trim) else { return unix(value.as_f64()?) };
    // A spreadsheet's 1.77314E+12 has lost the hours.
    let count = text.parse().ok().filter(|_| !text.contains(['e', 'E']));
    count
        .and_then(unix)
        .or_else(|| text.replace('/', "-").parse().ok().or_else(|| text.parse().ok()))
        .or_else(|| spelt(text))
}

/// Both ranges run from 2001 to 2286, so that neither is taken for the other or for a date such as 20261225.
fn unix(count: f64) -> Option<Time> {
    let seconds = [count, count / 1e3].into_iter().find(|seconds| (1e9..1e10).contains(seconds))?;
    Some((SystemTime::UNIX_EPOCH + Duration::from_secs_f64(seconds)).into())
}

/// 2026/3/10 7:30 PM, 2026.03.10 19:30:00 or 2026年3月10日 19时30分.
fn spelt(text: &str) -> Option<Time> {
    let text = text.to_ascii_uppercase().replace('日', " ");
    let [is_morning, is_afternoon] = [MORNING, AFTERNOON].map(|words| words.iter().any(|word| text.contains(word)));
    let text = MORNING.iter().chain(&AFTERNOON).fold(text, |text, word| text.replace(word, " "));
    let (date, clock) = text.trim().split_once([' ', 'T']).unwrap_or((text.trim(), "0:0"));
    let [year @ 1000..=9999, month, day] = numbers(date, &['/', '-', '.', '年', '月'])?[..] else { return None };
    let (hour, minute, second) = match numbers(clock, &[':', '：', '时', '点', '分', '秒'])?[..] {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = match hour {
        12 if is_morning => 0,
        ..12 if is_afternoon => hour + 12,
        _ => hour,
    };
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}").parse().ok()
}

fn numbers(text: &str, marks: &[char]) -> Option<Vec<u16>> {
    text.trim().split_terminator(marks).map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_in_many_spellings() {
        let expected: Time = "2026-03-10T19:30:00".parse().unwrap();
        for text in [
            "2026/03/10 19:30:00",
            " 2026/3/10 19:30 ",
            "2026-3-10 7:30:00 pm",
            "2026.03.10 19:30",
            "2026/3/10 下午7:30",
            "2026年3月10日 19时30分",
            "2026年03月10日19:30:00",
        ] {
            assert_eq!(read(&text.into()), Some(expected), "{text}");
        }
        assert_eq!(read(&"2026/3/10 12:05 AM".into()), "2026-03-10T00:05".parse().ok());
        assert_eq!(read(&"1773142200000".into()), read(&1_773_142_200.into()));
    }

    #[test]
    fn what_is_unsure_is_no_time() {
        for text in ["03/10/2026 19:30", "26/3/10", "19:30:00", "46091.8125", "1.77314E+12", "2026/2/30", "2026/3/10 7"]
        {
            assert_eq!(read(&text.into()), None, "{text}");
        }
    }
}
