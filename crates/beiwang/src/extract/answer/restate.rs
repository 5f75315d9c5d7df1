//! Pairs answers with questions, and says each sure pair as one sentence.

use super::question::{About, Kind, Question};
use super::reply::{Reply, Says};
use crate::parse::grammar::Role;
use crate::render::answer::{Aspect, denied, sentence};

/// Which reply answers, the sentence that it amounts to, and whether it must be a denial.
type Restated = (usize, String, Option<bool>);

/// For each reply, the question that it surely answers.
pub(super) fn pair(questions: &[Question], replies: &[Reply]) -> Vec<Option<usize>> {
    let suits = |reply: &Reply, question: &Question| match reply.says {
        Says::Yes | Says::No => question.is_polar(),
        Says::Ordinal(_) => question.options().is_some(),
        Says::Value => match question.blank() {
            Some(blank) => reply.fits(blank.kind, question.is),
            None if question.words.find(question.is.answer_how_long).is_some() => reply.is_a_duration(),
            None => !question.is_polar() && !reply.is_a_duration(),
        },
        Says::Vague | Says::Refusal | Says::Statement => true,
    };
    if questions.len() == 1 {
        return vec![Some(0); replies.len()];
    }
    if questions.len() == replies.len() && replies.iter().zip(questions).all(|(reply, question)| suits(reply, question))
    {
        return (0..replies.len()).map(Some).collect();
    }
    let only_one = |reply: &Reply| {
        let mut suited = (0..questions.len()).filter(|&index| suits(reply, &questions[index]));
        suited.next().filter(|_| suited.next().is_none())
    };
    replies.iter().map(only_one).collect()
}

pub(super) fn sentences(questions: &[Question], replies: &[Reply], pairs: &[Option<usize>]) -> Vec<Restated> {
    let mut sentences = Vec::new();
    for (index, (reply, pair)) in replies.iter().zip(pairs).enumerate() {
        let Some(question) = pair.map(|pair| &questions[pair]).or_else(|| shared_subject(questions, reply)) else {
            continue;
        };
        let earlier =
            || replies[..index].iter().zip(pairs).filter(|(_, other)| *other == pair).map(|(reply, _)| reply.says);
        let later = || replies[index + 1..].iter().zip(&pairs[index + 1..]).filter(|(_, other)| *other == pair);
        // 有，不对，没有 and 青霉素，记不清了 settle nothing.
        let is_taken_back = later()
            .any(|(next, _)| matches!(next.says, Says::Vague | Says::Yes | Says::No) && next.says != reply.says)
            || is_undone(question, reply);
        let restated = match reply.says {
            _ if question.about == About::Unclear => None,
            Says::Statement => of_its_subject(question, reply).map(|words| (words, None)),
            _ if is_taken_back => None,
            // In 有，磺胺 the value says it all.
            Says::Yes if later().any(|(next, _)| filled(question, next).is_some()) => None,
            Says::Yes if earlier().next().is_none() => {
                let how_long = later().next().map(|(next, _)| next).filter(|next| next.is_a_duration());
                affirmed(question).map(|words| (words + how_long.map_or("", Reply::value), Some(false)))
            }
            Says::No if earlier().next().is_none() => denial(question, reply).map(|words| (words, Some(true))),
            Says::Value | Says::Ordinal(_)
                if earlier().all(|says| says == Says::Yes || says == Says::Value && lists(question)) =>
            {
                chosen(question, reply)
                    .or_else(|| filled(question, reply))
                    .or_else(|| of_its_subject(question, reply))
                    .map(|words| (words, None))
            }
            Says::Value if earlier().eq([Says::No]) && reply.words.roles()[0] == Role::Copula => {
                corrected(question, reply).map(|words| (words, Some(false)))
            }
            Says::Value => of_its_subject(question, reply).map(|words| (words, None)),
            _ => None,
        };
        sentences.extend(restated.map(|(words, is_denied)| (index, words, is_denied)));
    }
    sentences
}

