//! What JavaScript can learn of a run file without starting its run.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::later::later;
use super::{to_js, with};
use crate::data::{Samples, Values};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::trainer::{Header, MOST_HEADER_BYTES, RunFile};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct About {
    needs_data: bool,
    steps: u32,
    experiment: Experiment,
}

/// Copies only the file's header into the wasm's memory.
#[wasm_bindgen(
    js_name = readHeader,
    unchecked_return_type = "{ experiment: Experiment; steps: number; needsData: boolean }"
)]
pub fn read_header(file: &js_sys::Uint8Array) -> Result<JsValue> {
    later(|| {
        let header = Header::read(&file.subarray(0, MOST_HEADER_BYTES as u32).to_vec(), file.length().into())?;
        Ok(to_js(&About { needs_data: header.needs_data(), steps: header.steps, experiment: header.experiment }))
    })
}

/// The user's data in a run file, as `Trainer.create` takes it.
#[wasm_bindgen(js_name = readSamples, unchecked_return_type = "object | undefined")]
pub fn read_samples(file: &[u8]) -> Result<JsValue> {
    later(|| samples_of(&RunFile::read(file)?))
}

fn samples_of(file: &RunFile) -> Result<JsValue> {
    let (Some(Samples { shape, values }), Some(about)) = (file.samples()?, &file.header.data) else {
        return Ok(JsValue::UNDEFINED);
    };
    let mut data = with(js_sys::Object::new().into(), "shape", to_js(&shape));
    for (key, text) in [("alphabet", &about.alphabet), ("source", &file.header.experiment.source)] {
        if let Some(text) = text {
            data = with(data, key, text.into());
        }
    }
    let values = match values {
        Values::Numbers(numbers) => numbers.into(),
        Values::Pixels(bytes) | Values::Text { tokens: bytes, .. } => bytes.into(),
    };
    Ok(with(with(data, "columns", to_js(&about.columns)), "values", values))
}
