//! Looks at a run without disturbing it: samples and the critic.

mod scores;

use scores::Scoring;

use super::Trainer;
use super::history::is_sound;
use super::model::Model;
use super::player::Player;
use crate::compile::Goals;
use crate::data::Kind;
use crate::device::{Device, Loaded, evaluate};
use crate::error::{Error, Result};
use crate::graph::{Graph, Key, Tensor};
use crate::memory::{BANK_WORDS, State};
use crate::metrics::shuffled_rows;
use crate::nets::Weights;
use crate::objectives::Objective;
use crate::random::{Purpose, Random, root_key};
use crate::theory::sample_critic::{Clouds, SampleCritic};

/// The largest activation of a probe's batch, and of the batch that batch norm's statistics come from.
const PROBE_WORDS: usize = 1 << 18;
const CALIBRATION_WORDS: usize = 1 << 21;
const MOST_ROWS_AT_ONCE: usize = 1024;
/// The most that is read back at once.
const GROUP_WORDS: usize = 1 << 22;
/// On each side. The exact critic takes time in the square of this.
const EXACT_ROWS: usize = 256;

#[derive(Clone, Copy)]
enum Probe {
    Generator,
    Critic,
    CriticGradient,
}

#[derive(Default)]
pub struct Probes {
    /// Each is compiled when it is first needed.
    programs: [Option<Loaded>; 3],
    calibration: Option<Calibration>,
    latents: Vec<f32>,
    scoring: Scoring,
}

/// Batch norm's statistics over one fixed batch, for each network. With them a sample does not depend on the others.
struct Calibration {
    statistics: Vec<Vec<[State; 2]>>,
    program: Loaded,
    is_current: bool,
}

impl Probes {
    pub fn forget_statistics(&mut self) {
        self.calibration.iter_mut().for_each(|calibration| calibration.is_current = false);
    }
}

fn rows_within(words: usize, model: &Model) -> usize {
    let largest = model.players().map(|player| player.net.largest_activation).max().unwrap_or(1);
    let pairs =
        if model.critic.is_none() && model.oracle.is_none() { model.experiment.batch * model.dataset.size } else { 1 };
    (words / largest.max(model.dataset.size)).min((1 << 30) / pairs).clamp(1, MOST_ROWS_AT_ONCE)
}

impl Calibration {
    fn new(model: &Model, device: &mut Device) -> Result<Self> {
        let (graph, mut goals) = (&Graph::default(), Goals::default());
        let rows = rows_within(CALIBRATION_WORDS, model).max(model.experiment.batch);
        let [latent, real, ..] = model.draw(model.key(graph, Purpose::Calibration), rows);
        let mut statistics = Vec::new();
        for (player, input) in model.players().zip([latent, real * model.experiment.scale as f32]) {
            let mut weights = Weights::new(graph, &player.averaged, &[]);
            player.net.apply(input, &mut weights);
            let keep = |(number, moments): (usize, [Tensor<'_>; 2])| {
                [0, 1].map(|i| {
                    device.memory.declare(
                        format!("{}.norm.{number}.{}", player.net.name, ["mean", "variance"][i]),
                        &moments[i].shape(),
                    )
                })
            };
            let states: Vec<[State; 2]> = weights.seen.iter().copied().enumerate().map(keep).collect();
            states
                .as_flattened()
                .iter()
                .zip(weights.seen.as_flattened())
                .for_each(|(state, &moment)| goals.update(state, moment));
            statistics.push(states);
        }
        Ok(Self { statistics, program: device.prepare(graph, &goals)?, is_current: false })
    }

    /// `side` is 0 for the generator and 1 for the critic.
    fn apply<'g>(&self, player: &Player, side: usize, input: Tensor<'g>) -> Tensor<'g> {
        player.net.apply(input, &mut Weights::new(input.graph, &player.averaged, &self.statistics[side]))
    }

    fn probe<'g>(&self, probe: Probe, model: &Model, graph: &'g Graph, rows: usize) -> Tensor<'g> {
        let e = &model.experiment;
        if let Probe::Generator = probe {
            return self.apply(&model.generator, 0, graph.input(0, &[rows, e.latent.dim]));
        }
        let points = graph.input(0, &[&[rows], &e.data.shape()[..]].concat());
        let values = match &model.critic {
            Some(critic) => self.apply(critic, 1, points * e.scale as f32),
            None => {
                model.critic_at(points * e.scale as f32, model.key(graph, Purpose::Calibration), model.oracle.as_ref())
            }
        };
        let realness = if e.objective.is_ipm() { -values } else { values };
        if let Probe::Critic = probe { realness } else { realness.gradient(points) }
    }
}

