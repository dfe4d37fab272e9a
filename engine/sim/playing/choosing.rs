//! Carries out what the player has chosen.

use std::cmp::Reverse;

use super::Choice;
use crate::base::{MINUTE, Millis, Number};
use crate::model::{EntityId, Verb};
use crate::sim::mind::{Course, Intention, Purpose, Turn};
use crate::sim::{RecordKind, Town};

/// A player who waits, and notices nothing, is asked again after this long.
const LONGEST_WAIT: Millis = 10 * MINUTE;
/// And one who is busy, after this long, so that there is a way out of any action.
const LONGEST_DEED: Millis = 60 * MINUTE;
/// What a deed is worth. A request that the player accepts is worth more, being chosen later.
const WORTH: Number = Number::whole(1_000);

impl Town {
    /// The choice must be one of those that there are now. `name` is for the chronicle.
    pub fn take_choice(&mut self, choice: &Choice, name: &str) -> Option<()> {
        let (agent, now) = (self.player.as_ref()?.agent, self.now);
        let cause = self.record(RecordKind::Chose(name.into()), &[agent.into()], []);
        self.weigh_temptations(choice, cause);
        let is_waiting = choice.verb == Verb::Wait && !self.is_player_busy();
        let player = self.player.as_mut()?;
        (player.due, player.listens_until) =
            (now + if is_waiting { LONGEST_WAIT } else { LONGEST_DEED }, now);
        player.is_waiting = is_waiting;
        match (choice.verb, choice.request, &choice.deed) {
            (Verb::Accept, Some(job), _) => {
                _ = self.agree(job, WORTH.plus(Number::ONE), Some(cause))
            }
            (Verb::Decline, Some(job), _) => _ = self.refuse(job, None),
            (Verb::Act, _, Some((action, args))) => {
                // A request that it has not answered goes on waiting.
                self.drop_entries(agent, cause, |own| {
                    own.duty().is_none_or(|duty| duty.value.is_some())
                });
                self.mind_mut(agent)?.rebuffs.clear();
                if let Some(plan) = self.plan_choice(self.mind(agent)?, *action, args) {
                    let mind = self.mind_mut(agent)?;
                    let turn = Turn { value: WORTH, seniority: Reverse(mind.next_serial()) };
                    let own = mind.add(Purpose::Choice(*action), args.clone(), now);
                    (own.cause, own.turn) = (Some(cause), Some(turn));
                    own.course = Some(Course::new(plan, args.clone()));
                }
            }
            _ => {}
        }
        self.wake(agent);
        self.spread_news();
        Some(())
    }

    pub(super) fn drop_entries(
        &mut self,
        agent: EntityId,
        cause: u64,
        is_dropped: impl Fn(&Intention) -> bool,
    ) {
        for job in self.mind(agent).map(|own| own.jobs(is_dropped)).unwrap_or_default() {
            self.cut_short(job, Some(cause));
            self.refuse(job, None);
            self.give_up(job, Some(cause));
        }
    }
}
