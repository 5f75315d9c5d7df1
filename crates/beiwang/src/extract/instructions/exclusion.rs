//! Which instructions cannot hold together though they fill different slots.

use crate::text::fold;
use crate::{Effect, Group, Instruction, Str};

impl Instruction {
    /// Whether one bans what the other demands, as with 不用表格 and the format 表格, or 不用中文 and 简体中文.
    pub(crate) fn excludes(&self, other: &Self) -> bool {
        let bans = |ban: &Self, demand: &Self| {
            let demanded: Str = fold(if demand.group == Group::Requirement { &demand.slot } else { &demand.value });
            // A demand may keep the verb that a ban drops, or the other way round: 引用法条, 法条.
            let is_its_thing = demand.group == Group::Requirement && ends_in(&demand.text, &ban.value);
            (ban.group, ban.effect, demand.effect) == (Group::Prohibition, Effect::Set, Effect::Set)
                && demand.group != Group::Prohibition
                && (demanded == ban.slot
                    || is_its_thing
                    || demand.group != Group::Requirement && demanded.ends_with(ban.slot.as_str()))
        };
        bans(self, other) || bans(other, self) || self.is_quoted_against(other) || other.is_quoted_against(self)
    }
}

/// Whether `demand` ends in `deed`, but for an article or its 我: 举个例子 in 举例子, 纠正我 in 纠正.
fn ends_in(demand: &str, deed: &str) -> bool {
    let [demand, deed] = [demand, deed].map(|words| words.trim_end_matches('我').replace('个', ""));
    !deed.is_empty() && demand.ends_with(&deed)
}
