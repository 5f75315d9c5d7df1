//! What is being looked for, and what is required of it, however many clauses that takes.

use super::Construction;
use crate::EntityKind;
use crate::extract::facts::draft::Part::{Joint, Said};
use crate::extract::facts::draft::{Draft, Drafts};
use crate::extract::facts::passage::asks_to_find;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::parse::Mood;
use crate::parse::frame::Predicate;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::words::{Run, Words};
use crate::render::joints::{REQUIRES, WANTS};

/// How far after its verb the name of what is sought may stand, in tokens.
const MAX_DESCRIPTION_TOKENS: usize = 40;
const MAX_DISH_CHARS: usize = 16;
const MAX_DEMAND_TOKENS: usize = 10;

pub(super) const ALL: &[Construction] = &[
    Construction {
        name: "search.any_such",
        read: any_such,
        matches: &[("有没有两百以内的蓝牙耳机", "用户要找两百以内的蓝牙耳机")],
        ignores: &["有没有什么好的办法", "有没有复发的风险"],
    },
    Construction {
        name: "search.figure",
        read: figure,
        matches: &[
            ("帮我找一家评分4.5分以上，能带宠物的酒店", "用户要求评分4.5分以上"),
            ("推荐个景点，50到100元的", "用户要求50到100元"),
        ],
        ignores: &["这家评分4.5分以上", "帮我订个房间，上次花了300元"],
    },
    Construction {
        name: "search.feature",
        read: feature,
        matches: &[("想买个书包，最好能防水", "用户要求能防水"), ("找家酒店，不吵的", "用户要求不吵")],
        ignores: &["昨天买了个书包，能防水", "帮我找一家酒店，我明天到", "想订这家酒店，它有早餐吗"],
    },
    Construction {
        name: "search.dish",
        read: dish,
        matches: &[("帮我找家餐馆，我想去那里吃干煸四季豆这道菜", "用户想吃干煸四季豆")],
        ignores: &["帮我找家餐馆，我不想吃火锅这种东西", "帮我找家餐馆，昨天吃火锅这种事别再有了"],
    },
    Construction {
        name: "search.thing",
        read: thing,
        matches: &[("帮我找一家评分4.5分以上，能带宠物的酒店", "用户要找酒店")],
        ignores: &["我找了一家评分很高，能带宠物的酒店", "别帮我找评分低，很吵的酒店"],
    },
];

/// Whether the clause can hold a demand: it asks for something, or does nothing but describe.
fn describes_what_is_sought(s: &Statement) -> bool {
    let (words, classes) = (&s.words, s.words.classes);
    let run = words.run.clone();
    let asks = || run.clone().any(|at| asks_to_find(words, at) || words.is(at, classes.any_such));
    // 费用要八千 and 得几万吧 tell a price.
    let wishes = || run.clone().any(|at| words.role(at) == Role::Want && words.role(at + 1) != Role::Amount);
    let tells = |role| matches!(role, Role::Aspect | Role::Former | Role::Unsure) || Role::is_person(role);
    match s.frame.mood {
        Mood::Question => {
            asks()
                || s.passage.seeks
                    && words.role(run.start) == Role::Connective
                    && !words.has_role(run.clone(), Role::Interrogative)
        }
        Mood::Plain if words.is(run.start, classes.reason) => false,
        Mood::Plain if s.passage.seeks => {
            asks()
                || wishes()
                || !run
                    .clone()
                    .any(|at| tells(words.role(at)) || words.is_pointer(at) && words.role(at + 2) != Role::De)
        }
        // 我希望人均在100元以内
        Mood::Plain if s.passage.is_an_account && !words.has(run.clone(), classes.desire) => false,
        Mood::Plain => wishes() && run.clone().any(|at| words.attribute(at).is_some_and(|slot| slot.spec.requirement)),
        _ => false,
    }
}

