//! From a file to its run. Nothing in the file is trusted.

use safetensors::Dtype;

use super::file::{Header, RunFile, damaged};
use super::model::Model;
use super::save::{CURVES, SAMPLES, SCORES, TIMELINE_STEPS, is_broken};
use super::timeline::{MOST_NAMES, Timeline, is_plain_name};
use super::{MOST_UPDATES_BY_HAND, Trainer};
use crate::data::{MOST_DATA_BYTES, Samples, Supplied, Values};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::memory::Memory;

impl RunFile<'_> {
    /// The user's data, if the file holds it.
    pub fn samples(&self) -> Result<Option<Samples>> {
        let Some(data) = self.header.data.as_ref().filter(|data| data.is_included) else { return Ok(None) };
        let tensor = self.tensor(SAMPLES)?;
        let values = match (tensor.dtype, data.alphabet.clone()) {
            _ if tensor.bytes.len() > MOST_DATA_BYTES => return Err(damaged(format!("{SAMPLES} is past the limit"))),
            (Dtype::U8, Some(alphabet)) => Values::Text { tokens: tensor.values(), alphabet },
            (Dtype::U8, None) => Values::Pixels(tensor.values()),
            (Dtype::F32, None) => Values::Numbers(tensor.values()),
            (dtype, _) => return Err(damaged(format!("{SAMPLES} cannot be {dtype}"))),
        };
        Ok(Some(Samples { shape: tensor.shape, values }))
    }
}

fn read_timeline(file: &RunFile, (prefix, dtype): (&str, Dtype), timeline: &mut Timeline) -> Result<()> {
    let steps_name = format!("{prefix}.{TIMELINE_STEPS}");
    let shape = [(file.tensor(&steps_name)?.bytes.len() / size_of::<u32>()).min(timeline.most_rows())];
    let steps: Vec<u32> = file.expect(&steps_name, Dtype::U32, &shape)?.values();
    if !steps.is_sorted_by(|a, b| a < b) || steps.last() > Some(&file.header.steps) {
        return Err(damaged(format!("{steps_name} is out of order")));
    }
    let mut columns: Vec<(String, Vec<f64>)> = Vec::new();
    for full_name in file.names().iter().filter(|name| **name != steps_name) {
        let Some(name) = full_name.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('.')) else { continue };
        if !is_plain_name(name) || columns.len() == MOST_NAMES {
            return Err(damaged(format!("{full_name} is not a curve of a run")));
        }
        let tensor = file.expect(full_name, dtype, &shape)?;
        let column = match dtype {
            Dtype::F32 => tensor.values::<f32>().into_iter().map(f64::from).collect(),
            _ => tensor.values(),
        };
        timeline.names.push(name.into());
        columns.push((name.into(), column));
    }
    for (row, &step) in steps.iter().enumerate() {
        timeline.record(step, columns.iter().map(|(name, column)| (&name[..], column[row])));
    }
    Ok(())
}

impl Trainer {
    /// Goes on from a file, on any back end. `supplied` is as for `new`, unless the file holds the user's data.
    pub fn load(file: &RunFile, supplied: Supplied, device: Device) -> Result<Self> {
        let Header { experiment, data, .. } = &file.header;
        // First, so that a small file cannot ask for large networks.
        for (state, dtype) in Model::outline(experiment.clone(), &mut Memory::default())?.learned_state() {
            file.expect(&state.name, dtype, &state.shape)?;
        }
        let supplied = file.samples()?.map_or(supplied, Supplied::Own);
        let mut run = Self::new(experiment.clone(), supplied, device)?;
        if let Some(data) = data {
            if (run.data_checksum(), run.dataset().alphabet()) != (data.checksum, data.alphabet.as_deref()) {
                let source = experiment.source.as_ref().map_or(String::new(), |source| format!(", \"{source}\""));
                return Err(match data.is_included {
                    true => damaged("its data does not match its checksum"),
                    false => Error::invalid("data", format!("is not the data that this run was trained on{source}")),
                });
            }
            run.name_columns(&data.columns).map_err(damaged)?;
        }
        run.restore(file).map(|()| run)
    }

    fn restore(&mut self, file: &RunFile) -> Result<()> {
        (self.steps, self.critic_updates) = (file.header.steps, file.header.critic_updates);
        if self.steps > self.most_steps() || self.critic_updates > self.planned_critic_updates() {
            return Err(damaged("it has more steps than a run can take"));
        }
        // As in the run that was saved, the edits of a step come into force with its first update.
        self.reach_edits_before(self.steps + u32::from(self.critic_updates > 0));
        for (state, dtype) in self.saved_state() {
            let words: Vec<f32> = file.expect(&state.name, dtype, &state.shape)?.values();
            let is_right = match dtype {
                Dtype::U32 if state.span == self.model.generator.updates.span => words[0].to_bits() == self.steps,
                Dtype::U32 => words[0].to_bits() <= self.steps * self.experiment().critic_steps + MOST_UPDATES_BY_HAND,
                _ => !is_broken(&state, &words),
            };
            if !is_right {
                return Err(damaged(format!("{} holds a number that no run could have", state.name)));
            }
            self.device.write(state.span, &words);
        }
        read_timeline(file, CURVES, &mut self.history.curves)?;
        read_timeline(file, SCORES, &mut self.history.scores)?;
        self.history.resume();
        Ok(())
    }
}
