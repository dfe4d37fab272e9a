//! Explains a traced run. It only puts into words what was noted as the decisions were made.

mod arising;
mod bounds;
mod breaches;
mod causes;
mod deadlines;
mod doing;
mod hindrances;
mod mishaps;
mod replies;
mod scripts;
mod tasks;
mod undone;
mod weighing;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Narrator, capitalised};
use crate::base::{Sources, Span, Time};
use crate::model::{EntityId, Model, Signature};
use crate::sim::tracing::{Attempt, Condition, Note, Onlookers, TracedCall};
use crate::sim::{Record, RecordKind, Scenario, SetbackCause, Town};

/// How many other goals one reason goes into.
const MAX_GOALS: usize = 3;

/// The files as they stood between two reloads. A record's ids and spans mean something only in
/// the version that it was made in.
pub struct Version {
    scenario: Arc<Scenario>,
    sources: Arc<Sources>,
    /// Whom the questions are about.
    agent: Option<EntityId>,
}

type Versioned<T> = (Arc<Version>, T);

#[derive(Default)]
pub struct Inquiry {
    /// When the replay began, unless that was the start of the scene.
    since: Option<Time>,
    version: Option<Arc<Version>>,
    /// By id.
    records: Vec<Versioned<Record>>,
    notes: Vec<Versioned<Note>>,
    motives: FxHashMap<u64, Versioned<Vec<Condition>>>,
    onlookers: FxHashMap<u64, Onlookers>,
    calls: Vec<Versioned<TracedCall>>,
    attempts: Vec<Versioned<Attempt>>,
    /// By happening: who saw each breach.
    judges: FxHashMap<u64, Vec<EntityId>>,
}

pub struct Point {
    pub depth: usize,
    pub topic: &'static str,
    pub time: Option<Time>,
    pub text: String,
    pub position: Option<String>,
}

/// An answer as it is being written.
struct Answer<'a> {
    inquiry: &'a Inquiry,
    /// The town as it stands at the moment in question.
    town: &'a Town,
    version: &'a Version,
    agent: EntityId,
    who: String,
    points: Vec<Point>,
    depth: usize,
    /// The goals that have been explained, and the happenings that have been told.
    explained: Vec<String>,
    told: Vec<u64>,
}

impl Version {
    fn narrator(&self) -> Narrator<'_> {
        Narrator::new(&self.scenario)
    }

    fn model(&self) -> &Model {
        &self.scenario.world.model
    }

    /// The rule that a happening is about.
    fn rule(&self, record: &Record) -> Option<&Signature> {
        record.kind.signature(self.model())
    }

    fn position(&self, span: impl Into<Option<Span>>) -> Option<String> {
        span.into().map(|span| self.sources.position(span))
    }
}

impl Inquiry {
    /// Takes what the town's trace has gathered.
    pub fn collect_trace(
        &mut self,
        town: &mut Town,
        sources: &Arc<Sources>,
        records: impl Iterator<Item = Record>,
    ) {
        let agent = town.observers.trace().map(|trace| trace.agent);
        self.since =
            self.since.or(Some(town.now).filter(|_| self.version.is_none() && town.steps > 0));
        self.version.take_if(|version| {
            !Arc::ptr_eq(&version.scenario, &town.scenario) || version.agent != agent
        });
        let version = self.version.get_or_insert_with(|| {
            Arc::new(Version { scenario: town.scenario.clone(), sources: sources.clone(), agent })
        });
        self.records.extend(records.map(|record| (version.clone(), record)));
        if let Some(trace) = town.observers.trace_mut() {
            self.notes.extend(trace.notes.drain(..).map(|note| (version.clone(), note)));
            self.motives.extend(
                trace.motives.drain(..).map(|(id, conditions)| (id, (version.clone(), conditions))),
            );
            self.onlookers.extend(trace.scenes.drain(..));
            self.calls.extend(trace.calls.drain(..).map(|call| (version.clone(), call)));
            self.attempts.extend(trace.attempts.drain(..).map(|tried| (version.clone(), tried)));
            for (breach, witness) in trace.judges.drain(..) {
                self.judges.entry(breach).or_default().push(witness);
            }
        }
    }

