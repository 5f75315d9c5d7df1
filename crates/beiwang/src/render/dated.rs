//! Lines that say when they were said.

use compact_str::format_compact;
use jiff::civil::Date;

use crate::Str;

/// About how many characters a date adds to a line.
pub(crate) const USUAL_CHARS: usize = 10;
const NO_LONGER: &str = "后来已改变";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dating {
    pub said: Option<Date>,
    pub today: Option<Date>,
    /// Whether it is known to have changed since.
    pub is_past: bool,
}

impl Dating {
    /// The year is written unless it is this one.
    fn day(self) -> Str {
        match self.said {
            None => "曾".into(),
            Some(day) if self.today.is_some_and(|today| today.year() == day.year()) => {
                format_compact!("{}月{}日", day.month(), day.day())
            }
            Some(day) => format_compact!("{}年{}月{}日", day.year(), day.month(), day.day()),
        }
    }

    /// 3月2日说：跟领导吵了一架
    pub fn note(self, speaker: Option<&str>, words: &str) -> Str {
        let (speaker, day) = (speaker.unwrap_or_default(), self.day());
        let gap = if speaker.ends_with(|c: char| c.is_ascii_digit()) { " " } else { "" };
        match self.is_past {
            true => format_compact!("{speaker}{gap}{day}说（{NO_LONGER}）：{words}"),
            false => format_compact!("{speaker}{gap}{day}说：{words}"),
        }
    }

    /// 用户感冒了（3月2日说）
    pub fn fact(self, line: &str) -> Str {
        match self.is_past {
            true => format_compact!("以前：{line}（{}说，{NO_LONGER}）", self.day()),
            false => format_compact!("{line}（{}说）", self.day()),
        }
    }
}

/// Names whom a clause is about, when the one that did is not shown.
pub(crate) fn subject_left_out(subject: &str) -> Str {
    format_compact!("（{subject}）")
}
