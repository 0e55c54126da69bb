//! A run's data set: its samples, and the way between their own units and those of training.

use super::samples::{MOST_DATA_BYTES, from_grey};
use super::{Data, Kind, Samples, Values, bundled};
use crate::error::{Error, Result};
use crate::memory::BANK_WORDS;
use crate::random::{Purpose, Random};

/// Enough toy points that no network here can tell them from the formula.
const TOY_ROWS: usize = 1 << 17;
const NOISE_ROWS: usize = 4096;
/// The user's points are mapped to within this distance of 0, which leaves the generator a margin inside [-1, 1].
const POINT_RANGE: f64 = 0.85;

/// What a run needs beside its experiment.
#[derive(Clone, Default)]
pub enum Supplied<'a> {
    /// Natively this serves for the bundled sets too, as they are compiled in.
    #[default]
    Nothing,
    /// A bundled set's file, unzipped.
    Idx(&'a [u8]),
    Own(Samples),
}

pub struct Dataset {
    pub data: Data,
    pub samples: Samples,
    pub rows: usize,
    /// Numbers in one sample as the networks see it, where text is one-hot.
    pub size: usize,
    /// For the user's points: each column's centre, and the length of one unit of training, which is 0 for a
    /// constant column so that it comes back exactly.
    pub units: Vec<(f64, f64)>,
}

fn own_samples(data: &Data, supplied: Supplied) -> Result<Samples> {
    let Supplied::Own(samples) = supplied else {
        return Err(Error::invalid("data", format!("this run needs your own {}", data.describe())));
    };
    match samples.data()? {
        given if given == *data => samples.checked(),
        given => Err(Error::invalid("data", format!("this run needs {}, not {}", data.describe(), given.describe()))),
    }
}

fn column_units(points: &[f32], dim: usize) -> Vec<(f64, f64)> {
    let unit = |column: usize| {
        let column = points[column..].iter().step_by(dim).map(|&value| f64::from(value));
        let (least, most) = column.fold((f64::MAX, f64::MIN), |(least, most), x| (least.min(x), most.max(x)));
        ((least + most) / 2.0, (most - least) / 2.0 / POINT_RANGE)
    };
    (0..dim).map(unit).collect()
}

impl Dataset {
    pub fn new(data: &Data, supplied: Supplied, seed: u32) -> Result<Self> {
        let size = data.shape().iter().product();
        let samples = match (data.file(), supplied) {
            (_, supplied) if data.is_own() => own_samples(data, supplied)?,
            (Some(file), Supplied::Idx(bytes)) => bundled::read(data, file, bytes)?,
            (Some(file), _) => bundled::read(data, file, &bundled::compiled_in(file)?)?,
            (None, _) => {
                let rows = if let Data::Noise(_) = data { NOISE_ROWS.min(BANK_WORDS / size) } else { TOY_ROWS };
                let drawn = data.draw(rows, &mut Random::new(seed, Purpose::TrainingData));
                let values = Values::Numbers(drawn.expect("the rest have a formula"));
                Samples { shape: [&[rows], &data.shape()[..]].concat(), values }
            }
        };
        let units = match &samples.values {
            Values::Numbers(points) if data.is_own() && data.kind() == Kind::Points => column_units(points, size),
            _ => Vec::new(),
        };
        let set = Self { data: data.clone(), rows: samples.shape[0], samples, size, units };
        match set.rows * set.row_words() {
            words if words > MOST_DATA_BYTES / 4 => Err(Error::invalid(
                "data",
                format!("takes {} MiB, and the limit is {}", words >> 18, MOST_DATA_BYTES >> 20),
            )),
            _ => Ok(set),
        }
    }

    /// Numbers in one sample as users see it, where text is token ids.
    pub fn own_size(&self) -> usize {
        self.samples.shape[1..].iter().product()
    }

    pub fn alphabet(&self) -> Option<&str> {
        if let Values::Text { alphabet, .. } = &self.samples.values { Some(alphabet) } else { None }
    }

    fn convert(&self, values: &[f32], convert: impl Fn(f64, f64, f64) -> f64) -> Vec<f32> {
        if self.units.is_empty() {
            return values.to_vec();
        }
        values
            .iter()
            .zip(self.units.iter().cycle())
            .map(|(&value, &(centre, unit))| convert(value.into(), centre, unit) as f32)
            .collect()
    }

    pub fn to_training_units(&self, values: &[f32]) -> Vec<f32> {
        let symbols = self.size / self.own_size();
        let one_hot = |&token: &f32| (0..symbols).map(move |symbol| f32::from(symbol as f32 == token));
        match self.data.kind() {
            Kind::Text => values.iter().flat_map(one_hot).collect(),
            _ => self.convert(values, |value, centre, unit| if unit > 0.0 { (value - centre) / unit } else { 0.0 }),
        }
    }

    pub fn to_own_units(&self, values: &[f32]) -> Vec<f32> {
        let likeliest = |odds: &[f32]| (0..odds.len()).fold(0, |best, i| if odds[i] > odds[best] { i } else { best });
        match self.data.kind() {
            Kind::Text => values.chunks(self.size / self.own_size()).map(|odds| likeliest(odds) as f32).collect(),
            _ => self.convert(values, |value, centre, unit| value * unit + centre),
        }
    }

    pub fn gradient_to_own_units(&self, gradient: &[f32]) -> Vec<f32> {
        self.convert(gradient, |slope, _, unit| if unit > 0.0 { slope / unit } else { 0.0 })
    }

    /// In the units of training: fresh from the formula if there is one, and otherwise rows picked with replacement.
    pub fn draw(&self, rows: usize, random: &mut Random) -> Vec<f32> {
        self.data.draw(rows, &mut *random).unwrap_or_else(|| {
            self.to_training_units(&(0..rows).flat_map(|_| self.row(random.below(self.rows))).collect::<Vec<_>>())
        })
    }

    /// In the data's own units.
    pub fn row(&self, row: usize) -> Vec<f32> {
        let within = row * self.own_size()..(row + 1) * self.own_size();
        match &self.samples.values {
            Values::Numbers(numbers) => numbers[within].to_vec(),
            Values::Pixels(pixels) => pixels[within].iter().map(|&grey| from_grey(grey)).collect(),
            Values::Text { tokens, .. } => tokens[within].iter().map(|&token| token.into()).collect(),
        }
    }

    /// What a sample takes on the device: a word for each number, or for each four pixels or tokens.
    pub(super) fn row_words(&self) -> usize {
        if let Values::Numbers(_) = self.samples.values { self.size } else { self.own_size().div_ceil(4) }
    }
}
