//! Which scripts answer a hook for an agent, and what takes their place when one fails.

use std::sync::Arc;

use rhai::{AST, Dynamic};

use super::call::{HookArgument, ScriptResult};
use super::hooks::Hook;
use super::outline::reached;
use super::worker::Worker;
use super::{Script, failure, hooks};
use crate::base::{Problem, Sources, Span, stable_mix};
use crate::logic::Evaluator;
use crate::model::{EntityId, Model, Value};
use crate::sim::{
    FailedScript, HookFailure, Intent, PolicyScratch, PolicyState, Prospect, Raiser, Viewpoint,
};

/// All the scripts of a scene.
#[derive(Clone, Default)]
pub struct Library {
    pub common: Vec<Script>,
    pub policies: Vec<Script>,
    /// For each group, the position of its script in `policies`.
    pub by_group: Vec<Option<usize>>,
}

/// Scripts that are merged and run as one. A later one's functions replace an earlier one's.
pub(super) struct Unit {
    pub parts: Vec<Script>,
    pub ast: AST,
}

impl Unit {
    /// At least the functions that a call of a hook may run, each with its script.
    fn reached(&self, hook: &str) -> impl Iterator<Item = (&str, &Script)> {
        let outlines: Vec<_> = self.parts.iter().map(|part| &*part.outline).collect();
        reached(&outlines, hook).into_iter().map(|(name, part)| (name, &self.parts[part]))
    }

    /// Where the function of some name that it runs is defined.
    pub fn definition(&self, function: &str, sources: &Sources) -> Span {
        let script = self.parts.iter().rfind(|part| part.defines(function));
        script.unwrap_or(&self.parts[0]).definition(function, sources)
    }
}

/// Which hook is asked, for whom, and about which goal.
#[derive(Clone, Copy)]
pub(super) struct HookQuery<'a> {
    pub hook: Hook,
    pub viewpoint: &'a Viewpoint<'a>,
    pub prospect: Option<&'a Prospect<'a>>,
    /// What the goal, the happening or the news is about.
    pub things: &'a [Value],
}

/// For each hook, the units that answer it, in order.
type HookTable = Vec<Vec<usize>>;

/// A scene's scripts, for one run.
pub struct Scripts {
    pub(super) model: Arc<Model>,
    pub(super) sources: Arc<Sources>,
    /// By hook.
    pub(super) names: Vec<String>,
    /// The scene's scripts come first, each on its own. The rest have a group's script too.
    pub(super) units: Vec<Unit>,
    scene_scripts: usize,
    common: HookTable,
    /// For each group's script, until it fails.
    policies: Vec<Option<HookTable>>,
    by_group: Vec<Option<usize>>,
    /// By hook: whether any script has it. A reaction with nothing in it does not count.
    defined: Vec<bool>,
    reported: Vec<Option<Span>>,
    pub(super) handles_beliefs: bool,
    pub(super) problems: Vec<Problem>,
    pub(super) state: PolicyState,
    pub(super) slow_calls: u64,
}

