//! The curves that every step adds to. They collect in rings on the device, and are read many steps at a time.

use std::collections::VecDeque;

use super::timeline::Timeline;
use crate::compile::Goals;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::graph::{Integer, Tensor};
use crate::memory::{Memory, Span, State};
use crate::objectives::Named;

/// The most steps that can pass between two reads.
pub const RING_STEPS: u32 = 2048;
const KEPT_ROWS: usize = 65_536;
const CURVE_STRETCHES: u32 = 2048;
const SCORE_STRETCHES: u32 = 512;
/// Shader compilers may assume that there is no infinity, so an overflow is also caught on its way there.
const LARGEST_VALUE: f32 = 1e30;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A term of the critic's loss.
    CriticLoss,
    Critic,
    Generator,
}

pub struct History {
    rings: Vec<(&'static str, Origin, State)>,
    /// The last step's value in each ring.
    latest: Vec<f32>,
    rows: VecDeque<f32>,
    pub curves: Timeline,
    pub scores: Timeline,
}

impl Default for History {
    fn default() -> Self {
        let (rings, latest, rows) = Default::default();
        Self { rings, latest, rows, curves: Timeline::new(CURVE_STRETCHES), scores: Timeline::new(SCORE_STRETCHES) }
    }
}

pub fn is_sound(value: f32) -> bool {
    value.abs() < LARGEST_VALUE
}

impl History {
    /// `step` is a u32.
    pub fn record<'g>(
        &mut self,
        values: &Named<'g>,
        origin: Origin,
        step: Tensor<'g>,
        goals: &mut Goals<'g>,
        memory: &mut Memory,
    ) {
        for &(name, value) in values {
            let ring = memory.declare(format!("history.{name}"), &[RING_STEPS as usize]);
            goals.update_at(&ring, step.integer(Integer::And, RING_STEPS - 1), value);
            self.rings.push((name, origin, ring));
        }
    }

    /// Each series by name, given a value for each ring.
    fn row(&self, values: &[f32]) -> Vec<(&'static str, f32)> {
        let named = || self.rings.iter().zip(values);
        let terms = named().filter(|((_, origin, _), _)| *origin == Origin::CriticLoss).map(|(_, &value)| value);
        let critic_loss = terms.reduce(|sum, term| sum + term).map(|sum| ("critic_loss", sum));
        let by_origin = |is_generator: bool| {
            named().filter(move |((_, origin, _), _)| (*origin == Origin::Generator) == is_generator)
        };
        critic_loss
            .into_iter()
            .chain(by_origin(true).chain(by_origin(false)).map(|((name, ..), &value)| (*name, value)))
            .collect()
    }

    pub fn series(&self) -> Vec<&'static str> {
        self.row(&vec![0.0; self.rings.len()]).into_iter().map(|(name, _)| name).collect()
    }

    /// Empty before the first step.
    pub fn latest(&self) -> Vec<(&'static str, f32)> {
        self.row(&self.latest)
    }

    /// Waits for the device, and takes in the steps from `first` on: for each, whether the critic was updated in it.
    pub async fn read(&mut self, first: u32, had_critic: &[bool], device: &mut Device) -> Result<()> {
        let rings = device.read(&self.rings.iter().map(|(.., ring)| ring.span).collect::<Vec<_>>()).await?;
        for (step, &had_critic) in (first..).zip(had_critic) {
            let value =
                |(number, (_, origin, _)): (usize, &(_, Origin, _))| match had_critic || *origin == Origin::Generator {
                    true => rings[number * RING_STEPS as usize + (step % RING_STEPS) as usize],
                    false => self.latest.get(number).copied().unwrap_or_default(),
                };
            let values: Vec<f32> = self.rings.iter().enumerate().map(value).collect();
            if let Some(((name, ..), _)) = self.rings.iter().zip(&values).find(|(_, value)| !is_sound(**value)) {
                let what = if name.contains("loss") { name.to_string() } else { format!("the loss term {name}") };
                return Err(Error::Diverged { what, step: step + 1 });
            }
            let row = self.row(&values);
            if self.rows.len() == KEPT_ROWS * row.len() {
                self.rows.drain(..row.len());
            }
            self.curves.record(step + 1, row.iter().map(|&(name, value)| (name, value.into())));
            self.rows.extend(row.into_iter().map(|(_, value)| value));
            self.latest = values;
        }
        Ok(())
    }

    /// The places in the rings that the critic's updates fill during a step.
    pub fn pending(&self, step: u32) -> Vec<State> {
        let place = |(name, _, ring): &(&str, Origin, State)| {
            let span = Span { offset: ring.span.offset + (step % RING_STEPS) as usize, len: 1, ..ring.span };
            State { name: format!("pending.{name}"), shape: vec![1], span }
        };
        self.rings.iter().filter(|(_, origin, _)| *origin != Origin::Generator).map(place).collect()
    }

    /// Goes on from the last row of `curves`.
    pub fn resume(&mut self) {
        if let Some((_, row)) = self.curves.rows.last() {
            let value = |(name, ..): &(&str, Origin, State)| self.curves.value(row, name).unwrap_or_default() as f32;
            self.latest = self.rings.iter().map(value).collect();
        }
    }

    /// The rows since the last call, or the latest `KEPT_ROWS` of them.
    pub fn take(&mut self) -> Vec<f32> {
        self.rows.drain(..).collect()
    }
}
