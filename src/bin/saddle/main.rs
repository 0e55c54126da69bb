//! The `saddle` command, for runs too long for a tab. See docs/command-line.md.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod checkpoint;
mod export;
mod files;
mod interrupt;
mod log;
mod parts;
mod request;
mod sample;
mod session;
mod setup;
mod sweep;
mod terminal;
mod train;

use std::process::ExitCode;

use clap::Parser;
use saddle_gan::error::{Error, Result};
use saddle_gan::experiment::{presets, resolve};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
const DIVERGED: u8 = 3;

/// Trains GANs on a GPU or the CPU. Its run files open in Saddle's page, and the page's open here.
#[derive(Parser)]
#[command(name = "saddle", version, args_override_self = true)]
enum Command {
    /// Trains a run, and saves it as it goes
    Train(train::Arguments),
    /// Draws samples from a run file
    Sample(sample::Arguments),
    /// Trains one experiment for several settings and seeds, and tabulates the scores
    Sweep(sweep::Arguments),
    /// Lists the presets, or prints one as JSON
    Presets { name: Option<String> },
}

fn print_presets(name: Option<String>) -> Result<()> {
    terminal::print(&match name {
        Some(name) => format!("{:#}\n", resolve(&serde_json::json!({ "preset": name }))?.to_json()),
        None => presets().iter().map(|preset| format!("{:<28} {}\n", preset.name, preset.title)).collect(),
    })
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Train(arguments) => train::run(arguments),
        Command::Sample(arguments) => sample::run(arguments),
        Command::Sweep(arguments) => sweep::run(arguments),
        Command::Presets { name } => print_presets(name),
    };
    match outcome {
        Ok(()) if interrupt::has_come() => INTERRUPTED.into(),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(format!("error: {error}"));
            if let Error::Diverged { .. } = error { DIVERGED.into() } else { ExitCode::FAILURE }
        }
    }
}
