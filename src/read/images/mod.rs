//! Image files, as a set of samples or as one density.

mod density;
mod file;
mod picture;
mod set;

pub use density::read_density;
use file::ImageFile;
use futures_util::future::join_all;
pub use picture::Picture;
pub use set::{ImageSet, usual_size};

use super::Job;
use super::files::{Entry, Platform};
use super::quota::Refusal;
use crate::data::Samples;
use crate::error::Error;

/// A browser reads and decodes several files at once far faster than in turn. These bound what is held meanwhile.
const BATCH_FILES: usize = 128;
const BATCH_BYTES: u64 = 16 << 20;
const BATCH_PIXELS: usize = 1 << 25;
const PROBED_FILES: usize = 33;

/// How many of the first items are within the budget together. It is at least one.
fn affordable(costs: impl Iterator<Item = u64>, budget: u64) -> usize {
    let totals = costs.scan(0, |total, cost| {
        *total += cost;
        Some(*total)
    });
    totals.take_while(|&total| total <= budget).count().max(1)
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
        let sizes = rest.iter().take(BATCH_FILES.min(job.most_samples() - set.count())).map(|entry| entry.size);
        let batch = rest.split_off(..affordable(sizes, BATCH_BYTES)).expect("it is within the rest");
        let mut files = join_all(batch.iter().map(|entry| ImageFile::load(input, entry))).await;
        while !files.is_empty() {
            let pixels = files.iter().map(|file| file.as_ref().map_or(0, |file| file.pixels as u64));
            let some = files.drain(..affordable(pixels, BATCH_PIXELS as u64));
            for picture in join_all(some.map(|file| async { file?.decode(input.platform).await })).await {
                match picture {
                    Ok(picture) => set.push(job, &picture)?,
                    Err(Error::Invalid { field, reason }) => job.report.pass_over(&field, &reason),
                    Err(error) => return Err(error.into()),
                }
            }
        }
    }
    job.report.files = set.count();
    set.finish(job)
}
