//! The FOGAN paper's four experiments, each beside a small one for the same data. The user brings the data.

use super::images::{self, Dcgan};
use super::{Method, Single, adam, fogan, text};
use crate::data::Data;
use crate::experiment::Experiment;
use crate::nets::{Latent, LatentKind, Layer};
use crate::optimizer::{Optimizer, RateSchedule};

const FULL: &str = "The paper's networks and settings, for your copy of its data. It takes a large GPU and hours.";
const SMALL: &str = "Small networks for your copy of the same data, which give a first result soon.";

pub const EXPERIMENTS: [Single; 8] = [
    ("celeba-paper", "CelebA, as in the paper", FULL, celeba),
    ("celeba-small", "CelebA, small", SMALL, || small_images(64)),
    ("cifar10-paper", "CIFAR-10, as in the paper", FULL, || residual(32, 32)),
    ("cifar10-small", "CIFAR-10, small", SMALL, || small_images(32)),
    ("lsun-paper", "LSUN bedrooms, as in the paper", FULL, || residual(64, 64)),
    ("lsun-small", "LSUN bedrooms, small", SMALL, || small_images(64)),
    ("billion-word-paper", "Billion Word, as in the paper", FULL, billion_word),
    ("billion-word-small", "Billion Word, small", SMALL, || text::recipe(&SENTENCES, Method::Fogan).expect("it fits")),
];

/// The alphabet's size follows the user's text.
const SENTENCES: Data = Data::Text { length: 32, symbols: 96 };

fn small_images(side: usize) -> Experiment {
    images::recipe(&Data::Own(vec![side, side, 3]), Method::Fogan).expect("it fits")
}

/// The paper trains for `steps`, and then again at a tenth of the rates.
fn paper(
    data: Data,
    [generator, critic]: [Vec<Layer>; 2],
    [generator_optimizer, critic_optimizer]: [Optimizer; 2],
    steps: u32,
) -> Experiment {
    Experiment {
        data,
        average: 0.0,
        schedule: RateSchedule::TwoPhase,
        steps: 2 * steps,
        latent: Latent { kind: LatentKind::Normal, dim: 128 },
        generator,
        critic,
        objective: fogan(0.5),
        generator_optimizer,
        critic_optimizer,
        ..small_images(32)
    }
}

fn celeba() -> Experiment {
    const STEPS_IN_81_EPOCHS: u32 = 81 * (202_599 / 64);
    let dcgan = Dcgan { kernel: 5, after: &[Layer::BatchNorm {}, Layer::Relu {}] };
    let nets = [dcgan.generator(4, &[512, 256, 128, 64, 3]), dcgan.critic(&[64, 128, 256, 512])];
    Experiment {
        latent: Latent { kind: LatentKind::Uniform, dim: 100 },
        ..paper(Data::Own(vec![64, 64, 3]), nets, [5e-4, 1e-4].map(|rate| adam(rate, 0.5, 0.999)), STEPS_IN_81_EPOCHS)
    }
}

/// Four blocks a side. The critic has layer norm, as batch norm would tie each sample's gradient penalty to the others.
fn residual(side: usize, width: usize) -> Experiment {
    let conv = |out: usize, taps: usize| Layer::Conv { out, kernel: [taps; 2], stride: 1 };
    let (batch_norm, layer_norm, relu) = (|| Layer::BatchNorm {}, || Layer::LayerNorm {}, || Layer::Relu {});
    let up = |out: usize| Layer::Residual {
        main: vec![batch_norm(), relu(), Layer::Upsample {}, conv(out, 3), batch_norm(), relu(), conv(out, 3)],
        // A 1×1 convolution gives the same before the upsampling as after it, for a quarter of the work.
        skip: vec![conv(out, 1), Layer::Upsample {}],
        scale: 1.0,
    };
    let down = |[within, out]: [usize; 2]| Layer::Residual {
        main: vec![layer_norm(), relu(), conv(within, 3), layer_norm(), relu(), conv(out, 3), Layer::AvgPool {}],
        skip: vec![Layer::AvgPool {}, conv(out, 1)],
        scale: 1.0,
    };
    let seed = vec![side / 16, side / 16, 8 * width];
    let generator = [
        &[Layer::Dense { out: seed.iter().product() }, Layer::Reshape { shape: seed }][..],
        &[8, 4, 2, 1].map(|times| up(times * width)),
        &[batch_norm(), relu(), conv(3, 3), Layer::Tanh {}],
    ];
    let critic = [
        &[conv(width, 3)][..],
        &[[1, 2], [2, 4], [4, 8], [8, 8]].map(|times| down(times.map(|times| times * width))),
        &[Layer::Dense { out: 1 }],
    ];
    let optimizers = [1e-4, 3e-4].map(|rate| adam(rate, 0.0, 0.9));
    paper(Data::Own(vec![side, side, 3]), [generator.concat(), critic.concat()], optimizers, 500_000)
}

fn billion_word() -> Experiment {
    let optimizers = [1e-4, 3e-4].map(|rate| adam(rate, 0.5, 0.9));
    Experiment { objective: fogan(0.1), ..paper(SENTENCES, text::nets(&SENTENCES, 512, 5, 5), optimizers, 500_000) }
}
