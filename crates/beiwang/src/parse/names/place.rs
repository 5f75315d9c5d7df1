//! Rooms, regions and landmarks.

use super::Reader;
use crate::parse::token::Pos;

/// Province, city, district and town.
const MOST_LEVELS: usize = 4;

impl Reader<'_> {
    /// The end of the place that starts with token `index`. 北京朝阳区 is one place, 北京上海 two.
    pub(super) fn place(&self, index: usize) -> Option<usize> {
        let start = self.tokens[index].start;
        if self.tokens[index].is(self.is.room) || self.tokens[index].is(self.is.room_or_word) && self.has_device(index)
        {
            return Some(self.tokens[index].end);
        }
        let mut end = self.region(index, || self.follows(start, self.is.before_place))?;
        for _ in 1..MOST_LEVELS {
            let Some(next) = self.boundary(index, end).filter(|&next| next < self.tokens.len()) else { break };
            let encloses = self.hits.ending(end, self.is.province).is_some() || self.ends_with_suffix(end);
            let is_province = self.tokens[next].is(self.is.province);
            match self.region(next, || true) {
                Some(inner) if !is_province && (encloses || self.ends_with_suffix(inner)) => end = inner,
                _ => break,
            }
        }
        Some(end)
    }

    /// Whether a device follows token `index`, which makes a room of the 餐厅 in 餐厅的灯.
    fn has_device(&self, index: usize) -> bool {
        let next = self.tokens[index + 1..].iter().take(3).find(|token| !token.is(self.is.room_link));
        next.and_then(|token| token.word).is_some_and(|word| word.is_any(self.devices))
    }

    /// The end of one region or landmark, with its suffix.
    fn region(&self, index: usize, expected: impl Fn() -> bool) -> Option<usize> {
        let (is, token) = (self.is, &self.tokens[index]);
        let listed = self.hits.at(token.start).iter().find_map(|hit| {
            let sure = hit.word.is(is.region) || hit.word.is(is.province);
            if !sure && !hit.word.is(is.region_or_word) {
                return None;
            }
            let suffixed = |class| self.whole_at(index, hit.end, class);
            // The dictionary has 湖南人 and 德国总理 as one word.
            let bearer = self
                .hits
                .exact(hit.end, token.end)
                .is_some_and(|word| word.is(is.name_label) || word.is(is.person_title));
            let native = bearer || token.end == hit.end + 1 && self.text.char_at(hit.end) == '人';
            let bare =
                || (native || self.boundary(index, hit.end).is_some() && (sure || expected())).then_some(hit.end);
            suffixed(is.region_suffix).or_else(|| suffixed(is.landmark_suffix)).or_else(bare)
        });
        // The dictionary's tag also marks 东西 and 美丽富饶, so it counts only with a suffix.
        let tagged = || token.pos == Pos::PlaceTag && token.len() > 2 && self.ends_with_suffix(token.end);
        listed.or_else(|| tagged().then_some(token.end))
    }

    pub(super) fn ends_with_suffix(&self, end: usize) -> bool {
        [self.is.region_suffix, self.is.landmark_suffix].iter().any(|&class| self.hits.ending(end, class).is_some())
    }
}
