//! The same networks, batches and work a step as the peers' workloads in `bench/`.

use super::{adam, fogan, images, points};
use crate::data::Data;
use crate::experiment::Experiment;
use crate::nets::{Latent, LatentKind, Layer, mlp};
use crate::objectives::{Objective, PairKernel};
use crate::optimizer::{Optimizer, RateSchedule};

pub fn workloads() -> [(&'static str, Experiment); 5] {
    let workload = |shape: &[usize], batch: usize, latent: usize, nets: [Vec<Layer>; 2], objective: Objective| {
        let ([generator, critic], optimizer) = (nets, adam(1e-4, 0.5, 0.9));
        Experiment {
            batch,
            scale: 1.0,
            average: 0.0,
            schedule: RateSchedule::Constant,
            latent: Latent { kind: LatentKind::Normal, dim: latent },
            generator,
            critic,
            generator_optimizer: optimizer,
            critic_optimizer: optimizer,
            ..points::adversarial(&Data::Noise(shape.to_vec()), objective)
        }
    };
    let leaky = &[Layer::LeakyRelu {}];
    let toy = |widths: &[usize]| [mlp(widths, leaky, 2), mlp(widths, leaky, 1)];
    let wgan_gp = || Objective::WganGp { lambda: 10.0 };
    let wide = [vec![Layer::Wide { width: 4096, out: 2, sharpness: 1.0 }], Vec::new()];
    let mmd = Objective::KernelIpm { gamma: 1.0, kernel: PairKernel::Gaussian { bandwidths: vec![0.05, 0.2, 0.8] } };
    let dense = [[mlp(&[256, 512], leaky, 784), vec![Layer::Tanh {}]].concat(), mlp(&[512, 256], leaky, 1)];
    let dcgan = images::Dcgan { kernel: 4, after: leaky };
    let convolutional = [dcgan.generator(4, &[64, 32, 16, 1]), dcgan.critic(&[16, 32, 64])];
    [
        ("toy-small", workload(&[2], 128, 2, toy(&[32; 2]), wgan_gp())),
        ("toy-fogan", workload(&[2], 256, 2, toy(&[128; 3]), fogan(0.5))),
        (
            "wide-kernel",
            Experiment { generator_optimizer: Optimizer::Sgd { rate: 1.0 }, ..workload(&[2], 512, 4, wide, mmd) },
        ),
        ("image-mlp", workload(&[28, 28, 1], 64, 64, dense, wgan_gp())),
        ("image-conv", workload(&[32, 32, 1], 64, 64, convolutional, fogan(0.5))),
    ]
}
