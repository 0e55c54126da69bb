//! All the state of a run, and the graph from random numbers to its losses.

use super::oracle::GridOracle;
use super::player::Player;
use crate::data::{Dataset, Kind, Samples, Table, Values};
use crate::device::Device;
use crate::error::Result;
use crate::experiment::{Experiment, Nets};
use crate::graph::{Graph, Key, Tensor};
use crate::memory::{Memory, State};
use crate::objectives::{Batch, Losses, Objective};
use crate::random::{Purpose, Random, root_key};

/// Latents, real samples, a uniform number for each row, and one for each element of the real samples.
pub type Draws<T> = [T; 4];
pub const DRAW_NAMES: Draws<&str> = ["latent", "real", "uniform", "box_uniform"];

pub struct Model {
    pub experiment: Experiment,
    pub dataset: Dataset,
    pub generator: Player,
    pub critic: Option<Player>,
    pub oracle: Option<GridOracle>,
    /// Draws that the host writes, in place of random ones.
    pub script: Option<Draws<State>>,
    /// The settings that can change during a run, by path.
    knobs: Vec<(String, State)>,
    root_key: State,
    pub table: Table,
}

impl Model {
    pub fn declare(
        experiment: Experiment,
        nets: Nets,
        dataset: Dataset,
        is_scripted: bool,
        memory: &mut Memory,
    ) -> Self {
        let e = &experiment;
        let generator = Player::declare(nets.generator, e.generator_optimizer, e.average, memory);
        let critic = nets.critic.map(|net| Player::declare(net, e.critic_optimizer, 0.0, memory));
        let live = e.settings().into_iter().filter(|setting| setting.live);
        let knobs = live.map(|setting| (setting.path.clone(), memory.declare(setting.path, &[1]))).collect();
        let oracle = match e.objective {
            Objective::GridIpm(grid) => Some(GridOracle::declare(grid, e.batch, dataset.size, memory)),
            _ => None,
        };
        let samples = [&[e.batch], &e.data.shape()[..]].concat();
        let shapes = [vec![e.batch, e.latent.dim], samples.clone(), vec![e.batch, 1], samples];
        let script = is_scripted
            .then(|| std::array::from_fn(|i| memory.declare(format!("script.{}", DRAW_NAMES[i]), &shapes[i])));
        let (root_key, table) = (memory.declare("seed", &[1]), Table::declare(&dataset, memory));
        Self { experiment, dataset, generator, critic, oracle, script, knobs, root_key, table }
    }

    /// With one blank sample for its data, to see what a run would hold.
    pub fn outline(experiment: Experiment, memory: &mut Memory) -> Result<Self> {
        let (nets, data, size) = (experiment.validate()?, experiment.data.clone(), experiment.sample_size());
        let shape = [&[1], &data.own_shape()[..]].concat();
        let values = match data.kind() {
            Kind::Points => Values::Numbers(vec![0.0; size]),
            Kind::Images => Values::Pixels(vec![0; size]),
            Kind::Text => Values::Text { tokens: vec![0; shape[1]], alphabet: String::new() },
        };
        let dataset = Dataset { data, samples: Samples { shape, values }, rows: 1, size, units: Vec::new() };
        Ok(Self::declare(experiment, nets, dataset, false, memory))
    }

    pub fn initialize(&self, device: &mut Device) -> Result<()> {
        let e = &self.experiment;
        device.write(self.root_key.span, &[f32::from_bits(root_key(e.seed))]);
        self.table.upload(&self.dataset, device);
        e.settings().iter().for_each(|setting| self.turn(&setting.path, setting.value, device));
        for (player, purpose) in self.players().zip([Purpose::GeneratorWeights, Purpose::CriticWeights]) {
            for (number, values) in self.first_values(player, purpose).iter().enumerate() {
                device.write(player.parameters[number].span, values);
                device.write(player.averaged[number].span, values);
            }
        }
        match (&self.oracle, &self.dataset.samples.values) {
            (Some(oracle), Values::Numbers(points)) => {
                oracle.initialize(&self.dataset.to_training_units(points), e.scale, device)
            }
            _ => Ok(()),
        }
    }

    pub fn first_values(&self, player: &Player, purpose: Purpose) -> Vec<Vec<f32>> {
        player
            .net
            .first_values(self.experiment.data.kind() == Kind::Points, &mut Random::new(self.experiment.seed, purpose))
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        [&self.generator].into_iter().chain(&self.critic)
    }

