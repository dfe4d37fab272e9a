//! Explains a traced run. It only puts into words what was noted as the decisions were made.

mod arising;
mod causes;
mod doing;
mod hindrances;
mod tasks;
mod undone;
mod weighing;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Narrator, capitalised};
use crate::base::{Sources, Span, Time};
use crate::model::{EntityId, Model, Signature};
use crate::sim::tracing::{Condition, Note, Onlookers};
use crate::sim::{Record, RecordKind, Scenario, Town, Why};

/// How many other goals one reason goes into.
const MOST_GOALS: usize = 3;

/// The files that were in force for a stretch of the run, by which its ids and spans are read.
pub struct Era {
    scenario: Arc<Scenario>,
    sources: Arc<Sources>,
    /// Whom the questions are about.
    agent: Option<EntityId>,
}

type Dated<T> = (Arc<Era>, T);

#[derive(Default)]
pub struct Inquiry {
    /// When the replay began, unless that was the start of the scene.
    since: Option<Time>,
    era: Option<Arc<Era>>,
    /// By id.
    records: Vec<Dated<Record>>,
    notes: Vec<Dated<Note>>,
    motives: FxHashMap<u64, Dated<Vec<Condition>>>,
    onlookers: FxHashMap<u64, Onlookers>,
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
    /// As it stands at the moment in question.
    town: &'a Town,
    era: &'a Era,
    agent: EntityId,
    who: String,
    points: Vec<Point>,
    depth: usize,
    /// The goals that have been explained, and the happenings that have been told.
    explained: Vec<String>,
    told: Vec<u64>,
}

impl Era {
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

    fn at(&self, span: impl Into<Option<Span>>) -> Option<String> {
        span.into().map(|own| self.sources.position(own))
    }
}

impl Inquiry {
    /// Takes what the town's trace has gathered.
    pub fn take_in(
        &mut self,
        town: &mut Town,
        sources: &Arc<Sources>,
        records: impl Iterator<Item = Record>,
    ) {
        let agent = town.trace.as_ref().map(|own| own.agent);
        self.since = self.since.or(Some(town.now).filter(|_| self.era.is_none() && town.steps > 0));
        self.era.take_if(|own| !Arc::ptr_eq(&own.scenario, &town.scenario) || own.agent != agent);
        let era = self.era.get_or_insert_with(|| {
            Arc::new(Era { scenario: town.scenario.clone(), sources: sources.clone(), agent })
        });
        self.records.extend(records.map(|own| (era.clone(), own)));
        if let Some(trace) = &mut town.trace {
            self.notes.extend(trace.notes.drain(..).map(|own| (era.clone(), own)));
            self.motives.extend(trace.motives.drain(..).map(|own| (own.0, (era.clone(), own.1))));
            self.onlookers.extend(trace.scenes.drain(..));
        }
    }

    fn answer<'a>(&'a self, town: &'a Town, agent: EntityId) -> Option<Answer<'a>> {
        let (era, who) = (self.era.as_deref()?, Narrator::new(&town.scenario).noun(agent));
        let (points, explained, told) = Default::default();
        Some(Answer { inquiry: self, town, era, agent, who, points, depth: 0, explained, told })
    }

    pub fn why(&self, town: &Town, agent: EntityId) -> (String, Vec<Point>) {
        self.answer(town, agent)
            .map(|mut own| (capitalised(&own.doing()), own.points))
            .unwrap_or_default()
    }

    /// `None` if no goal, action or event has that name.
    pub fn why_not(
        &self,
        town: &Town,
        agent: EntityId,
        rule: &str,
    ) -> Option<(String, Vec<Point>)> {
        let mut answer = self.answer(town, agent)?;
        Some((capitalised(&answer.undone(rule)?), answer.points))
    }

    /// The refusal or the bad luck behind a setback that has no reason of its own.
    fn behind<'a>(&'a self, setback: &'a Dated<Record>) -> &'a Dated<Record> {
        let is_bare =
            matches!(setback.1.kind, RecordKind::Setback(_, Why::Withdrawn | Why::Unlucky));
        setback
            .1
            .causes
            .last()
            .filter(|_| is_bare)
            .and_then(|&own| self.record(own))
            .unwrap_or(setback)
    }

    /// For an end, this is its start.
    fn first_cause(&self, record: &Record) -> Option<&Dated<Record>> {
        self.record(*record.causes.first()?)
    }

    fn record(&self, id: u64) -> Option<&Dated<Record>> {
        self.records
            .binary_search_by_key(&id, |own| own.1.id)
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

    fn beneath<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// The agent's own happenings about a rule of some name, latest first.
    fn deeds<'r>(&self, rule: &'r str) -> impl Iterator<Item = &'a Dated<Record>> + use<'a, 'r> {
        self.inquiry.records.iter().rev().filter(move |(era, own)| {
            own.agent.is_some()
                && own.agent == era.agent
                && era.rule(own).is_some_and(|own| own.name == rule)
        })
    }

    /// The notes on one entry, latest first.
    fn notes_on(&self, entry: u32) -> impl Iterator<Item = &'a Dated<Note>> + use<'a> {
        self.inquiry.notes.iter().rev().filter(move |own| own.1.entry == entry)
    }
}

/// "a", "a and b", "a, b and c", or "a, b, c, d and 5 more".
fn listed(items: impl IntoIterator<Item = String>) -> String {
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
