//! Who is at a spot, who waits behind whom, and who deals with whom, for whoever shows a town.

use smallvec::SmallVec;

use crate::base::Time;
use crate::model::{Beat, EntityId};
use crate::sim::mind::{ActivityState, EntryId};
use crate::sim::parts::Occupancy;
use crate::sim::town::Town;

/// Those who are in one shared action.
pub struct Company {
    /// The performer first.
    pub members: SmallVec<[EntityId; 3]>,
    /// The happening of its start.
    pub started: u64,
    pub is_conversation: bool,
    pub speaker: Option<EntityId>,
}

impl Town {
    pub fn occupancy(&self, agent: EntityId) -> Option<&Occupancy> {
        self.spots.of(agent)
    }

    /// The shared action that an agent is in. Of several, a conversation comes first.
    pub fn company(&self, agent: EntityId) -> Option<Company> {
        let companies = self.minds.get(agent)?.agenda.activities().filter_map(|activity| {
            let action = &self.model[activity.action];
            if !activity.is_running() || action.roles.len() < 2 || action.terms.is_remote {
                return None;
            }
            let talk = self.talks.get(self.requests.get(activity.request?)?.asker);
            let speaker = talk.filter(|talk| talk.is_speaking).and_then(|talk| {
                let beat = action.conversation.as_ref()?.beats.get(talk.position)?;
                if let Beat::Turn(turn) = beat { talk.args[turn.speaker].entity() } else { None }
            });
            Some(Company {
                members: action
                    .roles
                    .iter()
                    .filter_map(|role| activity.args[role.slot].entity())
                    .collect(),
                started: activity.started,
                is_conversation: action.conversation.is_some(),
                speaker,
            })
        });
        companies.min_by_key(|company| !company.is_conversation)
    }

    /// Each thing or agent that others wait for, with one who does, the first to come first.
    pub fn queues(&self) -> Vec<(EntityId, EntityId)> {
        let began_waiting = |id: EntryId| -> Option<Time> {
            let activity = self.minds.entry(id)?.activity.as_deref()?;
            matches!(activity.state, ActivityState::Waiting { .. }).then_some(activity.began)
        };
        let mut waits: Vec<(EntityId, u64, EntityId)> = Vec::new();
        for thing in self.lines.things() {
            let tickets = self.lines.waiting_for(thing);
            let current =
                tickets.filter(|ticket| began_waiting(ticket.entry()) == Some(ticket.since));
            waits
                .extend(current.zip(0..).map(|(ticket, turn)| (thing, turn, ticket.entry().agent)));
        }
        let mut requests: Vec<_> = self.requests.all().collect();
        requests.sort_unstable_by_key(|&(id, _)| id);
        for (turn, (_, request)) in (0..).zip(requests) {
            let action = &self.model[request.action];
            if request.deadline.is_some()
                && !action.terms.is_remote
                && began_waiting(request.asker).is_some()
            {
                let mut cast =
                    action.roles.iter().filter_map(|role| request.args[role.slot].entity());
                let awaited = cast.find(|&agent| agent != request.asker.agent);
                waits.extend(awaited.map(|awaited| (awaited, turn, request.asker.agent)));
            }
        }
        waits.sort_unstable();
        waits.into_iter().map(|(awaited, _, agent)| (awaited, agent)).collect()
    }
}
