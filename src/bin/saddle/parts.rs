//! A sweep's folder: what the sweep is, and a file for each finished run. Parts may share one, or be merged from several.

use std::path::{Path, PathBuf};

use saddle_gan::error::{Error, Result};
use saddle_gan::sweep::{Outcome, Sweep};
use saddle_gan::trainer::is_plain_name;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{self, Draft, failed};

const VERSION: u32 = 1;
const MANIFEST: &str = "sweep.json";

#[derive(PartialEq, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    link: String,
    /// Of the user's own data.
    data_checksum: Option<u32>,
}

pub struct Folder {
    pub path: PathBuf,
    sweep: Sweep,
    data_checksum: Option<u32>,
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&files::read(path)?).map_err(|error| failed(path, format!("is damaged: {error}")))
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    Draft::of(path, &serde_json::to_vec_pretty(value).expect("plain data"))?.keep_if_first()
}

impl Folder {
    /// By default it is named after the sweep, so that all parts choose the same one.
    pub fn create(path: Option<PathBuf>, sweep: &Sweep, data_checksum: Option<u32>) -> Result<Self> {
        let manifest = Manifest { version: VERSION, link: sweep.write_link(), data_checksum };
        let fingerprint = manifest.link.bytes().map(u32::from).chain(data_checksum).fold(0, saddle_gan::graph::hash);
        let path = path.unwrap_or(format!("sweep-{fingerprint:08x}").into());
        write_json(&path.join(MANIFEST), &manifest)?;
        match Self::open(&path)? {
            folder if (&folder.sweep, folder.data_checksum) == (sweep, data_checksum) => Ok(folder),
            _ => Err(failed(&path, "holds another sweep. Choose another folder")),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(MANIFEST);
        let Manifest { version, link, data_checksum } = read_json(&file)?;
        if version != VERSION {
            return Err(failed(&file, format!("has format {version}, and this release reads format {VERSION}")));
        }
        let sweep = Sweep::read_link(&link).map_err(|error| failed(&file, format!("is damaged: {error}")))?;
        Ok(Self { path: path.into(), sweep, data_checksum })
    }

    /// Runs are numbered from 0 here, and from 1 for people.
    pub fn file(&self, run: usize, extension: &str) -> PathBuf {
        self.path.join(format!("run-{:03}.{extension}", run + 1))
    }

    pub fn outcome(&self, run: usize) -> Result<Option<Outcome>> {
        let file = self.file(run, "json");
        let outcome: Option<Outcome> = file.exists().then(|| read_json(&file)).transpose()?;
        match outcome.iter().flat_map(|outcome| outcome.scores.keys()).all(|name| is_plain_name(name)) {
            true => Ok(outcome),
            false => Err(failed(&file, "is damaged: it holds a name that is not a score's")),
        }
    }

    pub fn finish(&self, run: usize, outcome: &Outcome) -> Result<()> {
        write_json(&self.file(run, "json"), outcome)
    }
}

pub enum Merged {
    Table(String),
    /// The runs that no folder holds, from 1.
    Missing(Vec<usize>),
}

pub fn merge(folders: &[Folder]) -> Result<Merged> {
    let first = folders.first().ok_or(Error::invalid("--merge", "needs a folder"))?;
    if let Some(other) =
        folders.iter().find(|other| (&other.sweep, other.data_checksum) != (&first.sweep, first.data_checksum))
    {
        return Err(failed(&other.path, format!("holds another sweep than {}", first.path.display())));
    }
    let (mut outcomes, mut missing) = (Vec::new(), Vec::new());
    for run in 0..first.sweep.run_count() {
        match folders.iter().find_map(|folder| folder.outcome(run).transpose()) {
            Some(outcome) => outcomes.push(outcome?),
            None => missing.push(run + 1),
        }
    }
    Ok(if missing.is_empty() { Merged::Table(first.sweep.csv(&outcomes)) } else { Merged::Missing(missing) })
}
