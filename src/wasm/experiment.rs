//! Experiments, presets and links for JavaScript.

use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::error::Result;
use crate::experiment::{self, Experiment};

#[wasm_bindgen(typescript_custom_section)]
const REQUEST: &str = "export type Request = { preset?: string } & Partial<Experiment>;";

pub fn resolved(request: &JsValue) -> Result<Experiment> {
    experiment::resolve(&from_js("experiment", request)?)
}

#[wasm_bindgen(unchecked_return_type = "Preset[]")]
pub fn presets() -> JsValue {
    to_js(&experiment::presets())
}

#[wasm_bindgen(unchecked_return_type = "Experiment")]
pub fn resolve(#[wasm_bindgen(unchecked_param_type = "Request")] request: &JsValue) -> Result<JsValue> {
    Ok(to_js(&resolved(request)?))
}

#[wasm_bindgen(unchecked_return_type = "Setting[]")]
pub fn settings(#[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: &JsValue) -> Result<JsValue> {
    Ok(to_js(&resolved(experiment)?.settings()))
}

#[wasm_bindgen(unchecked_return_type = "Experiment")]
pub fn resize(
    #[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "\"generator\" | \"critic\"")] net: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "{ depth: number; width: number; activation: string }")] size: &JsValue,
) -> Result<JsValue> {
    Ok(to_js(&resolved(experiment)?.resized(from_js("net", net)?, &from_js("size", size)?)?))
}

/// The wide generator at another width, with its sharpness and rate scaled to suit.
#[wasm_bindgen(unchecked_return_type = "Experiment")]
pub fn widen(#[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: &JsValue, width: f64) -> Result<JsValue> {
    Ok(to_js(&resolved(experiment)?.widened(width as usize)?))
}

#[wasm_bindgen(js_name = readLink, unchecked_return_type = "Experiment")]
pub fn read_link(fragment: &str) -> Result<JsValue> {
    Ok(to_js(&experiment::read_link(fragment)?))
}

#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(#[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: &JsValue) -> Result<String> {
    Ok(experiment::write_link(&resolved(experiment)?))
}

#[wasm_bindgen(js_name = bundledFile)]
pub fn bundled_file(
    #[wasm_bindgen(unchecked_param_type = "Experiment")] experiment: &JsValue,
) -> Result<Option<String>> {
    Ok(resolved(experiment)?.data.file().map(String::from))
}

/// Token ids, `length` to a line, as text.
#[wasm_bindgen]
pub fn decode(tokens: &[f32], length: usize, alphabet: &str) -> Vec<String> {
    tokens.chunks(length.max(1)).map(|line| crate::data::decode(line, alphabet)).collect()
}
