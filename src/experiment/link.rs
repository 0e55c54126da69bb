//! Experiments in a URL's fragment: `preset=ring-fogan&seed=3`, or a whole one as `v=1&run=…`.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Map, Value};

use super::{Experiment, resolve};
use crate::error::{Error, Result};

const VERSION: u64 = 1;
/// Above the JSON of an experiment with all the edits and drawn points that it may have.
const MOST_BYTES: usize = 2 << 20;

/// Holds no preset's name, so it keeps its meaning when presets change.
pub fn write_link(experiment: &Experiment) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec(experiment.to_json().to_string().as_bytes(), 9);
    format!("v={VERSION}&run={}", URL_SAFE_NO_PAD.encode(packed))
}

fn unpack(run: &str) -> Option<Map<String, Value>> {
    let packed = URL_SAFE_NO_PAD.decode(run).ok()?;
    let text = String::from_utf8(miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, MOST_BYTES).ok()?).ok()?;
    text.parse::<Value>().ok()?.as_object().cloned()
}

pub fn check_link_length(fragment: &str) -> Result<()> {
    match fragment.len() {
        ..=MOST_BYTES => Ok(()),
        _ => Err(Error::invalid("link", format!("may be at most {MOST_BYTES} characters long"))),
    }
}

/// A value is JSON, or else plain text. A dotted key changes one value, after the other keys.
pub fn read_link(fragment: &str) -> Result<Experiment> {
    check_link_length(fragment)?;
    read_pairs(&form_urlencoded::parse(fragment.as_bytes()).collect::<Vec<_>>())
}

/// From a link's keys and values.
pub fn read_pairs(pairs: &[(Cow<str>, Cow<str>)]) -> Result<Experiment> {
    let find = |key: &str| pairs.iter().rfind(|(name, _)| name == key).map(|(_, value)| value);
    if let Some(version) = find("v").filter(|version| **version != VERSION.to_string()) {
        return Err(Error::invalid(
            "v",
            format!("this link has format {version}, and this release reads format {VERSION}"),
        ));
    }
    let damaged = || Error::invalid("run", "this link is damaged or was cut short. Copy it again, whole");
    let mut request = find("run").map_or(Ok(Map::new()), |run| unpack(run).ok_or_else(damaged))?;
    let overrides = pairs.iter().filter(|(key, _)| key != "v" && key != "run");
    let overrides = overrides
        .map(|(key, text)| (key.to_string(), serde_json::from_str(text).unwrap_or_else(|_| text.as_ref().into())));
    let (dotted, whole): (Vec<_>, Vec<_>) = overrides.partition(|(key, _)| key.contains('.'));
    request.extend(whole);
    resolve(&request.into())?.with(dotted)
}
