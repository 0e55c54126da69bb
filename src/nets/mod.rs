//! Networks: lists of layers, with their parameters.

mod forward;
mod latent;
mod layer;

pub use forward::{MOST_WIDE_UNITS, ParameterKind, Supplier};
pub use latent::{Latent, LatentKind};
pub use layer::{Layer, mlp, wide_divisor};

use crate::error::{Error, Result};
use crate::graph::{Graph, Tensor};
use crate::memory::State;
use crate::random::Random;

/// Layers, counting those inside residual blocks.
const MOST_LAYERS: usize = 128;
/// Residual blocks inside each other.
const MOST_NESTING: usize = 16;

/// Layers that are known to fit their input.
#[derive(Clone)]
pub struct Net {
    pub name: &'static str,
    layers: Vec<Layer>,
    pub parameters: Vec<(ParameterKind, Vec<usize>)>,
    /// The shape of one sample's output, and the size of its largest stored activation.
    pub output: Vec<usize>,
    pub largest_activation: usize,
}

struct Survey<'g> {
    graph: &'g Graph,
    net: Net,
}

impl<'g> Supplier<'g> for Survey<'g> {
    fn parameter(&mut self, kind: ParameterKind, shape: &[usize]) -> Tensor<'g> {
        self.net.parameters.push((kind, shape.to_vec()));
        self.graph.input(self.net.parameters.len(), shape)
    }

    fn note_size(&mut self, elements: usize) {
        self.net.largest_activation = self.net.largest_activation.max(elements);
    }
}

/// Parameters from state, in order; and batch norm's statistics from state too, or else from the batch.
pub struct Weights<'a, 'g> {
    graph: &'g Graph,
    parameters: std::slice::Iter<'a, State>,
    fixed_statistics: std::slice::Iter<'a, [State; 2]>,
    /// Each batch norm's mean and variance over the batch.
    pub seen: Vec<[Tensor<'g>; 2]>,
}

impl<'a, 'g> Weights<'a, 'g> {
    pub fn new(graph: &'g Graph, parameters: &'a [State], fixed_statistics: &'a [[State; 2]]) -> Self {
        Self { graph, parameters: parameters.iter(), fixed_statistics: fixed_statistics.iter(), seen: Vec::new() }
    }
}

impl<'g> Supplier<'g> for Weights<'_, 'g> {
    fn parameter(&mut self, _: ParameterKind, _: &[usize]) -> Tensor<'g> {
        self.graph.state(self.parameters.next().expect("a state for each parameter"))
    }

    fn statistics(&mut self, of_batch: [Tensor<'g>; 2]) -> [Tensor<'g>; 2] {
        self.seen.push(of_batch);
        self.fixed_statistics.next().map_or(of_batch, |fixed| fixed.each_ref().map(|state| self.graph.state(state)))
    }
}

/// `None` if residual blocks are nested more than `nesting` deep.
fn count(layers: &[Layer], nesting: usize) -> Option<usize> {
    let with_inner = |layer: &Layer| match layer {
        Layer::Residual { main, skip, .. } => {
            let nesting = nesting.checked_sub(1)?;
            Some(1 + count(main, nesting)? + count(skip, nesting)?)
        }
        _ => Some(1),
    };
    layers.iter().map(with_inner).sum()
}

/// Bounds the time and memory that compiling a network takes.
pub fn check_extent(name: &str, layers: &[Layer]) -> Result<()> {
    match count(layers, MOST_NESTING) {
        Some(..=MOST_LAYERS) => Ok(()),
        Some(_) => Err(Error::invalid(name, format!("may have at most {MOST_LAYERS} layers"))),
        None => Err(Error::invalid(name, format!("may nest residual blocks at most {MOST_NESTING} deep"))),
    }
}

impl Net {
    /// `input` is the shape of a batch.
    pub fn new(name: &'static str, layers: &[Layer], input: &[usize]) -> Result<Self> {
        let (graph, (parameters, output)) = (Graph::default(), Default::default());
        let net =
            Self { name, layers: layers.to_vec(), parameters, output, largest_activation: input.iter().product() };
        let mut survey = Survey { graph: &graph, net };
        let output = forward::forward(layers, name, graph.input(0, input), &mut survey)?.shape();
        Ok(Self {
            output: output[1..].to_vec(),
            largest_activation: survey.net.largest_activation / input[0],
            ..survey.net
        })
    }

    /// On a batch that is within the limits.
    pub fn apply<'g>(&self, input: Tensor<'g>, weights: &mut Weights<'_, 'g>) -> Tensor<'g> {
        forward::forward(&self.layers, self.name, input, weights).expect("the layers were checked")
    }

    /// Weights are uniform within ±1/√fan-in. So are biases if `random_biases`, which in few dimensions spreads the
    /// rectifiers' kinks over the space.
    pub fn first_values(&self, random_biases: bool, random: &mut Random) -> Vec<Vec<f32>> {
        let mut bound = 0.0;
        let values = |(kind, shape): &(ParameterKind, Vec<usize>)| {
            let (size, last) = (shape.iter().product::<usize>(), shape[shape.len() - 1]);
            if matches!(kind, ParameterKind::Weight | ParameterKind::Theta) {
                bound = ((size / last) as f64).sqrt().recip();
            }
            let value = |_| match kind {
                ParameterKind::Weight => bound * random.signed(),
                ParameterKind::Bias if random_biases => bound * random.signed(),
                ParameterKind::Bias | ParameterKind::Shift => 0.0,
                ParameterKind::Gain => 1.0,
                ParameterKind::Theta => bound * random.normal(),
                ParameterKind::Signs => random.signed().signum() / (last as f64).sqrt(),
            };
            (0..size).map(value).map(|value| value as f32).collect()
        };
        self.parameters.iter().map(values).collect()
    }
}
