//! Settings that converge on short lines of text.

use super::{Method, adam, fogan, images, penalized_wgan};
use crate::data::Data;
use crate::experiment::Experiment;
use crate::nets::Layer;

/// The character-level generator and critic of Gulrajani et al.: residual blocks of convolutions along the line.
pub fn nets(data: &Data, width: usize, blocks: usize, taps: usize) -> [Vec<Layer>; 2] {
    let (length, symbols) = (data.shape()[1], data.shape()[2]);
    let conv = |out: usize, taps: usize| Layer::Conv { out, kernel: [1, taps], stride: 1 };
    let body = |norm: &[Layer]| {
        let half = [norm, &[Layer::Relu {}, conv(width, taps)]].concat();
        vec![Layer::Residual { main: [&half[..], &half].concat(), skip: Vec::new(), scale: 0.3 }; blocks]
    };
    let seed = vec![Layer::Dense { out: length * width }, Layer::Reshape { shape: vec![1, length, width] }];
    [
        [seed, body(&[Layer::BatchNorm {}]), vec![conv(symbols, 1), Layer::Softmax {}]].concat(),
        [vec![conv(width, 1)], body(&[]), vec![Layer::Dense { out: 1 }]].concat(),
    ]
}

pub fn recipe(data: &Data, method: Method) -> Option<Experiment> {
    let on_images = images::recipe(data, method)?;
    let objective = match method {
        Method::Fogan => fogan(0.1),
        Method::PenalizedWgan => penalized_wgan(0.1),
        _ => on_images.objective.clone(),
    };
    let [generator, critic] = nets(data, 48, 2, 3);
    Some(Experiment {
        steps: 6000,
        generator,
        critic,
        objective,
        generator_optimizer: adam(1e-3, 0.0, 0.9),
        critic_optimizer: adam(3e-3, 0.0, 0.9),
        ..on_images
    })
}