fn check_count(rows: usize, size: usize) -> Result<()> {
    match rows.checked_mul(size) {
        Some(..=BANK_WORDS) => Ok(()),
        _ => Err(Error::invalid("n", format!("must be at most {}", BANK_WORDS / size))),
    }
}

fn check_rows(field: &str, values: &[f32], width: usize) -> Result<()> {
    let is_whole = values.len().is_multiple_of(width) && values.iter().all(|value| value.is_finite());
    if is_whole { Ok(()) } else { Err(Error::invalid(field, format!("must be finite numbers, {width} to a row"))) }
}

impl Trainer {
    /// In batches of one fixed size, so that a row's result does not depend on how many rows there are.
    async fn probe(&mut self, probe: Probe, input: &[f32]) -> Result<Vec<f32>> {
        let Self { model, device, probes, .. } = self;
        let width = if let Probe::Generator = probe { model.experiment.latent.dim } else { model.dataset.size };
        let (count, rows) = (input.len() / width, rows_within(PROBE_WORDS, model));
        let calibration = match &mut probes.calibration {
            Some(calibration) => calibration,
            none => none.insert(Calibration::new(model, device)?),
        };
        let program = match &mut probes.programs[probe as usize] {
            Some(program) => program,
            none => {
                let graph = Graph::default();
                none.insert(device.prepare(&graph, &Goals::outputs(&[calibration.probe(probe, model, &graph, rows)]))?)
            }
        };
        if !std::mem::replace(&mut calibration.is_current, true) {
            device.run(&calibration.program).await?;
        }
        let mut padded = input.to_vec();
        padded.resize(count.next_multiple_of(rows) * width, 0.0);
        let mut values = device.call(program, padded.chunks(rows * width).map(|chunk| vec![chunk])).await?;
        values.truncate(count * if let Probe::Critic = probe { 1 } else { model.dataset.size });
        if values.iter().all(|&value| is_sound(value)) {
            return Ok(values);
        }
        let what = if let Probe::Generator = probe { "a sample" } else { "the critic" };
        Err(self.failure.clone().unwrap_or(Error::Diverged { what: what.into(), step: self.steps }))
    }

    /// The first `rows` latents of the stream that the seed fixes.
    pub fn latents(&mut self, rows: usize) -> Result<&[f32]> {
        let e = &self.model.experiment;
        check_count(rows, e.latent.dim)?;
        if self.probes.latents.len() < rows * e.latent.dim {
            let graph = Graph::default();
            let key = Key(graph.integer(root_key(e.seed))).branch(Purpose::Samples as u32);
            // At least doubling, as a long sample may be asked for in many parts.
            let drawn = rows.max(MOST_ROWS_AT_ONCE).max(2 * self.probes.latents.len() / e.latent.dim);
            self.probes.latents = evaluate(e.latent.draw(key, drawn.min(BANK_WORDS / e.latent.dim)), &[&[]])?;
        }
        Ok(&self.probes.latents[..rows * e.latent.dim])
    }

    /// How many samples, as the networks see them, to hold at once.
    fn group_rows(&self) -> usize {
        (GROUP_WORDS / self.model.dataset.size).next_multiple_of(rows_within(PROBE_WORDS, &self.model))
    }

    async fn sample_for_training(&mut self, rows: usize) -> Result<Vec<f32>> {
        let latents = self.latents(rows)?.to_vec();
        self.probe(Probe::Generator, &latents).await
    }

    /// From the averaged generator, in the data's own units. A longer sample starts with a shorter one.
    pub async fn sample(&mut self, rows: usize) -> Result<Vec<f32>> {
        self.sample_from(0, rows).await
    }

    /// A later part of the same stream, for more samples than fit in memory at once.
    pub async fn sample_from(&mut self, first: usize, rows: usize) -> Result<Vec<f32>> {
        check_count(rows, self.model.dataset.own_size())?;
        let dim = self.experiment().latent.dim;
        let latents = self.latents(first.saturating_add(rows))?[first * dim..].to_vec();
        self.generate(&latents).await
    }

