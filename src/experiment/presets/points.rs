//! Settings that converge on points.

use super::{Method, adam, fogan, penalized_wgan};
use crate::data::Data;
use crate::experiment::Experiment;
use crate::nets::{Latent, LatentKind, Layer, mlp};
use crate::objectives::{Grid, Objective, PairKernel};
use crate::optimizer::{Optimizer, RateSchedule};

const PLAIN_GRID: Grid = Grid { gamma: 3.0, half_side: 1.25, nodes: 64, iterations: 100, tau: 0.01, tolerance: 0.0 };

fn net(out: usize) -> Vec<Layer> {
    mlp(&[64; 3], &[Layer::LeakyRelu {}], out)
}

pub fn adversarial(data: &Data, objective: Objective) -> Experiment {
    let (rate, steps) = if *data == Data::Grid { (3e-3, 12_000) } else { (2e-3, 4000) };
    Experiment {
        seed: 0,
        data: data.clone(),
        source: None,
        batch: 256,
        scale: 4.0,
        critic_steps: 1,
        average: 0.99,
        schedule: RateSchedule::Linear,
        steps,
        latent: Latent { kind: LatentKind::Normal, dim: 2 },
        generator: net(2),
        critic: net(1),
        objective,
        generator_optimizer: adam(rate, 0.0, 0.9),
        critic_optimizer: adam(rate, 0.0, 0.9),
        edits: Vec::new(),
    }
}

pub fn plain_ipm() -> Experiment {
    Experiment {
        batch: 512,
        scale: 1.0,
        average: 0.0,
        schedule: RateSchedule::Constant,
        steps: 6000,
        latent: Latent { kind: LatentKind::Ball, dim: 4 },
        generator: vec![Layer::Wide { width: 256, out: 2, sharpness: 2.0 }],
        critic: Vec::new(),
        generator_optimizer: Optimizer::Sgd { rate: 1000.0 },
        ..adversarial(&Data::Ring, Objective::GridIpm(PLAIN_GRID))
    }
}

pub fn recipe(data: &Data, method: Method) -> Experiment {
    let ipm = Experiment { data: data.clone(), average: 0.99, schedule: RateSchedule::Linear, ..plain_ipm() };
    match method {
        Method::Fogan => adversarial(data, fogan(1.0)),
        Method::PenalizedWgan => adversarial(data, penalized_wgan(1.0)),
        Method::WganGp => adversarial(data, Objective::WganGp { lambda: 0.1 }),
        Method::Relativistic => adversarial(data, Objective::Relativistic { gamma: 0.1 }),
        Method::NonSaturating => adversarial(data, Objective::NonSaturating {}),
        Method::LeastSquares => adversarial(data, Objective::LeastSquares {}),
        Method::GridIpm => {
            // Many small modes need a critic that reaches further, and so more iterations.
            let (gamma, iterations, rate) = if *data == Data::Grid { (1.5, 50, 12_000.0) } else { (3.0, 30, 5000.0) };
            let objective = Objective::GridIpm(Grid { gamma, iterations, ..PLAIN_GRID });
            Experiment { objective, generator_optimizer: Optimizer::Sgd { rate }, ..ipm }
        }
        Method::KernelIpm => Experiment {
            objective: Objective::KernelIpm { gamma: 1.0, kernel: PairKernel::InverseMultiquadric { c: 0.05 } },
            ..ipm
        },
        Method::NeuralIpm => Experiment {
            batch: 256,
            critic_steps: 3,
            steps: 4000,
            critic: [vec![Layer::Scale { by: 12.0 }], net(1), vec![Layer::Scale { by: 1.0 / 12.0 }]].concat(),
            objective: Objective::NeuralIpm { gamma: 3.0, lambda: 1.0, half_side: 1.25 },
            generator_optimizer: Optimizer::Sgd { rate: 240.0 },
            ..ipm
        },
    }
}
