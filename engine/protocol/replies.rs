//! What each method gives. Times are in milliseconds.

use serde::Serialize;

use super::json;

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
    },
    Step {
        time: i64,
        happenings: Vec<json::Happening>,
        diagnostics: Vec<json::Diagnostic>,
        halted: bool,
        prompt: Option<json::Prompt>,
        over: bool,
    },
    Command {
        time: i64,
        briefing: Option<json::Phrase>,
        #[serde(skip_serializing_if = "Option::is_none")]
        answered: Option<json::Answered>,
    },
    Query {
        value: json::Answer,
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
    Save {
        time: i64,
    },
    Reload {
        changed: Vec<String>,
        lost: Vec<String>,
        warnings: Vec<json::Diagnostic>,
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
