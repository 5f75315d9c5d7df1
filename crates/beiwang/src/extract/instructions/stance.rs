//! Whether a matched core is an instruction at all, and whether it demands, bans or lifts.

use super::cues::Cue;
use super::direction::{Direction, Reader, Stance};
use crate::lexicon::{InstructionSpec, Needs};
use crate::parse::token::Pos;
use crate::{Effect, EntityKind, Group};

impl<'a> Reader<'a, '_> {
    /// Settles the stance, and refuses what only looks like an instruction.
    pub(super) fn judge(&self, spec: &InstructionSpec, mut found: Direction<'a>, tail: Cue) -> Option<Direction<'a>> {
        let (cued, core) = (self.cued, found.core.range.clone());
        if cued.holds(core.clone(), Cue::REPLY) && spec.group != Group::Requirement {
            found.cues |= Cue::REPLY;
        }
        let cues = found.cues;
        found.stance = stance(spec.group, cues);
        let aimed = cues.has(Cue::REPLY | Cue::HEADING | Cue::DIRECTED);
        let free_form = found.rule.pattern.is_open_ended();
        let refused = [
            spec.effect == Some(Effect::Set) && found.stance != Stance::Demand,
            // 我想用英文 is about the speaker.
            cues.has(Cue::WISH)
                && !cues.has(Cue::YOU | Cue::REPLY | Cue::SPEAK)
                && !cued.mentions(found.range.clone(), Cue::YOU)
                && spec.group != Group::Domain,
            // 你用英文回答了 and 不写代码了 tell what happened.
            tail.has(Cue::CHANGE)
                && found.stance == Stance::Demand
                && spec.effect.is_none()
                && !matches!(spec.group, Group::Prohibition | Group::Role)
                && !cues.has(Cue::LASTING | Cue::PERMIT | Cue::PARTICLE)
                && !cued.mentions(core.clone(), Cue::NEGATED),
            cues.only(Cue::NEGATED) == Cue::DENIAL
                && !aimed
                && !cues.has(Cue::ASK)
                && (tail.has(Cue::CHANGE)
                    || !cued.holds(core.clone(), Cue::ANY_THING)
                    || free_form && cued.word(core.clone(), Cue::GIVE | Cue::VERB).is_none()),
            // 去掉注释 is a task, unlike 去掉不写注释的要求.
            cues.has(Cue::REVOKE) && free_form && spec.effect.is_none() && !cues.has(Cue::NEGATED | Cue::RULE),
            free_form && cued.holds(core.clone(), Cue::WH) && !cues.has(Cue::NEGATED | Cue::INSIST | Cue::HEADING),
            self.questions && !cues.has(Cue::ASK | Cue::POLITE | Cue::TAG | Cue::HEADING) && self.asks_within(&found),
            // The negator of 不得少于300字 belongs to the bound.
            found.stance == Stance::Ban && spec.group == Group::Length && found.core.get("n").is_some(),
            spec.needs == Needs::Address && !is_addressed(spec.group, cues),
            spec.group == Group::Requirement && !self.is_standing(spec, &found),
        ];
        (!refused.contains(&true)).then_some(found)
    }

    /// Whether a free-form core is a rule for replies, and not a task, a grumble or a favour asked.
    fn is_standing(&self, spec: &InstructionSpec, found: &Direction) -> bool {
        let (cued, core, cues) = (self.cued, found.core.range.clone(), found.cues);
        let about_replies = cues.has(Cue::REPLY | Cue::HEADING);
        // 其他不回复 must not become a ban on replying.
        let is_empty = match found.stance {
            Stance::Demand => cued.tail(core.clone()).at == core.end,
            _ => {
                cued.word(core.clone(), Cue::REPLY).is_some_and(|word| word.at == core.end)
                    && !cued.holds(core.clone(), Cue::THING)
            }
        };
        if is_empty
            || self.tells_of_a_fault(found)
            || cued.holds(core.clone(), Cue::OTHER)
                && cued.holds(core.clone(), Cue::GIVE | Cue::REPLY)
                && !cued.holds(core.clone(), Cue::HELP)
                && cued.word(core.clone(), Cue::SPEAK).is_none()
        {
            return false;
        }
        let one_off = cued.holds(core.clone(), Cue::INDEFINITE | Cue::POINTER);
        if found.stance == Stance::Demand && self.is_remark(spec, found) {
            return false;
        }
        match found.stance {
            Stance::Ban | Stance::Release => true,
            Stance::Permit => {
                let marked = cues.has(Cue::CHANGE | Cue::NOW | Cue::LASTING | Cue::ONCE | Cue::DIRECTED | Cue::REVOKE);
                let plain = !cues.has(Cue::ASK) || cued.holds(core.clone(), Cue::ANY_THING);
                !one_off && (marked || plain && !cued.holds(core, Cue::HELP))
            }
            Stance::Demand if spec.needs == Needs::Context => {
                let each = cued.mentions(found.range.clone(), Cue::KEPT) && !cued.holds(core, Cue::POINTER);
                !one_off || each || cues.has(Cue::LASTING) || about_replies
            }
            Stance::Demand if cues.has(Cue::AGAIN) => false,
            Stance::Demand if cues.has(Cue::NEXT) && !about_replies => {
                cued.holds(found.range.clone(), Cue::ALL) || cues.has(Cue::YOU) && cues.has(Cue::MUST) && !one_off
            }
            Stance::Demand if cues.has(Cue::LASTING | Cue::HEADING | Cue::REPLYING) => true,
            Stance::Demand if cues.has(Cue::EACH) => {
                let firm = Cue::MUST | Cue::INSIST | Cue::POLITE;
                cues.has(firm | Cue::DIRECTED)
                    || cued.holds(core.clone(), firm)
                    || cued.holds(core, Cue::THING)
                        && (about_replies
                            || !cued.holds(found.range.clone(), Cue::COMMENT)
                            || cued.parsed.text.folded(found.range.clone()).contains('我'))
            }
            Stance::Demand => !one_off && !cues.has(Cue::QUESTION) || about_replies,
        }
    }

    /// Whether it says what keeps happening, or what a screen fails to do: 一直给我发广告, 不能显示图片.
    fn tells_of_a_fault(&self, found: &Direction) -> bool {
        let cues = found.cues;
        let orders = Cue::POLITE | Cue::MUST | Cue::BAN | Cue::RELEASE | Cue::ASK | Cue::CLOSING | Cue::PARTICLE;
        let aimed = Cue::YOU | Cue::REPLY | Cue::HEADING | Cue::DIRECTED | Cue::BRIEFED;
        let is_shown = || self.cued.word(found.core.range.clone(), Cue::SHOWN).is_some();
        let goes_on =
            cues.has(Cue::ONGOING) && (cues.has(Cue::EACH) && !cues.has(Cue::LASTING | Cue::INSIST) || is_shown());
        !cues.has(orders | aimed) && (goes_on || cues.has(Cue::DENIAL) && !cues.has(Cue::LASTING) && is_shown())
    }

    /// Whether a would-be demand is the speaker's own plan, a grumble, or a stray noun.
    fn is_remark(&self, spec: &InstructionSpec, found: &Direction) -> bool {
        let (cued, core) = (self.cued, found.core.range.clone());
        if spec.effect.is_some() || found.cues.has(Cue::HEADING) {
            return spec.effect.is_none() && cued.parsed.text.char_at(core.start) == '我';
        }
        let to_you = found.cues.has(Cue::YOU | Cue::REPLY) || cued.mentions(found.range.clone(), Cue::FOR_ME);
        let is_own =
            cued.parsed.text.char_at(core.start) == '我' || cued.holds(core.clone(), Cue::OWN_DOING | Cue::YOU);
        let mut tokens = cued.parsed.tokens_from(core.start).iter().take_while(|token| token.end <= core.end);
        let is_unspoken = || !to_you && !cued.mentions(core.clone(), Cue::SPEECH | Cue::SPEAK);
        cued.mentions(core.clone(), Cue::GRUMBLE)
            || cued.word(core.clone(), Cue::AGAIN).is_some()
            || match spec.needs {
                Needs::Standing => {
                    is_own && !to_you && cued.word(core.clone(), Cue::VERB | Cue::GIVE).is_none() || is_unspoken()
                }
                Needs::Replies => {
                    let is_order = || {
                        found.cues.has(Cue::REPLY | Cue::MUST | Cue::INSIST)
                            || cued.word(found.core.range.clone(), Cue::FOR_ME | Cue::GIVE | Cue::VERB).is_some()
                            || cued.holds(found.range.clone(), Cue::ALL | Cue::HELP | Cue::FOR_ME | Cue::MUST)
                    };
                    let is_appointment = tokens.clone().any(|token| token.kind() == Some(EntityKind::Time));
                    is_own && !cued.mentions(found.range.clone(), Cue::FOR_ME) && !found.cues.has(Cue::YOU)
                        || is_unspoken()
                        || is_appointment
                        || !is_order()
                        || found.range.end == core.end
                            && core.end < self.end
                            && cued.word(core.end..self.end, Cue::NEGATED).is_some()
                        || tokens.all(|token| token.pos == Pos::Noun)
                }
                _ => cued.parsed.text.char_at(core.start) == '我' && !to_you,
            }
    }
}

