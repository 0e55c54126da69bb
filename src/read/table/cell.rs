//! One cell of a table, and the number that it spells in either convention.

use std::ops::RangeInclusive;

const MISSING: [&str; 13] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "inf", "infinity", "-", "?", "."];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// Apart from a point or a comma.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];
/// The forms of ASCII's characters that East Asian keyboards type.
const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Missing,
    Text,
    /// With its decimal mark, if it shows which is in use.
    Number(f64, Option<char>),
    /// Such as "1,234": its value with a decimal point, and with a decimal comma.
    Either(f64, f64),
}

fn narrowed(letter: char) -> char {
    if FULL_WIDTH.contains(&letter) { char::from(b'!' + (letter as u32 - '！' as u32) as u8) } else { letter }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number without a sign, whose whole part may be in groups of three digits.
fn with_mark(text: &str, mark: char) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split(|letter| matches!(letter, '.' | ',') || GROUP_MARKS.contains(&letter)).collect();
    let is_well_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            // India groups by twos before the last three.
            let is_middle = |group: &&str| group.len() == 3 || (group.len() == 2 && whole.contains(','));
            (1..=3).contains(&first.len()) && !first.starts_with('0') && middle.iter().all(is_middle) && last.len() == 3
        }
        _ => !(whole.is_empty() && fraction.is_empty()),
    };
    let is_number = is_well_grouped && groups.iter().all(|group| is_digits(group)) && is_digits(fraction);
    (is_number && !digits.ends_with(',')).then(|| format!("0{}.{fraction}e{exponent}", groups.concat()).parse().ok())?
}

/// Takes off what a spreadsheet puts round a number, and gives the factor that it stands for.
fn unwrapped(text: &str) -> (&str, f64) {
    fn bare(text: &str) -> &str {
        text.trim_matches(|letter: char| letter.is_whitespace() || CURRENCIES.contains(&letter))
    }
    let text = bare(text.strip_prefix('\'').unwrap_or(text));
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (text, sign) = match bracketed.or(text.strip_prefix(['-', '−', '–'])).or(text.strip_suffix('-')) {
        Some(rest) => (rest, -1.0),
        None => (text.strip_prefix('+').unwrap_or(text), 1.0),
    };
    text.strip_suffix('%').map_or((bare(text), sign), |rest| (bare(rest), sign / 100.0))
}

impl Cell {
    /// With a `mark`, numbers in the other convention are text.
    pub fn of(text: &str, mark: Option<char>) -> Self {
        if text.contains(|letter| FULL_WIDTH.contains(&letter)) {
            return Self::of(&text.chars().map(narrowed).collect::<String>(), mark);
        }
        let (digits, factor) = unwrapped(text);
        let read = |own: char| mark.is_none_or(|mark| mark == own).then(|| with_mark(digits, own)).flatten();
        match [read('.'), read(',')].map(|value| Some(value? * factor)) {
            [Some(point), Some(comma)] if point == comma => Self::Number(point, None),
            [Some(point), Some(comma)] => Self::Either(point, comma),
            [Some(point), None] => Self::Number(point, Some('.')),
            [None, Some(comma)] => Self::Number(comma, Some(',')),
            _ if MISSING.iter().any(|word| word.eq_ignore_ascii_case(digits)) => Self::Missing,
            // A spreadsheet's errors, such as #DIV/0!
            _ if digits.starts_with('#') && digits.ends_with(['!', '?']) => Self::Missing,
            _ => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(..) | Self::Either(..))
    }
}
