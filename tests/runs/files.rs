//! Saving a run, and going on from its file.

use saddle_gan::error::Error;
use serde_json::json;

use super::*;

/// Equal files hold the same bits of every weight, moment, counter and curve.
fn assert_resumes(start: impl Fn() -> Trainer, target: Target, what: &str) {
    let mut run = start();
    step(&mut run, 5);
    let halfway = save(&mut run);
    let mut resumed = load(&halfway, target);
    assert!(save(&mut resumed) == halfway, "{what} on {}", target.0);
    // A save changes nothing on either back end. Only on the CPU is a third run quick to compile.
    if target == CPU {
        run = start();
        step(&mut run, 5);
    }
    step(&mut run, 5);
    step(&mut resumed, 5);
    let end = save(&mut run);
    assert!(end == save(&mut resumed) && Pieces::of(&end).body != Pieces::of(&halfway).body, "{what} on {}", target.0);
}

#[test]
fn a_loaded_run_goes_on_with_the_same_bits_for_every_objective() {
    for (objective, target) in OBJECTIVES.iter().flat_map(|objective| BACK_ENDS.map(|target| (objective, target))) {
        assert_resumes(
            || start(&format!("{}&critic_steps=2&objective={objective}", tiny(2)), target),
            target,
            objective,
        );
    }
    let wide = "preset=ring-ipm&batch=8&generator.0.width=8&objective.nodes=6";
    assert_resumes(|| start(wide, CPU), CPU, wide);
}

#[test]
fn a_loaded_run_goes_on_with_the_same_bits_on_own_points_images_and_text() {
    for (samples, link) in own_sets() {
        for target in BACK_ENDS {
            assert_resumes(|| start_on(&samples, &link, target), target, &link);
        }
        let mut run = start_on(&samples, &link, CPU);
        step(&mut run, 3);
        let mut loaded = load(&save(&mut run), CPU);
        assert_eq!(loaded.dataset().samples, samples);
        assert_eq!(block_on(loaded.sample(9)), block_on(run.sample(9)));
    }
}

#[test]
fn a_save_may_come_between_any_two_updates_and_edits() {
    let moves: [fn(&mut Trainer); 11] = [
        |run| step(run, 2),
        |run| run.edit("objective.gamma", 0.5).unwrap(),
        |run| block_on(run.step_critic()).unwrap(),
        |run| run.edit("generator_optimizer.rate", 0.02).unwrap(),
        |run| block_on(run.step_critic()).unwrap(),
        |run| block_on(run.step_generator()).unwrap(),
        |run| block_on(run.step_generator()).unwrap(),
        |run| block_on(run.step_critic()).unwrap(),
        |run| step(run, 3),
        |run| run.edit("objective.gamma", 2.0).unwrap(),
        |run| step(run, 3),
    ];
    let planned =
        r#"edits=[{"step":6,"setting":"critic_steps","value":3},{"step":8,"setting":"objective.gamma","value":7}]"#;
    for objective in [OBJECTIVES[3], OBJECTIVES[7], OBJECTIVES[8]] {
        let link = format!("{}&{planned}&objective={objective}", tiny(2));
        let (mut unbroken, mut broken) = (start(&link, CPU), start(&link, CPU));
        for (number, make) in moves.iter().enumerate() {
            make(&mut unbroken);
            make(&mut broken);
            broken = load(&save(&mut broken), CPU);
            assert_eq!(block_on(broken.critic(&[0.1, 0.2])), block_on(unbroken.critic(&[0.1, 0.2])));
            assert_eq!(block_on(broken.metrics(50)), block_on(unbroken.metrics(50)));
            assert!(save(&mut broken) == save(&mut unbroken), "{objective} after move {number}");
        }
    }
}

#[test]
fn a_file_from_one_back_end_opens_on_the_other_even_in_the_middle_of_a_step() {
    for objective in [OBJECTIVES[5], OBJECTIVES[8]] {
        let mut cpu = start(&format!("{}&objective={objective}", tiny(2)), CPU);
        step(&mut cpu, 3);
        block_on(cpu.step_critic()).unwrap();
        let file = save(&mut cpu);
        let mut gpu = load(&file, WEBGPU);
        assert!(save(&mut gpu) == file);
        cpu.take_history();
        step(&mut cpu, 3);
        step(&mut gpu, 3);
        assert_near(&gpu.take_history(), &widened(&cpu.take_history()), 1e-4, objective);
        let samples = block_on(load(&save(&mut gpu), CPU).sample(5)).unwrap();
        assert_near(&samples, &widened(&block_on(cpu.sample(5)).unwrap()), 1e-4, objective);
    }
}

