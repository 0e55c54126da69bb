//! `saddle train`

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use pollster::block_on;
use saddle_gan::data::Supplied;
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::read_link;
use saddle_gan::metrics::Scores;
use saddle_gan::trainer::Trainer;

use crate::checkpoint::{Checkpoint, EXTENSION};
use crate::files::{self, failed, stem_of};
use crate::interrupt;
use crate::log::{Existing, Log};
use crate::request::{Changes, Link, Source};
use crate::session::{Saving, Session, describe_device};
use crate::setup::{Setup, with_hint};
use crate::terminal::{print, say};

const DEFAULT_MEASUREMENTS: u32 = 10;

#[derive(Args)]
pub struct Arguments {
    /// A preset, a JSON file, a link, or a run file to go on from
    experiment: String,
    #[command(flatten)]
    changes: Changes,
    /// The run file to write. To go on in place, name the one that is read [default: a new file]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes metrics to a .csv or a .jsonl file, or with - as JSON lines to standard output
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// The steps between two measurements [default: a tenth of the run]
    #[arg(long, value_name = "N")]
    every: Option<NonZeroU32>,
    #[command(flatten)]
    saving: Saving,
    /// Replaces files that already exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    setup: Setup,
}

fn begin(mut link: Link, arguments: &mut Arguments) -> Result<Trainer> {
    let reading = link.complete(&arguments.changes, &mut arguments.setup)?;
    let (experiment, device) = (read_link(&link.fragment())?, arguments.setup.open()?);
    let Some(reading) = reading else { return Trainer::new(experiment, Supplied::Nothing, device).map_err(with_hint) };
    let mut trainer = Trainer::new(experiment, Supplied::Own(reading.samples), device)?;
    trainer.name_columns(&reading.report.chosen_columns()).map(|()| trainer)
}

fn resume(path: &Path, bytes: &[u8], arguments: &Arguments) -> Result<Trainer> {
    let mut trainer = arguments.setup.load(path, bytes)?;
    for (setting, value) in &arguments.changes.settings {
        if !trainer.experiment().settings().iter().any(|known| known.live && known.path == *setting) {
            return Err(Error::invalid(setting, "cannot change once a run has begun. Its rates and penalties can"));
        }
        trainer.edit(setting, value.parse().unwrap_or(f64::NAN))?;
    }
    Ok(trainer)
}

/// Trains to `end`, and returns the last scores.
fn train(mut session: Session, end: u32, every: u32, mut log: Option<Log>) -> Result<Scores> {
    let (start, mut scores) = (Instant::now(), Scores::new());
    while session.trainer.steps() < end || scores.is_empty() {
        let steps = session.trainer.steps();
        // A new run is measured before its first step too.
        if steps > 0 || !scores.is_empty() {
            session.train_to(end.min((steps / every + 1).saturating_mul(every)))?;
        }
        if interrupt::has_come() {
            break;
        }
        let (trainer, bar) = (&mut *session.trainer, &session.bar);
        scores = block_on(trainer.metrics(None))?;
        bar.set_message(scores.get("generator_loss").map_or(String::new(), |loss| format!("generator loss {loss:.4}")));
        let write =
            |log: &mut Log| log.write(trainer.steps(), start.elapsed().as_secs_f64(), &scores, &trainer.series());
        if let Some(Err(error)) = bar.suspend(|| log.as_mut().map(write)) {
            bar.suspend(|| say(format!("No more metrics are written: {error}")));
            log = None;
        }
    }
    Ok(scores)
}

/// If the run's own file cannot be written, it goes to the temporary folder.
fn save_last(trainer: &mut Trainer, checkpoint: &mut Checkpoint) -> Result<()> {
    let outcome = checkpoint.save(trainer);
    if let Err(Error::Invalid { .. }) = outcome {
        let mut spare = Checkpoint::new(std::env::temp_dir().join(format!("saddle-run.{EXTENSION}")), false);
        if spare.save(trainer).is_ok() {
            *checkpoint = spare;
        }
    }
    outcome
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let source = Source::read(&arguments.experiment)?;
    let (read_from, stem) = match &source {
        Source::RunFile(path, _) => (Some(path.clone()), stem_of(path)),
        Source::Link(link) => (None, link.stem.clone()),
    };
    let is_in_place = arguments.out.iter().zip(&read_from).any(|(out, from)| files::is_same(out, from));
    let may_replace = arguments.out.is_some() && (is_in_place || arguments.force);
    if let Some(out) = &arguments.out {
        if out.is_dir() || files::has_extension(out, "json") || arguments.metrics.as_ref() == Some(out) {
            return Err(failed(out, format!("--out must name a file of its own, such as run.{EXTENSION}")));
        }
        files::check_free(out, may_replace)?;
    }
    let path = arguments.out.clone().unwrap_or(format!("{stem}.{EXTENSION}").into());
    let mut checkpoint = Checkpoint::new(if may_replace { files::replaced_by(&path)? } else { path }, may_replace);

    let mut trainer = match source {
        Source::Link(link) => begin(link, &mut arguments)?,
        Source::RunFile(path, bytes) => resume(&path, &bytes, &arguments)?,
    };
    let end = arguments.changes.steps.unwrap_or(trainer.experiment().steps);
    if read_from.is_some() && trainer.steps() >= end {
        say(format!("This run is already at step {}. To go on, give --steps a later one.", trainer.steps()));
        return Ok(());
    }
    let existing = match (arguments.force, &read_from) {
        (true, _) => Existing::Replace,
        (false, Some(_)) => Existing::Extend,
        (false, None) => Existing::Refuse,
    };
    let log = arguments.metrics.as_ref().map(|path| Log::open(path, existing)).transpose()?;

    interrupt::listen()?;
    // At once, to claim the name, and to learn now and not hours later that it cannot be written.
    checkpoint.save(&mut trainer)?;
    say(format!("Training to step {end} on {}, into {}", describe_device(&trainer), checkpoint.path.display()));
    let every = arguments.every.map_or(end.div_ceil(DEFAULT_MEASUREMENTS).max(1), u32::from);
    let outcome = train(Session::new(&mut trainer, &mut checkpoint, &arguments.saving, end), end, every, log);
    let outcome = match outcome {
        Err(error @ (Error::Diverged { .. } | Error::Device(_))) => Err(error),
        outcome => save_last(&mut trainer, &mut checkpoint).and(outcome),
    };
    let (path, saved) = (checkpoint.path.display(), checkpoint.steps.unwrap_or_default());
    say(format!("Step {saved} is saved in {path}"));
    let scores = outcome?;
    if saved < end {
        say(format!("To go on: saddle train \"{path}\" --out \"{path}\" --steps {end}"));
    } else if !arguments.metrics.as_deref().is_some_and(Log::is_standard_output) {
        print(&scores.iter().map(|(name, score)| format!("{name:<20} {}\n", *score as f32)).collect::<String>())?;
    }
    Ok(())
}
