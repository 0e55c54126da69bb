//! Links, experiments and run files that are wrong at random: each gives an error or a valid result, in little memory.
//! `SADDLE_EFFORT` multiplies the cases.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use saddle_gan::error::Error;
use saddle_gan::experiment::write_link;
use saddle_gan::sweep::Sweep;
use saddle_gan::trainer::{Cost, Header};
use serde_json::json;

use super::heap::within;
use super::*;

const MOST_MEBIBYTES: isize = 96;

fn property<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let cases = cases * std::env::var("SADDLE_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        within(MOST_MEBIBYTES, || test(value));
        Ok(())
    });
    outcome.unwrap();
}

fn size() -> impl Strategy<Value = u64> + Clone {
    prop_oneof![12 => 1..6u64, 1 => select(vec![0, 11, 12, 255, 65_536, 1_000_000_000, 1 << 31, 1 << 32, u64::MAX])]
}

fn layer() -> impl Strategy<Value = Value> {
    let plain =
        vec!["relu", "leaky_relu", "tanh", "softplus", "softmax", "batch_norm", "layer_norm", "upsample", "avg_pool"];
    let leaf = prop_oneof![
        6 => select(plain).prop_map(|kind| json!({ "kind": kind })),
        1 => size().prop_map(|out| json!({ "kind": "dense", "out": out })),
        1 => (size(), size()).prop_map(|(width, out)| json!({ "kind": "wide", "width": width, "out": out, "sharpness": 1 })),
        1 => [size(), size()].prop_map(|size| json!({ "kind": "crop", "size": size })),
        1 => prop::collection::vec(size(), 0..5).prop_map(|shape| json!({ "kind": "reshape", "shape": shape })),
        3 => (select(vec!["conv", "conv_transpose"]), size(), [size(), size()], size())
            .prop_map(|(kind, out, kernel, stride)| json!({ "kind": kind, "out": out, "kernel": kernel, "stride": stride })),
    ];
    leaf.prop_recursive(2, 6, 2, |inner| {
        let side = || prop::collection::vec(inner.clone(), 0..3);
        (side(), side())
            .prop_map(|(main, skip)| json!({ "kind": "residual", "main": main, "skip": skip, "scale": 0.5 }))
    })
}

fn odd_value() -> impl Strategy<Value = Value> {
    let words = json!([
        null,
        true,
        -1,
        0.5,
        1e-300,
        1e300,
        [],
        {},
        [[]],
        "",
        "F64",
        "U8",
        "F4",
        "ring",
        "ball",
        "=1+1",
        "é\u{0}"
    ]);
    prop_oneof![
        4 => size().prop_map(Value::from),
        3 => select(words.as_array().unwrap().clone()),
        1 => prop::collection::vec(size(), 0..5).prop_map(Value::from),
        1 => select(OBJECTIVES.to_vec()).prop_map(|objective| objective.parse().unwrap()),
        1 => layer(),
    ]
}

/// A JSON pointer to every value inside this one.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (format!("{at}/{key}"), child)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(i, child)| (format!("{at}/{i}"), child)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, child)| [pointers(child, &at), vec![at]].concat()).collect()
}

fn changes() -> impl Strategy<Value = Vec<(Index, Value)>> {
    prop::collection::vec((any::<Index>(), odd_value()), 1..3)
}

fn change(json: &mut Value, changes: Vec<(Index, Value)>) {
    for (place, value) in changes {
        let pointer = place.get(&pointers(json, "")).clone();
        *json.pointer_mut(&pointer).unwrap() = value;
    }
}

/// A valid experiment may be heavy, which its estimate tells without allocating.
fn is_light(experiment: &Experiment) -> bool {
    let cost = Cost::estimate(experiment.clone()).unwrap();
    cost.bytes < 8e6 && cost.flops < 1e8 && experiment.sample_size() <= 256
}

/// It trains, samples and saves, or says that it diverged; and what it saves loads.
fn exercise(mut run: Trainer) {
    let outcome = block_on(async {
        run.step(1).await?;
        assert!(run.sample(1).await?.iter().all(|value| value.is_finite()));
        run.save(true).await
    });
    match outcome {
        Ok(file) => assert!(save(&mut load(&file, CPU)) == file),
        Err(error) => assert!(matches!(error, Error::Diverged { .. }), "{error}"),
    }
}

fn check(outcome: Result<Experiment>) {
    let Ok(experiment) = outcome else { return };
    assert_eq!(read_link(&write_link(&experiment)).as_ref(), Ok(&experiment));
    if is_light(&experiment) && !experiment.data.is_own() {
        exercise(Trainer::new(experiment, Supplied::Nothing, block_on(open(CPU))).unwrap());
    }
}

