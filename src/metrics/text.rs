//! The Jensen-Shannon divergence between the character n-grams of generated and of real lines.

use super::{Scores, real_samples, shuffled_rows};
use crate::data::Dataset;

const NAMES: [&str; 6] = ["jsd_1", "jsd_2", "jsd_3", "jsd_4", "jsd_5", "jsd_6"];
const FLOORS: [&str; 6] = ["jsd_1_floor", "jsd_2_floor", "jsd_3_floor", "jsd_4_floor", "jsd_5_floor", "jsd_6_floor"];

/// Each n-gram, a byte a token, with its frequency. In rising order.
pub struct Grams(Vec<(u64, f64)>);

impl Grams {
    /// The windows of `n` tokens that start before a line's padding: counting the rest would reward any short line. A
    /// blank line gives all its windows, as it would otherwise cost nothing.
    pub fn new(tokens: &[f32], length: usize, n: usize) -> Self {
        let mut grams: Vec<u64> = Vec::new();
        for line in tokens.chunks(length) {
            let starts = line.iter().rposition(|&token| token != 0.0).map_or(length, |last| last + 1);
            let pack = |window: &[f32]| window.iter().fold(0, |gram, &token| gram << 8 | u64::from(token as u8));
            grams.extend(line.windows(n).take(starts).map(pack));
        }
        grams.sort_unstable();
        Self(grams.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64 / grams.len() as f64)).collect())
    }

    /// In bits: 0 for equal frequencies, and 1 when no n-gram is shared.
    pub fn divergence(&self, other: &Self) -> f64 {
        let (mut others, mut overlap) = (other.0.iter().peekable(), 0.0);
        for &(gram, p) in &self.0 {
            while others.next_if(|other| other.0 < gram).is_some() {}
            if let Some(&(_, q)) = others.next_if(|other| other.0 == gram) {
                overlap += p * ((p + q) / p).log2() + q * ((p + q) / q).log2();
            }
        }
        (1.0 - overlap / 2.0).max(0.0)
    }
}

/// Scores samples of one size against the data.
pub struct TextJudge {
    length: usize,
    /// For each n from 1 that fits in a line.
    reference: Vec<Grams>,
    floors: Scores,
}

impl TextJudge {
    pub fn new(dataset: &Dataset, rows: usize) -> Self {
        let (order, length) = (shuffled_rows(dataset, 2 * rows), dataset.own_size());
        let [reference, second] = real_samples(dataset, rows)
            .map(|places| order[places].iter().flat_map(|&row| dataset.row(row)).collect::<Vec<_>>());
        let reference = (1..=length.min(NAMES.len())).map(|n| Grams::new(&reference, length, n)).collect();
        let mut judge = Self { length, reference, floors: Scores::new() };
        if !second.is_empty() {
            judge.floors = judge.divergences(FLOORS, &second);
        }
        judge
    }

    fn divergences(&self, names: [&'static str; 6], tokens: &[f32]) -> Scores {
        let divergence =
            |(at, real): (usize, &Grams)| (names[at], Grams::new(tokens, self.length, at + 1).divergence(real));
        let mut scores = self.floors.clone();
        scores.extend(self.reference.iter().enumerate().map(divergence));
        scores
    }

    /// Of lines of token ids.
    pub fn score(&self, tokens: &[f32]) -> Scores {
        self.divergences(NAMES, tokens)
    }
}
