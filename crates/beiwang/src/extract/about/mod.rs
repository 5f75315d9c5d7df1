//! Follows whom the talk is about, from one message to the next.

mod cast;

use super::Analyzer;
use super::note::Wording;
use crate::model::{Change, Context, NAME, SPEAKER, Sensitivity};
use crate::parse::grammar::{Role, Slot};
use crate::parse::voice::Voices;
use crate::parse::{Clause, Mood, Parsed};
use crate::render::joints::OF;
use crate::text::Text;
use crate::{Fact, Str};
use cast::Cast;

/// No pet fills these.
const HUMAN_SLOTS: [&str; 7] = ["residence", "origin", "workplace", "occupation", "school", "major", "keep"];

/// How far the talk is about someone other than the user.
#[derive(Debug, Default)]
pub(super) struct About {
    pub whom: Option<Str>,
    pub foremost: Option<std::num::NonZeroU8>,
    pub ailing: bool,
    /// Whether the message says that the talk was about them all along: 我是帮我外婆问的.
    pub is_revealed: bool,
}

/// Whether a clause says only 不是我.
fn disowns(parsed: &Parsed) -> bool {
    let is_bare = |clause: &Clause| parsed.roles[clause.tokens.clone()] == Role::NOT_ME && clause.mood == Mood::Plain;
    parsed.clauses.iter().any(is_bare)
}

/// Whether the first clause says only that the user has slipped, as 医生搞错了 and 我说错了单号 do not.
pub(super) fn opens_with_a_slip(parsed: &Parsed) -> bool {
    let slip = parsed.grammar.classes.slip;
    let is_a_murmur = |clause: &Clause| parsed.roles[clause.tokens.clone()].iter().all(|role| *role == Role::Particle);
    disowns(parsed)
        || parsed.hits.any(slip)
            && parsed.clauses.iter().find(|clause| !is_a_murmur(clause)).is_some_and(|clause| {
                let words = parsed.words(clause.tokens.clone());
                let is_slight = |role: Role| role == Role::Speaker || role.is_idle() || role.is_adverbial();
                words.has(words.run.clone(), slip)
                    && words.run.clone().all(|at| words.is(at, slip) || is_slight(words.role(at)))
            })
}

impl Analyzer {
    /// Whether a fact says how someone is, so that with no subject it is that of whoever advice is sought for.
    pub(crate) fn is_of_the_person(&self, fact: &Fact) -> bool {
        let describes = || self.slot(&fact.slot).is_some_and(|slot| slot.lasting && !slot.task);
        fact.subject == SPEAKER && (fact.traits.sensitive == Some(Sensitivity::Health) || describes())
    }

    /// `fact` about the user's `whom`.
    pub(crate) fn given_to(&self, whom: &str, fact: &Fact) -> Fact {
        let full_form = self.lexicon.word(whom).and_then(|word| word.value(self.parser.grammar.classes.full_form));
        let opening = [SPEAKER, OF, full_form.unwrap_or(whom)].concat();
        Fact { subject: whom.into(), wording: fact.wording.with_opening(&opening), ..fact.clone() }
    }

    /// In 65岁，有高血压，给我爸问的 what has no subject is the father's.
    pub(super) fn give_to_one_named_afterwards(&self, parsed: &Parsed, voices: &Voices, facts: &mut Vec<Fact>) {
        let is_unowned = |fact: &Fact| fact.implied && self.is_of_the_person(fact);
        if !parsed.roles.contains(&Role::Benefit) || !facts.iter().any(is_unowned) {
            return;
        }
        let Some(at) = Cast::of(parsed, voices, &self.notes).named_afterwards() else { return };
        let whom = parsed.text.said(parsed.tokens[at].range());
        for fact in facts.iter_mut().filter(|fact| is_unowned(fact)) {
            *fact = Fact { implied: false, ..self.given_to(whom, fact) };
        }
        facts.retain(Fact::fits);
    }

    /// Whom the message brings in as one of their kind, so that a known one may be another: 一只猫, 个女儿.
    pub(super) fn newcomers(&self, parsed: &Parsed, facts: &[Fact]) -> Vec<Str> {
        let words = parsed.words(0..parsed.tokens.len());
        let is_brought_in = |whom: &&Str| {
            let is_counted = |at: usize| words.before(at).counts() && !words.is_pointer(at - 1);
            words.run.clone().any(|at| words.folded(at) == *whom && is_counted(at))
        };
        let named = facts.iter().filter(|fact| fact.slot == NAME && fact.subject != SPEAKER);
        named.map(|fact| &fact.subject).filter(is_brought_in).cloned().collect()
    }

