//! `saddle sweep`, whole and in parts.

use saddle_gan::sweep::{Outcome, Sweep};

use super::command::{Desk, spawn};
use super::*;

#[test]
fn merged_parts_give_the_table_of_the_whole_sweep() {
    let desk = Desk::new();
    // Half of the runs diverge.
    let base = r#"data={"noise":[3]}&critic_optimizer={"kind":"sgd","rate":1}"#;
    desk.write("base.json", experiment(&format!("{}&{base}", tiny(3))).to_json().to_string());
    let line = "sweep base.json --vary critic_optimizer.rate=0.01,1e6 --seeds 2";
    let sweep = Sweep::read_link(&format!("{}&{base}&vary=critic_optimizer.rate:0.01,1e6&seeds=2", tiny(3))).unwrap();
    let outcome = |experiment| {
        let run = Trainer::new(experiment, Supplied::Nothing, block_on(open(CPU))).unwrap();
        block_on(Outcome::of(run, &mut |_| ())).unwrap()
    };
    let outcomes: Vec<Outcome> = sweep.plan().unwrap().into_iter().map(outcome).collect();
    assert_eq!(outcomes.iter().filter(|outcome| outcome.diverged_at.is_some()).count(), 2);
    let table = sweep.csv(&outcomes);
    assert_eq!(desk.run(&format!("{line} --out whole --keep-runs")), table);
    assert_eq!((desk.text("whole/results.csv"), desk.steps_in("whole/run-003.safetensors")), (table.clone(), Some(12)));

    for part in 1..=3 {
        assert_eq!(desk.run(&format!("{line} --part {part}/3 --out part-{part}")), "");
    }
    assert_eq!(desk.list("part-1"), ["run-001.json", "run-004.json", "sweep.json"]);
    assert_eq!(desk.run("sweep --merge part-3 part-1 part-2"), table);
    desk.fails("sweep --merge part-1 part-3", 1, "no folder holds the runs [2]");

    let parts = [1, 2].map(|part| spawn(&mut desk.command(&format!("{line} --part {part}/2"))));
    assert!(parts.map(|mut part| part.wait().unwrap().success()) == [true; 2]);
    let shared: Vec<String> = desk.list(".").into_iter().filter(|name| name.starts_with("sweep-")).collect();
    assert_eq!((shared.len(), desk.text(&format!("{}/results.csv", shared[0]))), (1, table));

    desk.fails(&format!("{line} --steps 5 --out whole"), 1, "whole: holds another sweep");
    desk.run(&format!("{line} --steps 5 --part 9/9 --out other"));
    desk.fails("sweep --merge whole other", 1, "other: holds another sweep than whole");
    desk.fails(&format!("{line} --part 0/3"), 2, "with the first part 1");
    desk.write("part-2/run-002.json", r#"{"scores":{"=1+1":2},"diverged_at":null}"#);
    desk.fails("sweep --merge part-1 part-2 part-3", 1, "run-002.json: is damaged");
}

#[cfg(unix)]
#[test]
fn an_interrupted_sweep_goes_on_from_its_checkpoint() {
    let (desk, file) = (Desk::new(), "out/run-001.safetensors");
    let line = "sweep tiny.json --vary batch=2,3 --steps 1000000000 --out out --save-every 0";
    assert_eq!(desk.signal(line, "TERM", || desk.steps_in(file) > Some(2000)), Some(130));
    let saved = desk.steps_in(file);
    let has_gone_on = || {
        assert!(desk.steps_in(file) >= saved, "it began again");
        desk.steps_in(file) > saved
    };
    assert_eq!(desk.signal(line, "INT", has_gone_on), Some(130));
    assert_eq!(desk.list("out"), ["run-001.safetensors", "sweep.json"]);
}
