//! One interface to both back ends: declare state, load programs, run them, and read the results.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::compile::program::{Program, Step};
use crate::compile::{Goals, Schedule, compile};
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Gpu, Tuning};
use crate::graph::{Graph, Tensor};
use crate::memory::{BANK_WORDS, Memory, Span};

const MOST_BYTES: u64 = 16 << 30;
/// wasm has 4 GiB in all, and the data set and a run file need their share.
const MOST_CPU_BYTES: u64 = if cfg!(target_arch = "wasm32") { 2 << 30 } else { MOST_BYTES };

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// WebGPU on a real GPU, and otherwise the CPU.
    #[default]
    Auto,
    WebGpu,
    Cpu,
}

enum Executor {
    Gpu(Box<Gpu>),
    Cpu(Cpu),
}

pub struct Device {
    pub memory: Memory,
    /// Why `Backend::Auto` did not take WebGPU.
    pub fallback: Option<String>,
    executor: Executor,
    schedule: Schedule,
    /// The name and arithmetic of every loaded step.
    steps: Vec<(String, f64)>,
}

/// A program that is ready to run.
#[derive(Clone, Default)]
pub struct Loaded {
    steps: Range<usize>,
    inputs: Vec<(usize, Span)>,
    outputs: Vec<Span>,
    /// On the CPU, passes over memory.
    pub dispatches: usize,
    pub flops: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Timing {
    pub name: String,
    pub seconds: f64,
    pub flops: f64,
}

impl Device {
    /// `tuning` overrides the kernel parameters that the adapter's class would get.
    pub async fn open(backend: Backend, tuning: Option<Tuning>) -> Result<Self> {
        let (executor, fallback) = match backend {
            Backend::Cpu => (Executor::Cpu(Cpu::default()), None),
            _ => match Adapter::open(backend == Backend::WebGpu).await {
                Ok(adapter) => (Executor::Gpu(Box::new(Gpu::new(adapter, tuning))), None),
                Err(Error::NoWebGpu(reason)) if backend == Backend::Auto => {
                    (Executor::Cpu(Cpu::default()), Some(reason))
                }
                Err(error) => return Err(error),
            },
        };
        let schedule = match &executor {
            Executor::Gpu(gpu) => gpu.tuning.schedule(),
            Executor::Cpu(_) => Schedule::Serial,
        };
        Ok(Self { memory: Memory::default(), fallback, executor, schedule, steps: Vec::new() })
    }

    /// Compiles as for a real GPU, without opening one.
    pub fn for_planning() -> Self {
        let (executor, schedule) = (Executor::Cpu(Cpu::default()), Tuning::HARDWARE.schedule());
        Self { memory: Memory::default(), fallback: None, executor, schedule, steps: Vec::new() }
    }

    /// For work of the caller's own on the same GPU.
    pub fn webgpu(&self) -> Option<&wgpu::Device> {
        if let Executor::Gpu(gpu) = &self.executor { Some(&gpu.adapter.device) } else { None }
    }

    pub fn backend(&self) -> Backend {
        if matches!(self.executor, Executor::Cpu(_)) { Backend::Cpu } else { Backend::WebGpu }
    }

    pub fn name(&self) -> &str {
        match &self.executor {
            Executor::Gpu(gpu) => &gpu.adapter.name,
            Executor::Cpu(_) => "SIMD, one thread",
        }
    }

    pub fn compile(&mut self, graph: &Graph, goals: &Goals) -> Program {
        compile(graph, goals, self.schedule, &mut self.memory)
    }

    /// Allocates the memory declared so far, unless it is past the limits.
    pub fn allocate(&mut self) -> Result<()> {
        let too_large =
            |what: String| Err(Error::invalid("batch", format!("{what}. Use a smaller batch or smaller networks")));
        let bytes = self.memory.bytes();
        let (most, place) = match self.backend() {
            Backend::Cpu => (MOST_CPU_BYTES, "the CPU back end"),
            _ => (MOST_BYTES, "WebGPU"),
        };
        let banks = self.memory.seal();
        if let Some(words) = banks.iter().find(|&&words| words > BANK_WORDS) {
            return too_large(format!(
                "one tensor would take {} MiB, and the limit is {}",
                words >> 18,
                BANK_WORDS >> 18
            ));
        }
        if bytes > most {
            return too_large(format!(
                "the run would take {} MiB, and the limit on {place} is {}",
                bytes >> 20,
                most >> 20
            ));
        }
        match &mut self.executor {
            Executor::Gpu(gpu) => gpu.allocate(banks),
            Executor::Cpu(cpu) => cpu.allocate(banks),
        }
    }