    /// After 孩子发烧了, a bare 对头孢过敏 is the child's. Where the message also says 我, it is not clear whose it is.
    ///
    /// After 我弟弟想贷款, a bare 开了一家五金店 may be anyone's, so only its note is kept.
    pub(super) fn give_to_patient(&self, parsed: &Parsed, voices: &Voices, context: &Context, facts: &mut Vec<Fact>) {
        let Some(patient) = context.about.as_deref().filter(|_| context.ailing || context.foremost.is_some()) else {
            return;
        };
        let cast = Cast::of(parsed, voices, &self.notes);
        if cast.turn_to_the_user().is_some() {
            return;
        }
        let names_someone = parsed.roles.iter().any(|role| matches!(role, Role::Speaker | Role::Kin | Role::Person));
        // Whoever the talk is about, it is the user who asks for things and sets the terms.
        let is_a_request = |fact: &Fact| {
            let sets_terms = self.slot(&fact.slot).is_none_or(|slot| slot.per_thing || slot.requirement || slot.placed);
            let orders = self.slot(&fact.slot).is_some_and(|slot| slot.task)
                && !cast.words.has(&[Role::Aspect, Role::At, Role::Habit, Role::De]);
            let wishes = cast.words.has(&[Role::Want, Role::Please, Role::Benefit]) && !fact.traits.lasting;
            sets_terms || orders || wishes || fact.change != Change::States
        };
        let is_a_pet = self.lexicon.lists(patient, self.notes.answer_pet);
        let may_be_theirs = context.foremost.is_some() && !cast.own().any(|at| cast.is_the_user(at));
        let classes = &parsed.grammar.classes;
        facts.retain_mut(|fact| {
            // While the talk is of a child, a bare 妈妈 or 哥哥 is the child's.
            let is_of_the_home =
                self.lexicon.lists(&fact.subject, classes.parent) || self.lexicon.lists(&fact.subject, classes.sibling);
            if is_of_the_home && self.lexicon.lists(patient, classes.child) && !cast.says_i_in(fact) {
                return false;
            }
            if fact.subject != SPEAKER || is_a_pet && HUMAN_SLOTS.contains(&&*fact.slot) {
                return true;
            }
            // In 我想再问一下，流鼻涕，有痰 the 我 does not reach the symptoms.
            if !fact.implied {
                return !context.ailing || fact.traits.sensitive != Some(Sensitivity::Health) || cast.says_i_in(fact);
            }
            if context.ailing && self.is_of_the_person(fact) {
                *fact = self.given_to(patient, fact);
                return !names_someone && fact.fits();
            }
            !may_be_theirs || !self.is_of_the_person(fact) && is_a_request(fact)
        });
    }

