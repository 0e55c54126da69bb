//! One network in training: its parameters, its optimiser's state, and its count of updates.

use crate::compile::Goals;
use crate::graph::{Graph, Integer, Tensor};
use crate::memory::{Memory, State};
use crate::nets::{Net, ParameterKind, Weights};
use crate::optimizer::{Moments, Optimizer};

pub struct Player {
    pub net: Net,
    pub parameters: Vec<State>,
    /// The moving average of the parameters, or the parameters themselves.
    pub averaged: Vec<State>,
    /// A u32.
    pub updates: State,
    /// The number and the moments of each parameter that is trained.
    trained: Vec<(usize, Moments)>,
    optimizer: Optimizer,
    decay: f32,
}

impl Player {
    pub fn declare(net: Net, optimizer: Optimizer, decay: f64, memory: &mut Memory) -> Self {
        let (mut parameters, mut averaged, mut trained) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (kind, shape)) in net.parameters.iter().enumerate() {
            let parameter = memory.declare(format!("{}.{number}", net.name), shape);
            let is_trained = *kind != ParameterKind::Signs;
            trained.extend(is_trained.then(|| (number, optimizer.declare_moments(&parameter, memory))));
            let has_average = is_trained && decay > 0.0;
            averaged.push(if has_average {
                memory.declare(format!("{}.average", parameter.name), shape)
            } else {
                parameter.clone()
            });
            parameters.push(parameter);
        }
        let updates = memory.declare(format!("{}.updates", net.name), &[1]);
        Self { net, parameters, averaged, updates, trained, optimizer, decay: decay as f32 }
    }

    /// The parameters, their averages and their moments.
    pub fn numbers(&self) -> impl Iterator<Item = &State> {
        let averages = self.averaged.iter().zip(&self.parameters).filter(|(average, own)| average.span != own.span);
        let moments = self.trained.iter().flat_map(|(_, moments)| moments.states());
        self.parameters.iter().chain(averages.map(|(average, _)| average)).chain(moments)
    }

    /// As in training: batch norm uses the batch's own statistics.
    pub fn apply<'g>(&self, input: Tensor<'g>) -> Tensor<'g> {
        self.net.apply(input, &mut Weights::new(input.graph, &self.parameters, &[]))
    }

    /// In each trained parameter.
    pub fn gradients<'g>(&self, loss: Tensor<'g>) -> Vec<Tensor<'g>> {
        loss.gradients(
            &self.trained.iter().map(|(number, _)| loss.graph.state(&self.parameters[*number])).collect::<Vec<_>>(),
        )
    }

    /// One step of the optimiser down `loss`.
    pub fn descend<'g>(&self, graph: &'g Graph, loss: Tensor<'g>, rate: Tensor<'g>, goals: &mut Goals<'g>) {
        let count = graph.state(&self.updates).integer(Integer::Add, 1u32);
        for ((number, moments), gradient) in self.trained.iter().zip(self.gradients(loss)) {
            let (parameter, average) = (&self.parameters[*number], &self.averaged[*number]);
            let moved = graph.state(parameter) - self.optimizer.step(gradient, rate, count.to_float(), moments, goals);
            goals.update(parameter, moved);
            if self.decay > 0.0 {
                goals.update(average, graph.state(average) + (moved - graph.state(average)) * (1.0 - self.decay));
            }
        }
        goals.update(&self.updates, count);
    }
}
