//! A run: an experiment on a device.

mod cost;
mod diagnostics;
mod edits;
mod file;
mod history;
mod load;
mod model;
mod oracle;
mod player;
mod probes;
mod save;
mod script;
mod timeline;
mod updates;

use std::cell::OnceCell;

pub use cost::Cost;
use diagnostics::Diagnostics;
use file::fitting_names;
pub use file::{Header, MOST_HEADER_BYTES, RunFile};
use history::{History, RING_STEPS};
use model::Model;
use probes::Probes;
pub use save::checksum;
pub use script::Inspection;
pub use timeline::{Timeline, is_plain_name};

use crate::data::{Dataset, Kind, Supplied};
use crate::device::{Device, Loaded, Timing};
use crate::error::{Error, Result};
use crate::experiment::{CRITIC_STEPS, Edit, Experiment};
use crate::metrics::Scores;

/// The arithmetic between two looks at the losses, and so the most that is wasted on a run that has diverged.
const FLOPS_BETWEEN_READS: f64 = 2e11;
/// Of one network, as planned and as edits can add. Counters are converted to floats as signed integers, so together
/// these stay below 2³¹.
const MOST_UPDATES: u32 = 2_000_000_000;
const MOST_UPDATES_BY_HAND: u32 = 100_000_000;

pub struct Trainer {
    device: Device,
    model: Model,
    critic_update: Loaded,
    generator_update: Loaded,
    history: History,
    probes: Probes,
    diagnostics: Option<Diagnostics>,
    steps: u32,
    /// Critic updates so far in the step under way.
    critic_updates: u32,
    /// How many of the experiment's edits, which are in order of step, have been reached.
    edits_reached: usize,
    /// What stopped the run.
    failure: Option<Error>,
    columns: Vec<String>,
    data_checksum: OnceCell<u32>,
}

impl Trainer {
    pub fn new(experiment: Experiment, supplied: Supplied, device: Device) -> Result<Self> {
        Self::build(experiment, supplied, device, false)
    }

    fn build(experiment: Experiment, supplied: Supplied, mut device: Device, is_scripted: bool) -> Result<Self> {
        let nets = experiment.validate()?;
        let is_given = matches!(supplied, Supplied::Own(_));
        let dataset = Dataset::new(&experiment.data, supplied, experiment.seed);
        let dataset = dataset.map_err(|error| match (error, &experiment.source) {
            (Error::Invalid { field, reason }, Some(source)) if !is_given => {
                Error::invalid(field, format!("{reason}, from \"{source}\""))
            }
            (error, _) => error,
        })?;
        let (model, mut history) =
            (Model::declare(experiment, nets, dataset, is_scripted, &mut device.memory), History::default());
        let [critic_program, generator_program] = updates::compile(&model, &mut history, &mut device);
        let (critic_update, generator_update) = (device.load(critic_program)?, device.load(generator_program)?);
        model.initialize(&mut device)?;
        let (probes, diagnostics, steps, critic_updates, edits_reached, failure, columns, data_checksum) =
            Default::default();
        Ok(Self {
            device,
            model,
            critic_update,
            generator_update,
            history,
            probes,
            diagnostics,
            steps,
            critic_updates,
            edits_reached,
            failure,
            columns,
            data_checksum,
        })
    }

    /// With the edits made so far, so that it replays this run.
    pub fn experiment(&self) -> &Experiment {
        &self.model.experiment
    }

    pub fn dataset(&self) -> &Dataset {
        &self.model.dataset
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The names of the columns of the user's points, if they have any.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Names are cut only as far as a run file needs.
    pub fn name_columns(&mut self, names: &[String]) -> Result<()> {
        let Dataset { data, size, .. } = self.dataset();
        if !names.is_empty() && (data.kind() != Kind::Points || names.len() != *size) {
            return Err(Error::invalid("data.columns", "must hold one name for each column of points"));
        }
        self.columns = fitting_names(names);
        Ok(())
    }

    pub fn series(&self) -> Vec<&'static str> {
        self.history.series()
    }

