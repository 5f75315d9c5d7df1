//! Words that keep their clause from stating anything, but only in certain company.

use super::Recast;
use crate::parse::grammar::Role::*;

pub(super) const RULES: &[Recast] = &[
    Recast {
        name: "doubt.feared",
        from: &[Verb, UnlistedVerb, Noun, Adverb],
        to: Unsure,
        applies: |w, c| {
            w.is(0, c.fear)
                && (w.role(1) == Speaker && w.role(2) != De && !(w.role(2) == Kin && w.role(3).is_edge())
                    || matches!(w.role(1), Copula | Can)
                    || w.role(1) == Term && w.role(-1) != Speaker)
        },
        examples: ["我害怕是心衰", "我怕我妈"],
    },
    Recast {
        name: "doubt.too_shy",
        from: &[Chat],
        to: Unsure,
        applies: |w, c| w.is(0, c.shy) && (w.role(1).is_verbal() || w.role(1) == Say),
        examples: ["不好意思说英文", "不好意思我要退货"],
    },
    Recast {
        name: "doubt.exaggerated",
        from: &[Adverb],
        to: Unsure,
        applies: |w, c| w.is(0, c.nearly) && matches!(w.role(1), Verb | Term | Want),
        examples: ["搞得我都快得心脏病了", "都快三点了"],
    },
    Recast {
        name: "doubt.rejected",
        from: &[Adverb],
        to: Unsure,
        applies: |w, c| {
            w.is(0, c.rather) && (w.role(-1).is_nominal() || w.role(-1) == Adverb && w.role(-2).is_nominal())
        },
        examples: ["买苹果还不如买华为", "不如买华为吧"],
    },
    Recast {
        name: "doubt.not_all",
        from: &[Determiner],
        to: Unsure,
        applies: |w, c| w.is(0, c.universal) && (w.role(-2), w.role(-1)) == (Negator, Copula),
        examples: ["不是所有海鲜我都过敏", "所有海鲜我都过敏"],
    },
    Recast {
        name: "doubt.not_one",
        from: &[Negator],
        to: Unsure,
        applies: |w, _| {
            w.verb(0).is_some()
                && matches!(w.role(1), Amount | Determiner)
                && (w.role(2) == Negator || matches!(w.role(3), Say | Opinion))
        },
        examples: ["没有一个医生说我有哮喘", "我没有一辆车"],
    },
    Recast {
        name: "doubt.all_but",
        from: &[Noun, Adverb],
        to: Unsure,
        applies: |w, c| w.is(0, c.except) && (1..8).any(|later| w.is(later, c.total)),
        examples: ["除了辣的我都不吃", "除了猫我还喜欢狗"],
    },
];
