//! What the arguments ask to be trained. A preset, a JSON file and the changes to them all become one link.

use std::path::{Path, PathBuf};

use clap::Args;
use pollster::block_on;
use saddle_gan::data::{Data, Supplied};
use saddle_gan::device::{Backend, Device};
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::{read_link, typed, write_link};
use saddle_gan::read::{self, Reading};
use saddle_gan::trainer::{RunFile, Trainer};
use serde_json::{Map, Value, json};

use crate::files::{self, failed};
use crate::terminal::say;

/// The keys of a link that say only how the page shows a run.
const VIEW_KEYS: [&str; 6] = ["speed", "stop", "layers", "lesson", "embed", "with"];

/// Where a run trains, and on what.
#[derive(Args)]
pub struct Setup {
    /// [default: a link's own, or auto, which is WebGPU on a real GPU and otherwise the CPU]
    #[arg(long, value_parser = ["auto", "webgpu", "cpu"])]
    backend: Option<String>,
    /// Your own data: files, folders or zips
    #[arg(long, num_args = 1.., value_name = "PATH", help_heading = "Own data")]
    data: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Own data")]
    reading: read::Options,
}

#[derive(Args)]
pub struct Changes {
    /// Changes one setting, such as batch=128 or objective.lambda=0.5. A value is JSON or plain text
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = pair)]
    pub settings: Vec<(String, String)>,
    /// The step to stop at, and for a new run also the length of its schedule
    #[arg(long, value_name = "N")]
    pub steps: Option<u32>,
}

pub fn pair(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=').map(|(path, value)| (path.into(), value.into())).ok_or("it must hold a =")
}

pub enum Source {
    Link(Link),
    RunFile(PathBuf, Vec<u8>),
}

/// The pairs of a link. A later one overrides an earlier one.
#[derive(Clone)]
pub struct Link {
    pub pairs: Vec<(String, String)>,
    /// A name for the files that are made from it.
    pub stem: String,
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Source {
    pub fn read(argument: &str) -> Result<Self> {
        let path = Path::new(argument);
        let is_file = path.exists() && !path.is_dir();
        if !is_file && argument.contains('=') {
            return Link::of_page(argument.split_once('#').map_or(argument, |(_, fragment)| fragment)).map(Self::Link);
        }
        if !is_file && !argument.contains(['.', '/', '\\']) {
            return Ok(Self::Link(Link { pairs: vec![("preset".into(), argument.into())], stem: argument.into() }));
        }
        let bytes = files::read(path)?;
        if !files::has_extension(path, "json") {
            return Ok(Self::RunFile(path.into(), bytes));
        }
        let request: Map<String, Value> =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| failed(path, error))?;
        let pairs = request.into_iter().map(|(key, value)| (key, value.to_string())).collect();
        Ok(Self::Link(Link { pairs, stem: stem_of(path) }))
    }
}

impl Link {
    fn read(fragment: &str) -> Self {
        Self { pairs: form_urlencoded::parse(fragment.trim().as_bytes()).into_owned().collect(), stem: "run".into() }
    }

    fn of_page(fragment: &str) -> Result<Self> {
        let mut link = Self::read(fragment);
        let has = |wanted: &str| link.pairs.iter().any(|(key, _)| key == wanted);
        if has("trained") || (has("lesson") && !has("preset") && !has("run")) {
            return Err(Error::invalid(
                "link",
                "names a lesson or a trained run. Save the run in the page, and give its file",
            ));
        }
        if has("with") {
            say("This link compares several runs. Only the first is trained.");
        }
        link.pairs.retain(|(key, _)| !VIEW_KEYS.contains(&key.as_str()));
        Ok(link)
    }

    pub fn of_file(path: &Path, file: &RunFile) -> Self {
        Self { stem: stem_of(path), ..Self::read(&write_link(&file.header.experiment)) }
    }

    pub fn fragment(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish()
    }

    /// Takes in the rest of the arguments, and returns the user's data.
    pub fn complete(&mut self, changes: &Changes, setup: &mut Setup) -> Result<Option<Reading>> {
        let backend = self.pairs.extract_if(.., |(key, _)| key == "backend").last();
        setup.backend = setup.backend.take().or(backend.map(|(_, backend)| backend));
        // Only these keys say what data is expected. The others may not be valid until it has been read.
        let mut about_data = self.clone();
        about_data.pairs.retain(|(key, _)| ["preset", "v", "run", "data"].contains(&key.as_str()));
        let expected = read_link(&about_data.fragment()).map_or(Data::Ring, |experiment| experiment.data);
        let reading = setup.read(&expected, &[])?;
        if let Some(Reading { samples, source, .. }) = &reading {
            let own = [("data", json!(samples.data()?)), ("source", json!(source))];
            self.pairs.extend(own.map(|(key, value)| (key.into(), value.to_string())));
        }
        self.pairs.extend(changes.steps.map(|steps| ("steps".into(), steps.to_string())));
        self.pairs.extend(changes.settings.iter().cloned());
        Ok(reading)
    }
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
    fn read(&self, expected: &Data, columns: &[String]) -> Result<Option<Reading>> {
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
