//! Rhai scripts behind the simulation's [`Policy`]. The only layer that knows Rhai.

mod call;
mod compile;
mod engine;
mod failure;
mod functions;
mod hooks;
mod lint;
mod minds;
mod quick;
mod remarks;
mod rewards;
mod running;

pub use compile::Script;
pub use running::{Library, Scripts};

use rhai::Dynamic;

use crate::base::{DAY, MINUTE, Millis, Number, Problem};
use crate::model::ActionId;
use crate::sim::{Intent, Percept, Policy, PolicyState, Proposal, Prospect, Remark, Viewpoint};
use call::{Given, GoalView, Outcome, Seen};
use hooks::Hook;
use minds::BeliefView;

fn as_number(value: Dynamic) -> Outcome<Number> {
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

fn as_delay(value: Dynamic) -> Outcome<Millis> {
    let minutes = as_number(value)?;
    let delay = minutes.thousandths().saturating_mul(MINUTE / 1000);
    let is_valid = minutes == Number::ZERO || (1000..=7 * DAY).contains(&delay);
    is_valid.then_some(delay).ok_or_else(|| {
        format!("it must return 0, or minutes from a second to a week, but returned {minutes}")
            .into()
    })
}

fn weighed(prospect: &Prospect, priority: Number) -> Given {
    let &Prospect { goal, args, venue, weight, is_asked, .. } = prospect;
    let args = crate::model::Values::from_slice(args);
    Given::Goal(GoalView { goal, args, priority, weight, is_asked }, venue)
}

impl Scripts {
    fn run_reaction(
        &mut self,
        hook: Hook,
        viewpoint: &Viewpoint,
        about: impl Fn() -> Given,
    ) -> Vec<Intent> {
        self.run(hook, viewpoint, None, (), |()| Some(about()), |_| Ok(())).1
    }
}

impl Policy for Scripts {
    fn goal_value(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> Number {
        self.run(
            Hook::GOAL_VALUE,
            viewpoint,
            Some(prospect),
            prospect.priority,
            |priority| Some(weighed(prospect, priority)),
            as_number,
        )
        .0
    }

    fn decides(&self) -> bool {
        self.has(Hook::DECIDE)
    }

    fn decide(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> (Millis, Vec<Intent>) {
        let args = |delay| (delay == 0).then(|| weighed(prospect, prospect.priority));
        self.run(Hook::DECIDE, viewpoint, Some(prospect), 0, args, as_delay)
    }

    fn request_value(&mut self, viewpoint: &Viewpoint, proposal: &Proposal) -> Number {
        let &Proposal { action, args, asker, priority } = proposal;
        let request = |priority| Seen {
            action,
            args: args.into(),
            place: None,
            is_seen: true,
            request: Some((asker, priority)),
        };
        self.run(
            Hook::REQUEST_VALUE,
            viewpoint,
            None,
            priority,
            |priority| Some(Given::Seen(request(priority))),
            as_number,
        )
        .0
    }

    fn notices(&self, action: ActionId, is_start: bool) -> bool {
        self.has(Hook::reaction(action, is_start)) || (!is_start && self.has(Hook::PERCEIVES))
    }

    fn notices_meetings(&self) -> bool {
        self.has(Hook::MEETS)
    }

    fn notices_news(&self) -> bool {
        self.has(Hook::LEARNS)
    }

    fn handles_beliefs(&self) -> bool {
        self.handles_beliefs
    }

    fn react(&mut self, viewpoint: &Viewpoint, percept: &Percept) -> Vec<Intent> {
        let (seen, is_start) = match percept {
            Percept::Meeting(other) => {
                return self.run_reaction(Hook::MEETS, viewpoint, || Given::Other(*other));
            }
            Percept::News(fact, known) => {
                return self.run_reaction(Hook::LEARNS, viewpoint, || {
                    Given::News(BeliefView(fact.clone(), *known))
                });
            }
            &Percept::Happening { action, is_start, ref args, place, is_seen, .. } => {
                (Seen { action, args: args.clone(), place, is_seen, request: None }, is_start)
            }
        };
        let about = || Given::Seen(seen.clone());
        let mut intents =
            self.run_reaction(Hook::reaction(seen.action, is_start), viewpoint, about);
        if !is_start {
            intents.extend(self.run_reaction(Hook::PERCEIVES, viewpoint, about));
        }
        intents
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
            state.failures.iter().for_each(|own| _ = self.retire(own.0.as_deref(), own.1));
        }
    }

    fn listen(&mut self, keeps: bool) -> Vec<Remark> {
        std::mem::replace(&mut self.remarks, keeps.then(Vec::new)).unwrap_or_default()
    }
}
