//! A run's past: rewinding it, and asking why.

use super::{Diagnostic, Explanation, Moment, Simulation};
use crate::replay::History;

impl Simulation {
    fn history(&self) -> History<'_> {
        History { run: &self.run, checkpoints: &self.checkpoints }
    }

    /// The first moment that this run remembers: its scene's start, or the time of its save. To keep
    /// its memory level, a run may forget what came before its last 8 edits, 20,000 commands
    /// or million positions.
    pub fn began(&self) -> Moment {
        Moment(self.checkpoints.first_time())
    }

    /// Remembers the present, so that [`Self::rewound`] and [`Self::why`] need not start from the
    /// beginning. It changes nothing in the run. Old checkpoints are thinned out.
    pub fn checkpoint(&mut self) {
        self.checkpoints.add(&self.run);
    }

    /// This run as it was at some moment, under the files and commands of that time. It can go on
    /// from there, and this one is left as it is.
    pub fn rewound(&self, to: Moment) -> Simulation {
        let (run, checkpoints) = self.history().rewound(to.0);
        Simulation::new(run, checkpoints)
    }

    /// Why an agent is doing what it is at some moment, by the rules of that time. For a moment
    /// still to come, it is what will be so if nothing is done to the run. This run is left as it is.
    ///
    /// # Errors
    ///
    /// If there is no such agent, or the moment is before the run began.
    pub fn why(&self, agent: &str, at: Moment) -> Result<Explanation, Diagnostic> {
        self.history().explain(agent, None, at)
    }

    /// Why an agent has not taken up some goal, or taken some action, by some moment.
    ///
    /// # Errors
    ///
    /// As for [`Self::why`], and if there is no such goal or action.
    pub fn why_not(
        &self,
        agent: &str,
        goal_or_action: &str,
        at: Moment,
    ) -> Result<Explanation, Diagnostic> {
        self.history().explain(agent, Some(goal_or_action), at)
    }

    /// When an agent last begins a notable action before `end`, or failing that, any action.
    pub(crate) fn last_deed(&self, agent: &str, end: Moment) -> Option<Moment> {
        self.history().last_deed(agent, end.0)
    }
}
