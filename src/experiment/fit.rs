//! Changes of a network's shape that keep an experiment consistent.

use serde::Deserialize;

use super::Experiment;
use crate::data::Kind;
use crate::error::{Error, Result};
use crate::nets::{Layer, mlp};
use crate::optimizer::Optimizer;

const MOST_DEPTH: usize = 32;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Generator,
    Critic,
}

/// The hidden layers of a plain network.
#[derive(Deserialize)]
pub struct Size {
    pub depth: usize,
    pub width: usize,
    pub activation: String,
}

/// How many times larger these layers make a picture's sides.
fn growth(layers: &[Layer]) -> usize {
    let of_layer = |layer: &Layer| match layer {
        Layer::ConvTranspose { stride, .. } => *stride,
        Layer::Upsample {} => 2,
        Layer::Residual { main, .. } => growth(main),
        _ => 1,
    };
    layers.iter().map(of_layer).product()
}

impl Experiment {
    /// Makes a preset's generator give samples of the data's shape.
    pub(super) fn fit_generator(&mut self) {
        let (shape, size) = (self.data.shape(), self.sample_size());
        let growth = growth(&self.generator);
        let last_weights = self.generator.iter_mut().rev().find_map(|layer| match layer {
            Layer::Dense { out } | Layer::Wide { out, .. } => Some((out, size)),
            Layer::Conv { out, .. } | Layer::ConvTranspose { out, .. } => Some((out, shape[shape.len() - 1])),
            _ => None,
        });
        if let Some((out, wanted)) = last_weights {
            *out = wanted;
        }
        if let ([Layer::Dense { out }, Layer::Reshape { shape: seed }, ..], &[height, width, _]) =
            (&mut self.generator[..], &shape[..])
        {
            (seed[0], seed[1]) = (height.div_ceil(growth), width.div_ceil(growth));
            *out = seed.iter().product();
            if height % growth != 0 || width % growth != 0 {
                self.generator.push(Layer::Crop { size: [height, width] });
            }
        }
    }

    /// With one network replaced by a plain one.
    pub fn resized(&self, side: Side, size: &Size) -> Result<Self> {
        let activation = match size.activation.as_str() {
            "relu" => Layer::Relu {},
            "leaky_relu" => Layer::LeakyRelu {},
            "tanh" => Layer::Tanh {},
            "softplus" => Layer::Softplus {},
            _ => return Err(Error::invalid("activation", "must be relu, leaky_relu, tanh or softplus")),
        };
        if size.depth > MOST_DEPTH {
            return Err(Error::invalid("depth", format!("must be from 0 to {MOST_DEPTH}")));
        }
        let (mut resized, net) =
            (self.clone(), |out: usize| mlp(&vec![size.width; size.depth], std::slice::from_ref(&activation), out));
        match side {
            Side::Critic => resized.critic = net(1),
            Side::Generator => {
                if let [Layer::Wide { .. }, ..] = self.generator[..] {
                    // A wide layer's rate is millions of times what a plain network can bear.
                    resized.generator_optimizer = Optimizer::Adam { rate: 1e-3, beta1: 0.0, beta2: 0.9, epsilon: 1e-8 };
                }
                resized.generator = net(self.sample_size());
                resized.generator.extend(match self.data.kind() {
                    Kind::Points => vec![],
                    Kind::Images => vec![Layer::Tanh {}],
                    Kind::Text => vec![Layer::Reshape { shape: self.data.shape() }, Layer::Softmax {}],
                });
            }
        }
        resized.validate().map(|_| resized)
    }

    /// With a wide generator of another width. Its activation sharpens as the fourth root of the width and the rate
    /// grows as the square root, without which a wider generator learns more slowly.
    pub fn widened(&self, new_width: usize) -> Result<Self> {
        let mut widened = self.clone();
        let Some(Layer::Wide { width, sharpness, .. }) = widened.generator.first_mut() else {
            return Err(Error::invalid("generator", "must start with a wide layer for its width to be scaled"));
        };
        let growth = (new_width as f64 / *width as f64).sqrt();
        (*width, *sharpness) = (new_width, *sharpness * growth.sqrt());
        if let Optimizer::Sgd { rate } = &mut widened.generator_optimizer {
            *rate *= growth;
        }
        widened.validate().map(|_| widened)
    }
}
