//! The data that a run can learn.

mod bundled;
mod dataset;
mod idx;
mod samples;
mod table;
mod toy;

pub use dataset::{Dataset, Supplied};
pub use idx::split_idx;
pub use samples::{MOST_DATA_BYTES, Samples, Values, decode, from_grey, to_grey};
use serde::{Deserialize, Serialize};
pub use table::Table;
pub use toy::Mixture;

use crate::error::{Error, Result};

const MOST_DRAWN_POINTS: usize = 4096;
pub const MOST_SAMPLE_SIZE: usize = 1 << 16;
pub const MOST_SYMBOLS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Points,
    Images,
    Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Data {
    Gauss,
    Ring,
    Grid,
    Moons,
    Spiral,
    Circle,
    Checkerboard,
    Bumps,
    Digits,
    Fashion,
    Mnist,
    Emoji,
    Words,
    /// Points in [-1, 1]², each blurred by `spread`.
    Drawing {
        points: Vec<[f64; 2]>,
        spread: f64,
    },
    /// Uniform on [-1, 1], with samples of this shape.
    Noise(Vec<usize>),
    /// The user's own samples of this shape, which are given beside the experiment.
    Own(Vec<usize>),
    /// The user's own lines of text, which are given beside the experiment with their alphabet.
    Text {
        length: usize,
        symbols: usize,
    },
}

impl Data {
    /// Of one sample as the networks see it: [dim], [height, width, channels], or [1, length, symbols] for text.
    pub fn shape(&self) -> Vec<usize> {
        match self {
            Self::Bumps => vec![1],
            Self::Digits => vec![8, 8, 1],
            Self::Fashion | Self::Mnist => vec![28, 28, 1],
            Self::Emoji => vec![32, 32, 3],
            Self::Words => vec![1, bundled::WORD_LENGTH, bundled::WORD_ALPHABET.len()],
            Self::Noise(shape) | Self::Own(shape) => shape.clone(),
            &Self::Text { length, symbols } => vec![1, length, symbols],
            _ => vec![2],
        }
    }

    /// Of one sample as users see it, where text is [length] token ids.
    pub fn own_shape(&self) -> Vec<usize> {
        if self.kind() == Kind::Text { vec![self.shape()[1]] } else { self.shape() }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Words | Self::Text { .. } => Kind::Text,
            _ if self.shape().len() == 3 => Kind::Images,
            _ => Kind::Points,
        }
    }

    /// Whether the user brings the samples.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Own(_) | Self::Text { .. })
    }

    pub fn describe(&self) -> String {
        match (self.kind(), &self.shape()[..]) {
            (Kind::Text, [_, length, symbols]) => format!("lines of {length} characters from an alphabet of {symbols}"),
            (_, shape) => format!("samples of shape {shape:?}"),
        }
    }

    pub fn validate(&self) -> Result<()> {
        let shape = self.shape();
        let size = shape.iter().try_fold(1usize, |size, &side| size.checked_mul(side));
        if !matches!((shape.len(), size), (1 | 3, Some(1..=MOST_SAMPLE_SIZE))) {
            let reason = format!(
                "a sample must be [dim] or [height, width, channels], with 1 to {MOST_SAMPLE_SIZE} numbers, not {shape:?}"
            );
            return Err(Error::invalid("data", reason));
        }
        match self {
            Self::Text { symbols, .. } if !(2..=MOST_SYMBOLS).contains(symbols) => {
                Err(Error::invalid("data.text.symbols", format!("must be from 2 to {MOST_SYMBOLS}")))
            }
            Self::Drawing { points, .. } if !(1..=MOST_DRAWN_POINTS).contains(&points.len()) => {
                Err(Error::invalid("data.drawing.points", format!("must hold 1 to {MOST_DRAWN_POINTS} points")))
            }
            Self::Drawing { points, .. } if points.as_flattened().iter().any(|x| x.abs() > 1.0) => {
                Err(Error::invalid("data.drawing.points", "must lie between -1 and 1"))
            }
            _ => Ok(()),
        }
    }
}
