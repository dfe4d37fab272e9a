//! What the player perceives of each happening: what its agent sees and hears, and nobody's mind.

use super::BEAT;
use crate::base::{Millis, SECOND, Time};
use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::sim::{Record, RecordKind, Town};

/// The player hears someone out, and finishes a deed, unless that takes longer than this.
const LONGEST_SPEECH: Millis = 20 * SECOND;
const DEPARTURES_KEPT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Missed,
    Plain,
    /// Without seeing who it was.
    Heard,
    /// Someone sets off for where the player cannot tell.
    Leaving,
    /// A walk ends whose start the player did not see.
    Arriving,
}

impl Town {
    /// Judges the happening that has just been recorded.
    pub(in crate::sim) fn bring_to_player(&mut self) -> Option<()> {
        let (player, record) = (self.player.as_ref()?, self.records.last()?);
        let (agent, now, notice) = (player.agent, self.now, self.notice(player.agent, record));
        let (id, is_anothers) =
            (record.id, notice != Notice::Missed && record.agent != Some(agent));
        let is_about_player = notice == Notice::Plain && record.args.contains(&agent.into());
        let is_told = record
            .kind
            .says(&self.model)
            .is_some_and(|own| !own.lines.is_empty() && !own.is_silent());
        let (is_walk, is_request) = match record.kind {
            RecordKind::Action(own) => (self.model[own].moves(), false),
            ref kind => (false, matches!(kind, RecordKind::Asked(_)) && record.to == Some(agent)),
        };
        let is_addressed = is_about_player
            && match record.kind {
                RecordKind::Done(own) => self.model[own].role_of(agent, &record.args).is_none(),
                RecordKind::Mishap(_) => is_told,
                _ => false,
            };
        let is_news = is_told || matches!(notice, Notice::Arriving | Notice::Heard);
        self.records.last_mut()?.notice = notice;
        let player = self.player.as_mut().filter(|_| is_anothers)?;
        if is_walk {
            player.departures.drain(..player.departures.len().saturating_sub(DEPARTURES_KEPT));
            player.departures.push(id);
        }
        if is_request {
            player.due = player.due.min(now + SECOND);
        } else if is_addressed || (player.is_waiting && is_news) {
            player.due = player.due.min(now + BEAT);
        }
        Some(())
    }

    /// Someone has begun an action that ends at some time.
    pub(in crate::sim) fn hear_out(&mut self, args: &[Value], ends: Time) -> Option<()> {
        let (now, player) = (self.now, self.player.as_ref()?);
        let speaker = args[0].entity().filter(|_| args.contains(&player.agent.into()))?;
        // A player who is overdue already is not kept waiting by one speaker after another.
        (player.due >= now
            && ends - now <= LONGEST_SPEECH
            && self.world.sees(player.agent, speaker, now))
        .then_some(())?;
        self.player.as_mut().map(|own| own.listens_until = own.listens_until.max(ends + 1))
    }

    fn notice(&self, agent: EntityId, record: &Record) -> Notice {
        let is_own = record.agent == Some(agent) || record.to == Some(agent);
        let sees = |own: EntityId| self.world.sees(agent, own, self.now);
        let is_noticed = match record.kind {
            // Nobody tells a stranger that they have just broken a rule. They see only what comes of it.
            RecordKind::Breach(_) | RecordKind::Kept(_) if is_own => false,
            RecordKind::Offended(_) => record.agent.is_some_and(sees),
            _ if is_own => true,
            RecordKind::Occasion(_) | RecordKind::Over(_) | RecordKind::Reload(_) => true,
            RecordKind::Cue(ref cue) => matches!(cue.change, SceneChange::Remark),
            RecordKind::Breach(_)
            | RecordKind::Asked(_)
            | RecordKind::Agreed(_)
            | RecordKind::Refused(..) => record.agent.is_some_and(sees),
            RecordKind::Action(id)
            | RecordKind::Continued(id)
            | RecordKind::Done(id)
            | RecordKind::Interrupted(id)
            | RecordKind::Mishap(id) => {
                return self.notice_of_deed(agent, id, record);
            }
            _ => false,
        };
        if is_noticed { Notice::Plain } else { Notice::Missed }
    }

    /// Of a stage of someone else's action, or of a mishap.
    fn notice_of_deed(&self, agent: EntityId, id: ActionId, record: &Record) -> Notice {
        let model = &*self.model;
        let is_departed =
            |own: &super::Player| record.causes.iter().any(|cause| own.departures.contains(cause));
        let is_spoken = || {
            record
                .kind
                .says(model)
                .is_some_and(|own| own.lines.iter().any(|own| own.voice != Voice::Narrator))
        };
        // A walk is often broken off on the threshold, by what the walker sees there.
        let has_come = matches!(record.kind, RecordKind::Done(_))
            || (matches!(record.kind, RecordKind::Interrupted(_))
                && record.place.is_some_and(|own| {
                    self.world.holder(agent) == Some(own) && !self.world.ground.is_street(own)
                }));
        let witness = self.witnesses(id, &record.args).into_iter().find(|own| own.agent == agent);
        match (witness.map(|own| own.sees), &record.kind) {
            (None, _) => Notice::Missed,
            (Some(false), RecordKind::Action(_) | RecordKind::Mishap(_)) => Notice::Heard,
            (Some(false), RecordKind::Done(_)) if is_spoken() => Notice::Heard,
            (Some(false), _) => Notice::Missed,
            (_, RecordKind::Action(_))
                if model[id].moves() && !self.shows_destination(agent, id, &record.args) =>
            {
                Notice::Leaving
            }
            _ if has_come
                && model[id].moves()
                && !self.player.as_ref().is_some_and(is_departed) =>
            {
                Notice::Arriving
            }
            _ => Notice::Plain,
        }
    }

    fn shows_destination(&self, agent: EntityId, id: ActionId, args: &[Value]) -> bool {
        let Some(Travel::To(place)) = &self.model[id].travel else { return true };
        let place = self.world.evaluator(self.now).entity(place, &mut Bindings::from_slice(args));
        place.is_some_and(|own| {
            self.world.sees(agent, own, self.now)
                || self
                    .building_around(own)
                    .is_some_and(|own| Some(own) == self.building_around(agent))
        })
    }
}
