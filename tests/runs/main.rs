//! No run is lost, and no input breaks one: run files, limits, numerical edges, memory, and the `saddle` command.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/mod.rs"]
mod common;

mod command;
mod edges;
mod files;
mod fuzz;
mod heap;
mod limits;
mod numpy;
mod parts;

use common::{CPU, Target, WEBGPU, open};
use pollster::block_on;
use saddle_gan::data::{Samples, Supplied, Values};
use saddle_gan::error::Result;
use saddle_gan::experiment::{Experiment, read_link};
use saddle_gan::trainer::{RunFile, Trainer};
use serde_json::Value;

const BACK_ENDS: [Target; 2] = [CPU, WEBGPU];

const OBJECTIVES: [&str; 9] = [
    r#"{"kind":"fogan","lambda":1,"mu":1,"stretch":0.25,"guard":0.001}"#,
    r#"{"kind":"penalized_wgan","lambda":1,"stretch":0.25,"guard":0.001}"#,
    r#"{"kind":"wgan_gp","lambda":10}"#,
    r#"{"kind":"relativistic","gamma":1}"#,
    r#"{"kind":"non_saturating"}"#,
    r#"{"kind":"least_squares"}"#,
    r#"{"kind":"neural_ipm","gamma":1,"lambda":1,"box":1}"#,
    r#"{"kind":"kernel_ipm","gamma":1,"kernel":{"kind":"inverse_multiquadric","c":0.5}}"#,
    r#"{"kind":"grid_ipm","gamma":3,"box":1.25,"nodes":6,"iterations":12,"tau":0.01,"tolerance":0.001}"#,
];

/// Networks whose shaders compile quickly, with an average and both of Adam's moments.
fn tiny(out: usize) -> String {
    let net = |out| format!(r#"[{{"kind":"dense","out":3}},{{"kind":"leaky_relu"}},{{"kind":"dense","out":{out}}}]"#);
    format!("preset=ring-fogan&batch=4&steps=12&generator={}&critic={}&generator_optimizer.beta1=0.5", net(out), net(1))
}

fn experiment(link: &str) -> Experiment {
    read_link(link).unwrap_or_else(|error| panic!("{link}: {error}"))
}

fn start(link: &str, target: Target) -> Trainer {
    Trainer::new(experiment(link), Supplied::Nothing, block_on(open(target))).unwrap()
}

fn start_on(samples: &Samples, link: &str, target: Target) -> Trainer {
    let link = format!("{link}&data={}&source=mine", serde_json::to_string(&samples.data().unwrap()).unwrap());
    Trainer::new(experiment(&link), Supplied::Own(samples.clone()), block_on(open(target))).unwrap()
}

fn step(run: &mut Trainer, steps: u32) {
    block_on(run.step(steps)).unwrap();
}

fn save(run: &mut Trainer) -> Vec<u8> {
    block_on(run.save(true)).unwrap()
}

fn try_load(file: &[u8], supplied: Supplied, target: Target) -> Result<Trainer> {
    Trainer::load(&RunFile::read(file)?, supplied, block_on(open(target)))
}

fn load(file: &[u8], target: Target) -> Trainer {
    try_load(file, Supplied::Nothing, target).unwrap()
}

fn points(dim: usize, values: Vec<f32>) -> Samples {
    Samples { shape: vec![values.len() / dim, dim], values: Values::Numbers(values) }
}

/// Points, images and text of the user's own, each with a link for it.
fn own_sets() -> [(Samples, String); 3] {
    let bytes = |count: usize, limit: usize| (0..count).map(|i| (i * i % limit) as u8).collect::<Vec<_>>();
    let text = Values::Text { tokens: bytes(21, 3), alphabet: " é=".into() };
    let softmax = r#"&generator=[{"kind":"dense","out":9},{"kind":"reshape","shape":[1,3,3]},{"kind":"softmax"}]"#;
    let batch_norm = r#"&generator=[{"kind":"dense","out":6},{"kind":"batch_norm"},{"kind":"tanh"}]"#;
    let dense = |generator: &str| format!(r#"{}{generator}&latent.dim=2&objective={}"#, tiny(1), OBJECTIVES[5]);
    [
        (points(3, (0..30).map(|i| 100.0 + (i * i % 17) as f32).collect()), tiny(3)),
        (Samples { shape: vec![5, 3, 2, 1], values: Values::Pixels(bytes(30, 251)) }, dense(batch_norm)),
        (Samples { shape: vec![7, 3], values: text }, dense(softmax)),
    ]
}

#[track_caller]
fn assert_near(actual: &[f32], expected: &[f64], tolerance: f64, what: &str) {
    let is_near = |(&a, e): (&f32, &f64)| (f64::from(a) - e).abs() <= tolerance * (1.0 + e.abs());
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "{what}: {actual:?} is not {expected:?}"
    );
}

fn widened(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// A run file taken apart, to be put together wrongly.
#[derive(Clone)]
struct Pieces {
    table: Value,
    header: Value,
    body: Vec<u8>,
}

impl Pieces {
    fn of(file: &[u8]) -> Self {
        let (text, body) = file[8..].split_at(u64::from_le_bytes(file[..8].try_into().unwrap()) as usize);
        let table: Value = serde_json::from_slice(text).unwrap();
        Self { header: table["__metadata__"]["saddle"].as_str().unwrap().parse().unwrap(), table, body: body.into() }
    }

    /// Overwrites the start of a tensor.
    fn set(&mut self, name: &str, word: u32) {
        let offset = self.table[name]["data_offsets"][0].as_u64().unwrap() as usize;
        self.body[offset..][..4].copy_from_slice(&word.to_le_bytes());
    }

    fn file(mut self) -> Vec<u8> {
        if let Some(header) = self.table.pointer_mut("/__metadata__/saddle") {
            *header = self.header.to_string().into();
        }
        let text = self.table.to_string();
        [&(text.len() as u64).to_le_bytes(), text.as_bytes(), &self.body].concat()
    }
}
