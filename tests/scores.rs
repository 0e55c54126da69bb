//! Scores of images and text, and the search for nearest training rows.

#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{CPU, TARGETS, WEBGPU, open, own};
use pollster::block_on;
use saddle_gan::data::{Data, Dataset, Samples, Supplied, Values, from_grey};
use saddle_gan::device::Device;
use saddle_gan::experiment::resolve;
use saddle_gan::metrics::{Extractor, FeatureJudge, Gaussian, Grams, Manifold, Scores, TextJudge, shuffled_rows};
use saddle_gan::random::{Purpose, Random};
use saddle_gan::trainer::Trainer;
use serde_json::{Value, json};

const JUDGED: usize = 600;

fn random() -> Random {
    Random::new(7, Purpose::Samples)
}

fn uniform(count: usize) -> Vec<f32> {
    let mut random = random();
    (0..count).map(|_| random.signed() as f32).collect()
}

fn frechet(a: &[f32], b: &[f32], dim: usize) -> f64 {
    Gaussian::fit(a, dim).frechet(&Gaussian::fit(b, dim))
}

/// A run with the smallest of networks.
fn tiny(data: Value, supplied: Supplied, target: common::Target) -> Trainer {
    let shape = serde_json::from_value::<Data>(data.clone()).unwrap().shape();
    let request = json!({
        "preset": "ring-wgan-gp", "data": data, "batch": 4, "scale": 1, "latent": { "kind": "normal", "dim": 3 },
        "generator": [{ "kind": "dense", "out": shape.iter().product::<usize>() }, { "kind": "reshape", "shape": shape }],
        "critic": [{ "kind": "dense", "out": 1 }],
    });
    Trainer::new(resolve(&request).unwrap(), supplied, block_on(open(target))).unwrap()
}

/// Judges any images against a bundled set.
struct Bench {
    dataset: Dataset,
    device: Device,
    extractor: Extractor,
    judge: FeatureJudge,
}

impl Bench {
    fn new(data: Data) -> Self {
        let (dataset, mut device) = (Dataset::new(&data, Supplied::Nothing, 0).unwrap(), block_on(open(CPU)));
        let extractor = Extractor::new(&dataset, &mut device).unwrap();
        let judge = block_on(FeatureJudge::new(&dataset, JUDGED, &extractor, &mut device)).unwrap();
        Self { dataset, device, extractor, judge }
    }

    /// Real images that are not in the reference.
    fn held_out(&self, keep: impl Fn(usize) -> bool) -> Vec<f32> {
        let rows = shuffled_rows(&self.dataset, self.dataset.rows).split_off(JUDGED);
        rows.into_iter().filter(|&row| keep(row)).take(JUDGED).flat_map(|row| self.dataset.row(row)).collect()
    }

    fn score(&mut self, images: &[f32]) -> Scores {
        self.judge.score(&block_on(self.extractor.extract(images, &mut self.device)).unwrap())
    }
}

fn noisy(images: &[f32], sigma: f64) -> Vec<f32> {
    let mut random = random();
    images.iter().map(|pixel| pixel + (sigma * random.normal()) as f32).collect()
}

/// Mixes each pixel with its four neighbours.
fn blurred(images: &[f32], shape: &[usize]) -> Vec<f32> {
    let (height, width, channels) = (shape[0], shape[1], shape[2]);
    let pixel = |at: usize| {
        let (y, x) = (at / channels / width % height, at / channels % width);
        let along = |place: usize, side: usize, stride: usize| {
            images[at - stride * usize::from(place > 0)] + images[at + stride * usize::from(place + 1 < side)]
        };
        0.6 * images[at] + 0.1 * (along(x, width, channels) + along(y, height, width * channels))
    };
    (0..images.len()).map(pixel).collect()
}

#[track_caller]
fn assert_rises(what: &str, distances: &[f64]) {
    let is_steady = distances.windows(2).all(|pair| pair[1] > pair[0]);
    assert!(is_steady && distances[distances.len() - 1] > 2.0 * distances[0], "{what}: {distances:?}");
}

#[test]
fn frechet_distance_agrees_with_scipy() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("fixtures/frechet.json")).unwrap();
    assert_eq!(cases.len(), 5);
    for case in cases {
        let [a, b] = ["a", "b"].map(|side| serde_json::from_value::<Vec<f32>>(case[side].clone()).unwrap());
        let (dim, expected) = (case["dim"].as_u64().unwrap() as usize, case["distance"].as_f64().unwrap());
        for found in [frechet(&a, &b, dim), frechet(&b, &a, dim)] {
            assert!((found - expected).abs() < 1e-3, "{found} for {expected} in {dim} dimensions");
        }
    }
}

