//! Who in a crowd notices a happening: all whom it concerns, and of the rest, the best placed.

use smallvec::SmallVec;

use super::exposure::{Exposure, Witness};
use crate::base::{draw_lot, stable_hash};
use crate::logic::{Bindings, Facts, GO_ON};
use crate::model::*;
use crate::sim::policy::Policy;
use crate::sim::present::Present;
use crate::sim::scenario::Concern;

/// Without a bound, a crowd in one square would cost the square of its size.
pub const MOST_BYSTANDERS: usize = 16;
/// To ask so many whether they see something is quicker than to find who is near.
const FEW: usize = 4;

impl Exposure<'_> {
    /// Those who are equally well placed go by their lots, in a ring that begins here.
    fn first_lot(&self) -> u64 {
        let Present { model, world, now, .. } = self.present;
        let name = stable_hash(&model[self.action].signature.name);
        draw_lot([world.lot(self.source), name, now.0 as u64])
    }

    /// Best first: those who see it, and then the nearest.
    fn rank(&self, witnesses: &mut [Witness]) {
        let (world, first) = (self.present.world, self.first_lot());
        witnesses.sort_by_cached_key(|&Witness { agent, sees }| {
            let distance = self.distance_of(agent).unwrap_or(i64::MAX);
            (
                !sees,
                distance,
                world.holder(agent) != self.place,
                world.lot(agent).wrapping_sub(first),
            )
        });
    }

    /// Those of some kinds who perceive it and pass a test, best first.
    fn all(&self, kinds: KindRange, is_wanted: impl Fn(EntityId) -> bool) -> Vec<Witness> {
        let wanted = self.candidates(kinds).into_iter().filter(|&agent| is_wanted(agent));
        let mut found: Vec<Witness> = wanted.filter_map(|agent| self.witness(agent)).collect();
        self.rank(&mut found);
        found
    }

    /// The first `count` of those.
    fn best(
        &self,
        count: usize,
        kinds: KindRange,
        is_wanted: impl Fn(EntityId) -> bool,
    ) -> Vec<Witness> {
        let Present { world, faults, .. } = self.present;
        // Nobody is better placed than those on the very spot, so a crowd there need not be gone through.
        if let Some(place) = self.place.filter(|&place| world.ground.position(place) == self.point)
            && let Some(crowd) = world.crowd(place, self.first_lot())
        {
            let on_the_spot = crowd.inspect(|_| faults.count_looks(1)).filter(|&agent| {
                kinds.contains(agent.kind())
                    && is_wanted(agent)
                    && self.distance_of(agent) == Some(0)
            });
            let seeing =
                on_the_spot.filter_map(|agent| self.witness(agent)).filter(|witness| witness.sees);
            let found: Vec<Witness> = seeing.take(count).collect();
            if found.len() == count {
                return found;
            }
        }
        let mut found = self.all(kinds, is_wanted);
        found.truncate(count);
        found
    }

    /// Those of some agents who perceive it, each once.
    fn among(&self, agents: impl Iterator<Item = EntityId>) -> Vec<Witness> {
        let mut found: Vec<Witness> = Vec::new();
        for agent in agents {
            if found.iter().all(|witness| witness.agent != agent) {
                found.extend(self.witness(agent));
            }
        }
        found
    }
}

/// Of an action's start or end, or of a mishap. Its own arguments and the player come first, then
/// those who are on watch for it, and then some bystanders, who may remember it.
pub fn witnesses(
    exposure: &Exposure,
    policy: &dyn Policy,
    player: Option<EntityId>,
    is_start: bool,
) -> Vec<Witness> {
    let &Exposure { present: present @ Present { model, rules, .. }, action, .. } = exposure;
    let (truth, agents) = (present.truth(), model.family(model.core.agent));
    let certain: SmallVec<[EntityId; 4]> = exposure.named().chain(player).collect();
    let concerns = if is_start { &[][..] } else { &rules.concerns[action.index()] };
    let tells_anyone = !is_start && model[action].tells.iter().any(|told| told.listener.is_none());
    let is_on_watch = |agent: EntityId| {
        let applies = |Concern { kind, condition }: &Concern| {
            model.is_a(agent.kind(), *kind)
                && truth.holds(condition, &mut Bindings::from_slice(&[agent.into()]))
        };
        tells_anyone
            || concerns.iter().any(applies)
            || policy.has_reaction(truth, agent, action, is_start)
    };
    let watching_kinds = match tells_anyone || policy.notices(action, is_start) {
        true => Some(agents),
        false => {
            concerns.iter().map(|concern| model.family(concern.kind)).reduce(KindRange::spanning)
        }
    };
    let mut found = exposure.among(certain.iter().copied());
    if let Some(kinds) = watching_kinds {
        found.extend(exposure.all(kinds, |agent| !certain.contains(&agent) && is_on_watch(agent)));
    }
    if !is_start && !tells_anyone {
        let is_bystander = |agent| !certain.contains(&agent) && !is_on_watch(agent);
        found.extend(exposure.best(MOST_BYSTANDERS, agents, is_bystander));
    }
    found
}

pub struct Judges {
    /// Those whom the breach concerns first, and then the best placed.
    pub agents: Vec<EntityId>,
    /// More than `MOST_BYSTANDERS` others see it and keep the norm.
    pub is_crowd: bool,
}

/// Those who see a breach and keep its norm. `nearest_only` bounds those whom it does not name.
pub fn judges(exposure: &Exposure, norm: NormId, nearest_only: bool) -> Judges {
    let (truth, model) = (exposure.present.truth(), exposure.present.model);
    let named: SmallVec<[EntityId; 4]> = exposure.named().collect();
    let kinds = model.family(model[norm].judges.0);
    let is_other_keeper = |agent| !named.contains(&agent) && truth.takes_offence(agent, norm);
    let mut others = match nearest_only {
        true => exposure.best(MOST_BYSTANDERS + 1, kinds, is_other_keeper),
        false => exposure.all(kinds, is_other_keeper),
    };
    let is_crowd = others.len() > MOST_BYSTANDERS;
    if nearest_only {
        others.truncate(MOST_BYSTANDERS);
    }
    let concerned =
        exposure.among(named.iter().copied().filter(|&agent| truth.takes_offence(agent, norm)));
    Judges { agents: concerned.iter().chain(&others).map(|judge| judge.agent).collect(), is_crowd }
}

/// Those of some kinds who see it: any whom it names, and the best placed of the rest.
pub(super) fn onlookers(exposure: &Exposure, kinds: KindRange) -> Vec<EntityId> {
    let world = exposure.present.world;
    let found = if kinds.iter().map(|kind| world.count_exactly(kind)).sum::<usize>() <= FEW {
        let mut all = SmallVec::<[EntityId; FEW]>::new();
        let _ = world.each_of_kind(kinds, &mut |agent| {
            all.push(agent);
            GO_ON
        });
        exposure.among(all.into_iter())
    } else {
        let named: SmallVec<[EntityId; 4]> = exposure.named().collect();
        let mut found =
            exposure.among(named.iter().copied().filter(|agent| kinds.contains(agent.kind())));
        found.extend(exposure.best(MOST_BYSTANDERS, kinds, |agent| !named.contains(&agent)));
        found
    };
    found.into_iter().filter(|witness| witness.sees).map(|witness| witness.agent).collect()
}
