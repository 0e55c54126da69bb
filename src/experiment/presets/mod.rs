//! Ready experiments: one for each data set and objective that fit each other, and the benchmark's workloads.

mod benchmarks;
mod images;
mod paper;
mod points;
mod text;

use serde::Serialize;

use super::Experiment;
use crate::data::{Data, Kind};
use crate::objectives::Objective;
use crate::optimizer::Optimizer;

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Preset {
    pub name: String,
    pub title: String,
    /// What to watch.
    pub note: &'static str,
    /// Whether the gallery shows it.
    pub featured: bool,
    pub experiment: Experiment,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Fogan,
    PenalizedWgan,
    WganGp,
    Relativistic,
    NonSaturating,
    LeastSquares,
    GridIpm,
    KernelIpm,
    NeuralIpm,
}

#[rustfmt::skip]
const METHODS: [(Method, &str, &str, &str); 9] = [
    (Method::Fogan, "fogan", "First Order GAN", "The critic's slope is drawn to the slope that the optimal critic would have."),
    (Method::PenalizedWgan, "penalized-wgan", "Penalized WGAN", "The First Order GAN without its gradient penalty."),
    (Method::WganGp, "wgan-gp", "WGAN-GP", "The critic's slope is drawn to 1 between real and generated samples."),
    (Method::Relativistic, "relativistic", "Relativistic GAN", "The critic ranks real against generated samples, and is kept flat near both."),
    (Method::NonSaturating, "non-saturating", "Original GAN", "The critic is a classifier, and nothing keeps it smooth."),
    (Method::LeastSquares, "least-squares", "Least-squares GAN", "The critic regresses to 1 on real samples and to 0 on generated ones."),
    (Method::GridIpm, "ipm", "Regularized IPM", "A solver finds the best critic at every step, and proves how near it came."),
    (Method::KernelIpm, "kernel-ipm", "Kernel IPM", "The best critic is known in closed form: samples repel each other and are drawn to the data."),
    (Method::NeuralIpm, "neural-ipm", "Neural IPM", "A network stands in for the oracle, with no proof of how good it is."),
];

const SETS: [(Data, &str, &str); 13] = [
    (Data::Ring, "ring", "a ring of Gaussians"),
    (Data::Grid, "grid", "25 Gaussians"),
    (Data::Gauss, "gauss", "one Gaussian"),
    (Data::Moons, "moons", "two moons"),
    (Data::Spiral, "spiral", "a spiral"),
    (Data::Circle, "circle", "a circle"),
    (Data::Checkerboard, "checkerboard", "a checkerboard"),
    (Data::Bumps, "bumps", "three bumps on a line"),
    (Data::Digits, "digits", "8×8 digits"),
    (Data::Fashion, "fashion", "Fashion-MNIST"),
    (Data::Mnist, "mnist", "MNIST"),
    (Data::Emoji, "emoji", "emoji"),
    (Data::Words, "words", "English words"),
];

/// A preset outside that table: its name, title and note, and what builds it.
type Single = (&'static str, &'static str, &'static str, fn() -> Experiment);

const PLAIN_IPM: Single = (
    "ring-ipm-plain",
    "The IPM paper's plain algorithm",
    "The paper's algorithm as it stands: plain SGD at one rate, with no average.",
    points::plain_ipm,
);

#[rustfmt::skip]
const FEATURED: [(&str, &str); 12] = [
    ("ring-fogan", "One blob spreads into a ring, then gathers at all eight modes."),
    ("ring-ipm", "With the best critic at every step there is no chase: the samples go straight to the data."),
    ("grid-non-saturating", "Mode collapse: the generator settles on some of the 25 modes and leaves the rest."),
    ("grid-ipm", "The same 25 modes, all found, because the critic is solved and not trained."),
    ("moons-wgan-gp", "The penalty keeps the critic's slope near 1, so far samples are pulled as hard as near ones."),
    ("spiral-relativistic", "A cloud winds itself onto one long arm."),
    ("bumps-fogan", "In one dimension, the critic is a curve: it is high where samples are missing."),
    ("digits-fogan", "Noise becomes handwriting in a few hundred steps."),
    ("fashion-fogan", "Outlines come first, then sleeves, heels and handles."),
    ("mnist-fogan", "Blots thin into strokes, and the strokes close into digits."),
    ("emoji-fogan", "Round yellow faces come first, as the set has so many of them."),
    ("words-fogan", "Random letters learn to end, then to take turns between vowels and consonants."),
];

fn adam(rate: f64, beta1: f64, beta2: f64) -> Optimizer {
    Optimizer::Adam { rate, beta1, beta2, epsilon: 1e-8 }
}

fn fogan(lambda: f64) -> Objective {
    Objective::Fogan { lambda, mu: 1.0, stretch: 0.01, guard: 1e-3 }
}

fn penalized_wgan(lambda: f64) -> Objective {
    Objective::PenalizedWgan { lambda, stretch: 0.01, guard: 1e-3 }
}

fn recipe(data: &Data, method: Method) -> Option<Experiment> {
    let mut experiment = match data.kind() {
        Kind::Points => points::recipe(data, method),
        Kind::Images => images::recipe(data, method)?,
        Kind::Text => text::recipe(data, method)?,
    };
    experiment.fit_generator();
    Some(experiment)
}

/// Hands each preset's name, title and note to `visit`, with a function that builds it, until `visit` returns something.
fn find<T>(
    mut visit: impl FnMut(String, String, &'static str, &dyn Fn() -> Option<Experiment>) -> Option<T>,
) -> Option<T> {
    let pairs = SETS.iter().flat_map(|set| METHODS.iter().map(move |method| (set, method)));
    for ((data, set_name, set_title), &(method, name, title, note)) in pairs {
        let (name, title) = (format!("{set_name}-{name}"), format!("{title} on {set_title}"));
        if let Some(found) = visit(name, title, note, &|| recipe(data, method)) {
            return Some(found);
        }
    }
    let mut singles = [PLAIN_IPM].into_iter().chain(paper::EXPERIMENTS);
    singles.find_map(|(name, title, note, build)| visit(name.into(), title.into(), note, &|| Some(build()))).or_else(
        || {
            benchmarks::workloads().into_iter().find_map(|(name, experiment)| {
                let (name, title) = (format!("bench-{name}"), format!("Benchmark: {name}"));
                visit(name, title, "Random data, for timing.", &|| Some(experiment.clone()))
            })
        },
    )
}

pub fn presets() -> Vec<Preset> {
    let mut all = Vec::new();
    find(|name, title, note, build| {
        let featured = FEATURED.iter().find(|(featured, _)| *featured == name);
        let (note, featured) = (featured.map_or(note, |(_, note)| note), featured.is_some());
        all.extend(build().map(|experiment| Preset { name, title, note, featured, experiment }));
        None::<()>
    });
    all
}

pub fn named(wanted: &str) -> Option<Experiment> {
    find(|name, _, _, build| (name == wanted).then(build).flatten())
}

/// The preset of the same objective for another kind of data.
pub fn counterpart(experiment: &Experiment, data: &Data) -> Option<Experiment> {
    let method = |experiment: &Experiment| std::mem::discriminant(&experiment.objective);
    METHODS.iter().filter_map(|&(other, ..)| recipe(data, other)).find(|other| method(other) == method(experiment))
}