#[test]
fn frechet_distance_survives_singular_covariances() {
    let dim = 64;
    let cloud = uniform(300 * dim);
    for rows in [1, 2, 5, 63, 300] {
        let same = frechet(&cloud[..rows * dim], &cloud[..rows * dim], dim);
        assert!((0.0..1e-5).contains(&same), "{same} between {rows} rows and themselves");
        let (few, all) = (frechet(&cloud[..rows * dim], &cloud, dim), frechet(&cloud, &cloud[..rows * dim], dim));
        assert!(few >= 0.0 && (few - all).abs() < 1e-4, "{few} and {all} for {rows} rows");
    }
    // From one repeated point, it is the squared distance of the means plus the other's variance.
    let (point, fit) = (&cloud[..dim], Gaussian::fit(&cloud, dim));
    let expected: f64 = (0..dim).map(|at| (f64::from(point[at]) - fit.mean(at)).powi(2) + fit.variance(at)).sum();
    assert!((frechet(&cloud, &point.repeat(300), dim) - expected).abs() < 1e-5);
}

#[test]
fn frechet_distance_rises_with_noise_and_blur() {
    for data in [Data::Digits, Data::Fashion, Data::Emoji] {
        let mut bench = Bench::new(data.clone());
        let real = bench.held_out(|_| true);
        let clean = bench.score(&real);
        for name in ["frechet", "precision", "recall"] {
            assert_eq!(clean[name], clean[&*format!("{name}_floor")], "the floor is what held-out images score");
        }
        let distances = [0.0, 0.2, 0.35, 0.5, 0.8].map(|sigma| bench.score(&noisy(&real, sigma))["frechet"]);
        assert_rises(&format!("noise on {data:?}"), &distances);
        let blurs = std::iter::successors(Some(real), |images| Some(blurred(images, &data.shape())));
        let distances: Vec<f64> = blurs.take(7).map(|images| bench.score(&images)["frechet"]).collect();
        assert_rises(&format!("blur on {data:?}"), &distances);
    }
}

#[test]
fn dropped_classes_raise_the_distance_and_lower_recall() {
    let mut bench = Bench::new(Data::Mnist);
    // The set holds 500 of each digit, in order.
    let scores = [10, 8, 6, 4, 2].map(|classes| bench.score(&bench.held_out(|row| row / 500 < classes)));
    assert_rises("dropped classes", &scores.each_ref().map(|scores| scores["frechet"]));
    let (all, two) = (&scores[0], &scores[4]);
    assert!(two["recall"] < 0.6 * all["recall"] && two["precision"] > 0.9 * all["precision"], "{all:?} {two:?}");
}

#[test]
fn precision_and_recall_tell_collapse_from_noise() {
    let mut bench = Bench::new(Data::Fashion);
    let real = bench.held_out(|_| true);
    let collapsed = bench.score(&noisy(&real[..10 * 784].repeat(JUDGED / 10), 0.01));
    assert!(collapsed["precision"] >= 0.6 && collapsed["recall"] < 0.01, "{collapsed:?}");
    let spoilt = bench.score(&noisy(&real, 0.6));
    assert!(spoilt["precision"] < 0.2 && spoilt["recall"] > 0.3, "{spoilt:?}");
    let negative = bench.score(&real.iter().map(|pixel| -pixel).collect::<Vec<_>>());
    assert!(negative["frechet"] > 10.0 * negative["frechet_floor"], "{negative:?}");
}

#[test]
fn a_manifold_reaches_each_points_third_neighbour() {
    // The radii are 3, 2, 2, 3 and 9, so it covers [-3, 19].
    let manifold = Manifold::new(&[0.0, 1.0, 2.0, 3.0, 10.0], 1);
    assert_eq!(manifold.covers(&Manifold::new(&[-3.1, -3.0, 7.0, 19.0, 19.1], 1)), 0.6);
}

fn tokens(lines: &[&str]) -> Vec<f32> {
    lines.concat().bytes().map(|byte| if byte == b'_' { 0.0 } else { f32::from(byte - b'a' + 1) }).collect()
}

