//! One run of a sweep, from its start to its scores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::metrics::Scores;
use crate::theory::columns::Progress;
use crate::trainer::Trainer;

const PROGRESS_REPORTS: u32 = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Outcome {
    /// The metrics and diagnostics at the end. A run that diverged has none.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number>"))]
    pub scores: BTreeMap<String, f64>,
    pub diverged_at: Option<u32>,
}

async fn train(trainer: &mut Trainer, progress: Progress<'_>) -> Result<Scores> {
    let steps = trainer.experiment().steps;
    while trainer.steps() < steps {
        trainer.step(steps.div_ceil(PROGRESS_REPORTS).min(steps - trainer.steps())).await?;
        progress(f64::from(trainer.steps()) / f64::from(steps));
    }
    let mut scores = trainer.metrics(None).await?;
    scores.extend(trainer.diagnostics().await?);
    Ok(scores)
}

impl Outcome {
    /// Trains to the end of the experiment's schedule. To diverge is an outcome; any other failure is an error.
    pub async fn of(mut trainer: Trainer, progress: Progress<'_>) -> Result<Self> {
        let mut outcome = Self::default();
        match train(&mut trainer, progress).await {
            Ok(scores) => {
                let finite = scores.into_iter().filter(|(_, score)| score.is_finite());
                outcome.scores.extend(finite.map(|(name, score)| (name.to_string(), score)));
            }
            Err(Error::Diverged { step, .. }) => outcome.diverged_at = Some(step),
            Err(error) => return Err(error),
        }
        Ok(outcome)
    }
}
