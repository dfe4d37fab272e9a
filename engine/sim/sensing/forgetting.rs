//! Ranks beliefs by how much they matter, and makes room in a full memory.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Omission, Senses};
use crate::logic::{Fact, Facts};
use crate::model::*;
use crate::sim::mind::{About, Belief, Mind, Origin, Standing};
use crate::sim::present::Present;
use crate::sim::scenario::{Aspect, Stake, Stakes};

/// A memory that is far over its room is gone through again once the excess grows by one part in this many.
const GROWTH_BETWEEN_REVIEWS: usize = 8;

/// A weight is multiplied by this before it is shared out, so that little is lost to rounding.
const SHARES: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tier {
    Confirmation,
    /// The agent would think the same without it.
    Expected,
    Ordinary,
    /// Something in the agenda rests on it.
    InUse,
}

/// The greater matters more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Importance {
    tier: Tier,
    weight: u32,
    surprise: u8,
    recency: i64,
    lot: u64,
}

/// One belief among those that are being compared.
pub(super) struct Ranked {
    pub position: usize,
    aspect: Option<Aspect>,
    importance: Importance,
}

/// What rests on a belief, among the goals that `stakes` are of.
pub fn stake_in(present: Present, stakes: &Stakes, about: &About) -> Stake {
    let Present { scenario, model, .. } = present;
    match *about {
        // To forget a new thing's attributes is to forget the thing.
        About::Fact(ref fact @ Fact::Attribute(thing, _)) if !scenario.world.exists(thing) => {
            stakes.on_fact(model, fact).max(stakes.get(Aspect::Existence(thing.kind())))
        }
        About::Fact(ref fact) => stakes.on_fact(model, fact),
        About::Contents(_, kinds) => {
            let on_kind = |kind| stakes.get(Aspect::Attribute(kind, model.core.holder));
            kinds.iter().map(on_kind).max().unwrap_or(Stake::Nothing)
        }
    }
}

fn weight(model: &Model, belief: &Belief, stake: Stake) -> u32 {
    let (is_secret, is_news) = match belief.about {
        About::Fact(Fact::Attribute(thing, attribute)) => {
            let Kind { secrets, news, .. } = &model[thing.kind()];
            (secrets.contains(&attribute), news.contains(&attribute))
        }
        About::Fact(Fact::Related(id, _)) => (model[id].is_secret, model[id].is_news),
        About::Fact(Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_))
        | About::Contents(..) => (false, false),
    };
    let of_stake = match stake {
        Stake::Nothing => 0,
        Stake::Plan => 4,
        Stake::Goal => 12,
    };
    let is_told = matches!(belief.known.origin, Origin::Told(_) | Origin::Heard);
    let is_own_work = belief.standing == Standing::OwnWork;
    of_stake
        + 4 * u32::from(is_own_work)
        + [is_secret, is_news, is_told].map(u32::from).iter().sum::<u32>()
}

impl Ranked {
    /// `stake` is what rests on the belief, and `recency` is greater for a later one.
    pub(super) fn new(
        present: Present,
        mind: &Mind,
        position: usize,
        stake: Stake,
        (surprise, recency): (u8, i64),
    ) -> Self {
        let (model, truth, belief) =
            (present.model, present.truth(), &mind.beliefs.all()[position]);
        let (aspect, lot) = match &belief.about {
            About::Fact(fact) => (
                Aspect::of(model, fact),
                truth.tie_break_rule(mind.agent, fact.name(model), &fact.things()),
            ),
            &About::Contents(holder, kinds) => {
                (None, truth.tie_break_rule(mind.agent, &model[kinds.first].name, &[holder.into()]))
            }
        };
        let (tier, weight) = match belief.standing {
            Standing::Confirmation => (Tier::Confirmation, 0),
            _ if surprise == 0 => (Tier::Expected, 0),
            Standing::Ordinary | Standing::OwnWork => {
                (Tier::Ordinary, weight(model, belief, stake))
            }
        };
        Self { position, aspect, importance: Importance { tier, weight, surprise, recency, lot } }
    }
}

