//! One agent whose choices come from outside. It takes up no goal and keeps no custom by itself,
//! and to everyone else it is an agent like any other.

mod chances;
mod choosing;
mod habits;
mod missing;
mod offering;
mod options;
mod player_view;
mod topics;

pub use choosing::{keep_up, take_on_deed};
pub use habits::Pilot;
pub use options::{Choice, Menu};

use player_view::PlayerView;

use crate::base::Time;
use crate::model::*;
use crate::sim::acting::{awaited_replies, next_turn_in_talk};
use crate::sim::mind::Entry;
use crate::sim::parts::{Player, Reason, Record, RecordKind};
use crate::sim::scenario::{Habit, Part};
use crate::sim::town::Town;

/// After each step: a player who has nothing left to do is asked again, and one who is listening is not.
pub fn prompt_if_idle(town: &mut Town) {
    let next = town.player().and_then(|player| next_turn_in_talk(town, player.agent()));
    if let Some((player, next)) = town.player.as_mut().zip(next) {
        player.hold_until(next);
    } else if town.player.as_ref().is_some_and(|player| !player.is_waiting())
        && !town.is_player_busy()
        && let Some(player) = &mut town.player
    {
        player.prompt_soon(town.now);
    }
}

/// What a player is shown. None of it changes the town.
impl Town {
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// `None` if nobody is played, or the played agent is gone.
    fn player_view(&self) -> Option<PlayerView<'_>> {
        let mind = self.minds.get(self.player()?.agent())?;
        let awaited = awaited_replies(self, mind.agent).into_iter().flat_map(|(_, open)| open);
        let replies = awaited.map(|(reply, args)| Choice::act(reply.turn.action, args)).collect();
        let acquaintances = self.player()?.acquaintances();
        Some(PlayerView { view: self.view(), mind, replies, acquaintances })
    }

    /// When the player is next asked to choose. That may have passed.
    pub fn players_turn(&self) -> Time {
        self.player().map_or(Time::NEVER, Player::next_prompt)
    }

    pub fn is_player_busy(&self) -> bool {
        self.player_view()
            .is_some_and(|player| !player.mind.agenda.entries().iter().all(Entry::is_unanswered))
    }

    /// A conversation is waiting for the player's choice.
    pub fn is_player_to_speak(&self) -> bool {
        self.player_view().is_some_and(|player| !player.replies.is_empty())
    }

    /// The scene's part for a player, if that is who is being played.
    pub fn part(&self) -> Option<&Part> {
        self.scenario.part.as_deref().filter(|part| self.is_played(part.agent))
    }

    /// It has met the scene's `ends`, or the player is gone.
    pub fn is_play_over(&self) -> bool {
        let ends = self.part().and_then(|part| part.ends.as_ref());
        self.player_view()
            .is_none_or(|player| self.is_halted() || ends.is_some_and(|ends| player.is_so(ends)))
    }

    pub fn menu(&self) -> Menu {
        self.player_view().map(|player| player.menu(None)).unwrap_or_default()
    }

    /// The choices in which the player deals with another agent: as a partner, a listener or an asker.
    pub fn choices_with(&self, other: EntityId) -> Menu {
        self.player_view().map(|player| player.choices_with(other)).unwrap_or_default()
    }

    /// The position of the first habit that fits a choice now, and that choice.
    pub fn first_fitting(
        &self,
        habits: &[Habit],
        is_open: impl Fn(Verb) -> bool,
    ) -> Option<(usize, Choice)> {
        self.player_view()?.first_fitting(habits, is_open)
    }

    /// What would come of it if the play ended now: a breach for each thing that is still owed,
    /// with its cause, and the norms that would have been kept by holding back.
    pub fn loose_ends(&self) -> Vec<Record> {
        let draft = |(kind, bound, cause): (_, Values, Option<u64>)| Record {
            causes: cause.into_iter().collect(),
            ..Record::draft(self.view().truth(), bound[0].entity(), None, kind, &bound)
        };
        chances::loose_ends(self).into_iter().map(draft).collect()
    }

    /// The things with which the player comes nearest to being offered an action, and what is still
    /// in the way. It prefers those that are `wanted`.
    pub fn nearest_miss(
        &self,
        action: ActionId,
        wanted: &[EntityId],
    ) -> Option<(Values, Option<Reason>)> {
        self.player_view()?.nearest_miss(action, wanted)
    }

    /// Nearest first, without the player.
    pub fn in_players_sight(&self, kind: KindId) -> Vec<EntityId> {
        self.player_view().map(|player| player.in_sight(kind)).unwrap_or_default()
    }

    /// The goals that the player's agent would be thinking of, were it left to itself.
    pub fn players_wishes(&self) -> Vec<GoalId> {
        self.player_view().map(|player| player.wishes()).unwrap_or_default()
    }

    /// A happening as the player imagines it, to be put into words.
    pub fn preview(
        &self,
        kind: RecordKind,
        args: &[Value],
        to: Option<EntityId>,
    ) -> Option<Record> {
        let PlayerView { view, mind, .. } = self.player_view()?;
        let source =
            if let RecordKind::Action(_) = kind { args[0].entity() } else { Some(mind.agent) };
        Some(Record::draft(view.beliefs(mind).evaluator(), source, to, kind, args))
    }

    /// The same for a choice's `label`, as the values of its blanks.
    pub fn blanks_for_player(&self, says: &Says, args: &[Value]) -> Option<Values> {
        let PlayerView { view, mind, .. } = self.player_view()?;
        Some(view.beliefs(mind).evaluator().values(&says.blanks, &mut args.into()))
    }

    /// Who has asked for what a choice accepts or declines.
    pub fn asker(&self, choice: &Choice) -> Option<EntityId> {
        let (_, request, _) = self.view().request_behind(choice.request?)?;
        Some(request.asker.agent)
    }
}
