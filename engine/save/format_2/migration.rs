//! A save of format 1, as format 2 holds it. What format 1 did not keep starts afresh.

use std::sync::Arc;

use super::*;
use crate::save::format_1 as old;

/// A struct with these fields as they are in an old one, and then these others.
macro_rules! carry {
    ($old:ident => $new:ident { $($same:ident),* ; $($rest:tt)* }) => {
        $new { $($same: $old.$same,)* $($rest)* }
    };
}

fn each<Old, New>(old: Vec<Old>, migrate: impl FnMut(Old) -> New) -> Vec<New> {
    old.into_iter().map(migrate).collect()
}

impl From<old::Save> for Save {
    fn from(save: old::Save) -> Self {
        carry!(save => Save { scene, untold, play, population; town: Arc::new(snapshot(save.town)), is_repeatable: false, untold_partners: Vec::new(), untold_media: Vec::new(), lesson: Lesson::default() })
    }
}

fn snapshot(town: old::Snapshot) -> Snapshot {
    carry!(town => Snapshot {
        seed, now, steps, world, underway, has_traffic, dropping_at, layers_off, unaware, claims,
        requests, last_request, occasions, takers, missiles, cues_taken, scripts, counts,
        last_happening, halted, player;
        baseline: Arc::new(baseline(town.baseline)),
        unannounced: each(town.unannounced, topic),
        minds: each(town.minds, mind),
        schedule: schedule(town.schedule),
        lines: Lines::default(), society: Society::default(), spots: None, hosted: None,
        player_notes: PlayerNotes::default(),
        crowds_judged: Vec::new(),
        tallies: Tallies::default(),
    })
}

/// Release 1 laid a scene out in the order of its entries.
fn baseline(baseline: old::Baseline) -> Baseline {
    carry!(baseline => Baseline {
        glossary, start, world, entries, labels, stated, nodes, fingerprints;
        layout_order: Vec::new(),
        methods: Vec::new(), ties: Vec::new(), tags: Vec::new(), stories: Vec::new(),
    })
}

fn schedule(schedule: old::Schedule) -> Schedule {
    carry!(schedule => Schedule {
        wakes, agenda;
        watchers: each(schedule.watchers, |(watched, agents)| (topic(watched), agents)),
        watch_ends: Vec::new(),
    })
}

fn topic(topic: old::Topic) -> Topic {
    match topic {
        old::Topic::Attribute(thing, attribute) => Topic::Attribute(thing, attribute),
        old::Topic::Referrers(attribute, thing, kind) => Topic::Referrers(attribute, thing, kind),
        old::Topic::Relation(relation, first) => Topic::Relation(relation, first),
        old::Topic::Affordance(affordance) => Topic::Affordance(affordance),
        old::Topic::Kind(kind) => Topic::Kind(kind),
        old::Topic::Claim(thing) => Topic::Claim(thing),
        old::Topic::Moves(thing) => Topic::Moves(thing),
        old::Topic::Passes(kind, cell) => Topic::Passes(kind, cell),
    }
}

/// Release 1 rested a goal for all its targets at once, which is what `resting` still means.
fn mind(mind: old::Mind) -> Mind {
    let belief = |belief: old::Belief| carry!(belief => Belief { about, known, expires; standing: Standing::Ordinary });
    carry!(mind => Mind {
        wakes, thinks, has_news, resting, inbox, reactions, rebuffs, owed, deadlines, preparations,
        arrivals, rounds, is_played, last_serial;
        debt_terms: Vec::new(), spent_steps: Vec::new(), arisen: Vec::new(),
        queue: each(mind.queue, entry),
        lookout: each(mind.lookout, observation),
        notices_meetings: !mind.company.is_empty(),
        ..Mind::blank(mind.agent, mind.dice_key, Memory { beliefs: each(mind.memory.beliefs, belief) })
    })
}

fn observation(observation: old::Observation) -> Observation {
    match observation {
        old::Observation::Fact(fact) => Observation::Fact(fact),
        old::Observation::Referrers(attribute, target, kinds) => {
            Observation::Referrers(attribute, target, kinds)
        }
        old::Observation::Tuples(relation, first) => Observation::Tuples(relation, first),
        old::Observation::Venues(affordance) => Observation::Venues(affordance),
        old::Observation::Kinds(kinds) => Observation::Kinds(kinds),
        old::Observation::Sight(thing) => Observation::Sight(thing),
        old::Observation::Looking(kinds) => Observation::Looking(kinds),
    }
}

fn entry(entry: old::Entry) -> Entry {
    carry!(entry => Entry {
        id, purpose, args, since, asked, cause, root, turn, paused, not_before, outranked_by, worth,
        failures, is_stuck, cannot_fill, complaint, shunned, progress, unfinished;
        awaits: (each(entry.awaits.0, observation), entry.awaits.1),
        activity: entry.activity.map(|running| Box::new(activity(*running))),
        is_in_ring: false,
        deadline: None,
        search: None,
        scheme: None,
    })
}

fn activity(activity: old::Activity) -> Activity {
    carry!(activity => Activity {
        action, args, state, parts, claimed, started, began, request, moves;
        began_with_reason: false, awaits_host: false,
    })
}
