//! Whether a draft reads as a fact, or as words that only happened to fit a frame.

use super::Reader;
use super::draft::{Draft, Shape};
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::Role;

/// A longer run of words with no 的 in it is more likely a clause than a name.
const MAX_HEAD_TOKENS: usize = 4;
/// What somebody is takes few words.
const MAX_IDENTITY_TOKENS: usize = 4;

impl Reader<'_> {
    /// Whether the phrase goes on past what was taken for the object: 播放周杰伦|最好的歌, 设个六点的|重复闹钟.
    fn is_cut_short(&self, draft: &Draft) -> bool {
        let (slot, object, end) = (self.slot(draft.slot), &draft.object, draft.tokens.end);
        let role = |at: usize| self.parsed.roles.get(at).copied().unwrap_or(Role::End);
        let is_last = object.words.end == end && !object.words.is_empty();
        let goes_on = if object.head.is_empty() {
            matches!(role(end), Role::UnlistedVerb | Role::Adjective | Role::About) && role(end - 1) == Role::De
        } else {
            let last = role(end - 1);
            matches!((role(end), role(end + 1)), (Role::Want, Role::De))
                // 关掉最靠近|我的灯
                || (role(end), role(end + 1)) == (Role::Speaker, Role::De) && !self.is_concrete(end - 1)
                // 我是医生|让来的
                || (role(end) == Role::Causative || role(end).is_verbal() && (end + 1..end + 3).any(|at| role(at) == Role::De && role(at + 1).is_edge())) && slot.spec.stative && slot.spec.say.is_some()
                // 有个朋友来看|我
                || last.is_verbal() && role(end).is_person() && matches!(draft.shape, Shape::Verbal) && !slot.takes(Object::Activity)
                // 找个游玩的时长|是三小时的
                || last == Role::Attribute && self.is_requirement(end - 1) && matches!(role(end), Role::Copula | Role::Amount | Role::Want)
                    && !matches!(draft.shape, Shape::Attribute(_))
        };
        // 帮我预定|一个从…
        let lost_its_object = object.words.is_empty()
            && matches!(draft.shape, Shape::Verbal)
            && role(end) == Role::Determiner
            && !role(end + 1).is_final()
            && role(end + 1) != Role::Mark;
        // 提前五分钟|提醒我
        let only_qualifies =
            object.words.is_empty() && matches!(draft.shape, Shape::Changed(_)) && role(end) == Role::Verb;
        is_last && goes_on || only_qualifies || lost_its_object
    }

    /// Whether a negator that met no verb stands just before it, and may have meant it: 不是人均两百.
    fn follows_a_denial(&self, draft: &Draft) -> bool {
        let start = draft.tokens.start;
        let before = &self.parsed.roles[..start];
        let is_adjacent = matches!(before, [.., Role::Negator] | [.., Role::Negator, Role::Copula | Role::Want]);
        is_adjacent && !draft.negated && self.role_anywhere(start) != Role::Speaker
    }

    /// Whether it means nothing once the reply has come, or only dates the next clause.
    fn is_passing(&self, draft: &Draft) -> bool {
        let (slot, object, classes) = (self.slot(draft.slot), &draft.object, &self.grammar.classes);
        let Some(head) = object.head.clone().last().map(|at| &self.parsed.tokens[at]) else { return false };
        let role = |at: usize| self.parsed.roles.get(at).copied().unwrap_or(Role::End);
        let is_owned = (object.words.start.saturating_sub(2)..object.words.end)
            .any(|at| matches!(role(at), Role::Speaker | Role::Kin) && role(at + 1) == Role::De);
        let looks_up = slot.takes(Object::Matter);
        let is_wanted_now = (draft.stance.requested || role(draft.tokens.end) == Role::Speaker)
            && matches!(draft.shape, Shape::Verbal)
            && object.head.len() == 1;
        // 查下酒店的地址, 查查景点周边, 把电话发我
        let asks_for_a_particular = slot.spec.change == Change::States
            && !is_owned
            && (head.is(classes.particular) && (looks_up || is_wanted_now) || head.is(classes.locative) && looks_up);
        // 安排好住处，我想去吃饭
        let sets_a_scene = draft.verb.len() == 2
            && self.parsed.tokens[draft.verb.end - 1].is(classes.finished)
            && draft.verb.start == draft.tokens.start
            && !draft.stance.requested
            && !slot.spec.placed
            && (draft.tokens.end..draft.tokens.end + 2).any(|at| role(at) == Role::Speaker);
        asks_for_a_particular || sets_a_scene
    }

    /// Whether the object reads as the name of something.
    pub(super) fn is_tidy(&self, draft: &Draft, is_listed: bool) -> bool {
        let slot = self.slot(draft.slot);
        let (words, head) = (&draft.object.words, &draft.object.head);
        let is_intangible =
            head.clone().last().is_some_and(|at| self.parsed.tokens[at].is(self.grammar.classes.intangible));
        if is_intangible
            && !matches!(draft.shape, Shape::Attribute(_) | Shape::Changed(_))
            && !slot.takes(Object::Name)
            && !slot.takes(Object::Clause)
        {
            return false;
        }
        if self.is_cut_short(draft) || self.is_passing(draft) || self.follows_a_denial(draft) {
            return false;
        }
        if words.is_empty() || !matches!(draft.shape, Shape::Verbal) || slot.takes(Object::Clause) {
            return true;
        }
        // 是曾与你躲过雨的屋檐, 是冤枉的
        let names_no_kind = words.len() > MAX_IDENTITY_TOKENS
            && self.holds(words.clone(), |role| role.is_verbal() || role.is_person())
            || head.clone().any(|at| self.role_anywhere(at).is_value())
            || head.len() == 1
                && self.len(head.start) > 1
                && self.parsed.tokens[head.start].is(self.grammar.classes.vague);
        // 跳过这一集, 出生在2001年前的学院
        let is_a_count = words.len() == 1
            && self.role_anywhere(words.start) == Role::Amount
            && self.len(words.start) == 2
            && self.folded(words.start).starts_with('一');
        let is_no_place =
            slot.takes(Object::Place) && slot.spec.single && self.holds(words.clone(), |role| role == Role::Time);
        // 想吃这个菜
        let is_only_pointed_at = words.len() == 1
            && self.len(words.start) == 1
            && slot.takes(Object::Name)
            && self.folded(words.start.wrapping_sub(1)).starts_with(['这', '那']);
        // 去溜溜, 看着挺好的
        let is_a_pastime = slot.takes(Object::Destination)
            && matches!(self.parsed.text.chars()[self.chars(words)], [first, again] if first == again);
        let is_an_impression = head.is_empty() && self.folded(draft.verb.end.wrapping_sub(1)) == "着";
        if is_a_pastime || is_an_impression {
            return false;
        }
        if draft.slot == self.grammar.builtin.be && names_no_kind || is_only_pointed_at || is_a_count || is_no_place {
            return false;
        }
        let has_a_verb = self.holds(head.clone(), Role::is_verbal);
        let stutters = head
            .clone()
            .skip(2)
            .any(|at| self.len(at) > 1 && (head.start..at).any(|earlier| self.folded(earlier) == self.folded(at)));
        if head.len() > MAX_HEAD_TOKENS && has_a_verb && !slot.takes(Object::Name) || stutters {
            return false;
        }
        let ends_in_a_verb = head.is_empty() || self.role_anywhere(head.end - 1).is_verbal() && head.len() == 1;
        let opens_with_a_verb = self.role_anywhere(words.start).is_verbal() && words.len() > 2;
        let is_unknown = draft.slot == self.grammar.builtin.unlisted;
        let is_anothers =
            self.holds(words.clone(), |role| matches!(role, Role::Addressee | Role::Stranger | Role::Third));
        let is_about_people =
            self.holds(head.clone(), |role| matches!(role, Role::Addressee | Role::Stranger | Role::Third));
        is_listed && !is_about_people || !(is_anothers || is_unknown && (ends_in_a_verb || opens_with_a_verb))
    }
}
