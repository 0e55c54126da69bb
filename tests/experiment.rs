//! Experiments, links, data and scores.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{CPU, Target, WEBGPU, open, own};
use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use saddle_gan::compile::Goals;
use saddle_gan::data::{Data, Dataset, Samples, Supplied, Table, Values, decode};
use saddle_gan::experiment::{presets, read_link, resolve, write_link};
use saddle_gan::graph::Graph;
use saddle_gan::metrics::{Judge, Summary, coverage};
use saddle_gan::trainer::Trainer;
use serde_json::{Value, json};

#[test]
fn every_preset_is_valid_and_survives_a_link() {
    for preset in presets() {
        assert_eq!(resolve(&json!({ "preset": preset.name })).unwrap(), preset.experiment);
        assert_eq!(read_link(&write_link(&preset.experiment)).unwrap(), preset.experiment);
    }
}

#[test]
fn a_link_of_format_1_keeps_its_meaning() {
    let experiment = read_link(include_str!("fixtures/link-v1.txt").trim()).unwrap();
    assert_eq!(experiment.to_json(), serde_json::from_str::<Value>(include_str!("fixtures/link-v1.json")).unwrap());
}

#[test]
fn a_readable_link_overrides_its_preset() {
    let experiment = read_link("preset=ring-fogan&seed=3&batch=128&data=moons&objective.mu=0.5").unwrap();
    assert_eq!((experiment.seed, experiment.batch, &experiment.data), (3, 128, &Data::Moons));
    assert_eq!(experiment.to_json()["objective"]["mu"], 0.5);
    assert_eq!(read_link(&format!("{}&seed=4", write_link(&experiment))).unwrap().seed, 4);
}

