//! One picture as a density in the plane: points fall where its ink is.

use super::file;
use super::picture::{Picture, brightness, colour};
use crate::data::{Samples, Values};
use crate::error::Error;
use crate::random::{Purpose, Random};
use crate::read::files::{Entry, Platform};
use crate::read::quota::Refusal;
use crate::read::report::counted;
use crate::read::{Job, Kind};

const POINTS: usize = 1 << 16;
/// An edge whose levels mostly lie this close together is a plain background, such as paper.
const PLAIN_SPREAD: u8 = 32;

/// The levels along the picture's edge that a tenth, a half and nine tenths of it are below.
fn edge_levels(levels: &[u8], [height, width]: [usize; 2]) -> [u8; 3] {
    let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
    let columns = (0..height).flat_map(|y| [y * width, (y + 1) * width - 1]);
    let mut edge: Vec<u8> = rows.chain(columns).map(|at| levels[at]).collect();
    edge.sort_unstable();
    [1, 5, 9].map(|tenths| edge[edge.len() * tenths / 10])
}

/// How much ink each pixel has, and where that is in words.
fn ink(picture: &Picture) -> (Vec<u8>, &'static str) {
    let opacities: Vec<u8> = picture.pixels().map(|pixel| pixel.get(3).copied().unwrap_or(u8::MAX)).collect();
    if edge_levels(&opacities, picture.size)[1] == 0 {
        return (opacities, "is opaque");
    }
    let levels: Vec<u8> = picture.pixels().map(|pixel| (brightness(colour(pixel)) + 0.5) as u8).collect();
    let ([low, high], place) = match edge_levels(&levels, picture.size) {
        [low, _, high] if high - low <= PLAIN_SPREAD => ([low, high], "stands out from its background"),
        [_, 128..=255, _] => ([levels.iter().copied().fold(0, u8::max); 2], "is dark"),
        _ => ([levels.iter().copied().fold(u8::MAX, u8::min); 2], "is light"),
    };
    (levels.into_iter().map(|level| level.abs_diff(level.clamp(low, high))).collect(), place)
}

/// Points with y up and the longer side from -1 to 1, unless there is no ink.
fn draw(ink: &[u8], [height, width]: [usize; 2], count: usize) -> Option<Vec<f32>> {
    let weights = ink.iter().copied().map(u64::from);
    let total = Some(weights.clone().sum::<u64>()).filter(|&total| total > 0)?;

    // Draws are met in order in one sweep over the pixels, but keep their own order among the points.
    let mut random = Random::new(0, Purpose::TrainingData);
    let mut draw =
        |point: usize| ((random.uniform() * total as f64) as u64, point, [random.uniform(), random.uniform()]);
    let mut draws: Vec<_> = (0..count).map(&mut draw).collect();
    draws.sort_unstable_by_key(|&(place, ..)| place);
    let half = height.max(width) as f64 / 2.0;
    let (mut draws, mut points, mut passed) = (draws.into_iter().peekable(), vec![[0.0; 2]; count], 0);
    for (pixel, weight) in weights.enumerate() {
        passed += weight;
        while let Some((_, point, [across, down])) = draws.next_if(|&(place, ..)| place < passed) {
            let (x, y) = ((pixel % width) as f64 + across, (pixel / width) as f64 + down);
            points[point] = [x - width as f64 / 2.0, height as f64 / 2.0 - y].map(|length| (length / half) as f32);
        }
    }
    Some(points.into_flattened())
}

pub async fn read_density(job: &mut Job<'_, impl Platform>, entries: &[Entry]) -> Result<Samples, Refusal> {
    let [entry] = entries else {
        let reason = format!("a density is made from one picture, not from {}", counted(entries.len(), "picture"));
        return Err(Error::invalid("kind", reason).into());
    };
    let picture = file::decode(job.input, entry).await?;
    let ((ink, place), count) = (ink(&picture), POINTS.min(job.most_samples()));
    let points = draw(&ink, picture.size, count).ok_or(entry.fault("is blank, so it gives no density"))?;
    (job.report.kind, job.report.files) = (Kind::Density, 1);
    job.report.note(format!("The points are drawn where the picture {place}."));
    Ok(Samples { shape: vec![count, 2], values: Values::Numbers(points) })
}
