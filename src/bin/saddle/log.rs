//! Metrics as they are measured, a line at a time, as CSV or JSON lines.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use saddle_gan::error::Result;
use saddle_gan::metrics::Scores;
use serde_json::{Map, Value};

use crate::files::{self, failed, has_extension};
use crate::terminal::check_output;

pub struct Log {
    path: PathBuf,
    /// For CSV, once its header has been written.
    columns: Option<Vec<String>>,
    is_csv: bool,
    out: Box<dyn Write>,
}

/// What to do about a file that is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Refuse,
    Extend,
    Replace,
}

impl Log {
    pub fn is_standard_output(path: &Path) -> bool {
        path == Path::new("-")
    }

    pub fn open(path: &Path, existing: Existing) -> Result<Self> {
        let is_csv = has_extension(path, "csv");
        let mut log = Self { path: path.into(), columns: None, is_csv, out: Box::new(io::stdout()) };
        if Self::is_standard_output(path) {
            return Ok(log);
        }
        if !is_csv && !["jsonl", "ndjson"].iter().any(|extension| has_extension(path, extension)) {
            return Err(failed(path, "metrics go to a .csv or a .jsonl file, or to standard output with -"));
        }
        files::check_free(path, existing != Existing::Refuse)?;
        let first_line = File::open(path).ok().and_then(|file| BufReader::new(file).lines().next()?.ok());
        if let Some(line) = first_line.filter(|_| existing == Existing::Extend) {
            if !line.starts_with(if is_csv { "step,seconds," } else { "{" }) {
                return Err(failed(path, "already exists, and does not hold a run's metrics"));
            }
            log.columns = Some(line.split(',').map(String::from).collect());
        }
        let mut options = OpenOptions::new();
        let options = options.create(true).write(true);
        let options = if existing == Existing::Extend { options.append(true) } else { options.truncate(true) };
        let opened = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| options.open(path));
        log.out = Box::new(opened.map_err(|error| failed(path, error))?);
        Ok(log)
    }

    /// `series` get their columns at once, though they have no values before the first step.
    pub fn write(&mut self, step: u32, seconds: f64, scores: &Scores, series: &[&str]) -> Result<()> {
        let mut row: Map<String, Value> =
            scores.iter().map(|(name, &score)| (name.to_string(), score.into())).collect();
        row.extend([("step".into(), step.into()), ("seconds".into(), ((seconds * 1e3).round() / 1e3).into())]);
        let mut text = String::new();
        if self.is_csv {
            let columns = self.columns.get_or_insert_with(|| {
                let others = scores.keys().filter(|name| !series.contains(name));
                let names: Vec<&str> = ["step", "seconds"].iter().chain(series).chain(others).copied().collect();
                text = names.join(",") + "\n";
                names.into_iter().map(String::from).collect()
            });
            let cell =
                |name: &String| row.get(name).filter(|cell| !cell.is_null()).map_or(String::new(), Value::to_string);
            text += &columns.iter().map(cell).collect::<Vec<_>>().join(",");
        } else {
            text = Value::Object(row).to_string();
        }
        check_output(self.out.write_all((text + "\n").as_bytes()), self.path.display())
    }
}
