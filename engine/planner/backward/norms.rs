//! Treats it as a need of a forbidden step that the norm no longer applies.

use super::{Backtrack, Breaches, Cause, Progress, Search, Want};
use crate::model::{NormId, Values};
use crate::planner::Step;
use crate::planner::fingerprint::fingerprint;

impl Search<'_> {
    /// A norm that has to stop applying before a step may be taken.
    pub(super) fn norm_in_the_way(&self, step: &Step) -> Option<(NormId, Values)> {
        let is_avoided = self.breaches == Breaches::AreAvoided;
        is_avoided.then(|| self.state.breaches_by(step))?.into_iter().next()
    }

    /// Works towards making a norm's `when` false. The caller has put the step back on the agenda.
    pub(super) fn get_round(
        &mut self,
        (id, args): (NormId, Values),
        cause: Option<u32>,
    ) -> Progress {
        let norm = &self.situation.model[id];
        let parent = cause.unwrap_or_else(|| self.add_cause(Cause::default()));
        let pursuit = fingerprint((id, &args[..], self.state.fingerprint()));
        let cause = self.pursue(parent, pursuit).ok_or(Backtrack::DeadEnd)?;
        let parameters = norm.signature.parameters.iter();
        let frame = self.variables.frame(parameters.map(|parameter| Some(parameter.kind)));
        for (slot, &value) in args.iter().enumerate() {
            self.variables.assign(frame.cell(slot), value);
        }
        self.achieve(Want { condition: &norm.when, wanted: false, frame, cause })
    }
}
