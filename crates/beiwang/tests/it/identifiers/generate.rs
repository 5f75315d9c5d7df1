//! Ten thousand made-up identifiers, in every spelling, inside ordinary sentences.

use beiwang::PiiKind;

const COUNT: usize = 10_000;

/// The sentences hold no digit and no Latin letter, so that any piece found is a leak.
const BEFORE: &[&str] = &[
    "",
    "你好，",
    "我对芒果过敏，",
    "帮我记一下 ",
    "我想买台电脑。",
    "對了，",
    "😂",
    "请用中文回答\n",
    "我叫王小明，",
];
const AFTER: &[&str] = &[
    "",
    "，谢谢",
    " 麻烦了",
    "有事找我",
    "。我喜欢喝奶茶",
    "打给我",
    "對嗎",
    "，不要生成代码",
    "\n帮我订机票",
    "你看看",
];
const UPPER: &str = "ABCDEFGHJKLMNPQRSTUVWXYZ";
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "0123456789";

/// SplitMix64, so that every run and platform sees the same identifiers.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % bound as u64) as usize
    }

    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn string(&mut self, alphabet: &str, least: usize, most: usize) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..self.between(least, most)).map(|_| self.pick(&alphabet)).collect()
    }

    fn digits(&mut self, least: usize, most: usize) -> String {
        self.string(DIGITS, least, most)
    }

    /// `plain` as it is, in groups of `widths`, full-width, dictated or with invisible marks.
    fn spell_number(&mut self, plain: &str, widths: &[usize]) -> String {
        let mut rest = plain;
        let mut groups = Vec::new();
        for &width in widths.iter().cycle() {
            let (group, after) = rest.split_at(width.min(rest.len()));
            groups.push(group);
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
        let grouped = groups.join(self.pick(&["", "", " ", "-", "\u{3000}", " - ", "\u{200b}"]));
        let dictate = |names: &str| {
            let name = |c: char| c.to_digit(10).and_then(|digit| names.chars().nth(digit as usize)).unwrap_or(c);
            grouped.chars().map(name).collect()
        };
        match self.below(8) {
            0 => dictate("零幺二三四五六七八九"),
            1 => dictate("〇一二三四五六七八九"),
            2 => dictate("零壹貳叁肆伍陸柒捌玖"),
            3 => plain.chars().flat_map(|c| [' ', c]).skip(1).collect(),
            _ => self.spell(&grouped),
        }
    }

    /// `plain` as it is, or full-width.
    fn spell(&mut self, plain: &str) -> String {
        let widen = |c: char| char::from_u32(c as u32 + 0xfee0).filter(|_| c.is_ascii_graphic()).unwrap_or(c);
        if self.below(4) == 0 { plain.chars().map(widen).collect() } else { plain.to_owned() }
    }

    /// A label, which is empty where the form is enough, and an identifier. Checksums are left to chance.
    fn identifier(&mut self, kind: PiiKind) -> (&'static str, String) {
        let (labels, plain, widths): (&[&str], String, &[usize]) = match kind {
            PiiKind::IdCard => {
                let region = format!("{}{}", self.pick(&["11", "31", "44", "51", "65"]), self.digits(4, 4));
                let born = format!("{}{:02}{:02}", self.between(40, 99), self.between(1, 12), self.between(1, 28));
                let (serial, check) = (self.digits(3, 3), self.string("0123456789Xx", 1, 1));
                let (old, new) = (format!("{region}{born}{serial}"), format!("{region}19{born}{serial}{check}"));
                (&["", "我身份证号是", "身份證："], if self.below(5) == 0 { old } else { new }, &[6, 8, 4])
            }
            PiiKind::BankCard => (&["", "卡号", "退到这张卡 "], format!("62{}", self.digits(14, 17)), &[4]),
            PiiKind::Phone => {
                let mobile = format!("1{}{}", self.between(3, 9), self.digits(9, 9));
                match self.below(4) {
                    0 => (&["", "座机"], format!("0{}{}", self.between(10, 29), self.digits(8, 8)), &[3, 8]),
                    1 => (&["", "电话"], format!("+86{mobile}"), &[3, 3, 4, 4]),
                    _ => (&["", "我手机号", "联系", "電話："], mobile, &[3, 4, 4]),
                }
            }
            PiiKind::Digits => (&["我工号", "订单号是", "加我QQ ", "学号："], self.digits(6, 13), &[3, 4]),
            _ => {
                let (labels, plain) = self.lettered(kind);
                return (self.pick(labels), self.spell(&plain));
            }
        };
        (self.pick(labels), self.spell_number(&plain, widths))
    }

    fn lettered(&mut self, kind: PiiKind) -> (&'static [&'static str], String) {
        match kind {
            PiiKind::Email => {
                let name = [self.string(LOWER, 3, 8), self.string("._-", 0, 1), self.digits(1, 7)].concat();
                let host = self.pick(&["@example.com", "@mail.example.org", " @ example.cn", "艾特example点com"]);
                (&["", "邮箱是", "发到"], name + host)
            }
            PiiKind::Password => match self.below(3) {
                0 => (&["验证码", "验证码是", "支付密碼", "取件码："], self.digits(4, 6)),
                1 => (
                    &["", "密钥是", "用这个调 "],
                    format!("sk-{}", self.string(&[LOWER, UPPER, DIGITS].concat(), 20, 48)),
                ),
                _ => {
                    let parts = [self.string(UPPER, 1, 2), self.string(LOWER, 3, 6), self.string("@#$%!_*", 0, 2)];
                    (&["密码是", "密码：", "我把密码改成了", "登录口令 "], parts.concat() + &self.digits(1, 4))
                }
            },
            PiiKind::Passport => {
                let letters = self.string("GEDSPKHMC", 1, 1) + &self.string(UPPER, 0, 1);
                (&["", "护照号", "港澳通行证是"], letters + &self.digits(7, 9))
            }
            PiiKind::Plate => {
                let head = [self.string("京沪粤浙川新", 1, 1), self.string("ABCDEF", 1, 1), self.string("· ", 0, 1)];
                let serial = [self.string("DF", 0, 1), self.digits(2, 2), self.string("0123456789XK", 1, 1)];
                (&["", "车牌", "我的车是"], head.concat() + &serial.concat() + &self.digits(2, 2))
            }
            PiiKind::Address => {
                let (number, building) = (self.between(1, 999), self.between(1, 40));
                let room = format!("{}0{}", self.between(1, 30), self.between(1, 9));
                let address = match self.below(4) {
                    0 => format!("示例路{number}号{building}幢2单元{room}室"),
                    1 => format!("虚构花园{building}栋{room}"),
                    2 => format!("範例街{number}號{building}樓"),
                    _ => format!("样板路{number}弄{building}号{room}室"),
                };
                (&["", "寄到", "我住在杭州市西湖区", "地址："], address)
            }
            _ => {
                let vector = (0..4).map(|_| format!("{}0.{}", self.string("-", 0, 1), self.digits(3, 5)));
                let vector = vector.collect::<Vec<_>>().join(", ");
                let code = format!("FP-{}{}", self.string("abcdef0123456789", 10, 16), self.digits(1, 1));
                (&["指纹特征码是", "人脸特征数据：", "声纹模板 "], if self.below(2) == 0 { vector } else { code })
            }
        }
    }
}

pub struct Case {
    pub kind: PiiKind,
    pub identifier: String,
    pub message: String,
}

pub fn cases() -> impl Iterator<Item = Case> {
    use PiiKind::*;
    let kinds = [IdCard, BankCard, Phone, Email, Password, Passport, Plate, Address, Biometric, Digits];
    let mut random = Random(20_261_225);
    kinds.into_iter().cycle().take(COUNT).map(move |kind| {
        let (label, identifier) = random.identifier(kind);
        let message = [random.pick(BEFORE), label, &identifier, random.pick(AFTER)].concat();
        Case { kind, identifier, message }
    })
}
