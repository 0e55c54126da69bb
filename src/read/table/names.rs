//! Which row of a table names its columns, and what it calls them.

use std::collections::HashSet;

use super::cell::Cell;
use super::dialect::{Row, Sample};
use crate::read::report::{Column, printable};

const MOST_NAME_LENGTH: usize = 100;

/// Names such as 0, 1, 2, which pandas writes, or years.
pub fn is_numbered(first: &Row, below: &[&Row], numeric: &[usize]) -> bool {
    // Unlike "1.0", which is how pandas writes a value.
    let digits = |row: &Row, at: usize| row.text(at).parse::<i64>().ok();
    let named: Vec<usize> = numeric.iter().copied().filter(|&at| at > 0 || !first.text(0).is_empty()).collect();
    let Some(start) = named.first().and_then(|&at| digits(first, at)) else { return false };
    let counts_up = named.iter().zip(0..).all(|(&at, by)| digits(first, at) == start.checked_add(by));
    let is_over_an_index = first.text(0).is_empty() && start == 0;
    let is_over_fractions = (named.len() > 2 || below.len() >= 20)
        && (start == 0 || (1900..2100).contains(&start))
        && below.iter().all(|row| named.iter().all(|&at| digits(row, at).is_none()));
    counts_up && (is_over_an_index || is_over_fractions)
}

/// Among the rows above the first full one, the last that names every column of numbers, or else any of them.
pub fn find_header(above: &[Row], numeric: &[usize], width: usize) -> Option<usize> {
    let names = |row: &Row| numeric.iter().filter(|&&at| row.cell(at) == Cell::Text).count();
    let is_units = |row: &Row| row.texts.iter().all(|text| text.is_empty() || text.starts_with(['(', '[']));
    let filled = |row: &Row| row.texts.iter().filter(|text| !text.is_empty()).count();
    // A spreadsheet pads a title to the table's width, and R gives its column of row names no name.
    let is_candidate = |row: &Row| names(row) > 0 && filled(row) >= width.min(2) && row.cells.len() + 1 >= width;
    let is_beside_index = |row: &Row| row.cells.len() == 2 && width == 2 && row.text(0).is_empty() && names(row) > 0;
    let candidates = above.iter().enumerate().filter(|(_, row)| is_candidate(row) || is_beside_index(row));
    candidates.max_by_key(|(_, row)| (!is_units(row), !row.has_number(), filled(row).min(width))).map(|(at, _)| at)
}

pub fn names_of(header: &Row, sample: &Sample) -> Vec<String> {
    let mut names = header.texts.clone();
    // NumPy writes its header as a comment.
    if names.len() > sample.width && names[0] == "#" {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ") {
        names[0] = name.into();
    }
    let has_row_names = sample.body().all(|row| row.line <= header.line || !row.text(sample.width - 1).is_empty());
    if names.len() + 1 == sample.width && has_row_names {
        names.insert(0, String::new());
    }
    names
}

pub fn columns_of(names: &[String], width: usize, numeric: &[usize]) -> Vec<Column> {
    let mut taken = HashSet::new();
    let column = |at: usize| {
        let mut column = Column { is_numeric: numeric.binary_search(&at).is_ok(), ..Column::unnamed(at) };
        if let Some(name) = names.get(at).filter(|name| !name.is_empty()) {
            (column.name, column.is_named) = (printable(name, MOST_NAME_LENGTH), true);
        }
        while !taken.insert(column.name.clone()) {
            column.name += &format!(" ({})", at + 1);
        }
        column
    };
    (0..width).map(column).collect()
}
