//! What an agent makes of things: which goals it has, what each is worth, how to reach one, and
//! whether a plan still stands. None of it changes the town.
//!
//! A deliberation takes a shared [`View`] and a worker's [`Scratch`], and gives a [`Deliberated`]:
//! its result, all that it read, and its faults. The turn commits that.

mod answering;
mod capacity;
mod checking;
mod deadlines;
mod glancing;
mod goals;
mod gossip;
mod musing;
mod persisting;
mod planning;
mod posts;
mod queues;
mod ranking;
mod reacting;
mod reads;
mod reasons;
mod recording;
mod remainder;
mod replying;
mod rings;
mod routes;
mod sampling;
mod scheming;
mod searching;
mod sharing;
mod showing;
mod stand_ins;
mod targets;
#[cfg(test)]
mod tests;
mod thinker;
mod timing;
mod view;
mod waiting;
mod wanted_choices;
mod weighing;

pub use answering::{Answer, answer, objection, patience, share_of_needs};
pub use capacity::{
    FreeCapacity, Readiness, gait, is_shared, moves, parts_for_next_action, readiness, rivals,
};
pub use checking::{check, diagnose, is_needless, is_next_step_redundant};
pub use deadlines::{Forecast, Outlook, deadline_of, forecast};
pub use glancing::{glance, rests_on_shut_eyes};
pub use goals::{
    ArisenGoal, Changes, GoalReview, Postponement, achievement, check_lapse, foresee_goals,
    review_goals,
};
pub use gossip::{Account, account_of, best_news, impression, mistaken_doer};
pub use musing::{muse, whose_minute_it_is};
pub use persisting::{Stop, Vigil, cause_to_stop, keep_vigil, may_have_to_stop};
pub use planning::{Impasse, Planned, Resort, plan, plan_unaided};
pub use posts::{Post, may_outrank, post_left_by};
pub use queues::will_tie_up;
pub use ranking::{AGEING, Contender, MOST_AGEING, clear_of, detour, filing, put_in_order};
pub use reacting::react;
pub use remainder::as_arguments;
pub use replying::{
    Closed, choose_reply, has_nothing_to_tell, open_replies, weight_of_reply, why_closed,
};
pub use rings::{is_worth_waiting_on, ring_through};
pub use routes::{Journey, find_trip};
pub use scheming::{Sequel, is_overtaken, pause as scheming_pause, sequel};
pub use searching::{next_lead, person_to_find};
pub use sharing::{serves_as, step_served};
pub use showing::{ShownDecision, search, show_decision};
pub use stand_ins::stand_ins;
pub use thinker::{Deliberated, Scratch};
pub use timing::walking_time;
pub use view::View;
pub use waiting::{Line, is_in_touch, line_for, present_use};
pub use wanted_choices::{awaits_its_choice, is_made, narrow_to_wanted, wanted_choice};
pub use weighing::{
    DEFAULT_PRIORITY, SECOND_THOUGHTS, VenueValue, Weighed, Weighing, decide, next_venue_opens,
    overtakes, weigh,
};
