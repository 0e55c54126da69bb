//! Reads the files that users bring, in the page and on the command line alike.
//!
//! Files are read a piece at a time through a [`Platform`], so that a huge one is never held whole and a page never
//! waits long.

mod arrays;
mod files;
mod images;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod options;
mod points;
mod quota;
mod report;
mod table;
mod text;

use files::{Entry, Format, Input};
pub use files::{GivenFile, Platform};
pub use images::Picture;
#[cfg(not(target_arch = "wasm32"))]
pub use native::read_paths;
pub use options::{ReadAs as Kind, ReadSettings as Options};
pub use quota::Refusal;
pub use report::{Column, LeftOut, ReadReport as Report};
use report::{counted, printable};

use crate::data::Samples;
use crate::error::Error;

const MOST_SOURCE_LENGTH: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub samples: Samples,
    /// The name of the file or folder.
    pub source: String,
    pub report: Report,
}

/// What every reader works with.
struct Job<'a, P> {
    input: &'a Input<'a, P>,
    options: &'a Options,
    source: String,
    report: Report,
}

impl<P> Job<'_, P> {
    fn most_samples(&self) -> usize {
        self.options.limit.unwrap_or(usize::MAX)
    }

    /// An error for when everything was left out, which says why.
    fn nothing_read(&self, samples: &str) -> Refusal {
        let reasons: String = self.report.left_out.iter().take(4).map(|group| format!(". Left out {group}")).collect();
        Error::invalid(&self.source, format!("holds no {samples} that can be read{reasons}")).into()
    }
}

fn source_of(files: &[GivenFile]) -> String {
    let mut tops: Vec<&str> = files.iter().filter_map(|file| file.name.split('/').next()).collect();
    tops.sort_unstable();
    tops.dedup();
    let first = printable(tops[0], MOST_SOURCE_LENGTH);
    if tops.len() == 1 { first } else { format!("{first} and {}", counted(tops.len() - 1, "other")) }
}

/// The format that the samples are in: of those that suit what was asked for, the one with the most files.
fn main_format(entries: &[(Entry, Format)], kind: Option<Kind>) -> Option<Format> {
    let (suited, last_resort): (&[Format], _) = match kind {
        None => (&[Format::Image, Format::Table, Format::Array], Some(Format::Text)),
        Some(Kind::Points) => (&[Format::Table, Format::Array], Some(Format::Text)),
        Some(Kind::Images) => (&[Format::Image, Format::Array], None),
        Some(Kind::Density) => (&[Format::Image], None),
        Some(Kind::Text) => (&[Format::Text], Some(Format::Table)),
    };
    let count = |format: &Format| entries.iter().filter(|(_, other)| other == format).count();
    let bytes = |format: &Format| {
        entries.iter().filter(|(_, other)| other == format).map(|(entry, _)| entry.size as f64).sum::<f64>()
    };
    let commonest = suited.iter().copied().max_by_key(count).filter(|format| count(format) > 0);
    // Notes and labels can be many, but are small. Books outweigh the cover or the catalogue that comes with them.
    let outweighs = |format: &Format| count(&Format::Text) > count(format) && bytes(&Format::Text) > bytes(format);
    commonest.filter(|format| kind.is_some() || !outweighs(format)).or(last_resort.filter(|format| count(format) > 0))
}

/// Reads `files`, which the platform knows by their positions.
pub async fn read(platform: &impl Platform, files: &[GivenFile], options: &Options) -> Result<Reading, Refusal> {
    options.check()?;
    if files.is_empty() {
        return Err(Error::invalid("files", "must hold at least one file").into());
    }
    let input = Input::new(platform);
    let mut job = Job { input: &input, options, source: source_of(files), report: Report::default() };
    let listed = files::list(&input, files, &mut job.report).await?;
    let (format, is_alone) = (main_format(&listed, options.kind), listed.len() == 1);
    let mut entries = Vec::new();
    for (entry, own) in listed {
        if Some(own) == format {
            entries.push(entry);
        } else if is_alone {
            return Err(entry.fault(own.why_unused(options.kind)).into());
        } else {
            job.report.pass_over(&entry.name, own.why_unused(options.kind));
        }
    }
    input.expect(&entries, 1);
    let asks_for_images = options.size.is_some() || options.channels.is_some();
    let samples = match (format, options.kind) {
        (None, _) => return Err(job.nothing_read("data")),
        (_, Some(Kind::Density)) => images::read_density(&mut job, &entries).await?,
        (Some(Format::Image), None) if is_alone && !asks_for_images => images::read_density(&mut job, &entries).await?,
        (Some(Format::Image), _) => images::read(&mut job, &entries).await?,
        (Some(Format::Array), _) => arrays::read(&mut job, &entries).await?,
        (_, Some(Kind::Text)) => text::read(&mut job, &entries).await?,
        (Some(Format::Text), None) if !table::is_table(&job, &entries).await? => text::read(&mut job, &entries).await?,
        _ => table::read(&mut job, &entries).await?,
    };
    if Some(samples.shape[0]) == options.limit && job.report.kind != Kind::Density {
        job.report.note(format!("Reading stopped at the limit of {}.", counted(samples.shape[0], "sample")));
    }
    job.report.summarize(&samples);
    Ok(Reading { samples, source: job.source, report: job.report })
}
