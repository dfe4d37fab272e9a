//! What an agent intends, plans and believes, and why.

use serde::Serialize;

use super::{Location, list};
use crate::api;

#[derive(Serialize)]
pub struct Entry {
    pub name: String,
    pub args: Vec<String>,
    pub asker: Option<String>,
    #[serde(rename = "reflex")]
    pub is_reflex: bool,
    pub state: &'static str,
    pub retry_at: Option<i64>,
    pub priority: Option<f64>,
    pub events: Vec<String>,
    pub actions: Vec<PlannedStep>,
    pub motions: Vec<Motion>,
}

impl From<api::Entry> for Entry {
    fn from(entry: api::Entry) -> Self {
        Self {
            name: entry.name,
            args: entry.args,
            asker: entry.asker,
            is_reflex: entry.is_reflex,
            state: entry.state.as_str(),
            retry_at: entry.retry_at.map(api::Moment::millis),
            priority: entry.priority,
            events: entry.events,
            actions: list(entry.actions),
            motions: list(entry.motions),
        }
    }
}

#[derive(Serialize)]
pub struct PlannedStep {
    pub name: String,
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motive: Option<Motive>,
}

#[derive(Serialize)]
pub struct Motive {
    pub goal: String,
    pub args: Vec<String>,
}

impl From<api::PlannedStep> for PlannedStep {
    fn from(step: api::PlannedStep) -> Self {
        let motive = step.motive.map(|motive| Motive { goal: motive.goal, args: motive.args });
        Self { name: step.name, args: step.args, motive }
    }
}

#[derive(Serialize)]
pub struct Motion {
    pub name: String,
    pub parts: Vec<String>,
}

impl From<api::Motion> for Motion {
    fn from(motion: api::Motion) -> Self {
        Self { name: motion.name, parts: motion.parts }
    }
}

#[derive(Serialize)]
pub struct Belief {
    pub fact: String,
    pub name: String,
    pub args: Vec<api::ThingId>,
    pub value: api::Answer,
    pub observed: i64,
    pub source: &'static str,
    pub teller: Option<String>,
    #[serde(rename = "true")]
    pub is_true: bool,
}

impl From<api::Belief> for Belief {
    fn from(belief: api::Belief) -> Self {
        let (source, teller) = match belief.source {
            api::Source::Seen => ("seen", None),
            api::Source::Heard => ("heard", None),
            api::Source::Told(teller) => ("told", Some(teller)),
        };
        Self {
            fact: belief.fact,
            name: belief.name,
            args: belief.args,
            value: belief.value,
            observed: belief.observed.millis(),
            source,
            teller,
            is_true: belief.is_true,
        }
    }
}

#[derive(Serialize)]
pub struct Ascription {
    pub minds: Vec<api::ThingId>,
    pub fact: String,
    pub name: String,
    pub args: Vec<api::ThingId>,
    pub value: api::Answer,
    pub differs: bool,
    #[serde(rename = "right")]
    pub is_right: bool,
}

impl From<api::Ascription> for Ascription {
    fn from(ascription: api::Ascription) -> Self {
        let api::Ascription { minds, fact, name, args, value, differs, is_right } = ascription;
        Self { minds, fact, name, args, value, differs, is_right }
    }
}

#[derive(Serialize)]
pub struct Decision {
    pub time: i64,
    pub agent: String,
    pub goal: String,
    pub verdict: &'static str,
    pub steps: Vec<PlannedStep>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scheme: Vec<String>,
    pub unmet: Vec<String>,
    pub nodes: usize,
    #[serde(rename = "beyond_resident")]
    pub is_beyond_resident: bool,
}

impl From<api::Decision> for Decision {
    fn from(decision: api::Decision) -> Self {
        Self {
            time: decision.time.millis(),
            agent: decision.agent,
            goal: decision.goal,
            verdict: match decision.verdict {
                api::Verdict::Found => "found",
                api::Verdict::Impossible => "impossible",
                api::Verdict::OutOfBudget => "out_of_budget",
            },
            steps: list(decision.steps),
            scheme: decision.scheme,
            unmet: decision.unmet,
            nodes: decision.nodes,
            is_beyond_resident: decision.is_beyond_resident,
        }
    }
}

#[derive(Serialize)]
pub struct Explanation {
    pub time: i64,
    pub agent: String,
    pub summary: String,
    pub reasons: Vec<Reason>,
}

impl From<api::Explanation> for Explanation {
    fn from(explanation: api::Explanation) -> Self {
        Self {
            time: explanation.time.millis(),
            agent: explanation.agent,
            summary: explanation.summary,
            reasons: list(explanation.reasons),
        }
    }
}

#[derive(Serialize)]
pub struct Reason {
    pub depth: usize,
    pub topic: &'static str,
    pub time: Option<i64>,
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}

impl From<api::Reason> for Reason {
    fn from(reason: api::Reason) -> Self {
        let location = reason.location().into();
        Self {
            depth: reason.depth,
            topic: reason.topic,
            time: reason.time.map(api::Moment::millis),
            text: reason.text,
            location,
        }
    }
}