/// Whether the next clause only says that it is over or wrong: 倍他乐克，已经停了. An allergy outlasts the drug.
fn is_undone(question: &Question, reply: &Reply) -> bool {
    let parsed = reply.words.parsed;
    let next = parsed.clauses.iter().find(|clause| clause.tokens.start >= reply.words.tokens.end);
    let Some(words) = next.map(|next| parsed.words(next.tokens.clone())) else { return false };
    let (run, classes) = (words.run.clone(), words.classes);
    let asked = question.words.parsed.words(question.words.tokens.clone());
    let is_of_an_allergy = || asked.spells(asked.run.clone(), question.is.answer_allergy);
    let is_over = words.spells(run.clone(), classes.disproved)
        || [classes.undoing, question.is.answer_given_up].iter().any(|&class| words.spells(run.clone(), class))
            && !is_of_an_allergy();
    reply.says == Says::Value
        && !words.holds(run.clone(), |role| role.is_nominal() || role == Role::Want)
        && (is_over || words.is(run.start, classes.correction))
}

/// Whether several values can each answer it: 青霉素，头孢.
fn lists(question: &Question) -> bool {
    question.is_polar() && question.blank().is_some()
}

/// A statement needs no question of its own, if all that name a subject name the same.
fn shared_subject<'q, 'a>(questions: &'q [Question<'a>], reply: &Reply) -> Option<&'q Question<'a>> {
    let named = questions.iter().find(|question| question.about != About::Unsaid)?;
    let is_shared = questions.iter().all(|question| question.about == About::Unsaid || question.about == named.about);
    (reply.says == Says::Statement && is_shared).then_some(named)
}

/// 穿37码, after 她穿多大码.
fn of_its_subject(question: &Question, reply: &Reply) -> Option<String> {
    let words = reply.words.parsed.text.said(reply.words.chars());
    // In 想挂个号 it is the user who wants, whoever is ill.
    let is_named = matches!(question.about, About::Another(_) | About::UserOutright);
    let is_the_users_wish = question.leans && reply.words.has(&[Role::Want]) && !question.words.has(&[Role::Want]);
    (is_named && !is_the_users_wish).then(|| format!("{}{words}", question.subject()))
}

/// 二甲双胍停了, from 二甲双胍还在吃吗 and 停了. An offer (还要咖啡吗) asks about no state.
pub(super) fn of_its_thing(question: &Question, reply: &Reply) -> Option<String> {
    let (asked, said, done) = (&question.words, &reply.words, question.words.parsed.grammar.classes.done);
    let asks_how_it_stands = question.is_polar()
        && question.about != About::Unclear
        && (asked.has(&[Role::At, Role::Aspect, Role::Habit, Role::Adverb]) || asked.parsed.hits.any(done))
        && !asked.has(&[Role::Time, Role::Want, Role::Can, Role::Please, Role::Negator, Role::Conditional]);
    let is_a_thing = |role: &Role| matches!(role, Role::Noun | Role::Term);
    let tells_an_event =
        said.ends_with(done) && !said.roles().iter().take_while(|role| !role.is_verbal()).any(is_a_thing);
    (asks_how_it_stands && tells_an_event).then_some(())?;
    let things: Vec<usize> = question.body().into_iter().filter(|&at| is_a_thing(&asked.parsed.roles[at])).collect();
    let thing = match things[..] {
        // 猫还在吗 asks about its subject.
        [] if question.is_about_another() => "",
        [first, ..] if things[things.len() - 1] - first + 1 == things.len() => {
            asked.parsed.text.said(asked.part(first..first + things.len()).chars())
        }
        _ => return None,
    };
    Some([question.subject(), thing, said.parsed.text.said(said.chars())].concat())
}

fn filled(question: &Question, reply: &Reply) -> Option<String> {
    let blank = question.blank().filter(|blank| reply.fits(blank.kind, question.is))?;
    let unit = if reply.is_a_number() { blank.unit.as_str() } else { "" };
    // 山东人 answers with 山东.
    let (core, self_noun) = (&reply.core, reply.core.parsed.grammar.classes.self_noun);
    let person = core.parsed.hits.ending(core.chars().end, self_noun).filter(|_| blank.kind == Kind::Place);
    let value = person.map_or(reply.value(), |person| core.parsed.text.said(core.chars().start..person.start));
    Some(sentence(question.subject(), &blank.template, &format!("{value}{unit}")))
}

fn chosen(question: &Question, reply: &Reply) -> Option<String> {
    let (head, options) = question.options()?;
    let mut named = options.iter().filter(|option| option.contains(reply.value()));
    let option = match reply.says {
        Says::Ordinal(place) => options.get(place.unwrap_or(options.len() - 1))?,
        _ => named.next().filter(|_| named.next().is_none())?,
    };
    Some(format!("{}{head}{option}", question.subject()))
}