    /// The one person or pet in mind after this message, and whether advice is sought for them.
    pub(super) fn about_after(&self, parsed: &Parsed, voices: &Voices, context: &Context, facts: &[Fact]) -> About {
        let cast = Cast::of(parsed, voices, &self.notes);
        let (words, said) = (&cast.words, |at: usize| parsed.text.said(parsed.tokens[at].range()));
        let turned = cast.turn_to_the_user();
        let is_own_name = |at: usize| {
            facts.iter().any(|it| it.subject == SPEAKER && it.slot == NAME && it.object() == Some(said(at)))
        };
        let named = cast.own().filter(|&at| {
            cast.is_someone(at) && !is_own_name(at) && !cast.is_no_one_else(at) && turned.is_none_or(|turn| turn < at)
        });
        let served = named.clone().find(|&at| cast.is_served(at)).or_else(|| cast.unlisted_client());
        let passing = named.clone().next().filter(|_| !context.ailing);
        let Some(at) = served.or_else(|| named.clone().find(|&at| cast.may_go_on(at))).or(passing) else {
            let has_a_pronoun = words.has(&[Role::Third]);
            let is_the_users = cast.tells_of_the_user() && !has_a_pronoun;
            // Whoever asks for a patient says 我 all along (我很担心), so it takes a fact of their own to turn the talk.
            let has_a_fact = || facts.iter().any(|fact| self.is_of_the_person(fact));
            if let Some(whom) = cast.shopped_for().filter(|_| context.about.is_none() && !has_a_fact()) {
                return About { whom: Some(whom.into()), foremost: Context::FOREMOST, ..About::default() };
            }
            if context.about.is_none() || turned.is_some() || is_the_users && (!context.ailing || has_a_fact()) {
                return About::default();
            }
            let left = context.foremost.and_then(|left| (left.get() - 1).try_into().ok());
            let foremost = if has_a_pronoun || is_the_users { Context::FOREMOST } else { left };
            return About {
                whom: context.about.clone(),
                foremost,
                ailing: context.ailing && !is_the_users,
                is_revealed: false,
            };
        };
        // Whoever answers 有家族史吗 with 我爸 has not changed patients.
        let asks_in_passing =
            |question: &Str| self.lexicon.scan(&Text::new(question)).any(parsed.grammar.classes.passing_question);
        if served.is_none() && !words.has(&[Role::Third]) && context.questions.iter().any(asks_in_passing) {
            let whom = context.about.clone().filter(|_| context.ailing).or_else(|| Some(said(at).into()));
            return About {
                whom,
                foremost: context.foremost.filter(|_| context.ailing),
                ailing: context.ailing,
                is_revealed: false,
            };
        }
        // 我室友阿凯 is one person.
        let is_alone =
            named.clone().all(|other| said(other) == said(at) || other.abs_diff(at) == 1 || !cast.may_go_on(other));
        let is_unwell = || {
            // 我老公是医生 tells of no illness.
            let tells_a_trade = facts.iter().any(|fact| matches!(&*fact.slot, "be" | "occupation" | "workplace"))
                && parsed.clauses.len() == 1;
            words.find(self.notes.note_unwell).is_some()
                || !tells_a_trade
                    && self.signs.find(parsed.text, parsed.hits, 0..parsed.text.len()) == Some(Sensitivity::Health)
        };
        // In 我是替我母亲问的 the user is only the go-between.
        let is_asked_for = served.is_some() && words.find(self.notes.note_consulting).is_some();
        let was_ailing = context.ailing && context.about.as_deref() == Some(said(at));
        let governor = cast.governor(at).unwrap_or(usize::MAX);
        let is_cleft = is_asked_for && cast.role(governor.wrapping_sub(1)) == Role::Copula;
        let is_only_ill = |verb: usize| {
            parsed.words(0..parsed.tokens.len()).verb(verb).is_some_and(Slot::is_health)
                && cast.role(verb + 1).is_edge()
        };
        // 是我舅妈, 是我爸高血压; but not in answer to 谁陪您来的.
        let is_named_at_last = cast.role(governor) == Role::Copula
            && cast.role(governor + 1) == Role::Speaker
            && cast.opens_a_clause(governor)
            && (cast.role(at + 1).is_edge()
                || cast.role(at + 1) == Role::Term
                || is_only_ill(at + 1)
                || disowns(parsed) && is_unwell())
            && !context.questions.iter().any(|question| question.contains('谁'));
        About {
            whom: Some(said(at).into()),
            foremost: Context::FOREMOST.filter(|_| served.is_some() || cast.may_go_on(at)),
            ailing: is_alone
                && (was_ailing
                    || is_asked_for
                    || is_named_at_last
                    || !cast.own().any(|at| cast.is_the_user(at)) && is_unwell()),
            is_revealed: is_alone && (is_cleft || is_named_at_last) && context.about.is_none(),
        }
    }

    /// Lets a question of the assistant's turn the talk: to someone else (她多大了), or back to the user (您本人呢).
    pub(super) fn turn_by_question(&self, question: &Wording, context: &mut Context) {
        let parsed = question.parsed;
        let is_subject =
            |&at: &usize| !parsed.roles[at].is_verbal() || question.after(at, self.answers.answer_slight).is_some();
        let mut subject = question.tokens.clone().take_while(is_subject);
        let is_another = |&at: &usize| {
            parsed.roles[at] != Role::Person
                && question.is_someone(at)
                && !parsed.tokens[at].is(self.notes.note_bystander)
                && !parsed.tokens[at].is(self.answers.answer_patient)
                || parsed.tokens[at].is(self.answers.answer_pronoun)
        };
        if let Some(at) = subject.find(is_another) {
            let is_known =
                context.foremost.is_some() || context.ailing || parsed.tokens[at].is(self.answers.answer_pronoun);
            let named = || parsed.text.said(parsed.tokens[at].range()).into();
            context.about = context.about.take().filter(|_| is_known).or_else(|| Some(named()));
            context.foremost = Context::FOREMOST;
        } else if question.find(self.answers.answer_you).is_some() {
            (context.about, context.foremost, context.ailing) = (None, None, false);
        }
    }
}
