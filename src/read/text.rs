//! Text, with each line a sample.

use std::cmp::Reverse;

use super::files::{Decoded, Entry, Platform};
use super::quota::{Quota, Refusal};
use super::report::counted;
use super::{Job, Kind};
use crate::data::{MOST_SYMBOLS, Samples, Values};

/// The length of the FOGAN paper's lines.
const USUAL_LENGTH: usize = 32;
const PADDING: char = ' ';
/// Stands for the characters that are too rare for the alphabet.
const UNKNOWN: char = '\u{FFFD}';
/// How much of a line is held while its end is looked for. It is more than any sample.
const HELD_BYTES: usize = 4096;

/// What a first pass finds.
#[derive(Default)]
struct Survey {
    lines: usize,
    longest: usize,
    cut: usize,
    /// Indexed by character.
    frequencies: Vec<u32>,
}

/// Gives `take` each line that is not blank, up to the limit. Returns how many were blank, and the files with lines.
async fn each_line(
    job: &Job<'_, impl Platform>,
    entries: &[Entry],
    quota: Quota,
    mut take: impl FnMut(&str),
) -> Result<(usize, usize), Refusal> {
    let (mut count, mut blank, mut files) = (0, 0, 0);
    for entry in entries {
        let (mut decoded, mut text, before) = (Decoded::open(job.input, entry).await?, String::new(), count);
        while !decoded.has_ended && count < job.most_samples() {
            text += &decoded.next().await?;
            if decoded.has_errors {
                return Err(entry.fault("is not UTF-8: save it with that encoding").into());
            }
            if count == 0 {
                quota.check_text(&job.source, decoded.bytes_of(entries), job.options.limit)?;
            }
            let whole = text.rfind('\n').map_or(0, |end| end + 1);
            for line in text[..whole].split_terminator('\n') {
                match line.trim_end_matches(|letter: char| letter.is_whitespace() || letter.is_control()) {
                    _ if count == job.most_samples() => break,
                    "" => blank += 1,
                    line => {
                        take(line);
                        count += 1;
                    }
                }
            }
            quota.check(&job.source, count.min(quota.fits + 1))?;
            text.drain(..whole);
            text.truncate((0..=HELD_BYTES).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0));
        }
        files += usize::from(count > before);
        if count == job.most_samples() {
            break;
        }
    }
    Ok((blank, files))
}

impl Survey {
    fn add(&mut self, line: &str, most_length: usize) {
        let (mut letters, mut length) = (line.chars(), 0);
        for letter in letters.by_ref().take(most_length) {
            self.frequencies.resize(self.frequencies.len().max(letter as usize + 1), 0);
            self.frequencies[letter as usize] += 1;
            length += 1;
        }
        self.lines += 1;
        self.longest = self.longest.max(length);
        self.cut += usize::from(letters.next().is_some());
    }

    /// Padding first and then the commonest characters, with the number of those that found no room.
    fn alphabet(&self) -> (Vec<char>, usize) {
        let found = (0..self.frequencies.len()).filter(|&code| self.frequencies[code] > 0);
        let mut alphabet: Vec<char> = found.filter_map(|code| char::from_u32(code as u32)).collect();
        alphabet.retain(|&letter| letter != PADDING);
        alphabet.sort_by_key(|&letter| Reverse(self.frequencies[letter as usize]));
        alphabet.insert(0, PADDING);
        if alphabet.len() == 1 || alphabet.len() > MOST_SYMBOLS {
            alphabet.retain(|&letter| letter != UNKNOWN);
            let rare = alphabet.len().saturating_sub(MOST_SYMBOLS - 1);
            alphabet.truncate(MOST_SYMBOLS - 1);
            alphabet.push(UNKNOWN);
            return (alphabet, rare);
        }
        (alphabet, 0)
    }
}

pub async fn read(job: &mut Job<'_, impl Platform>, entries: &[Entry]) -> Result<Samples, Refusal> {
    let most_length = job.options.length.unwrap_or(USUAL_LENGTH);
    let (quota, mut survey) = (Quota::new(most_length, "line"), Survey::default());
    job.input.expect(entries, 2);
    let (blank, files) = each_line(job, entries, quota, |line| survey.add(line, most_length)).await?;
    if survey.lines == 0 {
        return Err(job.nothing_read("lines"));
    }

    let (length, (alphabet, rare)) = (job.options.length.unwrap_or(survey.longest), survey.alphabet());
    let mut ids = vec![(alphabet.len() - 1) as u8; survey.frequencies.len().max(UNKNOWN as usize + 1)];
    for (id, &letter) in alphabet.iter().enumerate() {
        ids[letter as usize] = id as u8;
    }
    let mut tokens = Vec::with_capacity(survey.lines * length);
    let add = |line: &str| {
        let end = tokens.len() + length;
        tokens.extend(line.chars().take(length).map(|letter| ids.get(letter as usize).copied().unwrap_or(0)));
        tokens.resize(end, 0);
    };
    each_line(job, entries, quota, add).await?;

    (job.report.kind, job.report.files) = (Kind::Text, files);
    if survey.cut > 0 {
        job.report.note(format!("Cut {} to {}.", counted(survey.cut, "line"), counted(length, "character")));
    }
    if rare > 0 {
        job.report.note(format!("Replaced {} by {UNKNOWN}.", counted(rare, "rare character")));
    }
    if blank > 0 {
        job.report.note(format!("Skipped {}.", counted(blank, "blank line")));
    }
    let shape = vec![tokens.len() / length, length];
    Ok(Samples { shape, values: Values::Text { tokens, alphabet: alphabet.into_iter().collect() } })
}
