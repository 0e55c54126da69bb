//! An array's rows as images.

use super::element::{Class, Element};
use super::rows::Rows;
use super::{Array, NOT_FINITE, planned_rows};
use crate::data::{Samples, Values, to_grey};
use crate::error::Error;
use crate::read::files::Platform;
use crate::read::images::{ImageSet, Picture, usual_size};
use crate::read::options::USUAL_MOST_SIDE;
use crate::read::quota::{Quota, Refusal};
use crate::read::{Job, Kind};

#[derive(Clone, Copy)]
pub struct Layout {
    size: [usize; 2],
    channels: usize,
    /// Whether each channel is whole before the next, as PyTorch and CIFAR have them.
    is_planar: bool,
}

impl Layout {
    pub fn of(shape: &[usize]) -> Option<Self> {
        let (size, channels, is_planar) = match *shape {
            [pixels] if pixels.isqrt().pow(2) == pixels => ([pixels.isqrt(); 2], 1, false),
            [height, width] => ([height, width], 1, false),
            [height, width, channels @ (1 | 3)] => ([height, width], channels, false),
            [channels @ (1 | 3), height, width] => ([height, width], channels, true),
            [height, width, 4] => ([height, width], 4, false),
            [4, height, width] => ([height, width], 4, true),
            _ => return None,
        };
        Some(Self { size, channels, is_planar })
    }

    /// With each pixel's channels together.
    fn interleaved<T: Copy>(self, values: &[T]) -> Vec<T> {
        let mut interleaved = values.to_vec();
        if self.is_planar {
            for (channel, plane) in values.chunks(values.len() / self.channels).enumerate() {
                interleaved
                    .chunks_exact_mut(self.channels)
                    .zip(plane)
                    .for_each(|(pixel, &value)| pixel[channel] = value);
            }
        }
        interleaved
    }
}

/// Whether they are bytes that go from 0 to 255, and not only to 1 as in a set of masks.
async fn are_grey_levels(job: &Job<'_, impl Platform>, arrays: &[Array<'_>]) -> Result<bool, Error> {
    if arrays.iter().any(|array| array.header.element != Element::BYTE) {
        return Ok(false);
    }
    let (mut most, mut count) = (0, 0);
    for array in arrays {
        let mut rows = Rows::open(job.input, array.entry).await?;
        while count < job.most_samples()
            && let Some(row) = rows.next().await?
        {
            (most, count) = (row.iter().copied().fold(most, u8::max), count + 1);
            if most > 1 {
                return Ok(true);
            }
        }
    }
    Ok(most == 0)
}

/// The values that stand for black and white: the first usual range that holds them all, or else their own.
async fn levels(job: &Job<'_, impl Platform>, arrays: &[Array<'_>]) -> Result<[f32; 2], Error> {
    let (mut least, mut most, mut values, mut count) = (f32::MAX, f32::MIN, Vec::new(), 0);
    for Array { entry, header } in arrays {
        let mut rows = Rows::open(job.input, entry).await?;
        while count < job.most_samples()
            && let Some(row) = rows.next().await?
        {
            header.element.decode(row, &mut values);
            if values.iter().all(|value| value.is_finite()) {
                for &value in &values {
                    (least, most) =
                        (if value < least { value } else { least }, if value > most { value } else { most });
                }
                count += 1;
            }
        }
    }
    let element = arrays[0].header.element;
    let usual: &[[f32; 2]] = match (element.class, element.bytes) {
        // Floats that stop far short of 255 are in some unit of their own, and would come out black.
        (Class::Float, _) if most < 64.0 => &[[0.0, 1.0], [-1.0, 1.0]],
        (Class::Signed, 1) => &[[0.0, 1.0], [-128.0, 127.0]],
        (Class::Unsigned, 2) => &[[0.0, 1.0], [0.0, 255.0], [0.0, 65535.0]],
        _ => &[[0.0, 1.0], [0.0, 255.0]],
    };
    let holds = |[black, white]: &[f32; 2]| black - 1e-3 <= least && most <= white + 1e-3;
    Ok(usual.iter().copied().find(holds).unwrap_or(if most > least {
        [least, most]
    } else {
        [least.min(0.0), most.max(0.0)]
    }))
}

pub async fn read(job: &mut Job<'_, impl Platform>, arrays: &[Array<'_>], layout: Layout) -> Result<Samples, Refusal> {
    let (Layout { size, channels, .. }, planned) = (layout, planned_rows(job, arrays));
    let usual = if size.iter().all(|&side| side <= USUAL_MOST_SIDE) { size } else { usual_size(&[size]) };
    let mut set = ImageSet::new(job, usual, channels > 1, planned)?;
    let is_bytes = are_grey_levels(job, arrays).await?;
    job.input.expect(arrays.iter().map(|array| array.entry), if is_bytes { 1 } else { 2 });
    let [black, white] = if is_bytes {
        [0.0, 255.0]
    } else {
        let [black, white] = levels(job, arrays).await?;
        job.report.note(format!("Took {black} as black and {white} as white."));
        [black, white]
    };
    // Finer levels than a byte's are kept, if nothing has to be resampled and there is room.
    let sample_size = set.shape().iter().product::<usize>();
    let is_kept_whole = [black, white] != [0.0, 255.0]
        && arrays.iter().all(|array| array.header.element.class == Class::Float)
        && set.shape() == [size[0], size[1], channels]
        && planned <= Quota::new(4 * sample_size, "image").fits;
    let (middle, half) = (black / 2.0 + white / 2.0, white / 2.0 - black / 2.0);

    let (mut values, mut numbers, mut count) = (Vec::new(), Vec::new(), 0);
    for Array { entry, header } in arrays {
        let (mut rows, before) = (Rows::open(job.input, entry).await?, count);
        while count < job.most_samples()
            && let Some(row) = rows.next().await?
        {
            if is_bytes {
                set.push(job, &Picture { size, channels, bytes: layout.interleaved(row).into() })?;
            } else {
                header.element.decode(row, &mut values);
                if !values.iter().all(|value| value.is_finite()) {
                    job.report.leave_out("row", NOT_FINITE, || format!("{} row {}", entry.shown_name(), rows.done));
                    continue;
                }
                let pixels =
                    layout.interleaved(&values).into_iter().map(|value| ((value - middle) / half).clamp(-1.0, 1.0));
                match is_kept_whole {
                    true => numbers.extend(pixels),
                    false => set.push(job, &Picture { size, channels, bytes: pixels.map(to_grey).collect() })?,
                }
            }
            count += 1;
        }
        job.report.files += usize::from(count > before);
    }
    if numbers.is_empty() {
        return set.finish(job);
    }
    job.report.kind = Kind::Images;
    Ok(Samples { shape: [&[count], &set.shape()[..]].concat(), values: Values::Numbers(numbers) })
}
