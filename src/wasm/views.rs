//! What the page shows of a run, for JavaScript.

use wasm_bindgen::prelude::*;

use super::later::polled_later;
use super::run::{Run, count};
use super::with;
use crate::error::Result;

#[wasm_bindgen(typescript_custom_section)]
const NEAREST: &str = "export interface Nearest { rows: Uint32Array; samples: Float32Array; distances: Float32Array }";

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(unchecked_return_type = "Nearest")]
    pub async fn nearest(&mut self, samples: Vec<f32>) -> Result<JsValue> {
        let found = polled_later(self.trainer()?.nearest(&samples)).await?;
        let nearest = with(js_sys::Object::new().into(), "rows", found.rows.into());
        Ok(with(with(nearest, "samples", found.samples.into()), "distances", found.distances.into()))
    }

    pub async fn spacing(&mut self, n: f64) -> Result<Vec<f32>> {
        polled_later(self.trainer()?.spacing(count("n", n)? as usize)).await
    }

    #[wasm_bindgen(js_name = sampleFrom)]
    pub async fn sample_from(&mut self, first: f64, n: f64) -> Result<Vec<f32>> {
        self.trainer()?.sample_from(count("first", first)? as usize, count("n", n)? as usize).await
    }

    #[wasm_bindgen(js_name = trainingRows)]
    pub fn training_rows(&mut self, first: f64, n: f64) -> Result<Vec<f32>> {
        self.trainer()?.training_rows(count("first", first)? as usize, count("n", n)? as usize)
    }
}
