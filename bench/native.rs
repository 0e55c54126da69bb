//! The native benchmark; README.md describes it.

use std::error::Error;
use std::time::Instant;

use clap::Parser;
use pollster::block_on;
use saddle_gan::data::{Data, Samples, Supplied, Values};
use saddle_gan::device::{Backend, Device};
use saddle_gan::experiment::read_link;
use saddle_gan::gpu::Tuning;
use saddle_gan::random::{Purpose, Random};
use saddle_gan::trainer::Trainer;
use serde_json::{Value, json};

const STAND_IN_ROWS: usize = 1024;

#[derive(Parser)]
struct Arguments {
    /// Such as preset=bench-toy-small
    links: Vec<String>,
    /// Changes to the kernel parameters for real GPUs, such as band=2,threads=65536. Each --tune is timed in turn
    #[arg(long)]
    tune: Vec<String>,
    /// The length of one timed block
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Also time each dispatch
    #[arg(long)]
    profile: bool,
    #[arg(long)]
    cpu: bool,
}

fn tuning(changes: &str) -> Result<Tuning, Box<dyn Error>> {
    let mut tuning = json!(Tuning::HARDWARE);
    for (key, value) in changes.split(',').filter_map(|change| change.split_once('=')) {
        let pointer = format!("/{}", key.replace('.', "/"));
        *tuning.pointer_mut(&pointer).ok_or(format!("there is no parameter {key}"))? = value.parse()?;
    }
    Ok(serde_json::from_value(tuning)?)
}

/// Random samples for a preset whose data the user brings. A step's time does not depend on them.
fn stand_in(data: &Data) -> Supplied<'static> {
    let (shape, mut random) = ([vec![STAND_IN_ROWS], data.own_shape()].concat(), Random::new(0, Purpose::TrainingData));
    let mut below = |limit: usize| (0..shape.iter().product()).map(|_| random.below(limit) as u8).collect();
    let values = match *data {
        Data::Text { symbols, .. } => {
            Values::Text { tokens: below(symbols), alphabet: (' '..).take(symbols).collect() }
        }
        Data::Own(_) => Values::Pixels(below(256)),
        _ => return Supplied::Nothing,
    };
    Supplied::Own(Samples { shape, values })
}

fn measure(link: &str, changes: Option<&String>, arguments: &Arguments) -> Result<Value, Box<dyn Error>> {
    let (experiment, start) = (read_link(link)?, Instant::now());
    let (supplied, backend) = (stand_in(&experiment.data), if arguments.cpu { Backend::Cpu } else { Backend::WebGpu });
    let device = block_on(Device::open(backend, changes.map(|changes| tuning(changes)).transpose()?))?;
    let mut trainer = Trainer::new(experiment, supplied, device)?;
    let mut seconds_of = |steps: u32| {
        let start = Instant::now();
        block_on(trainer.step(steps)).map(|()| start.elapsed().as_secs_f64())
    };
    seconds_of(1)?;
    let (first_step, mut steps) = (start.elapsed().as_secs_f64(), 1);
    while seconds_of(steps)? < 0.7 * arguments.seconds {
        steps *= 2;
    }
    let mut blocks = [seconds_of(steps)?, seconds_of(steps)?, seconds_of(steps)?];
    blocks.sort_by(f64::total_cmp);
    Ok(json!({
        "adapter": trainer.device().name(),
        "steps_per_second": f64::from(steps) / blocks[1],
        "first_step": first_step,
        "cost": trainer.cost(),
        "kernels": arguments.profile.then(|| block_on(trainer.profile())).transpose()?,
    }))
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    for link in &arguments.links {
        for number in 0..arguments.tune.len().max(1) {
            let changes = arguments.tune.get(number);
            let mut line =
                measure(link, changes, &arguments).unwrap_or_else(|error| json!({ "error": error.to_string() }));
            (line["link"], line["tune"]) = (json!(link), json!(changes));
            println!("{line}");
        }
    }
    Ok(())
}
