//! Searches backward from the aim: for each unmet need, an action or event that would meet it,
//! then the needs of that, and so on. Steps are imagined forward as soon as they are possible, so
//! every need is judged in the state in which it will arise, and one that a later step undoes is
//! simply met again.
//!
//! The search is a loop over an agenda and a stack of choices, so a deep plan needs no deep stack.

mod binding;
mod blame;
mod choosing;
mod needs;
mod tasks;
mod travel;
mod variables;

use smallvec::SmallVec;

use super::catalog::Achiever;
use super::hypothesis::Hypothesis;
use super::{Aim, Budget, Obstacle, Situation, Step, Verdict, Work};
use crate::logic::Unbound;
use crate::model::{Call, EntityId, Expr, Value, Values};
use blame::{Blame, Cause};
use needs::{Meeting, Needs};
use variables::{Frame, Variables};

pub struct Outcome {
    pub steps: Option<Vec<Step>>,
    /// `None` if failing here says nothing about whether there is a plan.
    pub verdict: Option<Verdict>,
    pub may_have_waste: bool,
    pub obstacles: Vec<Obstacle>,
    pub nodes: usize,
}

/// Where a step stands in the plan.
#[derive(Clone, Copy, Default)]
struct Position {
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

#[derive(Clone, Copy)]
enum Job<'a> {
    /// Make some conditions all hold at once.
    Meet(Meeting<'a>),
    Achieve(Want<'a>),
    /// Fail unless the want is met, or its amounts are now closer than `gap`.
    Confirm {
        want: Want<'a>,
        gap: Option<i128>,
    },
    /// Give a variable the thing that has been imagined since row `first`.
    Adopt {
        cell: u32,
        first: u32,
    },
    Perform {
        calls: &'a [Call],
        frame: Frame,
        position: Position,
        cause: Option<u32>,
    },
    Arrive {
        place: EntityId,
        position: Position,
        cause: Option<u32>,
    },
    /// Add a step whose needs hold.
    Take {
        work: Work,
        frame: Frame,
        position: Position,
        cause: Option<u32>,
    },
}

#[derive(Clone)]
enum Move<'a> {
    Do(Job<'a>),
    Bind {
        frame: Frame,
        open: SmallVec<[Unbound; 2]>,
        values: Values,
    },
    /// Try each thing of a variable's kind.
    Enumerate {
        frame: Frame,
        variable: Unbound,
        cause: Option<u32>,
    },
    /// `terms` are the cells that the outcome's terms must match. `then` follows the work.
    Use {
        achiever: &'a Achiever,
        terms: SmallVec<[Option<u32>; 4]>,
        then: Option<Job<'a>>,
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
        position: Position,
        cause: Option<u32>,
    },
}

#[derive(Clone)]
struct Choice<'a> {
    what: Move<'a>,
    /// Not worth trying for a cheaper plan, only for a first one.
    last_resort: bool,
}

impl<'a> From<Move<'a>> for Choice<'a> {
    fn from(what: Move<'a>) -> Self {
        Self { what, last_resort: false }
    }
}

