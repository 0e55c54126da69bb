//! `saddle train`, `sample` and `presets`, run as a user runs them.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use saddle_gan::data::{decode, to_grey};
use saddle_gan::experiment::write_link;
use tempfile::TempDir;

use super::*;

pub fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[cfg(unix)]
fn wait_until(child: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[cfg(unix)]
fn send(child: &Child, signal: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status().unwrap().success());
}

/// A folder to work in, with a tiny experiment in `tiny.json`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("tiny.json", experiment(&tiny(2)).to_json().to_string());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_saddle"));
        command.current_dir(self.0.path()).args(line.split(' '));
        if !line.starts_with("presets") && !line.contains("backend") {
            command.args(["--backend", "cpu"]);
        }
        command
    }

    /// Its standard output.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, cause: &str) {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(code) && message.contains(cause), "{line}: {status}: {message}");
    }

    /// Starts a command that would not end, and sends it a signal once `is_ready`. Returns its exit code.
    #[cfg(unix)]
    pub fn signal(&self, line: &str, signal: &str, is_ready: impl Fn() -> bool) -> Option<i32> {
        let mut child = spawn(&mut self.command(line));
        wait_until(&mut child, is_ready);
        send(&child, signal);
        child.wait().unwrap().code()
    }

    /// The step that a run file holds, if it is there. One that is there must be whole.
    pub fn steps_in(&self, name: &str) -> Option<u32> {
        fs::read(self.path(name)).ok().map(|file| RunFile::read(&file).unwrap().header.steps)
    }
}

#[track_caller]
fn assert_is_run(file: &[u8], link: &str, steps: u32) {
    let (mut loaded, mut expected) = (load(file, CPU), start(link, CPU));
    step(&mut expected, steps);
    assert_eq!((loaded.experiment(), loaded.steps()), (expected.experiment(), steps));
    assert_eq!(block_on(loaded.sample(5)), block_on(expected.sample(5)));
}

#[test]
fn it_trains_a_preset_a_json_file_a_link_or_a_run_file() {
    let desk = Desk::new();
    let scores = desk.run("train ring-fogan --steps 2 --set batch=8 --set objective.mu=0.5 --every 9");
    assert!(scores.lines().any(|line| line.starts_with("tv ")), "{scores}");
    assert_is_run(&desk.read("ring-fogan.safetensors"), "preset=ring-fogan&steps=2&batch=8&objective.mu=0.5", 2);

    desk.write("marked.json", [b"\xef\xbb\xbf", desk.run("presets digits-wgan-gp").as_bytes()].concat());
    desk.run("train marked.json --steps 1 --set steps=50");
    assert_is_run(&desk.read("marked.safetensors"), "preset=digits-wgan-gp&steps=50", 1);

    let link = write_link(&experiment(&tiny(2)));
    desk.run(&format!("train https://example.org/saddle/#{link}&seed=4&backend=cpu&speed=max --every 99"));
    desk.run("train run.safetensors --steps 20 --set critic_optimizer.rate=0.01 --every 99 --out deep/on.safetensors");
    let edits = r#"edits=[{"step":12,"setting":"critic_optimizer.rate","value":0.01}]"#;
    assert_is_run(&desk.read("deep/on.safetensors"), &format!("{link}&seed=4&{edits}"), 20);
    assert!(desk.run("presets").lines().any(|line| line.starts_with("lsun-paper ")));
}

#[test]
fn it_trains_on_webgpu() {
    let desk = Desk::new();
    desk.run("train tiny.json --steps 3 --every 9 --backend webgpu");
    let mut expected = start(&format!("{}&steps=3", tiny(2)), CPU);
    step(&mut expected, 3);
    let samples = block_on(load(&desk.read("tiny.safetensors"), CPU).sample(5)).unwrap();
    assert_near(&samples, &widened(&block_on(expected.sample(5)).unwrap()), 1e-4, "samples");
}

#[test]
fn no_file_is_replaced_unless_asked_and_metrics_go_on_with_the_run() {
    let desk = Desk::new();
    desk.run("train tiny.json --every 8 --metrics curves.csv");
    let first = desk.read("tiny.safetensors");
    desk.run("train tiny.json --every 99 --set seed=1");
    desk.fails("train tiny.json --out tiny.safetensors", 1, "tiny.safetensors: already exists");
    desk.fails("train tiny.json --metrics curves.csv", 1, "curves.csv: already exists");
    desk.run("train tiny.safetensors");
    desk.run("train tiny.safetensors --steps 14 --every 99 --metrics curves.csv");
    assert!(desk.read("tiny.safetensors") == first);
    let names = ["curves.csv", "tiny-2.safetensors", "tiny-3.safetensors", "tiny.json", "tiny.safetensors"];
    assert_eq!(desk.list("."), names);

    let table = desk.text("curves.csv");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), ["step", "0", "8", "12", "14"]);
    let scores = block_on(load(&desk.read("tiny-3.safetensors"), CPU).metrics(None)).unwrap();
    assert_eq!(
        rows[0][2..]
            .iter()
            .zip(&rows[4][2..])
            .map(|(name, cell)| (*name, cell.parse().unwrap()))
            .collect::<std::collections::BTreeMap<_, f64>>(),
        scores
    );

    let line: Value =
        desk.run("train tiny.safetensors --out ./tiny.safetensors --steps 14 --every 99 --metrics -").parse().unwrap();
    assert_eq!((line["step"].as_u64(), line["tv"].as_f64()), (Some(14), Some(scores["tv"])));
    assert!(desk.read("tiny.safetensors") == desk.read("tiny-3.safetensors"));
}

