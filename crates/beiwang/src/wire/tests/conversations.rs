//! Random conversations, played request by request against each provider's rules.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::providers::{Provider, shown, signature};
use super::*;

#[derive(Clone, Debug)]
struct Exchange {
    words: usize,
    in_blocks: bool,
    breakpoint: bool,
    memorandum: bool,
    thinks: bool,
    /// The length of each tool result.
    rounds: Vec<usize>,
}

fn exchange() -> impl Strategy<Value = Exchange> {
    (1..150usize, any::<[bool; 4]>(), prop::collection::vec(1..120usize, 0..3)).prop_map(
        |(words, [in_blocks, breakpoint, memorandum, thinks], rounds)| Exchange {
            words,
            in_blocks,
            breakpoint,
            memorandum,
            thinks,
            rounds,
        },
    )
}

fn question(provider: Provider, exchange: &Exchange, breakpoint: bool) -> Value {
    let words = "问".repeat(exchange.words);
    match (provider, exchange.in_blocks) {
        (_, false) => user(words),
        (Provider::Responses, true) => user([json!({"type": "input_text", "text": words})]),
        (_, true) => user([if breakpoint { cached(&words) } else { text(&words) }]),
    }
}

/// The model's answer to `sent`, and the tool's `output` if it calls one.
fn answer(provider: Provider, sent: &[Value], thinks: bool, id: &str, output: Option<String>) -> Vec<Value> {
    let mut thought = Vec::from_iter(thinks.then(|| match provider {
        Provider::Responses => json!({"type": "reasoning", "for": id, "encrypted_content": "eA=="}),
        _ => json!({"type": "thinking", "thinking": "嗯", "signature": signature(sent)}),
    }));
    match (provider, output) {
        (Provider::Anthropic, None) => vec![assistant([thought, vec![text("答")]].concat())],
        (Provider::Anthropic, Some(output)) => {
            thought.push(json!({"type": "tool_use", "id": id, "name": "look", "input": {"q": 1}}));
            vec![assistant(thought), user([json!({"type": "tool_result", "tool_use_id": id, "content": output})])]
        }
        (Provider::Chat, None) => vec![assistant("答")],
        (Provider::Chat, Some(output)) => vec![
            json!({"role": "assistant", "reasoning_content": "嗯", "tool_calls": [{"id": id}]}),
            json!({"role": "tool", "tool_call_id": id, "content": output}),
        ],
        (Provider::Responses, None) => {
            thought.push(json!({"role": "assistant", "id": id, "content": [{"type": "output_text", "text": "答"}]}));
            thought
        }
        (Provider::Responses, Some(output)) => {
            thought.push(json!({"type": "function_call", "id": id, "call_id": id}));
            thought.push(json!({"type": "function_call_output", "call_id": id, "output": output}));
            thought
        }
    }
}

fn play(provider: Provider, rules: &Rules, room: usize, exchanges: &[Exchange]) {
    let mut history =
        Vec::from_iter((provider != Provider::Anthropic).then(|| json!({"role": "system", "content": "师"})));
    // What the last turn sent before its memorandum, and how many messages it had trimmed.
    let mut stable = (Vec::new(), 0);
    for (number, exchange) in exchanges.iter().enumerate() {
        let memorandum = exchange.memorandum.then(|| format!("备忘{number}"));
        let newest = history.len();
        history.push(question(provider, exchange, exchange.breakpoint));
        for (round, output) in exchange.rounds.iter().map(|&size| Some("果".repeat(size))).chain([None]).enumerate() {
            let mut body = json!({provider.field(): history, "tools": [{"name": "look"}]});
            if provider == Provider::Anthropic && !exchange.breakpoint {
                body["cache_control"] = json!({"type": "ephemeral"});
            }
            let (sent, trimmed) = match rewrite(
                &Request::read(Json(&body), crate::SignedThinking::Auto).unwrap(),
                memorandum.as_deref(),
                rules,
            ) {
                Ok((edit, trimmed)) => (edit.build(), trimmed),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::ContextOverflow);
                    assert!(round > 0 || exchange.words + 40 > room, "{error}");
                    history.truncate(newest);
                    break;
                }
            };
            provider.check(&sent);
            let bytes = sent.to_string();
            assert!(bytes.matches(['问', '答', '果']).count() <= room);
            assert_eq!(bytes.matches("备忘").count(), usize::from(exchange.memorandum));

            let sent = sent[provider.field()].as_array().unwrap();
            let open_round = history.len() - newest - 1;
            assert_eq!(sent[sent.len() - open_round..], history[newest + 1..]);
            let separate = exchange.memorandum && rules.placement == Placement::Separate;
            let before = shown(&sent[..sent.len() - open_round - 1 - usize::from(separate)]);
            assert!(trimmed != stable.1 || before.starts_with(&stable.0));
            stable = (before, trimmed);
            history.extend(answer(provider, sent, exchange.thinks, &format!("{number}-{round}"), output));
        }
        // An application marks its newest message only.
        if let Some(message) = history.get_mut(newest) {
            *message = question(provider, exchange, false);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn a_valid_request_stays_valid_at_any_budget(
        provider in prop::sample::select(&[Provider::Anthropic, Provider::Chat, Provider::Responses][..]),
        placement in prop::sample::select(&[Placement::Inline, Placement::Separate][..]),
        room in prop_oneof![0..300usize, 300..1500usize, Just(100_000)],
        exchanges in prop::collection::vec(exchange(), 1..10),
    ) {
        play(provider, &Rules { placement, ..with_room(room) }, room, &exchanges);
    }
}
