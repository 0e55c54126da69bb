//! Everything that can go wrong, in words for the user.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{field}: {reason}")]
    Invalid { field: String, reason: String },
    #[error("backend: WebGPU is not available: {0}")]
    NoWebGpu(String),
    #[error("the device failed: {0}")]
    Device(String),
    #[error("training diverged: {what} is not finite at step {step}. Try lower rates or another seed")]
    Diverged { what: String, step: u32 },
}

pub type Result<T> = std::result::Result<T, Error>;

/// A message may quote its input, which may be a megabyte long.
fn clipped(mut text: String) -> String {
    const MOST_CHARACTERS: usize = 600;
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}

impl Error {
    pub fn invalid(field: impl Into<String>, reason: impl ToString) -> Self {
        Self::Invalid { field: clipped(field.into()), reason: clipped(reason.to_string()) }
    }

    /// Not a failure of the device, as the same run would meet it again on a new one.
    pub fn out_of_memory() -> Self {
        Self::invalid("memory", "the device has too little for this run. Use a smaller batch or smaller networks")
    }
}