/// Whether the words at `at` can be a demand: they describe what is asked for, are wished, or open their clause.
fn is_demanded(s: &Statement, at: usize) -> bool {
    let (words, run) = (&s.words, s.words.run.clone());
    let describes = |verb: usize| {
        words.verb(verb).is_some_and(|slot| slot.id == s.builtin().find) || words.has_role(at..run.end, Role::De)
    };
    let is_asked_for =
        |verb: usize| (asks_to_find(words, verb) || words.is(verb, words.classes.any_such)) && describes(verb);
    let opens = |role: Role| role.is_idle() || matches!(role, Role::Negator | Role::Can | Role::Copula);
    let is_described = words.has_role(at..run.end.saturating_sub(1), Role::De);
    let goes_on = s.passage.seeks && (words.skip(run.start, opens) >= at || is_described);
    (run.start..at).any(is_asked_for)
        || s.frame.mood == Mood::Plain && words.has_role(run.start..at, Role::Want)
        || goes_on && !(run.start..at).any(|verb| asks_to_find(words, verb))
}

fn demand<'p>(s: &Statement<'_, 'p>, run: Run) -> Draft<'p> {
    let words = &s.words;
    // 不要有花生, 不能太贵
    let is_between = |at: &usize| matches!(words.role(*at), Role::Want | Role::Can | Role::Adverb | Role::Copula);
    let denial = (words.run.start..run.start).rfind(|at| !is_between(at)).filter(|&at| words.role(at) == Role::Negator);
    let (start, is_own) = (denial.unwrap_or(run.start), words.role(run.start) == Role::Negator);
    let negated = denial.is_some() != is_own;
    let (slot, object) = (words.slot(s.builtin().require), Phrase::bare(run.start + usize::from(is_own)..run.end));
    Draft {
        negated,
        subject: Some(Person::Speaker),
        ..s.mention(slot, object, start..run.end, [Joint(REQUIRES), Said(start..run.end)])
    }
}

/// A question for anything that meets a figure or has a feature.
fn any_such<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let words = &s.words;
    let read = || {
        let start = s.frame.tokens.clone().find(|&at| words.is(at, words.classes.any_such))? + 1;
        let (end, _) = words.phrase_ends(start, false).into_iter().find(|&(end, _)| words.ends_at(end))?;
        let (thing, slot) = (words.phrases(start..end).pop()?, words.slot(s.builtin().find));
        let is_described = thing.modifiers().any(|at| words.role(at).is_value() || words.is(at, words.classes.offer))
            && !thing.head.is_empty()
            && !words.has_role(thing.head.clone(), Role::Speaker);
        let draft = s.mention(
            slot,
            thing.clone(),
            start..end,
            [Joint(WANTS), Joint(slot.spec.say.as_deref()?), Said(start..end)],
        );
        (is_described && s.frame.mood == Mood::Question).then_some(Draft { subject: Some(Person::Speaker), ..draft })
    };
    read().into_iter().collect()
}

/// A sum, a rating or a length of stay, with the attribute that it is of if one is named.
fn figure<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let words = &s.words;
    if !words.holds(s.frame.tokens.clone(), |role| role == Role::Amount || role == Role::Attribute)
        || !describes_what_is_sought(s)
    {
        return Vec::new();
    }
    let is_free = |at: usize| words.is(at, words.classes.free);
    let drafts = s.frame.tokens.clone().filter(|&at| words.role(at) == Role::Amount || is_free(at)).filter_map(|at| {
        let joins = |&at: &usize| {
            words.role(at).is_adverbial()
                || matches!(words.role(at), Role::Copula | Role::At | Role::Want | Role::Can)
                || words.is(at, words.classes.link)
        };
        let name = (words.run.start..at).rfind(|at| !joins(at));
        let after = at + 1 + usize::from(words.role(at + 1) == Role::De);
        // 价格 takes a sum, and no 6盒.
        let is_a_count = words.entity(at).is_some_and(|value| value.kind == EntityKind::Quantity)
            && !words.spells(at..at + 1, words.classes.rated);
        let fits =
            |slot: &&Slot| slot.spec.requirement && !(is_a_count && slot.spec.expects == Some(EntityKind::Money));
        let required = |at: usize| Some((at, words.attribute(at).filter(fits)?));
        if let Some((name, slot)) =
            name.and_then(required).or_else(|| required(after).filter(|_| !words.has_a_value(after)))
        {
            let line = [Joint(REQUIRES), Said(name..name + 1), Said(at..at + 1)];
            let draft = s.mention(slot, Phrase::bare(at..at + 1), name.min(at)..name.max(at) + 1, line);
            let attribute = Some(words.said(&(name..name + 1)));
            return (words.before(name) != Role::Negator).then_some(Draft {
                attribute,
                action: Some("be"),
                subject: Some(Person::Speaker),
                ..draft
            });
        }
        let value = words.entity(at).filter(|value| {
            !matches!(value.kind, EntityKind::Quantity)
                || words.run.len() == 1 && value.min() != value.max()
                || words.spells(at..at + 1, words.classes.rated)
        });
        let Some(value) = value else {
            return (is_free(at) && words.before(at) != Role::Negator && matches!(words.role(at + 1), Role::De))
                .then(|| demand(s, at..at + 1));
        };
        let is_alone = (words.run.start..at).all(|at| joins(&at)) && !s.thread.follows_a_fact;
        let verb = (at.saturating_sub(3).max(words.run.start)..at)
            .find(|&at| words.role(at) == Role::Can || words.is(at, words.classes.link) && words.role(at).is_verbal());
        let is_a_demand = value.min() != value.max()
            || value.kind == EntityKind::Quantity
            || words.role(at + 1) == Role::De
            || is_alone
            || verb.is_some();
        let is_another = name.is_some_and(|name| words.role(name) == Role::Attribute)
            || words.has_role(name.unwrap_or(at)..at, Role::Negator);
        (is_a_demand && !is_another && is_demanded(s, verb.unwrap_or(at)))
            .then(|| demand(s, verb.unwrap_or(at)..at + 1))
    });
    drafts.collect()
}