    /// A row of `series` for each step since the last call.
    pub fn take_history(&mut self) -> Vec<f32> {
        self.history.take()
    }

    /// The `series` of the whole run, also from before a load.
    pub fn curves(&self) -> &Timeline {
        &self.history.curves
    }

    /// What `metrics` gave during the whole run.
    pub fn scores(&self) -> &Timeline {
        &self.history.scores
    }

    pub fn record_scores(&mut self, scores: &Scores) {
        if self.failure.is_none() {
            self.history.scores.record(self.steps, scores.iter().map(|(name, &score)| (&name[..], score)));
        }
    }

    fn most_steps(&self) -> u32 {
        MOST_UPDATES / self.experiment().critic_steps
    }

    fn end_after(&self, count: u32) -> Result<u32> {
        let end = self.steps.checked_add(count).filter(|&end| end <= self.most_steps());
        end.ok_or_else(|| Error::invalid("steps", format!("this run can take at most {} steps", self.most_steps())))
    }

    /// Returns when the device has finished.
    pub async fn step(&mut self, count: u32) -> Result<()> {
        let end = self.end_after(count)?;
        let at_once = ((FLOPS_BETWEEN_READS / self.cost().flops) as u32).clamp(1, RING_STEPS);
        while self.steps < end {
            self.advance(at_once.min(end - self.steps), None).await?;
        }
        self.check_running()
    }

    /// One update of the critic alone.
    pub async fn step_critic(&mut self) -> Result<()> {
        self.check_running()?;
        self.end_after(1)?;
        if self.critic_updates >= self.reach_edits() {
            self.insert(self.edit_of(CRITIC_STEPS, f64::from(self.critic_updates + 1), self.steps)?);
        }
        self.device.run(&self.critic_update).await?;
        self.critic_updates += 1;
        self.probes.forget_statistics();
        self.device.read(&[]).await.map(drop)
    }

    /// Ends the step under way with the generator's update, however many the critic has had. A grid oracle is always
    /// solved first, as it is the critic of one batch.
    pub async fn step_generator(&mut self) -> Result<()> {
        self.end_after(1)?;
        self.advance(1, Some(u32::from(self.model.oracle.is_some()))).await
    }

    fn check_running(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    async fn advance(&mut self, count: u32, critic_steps: Option<u32>) -> Result<()> {
        self.check_running()?;
        self.probes.forget_statistics();
        let outcome = self.run_steps(count, critic_steps).await;
        if let Err(Error::Diverged { step, .. }) = outcome {
            self.steps = step - 1;
        }
        self.failure = outcome.clone().err();
        outcome
    }

    async fn run_steps(&mut self, count: u32, critic_steps: Option<u32>) -> Result<()> {
        let (first, mut had_critic) = (self.steps, Vec::new());
        for _ in 0..count {
            let planned = self.reach_edits();
            let taken = critic_steps.unwrap_or(planned).max(self.critic_updates);
            if taken != planned {
                self.insert(Edit { step: self.steps, setting: CRITIC_STEPS.into(), value: taken.into() });
            }
            for _ in self.critic_updates..taken {
                self.device.run(&self.critic_update).await?;
            }
            self.device.run(&self.generator_update).await?;
            had_critic.push(taken > 0);
            (self.steps, self.critic_updates) = (self.steps + 1, 0);
        }
        self.history.read(first, &had_critic, &mut self.device).await
    }

    /// The time of each stage of a step. The run's state is put back afterwards.
    pub async fn profile(&mut self) -> Result<Vec<Timing>> {
        let spans: Vec<_> = self.device.memory.registry().iter().map(|state| state.span).collect();
        let saved = self.device.read(&spans).await?;
        let mut timings = Vec::new();
        for program in [&self.critic_update, &self.generator_update] {
            timings.extend(self.device.profile(program).await?);
            let mut rest = &saved[..];
            for &span in &spans {
                self.device.write(span, rest.split_off(..span.len).unwrap_or_default());
            }
        }
        Ok(timings)
    }
}
