//! Says what became of a claim in one run, and why.

use super::case_run::CaseRun;
use crate::base::Number;
use crate::logic::Bindings;
use crate::model::EntityId;
use crate::narrate::Narrator;
use crate::replay::History;
use crate::scene::test_cases::{Claim, Matter, Pattern};
use crate::story::{Happening, HappeningKind, Moment};

impl CaseRun<'_> {
    /// What became of one claim, in a few lines.
    pub fn account(&self, index: usize) -> String {
        let progress = &self.progress[index];
        let last = progress.last.as_ref().map(|record| self.run.happening(record));
        let told = last.as_ref().map(|happening| {
            format!(
                "at {}, `{} {}({})`",
                happening.time,
                happening.kind.as_str(),
                happening.name,
                happening.args.join(", ")
            )
        });
        let why = || self.why(last.as_ref()?);
        let (lead, reason) = match (&self.case.expectations[index].claim, &progress.lapse) {
            (_, Some((time, what))) => (format!("At {time}, {what}."), None),
            (Claim::Sequence(patterns, _), _)
                if let Some(next) = patterns.get(progress.matched) =>
            {
                let after =
                    told.map(|told| format!(" after what happened {told}")).unwrap_or_default();
                (format!("There is no such `{}`{after}.", next.title()), self.why_not(next))
            }
            (Claim::Count(pattern, least, _), _)
                if Number::whole(progress.matched as i64) < *least =>
            {
                (format!("The count is only {}.", progress.matched), self.why_not(pattern))
            }
            (Claim::Count(..), _) if !self.holds(index) => (
                format!(
                    "The count is {}; one too many is {}.",
                    progress.matched,
                    told.unwrap_or_default()
                ),
                why(),
            ),
            _ => (
                format!("It holds{}.", told.map(|told| format!(", {told}")).unwrap_or_default()),
                why(),
            ),
        };
        format!("{lead}\n{}", reason.unwrap_or_default())
    }

    fn why(&self, happening: &Happening) -> Option<String> {
        // The end of an action is explained by the moment before it.
        let is_an_end = matches!(happening.kind, HappeningKind::Done | HappeningKind::Achieved);
        let at = Moment(happening.time.0 + -i64::from(is_an_end));
        self.explain(happening.agent.as_ref()?, None, at)
    }

    /// Why something that should have happened did not, asked of the first who could have done it.
    fn why_not(&self, pattern: &Pattern) -> Option<String> {
        let Matter::Rule(rule) = &pattern.matter else { return None };
        let town = &self.run.town;
        let truth = town.world.evaluator(town.now);
        let fits = |thing: &EntityId| {
            pattern
                .args
                .first()
                .is_none_or(|test| truth.holds(test, &mut Bindings::from_slice(&[(*thing).into()])))
        };
        let agent = pattern
            .subject
            .or_else(|| town.world.entities(rule.parameters.first()?.kind).find(fits))?;
        let at = Moment(pattern.times.end.min(self.case.end) + -1);
        self.explain(&Narrator::new(&town.scenario).id(agent), Some(&rule.name), at)
    }

    fn explain(&self, agent: &str, undone: Option<&str>, at: Moment) -> Option<String> {
        let history = History { run: &self.run, checkpoints: &self.checkpoints };
        Some(history.explain(agent, undone, at).ok()?.to_string())
    }
}