    pub fn load(&mut self, program: Program) -> Result<Loaded> {
        self.allocate()?;
        let (first, mut dispatches) = (self.steps.len(), 0);
        for step in &program.steps {
            self.steps.push((step.name(), step.flops()));
            dispatches += match &mut self.executor {
                Executor::Gpu(gpu) => gpu.load(step),
                Executor::Cpu(cpu) => {
                    cpu.load(step);
                    1
                }
            };
        }
        let flops = program.steps.iter().map(Step::flops).sum();
        Ok(Loaded {
            steps: first..self.steps.len(),
            inputs: program.inputs,
            outputs: program.outputs,
            dispatches,
            flops,
        })
    }

    pub fn prepare(&mut self, graph: &Graph, goals: &Goals) -> Result<Loaded> {
        let program = self.compile(graph, goals);
        self.load(program)
    }

    /// May return before the device has finished; a read waits for it.
    pub async fn run(&mut self, program: &Loaded) -> Result<()> {
        for step in program.steps.clone() {
            match &mut self.executor {
                Executor::Gpu(gpu) => gpu.run(step).await?,
                Executor::Cpu(cpu) => cpu.run(step),
            }
        }
        Ok(())
    }

    /// Runs a program once for each set of inputs, and returns all its outputs one after another.
    pub async fn call<'a>(
        &mut self,
        program: &Loaded,
        calls: impl IntoIterator<Item = Vec<&'a [f32]>>,
    ) -> Result<Vec<f32>> {
        for inputs in calls {
            program.inputs.iter().for_each(|&(number, span)| self.write(span, inputs[number]));
            self.run(program).await?;
            self.fetch(&program.outputs);
        }
        self.collect().await
    }

    /// Integers travel as the f32s with the same bits.
    pub fn write(&mut self, span: Span, words: &[f32]) {
        assert!(words.len() <= span.len, "a write past the end of a tensor");
        match &mut self.executor {
            Executor::Gpu(gpu) => gpu.write(span, words),
            Executor::Cpu(cpu) => cpu.words(span)[..words.len()].copy_from_slice(words),
        }
    }

    pub async fn read(&mut self, spans: &[Span]) -> Result<Vec<f32>> {
        self.fetch(spans);
        self.collect().await
    }

    fn fetch(&mut self, mut spans: &[Span]) {
        match &mut self.executor {
            // A fetch goes through one buffer, and WebGPU limits their size.
            Executor::Gpu(gpu) => loop {
                let mut words = 0;
                let fitting = spans.iter().take_while(|span| {
                    words += span.len;
                    words <= BANK_WORDS
                });
                gpu.fetch(spans.split_off(..fitting.count()).unwrap_or_default());
                if spans.is_empty() {
                    break;
                }
            },
            Executor::Cpu(cpu) => cpu.fetch(spans),
        }
    }

    async fn collect(&mut self) -> Result<Vec<f32>> {
        match &mut self.executor {
            Executor::Gpu(gpu) => gpu.collect().await,
            Executor::Cpu(cpu) => Ok(cpu.collect()),
        }
    }

    /// Times each step of a program alone. This leaves the state that the program updates meaningless.
    pub async fn profile(&mut self, program: &Loaded) -> Result<Vec<Timing>> {
        const LEAST_SECONDS: f64 = 0.03;
        let mut timings = Vec::new();
        for step in program.steps.clone() {
            let (alone, mut repeats) = (Loaded { steps: step..step + 1, ..Loaded::default() }, 1);
            let seconds = loop {
                let start = Instant::now();
                for _ in 0..repeats {
                    self.run(&alone).await?;
                }
                self.read(&[]).await?;
                match start.elapsed().as_secs_f64() {
                    seconds if seconds >= LEAST_SECONDS && repeats > 1 => break seconds / f64::from(repeats),
                    _ => repeats *= 2,
                }
            };
            let (name, flops) = self.steps[step].clone();
            timings.push(Timing { name, seconds, flops });
        }
        Ok(timings)
    }
}

/// Computes one tensor on the CPU at once, for set-up work that is written as a graph.
pub fn evaluate(output: Tensor, calls: &[&[f32]]) -> Result<Vec<f32>> {
    let (mut cpu, mut memory) = (Cpu::default(), Memory::default());
    let program = compile(output.graph, &Goals::outputs(&[output]), Schedule::Serial, &mut memory);
    cpu.allocate(memory.seal())?;
    program.steps.iter().for_each(|step| cpu.load(step));
    for input in calls {
        program.inputs.iter().for_each(|&(_, span)| cpu.words(span).copy_from_slice(input));
        (0..program.steps.len()).for_each(|step| cpu.run(step));
        cpu.fetch(&program.outputs);
    }
    Ok(cpu.collect())
}
