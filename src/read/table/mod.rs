//! Tables of points, as people and programs save them.

mod cell;
mod dialect;
mod layout;
mod names;
mod point;
mod roles;

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::StringRecord;
use layout::{Layout, NO_NUMBERS};
use point::Flaw;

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
    let count = |class: fn(char) -> bool| table.head.matches(class).count();
    Ok(match table.layout(job) {
        _ if job.options.columns.is_some() => true,
        Ok(layout) => layout.is_mostly_numbers,
        // Numbers that cannot be read as a table are better refused than learnt as words.
        Err(reason) => reason != NO_NUMBERS && 2 * count(char::is_numeric) > count(char::is_alphabetic),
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
