//! Arrays of points or images: IDX, .npy and CIFAR's binary format.

mod element;
mod header;
mod pictures;
mod rows;

use header::Header;
pub use header::has_header;
use pictures::Layout;
use rows::Rows;

use super::files::{Entry, Platform};
use super::points::Points;
use super::quota::Refusal;
use super::report::Column;
use super::{Job, Kind};
use crate::data::Samples;
use crate::error::Error;

const NOT_FINITE: &str = "has a value that is not a finite number";
/// More columns than this are refused before each is given a name.
const MOST_COLUMNS: usize = 1 << 20;

struct Array<'a> {
    entry: &'a Entry,
    header: Header,
}

/// As far as their headers tell, up to the limit.
fn planned_rows<P>(job: &Job<'_, P>, arrays: &[Array]) -> usize {
    let rows = arrays.iter().fold(0u64, |rows, array| rows.saturating_add(array.header.rows.unwrap_or(0)));
    usize::try_from(rows).unwrap_or(usize::MAX).min(job.most_samples())
}

/// The arrays with the largest samples, which leaves out the labels that come with a data set.
async fn choose<'a>(job: &mut Job<'_, impl Platform>, entries: &'a [Entry]) -> Result<Vec<Array<'a>>, Error> {
    let mut arrays = Vec::new();
    for entry in entries {
        match Rows::open(job.input, entry).await {
            Ok(rows) => arrays.push(Array { entry, header: rows.header }),
            // An array of names is a stray file, but a damaged one may be part of the data.
            Err(Error::Invalid { reason, .. }) if entries.len() > 1 && reason.starts_with("holds") => {
                job.report.pass_over(&entry.name, &reason);
            }
            Err(error) => return Err(error),
        }
    }
    let largest = arrays.iter().map(|array| &array.header.shape).max_by_key(|shape| shape.iter().product::<usize>());
    let shape = largest.cloned().unwrap_or_default();
    let (chosen, others): (Vec<_>, Vec<_>) = arrays.into_iter().partition(|array| array.header.shape == shape);
    others
        .iter()
        .for_each(|array| job.report.pass_over(&array.entry.name, "holds labels, or samples of another shape"));
    Ok(chosen)
}

async fn read_points(job: &mut Job<'_, impl Platform>, arrays: &[Array<'_>]) -> Result<Samples, Refusal> {
    let Array { entry, header } = &arrays[0];
    let width: usize = header.shape.iter().product();
    if width > MOST_COLUMNS {
        return Err(entry.fault(format!("has {width} numbers in each row, too many for points")).into());
    }
    if width == 1 && entry.name.contains("labels") && job.options.kind.is_none() {
        return Err(entry.fault("holds labels: bring the file of images, or set kind to points").into());
    }
    let mut points = Points::new(job, (0..width).map(Column::unnamed).collect(), (0..width).collect())?;
    points.quota.check(&job.source, planned_rows(job, arrays))?;
    let (mut values, mut point) = (Vec::new(), Vec::new());
    for Array { entry, header } in arrays {
        let (mut rows, before) = (Rows::open(job.input, entry).await?, points.count());
        while points.count() < job.most_samples()
            && let Some(row) = rows.next().await?
        {
            header.element.decode(row, &mut values);
            point.clear();
            point.extend(points.chosen.iter().map(|&at| values[at]));
            if point.iter().all(|value| value.is_finite()) {
                points.push(&job.source, &point)?;
            } else {
                job.report.leave_out("row", NOT_FINITE, || format!("{} row {}", entry.shown_name(), rows.done));
            }
        }
        job.report.files += usize::from(points.count() > before);
    }
    points.finish(job)
}

pub async fn read(job: &mut Job<'_, impl Platform>, entries: &[Entry]) -> Result<Samples, Refusal> {
    let arrays = choose(job, entries).await?;
    let Some(Array { entry, header }) = arrays.first() else { return Err(job.nothing_read("arrays")) };
    job.input.expect(arrays.iter().map(|array| array.entry), 1);
    match (job.options.kind, header.shape.len()) {
        (Some(Kind::Points), _) | (None, 0 | 1) => read_points(job, &arrays).await,
        (None, 2) if header.shape[0] > 4 && header.shape[1] <= 4 => {
            let remedy = "Stack images as [n, height, width, channels], or set kind";
            Err(entry
                .fault(format!("is ambiguous: it may be one image, or have samples of {:?}. {remedy}", header.shape))
                .into())
        }
        _ => {
            let reason =
                || format!("has samples of shape {:?}, which are not images of 1, 3 or 4 channels", header.shape);
            let layout = Layout::of(&header.shape).ok_or_else(|| entry.fault(reason()))?;
            pictures::read(job, &arrays, layout).await
        }
    }
}
