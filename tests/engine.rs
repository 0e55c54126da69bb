//! Every kernel, and every first and second derivative, against plain f64 on random shapes.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{CPU, TARGETS, Target, open, plain};
use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use saddle_gan::compile::{Goals, Splitting};
use saddle_gan::device::{Backend, Device};
use saddle_gan::gpu::Tuning;
use saddle_gan::graph::{Graph, Key, Reduction, Tensor, hash};
use saddle_gan::memory::{Memory, Span, State};
use saddle_gan::random::{Purpose, Random};

/// Small shapes alone would never be staged through workgroup memory, nor split.
const SMALL_DEVICE: Tuning = Tuning {
    workgroup: 16,
    chain_work: 0,
    staged_groups: [1, 3],
    slab: 8,
    splitting: Some(Splitting { least_depth: 12, least_part: 3, results: 4096 }),
    ..Tuning::HARDWARE
};
const STAGED: Target = ("webgpu, staged and split", Backend::WebGpu, Some(SMALL_DEVICE));

/// Makes random tensors, on the device and in f64.
struct Bench<'g> {
    graph: &'g Graph,
    device: Device,
    random: Random,
    states: Vec<(State, Vec<f64>)>,
}

impl<'g> Bench<'g> {
    fn tensor(&mut self, shape: &[usize]) -> Tensor<'g> {
        let state = self.device.memory.declare(format!("{}", self.states.len()), shape);
        self.states
            .push((state.clone(), (0..state.span.len).map(|_| f64::from(self.random.signed() as f32)).collect()));
        self.graph.state(&state)
    }

    /// In f64, with the state moved `distance` along a fixed direction.
    fn plainly(&self, distance: f64) -> Vec<Vec<f64>> {
        let moved = |span: Span| {
            let (_, values) = self.states.iter().find(|(state, _)| state.span == span).unwrap();
            values.iter().enumerate().map(|(i, value)| value + distance * direction(span, i)).collect()
        };
        plain::evaluate(self.graph, &moved)
    }

    fn run(&mut self, goals: &Goals) -> Vec<f32> {
        let program = self.device.prepare(self.graph, goals).unwrap();
        for (state, values) in &self.states {
            self.device.write(state.span, &values.iter().map(|&value| value as f32).collect::<Vec<_>>());
        }
        block_on(self.device.call(&program, [Vec::new()])).unwrap()
    }

    /// The device agrees with f64 on `y` and two derivatives, and those derivatives with finite differences.
    fn check(&mut self, y: Tensor<'g>) {
        let variables: Vec<Tensor> = self.states.iter().map(|(state, _)| self.graph.state(state)).collect();
        let loss = ((y + 0.3).square() * 0.5).total();
        let first = loss.gradients(&variables);
        let penalty = first.iter().fold(self.graph.scalar(0.0), |sum, gradient| sum + gradient.square().total());
        let second = penalty.gradients(&variables);

        const STEP: f64 = 1e-7;
        let (exact, ahead, behind) = (self.plainly(0.0), self.plainly(STEP), self.plainly(-STEP));
        for (scalar, gradients) in [(loss, &first), (penalty, &second)] {
            let terms = gradients.iter().zip(&self.states).flat_map(|(gradient, (state, _))| {
                exact[gradient.id].iter().enumerate().map(|(i, slope)| slope * direction(state.span, i))
            });
            let (slope, size) = terms
                .fold((0.0, 1e-3 * exact[scalar.id][0] + 1e-6), |(sum, size), term| (sum + term, size + term.abs()));
            let difference = (ahead[scalar.id][0] - behind[scalar.id][0]) / (2.0 * STEP);
            assert!(
                (slope - difference).abs() <= 1e-4 * size,
                "a derivative is {slope}, and its finite difference {difference}"
            );
        }

        let outputs = [vec![y], first, second].concat();
        let mut actual = &self.run(&Goals::outputs(&outputs))[..];
        for (number, output) in outputs.iter().enumerate() {
            assert_close(actual.split_off(..output.size()).unwrap(), &exact[output.id], &format!("output {number}"));
        }
    }
}