#[test]
fn errors_name_the_field() {
    let nested = r#"[{"kind":"residual","scale":1,"skip":[],"main":"#.repeat(200);
    let cases = [
        ("preset=nope", "preset: "),
        ("batch=1", "batch: must be a whole number from 2 to 16384"),
        ("batch=many", "batch: "),
        ("seed=-1", "seed: "),
        ("seed=1.5", "seed: "),
        ("bacth=12", "bacth: unknown field"),
        ("data=rings", "data: unknown variant `rings`"),
        (r#"data={"noise":[4,4]}"#, "data: "),
        (r#"data={"drawing":{"points":[],"spread":0.1}}"#, "data.drawing.points: "),
        ("schedule=sometimes", "schedule: "),
        ("objective.lambda=-1", "objective.lambda: "),
        ("objective.lamda=1", "objective.lamda: "),
        (r#"objective={"kind":"wgan_gp"}"#, "objective: missing field `lambda`"),
        (r#"critic_optimizer={"kind":"sgd","rate":"fast"}"#, "critic_optimizer.rate: "),
        ("generator.0.out=1000000000", "generator[0].out: "),
        ("generator.0.out=-4", "generator[0].out: "),
        ("generator.2.out=wide", "generator[2].out: "),
        ("generator.6.out=3", "generator: gives samples of [3]"),
        ("critic=[]", "critic: must give one number"),
        (r#"critic=[{"kind":"relu","slope":1}]"#, "critic[0]: unknown field `slope`"),
        (r#"critic=[{"kind":"conv","out":4,"kernel":[3,3],"stride":1}]"#, "critic[0].kind: needs [height"),
        (r#"critic=[{"kind":"reshape","shape":[3]}]"#, "critic[0].shape: "),
        (r#"edits=[{"step":5,"setting":"batch","value":8}]"#, "edits[0]: batch: "),
        ("preset=fashion-fogan&batch=16384", "batch: "),
        ("preset=fashion-penalized-wgan&batch=2048", "batch: "),
        (r#"preset=ring-ipm&data={"noise":[3]}"#, "objective: grid_ipm needs points"),
        (&format!("critic={nested}"), "critic: "),
        ("v=2&run=abc", "v: this link has format 2"),
        ("v=1&run=abc", "run: this link is damaged"),
    ];
    for (link, start) in cases {
        let message = read_link(link).unwrap_err().to_string();
        assert!(message.starts_with(start), "{link}: {message}");
    }
}

#[test]
fn a_presets_networks_adapt_to_the_data() {
    for preset in ["ring-fogan", "fashion-fogan", "digits-wgan-gp", "ring-kernel-ipm"] {
        for shape in [vec![1], vec![7], vec![24, 40, 3], vec![5, 6, 1]] {
            let experiment = resolve(&json!({ "preset": preset, "batch": 4, "data": { "noise": shape } })).unwrap();
            let mut run = Trainer::new(experiment, Supplied::Nothing, block_on(open(CPU))).unwrap();
            block_on(run.step(1)).unwrap();
            assert_eq!(block_on(run.sample(3)).unwrap().len(), 3 * shape.iter().product::<usize>());
        }
    }
}

#[test]
fn bad_data_is_refused_with_its_cause() {
    let refusal = |shape: &[usize], values: &[f32]| {
        Dataset::new(&Data::Own(shape.to_vec()), own(shape, values), 0).err().unwrap().to_string()
    };
    assert_eq!(refusal(&[2], &[0.0, 1.0, 2.0, f32::NAN]), "data.values: NaN in row 1 is not a finite number");
    assert!(refusal(&[1, 2, 1], &[0.0, 255.0]).contains("outside [-1, 1]"));
    assert!(refusal(&[2], &[]).starts_with("data.values: "));
    assert!(
        Dataset::new(&Data::Digits, Supplied::Idx(b"<html>"), 0).err().unwrap().to_string().starts_with("digits.bin: ")
    );
}

#[test]
fn scores_match_cases_worked_by_hand() {
    let [a, b] = [[0.1, 0.1, 0.5, 0.5], [0.1, 0.1, 0.5, 3.5]].map(|points| Summary::new(&points, 2));
    assert_eq!((a.total_variation(&a), a.total_variation(&b)), (0.0, 0.5));
    let [a, b] = [[-0.5, 0.25, 0.0], [0.75, -0.5, 0.25]].map(|points| Summary::new(&points, 1));
    assert!((a.sliced_wasserstein(&b) - 0.25).abs() < 1e-9);
    // A shift of d projects to d |cos t|, whose mean is 2d/π.
    let [a, b] = [[0.0, 0.0], [0.0, -0.5]].map(|points| Summary::new(&points, 2));
    assert!((a.sliced_wasserstein(&b) - 1.0 / std::f64::consts::PI).abs() < 1e-3);
    assert_eq!(coverage(&[0.7, 0.0, 0.7, 0.14, -0.7, 0.0, 0.0, 0.0], 2, &Data::Ring.modes().unwrap()), (2, 0.75));
    assert!(Summary::new(&[0.99999994, -1e-30, -1.0, 1.0], 2).total_variation(&a) > 0.0);
}

/// What the device gathers for these rows.
fn gathered(dataset: &Dataset, rows: &[u32], target: Target) -> Vec<f32> {
    let (mut device, graph) = (block_on(open(target)), Graph::default());
    let table = Table::declare(dataset, &mut device.memory);
    let batch = table.gather(dataset, graph.input(0, &[rows.len(), 1]));
    let program = device.prepare(&graph, &Goals::outputs(&[batch])).unwrap();
    table.upload(dataset, &mut device);
    block_on(device.call(&program, [vec![bytemuck::cast_slice(rows)]])).unwrap()
}

#[test]
fn images_past_one_binding_are_gathered_from_every_part() {
    // 10,922 of these fill a binding.
    let (shape, rows) = (vec![11_000, 64, 64, 3], [0, 10_921, 10_922, 10_999]);
    let pixels = (0..11_000 * 64 * 64 * 3u32).map(|at| (at % 251) as u8).collect();
    let samples = Samples { shape, values: Values::Pixels(pixels) };
    let dataset = Dataset::new(&samples.data().unwrap(), Supplied::Own(samples), 0).unwrap();
    let expected: Vec<f32> = rows.iter().flat_map(|&row| dataset.row(row as usize)).collect();
    for target in [CPU, WEBGPU] {
        let actual = gathered(&dataset, &rows, target);
        assert!(actual.len() == expected.len() && actual.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-6));
    }
}

#[test]
fn text_is_one_hot_on_the_device_and_token_ids_outside() {
    let values = Values::Text { tokens: vec![1, 0, 2, 2, 1, 0], alphabet: " é😀".into() };
    let samples = Samples { shape: vec![2, 3], values };
    let dataset = Dataset::new(&Data::Text { length: 3, symbols: 3 }, Supplied::Own(samples), 0).unwrap();
    for target in [CPU, WEBGPU] {
        let second = gathered(&dataset, &[1], target);
        assert_eq!(second, [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(decode(&dataset.to_own_units(&second), " é😀"), "😀é");
    }
    assert_eq!(decode(&dataset.row(0), " é😀"), "é 😀");
}

#[test]
fn bundled_sets_hold_what_the_manual_says() {
    let sets = [Data::Digits, Data::Fashion, Data::Mnist, Data::Emoji, Data::Words];
    let sets = sets.map(|data| Dataset::new(&data, Supplied::Nothing, 0).unwrap());
    assert_eq!(sets.each_ref().map(|set| set.rows), [1797, 10_000, 5000, 1412, 87_697]);
    assert_eq!(decode(&sets[4].row(0), sets[4].alphabet().unwrap()), "aal");
}

#[test]
fn true_samples_score_the_floor() {
    for (data, modes) in [(Data::Ring, 8.0), (Data::Grid, 25.0)] {
        let dataset = Dataset::new(&data, Supplied::Nothing, 0).unwrap();
        let scores =
            Judge::new(&dataset, 100_000, 0).score(&(0..100_000).flat_map(|row| dataset.row(row)).collect::<Vec<_>>());
        assert!([scores["tv"], scores["tv_floor"]].iter().all(|tv| (0.01..0.035).contains(tv)), "{scores:?}");
        assert!(
            scores["sliced_w1"] < 0.005 && scores["modes"] == modes && (scores["quality"] - 0.989).abs() < 0.003,
            "{scores:?}"
        );
    }
}

/// Every path to a value in an experiment.
fn paths(value: &Value, path: String, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(i, child)| (i.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().for_each(|(key, child)| paths(child, format!("{path}.{key}"), all));
    all.extend(path.strip_prefix('.').map(String::from));
}

fn odd_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        6 => (0..12u64).prop_map(Value::from),
        1 => prop::sample::select(vec![json!(-1), json!(0.5), json!(1e300), json!(u64::MAX), json!(1u64 << 32), json!(null), json!([]), json!({})]),
        2 => prop::sample::select(vec!["relu", "softmax", "batch_norm", "layer_norm", "upsample", "avg_pool"]).prop_map(|kind| json!({ "kind": kind })),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_changed_experiment_is_refused_or_runs(
        preset in prop::sample::select(vec!["ring-fogan", "bumps-ipm", "ring-kernel-ipm", "fashion-relativistic", "digits-neural-ipm"]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), odd_value()), 1..3),
    ) {
        let base = resolve(&json!({ "preset": preset, "batch": 3 })).unwrap();
        let base = resolve(&json!({ "preset": preset, "batch": 3, "data": { "noise": base.data.shape().iter().map(|side| side.min(&4)).collect::<Vec<_>>() } })).unwrap();
        let mut all = Vec::new();
        paths(&base.to_json(), String::new(), &mut all);
        match base.with(changes.into_iter().map(|(index, value)| (index.get(&all).clone(), value))) {
            Err(error) => prop_assert!(error.to_string().contains(": ")),
            Ok(experiment) => {
                let mut run = Trainer::new(experiment, Supplied::Nothing, block_on(open(CPU))).unwrap();
                let outcome = block_on(run.step(1)).and_then(|()| block_on(run.sample(1)));
                prop_assert!(outcome.is_ok() || outcome.unwrap_err().to_string().contains("diverged"));
            }
        }
    }

    #[test]
    fn a_damaged_link_is_refused_or_valid(cut in 0..400usize, noise in "[ -~]{0,3}", keeps_rest in any::<bool>()) {
        let link = write_link(&read_link("").unwrap());
        let (head, rest) = link.split_at(cut.min(link.len()));
        if let Ok(experiment) = read_link(&format!("{head}{noise}{}", if keeps_rest { rest } else { "" })) {
            prop_assert!(experiment.validate().is_ok());
        }
    }

    #[test]
    fn numbers_survive_a_link_exactly(rate in 0.0..1e6f64, seed in any::<u32>(), points in prop::collection::vec([-1.0..1.0f64, -1.0..1.0], 1..9)) {
        let request = json!({ "seed": seed, "critic_optimizer": { "kind": "sgd", "rate": rate }, "data": { "drawing": { "points": points, "spread": 0.02 } } });
        let experiment = resolve(&request).unwrap();
        prop_assert_eq!(read_link(&write_link(&experiment)).unwrap(), experiment);
    }

    #[test]
    fn a_bundled_file_is_read_only_if_it_is_whole(rows in prop_oneof![9 => 0..3u32, 1 => Just(u32::MAX)], len in prop_oneof![0..130usize, Just(64), Just(128)]) {
        let file = [vec![0, 0, 8, 3], [rows, 8, 8].map(u32::to_be_bytes).concat(), vec![7; len]].concat();
        let read = |file: &[u8]| Dataset::new(&Data::Digits, Supplied::Idx(file), 0).map(|dataset| dataset.rows).ok();
        prop_assert_eq!(read(&file), (len > 0 && u64::from(rows) * 64 == len as u64).then_some(len / 64));
        prop_assert_eq!(read(&file[..len.min(15)]), None);
    }
}
