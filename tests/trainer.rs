//! What a run promises, on every back end.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{CPU, TARGETS, Target, WEBGPU, open, own};
use pollster::block_on;
use saddle_gan::data::Supplied;
use saddle_gan::error::Error;
use saddle_gan::experiment::{Experiment, Side, Size, read_link, write_link};
use saddle_gan::trainer::Trainer;

const BACK_ENDS: [Target; 2] = [CPU, WEBGPU];

/// Small enough for its shaders to compile quickly, with batch norm and more than one critic step.
const SMALL: &str = r#"preset=ring-fogan&batch=37&critic_steps=2&steps=40
&generator=[{"kind":"dense","out":9},{"kind":"batch_norm"},{"kind":"relu"},{"kind":"dense","out":2}]
&critic=[{"kind":"dense","out":7},{"kind":"leaky_relu"},{"kind":"dense","out":1}]"#;
const SMALL_GRID: &str =
    "preset=ring-ipm-plain&batch=64&generator.0.width=32&objective.nodes=12&objective.iterations=25";

fn start_with(experiment: Experiment, supplied: Supplied, target: Target) -> Trainer {
    Trainer::new(experiment, supplied, block_on(open(target))).unwrap()
}

fn start(link: &str, target: Target) -> Trainer {
    start_with(read_link(&link.replace('\n', "")).unwrap(), Supplied::Nothing, target)
}

fn after(steps: u32, link: &str, target: Target) -> Trainer {
    let mut run = start(link, target);
    block_on(run.step(steps)).unwrap();
    run
}

fn bits(run: &mut Trainer) -> Vec<u32> {
    block_on(run.sample(50)).unwrap().into_iter().map(f32::to_bits).collect()
}

fn state(run: &mut Trainer, name: &str) -> Vec<f32> {
    block_on(run.read_state(name)).unwrap()
}

fn curve(run: &mut Trainer, name: &str) -> Vec<f32> {
    let series = run.series();
    run.take_history()
        .into_iter()
        .skip(series.iter().position(|other| *other == name).unwrap())
        .step_by(series.len())
        .collect()
}

fn assert_near(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance), "{actual:?} is not {expected:?}");
}

#[test]
fn a_seed_gives_the_same_bits_however_steps_are_chunked_and_whatever_is_measured() {
    for (link, target) in [SMALL, SMALL_GRID].into_iter().flat_map(|link| TARGETS.map(|target| (link, target))) {
        let (mut whole, mut chunked) = (after(20, link, target), start(link, target));
        for steps in [1, 0, 7, 12] {
            block_on(chunked.step(steps)).unwrap();
            block_on(chunked.metrics(300)).unwrap();
            block_on(chunked.diagnostics()).unwrap();
            block_on(chunked.critic_gradient(&[0.1, 0.2])).unwrap();
        }
        assert_eq!(bits(&mut whole), bits(&mut chunked), "{}", target.0);
        assert_eq!(whole.take_history(), chunked.take_history());
        assert_ne!(bits(&mut whole), bits(&mut after(20, &format!("{link}&seed=1"), target)));
    }
}

#[test]
fn profiling_leaves_the_run_as_it_was() {
    let mut run = after(3, SMALL_GRID, CPU);
    assert!(block_on(run.profile()).unwrap().iter().all(|timing| timing.seconds > 0.0));
    block_on(run.step(3)).unwrap();
    assert_eq!(bits(&mut run), bits(&mut after(6, SMALL_GRID, CPU)));
}

#[test]
fn back_ends_draw_the_same_batches() {
    for link in [SMALL, SMALL_GRID] {
        let [mut cpu, mut gpu] = BACK_ENDS.map(|target| after(3, link, target));
        assert_near(&cpu.take_history(), &gpu.take_history(), 2e-3);
    }
}

#[test]
fn a_longer_sample_starts_with_a_shorter_one_even_with_batch_norm() {
    for target in BACK_ENDS {
        let mut run = after(5, SMALL, target);
        let long = block_on(run.sample(2500)).unwrap();
        for rows in [0, 1, 2, 1025] {
            assert_eq!(block_on(run.sample(rows)).unwrap(), long[..2 * rows]);
        }
        let latents = run.latents(9).unwrap()[16..].to_vec();
        assert_eq!(block_on(run.generate(&latents)).unwrap(), long[16..18]);
    }
}

