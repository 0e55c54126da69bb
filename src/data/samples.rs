//! Samples as files and users give them, before any run has taken them in.

use super::Data;
use crate::error::{Error, Result};

/// The most that a data set may take on the device.
pub const MOST_DATA_BYTES: usize = 512 << 20;
pub(super) const GREY_SCALE: f32 = 127.5;

/// Row-major.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Points in any units, or pixels in [-1, 1].
    Numbers(Vec<f32>),
    /// From 0, black, to 255.
    Pixels(Vec<u8>),
    /// Each token is a position among the characters of `alphabet`, whose first pads short lines.
    Text { tokens: Vec<u8>, alphabet: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    /// [n, dim] for points, [n, height, width, channels] for images, and [n, length] for text.
    pub shape: Vec<usize>,
    pub values: Values,
}

pub fn from_grey(grey: u8) -> f32 {
    f32::from(grey) / GREY_SCALE - 1.0
}

pub fn to_grey(value: f32) -> u8 {
    ((value + 1.0) * GREY_SCALE + 0.5) as u8
}

/// A line of token ids as text, without its padding.
pub fn decode(tokens: &[f32], alphabet: &str) -> String {
    let length = tokens.iter().rposition(|&token| token != 0.0).map_or(0, |last| last + 1);
    tokens[..length].iter().filter_map(|&token| alphabet.chars().nth(token as usize)).collect()
}

impl Values {
    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Pixels(bytes) | Self::Text { tokens: bytes, .. } => bytes.len(),
        }
    }
}

impl Samples {
    /// What an experiment on these samples says of its data.
    pub fn data(&self) -> Result<Data> {
        let is_whole = self.shape.iter().try_fold(1usize, |n, &side| n.checked_mul(side)) == Some(self.values.count());
        match (&self.values, &self.shape[..]) {
            (Values::Text { alphabet, .. }, &[_, length]) if is_whole => {
                Ok(Data::Text { length, symbols: alphabet.chars().count() })
            }
            (Values::Numbers(_), [_, _]) | (Values::Numbers(_) | Values::Pixels(_), [_, _, _, _]) if is_whole => {
                Ok(Data::Own(self.shape[1..].to_vec()))
            }
            (values, shape) => Err(Error::invalid(
                "data.shape",
                format!("must be [n, d] or [n, h, w, c] and multiply to the {} values, not {shape:?}", values.count()),
            )),
        }
    }

    /// With every value checked, and images whose pixels have 8 bits stored in that many.
    pub(super) fn checked(mut self) -> Result<Self> {
        let size = self.shape[1..].iter().product::<usize>();
        let refuse = |value: f32, at: usize, reason: &str| {
            Err(Error::invalid("data.values", format!("{value} in row {} {reason}", at / size)))
        };
        match &self.values {
            values if values.count() == 0 => {
                return Err(Error::invalid("data.values", "must hold at least one sample"));
            }
            Values::Numbers(numbers) => {
                if let Some(at) = numbers.iter().position(|value| !value.is_finite()) {
                    return refuse(numbers[at], at, "is not a finite number");
                }
                if self.shape.len() == 4 {
                    if let Some(at) = numbers.iter().position(|value| value.abs() > 1.001) {
                        return refuse(numbers[at], at, "is outside [-1, 1], the range of pixels");
                    }
                    let greys: Vec<u8> = numbers.iter().map(|&value| to_grey(value)).collect();
                    if greys.iter().zip(numbers).all(|(&grey, value)| (from_grey(grey) - value).abs() < 1e-6) {
                        self.values = Values::Pixels(greys);
                    }
                }
            }
            Values::Text { tokens, alphabet } => {
                let symbols = alphabet.chars().count();
                if let Some(at) = tokens.iter().position(|&token| usize::from(token) >= symbols) {
                    return refuse(tokens[at].into(), at, "is past the end of the alphabet");
                }
            }
            Values::Pixels(_) => {}
        }
        Ok(self)
    }
}
