//! Tells the columns of numbers that are coordinates from those that number or label the rows.

use std::collections::HashSet;

use super::cell::Cell;
use super::dialect::Row;

const INDEX_NAMES: [&str; 10] = ["", "#", "id", "idx", "index", "no", "no.", "nr", "row", "unnamed: 0"];
const LABEL_NAMES: [&str; 9] =
    ["label", "labels", "class", "target", "category", "cluster", "group", "species", "digit"];
const DATE_NAMES: [&str; 3] = ["date", "datum", "timestamp"];
const COORDINATE_NAMES: [&str; 7] = ["x", "y", "z", "t", "a", "x0", "x1"];

fn whole_number(row: &Row, column: usize) -> Option<i64> {
    match row.cell(column) {
        Cell::Number(value, _) | Cell::Either(value, _) if value.fract() == 0.0 => Some(value as i64),
        _ => None,
    }
}

/// Why a column of numbers is not taken for a coordinate. `others` is how many more there are.
pub fn why_unusual(name: Option<&str>, at: usize, rows: &[&Row], others: usize) -> Option<&'static str> {
    let wholes: Option<Vec<i64>> =
        rows.iter().filter(|row| row.cell(at).is_number()).map(|row| whole_number(row, at)).collect();
    if 2 * rows.iter().filter(|row| row.cell(at).is_number()).count() < rows.len() {
        return Some("is mostly empty");
    }
    let (wholes, name) = (wholes?, name.map(str::to_lowercase));
    let is_named = |names: &[&str]| name.as_ref().is_some_and(|name| names.contains(&&**name));
    let counts_up =
        wholes.len() > 2 && wholes[0] <= 1 && wholes.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    let is_among_fractions = || {
        let has_fraction =
            |other: usize| rows.iter().any(|row| row.cell(other).is_number() && whole_number(row, other).is_none());
        (0..rows[0].cells.len()).filter(|&other| has_fraction(other)).take(2).count() == 2
    };
    let kinds = wholes.iter().collect::<HashSet<_>>().len();
    let is_at_an_end = at == 0 || at + 1 == rows[0].cells.len();
    let is_index = at == 0 && counts_up && others > 1 && !is_named(&COORDINATE_NAMES);
    if (is_named(&INDEX_NAMES) && (at == 0 || !is_named(&[""])))
        || (is_index && (wholes.len() > 4 || is_among_fractions()))
    {
        Some("is an index")
    } else if is_named(&LABEL_NAMES)
        || (name.is_none()
            && is_at_an_end
            && (2..=10).contains(&kinds)
            && wholes.len() >= 4 * kinds
            && is_among_fractions())
    {
        Some("holds labels")
    } else if is_named(&DATE_NAMES) {
        Some("holds dates")
    } else {
        None
    }
}
