//! One worker's memory, and one call of a hook with it: by the fast path, or else by Rhai.

use std::cell::RefCell;

use rhai::{Dynamic, Engine, EvalAltResult};

use super::call::{Call, HookArgument, ScriptResult};
use super::fast_path::FastPath;
use super::hooks::Hook;
use super::remarks::{RawNotes, find_call};
use super::rewards::SolutionCache;
use super::running::{HookQuery, Unit};
use super::{Scripts, engine, failure};
use crate::base::Span;
use crate::sim::{FailedScript, HookCall, Intent, Intention, OpenScratch, Remark};

/// What a [`crate::sim::PolicyScratch`] holds for [`Scripts`].
pub struct Worker {
    /// The fast path lowers its limits while it has Rhai run one function, so it is not shared.
    engine: Engine,
    /// By unit.
    caches: Vec<UnitCache>,
    /// What has failed in this worker's calls, which the policy may not have retired yet.
    failed: Vec<FailedScript>,
}

#[derive(Default)]
struct UnitCache {
    solutions: SolutionCache,
    /// Built at the first call. The inner `None` says that the unit has no fast path.
    fast: Option<Option<FastHooks>>,
}

struct FastHooks {
    path: FastPath,
    /// By hook: its function in `path`.
    functions: Vec<Option<usize>>,
}

impl FastHooks {
    /// Scripts that print are left to Rhai. They would print twice if the fast path gave up, and
    /// not at all if it had the answer cached.
    fn new(unit: &Unit, scripts: &Scripts) -> Option<Self> {
        if unit.parts.iter().any(|script| script.calls("print") || script.calls("debug")) {
            return None;
        }
        let path = FastPath::new(&unit.ast, &scripts.model)?;
        let hooks = scripts.names.iter().enumerate();
        let functions =
            hooks.map(|(hook, name)| path.find(name, Hook(hook).parameters())).collect();
        Some(Self { path, functions })
    }
}

impl Worker {
    pub fn new(scripts: &Scripts) -> Self {
        // An engine takes a moment to set up, which a scene with no scripts is spared.
        let engine = match scripts.units.is_empty() {
            true => Engine::new_raw(),
            false => engine::new(Some(&scripts.model)),
        };
        let caches = scripts.units.iter().map(|_| UnitCache::default()).collect();
        Self { engine, caches, failed: Vec::new() }
    }

    pub fn has_seen_fail(&self, script: FailedScript) -> bool {
        self.failed.contains(&script)
    }

    pub fn note_failure(&mut self, script: FailedScript) {
        self.failed.push(script);
    }
}

impl Scripts {
    fn new_call<'a>(
        &'a self,
        query: HookQuery<'a>,
        solutions: &'a SolutionCache,
        notes: Option<&'a RefCell<RawNotes>>,
    ) -> Call<'a> {
        Call {
            viewpoint: query.viewpoint,
            hook: &self.names[query.hook.0],
            prospect: query.prospect,
            things: query.things,
            may_intend: query.hook.may_intend(),
            intents: RefCell::default(),
            dice: RefCell::default(),
            solutions,
            budget: super::budget::Budget::whole(),
            is_solving: false.into(),
            has_read_varying: false.into(),
            notes,
        }
    }

    /// Calls one unit's hook, and gives what it returned and what it intends.
    pub(super) fn call(
        &self,
        unit: usize,
        query: HookQuery,
        given: &HookArgument,
        scratch: &mut OpenScratch<Worker>,
    ) -> ScriptResult<(Dynamic, Vec<Intent>)> {
        scratch.report.calls += 1;
        let Worker { engine, caches, .. } = &mut *scratch.memory;
        let (UnitCache { solutions, fast }, unit) = (&mut caches[unit], &self.units[unit]);
        let solutions = &*solutions;
        let fast = fast.get_or_insert_with(|| FastHooks::new(unit, self));
        let is_traced = scratch.keeps_calls && query.hook.may_intend();
        let is_explained = is_traced || scratch.remarks.is_some();
        let answer = fast.as_mut().filter(|_| !is_explained).and_then(|fast| {
            let (function, call) =
                (fast.functions[query.hook.0]?, self.new_call(query, solutions, None));
            let value = fast.path.run(function, given, &call, (engine, &unit.ast))?;
            Some((value, call.intents.into_inner()))
        });
        let by_rhai = |notes| unit.interpret(engine, self.new_call(query, solutions, notes), given);
        if let Some(answer) = answer {
            // This makes every test that runs a script compare the fast path with Rhai.
            debug_assert!(
                !is_double_checked(self.state.calls + scratch.report.calls)
                    || format!("{:?}", Some(&answer)) == format!("{:?}", by_rhai(None).ok()),
                "`{}` gave {answer:?}, and Rhai {:?}",
                self.names[query.hook.0],
                by_rhai(None)
            );
            return Ok(answer);
        }
        scratch.report.slow_calls += 1;
        if !is_explained {
            return by_rhai(None);
        }
        let made = RefCell::default();
        let outcome = unit.interpret(engine, self.new_call(query, solutions, Some(&made)), given);
        let (RawNotes { remarks, intents: origins }, sources) = (made.take(), &*self.sources);
        let remarks: Vec<Remark> =
            remarks.into_iter().map(|remark| remark.place(&unit.parts, sources)).collect();
        scratch.remarks.iter_mut().for_each(|kept| kept.extend_from_slice(&remarks));
        if let (true, Ok((_, intents))) = (is_traced, &outcome) {
            let place = |(intent, (function, position)): (&Intent, (String, _))| Intention {
                intent: intent.clone(),
                span: find_call(&function, position, &unit.parts, sources),
            };
            let hook = &self.names[query.hook.0];
            scratch.report.traced.push(HookCall {
                hook: hook.clone(),
                definition: unit.definition(hook, sources),
                things: query.things.into(),
                remarks,
                intentions: intents.iter().zip(origins).map(place).collect(),
            });
        }
        outcome
    }

    /// Where a call failed. To find that, the call may be made again.
    pub(super) fn locate(
        &self,
        error: &EvalAltResult,
        unit: usize,
        query: HookQuery,
        given: &HookArgument,
        worker: &Worker,
    ) -> Span {
        let call = self.new_call(query, &worker.caches[unit].solutions, None);
        let (hook, unit) = (call.hook, &self.units[unit]);
        let repeat_call = |engine: &Engine| drop(unit.interpret(engine, call, given));
        failure::locate(error, hook, &unit.parts, &self.model, &self.sources, repeat_call)
    }
}

/// Whether Rhai repeats a run's nth call when debug assertions are on.
fn is_double_checked(nth: u64) -> bool {
    nth <= 256 || nth.is_multiple_of(61)
}

impl Unit {
    fn interpret(
        &self,
        engine: &Engine,
        call: Call,
        given: &HookArgument,
    ) -> ScriptResult<(Dynamic, Vec<Intent>)> {
        let args = given.with_me(call.viewpoint.agent);
        let value = call.lend(|| engine::call(engine, &self.ast, call.hook, args))?;
        Ok((value, call.intents.into_inner()))
    }
}
