//! Reads the files that users bring.
#![allow(dead_code)]

mod options;
mod report;

pub use options::{ReadAs as Kind, ReadSettings as Options};
pub use report::{Column, LeftOut, ReadReport as Report};

use crate::data::Samples;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub samples: Samples,
    /// The name of the file or folder.
    pub source: String,
    pub report: Report,
}

#[cfg(not(target_arch = "wasm32"))]
pub fn read_paths(_paths: &[std::path::PathBuf], options: &Options) -> crate::error::Result<Reading> {
    options.check()?;
    Err(crate::error::Error::invalid("data", "no reader knows these files"))
}