/// All that is needed to come back to a choice.
struct Fork {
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
    budget: Budget,
    state: Hypothesis<'a>,
    variables: Variables,
    /// Linked lists of jobs. Nothing in it is changed, so a fork need only remember a head.
    agenda: Vec<(Job<'a>, Option<u32>)>,
    next: Option<u32>,
    causes: Vec<Cause<'a>>,
    /// A method's variables may get their values after it starts, so each step keeps its frame.
    steps: Vec<(Step, Frame)>,
    forks: Vec<Fork>,
    choices: Vec<Choice<'a>>,
    /// Of the steps taken, plus the least that those chosen but not yet taken will cost.
    cost: i64,
    best: Option<(i64, Vec<Step>)>,
    nodes: usize,
    blame: Blame<'a>,
    /// The search has passed over something that an exhaustive one would try.
    doubtful: bool,
    /// Some variable had more values than the budget's breadth.
    narrowed: bool,
    /// Some need was undone and met again, so the plan may have steps to spare.
    met_again: bool,
}

pub fn search(situation: Situation, aim: Aim, budget: Budget) -> Outcome {
    let mut search = Search {
        situation,
        budget,
        state: Hypothesis::new(situation),
        variables: Variables::new(),
        agenda: Vec::with_capacity(48),
        next: None,
        causes: Vec::with_capacity(24),
        steps: Vec::with_capacity(8),
        forks: Vec::with_capacity(12),
        choices: Vec::new(),
        cost: 0,
        best: None,
        nodes: 0,
        blame: Blame::default(),
        doubtful: false,
        narrowed: false,
        met_again: false,
    };
    let frame = search.variables.frame(aim.variables.iter().map(|variable| Some(variable.kind)));
    for (slot, &value) in aim.given.iter().enumerate() {
        search.variables.assign(frame.cell(slot), value);
    }
    search.push(Job::Meet(Meeting::new(Needs::Listed(aim.wants, None), frame, None)));
    search.push(Job::Perform {
        calls: aim.steps,
        frame,
        position: Position { required: true, ..Position::default() },
        cause: None,
    });

    let finished = search.run();
    let verdict = if search.narrowed { Verdict::OutOfBudget } else { Verdict::Impossible };
    Outcome {
        verdict: (finished && !search.doubtful).then_some(verdict),
        may_have_waste: search.met_again,
        obstacles: if search.best.is_none() { search.blame.into_obstacles() } else { Vec::new() },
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
                    let (job, next) = self.agenda[index as usize];
                    self.next = next;
                    self.work_on(job).is_some()
                }
                None if let Some((frame, variable)) = self.undecided() => {
                    self.enumerate(frame, variable, None).is_some()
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

    /// `None` is a dead end, or a choice that the loop is to pick up.
    fn work_on(&mut self, job: Job<'a>) -> Option<()> {
        match job {
            Job::Meet(meeting) => self.meet(meeting),
            Job::Achieve(want) => self.achieve(want),
            Job::Confirm { want, gap } => self.confirm(want, gap),
            Job::Adopt { cell, first } => self.adopt(cell, first),
            Job::Perform { calls, frame, position, cause } => {
                self.perform(calls, frame, position, cause)
            }
            Job::Arrive { place, position, cause } => self.arrive(place, position, cause),
            Job::Take { work, frame, position, cause } => self.take(work, frame, position, cause),
        }
    }

    fn make(&mut self, what: Move<'a>) -> Option<()> {
        match what {
            Move::Do(job) => {
                self.push(job);
                Some(())
            }
            Move::Bind { frame, open, values } => {
                let model = self.situation.model;
                open.iter().zip(values).try_for_each(|(&(slot, _), value)| {
                    self.variables.bind(model, frame.cell(slot), value)
                })
            }
            Move::Enumerate { frame, variable, cause } => self.enumerate(frame, variable, cause),
            Move::Use { achiever, terms, then, cause } => {
                self.employ(achiever, &terms, then, cause)
            }
            Move::Cross { achiever, gate, cause } => self.cross(achiever, gate, cause),
            Move::Decompose { work, arguments, position, cause } => {
                self.decompose(work, arguments, position, cause)
            }
        }
    }

    fn push(&mut self, job: Job<'a>) {
        self.agenda.push((job, self.next));
        self.next = Some(self.agenda.len() as u32 - 1);
    }

    /// Opens a fork over the choices pushed since `first_choice`, in the order of their pushing.
    fn fork(&mut self, first_choice: usize) -> Option<()> {
        self.choices[first_choice..].reverse();
        self.forks.push(Fork {
            first_choice,
            next: self.next,
            agenda: self.agenda.len(),
            causes: self.causes.len(),
            steps: self.steps.len(),
            state: self.state.mark(),
            variables: self.variables.mark(),
            cost: self.cost,
        });
        None
    }

    /// Goes on with the next choice of the latest fork that has one. False if none has.
    fn backtrack(&mut self) -> bool {
        while let Some(fork) = self.forks.last() {
            let Some(choice) =
                (self.choices.len() > fork.first_choice).then(|| self.choices.pop()).flatten()
            else {
                self.forks.pop();
                continue;
            };
            if choice.last_resort && self.best.is_some() {
                continue;
            }
            (self.next, self.cost) = (fork.next, fork.cost);
            self.agenda.truncate(fork.agenda);
            self.causes.truncate(fork.causes);
            self.steps.truncate(fork.steps);
            self.state.undo(fork.state);
            self.variables.undo(fork.variables);
            if self.make(choice.what).is_some() {
                return true;
            }
        }
        false
    }

    /// `None` once the plan can no longer beat the best so far.
    fn spend(&mut self, cost: i64) -> Option<()> {
        self.cost += cost;
        self.best.as_ref().is_none_or(|(best, _)| self.cost < *best).then_some(())
    }

    /// A method's variable that no step has had a use for. It must be something all the same.
    fn undecided(&self) -> Option<(Frame, Unbound)> {
        let mut methods = self.steps.iter().filter(|own| own.0.args.contains(&Value::NOTHING));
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
        if self.best.as_ref().is_none_or(|(best, _)| self.cost < *best) {
            self.best = Some((self.cost, self.steps.iter().map(settled).collect()));
        }
    }
}
