//! Says why a call to Redis failed, with no key or value in the message.

use redis::RedisError;

use super::connection::LOGIN_REFUSED;
use crate::{Error, ErrorKind};

const MAX_WORDS: usize = 40;

pub(super) fn unavailable(cause: &RedisError) -> Error {
    let cause = match cause.code() {
        Some("MOVED") => "a node sent the call elsewhere; for a cluster, write redis+cluster://".to_owned(),
        Some(code) => format!("the server answered {code} {}", own_words(cause.detail().unwrap_or_default())),
        // A cluster reports its nodes' failures as text alone.
        None if cause.to_string().contains(LOGIN_REFUSED) => LOGIN_REFUSED.to_owned(),
        None if cause.is_timeout() => "no answer within store_timeout".to_owned(),
        None if cause.kind() == redis::ErrorKind::Io => cause.to_string(),
        None => cause.category().to_owned(),
    };
    Error::new(ErrorKind::StoreUnavailable, format!("Redis: {}", cause.trim_end()))
}

/// A server's message, up to the point where it may start to repeat what it was sent.
fn own_words(message: &str) -> String {
    let message = message.split(", with args").next().unwrap_or_default();
    let words: Vec<&str> = message.split_whitespace().collect();
    let is_safe = |at: usize| {
        let word = words[at].trim_matches(['(', ')', ',', '.', ':', ';']);
        let names_command = words[at.saturating_sub(1)..words.len().min(at + 2)].contains(&"command");
        let word = if names_command { word.trim_matches(['\'', '`', '"']) } else { word };
        let is_prose = |part: &str| part.chars().all(|c| c.is_ascii_alphanumeric() || "_-@<>/|".contains(c));
        is_prose(word.strip_suffix("'t").or(word.strip_suffix("'s")).unwrap_or(word))
            || word.trim_start_matches('@').strip_prefix("user_script:").is_some_and(is_prose)
    };
    let safe = (0..words.len().min(MAX_WORDS)).take_while(|&at| is_safe(at)).count();
    words[..safe].iter().copied().chain((safe < words.len()).then_some("…")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(reply: &str) -> String {
        let reply = redis::parse_redis_value(format!("-{reply}\r\n").as_bytes());
        unavailable(&reply.and_then(redis::Value::extract_error).unwrap_err()).to_string()
    }

    #[test]
    fn the_cause_is_given() {
        for reply in [
            "ERR max number of clients reached",
            "ERR DB index is out of range",
            "READONLY You can't write against a read only replica.",
            "NOPERM User app has no permissions to run the 'eval' command",
            "ERR Error running script (call to f_1a): @user_script:5: Unknown Redis command called from Lua script",
        ] {
            assert_eq!(reported(reply), format!("Redis: the server answered {reply}"));
        }
    }

    #[test]
    fn keys_and_values_are_not() {
        for (reply, shown) in [
            ("ERR unknown command 'HGETALL', with args beginning with: 'lily'", "ERR unknown command 'HGETALL'"),
            ("NOPERM no permissions to access the 'lily' key", "NOPERM no permissions to access the …"),
            ("ERR refused HSET beiwang:record:1a state lily", "ERR refused HSET …"),
            ("ERR bad value 用户对花生过敏", "ERR bad value …"),
        ] {
            assert_eq!(reported(reply), format!("Redis: the server answered {shown}"));
        }
    }
}
