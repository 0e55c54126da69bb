//! The quantities that the papers' theorems speak of, measured on fresh batches.

use super::Trainer;
use super::model::Model;
use crate::compile::Goals;
use crate::device::{Device, Loaded};
use crate::error::{Error, Result};
use crate::graph::{Graph, hash};
use crate::memory::State;
use crate::metrics::Scores;
use crate::nets::Layer;
use crate::objectives::first_order::Stretched;
use crate::objectives::{Batch, Named, Objective};
use crate::random::Purpose;
use crate::theory::gram::{Wide, dot, limit_kernel};

const GRAM_LATENTS: usize = 6;

pub struct Diagnostics {
    /// A u32 that picks the batch.
    draw: State,
    /// Gives one number for each name and then, for an IPM, the gradient of Φ.
    program: Loaded,
    names: Vec<&'static str>,
}

fn of_batch<'g>(objective: &Objective, batch: &Batch<'_, 'g>) -> Named<'g> {
    match *objective {
        Objective::Fogan { stretch, guard, .. } | Objective::PenalizedWgan { stretch, guard, .. } => {
            Stretched::new(batch, stretch, guard).diagnostics()
        }
        _ if objective.is_ipm() => vec![("critic_slope_squared", batch.slope(batch.fake).square().average())],
        _ => Vec::new(),
    }
}

impl Diagnostics {
    fn new(model: &Model, device: &mut Device) -> Result<Self> {
        let (graph, objective) = (&Graph::default(), &model.experiment.objective);
        let draw = device.memory.declare("diagnostics.draw", &[1]);
        let (key, mut steps) = (model.key(graph, Purpose::Diagnostics).at(graph.state(&draw)), Vec::new());
        // The training oracle's warm start must stay as it is, so a twin solves for these batches.
        let twin = model.oracle.as_ref().map(|oracle| {
            let (twin, copy) = oracle.twin(device);
            steps = [copy.steps, twin.solve(model.samples(key)[1], model.knob(graph, "objective.gamma"), device).steps]
                .concat();
            twin
        });
        let (names, mut outputs): (Vec<_>, Vec<_>) =
            model.with_batch(key, twin.as_ref(), |batch| of_batch(objective, batch)).into_iter().unzip();
        if objective.is_ipm() {
            outputs.extend(model.generator.gradients(model.losses(key, twin.as_ref()).descend));
        }
        let mut program = device.compile(graph, &Goals::outputs(&outputs));
        program.steps.splice(..0, steps);
        Ok(Self { draw, program: device.load(program)?, names })
    }

    async fn measure(&self, step: u32, draw: u32, device: &mut Device) -> Result<Vec<f64>> {
        device.write(self.draw.span, &[f32::from_bits(hash(step, draw))]);
        let values = device.call(&self.program, [Vec::new()]).await?;
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::Diverged { what: self.names.get(at).unwrap_or(&"a gradient").to_string(), step }),
            None => Ok(values.into_iter().map(f64::from).collect()),
        }
    }
}

impl Trainer {
    pub async fn diagnostics(&mut self) -> Result<Scores> {
        self.check_running()?;
        let diagnostics = match &mut self.diagnostics {
            Some(diagnostics) => diagnostics,
            none => none.insert(Diagnostics::new(&self.model, &mut self.device)?),
        };
        let first = diagnostics.measure(self.steps, 0, &mut self.device).await?;
        let (mut scores, gradient) = (Scores::new(), diagnostics.names.len()..);
        scores.extend(diagnostics.names.iter().copied().zip(first.iter().copied()));
        if self.model.experiment.objective.is_ipm() {
            // One batch's squared norm would add the variance of its noise.
            let second = diagnostics.measure(self.steps, 1, &mut self.device).await?;
            scores.insert("gradient_squared", dot(&first[gradient.clone()], &second[gradient]));
        }
        if let Some(&Layer::Wide { width, sharpness, .. }) = self.model.experiment.generator.first() {
            scores.extend(self.wide_diagnostics(width, sharpness).await?);
        }
        Ok(scores)
    }

    async fn wide_diagnostics(&mut self, width: usize, sharpness: f64) -> Result<[(&'static str, f64); 2]> {
        let theta = self.device.read(&[self.model.generator.parameters[0].span]).await?;
        let first = self.model.first_values(&self.model.generator, Purpose::GeneratorWeights);
        let travel =
            theta.iter().zip(&first[0]).map(|(now, then)| f64::from(now - then).powi(2)).sum::<f64>() / width as f64;
        let latents: Vec<f64> = self.latents(GRAM_LATENTS)?.iter().map(|&z| z.into()).collect();
        let latents: Vec<&[f64]> = latents.chunks(latents.len() / GRAM_LATENTS).collect();
        let wide = Wide { theta: &theta, signs: &first[1], width, sharpness };
        Ok([("weight_travel", travel.sqrt()), ("gram_distance", wide.distance_from(limit_kernel, &latents))])
    }
}
