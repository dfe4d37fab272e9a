//! The methods, and the parameters of each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::hosting::HostRequest;
use super::{ErrorCode, Failure};
use crate::api::{AgentId, Filter};
use crate::base::Problem;

pub enum Request {
    Version(NoParams),
    Load(Load),
    Step(Step),
    Command(Command),
    Query(Query),
    Frame(Frame),
    Map(NoParams),
    Queue(AboutAgent),
    Beliefs(AboutAgent),
    Furniture(AboutPlace),
    Why(Why),
    Save(Save),
    Reload(Reload),
    Prompt(NoParams),
    Debrief(NoParams),
    Retry(Retry),
    Missing(Missing),
    Stories(WhichStories),
    Ties(WhoseTies),
    Memories(AboutAgent),
    Select(Select),
    Choices(Choices),
    Subscribe(Subscribe),
    Skip(Skip),
    Host(HostRequest),
}

/// Parameters by name, before their method has given them a type.
pub type Params = Map<String, Value>;

/// Files by their paths.
pub type Texts = BTreeMap<PathBuf, String>;

#[derive(Clone, Copy)]
pub struct Method {
    name: &'static str,
    pub read: fn(Params) -> Result<Request, Failure>,
}

const METHODS: [Method; 31] = [
    Method { name: "version", read: |params| typed(params).map(Request::Version) },
    Method { name: "load", read: |params| typed(params).map(Request::Load) },
    Method { name: "step", read: |params| typed(params).map(Request::Step) },
    Method { name: "command", read: |params| typed(params).map(Request::Command) },
    Method { name: "query", read: |params| typed(params).map(Request::Query) },
    Method { name: "frame", read: |params| typed(params).map(Request::Frame) },
    Method { name: "map", read: |params| typed(params).map(Request::Map) },
    Method { name: "queue", read: |params| typed(params).map(Request::Queue) },
    Method { name: "beliefs", read: |params| typed(params).map(Request::Beliefs) },
    Method { name: "furniture", read: |params| typed(params).map(Request::Furniture) },
    Method { name: "why", read: |params| typed(params).map(Request::Why) },
    Method { name: "save", read: |params| typed(params).map(Request::Save) },
    Method { name: "reload", read: |params| typed(params).map(Request::Reload) },
    Method { name: "prompt", read: |params| typed(params).map(Request::Prompt) },
    Method { name: "debrief", read: |params| typed(params).map(Request::Debrief) },
    Method { name: "retry", read: |params| typed(params).map(Request::Retry) },
    Method { name: "missing", read: |params| typed(params).map(Request::Missing) },
    Method { name: "stories", read: |params| typed(params).map(Request::Stories) },
    Method { name: "ties", read: |params| typed(params).map(Request::Ties) },
    Method { name: "memories", read: |params| typed(params).map(Request::Memories) },
    Method { name: "select", read: |params| typed(params).map(Request::Select) },
    Method { name: "choices", read: |params| typed(params).map(Request::Choices) },
    Method { name: "subscribe", read: |params| typed(params).map(Request::Subscribe) },
    Method { name: "skip", read: |params| typed(params).map(Request::Skip) },
    Method { name: "host", read: |params| of_host(params, HostRequest::Host) },
    Method { name: "unhost", read: |params| of_host(params, HostRequest::Unhost) },
    Method { name: "place", read: |params| of_host(params, HostRequest::Place) },
    Method { name: "end", read: |params| of_host(params, HostRequest::End) },
    Method { name: "see", read: |params| of_host(params, HostRequest::See) },
    Method { name: "walks", read: |params| of_host(params, HostRequest::Walks) },
    Method { name: "directions", read: |params| of_host(params, HostRequest::Directions) },
];

pub fn typed<T: DeserializeOwned>(params: Params) -> Result<T, Failure> {
    T::deserialize(params).map_err(|error| Failure::bad_params(error.to_string()))
}

fn of_host<T: DeserializeOwned>(
    params: Params,
    request: fn(T) -> HostRequest,
) -> Result<Request, Failure> {
    typed(params).map(request).map(Request::Host)
}

impl Method {
    pub fn named(name: &str) -> Result<Self, Failure> {
        METHODS.into_iter().find(|method| method.name == name).ok_or_else(|| {
            let known = METHODS.map(|method| method.name);
            let hint = Problem::unknown(Default::default(), "", name, known, "").hint;
            let message = format!("there is no method called `{name}`: {hint}");
            Failure::new(ErrorCode::NoSuchMethod, message)
        })
    }

    pub fn needs_a_run(self) -> bool {
        !matches!(self.name, "version" | "load")
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoParams {}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub protocol: Option<WholeNumber>,
    pub scene: Option<PathBuf>,
    pub save: Option<PathBuf>,
    /// A save, in Base64.
    pub data: Option<String>,
    pub files: Option<Texts>,
    pub hosted: Option<Vec<AgentId>>,
    pub seed: Option<WholeNumber>,
    pub population: Option<WholeNumber>,
    pub language: Option<String>,
    pub gloss: Option<String>,
    pub speech: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(rename = "for")]
    pub duration: Option<WholeNumber>,
    pub until: Option<WholeNumber>,
    #[serde(default)]
    pub as_player: bool,
    pub budget: Option<WholeNumber>,
    #[serde(default)]
    pub stop_on: Vec<Filter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skip {
    #[serde(rename = "for")]
    pub duration: Option<WholeNumber>,
    pub until: Option<WholeNumber>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscribe {
    pub to: Vec<Filter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reload {
    pub files: Option<Texts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub things: String,
    #[serde(default)]
    pub columns: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    pub with: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub change: Option<String>,
    pub switch: Option<String>,
    pub on: Option<bool>,
    pub play: Option<String>,
    pub choose: Option<String>,
    pub deed: Option<String>,
    #[serde(default)]
    pub release: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub moment: WholeNumber,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Missing {
    pub words: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    pub expression: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    #[serde(default)]
    pub poses: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AboutAgent {
    pub agent: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AboutPlace {
    pub place: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WhichStories {
    pub unfinished: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WhoseTies {
    pub agent: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Why {
    pub agent: String,
    pub at: Option<WholeNumber>,
    pub not: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    pub path: Option<PathBuf>,
    #[serde(default)]
    pub overwrite: bool,
}

/// It may be written as a float, such as `1000.0`, since Godot writes back every number so.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Number")]
pub struct WholeNumber(pub u64);

impl TryFrom<serde_json::Number> for WholeNumber {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Self, String> {
        let is_exact = |float: &f64| float.fract() == 0.0 && (0.0..9e15).contains(float);
        let from_float = number.as_f64().filter(is_exact).map(|float| float as u64);
        let whole = number.as_u64().or(from_float).map(WholeNumber);
        whole.ok_or_else(|| format!("{number} is not a whole number of 0 or more"))
    }
}
