//! Tables of points, as people and programs save them.

mod cell;
mod dialect;
mod layout;

use std::collections::VecDeque;
use std::io::{self, Read};

use cell::Cell;
use csv::StringRecord;
use dialect::Delimiter;
use layout::Layout;

use super::Job;
use super::files::{Decoded, Entry, Platform};
use super::points::{Points, find_columns};
use super::quota::Refusal;
use super::report::printable;
use crate::data::Samples;
use crate::error::Error;

const MOST_ROW_BYTES: usize = 2 << 20;
/// Rows that a layout is judged from, at the least, if they fit in `MOST_ROW_BYTES`.
const HEAD_LINES: usize = 8;
const SET_DECIMAL: &str = "Set decimal to \".\" or \",\"";
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];

/// Text that `csv` has yet to read. It is kept a whole row ahead, so only a row that is too long empties it early.
struct Ahead {
    bytes: VecDeque<u8>,
    is_last: bool,
}

impl Read for Ahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.is_empty() && !self.is_last {
            Err(io::ErrorKind::InvalidData.into())
        } else {
            self.bytes.read(buffer)
        }
    }
}

/// A file whose first lines have been read.
struct Table<'a, P> {
    decoded: Decoded<'a, P>,
    head: String,
}

/// Why a row gives no point.
enum Flaw {
    LeftOut(&'static str),
    Ambiguous(usize),
}

impl Layout {
    /// Replaces `point` by the numbers in the `chosen` cells.
    fn read_point(
        &self,
        cells: &[&str],
        chosen: &[usize],
        mark: Option<char>,
        point: &mut Vec<f32>,
    ) -> Result<(), Flaw> {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            return Err(Flaw::LeftOut("has more cells than the table has columns"));
        }
        let label = cells.iter().find(|cell| !cell.is_empty()).map_or("", |cell| cell.trim_end_matches(':'));
        if TOTALS.iter().any(|word| word.eq_ignore_ascii_case(label)) {
            return Err(Flaw::LeftOut("is a total"));
        }
        point.clear();
        for &at in chosen {
            let text = cells.get(at).copied().unwrap_or_default();
            let plain = if self.marks[at] == Some(',') && text.contains('.') { None } else { text.parse().ok() };
            let is_doubtful = self.marks[at].is_none() && self.delimiter == Delimiter::SEMICOLON;
            let cell =
                plain.filter(|_| !is_doubtful).map_or_else(|| Cell::of(text, mark), |value| Cell::Number(value, None));
            let value = match (cell, self.marks[at]) {
                (Cell::Number(value, _), _)
                | (Cell::Either(value, _), Some('.'))
                | (Cell::Either(_, value), Some(_)) => value,
                // Where semicolons part the cells, it is because commas are decimal marks.
                (Cell::Either(_, value), None) if is_doubtful && text.contains(',') => value,
                (Cell::Either(value, _), None) if !is_doubtful && text.contains('.') => value,
                (Cell::Either(..), None) => return Err(Flaw::Ambiguous(at)),
                (Cell::Missing, _) => f64::NAN,
                (Cell::Text, _) => return Err(Flaw::LeftOut("has text where a number should be")),
            };
            if !(value as f32).is_finite() {
                return Err(Flaw::LeftOut("has a missing or infinite value"));
            }
            point.push(value as f32);
        }
        Ok(())
    }

    /// A quote that is never closed makes one cell of the rows after it.
    fn has_swallowed_rows(&self, cell: &str) -> bool {
        let is_row = |line: &str| {
            let cells = line.split(char::from(self.delimiter.0)).filter(|cell| Cell::of(cell, None).is_number());
            cells.count() >= self.usual.len()
        };
        cell.contains('\n') && cell.lines().skip(1).any(is_row)
    }
}

impl<'a, P: Platform> Table<'a, P> {
    async fn open(job: &Job<'a, P>, entry: &'a Entry) -> Result<Self, Error> {
        let (mut decoded, mut head) = (Decoded::open(job.input, entry).await?, String::new());
        while !decoded.has_ended
            && head.len() < MOST_ROW_BYTES
            && head.lines().filter(|line| !line.is_empty()).nth(HEAD_LINES).is_none()
        {
            head += &decoded.next().await?;
        }
        Ok(Self { decoded, head })
    }

    fn layout(&self, job: &Job<'a, P>) -> Result<Layout, String> {
        let whole = self.head.rfind('\n').ok_or(format!("has a line longer than {} MiB", MOST_ROW_BYTES >> 20))?;
        Layout::of(&self.head[..=whole], job.options)
    }

