//! How a table's lines split into cells, judged from its first rows.

use std::collections::BTreeMap;
use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cell::Cell;
use crate::data::MOST_SAMPLE_SIZE;
use crate::read::report::printable;

const SAMPLED_ROWS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub struct Delimiter(pub u8);

impl Delimiter {
    /// Any run of spaces and tabs.
    pub const SPACE: Self = Self(b' ');
    pub const COMMA: Self = Self(b',');
    pub const SEMICOLON: Self = Self(b';');
    /// For one column. Text never holds this byte.
    const NONE: Self = Self(0);

    pub fn reader<R: Read>(self, text: R) -> Reader<R> {
        ReaderBuilder::new().delimiter(self.0).has_headers(false).flexible(true).from_reader(text)
    }

    /// Trimmed, also of the quotes that `csv` leaves when a space comes before them.
    pub fn cells(self, record: &StringRecord) -> impl Iterator<Item = &str> {
        let is_space = self == Self::SPACE;
        let cells = record.iter().flat_map(move |field| field.splitn(if is_space { usize::MAX } else { 1 }, '\t'));
        let cells = cells.map(|cell| {
            cell.trim_matches(|letter: char| letter.is_whitespace() || "\"\u{1a}\u{feff}".contains(letter))
        });
        cells.filter(move |cell| !(is_space && cell.is_empty()))
    }
}

pub struct Row {
    /// The line that it ends on, from 1.
    pub line: u64,
    pub texts: Vec<String>,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_number())
    }

    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).copied().unwrap_or(Cell::Missing)
    }

    pub fn text(&self, column: usize) -> &str {
        self.texts.get(column).map_or("", String::as_str)
    }
}

/// The first rows that are not blank.
pub struct Sample {
    pub delimiter: Delimiter,
    pub rows: Vec<Row>,
    /// The commonest number of cells among rows with numbers.
    pub width: usize,
}

impl Sample {
    fn split(head: &str, delimiter: Delimiter, mark: Option<char>) -> Self {
        let (mut reader, mut record, mut rows) = (delimiter.reader(head.as_bytes()), StringRecord::new(), Vec::new());
        while rows.len() < SAMPLED_ROWS && reader.read_record(&mut record).unwrap_or(false) {
            let texts: Vec<String> = delimiter.cells(&record).take(MOST_SAMPLE_SIZE + 1).map(String::from).collect();
            if texts.iter().any(|text| !text.is_empty()) {
                let cells = texts.iter().map(|text| Cell::of(text, mark)).collect();
                rows.push(Row { line: reader.position().line() - 1, texts, cells });
            }
        }
        let mut widths = BTreeMap::new();
        rows.iter().filter(|row| row.has_number()).for_each(|row| *widths.entry(row.cells.len()).or_insert(0) += 1);
        let width = widths.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width);
        Self { delimiter, rows, width }
    }

    /// The rows of the commonest width that have numbers.
    pub fn body(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.cells.len() == self.width && row.has_number())
    }

    /// The right delimiter is the one that makes numbers of the most digits.
    fn digits(&self) -> usize {
        let cells = self.body().flat_map(|row| row.texts.iter().zip(&row.cells));
        let numbers = cells.filter(|(_, cell)| cell.is_number());
        numbers.map(|(text, _)| text.bytes().filter(u8::is_ascii_digit).count()).sum()
    }

    /// Lines such as "1,5" are two whole numbers or one with a decimal comma. This one column is right if it is true.
    fn has_decimal_commas(&self, notes: &mut Vec<String>) -> Result<bool, String> {
        let first = self.rows.iter().position(Row::has_number).unwrap_or(self.rows.len());
        let (above, lines) = self.rows.split_at(first);
        let is_either = |row: &Row| row.has_number() && !row.text(0).contains('.');
        let name = above.last().map(|row| row.text(0));
        let Some(example) = lines.iter().find(|row| row.text(0).contains(',')) else { return Ok(false) };
        if !lines.iter().all(is_either) || name.is_some_and(|name| name.contains(',')) {
            return Ok(false);
        }
        // Nobody writes a whole number as "05" or "-0", or leaves out the second of a pair.
        let is_telling = |text: &str| match text.split_once(',') {
            Some((whole, fraction)) => whole == "-0" || (fraction.len() > 1 && fraction.starts_with('0')),
            None => true,
        };
        let example = format!("\"{}\" on line {}", printable(example.text(0), 40), example.line);
        match (name.is_some(), lines.iter().any(|row| is_telling(row.text(0)))) {
            (true, true) => Ok(true),
            (false, false) => {
                notes.push(format!("Took {example} as two numbers. If it is one, set decimal to \",\"."));
                Ok(false)
            }
            _ => Err(format!(
                "is ambiguous: {example} may be two numbers or one with a decimal comma. {}",
                super::SET_DECIMAL
            )),
        }
    }

    /// `head` is whole lines. An error is a reason.
    pub fn of(head: &str, mark: Option<char>, notes: &mut Vec<String>) -> Result<Self, String> {
        let split = |delimiter: Delimiter| Self::split(head, delimiter, mark);
        let delimiters = [Delimiter(b'\t'), Delimiter::SEMICOLON, Delimiter(b'|'), Delimiter::COMMA, Delimiter::SPACE];
        let mut samples: Vec<Self> =
            delimiters.into_iter().filter(|delimiter| head.contains(char::from(delimiter.0))).map(split).collect();
        samples.retain(|sample| sample.width > 1);
        // Spaces are also found inside labels and numbers, so against another delimiter they must explain every cell.
        let is_doubtful = |sample: &Self| sample.body().any(|row| row.cells.contains(&Cell::Text));
        let best = samples.iter().map(|sample| sample.body().count()).max().unwrap_or(0);
        if samples.iter().any(|sample| sample.delimiter != Delimiter::SPACE && 2 * sample.body().count() > best) {
            samples.retain(|sample| sample.delimiter != Delimiter::SPACE || !is_doubtful(sample));
        }
        let single = split(Delimiter::NONE);
        Ok(match samples.into_iter().rev().max_by_key(Self::digits) {
            Some(best) if 2 * best.body().count() < single.body().count() => single,
            Some(best) if best.delimiter == Delimiter::COMMA && best.width == 2 => match mark {
                Some(',') if 2 * single.body().count() > best.body().count() => single,
                None if single.has_decimal_commas(notes)? => single,
                _ => best,
            },
            best => best.unwrap_or(single),
        })
    }
}
