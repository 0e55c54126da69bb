//! Ctrl-C, SIGTERM and a closed terminal ask for a clean stop.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use saddle_gan::error::{Error, Result};

/// A scheduler may signal both a process and its group, which is still one request.
const GRACE: Duration = Duration::from_secs(2);

static FIRST: OnceLock<Instant> = OnceLock::new();

/// A second request, for when the stop hangs, ends the process at once.
pub fn listen() -> Result<()> {
    let on_signal = || {
        if FIRST.get_or_init(Instant::now).elapsed() > GRACE {
            std::process::exit(crate::INTERRUPTED.into());
        }
    };
    ctrlc::set_handler(on_signal).map_err(|error| Error::invalid("Ctrl-C", error))
}

pub fn has_come() -> bool {
    FIRST.get().is_some()
}
