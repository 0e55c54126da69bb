//! A `Trainer` for JavaScript. It takes one call at a time.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::data::{Kind, Samples, Supplied, Values};
use crate::device::{Backend, Device};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, resolve, typed};
use crate::gpu::Tuning;
use crate::trainer::{Cost, Trainer};

const JUDGED_SAMPLES: f64 = 100_000.0;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum AdapterClass {
    Hardware,
    Software,
}

#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
struct RunOptions {
    #[serde(default)]
    backend: Backend,
    #[tsify(optional)]
    tuning: Option<AdapterClass>,
}

#[derive(Serialize, Tsify)]
struct RunInfo {
    #[tsify(type = "\"webgpu\" | \"cpu\"")]
    backend: Backend,
    adapter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<String>,
    kind: Kind,
    shape: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alphabet: Option<String>,
    series: Vec<&'static str>,
    experiment: Experiment,
    cost: Cost,
}

/// JavaScript would otherwise turn -1, 2.5 and NaN into counts without a word.
fn count(field: &str, value: f64) -> Result<u32> {
    let is_count = (0.0..=f64::from(u32::MAX)).contains(&value) && value.fract() == 0.0;
    if is_count { Ok(value as u32) } else { Err(Error::invalid(field, "must be a whole number, 0 or more")) }
}

#[wasm_bindgen]
pub struct Run(Option<Trainer>);

impl Run {
    fn trainer(&mut self) -> Result<&mut Trainer> {
        self.0.as_mut().ok_or(Error::invalid("run", "has been destroyed"))
    }
}

#[wasm_bindgen]
impl Run {
    /// `idx` is a bundled file, unzipped. `shape` is that of the user's own data: `numbers`, or else `bytes`, which are
    /// tokens if there is an `alphabet` and otherwise pixels.
    pub async fn create(
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        #[wasm_bindgen(unchecked_param_type = "RunOptions")] options: JsValue,
        idx: Option<Vec<u8>>,
        shape: Option<Vec<usize>>,
        numbers: Option<Vec<f32>>,
        bytes: Option<Vec<u8>>,
        alphabet: Option<String>,
    ) -> Result<Run> {
        let (mut request, options): (Map<String, Value>, Value) =
            (from_js("experiment", &request)?, from_js("options", &options)?);
        options.get("backend").map(|backend| typed::<Backend>(backend, "backend")).transpose()?;
        let options: RunOptions = typed(&options, "options")?;
        let mut supplied = idx.as_deref().map_or(Supplied::Nothing, Supplied::Idx);
        if let Some(shape) = shape {
            let values = match (bytes, alphabet) {
                (Some(tokens), Some(alphabet)) => Values::Text { tokens, alphabet },
                (Some(pixels), None) => Values::Pixels(pixels),
                (None, _) => Values::Numbers(numbers.unwrap_or_default()),
            };
            let samples = Samples { shape, values };
            request.insert("data".into(), json!(samples.data()?));
            supplied = Supplied::Own(samples);
        }
        let experiment = resolve(&request.into())?;
        let tuning = options.tuning.map(|class| match class {
            AdapterClass::Hardware => Tuning::HARDWARE,
            AdapterClass::Software => Tuning::SOFTWARE,
        });
        Ok(Run(Some(Trainer::new(experiment, supplied, Device::open(options.backend, tuning).await?)?)))
    }

    #[wasm_bindgen(unchecked_return_type = "RunInfo")]
    pub fn info(&mut self) -> Result<JsValue> {
        let trainer = self.trainer()?;
        let (device, experiment) = (trainer.device(), trainer.experiment().clone());
        Ok(to_js(&RunInfo {
            backend: device.backend(),
            adapter: device.name().into(),
            fallback: device.fallback.as_ref().map(|reason| format!("WebGPU is not in use: {reason}")),
            kind: experiment.data.kind(),
            shape: experiment.data.own_shape(),
            alphabet: trainer.dataset().alphabet().map(String::from),
            series: trainer.series(),
            experiment,
            cost: trainer.cost(),
        }))
    }

    pub fn steps(&mut self) -> Result<u32> {
        Ok(self.trainer()?.steps())
    }

    pub async fn step(&mut self, n: f64) -> Result<()> {
        self.trainer()?.step(count("n", n)?).await
    }

    #[wasm_bindgen(js_name = stepCritic)]
    pub async fn step_critic(&mut self) -> Result<()> {
        self.trainer()?.step_critic().await
    }

    #[wasm_bindgen(js_name = stepGenerator)]
    pub async fn step_generator(&mut self) -> Result<()> {
        self.trainer()?.step_generator().await
    }

    pub fn edit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] setting: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] value: &JsValue,
    ) -> Result<()> {
        let setting =
            setting.as_string().ok_or(Error::invalid("setting", "must be a path such as \"objective.lambda\""))?;
        self.trainer()?.edit(&setting, value.as_f64().unwrap_or(f64::NAN))
    }

    #[wasm_bindgen(js_name = takeHistory)]
    pub fn take_history(&mut self) -> Result<Vec<f32>> {
        Ok(self.trainer()?.take_history())
    }

    pub async fn sample(&mut self, n: f64) -> Result<Vec<f32>> {
        self.trainer()?.sample(count("n", n)? as usize).await
    }

    pub fn real(&mut self, n: f64) -> Result<Vec<f32>> {
        self.trainer()?.real(count("n", n)? as usize)
    }

    pub fn latents(&mut self, n: f64) -> Result<Vec<f32>> {
        Ok(self.trainer()?.latents(count("n", n)? as usize)?.to_vec())
    }

    pub async fn generate(&mut self, latents: Vec<f32>) -> Result<Vec<f32>> {
        self.trainer()?.generate(&latents).await
    }

    pub async fn critic(&mut self, points: Vec<f32>) -> Result<Vec<f32>> {
        self.trainer()?.critic(&points).await
    }

    #[wasm_bindgen(js_name = criticGradient)]
    pub async fn critic_gradient(&mut self, points: Vec<f32>) -> Result<Vec<f32>> {
        self.trainer()?.critic_gradient(&points).await
    }

    #[wasm_bindgen(js_name = exactCritic)]
    pub async fn exact_critic(&mut self, points: Vec<f32>) -> Result<Vec<f32>> {
        self.trainer()?.exact_critic(&points).await
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub async fn metrics(&mut self, samples: Option<f64>) -> Result<JsValue> {
        Ok(to_js(&self.trainer()?.metrics(count("samples", samples.unwrap_or(JUDGED_SAMPLES))? as usize).await?))
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub async fn diagnostics(&mut self) -> Result<JsValue> {
        Ok(to_js(&self.trainer()?.diagnostics().await?))
    }

    #[wasm_bindgen(unchecked_return_type = "Timing[]")]
    pub async fn profile(&mut self) -> Result<JsValue> {
        Ok(to_js(&self.trainer()?.profile().await?))
    }

    /// Frees the device and its memory.
    pub fn destroy(&mut self) {
        self.0 = None;
    }
}
