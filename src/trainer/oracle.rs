//! The grid oracle's state on the device, and the program that solves for one batch.

use crate::compile::Goals;
use crate::compile::program::{Program, Step};
use crate::device::{Device, evaluate};
use crate::error::Result;
use crate::graph::{Graph, Tensor};
use crate::memory::{Memory, State};
use crate::objectives::grid_ipm::{Axis, Solver};
use crate::objectives::{Grid, Named};

/// Iterations between two looks at the gap, when there is a tolerance.
const ROUND: usize = 10;
const DATA_ROWS_AT_ONCE: usize = 1024;

#[derive(Clone)]
pub struct GridOracle {
    grid: Grid,
    /// The generated batch that was last solved for.
    pub points: State,
    values: State,
    duals: Vec<State>,
    density: State,
    damping: State,
    iterations: State,
    is_accurate: State,
    // The same for every batch.
    data_density: State,
    has_next: Vec<State>,
}

impl GridOracle {
    pub fn declare(grid: Grid, batch: usize, dim: usize, memory: &mut Memory) -> Self {
        let field = [1, grid.nodes.pow(dim as u32)];
        let mut declare = |name: &str, shape: &[usize]| memory.declare(format!("oracle.{name}"), shape);
        Self {
            grid,
            points: declare("points", &[batch, dim]),
            values: declare("values", &field),
            duals: (0..dim).map(|axis| declare(&format!("dual.{axis}"), &field)).collect(),
            density: declare("density", &field),
            damping: declare("damping", &[1]),
            iterations: declare("iterations", &[1]),
            is_accurate: declare("is_accurate", &[1]),
            data_density: declare("data_density", &field),
            has_next: (0..dim).map(|axis| declare(&format!("has_next.{axis}"), &field)).collect(),
        }
    }

    /// What the generator's update and the next solve read. Each solve makes the rest anew.
    pub fn solution(&self) -> impl Iterator<Item = &State> {
        [&self.points, &self.values].into_iter().chain(&self.duals)
    }

    /// A second solver for the same data, and the program that starts it from this one's solution.
    pub fn twin(&self, device: &mut Device) -> (Self, Program) {
        let mut fresh = |state: &State| device.memory.declare(format!("twin.{}", state.name), &state.shape);
        let [points, values, density, damping, iterations, is_accurate] =
            [&self.points, &self.values, &self.density, &self.damping, &self.iterations, &self.is_accurate]
                .map(&mut fresh);
        let duals = self.duals.iter().map(fresh).collect();
        let twin = Self { points, values, duals, density, damping, iterations, is_accurate, ..self.clone() };
        let (graph, mut goals) = (Graph::default(), Goals::default());
        for (to, from) in twin.duals.iter().zip(&self.duals).chain([(&twin.values, &self.values)]) {
            goals.update(to, graph.state(from));
        }
        let copy = device.compile(&graph, &goals);
        (twin, copy)
    }

    /// `data` is every real point, before it is multiplied by `scale`.
    pub fn initialize(&self, data: &[f32], scale: f64, device: &mut Device) -> Result<()> {
        let (dim, size) = (self.duals.len(), self.values.span.len);
        for (axis, has_next) in self.has_next.iter().enumerate() {
            let is_last = |node: usize| node / self.grid.stride(axis, dim) % self.grid.nodes == self.grid.nodes - 1;
            device.write(has_next.span, &(0..size).map(|node| f32::from(!is_last(node))).collect::<Vec<_>>());
        }
        let mut density = vec![0.0; size];
        let (whole, rest) = data.split_at(data.len() - data.len() % (DATA_ROWS_AT_ONCE * dim));
        for (part, chunk) in
            [(whole, DATA_ROWS_AT_ONCE * dim), (rest, rest.len())].into_iter().filter(|(part, _)| !part.is_empty())
        {
            let graph = Graph::default();
            let share = self.grid.density(graph.input(0, &[chunk / dim, dim]) * scale as f32)
                * (chunk as f32 / data.len() as f32);
            for field in evaluate(share, &part.chunks(chunk).collect::<Vec<_>>())?.chunks(size) {
                density.iter_mut().zip(field).for_each(|(sum, share)| *sum += share);
            }
        }
        device.write(self.data_density.span, &density);
        Ok(())
    }

    pub fn critic<'g>(&self, at: Tensor<'g>) -> Tensor<'g> {
        self.grid.critic(at.graph.state(&self.values), at)
    }

    fn solver<'g>(&self, graph: &'g Graph, gamma: Tensor<'g>) -> Solver<'g> {
        let axis = |(dual, has_next)| Axis { dual: graph.state(dual), has_next: graph.state(has_next) };
        let axes = self.duals.iter().zip(&self.has_next).map(axis).collect();
        Solver { grid: self.grid, gamma, density: graph.state(&self.density), values: graph.state(&self.values), axes }
    }

    /// Solves for a generated batch, going on from the last solution.
    pub fn solve<'g>(&self, points: Tensor<'g>, gamma: Tensor<'g>, device: &mut Device) -> Program {
        let graph = points.graph;
        let solver = self.solver(graph, gamma);
        let Grid { iterations, tolerance, .. } = self.grid;
        let rounds = if tolerance > 0.0 { iterations / ROUND } else { 0 };
        let unchecked = iterations - rounds * ROUND;

        let mut goals = Goals::default();
        goals.update(&self.points, points);
        goals.update(&self.density, self.grid.density(points) - graph.state(&self.data_density));
        goals.update(&self.damping, solver.damping());
        goals.update(&self.iterations, graph.scalar(unchecked as f32));
        let mut steps = device.compile(graph, &goals).steps;

        let ((values, duals), mut goals) = (solver.iterate(graph.state(&self.damping)), Goals::default());
        goals.update(&self.values, values);
        self.duals.iter().zip(duals).for_each(|(state, dual)| goals.update(state, dual));
        let iteration = device.compile(graph, &goals).steps;
        let iterate = |times: usize| Step::Repeat { times, until: None, body: iteration.clone() };
        steps.extend((unchecked > 0).then(|| iterate(unchecked)));

        if rounds > 0 {
            let ((primal, dual), mut goals) = (solver.bounds(), Goals::default());
            goals.update(&self.is_accurate, graph.scalar(tolerance as f32).greater(dual - primal));
            goals.update(&self.iterations, graph.state(&self.iterations) + ROUND as f32);
            let body = [vec![iterate(ROUND)], device.compile(graph, &goals).steps].concat();
            steps.push(Step::Repeat { times: rounds, until: Some(self.is_accurate.span), body });
        }
        Program { steps, ..Program::default() }
    }

    /// The curves of the last solution.
    pub fn reports<'g>(&self, gamma: Tensor<'g>) -> Named<'g> {
        let (primal, dual) = self.solver(gamma.graph, gamma).bounds();
        let mut reports = vec![("value", primal), ("oracle_gap", dual - primal)];
        reports.extend((self.grid.tolerance > 0.0).then(|| ("oracle_iterations", gamma.graph.state(&self.iterations))));
        reports
    }
}
