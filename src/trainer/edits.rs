//! Changes made during a run: recording them in its experiment, and putting them into force at their steps.

use super::Trainer;
use crate::error::Result;
use crate::experiment::{CRITIC_STEPS, Edit, Experiment};

impl Trainer {
    /// Puts the edits of the step under way into force, and returns its number of critic updates.
    pub(super) fn reach_edits(&mut self) -> u32 {
        self.reach_edits_before(self.steps + 1);
        self.planned_critic_updates()
    }

    pub(super) fn reach_edits_before(&mut self, step: u32) {
        while let Some(edit) = self.model.experiment.edits.get(self.edits_reached).filter(|edit| edit.step < step) {
            self.model.turn(&edit.setting, edit.value, &mut self.device);
            self.edits_reached += 1;
        }
    }

    pub(super) fn planned_critic_updates(&self) -> u32 {
        let edits = &self.model.experiment.edits;
        let so_far = &edits[..edits.partition_point(|edit| edit.step <= self.steps)];
        let mut of_this_step = so_far.iter().rev().take_while(|edit| edit.step == self.steps);
        let planned = of_this_step.find(|edit| edit.setting == CRITIC_STEPS).map(|edit| edit.value as u32);
        planned.unwrap_or(self.model.experiment.critic_steps).max(self.model.oracle.is_some().into())
    }

    /// Changes a live setting from the next whole step on.
    pub fn edit(&mut self, setting: &str, value: f64) -> Result<()> {
        let edit = self.edit_of(setting, value, self.steps + u32::from(self.critic_updates > 0))?;
        self.insert(edit);
        Ok(())
    }

    /// An edit that a link could hold.
    pub(super) fn edit_of(&self, setting: &str, value: f64, step: u32) -> Result<Edit> {
        let edit = Edit { step, setting: setting.into(), value };
        edit.check(&self.experiment().settings())?;
        Experiment::check_edit_count(self.experiment().edits.len() + 1).map(|()| edit)
    }

    /// In order of step, replacing an edit of the same setting at the same step.
    pub(super) fn insert(&mut self, edit: Edit) {
        let edits = &mut self.model.experiment.edits;
        self.edits_reached = self.edits_reached.min(edits.partition_point(|other| other.step < edit.step));
        edits.retain(|other| (other.step, &other.setting) != (edit.step, &edit.setting));
        edits.insert(edits.partition_point(|other| other.step <= edit.step), edit);
    }
}
