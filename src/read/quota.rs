//! How many samples a run can take, and the refusal of more.

use super::report::{counted, with_commas};
use crate::data::MOST_DATA_BYTES;
use crate::error::Error;

/// The most text, in tables or lines, that is read to its end.
const MOST_TEXT_BYTES: u64 = 1 << 30;

#[derive(Debug)]
pub struct Refusal {
    pub error: Error,
    /// If the files are only too many or too large, the greatest `limit` with which they can be read.
    pub fits: Option<usize>,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, fits: None }
    }
}

/// The room for samples of one size.
#[derive(Clone, Copy)]
pub struct Quota {
    pub fits: usize,
    unit: &'static str,
}

impl Quota {
    /// On the device a sample takes whole words.
    pub fn new(sample_bytes: usize, unit: &'static str) -> Self {
        Self { fits: MOST_DATA_BYTES / sample_bytes.next_multiple_of(4), unit }
    }

    fn refuse(self, source: &str, excess: String) -> Refusal {
        let reason = format!("{excess}. Set limit to take the first {} or fewer", with_commas(self.fits));
        Refusal { error: Error::invalid(source, reason), fits: Some(self.fits) }
    }

    pub fn check(self, source: &str, count: usize) -> Result<(), Refusal> {
        if count <= self.fits {
            return Ok(());
        }
        // A reader that counts as it goes stops at the first sample too many.
        let held = format!("{}{}", if count == self.fits + 1 { "at least " } else { "" }, counted(count, self.unit));
        Err(self.refuse(source, format!("has {held}, more than fit in {} MiB", MOST_DATA_BYTES >> 20)))
    }

    /// For text, whose samples are not counted until it has all been read.
    pub fn check_text(self, source: &str, bytes: u64, limit: Option<usize>) -> Result<(), Refusal> {
        match limit {
            None if bytes > MOST_TEXT_BYTES => {
                let (held, most) = (with_commas((bytes >> 20) as usize), with_commas((MOST_TEXT_BYTES >> 20) as usize));
                Err(self.refuse(source, format!("has about {held} MiB of text, and at most {most} are read whole")))
            }
            Some(limit) if bytes > MOST_TEXT_BYTES => self.check(source, limit),
            _ => Ok(()),
        }
    }
}
