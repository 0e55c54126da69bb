//! Runs programs in compute shaders through wgpu.

mod adapter;
mod dispatch;
mod expression;
mod kernel;
mod pacing;
mod staged;
mod template;
mod tiling;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

pub use adapter::Adapter;
use futures_channel::oneshot;
use pacing::Pacing;
pub use tiling::Tuning;

use crate::compile::program::Step;
use crate::error::{Error, Result};
use crate::memory::Span;

const MOST_IN_FLIGHT: usize = 2;

struct Pipeline {
    module: wgpu::ShaderModule,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    grid: [u32; 2],
}

struct LoadedStep {
    pipelines: Vec<Pipeline>,
    flops: f64,
}

pub struct Gpu {
    pub adapter: Adapter,
    pub tuning: Tuning,
    banks: Vec<wgpu::Buffer>,
    steps: Vec<LoadedStep>,
    /// Steps that wait for the next submit.
    queued: Vec<usize>,
    in_flight: VecDeque<Submit>,
    pacing: Pacing,
    fetches: Vec<Fetch>,
    /// WebGPU skips invalid work silently, so its first complaint is kept and fails the next read.
    failure: Arc<OnceLock<Error>>,
}

struct Submit {
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a browser cannot be polled"))]
    index: Option<wgpu::SubmissionIndex>,
    done: oneshot::Receiver<()>,
}