    async fn read(
        mut self,
        job: &mut Job<'a, P>,
        layout: &Layout,
        chosen: &[usize],
        points: &mut Points,
        is_alone: bool,
    ) -> Result<(), Refusal> {
        let entry = self.decoded.stream.entry;
        let ahead = Ahead { bytes: self.head.into_bytes().into(), is_last: self.decoded.has_ended };
        let (mut reader, mut record, mut point) = (layout.delimiter.reader(ahead), StringRecord::new(), Vec::new());
        while points.count() < job.most_samples() {
            let (start, ahead) = (reader.position().line(), reader.get_mut());
            while !ahead.is_last && ahead.bytes.len() < MOST_ROW_BYTES {
                ahead.bytes.extend(self.decoded.next().await?.as_bytes());
                ahead.is_last = self.decoded.has_ended;
            }
            let too_long = |_| {
                entry.fault(format!(
                    "has a row longer than {} MiB, or an unclosed quote, at line {start}",
                    MOST_ROW_BYTES >> 20
                ))
            };
            if !reader.read_record(&mut record).map_err(too_long)? {
                break;
            }
            let (line, cells): (_, Vec<&str>) =
                (reader.position().line() - 1, layout.delimiter.cells(&record).collect());
            if line > start && record.iter().any(|cell| layout.has_swallowed_rows(cell)) {
                return Err(entry.fault(format!("has a quote on line {start} that is not closed")).into());
            }
            if line == layout.header_line || cells.iter().all(|cell| cell.is_empty()) {
                continue;
            }
            let read = match line < layout.first_line {
                true => Err(Flaw::LeftOut("is above the table")),
                false => layout.read_point(&cells, chosen, job.options.decimal, &mut point),
            };
            match read {
                Ok(()) => points.push(&job.source, &point)?,
                Err(Flaw::LeftOut(reason)) => job.report.leave_out("row", reason, || match is_alone {
                    true => format!("line {line}"),
                    false => format!("{} line {line}", entry.shown_name()),
                }),
                Err(Flaw::Ambiguous(at)) => {
                    let cell = printable(cells[at], 40);
                    let doubt =
                        format!("in \"{cell}\" on line {line}, the mark may be a decimal one or may part thousands");
                    return Err(entry.fault(format!("is ambiguous: {doubt}. {SET_DECIMAL}")).into());
                }
            }
        }
        Ok(())
    }
}

/// For files whose names do not tell. The largest decides.
pub async fn is_table(job: &Job<'_, impl Platform>, entries: &[Entry]) -> Result<bool, Error> {
    let table = Table::open(job, entries.iter().max_by_key(|entry| entry.size).expect("there are files")).await?;
    let has_letters = || table.head.lines().skip(HEAD_LINES / 4).any(|line| line.contains(char::is_alphabetic));
    Ok(match table.layout(job) {
        _ if job.options.columns.is_some() => true,
        Ok(layout) => layout.is_mostly_numbers,
        // Numbers that cannot be read as a table are better refused than learnt as words.
        Err(_) => table.head.contains(|letter: char| letter.is_ascii_digit()) && !has_letters(),
    })
}

/// A later file's columns that match those chosen from the first: by name if both have names, or else by position.
fn matching<P>(job: &Job<'_, P>, layout: &Layout) -> Option<Vec<usize>> {
    match job.report.chosen_columns() {
        names if !names.is_empty() && layout.header_line > 0 => find_columns(&layout.columns, &names).ok(),
        _ => (layout.columns.len() == job.report.columns.len()).then(|| job.report.chosen.clone()),
    }
}

pub async fn read<'a>(job: &mut Job<'a, impl Platform>, entries: &'a [Entry]) -> Result<Samples, Refusal> {
    let (is_alone, mut gathered) = (entries.len() == 1, None);
    for entry in entries {
        let table = Table::open(job, entry).await?;
        let layout = match table.layout(job) {
            Ok(layout) => layout,
            Err(reason) if is_alone => return Err(entry.fault(reason).into()),
            Err(reason) => {
                job.report.pass_over(&entry.name, &reason);
                continue;
            }
        };
        let (chosen, points) = match &mut gathered {
            Some(points) => (matching(job, &layout), points),
            None => {
                let points = Points::new(job, layout.columns.clone(), layout.usual.clone())?;
                points.quota.check_text(&job.source, table.decoded.bytes_of(entries), job.options.limit)?;
                (Some(points.chosen.clone()), gathered.insert(points))
            }
        };
        let Some(chosen) = chosen else {
            job.report.pass_over(&entry.name, "has other columns than the first table");
            continue;
        };
        layout.notes.iter().for_each(|note| job.report.note(note.clone()));
        table.read(job, &layout, &chosen, points, is_alone).await?;
        job.report.files += 1;
        if points.count() == job.most_samples() {
            break;
        }
    }
    gathered.ok_or_else(|| job.nothing_read("table"))?.finish(job)
}
