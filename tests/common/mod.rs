#![allow(dead_code, reason = "each test binary uses a part of this")]

pub mod golden;
pub mod plain;

use saddle_gan::data::{Samples, Supplied, Values};
use saddle_gan::device::{Backend, Device};
use saddle_gan::gpu::Tuning;

pub type Target = (&'static str, Backend, Option<Tuning>);

pub const CPU: Target = ("cpu", Backend::Cpu, None);
pub const WEBGPU: Target = ("webgpu", Backend::WebGpu, None);

/// Both back ends, and on WebGPU the kernel parameters of both classes of adapter, whatever the adapter is.
pub const TARGETS: [Target; 3] = [
    CPU,
    ("webgpu, software tuning", Backend::WebGpu, Some(Tuning::SOFTWARE)),
    ("webgpu, hardware tuning", Backend::WebGpu, Some(Tuning::HARDWARE)),
];

pub async fn open((name, backend, tuning): Target) -> Device {
    let device = Device::open(backend, tuning).await.unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(device.backend(), backend);
    device
}

/// The user's own samples, each of this shape.
pub fn own(shape: &[usize], values: &[f32]) -> Supplied<'static> {
    let rows = values.len() / shape.iter().product::<usize>();
    Supplied::Own(Samples { shape: [&[rows], shape].concat(), values: Values::Numbers(values.to_vec()) })
}