struct Fetch {
    buffer: wgpu::Buffer,
    words: usize,
    mapped: oneshot::Receiver<std::result::Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    pub fn new(adapter: Adapter, tuning: Option<Tuning>) -> Self {
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        let explain = |error: wgpu::Error| match error {
            wgpu::Error::OutOfMemory { .. } => Error::out_of_memory(),
            error => Error::Device(error.to_string()),
        };
        adapter.device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(explain(error)))));
        adapter
            .device
            .set_device_lost_callback(move |_, why| drop(on_loss.set(Error::Device(format!("it was lost. {why}")))));
        let tuning = tuning.unwrap_or(if adapter.is_software { Tuning::SOFTWARE } else { Tuning::HARDWARE });
        let (banks, steps, queued, in_flight, pacing, fetches) = Default::default();
        Self { adapter, tuning, banks, steps, queued, in_flight, pacing, fetches, failure }
    }

    /// Natively a want of memory shows at once. A browser reports it later, and the next read fails.
    pub fn allocate(&mut self, bank_words: &[usize]) -> Result<()> {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        for &words in &bank_words[self.banks.len()..] {
            self.banks.push(self.buffer(words, usage));
        }
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn buffer(&self, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4 * words as u64, usage, mapped_at_creation: false };
        self.adapter.device.create_buffer(&descriptor)
    }

    /// Returns the number of dispatches that the step takes. Steps are numbered in the order of loading.
    pub fn load(&mut self, step: &Step) -> usize {
        let dispatches = dispatch::dispatches(step, &self.tuning);
        if dispatches.iter().any(|dispatch| dispatch.banks.len() > dispatch::MOST_BANKS) {
            let reason =
                "one kernel would need more buffers than WebGPU allows. Use a smaller batch or smaller networks";
            _ = self.failure.set(Error::invalid("batch", reason));
        }
        let pipelines: Vec<Pipeline> = dispatches.into_iter().map(|dispatch| self.pipeline(dispatch)).collect();
        let dispatches = pipelines.len();
        self.steps.push(LoadedStep { pipelines, flops: step.flops() });
        dispatches
    }

    fn pipeline(&self, dispatch: dispatch::Dispatch) -> Pipeline {
        let device = &self.adapter.device;
        // With a fixed length, the bounds check on each access is a comparison with a constant.
        let length = |&bank: &usize| format!("const WORDS_{bank} = {};\n", self.banks[bank].size() / 4);
        let source = dispatch.banks.iter().map(length).collect::<String>() + &dispatch.source;
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every generated loop counts up to a constant. A second counter in each would keep drivers from unrolling.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                constants: &[],
            },
            cache: None,
        });
        let entry = |(binding, &bank): (u32, &usize)| wgpu::BindGroupEntry {
            binding,
            resource: self.banks[bank].as_entire_binding(),
        };
        let entries: Vec<_> = (0..).zip(&dispatch.banks).map(entry).collect();
        let layout = pipeline.get_bind_group_layout(0);
        let bindings =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
        Pipeline { module, pipeline, bindings, grid: dispatch.grid }
    }

    /// Queues a step. Steps go to the device many at a time.
    pub async fn run(&mut self, step: usize) -> Result<()> {
        self.queued.push(step);
        if self.pacing.add(self.steps[step].flops) {
            if self.in_flight.len() >= MOST_IN_FLIGHT {
                self.wait_for_oldest().await?;
                self.pacing.adapt();
            }
            self.submit(&[], None);
        }
        Ok(())
    }

    /// Submits the queued steps, then copies `spans` one after another to `copy_to`.
    fn submit(&mut self, spans: &[Span], copy_to: Option<&wgpu::Buffer>) {
        let mut encoder = self.adapter.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Pipeline { pipeline, bindings, grid, .. } in
            self.queued.drain(..).flat_map(|step| &self.steps[step].pipelines)
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(grid[0], grid[1], 1);
        }
        drop(pass);
        let mut position = 0;
        for (span, target) in spans.iter().zip(copy_to.into_iter().cycle()) {
            let bytes = 4 * span.len as u64;
            encoder.copy_buffer_to_buffer(&self.banks[span.bank], 4 * span.offset as u64, target, position, bytes);
            position += bytes;
        }
        let index = self.adapter.queue.submit([encoder.finish()]);
        let (sender, done) = oneshot::channel();
        self.adapter.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.in_flight.push_back(Submit { index, done });
        self.pacing.submitted();
    }

    async fn wait_for_oldest(&mut self) -> Result<()> {
        if let Some(submit) = self.in_flight.pop_front() {
            #[cfg(not(target_arch = "wasm32"))]
            self.adapter
                .device
                .poll(wgpu::PollType::Wait { submission_index: submit.index, timeout: None })
                .map_err(|error| self.failed(error))?;
            submit.done.await.map_err(|error| self.failed(error))?;
        }
        let mut failure = match self.failure.get().cloned() {
            Some(Error::Device(failure)) => failure,
            other => return other.map_or(Ok(()), Err),
        };
        // A driver that rejects a shader says why only when asked.
        for Pipeline { module, .. } in self.steps.iter().flat_map(|step| &step.pipelines) {
            if let Some(complaint) = module.get_compilation_info().await.messages.first() {
                failure += &complaint.message;
                break;
            }
        }
        Err(Error::Device(failure))
    }

    fn failed(&self, symptom: impl ToString) -> Error {
        self.failure.get().cloned().unwrap_or_else(|| Error::Device(symptom.to_string()))
    }

    /// Takes effect after the steps queued so far.
    pub fn write(&mut self, span: Span, words: &[f32]) {
        if !self.queued.is_empty() {
            self.submit(&[], None);
        }
        self.adapter.queue.write_buffer(&self.banks[span.bank], 4 * span.offset as u64, bytemuck::cast_slice(words));
    }

    /// Starts copying the spans to the host, as they will be after the steps queued so far.
    pub fn fetch(&mut self, spans: &[Span]) {
        let words: usize = spans.iter().map(|span| span.len).sum();
        let buffer = self.buffer(words.max(1), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.submit(spans, Some(&buffer));
        let (sender, mapped) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.fetches.push(Fetch { buffer, words, mapped });
    }

    /// Waits for all that was fetched, and returns it in order.
    pub async fn collect(&mut self) -> Result<Vec<f32>> {
        while !self.in_flight.is_empty() {
            self.wait_for_oldest().await?;
        }
        let mut values = Vec::new();
        for Fetch { buffer, words, mapped } in std::mem::take(&mut self.fetches) {
            mapped.await.map_err(|error| self.failed(error))?.map_err(|error| self.failed(error))?;
            let bytes = buffer.get_mapped_range(..).map_err(|error| self.failed(error))?;
            values.extend(bytemuck::pod_collect_to_vec::<u8, f32>(&bytes[..4 * words]));
            drop(bytes);
            buffer.destroy();
        }
        Ok(values)
    }
}

/// In a browser, dropping a buffer or a device frees nothing.
impl Drop for Gpu {
    fn drop(&mut self) {
        self.banks.iter().for_each(wgpu::Buffer::destroy);
        self.adapter.device.destroy();
    }
}
