//! Starts actions and keeps them going: alone, with others, on foot and through the air. What
//! comes of them is left to `outcomes`.

mod asking;
mod attending;
mod biding;
mod calendar;
mod chasing;
mod claiming;
mod company;
mod conversing;
mod deeds;
mod lines;
mod manners;
mod missiles;
mod pace;
mod plans;
mod posts;
mod progress;
mod punctuality;
mod reflexes;
mod rings;
mod routes;
mod starting;
mod steps;
mod trespassing;

pub use asking::{agree, expire};
pub use attending::{attend_to, change_hands, give_up_halted_walk, keep_to_speed, led_by};
pub use calendar::{close_occasion, keep_calendar, open_calendar, try_recurring_mishap};
pub use company::{GLANCE, keep_company};
pub use conversing::{awaited_replies, next_turn_in_talk, reply, stop_awaiting, talk_awaiting};
pub use deeds::{DeedFault, check_deed, do_deed, walk_in};
pub use lines::call_lines;
pub use manners::{call_in_debts, judge_silence, let_norms_arise};
pub use missiles::make_contact;
pub use plans::{recheck, repair, validate};
pub use progress::Progress;
pub use punctuality::{allow_for_walk, allowance_for_later, look_ahead, weigh_ahead};
pub use reflexes::{act_by_reflex, compel};
pub use steps::proceed;
pub use trespassing::destination;
