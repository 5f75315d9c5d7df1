//! Rewrites a fact that is already known: with corrected values, or about another subject or thing.

use crate::model::{Entity, EntityKind, Fact, Grain, Piece, REMIND, Value, Wording};
use crate::parse::completed;
use crate::render::joints::{CALLED_OFF, CHANGED_TO, ITS_REMINDER, TAKES};
use crate::text::Text;
use crate::text::numeral::Numeral;

impl Fact {
    /// This fact after `correction`: each new value stands in for the old one of its kind.
    pub(crate) fn amended(&self, correction: &Self) -> Self {
        let mut fact = Self { span: correction.span, rule: correction.rule.clone(), ..self.clone() };
        // 把周二的课改到周四 names the old value too, and the new one last.
        let is_last_of_kind = |index: &usize| {
            correction.values[index + 1..].iter().all(|later| later.kind != correction.values[*index].kind)
        };
        let mut reworded = !correction.values.is_empty();
        for new in (0..correction.values.len()).filter(is_last_of_kind).map(|index| &correction.values[index]) {
            match fact.values.iter().rposition(|old| old.measures_like(new)) {
                Some(index) => {
                    let new = completed(new, &fact.values[index]);
                    let old = std::mem::replace(&mut fact.values[index], new.clone());
                    let in_object = fact.object().is_some_and(|object| object.contains(old.text()));
                    // A birthday is written as it was typed.
                    let is_settled =
                        new.period().is_some_and(|it| !it.relative || it.phrasing.unnamed == Some(Grain::Year));
                    let retyped = fact.wording.retyped(&old.text, &new.text).filter(|_| in_object && is_settled);
                    reworded &= fact.wording.has(Piece::Value(index))
                        || in_object && fact.wording.has(Piece::Object)
                        || retyped.is_some();
                    fact.wording = retyped.unwrap_or(fact.wording);
                    fact.object = fact.object.map(|object| object.replacen(&*old.text, &new.text, 1).into());
                }
                // 三箱牛奶 must not gain the 两盒 of 换成两盒酸奶.
                None if new.kind == EntityKind::Quantity && self.values.iter().any(|old| old.kind == new.kind) => {
                    fact.values.retain(|old| old.kind != new.kind);
                    fact.values.push(new.clone());
                    reworded = false;
                }
                None => {
                    fact.wording = fact.wording.words(" ").value(fact.values.len());
                    fact.values.push(new.clone());
                }
            }
        }
        if !reworded || !fact.fits() {
            if self.item.is_empty() {
                fact.object = correction.object.clone();
            } else if correction.values.is_empty() {
                // The thing itself was swapped for another.
                (fact.action, fact.values) = (correction.action.clone(), Vec::new());
            }
            fact.wording = fact.worded_like(correction);
        }
        fact
    }

    /// The wording of `other`, with places only for the parts that this fact has too.
    fn worded_like(&self, other: &Self) -> Wording {
        let mut wording = Wording::about(other.wording.opening());
        for piece in other.wording.pieces() {
            let Piece::Value(index) = piece else {
                wording.push(if piece == Piece::Object { Piece::Words(other.object().unwrap_or("")) } else { piece });
                continue;
            };
            let Some(value) = other.values.get(index) else { continue };
            let mut words = crate::Str::default();
            value.write_absolute(&mut words);
            wording.push(self.values.iter().position(|own| own == value).map_or(Piece::Words(&words), Piece::Value));
        }
        wording
    }

    /// The number of a correction that gives no unit: 改成6000.
    pub(crate) fn bare_number(&self) -> Option<f64> {
        let said = Text::new(self.object.as_deref().filter(|_| self.values.is_empty())?);
        Numeral::read(&said, 0, said.len()).filter(|n| n.end == said.len() && n.low == n.high).map(|n| n.low)
    }

    /// This fact with the bare number of `correction` in its one amount of that order of size.
    pub(crate) fn renumbered(&self, correction: &Self) -> Option<Self> {
        let (number, digits) = (correction.bare_number()?, correction.object()?);
        let mut amounts = self.values.iter().filter_map(|old| old.renumbered(number, digits));
        let amount = amounts.next().filter(|_| amounts.next().is_none())?;
        Some(self.amended(&Self { values: vec![amount], ..correction.clone() }))
    }

    /// This fact with the object of `correction` in the place of the folded words `wrong` in its own.
    pub(crate) fn reworded(&self, wrong: &str, correction: &Self) -> Option<Self> {
        let (object, right) =
            (Text::new(self.object().filter(|_| self.wording.has(Piece::Object))?), correction.object()?);
        let length = wrong.chars().count();
        let start = (0..=object.len().checked_sub(length)?).find(|&at| object.folded(at..at + length) == wrong)?;
        let object: crate::Str =
            [object.said(0..start), right, object.said(start + length..object.len())].into_iter().collect();
        let item = if self.item.is_empty() { self.item.clone() } else { crate::text::fold(&object) };
        let mut fact =
            Self { object: Some(object), item, span: correction.span, rule: correction.rule.clone(), ..self.clone() };
        // A line that is written from no value needs none: the place in 住在朝阳.
        if !fact.wording.pieces().any(|piece| matches!(piece, Piece::Value(_))) {
            fact.values.retain(|value| value.kind != EntityKind::Place || !value.text.contains(wrong));
        }
        Some(fact).filter(|fact| fact.fits() && fact.values.iter().all(|value| !value.text.contains(wrong)))
    }

