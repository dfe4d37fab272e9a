//! The door through which scripts shape what residents choose. They read beliefs, and write
//! nothing but intents.

use std::any::Any;
use std::cell::OnceCell;
use std::sync::Arc;

use super::mind::{Knowledge, Mind, Note, Percept};
use super::roster::Roster;
use super::scenario::Scenario;
use crate::base::{Millis, Number, Problem, Span};
use crate::logic::{Deed, Evaluator, Fact};
use crate::model::{ActionId, Claiming, DeedName, EntityId, GoalId, GroupSet, Stir, Value, Values};
use crate::save;
use crate::sim::saving::Capture;

/// The town as one agent believes it to be.
pub struct Viewpoint<'a> {
    pub beliefs: Evaluator<'a>,
    pub roster: &'a Roster,
    pub agent: EntityId,
    /// The run's seed and the agent's key.
    pub keys: [u64; 2],
    knowledge: &'a dyn Fn(&Fact) -> Knowledge,
    mind: &'a Mind,
    groups: OnceCell<GroupSet>,
}

impl<'a> Viewpoint<'a> {
    pub(super) fn new(
        scenario: &'a Scenario,
        mind: &'a Mind,
        beliefs: Evaluator<'a>,
        knowledge: &'a dyn Fn(&Fact) -> Knowledge,
    ) -> Self {
        let (agent, keys) = (mind.agent, [scenario.seed, mind.key]);
        Self {
            beliefs,
            roster: &scenario.roster,
            agent,
            keys,
            knowledge,
            mind,
            groups: OnceCell::new(),
        }
    }

    /// The groups that the agent's kind and tags do not rule out. One viewpoint serves many calls.
    pub fn candidate_groups(&self) -> GroupSet {
        *self.groups.get_or_init(|| self.beliefs.candidate_groups(self.agent))
    }

    pub fn knowledge(&self, fact: &Fact) -> Knowledge {
        (self.knowledge)(fact)
    }

    /// The facts of which the agent has stored a belief, oldest first.
    pub fn remembered_facts(&self) -> impl Iterator<Item = &Fact> {
        self.mind.beliefs.facts(self.beliefs.now).map(|(fact, _)| fact)
    }

    pub fn notes(&self) -> Option<&std::collections::BTreeMap<String, Note>> {
        Some(&self.mind.notes.as_ref()?.values)
    }

    pub fn intends(&self, goal: GoalId) -> bool {
        self.mind.agenda.has_goal(goal)
    }

    pub fn is_doing(&self, action: ActionId) -> bool {
        self.mind
            .agenda
            .activities()
            .any(|activity| activity.action == action && activity.is_running())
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
    /// State a fact, true or not.
    Claim(EntityId, Fact, Value),
    /// Tell of a deed with some arguments, where `None` is any.
    TellOf(EntityId, DeedName, Vec<Option<Value>>, Claiming),
    /// Words, with a thing between each two pieces.
    Say(Vec<String>, Values),
    Forget(Fact),
    ForgetDeed(Arc<Deed>),
    /// With no number, the KB's holds again.
    Prioritise(GoalId, Option<Number>),
    Note(String, Note),
}

/// What a policy has to remember across a save.
#[derive(Clone, Default)]
pub struct PolicyState {
    /// It changes whenever the scripts do, comments and layout aside.
    pub fingerprint: u64,
    pub calls: u64,
    /// In order, each hook that has failed with its script's position, or with no hook, a group's script.
    pub failures: Vec<(Option<String>, usize)>,
}

impl Capture for PolicyState {
    type Saved = save::Scripts;

    fn capture(&self) -> save::Scripts {
        let Self { fingerprint, calls, ref failures } = *self;
        save::Scripts { fingerprint, calls, failures: failures.clone() }
    }
}

impl PolicyState {
    pub fn restore(saved: &save::Scripts) -> Self {
        Self {
            fingerprint: saved.fingerprint,
            calls: saved.calls,
            failures: saved.failures.clone(),
        }
    }
}

/// Something that a script has to say of how it decided.
#[derive(Clone, Debug)]
pub struct Remark {
    pub label: String,
    pub value: String,
    pub span: Option<Span>,
}

/// One call of a hook that may have intents, as `why` tells it.
#[derive(Clone)]
pub struct HookCall {
    pub hook: String,
    pub definition: Span,
    /// What the goal, the happening or the news was about.
    pub things: Values,
    pub remarks: Vec<Remark>,
    pub intentions: Vec<Intention>,
}

/// An intent, and where the script made it.
#[derive(Clone)]
pub struct Intention {
    pub intent: Intent,
    pub span: Option<Span>,
}

/// A hook that could raise some goal or reflex, and where it would.
#[derive(PartialEq)]
pub struct Raiser {
    pub hook: String,
    pub definition: Span,
    pub span: Span,
}

/// A hook that failed when it was called.
#[derive(Clone)]
pub struct HookFailure {
    pub culprit: FailedScript,
    pub problem: Problem,
}

/// What a failure takes out of the run. The numbers are the policy's, and hold for the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailedScript {
    /// One hook of one of the scene's scripts.
    SceneHook { hook: usize, script: usize },
    /// All of a group's script.
    GroupScript(usize),
}

