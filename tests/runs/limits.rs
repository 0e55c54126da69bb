//! What is too large is refused before it is allocated, and what users really bring fits.

use saddle_gan::experiment::{presets, write_link};
use saddle_gan::sweep::Sweep;
use saddle_gan::trainer::Cost;

use super::heap::within;
use super::*;

fn nested(depth: usize) -> String {
    r#"[{"kind":"residual","scale":1,"skip":[],"main":"#.repeat(depth) + "[]" + &"}]".repeat(depth)
}

fn repeated(layers: &str, times: usize) -> String {
    format!("{layers},").repeat(times)
}

#[test]
fn absurd_links_are_refused_with_a_short_message_and_little_memory() {
    let deeper: String = (1..150).map(|k| format!("&critic{}={}", ".0.main".repeat(10 * k), nested(10))).collect();
    let bomb = {
        let mut experiment = experiment("");
        experiment.source = Some("a".repeat(50 << 20));
        write_link(&experiment)
    };
    let cases = [
        ("generator.0.out=1000000000".into(), "generator[0].out: must be from 1 to"),
        ("preset=ring-ipm&generator.0.width=1000000000".into(), "generator[0].width: must be from 1 to"),
        ("generator.0.out=20000&generator.2.out=20000".into(), "generator[2]: its weights"),
        (r#"data={"noise":[1000000,1000000,3]}"#.into(), "data: "),
        (format!("critic={}", nested(17)), "critic: may nest residual blocks at most 16 deep"),
        (format!("preset=ring-ipm&critic={}", nested(63)), "critic: may nest"),
        (format!("critic={}", nested(20_000)), "critic: "),
        (format!("seed={}", "[".repeat(1_000_000)), "seed: "),
        (format!("preset=ring-ipm&critic={}{deeper}", nested(10)), "critic.0.main"),
        (
            format!(r#"critic=[{}{{"kind":"relu"}}]"#, repeated(r#"{"kind":"relu"}"#, 128)),
            "critic: may have at most 128",
        ),
        (format!(r#"data={{"own":[2]}}&source={}"#, "a".repeat(256)), "source: may be at most 255"),
        (format!("preset={}", "a".repeat(1_000_000)), "preset: "),
        ("a".repeat(3 << 20), "link: may be at most"),
        (bomb, "run: "),
    ];
    for (link, start) in cases {
        let sweep = format!("{link}&vary=batch:2,4");
        for error in within(24, || [read_link(&link).unwrap_err(), Sweep::read_link(&sweep).unwrap_err()]) {
            let message = error.to_string();
            assert!(message.starts_with(start) && message.len() < 2000, "{start}… and not {message}");
        }
    }
}

#[test]
fn a_run_past_the_limit_on_memory_allocates_none_of_it() {
    let layers = repeated(r#"{"kind":"dense","out":1024},{"kind":"tanh"}"#, 63);
    let link = format!(r#"preset=ring-wgan-gp&batch=16384&critic=[{layers}{{"kind":"dense","out":1}}]"#);
    assert!(within(64, || Cost::estimate(experiment(&link))).unwrap().bytes > 2f64.powi(34));
    for target in BACK_ENDS {
        let device = block_on(open(target));
        let message =
            within(64, || Trainer::new(experiment(&link), Supplied::Nothing, device)).err().unwrap().to_string();
        assert!(message.starts_with("batch: the run would take") && message.contains(" is 16384."), "{message}");
    }
}

#[test]
fn the_papers_presets_fit_and_are_estimated_without_their_data() {
    let paper: Vec<_> = presets().into_iter().filter(|preset| preset.name.ends_with("-paper")).collect();
    assert_eq!(paper.len(), 4);
    for preset in paper {
        let cost = within(64, || Cost::estimate(preset.experiment)).unwrap();
        assert!((1e8..2f64.powi(33)).contains(&cost.bytes) && cost.flops > 1e10, "{}: {cost:?}", preset.name);
    }
}

#[test]
fn an_estimate_is_what_the_run_then_costs() {
    let (samples, link) = &own_sets()[1];
    let run = start_on(samples, link, common::TARGETS[2]);
    let (estimate, cost) = (Cost::estimate(run.experiment().clone()).unwrap(), run.cost());
    assert_eq!((estimate.dispatches, estimate.flops, estimate.bytes), (cost.dispatches, cost.flops, cost.bytes));
}

/// Values that are much larger than their source are recomputed and not kept, which must not multiply layer by layer.
#[test]
#[ignore = "compiles 24 networks of the greatest length"]
fn the_longest_networks_compile_in_little_memory() {
    let plain =
        ["layer_norm", "batch_norm", "softmax", "tanh", "softplus"].map(|kind| format!(r#"{{"kind":"{kind}"}}"#));
    let deepest = nested(16).replace(r#""main":[]"#, r#""main":[{"kind":"softmax"}]"#);
    let blocks = [
        r#"{"kind":"upsample"},{"kind":"avg_pool"}"#,
        r#"{"kind":"upsample"},{"kind":"tanh"},{"kind":"avg_pool"}"#,
        r#"{"kind":"residual","scale":1,"skip":[],"main":[{"kind":"tanh"}]}"#,
        r#"{"kind":"conv","out":3,"kernel":[11,11],"stride":1}"#,
        r#"{"kind":"upsample"},{"kind":"crop","size":[2,2]}"#,
        r#"{"kind":"wide","width":512,"out":4,"sharpness":1}"#,
        &deepest[1..deepest.len() - 1],
    ];
    for (block, doublings) in plain.iter().map(String::as_str).chain(blocks).flat_map(|block| [(block, 0), (block, 5)])
    {
        let layers =
            repeated(r#"{"kind":"upsample"}"#, doublings) + &repeated(block, 122 / block.matches("kind").count());
        let critic = format!(r#"critic=[{layers}{{"kind":"dense","out":1}}]"#);
        let link = format!(r#"preset=digits-relativistic&data={{"noise":[2,2,3]}}&batch=2&{critic}"#);
        assert!(within(128, || Cost::estimate(experiment(&link))).is_ok(), "{block}");
    }
}

#[test]
fn an_experiment_with_all_that_it_may_hold_survives_a_link_and_a_file() {
    let edit = |step: u32| serde_json::json!({ "step": 1_000_000_000 + step, "setting": "generator_optimizer.rate", "value": 1.2345678901234567e-100 });
    let drawing =
        serde_json::json!({ "drawing": { "points": vec![[-1.2345678901234567e-100; 2]; 4096], "spread": 0.1 } });
    let full = experiment(&tiny(2))
        .with([("edits".into(), (0..10_000).map(edit).collect()), ("data".into(), drawing)])
        .unwrap();
    let file = save(&mut start(&write_link(&full), CPU));
    assert!(RunFile::read(&file).unwrap().header.experiment == full);
}

#[test]
fn a_source_goes_when_the_data_is_no_longer_the_users() {
    let own = write_link(&experiment(r#"data={"own":[2]}&source=mine.csv"#));
    assert_eq!(experiment(&format!("{own}&seed=1")).source.as_deref(), Some("mine.csv"));
    assert_eq!(experiment(&format!("{own}&data=moons")).source, None);
    assert_eq!(experiment(&own).with([("data".into(), "ring".into())]).unwrap().source, None);
}

#[test]
#[ignore = "takes 2 GiB"]
fn a_run_larger_than_one_gpu_buffer_is_saved_and_loaded_whole() {
    let layers = repeated(r#"{"kind":"dense","out":4200}"#, 2);
    let link = format!(r#"{}&generator=[{layers}{{"kind":"dense","out":2}}]&objective={}"#, tiny(2), OBJECTIVES[5]);
    let mut run = start(&link, CPU);
    step(&mut run, 1);
    let file = save(&mut run);
    assert!(file.len() > 256 << 20 && save(&mut load(&file, WEBGPU)) == file);
}
