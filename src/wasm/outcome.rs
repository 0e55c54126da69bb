//! One run of a sweep, for JavaScript.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::experiment::resolved;
use super::later::polled_later;
use super::run::supplied;
use super::{from_js, reporter, to_js};
use crate::device::Device;
use crate::error::Result;
use crate::sweep::Outcome;
use crate::trainer::Trainer;

/// `idx` is the experiment's bundled file, unzipped.
#[wasm_bindgen(js_name = trainToOutcome, unchecked_return_type = "Outcome")]
pub async fn train_to_outcome(
    #[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Backend")] backend: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: Function,
    idx: Option<Vec<u8>>,
) -> Result<JsValue> {
    polled_later(async {
        let device = Device::open(from_js("backend", &backend)?, None).await?;
        let trainer = Trainer::new(resolved(&experiment)?, supplied(idx.as_deref(), None), device)?;
        Ok(to_js(&Outcome::of(trainer, &mut reporter(&progress)).await?))
    })
    .await
}
