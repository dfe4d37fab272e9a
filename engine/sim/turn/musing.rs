//! Once a minute, raises the goals with `about every` that anyone happens to think of.

use super::reacting::act_on;
use crate::base::{MINUTE, Time};
use crate::sim::deliberation::{muse, whose_minute_it_is};
use crate::sim::mind::Mind;
use crate::sim::policy::Intent;
use crate::sim::town::Town;

pub fn next_musing(town: &Town) -> Time {
    if town.rules.musings.is_empty() {
        return Time::NEVER;
    }
    let from = town.now.0.max(town.mused_at.0 + 1);
    Time((from + MINUTE - 1) / MINUTE * MINUTE)
}

pub fn let_everyone_muse(town: &mut Town) {
    town.mused_at = town.now;
    let (view, mut arisen) = (town.view(), Vec::new());
    for (minutes, goals) in &view.rules.musings {
        let is_their_minute = whose_minute_it_is(&view, *minutes);
        let is_musing = |mind: &&Mind| {
            is_their_minute(mind)
                && !mind.agenda.is_played()
                && !view.world.has_eyes_shut(mind.agent)
        };
        for mind in view.minds.all().filter(is_musing) {
            let raised = goals.iter().filter_map(|&goal| Some((goal, muse(&view, mind, goal)?)));
            arisen.extend(raised.map(|(goal, args)| (mind.agent, Intent::Pursue(goal, args))));
        }
    }
    arisen.into_iter().for_each(|(agent, intent)| act_on(town, agent, intent, None, None));
}
