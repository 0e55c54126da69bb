//! Runs programs on one CPU thread, in SIMD. Everything is allocated on loading, and nothing while running.

mod block;
mod kernel;
mod lanes;
mod pack;
mod product;
mod sweep;

use kernel::{LoadedKernel, relocated};
use product::Panels;
use sweep::Machine;

use crate::compile::program::Step;
use crate::error::{Error, Result};
use crate::memory::Span;

/// Whole vectors are read, even at the end of a bank.
const SLACK: usize = lanes::LANES;

enum LoadedStep {
    Kernels(Vec<LoadedKernel>),
    Repeat { times: usize, until: Option<Span>, body: Vec<LoadedStep> },
}

pub struct Cpu {
    machine: Machine,
    panels: Panels,
    steps: Vec<LoadedStep>,
    fetched: Vec<f32>,
}

impl Default for Cpu {
    fn default() -> Self {
        let mut machine = Machine::default();
        machine.banks.insert(kernel::TOTALS, Vec::new());
        Self { machine, panels: Panels::default(), steps: Vec::new(), fetched: Vec::new() }
    }
}

impl Cpu {
    pub fn allocate(&mut self, bank_words: &[usize]) -> Result<()> {
        for &words in &bank_words[self.machine.banks.len() - 1..] {
            let bank = bytemuck::allocation::try_zeroed_vec(words + SLACK);
            self.machine.banks.push(bank.map_err(|()| Error::out_of_memory())?);
        }
        Ok(())
    }

    /// Steps are numbered in the order of loading.
    pub fn load(&mut self, step: &Step) {
        let loaded = self.prepare(step);
        self.steps.push(loaded);
    }

    fn prepare(&mut self, step: &Step) -> LoadedStep {
        match step {
            Step::Stage(stage) => LoadedStep::Kernels(
                stage.all_kernels().map(|k| LoadedKernel::new(k, &mut self.machine, &mut self.panels)).collect(),
            ),
            Step::Repeat { times, until, body } => LoadedStep::Repeat {
                times: *times,
                until: until.map(relocated),
                body: body.iter().map(|step| self.prepare(step)).collect(),
            },
        }
    }

    pub fn run(&mut self, step: usize) {
        execute(&self.steps[step], &mut self.machine, &mut self.panels);
    }

    pub fn fetch(&mut self, spans: &[Span]) {
        self.fetched.reserve(spans.iter().map(|span| span.len).sum());
        for span in spans.iter().copied().map(relocated) {
            self.fetched.extend_from_slice(&self.machine.banks[span.bank][span.offset..][..span.len]);
        }
    }

    pub fn collect(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.fetched)
    }

    pub fn words(&mut self, span: Span) -> &mut [f32] {
        &mut self.machine.banks[relocated(span).bank][span.offset..][..span.len]
    }
}

fn execute(step: &LoadedStep, machine: &mut Machine, panels: &mut Panels) {
    match step {
        LoadedStep::Kernels(kernels) => kernels.iter().for_each(|kernel| kernel.run(machine, panels)),
        LoadedStep::Repeat { times, until, body } => {
            for _ in 0..*times {
                body.iter().for_each(|step| execute(step, machine, panels));
                if until.is_some_and(|flag| machine.banks[flag.bank][flag.offset].to_bits() != 0) {
                    break;
                }
            }
        }
    }
}