#[test]
fn bad_arguments_are_refused_with_their_cause_and_leave_nothing() {
    let desk = Desk::new();
    desk.write("good.safetensors", save(&mut start(&tiny(2), CPU)));
    desk.write("cut.safetensors", &desk.read("good.safetensors")[..2000]);
    desk.write("broken.json", "{");
    let before = desk.list(".");
    for (line, cause) in [
        ("train ring-fogn", "preset: there is no preset"),
        ("train missing.json", "missing.json: "),
        ("train broken.json", "broken.json: EOF"),
        ("train cut.safetensors", "cut.safetensors: was cut short"),
        ("train #lesson=collapse", "link: names a lesson"),
        ("train tiny.json --set generator.0.out=1000000000", "generator[0].out: "),
        ("train tiny.json --metrics curves.xlsx", "curves.xlsx: "),
        ("train tiny.json --out tiny.json --force", "--out must name a file of its own"),
        ("train tiny.json --out tiny.json/run.safetensors", "tiny.json/run.safetensors: "),
        ("train tiny.json --size 32", "--data: "),
        ("train cifar10-small", "Give it with --data"),
        ("train good.safetensors --set batch=8", "batch: cannot change once a run has begun"),
        ("train good.safetensors --data tiny.json", "already has its data"),
        ("sample good.safetensors --out picture.png", "points go to a .csv or a .npy file"),
        ("sample tiny.json", "tiny.json: is not a run that Saddle saved"),
    ] {
        desk.fails(line, 1, cause);
    }
    assert_eq!(desk.list("."), before);
}

