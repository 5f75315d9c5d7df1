use once_cell::sync::Lazy;
use proptest::prelude::*;

use super::*;
use crate::lexicon::Source;

static LEXICON: Lazy<Lexicon> = Lazy::new(|| Lexicon::compile(&Source::gather(&Settings::default()).unwrap()).unwrap());
static DEFAULT: Lazy<Redactor> = Lazy::new(|| redactor(""));

fn redactor(privacy: &str) -> Redactor {
    let settings = toml::from_str(&format!("[privacy]\n{privacy}")).unwrap();
    Redactor::load(&LEXICON, &settings).unwrap()
}

fn redact(redactor: &Redactor, message: &str) -> String {
    redactor.redact(&LEXICON, message, Asked::default()).0.text.source().to_owned()
}

#[test]
fn without_exceptions_every_long_number_goes() {
    let strict = redactor("exceptions = false");
    for (message, redacted) in [
        ("预算150000元", "预算[号码]元"),
        ("预算1,500,000元", "预算[号码]元"),
        ("截止20270115", "截止[号码]"),
        ("生于1990-01-01", "生于[号码]"),
        ("合同HT2024-087", "合同[号码]"),
    ] {
        assert_eq!(redact(&DEFAULT, message), message);
        assert_eq!(redact(&strict, message), redacted);
    }
    assert_eq!(redact(&strict, "预算5000元"), "预算5000元");
}

#[test]
fn an_allowed_kind_lets_no_other_through() {
    let lenient = redactor(r#"allow = ["digits", "email"]"#);
    assert_eq!(redact(&lenient, "工号735102，邮箱735102@example.com"), "工号735102，邮箱735102@example.com");
    assert_eq!(redact(&lenient, "订单号13800138000"), "订单号[电话]");
    assert_eq!(redact(&lenient, "735102 13800138000"), "[电话]");
    assert_eq!(redact(&lenient, "密码735102"), "密码[密码]");
    assert_eq!(redact(&redactor(r#"allow = ["email"]"#), "735102@example.com"), "735102@example.com");
}

#[test]
fn an_allowed_label_keeps_only_its_own_number() {
    let shop = redactor(r#"allow_after = ["訂單號"]"#);
    assert_eq!(redact(&shop, "订单号是：20260000123456789，工号735102"), "订单号是：20260000123456789，工号[号码]");
    assert_eq!(redact(&shop, "订单号13800138000"), "订单号[电话]");
}

#[test]
fn a_blank_allowed_label_is_refused() {
    let settings = toml::from_str("privacy.allow_after = [' ']").unwrap();
    assert_eq!(Redactor::load(&LEXICON, &settings).unwrap_err().kind(), ErrorKind::InvalidSettings);
}

#[test]
fn a_long_secret_goes_whole() {
    assert_eq!(redact(&DEFAULT, &format!("密码是{}，记好", "ab!".repeat(500))), "密码是[密码]，记好");
    let block = "-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\nYXQgYWxs\n-----END PRIVATE KEY-----";
    assert_eq!(redact(&DEFAULT, block), "-----BEGIN PRIVATE KEY-----[密码]-----END PRIVATE KEY-----");
}

const PIECES: &[&str] = &[
    "138",
    "0013",
    "8000",
    "7",
    "2027",
    "01",
    "150000",
    "110101",
    "幺三八",
    "一",
    "①",
    " ",
    "-",
    ".",
    ",",
    ":",
    "@",
    "(",
    ")",
    "+",
    "\n",
    "\"",
    "x",
    "ab",
    "qq",
    "com",
    "at",
    "sk-",
    "密码",
    "key",
    "是",
    "指纹",
    "特征",
    "电话",
    "车牌",
    "门牌",
    "预算",
    "元",
    "京",
    "路",
    "号",
    "栋",
    "室",
    "小区",
    "[电话]",
    "[密码]",
    "[",
    "\u{200b}",
    "好",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn redacting_twice_changes_nothing(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
        let message = pieces.concat();
        let (once, pii) = DEFAULT.redact(&LEXICON, &message, Asked::default());
        prop_assert!(pii.iter().all(|pii| pii.span.start() < pii.span.end() && pii.span.end() <= message.chars().count()));
        let (twice, more) = DEFAULT.redact(&LEXICON, once.text.source(), Asked::default());
        prop_assert_eq!(twice.text.source(), once.text.source());
        prop_assert_eq!(twice.text.chars(), once.text.chars());
        prop_assert!(more.is_empty());
    }
}
