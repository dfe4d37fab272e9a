//! Captures and restores an entry of an agenda, and the action that it is taking.

use std::cmp::Reverse;

use crate::base::{Number, Time};
use crate::model::EntityId;
use crate::save;
use crate::sim::mind::*;
use crate::sim::saving::{Capture, Differences, Translation, restore_all};
use crate::sim::space::Spot;

impl Capture for EntryId {
    type Saved = save::EntryId;

    fn capture(&self) -> save::EntryId {
        save::EntryId { agent: self.agent.capture(), serial: self.serial }
    }
}

impl EntryId {
    pub fn restore(saved: save::EntryId, by: &Translation) -> Option<Self> {
        Some(EntryId { agent: by.thing(saved.agent)?, serial: saved.serial })
    }

    /// Keeps those whose agents are left.
    pub fn restore_all(saved: &[save::EntryId], by: &Translation) -> Vec<Self> {
        restore_all(saved, |&entry| Self::restore(entry, by))
    }
}

impl Capture for Entry {
    type Saved = save::Entry;

    fn capture(&self) -> save::Entry {
        save::Entry {
            id: self.id.capture(),
            purpose: self.purpose.capture(),
            args: self.args.capture(),
            since: self.since.capture(),
            asked: self.is_asked,
            cause: self.cause,
            root: self.root,
            turn: self.turn.capture(),
            paused: self.paused.capture(),
            not_before: self.not_before.capture(),
            outranked_by: self.outranked_by.capture(),
            worth: self.worth.capture(),
            failures: self.failures,
            is_stuck: self.is_stuck,
            cannot_fill: self.cannot_fill,
            is_in_ring: self.is_in_ring,
            complaint: self.complaint.capture(),
            shunned: self.shunned.capture(),
            awaits: (self.awaited_sights.capture(), self.last_view),
            deadline: self.deadline.as_deref().map(Deadline::capture),
            search: self.search.capture(),
            progress: self.execution.capture(),
            scheme: self.execution.as_ref().and_then(|execution| execution.plan.scheme.capture()),
            activity: self.activity.capture(),
            unfinished: self.unfinished.capture(),
        }
    }
}

impl Entry {
    /// If its plan or its action no longer fits, it loses its turn and starts again.
    pub fn restore(
        saved: &save::Entry,
        agent: EntityId,
        by: &Translation,
        differences: &mut Differences,
    ) -> Option<Self> {
        let purpose = Purpose::restore(&saved.purpose, by)?;
        let rule = purpose.signature(by.model);
        let args = by.args(&saved.args, &rule.parameters);
        let args = args.filter(|args| args.len() == rule.parameters.len())?;

        let has_same_steps =
            !matches!(saved.purpose, save::Purpose::Goal(goal) if !by.has_same_steps(goal));
        let given = match purpose {
            Purpose::Goal(goal) => by.model[goal].given(),
            Purpose::Request(_) | Purpose::Reflex(_) | Purpose::Choice(_) => &rule.parameters,
        };
        let execution = saved.progress.as_ref().filter(|_| has_same_steps);
        let execution =
            execution.and_then(|execution| Execution::restore(execution, rule, given, by));
        let execution = execution.and_then(|mut execution| {
            if let Some(scheme) = &saved.scheme {
                execution.plan.scheme = Some(super::intrigue::restore_scheme(scheme, by)?);
            }
            Some(execution)
        });
        let lost_plan = saved.progress.as_ref().filter(|_| execution.is_none());
        if lost_plan.is_some_and(|execution| !execution.is_tentative) {
            differences.lose_plan(&rule.name);
        }
        let activity = saved.activity.as_ref();
        let activity = activity.and_then(|activity| Activity::restore(activity, agent, by));
        let goes_on = lost_plan.is_none() && activity.is_some() == saved.activity.is_some();
        if !goes_on && matches!(purpose, Purpose::Reflex(_) | Purpose::Choice(_)) {
            return None;
        }

        let (sights, fingerprint) = &saved.awaits;
        let has_deadline =
            matches!(purpose, Purpose::Goal(goal) if by.model[goal].deadline.is_some());
        let mut shunned: Vec<_> =
            restore_all(&saved.shunned, |&(venue, until)| Some((by.thing(venue)?, Time(until))));
        shunned.sort_unstable();
        Some(Entry {
            id: EntryId { agent, serial: saved.id.serial },
            purpose,
            args,
            since: Time(saved.since),
            is_asked: saved.asked,
            cause: saved.cause,
            root: saved.root,
            turn: saved.turn.filter(|_| goes_on).map(Turn::restore),
            paused: saved.paused.filter(|_| goes_on).map(Turn::restore),
            not_before: Time(saved.not_before),
            outranked_by: saved.outranked_by.map(Turn::restore),
            worth: Number(saved.worth),
            failures: saved.failures,
            is_stuck: saved.is_stuck,
            cannot_fill: saved.cannot_fill,
            is_in_ring: saved.is_in_ring,
            complaint: saved.complaint.map(|span| by.span(span)),
            shunned,
            awaited_sights: restore_all(sights, |sight| Glimpse::restore(sight, by)),
            last_view: *fingerprint,
            deadline: saved.deadline.filter(|_| has_deadline).map(Deadline::restore),
            search: saved
                .search
                .as_ref()
                .and_then(|search| Search::restore(search, by))
                .map(Box::new),
            execution: execution.map(Box::new),
            activity: activity.filter(|_| goes_on).map(Box::new),
            unfinished: saved.unfinished.as_deref().and_then(|(action, args, time_left)| {
                let (action, args) = by.action_with_args(*action, args)?;
                Some(Box::new((action, args, *time_left)))
            }),
        })
    }
}

