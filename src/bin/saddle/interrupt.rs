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
    keeping_nohup(|| ctrlc::set_handler(on_signal)).map_err(|error| Error::invalid("Ctrl-C", error))
}

/// Under `nohup` a closed terminal is to be ignored, and ctrlc would handle it all the same.
#[cfg(unix)]
fn keeping_nohup<T>(set_handlers: impl FnOnce() -> T) -> T {
    // SAFETY: to ignore a signal runs no code.
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let (before, outcome) = (ignore_hangup(), set_handlers());
    if before == libc::SIG_IGN {
        ignore_hangup();
    }
    outcome
}

#[cfg(not(unix))]
fn keeping_nohup<T>(set_handlers: impl FnOnce() -> T) -> T {
    set_handlers()
}

pub fn has_come() -> bool {
    FIRST.get().is_some()
}
