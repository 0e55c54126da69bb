//! The files that were given, with zips opened and each file's format known.

mod archive;
mod decoded;
mod format;
mod stream;

use std::cell::Cell;
use std::collections::HashSet;
use std::io;
use std::ops::Range;

use archive::Packed;
pub use decoded::Decoded;
pub use format::Format;
pub use stream::Stream;

use super::images::Picture;
use super::report::{MOST_NAME_LENGTH, ReadReport, printable};
use crate::error::{Error, Result};

/// What only the browser or the operating system can do.
pub trait Platform {
    fn read(&self, file: usize, range: Range<u64>) -> impl Future<Output = io::Result<Vec<u8>>>;
    /// An image file's pixels, turned upright.
    fn decode(&self, file: &[u8]) -> impl Future<Output = Option<Picture<'static>>>;
    /// Is told the share of the work that is done.
    fn progress(&self, share: f64);
}

pub struct GivenFile {
    /// Inside a folder, the path from that folder's own name on, with forward slashes.
    pub name: String,
    pub size: u64,
}

/// A file, given by itself or inside a zip.
pub struct Entry {
    pub name: String,
    /// Out of its zip, but before any gunzipping.
    pub size: u64,
    file: usize,
    packed: Option<Packed>,
}

impl Entry {
    pub fn fault(&self, reason: impl ToString) -> Error {
        Error::invalid(self.shown_name(), reason)
    }

    pub fn shown_name(&self) -> String {
        printable(&self.name, MOST_NAME_LENGTH)
    }

    fn stored_size(&self) -> u64 {
        self.packed.as_ref().map_or(self.size, |packed| packed.size)
    }

    /// In lower case, and before any ".gz".
    pub fn extension(&self) -> String {
        let name = self.name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
    }

    /// Left by an operating system or a tool. The folder that was given may itself have any name.
    fn is_hidden(&self) -> bool {
        let is_hidden = |part: &str| {
            (part.starts_with('.') && !matches!(part, "." | ".."))
                || matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini")
        };
        self.name.split('/').skip(usize::from(self.name.contains('/'))).any(is_hidden)
    }
}

/// The platform, and how far the reading has come.
pub struct Input<'a, P> {
    pub platform: &'a P,
    done: Cell<u64>,
    expected: Cell<u64>,
}

impl<'a, P: Platform> Input<'a, P> {
    pub fn new(platform: &'a P) -> Self {
        Self { platform, done: Cell::new(0), expected: Cell::new(u64::MAX) }
    }

    /// Starts the progress afresh, for this many passes over these files.
    pub fn expect<'e>(&self, entries: impl IntoIterator<Item = &'e Entry>, passes: u64) {
        self.done.set(0);
        self.expected.set(1 + passes * entries.into_iter().map(Entry::stored_size).sum::<u64>());
    }

    fn advance(&self, bytes: u64) {
        self.done.set(self.done.get() + bytes);
        self.platform.progress((self.done.get() as f64 / self.expected.get() as f64).min(1.0));
    }
}

/// Runs of digits are padded, so that "2.png" comes before "10.png". The name itself then parts "2.png" from "02.png".
fn sort_key(name: &str) -> (Vec<u8>, String) {
    let mut key = Vec::with_capacity(2 * name.len());
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 12usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    (key, name.into())
}

/// In order of name, so that the same files give the same samples however they were picked.
pub async fn list(
    input: &Input<'_, impl Platform>,
    files: &[GivenFile],
    report: &mut ReadReport,
) -> Result<Vec<(Entry, Format)>> {
    let is_alone = files.len() == 1;
    let mut listed = Vec::with_capacity(files.len());
    for (file, GivenFile { name, size }) in files.iter().enumerate() {
        let entry = Entry { name: name.clone(), size: *size, file, packed: None };
        match format::of(input, &entry, is_alone).await {
            Format::Zip => match archive::entries(input.platform, &entry, is_alone).await {
                Ok(inside) => {
                    let is_alone = inside.len() == 1;
                    for entry in inside {
                        let format = format::of(input, &entry, is_alone).await;
                        listed.push((entry, format));
                    }
                }
                // Beside loose images a bad zip is one more stray file, but beside other data it may be part of them.
                Err(Error::Invalid { reason, .. }) if files.iter().any(|file| format::is_image_name(&file.name)) => {
                    report.pass_over(name, &reason);
                }
                Err(error) => return Err(error),
            },
            format => listed.push((entry, format)),
        }
    }
    listed.sort_by_cached_key(|(entry, _)| sort_key(&entry.name));
    let gzipped: HashSet<&str> = listed.iter().filter_map(|(entry, _)| entry.name.strip_suffix(".gz")).collect();
    let unpacked = listed.iter().filter(|(entry, _)| gzipped.contains(&*entry.name));
    let copies: HashSet<String> = unpacked.map(|(entry, _)| format!("{}.gz", entry.name)).collect();
    listed.retain(|(entry, format)| {
        let reason = match format {
            Format::Hidden => format.why_unused(None),
            _ if copies.contains(&entry.name) => "is also there unpacked",
            _ => return true,
        };
        report.pass_over(&entry.name, reason);
        false
    });
    Ok(listed)
}
