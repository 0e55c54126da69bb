//! A sweep in a URL's fragment: an experiment's link, with `vary=batch:64,128` once or twice, and `seeds=3`.

use super::{Axis, Sweep};
use crate::error::{Error, Result};
use crate::experiment::{check_link_length, read_pairs, write_link};

const DEFAULT_SEEDS: u32 = 3;

fn read_axis(text: &str) -> Result<Axis> {
    let (setting, values) =
        text.split_once(':').ok_or(Error::invalid("vary", "must be a setting and its values, as in batch:64,128"))?;
    let value = |text: &str| {
        let number = serde_json::from_str::<serde_json::Value>(text).ok().and_then(|value| value.as_f64());
        let with_zero = || serde_json::from_str::<serde_json::Value>(&format!("0{text}")).ok()?.as_f64();
        number.or_else(with_zero).ok_or_else(|| Error::invalid(setting, format!("\"{text}\" is not a number")))
    };
    let values = values.split([',', ' ']).filter(|text| !text.is_empty()).map(value).collect::<Result<_>>()?;
    Ok(Axis { setting: setting.into(), values })
}

impl Sweep {
    /// Every run of the sweep that this gives is valid.
    pub fn read_link(fragment: &str) -> Result<Self> {
        check_link_length(fragment)?;
        let (mut axes, mut seeds, mut base) = (Vec::new(), DEFAULT_SEEDS, Vec::new());
        for (key, text) in form_urlencoded::parse(fragment.as_bytes()) {
            match &*key {
                "vary" => axes.push(read_axis(&text)?),
                // Zero is refused below, with the limits.
                "seeds" => seeds = text.parse().unwrap_or(0),
                _ => base.push((key, text)),
            }
        }
        let sweep = Self { base: read_pairs(&base)?, axes, seeds };
        sweep.plan().map(|_| sweep)
    }

    pub fn write_link(&self) -> String {
        let vary = |axis: &Axis| {
            let values: Vec<String> = axis.values.iter().map(f64::to_string).collect();
            format!("vary={}:{}&", axis.setting, values.join(","))
        };
        format!("{}seeds={}&{}", self.axes.iter().map(vary).collect::<String>(), self.seeds, write_link(&self.base))
    }
}
