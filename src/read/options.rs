//! What a user can say about how files are read. Whatever is left out is taken from the files.

use serde::{Deserialize, Serialize};

use crate::data::{self, Data, MOST_SAMPLE_SIZE, MOST_SYMBOLS};
use crate::error::{Error, Result};

/// A line of this many characters is a sample that fits, whatever its alphabet.
const MOST_LENGTH: usize = MOST_SAMPLE_SIZE / MOST_SYMBOLS;
/// The longest side of the images that Saddle's networks are made for.
pub(super) const USUAL_MOST_SIDE: usize = 64;
const MOST_SIDE: usize = 128;

/// What files are read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum ReadAs {
    #[default]
    Points,
    Images,
    Text,
    /// Points drawn from the ink of one picture
    Density,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct ReadSettings {
    /// What to read the files as
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub kind: Option<ReadAs>,
    /// Take only the first n samples
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub limit: Option<usize>,
    /// A table's columns, by name or by position from 1
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_delimiter = ',', value_name = "A,B"))]
    pub columns: Option<Vec<String>>,
    /// Whether a table has a row of names
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub header: Option<bool>,
    /// A table's decimal mark, "." or ","
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "MARK"))]
    pub decimal: Option<char>,
    /// The height and width that images are cropped and scaled to, such as 32 or 32x48
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_parser = parse_size))]
    pub size: Option<[usize; 2]>,
    /// 1 for grey images, or 3 for colour
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub channels: Option<usize>,
    /// The characters in a line of text. Longer lines are cut
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub length: Option<usize>,
}

#[cfg(not(target_arch = "wasm32"))]
fn parse_size(text: &str) -> std::result::Result<[usize; 2], std::num::ParseIntError> {
    let (height, width) = text.split_once(['x', '×']).unwrap_or((text, text));
    Ok([height.parse()?, width.parse()?])
}

impl ReadSettings {
    /// For a run that needs the user's data: asks for that data's shape, wherever nothing else was asked for.
    pub fn fitting(&self, data: &Data) -> Self {
        let mut fitted = self.clone();
        match (data.is_own(), data.kind(), &data.shape()[..]) {
            (true, data::Kind::Text, &[_, length, _]) => {
                fitted.kind.get_or_insert(ReadAs::Text);
                fitted.length.get_or_insert(length);
            }
            (true, data::Kind::Images, &[height, width, channels]) => {
                fitted.size.get_or_insert([height, width]);
                fitted.channels.get_or_insert(channels);
            }
            _ => {}
        }
        fitted
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_outside = |value: &usize, most: usize| !(1..=most).contains(value);
        let (field, reason) = if self.limit == Some(0) {
            ("limit", "must be at least 1".into())
        } else if self.columns.as_ref().is_some_and(|columns| is_outside(&columns.len(), MOST_SAMPLE_SIZE)) {
            ("columns", format!("must name 1 to {MOST_SAMPLE_SIZE} columns"))
        } else if !matches!(self.decimal, None | Some('.' | ',')) {
            ("decimal", "must be \".\" or \",\"".into())
        } else if self.size.iter().flatten().any(|side| is_outside(side, MOST_SIDE)) {
            ("size", format!("must be from 1 to {MOST_SIDE} pixels each way"))
        } else if !matches!(self.channels, None | Some(1 | 3)) {
            ("channels", "must be 1 or 3".into())
        } else if self.length.is_some_and(|length| is_outside(&length, MOST_LENGTH)) {
            ("length", format!("must be from 1 to {MOST_LENGTH}"))
        } else {
            return Ok(());
        };
        Err(Error::invalid(field, reason))
    }
}