#[test]
fn a_run_that_diverges_keeps_its_last_good_checkpoint() {
    let desk = Desk::new();
    let edits = r#"edits=[{"step":30,"setting":"critic_optimizer.rate","value":1e6}]"#;
    let line = format!(
        r#"train tiny.json --steps 500 --every 999 --save-every 0 --set critic_optimizer={{"kind":"sgd","rate":0.01}} --set {edits}"#
    );
    desk.fails(&line, 3, "is not finite at step 3");
    assert!((1..40).contains(&load(&desk.read("tiny.safetensors"), CPU).steps()));
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_run_and_even_a_kill_leaves_a_whole_checkpoint() {
    let endless = "train tiny.json --set steps=1000000000";
    for (signal, options, code) in [
        ("INT", "--metrics log.jsonl --every 500", Some(130)),
        ("TERM", "--metrics log.jsonl --every 500", Some(130)),
        ("KILL", "--save-every 0", None),
    ] {
        let desk = Desk::new();
        let has_trained = || {
            fs::read_to_string(desk.path("log.jsonl")).is_ok_and(|log| log.lines().count() > 1)
                || desk.steps_in("tiny.safetensors") > Some(500)
        };
        assert_eq!(desk.signal(&format!("{endless} {options}"), signal, has_trained), code);
        let steps = desk.steps_in("tiny.safetensors").unwrap();
        assert!(steps >= 500);
        desk.run(&format!("train tiny.safetensors --out tiny.safetensors --steps {} --every 999999", steps + 5));
        assert_is_run(&desk.read("tiny.safetensors"), &format!("{}&steps=1000000000", tiny(2)), steps + 5);
    }
}

#[cfg(unix)]
#[test]
fn a_closed_terminal_saves_the_run_unless_it_is_under_nohup() {
    let (desk, line) = (Desk::new(), "train tiny.json --steps 1000000000 --save-every 0 --backend cpu --out");
    assert_eq!(desk.signal(&format!("{line} a"), "HUP", || desk.steps_in("a") > Some(0)), Some(130));
    let mut nohup = Command::new("nohup");
    let mut child =
        spawn(nohup.current_dir(desk.path(".")).arg(env!("CARGO_BIN_EXE_saddle")).args(line.split(' ')).arg("b"));
    wait_until(&mut child, || desk.steps_in("b") > Some(0));
    send(&child, "HUP");
    for _ in 0..3 {
        let before = desk.steps_in("b");
        wait_until(&mut child, || desk.steps_in("b") > before);
    }
    send(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_someone_else_has_replaced_is_left_alone() {
    let desk = Desk::new();
    let replace = || {
        desk.path("tiny.safetensors").exists()
            && fs::read_to_string(desk.path("log.jsonl")).is_ok_and(|log| !log.is_empty())
            && fs::write(desk.path("tiny.safetensors"), "theirs").is_ok()
    };
    assert_eq!(desk.signal("train tiny.json --steps 1000000000 --metrics log.jsonl", "INT", replace), Some(130));
    assert_eq!(desk.text("tiny.safetensors"), "theirs");
    assert!(desk.steps_in("tiny-2.safetensors").is_some());
}

#[test]
fn it_trains_on_a_table_whose_names_stay_text() {
    let desk = Desk::new();
    let rows: String = (0..30).map(|i| format!("{};{},5\r\n", 1000 + i, i % 7)).collect();
    desk.write("table.csv", format!("=SUM(A1);height\r\n{rows}"));
    desk.run("train ring-fogan --data table.csv --steps 2 --every 9 --out run.safetensors");
    let mut run = load(&desk.read("run.safetensors"), CPU);
    assert_eq!((run.experiment().source.as_deref(), run.dataset().row(1)), (Some("table.csv"), vec![1001.0, 1.5]));
    let table = desk.run("sample run.safetensors -n 3");
    let (header, rows) = table.split_once('\n').unwrap();
    assert_eq!(header, r#""'=SUM(A1)","height""#);
    let numbers: Vec<f32> = rows.split_terminator([',', '\n']).map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(numbers, block_on(run.sample(3)).unwrap());

    desk.write("slim.safetensors", block_on(run.save(false)).unwrap());
    desk.fails("sample slim.safetensors", 1, "from \"table.csv\". Give it with --data");
    assert_eq!(desk.run("sample slim.safetensors -n 3 --data table.csv"), table);
}

#[test]
fn images_come_as_a_grid_a_folder_or_an_array() {
    let (desk, (samples, link)) = (Desk::new(), &own_sets()[1]);
    let mut run = start_on(samples, link, CPU);
    desk.write("run.safetensors", save(&mut run));
    let expected = block_on(run.sample(11)).unwrap();
    let greys = |image: usize| expected[6 * image..][..6].iter().map(|&value| to_grey(value)).collect::<Vec<_>>();
    for out in ["", " --out all.npy", " --out each/"] {
        desk.run(&format!("sample run.safetensors -n 11{out}"));
    }
    let grid = image::open(desk.path("run.png")).unwrap();
    assert_eq!((grid.width(), grid.height(), grid.crop_imm(6, 4, 2, 3).into_bytes()), (11, 11, greys(6)));
    assert_eq!((desk.list("each").len(), image::open(desk.path("each/07.png")).unwrap().into_bytes()), (11, greys(7)));
    let array = desk.read("all.npy");
    assert!(String::from_utf8_lossy(&array[..128]).contains("'shape': (11, 3, 2, 1)"));
    assert_eq!(bytemuck::pod_collect_to_vec::<u8, f32>(&array[128..]), expected);
    desk.fails("sample run.safetensors --out each", 1, "each: is not empty");
    desk.fails("sample run.safetensors --out all.npy", 1, "all.npy: already exists");
}

#[test]
fn text_comes_as_lines_and_stays_text_in_a_table() {
    let (desk, (samples, link)) = (Desk::new(), &own_sets()[2]);
    let mut run = start_on(samples, link, CPU);
    desk.write("run.safetensors", save(&mut run));
    let lines: Vec<String> = block_on(run.sample(64)).unwrap().chunks(3).map(|line| decode(line, " é=")).collect();
    assert_eq!(desk.run("sample run.safetensors").lines().collect::<Vec<_>>(), lines);
    desk.run("sample run.safetensors --out lines.csv");
    let is_formula = |line: &String| line.trim_start().starts_with('=');
    let cell = |line: &String| format!("\"{}{line}\"", if is_formula(line) { "'" } else { "" });
    assert!(lines.iter().any(is_formula));
    assert_eq!(desk.text("lines.csv").lines().skip(1).collect::<Vec<_>>(), lines.iter().map(cell).collect::<Vec<_>>());
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_a_pipe_is_not_replaced() {
    let desk = Desk::new();
    desk.run("train tiny.json --steps 2 --out run.safetensors");
    desk.write("points.csv", "old");
    for (target, link) in [("run.safetensors", "latest"), ("points.csv", "latest.csv")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    desk.run("train latest --steps 4 --out latest");
    desk.run("sample latest -n 3 --out latest.csv --force");
    assert_eq!((desk.steps_in("run.safetensors"), desk.text("points.csv").lines().count()), (Some(4), 4));

    assert!(Command::new("mkfifo").arg(desk.path("pipe.csv")).status().unwrap().success());
    desk.fails("train tiny.json --out pipe.csv --force", 1, "not a plain file");
    desk.fails("sample latest --out pipe.csv --force", 1, "not a plain file");
    assert!(!desk.path("pipe.csv").is_file());
}