/// What the thing has or allows (提供早餐, 能防水), or a clause that is all description (不吵的).
fn feature<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let (words, frame) = (&s.words, s.frame);
    if !(s.passage.seeks || frame.mood == Mood::Question) || !describes_what_is_sought(s) {
        return Vec::new();
    }
    let is_have =
        |at: usize| words.role(at) == Role::Verb && words.verb(at).is_some_and(|slot| slot.id == s.builtin().have);
    let offers = |at: usize| {
        words.is(at, words.classes.offer) && !words.role(at + 1).is_person()
            || is_have(at)
            || words.before(at) == Role::Negator && words.role(at) == Role::UnlistedVerb && words.len(at) == 1
    };
    let is_plain = |at: usize| {
        let role = words.role(at);
        (role.is_nominal() && !(role == Role::Attribute && words.has_a_value(at))
            || role.is_verbal()
            || matches!(role, Role::Adjective | Role::Coordinator | Role::Amount))
            && !is_have(at)
            && !asks_to_find(words, at)
            && !words.is(at, words.classes.link)
    };
    let mut drafts = Drafts::new();
    let mut from = frame.tokens.start;
    for at in frame.tokens.clone() {
        let is_able = words.role(at) == Role::Can
            && words.role(at + 1).is_verbal()
            && (words.has_role(at..words.run.end, Role::De) || words.before(at) != Role::Noun);
        if at < from || !offers(at) && !is_able || words.before(at).is_person() {
            continue;
        }
        let end = (at + 1..words.run.end).find(|&at| !is_plain(at)).unwrap_or(words.run.end);
        let end = end - usize::from(words.role(end - 1) == Role::Coordinator);
        let is_whole = words.ends_at(end)
            || matches!(words.role(end), Role::De | Role::Attribute | Role::Coordinator | Role::Determiner)
            || is_have(end);
        if is_whole
            && is_demanded(s, at)
            && (2..=MAX_DEMAND_TOKENS).contains(&(end - at))
            && !words.is(end - 1, words.classes.offer)
            && !(words.role(end - 1) == Role::Verb
                && (words.len(end - 1) == 1 || !is_able && words.len(at) == 1 && !words.belongs(end - 1)))
            && !words.verb(at + 1).is_some_and(|slot| slot.spec.seeks)
        {
            drafts.push(demand(s, at..end));
            from = end;
        }
    }
    // 舒适型
    for at in frame
        .tokens
        .clone()
        .filter(|&at| {
            words.ends_in(at, words.classes.sort_ending) && !drafts.iter().any(|draft| draft.tokens.contains(&at))
        })
        .collect::<Vec<_>>()
    {
        let start = at - usize::from(words.len(at) == 1 && at > words.run.start);
        drafts.extend(
            (words.chars(&(start..at + 1)).len() > 2 && words.role(start) != Role::Determiner)
                .then(|| demand(s, start..at + 1)),
        );
    }
    let start = words.skip(words.run.start, |role| matches!(role, Role::Want | Role::Copula));
    let end = words.run.clone().rfind(|&at| !words.role(at).is_final()).unwrap_or(start);
    let is_a_description = words.role(end) == Role::De
        && start < end
        && end - start <= 4
        && (start..end).all(|at| {
            is_plain(at) && words.role(at) != Role::Amount || matches!(words.role(at), Role::Negator | Role::Adverb)
        });
    if drafts.is_empty()
        && is_a_description
        && frame.tokens.end == words.run.end
        && frame.mood == Mood::Plain
        && (s.thread.follows_a_fact || matches!(frame.predicate, Predicate::Bare))
    {
        drafts.push(demand(s, start..end));
    }
    drafts
}

