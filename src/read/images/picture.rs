//! A decoded image, and its centre scaled to another size.

use std::borrow::Cow;

pub const MOST_PIXELS: usize = 1 << 27;

pub struct Picture<'a> {
    /// Height and width.
    pub size: [usize; 2],
    /// 1 for grey, 3 for RGB, or 4 for RGB and an opacity by which they have not been multiplied.
    pub channels: usize,
    pub bytes: Cow<'a, [u8]>,
}

/// Red, green and blue, over white where the pixel is transparent.
pub fn colour(pixel: &[u8]) -> [f32; 3] {
    match *pixel {
        [red, green, blue, 255] | [red, green, blue] => [red, green, blue].map(f32::from),
        [red, green, blue, alpha] => {
            [red, green, blue].map(|level| 255.0 - f32::from(255 - level) * f32::from(alpha) / 255.0)
        }
        _ => [f32::from(pixel[0]); 3],
    }
}

/// By the weights of ITU-R BT.601.
pub fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// For one of `cells` equal parts of `length` pixels: each pixel that it covers, and that pixel's share of it.
fn cover(cell: usize, cells: usize, length: usize) -> impl Iterator<Item = (usize, f32)> {
    // In units of 1/cells of a pixel, where all is whole.
    let (cells, length) = (cells as u64, length as u64);
    let (start, end) = (cell as u64 * length, (cell as u64 + 1) * length);
    (start / cells..end.div_ceil(cells)).map(move |pixel| {
        (pixel as usize, (end.min((pixel + 1) * cells) - start.max(pixel * cells)) as f32 / length as f32)
    })
}

impl Picture<'_> {
    pub fn is_within_limit(height: usize, width: usize) -> bool {
        height.checked_mul(width).is_some_and(|pixels| (1..=MOST_PIXELS).contains(&pixels))
    }

    pub fn pixels(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.bytes.chunks_exact(self.channels)
    }

    pub fn has_colour(&self) -> bool {
        self.pixels().map(colour).any(|[red, green, blue]| red != green || green != blue)
    }

    /// The largest centred part with the proportions of `size`, with each new pixel the mean of the area that it covers.
    pub fn fitted(&self, size: [usize; 2]) -> Vec<[f32; 3]> {
        if size == self.size {
            return self.pixels().map(colour).collect();
        }
        let zoom = (self.size[0] as f64 / size[0] as f64).min(self.size[1] as f64 / size[1] as f64);
        let [height, width] =
            [0, 1].map(|axis| ((zoom * size[axis] as f64).round() as usize).clamp(1, self.size[axis]));
        let (top, left) = ((self.size[0] - height) / 2, (self.size[1] - width) / 2);
        let add = |sum: [f32; 3], share: f32, colour: [f32; 3]| [0, 1, 2].map(|c| sum[c] + share * colour[c]);
        let (mut fitted, mut row) = (Vec::with_capacity(size[0] * size[1]), vec![[0.0; 3]; width]);
        for y in 0..size[0] {
            row.fill([0.0; 3]);
            for (from, share) in cover(y, size[0], height) {
                let pixels =
                    self.bytes[((top + from) * self.size[1] + left) * self.channels..].chunks_exact(self.channels);
                row.iter_mut().zip(pixels).for_each(|(sum, pixel)| *sum = add(*sum, share, colour(pixel)));
            }
            let mean =
                |x: usize| cover(x, size[1], width).fold([0.0; 3], |sum, (from, share)| add(sum, share, row[from]));
            fitted.extend((0..size[1]).map(mean));
        }
        fitted
    }
}
