//! Trains the experiments that some links describe, and prints a line of scores for each.
//!
//!     cargo run --release --example train -- cpu 'preset=ring-fogan&seed=1' 'preset=grid-ipm'
//!
//! With `SADDLE_SAMPLES` set to a folder, 5,000 samples of each run are written there as raw f32.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use saddle_gan::data::Supplied;
    use saddle_gan::device::Device;
    use saddle_gan::experiment::read_link;
    use saddle_gan::trainer::Trainer;

    let mut arguments = std::env::args().skip(1);
    let backend = serde_json::from_value(arguments.next().unwrap_or_default().into())?;
    for (number, link) in arguments.enumerate() {
        let experiment = read_link(&link)?;
        let (steps, start) = (experiment.steps, std::time::Instant::now());
        let device = pollster::block_on(Device::open(backend, None))?;
        let mut trainer = Trainer::new(experiment, Supplied::Nothing, device)?;
        if let Err(error) = pollster::block_on(trainer.step(steps)) {
            println!("{link}  {error}");
            continue;
        }
        let (seconds, scores) = (start.elapsed().as_secs_f64(), pollster::block_on(trainer.metrics(100_000))?);
        let shown = ["tv", "modes", "quality", "sliced_w1", "value", "oracle_gap", "critic_loss"];
        let line: String = shown.iter().filter_map(|name| Some(format!("  {name} {:.4}", scores.get(name)?))).collect();
        println!("{link}{line}  {seconds:.1} s");
        if let Ok(folder) = std::env::var("SADDLE_SAMPLES") {
            std::fs::write(
                format!("{folder}/{number}.f32"),
                bytemuck::cast_slice(&pollster::block_on(trainer.sample(5000))?),
            )?;
        }
    }
    Ok(())
}

#[cfg(target_arch = "wasm32")]
fn main() {}
