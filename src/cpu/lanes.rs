//! Each operation of a formula over a block of values, eight at a time.

use std::f32::consts::LOG2_E;

use bytemuck::cast;
use wide::{f32x8, u32x8};

use crate::graph::{Binary, Integer, Unary, hash_with};

pub const LANES: usize = 8;
pub type Lanes = [f32; LANES];

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Block(&'a [Lanes]),
    /// The same value throughout the block.
    Uniform(Lanes),
}

#[inline(always)]
fn map(out: &mut [Lanes], a: &[Lanes], f: impl Fn(f32x8) -> f32x8) {
    for (out, &a) in out.iter_mut().zip(a) {
        *out = f(a.into()).into();
    }
}

#[inline(always)]
fn zip(out: &mut [Lanes], a: Operand, b: Operand, f: impl Fn(f32x8, f32x8) -> f32x8) {
    match (a, b) {
        (Operand::Block(a), Operand::Block(b)) => {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                *out = f(a.into(), b.into()).into();
            }
        }
        (Operand::Block(a), Operand::Uniform(b)) => map(out, a, |a| f(a, b.into())),
        (Operand::Uniform(a), Operand::Block(b)) => map(out, b, |b| f(a.into(), b)),
        (Operand::Uniform(a), Operand::Uniform(b)) => out[0] = f(a.into(), b.into()).into(),
    }
}

#[inline(always)]
fn zip_integers(out: &mut [Lanes], a: Operand, b: Operand, f: impl Fn(u32x8, u32x8) -> u32x8) {
    zip(
        out,
        a,
        b,
        #[inline(always)]
        |a, b| cast(f(cast(a), cast(b))),
    );
}

/// For what SIMD has no instruction for.
#[inline(always)]
fn zip_lane_by_lane(out: &mut [Lanes], a: Operand, b: Operand, f: impl Fn(u32, u32) -> u32) {
    zip_integers(
        out,
        a,
        b,
        #[inline(always)]
        |a, b| {
            let (mut a, b) = (a.to_array(), b.to_array());
            for (a, &b) in a.iter_mut().zip(&b) {
                *a = f(*a, b);
            }
            a.into()
        },
    );
}

/// Built for size, `wide`'s own would be a loop.
#[inline(always)]
pub fn splat(x: f32) -> f32x8 {
    [x, x, x, x, x, x, x, x].into()
}

/// Hidden from the compiler: V8 would build each vector constant anew on every turn of a loop.
fn constants<const N: usize>(values: [f32; N]) -> [f32x8; N] {
    std::hint::black_box(values.map(splat))
}

/// Applies `after` to `exp(before(x))`. Results below 1e-30 become zero: their products would be subnormal, which many
/// processors handle very slowly. Like every function here it passes NaN on, so that a diverged run shows in its losses.
#[inline(always)]
fn map_exp(out: &mut [Lanes], a: &[Lanes], before: impl Fn(f32x8) -> f32x8, after: impl Fn(f32x8, f32x8) -> f32x8) {
    // Adding 1.5 · 2²³ rounds to a whole power of two, which is left in the low bits. ln 2 comes in two parts.
    let [least, most, rounder, log2_e, ln2_high, ln2_low] =
        &constants([-69.0, 88.0, 12_582_912.0, LOG2_E, 0.693_359_4, -2.121_944_4e-4]);
    let series = &constants([8.290_317e-3, 4.189_793e-2, 0.166_676_36, 0.499_991_5, 1.0]);
    map(
        out,
        a,
        #[inline(always)]
        |argument| {
            let x = before(argument);
            let t = x.fast_min(*most);
            let shifted = t * *log2_e + *rounder;
            let power = shifted - *rounder;
            let rest = t - power * *ln2_high - power * *ln2_low;
            let near_one = polynomial(rest, series) * rest + series[4];
            let scaled: f32x8 = cast(cast::<_, u32x8>(near_one) + (cast::<_, u32x8>(shifted) << 23u32));
            after(argument, (scaled & x.simd_gt(*least)) | x.simd_ne(x))
        },
    );
}

#[inline(always)]
fn polynomial(x: f32x8, [a, b, c, d, e]: &[f32x8; 5]) -> f32x8 {
    (((x * *a + *b) * x + *c) * x + *d) * x + *e
}

