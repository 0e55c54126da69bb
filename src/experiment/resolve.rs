//! From a request, a preset with overrides, to a whole valid experiment.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::settings::{check_all, pointer};
use super::{Experiment, presets};
use crate::data::Data;
use crate::error::{Error, Result};
use crate::nets::Layer;

const DEFAULT_PRESET: &str = "ring-fogan";
/// Without a limit, changes could nest one value in another until the stack overflows.
const MOST_PATH_PARTS: usize = 40;

/// Reads JSON, with errors under the name `field`.
pub fn typed<T: DeserializeOwned>(value: &Value, field: &str) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::invalid(field, error))
}

/// By way of text, so that the wasm holds one serialiser. `json!` would bring in a second.
pub fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| text.parse()).expect("plain data")
}

/// serde does not say where an error is, so each key is tried alone in an experiment that is otherwise right.
fn faulty_key(experiment: &Value) -> Option<Error> {
    let right = presets::named(DEFAULT_PRESET)?.to_json();
    experiment.as_object()?.iter().find_map(|(key, value)| {
        let mut trial = right.clone();
        trial[key] = value.clone();
        typed::<Experiment>(&trial, key).err()
    })
}

/// Each override replaces a top-level key whole. Without an override of its own, the generator adapts to the data.
pub fn resolve(request: &Value) -> Result<Experiment> {
    let mut overrides: Map<String, Value> =
        request.as_object().ok_or(Error::invalid("experiment", "must be an object"))?.clone();
    let name = overrides.remove("preset").unwrap_or(DEFAULT_PRESET.into());
    let mut base = presets::named(name.as_str().unwrap_or_default())
        .ok_or_else(|| Error::invalid("preset", format!("there is no preset {name}; one is \"{DEFAULT_PRESET}\"")))?;
    if let Some(data) = overrides.get("data") {
        let data: Data = typed(data, "data")?;
        data.validate()?;
        if data.kind() != base.data.kind() {
            base = presets::counterpart(&base, &data).unwrap_or(base);
        }
        base.data = data;
        base.fit_generator();
    }
    let mut merged = base.to_json();
    overrides.into_iter().for_each(|(key, value)| merged[key] = value);
    Experiment::from_json(&merged)
}

/// Names the layer, and the field in it, that has the wrong type.
fn check_layers(layers: &Value, path: &str) -> Result<()> {
    for (number, layer) in layers.as_array().into_iter().flatten().enumerate() {
        for (key, value) in layer.as_object().into_iter().flatten() {
            let path = format!("{path}[{number}].{key}");
            match key.as_str() {
                "main" | "skip" => check_layers(value, &path)?,
                "out" | "stride" | "width" => typed::<u32>(value, &path).map(drop)?,
                "kernel" | "size" | "shape" => typed::<Vec<u32>>(value, &path).map(drop)?,
                "by" | "scale" | "sharpness" => typed::<f64>(value, &path).map(drop)?,
                _ => {}
            }
        }
        typed::<Layer>(layer, &format!("{path}[{number}]"))?;
    }
    Ok(())
}

impl Experiment {
    pub fn from_json(value: &Value) -> Result<Self> {
        // First, as these messages name the field more exactly than those about types do.
        check_all(value)?;
        ["generator", "critic"].into_iter().try_for_each(|net| check_layers(&value[net], net))?;
        let mut experiment: Self = typed(value, "experiment").map_err(|error| faulty_key(value).unwrap_or(error))?;
        experiment.source.take_if(|_| !experiment.data.is_own());
        experiment.validate()?;
        Ok(experiment)
    }

    /// With the values at some dotted paths replaced, such as `objective.lambda` or `generator.0.out`.
    pub fn with(&self, changes: impl IntoIterator<Item = (String, Value)>) -> Result<Self> {
        let mut json = self.to_json();
        for (path, value) in changes {
            let place = json.pointer_mut(&pointer(&path)).filter(|_| path.split(['.', '/']).count() <= MOST_PATH_PARTS);
            *place.ok_or_else(|| Error::invalid(&path, "is not a setting of this experiment"))? = value;
        }
        Self::from_json(&json)
    }
}