    pub async fn generate(&mut self, latents: &[f32]) -> Result<Vec<f32>> {
        let (dim, mut samples) = (self.experiment().latent.dim, Vec::new());
        check_rows("latents", latents, dim)?;
        check_count(latents.len() / dim, self.model.dataset.own_size())?;
        for group in latents.chunks(self.group_rows().saturating_mul(dim)) {
            let generated = self.probe(Probe::Generator, group).await?;
            samples.extend(self.model.dataset.to_own_units(&generated));
        }
        Ok(samples)
    }

    /// Fresh from the data's formula if it has one. Otherwise rows in a fixed random order, which repeat only after all
    /// have come.
    pub fn real(&self, rows: usize) -> Result<Vec<f32>> {
        let dataset = &self.model.dataset;
        check_count(rows, dataset.own_size())?;
        let drawn = dataset.data.draw(rows, &mut Random::new(self.experiment().seed, Purpose::Reference));
        Ok(drawn.unwrap_or_else(|| {
            shuffled_rows(dataset, rows).iter().cycle().take(rows).flat_map(|&row| dataset.row(row)).collect()
        }))
    }

    /// A part of the training set in that order: fewer rows than asked for, at its end.
    pub fn training_rows(&self, first: usize, rows: usize) -> Result<Vec<f32>> {
        let dataset = &self.model.dataset;
        check_count(rows, dataset.own_size())?;
        let order = shuffled_rows(dataset, first.saturating_add(rows));
        Ok(order.into_iter().skip(first).flat_map(|row| dataset.row(row)).collect())
    }

    /// Samples as users give them, checked, in the units of training.
    fn take_in(&self, field: &str, samples: &[f32]) -> Result<Vec<f32>> {
        let dataset = &self.model.dataset;
        check_rows(field, samples, dataset.own_size())?;
        check_count(samples.len() / dataset.own_size(), dataset.size)?;
        let symbols = (dataset.size / dataset.own_size()) as f32;
        let is_token = |id: &f32| id.fract() == 0.0 && (0.0..symbols).contains(id);
        if dataset.data.kind() == Kind::Text && !samples.iter().all(is_token) {
            return Err(Error::invalid(field, format!("must be token ids: whole numbers below {symbols}")));
        }
        let converted = dataset.to_training_units(samples);
        check_rows(field, &converted, dataset.size).map(|()| converted)
    }

    /// Signed so that high means "looks real", for every objective.
    pub async fn critic(&mut self, points: &[f32]) -> Result<Vec<f32>> {
        self.probe(Probe::Critic, &self.take_in("points", points)?).await
    }

    pub async fn critic_gradient(&mut self, points: &[f32]) -> Result<Vec<f32>> {
        if self.experiment().data.kind() == Kind::Text {
            return Err(Error::invalid("points", "token ids are whole numbers, so the critic has no gradient in them"));
        }
        let gradient = self.probe(Probe::CriticGradient, &self.take_in("points", points)?).await?;
        Ok(self.model.dataset.gradient_to_own_units(&gradient))
    }

    /// The optimal critic of τ_P between a real sample and the current generated one.
    pub async fn exact_critic(&mut self, points: &[f32]) -> Result<Vec<f32>> {
        let (Objective::Fogan { guard, .. } | Objective::PenalizedWgan { guard, .. }) = self.experiment().objective
        else {
            return Err(Error::invalid("objective", "only fogan and penalized_wgan have an exact sample critic"));
        };
        let (dim, scale) = (self.model.dataset.size, self.experiment().scale);
        let scaled = |values: Vec<f32>| values.into_iter().map(|value| f64::from(value) * scale).collect::<Vec<_>>();
        let points = scaled(self.take_in("points", points)?);
        let real = scaled(self.model.dataset.to_training_units(&self.real(EXACT_ROWS)?));
        let fake = scaled(self.sample_for_training(EXACT_ROWS).await?);
        let lambda = self.device.read(&[self.model.knob_state("objective.lambda").span]).await?[0].into();
        let critic = SampleCritic::solve(Clouds { real: &real, fake: &fake, dim, lambda, guard });
        Ok(points.chunks(dim).map(|point| critic.at(point) as f32).collect())
    }
}
