//! Rhai scripts behind the simulation's [`Policy`]. The only layer that knows Rhai.

mod compile;
mod engine;
mod functions;
mod hooks;
mod lint;
mod minds;

pub use compile::Script;

use std::cell::RefCell;
use std::sync::Arc;

use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use crate::base::{Number, Problem, Sources};
use crate::model::{ActionId, Model};
use crate::sim::{Intent, Percept, Policy, Proposal, Prospect, Viewpoint, What};
use functions::{Call, GoalView, Seen, Thing};
use hooks::*;
use minds::BeliefView;

/// A hook's name, and the scripts that have it.
type Hook = Arc<(String, Vec<usize>)>;

/// A scene's scripts, for one run.
pub struct Scripts {
    engine: Engine,
    sources: Arc<Sources>,
    scripts: Vec<Running>,
    /// By action: the hooks for its end and its start.
    reactions: Vec<[Hook; 2]>,
    request_value: Hook,
    perceives: Hook,
    meets: Hook,
    learns: Hook,
    handles_beliefs: bool,
    problems: Vec<Problem>,
    calls: u64,
}

struct Running {
    script: Script,
    weighs_goals: bool,
    /// A hook that fails once is not called again, so one slip gives one diagnostic.
    failed_hooks: Vec<String>,
}

impl Scripts {
    pub fn new(model: &Arc<Model>, scripts: &[Script], sources: Arc<Sources>) -> Self {
        let hook = |name: &str| {
            let having = (0..scripts.len()).filter(|&index| scripts[index].defines(name)).collect();
            Arc::new((name.to_owned(), having))
        };
        let reaction = |action: &crate::model::Action| {
            PREFIXES.map(|prefix| hook(&format!("{prefix}{}", action.signature.name)))
        };
        let running = |script: &Script| Running {
            script: script.clone(),
            weighs_goals: script.defines(GOAL_VALUE),
            failed_hooks: Vec::new(),
        };
        Self {
            // An engine takes a moment to set up, which a scene with no scripts is spared.
            engine: if scripts.is_empty() { Engine::new_raw() } else { engine::new(Some(model)) },
            sources,
            scripts: scripts.iter().map(running).collect(),
            reactions: model.actions.iter().map(reaction).collect(),
            request_value: hook(REQUEST_VALUE),
            perceives: hook(PERCEIVES),
            meets: hook(MEETS),
            learns: hook(LEARNS),
            handles_beliefs: scripts
                .iter()
                .any(|script| script.calls("belief") || script.defines(LEARNS)),
            problems: Vec::new(),
            calls: 0,
        }
    }

    fn run_reaction(
        &mut self,
        hook: Hook,
        viewpoint: &Viewpoint,
        about: impl Clone + Send + Sync + 'static,
    ) -> Vec<Intent> {
        let react = |&index: &usize| {
            let args = (Thing(viewpoint.agent), about.clone());
            self.call(index, &hook.0, viewpoint, args, |_| Ok(())).map(|result| result.1)
        };
        hook.1.iter().filter_map(react).flatten().collect()
    }

    /// Runs a hook. If it fails, its intents are dropped and it is switched off.
    fn call<T>(
        &mut self,
        index: usize,
        hook: &str,
        viewpoint: &Viewpoint,
        args: impl rhai::FuncArgs,
        read: impl FnOnce(Dynamic) -> Result<T, Box<EvalAltResult>>,
    ) -> Option<(T, Vec<Intent>)> {
        let running = &mut self.scripts[index];
        if running.failed_hooks.iter().any(|failed| failed == hook) {
            return None;
        }
        self.calls += 1;
        let call = Call {
            viewpoint,
            hook,
            may_intend: hook != GOAL_VALUE && hook != REQUEST_VALUE,
            intents: RefCell::default(),
            dice: RefCell::default(),
        };
        let options = CallFnOptions::new().eval_ast(false);
        let run = || {
            self.engine.call_fn_with_options::<Dynamic>(
                options,
                &mut Scope::new(),
                &running.script.ast,
                hook,
                args,
            )
        };
        match call.lend(run).and_then(read) {
            Ok(value) => Some((value, call.intents.into_inner())),
            Err(error) => {
                self.problems.push(running.script.failure(
                    hook,
                    &error,
                    viewpoint.beliefs.now,
                    &self.sources,
                ));
                running.failed_hooks.push(hook.to_owned());
                None
            }
        }
    }
}

fn as_number(value: Dynamic) -> Result<Number, Box<EvalAltResult>> {
    let float = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    float.ok().and_then(Number::from_f64).ok_or_else(|| {
        let found = if value.is_unit() {
            "nothing; does its last line end with `;`, or an `if` lack its `else`?".to_owned()
        } else {
            format!("`{value}`")
        };
        format!("it must return a number, but returned {found}").into()
    })
}

impl Policy for Scripts {
    fn goal_value(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> Number {
        let mut priority = prospect.priority;
        for index in 0..self.scripts.len() {
            if self.scripts[index].weighs_goals {
                let goal = GoalView { goal: prospect.goal, args: prospect.args.into(), priority };
                let args = (Thing(viewpoint.agent), goal, functions::thing(prospect.venue));
                priority = self
                    .call(index, GOAL_VALUE, viewpoint, args, as_number)
                    .map_or(priority, |result| result.0);
            }
        }
        priority
    }

    fn request_value(&mut self, viewpoint: &Viewpoint, proposal: &Proposal) -> Number {
        let &Proposal { action, args, asker, priority } = proposal;
        self.request_value.clone().1.iter().fold(priority, |priority, &index| {
            let request = Seen {
                action,
                args: args.into(),
                place: None,
                is_seen: true,
                request: Some((asker, priority)),
            };
            let result = self.call(
                index,
                REQUEST_VALUE,
                viewpoint,
                (Thing(viewpoint.agent), request),
                as_number,
            );
            result.map_or(priority, |result| result.0)
        })
    }

    fn notices(&self, action: ActionId, is_start: bool) -> bool {
        !self.reactions[action.index()][usize::from(is_start)].1.is_empty()
            || (!is_start && !self.perceives.1.is_empty())
    }

    fn notices_meetings(&self) -> bool {
        !self.meets.1.is_empty()
    }

    fn notices_news(&self) -> bool {
        !self.learns.1.is_empty()
    }

    fn handles_beliefs(&self) -> bool {
        self.handles_beliefs
    }

    fn react(&mut self, viewpoint: &Viewpoint, percept: &Percept) -> Vec<Intent> {
        let (record, is_seen) = match percept {
            Percept::Meeting(other) => {
                return self.run_reaction(self.meets.clone(), viewpoint, Thing(*other));
            }
            Percept::News(fact, known) => {
                return self.run_reaction(
                    self.learns.clone(),
                    viewpoint,
                    BeliefView(fact.clone(), *known),
                );
            }
            Percept::Happening { record, is_seen, .. } => (record, *is_seen),
        };
        let (action, is_start) = match record.what {
            What::Done(action) | What::Mishap(action) => (action, false),
            What::Action(action) | What::Continued(action) => (action, true),
            _ => return Vec::new(),
        };
        let seen =
            Seen { action, args: record.args.clone(), place: record.place, is_seen, request: None };
        let mut intents = self.run_reaction(
            self.reactions[action.index()][usize::from(is_start)].clone(),
            viewpoint,
            seen.clone(),
        );
        if !is_start {
            intents.extend(self.run_reaction(self.perceives.clone(), viewpoint, seen));
        }
        intents
    }

    fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    fn calls(&self) -> u64 {
        self.calls
    }
}