#[test]
fn history_is_thinned_alike_with_or_without_a_load() {
    let link = format!("{}&objective={}", tiny(2), OBJECTIVES[5]);
    let (mut whole, mut broken) = (start(&link, CPU), start(&link, CPU));
    let mut measured = Vec::new();
    for steps in [0, 2047, 2, 2951, 1] {
        step(&mut whole, steps);
        step(&mut broken, steps);
        measured.push((whole.steps(), block_on(whole.metrics(50)).unwrap()));
        block_on(broken.metrics(50)).unwrap();
        broken = load(&save(&mut broken), CPU);
    }
    assert!(save(&mut whole) == save(&mut broken));
    let (every_row, curves, scores) = (whole.take_history(), broken.curves(), broken.scores());
    let kept: Vec<u32> = curves.rows.iter().map(|(step, _)| *step).collect();
    assert_eq!(kept, (4..=5000).step_by(4).chain([5001]).collect::<Vec<_>>());
    for (step, row) in &curves.rows {
        let values: Vec<f32> = whole.series().iter().map(|name| curves.value(row, name).unwrap() as f32).collect();
        assert_eq!(values, every_row[(*step as usize - 1) * values.len()..][..values.len()]);
    }
    // Steps 5000 and 5001 lie in one stretch.
    measured.remove(3);
    assert_eq!(scores.rows.len(), measured.len());
    for ((step, row), (expected_step, expected)) in scores.rows.iter().zip(measured) {
        assert_eq!(*step, expected_step);
        assert!(scores.names.iter().all(|name| scores.value(row, name) == expected.get(&name[..]).copied()));
    }
}

#[test]
fn data_that_was_left_out_must_be_given_again_and_be_the_same() {
    for (samples, link) in own_sets() {
        let mut run = start_on(&samples, &link, CPU);
        step(&mut run, 2);
        let slim = block_on(run.save(false)).unwrap();
        assert!(RunFile::read(&slim).unwrap().header.needs_data() && Pieces::of(&slim).table["data.samples"].is_null());
        assert!(save(&mut try_load(&slim, Supplied::Own(samples.clone()), CPU).unwrap()) == save(&mut run));

        let refusal = |supplied| try_load(&slim, supplied, CPU).err().unwrap().to_string();
        let missing = refusal(Supplied::Nothing);
        assert!(missing.starts_with("data: this run needs your own") && missing.ends_with("\"mine\""), "{missing}");
        let mut other = samples;
        match &mut other.values {
            Values::Numbers(numbers) => numbers.swap(0, 1),
            Values::Pixels(bytes) | Values::Text { tokens: bytes, .. } => bytes.swap(0, 1),
        }
        assert_eq!(refusal(Supplied::Own(other)), "data: is not the data that this run was trained on, \"mine\"");
    }
}

#[test]
fn a_file_holds_no_bundled_data_and_nothing_that_probes_made() {
    let mut run = start("preset=digits-fogan&batch=4", CPU);
    let before = save(&mut run);
    block_on(run.diagnostics()).unwrap();
    block_on(run.sample(1)).unwrap();
    assert!(save(&mut run) == before);
    assert!(Pieces::of(&before).table.as_object().unwrap().keys().all(|name| !name.starts_with("data")));
}