/// The name of a dish may hold any word, so it runs to the end of its clause or to 这道菜.
fn dish<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let words = &s.words;
    let is_own =
        matches!(s.frame.subject, None | Some(Person::Speaker)) && s.frame.mood == Mood::Plain && s.passage.seeks;
    let drafts = s.frame.tokens.clone().filter(|_| is_own).filter_map(|verb| {
        let slot = words.verb(verb).filter(|slot| slot.takes(Object::Name) && words.len(verb) == 1)?;
        let wish = (words.run.start..verb).find(|&at| words.role(at) == Role::Want)?;
        let end = (verb + 1..words.run.end)
            .find(|&at| words.is_pointer(at) || words.role(at).is_final())
            .unwrap_or(words.run.end);
        let is_no_name = |role: Role| {
            role.is_person()
                || matches!(
                    role,
                    Role::De
                        | Role::Aspect
                        | Role::Negator
                        | Role::Want
                        | Role::Determiner
                        | Role::Interrogative
                        | Role::Attribute
                )
        };
        let is_a_name = (2..=MAX_DISH_CHARS).contains(&words.chars(&(verb + 1..end)).len())
            && !words.holds(verb + 1..end, is_no_name)
            && !words.is(verb + 1, words.classes.complement);
        let is_wished = !words.has_role(words.run.start..verb, Role::Negator) && words.before(verb) != Role::De;
        let draft = s.mention(slot, Phrase::bare(verb + 1..end), verb..end, [Said(wish..wish + 1), Said(verb..end)]);
        (is_a_name && is_wished).then_some(Draft { subject: Some(Person::Speaker), ..draft })
    });
    drafts.collect()
}

/// The name that ends a description too long to be read as one phrase.
fn thing<'p>(s: &Statement<'_, 'p>) -> Drafts<'p> {
    let is_meant = s.passage.seeks
        && matches!(s.frame.mood, Mood::Plain | Mood::Question)
        && matches!(s.frame.subject, None | Some(Person::Speaker | Person::Addressee));
    let drafts = s
        .frame
        .tokens
        .clone()
        .filter(|&at| is_meant && asks_to_find(&s.words, at) && s.words.is_article(at + 1))
        .filter_map(|verb| {
            let (words, slot) = (&s.passage.words, s.words.verb(verb)?);
            let head = head_after(words, verb + 2)?;
            let say = slot.spec.say.as_deref().map_or(Said(verb..verb + 1), Joint);
            let draft = s.mention(slot, Phrase::bare(head.clone()), verb..verb + 1, [Joint(WANTS), say, Said(head)]);
            (slot.spec.say.as_deref() != Some(WANTS)).then_some(Draft { subject: Some(Person::Speaker), ..draft })
        });
    drafts.collect()
}

/// The first nouns after 的 that end a clause or stand before a verb, within the sentence.
fn head_after(words: &Words, start: usize) -> Option<Run> {
    let goes_on = |&at: &usize| match words.role(at) {
        Role::Mark => !matches!(words.folded(at), "。" | "?" | "!" | "\n"),
        role => {
            !role.is_person() && !matches!(role, Role::End | Role::Particle | Role::Please) && !asks_to_find(words, at)
                || words.before(at) == Role::Verb
        }
    };
    (start..start + MAX_DESCRIPTION_TOKENS).take_while(goes_on).filter(|&at| words.role(at) == Role::De).find_map(
        |de| {
            let end = words.skip(de + 1, |role| matches!(role, Role::Noun | Role::Adjective));
            let is_last = words.role(end).is_edge() || words.role(end).is_verbal() && words.role(end + 1).is_edge();
            (end > de + 1 && is_last && words.before(end) == Role::Noun).then_some(de + 1..end)
        },
    )
}
