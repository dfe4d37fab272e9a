//! What one agent means to do, believes, attends to and owes. All of it is plain data.

mod activity;
mod agenda;
mod attention;
mod backlog;
mod beliefs;
mod deadline;
mod entry;
mod execution;
mod intrigue;
mod memory;
mod notes;
mod obligations;
mod other_minds;
mod rests;
mod review_times;
mod saving;
mod search;

pub use activity::{Activity, ActivityState, Chase, Claim, Claimed};
pub use agenda::{Agenda, EntryIds, Letdown, MOST_AT_HAND, Rebuff};
pub use attention::{Attention, Percept, Response, Stirring, Urgency};
pub use backlog::{Backlog, Filing, Precedence, Rank, Survey};
pub use beliefs::{BeliefView, FRESH_SIGHTING, Glimpse, GlimpseLog, Learning, Manner};
pub use deadline::{Deadline, DeadlineStage, LATENESS};
pub use entry::{Assignment, Entry, EntryId, Purpose, RequestId, Turn};
pub use execution::{Execution, STEPS_IN_VIEW};
pub use intrigue::{Deception, Intrigue};
pub use memory::{About, Belief, Knowledge, Memory, Origin, Standing};
pub use notes::{Note, Notes};
pub use obligations::{Debt, Obligations, Payment};
pub use rests::Rests;
pub use review_times::ReviewTimes;
pub use search::Search;

use crate::base::Time;
use crate::logic::Evaluator;
use crate::model::{ActionId, EntityId, KindRange, Model};
use crate::model::{NormId, Value};
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation};

#[derive(Clone)]
pub struct Mind {
    pub agent: EntityId,
    /// Keys its dice.
    pub key: u64,
    pub agenda: Agenda,
    pub beliefs: Memory,
    pub attention: Attention,
    pub obligations: Obligations,
    pub notes: Option<Box<Notes>>,
    pub intrigue: Option<Box<Intrigue>>,
}

impl Mind {
    /// Whether all is done, or is so, that a norm requires before some action.
    pub fn has_prepared(&self, truth: Evaluator, norm: NormId, bound: &[Value]) -> bool {
        self.obligations.has_prepared(truth, (norm, bound), self.agenda.is_played())
    }

    pub fn new(agent: EntityId, key: u64) -> Self {
        Self {
            agent,
            key,
            agenda: Agenda::new(agent),
            beliefs: Memory::default(),
            attention: Attention::default(),
            obligations: Obligations::default(),
            notes: None,
            intrigue: None,
        }
    }

    /// When it next has an action to end, something to react to, or a thought due.
    pub fn next_wake(&self) -> Time {
        let due = self.agenda.activities().map(Activity::due).chain(self.attention.next_reaction());
        due.fold(self.attention.next_thought(), Time::min)
    }

    /// The actions that it is performing, of those that dull the senses.
    pub fn dulling_actions(&self, model: &Model) -> impl Iterator<Item = ActionId> {
        let performed = self
            .agenda
            .activities()
            .filter(|activity| activity.is_running() && activity.args[0] == self.agent.into());
        performed.map(|activity| activity.action).filter(|&action| model[action].dulling.is_some())
    }

    /// The kinds of which any that comes into sight, or leaves it, calls for a whole thought.
    pub fn kinds_looked_for(&self) -> impl Iterator<Item = KindRange> {
        let awaited = self.agenda.entries().iter().flat_map(|entry| &entry.awaited_sights);
        self.attention.lookout().iter().chain(awaited).filter_map(|sight| match *sight {
            Glimpse::Looking(kinds) => Some(kinds),
            _ => None,
        })
    }

    pub fn remove_entry(&mut self, id: EntryId) -> Option<Entry> {
        let entry = self.agenda.remove(id)?;
        // Otherwise every mind would come to keep the room that its busiest day took.
        self.agenda.shrink();
        self.attention.shrink();
        self.obligations.shrink();
        Some(entry)
    }
}

impl Capture for Mind {
    type Saved = save::Mind;

    fn capture(&self) -> save::Mind {
        // The format has one flat record for a mind, and each part fills in its share.
        let mut saved = save::Mind::blank(self.agent.capture(), self.key, self.beliefs.capture());
        self.agenda.capture_into(&mut saved);
        self.attention.capture_into(&mut saved);
        self.obligations.capture_into(&mut saved);
        self.notes.iter().for_each(|notes| notes.capture_into(&mut saved));
        saved.disclosures = self.beliefs.disclosures().iter().map(Capture::capture).collect();
        saved.intrigue = self.intrigue.capture();
        saved
    }
}

impl Mind {
    pub fn restore(
        saved: &save::Mind,
        by: &Translation,
        differences: &mut Differences,
    ) -> Option<Self> {
        let agent = by.thing(saved.agent).filter(|&agent| by.model.is_agent(agent))?;
        let mut beliefs = Memory::restore(&saved.memory, by, differences);
        saving::restore_disclosures(&mut beliefs, &saved.disclosures, by, differences);
        Some(Mind {
            agent,
            key: saved.dice_key,
            agenda: Agenda::restore(saved, agent, by, differences),
            beliefs,
            attention: Attention::restore(saved, by),
            obligations: Obligations::restore(saved, by),
            notes: Notes::restore(saved, by),
            intrigue: saved.intrigue.as_ref().map(|saved| Intrigue::restore(saved, by)),
        })
    }
}