fn direction(span: Span, element: usize) -> f64 {
    f64::from(hash(span.offset as u32, element as u32)) / 2f64.powi(31) - 1.0
}

fn assert_close(actual: &[f32], expected: &[f64], what: &str) {
    let largest = expected.iter().fold(0.1f64, |largest, value| largest.max(value.abs()));
    assert_eq!(actual.len(), expected.len());
    for (i, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((f64::from(actual) - expected).abs() <= 1e-3 * largest, "{what}[{i}] is {actual}, not {expected}");
    }
}

/// Shaders take long to compile on a software adapter, so WebGPU gets few cases and the CPU many.
fn property<S: Strategy>(targets: &[Target], gpu_cases: u32, strategy: S, test: impl Fn(&mut Bench, S::Value)) {
    let effort = std::env::var("SADDLE_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    for (seed, &target) in (0..).zip(targets) {
        let cases = effort * if target.1 == Backend::Cpu { 150 } else { gpu_cases };
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 30,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&(any::<u32>(), &strategy), |(seed, value)| {
            let (graph, random) = (&Graph::default(), Random::new(seed, Purpose::Samples));
            test(&mut Bench { graph, device: block_on(open(target)), random, states: Vec::new() }, value);
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("on {}: {error}", target.0));
    }
}

/// 1, sizes that tiles divide, and sizes that none does.
fn size(most: usize) -> impl Strategy<Value = usize> {
    prop_oneof![1 => Just(1), 1 => (0..=most.ilog2()).prop_map(|power| 1 << power), 4 => 1..=most]
}

const WITH_STAGED: [Target; 4] = [TARGETS[0], TARGETS[1], TARGETS[2], STAGED];

#[test]
fn matrix_products() {
    property(&WITH_STAGED, 4, (size(70), size(70), size(70)), |bench, (rows, depth, columns)| {
        let y = bench.tensor(&[rows, depth]).matmul(bench.tensor(&[depth, columns])) + bench.tensor(&[columns]);
        bench.check(y.rectify(0.2));
    });
}

#[test]
fn a_wide_layer_between_thin_products() {
    property(&TARGETS, 2, (size(90), size(5), size(200), size(5)), |bench, (rows, from, width, to)| {
        let hidden = bench.tensor(&[rows, from]).fusing_matmul(bench.tensor(&[from, width])).tanh();
        let y = hidden.fusing_matmul(bench.tensor(&[width, to]));
        bench.check(y * 0.2);
    });
}

#[test]
fn products_larger_than_any_block() {
    let targets = WITH_STAGED.map(|target| (target, Graph::default()));
    for (target, graph) in &targets {
        let mut bench = Bench {
            graph,
            device: block_on(open(*target)),
            random: Random::new(0, Purpose::Samples),
            states: Vec::new(),
        };
        let y = bench.tensor(&[75, 301]).matmul(bench.tensor(&[301, 69]));
        let actual = bench.run(&Goals::outputs(&[y]));
        assert_close(&actual, &bench.plainly(0.0)[y.id], target.0);
    }
}

#[test]
fn convolutions_and_their_transposes() {
    let channels = || prop_oneof![size(5), Just(17)];
    let shapes = ((size(3), size(6), size(7)), (size(5), size(5), 1..=3usize), (channels(), channels()), any::<bool>());
    property(&WITH_STAGED, 4, shapes, |bench, ((n, h, w), (kh, kw, stride), (from, to), is_transposed)| {
        let y = match is_transposed {
            true => {
                bench.tensor(&[n, h.min(3), w.min(4), to]).conv_transpose(bench.tensor(&[kh, kw, from, to]), stride)
            }
            false => bench.tensor(&[n, h, w, from]).conv(bench.tensor(&[kh, kw, from, to]), stride),
        };
        let bias = bench.tensor(&y.shape()[3..]);
        bench.check(y + bias);
    });
}

#[test]
fn reductions_and_broadcasts() {
    let axis = |most: usize| (size(most), any::<bool>(), any::<bool>());
    property(&WITH_STAGED, 5, ([axis(6), axis(700), axis(9)], any::<bool>()), |bench, (axes, is_max)| {
        let x = bench.tensor(&axes.map(|(size, ..)| size))
            * bench.tensor(&axes.map(|(size, _, is_repeated)| if is_repeated { 1 } else { size }));
        let y = x.reduce(if is_max { Reduction::Max } else { Reduction::Sum }, (0..3).filter(|&axis| axes[axis].1));
        bench.check(y);
    });
}

