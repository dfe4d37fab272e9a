//! Runs one deliberation, and gathers all that came of it.

use super::View;
use super::reads::{Read, ReadLog, Reads};
use super::recording::Recording;
use crate::logic::{Effort, Evaluator, Fact, Fault};
use crate::planner::Situation;
use crate::sim::mind::{GlimpseLog, Knowledge, Mind};
use crate::sim::policy::{Policy, PolicyReport, PolicyScratch, Viewpoint};

/// All that deliberating writes to. Each worker has one, and uses it again and again.
pub struct Scratch {
    reads: Reads,
    policy: PolicyScratch,
}

impl Scratch {
    pub fn new(policy: &dyn Policy) -> Self {
        Self { reads: Reads::default(), policy: policy.scratch() }
    }

    /// Whether the next deliberations report each hook that they call.
    pub fn keep_calls(&mut self, keeps: bool) {
        self.policy.keeps_calls = keeps;
    }
}

#[must_use = "its faults and script calls count only once it is committed"]
pub struct Deliberated<'s, T> {
    pub result: T,
    /// The result would be the same again, given the same instant, the same agenda and
    /// obligations, and no change to any of these.
    pub reads: &'s Reads,
    /// The first sum that could not be done.
    pub fault: Option<Fault>,
    pub effort: Effort,
    pub scripts: PolicyReport,
}

impl<'s, T> Deliberated<'s, T> {
    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Deliberated<'s, U> {
        let Self { result, reads, fault, effort, scripts } = self;
        Deliberated { result: convert(result), reads, fault, effort, scripts }
    }
}

/// One agent in the middle of a deliberation. Whatever is read through it is recorded.
pub(super) struct Thinker<'a> {
    pub view: &'a View<'a>,
    pub mind: &'a Mind,
    pub beliefs: Evaluator<'a>,
    /// Only for what everyone knows, such as signs.
    pub truth: Evaluator<'a>,
    pub reads: &'a ReadLog,
    knowledge: &'a dyn Fn(&Fact) -> Knowledge,
}

impl<'a> Thinker<'a> {
    pub fn viewpoint(&self) -> Viewpoint<'a> {
        Viewpoint::new(self.view.scenario, self.mind, self.beliefs, self.knowledge)
    }

    pub fn with_situation<T>(&self, run: impl FnOnce(Situation) -> T) -> T {
        self.view.with_situation_over(self.mind, self.beliefs, self.truth, |situation| {
            run(Situation {
                wait_for: &|thing, demand| {
                    self.reads.note(Read::Line(thing));
                    (situation.wait_for)(thing, demand)
                },
                ..situation
            })
        })
    }
}

/// With `glimpses`, it also notes there what the agent takes in.
pub(super) fn deliberate<'s, T>(
    view: &View,
    mind: &Mind,
    scratch: &'s mut Scratch,
    glimpses: Option<&GlimpseLog>,
    think: impl FnOnce(&Thinker, &mut PolicyScratch) -> T,
) -> Deliberated<'s, T> {
    deliberate_with(view, mind, scratch, glimpses, Funds::All, think)
}

/// How much of each amount that it can see an agent counts on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Funds {
    All,
    /// Not what running actions are about to spend.
    Unclaimed,
}

#[inline]
pub(super) fn deliberate_with<'s, T>(
    view: &View,
    mind: &Mind,
    scratch: &'s mut Scratch,
    glimpses: Option<&GlimpseLog>,
    funds: Funds,
    think: impl FnOnce(&Thinker, &mut PolicyScratch) -> T,
) -> Deliberated<'s, T> {
    let (read_log, mut faults) =
        (ReadLog::new(mind.agent, &mut scratch.reads), view.faults.branch());
    let result = {
        let (view, reads) = (&View { faults: &faults, ..*view }, &read_log);
        let reserved = |thing, attribute| {
            reads.note(Read::Claims(thing));
            view.claims.reserved(thing, attribute)
        };
        let mut believed = view.beliefs(mind);
        if funds == Funds::Unclaimed {
            believed = believed.without_reserved(&reserved);
        }
        if let Some(log) = glimpses {
            believed = believed.noting(log);
        }
        let (recorded_beliefs, recorded_truth) =
            (Recording::new(&believed, reads), Recording::new(view.world, reads));
        let knowledge = |fact: &Fact| {
            reads.note(Read::of(fact));
            believed.knowledge(fact)
        };
        let thinker = Thinker {
            view,
            mind,
            beliefs: Evaluator { facts: &recorded_beliefs, ..believed.evaluator() },
            truth: Evaluator { facts: &recorded_truth, ..view.truth() },
            reads,
            knowledge: &knowledge,
        };
        think(&thinker, &mut scratch.policy)
    };
    scratch.reads = read_log.finish();
    let scripts = scratch.policy.take_report();
    Deliberated {
        result,
        reads: &scratch.reads,
        fault: faults.take(),
        effort: faults.effort(),
        scripts,
    }
}
