//! The file that a run is saved to again and again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pollster::block_on;
use saddle_gan::error::Result;
use saddle_gan::trainer::Trainer;

use crate::files::Draft;

pub const EXTENSION: &str = "safetensors";

type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|about| Ok((about.len(), about.modified()?))).ok()
}

pub struct Checkpoint {
    pub path: PathBuf,
    pub with_data: bool,
    /// The step that the file holds, once this has written it.
    pub steps: Option<u32>,
    /// Of the file that may be replaced. Any other at the path is someone else's, and the run moves to a new name.
    stamp: Option<Stamp>,
}

impl Checkpoint {
    pub fn new(path: PathBuf, may_replace: bool) -> Self {
        Self { stamp: stamp(&path).filter(|_| may_replace), path, with_data: true, steps: None }
    }

    pub fn save(&mut self, trainer: &mut Trainer) -> Result<()> {
        let draft = Draft::of(&self.path, &block_on(trainer.save(self.with_data))?)?;
        if self.stamp.is_some() && self.stamp == stamp(&self.path) {
            draft.replace()?;
        } else {
            self.path = draft.keep_numbered()?;
        }
        (self.stamp, self.steps) = (stamp(&self.path), Some(trainer.steps()));
        Ok(())
    }
}
