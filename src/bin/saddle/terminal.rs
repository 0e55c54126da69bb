//! Results go to standard output and all else to standard error. Neither may end a run by being closed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use saddle_gan::error::{Error, Result};

/// One line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() && letter != '\t' { ' ' } else { letter }).collect()
}

pub fn say(message: impl Display) {
    message.to_string().lines().for_each(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
}

/// A reader that has had enough, such as `head`, is no failure.
pub fn check_output(outcome: io::Result<()>, name: impl Display) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::invalid(name.to_string(), error)),
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Result<()> {
    check_output(io::stdout().write_all(text.as_bytes()), "standard output")
}