impl Capture for Deadline {
    type Saved = save::Deadline;

    fn capture(&self) -> save::Deadline {
        let stage = match self.stage {
            DeadlineStage::LookAgain(time) => save::DeadlineStage::LookAgain(time.capture()),
            DeadlineStage::Begin(time) => save::DeadlineStage::Begin(time.capture()),
            DeadlineStage::Due => save::DeadlineStage::Due,
        };
        save::Deadline { at: self.at.capture(), stage, is_achieved: self.is_achieved }
    }
}

impl Deadline {
    fn restore(saved: save::Deadline) -> Box<Self> {
        let stage = match saved.stage {
            save::DeadlineStage::LookAgain(time) => DeadlineStage::LookAgain(Time(time)),
            save::DeadlineStage::Begin(time) => DeadlineStage::Begin(Time(time)),
            save::DeadlineStage::Due => DeadlineStage::Due,
        };
        Box::new(Deadline { at: Time(saved.at), stage, is_achieved: saved.is_achieved })
    }
}

impl Capture for Purpose {
    type Saved = save::Purpose;

    fn capture(&self) -> save::Purpose {
        match self {
            Purpose::Goal(goal) => save::Purpose::Goal(goal.capture()),
            Purpose::Request(assignment) => {
                // `wants` follows from `share`.
                let Assignment { request, action, ref share, wants: _, value } = **assignment;
                let (action, needs, value) = (action.capture(), share.clone(), value.capture());
                save::Purpose::Request(save::Share { request: request.0, action, needs, value })
            }
            Purpose::Reflex(action) => save::Purpose::Reflex(action.capture()),
            Purpose::Choice(action) => save::Purpose::Choice(action.capture()),
        }
    }
}

impl Purpose {
    fn restore(saved: &save::Purpose, by: &Translation) -> Option<Self> {
        Some(match *saved {
            save::Purpose::Goal(goal) => Purpose::Goal(by.goal(goal)?),
            save::Purpose::Request(save::Share { request, action, ref needs, value }) => {
                let assignment = Assignment::new(
                    by.model,
                    RequestId(request),
                    by.action(action)?,
                    needs.clone(),
                );
                Purpose::Request(Box::new(Assignment { value: value.map(Number), ..assignment }))
            }
            save::Purpose::Reflex(action) => Purpose::Reflex(by.action(action)?),
            save::Purpose::Choice(action) => Purpose::Choice(by.action(action)?),
        })
    }
}

impl Capture for Turn {
    type Saved = save::Turn;

    fn capture(&self) -> save::Turn {
        save::Turn { value: self.value.capture(), seniority: self.seniority.0 }
    }
}

impl Turn {
    fn restore(saved: save::Turn) -> Self {
        Turn { value: Number(saved.value), seniority: Reverse(saved.seniority) }
    }
}

impl Capture for Activity {
    type Saved = save::Activity;

