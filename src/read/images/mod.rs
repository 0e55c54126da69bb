//! Image files, as a set of samples or as one density.

mod density;
mod file;
mod picture;
mod set;

use std::vec::Drain;

pub use density::read_density;
use file::ImageFile;
use futures_util::future::join_all;
pub use picture::Picture;
pub use set::{ImageSet, usual_size};

use super::Job;
use super::files::{Entry, Platform, Stream};
use super::quota::Refusal;
use crate::data::Samples;
use crate::error::Error;

/// A browser reads and decodes several files at once far faster than in turn. These bound what is held meanwhile.
const BATCH_FILES: usize = 128;
const BATCH_BYTES: u64 = 16 << 20;
const BATCH_PIXELS: usize = 1 << 25;
const PROBED_FILES: usize = 33;

/// Takes out the first items that are within the budget together, and at least one. A failure costs nothing.
fn affordable<T>(items: &mut Vec<Result<T, Error>>, cost: fn(&T) -> u64, budget: u64) -> Drain<'_, Result<T, Error>> {
    let totals = items.iter().scan(0, |total, item| {
        *total += item.as_ref().map_or(0, cost);
        Some(*total)
    });
    let count = totals.take_while(|&total| total <= budget).count();
    items.drain(..count.max(1))
}

async fn add(
    job: &mut Job<'_, impl Platform>,
    set: &mut ImageSet,
    mut files: Vec<Result<ImageFile<'_>, Error>>,
) -> Result<(), Refusal> {
    let platform = job.input.platform;
    while !files.is_empty() {
        let some = affordable(&mut files, |file| file.pixels as u64, BATCH_PIXELS as u64);
        for picture in join_all(some.map(|file| async { file?.decode(platform).await })).await {
            match picture {
                Ok(picture) => set.push(job, &picture)?,
                Err(Error::Invalid { field, reason }) => job.report.pass_over(&field, &reason),
                Err(error) => return Err(error.into()),
            }
        }
    }
    Ok(())
}

/// An empty set with the size and channels that some images, from all through the list, call for.
async fn plan(job: &Job<'_, impl Platform>, entries: &[Entry]) -> Result<ImageSet, Refusal> {
    let (mut sizes, mut has_colour, mut pixels) = (Vec::new(), false, 0);
    for entry in entries.iter().step_by(entries.len().div_ceil(PROBED_FILES)) {
        if let Ok(picture) = file::decode(job.input, entry).await {
            sizes.push(picture.size);
            has_colour = has_colour || picture.has_colour();
            pixels += picture.size[0] * picture.size[1];
        }
        if pixels > BATCH_PIXELS / 4 {
            break;
        }
    }
    ImageSet::new(job, usual_size(&sizes), has_colour, entries.len())
}

pub async fn read(job: &mut Job<'_, impl Platform>, entries: &[Entry]) -> Result<Samples, Refusal> {
    let (input, planned) = (job.input, &entries[..entries.len().min(job.most_samples())]);
    let (mut set, mut rest) = (plan(job, planned).await?, entries);
    input.expect(planned, 1);
    while !rest.is_empty() && set.count() < job.most_samples() {
        let count = rest.len().min(BATCH_FILES).min(job.most_samples() - set.count());
        let batch = rest.split_off(..count).expect("it is within the rest");
        let mut streams = join_all(batch.iter().map(|entry| Stream::open(input, entry))).await;
        while !streams.is_empty() {
            // Only reading a gzipped file tells its size, so each is read alone.
            let some = affordable(&mut streams, |stream| stream.size().unwrap_or(BATCH_BYTES), BATCH_BYTES);
            let files = join_all(some.map(|stream| async { ImageFile::load(stream?).await })).await;
            add(job, &mut set, files).await?;
        }
    }
    job.report.files = set.count();
    set.finish(job)
}
