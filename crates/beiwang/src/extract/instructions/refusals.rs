//! Whether a matched core is an instruction at all. `refusals.toml` gives each refusal's reason and examples.

use super::cues::Cue;
use super::direction::{Direction, Reader, Stance};
use crate::extract::refusal::{Refusal, refuse};
use crate::lexicon::{Hit, Needs, Subject};
use crate::parse::grammar::{Role, Slot};
use crate::parse::token::{Pos, Token};
use crate::{Effect, EntityKind, Group};

/// A longer role may be described in clauses of its own.
const MAX_PLAIN_ROLE_CHARS: usize = 12;
/// A longer message that opens with 你是 is a prompt.
const MAX_REMARK_CHARS: usize = 30;

impl<'a> Reader<'a, '_> {
    /// Judges a direction by its own words, of which `tail` are those after the core.
    pub(super) fn judge(&self, found: &Direction, tail: Cue) -> Result<(), Refusal> {
        let (cued, core, cues, spec) = (self.cued, &found.core.range, found.cues, found.spec);
        let (inner, demands) = (cued.whole(core), found.stance == Stance::Demand);
        let free_form = found.rule.pattern.is_open_ended();
        let is_asked = !cues.has(Cue::ASK | Cue::POLITE | Cue::TAG);
        refuse! {
            "reply.question" => cues.has(Cue::QUESTION) && is_asked
                || free_form && inner.has(Cue::WH) && (cued.any(core).has(Cue::WISH) || !cues.has(Cue::NEGATED | Cue::INSIST | Cue::HEADING))
                || spec.group == Group::Role && tail.has(Cue::DOUBT) && !cued.any(&found.range).has(Cue::ROLE_ORDER | Cue::POLITE),
            "reply.of-a-relative" => spec.group == Group::Language && self.goes_on_about_a_relative(found),
            "reply.own-wish" => spec.group == Group::Language && matches!(cued.roles(&found.range), [Role::Speaker, Role::Say, _])
                || cues.has(Cue::WISH)
                && !cues.has(Cue::REPLY | Cue::SPEAK)
                && !(cues | cued.any(&found.range)).has(Cue::YOU)
                && spec.group != Group::Domain,
            "reply.causative" => self.is_causative(found),
            "reply.no-name" => self.is_no_name(found),
            "reply.describes-you" => self.describes_the_assistant(found, tail),
            "reply.told-as-done" => tail.has(Cue::CHANGE)
                && demands
                && spec.effect.is_none()
                && !matches!(spec.group, Group::Prohibition | Group::Role)
                && !cues.has(Cue::LASTING | Cue::PERMIT | Cue::PARTICLE)
                && !cued.any(core).has(Cue::NEGATED),
            "reply.describes-replies" => self.describes_the_replies(found),
            "reply.denial" => cues.only(Cue::NEGATED) == Cue::DENIAL
                && !cues.has(Cue::AIMED | Cue::ASK)
                && (tail.has(Cue::CHANGE) || !inner.has(Cue::ANY_THING) || free_form && !cued.opens(core, Cue::GIVE | Cue::VERB)),
            "reply.complaint" => demands && spec.group == Group::Style && spec.effect.is_none()
                && (cued.opens(core, Cue::EXCESS) || cued.ending(core).has(Cue::UNWELCOME) && !(cues | cued.any(&found.range)).has(Cue::ORDER | Cue::OPENER | Cue::FOR_GOOD | Cue::ASK | Cue::INDEFINITE | Cue::DIRECTED) && !cued.parsed.text.folded(core.clone()).contains(':')),
            "reply.edit" => cues.has(Cue::REVOKE) && free_form && spec.effect.is_none() && !cues.has(Cue::NEGATED | Cue::RULE),
            "reply.unaddressed" => spec.needs == Needs::Address
                && !cues.has(Cue::AIMED | Cue::FOR_GOOD | Cue::POLITE | Cue::YOU.when(!tail.has(Cue::TAG)))
                && (!cues.has(Cue::ONLY | Cue::BAN | Cue::RELEASE | Cue::REVOKE | Cue::CLOSING) || spec.group == Group::Length),
        }
        if spec.group == Group::Requirement { self.judge_free_form(found, inner) } else { Ok(()) }
    }

    /// A free-form core must be a rule for replies, and not a task, a grumble or a favour asked.
    fn judge_free_form(&self, found: &Direction, inner: Cue) -> Result<(), Refusal> {
        let (cued, core, cues, spec) = (self.cued, &found.core.range, found.cues, found.spec);
        let (said, demands) = (cued.any(&found.range), found.stance == Stance::Demand);
        let has_speaker = || cued.roles(&found.range).contains(&Role::Speaker);
        let is_to_you = cues.has(Cue::AIMED | Cue::YOU | Cue::BRIEFED);
        let is_order =
            cues.has(Cue::POLITE | Cue::MUST | Cue::BAN | Cue::RELEASE | Cue::ASK | Cue::CLOSING | Cue::PARTICLE);
        let recurs = cues.has(Cue::EACH) && !cues.has(Cue::LASTING | Cue::INSIST);
        refuse! {
            "reply.empty" => if demands {
                cued.tail(core.clone()).at == core.end
            } else {
                matches!(cued.roles(core), [Role::Coordinator | Role::Benefit | Role::About, Role::Speaker])
                    || cued.word(core.clone(), Cue::REPLY | Cue::TAG).is_some_and(|word| word.at == core.end) && !inner.has(Cue::THING)
            },
            "reply.grumble" => !is_order && !is_to_you
                && (recurs && (cues.has(Cue::ONGOING) || !said.has(Cue::FOR_ME | Cue::MUST | Cue::INSIST) && !inner.has(Cue::ALL) && !has_speaker())
                    || cued.opens(core, Cue::SHOWN) && (cues.has(Cue::ONGOING) || cues.has(Cue::DENIAL) && !cues.has(Cue::LASTING))),
            "reply.hope" => said.has(Cue::HOPE) && !is_to_you && !said.has(Cue::SPEECH | Cue::SPEAK | Cue::FOR_ME),
            "reply.for-another" => inner.has(Cue::OTHER) && inner.has(Cue::GIVE | Cue::REPLY) && !inner.has(Cue::HELP) && !cued.opens(core, Cue::SPEAK)
                || cued.is_to_another(core) && !cues.has(Cue::YOU | Cue::BRIEFED | Cue::DIRECTED),
            "reply.not-about-replies" => spec.needs == Needs::Replies
                && cued.parsed.clauses.len() > 1
                && !is_to_you
                && !cues.has(Cue::POLITE)
                && !(has_speaker() || said.has(Cue::FOR_ME) || inner.has(Cue::SPEECH)),
            "reply.about-goods" => cued.any(core).has(Cue::GOODS)
                && !cues.has(Cue::AIMED | Cue::BRIEFED)
                && !(inner.has(Cue::VERB | Cue::SPEAK | Cue::REPLY | Cue::THING) || found.rule.name.starts_with("hush")),
            "reply.remark" => demands && self.is_remark(found, inner) || self.names_no_deed(found),
        }
        let (one_off, about_replies) = (inner.has(Cue::INDEFINITE | Cue::POINTER), cues.has(Cue::REPLY | Cue::HEADING));
        let stands = match found.stance {
            Stance::Ban | Stance::Release => true,
            Stance::Permit => {
                let marked = cues.has(Cue::CHANGE | Cue::NOW | Cue::LASTING | Cue::ONCE | Cue::DIRECTED | Cue::REVOKE);
                !one_off && (marked || (!cues.has(Cue::ASK) || inner.has(Cue::ANY_THING)) && !inner.has(Cue::HELP))
            }
            _ if spec.needs == Needs::Context => {
                !one_off || said.has(Cue::KEPT) && !inner.has(Cue::POINTER) || cues.has(Cue::LASTING) || about_replies
            }
            _ if cues.has(Cue::AGAIN) => false,
            _ if cues.has(Cue::NEXT) && !about_replies => {
                cued.whole(&found.range).has(Cue::ALL) || cues.has(Cue::YOU) && cues.has(Cue::MUST) && !one_off
            }
            _ if cues.has(Cue::LASTING | Cue::HEADING | Cue::REPLYING) => true,
            _ if cues.has(Cue::EACH) => {
                (cues | inner).has(Cue::MUST | Cue::INSIST | Cue::POLITE | Cue::DIRECTED) || inner.has(Cue::THING)
            }
            _ => !one_off && !cues.has(Cue::QUESTION) || about_replies,
        };
        stands.then_some(()).ok_or("reply.one-off")
    }

    /// 回答不专业 and 你又用英文 find fault. Taken as orders, they would ask for more of the same.
    fn describes_the_replies(&self, found: &Direction) -> bool {
        let (cued, core, cues) = (self.cued, &found.core.range, found.cues);
        let is_ordered = Cue::ASK | Cue::FOR_GOOD | Cue::POLITE | Cue::CLOSING | Cue::HEADING | Cue::REVOKE;
        // 原来你能用韩语聊天呀
        if cued.opens(&found.range, Cue::YET)
            && cues.has(Cue::YOU)
            && cues.has(Cue::ASK)
            && !cues.has(Cue::QUESTION | Cue::TAG)
        {
            return true;
        }
        if cues.has(is_ordered) || found.spec.effect.is_some() || found.spec.group == Group::Address {
            return false;
        }
        if found.stance == Stance::Demand {
            // 平时都说闽南话 tells a habit.
            let is_usual = cued.parsed.hits.longest(found.range.start, cued.parsed.grammar.classes.usual).is_some()
                && !cues.has(Cue::YOU | Cue::REPLY | Cue::MUST)
                && found.spec.group == Group::Language;
            let recurs = is_usual || cued.ending(&(found.range.start..core.start)).has(Cue::YET);
            return recurs && found.spec.group != Group::Role && !cues.has(Cue::PARTICLE | Cue::DIRECTED | Cue::ONCE);
        }
        // 不加注释 is how a terse order is worded.
        let is_terse = cued.opens(core, Cue::GIVE)
            && cued.ending(core).has(Cue::ANY_THING | Cue::PART)
            && !cued.whole(core).has(Cue::INDEFINITE)
            && !cues.has(Cue::YOU);
        let is_listed = cues.has(Cue::DIRECTED | Cue::BRIEFED | Cue::ONCE | Cue::REPLYING)
            && !matches!(found.spec.group, Group::Style | Group::Length);
        let is_denied = cues.only(Cue::NEGATED) == Cue::DENIAL && cues.has(Cue::NOT);
        is_denied && !is_terse && !is_listed
    }

    /// 我婆婆是广东人，只说粤语
    fn goes_on_about_a_relative(&self, found: &Direction) -> bool {
        let (cued, clauses) = (self.cued, &self.cued.parsed.clauses);
        let before = clauses.partition_point(|clause| clause.chars.end <= found.range.start).checked_sub(1);
        let cues = found.cues | cued.any(&found.range);
        cues.has(Cue::ONLY)
            && !cues.has(Cue::YOU | Cue::REPLY | Cue::MUST | Cue::POLITE | Cue::CLOSING)
            && before.is_some_and(|at| {
                matches!(cued.roles(&clauses[at].chars), [Role::Speaker, Role::Kin, ..] | [Role::Kin, ..])
            })
    }

    /// Whether the 叫我 of a would-be form of address means "makes me": 叫我心寒, 叫我评论.
    fn is_causative(&self, found: &Direction) -> bool {
        let cued = self.cued;
        let Some(name) = found.core.get("value").filter(|_| found.spec.group == Group::Address) else { return false };
        let is_bare = !found.cues.has(Cue::FOR_GOOD | Cue::POLITE | Cue::CLOSING | Cue::PERMIT | Cue::NEGATED)
            && cued.whole_word(found.core.range.clone(), Cue::OPENER).is_some_and(|word| word.at == name.start);
        // One character tells only as a word by itself: 太难受, but not 太太.
        let feels = cued
            .word(name.clone(), Cue::FEELING)
            .is_some_and(|word| word.at > name.start + 1 || word.at < name.end && cued.parsed.is_boundary(word.at));
        // 带伞, 吃药
        let (hits, classes) = (cued.parsed.hits, &cued.parsed.grammar.classes);
        let verb = hits.longest(name.start, classes.separable).or(hits.longest(name.start, classes.escort));
        let is_a_deed =
            verb.and_then(|verb| hits.exact(verb.end, name.end)).is_some_and(|it| it.is(classes.short_noun));
        is_a_deed
            || is_bare
                && (feels
                    || cued.whole_word(name.clone(), Cue::VERB | Cue::TASK).is_some()
                    || cued.tokens(&name).iter().any(|token| token.pos == Pos::Idiom && token.len() > 3)
                    || cued.roles(&name).iter().all(|role| role.is_final()))
    }

    /// 你刚才叫我老公 and 叫我老公干什么 ask for no form of address.
    fn is_no_name(&self, found: &Direction) -> bool {
        let cued = self.cued;
        let Some(name) = found.core.get("value").filter(|_| found.spec.group == Group::Address) else { return false };
        let is_asked_for = Cue::FOR_GOOD | Cue::POLITE | Cue::CLOSING | Cue::PARTICLE | Cue::NEGATED | Cue::REVOKE;
        let is_recalled = cued.ending(&(found.range.start..found.core.range.start)).has(Cue::YET);
        // 叫我妈妈准备晚饭
        let says_more = |(token, role): (&Token, &Role)| {
            *role == Role::Speaker
                || matches!(role, Role::Verb | Role::Adverb | Role::Please | Role::Want) && token.len() > 1
        };
        let is_a_clause = cued.tokens(&name).iter().zip(cued.roles(&name)).skip(1).any(says_more)
            || matches!(cued.roles(&name), [Role::Kin, rest @ ..] if rest.iter().any(|role| role.is_verbal()));
        // 你应该叫鸡哥 names the assistant.
        let names_the_listener =
            found.cues.has(Cue::YOU) && found.cues.has(Cue::MUST) && !cued.roles(&found.range).contains(&Role::Speaker);
        is_recalled && !found.cues.has(is_asked_for)
            || names_the_listener
            || is_a_clause
            || cued.any(&name).has(Cue::WH)
    }

    /// 你是个学霸, 你当你是女神 and 你又变身学霸了 are remarks, and cast nobody.
    fn describes_the_assistant(&self, found: &Direction, tail: Cue) -> bool {
        let cued = self.cued;
        let is_cast = found.spec.group == Group::Role && found.spec.effect.is_none() && found.stance == Stance::Demand;
        let Some(role) = found.core.get("value").filter(|_| is_cast) else { return false };
        let (said, roles) = (found.cues | cued.any(&found.range), cued.roles(&role));
        let lead = cued.roles(&(found.core.range.start..role.start));
        let is_ordered = said.has(Cue::FOR_GOOD | Cue::POLITE | Cue::NOW | Cue::DIRECTED | Cue::HEADING);
        // 你是一位 and 你是我的 are how a role is given.
        let is_an_article =
            |word: &Token| cued.parsed.hits.longest(word.start, cued.parsed.grammar.classes.article).is_some();
        let is_stated = match lead {
            [Role::Addressee, Role::Copula | Role::Adverb]
            | [Role::Addressee, Role::Can, Role::Copula]
            | [Role::Speaker, ..] => true,
            [Role::Addressee, Role::Copula, _] => {
                cued.tokens(&(found.core.range.start..role.start)).last().is_some_and(is_an_article)
            }
            _ => false,
        };
        let is_a_bond =
            cued.parsed.hits.within(role.clone()).iter().any(|hit| hit.end == role.end && cued.of(hit).has(Cue::BOND));
        let is_a_clause = role.len() <= MAX_PLAIN_ROLE_CHARS
            && (roles.iter().any(|role| matches!(role, Role::Addressee | Role::Copula | Role::Aspect))
                || matches!(roles, [Role::De | Role::Mark, ..] | [Role::Speaker, Role::De])
                || matches!(
                    roles,
                    [.., Role::Particle | Role::Chat | Role::Interrogative] | [.., Role::Adverb, Role::Adjective]
                )
                || roles.windows(2).any(|pair| pair == [Role::Negator, Role::Can])
                || cued.tokens(&role).iter().any(|word| word.is(cued.parsed.grammar.classes.than))
                || cued.tokens(&role).first().is_some_and(|word| word.is(cued.parsed.grammar.classes.idle_adverb))
                    && !roles.contains(&Role::De)
                || cued.whole(&role).has(Cue::WH)
                || cued.whole_word(role.clone(), Cue::POINTER).is_some());
        is_a_clause
            // 你要是个女生
            || matches!(lead, [Role::Addressee, Role::Conditional, ..]) && !cued.any(&(found.core.range.start..role.start)).has(Cue::ROLE_ORDER)
            || cued.opens(&(role.end..self.end), Cue::CHANGE) && tail.has(Cue::CHANGE) && !is_ordered
            || is_stated
                && !is_ordered
                && is_a_bond
                && cued.parsed.text.len() <= MAX_REMARK_CHARS
    }

    /// Whether a free-form core is nothing that the assistant could do or leave: 是鹦鹉, 有时间再聊, 骂你.
    fn names_no_deed(&self, found: &Direction) -> bool {
        let (cued, core, cues) = (self.cued, &found.core.range, found.cues);
        let (roles, demands) = (cued.roles(core), found.stance == Stance::Demand);
        if cues.has(Cue::HEADING | Cue::BRIEFED) || found.spec.effect.is_some() {
            return false;
        }
        let is_loose = found.spec.needs == Needs::Replies;
        let acts = |role: &Role| !role.is_nominal() && !matches!(role, Role::Particle | Role::Mark);
        let opens_a_clause =
            matches!(roles, [Role::Speaker | Role::Third | Role::Stranger | Role::Copula | Role::Mark, ..]);
        // 不要这个答案 turns down one answer.
        let is_pointed_at = cued.roles(&(found.range.start..core.start)).ends_with(&[Role::Determiner])
            && cued.ending(&(found.range.start..core.start)).has(Cue::ONCE)
            && cued.word(core.clone(), Cue::ANY_THING).is_some_and(|thing| thing.at == core.end);
        is_pointed_at && !cues.has(Cue::EXCESS)
            || is_loose && (opens_a_clause || demands && !roles.iter().any(acts))
            || demands && cued.opens(core, Cue::HAVING) && !cues.has(Cue::MUST | Cue::INSIST | Cue::POLITE)
            || demands && cued.asks_if_you_will(&found.range)
            || matches!(roles, [verb, Role::Addressee] | [verb, Role::Addressee, Role::De] if verb.is_verbal())
    }

    /// Whether a would-be demand is the speaker's own plan, or tells how things are.
    fn is_remark(&self, found: &Direction, inner: Cue) -> bool {
        let (cued, core, cues) = (self.cued, &found.core.range, found.cues);
        let is_mine = cued.roles(core).first() == Some(&Role::Speaker);
        if found.spec.effect == Some(Effect::Set) || cues.has(Cue::HEADING) {
            return found.spec.effect.is_none() && is_mine;
        }
        let for_me = cued.any(&found.range).has(Cue::FOR_ME);
        let to_you = for_me || cues.has(Cue::YOU | Cue::REPLY);
        let is_own = is_mine || inner.has(Cue::OWN_DOING | Cue::YOU);
        let is_unspoken = !to_you && !cued.any(core).has(Cue::SPEECH | Cue::SPEAK);
        let is_order = || {
            cues.has(Cue::REPLY | Cue::MUST | Cue::INSIST)
                || cued.opens(core, Cue::FOR_ME | Cue::GIVE | Cue::VERB)
                || cued.whole(&found.range).has(Cue::ALL | Cue::HELP | Cue::FOR_ME | Cue::MUST)
        };
        // In 这个笑话我听过 the 这个 points at a thing, and sets no term for one turn.
        let is_ordered = cues.has(Cue::MUST | Cue::INSIST | Cue::POLITE | Cue::CLOSING | Cue::FOR_GOOD | Cue::REPLY);
        let is_pointed_at = cued.ending(&(found.range.start..core.start)).has(Cue::ONCE)
            && cued.roles(&(found.range.start..core.start)).last() == Some(&Role::Determiner)
            && !cued.opens(core, Cue::GIVE | Cue::HELP);
        // The 得 of 你回复得够快的 is no "must".
        let says_how = cued.parsed.hits.ending(core.start, cued.parsed.grammar.classes.so_that).is_some()
            && cued.opens(core, Cue::COMMENT)
            && !cued.opens(core, Cue::GIVE)
            && !cued.any(&found.range).has(Cue::INDEFINITE | Cue::FOR_GOOD);
        // 我写代码的时候喜欢听歌
        let words = cued.parsed.words(0..cued.parsed.tokens.len());
        let is_a_liking = words.verb(words.run_of(core.clone()).start).is_some_and(Slot::is_an_attitude)
            && !cued.any(&found.range).has(Cue::YOU | Cue::SPEECH);
        // In 以后别用markdown，微信里全是星号 the second clause gives the reason.
        let describes = cues.has(Cue::DIRECTED)
            && found.range.start == core.start
            && matches!(cued.roles(core), [Role::Noun, .., Role::Copula, Role::Noun])
            && !cued.whole(core).has(Cue::ORDER | Cue::REPLY);
        cued.any(core).has(Cue::GRUMBLE)
            || describes && found.spec.needs == Needs::Replies
            || is_a_liking
            || says_how
            || !to_you && cued.foretells(&found.range)
            || !is_ordered && (is_pointed_at || cued.roles(core).last() == Some(&Role::De))
            || cued.opens(core, Cue::AGAIN)
            // 以后也会介绍给我的孩子 foretells.
            || matches!(cued.roles(core), [Role::Can, ..] | [Role::Adverb, Role::Can, ..]) && !cues.has(Cue::YOU | Cue::REPLY)
            || cued.tokens(core).first().is_some_and(|word| word.is(cued.parsed.grammar.classes.outcome))
            || match found.spec.needs {
                Needs::Standing => is_own && !to_you && !cued.opens(core, Cue::VERB | Cue::GIVE) || is_unspoken,
                Needs::Replies => {
                    is_own && !for_me && !cues.has(Cue::YOU)
                        || is_unspoken
                        || cued.tokens(core).iter().any(|token| token.kind() == Some(EntityKind::Time))
                        || !is_order()
                        || found.range.end == core.end && cued.opens(&(core.end..self.end), Cue::NEGATED)
                }
                _ => is_mine && !to_you,
            }
    }

    /// Judges a direction by what follows it in its clause, and says whether that is a task: 用表格对比这三款.
    pub(super) fn close(&self, found: &Direction, tail: Cue) -> Result<bool, Refusal> {
        let (cued, rest, spec) = (self.cued, &(found.range.end..self.end), found.spec);
        let is_blank = !cued.parsed.text.chars()[rest.clone()].iter().any(|c| c.is_alphanumeric());
        if is_blank
            || cued.aside(&(found.core.range.end..self.end)).is_some_and(|at| at <= rest.start)
                && cued.any(&found.range).has(Cue::NEGATED)
            || tail.has(Cue::CLOSING | Cue::PARTICLE | Cue::CHANGE | Cue::TAG)
            || cued.whole_word(rest.clone(), Cue::CUT).is_some()
        {
            return Ok(false);
        }
        // In 专业术语可以用英文 the 用 belongs to what follows.
        let is_cut_short = found.stance == Stance::Permit || spec.effect == Some(Effect::Lift);
        refuse! { "reply.part-of-a-sentence" => is_cut_short && cued.ending(&found.range).has(Cue::GIVE) }
        let (next, asks) = (self.after(found), self.questions && cued.whole(rest).has(Cue::WH));
        refuse! { "reply.question" => asks && next.at > rest.start }
        // A bare word may be the subject of what follows it: 清单都用表格.
        let is_bare = matches!(spec.needs, Needs::Address | Needs::Replies)
            && next.at == found.core.range.end
            && !cued.opens(rest, Cue::FOR_GOOD | Cue::ONCE | Cue::NEGATED | Cue::REPLY | Cue::POLITE);
        if found.rule.pattern.is_open_ended() || self.peeking || !is_bare && self.peek(next.at, next.cues).is_some() {
            return Ok(false);
        }
        let is_unordered = found.range.start == found.core.range.start && !cued.opens(&found.range, Cue::OPENER);
        refuse! {
            "reply.talked-about" => cued.opens(rest, Cue::COMMENT | Cue::WH) && !cued.opens(rest, Cue::TASK) && !tail.has(Cue::SPEAK)
                || is_unordered && cued.ending(rest).has(Cue::FEEDBACK),
        }
        let replying = (tail | cued.whole(&found.core.range)).has(Cue::REPLY);
        // 一点 ends a phrase as a pause would: 这回讲详细点我照着修.
        let is_graded = matches!(spec.group, Group::Length | Group::Style)
            && found.cues.has(Cue::FOR_GOOD | Cue::ONCE | Cue::REPLY)
            && cued.any(&found.range).has(Cue::INDEFINITE);
        if is_graded && !cued.opens(rest, Cue::TASK)
            || replying && !asks && !cued.opens(rest, Cue::POINTER | Cue::INDEFINITE)
        {
            return Ok(false);
        }
        let asks_of_it = |hit: &Hit| cued.of(hit).has(Cue::COMMENT) && cued.opens(&(hit.end..self.end), Cue::WH);
        let in_task = replying
            || tail.has(Cue::SPEAK)
            || cued.opens(rest, Cue::TASK | Cue::HELP)
            || cued.opens(rest, Cue::GIVE) && cued.whole(rest).has(Cue::TASK);
        // 以后用英文写邮件 is narrower than a language, so it is left to the free-form rules.
        let demands = found.stance == Stance::Demand;
        let narrower = found.cues.has(Cue::FOR_GOOD | Cue::NEGATED) || !demands || spec.group == Group::Role;
        refuse! {
            "reply.talked-about" => self.questions
                && !found.cues.has(Cue::ASK | Cue::POLITE)
                && (replying && cued.parsed.hits.within(rest.clone()).iter().any(asks_of_it)
                    || cued.ending(rest).has(Cue::QUESTION) && !cued.any(rest).has(Cue::TAG)),
            "reply.part-of-a-sentence" => !in_task || narrower && !(tail.has(Cue::SPEAK) && demands),
        }
        Ok(true)
    }
}
