//! Numerical edges, against results worked out apart from the engine. tests/engine.rs has the edge of 65,535 workgroups.

use saddle_gan::compile::Goals;
use saddle_gan::graph::Graph;
use saddle_gan::nets::{Layer, Net, Weights};
use serde_json::json;

use super::*;

const EXTREMES: [f64; 6] = [44.0, -44.0, 89.0, -89.0, 1e4, -1e4];

fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

fn sigmoid(x: f64) -> f64 {
    (-softplus(-x)).exp()
}

type Pair = [[f64; 2]; 2];

/// A batch of 2, a generator that adds `shift` to its latent, and the critic `weights · x + bias`.
#[derive(Clone, Copy, Debug)]
struct Case {
    real: Pair,
    latents: Pair,
    shift: [f64; 2],
    weights: [f64; 2],
    bias: f64,
}

fn mean(term: impl Fn(usize) -> f64) -> f64 {
    (term(0) + term(1)) / 2.0
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y + 1e-12).sqrt()
}

fn between(from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

impl Case {
    fn critic(&self, [x, y]: [f64; 2]) -> f64 {
        self.weights[0] * x + self.weights[1] * y + self.bias
    }

    /// Each generated sample, moved this share of the way to its real partner.
    fn fake(&self, share: f64) -> Pair {
        [0, 1].map(|i| [0, 1].map(|k| (1.0 - share) * (self.latents[i][k] + self.shift[k]) + share * self.real[i][k]))
    }

    fn target_slope(&self, at: [f64; 2]) -> f64 {
        let nearness = |i: usize| 1.0 / (length(between(at, self.real[i])) + 1e-3);
        let rise = |i: usize| self.critic(self.real[i]) - self.critic(at);
        length([0, 1].map(|k| mean(|i| between(at, self.real[i])[k] * rise(i) * nearness(i).powi(3)))) / mean(nearness)
    }

    /// The critic's and the generator's, for `OBJECTIVES` with every uniform number ½. No gradient passes `fixed`.
    fn losses(&self, kind: &str, fixed: &Case) -> [f64; 2] {
        let fake = self.fake(if matches!(kind, "fogan" | "penalized_wgan") { 0.125 } else { 0.0 });
        let (r, f, slope) = (self.real.map(|x| self.critic(x)), fake.map(|x| self.critic(x)), length(self.weights));
        let lag = mean(|i| f[i] - r[i]);
        let penalized = lag + mean(|i| (f[i] - r[i]).powi(2) / (length(between(fake[i], self.real[i])) + 1e-3));
        let kernel = |a: [f64; 2], b: [f64; 2]| 0.5 / length(between(a, b)).hypot(0.5);
        match kind {
            "fogan" => [penalized + mean(|i| (slope - fixed.target_slope(fake[i])).powi(2)), -mean(|i| f[i])],
            "penalized_wgan" => [penalized, -mean(|i| f[i])],
            "wgan_gp" => [lag + 10.0 * (slope - 1.0).powi(2), -mean(|i| f[i])],
            "relativistic" => [mean(|i| softplus(f[i] - r[i])) + slope * slope, mean(|i| softplus(r[i] - f[i]))],
            "non_saturating" => [mean(|i| softplus(-r[i]) + softplus(f[i])), mean(|i| softplus(-f[i]))],
            "least_squares" => [mean(|i| (r[i] - 1.0).powi(2) + f[i] * f[i]), mean(|i| (f[i] - 1.0).powi(2))],
            "neural_ipm" => [-lag + 2.0 * self.bias * self.bias + (slope - 1.0).max(0.0).powi(2), mean(|i| f[i])],
            _ => {
                let across = mean(|i| mean(|j| kernel(fake[i], self.real[j])));
                [0.0, (kernel(fake[0], fake[1]) + kernel(self.real[0], self.real[1])) / 2.0 - across]
            }
        }
    }

    /// Of one side's loss, by central differences.
    fn slope(&self, kind: &str, side: usize, number: fn(&mut Case) -> &mut f64) -> f64 {
        let moved = |by: f64| {
            let mut case = *self;
            *number(&mut case) += by;
            case.losses(kind, self)[side]
        };
        (moved(1e-4) - moved(-1e-4)) / 2e-4
    }

    fn feed(&self, run: &mut Trainer) {
        let narrow = |values: &[f64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
        run.feed("real", &narrow(self.real.as_flattened())).unwrap();
        run.feed("latent", &narrow(self.latents.as_flattened())).unwrap();
        run.feed("uniform", &[0.5; 2]).unwrap();
        run.feed("box_uniform", &[0.5; 4]).unwrap();
        run.write_state("generator.0", &[1.0, 0.0, 0.0, 1.0]).unwrap();
        run.write_state("generator.1", &narrow(&self.shift)).unwrap();
        if run.experiment().objective.has_critic_net() {
            run.write_state("critic.0", &narrow(&self.weights)).unwrap();
            run.write_state("critic.1", &narrow(&[self.bias])).unwrap();
        }
    }
}

const ORDINARY: Case = Case {
    real: [[0.5, -0.25], [-0.75, 0.5]],
    latents: [[0.25, 0.75], [-0.25, -0.5]],
    shift: [0.0; 2],
    weights: [1.5, -0.5],
    bias: 0.25,
};
const EQUAL: Case = Case { latents: ORDINARY.real, ..ORDINARY };
const ALL_ONE_POINT: Case = Case { real: [[0.5, -0.25]; 2], latents: [[0.5, -0.25]; 2], ..ORDINARY };

fn scripted(objective: &str, target: Target) -> Trainer {
    let nets = r#"generator=[{"kind":"dense","out":2}]&critic=[{"kind":"dense","out":1}]"#;
    let link = format!(r#"data={{"noise":[2]}}&batch=2&scale=1&average=0&{nets}&objective={objective}"#);
    Trainer::scripted(experiment(&link), block_on(open(target))).unwrap()
}

/// Rates of 1 under plain descent leave each gradient in the change of its parameter.
fn assert_right(run: &mut Trainer, kind: &str, case: Case, what: &str) {
    let what = format!("{kind} on {what} for {case:?}");
    let [critic_loss, generator_loss] = case.losses(kind, &case);
    let change = |run: &mut Trainer, name: &str, before: &[f64]| -> Vec<f32> {
        block_on(run.read_state(name)).unwrap().iter().zip(before).map(|(now, then)| *then as f32 - now).collect()
    };
    let has_critic = run.experiment().objective.has_critic_net();
    case.feed(run);
    if has_critic {
        block_on(run.step_critic()).unwrap();
        let gradient = [change(run, "critic.0", &case.weights), change(run, "critic.1", &[case.bias])].concat();
        let numbers: [fn(&mut Case) -> &mut f64; 3] = [|c| &mut c.weights[0], |c| &mut c.weights[1], |c| &mut c.bias];
        assert_near(&gradient, &numbers.map(|number| case.slope(kind, 0, number)), 2e-3, &what);
        case.feed(run);
    }
    block_on(run.step_generator()).unwrap();
    let numbers: [fn(&mut Case) -> &mut f64; 2] = [|c| &mut c.shift[0], |c| &mut c.shift[1]];
    assert_near(
        &change(run, "generator.1", &case.shift),
        &numbers.map(|number| case.slope(kind, 1, number)),
        2e-3,
        &what,
    );
    let losses = [critic_loss, generator_loss];
    let losses = &losses[usize::from(!has_critic)..];
    assert_near(&run.take_history()[..losses.len()], losses, 1e-4, &what);
}

#[test]
fn a_batch_of_2_with_a_zero_critic_equal_samples_one_point_or_extreme_critic_values() {
    let zero_critic = |case: Case| Case { weights: [0.0; 2], bias: 0.0, ..case };
    let repeated = Case { real: ALL_ONE_POINT.real, ..ORDINARY };
    let cases = [ORDINARY, EQUAL, repeated, ALL_ONE_POINT].into_iter().flat_map(|case| [case, zero_critic(case)]);
    let cases: Vec<Case> = cases.chain(EXTREMES.map(|bias| Case { bias, ..ORDINARY })).collect();
    let descent = r#"{"kind":"sgd","rate":1}"#;
    for (objective, target) in OBJECTIVES[..8].iter().flat_map(|objective| BACK_ENDS.map(|target| (objective, target)))
    {
        let settings =
            format!("{objective}&schedule=constant&generator_optimizer={descent}&critic_optimizer={descent}");
        let (mut run, kind) = (scripted(&settings, target), objective.split('"').nth(3).unwrap());
        cases.iter().for_each(|&case| assert_right(&mut run, kind, case, target.0));
    }
}

#[test]
fn the_grid_oracle_and_adam_stay_still_when_real_equals_generated() {
    for target in BACK_ENDS {
        let mut run = scripted(OBJECTIVES[8], target);
        for case in [EQUAL, ALL_ONE_POINT] {
            case.feed(&mut run);
            run.edit("generator_optimizer.rate", 0.0).unwrap();
            step(&mut run, 2);
            for row in run.take_history().chunks(run.series().len()) {
                assert_near(&row[..3], &[0.0; 3], 1e-5, target.0);
            }
        }
        // A gradient of exactly zero, where Adam divides zero by the root of zero.
        let mut run = scripted(OBJECTIVES[4], target);
        Case { weights: [0.0; 2], bias: 0.0, ..EQUAL }.feed(&mut run);
        step(&mut run, 3);
        assert_eq!(block_on(run.read_state("generator.0")).unwrap(), [1.0, 0.0, 0.0, 1.0]);
        assert_near(&block_on(run.read_state("critic.0")).unwrap(), &[0.0; 2], 1e-6, target.0);
    }
}

#[test]
fn activations_and_two_of_their_derivatives_at_extreme_arguments() {
    let bell = |x: f64| sigmoid(x) * sigmoid(-x);
    type Exact<'a> = &'a dyn Fn(f64) -> [f64; 3];
    let layers: [(Layer, Exact); 5] = [
        (Layer::Tanh {}, &|x| [x.tanh(), 4.0 * bell(2.0 * x), -8.0 * bell(2.0 * x) * x.tanh()]),
        (Layer::Softplus {}, &|x| [softplus(x), sigmoid(x), bell(x)]),
        (Layer::Softmax {}, &|x| [sigmoid(x), bell(x), -bell(x) * (x / 2.0).tanh()]),
        (Layer::Relu {}, &|x| [x.max(0.0), f64::from(x > 0.0), 0.0]),
        (Layer::LeakyRelu {}, &|x| [x.max(0.2 * x), if x > 0.0 { 1.0 } else { 0.2 }, 0.0]),
    ];
    let arguments = [&EXTREMES[..], &[0.7]].concat();
    let rows: Vec<f32> = arguments.iter().flat_map(|&x| [x as f32, 0.0]).collect();
    for ((layer, exact), target) in layers.iter().flat_map(|layer| BACK_ENDS.map(|target| (layer, target))) {
        let (graph, mut device, shape) = (&Graph::default(), block_on(open(target)), [arguments.len(), 2]);
        let (x, net) = (graph.input(0, &shape), Net::new("net", std::slice::from_ref(layer), &shape).unwrap());
        let value = net.apply(x, &mut Weights::new(graph, &[], &[])).column(0);
        let first = value.gradient(x).column(0);
        let program = device.prepare(graph, &Goals::outputs(&[value, first, first.gradient(x).column(0)])).unwrap();
        let expected: Vec<f64> = (0..3).flat_map(|order| arguments.iter().map(move |&x| exact(x)[order])).collect();
        let actual = block_on(device.call(&program, [vec![&rows[..]]])).unwrap();
        assert_near(&actual, &expected, 1e-6, &format!("{layer:?} on {}", target.0));
    }
}

#[test]
fn data_around_a_million_trains_as_it_would_around_0_and_a_constant_column_stays_constant() {
    let rows = |offset: f32, constant: f32| {
        points(2, (0..40).flat_map(|i| [offset + (i * i % 23) as f32, constant]).collect())
    };
    for target in BACK_ENDS {
        let [(mut near, small), (mut far, large)] = [(0.0, 1e-9), (1e6, -1e6)].map(|(offset, constant)| {
            let mut run = start_on(&rows(offset, constant), &tiny(2), target);
            step(&mut run, 10);
            let samples = block_on(run.sample(20)).unwrap();
            assert!(samples.chunks(2).all(|sample| sample[1] == constant), "{samples:?}");
            (run, samples)
        });
        assert_eq!(near.take_history(), far.take_history());
        // An f32 near a million has steps of 1/16.
        assert!(small.iter().zip(large).step_by(2).all(|(small, large)| (large - 1e6 - small).abs() <= 1.0 / 30.0));
    }
}

#[test]
fn a_data_set_of_one_point_gives_that_point() {
    for objective in OBJECTIVES {
        let mut run = start_on(&points(2, vec![3.5, -7e5]), &format!("{}&objective={objective}", tiny(2)), CPU);
        step(&mut run, 200);
        assert_eq!(block_on(run.sample(3)).unwrap(), [3.5, -7e5].repeat(3));
        assert!(block_on(run.metrics(100)).unwrap().values().all(|score| score.is_finite()), "{objective}");
    }
}

/// A new run's file, as if it had been saved after this many steps.
fn aged(link: &str, steps: u32) -> Vec<u8> {
    let mut pieces = Pieces::of(&save(&mut start(link, CPU)));
    pieces.header["steps"] = json!(steps);
    pieces.set("generator.updates", steps);
    pieces.set("critic.updates", steps * experiment(link).critic_steps);
    pieces.file()
}

#[test]
fn steps_past_2_to_the_24_are_counted_exactly() {
    // Three quarters through the schedule. With no memory, Adam moves each weight by exactly the rate.
    let first = (3 << 24) + 1;
    let rates = "generator_optimizer.beta1=0&generator_optimizer.beta2=0&generator_optimizer.epsilon=1e-12&generator_optimizer.rate=0";
    let edits = json!([{ "step": first + 5, "setting": "generator_optimizer.rate", "value": 0.02 }]);
    let link = format!("{}&steps={}&critic_steps=2&critic_optimizer.rate=0&{rates}&edits={edits}", tiny(2), 4 << 24);
    let [cpu, gpu] = BACK_ENDS.map(|target| {
        let mut run = load(&aged(&link, first), target);
        let moves = [0; 6].map(|_| {
            let before = block_on(run.read_state("generator.3")).unwrap()[0];
            step(&mut run, 1);
            (block_on(run.read_state("generator.3")).unwrap()[0] - before).abs()
        });
        assert_near(&moves, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.01], 1e-6, target.0);
        let mut run_again = load(&save(&mut run), CPU);
        assert_eq!(block_on(run_again.read_state("critic.updates")).unwrap()[0].to_bits(), 2 * (first + 6));
        assert_eq!((run_again.steps(), run_again.curves().rows.last().unwrap().0), (first + 6, first + 6));
        run.take_history()
    });
    assert_near(&gpu, &widened(&cpu), 1e-4, "the same batches on both");
    let mut losses: Vec<u32> = cpu.iter().step_by(cpu.len() / 6).map(|loss| loss.to_bits()).collect();
    losses.dedup();
    assert_eq!(losses.len(), 6, "a fresh batch in each step");
}

#[test]
fn a_run_ends_before_a_counter_could_overflow() {
    let mut run = load(&aged(&format!("{}&critic_steps=100", tiny(2)), 19_999_998), CPU);
    step(&mut run, 2);
    for outcome in [block_on(run.step(1)), block_on(run.step_critic()), block_on(run.step_generator())] {
        assert_eq!(outcome.unwrap_err().to_string(), "steps: this run can take at most 20000000 steps");
    }
    assert_eq!(load(&save(&mut run), CPU).steps(), 20_000_000);
}
