//! Words with a second sense. A rule is named for the sense that it finds.

use super::Recast;
use crate::parse::grammar::Role::*;
use crate::parse::token::Pos;

pub(super) const RULES: &[Recast] = &[
    Recast {
        name: "besides",
        from: &[Noun],
        to: Adverb,
        applies: |w, c| w.is(0, c.except),
        examples: ["除了猫我还喜欢狗", "我喜欢狗"],
    },
    Recast {
        name: "copula.formal",
        from: &[Benefit],
        to: Copula,
        applies: |w, c| {
            w.is(0, c.copula) && (w.role(-1).is_nominal() && !w.role(1).is_person() || w.role(1).is_value())
        },
        examples: ["编号为A7", "为我订票"],
    },
    Recast {
        name: "copula.stressed",
        from: &[Adverb, Connective],
        to: Copula,
        applies: |w, c| {
            w.is(0, c.stressed_copula) && (w.is(1, c.indefinite) || w.role(0) == Connective && w.role(-1) == Speaker)
        },
        examples: ["我就是个运营", "我就是想退货"],
    },
    Recast {
        name: "causative.demand",
        from: &[Want],
        to: Causative,
        applies: |w, _| {
            w.verb(0).is_some()
                && w.len(0) == 1
                && w.role(1) == Speaker
                && matches!(w.role(2), Verb | UnlistedVerb | Term)
        },
        examples: ["婆婆却要我辞职", "我要我的快递"],
    },
    Recast {
        name: "want.only",
        from: &[Conditional],
        to: Want,
        applies: |w, _| {
            let is_a_description = |de: isize| w.role(de) == De && w.role(de + 1).is_edge();
            w.verb(0).is_some() && (2..=4).any(is_a_description) && !w.role(1).is_person() && w.role(1) != Copula
        },
        examples: ["我只要红色的", "只要是红色的都行"],
    },
    Recast {
        name: "noun.post",
        from: &[Kin],
        to: Noun,
        applies: |w, c| w.is(-1, c.promoted),
        examples: ["去年升经理", "去年找经理"],
    },
    Recast {
        name: "determiner.formal",
        from: &[Can],
        to: Determiner,
        applies: |w, c| w.is(0, c.demonstrative) && w.role(-1).is_edge() && (w.role(1) == Noun || w.is(1, c.outsider)),
        examples: ["该网店不发货", "该吃药了"],
    },
    Recast {
        name: "determiner.counting",
        from: &[Adverb],
        to: Determiner,
        applies: |w, _| {
            matches!(w.pos(0), Pos::Entity(..)) && matches!(w.role(-1), Verb | Want | Aspect) && w.role(1) == Noun
        },
        examples: ["买一块手表", "我们一块去"],
    },
    Recast {
        name: "favour.escort",
        from: &[Verb, UnlistedVerb],
        to: Benefit,
        applies: |w, c| {
            w.is(0, c.escort)
                && (w.role(-1).is_edge() || matches!(w.role(-1), Please | Addressee | Kin | Time))
                && w.role(1) == Speaker
                && matches!(w.role(2), Disposal | Verb)
        },
        examples: ["带我复习导数", "带我妈去体检"],
    },
    Recast {
        name: "determiner.measure",
        from: &[Adverb, Former],
        to: Determiner,
        applies: |w, c| {
            w.is(0, c.measure)
                && (matches!(w.role(-1), Verb | UnlistedVerb) || w.role(-1) == Aspect && w.role(-2).is_verbal())
                && (w.role(1).is_nominal() || w.role(1) == Adjective)
        },
        examples: ["我养了只柯基", "我只喝温水"],
    },
    Recast {
        name: "determiner.handful",
        from: &[Disposal],
        to: Determiner,
        applies: |w, c| {
            let follows_a_verb = w.role(-1) == Verb || w.role(-1) == Aspect && w.role(-2) == Verb;
            w.is(0, c.measure) && follows_a_verb && w.role(1).is_nominal() && w.role(2).is_edge()
        },
        examples: ["我买了把吉他", "吃完了把碗洗了"],
    },
    Recast {
        name: "adverb.newly",
        from: &[Adjective],
        to: Adverb,
        applies: |w, c| w.is(0, c.as_it_stands) && w.role(1) == Verb && w.role(2) == Aspect && !w.role(-1).counts(),
        examples: ["我新买了个加湿器", "我有个新加湿器"],
    },
    Recast {
        name: "connective.but",
        from: &[Can],
        to: Connective,
        applies: |w, _| w.len(0) == 1 && w.verb(0).is_none() && w.role(-1).is_edge() && w.role(1) == Speaker,
        examples: ["可我没收到货", "可退货"],
    },
    Recast {
        name: "particle.misspelt",
        from: &[Noun, UnlistedVerb],
        to: Particle,
        applies: |w, c| w.is(0, c.misspelt_particle) && w.role(1).is_edge(),
        examples: ["我喜欢吃鱼阿", "我喜欢阿杜"],
    },
    Recast {
        name: "particle.after_chat",
        from: &[De],
        to: Particle,
        applies: |w, _| w.role(-1) == Chat && w.role(-2).is_edge() && w.role(1).is_person(),
        examples: ["是这样的我住杭州", "是这样的人"],
    },
    Recast {
        name: "aspect.cheerful",
        from: &[Particle],
        to: Aspect,
        applies: |w, c| {
            let has_happened = w.role(-1) == Verb && w.verb(-1).is_some_and(|slot| !slot.spec.stative);
            w.is(0, c.done) && (has_happened || w.is(-1, c.happening) || w.role(-1) == Amount && w.role(-2) == Aspect)
        },
        examples: ["我辞职啦", "我是学生啦"],
    },
    Recast {
        name: "disposal.then",
        from: &[Determiner],
        to: Disposal,
        applies: |w, c| w.is(0, c.then_take) && w.role(-1).is_edge(),
        examples: ["那把价格改一下", "我要买那把吉他"],
    },
    Recast {
        name: "noun.upon",
        from: &[Verb],
        to: Noun,
        applies: |w, c| {
            w.is(0, c.upon)
                && matches!(w.role(-1), Noun | Place)
                && !w.role(1).is_nominal()
                && !matches!(w.role(1), Determiner | Amount)
        },
        examples: ["阳台上种了薄荷", "儿子上三年级"],
    },
    Recast {
        name: "noun.result",
        from: &[Connective],
        to: Noun,
        applies: |w, c| w.is(0, c.authority) && (w.role(-1).is_verbal() || w.role(-1) == De),
        examples: ["查一下化验的结果", "我去了，结果没开门"],
    },
    Recast {
        name: "noun.plan",
        from: &[Want, Opinion, Causative],
        to: Noun,
        applies: |w, c| {
            w.len(0) > 1 && w.role(-1) == De && (w.role(1).is_edge() || w.role(1) == Copula)
                || w.is(0, c.vague) && w.role(-1) == Term && w.role(1).is_edge()
        },
        examples: ["取消去日本的计划", "我计划去日本"],
    },
    Recast {
        name: "noun.tagged_adverb",
        from: &[Adverb],
        to: Noun,
        applies: |w, _| {
            w.pos(0) == Pos::Adverb
                && w.tokens[w.at].word.is_none()
                && (w.role(-1).is_verbal() || w.role(-1).is_nominal() || w.role(-1) == De)
                && w.role(1).is_edge()
        },
        examples: ["我不走高速", "它在高速旋转"],
    },
    Recast {
        name: "adjective.tagged_adverb",
        from: &[Adverb],
        to: Adjective,
        applies: |w, _| {
            w.pos(0) == Pos::Adverb
                && w.tokens[w.at].word.is_none_or(|word| w.grammar.sense(word).role.is_none())
                && (w.role(1).is_final()
                    || w.role(1) == Mark
                    || matches!(w.role(1), Aspect | De) && w.role(2).is_edge())
        },
        examples: ["血压正常了", "正常吃饭"],
    },
    Recast {
        name: "noun.short",
        from: &[Verb, UnlistedVerb, Adjective],
        to: Noun,
        applies: |w, c| {
            let takes_no_object = w.role(1).is_edge()
                || matches!(w.role(1), Adverb | Want | Please | Negator)
                || w.role(1) == Benefit && !w.is(1, c.complement);
            w.len(0) == 1
                && (w.is(0, c.short_noun) && w.role(-1) == Verb && w.verb(0).is_some() && w.role(1).is_edge()
                    || w.is(0, c.noun_ending) && w.role(-1) == Noun && takes_no_object)
        },
        examples: ["我喜欢养花", "花了三百"],
    },
    Recast {
        name: "noun.not_a_call",
        from: &[Chat],
        to: Noun,
        applies: |w, _| w.len(0) == 1 && !w.role(-1).is_edge() && w.role(1).is_nominal(),
        examples: ["我每天喂猫", "喂，在吗"],
    },
    Recast {
        name: "adjective.praising",
        from: &[Chat],
        to: Adjective,
        applies: |w, _| w.role(1) == De && !w.role(-1).is_edge(),
        examples: ["找家评价不错的酒店", "不错，就它了"],
    },
    Recast {
        name: "adjective.old",
        from: &[Habit],
        to: Adjective,
        applies: |w, _| w.len(0) == 1 && matches!(w.role(-1), Determiner | Place | Verb) && w.role(1) == Noun,
        examples: ["我开的是一辆老捷达", "我老失眠"],
    },
    Recast {
        name: "adjective.best",
        from: &[Want],
        to: Adjective,
        applies: |w, _| w.role(1) == De && w.verb(0).is_none() && w.pos(0) == Pos::Adjective,
        examples: ["放最好的歌", "最好有早餐"],
    },
    Recast {
        name: "adverb.stressing",
        from: &[Connective],
        to: Adverb,
        applies: |w, _| w.len(0) == 1 && w.role(1) == Negator && w.role(-1).is_nominal(),
        examples: ["我对尘螨并不过敏", "买电脑并开发票"],
    },
    Recast {
        name: "adverb.emphatic",
        from: &[Can],
        to: Adverb,
        applies: |w, c| {
            w.len(0) == 1
                && !w.is(0, c.ability)
                && w.role(-1).is_person()
                && w.verb(1).is_some_and(|slot| slot.is_an_attitude())
        },
        examples: ["我可喜欢听相声了", "我可退货"],
    },
    Recast {
        name: "adverb.degree",
        from: &[Adjective],
        to: Adverb,
        applies: |w, c| {
            let is_graded = w.len(1) > 1 && (w.role(1) == Adjective || w.is(1, c.cue_feeling));
            w.is(0, c.exclaiming)
                && (is_graded || w.role(-1) == Aspect && matches!(w.role(1), Adjective | Term | Want | UnlistedVerb))
        },
        examples: ["我发烧了好难受", "我发烧好了"],
    },
    Recast {
        name: "adverb.result",
        from: &[Want],
        to: Adverb,
        applies: |w, c| w.is(0, c.so_that) && matches!((w.role(-1), w.role(1)), (Adjective | UnlistedVerb, Term)),
        examples: ["疼得睡不着", "我得吃药"],
    },
    Recast {
        name: "adverb.as_soon_as",
        from: &[Noun],
        to: Adverb,
        applies: |w, c| w.pos(0) == Pos::Numeral && w.len(0) == 1 && w.role(1).is_verbal() && w.is(2, c.then),
        examples: ["一起床就头晕", "起床就头晕"],
    },
    Recast {
        name: "adverb.occasion",
        from: &[Verb, UnlistedVerb],
        to: Adverb,
        applies: |w, c| w.role(-1) == Adverb && w.pos(-1) == Pos::Numeral && w.len(-1) == 1 && w.is(1, c.then),
        examples: ["一起床就头晕", "起床就头晕"],
    },
    Recast {
        name: "negator.wished",
        from: &[Chat],
        to: Negator,
        applies: |w, c| {
            w.is(0, c.or_else)
                && (matches!(w.role(-1), Want | Noun)
                    || w.role(2) == De && (w.role(1) == Adjective || w.role(1) != Verb && w.len(1) == 1))
        },
        examples: ["找家酒店，要不吵的", "要不换个便宜的"],
    },
    Recast {
        name: "negator.formal",
        from: &[Noun, UnlistedVerb, Adjective, Adverb],
        to: Negator,
        applies: |w, c| w.is(0, c.formal_negator) && matches!(w.role(1), Term | Attribute),
        examples: ["无发热", "来瓶无糖可乐"],
    },
    Recast {
        name: "negator.ceasing",
        from: &[Verb, UnlistedVerb, Noun, Adverb],
        to: Negator,
        applies: |w, c| w.is(0, c.ceases) && matches!(w.role(1), Verb | Term | Disposal),
        examples: ["我停止服用阿司匹林了", "停止扫地机器人"],
    },
    Recast {
        name: "chat.may_i_ask",
        from: &[Interrogative],
        to: Chat,
        applies: |w, c| {
            w.is(0, c.may_i_ask)
                && w.role(1) == Can
                && (w.role(2) == Disposal || (w.role(2), w.role(3)) == (Benefit, Speaker))
        },
        examples: ["请问能把大床房换成双床房吗", "请问能带宠物吗"],
    },
    Recast {
        name: "chat.vocative",
        from: &[Noun, Kin, Adjective],
        to: Chat,
        applies: |w, c| w.is(0, c.vocative) && w.role(-1).is_edge() && w.role(1) == Speaker && !w.is(1, c.reflexive),
        examples: ["兄弟我想退货", "我兄弟想退货"],
    },
    Recast {
        name: "chat.parting_call",
        from: &[Kin, Term, Noun],
        to: Chat,
        applies: |w, c| {
            let is_a_call = w.is(0, c.title) || w.is(0, c.vocative) || w.is(0, c.authority) && w.role(0) != Noun;
            is_a_call && w.is(-1, c.sigh) && w.role(1).is_edge()
        },
        examples: ["我有高血压啊医生", "我有高血压的医生"],
    },
    Recast {
        name: "chat.hesitant",
        from: &[Determiner],
        to: Chat,
        applies: |w, c| {
            let tells_of_oneself = matches!(w.role(2), Copula | At | About | Causative)
                || w.verb(2).is_some_and(|slot| slot.spec.single && slot.spec.stative);
            w.is(0, c.hesitation) && w.role(-1).is_edge() && w.role(1) == Speaker && tells_of_oneself
        },
        examples: ["那个我是护士", "那个我不要了"],
    },
    Recast {
        name: "de.playful",
        from: &[Particle],
        to: De,
        applies: |w, c| w.is(0, c.playful_de) && w.role(-1) == Speaker && w.role(1).is_nominal(),
        examples: ["我滴手机丢了", "我是护士滴"],
    },
    Recast {
        name: "chat.cry",
        from: &[Noun],
        to: Chat,
        applies: |w, c| {
            let follows_a_state = w.role(-1) == Term || (w.role(-2), w.role(-1)) == (Term, Aspect);
            w.is(0, c.typed_cry) && w.role(1).is_edge() && (follows_a_state || w.role(-1) == Particle)
        },
        examples: ["我头疼555", "我住555"],
    },
    Recast {
        name: "connective.besides",
        from: &[Coordinator],
        to: Connective,
        applies: |w, _| w.verb(0).is_some() && w.role(-1) == End && w.role(1) == Speaker,
        examples: ["还有我不吃辣", "老婆还有我都不吃辣"],
    },
    Recast {
        name: "chat.resigned",
        from: &[Negator],
        to: Chat,
        applies: |w, c| w.len(0) > 1 && w.role(1) == Want && w.is(1, c.resigned),
        examples: ["没办法只好取消", "我没办法吃辣"],
    },
    Recast {
        name: "former.state",
        from: &[Habit],
        to: Former,
        applies: |w, c| {
            w.is(0, c.setting)
                && (matches!(w.role(1), Copula | At)
                    || w.role(1) == Habit && w.is(1, c.steadily) && w.role(2) != Term
                    || w.role(1) == Verb && w.verb(1).is_some_and(|slot| slot.spec.single && slot.spec.stative))
        },
        examples: ["之前住上海", "之前买过一台"],
    },
    Recast {
        name: "habit.season",
        from: &[Noun],
        to: Habit,
        applies: |w, _| {
            w.pos(0) == Pos::TimeWord
                && (w.role(-1).is_edge() || w.role(-1).is_person() || w.role(-1) == Habit)
                && !matches!(w.role(1), De | Noun | Coordinator | Copula)
                && !w.role(1).is_edge()
        },
        examples: ["冬天喜欢滑雪", "我喜欢冬天"],
    },
    Recast {
        name: "habit.occasion",
        from: &[Determiner],
        to: Habit,
        applies: |w, c| w.is(0, c.occasion) && matches!(w.role(1), Verb | Negator | Want),
        examples: ["这次想住民宿", "取消这次行程"],
    },
    Recast {
        name: "person.acting",
        from: &[Term],
        to: Kin,
        applies: |w, _| {
            w.opens_with_a_kind_of_person()
                && (w.role(1) == Say
                    || w.role(2) == Speaker && w.role(1) != Mark
                    || w.role(3) == Speaker && matches!(w.role(1), Negator | Habit | Adverb))
        },
        examples: ["护士给我打了一针", "程序员，我住杭州"],
    },
    Recast {
        name: "person.owned",
        from: &[Term],
        to: Kin,
        applies: |w, c| {
            let is_owned = (w.role(-2), w.role(-1)) == (Speaker, De) || w.role(-1) == Speaker && w.len(-1) > 1;
            is_owned && !w.is(-1, c.reflexive) && !w.is(-1, c.self_noun) && w.role(1) == Term && w.is_a_kind_of_person()
        },
        examples: ["我的律师离婚了", "我是律师"],
    },
    Recast {
        name: "person.any",
        from: &[Term],
        to: Stranger,
        applies: |w, c| {
            w.opens_with_a_kind_of_person() && ((w.role(1), w.role(2)) == (Negator, Can) || w.is(1, c.total))
        },
        examples: ["孕妇不能吃布洛芬", "我是孕妇"],
    },
    Recast {
        name: "person.reader",
        from: &[Noun],
        to: Addressee,
        applies: |w, c| w.is(0, c.customer) && w.role(-1).is_edge() && w.role(1) != Noun,
        examples: ["用户喜欢红色", "我是新来的用户"],
    },
    Recast {
        name: "person.self",
        from: &[Noun],
        to: Speaker,
        applies: |w, c| {
            w.is(0, c.self_noun) && w.role(-1).is_edge() && matches!(w.role(1), At | Verb) && w.role(2) == Place
        },
        examples: ["人在北京", "人在做天在看"],
    },
    Recast {
        name: "person.pet",
        from: &[Noun, UnlistedVerb, Adjective],
        to: Kin,
        applies: |w, c| w.is(0, c.pet) && (w.role(-1) == Speaker || (w.role(-2), w.role(-1)) == (Speaker, De)),
        examples: ["我家狗三岁了", "我喜欢狗"],
    },
    Recast {
        name: "verb.repay",
        from: &[Adverb],
        to: Verb,
        applies: |w, c| {
            w.verb(0).is_some()
                && (matches!(w.role(1), Attribute | Aspect)
                    || w.role(-1) == Negator && w.role(1).is_edge()
                    || w.role(1) == Noun && w.is(1, c.belonging))
        },
        examples: ["我要还房贷", "我还想买书"],
    },
    Recast {
        name: "verb.order",
        from: &[Determiner],
        to: Verb,
        applies: |w, _| w.verb(0).is_some() && matches!(w.role(-1), Speaker | Want | Habit | Please),
        examples: ["帮我点杯咖啡", "买点水果"],
    },
    Recast {
        name: "verb.remain",
        from: &[Coordinator],
        to: Verb,
        applies: |w, c| {
            w.verb(0).is_some()
                && (w.is(-1, c.locative)
                    || w.role(-1).is_person() && w.role(-2).is_edge() && !w.role(1).is_person()
                    || matches!(w.role(-1), Mark | Connective) && w.role(1) == Term && w.role(2).is_edge())
                && w.role(1) != Determiner
        },
        examples: ["冰箱里还有鸡蛋", "买牛奶还有鸡蛋"],
    },
    Recast {
        name: "verb.raise",
        from: &[Say],
        to: Verb,
        applies: |w, _| w.verb(0).is_some() && w.role(1) == Amount,
        examples: ["预算提到五万", "他提到过你"],
    },
    Recast {
        name: "verb.hire",
        from: &[Please],
        to: UnlistedVerb,
        applies: |w, _| {
            w.len(0) == 1
                && (w.role(1) == Aspect
                    || matches!(w.role(1), Amount | Determiner | Term)
                        && matches!(w.role(-1), Want | Speaker | Negator))
        },
        examples: ["我请了律师", "请关灯"],
    },
];