/// What came of asking a policy, besides the answers. It takes effect at [`Policy::commit`].
#[derive(Clone, Default)]
#[must_use = "calls are counted, and failures reported, only once it is committed"]
pub struct PolicyReport {
    pub calls: u64,
    /// The calls that the fast path left to the interpreter.
    pub slow_calls: u64,
    /// In the order in which they happened.
    pub failures: Vec<HookFailure>,
    /// Empty unless calls were to be kept.
    pub traced: Vec<HookCall>,
}

/// All that asking a policy writes to. Each worker has one, from [`Policy::scratch`].
pub struct PolicyScratch {
    /// Stacks and caches, of a type that only the policy knows.
    memory: Box<dyn Any + Send + Sync>,
    /// `None` while remarks are not kept.
    remarks: Option<Vec<Remark>>,
    /// Whether the report is to have each call that may have intents.
    pub keeps_calls: bool,
    report: PolicyReport,
}

/// A scratch, as the policy that made it sees it.
pub struct OpenScratch<'a, Memory> {
    pub memory: &'a mut Memory,
    pub remarks: Option<&'a mut Vec<Remark>>,
    pub keeps_calls: bool,
    pub report: &'a mut PolicyReport,
}

impl PolicyScratch {
    pub fn new(memory: impl Any + Send + Sync) -> Self {
        Self {
            memory: Box::new(memory),
            remarks: None,
            keeps_calls: false,
            report: PolicyReport::default(),
        }
    }

    /// Panics if another kind of policy made it.
    pub fn open<Memory: Any>(&mut self) -> OpenScratch<'_, Memory> {
        let memory = self.memory.downcast_mut().expect("a scratch serves the policy that made it");
        OpenScratch {
            memory,
            remarks: self.remarks.as_mut(),
            keeps_calls: self.keeps_calls,
            report: &mut self.report,
        }
    }

    /// Starts or stops keeping remarks, and drops any that were not taken.
    pub fn keep_remarks(&mut self, keeps: bool) {
        self.remarks = keeps.then(Vec::new);
    }

    pub fn take_remarks(&mut self) -> Vec<Remark> {
        self.remarks.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// What has happened since this was last called. A hook that failed stays out of every later
    /// call with this scratch, whether or not the report has been committed yet.
    #[inline]
    pub fn take_report(&mut self) -> PolicyReport {
        std::mem::take(&mut self.report)
    }
}

/// Asking a policy changes only the scratch that it is given, so several threads may ask at once.
pub trait Policy: Send + Sync {
    fn scratch(&self) -> PolicyScratch;

    /// Counts the calls, retires the hooks that failed, and keeps their problems. A hook is retired
    /// once, and a problem kept once, however many reports name it.
    fn commit(&mut self, report: PolicyReport);

    /// What a goal is worth to an agent. At zero or less, it is left for now.
    fn goal_value(
        &self,
        viewpoint: &Viewpoint,
        prospect: &Prospect,
        scratch: &mut PolicyScratch,
    ) -> Number;

    /// Whether `goal_value` may give anything but the priority.
    fn values_goals(&self) -> bool;

    /// A script may read any attribute.
    fn has_scripts(&self) -> bool;

    fn decides(&self) -> bool;

    /// For how long to put off the goal that is about to be taken up, and what else to do.
    fn decide(
        &self,
        viewpoint: &Viewpoint,
        prospect: &Prospect,
        scratch: &mut PolicyScratch,
    ) -> (Millis, Vec<Intent>);

    /// What a request is worth. At zero or less, it is refused.
    fn request_value(
        &self,
        viewpoint: &Viewpoint,
        proposal: &Proposal,
        scratch: &mut PolicyScratch,
    ) -> Number;

    /// Whether anyone could react to this action's start or end, so that witnesses are worth finding.
    fn notices(&self, action: ActionId, is_start: bool) -> bool;

    /// Whether this agent could.
    fn has_reaction(
        &self,
        truth: Evaluator,
        agent: EntityId,
        action: ActionId,
        is_start: bool,
    ) -> bool;

    fn notices_meetings(&self, truth: Evaluator, agent: EntityId) -> bool;

    fn notices_news(&self) -> bool;
    fn notices_stir(&self, stir: Stir) -> bool;
    fn notices_stories(&self) -> bool;
    fn keeps_mornings(&self) -> bool;

    /// Whether it tells facts or asks how old they are, so that the time of any sighting may matter.
    fn handles_beliefs(&self) -> bool;

    fn react(
        &self,
        viewpoint: &Viewpoint,
        percept: &Percept,
        scratch: &mut PolicyScratch,
    ) -> Vec<Intent>;

    /// The hooks whose text could raise the goal or reflex of some name.
    fn raisers(&self, rule: &str) -> Vec<Raiser>;

    /// What has been committed as gone wrong since this was last asked.
    fn take_problems(&mut self) -> Vec<Problem>;

    fn calls(&self) -> u64;

    /// How many calls the fast path has left to the interpreter since the policy was made.
    fn slow_calls(&self) -> u64;

    fn state(&self) -> PolicyState;

    /// Scripts that have failed stay out, unless they have been edited since.
    fn resume(&mut self, state: &PolicyState);
}
