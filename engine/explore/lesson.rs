//! What many plays show to be wrong with a lesson. They are a sample, so each finding says only
//! that something never happened in them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::wandering::{Tried, Wander, Wanderer};
use crate::base::{Span, map_in_parallel};
use crate::marking::Standing;
use crate::model::{ActionId, Beat, Signature};
use crate::project::Loaded;
use crate::run::{Command, Run};

/// After each round, plays turn to what has not been tried.
const ROUND: usize = 16;
/// How many plays that never ended are looked into.
const MOST_SUSPECTS: usize = 12;
/// How many plays try to reach the end from some point, and how many confirm that none can.
const TRIES: u64 = 12;
const TRIES_TO_CONFIRM: u64 = 48;

#[derive(Serialize)]
pub struct LessonReport {
    pub plays: u64,
    /// How many met the scene's `ends`. `None` if it has none.
    pub finished: Option<u64>,
    pub dead_ends: Vec<DeadEnd>,
    pub never_offered: Vec<Named>,
    pub never_kept: Vec<Named>,
    pub never_broken: Vec<Named>,
    pub never_asked: Vec<Named>,
}

#[derive(Serialize)]
pub struct Named {
    pub name: String,
    /// Where it is declared.
    pub position: String,
}

/// After the last of these choices, no play reached the end.
#[derive(Serialize)]
pub struct DeadEnd {
    pub seed: u64,
    pub choices: Vec<String>,
}

fn wander(
    loaded: &Arc<Loaded>,
    seeds: Range<u64>,
    tried: &mut Tried,
    progress: impl Fn() + Sync,
) -> Vec<Wander> {
    let mut plays = Vec::new();
    for first in seeds.clone().step_by(ROUND) {
        let round =
            map_in_parallel(first..seeds.end.min(first.saturating_add(ROUND as u64)), |seed| {
                progress();
                let mut play =
                    Wanderer { loaded, tried, number: seed - seeds.start }.play(seed, &[]);
                play.debrief.iter_mut().for_each(|debrief| debrief.phrases = Vec::new());
                play
            });
        let actions = round.iter().flat_map(|play| &play.choices).filter_map(|choice| choice.1);
        actions.for_each(|action| *tried.entry(action).or_default() += 1);
        plays.extend(round);
    }
    plays
}

/// The shortest opening of a play after which the end cannot be reached, if there is one.
fn dead_end(loaded: &Arc<Loaded>, tried: &Tried, play: &Wander) -> Option<usize> {
    let can_end = |length: usize, tries: u64| {
        let mut numbers = (0..tries).step_by(4).map(|first| first..first + 4);
        let ends = |number| {
            Wanderer { loaded, tried, number }
                .play(play.seed, &play.choices[..length])
                .has_met_its_end
        };
        numbers.any(|numbers| map_in_parallel(numbers, ends).contains(&true))
    };
    let (mut open, mut closed) = (0, play.choices.len());
    if can_end(closed, TRIES) {
        return None;
    }
    while closed - open > 1 {
        let middle = open.midpoint(closed);
        *if can_end(middle, TRIES) { &mut open } else { &mut closed } = middle;
    }
    (closed > 0 && !can_end(closed, TRIES_TO_CONFIRM)).then_some(closed)
}

fn dead_ends(loaded: &Arc<Loaded>, tried: &Tried, plays: &[Wander]) -> Vec<DeadEnd> {
    let mut found: Vec<(Option<ActionId>, DeadEnd)> = Vec::new();
    let mut suspects: Vec<&Wander> = plays.iter().filter(|play| !play.has_met_its_end).collect();
    // An action that no finished play took is the likeliest cause.
    let finished = plays.iter().filter(|play| play.has_met_its_end);
    let harmless: BTreeSet<_> =
        finished.flat_map(|play| &play.choices).map(|choice| choice.1).collect();
    suspects.sort_by_key(|play| play.choices.iter().all(|choice| harmless.contains(&choice.1)));
    for _ in 0..MOST_SUSPECTS {
        if suspects.is_empty() {
            break;
        }
        let play = suspects.remove(0);
        let Some(length) = dead_end(loaded, tried, play) else { continue };
        let (choices, cause) = (&play.choices[..length], play.choices[length - 1].1);
        suspects.retain(|other| {
            cause.is_none() || other.choices.iter().all(|choice| choice.1 != cause)
        });
        if found.iter().all(|(earlier, _)| *earlier != cause) {
            found.push((
                cause,
                DeadEnd {
                    seed: play.seed,
                    choices: choices.iter().map(|choice| choice.0.clone()).collect(),
                },
            ));
        }
    }
    found.into_iter().map(|(_, dead_end)| dead_end).collect()
}

