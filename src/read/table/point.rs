//! One row of a table as a point.

use super::cell::Cell;
use super::dialect::Delimiter;
use super::layout::Layout;

const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];

/// Why a row gives no point.
pub enum Flaw {
    LeftOut(&'static str),
    /// The cell at this position may be either of two numbers.
    Ambiguous(usize),
}

impl Layout {
    /// Replaces `point` by the numbers in the `chosen` cells.
    pub fn read_point(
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
            let is_doubtful = self.marks[at].is_none() && self.delimiter == Delimiter::SEMICOLON;
            // Most cells are plain numbers, which need no closer look.
            let plain = match self.marks[at] == Some(',') {
                is_comma if (is_comma || is_doubtful) && text.contains('.') => None,
                true => text.replace(',', ".").parse().ok(),
                false => text.parse().ok(),
            };
            let cell = plain.map_or_else(|| Cell::of(text, mark), |value| Cell::Number(value, None));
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
    pub fn has_swallowed_rows(&self, cell: &str) -> bool {
        let is_row = |line: &str| {
            let cells = line.split(char::from(self.delimiter.0)).filter(|cell| Cell::of(cell, None).is_number());
            cells.count() >= self.usual.len()
        };
        cell.contains('\n') && cell.lines().skip(1).any(is_row)
    }
}
