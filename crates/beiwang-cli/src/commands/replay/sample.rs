//! Draws turns evenly from a log of unknown length, holding only those drawn.

use std::num::NonZeroUsize;

use super::View;
use super::step::Step;
use super::tally::Tally;
use crate::failure::Result;

pub struct Sample {
    view: Box<dyn View>,
    size: usize,
    random: fastrand::Rng,
    seen: usize,
    drawn: Vec<(usize, Step)>,
}

impl Sample {
    pub fn new(view: Box<dyn View>, size: NonZeroUsize, seed: u64) -> Self {
        Self { view, size: size.get(), random: fastrand::Rng::with_seed(seed), seen: 0, drawn: Vec::new() }
    }
}

impl View for Sample {
    fn show(&mut self, step: Step) -> Result<()> {
        if step.turn.is_none() {
            return Ok(());
        }
        self.seen += 1;
        if self.drawn.len() < self.size {
            self.drawn.push((self.seen, step));
        } else if let Some(place) = self.drawn.get_mut(self.random.usize(..self.seen)) {
            *place = (self.seen, step);
        }
        Ok(())
    }

    fn finish(&mut self, tally: &Tally) -> Result<()> {
        self.drawn.sort_by_key(|&(order, _)| order);
        self.drawn.drain(..).try_for_each(|(_, step)| self.view.show(step))?;
        self.view.finish(tally)
    }
}
