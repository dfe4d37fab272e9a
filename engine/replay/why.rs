//! Asking why. The run is replayed with tracing on, so the answer is the real decision.

use std::fmt;

use super::History;
use super::rerunning::Stretch;
use crate::base::{Diagnostic, HOUR, Millis, Time, composed};
use crate::narrate::{Inquiry, Narrator, Point};
use crate::run::{Run, refusal, unknown};
use crate::sim::RecordKind;
use crate::story::Moment;

/// A replay starts at a checkpoint at least this long before the moment in question.
const HINDSIGHT: Millis = 12 * HOUR;

/// Why an agent is doing what it is, or has not done something. It displays as an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reason {
    /// From 0.
    pub depth: usize,
    /// `action`, `goal`, `condition`, `belief`, `truth`, `witnesses`, `score`, `policy`, `norm`,
    /// `need`, `queue`, `deadline`, `bound` or `cause`. There may be more in later releases.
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

impl History<'_> {
    /// When an agent last begins a notable action before `end`, or failing that, any action.
    pub fn last_deed(self, agent: &str, end: Time) -> Option<Moment> {
        let (agent, mut last) = (self.run.agent(agent).ok()?, None);
        self.rerun(Stretch { start_by: self.run.town.now, last_input: end, end }, |run| {
            for record in run.take_untold().iter().filter(|record| record.agent == Some(agent)) {
                // One that takes no time is over before anyone can ask about it.
                if let RecordKind::Action(action) = record.kind
                    && run.town.queue(agent).iter().any(|entry| entry.started == Some(record.id))
                {
                    last = last.max(Some((run.town.model[action].is_notable, record.time)));
                }
            }
        });
        last.map(|(_, time)| Moment(time))
    }

    /// Why an agent is doing what it is or, with `undone`, has not taken up that goal or action.
    pub fn explain(
        self,
        name: &str,
        undone: Option<&str>,
        at: Moment,
    ) -> Result<Explanation, Diagnostic> {
        let began = Moment(self.checkpoints.first_time());
        if at < began {
            let message = format!("this run goes back to {} at {began}", began.weekday());
            return Err(refusal(message, "ask about a later moment"));
        }
        let mut inquiry = Inquiry::default();
        let mut collect_trace = |run: &mut Run| {
            let records = run.take_untold().into_iter();
            inquiry.collect_trace(&mut run.town, &run.loaded.sources, records);
        };
        let stretch =
            Stretch { start_by: Time(at.millis() - HINDSIGHT), last_input: at.0, end: at.0 + 1 };
        let mut run = self.rerun(stretch, |run| {
            // A reload gives a new town, and the agent may arrive only with one.
            if run.town.observers.trace().is_none()
                && let Ok(agent) = run.agent(name)
            {
                run.town.observers.start_trace(agent);
            }
            collect_trace(run);
        });
        run.town.now = at.0;
        let agent = run.agent(name)?;
        run.town.note_dormant_goals(agent);
        collect_trace(&mut run);
        let (town, names) = (&run.town, &run.town.model.names);
        let (summary, points) = match undone.map(|name| composed(name).replace(' ', "_")) {
            None => inquiry.why(town, agent),
            Some(rule) => inquiry.why_not(town, agent, &rule).ok_or_else(|| {
                unknown(
                    "goal, action, mishap or norm",
                    &rule,
                    names
                        .goals
                        .names()
                        .chain(names.tasks.names())
                        .chain(town.model.norms.iter().map(|norm| &*norm.signature.name)),
                    "use its name in the KB",
                )
            })?,
        };
        let plain = |text: String| text.replace(char::is_control, " ");
        let reason = |point: Point| Reason {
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
