//! Which scripts answer a hook for an agent, and what takes their place when one fails.

use std::cell::RefCell;
use std::sync::Arc;

use rhai::{AST, Dynamic, Engine};

use super::call::{Call, Given, Outcome};
use super::hooks::Hook;
use super::quick::Quick;
use super::rewards::Solved;
use super::{Script, engine, failure, hooks};
use crate::base::{Problem, Sources, Span, stable_mix};
use crate::model::Model;
use crate::sim::{Intent, PolicyState, Prospect, Remark, Viewpoint};

/// All the scripts of a scene.
#[derive(Clone, Default)]
pub struct Library {
    pub common: Vec<Script>,
    pub policies: Vec<Script>,
    /// For each group, which of `policies` is its own.
    pub by_group: Vec<Option<usize>>,
}

/// Scripts that run as one. A later one's functions replace an earlier one's.
struct Unit {
    parts: Vec<Script>,
    ast: AST,
    solved: Solved,
    /// With each hook's position in it. It is made at the first call, if it can be.
    quick: Option<Option<(Quick, Vec<Option<usize>>)>>,
}

/// Scripts that print are left to Rhai. They would print twice if the quick way gave up, or not at
/// all if it knew the answer.
fn quicken(
    parts: &[Script],
    ast: &AST,
    model: &Model,
    hooks: &[String],
) -> Option<(Quick, Vec<Option<usize>>)> {
    (!parts.iter().any(|own| own.calls("print") || own.calls("debug"))).then_some(())?;
    let quick = Quick::new(ast, model)?;
    let positions = hooks
        .iter()
        .enumerate()
        .map(|(hook, name)| quick.find(name, Hook(hook).parameters()))
        .collect();
    Some((quick, positions))
}

/// For each hook, the units that answer it, in order.
type Table = Vec<Vec<usize>>;

/// A scene's scripts, for one run.
pub struct Scripts {
    engine: Engine,
    model: Arc<Model>,
    sources: Arc<Sources>,
    /// By hook.
    names: Vec<String>,
    units: Vec<Unit>,
    common: Table,
    /// For each group's script, until it fails.
    policies: Vec<Option<Table>>,
    by_group: Vec<Option<usize>>,
    /// By hook: whether any script has it.
    defined: Vec<bool>,
    reported: Vec<Span>,
    pub(super) handles_beliefs: bool,
    pub(super) problems: Vec<Problem>,
    pub(super) state: PolicyState,
    pub(super) slow_calls: u64,
    pub(super) remarks: Option<Vec<Remark>>,
}

impl Scripts {
    pub fn new(model: &Arc<Model>, library: &Library, sources: Arc<Sources>) -> Self {
        let names = hooks::names(model);
        let mut units = Vec::new();
        let mut unit = |parts: Vec<Script>| {
            let ast = parts.iter().fold(AST::empty(), |all, part| all.merge(&part.ast));
            units.push(Unit { parts, ast, solved: Solved::default(), quick: None });
            units.len() - 1
        };
        let mut table = |policy: Option<&Script>| -> Table {
            let with_policy = |common: &[Script]| common.iter().chain(policy).cloned().collect();
            let each: Vec<_> =
                library.common.chunks(1).map(|own| (&own[0], unit(with_policy(own)))).collect();
            let whole = policy.map(|policy| (policy, unit(with_policy(&library.common))));
            let answering = |name: &String| match whole {
                Some((policy, unit)) if policy.defines(name) => vec![unit],
                _ => each.iter().filter(|own| own.0.defines(name)).map(|own| own.1).collect(),
            };
            names.iter().map(answering).collect()
        };
        let (common, policies) =
            (table(None), library.policies.iter().map(|own| Some(table(Some(own)))).collect());
        let all = || library.common.iter().chain(&library.policies);
        Self {
            // An engine takes a moment to set up, which a scene with no scripts is spared.
            engine: if units.is_empty() { Engine::new_raw() } else { engine::new(Some(model)) },
            model: model.clone(),
            sources,
            defined: names.iter().map(|name| all().any(|script| script.defines(name))).collect(),
            names,
            units,
            common,
            policies,
            by_group: library.by_group.clone(),
            reported: Vec::new(),
            handles_beliefs: all()
                .any(|script| script.calls("belief") || script.defines(hooks::LEARNS)),
            problems: Vec::new(),
            state: PolicyState {
                fingerprint: stable_mix(all().map(|own| own.fingerprint)),
                ..PolicyState::default()
            },
            slow_calls: 0,
            remarks: None,
        }
    }

    pub(super) fn has(&self, hook: Hook) -> bool {
        self.defined[hook.0]
    }

    /// That of the first of the agent's groups to have one, unless it has failed.
    fn policy_of(&self, viewpoint: &Viewpoint) -> Option<usize> {
        self.policies.first()?;
        let own =
            viewpoint.beliefs.ruling(viewpoint.agent, |index, _| *self.by_group.get(index)?);
        own.filter(|&own| self.policies[own].is_some())
    }

