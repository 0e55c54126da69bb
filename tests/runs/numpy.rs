//! The lines of Python in docs/formats.md.

use std::process::Command;

use super::command::Desk;
use super::*;

#[test]
#[ignore = "needs python3 with numpy and safetensors"]
fn numpy_gives_the_samples_that_the_run_gives() {
    let code = include_str!("../../docs/formats.md").split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let own = points(3, (0..300).map(|i| [1000.0, 0.0, -5.0][i % 3] + (i * i % 17) as f32).collect());
    let runs = [start("preset=ring-fogan", CPU), start("preset=ring-wgan-gp&average=0", CPU), start_on(&own, "", CPU)];
    for mut run in runs {
        let desk = Desk::new();
        step(&mut run, 50);
        desk.write("run.safetensors", save(&mut run));
        let (latents, dim) = (run.latents(20).unwrap().to_vec(), run.experiment().latent.dim);
        let check = format!("{code}\nprint(generate(np.array({latents:?}).reshape(-1, {dim})).ravel().tolist())");
        let output = Command::new("python3").args(["-c", &check]).current_dir(desk.path(".")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8(output.stdout).unwrap();
        let samples: Vec<f64> = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
        assert_near(&block_on(run.sample(20)).unwrap(), &samples, 1e-5, "samples");
    }
}
