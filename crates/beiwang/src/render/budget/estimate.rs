//! Token counts without a tokenizer.

use serde::{Deserialize, Serialize};

/// Whose tokenizer an offline estimate follows. Each preset leans high, since a low count is a refused request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tokenizer {
    /// Above all the others, for a model that is not listed.
    #[default]
    Generic,
    /// Anthropic's Claude models.
    Claude,
    /// OpenAI's `o200k` models.
    OpenAi,
    /// DeepSeek's models.
    DeepSeek,
    /// Alibaba's Qwen models.
    Qwen,
}

impl Tokenizer {
    /// About how many tokens `text` takes.
    pub fn estimate(self, text: &str) -> usize {
        // In hundredths of a token.
        let (han, wide_punctuation, lower_case, capital) = match self {
            Self::Generic => (150, 300, 50, 150),
            Self::Claude => (135, 150, 40, 120),
            Self::OpenAi => (95, 100, 30, 80),
            Self::DeepSeek => (75, 100, 30, 80),
            Self::Qwen => (80, 100, 30, 80),
        };
        let cost = |c: char| match c {
            'a'..='z' | ' ' => lower_case,
            'A'..='Z' => capital,
            '\u{4e00}'..='\u{9fff}' => han,
            '\u{3000}'..='\u{3011}' | '！' | '（' | '）' | '，' | '：' | '；' | '？' | '“' | '”' => {
                wide_punctuation
            }
            _ => 100 * c.len_utf8(),
        };
        text.chars().map(cost).sum::<usize>().div_ceil(100)
    }
}

#[cfg(test)]
mod tests {
    use super::Tokenizer::*;

    #[test]
    fn each_kind_of_character_has_its_price() {
        let prices = ["", "预算", "code", "JSON", "5000", "，", "😂"].map(|text| Generic.estimate(text));
        assert_eq!(prices, [0, 3, 2, 6, 4, 3, 4]);
    }

    #[test]
    fn the_generic_estimate_is_above_every_preset() {
        for text in ["我的预算是5000元，用中文回答。", "Reply in English, NO code"] {
            for preset in [Claude, OpenAi, DeepSeek, Qwen] {
                assert!(preset.estimate(text) < Generic.estimate(text), "{preset:?}");
            }
        }
    }
}