#[test]
fn jsd_agrees_with_cases_worked_by_hand() {
    // (1, 0) against (½, ½): the entropy of (¾, ¼), less half a bit.
    let half_shared = 1.5 - 0.75 * 3f64.log2();
    let cases: [(&[&str], &[&str], usize, f64); 9] = [
        (&["abc", "cab"], &["cab", "abc"], 2, 0.0),
        (&["ab"], &["ba"], 1, 0.0),
        (&["ab"], &["ba"], 2, 1.0),
        (&["aa"], &["ab"], 1, half_shared),
        // ab, bc against bc, cd.
        (&["abc"], &["bcd"], 2, 0.5),
        // Padding is no character, but it ends an n-gram: ab, b_ against ab, bc.
        (&["ab____"], &["abab__"], 1, 0.0),
        (&["ab_"], &["abc"], 2, 0.5),
        (&["___"], &["a__"], 1, 1.0),
        (&["abc", "___"], &["abc", "abc"], 3, half_shared),
    ];
    for (a, b, n, expected) in cases {
        let grams = |lines: &[&str]| Grams::new(&tokens(lines), lines[0].len(), n);
        for found in [grams(a).divergence(&grams(b)), grams(b).divergence(&grams(a))] {
            assert!((found - expected).abs() < 1e-12, "{found} for {a:?} and {b:?} at n = {n}");
        }
    }
}

#[test]
fn only_whole_words_score_at_the_floor() {
    let words = Dataset::new(&Data::Words, Supplied::Nothing, 0).unwrap();
    let judge = TextJudge::new(&words, 5000);
    let real: Vec<f32> = shuffled_rows(&words, 20_000)[15_000..].iter().flat_map(|&row| words.row(row)).collect();
    let scores = judge.score(&real);
    let half_blank = judge.score(&[&real[..real.len() / 2], &vec![0.0; real.len() / 2]].concat());
    for n in 1..=6 {
        let name = &*format!("jsd_{n}");
        assert!((scores[name] - scores[&*format!("{name}_floor")]).abs() < 0.02, "{scores:?}");
        assert!(half_blank[name] > scores[name] + 0.1, "{half_blank:?}");
        assert_eq!(judge.score(&vec![0.0; real.len()])[name], 1.0);
    }
}

#[test]
fn any_shape_and_any_number_of_rows_is_scored() {
    let shapes: [(&[usize], usize); 6] =
        [(&[8, 8, 1], 1), (&[9, 21, 3], 3), (&[64, 64, 3], 70), (&[1, 1, 1], 40), (&[3], 200), (&[100], 9)];
    for (shape, rows) in shapes {
        let size: usize = shape.iter().product();
        for values in [uniform(rows * size), vec![0.5; rows * size]] {
            let scores = block_on(tiny(json!({ "own": shape }), own(shape, &values), CPU).metrics(None)).unwrap();
            assert!(scores["frechet"] > 0.0 && scores.values().all(|score| score.is_finite()), "{shape:?}: {scores:?}");
            assert_eq!(scores.contains_key("frechet_floor"), rows > 1);
        }
    }
}

#[test]
fn both_back_ends_score_alike_and_training_is_not_disturbed() {
    let distances = [CPU, WEBGPU].map(|target| {
        let [mut watched, mut left_alone] = [(); 2].map(|()| tiny(json!("digits"), Supplied::Nothing, target));
        let distance = block_on(watched.metrics(200)).unwrap()["frechet"];
        for _ in 0..3 {
            block_on(watched.step(1)).unwrap();
            block_on(watched.metrics(100)).unwrap();
            block_on(watched.spacing(2)).unwrap();
        }
        block_on(left_alone.step(3)).unwrap();
        assert_eq!(block_on(watched.sample(4)).unwrap(), block_on(left_alone.sample(4)).unwrap());
        distance
    });
    assert!((distances[0] / distances[1] - 1.0).abs() < 1e-4, "{distances:?}");
}

