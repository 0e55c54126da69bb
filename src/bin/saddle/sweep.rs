//! `saddle sweep`

use std::path::PathBuf;

use clap::Args;
use pollster::block_on;
use saddle_gan::data::{Samples, Supplied};
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::Experiment;
use saddle_gan::sweep::{Outcome, Sweep};
use saddle_gan::trainer::{RunFile, Trainer, checksum};

use crate::checkpoint::{Checkpoint, EXTENSION};
use crate::files::{self, Draft, failed};
use crate::interrupt;
use crate::parts::{Folder, Merged, merge};
use crate::request::{Changes, Link, Source, pair};
use crate::session::{Saving, Session, describe_device};
use crate::setup::{Setup, naming, with_hint};
use crate::terminal::{print, say};

#[derive(Args)]
pub struct Arguments {
    /// A preset, a JSON file, a link, or a run file whose experiment to take
    #[arg(required_unless_present = "merge")]
    experiment: Option<String>,
    /// A setting and its values, such as batch=64,128. Give it once or twice
    #[arg(long, value_name = "PATH=A,B", value_parser = pair)]
    vary: Vec<(String, String)>,
    /// How many seeds each choice gets [default: 3]
    #[arg(long, value_name = "N")]
    seeds: Option<u32>,
    #[command(flatten)]
    changes: Changes,
    /// Trains only part K of N, from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = part)]
    part: (usize, usize),
    /// The sweep's folder. Runs that it already holds are not trained again [default: named after the sweep]
    #[arg(long, short, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Keeps each finished run's file
    #[arg(long)]
    keep_runs: bool,
    /// Trains nothing, and prints the table of the parts in these folders
    #[arg(long, num_args = 1.., value_name = "FOLDER", conflicts_with_all = ["experiment", "vary", "seeds", "out"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    setup: Setup,
}

fn part(text: &str) -> std::result::Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers.filter(|(part, parts)| (1..=*parts).contains(part)).ok_or("it must be as in 2/8, with the first part 1")
}

/// The user's samples, and the names of their columns.
type Own = Option<(Samples, Vec<String>)>;

fn plan(argument: &str, arguments: &mut Arguments) -> Result<(Sweep, Own)> {
    let (mut link, saved) = match Source::read(argument)? {
        Source::Link(link) => (link, None),
        Source::RunFile(path, bytes) => {
            let file = RunFile::read(&bytes).map_err(naming(&path))?;
            let columns = file.header.data.as_ref().map(|data| data.columns.clone());
            (Link::of_file(&path, &file), file.samples().map_err(naming(&path))?.zip(columns))
        }
    };
    let reading = link.complete(&arguments.changes, &mut arguments.setup)?;
    link.pairs.extend(arguments.vary.iter().map(|(setting, values)| ("vary".into(), format!("{setting}:{values}"))));
    link.pairs.extend(arguments.seeds.map(|seeds| ("seeds".into(), seeds.to_string())));
    let own = reading.map(|reading| (reading.samples, reading.report.chosen_columns())).or(saved);
    Ok((Sweep::read_link(&link.fragment())?, own))
}

/// From its checkpoint, if an earlier try left one.
fn start(experiment: Experiment, own: &Own, checkpoint: &Checkpoint, setup: &Setup) -> Result<Trainer> {
    let supplied = own.as_ref().map_or(Supplied::Nothing, |(samples, _)| Supplied::Own(samples.clone()));
    if !checkpoint.path.exists() {
        let mut trainer = Trainer::new(experiment, supplied, setup.open()?).map_err(with_hint)?;
        return trainer.name_columns(own.as_ref().map_or(&[], |(_, columns)| columns)).map(|()| trainer);
    }
    let bytes = files::read(&checkpoint.path)?;
    let file = RunFile::read(&bytes).map_err(naming(&checkpoint.path))?;
    if file.header.experiment != experiment || file.header.steps > experiment.steps {
        return Err(failed(&checkpoint.path, "is not a run of this sweep. Move it away"));
    }
    Trainer::load(&file, supplied, setup.open()?).map_err(naming(&checkpoint.path))
}

fn train(run: usize, experiment: Experiment, own: &Own, folder: &Folder, arguments: &Arguments) -> Result<()> {
    let mut checkpoint = Checkpoint::new(folder.file(run, EXTENSION), true);
    checkpoint.with_data = arguments.keep_runs;
    let (end, mut trainer) = (experiment.steps, start(experiment, own, &checkpoint, &arguments.setup)?);
    say(format!("Run {}, from step {} on {}", run + 1, trainer.steps(), describe_device(&trainer)));
    let mut trained = Session::new(&mut trainer, &mut checkpoint, &arguments.saving, end).train_to(end);
    if trained.is_ok() && (arguments.keep_runs || trainer.steps() < end) {
        trained = checkpoint.save(&mut trainer);
    }
    match trained {
        Ok(()) if trainer.steps() < end => return Ok(()),
        // To diverge is an outcome.
        Ok(()) | Err(Error::Diverged { .. }) => folder.finish(run, &block_on(Outcome::of(trainer, &mut |_| ()))?)?,
        Err(error) => return Err(error),
    }
    if !arguments.keep_runs {
        _ = std::fs::remove_file(checkpoint.path);
    }
    Ok(())
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let Some(argument) = arguments.experiment.take() else {
        return match merge(&arguments.merge.iter().map(|path| Folder::open(path)).collect::<Result<Vec<_>>>()?)? {
            Merged::Table(table) => print(&table),
            Merged::Missing(runs) => Err(Error::invalid("--merge", format!("no folder holds the runs {runs:?}"))),
        };
    };
    let (sweep, own) = plan(&argument, &mut arguments)?;
    if sweep.base.data.is_own() && own.is_none() {
        return Err(Error::invalid("--data", format!("this sweep needs your own {}", sweep.base.data.describe())));
    }
    let folder = Folder::create(arguments.out.clone(), &sweep, own.as_ref().map(|(samples, _)| checksum(samples)))?;
    let ((part, parts), place) = (arguments.part, folder.path.display().to_string());
    say(format!("Part {part} of {parts} of a sweep of {} runs, into {place}", sweep.run_count()));
    interrupt::listen()?;
    for (run, experiment) in sweep.plan()?.into_iter().enumerate().skip(part - 1).step_by(parts) {
        if !interrupt::has_come() && folder.outcome(run)?.is_none() {
            train(run, experiment, &own, &folder, &arguments)?;
        }
    }
    let results = folder.path.join("results.csv");
    match merge(&[folder])? {
        Merged::Table(table) => {
            Draft::of(&results, table.as_bytes())?.keep_if_first()?;
            print(&table)?;
        }
        Merged::Missing(_) if interrupt::has_come() => say("Saved. The same command goes on from here."),
        Merged::Missing(runs) => {
            say(format!("{} runs are left to other parts. Then: saddle sweep --merge \"{place}\"", runs.len()))
        }
    }
    Ok(())
}
