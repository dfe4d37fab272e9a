//! Asking why. The run is replayed with tracing on, so the answer is the real decision.

use std::fmt;

use super::{Diagnostic, Moment, Simulation, unknown};
use crate::base::{HOUR, Millis, Time};
use crate::narrate::{Inquiry, Narrator};
use crate::sim::{RecordKind, Trace};

/// A replay starts at a checkpoint at least this long before the moment in question.
const HINDSIGHT: Millis = 12 * HOUR;

/// Why an agent is doing what it is, or has not done something. It displays as an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The moment that it is about.
    pub time: Moment,
    /// Whom it is about.
    pub agent: String,
    /// The answer in one sentence.
    pub summary: String,
    /// Each one backs up the last before it that is less deep.
    pub reasons: Vec<Reason>,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// From 0.
    pub depth: usize,
    /// `action`, `goal`, `condition`, `belief`, `truth`, `witnesses`, `score`, `policy`, `norm`,
    /// `need`, `queue` or `cause`. There may be more in later releases.
    pub topic: &'static str,
    /// When it was so.
    pub time: Option<Moment>,
    /// In words.
    pub text: String,
    /// As `path:line:column`.
    pub(crate) position: Option<String>,
}

impl Reason {
    /// The path, line and column of the rule, script or scene line behind it. Both count from 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        let mut parts = self.position.as_ref()?.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some((parts.next()?, line, column))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary)?;
        for reason @ Reason { depth, time, text, .. } in &self.reasons {
            let time = time.map(|time| time.to_string()).unwrap_or_default();
            let line = reason.location().map(|(path, line, _)| format!("  [{path}:{line}]"));
            writeln!(f, "  {time:5}  {}{text}{}", "  ".repeat(*depth), line.unwrap_or_default())?;
        }
        Ok(())
    }
}

impl Simulation {
    /// Why an agent is doing what it is at some moment, by the rules of that time. For a moment
    /// still to come, it is what will be so if nothing is done to the run. This run is left as it is.
    ///
    /// # Errors
    ///
    /// If there is no such agent, or the moment is before the run began.
    pub fn why(&self, agent: &str, at: Moment) -> Result<Explanation, Diagnostic> {
        self.inquire(agent, None, at)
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
        self.inquire(agent, Some(goal_or_action), at)
    }

    /// When an agent last begins a notable action before `end`, or failing that, any action.
    pub(crate) fn last_deed(&self, agent: &str, end: Moment) -> Option<Moment> {
        let (agent, mut last) = (self.agent(Some(agent)).ok()?, None);
        self.replay(self.town.now, [end.0, end.0], |run| {
            for record in run.untold.drain(..).filter(|record| record.agent == Some(agent)) {
                // One that takes no time is over before anyone can ask about it.
                if let RecordKind::Action(action) = record.kind
                    && run.town.queue(agent).iter().any(|entry| entry.started == Some(record.id))
                {
                    last = last.max(Some((run.town.model[action].is_notable, record.time)));
                }
            }
        });
        last.map(|deed| Moment(deed.1))
    }

    fn inquire(
        &self,
        name: &str,
        undone: Option<&str>,
        at: Moment,
    ) -> Result<Explanation, Diagnostic> {
        if at < self.began() {
            let message =
                format!("this run begins on {} at {}", self.began().weekday(), self.began());
            return Err(super::refusal(message, "ask about a later moment"));
        }
        let mut inquiry = Inquiry::default();
        let mut run = self.replay(Time(at.0.0 - HINDSIGHT), [at.0, at.0 + 1], |run| {
            if run.town.trace.is_none() {
                run.town.trace = run.agent(Some(name)).ok().map(Trace::new);
            }
            inquiry.take_in(&mut run.town, &run.project.0.sources, run.untold.drain(..));
        });
        run.town.now = at.0;
        let agent = run.agent(Some(name))?;
        run.town.note_dormant_goals(agent);
        inquiry.take_in(&mut run.town, &run.project.0.sources, std::iter::empty());
        let (town, names) = (&run.town, &run.town.model.names);
        let (summary, points) =
            match undone.map(|name| crate::base::composed(name).replace(' ', "_")) {
                None => inquiry.why(town, agent),
                Some(rule) => inquiry.why_not(town, agent, &rule).ok_or_else(|| {
                    unknown(
                        "goal or action",
                        &rule,
                        names.goals.names().chain(names.tasks.names()),
                        "use its name in the KB",
                    )
                })?,
            };
        let plain = |text: String| text.replace(char::is_control, " ");
        let reason = |point: crate::narrate::Point| Reason {
            depth: point.depth,
            topic: point.topic,
            time: point.time.map(Moment),
            text: plain(point.text),
            position: point.position,
        };
        let agent = Narrator::new(&town.scenario).id(agent);
        Ok(Explanation {
            time: at,
            agent,
            summary: plain(summary),
            reasons: points.into_iter().map(reason).collect(),
        })
    }
}
