//! Where a table's rows start, and what its columns are.

use super::cell::Cell;
use super::dialect::{Delimiter, Row, Sample};
use super::names::{columns_of, find_header, is_numbered, names_of};
use super::roles::why_unusual;
use crate::data::MOST_SAMPLE_SIZE;
use crate::read::options::ReadSettings;
use crate::read::report::{Column, counted};

pub const NO_NUMBERS: &str = "has no rows of numbers. If it is lines of text, set kind to text";

pub struct Layout {
    pub delimiter: Delimiter,
    /// The line of the names, or 0.
    pub header_line: u64,
    /// Rows that end before this line are above the table.
    pub first_line: u64,
    pub columns: Vec<Column>,
    /// The columns that are taken unless others are asked for.
    pub usual: Vec<usize>,
    /// Each column's decimal mark, if anything shows it.
    pub marks: Vec<Option<char>>,
    /// Whether it is numbers enough to be taken for a table without being named as one.
    pub is_mostly_numbers: bool,
    pub notes: Vec<String>,
}

/// The mark that more of these cells show.
fn mark_of(cells: impl Iterator<Item = Cell> + Clone) -> Option<char> {
    let count =
        |mark: char| cells.clone().filter(|cell| matches!(cell, Cell::Number(_, own) if *own == Some(mark))).count();
    let (points, commas) = (count('.'), count(','));
    (points != commas).then_some(if points > commas { '.' } else { ',' })
}

/// Refuses rows whose cells cannot be matched to columns.
fn check_widths(sample: &Sample, above: &[Row], header: Option<&Row>, options: &ReadSettings) -> Result<(), String> {
    let below = sample.rows[above.len()..].iter().filter(|row| row.has_number());
    let first = &sample.rows[above.len()];
    let is_whole = |row: &Row| row.texts.iter().all(|text| !text.contains('.')) && !row.cells.contains(&Cell::Text);
    let names = above.last().filter(|row| !row.has_number());
    let names = names.map_or(0, |row| row.texts.iter().filter(|text| !text.is_empty()).count());
    let has_split_numbers = sample.delimiter == Delimiter::COMMA
        && options.decimal != Some('.')
        && (2..sample.width).contains(&names)
        && (header.is_none() || below.clone().any(|row| row.cells.len() != sample.width))
        && below.clone().all(|row| is_whole(row) && row.cells.len() <= 2 * names);
    if has_split_numbers {
        return Err(format!(
            "is ambiguous: it has {names} names, but {} cells on line {}, as if commas were both its separator and its \
             decimal mark. Save it with semicolons or decimal points",
            first.cells.len(),
            first.line
        ));
    }
    let numbers = above.iter().filter(|row| row.has_number() && !row.cells.contains(&Cell::Text)).chain(below);
    let is_odd = |row: &&Row| row.cells.len() != sample.width;
    match numbers.clone().find(is_odd) {
        Some(odd) if header.is_none() && 2 * numbers.clone().filter(is_odd).count() >= numbers.count() => Err(format!(
            "has rows of different lengths, such as {} cells on line {} and {} on line {}",
            first.cells.len(),
            first.line,
            odd.cells.len(),
            odd.line
        )),
        _ => Ok(()),
    }
}

impl Layout {
    /// `head` is the first whole lines. An error is a reason.
    pub fn of(head: &str, options: &ReadSettings) -> Result<Self, String> {
        let mut notes = Vec::new();
        let sample = Sample::of(head, options.decimal, &mut notes)?;
        if sample.width > MOST_SAMPLE_SIZE {
            return Err(format!("has more than {}, the limit", counted(MOST_SAMPLE_SIZE, "column")));
        }
        let is_numeric = |&at: &usize| {
            let numbers = sample.body().filter(|row| row.cell(at).is_number()).count();
            numbers > 0 && numbers >= sample.body().filter(|row| row.cell(at) == Cell::Text).count()
        };
        let numeric: Vec<usize> = (0..sample.width).filter(is_numeric).collect();
        let is_data = |row: &Row| {
            let numbers = numeric.iter().filter(|&&at| row.cell(at).is_number()).count();
            row.cells.len() == sample.width
                && 2 * numbers > numeric.len()
                && numeric.iter().all(|&at| row.cell(at) != Cell::Text)
        };
        let first = sample.rows.iter().position(is_data).or(sample.rows.iter().position(Row::has_number));
        let mut first = first.filter(|_| !numeric.is_empty()).ok_or(NO_NUMBERS)?;

        let rows_from =
            |first: usize| -> Vec<&Row> { sample.rows[first..].iter().filter(|row| row.has_number()).collect() };
        let mut header = find_header(&sample.rows[..first], &numeric, sample.width);
        let is_first_named = header.is_none()
            && sample.rows[first + 1..].iter().any(Row::has_number)
            && options.header.unwrap_or_else(|| is_numbered(&sample.rows[first], &rows_from(first + 1), &numeric));
        if is_first_named {
            notes.push(format!("Took the numbers on line {} as names.", sample.rows[first].line));
            (header, first) = (Some(first), first + 1);
        }
        let header = header.filter(|_| options.header != Some(false)).map(|at| &sample.rows[at]);
        check_widths(&sample, &sample.rows[..first], header, options)?;

        let (rows, names) = (rows_from(first), header.map(|header| names_of(header, &sample)));
        let width = sample.width.max(names.as_ref().map_or(0, Vec::len));
        let columns = columns_of(names.as_deref().unwrap_or_default(), width, &numeric);
        let name = |at: usize| names.as_ref().map(|names| names.get(at).map_or("", String::as_str));
        let reasons: Vec<_> = numeric.iter().map(|&at| why_unusual(name(at), at, &rows, numeric.len() - 1)).collect();
        let mut usual = numeric.clone();
        if reasons.contains(&None) && options.columns.is_none() {
            usual = numeric.iter().zip(&reasons).filter(|(_, reason)| reason.is_none()).map(|(&at, _)| at).collect();
            let unusual = numeric.iter().zip(reasons).filter_map(|(&at, reason)| Some((&columns[at].name, reason?)));
            notes.extend(unusual.map(|(name, reason)| format!("Did not take \"{name}\", which {reason}.")));
        }
        let has_text = |at: usize| rows.iter().any(|row| row.cell(at) == Cell::Text);
        let worded = columns.iter().zip(0..).filter(|&(column, at)| !column.is_numeric && has_text(at));
        notes.extend(worded.map(|(column, _)| format!("Did not take \"{}\", which holds text.", column.name)));
        let shared_mark = options.decimal.or(mark_of(rows.iter().flat_map(|row| row.cells.iter().copied())));
        let marks = (0..width).map(|at| mark_of(rows.iter().map(|row| row.cell(at))).or(shared_mark)).collect();
        let filled = (0..sample.width).filter(|&at| rows.iter().any(|row| !row.text(at).is_empty())).count();
        Ok(Self {
            delimiter: sample.delimiter,
            header_line: header.map_or(0, |header| header.line),
            first_line: header.map_or(sample.rows[first].line, |header| header.line + 1),
            is_mostly_numbers: 2 * numeric.len() > filled && 2 * sample.body().count() >= sample.rows.len(),
            columns,
            usual,
            marks,
            notes,
        })
    }
}