    /// Changes a setting on the device, if it is one that lives there.
    pub fn turn(&self, path: &str, value: f64, device: &mut Device) {
        self.knobs
            .iter()
            .filter(|(name, _)| name == path)
            .for_each(|(_, knob)| device.write(knob.span, &[value as f32]));
    }

    pub fn knob_state(&self, path: &str) -> &State {
        &self.knobs.iter().find(|(name, _)| name == path).expect("a live setting").1
    }

    pub fn knob<'g>(&self, graph: &'g Graph, path: &str) -> Tensor<'g> {
        graph.state(self.knob_state(path))
    }

    pub fn key<'g>(&self, graph: &'g Graph, purpose: Purpose) -> Key<'g> {
        Key(graph.state(&self.root_key)).branch(purpose as u32)
    }

    /// The number of finished steps, a u32.
    pub fn step<'g>(&self, graph: &'g Graph) -> Tensor<'g> {
        graph.state(&self.generator.updates)
    }

    pub fn rate<'g>(&self, graph: &'g Graph, player: &Player) -> Tensor<'g> {
        let progress = self.step(graph).to_float() / self.experiment.steps as f32;
        self.knob(graph, &format!("{}_optimizer.rate", player.net.name)) * self.experiment.schedule.factor(progress)
    }

    pub fn draw<'g>(&self, key: Key<'g>, rows: usize) -> Draws<Tensor<'g>> {
        let graph = key.0.graph;
        if let Some(script) = &self.script {
            return script.each_ref().map(|state| graph.state(state));
        }
        let real = self.table.gather(&self.dataset, key.branch(1).below(self.dataset.rows, &[rows, 1]));
        [
            self.experiment.latent.draw(key.branch(0), rows),
            real,
            key.branch(2).uniform(&[rows, 1]),
            key.branch(3).uniform(&real.shape()),
        ]
    }

    /// A batch of real and of generated samples, as the objective sees them.
    pub fn samples<'g>(&self, key: Key<'g>) -> [Tensor<'g>; 2] {
        let [latent, real, ..] = self.draw(key, self.experiment.batch);
        [real, self.generator.apply(latent).reshape(&real.shape())]
            .map(|samples| samples * self.experiment.scale as f32)
    }

    /// [n, 1]. A kernel oracle's critic is the one for the batch that `key` draws.
    pub fn critic_at<'g>(&self, at: Tensor<'g>, key: Key<'g>, oracle: Option<&GridOracle>) -> Tensor<'g> {
        match (&self.experiment.objective, &self.critic, oracle) {
            (Objective::KernelIpm { kernel, .. }, ..) => {
                let [real, fake] = self.samples(key);
                kernel.critic(at, real, fake, self.knob(at.graph, "objective.gamma"))
            }
            (_, Some(critic), _) => critic.apply(at).flatten(),
            (.., oracle) => oracle.expect("the one other kind of critic").critic(at),
        }
    }

    /// Hands `read` the batch that `key` draws. A grid oracle must have been solved for the same key.
    pub fn with_batch<'g, T>(
        &self,
        key: Key<'g>,
        oracle: Option<&GridOracle>,
        read: impl FnOnce(&Batch<'_, 'g>) -> T,
    ) -> T {
        let (graph, [real, fake], [.., uniform, box_uniform]) =
            (key.0.graph, self.samples(key), self.draw(key, self.experiment.batch));
        read(&Batch {
            real,
            fake: oracle.map_or(fake, |oracle| graph.state(&oracle.points)),
            uniform,
            box_uniform,
            critic: &|at| self.critic_at(at, key, oracle),
            weight: &|name| self.knob(graph, &format!("objective.{name}")),
        })
    }

    pub fn losses<'g>(&self, key: Key<'g>, oracle: Option<&GridOracle>) -> Losses<'g> {
        self.with_batch(key, oracle, |batch| {
            let mut losses = self.experiment.objective.losses(batch);
            if oracle.is_some() {
                // The oracle has kept the generated points, so they are only differentiated here, not made again.
                losses.descend = (self.samples(key)[1] * losses.descend.gradient(batch.fake).detach()).total();
            }
            losses
        })
    }
}
