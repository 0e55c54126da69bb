//! Images gathered at one size, in grey for as long as they all are.

use super::picture::{Picture, brightness};
use crate::data::{Samples, Values};
use crate::read::options::USUAL_MOST_SIDE;
use crate::read::quota::{Quota, Refusal};
use crate::read::report::counted;
use crate::read::{Job, Kind};

const USUAL_LEAST_SIDE: usize = 8;

/// The size that most of these have, if networks suit it. Otherwise a square with their middle shorter side.
pub fn usual_size(sizes: &[[usize; 2]]) -> [usize; 2] {
    let is_common = |size: &&[usize; 2]| 2 * sizes.iter().filter(|other| other == size).count() > sizes.len();
    let mut sides: Vec<usize> = sizes.iter().map(|&[height, width]| height.min(width)).collect();
    sides.sort_unstable();
    let middle = sides.get(sides.len() / 2).copied().unwrap_or(USUAL_MOST_SIDE);
    match sizes.iter().find(is_common) {
        Some(size) if size.iter().all(|side| (USUAL_LEAST_SIDE..=USUAL_MOST_SIDE).contains(side)) => *size,
        _ => [middle.clamp(USUAL_LEAST_SIDE, USUAL_MOST_SIDE); 2],
    }
}

pub struct ImageSet {
    size: [usize; 2],
    channels: usize,
    /// How many images there should be in the end.
    planned: usize,
    pixels: Vec<u8>,
    resized: usize,
}

impl ImageSet {
    /// The user's size and channels come before these. A set that cannot fit is refused at once.
    pub fn new<P>(job: &Job<'_, P>, size: [usize; 2], has_colour: bool, planned: usize) -> Result<Self, Refusal> {
        let size = job.options.size.unwrap_or(size);
        let channels = job.options.channels.unwrap_or(if has_colour { 3 } else { 1 });
        let set = Self { size, channels, planned, pixels: Vec::new(), resized: 0 };
        set.check(job, planned).map(|()| set)
    }

    /// Of one image.
    pub fn shape(&self) -> [usize; 3] {
        [self.size[0], self.size[1], self.channels]
    }

    pub fn count(&self) -> usize {
        self.pixels.len() / self.shape().iter().product::<usize>()
    }

    fn check<P>(&self, job: &Job<'_, P>, count: usize) -> Result<(), Refusal> {
        Quota::new(self.shape().iter().product(), "image").check(&job.source, count)
    }

    pub fn push<P>(&mut self, job: &Job<'_, P>, picture: &Picture) -> Result<(), Refusal> {
        self.check(job, self.count() + 1)?;
        if (picture.size, picture.channels) == (self.size, self.channels) {
            self.pixels.extend_from_slice(&picture.bytes);
            return Ok(());
        }
        let fitted = picture.fitted(self.size);
        let has_colour = || fitted.iter().any(|[red, green, blue]| red != green || green != blue);
        if self.channels == 1 && job.options.channels.is_none() && has_colour() {
            let count = self.count();
            self.channels = 3;
            self.check(job, self.planned.max(count + 1))?;
            self.pixels = self.pixels.iter().flat_map(|&grey| [grey; 3]).collect();
        }
        let to_byte = |level: f32| (level + 0.5) as u8;
        match self.channels {
            1 => self.pixels.extend(fitted.into_iter().map(brightness).map(to_byte)),
            _ => self.pixels.extend(fitted.as_flattened().iter().copied().map(to_byte)),
        }
        self.resized += usize::from(picture.size != self.size);
        Ok(())
    }

    pub fn finish<P>(self, job: &mut Job<'_, P>) -> Result<Samples, Refusal> {
        if self.count() == 0 {
            return Err(job.nothing_read("images"));
        }
        job.report.kind = Kind::Images;
        if self.resized > 0 {
            let ([height, width], resized) = (self.size, counted(self.resized, "image"));
            job.report.note(format!("Cropped and scaled {resized} to {height}×{width}."));
        }
        Ok(Samples { shape: [&[self.count()], &self.shape()[..]].concat(), values: Values::Pixels(self.pixels) })
    }
}