/// The words of a question of yes or no, as those of a statement, each with its role.
///
/// There are none where yes is unclear: after a negator, a list or a condition.
fn stated<'a>(question: &Question<'a>) -> Option<Vec<(&'a str, Role)>> {
    let (parsed, body) = (question.words.parsed, question.body());
    let is_single = question.is_polar() && parsed.clauses.len() == 1;
    (is_single && question.words.find(question.is.answer_open).is_none()).then_some(())?;
    let said = |at: usize| parsed.text.said(parsed.tokens[at].range());
    let mut words: Vec<(&str, Role)> = Vec::new();
    for (index, &at) in body.iter().enumerate() {
        match (parsed.roles[at], parsed.tokens[at].value(question.is.answer_either)) {
            (_, Some("")) => {}
            (_, Some(verb)) => words.push((verb, Role::Verb)),
            // 查了没 asks with its last word.
            (Role::Negator, _) if index + 1 == body.len() => {}
            (Role::Negator | Role::Conditional | Role::Speaker | Role::Interrogative, _) => return None,
            (role, None) => words.push((said(at), role)),
        }
    }
    let roles: Vec<_> = words.iter().map(|&(_, role)| role).collect();
    is_simple(&roles).then_some(words)
}

/// Whether there is one predicate and at most its object. In 水肿消退了吗 a no does not deny the first word.
fn is_simple(roles: &[Role]) -> bool {
    use Role::*;
    let is_lead = |role: &&Role| role.is_adverbial() || matches!(role, Want | Can | At);
    let is_a_thing = |roles: &[Role]| roles.iter().all(|role| role.is_nominal() || *role == Aspect);
    match &roles[roles.iter().take_while(is_lead).count()..] {
        [Term] | [Term, Aspect] => true,
        [About, thing @ .., Term | Verb | UnlistedVerb] => is_a_thing(thing),
        [Verb, At, object @ ..] | [Verb | UnlistedVerb | Copula, object @ ..] => is_a_thing(object),
        _ => false,
    }
}

fn affirmed(question: &Question) -> Option<String> {
    Some(stated(question)?.iter().fold(question.subject().to_owned(), |sentence, (word, _)| sentence + word))
}

/// In 不是，是头孢 the value takes the place of the one thing that the question names.
fn corrected(question: &Question, reply: &Reply) -> Option<String> {
    let mut words = stated(question)?;
    let mut things = words.iter_mut().filter(|(_, role)| matches!(role, Role::Noun | Role::Place));
    let thing = things.next()?;
    things.next().is_none().then_some(())?;
    thing.0 = reply.value();
    Some(words.iter().fold(question.subject().to_owned(), |sentence, (word, _)| sentence + word))
}

fn denial(question: &Question, reply: &Reply) -> Option<String> {
    let mut words = stated(question)?;
    // A no to 还抽烟吗 denies the smoking, but 还吃药吗 may ask only about other things.
    if words.iter().all(|&(_, role)| role != Role::Noun) {
        let parsed = question.words.parsed;
        let is_still = |word| parsed.lexicon.lists(word, parsed.grammar.classes.still);
        words.retain(|&(word, role)| role != Role::Adverb || !is_still(word));
    }
    let is_predicate =
        |role: Role| role.is_verbal() || matches!(role, Role::Term | Role::Copula | Role::Want | Role::Can | Role::At);
    let (lead, predicate) = words.split_at(words.iter().position(|&(_, role)| is_predicate(role))?);
    // 经常喝酒吗 is denied by one who drinks now and then.
    lead.iter()
        .all(|&(_, role)| {
            !role.is_adverbial() || role == Role::Habit && !question.words.parsed.hits.any(question.is.answer_often)
        })
        .then_some(())?;
    let join = |words: &[(&str, Role)]| words.iter().map(|(word, _)| *word).collect::<String>();
    let aspect = match predicate[0].1 {
        _ if predicate.iter().any(|&(_, role)| role == Role::Aspect) => Aspect::Event,
        Role::Term => Aspect::State,
        _ => Aspect::Habit,
    };
    Some(denied(&format!("{}{}", question.subject(), join(lead)), &join(predicate), aspect, reply.value()))
}
