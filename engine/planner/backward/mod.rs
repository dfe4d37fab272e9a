//! The backward strategy: for each unmet need it finds an action or event that would meet it,
//! then the needs of that, and so on. Steps are imagined forward as soon as they are possible, so
//! every need is judged in the state in which it will arise, and one that a later step undoes is
//! simply met again.
//!
//! The search is a loop over an agenda and a stack of choices, so a deep plan needs no deep stack.

mod binding;
mod choosing;
mod dead_ends;
mod fetching;
mod needs;
mod norms;
mod shortlist;
mod tasks;
mod travel;
mod variables;

use smallvec::SmallVec;

use super::catalog::Achiever;
use super::hypothesis::Hypothesis;
use super::{Aim, Budget, LeftOut, Obstacle, Situation, Step, Verdict, Work};
use crate::logic::Unbound;
use crate::model::{Call, EntityId, Expr, KindId, Value, Values};
use dead_ends::{Cause, DeadEndLog};
use needs::{Conjunction, Needs};
use variables::{Conflict, Frame, Variables};

pub struct SearchResult {
    pub steps: Option<Vec<Step>>,
    /// `None` if failing here says nothing about whether there is a plan.
    pub verdict: Option<Verdict>,
    /// A need was met twice, so the steps may include some that are not needed.
    pub may_have_needless_steps: bool,
    pub obstacles: Vec<Obstacle>,
    /// Some variable had values that were not tried.
    pub hit_candidate_limit: bool,
    pub left_out: LeftOut,
    pub nodes: usize,
}

/// Why the search stops following its agenda, and takes up the latest untried choice.
enum Backtrack {
    DeadEnd,
    /// A choice point has just been opened, and its first choice is next.
    NewChoices,
}

impl From<Conflict> for Backtrack {
    fn from(_: Conflict) -> Self {
        Backtrack::DeadEnd
    }
}

/// `Ok` if the search can go on with its agenda.
type Progress = Result<(), Backtrack>;

/// Where a step stands in the plan. The fields are those of [`Step`].
#[derive(Clone, Copy, Default)]
struct StepPosition {
    within: Option<u32>,
    listed: Option<u16>,
    required: bool,
}

/// One condition, wanted true or false, and the need that it is part of.
#[derive(Clone, Copy)]
struct Want<'a> {
    condition: &'a Expr,
    wanted: bool,
    frame: Frame,
    cause: u32,
}

/// Something that remains to be done for the plan to be complete.
#[derive(Clone, Copy)]
enum AgendaItem<'a> {
    /// Make some conditions all hold at once.
    MeetAll(Conjunction<'a>),
    Achieve(Want<'a>),
    /// Fail unless the want is met, or its amounts are now closer than `gap`.
    CheckProgress {
        want: Want<'a>,
        gap: Option<i128>,
    },
    /// Bind a variable to the thing that has been created since row `first`.
    BindCreated {
        cell: u32,
        first: u32,
    },
    PerformSteps {
        calls: &'a [Call],
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    },
    GoTo {
        place: EntityId,
        position: StepPosition,
        cause: Option<u32>,
    },
    /// Add a step whose needs hold.
    TakeStep {
        work: Work,
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    },
}

/// One way to go on from a choice point.
#[derive(Clone)]
enum Alternative<'a> {
    Do(AgendaItem<'a>),
    Bind {
        frame: Frame,
        open: SmallVec<[Unbound; 2]>,
        values: Values,
    },
    /// Try each thing of a variable's kind.
    Enumerate {
        frame: Frame,
        variable: Unbound,
        /// The work that the frame is of.
        work: Option<Work>,
        cause: Option<u32>,
    },
    /// `terms` are the cells that the outcome's terms must match. `then` follows the work.
    Use {
        achiever: &'a Achiever,
        terms: SmallVec<[Option<u32>; 4]>,
        then: Option<AgendaItem<'a>>,
        cause: Option<u32>,
    },
    Cross {
        achiever: &'a Achiever,
        gate: super::Gate,
        cause: Option<u32>,
    },
    Decompose {
        work: Work,
        arguments: Frame,
        position: StepPosition,
        cause: Option<u32>,
    },
}

#[derive(Clone)]
struct Choice<'a> {
    alternative: Alternative<'a>,
    /// Not worth trying for a cheaper plan, only for a first one.
    last_resort: bool,
    /// Milliseconds that count against it in this search, and are no part of the plan's cost.
    handicap: i64,
}

impl<'a> From<Alternative<'a>> for Choice<'a> {
    fn from(alternative: Alternative<'a>) -> Self {
        Self { alternative, last_resort: false, handicap: 0 }
    }
}

