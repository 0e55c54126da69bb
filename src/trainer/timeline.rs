//! Named numbers along a whole run, thinned as it grows.

pub const MOST_NAMES: usize = 64;
const MOST_NAME_LENGTH: usize = 64;

/// Whether a curve or a score could be called this. Such a name needs no quoting anywhere.
pub fn is_plain_name(name: &str) -> bool {
    name.len() <= MOST_NAME_LENGTH && name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
}

pub struct Timeline {
    pub names: Vec<String>,
    /// In order of step. A row has NaN for a name that was not recorded at its step, or ends before it.
    pub rows: Vec<(u32, Vec<f64>)>,
    /// The run is cut into at most this many equal stretches, and each keeps its last row.
    stretches: u32,
}

impl Timeline {
    pub(super) fn new(stretches: u32) -> Self {
        Self { names: Vec::new(), rows: Vec::new(), stretches }
    }

    /// A power of two, so that what is kept depends on the length of the run and not on where it was saved.
    fn stretch_length(&self, steps: u32) -> u32 {
        steps.div_ceil(self.stretches).next_power_of_two()
    }

    pub(super) fn record<'a>(&mut self, step: u32, values: impl IntoIterator<Item = (&'a str, f64)>) {
        let mut row = Vec::with_capacity(self.names.len());
        for (name, value) in values.into_iter().filter(|(_, value)| value.is_finite()) {
            if self.column(name).is_none() && self.names.len() < MOST_NAMES {
                self.names.push(name.into());
            }
            let Some(column) = self.column(name) else { continue };
            row.resize(row.len().max(column + 1), f64::NAN);
            row[column] = value;
        }
        let length = self.stretch_length(step);
        let is_together = |a: u32, b: u32| a.div_ceil(length) == b.div_ceil(length);
        if self.rows.last().is_some_and(|(last, _)| self.stretch_length(*last) != length) {
            self.rows.reverse();
            self.rows.dedup_by(|earlier, later| is_together(earlier.0, later.0));
            self.rows.reverse();
        }
        self.rows.pop_if(|(last, _)| is_together(*last, step));
        self.rows.push((step, row));
    }

    /// One more than the stretches, as step 0 stands alone.
    pub fn most_rows(&self) -> usize {
        self.stretches as usize + 1
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    pub fn value(&self, row: &[f64], name: &str) -> Option<f64> {
        row.get(self.column(name)?).copied().filter(|value| !value.is_nan())
    }
}
