//! Sweeps for JavaScript, which names one by its link.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::error::Result;
use crate::sweep::{Outcome, Sweep};

#[wasm_bindgen(js_name = planSweep, unchecked_return_type = "{ sweep: Sweep; runs: Experiment[]; link: string }")]
pub fn plan_sweep(link: &str) -> Result<JsValue> {
    let sweep = Sweep::read_link(link)?;
    let runs: Vec<_> = sweep.plan()?.iter().map(|run| run.to_json()).collect();
    Ok(to_js(&json!({ "sweep": sweep, "runs": runs, "link": sweep.write_link() })))
}

#[wasm_bindgen(js_name = reportSweep, unchecked_return_type = "{ cells: Cell[]; csv: string }")]
pub fn report_sweep(
    link: &str,
    #[wasm_bindgen(unchecked_param_type = "Outcome[]")] outcomes: &JsValue,
) -> Result<JsValue> {
    let (sweep, outcomes): (_, Vec<Outcome>) = (Sweep::read_link(link)?, from_js("outcomes", outcomes)?);
    Ok(to_js(&json!({ "cells": sweep.summarize(&outcomes), "csv": sweep.csv(&outcomes) })))
}
