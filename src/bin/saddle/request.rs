//! What the arguments ask to be trained. A preset, a JSON file and the changes to them all become one link.

use std::path::{Path, PathBuf};

use clap::Args;
use saddle_gan::data::Data;
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::{read_link, write_link};
use saddle_gan::read::Reading;
use saddle_gan::trainer::RunFile;
use serde_json::{Map, Value, json};

use crate::files::{self, failed, stem_of};
use crate::setup::Setup;
use crate::terminal::say;

/// The keys of a link that say only how the page shows a run.
const VIEW_KEYS: [&str; 6] = ["speed", "stop", "layers", "lesson", "embed", "with"];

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
