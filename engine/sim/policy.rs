//! The door through which scripts shape what residents choose. They read beliefs, and write
//! nothing but intents.

use serde::{Deserialize, Serialize};

use super::mind::{Mind, Outlook};
use super::{Knowledge, Percept, Roster, Scenario};
use crate::base::{Millis, Number, Problem, Span};
use crate::logic::{Evaluator, Fact};
use crate::model::{ActionId, EntityId, GoalId, Value, Values};

/// The town as one agent believes it to be.
pub struct Viewpoint<'a> {
    pub beliefs: Evaluator<'a>,
    pub roster: &'a Roster,
    pub agent: EntityId,
    /// The run's seed and the agent's key.
    pub keys: [u64; 2],
    knowledge: &'a dyn Knows,
    mind: &'a Mind,
}

/// Hides the lifetime that an outlook has of its own.
trait Knows {
    fn knowledge(&self, fact: &Fact) -> Knowledge;
}

impl Knows for Outlook<'_> {
    fn knowledge(&self, fact: &Fact) -> Knowledge {
        Outlook::knowledge(self, fact)
    }
}

impl<'a> Viewpoint<'a> {
    pub(super) fn new(scenario: &'a Scenario, outlook: &'a Outlook, mind: &'a Mind) -> Self {
        let (beliefs, keys) = (outlook.evaluator(), [scenario.seed, mind.key]);
        Self {
            beliefs,
            roster: &scenario.roster,
            agent: mind.agent,
            keys,
            knowledge: outlook,
            mind,
        }
    }

    pub fn knowledge(&self, fact: &Fact) -> Knowledge {
        self.knowledge.knowledge(fact)
    }

    pub fn intends(&self, goal: GoalId) -> bool {
        self.mind.queue.iter().any(|own| own.goal() == Some(goal))
    }

    pub fn is_doing(&self, action: ActionId) -> bool {
        self.mind.activities().any(|own| own.action == action && own.is_running())
    }
}

/// A goal that an agent could take up now.
pub struct Prospect<'a> {
    pub goal: GoalId,
    pub args: &'a [Value],
    pub venue: Option<EntityId>,
    pub priority: Number,
    /// The factor from the agent's groups, which the priority includes.
    pub weight: Number,
    /// A reaction, an occasion or the timeline raised it.
    pub is_asked: bool,
}

/// An action that another agent asks this one to take, or to join.
pub struct Proposal<'a> {
    pub action: ActionId,
    pub args: &'a [Value],
    pub asker: EntityId,
    pub priority: Number,
}

#[derive(Clone, Debug)]
pub enum Intent {
    Pursue(GoalId, Values),
    Drop(GoalId),
    Reflex(ActionId, Values),
    /// Pass on what the agent believes of a fact.
    Tell(EntityId, Fact),
}

/// What a policy has to remember across a save.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PolicyState {
    /// It changes whenever the scripts do, comments and layout aside.
    pub fingerprint: u64,
    pub calls: u64,
    /// In order, each hook that has failed with its script's position, or with no hook, a group's script.
    pub failures: Vec<(Option<String>, usize)>,
}

/// Something that a script has to say of how it decided.
#[derive(Clone, Debug)]
pub struct Remark {
    pub label: String,
    pub value: String,
    pub span: Option<Span>,
}

pub trait Policy: Send + Sync {
    /// What a goal is worth to an agent. At zero or less, it is left for now.
    fn goal_value(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> Number;

    fn decides(&self) -> bool;

    /// For how long to put off the goal that is about to be taken up, and what else to do.
    fn decide(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> (Millis, Vec<Intent>);

    /// What a request is worth. At zero or less, it is refused.
    fn request_value(&mut self, viewpoint: &Viewpoint, proposal: &Proposal) -> Number;

    /// Whether anyone could react to this action's start or end, so that witnesses are worth finding.
    fn notices(&self, action: ActionId, is_start: bool) -> bool;

    fn notices_meetings(&self) -> bool;

    fn notices_news(&self) -> bool;

    /// Whether it tells facts or asks how old they are, so that every sighting is worth keeping.
    fn handles_beliefs(&self) -> bool;

    fn react(&mut self, viewpoint: &Viewpoint, percept: &Percept) -> Vec<Intent>;

    /// What has gone wrong since this was last asked.
    fn take_problems(&mut self) -> Vec<Problem>;

    fn calls(&self) -> u64;

    /// How many calls have had to take the long way since it was made.
    fn slow_calls(&self) -> u64;

    fn state(&self) -> PolicyState;

    /// Scripts that have failed stay out, unless they have been edited since.
    fn resume(&mut self, state: &PolicyState);

    /// Starts or stops keeping remarks, and gives those that have been kept.
    fn listen(&mut self, keeps: bool) -> Vec<Remark>;
}
