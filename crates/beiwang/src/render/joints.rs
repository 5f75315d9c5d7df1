//! The few words of our own that join the user's words into the line of a fact.

pub(crate) const ONES_OWN: &str = "自己的";
pub(crate) const OF: &str = "的";
pub(crate) const HOME: &str = "家";
pub(crate) const IS: &str = "是";
pub(crate) const CASE_IS: &str = "的情况是";
pub(crate) const IS_NOT: &str = "不是";
pub(crate) const WANTS: &str = "要";
pub(crate) const WANTS_NOT: &str = "不要";
pub(crate) const HOPES: &str = "希望";
pub(crate) const REQUIRES: &str = "要求";
pub(crate) const TAKES: &str = "把";
pub(crate) const TOWARDS: &str = "对";
pub(crate) const CHANGED_TO: &str = "改为";
pub(crate) const CALLED_OFF: &str = "取消了";
pub(crate) const NEEDS_NO_MORE: &str = "不再需要";
pub(crate) const PLANS_NO_MORE: &str = "不再打算";
pub(crate) const MENTIONED: &str = "提到过";
pub(crate) const TURNED: &str = "调";
/// What a setting with no figure is of: 调成制冷.
pub(crate) const MODE: &str = "模式";
pub(crate) const ASIDE: [&str; 2] = ["（", "）"];
pub(crate) const LISTED: &str = "、";
/// After the thing that a reminder was for.
pub(crate) const ITS_REMINDER: &str = "的提醒";

/// A day that comes every year: 3月11日.
pub(crate) fn day_of_year(day: jiff::civil::Date) -> crate::Str {
    format!("{}月{}日", day.month(), day.day()).into()
}
