//! Scores a run's samples against its data, and finds the training rows nearest to them.

use super::{Probe, Trainer};
use crate::data::Kind;
use crate::error::{Error, Result};
use crate::metrics::{Extractor, FeatureJudge, Judge, Nearest, Scores, Search, TextJudge, judged_rows, shuffled_rows};

const MOST_JUDGED: usize = 1_000_000;

/// Each part is made when it is first needed. A judge is kept with the number of samples that it is for.
#[derive(Default)]
pub struct Scoring {
    points: Option<(usize, Judge)>,
    text: Option<(usize, TextJudge)>,
    features: Option<(usize, FeatureJudge)>,
    extractor: Option<Extractor>,
    search: Option<Search>,
}

fn kept_for<T>(slot: &mut Option<(usize, T)>, rows: usize, make: impl FnOnce() -> T) -> &T {
    slot.take_if(|(kept, _)| *kept != rows);
    &slot.get_or_insert_with(|| (rows, make())).1
}

impl Trainer {
    /// The last step's curves, and the scores of at most `rows` samples. By default, as many as suit the data.
    pub async fn metrics(&mut self, rows: impl Into<Option<usize>>) -> Result<Scores> {
        let asked = rows.into();
        if asked.is_some_and(|rows| !(1..=MOST_JUDGED).contains(&rows)) {
            return Err(Error::invalid("samples", format!("must be from 1 to {MOST_JUDGED}")));
        }
        let rows = judged_rows(&self.model.dataset, asked);
        let mut scores = if Judge::can_judge(&self.model.dataset) {
            let samples = self.sample_for_training(rows).await?;
            let make = || Judge::new(&self.model.dataset, rows, self.model.experiment.seed);
            kept_for(&mut self.probes.scoring.points, rows, make).score(&samples)
        } else if self.experiment().data.kind() == Kind::Text {
            let lines = self.sample(rows).await?;
            kept_for(&mut self.probes.scoring.text, rows, || TextJudge::new(&self.model.dataset, rows)).score(&lines)
        } else {
            self.feature_scores(rows).await?
        };
        scores.extend(self.history.latest().into_iter().map(|(name, value)| (name, f64::from(value))));
        self.record_scores(&scores);
        Ok(scores)
    }

    async fn feature_scores(&mut self, rows: usize) -> Result<Scores> {
        let extractor = match &mut self.probes.scoring.extractor {
            Some(extractor) => extractor,
            none => none.insert(Extractor::new(&self.model.dataset, &mut self.device)?),
        }
        .clone();
        let (latents, mut features) = (self.latents(rows)?.to_vec(), Vec::new());
        for group in latents.chunks(self.group_rows().saturating_mul(self.experiment().latent.dim)) {
            let samples = self.probe(Probe::Generator, group).await?;
            features.extend(extractor.extract(&samples, &mut self.device).await?);
        }
        let (_, judge) = match &mut self.probes.scoring.features {
            Some(kept) if kept.0 == rows => kept,
            slot => {
                slot.insert((rows, FeatureJudge::new(&self.model.dataset, rows, &extractor, &mut self.device).await?))
            }
        };
        Ok(judge.score(&features))
    }

    /// For each sample, the nearest row of the whole training set.
    pub async fn nearest(&mut self, samples: &[f32]) -> Result<Nearest> {
        self.search(&self.take_in("samples", samples)?, &[]).await
    }

    /// For up to `rows` training rows picked at random, the distance to the nearest other one. A set of one has none.
    pub async fn spacing(&mut self, rows: usize) -> Result<Vec<f32>> {
        let dataset = &self.model.dataset;
        let picked = shuffled_rows(dataset, if dataset.rows > 1 { rows } else { 0 });
        super::check_count(picked.len(), dataset.size)?;
        let samples = dataset.to_training_units(&picked.iter().flat_map(|&row| dataset.row(row)).collect::<Vec<_>>());
        Ok(self.search(&samples, &picked).await?.distances)
    }

    async fn search(&mut self, samples: &[f32], skipped: &[usize]) -> Result<Nearest> {
        let Self { model, device, probes, .. } = self;
        let search = match &mut probes.scoring.search {
            Some(search) => search,
            none => none.insert(Search::new(&model.dataset, &model.table, device)?),
        };
        search.find(&model.dataset, samples, skipped, device).await
    }
}
