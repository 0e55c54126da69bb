//! The device and the data that the arguments give a run.

use std::path::{Path, PathBuf};

use clap::Args;
use pollster::block_on;
use saddle_gan::data::{Data, Supplied};
use saddle_gan::device::{Backend, Device};
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::typed;
use saddle_gan::read::{self, Reading};
use saddle_gan::trainer::{RunFile, Trainer};

use crate::files::failed;
use crate::terminal::say;

/// Where a run trains, and on what.
#[derive(Args)]
pub struct Setup {
    /// [default: a link's own, or auto, which is WebGPU on a real GPU and otherwise the CPU]
    #[arg(long, value_parser = ["auto", "webgpu", "cpu"])]
    pub backend: Option<String>,
    /// Your own data: files, folders or zips
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Own data")]
    data: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Own data")]
    reading: read::Options,
}

/// Errors about the file as a whole name it.
pub fn naming(path: &Path) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Invalid { field, reason } if field == "run file" => failed(path, reason),
        error => with_hint(error),
    }
}

pub fn with_hint(error: Error) -> Error {
    match error {
        Error::Invalid { field, reason } if reason.starts_with("this run needs your own") => {
            Error::invalid(field, format!("{reason}. Give it with --data"))
        }
        error => error,
    }
}

impl Setup {
    pub fn open(&self) -> Result<Device> {
        let backend: Backend = typed(&self.backend.as_deref().unwrap_or("auto").into(), "backend")?;
        block_on(Device::open(backend, None))
    }

    /// Unless told otherwise, in the form that the run expects.
    pub fn read(&self, expected: &Data, columns: &[String]) -> Result<Option<Reading>> {
        if self.data.is_empty() {
            let is_idle = self.reading != read::Options::default();
            return if is_idle { Err(Error::invalid("--data", "is needed to go with its options")) } else { Ok(None) };
        }
        let mut options = self.reading.fitting(expected);
        options.columns = options.columns.or((!columns.is_empty()).then(|| columns.to_vec()));
        let reading = read::read_paths(&self.data, &options)?;
        say(&reading.report);
        Ok(Some(reading))
    }

    pub fn load(&self, path: &Path, bytes: &[u8]) -> Result<Trainer> {
        let file = RunFile::read(bytes).map_err(naming(path))?;
        let header = &file.header;
        if !header.needs_data() && !self.data.is_empty() {
            return Err(Error::invalid("--data", format!("{} already has its data", path.display())));
        }
        let reading = self.read(&header.experiment.data, header.data.as_ref().map_or(&[], |data| &data.columns))?;
        let supplied = reading.map_or(Supplied::Nothing, |reading| Supplied::Own(reading.samples));
        Trainer::load(&file, supplied, self.open()?).map_err(naming(path))
    }
}