#[test]
fn every_update_draws_a_fresh_batch_and_history_outlasts_its_ring() {
    let mut run = after(5000, &format!("{SMALL}&generator_optimizer.rate=0&critic_optimizer.rate=0"), CPU);
    let mut losses = curve(&mut run, "critic_loss");
    assert_eq!(losses.len(), 5000);
    losses.sort_by(f32::total_cmp);
    losses.dedup();
    assert!(losses.len() > 4900, "{} distinct losses", losses.len());
    assert_eq!(
        [state(&mut run, "critic.updates")[0].to_bits(), state(&mut run, "generator.updates")[0].to_bits()],
        [10_000, 5000]
    );
}

#[test]
fn schedules_scale_the_rate_and_never_reach_zero() {
    // With no memory, Adam moves each weight by exactly the rate.
    let link = format!(
        "{SMALL}&steps=8&generator_optimizer.rate=0.01&generator_optimizer.beta2=0&generator_optimizer.epsilon=1e-12"
    );
    let linear = [1.0, 1.0, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.01, 0.01];
    let two_phase = [1.0, 1.0, 1.0, 1.0, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1];
    for target in BACK_ENDS {
        for (schedule, expected) in [("constant", [1.0; 10]), ("linear", linear), ("two_phase", two_phase)] {
            let mut run = start(&format!("{link}&schedule={schedule}"), target);
            let shares = expected.map(|_| {
                let before = state(&mut run, "generator.4")[0];
                block_on(run.step(1)).unwrap();
                (state(&mut run, "generator.4")[0] - before).abs() / 0.01
            });
            assert_near(&shares, &expected, 1e-3);
        }
    }
}

#[test]
fn the_average_follows_the_weights_and_gives_the_samples() {
    for target in BACK_ENDS {
        let mut run = start(&format!("{SMALL}&average=0.75"), target);
        let mut expected = state(&mut run, "generator.0");
        for _ in 0..4 {
            block_on(run.step(1)).unwrap();
            expected
                .iter_mut()
                .zip(state(&mut run, "generator.0"))
                .for_each(|(mean, now)| *mean = 0.75 * *mean + 0.25 * now);
        }
        assert_near(&state(&mut run, "generator.0.average"), &expected, 1e-6);
        run.write_state("generator.4.average", &[0.0; 18]).unwrap();
        run.write_state("generator.5.average", &[0.25, -0.5]).unwrap();
        assert_eq!(block_on(run.sample(2)).unwrap(), [0.25, -0.5, 0.25, -0.5]);
    }
}

