//! Running many seeds.

use std::ops::Range;
use std::time::Duration;

use super::{Diagnostic, Exploration, Project};
use crate::explore;
use crate::run::Style;

impl Project {
    /// Runs each seed for `duration` on all cores, and calls `progress` after each run. A key
    /// happening is the first time that a `notable` rule happens or fails with the same agents.
    pub fn explore(
        &self,
        seeds: Range<u64>,
        duration: Duration,
        progress: impl Fn() + Sync,
    ) -> Exploration {
        self.explore_as(None, seeds, duration, progress)
    }

    /// With a player who plays in some style.
    pub(crate) fn explore_as(
        &self,
        style: Option<Style>,
        seeds: Range<u64>,
        duration: Duration,
        progress: impl Fn() + Sync,
    ) -> Exploration {
        explore::explore(&self.0, style, seeds, duration, progress)
    }

    pub(crate) fn examine_lesson(
        &self,
        seeds: Range<u64>,
        progress: impl Fn() + Sync,
    ) -> Option<explore::LessonReport> {
        explore::examine_lesson(&self.0, seeds, progress)
    }

    /// The map of a conversation, in some language or else the scene's first.
    pub(crate) fn branches(
        &self,
        conversation: &str,
        language: Option<&str>,
    ) -> Result<explore::Branch, Diagnostic> {
        let mut run = self.start(self.seed());
        run.override_language(language, None, None)?;
        explore::branches(&run.run.town.model, run.run.narrator(), conversation)
    }

    /// Checks that a name which a user gave could be that of a key happening.
    pub(crate) fn check_key_name(&self, name: &str) -> Result<(), Diagnostic> {
        explore::check_key_name(&self.0.scenario.world.model, name)
    }
}
