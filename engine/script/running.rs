//! Which scripts answer a hook for an agent, and what takes their place when one fails.

use std::cell::RefCell;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Scope};

use super::functions::{Call, Outcome};
use super::rewards::Solved;
use super::{Script, engine, failure, hooks};
use crate::base::{Problem, Sources, Span, stable_mix};
use crate::model::{ActionId, Model};
use crate::sim::{Intent, Ledger, Prospect, Remark, Viewpoint};

/// All the scripts of a scene.
#[derive(Clone, Default)]
pub struct Library {
    pub common: Vec<Script>,
    pub policies: Vec<Script>,
    /// For each group, which of `policies` is its own.
    pub by_group: Vec<Option<usize>>,
}

/// One of [`hooks::FIXED`], or after those, an action's end or start.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Hook(usize);

impl Hook {
    pub const GOAL_VALUE: Hook = Hook(0);
    pub const DECIDE: Hook = Hook(1);
    pub const REQUEST_VALUE: Hook = Hook(2);
    pub const PERCEIVES: Hook = Hook(3);
    pub const MEETS: Hook = Hook(4);
    pub const LEARNS: Hook = Hook(5);

    pub fn reaction(action: ActionId, is_start: bool) -> Hook {
        Hook(hooks::FIXED.len() + 2 * action.index() + usize::from(is_start))
    }
}

/// Scripts that run as one. A later one's functions replace an earlier one's.
struct Unit {
    parts: Vec<Script>,
    ast: AST,
    solved: Solved,
}

/// For each hook, the units that answer it, in order.
type Table = Vec<Vec<usize>>;

/// A scene's scripts, for one run.
pub struct Scripts {
    engine: Engine,
    model: Arc<Model>,
    sources: Arc<Sources>,
    names: Vec<String>,
    units: Vec<Unit>,
    common: Table,
    /// For each group's script, until it fails.
    policies: Vec<Option<Table>>,
    by_group: Vec<Option<usize>>,
    /// By hook: whether any script has it.
    defined: Vec<bool>,
    reported: Vec<Option<Span>>,
    pub(super) handles_beliefs: bool,
    pub(super) problems: Vec<Problem>,
    pub(super) ledger: Ledger,
    pub(super) remarks: Option<Vec<Remark>>,
}

impl Scripts {
    pub fn new(model: &Arc<Model>, library: &Library, sources: Arc<Sources>) -> Self {
        let reactions = model.actions.iter().flat_map(|action| {
            hooks::PREFIXES.map(|prefix| format!("{prefix}{}", action.signature.name))
        });
        let names: Vec<String> =
            hooks::FIXED.iter().map(|hook| hook.0.to_owned()).chain(reactions).collect();
        let mut units = Vec::new();
        let mut unit = |parts: Vec<Script>| {
            let ast = parts.iter().fold(AST::empty(), |all, part| all.merge(&part.ast));
            units.push(Unit { parts, ast, solved: Solved::default() });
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
            ledger: Ledger {
                fingerprint: stable_mix(all().map(|own| own.fingerprint)),
                ..Ledger::default()
            },
            remarks: None,
        }
    }

    pub(super) fn has(&self, hook: Hook) -> bool {
        self.defined[hook.0]
    }

    /// That of the first of the agent's groups to have one, unless it has failed.
    fn policy_of(&self, viewpoint: &Viewpoint) -> Option<usize> {
        let mut groups = self.model.groups.iter().zip(&self.by_group);
        let own = groups.find_map(|(group, policy)| {
            policy.filter(|_| viewpoint.beliefs.is_in(viewpoint.agent, group))
        });
        own.filter(|&own| self.policies[own].is_some())
    }

    /// Passes a value through each script that has a hook, for as long as `args` gives any.
    pub(super) fn run<T: Copy, A: FuncArgs + Clone>(
        &mut self,
        hook: Hook,
        viewpoint: &Viewpoint,
        prospect: Option<&Prospect>,
        first: T,
        args: impl Fn(T) -> Option<A>,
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
            match (
                self.call(unit, hook, (viewpoint, prospect), given, &read, policy.is_some()),
                policy,
            ) {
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
        self.ledger.failures.push((hook.map(str::to_owned), position));
        Some(())
    }

    fn call<T>(
        &mut self,
        unit: usize,
        hook: Hook,
        (viewpoint, prospect): (&Viewpoint, Option<&Prospect>),
        args: impl FuncArgs + Clone,
        read: impl Fn(Dynamic) -> Outcome<T>,
        is_of_a_group: bool,
    ) -> Option<(T, Vec<Intent>)> {
        self.ledger.calls += 1;
        let remarks = self.remarks.is_some().then(RefCell::default);
        let (Unit { parts, ast, solved }, name) = (&self.units[unit], &*self.names[hook.0]);
        let run = |engine: &Engine| {
            let may_intend = hook != Hook::GOAL_VALUE && hook != Hook::REQUEST_VALUE;
            let call = Call {
                viewpoint,
                hook: name,
                prospect,
                may_intend,
                intents: RefCell::default(),
                dice: RefCell::default(),
                solved,
                is_solving: false.into(),
                remarks: remarks.as_ref(),
            };
            let options = CallFnOptions::new().eval_ast(false);
            let value = call.lend(|| {
                engine.call_fn_with_options::<Dynamic>(
                    options,
                    &mut Scope::new(),
                    ast,
                    name,
                    args.clone(),
                )
            })?;
            Ok((read(value)?, call.intents.into_inner()))
        };
        let outcome = run(&self.engine);
        if let Some((kept, made)) = self.remarks.as_mut().zip(remarks.as_ref()) {
            kept.extend(made.take().into_iter().map(|own| own.place(parts, &self.sources)));
        }
        let error: Box<rhai::EvalAltResult> = match outcome {
            Ok(result) => return Some(result),
            Err(error) => error,
        };
        let span =
            Some(failure::locate(&error, name, parts, &self.model, &self.sources, |engine| {
                drop(run(engine))
            }));
        // Several hooks may share the function at fault.
        if !self.reported.contains(&span) {
            let sequel = if is_of_a_group {
                "the group goes on by the scene's scripts"
            } else {
                "the run goes on without it"
            };
            let message = format!("`{name}` failed at {}, and {sequel}", viewpoint.beliefs.now);
            let own = parts
                .last()
                .filter(|own| is_of_a_group && span.is_some_and(|span| span.file != own.file));
            let culprit = own.map(|own| {
                format!(
                    "; see what {} gives it",
                    self.sources.position(own.definition(name, &self.sources))
                )
            });
            let hint = failure::hint(&error) + culprit.as_deref().unwrap_or_default();
            self.problems.push(Problem { span, ..Problem::unplaced(message, hint) });
            self.reported.push(span);
        }
        None
    }
}
