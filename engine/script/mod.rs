//! Rhai scripts behind the simulation's [`Policy`]. The only layer that knows Rhai.

mod compile;
mod engine;
mod functions;
mod lint;

pub use compile::Script;

use std::cell::RefCell;
use std::sync::Arc;

use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use crate::base::{Number, Problem, Sources};
use crate::model::{ActionId, Model};
use crate::sim::{Intent, Policy, Prospect, Record, Viewpoint, What};
use functions::{Call, GoalView, Seen, Thing};

const GOAL_VALUE: &str = "goal_value";
const REACTION_PREFIX: &str = "on_";

/// A scene's scripts, for one run.
pub struct Scripts {
    engine: Engine,
    sources: Arc<Sources>,
    scripts: Vec<Running>,
    /// By action: the name of its hook, and the scripts that have it.
    reactions: Vec<(String, Vec<usize>)>,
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
        let reaction = |action: &crate::model::Action| {
            let hook = format!("{REACTION_PREFIX}{}", action.signature.name);
            let having =
                (0..scripts.len()).filter(|&index| scripts[index].defines(&hook)).collect();
            (hook, having)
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
            problems: Vec::new(),
            calls: 0,
        }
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
            may_intend: hook != GOAL_VALUE,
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

    fn notices(&self, action: ActionId) -> bool {
        !self.reactions[action.index()].1.is_empty()
    }

    fn react(&mut self, viewpoint: &Viewpoint, seen: &Record) -> Vec<Intent> {
        let What::Done(action) = seen.what else { return Vec::new() };
        let (hook, having) = self.reactions[action.index()].clone();
        let react = |index| {
            let args = (Thing(viewpoint.agent), Seen { action, args: seen.args.clone() });
            self.call(index, &hook, viewpoint, args, |_| Ok(())).map(|result| result.1)
        };
        having.into_iter().filter_map(react).flatten().collect()
    }

    fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    fn calls(&self) -> u64 {
        self.calls
    }
}