    /// Passes a value through each script that has a hook, for as long as `args` gives any.
    pub(super) fn run<T: Copy>(
        &mut self,
        hook: Hook,
        viewpoint: &Viewpoint,
        prospect: Option<&Prospect>,
        first: T,
        args: impl Fn(T) -> Option<Given>,
        read: impl Fn(Dynamic) -> Outcome<T>,
    ) -> (T, Vec<Intent>) {
        let mut policy = self.has(hook).then(|| self.policy_of(viewpoint)).flatten();
        let (mut value, mut intents, mut position) = (first, Vec::new(), 0);
        loop {
            let table = policy.and_then(|own| self.policies[own].as_ref()).unwrap_or(&self.common);
            let Some((unit, given)) =
                table[hook.0].get(position).and_then(|&unit| Some((unit, args(value)?)))
            else {
                return (value, intents);
            };
            let answer =
                self.call(unit, hook, (viewpoint, prospect), given, &read, policy.is_some());
            match (answer, policy) {
                (Some(result), _) => {
                    (value, position) = (result.0, position + 1);
                    intents.extend(result.1);
                }
                (None, Some(failed)) => {
                    self.retire(None, failed);
                    (policy, value, intents, position) = (None, first, Vec::new(), 0)
                }
                (None, None) => _ = self.retire(Some(&self.names[hook.0].clone()), position),
            }
        }
    }

    /// Leaves out one script's hook, or with no hook, a group's script.
    pub(super) fn retire(&mut self, hook: Option<&str>, position: usize) -> Option<()> {
        match hook {
            Some(hook) => {
                let units = &mut self.common[self.names.iter().position(|own| own == hook)?];
                (position < units.len()).then(|| units.remove(position))?;
            }
            None => *self.policies.get_mut(position)? = None,
        }
        self.state.failures.push((hook.map(str::to_owned), position));
        Some(())
    }

    fn call<T>(
        &mut self,
        unit: usize,
        hook: Hook,
        (viewpoint, prospect): (&Viewpoint, Option<&Prospect>),
        given: Given,
        read: impl Fn(Dynamic) -> Outcome<T>,
        is_of_a_group: bool,
    ) -> Option<(T, Vec<Intent>)> {
        self.state.calls += 1;
        let remarks = self.remarks.is_some().then(RefCell::default);
        let (Unit { parts, ast, solved, quick }, name) =
            (&mut self.units[unit], &*self.names[hook.0]);
        let (parts, ast, solved) = (&*parts, &*ast, &*solved);
        let fresh = || Call {
            viewpoint,
            hook: name,
            prospect,
            may_intend: hook.may_intend(),
            intents: RefCell::default(),
            dice: RefCell::default(),
            solved,
            is_solving: false.into(),
            has_asked_the_moment: false.into(),
            remarks: remarks.as_ref(),
        };
        let interpret = |engine: &Engine| -> Outcome<_> {
            let call = fresh();
            let value =
                call.lend(|| engine::call(engine, ast, name, given.after(viewpoint.agent)))?;
            Ok((value, call.intents.into_inner()))
        };
        let quick = quick.get_or_insert_with(|| quicken(parts, ast, &self.model, &self.names));
        let answer = quick.as_mut().filter(|_| remarks.is_none()).and_then(|(quick, hooks)| {
            let call = fresh();
            let value = quick.run(hooks[hook.0]?, &given, &call, (&mut self.engine, ast))?;
            Some((value, call.intents.into_inner()))
        });
        // So every test that has a script also compares the two ways.
        debug_assert!(
            answer.is_none()
                || (self.state.calls > 256 && !self.state.calls.is_multiple_of(61))
                || format!("{answer:?}") == format!("{:?}", interpret(&self.engine).ok()),
            "`{name}` gave {answer:?}, and Rhai {:?}",
            interpret(&self.engine)
        );
        self.slow_calls += u64::from(answer.is_none());
        let outcome = answer.map_or_else(|| interpret(&self.engine), Ok);
        let outcome = outcome.and_then(|(value, intents)| Ok((read(value)?, intents)));
        if let Some((kept, made)) = self.remarks.as_mut().zip(remarks.as_ref()) {
            kept.extend(made.take().into_iter().map(|own| own.place(parts, &self.sources)));
        }
        let error: Box<rhai::EvalAltResult> = match outcome {
            Ok(result) => return Some(result),
            Err(error) => error,
        };
        let again = |engine: &Engine| drop(interpret(engine));
        let span = failure::locate(&error, name, parts, &self.model, &self.sources, again);
        // Several hooks may share the function at fault.
        if !self.reported.contains(&span) {
            let policy = parts.last().filter(|_| is_of_a_group);
            let now = viewpoint.beliefs.now;
            self.problems.push(failure::problem(&error, span, name, policy, now, &self.sources));
            self.reported.push(span);
        }
        None
    }
}
