//! SGD, Adam and rate schedules, as graphs.

use serde::{Deserialize, Serialize};

use crate::compile::Goals;
use crate::graph::Tensor;
use crate::memory::{Memory, State};

/// The share of the rate that is left once a linear schedule has run out.
const LEAST_RATE: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Optimizer {
    Sgd { rate: f64 },
    Adam { rate: f64, beta1: f64, beta2: f64, epsilon: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum RateSchedule {
    Constant,
    /// Constant for half the steps, then falling in a line to a hundredth.
    Linear,
    /// The FOGAN paper's: a tenth of the rate for the second half.
    TwoPhase,
}

impl RateSchedule {
    /// The share of the full rate when `progress` of the steps are done.
    pub fn factor(self, progress: Tensor) -> Tensor {
        match self {
            Self::Constant => progress.graph.scalar(1.0),
            Self::Linear => (2.0 - progress * 2.0).min(1.0).max(LEAST_RATE),
            Self::TwoPhase => progress.graph.scalar(0.5).greater(progress) * 0.9 + 0.1,
        }
    }
}

/// Adam's two running means for one parameter. One with a β of zero has no memory, and is not stored.
#[derive(Clone, Default)]
pub struct Moments([Option<State>; 2]);

impl Moments {
    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.0.iter().flatten()
    }
}

impl Optimizer {
    pub fn declare_moments(&self, parameter: &State, memory: &mut Memory) -> Moments {
        let Self::Adam { beta1, beta2, .. } = *self else { return Moments::default() };
        let mut declare = |name: &str| memory.declare(format!("{}.{name}", parameter.name), &parameter.shape);
        Moments([(beta1 > 0.0).then(|| declare("first_moment")), (beta2 > 0.0).then(|| declare("second_moment"))])
    }

    /// What to subtract from a parameter in update number `count`, from 1.
    pub fn step<'g>(
        &self,
        gradient: Tensor<'g>,
        rate: Tensor<'g>,
        count: Tensor<'g>,
        moments: &Moments,
        goals: &mut Goals<'g>,
    ) -> Tensor<'g> {
        let Self::Adam { beta1, beta2, epsilon, .. } = *self else { return gradient * rate };
        let graph = gradient.graph;
        let mut running_mean = |moment: &Option<State>, beta: f64, value: Tensor<'g>| {
            let Some(moment) = moment else { return (value, graph.scalar(1.0)) };
            let mean = graph.state(moment) * beta as f32 + value * (1.0 - beta) as f32;
            goals.update(moment, mean);
            (mean, 1.0 - (count * beta.ln() as f32).exp())
        };
        let (first, first_weight) = running_mean(&moments.0[0], beta1, gradient);
        let (second, second_weight) = running_mean(&moments.0[1], beta2, gradient.square());
        // Both bias corrections go into two scalars, and out of the work on each element.
        first * (rate * second_weight.sqrt() / first_weight) / (second.sqrt() + second_weight.sqrt() * epsilon as f32)
    }
}
