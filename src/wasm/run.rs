//! A `Trainer` for JavaScript. It takes one call at a time.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::experiment::resolved;
use super::later::polled_later;
use super::{from_js, to_js};
use crate::data::{Kind, Samples, Supplied, Values};
use crate::device::{Backend, Device};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, resolve, to_value, typed};
use crate::gpu::Tuning;
use crate::trainer::{Cost, RunFile, Trainer};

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
    #[serde(default)]
    columns: Vec<String>,
}

impl RunOptions {
    fn read(options: &JsValue) -> Result<Self> {
        let options: Value = from_js("options", options)?;
        options.get("backend").map(|backend| typed::<Backend>(backend, "backend")).transpose()?;
        typed(&options, "options")
    }

    async fn open(&self) -> Result<Device> {
        let tuning = self.tuning.as_ref().map(|class| match class {
            AdapterClass::Hardware => Tuning::HARDWARE,
            AdapterClass::Software => Tuning::SOFTWARE,
        });
        Device::open(self.backend, tuning).await
    }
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
    columns: Vec<String>,
    rows: usize,
    series: Vec<&'static str>,
    experiment: Experiment,
    cost: Cost,
}

/// JavaScript would otherwise turn -1, 2.5 and NaN into counts without a word.
pub(super) fn count(field: &str, value: f64) -> Result<u32> {
    let is_count = (0.0..=f64::from(u32::MAX)).contains(&value) && value.fract() == 0.0;
    if is_count { Ok(value as u32) } else { Err(Error::invalid(field, "must be a whole number, 0 or more")) }
}

#[wasm_bindgen(unchecked_return_type = "Cost")]
pub fn estimate(#[wasm_bindgen(unchecked_param_type = "Request")] request: &JsValue) -> Result<JsValue> {
    Ok(to_js(&Cost::estimate(resolved(request)?)?))
}

/// The user's own data, copied at once so that the caller may reuse its arrays.
#[wasm_bindgen]
pub struct Own(Samples);

#[wasm_bindgen]
impl Own {
    /// From `numbers`, or else from `bytes`, which are tokens if there is an `alphabet` and otherwise pixels.
    #[wasm_bindgen(constructor)]
    pub fn new(shape: Vec<usize>, numbers: Option<Vec<f32>>, bytes: Option<Vec<u8>>, alphabet: Option<String>) -> Own {
        let values = match (bytes, alphabet) {
            (Some(tokens), Some(alphabet)) => Values::Text { tokens, alphabet },
            (Some(pixels), None) => Values::Pixels(pixels),
            (None, _) => Values::Numbers(numbers.unwrap_or_default()),
        };
        Own(Samples { shape, values })
    }
}

/// `idx` is a bundled file, unzipped.
pub(super) fn supplied(idx: Option<&[u8]>, own: Option<Own>) -> Supplied<'_> {
    own.map(|own| Supplied::Own(own.0)).or(idx.map(Supplied::Idx)).unwrap_or_default()
}

#[wasm_bindgen]
pub struct Run(Option<Trainer>);

impl Run {
    pub(super) fn trainer(&mut self) -> Result<&mut Trainer> {
        self.0.as_mut().ok_or(Error::invalid("run", "has been destroyed"))
    }
}

#[wasm_bindgen]
impl Run {
    pub async fn create(
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        #[wasm_bindgen(unchecked_param_type = "RunOptions")] options: JsValue,
        idx: Option<Vec<u8>>,
        own: Option<Own>,
    ) -> Result<Run> {
        let (mut request, options): (Map<String, Value>, _) =
            (from_js("experiment", &request)?, RunOptions::read(&options)?);
        let supplied = supplied(idx.as_deref(), own);
        if let Supplied::Own(samples) = &supplied {
            request.insert("data".into(), to_value(&samples.data()?));
        }
        let mut trainer = Trainer::new(resolve(&request.into())?, supplied, options.open().await?)?;
        trainer.name_columns(&options.columns).map(|()| Run(Some(trainer)))
    }

    /// As `create`, from a run file.
    pub async fn load(
        file: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "RunOptions")] options: JsValue,
        idx: Option<Vec<u8>>,
        own: Option<Own>,
    ) -> Result<Run> {
        polled_later(async {
            let (file, supplied) = (RunFile::read(&file)?, supplied(idx.as_deref(), own));
            Ok(Run(Some(Trainer::load(&file, supplied, RunOptions::read(&options)?.open().await?)?)))
        })
        .await
    }

    pub async fn save(&mut self, with_data: bool) -> Result<Vec<u8>> {
        polled_later(self.trainer()?.save(with_data)).await
    }

    #[wasm_bindgen(js_name = curveSteps)]
    pub fn curve_steps(&mut self) -> Result<Vec<u32>> {
        Ok(self.trainer()?.curves().rows.iter().map(|(step, _)| *step).collect())
    }

    /// A row of the series for each of `curveSteps`.
    #[wasm_bindgen(js_name = curveValues)]
    pub fn curve_values(&mut self) -> Result<Vec<f32>> {
        let trainer = self.trainer()?;
        let (curves, series, mut values) = (trainer.curves(), trainer.series(), Vec::new());
        for (_, row) in &curves.rows {
            values.extend(series.iter().map(|name| curves.value(row, name).unwrap_or(f64::NAN) as f32));
        }
        Ok(values)
    }

    #[wasm_bindgen(unchecked_return_type = "{ step: number; values: Record<string, number> }[]")]
    pub fn scores(&mut self) -> Result<JsValue> {
        let scores = self.trainer()?.scores();
        let entry = |(step, row): &(u32, Vec<f64>)| {
            let mut entry = Value::Null;
            (entry["step"], entry["values"]) = ((*step).into(), Map::new().into());
            for (name, &value) in scores.names.iter().zip(row).filter(|(_, value)| !value.is_nan()) {
                entry["values"][name] = value.into();
            }
            entry
        };
        Ok(to_js(&Value::Array(scores.rows.iter().map(entry).collect())))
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
            columns: trainer.columns().to_vec(),
            rows: trainer.dataset().rows,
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
        polled_later(self.trainer()?.exact_critic(&points)).await
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub async fn metrics(&mut self, samples: Option<f64>) -> Result<JsValue> {
        let samples = samples.map(|samples| count("samples", samples)).transpose()?;
        Ok(to_js(&polled_later(self.trainer()?.metrics(samples.map(|samples| samples as usize))).await?))
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub async fn diagnostics(&mut self) -> Result<JsValue> {
        Ok(to_js(&polled_later(self.trainer()?.diagnostics()).await?))
    }

    #[wasm_bindgen(unchecked_return_type = "Timing[]")]
    pub async fn profile(&mut self) -> Result<JsValue> {
        Ok(to_js(&polled_later(self.trainer()?.profile()).await?))
    }

    /// Frees the device and its memory.
    pub fn destroy(&mut self) {
        self.0 = None;
    }
}
