//! The experiments on the papers' claims, for JavaScript.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::{reporter, to_js};
use crate::error::{Error, Result};
use crate::theory::{counterexample, equivalence, fixed_point, gram_limit, stationarity, update_direction};

/// For the claims that need no training. An infinite value comes as null.
#[wasm_bindgen(js_name = measureClaim, unchecked_return_type = "Record<string, number[]>")]
pub fn measure_claim(
    claim: &str,
    #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
) -> Result<JsValue> {
    let measure = match claim {
        "gram-limit" => gram_limit::measure,
        "fixed-point" => fixed_point::measure,
        "equivalence" => equivalence::measure,
        "update-direction" => update_direction::measure,
        "counterexample" => counterexample::measure,
        _ => return Err(Error::invalid("claim", format!("there is no claim \"{claim}\""))),
    };
    Ok(to_js(&measure(&mut reporter(progress))))
}

#[wasm_bindgen(js_name = runningMean, unchecked_return_type = "Record<string, number[]>")]
pub fn running_mean(ends: &[f64], estimates: &[f64]) -> JsValue {
    to_js(&stationarity::running_mean(ends, estimates))
}