/// The actions and the choices in conversations that seem to be meant for the player.
fn meant_for_player(loaded: &Arc<Loaded>, plays: &[Wander]) -> Vec<ActionId> {
    let (model, Some(part)) = (&loaded.scenario.world.model, &loaded.scenario.part) else {
        return Vec::new();
    };
    let mut run = Run::start(loaded, loaded.scenario.seed);
    _ = run.command(Command::Play(run.narrator().id(part.agent)));
    let is_lessons =
        |span: Span| !loaded.sources.path(span.file).replace('\\', "/").contains("kb/std/");
    let all = (0..model.actions.len())
        .map(ActionId::new)
        .filter(|&id| is_lessons(model[id].signature.span));
    let deeds = all.clone().filter(|&id| run.town.nearest_miss(id, &[]).is_some());
    let beats = all.flat_map(|id| &model[id].conversation).flat_map(|talk| &talk.beats);
    let menus = beats.filter_map(|beat| match beat {
        Beat::Menu { replies, .. } => {
            Some(replies.iter().map(|reply| reply.turn.action).collect::<Vec<_>>())
        }
        _ => None,
    });
    // A menu that only residents have had is theirs, though its speaker could be anyone.
    let is_players = |menu: &Vec<ActionId>| {
        let any = |of: fn(&Wander) -> &BTreeSet<ActionId>| {
            plays.iter().any(|play| menu.iter().any(|reply| of(play).contains(reply)))
        };
        let fits = menu
            .iter()
            .all(|&reply| model.is_a(part.agent.kind(), model[reply].signature.parameters[0].kind));
        fits && (any(|play| &play.offered) || !any(|play| &play.residents_replies))
    };
    deeds.chain(menus.filter(is_players).flatten()).collect()
}

/// One play for each seed. `None` if the scene has no `player`.
pub fn examine_lesson(
    loaded: &Arc<Loaded>,
    seeds: Range<u64>,
    progress: impl Fn() + Sync,
) -> Option<LessonReport> {
    let (model, part) = (&loaded.scenario.world.model, loaded.scenario.part.as_ref()?);
    let mut tried = Tried::default();
    let plays = wander(loaded, seeds, &mut tried, progress);
    let named = |rule: &Signature| Named {
        name: rule.name.clone(),
        position: loaded.sources.position(rule.span),
    };
    let debriefs = || plays.iter().flat_map(|play| &play.debrief);
    let never = |standing: Standing| {
        let lacks_it = |rule: &&Signature| {
            let mut customs = debriefs()
                .flat_map(|debrief| &debrief.customs)
                .filter(|custom| custom.norm == rule.name)
                .peekable();
            customs.peek().is_some() && customs.all(|custom| custom.standing != standing)
        };
        model.norms.iter().map(|norm| &norm.signature).filter(lacks_it).map(named).collect()
    };
    let is_unasked = |rule: &&Signature| {
        !debriefs()
            .flat_map(|debrief| &debrief.questions)
            .any(|asked| asked.name == rule.name && asked.given.is_some())
    };
    let mut unoffered = meant_for_player(loaded, &plays);
    unoffered.retain(|action| plays.iter().all(|play| !play.offered.contains(action)));
    let finished =
        part.ends.as_ref().map(|_| plays.iter().filter(|play| play.has_met_its_end).count() as u64);
    Some(LessonReport {
        plays: plays.len() as u64,
        finished,
        dead_ends: if finished > Some(0) { dead_ends(loaded, &tried, &plays) } else { Vec::new() },
        never_offered: unoffered
            .into_iter()
            .map(|action| named(&model[action].signature))
            .collect(),
        never_kept: never(Standing::Kept),
        never_broken: never(Standing::Broken),
        never_asked: model
            .questions
            .iter()
            .map(|rule| &rule.signature)
            .filter(is_unasked)
            .map(named)
            .collect(),
    })
}