    fn answer<'a>(&'a self, town: &'a Town, agent: EntityId) -> Option<Answer<'a>> {
        let (version, who) = (self.version.as_deref()?, Narrator::new(&town.scenario).noun(agent));
        let (points, explained, told) = Default::default();
        Some(Answer { inquiry: self, town, version, agent, who, points, depth: 0, explained, told })
    }

    pub fn why(&self, town: &Town, agent: EntityId) -> (String, Vec<Point>) {
        self.answer(town, agent)
            .map(|mut answer| (capitalised(&answer.doing()), answer.points))
            .unwrap_or_default()
    }

    /// `None` if no rule has that name.
    pub fn why_not(
        &self,
        town: &Town,
        agent: EntityId,
        rule: &str,
    ) -> Option<(String, Vec<Point>)> {
        let mut answer = self.answer(town, agent)?;
        Some((capitalised(&answer.undone(rule)?), answer.points))
    }

    /// The refusal or bad luck that caused a setback, or else the setback itself.
    fn underlying_cause<'a>(&'a self, setback: &'a Versioned<Record>) -> &'a Versioned<Record> {
        let is_bare = matches!(
            setback.1.kind,
            RecordKind::Setback(
                _,
                SetbackCause::Refused | SetbackCause::Withdrawn | SetbackCause::Unlucky
            )
        );
        setback
            .1
            .causes
            .last()
            .filter(|_| is_bare)
            .and_then(|&cause| self.record(cause))
            .unwrap_or(setback)
    }

    /// For the end of an action, this is its start.
    fn first_cause(&self, record: &Record) -> Option<&Versioned<Record>> {
        self.record(*record.causes.first()?)
    }

    fn record(&self, id: u64) -> Option<&Versioned<Record>> {
        self.records
            .binary_search_by_key(&id, |(_, record)| record.id)
            .ok()
            .map(|index| &self.records[index])
    }
}

impl<'a> Answer<'a> {
    fn say(
        &mut self,
        topic: &'static str,
        time: impl Into<Option<Time>>,
        text: String,
        position: Option<String>,
    ) {
        self.points.push(Point {
            depth: self.depth,
            topic,
            time: time.into(),
            text: capitalised(&text),
            position,
        });
    }

    /// "By 19:25", or if the replay began later than the scene, "From 07:25 to 19:25".
    fn stretch(&self) -> String {
        let from = self.inquiry.since.map_or("By".to_owned(), |since| format!("From {since} to"));
        format!("{from} {}", self.town.now)
    }

    /// Whatever `write` says goes one level deeper in the outline.
    fn indented<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// The agent's own happenings about a rule of some name, latest first.
    fn records_about<'r>(
        &self,
        rule: &'r str,
    ) -> impl Iterator<Item = &'a Versioned<Record>> + use<'a, 'r> {
        self.inquiry.records.iter().rev().filter(move |(version, record)| {
            record.agent.is_some()
                && record.agent == version.agent
                && version.rule(record).is_some_and(|signature| signature.name == rule)
        })
    }

    /// The notes on one entry, latest first.
    fn notes_on(&self, entry: u32) -> impl Iterator<Item = &'a Versioned<Note>> + use<'a> {
        self.inquiry.notes.iter().rev().filter(move |(_, note)| note.entry == entry)
    }
}

/// A rule's name in words, between quotes.
fn quoted(rule: &Signature) -> String {
    format!("\"{}\"", super::spaced(&rule.name))
}

/// "a", "a and b", "a, b and c", or "a, b, c, d and 5 more".
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > 5 {
        let more = items.split_off(4).len();
        items.push(format!("{more} more"));
    }
    match items.pop() {
        None => "nobody".to_owned(),
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
    }
}
