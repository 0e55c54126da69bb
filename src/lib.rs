//! Saddle trains GANs in WebGPU compute shaders, or on the CPU, natively and in the browser.
//!
//! Each module imports only from those listed before it.

pub mod error;
pub mod memory;

// The engine, which knows nothing of GANs.
pub mod graph;

pub mod compile;

pub mod cpu;
pub mod gpu;

pub mod device;

// The mathematics, which builds graphs and knows nothing of devices.
pub mod random;

pub mod nets;
pub mod optimizer;
pub mod theory;

pub mod objectives;

// A run.
pub mod data;

pub mod experiment;
pub mod metrics;
pub mod read;

pub mod trainer;

pub mod sweep;

#[cfg(target_arch = "wasm32")]
mod wasm;