/// The search as it stood when some choices were opened, so that it can return there.
struct ChoicePoint {
    /// Its untried choices lie in `Search::choices` from here up, the next one last.
    first_choice: usize,
    next: Option<u32>,
    agenda: usize,
    causes: usize,
    steps: usize,
    state: usize,
    variables: variables::Mark,
    cost: i64,
}

struct Search<'a> {
    situation: Situation<'a>,
    aim: Aim<'a>,
    budget: Budget,
    state: Hypothesis<'a>,
    variables: Variables,
    /// Linked lists of items. Entries never change, so a choice point need only remember a head.
    agenda: Vec<(AgendaItem<'a>, Option<u32>)>,
    next: Option<u32>,
    causes: Vec<Cause<'a>>,
    /// A method's variables may get their values after it starts, so each step keeps its frame.
    steps: Vec<(Step, Frame)>,
    choice_points: Vec<ChoicePoint>,
    choices: Vec<Choice<'a>>,
    /// The cost of the steps taken, plus the least that those chosen but not yet taken will cost.
    cost: i64,
    best: Option<(i64, Vec<Step>)>,
    nodes: usize,
    dead_ends: DeadEndLog<'a>,
    /// The search has passed over something that a complete one would try.
    is_incomplete: bool,
    /// Some variable had more values than the budget's `max_candidates`.
    hit_candidate_limit: bool,
    /// The kind of such a variable, if the values that were left out may have been better.
    unweighed_kind: Option<KindId>,
    breaches: Breaches,
    /// Some need was undone and met again, so the plan may have steps to spare.
    met_again: bool,
}

/// What becomes of a step that one of the agent's norms forbids.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breaches {
    AddToCost,
    /// It is taken only once the norm has been made to stop applying.
    AreAvoided,
}

pub fn search(situation: Situation, aim: Aim, budget: Budget) -> SearchResult {
    search_with(situation, aim, budget, Breaches::AddToCost)
}

/// Finds only plans that have no forbidden step.
pub fn search_within_norms(situation: Situation, aim: Aim, budget: Budget) -> SearchResult {
    search_with(situation, aim, budget, Breaches::AreAvoided)
}

fn search_with(situation: Situation, aim: Aim, budget: Budget, breaches: Breaches) -> SearchResult {
    let mut search = Search {
        situation,
        aim,
        budget,
        state: Hypothesis::new(situation),
        variables: Variables::new(),
        agenda: Vec::with_capacity(48),
        next: None,
        causes: Vec::with_capacity(24),
        steps: Vec::with_capacity(8),
        choice_points: Vec::with_capacity(12),
        choices: Vec::new(),
        cost: 0,
        best: None,
        nodes: 0,
        dead_ends: DeadEndLog::default(),
        is_incomplete: false,
        hit_candidate_limit: false,
        unweighed_kind: None,
        breaches,
        met_again: false,
    };
    let frame = search.variables.frame(aim.variables.iter().map(|variable| Some(variable.kind)));
    for (slot, &value) in aim.given.iter().enumerate() {
        search.variables.assign(frame.cell(slot), value);
    }
    search.push(AgendaItem::MeetAll(Conjunction::new(Needs::Listed(aim.wants, None), frame, None)));
    search.push(AgendaItem::PerformSteps {
        calls: aim.steps,
        frame,
        position: StepPosition { required: true, ..StepPosition::default() },
        cause: None,
    });

    let finished = search.run();
    let verdict =
        if search.hit_candidate_limit { Verdict::OutOfBudget } else { Verdict::Impossible };
    SearchResult {
        verdict: (finished && !search.is_incomplete).then_some(verdict),
        may_have_needless_steps: search.met_again,
        hit_candidate_limit: search.hit_candidate_limit,
        left_out: LeftOut {
            things_of: search.unweighed_kind,
            other_plans: !finished,
            ..LeftOut::default()
        },
        obstacles: if search.best.is_none() {
            search.dead_ends.into_obstacles()
        } else {
            Vec::new()
        },
        steps: search.best.map(|(_, steps)| steps),
        nodes: search.nodes,
    }
}

impl<'a> Search<'a> {
    /// True if every choice was tried.
    fn run(&mut self) -> bool {
        let mut limit = self.budget.nodes;
        while self.nodes < limit && !self.budget.is_cancelled() {
            self.nodes += 1;
            let progressed = match self.next {
                Some(index) => {
                    let (item, next) = self.agenda[index as usize];
                    self.next = next;
                    self.work_on(item).is_ok()
                }
                None if let Some((frame, variable)) = self.unbound_method_variable() => {
                    self.enumerate(frame, variable, None, None).is_ok()
                }
                None => {
                    if self.best.is_none() {
                        limit = limit.min(self.nodes + self.budget.improvement_nodes);
                    }
                    self.keep_plan();
                    false
                }
            };
            if !progressed && !self.backtrack() {
                return true;
            }
        }
        false
    }

