//! From a run to its file.

use safetensors::Dtype;

use super::Trainer;
use super::file::{Header, OwnData, Tensor};
use super::history::is_sound;
use super::model::Model;
use super::timeline::Timeline;
use crate::data::{Samples, Values};
use crate::error::{Error, Result};
use crate::graph::hash;
use crate::memory::State;

pub const SAMPLES: &str = "data.samples";
const UNITS: &str = "data.units";
/// The name and the type of each timeline's tensors.
pub const CURVES: (&str, Dtype) = ("curves", Dtype::F32);
pub const SCORES: (&str, Dtype) = ("scores", Dtype::F64);
pub const TIMELINE_STEPS: &str = "step";

impl Model {
    /// The state that the experiment and the data do not give again.
    pub fn learned_state(&self) -> Vec<(State, Dtype)> {
        let numbers = self.players().flat_map(|player| player.numbers());
        let numbers = numbers.chain(self.oracle.iter().flat_map(|oracle| oracle.solution()));
        let counts = self.players().map(|player| (player.updates.clone(), Dtype::U32));
        numbers.map(|state| (state.clone(), Dtype::F32)).chain(counts).collect()
    }
}

fn bytes_of(samples: &Samples) -> (Dtype, &[u8]) {
    match &samples.values {
        Values::Numbers(numbers) => (Dtype::F32, bytemuck::cast_slice(numbers)),
        Values::Pixels(bytes) | Values::Text { tokens: bytes, .. } => (Dtype::U8, bytes),
    }
}

/// Tells one data set from another.
pub fn checksum(samples: &Samples) -> u32 {
    let (words, rest) = bytes_of(samples).1.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into())).fold(0, hash)
}

/// Whether no run could go on from these values. Adam's squares may be larger than a loss.
pub fn is_broken(state: &State, values: &[f32]) -> bool {
    let is_square = state.name.ends_with("second_moment");
    !values.iter().all(|&value| if is_square { value.is_finite() } else { is_sound(value) })
}

fn timeline_tensors(timeline: &Timeline, (prefix, dtype): (&str, Dtype), tensors: &mut Vec<Tensor>) {
    let (shape, steps) = ([timeline.rows.len()], timeline.rows.iter().map(|(step, _)| *step).collect::<Vec<_>>());
    tensors.push(Tensor::of(format!("{prefix}.{TIMELINE_STEPS}"), Dtype::U32, &shape, &steps));
    for name in &timeline.names {
        let column = timeline.rows.iter().map(|(_, row)| timeline.value(row, name).unwrap_or(f64::NAN));
        let name = format!("{prefix}.{name}");
        tensors.push(match dtype {
            Dtype::F32 => Tensor::of(name, dtype, &shape, &column.map(|value| value as f32).collect::<Vec<_>>()),
            _ => Tensor::of(name, dtype, &shape, &column.collect::<Vec<_>>()),
        });
    }
}

impl Trainer {
    /// In the middle of a step, that includes what the critic's updates have left for the curves.
    pub(super) fn saved_state(&self) -> Vec<(State, Dtype)> {
        let pending = if self.critic_updates > 0 { self.history.pending(self.steps) } else { Vec::new() };
        self.model.learned_state().into_iter().chain(pending.into_iter().map(|state| (state, Dtype::F32))).collect()
    }

    pub(super) fn data_checksum(&self) -> u32 {
        *self.data_checksum.get_or_init(|| checksum(&self.model.dataset.samples))
    }

    /// A file from which `load` goes on with the same bits. A run that is not finite is stopped, and not saved.
    pub async fn save(&mut self, with_data: bool) -> Result<Vec<u8>> {
        self.check_running()?;
        let states = self.saved_state();
        self.check_room(&states, with_data)?;
        let words = self.device.read(&states.iter().map(|(state, _)| state.span).collect::<Vec<_>>()).await?;
        let (mut tensors, mut rest) = (Vec::new(), &words[..]);
        for (state, dtype) in states {
            let values = rest.split_off(..state.span.len).unwrap_or_default();
            if dtype == Dtype::F32 && is_broken(&state, values) {
                let step = self.steps + u32::from(self.critic_updates > 0);
                let failure = Error::Diverged { what: format!("the tensor {}", state.name), step };
                return Err(self.failure.insert(failure).clone());
            }
            tensors.push(Tensor {
                name: state.name,
                dtype,
                shape: state.shape,
                bytes: bytemuck::cast_slice(values).into(),
            });
        }
        timeline_tensors(&self.history.curves, CURVES, &mut tensors);
        timeline_tensors(&self.history.scores, SCORES, &mut tensors);

        let dataset = &self.model.dataset;
        let data = dataset.data.is_own().then(|| OwnData {
            checksum: self.data_checksum(),
            is_included: with_data,
            alphabet: dataset.alphabet().map(String::from),
            columns: self.columns.clone(),
        });
        if data.is_some() && with_data {
            let (dtype, bytes) = bytes_of(&dataset.samples);
            tensors.push(Tensor {
                name: SAMPLES.into(),
                dtype,
                shape: dataset.samples.shape.clone(),
                bytes: bytes.into(),
            });
        }
        if !dataset.units.is_empty() {
            let units: Vec<f64> = dataset.units.iter().flat_map(|&(centre, unit)| [centre, unit]).collect();
            tensors.push(Tensor::of(UNITS.into(), Dtype::F64, &[dataset.units.len(), 2], &units));
        }
        let (experiment, steps, critic_updates) = (self.experiment().clone(), self.steps, self.critic_updates);
        Header { experiment, steps, critic_updates, data }.write(&tensors)
    }

    /// To run out of memory while saving would end the process, and the run with it.
    fn check_room(&self, states: &[(State, Dtype)], with_data: bool) -> Result<()> {
        let state: u64 = states.iter().map(|(state, _)| 4 * state.span.len as u64).sum();
        let is_included = with_data && self.model.dataset.data.is_own();
        let file = state + if is_included { bytes_of(&self.model.dataset.samples).1.len() as u64 } else { 0 };
        let reserve = |bytes: u64| {
            let mut room = Vec::<u8>::new();
            room.try_reserve_exact(bytes.try_into().ok()?).ok().map(|()| std::hint::black_box(room))
        };
        let no_room = || Error::invalid("memory", format!("there is no room for a run file of {} MiB", file >> 20));
        reserve(state).zip(reserve(file)).map(drop).ok_or_else(no_room)
    }
}
