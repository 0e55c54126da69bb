//! The data sets that ship with Saddle, each a gzipped IDX file.

use super::{Data, Kind, Samples, Values, split_idx};
use crate::error::{Error, Result};

pub const WORD_LENGTH: usize = 12;
pub const WORD_ALPHABET: &str = " abcdefghijklmnopqrstuvwxyz";
const IDX_OF_BYTES: &[u8] = &[0, 0, 8];

impl Data {
    /// The name of this set's file, if it is a bundled one.
    pub fn file(&self) -> Option<&'static str> {
        match self {
            Self::Digits => Some("digits.bin"),
            Self::Fashion => Some("fashion.bin"),
            Self::Mnist => Some("mnist.bin"),
            Self::Emoji => Some("emoji.bin"),
            Self::Words => Some("words.bin"),
            _ => None,
        }
    }
}

pub fn read(data: &Data, file: &str, idx: &[u8]) -> Result<Samples> {
    let (sizes, bytes) = split_idx(idx).filter(|_| idx.starts_with(IDX_OF_BYTES)).unwrap_or_default();
    let size: usize = data.own_shape().iter().product();
    if sizes.first().map(|rows| rows * size as u64) != Some(bytes.len() as u64) {
        return Err(Error::invalid(file, format!("is cut short, or is not an IDX file of {}", data.describe())));
    }
    let shape = [vec![bytes.len() / size], data.own_shape()].concat();
    let values = match data.kind() {
        Kind::Text => Values::Text { tokens: bytes.to_vec(), alphabet: WORD_ALPHABET.into() },
        _ => Values::Pixels(bytes.to_vec()),
    };
    Samples { shape, values }.checked()
}

#[cfg(not(target_arch = "wasm32"))]
pub fn compiled_in(file: &str) -> Result<Vec<u8>> {
    use std::io::Read;

    macro_rules! named {
        ($($name:literal),*) => { [$(($name, &include_bytes!(concat!("../../public/data/", $name))[..])),*] };
    }
    let files = named!("digits.bin", "fashion.bin", "mnist.bin", "emoji.bin", "words.bin");
    let (_, zipped) = files.into_iter().find(|(name, _)| *name == file).expect("every bundled file is listed");
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(zipped).read_to_end(&mut bytes).map_err(|error| Error::invalid(file, error))?;
    Ok(bytes)
}

/// A page fetches only the set that it needs.
#[cfg(target_arch = "wasm32")]
pub fn compiled_in(file: &str) -> Result<Vec<u8>> {
    Err(Error::invalid("data", format!("this run needs the file {file}")))
}
