//! The loop of training, with a progress bar and checkpoints.

use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;
use saddle_gan::error::{Error, Result};
use saddle_gan::trainer::Trainer;

use crate::checkpoint::Checkpoint;
use crate::interrupt;
use crate::terminal::say;

/// How long the device trains before the bar moves and Ctrl-C is heard.
const BURST: Duration = Duration::from_millis(250);
const BAR: &str = "{prefix}{wide_bar} {human_pos}/{human_len} steps, {eta} left  {msg}";

#[derive(Args)]
pub struct Saving {
    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    save_every: Duration,
}

fn seconds(text: &str) -> std::result::Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub struct Session<'a> {
    pub trainer: &'a mut Trainer,
    /// It is drawn only on a terminal.
    pub bar: ProgressBar,
    checkpoint: &'a mut Checkpoint,
    save_every: Duration,
    saved: Instant,
    burst: u32,
}

impl<'a> Session<'a> {
    pub fn new(trainer: &'a mut Trainer, checkpoint: &'a mut Checkpoint, saving: &Saving, end: u32) -> Self {
        let style = ProgressStyle::with_template(BAR).expect("a valid template");
        let bar = ProgressBar::new(end.into()).with_style(style).with_position(trainer.steps().into());
        bar.reset_eta();
        Self { trainer, bar, checkpoint, save_every: saving.save_every, saved: Instant::now(), burst: 1 }
    }

    /// Returns early when interrupted.
    pub fn train_to(&mut self, end: u32) -> Result<()> {
        while self.trainer.steps() < end && !interrupt::has_come() {
            let (count, start) = (self.burst.min(end - self.trainer.steps()), Instant::now());
            block_on(self.trainer.step(count))?;
            let fitting = f64::from(count) * BURST.div_duration_f64(start.elapsed());
            self.burst = (fitting as u32).clamp(1, self.burst.saturating_mul(4));
            self.bar.set_position(self.trainer.steps().into());
            if self.saved.elapsed() >= self.save_every {
                match self.checkpoint.save(self.trainer) {
                    // A disk that is full now may have room at the next try.
                    Err(error @ Error::Invalid { .. }) => self.bar.suspend(|| say(format!("Not saved: {error}"))),
                    outcome => outcome?,
                }
                self.saved = Instant::now();
            }
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Says what the run trains on, and why if that is not a GPU.
pub fn describe_device(trainer: &Trainer) -> String {
    let device = trainer.device();
    match (device.webgpu(), &device.fallback) {
        (Some(_), _) => device.name().into(),
        (None, Some(reason)) => format!("the CPU ({reason})"),
        (None, None) => "the CPU".into(),
    }
}