    /// This plan with a change whose place in it is unknown: 要订大床房（改为双床房）.
    pub(crate) fn annotated(&self, correction: &Self) -> Option<Self> {
        // A compound ends in what it is, so 改成被动句 is not about a room.
        let new = correction
            .object()
            .filter(|new| new.ends_with(|kind| self.object().is_some_and(|old| old.contains(kind))))?;
        let wording = self.wording.with_aside(&[CHANGED_TO, new].concat());
        Some(Self { wording, span: correction.span, rule: correction.rule.clone(), ..self.clone() }).filter(Self::fits)
    }

    /// Its object, with a date in the place of 明天, for a fact that does not carry its values.
    pub(crate) fn settled_object(&self) -> Option<crate::Str> {
        let times = self.values.iter().filter(|value| value.period().is_some());
        Some(times.fold(self.object.clone()?, |object, time| {
            let mut date = crate::Str::default();
            time.write_absolute(&mut date);
            object.replacen(time.text(), &date, 1).into()
        }))
    }

    /// A line that gives its object another verb, and keeps the place that it is known by: 取消了机票（三亚）.
    pub(crate) fn worded_as(&self, verb: &str) -> Wording {
        let wording = Wording::about(self.wording.opening()).words(verb).object();
        // It is the reminder that is called off, and not the medicine.
        let wording = if self.action == REMIND { wording.words(ITS_REMINDER) } else { wording };
        let is_unsaid = |value: &&Entity| self.object().is_none_or(|object| !object.contains(value.text()));
        let place = self.values.iter().filter(is_unsaid).rfind(|value| value.kind == EntityKind::Place);
        place.map_or(wording.clone(), |place| wording.with_aside(place.text()))
    }

    /// What a cancellation that names nothing says, once it is known to be about this fact.
    pub(crate) fn called_off(&self, cancellation: &Self) -> Option<Self> {
        let wording = self.worded_as(CALLED_OFF);
        let (subject, object) = (self.subject.clone(), Some(self.settled_object()?));
        Some(Self { subject, object, wording, ..cancellation.clone() }).filter(Self::fits)
    }

    /// This fact about the subject of `earlier`.
    pub(crate) fn said_of(&self, earlier: &Self) -> Option<Self> {
        let wording = self.wording.with_opening(earlier.wording.opening());
        Some(Self { subject: earlier.subject.clone(), wording, implied: false, ..self.clone() }).filter(Self::fits)
    }

    /// This fact, whose verb has no object, said of the thing in `earlier`: 不买了, 关了吧.
    pub(crate) fn taking_object_of(&self, earlier: &Self) -> Option<Self> {
        let places = earlier.values.iter().filter(|value| value.kind == EntityKind::Place);
        let room =
            places.filter(|place| earlier.item.starts_with(&*place.text) && earlier.object() != Some(place.text()));
        let mut fact = Self { object: Some(earlier.settled_object()?), item: earlier.item.clone(), ..self.clone() };
        for place in room {
            fact.wording.push(Piece::Value(fact.values.len()));
            fact.values.push(place.clone());
        }
        fact.wording.push(Piece::Object);
        fact.fits().then_some(fact)
    }

    /// This setting, which names no device, said of the one in `earlier`: 用户把客厅空调调到26度.
    pub(crate) fn applied_to(&self, earlier: &Self) -> Option<Self> {
        let room = earlier.values.iter().filter(|value| value.kind == EntityKind::Place);
        let values = room.chain(&self.values).cloned().collect();
        let mut fact = Self { object: earlier.object.clone(), item: earlier.item.clone(), values, ..self.clone() };
        let setting = fact.worded_like(self);
        fact.wording = Wording::about(setting.opening()).words(TAKES).words(&earlier.item);
        setting.pieces().for_each(|piece| fact.wording.push(piece));
        (fact.fits() && !self.negated).then_some(fact)
    }
}

impl Entity {
    /// This amount with another number, unless the two are too far apart to be of one thing.
    fn renumbered(&self, number: f64, digits: &str) -> Option<Self> {
        let mut new = self.clone();
        let (Value::Money { bounds, .. } | Value::Quantity { bounds, .. }) = &mut new.value else { return None };
        let said = Text::new(&self.text);
        let old = (0..said.len()).find_map(|at| Some((at, Numeral::read(&said, at, said.len())?)));
        let (start, old) = old.filter(|(_, old)| old.low == old.high && bounds.min.or(bounds.max) == Some(old.low))?;
        let is_a_range = bounds.min.zip(bounds.max).is_some_and(|(min, max)| min != max);
        let last = (old.end..said.len()).find_map(|at| Numeral::read(&said, at, said.len())).filter(|_| is_a_range);
        (bounds.min, bounds.max) = (bounds.min.map(|_| number), bounds.max.map(|_| number));
        new.text = self.text.replacen(said.said(start..last.map_or(old.end, |last| last.end)), digits, 1).into();
        (number < 10.0 * old.low && old.low < 10.0 * number).then_some(new)
    }

    /// Whether one could stand in for the other: two times, two sums, or two quantities of one unit.
    pub(crate) fn measures_like(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.kind != EntityKind::Quantity || self.unit() == other.unit())
    }
}
