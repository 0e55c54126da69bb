//! How well generated samples match the data.
//!
//! Two finite samples of one distribution differ too, so each score comes with its floor: what a true sample scores.

mod features;
mod frechet;
mod manifold;
mod nearest;
mod points;
mod text;

use std::ops::Range;

pub use features::{Extractor, FeatureJudge};
pub use frechet::Gaussian;
pub use manifold::Manifold;
pub use nearest::{Nearest, Search};
pub use points::{Judge, Summary, coverage};
pub use text::{Grams, TextJudge};

use crate::data::{Dataset, Kind};
use crate::random::{Purpose, Random};

/// Samples judged by default, and at most.
const POINTS: [usize; 2] = [100_000, usize::MAX];
const LINES: [usize; 2] = [10_000, 50_000];
const FEATURED: [usize; 2] = [2_000, 10_000];
/// A data set with fewer than twice this many rows is still compared with this many samples.
const FEW_ROWS: usize = 32;

pub type Scores = std::collections::BTreeMap<&'static str, f64>;

/// How many samples to judge. A score falls as samples grow, so it can only be read against a floor from as many: that
/// takes two disjoint real samples, each at most half of the data.
pub fn judged_rows(dataset: &Dataset, asked: Option<usize>) -> usize {
    let within = |[default, most]: [usize; 2]| asked.unwrap_or(default).min(most);
    let half = (dataset.rows / 2).max(FEW_ROWS);
    match dataset.data.kind() {
        _ if Judge::can_judge(dataset) => within(POINTS),
        Kind::Text => within(LINES).min(half),
        _ => within(FEATURED).min(half),
    }
}

/// The first `count` rows, or all, of one random order. Files are often sorted. The order is the same for every seed, so
/// that runs on one data set are scored against the same samples.
pub fn shuffled_rows(dataset: &Dataset, count: usize) -> Vec<usize> {
    let (mut rows, mut random): (Vec<usize>, _) = ((0..dataset.rows).collect(), Random::new(0, Purpose::Reference));
    for place in 0..count.min(dataset.rows) {
        rows.swap(place, place + random.below(dataset.rows - place));
    }
    rows.truncate(count);
    rows
}

/// The places in that order of the reference, and of the sample that gives the floor. A set of one row has no second.
fn real_samples(dataset: &Dataset, rows: usize) -> [Range<usize>; 2] {
    let each = rows.min(dataset.rows / 2).max(1);
    [0..each, each..dataset.rows.min(2 * each)]
}