/// Puts first what matters most. The second belief of one attribute or relation counts half as much
/// as the first, the third a third, and so on, so that a flood of one sort leaves room for others.
pub(super) fn sort_by_importance(ranked: &mut [Ranked]) {
    ranked.sort_by_key(|belief| Reverse(belief.importance));
    let mut counts = FxHashMap::<_, u32>::default();
    for Ranked { aspect, importance, .. } in ranked.iter_mut() {
        let count = counts.entry((importance.tier, *aspect)).or_default();
        *count += 1;
        importance.weight = importance.weight * SHARES / *count;
    }
    ranked.sort_by_key(|belief| Reverse(belief.importance));
}

/// The things, other than the agent, that its entries are about or have plans for.
fn things_in_use(mind: &Mind) -> FxHashSet<Value> {
    let mut things = FxHashSet::default();
    for entry in mind.agenda.entries() {
        let planned = entry.steps_to_come().iter().flat_map(|step| step.args.iter());
        things.extend(entry.args.iter().chain(planned).filter(|&&arg| arg != mind.agent.into()));
    }
    things
}

/// The beliefs that `room` limits, most important first, if there are more than that. It does not
/// limit an agent's own work on which a goal or a plan could rest.
fn overflowing(present: Present, mind: &Mind, room: usize) -> Vec<Ranked> {
    let (stakes, beliefs) = (present.stakes(mind.agent), present.beliefs(mind));
    let (mut limited, mut recency, mut last_source) = (Vec::new(), 0, None);
    present.faults.count_looks(mind.beliefs.all().len());
    for (position, belief) in mind.beliefs.all().iter().enumerate() {
        // What was learnt at one go is equally recent, whatever order it was stored in.
        let source = Some((belief.known.observed, belief.known.cause));
        recency += i64::from(std::mem::replace(&mut last_source, source) != source);
        let (stake, surprise) =
            (stake_in(present, stakes, &belief.about), beliefs.surprise(belief));
        if belief.standing != Standing::OwnWork || stake == Stake::Nothing || surprise == 0 {
            limited.push((position, stake, surprise, recency));
        }
    }
    if limited.len() <= room {
        return Vec::new();
    }
    let in_use = things_in_use(mind);
    let is_in_use = |about: &About| match about {
        About::Fact(fact) => fact.things().iter().any(|thing| in_use.contains(thing)),
        &About::Contents(holder, _) => in_use.contains(&holder.into()),
    };
    let rank = |(position, stake, surprise, recency)| {
        let mut ranked = Ranked::new(present, mind, position, stake, (surprise, recency));
        if ranked.importance.tier == Tier::Ordinary
            && stake != Stake::Nothing
            && is_in_use(&mind.beliefs.all()[position].about)
        {
            ranked.importance.tier = Tier::InUse;
        }
        ranked
    };
    let mut ranked: Vec<Ranked> = limited.into_iter().map(rank).collect();
    sort_by_importance(&mut ranked);
    ranked
}

impl Senses<'_> {
    /// Stores beliefs, and forgets the least important of all if the agent then has too many.
    pub(super) fn remember(&mut self, agent: EntityId, beliefs: Vec<Belief>) {
        let present @ Present { model, world, now, .. } = self.present;
        let Some(mind) = self.minds.get_mut(agent).filter(|_| !beliefs.is_empty()) else { return };
        let Some(room) = world.value(agent, model.core.memory, now).number() else { return };
        let room = (room.thousandths() / 1000).max(1) as usize;
        let before = mind.beliefs.all().len();
        mind.beliefs.store(beliefs, now);
        let after = mind.beliefs.all().len();
        // The agent's own work can swell a memory without limit, and each deed adds to it.
        let stride = (before.saturating_sub(room) / GROWTH_BETWEEN_REVIEWS).next_power_of_two();
        if after <= room || (stride > 1 && before / stride == after / stride) {
            return;
        }
        let ranked = overflowing(present, mind, room);
        let Some(forgotten) = ranked.get(room..) else { return };
        if let Some(omissions) = self.omissions.as_mut().filter(|traced| traced.agent == agent) {
            for lost in forgotten.iter().rev().filter(|lost| lost.importance.tier > Tier::Expected)
            {
                let Belief { about, known, .. } = mind.beliefs.all()[lost.position].clone();
                omissions.note(Omission::Forgotten { about, value: known.value, room }, now);
            }
        }
        let mut is_kept = vec![true; mind.beliefs.all().len()];
        forgotten.iter().for_each(|lost| is_kept[lost.position] = false);
        mind.beliefs.retain(|position, _| is_kept[position]);
    }
}