#[test]
fn elementwise_functions() {
    property(&TARGETS, 2, (size(20), size(700)), |bench, (rows, columns)| {
        let (a, b) = (bench.tensor(&[rows, columns]), bench.tensor(&[1, columns]));
        let smooth = (a + 1.5).sqrt() + a.exp() * (b + 1.5).log() + (a * 2.0).tanh() / (b + 2.0)
            - a.sigmoid() * b.softplus()
            + a.cos();
        let kinked = a.max(b) + a.min(b) * 0.5 + a.rectify(0.0) * (b * 2.0).floor() + a.greater(b) * b;
        bench.check(smooth + kinked);
    });
}

#[test]
fn windows_and_lookups() {
    let axis = || (size(12), size(12), -3..=3isize);
    property(&TARGETS, 3, [axis(), axis()], |bench, axes| {
        let x = bench.tensor(&axes.map(|(from, ..)| from));
        let window = x.window(&axes.map(|(.., offset)| offset), &axes.map(|(_, to, _)| to));
        let table = bench.graph.positions(&[7]).to_float().sqrt();
        bench.check(window * table.lookup((window * 3.0 + 3.5).to_integer()));
    });
}

#[test]
fn a_gradient_can_be_taken_in_the_result_of_any_operation() {
    let (graph, mut memory) = (Graph::default(), Memory::default());
    let x = graph.state(&memory.declare("x", &[2, 6]));
    let results = [
        x.reshape(&[2, 3, 2]),
        x.reshape(&[2, 1, 6]).broadcast(&[2, 2, 6]),
        x.detach(),
        x * 1.0,
        x + 0.0,
        x.sum([1]),
        x.window(&[0, 1], &[2, 3]),
    ];
    for at in results {
        let uses = [
            at.flatten(),
            at.reshape(&[at.size()]).reshape(&at.shape()),
            at * 1.0 + 0.0,
            at.broadcast(&[&[1], &at.shape()[..]].concat()),
        ];
        for gradient in uses.map(|used| (used * 3.0).gradient(at)) {
            assert_eq!(plain::evaluate(&graph, &|_| vec![0.5; 12])[gradient.id], vec![3.0; at.size()]);
        }
    }
}

/// Whatever is fused, shared or chained, every value stays right, and updates see the state as it was.
#[test]
fn random_programs_with_updates() {
    let operations =
        prop::collection::vec((0..9usize, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 4..14);
    property(&TARGETS, 6, (size(12), size(5), size(6), operations), |bench, (n, a, b, operations)| {
        let (shape, square) = ([n, a * b], [a * b, a * b]);
        let mut pool = vec![bench.tensor(&shape), bench.tensor(&shape)];
        let weights = bench.tensor(&square) * 0.3;
        for (operation, x, y) in operations {
            let (x, y) = (*x.get(&pool), *y.get(&pool));
            let result = match operation {
                0 => (x * y).tanh(),
                1 => x - y * 0.5,
                2 => x.matmul(weights) + y.matmul(weights) + x.tanh().fusing_matmul(weights),
                3 => x - y.mean([0]),
                4 => x * y.mean([1]).tanh(),
                5 => x.reshape(&[n, a, b]) + y.reshape(&[n, a, b]).mean([1]),
                // Axes that cut across each other, which no index can follow.
                6 => {
                    (x.reshape(&[n * a, b]) + y.reshape(&[n * a, b]).mean([0])).reshape(&[n * b, a]).tanh()
                        + y.reshape(&[n * b, a]).mean([1])
                }
                7 => x.window(&[1, -1], &shape) + y,
                _ => y.matmul(x.transposed_matmul(y).tanh() * 0.2),
            };
            pool.push(result.reshape(&shape));
        }
        let (last, mut goals) = (pool[pool.len() - 1], Goals::outputs(&pool[pool.len() - 2..]));
        let states: Vec<State> = bench.states.iter().map(|(state, _)| state.clone()).collect();
        let updates = [pool[pool.len() / 2], pool[0], weights - last.gradient(weights).tanh()];
        states.iter().zip(updates).for_each(|(state, value)| goals.update(state, value));
        let (actual, exact) = (bench.run(&goals), bench.plainly(0.0));
        assert_close(&actual, &[&exact[pool[pool.len() - 2].id][..], &exact[last.id]].concat(), "outputs");
        for (state, value) in states.iter().zip(updates) {
            assert_close(&block_on(bench.device.read(&[state.span])).unwrap(), &exact[value.id], "an update");
        }
    });
}

fn outputs_on(target: Target, input: &[f32], build: impl for<'g> Fn(Tensor<'g>) -> Vec<Tensor<'g>>) -> Vec<f32> {
    let (graph, mut device) = (Graph::default(), block_on(open(target)));
    let program = device.prepare(&graph, &Goals::outputs(&build(graph.input(0, &[input.len()])))).unwrap();
    block_on(device.call(&program, [vec![input]])).unwrap()
}

