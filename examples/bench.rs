//! Times the native step of the experiments that some links describe, and prints a line of JSON for each.
//!
//!     cargo run --release --example bench -- preset=bench-toy-small --tune band=2,threads=65536 --profile
#![cfg_attr(target_arch = "wasm32", allow(unused))]

#[cfg(not(target_arch = "wasm32"))]
#[path = "../bench/native.rs"]
mod native;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    native::main().unwrap_or_else(|error| panic!("{error}"));
}
