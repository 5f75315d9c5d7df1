//! Numbers as people write them: 38,500, 叁仟陆佰, 两千三, 1.5w, 三四, 二十几万, 三千多.

use super::Text;

/// More digits than this are not an amount, and would not be held exactly.
const MAX_DIGITS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Numeral {
    pub end: usize,
    /// The two differ in 三四, 十几 and 三千多.
    pub low: f64,
    pub high: f64,
    /// The multiplier that it ends in, which 三 borrows in 三到五万.
    pub scale: f64,
    /// Whether its last digit leaves its place unsaid, like the 三 of 两千三.
    pub elided: bool,
    /// Whether it has 多, 余, 来 or 几.
    pub rough: bool,
}

/// The value of a Han digit, everyday or financial.
pub(crate) fn han_digit(c: char) -> Option<u32> {
    Some(match c {
        '零' | '〇' => 0,
        '一' | '壹' => 1,
        '二' | '两' | '贰' => 2,
        '三' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陆' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}

/// The value of a digit in either script.
pub(crate) fn digit(c: char) -> Option<u32> {
    c.to_digit(10).or_else(|| han_digit(c))
}

/// The value of 十, 百, 千, 万 or 亿.
pub(crate) fn place(c: char) -> Option<f64> {
    Some(match c {
        '十' | '拾' => 1e1,
        '百' | '佰' => 1e2,
        '千' | '仟' => 1e3,
        '万' => 1e4,
        '亿' => 1e8,
        _ => return None,
    })
}

/// Whether a numeral can start with `c`.
pub(crate) fn opens(c: char) -> bool {
    digit(c).is_some() || matches!(c, '十' | '拾' | '几')
}

/// Up to eight digits of one script, read one by one as in 2018 and 二〇一八: their value and their end.
pub(crate) fn spelled(text: &Text, at: usize) -> Option<(u32, usize)> {
    let read = if text.char_at(at).is_ascii() { |c: char| c.to_digit(10) } else { han_digit };
    let digits = (at..at + 9).map_while(|at| read(text.char_at(at)));
    let (value, end) = digits.fold((0, at), |(value, end), digit| (value * 10 + digit, end + 1));
    (1..=8).contains(&(end - at)).then_some((value, end))
}

/// A whole number below 100, as in a date or on a clock (08, 二十三, 廿三, 零五), and its end.
pub(crate) fn small(text: &Text, at: usize) -> Option<(i8, usize)> {
    if text.char_at(at).is_ascii() {
        return spelled(text, at).filter(|(_, end)| end - at <= 2).map(|(value, end)| (value as i8, end));
    }
    let (tens, next) = match (text.char_at(at), text.char_at(at + 1)) {
        ('十', _) => (1, at + 1),
        ('廿', _) => (2, at + 1),
        (first, '十') => (han_digit(first)?, at + 2),
        ('零', second) if han_digit(second).is_some() => (0, at + 1),
        (first, _) => return Some((han_digit(first)? as i8, at + 1)),
    };
    let ones = han_digit(text.char_at(next)).filter(|&ones| ones > 0 && text.char_at(next) != '两');
    Some(((tens * 10 + ones.unwrap_or(0)) as i8, next + usize::from(ones.is_some())))
}

impl Numeral {
    /// The longest numeral that starts at `at` and ends by `limit`.
    pub fn read(text: &Text, at: usize, limit: usize) -> Option<Self> {
        if !opens(text.char_at(at)) {
            return None;
        }
        let mut reader = Reader { text, start: at, limit, sum: Sum { end: at, scale: 1.0, ..Sum::default() } };
        let mut settled = reader.sum;
        loop {
            match reader.advance() {
                Advance::Taken if reader.sum.digits.is_none() => settled = reader.sum,
                Advance::Taken => {}
                Advance::Ended => return reader.sum.close(at),
                Advance::Clashed => return settled.close(at),
            }
        }
    }

    pub fn exact(value: f64, end: usize) -> Self {
        Self { end, low: value, high: value, scale: 1.0, elided: false, rough: false }
    }
}

/// The lowest and the highest reading.
type Pair = [f64; 2];

fn add(a: Pair, b: Pair, times: f64) -> Pair {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

#[derive(Clone, Copy, Default)]
struct Sum {
    end: usize,
    /// What 万 and 亿 have closed, what 十, 百 and 千 have closed since, and the digits after that.
    total: Pair,
    section: Pair,
    digits: Option<Pair>,
    /// The last place named, and the last of 万 and 亿. Zero before the first.
    place: f64,
    myriad: f64,
    scale: f64,
    /// Whether the digits are units whatever came before: after 零, or when there are several.
    literal: bool,
    /// Whether only 万 or 亿 may follow: after 多 or a fraction.
    sealed: bool,
    rough: bool,
}

impl Sum {
    fn elided(&self) -> bool {
        self.digits.is_some() && self.place >= 100.0 && !self.literal
    }

    fn open_part(&self) -> Pair {
        add(self.section, self.digits.unwrap_or_default(), if self.elided() { self.place / 10.0 } else { 1.0 })
    }

    fn close(self, start: usize) -> Option<Numeral> {
        let [low, high] = add(self.total, self.open_part(), 1.0);
        let scale = if self.digits.is_some() && !self.elided() { 1.0 } else { self.scale };
        let numeral = Numeral { end: self.end, low, high, scale, elided: self.elided(), rough: self.rough };
        (self.end > start).then_some(numeral)
    }
}

enum Advance {
    Taken,
    Ended,
    /// The last digits belong to the next number, as 五 does in 三百五百.
    Clashed,
}

struct Reader<'a> {
    text: &'a Text<'a>,
    start: usize,
    limit: usize,
    sum: Sum,
}

impl Reader<'_> {
    fn char_at(&self, at: usize) -> char {
        if at < self.limit { self.text.char_at(at) } else { '\0' }
    }

    fn advance(&mut self) -> Advance {
        let at = self.sum.end;
        let (c, next) = (self.char_at(at), self.char_at(at + 1));
        let after_arabic = at > self.start && self.text.char_before(at).is_ascii_digit();
        if let Some(place) = place(c) {
            return self.multiply(place, at + 1);
        }
        let end = match c {
            'k' | 'w' if after_arabic && !next.is_ascii_lowercase() => {
                return self.multiply(if c == 'k' { 1e3 } else { 1e4 }, at + 1);
            }
            '个' if next == '亿' || next == 'w' && !self.char_at(at + 2).is_ascii_lowercase() => {
                return self.multiply(if next == '亿' { 1e8 } else { 1e4 }, at + 2);
            }
            ' ' if after_arabic && matches!(next, '万' | '亿') => Some(at + 1),
            _ if self.sum.sealed => None,
            '多' | '余' if next != '少' => self.exceed(after_arabic, true),
            '来' if "万个块元岁天年斤米分人".contains(next) => self.exceed(after_arabic, false),
            '点' if !after_arabic => self.han_fraction(),
            '几' => self.some(next),
            '0'..='9' => self.arabic(),
            _ => han_digit(c).and_then(|digit| self.han(digit, next)),
        };
        end.map_or(Advance::Ended, |end| {
            self.sum.end = end;
            Advance::Taken
        })
    }

    fn multiply(&mut self, place: f64, end: usize) -> Advance {
        let sum = &mut self.sum;
        if place >= 1e4 {
            let part = sum.open_part();
            if place > sum.myriad {
                sum.total = add([0.0; 2], add(sum.total, part, 1.0), place);
            } else if place < sum.myriad && part[1] > 0.0 {
                sum.total = add(sum.total, part, place);
            } else {
                return Advance::Clashed;
            }
            sum.scale = if sum.digits.is_none() { sum.scale * place } else { place };
            (sum.section, sum.myriad) = ([0.0; 2], place);
        } else {
            let bare_ten = (place == 10.0).then_some([1.0; 2]);
            let Some(digits) = sum.digits.or(bare_ten).filter(|_| !sum.sealed) else { return Advance::Ended };
            if sum.place > 0.0 && place >= sum.place {
                return Advance::Clashed;
            }
            (sum.section, sum.scale) = (add(sum.section, digits, place), place);
        }
        (sum.place, sum.digits, sum.literal, sum.end) = (place, None, false, end);
        Advance::Taken
    }

    fn han(&mut self, digit: u32, next: char) -> Option<usize> {
        let at = self.sum.end;
        let value = f64::from(digit);
        match self.sum.digits {
            // Neighbouring digits give a range, and so does 三五.
            Some([low, high]) => {
                let neighbour = value == low + 1.0 || (low, value) == (3.0, 5.0);
                (neighbour && low == high && low > 0.0 && !self.text.char_before(at).is_ascii()).then_some(())?;
                self.sum.digits = Some([low, value]);
            }
            None if digit == 0 && at > self.start => {
                (self.sum.place >= 100.0 && !self.sum.literal && opens(next)).then_some(())?;
                self.sum.literal = true;
            }
            // 两 never ends a longer number: 三千两个月 is two of them.
            None if self.char_at(at) == '两' && at > self.start && place(next).is_none() => return None,
            None => self.sum.digits = Some([value; 2]),
        }
        Some(at + 1)
    }

    fn some(&mut self, next: char) -> Option<usize> {
        let leads = self.sum.end == self.start;
        if self.sum.digits.is_some() || (leads && place(next).is_none()) {
            return None;
        }
        (self.sum.digits, self.sum.rough) = (Some([if leads { 2.0 } else { 1.0 }, 9.0]), true);
        Some(self.sum.end + 1)
    }

    /// 多 after a round number reaches up to the next one; 来 only blurs it.
    fn exceed(&mut self, after_arabic: bool, upwards: bool) -> Option<usize> {
        let step = match self.sum.digits {
            None => self.sum.place,
            Some(_) if self.sum.elided() => self.sum.place / 10.0,
            Some([value, _]) if after_arabic => [1e4, 1e3, 1e2, 1e1].into_iter().find(|step| value % step == 0.0)?,
            Some(_) => return None,
        };
        self.sum.section[1] += if upwards { step } else { 0.0 };
        (self.sum.sealed, self.sum.rough) = (true, true);
        Some(self.sum.end + 1)
    }

    fn han_fraction(&mut self) -> Option<usize> {
        let first = self.sum.end + 1;
        let (digits, end) = spelled(self.text, first).filter(|&(_, end)| end <= self.limit)?;
        // 三点二十 and 三点两个人 are on the clock.
        if self.char_at(first).is_ascii() || self.char_at(first) == '两' || self.char_at(end) == '十' {
            return None;
        }
        let fraction = f64::from(digits) / 10f64.powi((end - first) as i32);
        self.sum.digits = Some(add(self.sum.digits.unwrap_or_default(), [fraction; 2], 1.0));
        (self.sum.literal, self.sum.sealed) = (true, true);
        Some(end)
    }

    fn arabic(&mut self) -> Option<usize> {
        let at = self.sum.end;
        let run = |from: usize| (from..=from + MAX_DIGITS).take_while(|&at| self.char_at(at).is_ascii_digit()).count();
        let mut end = at + run(at);
        if end - at <= 3 {
            while end - at <= MAX_DIGITS && self.char_at(end) == ',' && run(end + 1) == 3 && self.groups(end) {
                end += 4;
            }
        }
        let decimals = if self.char_at(end) == '.' { run(end + 1) } else { 0 };
        end += decimals + usize::from(decimals > 0);
        let digits = self.text.chars()[at..end].iter().filter_map(|c| c.to_digit(10));
        let (value, count) =
            digits.fold((0.0, 0), |(value, count), digit| (value * 10.0 + f64::from(digit), count + 1));
        let value = value / 10f64.powi(decimals as i32);
        if count > MAX_DIGITS || self.sum.digits.is_some() || (at > self.start && value >= self.sum.place) {
            return None;
        }
        self.sum.digits = Some([value; 2]);
        self.sum.literal |= count > 1;
        Some(end)
    }

    /// A full-width comma parts a list (50，200元), unless what follows could not be a number of its own.
    fn groups(&self, comma: usize) -> bool {
        self.text.said(comma..comma + 1) == "," || self.char_at(comma + 1) == '0'
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Option<(f64, f64, String)> {
        let text = Text::new(source);
        let numeral = Numeral::read(&text, 0, text.len())?;
        Some((numeral.low, numeral.high, text.said(numeral.end..text.len()).to_owned()))
    }

    #[test]
    fn reads_every_way_of_writing_a_number() {
        for (source, value) in [
            ("38,500", 38_500.0),
            ("12，000", 12_000.0),
            ("１２.５", 12.5),
            ("十五", 15.0),
            ("一百零五", 105.0),
            ("一千零十", 1010.0),
            ("两千三", 2300.0),
            ("一万五", 15_000.0),
            ("1w5", 15_000.0),
            ("3万5000", 35_000.0),
            ("3k", 3000.0),
            ("1.5亿", 1.5e8),
            ("一亿两千万", 1.2e8),
            ("1万亿", 1e12),
            ("一百二十万零五千", 1_205_000.0),
            ("叁仟陆佰", 3600.0),
            ("三十七点五", 37.5),
            ("一点五万", 15_000.0),
        ] {
            assert_eq!(read(source), Some((value, value, String::new())), "{source}");
        }
    }

    #[test]
    fn reads_loose_numbers_as_ranges() {
        for (source, low, high) in [
            ("三四", 3.0, 4.0),
            ("一两千", 1000.0, 2000.0),
            ("十七八", 17.0, 18.0),
            ("二十几万", 210_000.0, 290_000.0),
            ("三千多", 3000.0, 4000.0),
            ("150多万", 1_500_000.0, 1_600_000.0),
            ("几百", 200.0, 900.0),
        ] {
            assert_eq!(read(source), Some((low, high, String::new())), "{source}");
        }
    }

    #[test]
    fn stops_where_the_next_word_starts() {
        for (source, value, rest) in [
            ("50，200", 50.0, "，200"),
            ("三百五百", 300.0, "五百"),
            ("三千两个月", 3000.0, "两个月"),
            ("三点二十", 3.0, "点二十"),
            ("23kg", 23.0, "kg"),
            ("一百多少", 100.0, "多少"),
        ] {
            assert_eq!(read(source), Some((value, value, rest.to_owned())), "{source}");
        }
        assert_eq!([read("几个"), read("万一"), read(&"9".repeat(40))], [None, None, None]);
    }
}