#[test]
fn activations_stay_right_far_from_zero() {
    let inputs = [0.0, 1e-6, 0.03, 0.05, 9.0, 44.0, 89.0, 1e4].map(|x: f32| [x, -x]).concat();
    let functions: [fn(f64) -> f64; 3] =
        [f64::tanh, |x| 1.0 / (1.0 + (-x).exp()), |x| x.max(0.0) + (-x.abs()).exp().ln_1p()];
    for target in TARGETS {
        let actual = outputs_on(target, &inputs, |x| vec![x.tanh(), x.sigmoid(), x.softplus()]);
        let expected = functions.iter().flat_map(|function| inputs.iter().map(move |&x| function(x.into())));
        for (actual, expected) in actual.into_iter().zip(expected) {
            assert!(
                (f64::from(actual) - expected).abs() <= 1e-6 + 1e-5 * expected.abs(),
                "{}: {actual} for {expected}",
                target.0
            );
        }
    }
}

#[test]
fn random_numbers_agree_across_back_ends_and_have_the_right_moments() {
    const COUNT: usize = 50_000;
    let draw = |target| {
        outputs_on(target, &[f32::from_bits(7)], |key| {
            vec![Key(key).uniform(&[COUNT]), Key(key).normal(&[COUNT]), Key(key).below(10, &[COUNT]).to_float()]
        })
    };
    let on_cpu = draw(CPU);
    let moment = |part: usize, power: i32| {
        on_cpu[part * COUNT..][..COUNT].iter().map(|&x| f64::from(x).powi(power)).sum::<f64>() / COUNT as f64
    };
    for (part, power, expected, slack) in [
        (0, 1, 0.5, 0.005),
        (0, 2, 1.0 / 3.0, 0.005),
        (1, 1, 0.0, 0.02),
        (1, 2, 1.0, 0.03),
        (1, 4, 3.0, 0.15),
        (2, 1, 4.5, 0.05),
    ] {
        assert!(
            (moment(part, power) - expected).abs() < slack,
            "moment {power} of part {part} is {}",
            moment(part, power)
        );
    }
    for target in &TARGETS[1..] {
        let on_gpu = draw(*target);
        assert_eq!((&on_gpu[..COUNT], &on_gpu[2 * COUNT..]), (&on_cpu[..COUNT], &on_cpu[2 * COUNT..]));
        assert_close(
            &on_gpu[COUNT..2 * COUNT],
            &on_cpu[COUNT..2 * COUNT].iter().map(|&x| x.into()).collect::<Vec<_>>(),
            "normal",
        );
    }
}

#[test]
fn a_tensor_may_need_more_than_65535_workgroups() {
    const COUNT: usize = 70_001 * 4;
    let target = ("tiny workgroups", Backend::WebGpu, Some(Tuning { workgroup: 4, ..Tuning::HARDWARE }));
    let actual = outputs_on(target, &[1.0], |x| vec![x.graph.positions(&[COUNT]).to_float() + x]);
    assert!(actual.into_iter().eq((1..=COUNT).map(|i| i as f32)));
}
