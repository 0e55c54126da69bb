//! What was read, and what was left out.

use std::fmt::{self, Display};

use serde::Serialize;

use super::options::ReadAs;
use crate::data::{Samples, Values};

/// How many of the things left out for one reason are named in a report, and how many when it is printed.
const MOST_NAMED: usize = 1000;
const MOST_PRINTED: usize = 10;
pub(super) const MOST_NAME_LENGTH: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReadReport {
    pub kind: ReadAs,
    /// What was read, in a sentence.
    pub summary: String,
    /// How many files the samples came from.
    pub files: usize,
    /// A table's columns.
    pub columns: Vec<Column>,
    /// The position among `columns` of each of the points' coordinates.
    pub chosen: Vec<usize>,
    pub left_out: Vec<LeftOut>,
    /// What was changed or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Column {
    pub name: String,
    pub is_named: bool,
    pub is_numeric: bool,
}

/// The files, rows or lines that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LeftOut {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "\"file\" | \"row\""))]
    pub unit: &'static str,
    pub reason: String,
    pub count: usize,
    /// The first of them.
    pub names: Vec<String>,
}

pub(super) fn with_commas(count: usize) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Such as "1 row" and "60,000 images".
pub(super) fn counted(count: usize, unit: &str) -> String {
    format!("{} {unit}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

/// Text from a file, made fit for a message: short, and with nothing that a terminal would obey.
pub(super) fn printable(text: &str, most: usize) -> String {
    let shown = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    if text.chars().count() > most { shown.take(most - 1).chain(['…']).collect() } else { shown.collect() }
}

impl ReadReport {
    pub(super) fn summarize(&mut self, Samples { shape, values }: &Samples) {
        let samples = match (values, &shape[..]) {
            (Values::Text { alphabet, .. }, &[count, length]) => {
                let (length, symbols) = (counted(length, "character"), alphabet.chars().count());
                format!("{} of up to {length}, in an alphabet of {symbols},", counted(count, "line"))
            }
            (_, &[count, height, width, channels]) => {
                let unit = if channels == 1 { "grey image" } else { "colour image" };
                format!("{} of {height}×{width}", counted(count, unit))
            }
            _ => format!("{} in {}", counted(shape[0], "point"), counted(shape[1], "dimension")),
        };
        self.summary = format!("{samples} from {}.", counted(self.files, "file"));
    }

    /// The names of the samples' coordinates, if a table gave them any.
    pub fn chosen_columns(&self) -> Vec<String> {
        let chosen = self.chosen.iter().map(|&at| &self.columns[at]);
        if chosen.clone().any(|column| column.is_named) {
            chosen.map(|column| column.name.clone()).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn leave_out(&mut self, unit: &'static str, reason: &str, name: impl FnOnce() -> String) {
        let known = self.left_out.iter().position(|group| group.unit == unit && group.reason == reason);
        let at = known.unwrap_or_else(|| {
            self.left_out.push(LeftOut { unit, reason: reason.into(), count: 0, names: Vec::new() });
            self.left_out.len() - 1
        });
        let group = &mut self.left_out[at];
        group.count += 1;
        if group.names.len() < MOST_NAMED {
            group.names.push(name());
        }
    }

    pub(super) fn pass_over(&mut self, file: &str, reason: &str) {
        self.leave_out("file", reason, || printable(file, MOST_NAME_LENGTH));
    }

    pub(super) fn note(&mut self, note: String) {
        if self.notes.len() < MOST_PRINTED && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = self.names[..self.names.len().min(MOST_PRINTED)].join(", ");
        let more = if self.count > MOST_PRINTED { ", …" } else { "" };
        write!(out, "{} ({}): {names}{more}", counted(self.count, self.unit), self.reason)
    }
}

impl Display for ReadReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.summary)?;
        if let names @ [_, ..] = &self.chosen_columns()[..] {
            write!(out, "\nColumns: {}", printable(&names.join(", "), 200))?;
        }
        self.notes.iter().try_for_each(|note| write!(out, "\n{note}"))?;
        self.left_out.iter().try_for_each(|group| write!(out, "\nLeft out {group}"))
    }
}