#[test]
fn nearest_rows_are_those_of_a_plain_search() {
    // More rows than one read brings, and more samples than one call takes.
    let (rows, asked) = (33_000, 35);
    let sets: [(&[usize], f32); 2] = [(&[2], 500.0), (&[3, 2, 3], 1.0)];
    for (target, (shape, unit)) in TARGETS.into_iter().flat_map(|target| sets.map(|set| (target, set))) {
        let size: usize = shape.iter().product();
        let values: Vec<f32> = uniform((rows + asked) * size).iter().map(|value| value * unit).collect();
        let (data, mut samples) = (&values[..rows * size], values[rows * size..].to_vec());
        samples[..size].copy_from_slice(&data[(rows - 1) * size..]);
        let mut run = tiny(json!({ "own": shape }), own(shape, data), target);
        let seen = run.dataset().to_training_units(data);
        let plain = |sample: &[f32], skipped: usize| {
            let apart = |row: &[f32]| row.iter().zip(sample).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
            let others = seen.chunks(size).map(apart).enumerate().filter(|&(row, _)| row != skipped);
            others.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
        };
        let nearest = block_on(run.nearest(&samples)).unwrap();
        assert_eq!((nearest.rows.len(), nearest.rows[0] as usize, nearest.distances[0]), (asked, rows - 1, 0.0));
        for (at, sample) in run.dataset().to_training_units(&samples).chunks(size).enumerate() {
            let (row, distance) = plain(sample, rows);
            assert_eq!(nearest.rows[at] as usize, row, "{}: {shape:?}", target.0);
            assert_eq!(nearest.samples[at * size..][..size], data[row * size..][..size]);
            assert!((nearest.distances[at] - distance).abs() < 1e-5);
        }
        let spacing = block_on(run.spacing(asked)).unwrap();
        for (at, row) in shuffled_rows(run.dataset(), asked).into_iter().enumerate() {
            assert!((spacing[at] - plain(&seen[row * size..][..size], row).1).abs() < 1e-5, "{}: {shape:?}", target.0);
        }
    }
}

#[test]
fn a_copy_is_told_from_images_one_grey_level_away() {
    let (shape, size) = ([32, 32, 3], 3072);
    let image = |row: u8| [vec![from_grey(row)], vec![from_grey(250); size - 1]].concat();
    let images: Vec<f32> = (0..50).flat_map(image).collect();
    let mut run = tiny(json!({ "own": shape }), own(&shape, &images), CPU);
    let nearest = block_on(run.nearest(&images)).unwrap();
    assert_eq!((nearest.rows, nearest.distances), ((0..50).collect(), vec![0.0; 50]));
    assert!(block_on(run.spacing(99)).unwrap().iter().all(|apart| (apart * 127.5 - 1.0).abs() < 1e-4));
}

#[test]
fn samples_and_training_rows_come_in_parts() {
    let mut run = tiny(json!("digits"), Supplied::Nothing, CPU);
    let parts: Vec<f32> = (0..5).flat_map(|part| block_on(run.sample_from(700 * part, 700)).unwrap()).collect();
    assert_eq!(parts, block_on(tiny(json!("digits"), Supplied::Nothing, CPU).sample(3500)).unwrap());
    let rows: Vec<f32> = (0..4).flat_map(|part| run.training_rows(700 * part, 700).unwrap()).collect();
    assert_eq!(rows, run.real(1797).unwrap());
    assert!(block_on(run.sample_from(usize::MAX, 1)).is_err());
}

#[test]
fn probes_on_text_speak_in_token_ids() {
    let lines = tokens(&["abc", "ca_", "b__", "bbb"]);
    let values = Values::Text { tokens: lines.iter().map(|&id| id as u8).collect(), alphabet: " abc".into() };
    let supplied = Supplied::Own(Samples { shape: vec![4, 3], values });
    let mut run = tiny(json!({ "text": { "length": 3, "symbols": 4 } }), supplied, CPU);

    let samples = block_on(run.sample(50)).unwrap();
    assert!(samples.len() == 150 && samples.iter().all(|id| [0.0, 1.0, 2.0, 3.0].contains(id)));
    let real = run.real(4).unwrap();
    assert!(lines.chunks(3).all(|line| real.chunks(3).any(|other| other == line)), "each line comes once");
    assert_eq!(block_on(run.critic(&lines)).unwrap().len(), 4);
    let nearest = block_on(run.nearest(&tokens(&["ca_", "abb"]))).unwrap();
    assert_eq!((nearest.rows, nearest.distances), (vec![1, 0], vec![0.0, 2f32.sqrt()]));
    let scores = block_on(run.metrics(None)).unwrap();
    assert!(scores["jsd_3"] > 0.0 && !scores.contains_key("jsd_4"), "{scores:?}");

    for (bad, reason) in [(&[1.0, 2.0][..], "3 to a row"), (&[1.0, 4.0, 0.0], "below 4"), (&[0.5; 3], "token ids")] {
        assert!(block_on(run.critic(bad)).unwrap_err().to_string().contains(reason));
    }
    assert!(block_on(run.critic_gradient(&lines)).unwrap_err().to_string().contains("no gradient"));
}
