//! Rhai scripts behind the simulation's [`Policy`]. The only layer that knows Rhai.

mod arithmetic;
mod budget;
mod call;
mod comments;
mod compile;
mod deeds;
mod engine;
mod failure;
mod fast_path;
mod functions;
mod hooks;
mod lint;
mod minds;
mod modules;
mod notes;
mod other_minds;
mod outline;
mod remarks;
mod review;
mod rewards;
mod running;
mod sorting;
mod surroundings;
#[cfg(test)]
mod tests;
mod whole_cases;
mod worker;

pub use comments::comments;
pub use compile::Script;
pub use modules::imports;
pub use review::review;
pub use running::{Library, Scripts};

use rhai::Dynamic;

use crate::base::{DAY, MINUTE, Millis, Number, Problem};
use crate::logic::Evaluator;
use crate::model::{ActionId, EntityId, Stir, Value};
use crate::sim::{
    Intent, Percept, Policy, PolicyReport, PolicyScratch, PolicyState, Proposal, Prospect, Raiser,
    Viewpoint,
};
use call::{GoalView, HappeningView, HookArgument, ScriptResult};
use hooks::Hook;
use minds::BeliefView;
use running::HookQuery;
use worker::Worker;

fn as_number(value: Dynamic) -> ScriptResult<Number> {
    let float = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    float.ok().and_then(Number::from_f64).ok_or_else(|| {
        let found = if value.is_unit() {
            "nothing; does an `if` lack its `else`, or is its last line a `let` or a loop?"
                .to_owned()
        } else {
            format!("`{value}`")
        };
        format!("it must return a number, but returned {found}").into()
    })
}

fn as_delay(value: Dynamic) -> ScriptResult<Millis> {
    let minutes = as_number(value)?;
    let delay = minutes.thousandths().saturating_mul(MINUTE / 1000);
    let is_valid = minutes == Number::ZERO || (1000..=7 * DAY).contains(&delay);
    is_valid.then_some(delay).ok_or_else(|| {
        format!("it must return 0, or minutes from a second to a week, but returned {minutes}")
            .into()
    })
}

fn goal_argument(viewpoint: &Viewpoint, prospect: &Prospect, priority: Number) -> HookArgument {
    let &Prospect { goal, args, venue, weight, is_asked, .. } = prospect;
    let args = crate::model::Values::from_slice(args);
    let has_deadline = viewpoint.beliefs.model[goal].deadline.is_some();
    HookArgument::Goal(GoalView { goal, args, priority, weight, is_asked, has_deadline }, venue)
}

impl Scripts {
    fn run_reaction(
        &self,
        hook: Hook,
        viewpoint: &Viewpoint,
        things: &[Value],
        scratch: &mut PolicyScratch,
        argument: impl Fn() -> HookArgument,
    ) -> Vec<Intent> {
        let query = HookQuery { hook, viewpoint, prospect: None, things };
        let ((), intents) = self.run(query, scratch, (), |()| Some(argument()), |_| Ok(()));
        intents
    }
}

impl Policy for Scripts {
    fn scratch(&self) -> PolicyScratch {
        PolicyScratch::new(Worker::new(self))
    }

    fn commit(&mut self, report: PolicyReport) {
        self.state.calls += report.calls;
        self.slow_calls += report.slow_calls;
        for failure in report.failures {
            self.record_failure(failure);
        }
    }

    fn goal_value(
        &self,
        viewpoint: &Viewpoint,
        prospect: &Prospect,
        scratch: &mut PolicyScratch,
    ) -> Number {
        let query = HookQuery {
            hook: Hook::GOAL_VALUE,
            viewpoint,
            prospect: Some(prospect),
            things: prospect.args,
        };
        let args = |priority| Some(goal_argument(viewpoint, prospect, priority));
        let (value, _) = self.run(query, scratch, prospect.priority, args, as_number);
        value
    }

    fn values_goals(&self) -> bool {
        self.has(Hook::GOAL_VALUE)
    }

    fn has_scripts(&self) -> bool {
        !self.units.is_empty()
    }

    fn decides(&self) -> bool {
        self.has(Hook::DECIDE)
    }

    fn decide(
        &self,
        viewpoint: &Viewpoint,
        prospect: &Prospect,
        scratch: &mut PolicyScratch,
    ) -> (Millis, Vec<Intent>) {
        let query = HookQuery {
            hook: Hook::DECIDE,
            viewpoint,
            prospect: Some(prospect),
            things: prospect.args,
        };
        let args =
            |delay| (delay == 0).then(|| goal_argument(viewpoint, prospect, prospect.priority));
        self.run(query, scratch, 0, args, as_delay)
    }