    fn capture(&self) -> save::Activity {
        save::Activity {
            action: self.action.capture(),
            args: self.args.capture(),
            state: self.state.capture(),
            parts: self.parts.capture(),
            claimed: self.claimed.capture(),
            started: self.started,
            began: self.began.capture(),
            request: self.request.map(|id| id.0),
            moves: self.moves,
            began_with_reason: self.began_with_reason,
            awaits_host: self.awaits_host,
        }
    }
}

impl Activity {
    fn restore(saved: &save::Activity, agent: EntityId, by: &Translation) -> Option<Self> {
        let (action, args) = by.action_with_args(saved.action, &saved.args)?;
        let body = by.model.body(agent.kind());
        Some(Activity {
            action,
            args,
            state: match ActivityState::restore(saved.state, by)? {
                ActivityState::Acting { ends } if by.model[action].conversation.is_some() => {
                    ActivityState::Talking { next: ends }
                }
                state => state,
            },
            parts: by.parts(saved.parts).filter(|&parts| (parts & !body).is_empty())?,
            claimed: restore_all(&saved.claimed, |&(thing, claim)| {
                Claim::restore(thing, claim, by)
            }),
            started: saved.started,
            began: Time(saved.began),
            request: saved.request.map(RequestId),
            moves: saved.moves,
            began_with_reason: saved.began_with_reason,
            awaits_host: saved.awaits_host,
        })
    }
}

impl Capture for ActivityState {
    type Saved = save::ActivityState;

    fn capture(&self) -> save::ActivityState {
        use save::ActivityState as Saved;
        match self {
            ActivityState::Acting { ends } | ActivityState::Talking { next: ends } => {
                Saved::Acting { ends: ends.capture() }
            }
            ActivityState::Moving { next, speed, chase } => Saved::Moving {
                next: next.capture(),
                speed: speed.capture(),
                chase: chase.capture(),
            },
            ActivityState::Joined => Saved::Joined,
            ActivityState::Waiting { deadline } => Saved::Waiting { deadline: deadline.capture() },
        }
    }
}

impl ActivityState {
    fn restore(saved: save::ActivityState, by: &Translation) -> Option<Self> {
        use save::ActivityState as Saved;
        Some(match saved {
            Saved::Acting { ends } => ActivityState::Acting { ends: Time(ends) },
            Saved::Moving { next, speed, chase } => {
                let chase = match chase {
                    Some(chase) => Some(Chase::restore(chase, by)?),
                    None => None,
                };
                ActivityState::Moving { next: Time(next), speed: Number(speed), chase }
            }
            Saved::Joined => ActivityState::Joined,
            Saved::Waiting { deadline } => ActivityState::Waiting { deadline: Time(deadline) },
        })
    }
}

impl Capture for Chase {
    type Saved = save::Chase;

    fn capture(&self) -> save::Chase {
        save::Chase {
            quarry: self.quarry.capture(),
            until: self.until.capture(),
            heading: self.heading.capture(),
            target: self.target.capture(),
        }
    }
}

impl Chase {
    fn restore(saved: save::Chase, by: &Translation) -> Option<Self> {
        Some(Chase {
            quarry: by.thing(saved.quarry)?,
            until: Time(saved.until),
            heading: saved.heading.and_then(|spot| Spot::restore(spot, by)),
            target: saved.target.and_then(|spot| Spot::restore(spot, by)),
        })
    }
}

impl Capture for Claim {
    type Saved = save::Claim;

    fn capture(&self) -> save::Claim {
        match self {
            Claim::Whole => save::Claim::Whole,
            Claim::Attribute(attribute) => save::Claim::Attribute(attribute.capture()),
            Claim::Funds(attribute, amount) => {
                save::Claim::Funds(attribute.capture(), amount.capture())
            }
            Claim::Involved => save::Claim::Involved,
        }
    }
}

impl Claim {
    pub fn restore(
        thing: save::ThingId,
        saved: save::Claim,
        by: &Translation,
    ) -> Option<(EntityId, Self)> {
        let thing = by.thing(thing)?;
        let attribute = |saved| by.attribute(thing.kind(), saved);
        let claim = match saved {
            save::Claim::Whole => Claim::Whole,
            save::Claim::Attribute(id) => Claim::Attribute(attribute(id)?),
            save::Claim::Funds(id, amount) => Claim::Funds(attribute(id)?, Number(amount)),
            save::Claim::Involved => Claim::Involved,
        };
        Some((thing, claim))
    }
}
