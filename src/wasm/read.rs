//! The readers for JavaScript, which lends them its files and its image decoders.

use std::io;
use std::ops::Range;

use js_sys::{Float32Array, Uint8Array};
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use super::png::Png;
use super::{from_js, to_js, with};
use crate::data::{Data, Values, from_grey};
use crate::error::Result;
use crate::experiment::typed;
use crate::read::{self, GivenFile, Options, Picture, Platform, Reading, Refusal};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Host {
  read(file: number, start: number, end: number): Promise<Uint8Array>;
  decode(file: Uint8Array<ArrayBuffer>): Promise<ImageData>;
  progress(share: number): void;
}
export interface Reading {
  shape: number[];
  values: Float32Array | Uint8Array;
  alphabet?: string;
  columns?: string[];
  source: string;
  report: ReadReport;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;
    #[wasm_bindgen(method, catch, js_name = read)]
    async fn read_bytes(this: &Host, file: usize, start: f64, end: f64) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = decode)]
    async fn decode_image(this: &Host, file: Uint8Array) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = progress)]
    fn report_progress(this: &Host, share: f64) -> std::result::Result<(), JsValue>;

    type Pixels;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Pixels) -> usize;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Pixels) -> usize;
    #[wasm_bindgen(method, getter)]
    fn data(this: &Pixels) -> Vec<u8>;
}

impl Platform for Host {
    async fn read(&self, file: usize, range: Range<u64>) -> io::Result<Vec<u8>> {
        let bytes = self.read_bytes(file, range.start as f64, range.end as f64).await.ok();
        let bytes = bytes.map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec());
        let whole = bytes.filter(|bytes| bytes.len() as u64 == range.end - range.start);
        whole.ok_or_else(|| io::Error::other("it has been moved or changed, or is not allowed"))
    }

    async fn decode(&self, file: &[u8]) -> Option<Picture<'static>> {
        if let Some(png) = Png::open(file) {
            return png.decode();
        }
        let pixels: Pixels = self.decode_image(file.into()).await.ok()?.unchecked_into();
        let size = [pixels.height(), pixels.width()];
        Picture::is_within_limit(size[0], size[1]).then(|| Picture { size, channels: 4, bytes: pixels.data().into() })
    }

    fn progress(&self, share: f64) {
        _ = self.report_progress(share);
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal { error, fits }: Refusal) -> Self {
        with(error.into(), "fits", fits.into())
    }
}

/// Each is first read by itself, so that an error can name it.
fn options_of(given: &JsValue) -> Result<Options> {
    let options: Map<String, Value> = from_js("options", given)?;
    for (name, value) in &options {
        typed::<Options>(&json!({ name: value }), name)?;
    }
    typed(&options.into(), "options")
}

#[wasm_bindgen(js_name = readFiles, unchecked_return_type = "Reading")]
pub async fn read_files(
    names: Vec<String>,
    sizes: Vec<f64>,
    #[wasm_bindgen(unchecked_param_type = "ReadSettings")] options: JsValue,
    host: Host,
) -> std::result::Result<JsValue, Refusal> {
    let files: Vec<_> =
        names.into_iter().zip(sizes).map(|(name, size)| GivenFile { name, size: size as u64 }).collect();
    let Reading { samples, source, report } = read::read(&host, &files, &options_of(&options)?).await?;
    let mut reading = to_js(&json!({ "shape": samples.shape, "source": source, "report": report }));
    if let columns @ [_, ..] = &report.chosen_columns()[..] {
        reading = with(reading, "columns", to_js(&columns));
    }
    let values = match &samples.values {
        Values::Numbers(numbers) => Float32Array::from(&numbers[..]).into(),
        Values::Pixels(pixels) => Uint8Array::from(&pixels[..]).into(),
        Values::Text { tokens, alphabet } => {
            reading = with(reading, "alphabet", alphabet.into());
            Uint8Array::from(&tokens[..]).into()
        }
    };
    Ok(with(reading, "values", values))
}

/// The options that ask for the shape of a run's own data.
#[wasm_bindgen(js_name = optionsFitting, unchecked_return_type = "ReadSettings")]
pub fn options_fitting(#[wasm_bindgen(unchecked_param_type = "Data")] data: &JsValue) -> Result<JsValue> {
    Ok(to_js(&Options::default().fitting(&from_js::<Data>("data", data)?)))
}

/// The number in [-1, 1] that each byte of a pixel stands for.
#[wasm_bindgen(js_name = greyLevels)]
pub fn grey_levels() -> Vec<f32> {
    (0..=u8::MAX).map(from_grey).collect()
}