impl Scripts {
    pub fn new(model: &Arc<Model>, library: &Library, sources: Arc<Sources>) -> Self {
        let names = hooks::names(model);
        let mut units = Vec::new();
        let mut unit = |parts: Vec<Script>| {
            let parts: Vec<Script> = parts.iter().flat_map(Script::with_modules).cloned().collect();
            let ast = parts.iter().fold(AST::empty(), |all, part| all.merge(&part.ast));
            units.push(Unit { parts, ast });
            units.len() - 1
        };
        let mut table = |policy: Option<&Script>| -> HookTable {
            let with_policy = |common: &[Script]| common.iter().chain(policy).cloned().collect();
            let each: Vec<_> = library
                .common
                .chunks(1)
                .map(|alone| (&alone[0], unit(with_policy(alone))))
                .collect();
            let whole = policy.map(|policy| (policy, unit(with_policy(&library.common))));
            let answering = |name: &String| match whole {
                Some((policy, unit)) if policy.defines(name) => vec![unit],
                _ => each
                    .iter()
                    .enumerate()
                    .filter(|(_, (script, _))| script.defines(name))
                    .map(|(alone, &(script, merged))| {
                        // A hook in which the group's script has no part cannot fail by its fault.
                        let has_a_part = |policy: &Script| {
                            let outlines: Vec<_> = script
                                .with_modules()
                                .chain(policy.with_modules())
                                .map(|part| &*part.outline)
                                .collect();
                            reached(&outlines, name)
                                .iter()
                                .any(|&(_, outline)| outline > script.modules.len())
                        };
                        if policy.is_some_and(has_a_part) { merged } else { alone }
                    })
                    .collect(),
            };
            names.iter().map(answering).collect()
        };
        let (common, policies) = (
            table(None),
            library.policies.iter().map(|script| Some(table(Some(script)))).collect(),
        );
        let all = || library.common.iter().chain(&library.policies);
        let is_defined = |(hook, name): (usize, &String)| {
            let is_idle =
                |script: &Script| Hook(hook).is_reaction() && script.does_nothing_in(name);
            all().any(|script| script.defines(name) && !is_idle(script))
        };
        Self {
            model: model.clone(),
            sources,
            defined: names.iter().enumerate().map(is_defined).collect(),
            names,
            units,
            scene_scripts: library.common.len(),
            common,
            policies,
            by_group: library.by_group.clone(),
            reported: Vec::new(),
            handles_beliefs: all()
                .flat_map(Script::with_modules)
                .any(|script| script.calls("belief") || script.calls("beliefs")),
            problems: Vec::new(),
            state: PolicyState {
                fingerprint: stable_mix(all().map(|script| script.fingerprint)),
                ..PolicyState::default()
            },
            slow_calls: 0,
        }
    }

    pub(super) fn has(&self, hook: Hook) -> bool {
        self.defined[hook.0]
    }

    /// Whether one of the scene's scripts has a hook, or the script of an agent's group.
    pub(super) fn has_for(&self, hook: Hook, truth: Evaluator, agent: EntityId) -> bool {
        let of_group = || {
            let script = truth.ruling(agent, |group, _| *self.by_group.get(group)?)?;
            self.policies[script].as_ref()
        };
        let answers = |table: &HookTable| !table[hook.0].is_empty();
        self.has(hook) && (answers(&self.common) || of_group().is_some_and(answers))
    }

    /// The script of the first of the agent's groups to have one, unless it has failed.
    fn group_script(&self, viewpoint: &Viewpoint, worker: &Worker) -> Option<(usize, &HookTable)> {
        if self.policies.is_empty() {
            return None;
        }
        let (agent, groups) = (viewpoint.agent, viewpoint.candidate_groups());
        let script = viewpoint
            .beliefs
            .ruling_among(agent, groups, |group, _| *self.by_group.get(group)?)?;
        let table = self.policies[script].as_ref()?;
        (!worker.has_seen_fail(FailedScript::GroupScript(script))).then_some((script, table))
    }

