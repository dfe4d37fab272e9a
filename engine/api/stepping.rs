//! Running on a frame at a time.

use super::{Diagnostic, Filter, Happening, Simulation, Step, Stop};
use crate::run::Stepping;

/// What has come of a [`Step`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Stepped {
    /// Those that have been subscribed to, and any that it has stopped on.
    pub happenings: Vec<Happening>,
    /// Unless this is [`Stop::End`], the clock may stand short of the step's end.
    pub stop: Stop,
}

impl Simulation {
    /// Runs on, as [`Self::run_until`] does, but within a budget or up to some happening.
    ///
    /// ```
    /// use folkways::{Filter, HappeningKind, Project, Step, Stop};
    ///
    /// let project = Project::load("bakery")?;
    /// let mut town = project.start(1);
    /// town.subscribe([Filter::any().kind(HappeningKind::Breach)])?;
    /// let first_sale = Filter::any().kind(HappeningKind::Done).name("buy");
    /// let stepped = town.step(Step::until(project.moment("20:00")?).stop_on(first_sale))?;
    /// assert_eq!(stepped.stop, Stop::Happening);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a filter names what there is not, the budget is 0, or it is for a player and there is none.
    pub fn step(&mut self, step: Step) -> Result<Stepped, Diagnostic> {
        let mut stepping = self.begin_step(step)?;
        let happenings = std::iter::from_fn(|| self.next_wanted(&mut stepping)).collect();
        Ok(Stepped { happenings, stop: stepping.stop() })
    }

    pub(crate) fn begin_step(&self, step: Step) -> Result<Stepping, Diagnostic> {
        self.run.begin_step(step)
    }

    pub(crate) fn next_wanted(&mut self, stepping: &mut Stepping) -> Option<Happening> {
        self.run.next_wanted(stepping)
    }

    /// From now on, [`Self::step`] gives only the happenings that fit one of these, and spends no time
    /// on wording the rest. At first it gives all. A save does not keep this.
    ///
    /// # Errors
    ///
    /// If a filter names a rule or a thing that there is not.
    pub fn subscribe(
        &mut self,
        filters: impl IntoIterator<Item = Filter>,
    ) -> Result<(), Diagnostic> {
        self.run.subscribe(filters.into_iter().collect())
    }
}
