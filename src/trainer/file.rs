//! The run file's container: safetensors, with one JSON header in its metadata. See docs/formats.md.

use std::borrow::Cow;

use bytemuck::Pod;
use safetensors::tensor::{Dtype, Metadata, TensorView};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::experiment::{Experiment, MOST_NAME_LENGTH, to_value, typed};

const VERSION: u64 = 1;
const METADATA_KEY: &str = "saddle";
const LENGTH_BYTES: usize = size_of::<u64>();
/// The start of a file that is enough for `Header::read`.
pub const MOST_HEADER_BYTES: usize = 4 << 20;

pub fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::invalid("run file", format!("is damaged: {reason}"))
}

#[derive(Serialize)]
pub struct Header {
    pub experiment: Experiment,
    pub steps: u32,
    /// In the step under way.
    pub critic_updates: u32,
    pub data: Option<OwnData>,
}

/// What a file says of the user's data, whether or not it holds it.
#[derive(Clone, Serialize, Deserialize)]
pub struct OwnData {
    pub checksum: u32,
    pub is_included: bool,
    pub alphabet: Option<String>,
    pub columns: Vec<String>,
}

/// Cut to the limit on a name, and further only if together they would take over half of a header.
pub fn fitting_names(names: &[String]) -> Vec<String> {
    let mut length = MOST_NAME_LENGTH;
    loop {
        let cut: Vec<String> = names.iter().map(|name| name.chars().take(length).collect()).collect();
        // The header is JSON inside a string of JSON.
        if Value::from(to_value(&cut).to_string()).to_string().len() <= MOST_HEADER_BYTES / 2 {
            return cut;
        }
        length /= 2;
    }
}

pub struct Tensor<'a> {
    pub name: String,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Cow<'a, [u8]>,
}

/// The header's length and the table of tensors, if the file is as long as they say.
fn read_table(start: &[u8], file_length: u64) -> Result<(usize, Metadata)> {
    let foreign = || Error::invalid("run file", "is not a run that Saddle saved");
    let cut_short = || Error::invalid("run file", "was cut short. Copy or download it again, whole");
    let (length, rest) = start.split_first_chunk().filter(|(_, rest)| rest.starts_with(b"{")).ok_or_else(foreign)?;
    let length = Some(u64::from_le_bytes(*length)).filter(|&n| n <= (MOST_HEADER_BYTES - LENGTH_BYTES) as u64);
    let length = length.ok_or_else(foreign)? as usize;
    let text = str::from_utf8(rest.get(..length).ok_or_else(cut_short)?).map_err(damaged)?;
    let table = Metadata::deserialize(&text.parse::<Value>().map_err(damaged)?).map_err(damaged)?;
    if !table.metadata().as_ref().is_some_and(|metadata| metadata.contains_key(METADATA_KEY)) {
        return Err(foreign());
    }
    match file_length.checked_sub((LENGTH_BYTES + length) as u64 + table.data_len() as u64) {
        Some(0) => Ok((LENGTH_BYTES + length, table)),
        Some(extra) => Err(damaged(format!("{extra} bytes follow its last tensor"))),
        None => Err(cut_short()),
    }
}

impl Header {
    /// From the first `MOST_HEADER_BYTES` of a file.
    pub fn read(start: &[u8], file_length: u64) -> Result<Self> {
        Self::of_table(&read_table(start, file_length)?.1)
    }

    fn of_table(table: &Metadata) -> Result<Self> {
        let text = table.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
        let json: Value = text.map_or("", String::as_str).parse().map_err(damaged)?;
        if json["version"] != VERSION {
            let reason = format!("has format {}, and this release reads format {VERSION}", json["version"]);
            return Err(Error::invalid("run file", reason));
        }
        let count = |key: &str| typed::<u32>(&json[key], key).map_err(damaged);
        let header = Self {
            experiment: Experiment::from_json(&json["experiment"]).map_err(damaged)?,
            steps: count("steps")?,
            critic_updates: count("critic_updates")?,
            data: typed(&json["data"], "data").map_err(damaged)?,
        };
        match header.data.is_some() == header.experiment.data.is_own() {
            true => Ok(header),
            false => Err(damaged("what it says of its data does not fit its experiment")),
        }
    }

    /// Whether the user's data was left out, and must be given with the file.
    pub fn needs_data(&self) -> bool {
        self.data.as_ref().is_some_and(|data| !data.is_included)
    }

    /// The whole file. One key of metadata, because several would come in a random order.
    pub fn write(&self, tensors: &[Tensor]) -> Result<Vec<u8>> {
        let mut json = to_value(self);
        json["version"] = VERSION.into();
        let views = tensors.iter().map(|Tensor { name, dtype, shape, bytes }| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the bytes fit the shape"))
        });
        let metadata = [(METADATA_KEY.into(), json.to_string())].into_iter().collect();
        safetensors::serialize(views, Some(metadata)).map_err(|error| Error::invalid("run file", error))
    }
}

pub struct RunFile<'a> {
    pub header: Header,
    table: Metadata,
    body: &'a [u8],
}

impl<'a> RunFile<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let (body, table) = read_table(file, file.len() as u64)?;
        Ok(Self { header: Header::of_table(&table)?, table, body: &file[body..] })
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.table.offset_keys()
    }

    pub(super) fn tensor(&self, name: &str) -> Result<Tensor<'a>> {
        let info = self.table.info(name).ok_or_else(|| damaged(format!("it has no tensor {name}")))?;
        let bytes = self.body[info.data_offsets.0..info.data_offsets.1].into();
        Ok(Tensor { name: name.into(), dtype: info.dtype, shape: info.shape.clone(), bytes })
    }

    /// A tensor that must have this type and shape.
    pub(super) fn expect(&self, name: &str, dtype: Dtype, shape: &[usize]) -> Result<Tensor<'a>> {
        match self.tensor(name)? {
            tensor if tensor.dtype == dtype && tensor.shape == shape => Ok(tensor),
            tensor => Err(damaged(format!("{name} is {} {:?}, not {dtype} {shape:?}", tensor.dtype, tensor.shape))),
        }
    }
}

impl Tensor<'_> {
    pub fn of<T: Pod>(name: String, dtype: Dtype, shape: &[usize], values: &[T]) -> Self {
        Self { name, dtype, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values).to_vec().into() }
    }

    /// A copy, as a file's bytes need not be aligned.
    pub fn values<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.bytes)
    }
}
