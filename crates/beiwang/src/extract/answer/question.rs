//! What a question of the assistant's asks, and of whom.

use std::ops::Range;

use super::Classes;
use crate::extract::note::{self, Wording};
use crate::model::Context;
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::render::answer::{SELF, having, of_the_user};

pub(super) struct Question<'a> {
    pub words: Wording<'a>,
    pub is: &'a Classes,
    pub about: About,
    /// Whether it has only a pronoun, or nothing, for someone else.
    pub leans: bool,
    /// The tokens that name whom it is about.
    named: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum About {
    /// Whoever the talk is about.
    Unsaid,
    User,
    /// The user, in so many words: 您自己.
    UserOutright,
    /// The user or someone else: a doctor says 您 to a patient, and to whoever asks for one.
    Unclear,
    /// Someone else, as the user would name them.
    Another(String),
}

/// What a value must be to answer a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Thing,
    Activity,
    Condition,
    Place,
    Amount,
    Duration,
    Time,
    /// Any value: the question names an attribute, and the reader knows what fits it.
    Any,
}

/// The sentence that a value completes.
pub(super) struct Blank {
    pub kind: Kind,
    /// It follows the subject, and has `{}` for the value.
    pub template: String,
    /// What a bare number counts.
    pub unit: String,
}

impl<'a> Question<'a> {
    /// A question with no subject is about whoever the one before it was.
    pub fn read_all(
        parses: &'a [Parsed<'a>],
        notes: &'a note::Classes,
        is: &'a Classes,
        context: &Context,
        reply_names_someone: bool,
    ) -> Vec<Self> {
        let mut questions: Vec<_> = parses.iter().filter_map(|parsed| Self::read(parsed, notes, is)).collect();
        // The assistant's 阿姨 may be the user or their mother, and is seldom their aunt.
        for question in questions.iter_mut().filter(|it| it.is_about_another()) {
            let named = question.words.parsed.tokens[question.named.start].word;
            if named.is_some_and(|it| it.is(is.answer_elder) && Some(&*it.text) != context.about.as_deref()) {
                question.about = About::Unclear;
            }
        }
        for at in 1..questions.len() {
            if questions[at].about == About::Unsaid {
                (questions[at].about, questions[at].leans) = (questions[at - 1].about.clone(), questions[at - 1].leans);
            }
        }
        for question in &mut questions {
            let lexicon = question.words.parsed.lexicon;
            question.about = match (&question.about, context.about.as_deref()) {
                (About::Unsaid, Some(whom)) if lexicon.lists(whom, is.answer_patient) => About::Unclear,
                (About::Unsaid, None) if reply_names_someone => About::Unclear,
                (About::Unsaid, Some(whom)) if context.ailing => {
                    let is_a_pet = lexicon.lists(whom, is.answer_pet);
                    question.leans = true;
                    About::Another(of_the_user(whom, is_a_pet))
                }
                (About::User, _) if context.ailing => About::Unclear,
                // After 想给老公买礼物, an age may be his. An illness would have been said to be.
                (About::Unsaid, Some(_)) if !question.is_of_health() || context.foremost.is_some() => About::Unclear,
                (About::Unsaid, _) if question.words.find(is.answer_patient).is_some() => About::Unclear,
                (About::Unsaid, _) => About::User,
                (about, _) => about.clone(),
            };
        }
        questions
    }

    fn read(parsed: &'a Parsed<'a>, notes: &'a note::Classes, is: &'a Classes) -> Option<Self> {
        (!parsed.tokens.is_empty()).then_some(())?;
        let words = Wording { parsed, is: notes, tokens: 0..parsed.tokens.len() };
        let said = |at: usize| parsed.text.said(parsed.tokens[at].range());
        // What follows the verb is asked about: 有孩子吗.
        let is_asked = |at: usize| {
            let is_predicate = parsed.roles[at].is_verbal()
                || parsed.tokens[at].value(is.answer_either).is_some_and(|verb| !verb.is_empty());
            is_predicate && words.after(at, is.answer_slight).is_none()
        };
        // So does what follows 哪家 or 希望.
        let leads_on = |at: usize| {
            parsed.roles[at] == Role::About
                || parsed.roles[at] == Role::Want && words.after(at, is.answer_slight).is_none()
                || parsed.tokens[at].is(is.answer_what)
        };
        let subject = || words.tokens.clone().take_while(|&at| !is_asked(at) && !leads_on(at));
        let another = subject().find_map(|at| match parsed.roles[at] {
            _ if parsed.tokens[at].is(is.answer_patient) => Some((at, About::Unsaid)),
            _ if parsed.tokens[at].is(is.answer_pet) => Some((at, About::Another(of_the_user(said(at), true)))),
            _ if parsed.tokens[at].is(parsed.grammar.classes.authority) => None,
            Role::Kin => Some((at, About::Another(of_the_user(said(at), false)))),
            Role::Third | Role::Person => Some((at, About::Another(said(at).to_owned()))),
            _ => None,
        });
        let (named, about) = match another {
            Some((at, about)) => (at..at + 1, about),
            None if words.find(is.answer_self).is_some() && words.has(&[Role::Addressee]) => {
                (0..0, About::UserOutright)
            }
            None if words.has(&[Role::Addressee]) => (0..0, About::User),
            None => (0..0, About::Unsaid),
        };
        let leans = parsed.roles[named.clone()] == [Role::Third];
        Some(Self { words, is, about, leans, named })
    }

    pub fn names_someone_unclear(&self) -> bool {
        self.about == About::Unclear
            && self.named.clone().any(|at| self.words.parsed.tokens[at].is(self.is.answer_elder))
    }

    pub fn is_of_the_family(&self) -> bool {
        let words = self.words.parsed.words(self.words.tokens.clone());
        words.spells(words.run.clone(), self.is.answer_family)
    }

    fn is_of_health(&self) -> bool {
        let words = self.words.parsed.words(self.words.tokens.clone());
        words
            .run
            .clone()
            .any(|at| words.role(at) == Role::Term || words.verb(at).is_some_and(|slot| slot.spec.critical))
    }

    pub fn is_about_another(&self) -> bool {
        matches!(self.about, About::Another(_))
    }

    pub fn subject(&self) -> &str {
        match &self.about {
            About::Unsaid | About::Unclear => "",
            About::User | About::UserOutright => SELF,
            About::Another(whom) => whom,
        }
    }

    fn role(&self, at: usize) -> Role {
        self.words.parsed.roles[at]
    }

    fn said(&self, at: usize) -> &'a str {
        self.words.parsed.text.said(self.words.parsed.tokens[at].range())
    }

    /// The tokens that are neither its subject nor mere politeness.
    pub fn body(&self) -> Vec<usize> {
        let slight = [self.is.answer_slight, self.is.answer_request, self.is.answer_self];
        let is_owned = |at: usize| {
            self.role(at) == Role::De && at > 0 && (self.role(at - 1) == Role::Addressee || self.named.end == at)
        };
        let is_left = |&at: &usize| {
            let is_mark = matches!(self.role(at), Role::Addressee | Role::Space | Role::Particle | Role::Please);
            !is_mark && !self.named.contains(&at) && !is_owned(at)
        };
        self.words.outside(&slight).filter(is_left).collect()
    }

    pub fn text(&self, tokens: &[usize]) -> String {
        tokens.iter().map(|&at| self.said(at)).collect()
    }

    /// Whether `words` take up a character of what it asks.
    pub fn shares_a_word(&self, words: &Wording) -> bool {
        let said = words.parsed.text.folded(words.chars());
        let asked = self.words.content().into_iter().filter(|&at| !self.is_frame(at));
        asked.flat_map(|at| self.said(at).chars()).any(|c| said.contains(c))
    }

    /// Whether yes or no answers it.
    pub fn is_polar(&self) -> bool {
        let is_either = |at: usize| self.words.after(at, self.is.answer_either).is_some();
        let asks_what = self.body().into_iter().any(|at| self.role(at) == Role::Interrogative && !is_either(at));
        let is_indefinite = self.words.ends_with(self.words.parsed.grammar.classes.question_particle);
        let is_a_label = self.words.ends_with(self.is.answer_topic) && self.words.find(self.is.answer_either).is_none();
        let names_a_blank = is_a_label
            || self.words.find(self.is.answer_request).is_some()
            || self.words.roles().ends_with(&[Role::Copula]);
        (!asks_what || is_indefinite) && !names_a_blank && self.options().is_none()
    }

    /// The words before the options, and each option: 想坐, then 高铁 and 飞机.
    pub fn options(&self) -> Option<(String, Vec<String>)> {
        let or = self.words.find(self.is.answer_or)?;
        let body = self.body();
        let (left, right) = body.split_at(body.partition_point(|&at| at < or.start));
        let opens =
            |&at: &usize| self.role(at).is_verbal() || matches!(self.role(at), Role::Want | Role::Copula | Role::At);
        // In 喜欢跑步还是游泳 the last verb is an option itself.
        let (head, left) =
            left.split_at(left[..left.len().saturating_sub(1)].iter().rposition(opens).map_or(0, |at| at + 1));
        let right: Vec<_> = right.iter().copied().filter(|&at| at >= or.end).collect();
        let repeated =
            right.iter().take_while(|&&at| head.iter().any(|&word| self.said(word) == self.said(at))).count();
        let options = left.split(|&at| self.role(at) == Role::Mark).chain([&right[repeated..]]);
        let options: Vec<_> = options.filter(|option| !option.is_empty()).map(|option| self.text(option)).collect();
        (options.len() > 1).then(|| (self.text(head), options))
    }

    /// The sentence with a blank for the answer, if every word of the question is accounted for.
    pub fn blank(&self) -> Option<Blank> {
        let body = self.body();
        self.listed_blank(&body).or_else(|| self.attribute_blank(&body)).or_else(|| self.object_blank(&body))
    }

    /// Whether the token only asks, or says that the present is meant.
    fn is_frame(&self, at: usize) -> bool {
        let token = &self.words.parsed.tokens[at];
        let is_today = token.value(self.words.is.near_year) == Some("0");
        matches!(
            self.role(at),
            Role::Interrogative | Role::Copula | Role::De | Role::Aspect | Role::Habit | Role::At | Role::Can
        ) || is_today
            || token.is(self.is.answer_light_verb)
    }

    /// Whether it asks how things were: 之前做什么工作.
    fn is_of_the_past(&self) -> bool {
        self.words.find(self.is.answer_earlier).is_some()
    }

    fn listed_blank(&self, body: &[usize]) -> Option<Blank> {
        (!self.is_of_the_past() || self.is_of_health()).then_some(())?;
        let (topic, end) = body.iter().find_map(|&at| Some((at, self.words.after(at, self.is.answer_topic)?)))?;
        body.iter().all(|&at| (topic..end).contains(&at) || self.is_frame(at)).then_some(())?;
        let chars = self.words.part(topic..end).chars();
        let mut listed = self.words.parsed.hits.exact(chars.start, chars.end)?.value(self.is.answer_topic)?.split(' ');
        let kind = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(listed.next()?);
        let kind = serde::Deserialize::deserialize(kind).ok()?;
        Some(Blank { kind, template: listed.next()?.to_owned(), unit: listed.next().unwrap_or_default().to_owned() })
    }

    /// 月收入多少, 请提供订单号.
    fn attribute_blank(&self, body: &[usize]) -> Option<Blank> {
        let named: Vec<_> = body.iter().copied().filter(|&at| !self.is_frame(at)).collect();
        // In 心率多少次 the last word is a unit, and no part of the name.
        let asked = body.iter().copied().find(|&at| self.role(at) == Role::Interrogative).unwrap_or(usize::MAX);
        let is_a_name = named.iter().all(|&at| at < asked)
            && named.iter().all(|&at| matches!(self.role(at), Role::Attribute | Role::Noun))
            && named.iter().filter(|&&at| self.role(at) == Role::Attribute).count() < 2;
        // In 有什么症状 the noun is what is asked for, and owns no value.
        let is_first = named.first().is_some_and(|first| {
            !self.words.part(0..*first).has(&[Role::Interrogative, Role::Verb])
                || self.words.find(self.is.answer_request).is_some()
                || body.first() == Some(first)
        });
        (is_a_name && is_first && !self.is_polar()).then(|| Blank {
            kind: Kind::Any,
            template: having(&self.text(&named)),
            unit: String::new(),
        })
    }

    /// 想要什么颜色, 平时用哪款手机.
    fn object_blank(&self, body: &[usize]) -> Option<Blank> {
        let what = body.iter().position(|&at| self.words.parsed.tokens[at].is(self.is.answer_what))?;
        let (head, sort) = (&body[..what], &body[what + 1..]);
        let verb = *head.last()?;
        let takes_it = (self.role(verb).is_verbal() || self.role(verb) == Role::Want)
            && !self.words.parsed.tokens[verb].is(self.is.answer_light_verb);
        let is_plain = head.iter().all(|&at| !self.role(at).is_nominal() && self.role(at) != Role::Mark)
            && sort.iter().all(|&at| self.role(at).is_nominal() || self.role(at) == Role::De);
        (takes_it && is_plain).then(|| Blank {
            kind: Kind::Activity,
            template: self.text(head) + "{}",
            unit: String::new(),
        })
    }
}
