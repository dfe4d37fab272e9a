//! What each method gives. Times are in milliseconds.

use serde::Serialize;

use super::json;
use crate::api::{Answer, Diagnostic, Directions, RememberedDeed, Row, Simulation, Stop, ThingId};

/// In JSON, each is the object that its method's `result` holds.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Version {
        protocol: u64,
        engine: &'static str,
    },
    Load {
        title: Option<String>,
        seed: u64,
        time: i64,
        end: i64,
        languages: Vec<String>,
        player: Option<String>,
        warnings: Vec<json::Diagnostic>,
        lost: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        renamed: Vec<(ThingId, ThingId)>,
        directions: Vec<Directions>,
    },
    Step {
        time: i64,
        happenings: Vec<json::Happening>,
        diagnostics: Vec<json::Diagnostic>,
        halted: bool,
        prompt: Option<json::Prompt>,
        over: bool,
        stop: Stop,
        directions: Vec<Directions>,
    },
    Command {
        time: i64,
        briefing: Option<json::Phrase>,
        #[serde(skip_serializing_if = "Option::is_none")]
        answered: Option<json::Answered>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        made: Vec<ThingId>,
    },
    Query {
        value: Answer,
    },
    Frame {
        time: i64,
        figures: Vec<json::Figure>,
        missiles: Vec<json::Missile>,
        poses: json::Object<Option<json::Pose>>,
    },
    Map(json::Map),
    Queue {
        queue: Vec<json::Entry>,
    },
    Beliefs {
        beliefs: Vec<json::Belief>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        ascriptions: Vec<json::Ascription>,
    },
    Furniture {
        furniture: Vec<json::Furniture>,
    },
    Stories {
        stories: Vec<json::Tale>,
    },
    Ties {
        ties: Vec<json::Tie>,
    },
    Why(json::Explanation),
    Time {
        time: i64,
    },
    Data {
        time: i64,
        data: String,
    },
    Directions {
        time: i64,
        directions: Vec<Directions>,
    },
    Memories {
        memories: Vec<RememberedDeed>,
    },
    Select {
        rows: Vec<Row>,
    },
    Choices {
        choices: Vec<json::Choice>,
    },
    Reload {
        changed: Vec<String>,
        lost: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        renamed: Vec<(ThingId, ThingId)>,
        warnings: Vec<json::Diagnostic>,
        directions: Vec<Directions>,
    },
    Prompt {
        prompt: Option<json::Prompt>,
    },
    Debrief {
        #[serde(flatten)]
        debrief: json::Debrief,
        result: Option<String>,
    },
    Retry {
        time: i64,
        prompt: Option<json::Prompt>,
    },
    Missing {
        lines: Vec<String>,
    },
    /// To a method that a page adds.
    #[cfg(feature = "page")]
    Added(serde_json::Value),
}

impl Reply {
    pub fn beliefs(simulation: &Simulation, agent: &str) -> Result<Self, Diagnostic> {
        let ascriptions = json::list(simulation.ascriptions(agent)?);
        Ok(Self::Beliefs { beliefs: json::list(simulation.beliefs(agent)?), ascriptions })
    }
}
