//! Settings that converge on small images.

use super::{Method, adam, fogan, penalized_wgan, points};
use crate::data::Data;
use crate::experiment::Experiment;
use crate::nets::{Latent, LatentKind, Layer, mlp};
use crate::objectives::{Objective, PairKernel};
use crate::optimizer::RateSchedule;

/// Networks that double or halve the picture with each convolution.
pub struct Dcgan<'a> {
    pub kernel: usize,
    /// What follows each of the generator's hidden layers.
    pub after: &'a [Layer],
}

impl Dcgan<'_> {
    /// A dense layer to `side` × `side` pixels, then one doubling for each further number of channels.
    pub fn generator(&self, side: usize, channels: &[usize]) -> Vec<Layer> {
        let shape = vec![side, side, channels[0]];
        let seed = [Layer::Dense { out: shape.iter().product() }, Layer::Reshape { shape }];
        let double =
            |&out: &usize| [self.after, &[Layer::ConvTranspose { out, kernel: [self.kernel; 2], stride: 2 }]].concat();
        seed.into_iter().chain(channels[1..].iter().flat_map(double)).chain([Layer::Tanh {}]).collect()
    }

    /// One halving for each number of channels.
    pub fn critic(&self, channels: &[usize]) -> Vec<Layer> {
        let halve = |&out: &usize| [Layer::Conv { out, kernel: [self.kernel; 2], stride: 2 }, Layer::LeakyRelu {}];
        channels.iter().flat_map(halve).chain([Layer::Dense { out: 1 }]).collect()
    }
}

pub fn recipe(data: &Data, method: Method) -> Option<Experiment> {
    let size = data.shape().iter().product::<usize>() as f64;
    let objective = match method {
        Method::Fogan => fogan(0.5),
        Method::PenalizedWgan => penalized_wgan(0.5),
        Method::WganGp => Objective::WganGp { lambda: 10.0 },
        Method::Relativistic => Objective::Relativistic { gamma: 1.0 },
        Method::NonSaturating => Objective::NonSaturating {},
        Method::LeastSquares => Objective::LeastSquares {},
        Method::GridIpm => return None,
        Method::KernelIpm => {
            Objective::KernelIpm { gamma: 1.0, kernel: PairKernel::InverseMultiquadric { c: size.sqrt() / 4.0 } }
        }
        Method::NeuralIpm => Objective::NeuralIpm { gamma: 0.01, lambda: 10.0, half_side: 1.0 },
    };
    let after = [Layer::BatchNorm {}, Layer::LeakyRelu {}];
    let dcgan = Dcgan { kernel: 4, after: &after };
    let side = data.shape()[0].max(data.shape()[1]);
    let (latent, generator, critic) = match side {
        ..=12 => (16, [mlp(&[128, 128], &after, 64), vec![Layer::Tanh {}]].concat(), mlp(&[128, 128], &after[1..], 1)),
        13..=28 => (64, dcgan.generator(7, &[32, 16, 1]), dcgan.critic(&[16, 32])),
        29..=48 => (32, dcgan.generator(4, &[64, 48, 24, 3]), dcgan.critic(&[24, 48, 64])),
        _ => (64, dcgan.generator(4, &[128, 64, 32, 16, 3]), dcgan.critic(&[16, 32, 64, 128])),
    };
    Some(Experiment {
        batch: 64,
        scale: 1.0,
        schedule: RateSchedule::Linear,
        steps: if side > 28 { 6000 } else { 2000 },
        latent: Latent { kind: LatentKind::Normal, dim: latent },
        generator,
        critic,
        generator_optimizer: adam(4e-3, 0.0, 0.99),
        critic_optimizer: adam(4e-3, 0.0, 0.99),
        ..points::adversarial(data, objective)
    })
}
