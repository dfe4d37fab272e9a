//! Plays a lesson as a curious learner would: by a style with slips, or by trying what is new.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Dice, Time};
use crate::marking::Debrief;
use crate::model::{ActionId, Verb};
use crate::play::choice_id;
use crate::project::Loaded;
use crate::run::{Command, Run};
use crate::sim::{Choice, Pilot, RecordKind};

/// A play that is still going after so many turns is going round in circles.
const MOST_TURNS: usize = 400;
/// Out of 100 turns, how many a play leaves its style on. Plays take these in turn.
const SLIPS: [u64; 4] = [0, 8, 20, 45];
/// A style that has waited so often in a row has lost its way.
const MOST_WAITS: u32 = 3;

/// How often earlier plays took each action.
pub type Tried = FxHashMap<ActionId, u32>;

pub struct Wander {
    pub seed: u64,
    /// Each choice's id, and its action.
    pub choices: Vec<(String, Option<ActionId>)>,
    pub offered: BTreeSet<ActionId>,
    /// The choices that residents made in conversations.
    pub residents_replies: BTreeSet<ActionId>,
    pub has_met_its_end: bool,
    pub debrief: Option<Debrief>,
}

pub struct Wanderer<'a> {
    pub loaded: &'a Arc<Loaded>,
    pub tried: &'a Tried,
    /// It picks the style, the rate of slips and the dice.
    pub number: u64,
}

impl Wanderer<'_> {
    fn weight(&self, run: &Run, choice: &Choice, made: &[(String, Option<ActionId>)]) -> u64 {
        let Some((action, _)) = choice.deed else { return 60 };
        let id = choice_id(&run.town, &run.languages, choice);
        let repeats = made.iter().filter(|(earlier, _)| *earlier == id).count() as u64;
        let appeal = match self.tried.get(&action) {
            _ if run.town.model.is_errand(action) => 60,
            None => 2_000,
            Some(_) => 300,
        };
        appeal / (1 + 4 * repeats * repeats) + 1
    }

    /// It makes the choices of `opening` first, and then has as long as the scene gives.
    pub fn play(&self, seed: u64, opening: &[(String, Option<ActionId>)]) -> Wander {
        let (mut run, mut dice) = (Run::start(self.loaded, seed), Dice::new(&[seed, self.number]));
        let mut wander = Wander {
            seed,
            choices: opening.to_vec(),
            offered: BTreeSet::new(),
            residents_replies: BTreeSet::new(),
            has_met_its_end: false,
            debrief: None,
        };
        let Some(part) = &self.loaded.scenario.part else { return wander };
        let way = self.number as usize % (part.styles.len() + 1);
        let mut pilot = part.styles.get(way).map(|(_, habits)| Pilot(habits.clone()));
        let slips = SLIPS[self.number as usize / (part.styles.len() + 1) % SLIPS.len()];
        _ = run.command(Command::Play(run.narrator().id(part.agent)));

        let (mut end, mut waits): (Time, u32) = (run.scene_end(), 0);
        for turn in 0..opening.len() + MOST_TURNS {
            while run.step(end.min(run.town.players_turn())) {
                let model = run.town.model.clone();
                for record in
                    run.take_untold().into_iter().filter(|record| record.agent != Some(part.agent))
                {
                    if let RecordKind::Action(action) = record.kind
                        && model[action].is_turn
                    {
                        wander.residents_replies.insert(action);
                    }
                }
            }
            while let Some(posed) = run.next_question() {
                run.answer(posed, Some(0));
            }
            if run.has_met_its_end() || run.town.now >= end {
                break;
            }
            let mut offered = run.town.menu().shown(&run.town.model);
            let deeds = offered
                .iter()
                .filter(|choice| choice.verb == Verb::Act)
                .flat_map(|choice| &choice.deed);
            wander.offered.extend(deeds.map(|deed| deed.0));
            if let Some((id, _)) = opening.get(turn) {
                _ = run.command(Command::Choose(id.clone()));
                end = run.town.now + self.loaded.blueprint.duration;
                continue;
            }
            let keeps_style = dice.below(100) >= slips
                && (waits < MOST_WAITS || (slips == 0 && opening.is_empty()));
            let choice = match pilot.as_mut().filter(|_| keeps_style) {
                Some(pilot) => pilot.choose(&run.town),
                None if run.town.is_player_busy() && !run.town.is_player_to_speak() => Choice::WAIT,
                None => {
                    let weights: Vec<u64> = offered
                        .iter()
                        .map(|choice| self.weight(&run, choice, &wander.choices))
                        .collect();
                    let mut left = dice.below(weights.iter().sum()) as i64;
                    let is_drawn = |&weight: &u64| {
                        left -= weight as i64;
                        left < 0
                    };
                    offered.swap_remove(weights.iter().position(is_drawn).unwrap_or(0))
                }
            };
            waits = if choice.deed.is_none() && keeps_style { waits + 1 } else { 0 };
            wander.choices.push((
                choice_id(&run.town, &run.languages, &choice),
                choice.deed.as_ref().map(|deed| deed.0),
            ));
            run.take_choice(&choice);
        }
        Wander { has_met_its_end: run.has_met_its_end(), debrief: run.debrief(), ..wander }
    }
}