    fn work_on(&mut self, item: AgendaItem<'a>) -> Progress {
        match item {
            AgendaItem::MeetAll(conjunction) => self.meet_all(conjunction),
            AgendaItem::Achieve(want) => self.achieve(want),
            AgendaItem::CheckProgress { want, gap } => self.check_progress(want, gap),
            AgendaItem::BindCreated { cell, first } => self.bind_created(cell, first),
            AgendaItem::PerformSteps { calls, frame, position, cause } => {
                self.perform_steps(calls, frame, position, cause)
            }
            AgendaItem::GoTo { place, position, cause } => self.go_to(place, position, cause),
            AgendaItem::TakeStep { work, frame, position, cause } => {
                self.take(work, frame, position, cause)
            }
        }
    }

    fn try_alternative(&mut self, alternative: Alternative<'a>) -> Progress {
        match alternative {
            Alternative::Do(item) => {
                self.push(item);
                Ok(())
            }
            Alternative::Bind { frame, open, values } => {
                for (&(slot, _), value) in open.iter().zip(values) {
                    self.variables.bind(self.situation.model, frame.cell(slot), value)?;
                }
                Ok(())
            }
            Alternative::Enumerate { frame, variable, work, cause } => {
                self.enumerate(frame, variable, work, cause)
            }
            Alternative::Use { achiever, terms, then, cause } => {
                self.use_achiever(achiever, &terms, then, cause)
            }
            Alternative::Cross { achiever, gate, cause } => self.cross(achiever, gate, cause),
            Alternative::Decompose { work, arguments, position, cause } => {
                self.decompose(work, arguments, position, cause)
            }
        }
    }

    fn push(&mut self, item: AgendaItem<'a>) {
        self.agenda.push((item, self.next));
        self.next = Some(self.agenda.len() as u32 - 1);
    }

    /// Opens a choice point over the choices pushed since `first_choice`, to be tried in that
    /// order.
    fn open_choices(&mut self, first_choice: usize) -> Progress {
        self.choices[first_choice..].reverse();
        self.choice_points.push(ChoicePoint {
            first_choice,
            next: self.next,
            agenda: self.agenda.len(),
            causes: self.causes.len(),
            steps: self.steps.len(),
            state: self.state.mark(),
            variables: self.variables.mark(),
            cost: self.cost,
        });
        Err(Backtrack::NewChoices)
    }

    /// Goes on with the next choice of the latest choice point that has one. False if none has.
    fn backtrack(&mut self) -> bool {
        while let Some(point) = self.choice_points.last() {
            let Some(choice) =
                (self.choices.len() > point.first_choice).then(|| self.choices.pop()).flatten()
            else {
                self.choice_points.pop();
                continue;
            };
            if choice.last_resort && self.best.is_some() {
                continue;
            }
            (self.next, self.cost) = (point.next, point.cost + choice.handicap);
            self.agenda.truncate(point.agenda);
            self.causes.truncate(point.causes);
            self.steps.truncate(point.steps);
            self.state.undo(point.state);
            self.variables.undo(point.variables);
            if self.try_alternative(choice.alternative).is_ok() {
                return true;
            }
        }
        false
    }

    /// It is a dead end once the plan can no longer beat the best so far.
    fn spend(&mut self, cost: i64) -> Progress {
        self.cost += cost;
        if self.beats_best() { Ok(()) } else { Err(Backtrack::DeadEnd) }
    }

    fn beats_best(&self) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| self.cost < *best)
    }

    /// A method's variable that no step has bound. The finished plan must give it a value too.
    fn unbound_method_variable(&self) -> Option<(Frame, Unbound)> {
        let mut methods = self.steps.iter().filter(|(step, _)| step.args.contains(&Value::NOTHING));
        methods.find_map(|(step, frame)| {
            let open = self.variables.load(*frame).1 & ((1 << step.args.len()) - 1);
            Some((*frame, *self.variables.unbound(*frame, open).first()?))
        })
    }

    fn keep_plan(&mut self) {
        let settled = |(step, frame): &(Step, Frame)| match step.work {
            Work::Action(_) => step.clone(),
            Work::Method(..) => {
                let value = |slot| self.variables.value(frame.cell(slot)).unwrap_or(Value::NOTHING);
                Step { args: (0..step.args.len()).map(value).collect(), ..step.clone() }
            }
        };
        if self.beats_best() {
            self.best = Some((self.cost, self.steps.iter().map(settled).collect()));
        }
    }
}
