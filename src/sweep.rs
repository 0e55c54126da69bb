//! A sweep: one experiment, run for every choice of one or two settings and for several seeds.

mod link;
mod outcome;
mod report;

pub use outcome::Outcome;
pub use report::Cell;
use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::experiment::Experiment;

/// The wide generator's width, with its sharpness and rate scaled to match. `generator.0.width` changes it alone.
pub const SCALED_WIDTH: &str = "scaled_width";
const PLAIN_WIDTH: &str = "generator.0.width";
const MOST_VALUES: usize = 16;
const MOST_SEEDS: u32 = 32;
const MOST_RUNS: usize = 512;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Axis {
    /// A dotted path, or `scaled_width`.
    pub setting: String,
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sweep {
    pub base: Experiment,
    pub axes: Vec<Axis>,
    /// How many, counting up from the base's.
    pub seeds: u32,
}

/// Counts are integers in JSON, and would not be read from `64.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && (0.0..1e15).contains(&value) { (value as u64).into() } else { value.into() }
}

impl Axis {
    fn check(&self) -> Result<()> {
        let values = &self.values;
        let reason = if self.setting == "seed" {
            "is varied by the number of seeds, and cannot be swept".into()
        } else if !(1..=MOST_VALUES).contains(&values.len()) {
            format!("must be given 1 to {MOST_VALUES} values")
        } else if (1..values.len()).any(|k| values[..k].contains(&values[k])) {
            "has a value twice".into()
        } else if self.setting == SCALED_WIDTH && values.iter().any(|width| *width < 1.0 || width.fract() != 0.0) {
            "must be whole numbers, 1 or more".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(&self.setting, reason))
    }
}

impl Sweep {
    /// Every run, valid and in order. All choices get one seed before any gets the next, so a sweep that is stopped
    /// early still covers them.
    pub fn plan(&self) -> Result<Vec<Experiment>> {
        self.check_limits()?;
        let experiments = self.choices().iter().map(|values| self.experiment(values)).collect::<Result<Vec<_>>>()?;
        let seeded =
            |run: usize| Experiment { seed: self.seed_of(run), ..experiments[run % experiments.len()].clone() };
        Ok((0..self.run_count()).map(seeded).collect())
    }

    fn check_limits(&self) -> Result<()> {
        let is_width = |axis: &Axis| [SCALED_WIDTH, PLAIN_WIDTH].contains(&axis.setting.as_str());
        match &self.axes[..] {
            [a, b] if a.setting == b.setting || (is_width(a) && is_width(b)) => {
                return Err(Error::invalid(&b.setting, "is varied twice"));
            }
            [_] | [_, _] => self.axes.iter().try_for_each(Axis::check)?,
            _ => return Err(Error::invalid("vary", "a sweep varies one or two settings")),
        }
        if !(1..=MOST_SEEDS).contains(&self.seeds) {
            return Err(Error::invalid("seeds", format!("must be a whole number from 1 to {MOST_SEEDS}")));
        }
        match self.run_count() {
            ..=MOST_RUNS => Ok(()),
            runs => Err(Error::invalid("seeds", format!("this makes {runs} runs, and a sweep may have {MOST_RUNS}"))),
        }
    }

    pub fn run_count(&self) -> usize {
        self.choice_count() * self.seeds as usize
    }

    fn choice_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// A value for each axis, the first changing fastest.
    fn choices(&self) -> Vec<Vec<f64>> {
        let choice = |mut index: usize| {
            let mut values = Vec::new();
            for axis in &self.axes {
                values.push(axis.values[index % axis.values.len()]);
                index /= axis.values.len();
            }
            values
        };
        (0..self.choice_count()).map(choice).collect()
    }

    fn seed_of(&self, run: usize) -> u32 {
        self.base.seed.wrapping_add((run / self.choice_count()) as u32)
    }

    /// The width is scaled last, so a swept rate or sharpness is the one at the base's width.
    fn experiment(&self, values: &[f64]) -> Result<Experiment> {
        let (mut changes, mut width) = (Vec::new(), None);
        for (axis, &value) in self.axes.iter().zip(values) {
            match axis.setting.as_str() {
                SCALED_WIDTH => width = Some(value as usize),
                path => changes.push((path.to_string(), number(value))),
            }
        }
        let changed = self.base.with(changes)?;
        match width {
            Some(width) => changed.widened(width).map_err(|error| Error::invalid(SCALED_WIDTH, error)),
            None => Ok(changed),
        }
    }
}
