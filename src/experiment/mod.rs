//! An experiment: everything that decides a run. Validation, links and the settings form all derive from this type.

mod fit;
mod link;
mod presets;
mod resolve;
mod settings;

pub use fit::{Side, Size};
pub use link::{check_link_length, read_link, read_pairs, write_link};
pub use presets::{Preset, presets};
pub use resolve::{resolve, to_value, typed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use settings::Setting;

use crate::data::Data;
use crate::error::{Error, Result};
use crate::memory::BANK_WORDS;
use crate::nets::{Latent, LatentKind, Layer, Net, ParameterKind, check_extent};
use crate::objectives::{Objective, PairKernel};
use crate::optimizer::{Optimizer, RateSchedule};

const MOST_EDITS: usize = 10_000;
/// Of a file or a column, in characters.
pub const MOST_NAME_LENGTH: usize = 255;
const MOST_BANDWIDTHS: usize = 8;
const MOST_PARAMETERS: usize = 1 << 26;
/// The setting under which a step with its own number of critic updates is recorded.
pub const CRITIC_STEPS: &str = "critic_steps";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    pub seed: u32,
    pub data: Data,
    /// The name of the file or folder that the user's own data came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub batch: usize,
    /// Real and generated samples are multiplied by this before the objective sees them.
    pub scale: f64,
    pub critic_steps: u32,
    /// The decay of the generator's moving average, from which samples come. Zero keeps no average.
    pub average: f64,
    pub schedule: RateSchedule,
    /// The schedule's length. Training can go on past it.
    pub steps: u32,
    pub latent: Latent,
    pub generator: Vec<Layer>,
    pub critic: Vec<Layer>,
    pub objective: Objective,
    pub generator_optimizer: Optimizer,
    pub critic_optimizer: Optimizer,
    pub edits: Vec<Edit>,
}

/// A change made during a run, in force once `step` steps are done. One of `critic_steps` holds for that step alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub step: u32,
    pub setting: String,
    pub value: f64,
}

/// An experiment's networks, once they are known to fit it.
pub struct Nets {
    pub generator: Net,
    pub critic: Option<Net>,
}

impl Experiment {
    pub fn to_json(&self) -> Value {
        to_value(self)
    }

    /// Checks everything, and allocates nothing large.
    pub fn validate(&self) -> Result<Nets> {
        // First, as all the rest walks the layers. Those of a critic that is not used are kept too.
        check_extent("generator", &self.generator)?;
        check_extent("critic", &self.critic)?;
        Self::check_edit_count(self.edits.len())?;
        settings::check_all(&self.to_json())?;
        self.data.validate()?;
        if self.source.as_ref().is_some_and(|source| source.chars().count() > MOST_NAME_LENGTH) {
            return Err(Error::invalid("source", format!("may be at most {MOST_NAME_LENGTH} characters long")));
        }
        self.check_objective()?;
        if self.latent.kind == LatentKind::Ball && self.latent.dim < 2 {
            return Err(Error::invalid(
                "latent.dim",
                "must be at least 2 for a ball, whose last coordinate is constant",
            ));
        }
        let settings = self.settings();
        for (number, edit) in self.edits.iter().enumerate() {
            edit.check(&settings).map_err(|error| Error::invalid(format!("edits[{number}]"), error))?;
        }
        if !self.edits.is_sorted_by_key(|edit| edit.step) {
            return Err(Error::invalid("edits", "must be in order of step"));
        }
        self.nets()
    }

    pub fn check_edit_count(count: usize) -> Result<()> {
        if count > MOST_EDITS {
            Err(Error::invalid("edits", format!("may hold at most {MOST_EDITS} changes")))
        } else {
            Ok(())
        }
    }

    fn check_objective(&self) -> Result<()> {
        let is_few_dimensions = matches!(self.data.shape()[..], [1 | 2]);
        match &self.objective {
            Objective::GridIpm(_) if !is_few_dimensions => Err(Error::invalid(
                "objective",
                "grid_ipm needs points in one or two dimensions; kernel_ipm and neural_ipm take any data",
            )),
            Objective::KernelIpm { kernel: PairKernel::Gaussian { bandwidths }, .. }
                if !(1..=MOST_BANDWIDTHS).contains(&bandwidths.len())
                    || bandwidths.iter().any(|h| !(1e-4..=1e4).contains(h)) =>
            {
                Err(Error::invalid(
                    "objective.kernel.bandwidths",
                    format!("must be 1 to {MOST_BANDWIDTHS} numbers from 0.0001 to 10000"),
                ))
            }
            Objective::Fogan { .. } | Objective::PenalizedWgan { .. } | Objective::KernelIpm { .. }
                if (self.batch as u64).pow(2) * self.sample_size() as u64 >= 1 << 31 =>
            {
                Err(Error::invalid(
                    "batch",
                    "squared, times the size of a sample, must be below 2^31 for an objective that compares all pairs",
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn sample_size(&self) -> usize {
        self.data.shape().iter().product()
    }

    fn nets(&self) -> Result<Nets> {
        let shape = self.data.shape();
        if self.batch * self.sample_size().max(self.latent.dim) > BANK_WORDS {
            return Err(Error::invalid("batch", format!("times the size of a sample must be at most {BANK_WORDS}")));
        }
        let generator = Net::new("generator", &self.generator, &[self.batch, self.latent.dim])?;
        if generator.output != shape && generator.output != [self.sample_size()] {
            return Err(Error::invalid(
                "generator",
                format!("gives samples of {:?}, but the data's are {shape:?}", generator.output),
            ));
        }
        let batch_shape = [&[self.batch], &shape[..]].concat();
        let critic =
            self.objective.has_critic_net().then(|| Net::new("critic", &self.critic, &batch_shape)).transpose()?;
        if let Some(output) =
            critic.as_ref().map(|critic| &critic.output).filter(|output| output.iter().product::<usize>() != 1)
        {
            return Err(Error::invalid("critic", format!("must give one number for each sample, not {output:?}")));
        }
        for net in critic.iter().chain([&generator]) {
            let trained = net.parameters.iter().filter(|(kind, _)| *kind != ParameterKind::Signs);
            let count: u64 = trained.map(|(_, shape)| shape.iter().product::<usize>() as u64).sum();
            if !(1..=MOST_PARAMETERS as u64).contains(&count) {
                return Err(Error::invalid(
                    net.name,
                    format!("must have 1 to {MOST_PARAMETERS} parameters to train, and has {count}"),
                ));
            }
        }
        Ok(Nets { generator, critic })
    }
}

impl Edit {
    pub fn check(&self, settings: &[Setting]) -> Result<()> {
        match settings.iter().find(|setting| setting.path == self.setting) {
            // Stepping by hand can skip the critic, or repeat it far more often than a whole run may.
            _ if self.setting == CRITIC_STEPS => {
                settings::check_range(CRITIC_STEPS, Some(self.value), 0.0, 10_000.0, true)
            }
            Some(setting) if setting.live => setting.check(Some(self.value)),
            _ => Err(Error::invalid(&self.setting, "is not a setting that can change during this run")),
        }
    }
}