fn stance(group: Group, cues: Cue) -> Stance {
    let free_form = group == Group::Requirement;
    if cues.has(Cue::REVOKE) {
        if cues.has(Cue::NEGATED) { Stance::Permit } else { Stance::Release }
    } else if cues.has(Cue::RELEASE) && cues.has(Cue::AGAIN | Cue::CHANGE) && !free_form {
        Stance::Release
    } else if cues.has(Cue::NEGATED) {
        Stance::Ban
    } else if cues.has(Cue::PERMIT) {
        // 你可以用中文回答 and 可以简短点 are soft demands.
        let lifts = match group {
            Group::OutputFormat => cues.has(Cue::CHANGE | Cue::NOW | Cue::ONCE) || !cues.has(Cue::ASK),
            Group::Language => cues.has(Cue::CHANGE) && !cues.has(Cue::REPLY) || !cues.has(Cue::ASK),
            _ => free_form,
        };
        if lifts { Stance::Permit } else { Stance::Demand }
    } else {
        Stance::Demand
    }
}

/// Whether a bare word such as 英文 or 表格 is meant as an instruction.
fn is_addressed(group: Group, cues: Cue) -> bool {
    cues.has(Cue::REPLY | Cue::HEADING | Cue::DIRECTED | Cue::FOR_GOOD | Cue::POLITE | Cue::YOU)
        || cues.has(Cue::ONLY | Cue::BAN | Cue::RELEASE | Cue::REVOKE | Cue::CLOSING) && group != Group::Length
}