/// A rational function fitted on [-8, 8], within 4e-7. It takes a third of the work of `wide`'s own.
fn map_tanh(out: &mut [Lanes], a: &[Lanes]) {
    let [least, most] = &constants([-8.0, 8.0]);
    let numerator = &constants([1.529_268_8e-8, 2.193_928_2e-5, 3.574_323e-3, 0.134_468_03, 1.0]);
    let denominator = &constants([8.547_786e-7, 3.415_734e-4, 2.617_484e-2, 0.467_801_33, 1.0]);
    map(
        out,
        a,
        #[inline(always)]
        |x| {
            let t = x.fast_max(*least).fast_min(*most);
            (t * polynomial(t * t, numerator) / polynomial(t * t, denominator)) | x.simd_ne(x)
        },
    );
}

#[inline(never)]
pub fn unary(op: Unary, out: &mut [Lanes], a: &[Lanes]) {
    match op {
        Unary::Copy => map(out, a, |x| x),
        Unary::Sqrt => map(out, a, f32x8::sqrt),
        Unary::Exp => map_exp(out, a, |x| x, |_, power| power),
        Unary::Log => map(out, a, f32x8::ln),
        Unary::Tanh => map_tanh(out, a),
        Unary::Sigmoid => map_exp(out, a, |x| -x, |_, power| f32x8::ONE / (f32x8::ONE + power)),
        Unary::Softplus => {
            map_exp(out, a, |x| -x.abs(), |x, power| (x + x.abs()) * f32x8::HALF + (f32x8::ONE + power).ln())
        }
        Unary::Cos => map(out, a, f32x8::cos),
        Unary::Floor => map(out, a, f32x8::floor),
        Unary::ToFloat => map(out, a, |x| f32x8::from_i32x8(cast(x))),
        Unary::ToInteger => map(out, a, |x| cast(x.trunc_int())),
    }
}

#[inline(never)]
pub fn multiply_add(out: &mut [Lanes], a: &[Lanes], b: Operand, c: Operand) {
    match (b, c) {
        (Operand::Block(b), Operand::Block(c)) => {
            for (((out, &a), &b), &c) in out.iter_mut().zip(a).zip(b).zip(c) {
                *out = (f32x8::from(a) * f32x8::from(b) + f32x8::from(c)).into();
            }
        }
        (_, Operand::Uniform(c)) => zip(out, Operand::Block(a), b, |a, b| a * b + f32x8::from(c)),
        (Operand::Uniform(b), _) => zip(out, Operand::Block(a), c, |a, c| a * f32x8::from(b) + c),
    }
}

#[inline(never)]
pub fn binary(op: Binary, out: &mut [Lanes], a: Operand, b: Operand) {
    match op {
        Binary::Add => zip(out, a, b, |a, b| a + b),
        Binary::Sub => zip(out, a, b, |a, b| a - b),
        Binary::Mul => zip(out, a, b, |a, b| a * b),
        Binary::Div => zip(out, a, b, |a, b| a / b),
        Binary::Max => zip(out, a, b, f32x8::fast_max),
        Binary::Min => zip(out, a, b, f32x8::fast_min),
        Binary::Greater => zip(out, a, b, |a, b| a.simd_gt(b) & splat(1.0)),
        Binary::Gate(leak) => {
            // Flipping the bits in which the two slopes differ turns one into the other.
            let (leak, flips) = (splat(f32::from_bits(leak)), splat(f32::from_bits(leak ^ 1f32.to_bits())));
            zip(out, a, b, |a, b| b * (leak ^ (flips & a.simd_gt(f32x8::ZERO))));
        }
        Binary::Integer(Integer::Add) => zip_integers(out, a, b, |a, b| a + b),
        Binary::Integer(Integer::Mul) => zip_integers(out, a, b, |a, b| a * b),
        Binary::Integer(Integer::Rem) => zip_lane_by_lane(out, a, b, |a, b| a.checked_rem(b).unwrap_or(0)),
        Binary::Integer(Integer::And) => zip_integers(out, a, b, |a, b| a & b),
        Binary::Integer(Integer::ShiftRight) => zip_lane_by_lane(out, a, b, u32::wrapping_shr),
        Binary::Integer(Integer::Hash) => zip_integers(
            out,
            a,
            b,
            #[inline(always)]
            |key, counter| {
                hash_with(key, counter, |bits| cast(splat(f32::from_bits(bits))), |a, b| a + b, |a, b| a * b)
            },
        ),
    }
}
