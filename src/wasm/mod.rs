//! The crate as JavaScript sees it. Structured values cross as JSON.
//!
//! It is built twice. The main module has what training needs; with the feature `extras` it has all the rest instead.

#[cfg(not(feature = "extras"))]
mod experiment;
#[cfg(not(feature = "extras"))]
mod file;
#[cfg(not(feature = "extras"))]
mod later;
#[cfg(not(feature = "extras"))]
mod outcome;
#[cfg(not(feature = "extras"))]
mod run;
#[cfg(not(feature = "extras"))]
mod views;

#[cfg(feature = "extras")]
mod claims;
#[cfg(feature = "extras")]
mod png;
#[cfg(feature = "extras")]
mod read;
#[cfg(feature = "extras")]
mod sweep;

use js_sys::Function;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::experiment::typed;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name(match error {
            Error::Invalid { .. } => "InvalidInput",
            Error::NoWebGpu(_) => "NoWebGpu",
            Error::Device(_) => "DeviceLost",
            Error::Diverged { step, .. } => {
                _ = js_sys::Reflect::set(&thrown, &"step".into(), &step.into());
                "Diverged"
            }
        });
        thrown.into()
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    js_sys::JSON::parse(&serde_json::to_string(value).expect("plain data")).expect("valid JSON")
}

/// Adds a field to an object.
fn with(object: JsValue, key: &str, value: JsValue) -> JsValue {
    _ = js_sys::Reflect::set(&object, &key.into(), &value);
    object
}

fn from_js<T: DeserializeOwned>(field: &str, value: &JsValue) -> Result<T> {
    let text = js_sys::JSON::stringify(value).ok().and_then(|text| text.as_string());
    let json: Value = serde_json::from_str(&text.ok_or(Error::invalid(field, "must be plain data"))?)
        .map_err(|error| Error::invalid(field, error))?;
    typed(&json, field)
}

/// A listener that throws does not stop the work.
fn reporter(listener: &Function) -> impl FnMut(f64) {
    |share| _ = listener.call1(&JsValue::NULL, &share.into())
}
