//! A convolution's three products as matrix products over virtual patches. Back ends see only the indices.

use super::index::{COLUMN, DEPTH, Index, PLANE, ROW};
use super::program::Access;
use super::schedule::Schedule;
use crate::graph::{Conv, Role};

pub struct Product {
    pub extents: [usize; 4],
    /// The first operand does not depend on the column, nor the second on the row.
    pub operands: [Access; 2],
    pub result_row: Access,
}

/// The rows and columns of the product's result.
pub fn result_size(conv: &Conv, role: Role) -> (usize, usize) {
    let area = |[height, width]: [usize; 2]| height * width;
    match role {
        Role::Output => (conv.batch * area(conv.output_image()), conv.outputs),
        Role::Input => (conv.batch * area(conv.image), conv.inputs),
        Role::Weights => (area(conv.kernel) * conv.inputs, conv.outputs),
    }
}

/// A CPU's vectors run along the columns, and hold this many.
const VECTOR: usize = 4;

pub fn product(conv: &Conv, role: Role, schedule: Schedule) -> Product {
    let (pixels, outputs) = result_size(conv, Role::Output);
    let (taps, _) = result_size(conv, Role::Weights);
    let with_patches = |patches: Access, rows: usize, depth: usize| {
        let matrix = Index::ravel(&[Index::axis(DEPTH, depth), Index::axis(COLUMN, outputs)], &[depth, outputs]);
        Product {
            extents: [1, rows, outputs, depth],
            operands: [patches, Access::plain(matrix)],
            result_row: Access::plain(Index::axis(ROW, rows)),
        }
    };
    match role {
        Role::Output => with_patches(patches(conv, ROW, DEPTH), pixels, taps),
        Role::Weights => with_patches(patches(conv, DEPTH, ROW), taps, pixels),
        Role::Input => {
            input_gradient(conv, matches!(schedule, Schedule::Serial) && conv.stride > 1 && conv.inputs < VECTOR)
        }
    }
}

/// The input element that an output pixel sees through a weight.
fn patches(conv: &Conv, pixel_axis: usize, tap_axis: usize) -> Access {
    let ([height, width], padding) = (conv.output_image(), conv.padding());
    let [sample, y, x] = Index::unravel(pixel_axis, [conv.batch, height, width]);
    let [tap_y, tap_x, channel] = Index::unravel(tap_axis, [conv.kernel[0], conv.kernel[1], conv.inputs]);
    let seen = |pixel: Index, tap: Index, a: usize| {
        pixel.times(conv.stride as isize).plus(&tap).shifted(-(padding[a] as isize))
    };
    let shape = [conv.batch, conv.image[0], conv.image[1], conv.inputs];
    Access::within(&[sample, seen(y, tap_y, 0), seen(x, tap_x, 1), channel], &shape)
}

/// Input pixel `stride · q + r` meets only every `stride`-th weight, and which ones depends on `r`. Each `r` is a plane,
/// so no work is spent on the weights that it skips.
///
/// With few channels, gathering the patches costs far more than multiplying them. `is_narrow` then groups the pixels
/// that see the same patch, and gives each `r` columns in place of a plane, for a border of wasted rows.
fn input_gradient(conv: &Conv, is_narrow: bool) -> Product {
    let (s, [height, width]) = (conv.stride, conv.output_image());
    let [down, along] = [0, 1].map(|a| if is_narrow { Walk::shared(conv, a) } else { Walk::aligned(conv, a) });
    let (planes, columns) = if is_narrow { (1, s * s * conv.inputs) } else { (s * s, conv.inputs) };
    let [mut ry, mut rx, input] = Index::unravel(COLUMN, [s, s, conv.inputs]);
    if !is_narrow {
        [ry, rx] = Index::unravel(PLANE, [s, s]);
    }
    let [sample, qy, qx] = Index::unravel(ROW, [conv.batch, down.groups, along.groups]);
    let [ty, tx, output] = Index::unravel(DEPTH, [down.taps, along.taps, conv.outputs]);
    let ([y, pixel_y, tap_y], [x, pixel_x, tap_x]) = (down.at(&qy, &ry, &ty), along.at(&qx, &rx, &tx));
    let weight = [tap_y, tap_x, input, output.clone()];
    Product {
        extents: [planes, conv.batch * down.groups * along.groups, columns, down.taps * along.taps * conv.outputs],
        operands: [
            Access::within(&[sample.clone(), pixel_y, pixel_x, output], &[conv.batch, height, width, conv.outputs]),
            Access::within(&weight, &[conv.kernel[0], conv.kernel[1], conv.inputs, conv.outputs]),
        ],
        result_row: Access::within(&[sample, y, x], &[conv.batch, conv.image[0], conv.image[1]]),
    }
}

/// Along one image axis, step `t` for input pixel `stride · q + r - lead` visits output pixel
/// `q + start + slope · r - t`.
struct Walk {
    stride: isize,
    lead: isize,
    /// The weight that is met where `r` and `t` are 0.
    tap: isize,
    start: isize,
    slope: isize,
    /// How many values `q` and `t` take.
    groups: usize,
    taps: usize,
}

impl Walk {
    /// Groups of pixels start at the image's edge.
    fn aligned(conv: &Conv, axis: usize) -> Self {
        let (stride, padding) = (conv.stride as isize, conv.padding()[axis] as isize);
        let last_pixel = |r: isize| (r + padding) / stride;
        // Indices are linear in r. That is exact for two values of r; with more, all start at the furthest pixel.
        let (start, slope) =
            if stride == 2 { (last_pixel(0), last_pixel(1) - last_pixel(0)) } else { (last_pixel(stride - 1), 0) };
        let first_tap = (0..stride).map(|r| r + padding - stride * (start + slope * r)).min().unwrap_or(0);
        let taps = ((conv.kernel[axis] as isize - first_tap) as usize).div_ceil(conv.stride);
        Self { stride, lead: 0, tap: padding - stride * start, start, slope, groups: conv.output_image()[axis], taps }
    }

    /// Groups start in the padding, so that all pixels of one visit the same output pixels.
    fn shared(conv: &Conv, axis: usize) -> Self {
        let (stride, padding) = (conv.stride, conv.padding()[axis]);
        let lead = padding % stride;
        Self {
            stride: stride as isize,
            lead: lead as isize,
            tap: 0,
            start: (padding / stride) as isize,
            slope: 0,
            groups: (conv.image[axis] + lead).div_ceil(stride),
            taps: conv.kernel[axis].div_ceil(stride),
        }
    }

    /// The input pixel, the output pixel, and the weight between them.
    fn at(&self, q: &Index, r: &Index, t: &Index) -> [Index; 3] {
        let first_tap = r.times(1 - self.stride * self.slope).shifted(self.tap);
        [
            q.times(self.stride).plus(r).shifted(-self.lead),
            q.plus(&r.times(self.slope)).plus(&t.times(-1)).shifted(self.start),
            first_tap.plus(&t.times(self.stride)),
        ]
    }
}
