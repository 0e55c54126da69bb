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

/// What stands out from the background, which is whatever the picture's edge is like.
#[derive(Clone, Copy)]
enum Ink {
    Opaque,
    Dark,
    Light,
}

impl Ink {
    fn of(picture: &Picture) -> Self {
        let [height, width] = picture.size;
        let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
        let edge = rows.chain((0..height).flat_map(|y| [y * width, (y + 1) * width - 1]));
        let is_mostly_low = |ink: Self| {
            let levels = edge.clone().map(|at| ink.level(&picture.bytes[at * picture.channels..][..picture.channels]));
            levels.filter(|&level| level < 128).count() > height + width
        };
        [Self::Opaque, Self::Light].into_iter().find(|&ink| is_mostly_low(ink)).unwrap_or(Self::Dark)
    }

    fn level(self, pixel: &[u8]) -> u8 {
        let light = || (brightness(colour(pixel)) + 0.5) as u8;
        match self {
            Self::Opaque => pixel.get(3).copied().unwrap_or(255),
            Self::Dark => 255 - light(),
            Self::Light => light(),
        }
    }
}

/// Points with y up and the longer side from -1 to 1, unless the picture is blank.
fn draw(picture: &Picture, ink: Ink, count: usize) -> Option<Vec<f32>> {
    let levels: Vec<u8> = picture.pixels().map(|pixel| ink.level(pixel)).collect();
    let background = *levels.iter().min()?;
    let weights = levels.iter().map(|level| u64::from(level - background));
    let total = Some(weights.clone().sum::<u64>()).filter(|&total| total > 0)?;

    // Draws are met in order in one sweep over the pixels, but keep their own order among the points.
    let mut random = Random::new(0, Purpose::TrainingData);
    let mut draw =
        |point: usize| ((random.uniform() * total as f64) as u64, point, [random.uniform(), random.uniform()]);
    let mut draws: Vec<_> = (0..count).map(&mut draw).collect();
    draws.sort_unstable_by_key(|&(place, ..)| place);
    let ([height, width], half) = (picture.size, picture.size[0].max(picture.size[1]) as f64 / 2.0);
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
    let (ink, count) = (Ink::of(&picture), POINTS.min(job.most_samples()));
    let points = draw(&picture, ink, count).ok_or(entry.fault("is blank, so it gives no density"))?;
    let place = match ink {
        Ink::Opaque => "opaque",
        Ink::Dark => "dark",
        Ink::Light => "light",
    };
    (job.report.kind, job.report.files) = (Kind::Density, 1);
    job.report.note(format!("The points are drawn where the picture is {place}."));
    Ok(Samples { shape: vec![count, 2], values: Values::Numbers(points) })
}