#[test]
fn scale_is_what_the_critic_sees() {
    // The same critic, with the factor as its own first layer. This objective takes no distances or slopes.
    let link = format!(r#"{SMALL}&objective={{"kind":"least_squares"}}"#);
    let inside = format!("{}&scale=1", link.replace("&critic=[", r#"&critic=[{"kind":"scale","by":4},"#));
    let [mut outer, mut inner] = [format!("{link}&scale=4"), inside].map(|link| after(5, &link, CPU));
    assert_near(&outer.take_history(), &inner.take_history(), 1e-4);
}

#[test]
fn a_link_replays_edits_and_steps_taken_by_hand() {
    for (link, target) in [(SMALL, CPU), (SMALL, WEBGPU), (SMALL_GRID, CPU)] {
        let mut run = after(3, link, target);
        run.edit("generator_optimizer.rate", 0.5).unwrap();
        run.edit("generator_optimizer.rate", 0.02).unwrap();
        block_on(run.step_generator()).unwrap();
        (0..3).for_each(|_| block_on(run.step_critic()).unwrap());
        assert!(run.experiment().edits.iter().any(|edit| (edit.step, edit.value) == (4, 3.0)), "recorded at once");
        run.edit("generator_optimizer.rate", 0.01).unwrap();
        block_on(run.step(2)).unwrap();
        block_on(run.step_critic()).unwrap();
        block_on(run.step(2)).unwrap();
        assert_eq!(run.steps(), 8);
        let mut replay = after(8, &write_link(run.experiment()), target);
        assert_eq!(bits(&mut replay), bits(&mut run));
        assert_eq!(replay.take_history(), run.take_history());
        assert_ne!(bits(&mut after(8, link, target)), bits(&mut run));
        assert!(run.edit("batch", 5.0).unwrap_err().to_string().starts_with("batch: "));
    }
}

#[test]
fn a_run_that_diverges_stops_and_says_where() {
    let explosive = format!(r#"{SMALL}&critic_optimizer={{"kind":"sgd","rate":1e6}}"#);
    for target in BACK_ENDS {
        let mut run = start(&explosive, target);
        let error = block_on(run.step(500)).unwrap_err();
        assert!(matches!(error, Error::Diverged { step: 1..20, .. }), "{error}");
        assert!(error.to_string().contains(&format!("is not finite at step {}", run.steps() + 1)), "{error}");
        assert_eq!(block_on(run.step(1)).unwrap_err(), error);
        let history = run.take_history();
        assert_eq!(history.len(), run.steps() as usize * run.series().len());
        assert!(history.iter().all(|value| value.is_finite()));
    }
}

#[test]
fn no_activation_hides_a_broken_weight() {
    for target in BACK_ENDS {
        for activation in ["tanh", "softplus", "softmax", "relu"] {
            let generator = format!(r#"generator=[{{"kind":"dense","out":2}},{{"kind":"{activation}"}}]"#);
            let mut run = start(&format!(r#"{SMALL}&{generator}&objective={{"kind":"non_saturating"}}"#), target);
            run.write_state("generator.1", &[f32::NAN, 0.0]).unwrap();
            assert!(
                matches!(block_on(run.step(1)), Err(Error::Diverged { step: 1, .. })),
                "{activation} on {}",
                target.0
            );
        }
    }
}

#[test]
fn own_points_come_back_in_their_own_units() {
    let values: Vec<f32> =
        (0..600).flat_map(|i| [1e6 + (i % 2 * 500 + i % 7) as f32, -3.0, (i % 10) as f32 * 1e-3]).collect();
    let experiment = read_link(r#"preset=ring-fogan&steps=400&batch=64&data={"own":[3]}"#).unwrap();
    let mut run = start_with(experiment, own(&[3], &values), CPU);
    block_on(run.step(400)).unwrap();
    let samples = block_on(run.sample(2000)).unwrap();
    let mean = |column: usize| samples[column..].iter().step_by(3).map(|&x| f64::from(x)).sum::<f64>() / 2000.0;
    assert!((mean(0) - 1_000_253.0).abs() < 100.0 && (mean(1) + 3.0).abs() < 0.1 && (mean(2) - 4.5e-3).abs() < 2e-3);
    assert!(
        run.real(20).unwrap().chunks(3).all(|row| values.chunks(3).any(|given| given[0] == row[0] && row[1] == -3.0))
    );
}

#[test]
fn the_device_gathers_the_images_that_were_given() {
    // One image, so that every batch is known. The first has 8-bit pixels and is packed; the second is not.
    let greys: Vec<f32> = (0..15u8).map(|i| f32::from(i * 18) / 127.5 - 1.0).collect();
    let link = r#"preset=digits-least-squares&data={"own":[3,5,1]}&generator=[{"kind":"dense","out":15}]&critic=[{"kind":"dense","out":1}]"#;
    for (image, target) in
        [greys.clone(), greys.iter().map(|x| x * 0.77).collect()].iter().flat_map(|image| BACK_ENDS.map(|t| (image, t)))
    {
        let mut run = start_with(read_link(link).unwrap(), own(&[3, 5, 1], image), target);
        let weights: Vec<f32> = (0..15).map(|i| 0.1 * (i * i % 7) as f32).collect();
        run.write_state("generator.0", &[0.0; 16 * 15]).unwrap();
        run.write_state("critic.0", &weights).unwrap();
        let at_real: f32 = weights.iter().zip(image).map(|(w, x)| w * x).sum();
        assert_near(&[block_on(run.inspect()).unwrap()[0].loss], &[(at_real - 1.0).powi(2)], 1e-4);
        assert_near(&run.real(1).unwrap(), image, 1e-6);
    }
}

#[test]
fn a_dense_critic_on_images_pays_its_gradient_penalty() {
    // A linear critic's slope is its weights' length everywhere, here 3.
    let link = r#"preset=digits-wgan-gp&data={"noise":[3,3,1]}&critic=[{"kind":"dense","out":1}]"#;
    for (objective, penalty) in
        [(r#"{"kind":"wgan_gp","lambda":10}"#, 40.0), (r#"{"kind":"relativistic","gamma":1}"#, 9.0)]
    {
        let mut run = start(&format!("{link}&objective={objective}"), CPU);
        run.write_state("critic.0", &[1.0; 9]).unwrap();
        block_on(run.step(1)).unwrap();
        assert_near(&curve(&mut run, "gradient_penalty"), &[penalty], 1e-4);
    }
}

#[test]
fn the_gap_is_never_negative_and_a_tolerance_ends_the_solver_early() {
    for target in BACK_ENDS {
        let gaps = curve(&mut after(150, SMALL_GRID, target), "oracle_gap");
        assert!(gaps.iter().all(|&gap| gap > -1e-6), "{gaps:?}");
        let mut run = after(30, &format!("{SMALL_GRID}&objective.iterations=1003&objective.tolerance=0.0005"), target);
        assert_eq!(run.series(), ["generator_loss", "value", "oracle_gap", "oracle_iterations"]);
        let history = run.take_history();
        assert!(history.chunks(4).all(|row| row[2] < 0.0005 && row[3] < 1003.0 && row[3] % 10.0 == 3.0), "{history:?}");
    }
}

#[test]
fn the_oracle_finds_a_known_value_within_its_gap() {
    // Between two point masses 2a apart, the best critic is a tent at each, of the height h at which its integral
    // pays for the mass: γ h² = 1. The value is 2h - 2γh³/3 if the tents do not meet, which holds for h < a.
    let (gamma, apart, nodes) = (16.0f32, 0.5, 201);
    let exact = 4.0 / (3.0 * gamma.sqrt());
    let objective =
        format!(r#"{{"kind":"grid_ipm","gamma":{gamma},"box":1.25,"nodes":{nodes},"iterations":2000,"tau":0.002}}"#);
    let link = format!(
        r#"preset=ring-ipm-plain&data={{"noise":[1]}}&batch=2&objective={objective}&generator=[{{"kind":"dense","out":1}}]"#
    );
    for target in TARGETS {
        let mut run = Trainer::scripted(read_link(&link).unwrap(), block_on(open(target))).unwrap();
        run.write_state("generator.1", &[apart]).unwrap();
        run.feed("real", &[-apart; 2]).unwrap();
        block_on(run.step(1)).unwrap();
        let scores = block_on(run.metrics(1)).unwrap();
        let (value, gap, grid_error) = (scores["value"] as f32, scores["oracle_gap"] as f32, 1e-3);
        assert!(
            (value - exact).abs() <= gap + grid_error && (-1e-6..0.02).contains(&gap),
            "{value} with gap {gap}, for {exact}"
        );
    }
}

#[test]
fn every_oracle_works_with_every_generator_and_two_on_images() {
    let wide = r#"generator=[{"kind":"wide","width":40,"out":2,"sharpness":1}]"#;
    let dense = r#"generator=[{"kind":"dense","out":8},{"kind":"tanh"},{"kind":"dense","out":2}]"#;
    let on_points = ["ipm", "kernel-ipm", "neural-ipm"]
        .map(|oracle| [wide, dense].map(|net| format!("preset=ring-{oracle}&{net}")));
    let on_images =
        ["kernel-ipm", "neural-ipm"].map(|oracle| format!(r#"preset=fashion-{oracle}&data={{"noise":[6,10,3]}}"#));
    for link in on_points.as_flattened().iter().chain(&on_images) {
        let mut run = start(&format!("{link}&batch=32&generator_optimizer.rate=0.01"), CPU);
        let before = bits(&mut run);
        block_on(run.step(3)).unwrap();
        assert_ne!(bits(&mut run), before, "{link}");
        let diagnostics = block_on(run.diagnostics()).unwrap();
        assert!(
            diagnostics["gradient_squared"].is_finite() && diagnostics["critic_slope_squared"] > 0.0,
            "{link}: {diagnostics:?}"
        );
    }
}

#[test]
fn a_plain_network_put_in_place_of_a_wide_one_learns() {
    let size = Size { depth: 3, width: 64, activation: "leaky_relu".into() };
    for oracle in ["ipm", "kernel-ipm", "neural-ipm"] {
        let experiment = read_link(&format!("preset=gauss-{oracle}&batch=128&steps=300&average=0.9")).unwrap();
        let mut run = start_with(experiment.resized(Side::Generator, &size).unwrap(), Supplied::Nothing, CPU);
        block_on(run.step(300)).unwrap();
        let tv = block_on(run.metrics(10_000)).unwrap()["tv"];
        assert!(tv < 0.5, "{oracle}: {tv}");
    }
}

#[test]
fn a_wide_generator_takes_no_memory_for_batch_times_width() {
    for target in BACK_ENDS {
        let bytes = start("preset=bench-wide-kernel&batch=2048&generator.0.width=65536", target).cost().bytes;
        assert!(bytes < 4e6, "{bytes} bytes, where the hidden layer alone would be 5e8");
    }
}

#[test]
fn a_step_takes_few_dispatches_on_a_real_gpu() {
    let most = [
        ("bench-toy-small", 12),
        ("bench-toy-fogan", 20),
        ("bench-wide-kernel", 6),
        ("bench-image-mlp", 45),
        ("bench-image-conv", 80),
        ("ring-ipm", 30),
    ];
    for (preset, most) in most {
        let dispatches = start(&format!("preset={preset}"), TARGETS[2]).cost().dispatches;
        assert!(dispatches <= most, "{preset} takes {dispatches}");
    }
}