#[test]
fn a_changed_experiment() {
    let edits = r#"edits=[{"step":0,"setting":"generator_optimizer.rate","value":0.1}]"#;
    let link = |objective| format!(r#"{}&data={{"noise":[2]}}&{edits}&objective={objective}"#, tiny(2));
    property(
        400,
        (select(OBJECTIVES.map(|o| experiment(&link(o)).to_json()).to_vec()), changes()),
        |(mut json, changes)| {
            change(&mut json, changes);
            check(Experiment::from_json(&json));
        },
    );
}

#[test]
fn networks_of_any_layers() {
    let layers = || prop::collection::vec(layer(), 0..4);
    property(400, (select(OBJECTIVES[..8].to_vec()), 2..7, layers(), layers()), |(objective, batch, made, judged)| {
        let dense = |out: usize| vec![json!({ "kind": "dense", "out": out })];
        let seed = vec![json!({ "kind": "reshape", "shape": [2, 4, 3] })];
        let (generator, critic) =
            (json!([dense(24), seed, made, dense(16)].concat()), json!([judged, dense(1)].concat()));
        let nets = format!("batch={batch}&generator={generator}&critic={critic}&objective={objective}");
        check(read_link(&format!(r#"preset=digits-fogan&data={{"noise":[4,2,2]}}&{nets}"#)));
    });
}

#[test]
fn a_link_of_any_words() {
    let keys = "v run preset seed batch steps data data.noise data.noise.0 source latent.dim generator generator.0 critic.0.out objective \
                objective.kind objective.lambda edits edits.0 vary seeds . .. /";
    let texts = ["batch:2,3", "scale:.5 1e9", "seed:1", "batch:", ":", "ring-ipm", "%", "%ff", "1", r#"{"noise":[2]}"#];
    let value = prop_oneof![
        odd_value().prop_map(|value| value.to_string()),
        select(texts.to_vec()).prop_map(String::from),
        ".{0,6}"
    ];
    let pair = (select(keys.split(' ').collect::<Vec<_>>()), value).prop_map(|(key, value)| format!("&{key}={value}"));
    let bases = vec![String::new(), "vary=batch:2,3".into(), write_link(&experiment(&tiny(2)))];
    property(
        1500,
        (select(bases), prop::collection::vec(pair, 1..3), any::<Index>(), 0..8),
        |(base, pairs, cut, luck)| {
            let link = base + &pairs.concat();
            let link: String = link.chars().take(if luck == 0 { cut.index(link.len()) } else { usize::MAX }).collect();
            if let Ok(experiment) = read_link(&link) {
                assert_eq!(read_link(&write_link(&experiment)), Ok(experiment));
            }
            if let Ok(sweep) = Sweep::read_link(&link) {
                assert_eq!(Sweep::read_link(&sweep.write_link()), Ok(sweep));
            }
        },
    );
}

/// In the middle of a step, with scores.
fn files() -> Vec<Vec<u8>> {
    let oracle = (points(2, vec![0.0, 1.0, 2.0, 5.0]), format!("{}&objective={}", tiny(2), OBJECTIVES[8]));
    let file = |(samples, link): (Samples, String)| {
        let mut run = start_on(&samples, &link, CPU);
        step(&mut run, 3);
        run.record_scores(&[("tv", 0.5)].into());
        block_on(run.step_critic()).unwrap();
        save(&mut run)
    };
    own_sets().into_iter().chain([oracle]).map(file).collect()
}

fn check_file(file: &[u8]) {
    let header = Header::read(file, file.len() as u64);
    if header.as_ref().map_or(true, |header| is_light(&header.experiment))
        && let Ok(run) = try_load(file, Supplied::Nothing, CPU)
    {
        assert_eq!(header.unwrap().steps, run.steps());
        exercise(run);
    }
}

#[test]
fn a_run_file_with_a_changed_header_or_table() {
    let files = files();
    property(1000, (0..files.len(), 0..3, changes()), |(file, part, changes)| {
        let mut pieces = Pieces::of(&files[file]);
        let experiment = if part == 2 { pieces.header["experiment"].take() } else { Value::Null };
        change(if part == 0 { &mut pieces.table } else { &mut pieces.header }, changes);
        if part == 2 {
            pieces.header["experiment"] = experiment;
        }
        check_file(&pieces.file());
    });
}

#[test]
fn a_run_file_with_changed_bytes() {
    let files = files();
    let flips = prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), Just(0xff), b'0'..=b'9']), 1..4);
    property(1000, (0..files.len(), flips, 0..4), |(file, flips, place)| {
        let mut file = files[file].clone();
        let body = file.len() - Pieces::of(&file).body.len();
        let range = [0..8, 0..body, body..file.len(), body..file.len()][place as usize].clone();
        flips.into_iter().for_each(|(at, byte)| file[range.start + at.index(range.len())] = byte);
        check_file(&file);
    });
}