    /// Passes a value through each script that has a hook, for as long as `args` gives any. If a
    /// group's script fails, the scene's scripts start again from `first`. If one of those fails,
    /// it is skipped.
    pub(super) fn run<T: Copy>(
        &self,
        query: HookQuery,
        scratch: &mut PolicyScratch,
        first: T,
        args: impl Fn(T) -> Option<HookArgument>,
        read: impl Fn(Dynamic) -> ScriptResult<T>,
    ) -> (T, Vec<Intent>) {
        let hook = query.hook.0;
        if !self.has(query.hook) {
            return (first, Vec::new());
        }
        let mut scratch = scratch.open::<Worker>();
        let mut group = self.group_script(query.viewpoint, scratch.memory);
        let (mut value, mut intents) = (first, Vec::new());
        let mut units = group.map_or(&self.common, |(_, table)| table)[hook].iter();
        while let Some(&unit) = units.next() {
            let has_group_script = unit >= self.scene_scripts;
            let culprit = match group.filter(|_| has_group_script) {
                Some((script, _)) => FailedScript::GroupScript(script),
                None => FailedScript::SceneHook { hook, script: unit },
            };
            if scratch.memory.has_seen_fail(culprit) {
                continue;
            }
            let Some(given) = args(value) else { break };
            let answer = self.call(unit, query, &given, &mut scratch);
            match answer.and_then(|(answer, intents)| Ok((read(answer)?, intents))) {
                Ok((answer, more)) => {
                    value = answer;
                    intents.extend(more);
                }
                Err(error) => {
                    let span = self.locate(&error, unit, query, &given, scratch.memory);
                    let (name, now) = (&self.names[hook], query.viewpoint.beliefs.now);
                    let policy = has_group_script.then(|| self.part_of_group(unit, name));
                    let problem = failure::problem(&error, span, name, policy, now, &self.sources);
                    scratch.memory.note_failure(culprit);
                    scratch.report.failures.push(HookFailure { culprit, problem });
                    if group.take_if(|_| has_group_script).is_some() {
                        (value, intents, units) = (first, Vec::new(), self.common[hook].iter());
                    }
                }
            }
        }
        (value, intents)
    }

    /// The first function of a unit's group's script that a hook may run.
    fn part_of_group(&self, unit: usize, hook: &str) -> Span {
        let unit = &self.units[unit];
        let policy = unit.parts.last().map(|policy| policy.file);
        let mut functions = unit.reached(hook).filter(|(_, script)| Some(script.file) == policy);
        unit.definition(functions.next().map_or(hook, |(name, _)| name), &self.sources)
    }

    pub(super) fn hooks_that_raise(&self, rule: &str) -> Vec<Raiser> {
        let mut raisers = Vec::new();
        for table in std::iter::once(&self.common).chain(self.policies.iter().flatten()) {
            let answering = self.names.iter().zip(table);
            for (hook, &unit) in
                answering.flat_map(|(hook, units)| units.iter().map(move |unit| (hook, unit)))
            {
                let definition = self.units[unit].definition(hook, &self.sources);
                let span = self.units[unit].reached(hook).find_map(|(function, script)| {
                    let position = script.outline.raisings(function, rule).next()?;
                    super::compile::span(script.file, position, &self.sources)
                });
                let raiser = span.map(|span| Raiser { hook: hook.clone(), definition, span });
                raisers.extend(raiser.filter(|raiser| !raisers.contains(raiser)));
            }
        }
        raisers
    }

    pub(super) fn record_failure(&mut self, HookFailure { culprit, problem }: HookFailure) {
        self.retire(culprit);
        // Several hooks may share the function at fault.
        if !self.reported.contains(&problem.span) {
            self.reported.push(problem.span);
            self.problems.push(problem);
        }
    }

    /// Leaves a hook or a script out from now on, if it is still in.
    pub(super) fn retire(&mut self, culprit: FailedScript) {
        match culprit {
            FailedScript::SceneHook { hook, script } => {
                let units = &mut self.common[hook];
                if let Some(position) = units.iter().position(|&unit| unit == script) {
                    units.remove(position);
                    self.state.failures.push((Some(self.names[hook].clone()), position));
                    for table in self.policies.iter_mut().flatten() {
                        table[hook].retain(|&unit| unit != script);
                    }
                }
            }
            FailedScript::GroupScript(script) => {
                if self.policies.get_mut(script).and_then(Option::take).is_some() {
                    self.state.failures.push((None, script));
                }
            }
        }
    }

    /// What one of a save's failures names, once those before it have been retired.
    pub(super) fn saved_culprit(
        &self,
        hook: Option<&str>,
        position: usize,
    ) -> Option<FailedScript> {
        let Some(hook) = hook else { return Some(FailedScript::GroupScript(position)) };
        let hook = self.names.iter().position(|name| name == hook)?;
        Some(FailedScript::SceneHook { hook, script: *self.common[hook].get(position)? })
    }
}