    fn request_value(
        &self,
        viewpoint: &Viewpoint,
        proposal: &Proposal,
        scratch: &mut PolicyScratch,
    ) -> Number {
        let &Proposal { action, args, asker, priority } = proposal;
        let request = |priority| {
            let request = Some((asker, priority));
            Some(HookArgument::Happening(HappeningView {
                action,
                args: args.into(),
                place: None,
                is_seen: true,
                request,
            }))
        };
        let query =
            HookQuery { hook: Hook::REQUEST_VALUE, viewpoint, prospect: None, things: args };
        let (value, _) = self.run(query, scratch, priority, request, as_number);
        value
    }

    fn notices(&self, action: ActionId, is_start: bool) -> bool {
        self.has(Hook::reaction(action, is_start)) || (!is_start && self.has(Hook::PERCEIVES))
    }

    fn has_reaction(
        &self,
        truth: Evaluator,
        agent: EntityId,
        action: ActionId,
        is_start: bool,
    ) -> bool {
        self.has_for(Hook::reaction(action, is_start), truth, agent)
            || (!is_start && self.has_for(Hook::PERCEIVES, truth, agent))
    }

    fn notices_meetings(&self, truth: Evaluator, agent: EntityId) -> bool {
        self.has_for(Hook::MEETS, truth, agent)
    }

    fn notices_news(&self) -> bool {
        self.has(Hook::LEARNS)
    }

    fn notices_stir(&self, stir: Stir) -> bool {
        self.has(Hook::of(stir))
    }

    fn notices_stories(&self) -> bool {
        self.has(Hook::IN_STORY)
    }

    fn keeps_mornings(&self) -> bool {
        self.has(Hook::EACH_MORNING)
    }

    fn handles_beliefs(&self) -> bool {
        self.handles_beliefs
    }

    fn react(
        &self,
        viewpoint: &Viewpoint,
        percept: &Percept,
        scratch: &mut PolicyScratch,
    ) -> Vec<Intent> {
        let (seen, is_start) = match percept {
            Percept::Meeting(other) => {
                return self.run_reaction(
                    Hook::MEETS,
                    viewpoint,
                    &[(*other).into()],
                    scratch,
                    || HookArgument::Other(*other),
                );
            }
            Percept::Morning => {
                return self.run_reaction(Hook::EACH_MORNING, viewpoint, &[], scratch, || {
                    HookArgument::Nothing
                });
            }
            Percept::Stirring(stirring) => {
                let argument =
                    || HookArgument::Deed(deeds::DeedView::of_stirring(viewpoint, stirring));
                return self.run_reaction(
                    Hook::of(stirring.stir),
                    viewpoint,
                    &stirring.deed.args,
                    scratch,
                    argument,
                );
            }
            Percept::Story(story, things, _) => {
                let argument = || HookArgument::Story(deeds::StoryView(*story, things.clone()));
                return self.run_reaction(Hook::IN_STORY, viewpoint, things, scratch, argument);
            }
            Percept::News(fact, known) => {
                return self.run_reaction(Hook::LEARNS, viewpoint, &fact.things(), scratch, || {
                    HookArgument::News(BeliefView(fact.clone(), *known))
                });
            }
            &Percept::Happening { action, is_start, ref args, place, is_seen, .. } => (
                HappeningView { action, args: args.clone(), place, is_seen, request: None },
                is_start,
            ),
        };
        let (argument, things) = (|| HookArgument::Happening(seen.clone()), &seen.args[..]);
        let mut intents = self.run_reaction(
            Hook::reaction(seen.action, is_start),
            viewpoint,
            things,
            scratch,
            argument,
        );
        if !is_start {
            intents.extend(self.run_reaction(
                Hook::PERCEIVES,
                viewpoint,
                things,
                scratch,
                argument,
            ));
        }
        intents
    }

    fn raisers(&self, rule: &str) -> Vec<Raiser> {
        self.hooks_that_raise(rule)
    }

    fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    fn calls(&self) -> u64 {
        self.state.calls
    }

    fn slow_calls(&self) -> u64 {
        self.slow_calls
    }

    fn state(&self) -> PolicyState {
        self.state.clone()
    }

    fn resume(&mut self, state: &PolicyState) {
        self.state.calls = state.calls;
        if self.state.fingerprint == state.fingerprint {
            for (hook, position) in &state.failures {
                if let Some(culprit) = self.saved_culprit(hook.as_deref(), *position) {
                    self.retire(culprit);
                }
            }
        }
    }
}
