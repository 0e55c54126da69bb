//! What a run takes, and what one would take before it is made.

use serde::Serialize;

use super::history::History;
use super::model::Model;
use super::{Trainer, updates};
use crate::compile::program::{Program, Step};
use crate::device::Device;
use crate::error::Result;
use crate::experiment::Experiment;

/// Of one step.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cost {
    pub dispatches: usize,
    pub flops: f64,
    /// The memory of all the run's tensors. The CPU back end needs some more for its tables and one kernel's totals.
    pub bytes: f64,
}

impl Cost {
    /// From the dispatches and the arithmetic of the critic's update and of the generator's.
    fn of_step([critic, generator]: [(usize, f64); 2], model: &Model, device: &Device) -> Self {
        let repeats = model.experiment.critic_steps;
        Self {
            dispatches: critic.0 * repeats as usize + generator.0,
            flops: critic.1 * f64::from(repeats) + generator.1,
            bytes: device.memory.bytes() as f64,
        }
    }

    /// On a GPU, without the data set. It compiles the run's programs, and allocates none of its tensors.
    pub fn estimate(experiment: Experiment) -> Result<Self> {
        let mut device = Device::for_planning();
        let model = Model::outline(experiment, &mut device.memory)?;
        let work = |program: Program| (program.steps.len(), program.steps.iter().map(Step::flops).sum());
        Ok(Self::of_step(updates::compile(&model, &mut History::default(), &mut device).map(work), &model, &device))
    }
}

impl Trainer {
    pub fn cost(&self) -> Cost {
        let work = [&self.critic_update, &self.generator_update].map(|program| (program.dispatches, program.flops));
        Cost::of_step(work, &self.model, &self.device)
    }
}