#[test]
fn what_is_not_finite_is_never_saved() {
    for target in BACK_ENDS {
        let mut run = start(&tiny(2), target);
        step(&mut run, 2);
        // No loss shows this: the weights just stop moving.
        run.write_state("critic.1.second_moment", &[0.0, f32::INFINITY, 0.0]).unwrap();
        let failure = Error::Diverged { what: "the tensor critic.1.second_moment".into(), step: 2 };
        assert_eq!((block_on(run.save(true)), block_on(run.step(1))), (Err(failure.clone()), Err(failure)));
    }
    let mut run = start(&format!(r#"{}&critic_optimizer={{"kind":"sgd","rate":1e6}}"#, tiny(2)), CPU);
    let failure = block_on(run.step(500)).unwrap_err();
    assert_eq!(block_on(run.save(true)), Err(failure));
}

#[test]
fn what_is_not_finite_is_never_handed_back() {
    let mut run = start(&tiny(2), CPU);
    for name in ["generator.3", "generator.3.average"] {
        run.write_state(name, &[f32::NAN; 2]).unwrap();
    }
    let outcomes = [block_on(run.sample(1)).err(), block_on(run.metrics(9)).err(), block_on(run.diagnostics()).err()];
    assert!(outcomes.iter().all(|error| matches!(error, Some(Error::Diverged { .. }))), "{outcomes:?}");
    assert!(run.scores().rows.is_empty());
}

#[test]
fn a_lost_device_is_an_error_from_every_call_and_the_run_goes_on_from_its_file() {
    let mut run = start(&format!("{}&objective={}", tiny(2), OBJECTIVES[5]), WEBGPU);
    step(&mut run, 3);
    let snapshot = save(&mut run);
    step(&mut run, 3);
    let end = save(&mut run);
    let calls: [fn(&mut Trainer) -> Result<()>; 4] = [
        |run| block_on(run.step(3000)),
        |run| block_on(run.step_critic()),
        |run| block_on(run.sample(1)).map(drop),
        |run| block_on(run.save(true)).map(drop),
    ];
    for first in 0..calls.len() {
        run.device().webgpu().unwrap().destroy();
        for call in calls.iter().cycle().skip(first).take(calls.len()) {
            let outcome = call(&mut run);
            assert!(matches!(outcome, Err(Error::Device(_))), "{outcome:?}");
        }
        run = load(&snapshot, WEBGPU);
    }
    step(&mut run, 3);
    assert!(save(&mut run) == end);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let (samples, link) = &own_sets()[0];
    let mut run = start_on(samples, link, CPU);
    step(&mut run, 3);
    let file = save(&mut run);
    let changed = |change: &dyn Fn(&mut Pieces)| {
        let mut pieces = Pieces::of(&file);
        change(&mut pieces);
        pieces.file()
    };
    let cases = [
        (Vec::new(), "is not a run that Saddle saved"),
        (b"<!doctype html><title>Not found</title>".to_vec(), "is not a run that Saddle saved"),
        (changed(&|p| p.table["__metadata__"] = json!({ "format": "pt" })), "is not a run that Saddle saved"),
        (file[..100].to_vec(), "was cut short"),
        (file[..file.len() - 1].to_vec(), "was cut short"),
        ([&file[..], b"\n"].concat(), "is damaged: 1 bytes follow"),
        (changed(&|p| p.header["version"] = json!(2)), "has format 2, and this release reads format 1"),
        (changed(&|p| p.header["steps"] = json!(4)), "is damaged: generator.updates holds"),
        (changed(&|p| p.header["critic_updates"] = json!(2)), "is damaged: it has more steps"),
        (changed(&|p| p.header["data"] = json!(null)), "is damaged: what it says of its data"),
        (changed(&|p| p.header["experiment"]["batch"] = json!(1e9)), "is damaged: batch: "),
        (
            changed(&|p| p.header["experiment"]["critic"][0]["out"] = json!(1 << 20)),
            "is damaged: critic.0 is F32 [3, 3]",
        ),
        (changed(&|p| p.set("generator.2", f32::NAN.to_bits())), "is damaged: generator.2 holds"),
        (changed(&|p| p.set("critic.updates", u32::MAX)), "is damaged: critic.updates holds"),
        (changed(&|p| p.set("curves.step", 2)), "is damaged: curves.step is out of order"),
        (changed(&|p| p.set("data.samples", 0)), "is damaged: its data does not match"),
    ];
    for (file, cause) in cases {
        let message = try_load(&file, Supplied::Nothing, CPU).err().expect(cause).to_string();
        assert!(message.starts_with(&format!("run file: {cause}")), "{message}");
    }
}

#[test]
fn files_of_format_1_open_whole_and_go_on() {
    let expected: Value = include_str!("../fixtures/run-v1.json").parse().unwrap();
    let files: [(&str, &[u8]); 3] = [
        ("points", include_bytes!("../fixtures/run-v1-points.safetensors")),
        ("text", include_bytes!("../fixtures/run-v1-text.safetensors")),
        ("oracle", include_bytes!("../fixtures/run-v1-oracle.safetensors")),
    ];
    for (name, file) in files {
        let (mut run, expected) = (load(file, CPU), &expected[name]);
        let facts = json!({
            "steps": run.steps(),
            "edits": run.experiment().edits,
            "source": run.experiment().source,
            "columns": run.columns(),
            "alphabet": run.dataset().alphabet(),
            "first_row": run.dataset().data.is_own().then(|| run.dataset().row(0)),
            "curve": run.curves().rows.iter().map(|(step, row)| (step, run.curves().value(row, "generator_loss"))).collect::<Vec<_>>(),
            "scored_at": run.scores().rows.iter().map(|(step, _)| step).collect::<Vec<_>>(),
        });
        assert_eq!(facts, expected["facts"]);
        let numbers = |key: &str| serde_json::from_value::<Vec<f64>>(expected[key].clone()).unwrap();
        assert_near(&block_on(run.sample(3)).unwrap(), &numbers("samples"), 1e-5, name);
        step(&mut run, 3);
        assert_near(&run.take_history(), &numbers("next_steps"), 1e-4, name);
    }
}

#[test]
fn the_names_of_a_wide_table_are_kept_whole_if_they_fit() {
    let dim = 20_000;
    let link = format!("{}&objective={}", tiny(dim), OBJECTIVES[5]);
    let mut run = start_on(&points(dim, vec![0.0; dim]), &link, CPU);
    let genes: Vec<String> = (0..dim).map(|gene| format!("ENSG{gene:011}")).collect();
    run.name_columns(&genes).unwrap();
    assert!(load(&save(&mut run), CPU).columns() == genes);
    run.name_columns(&vec!["\u{1}".repeat(100); dim]).unwrap();
    assert!(load(&save(&mut run), CPU).columns() == vec!["\u{1}".repeat(7); dim]);
}
