//! Which of its memories an agent would pass on, and whom it might mistake for a deed's doer.

use std::sync::Arc;

use smallvec::SmallVec;

use super::View;
use crate::base::{DAY, Millis, Number, draw_lot};
use crate::logic::{Bindings, Deed, Facts, GO_ON, Provenance, Recollection};
use crate::model::*;
use crate::sim::parts::Footing;
use crate::sim::present::Present;
use crate::sim::world::is_same_matter;

/// However memorable a deed is, after this long it is no longer news.
const LONGEST_NEWS: Millis = 10 * DAY;
/// What is less memorable than this is not worth telling.
const LEAST_NEWS: Number = Number::whole(30);
/// A deed is overtaken by a later one that is no more than this much less memorable.
const NEARLY_AS_MEMORABLE: Number = Number::whole(10);
const USUAL_MISREMEMBERING: Number = Number::whole(3);

/// A deed as a teller offers it.
#[derive(Clone)]
pub struct Account {
    pub deed: Arc<Deed>,
    pub footing: Footing,
    /// The happening in which the teller came by it.
    pub source: Option<u64>,
    /// The teller has only now got the doer wrong.
    pub is_muddled: bool,
}

pub fn account_of(teller: EntityId, memory: &Recollection) -> Account {
    let footing = match memory.provenance {
        Provenance::Told(_) | Provenance::Heard => Footing::Hearsay,
        Provenance::Saw if !memory.deed.args.contains(&teller.into()) => Footing::Seen,
        Provenance::Saw | Provenance::Did | Provenance::Found | Provenance::Invented => {
            Footing::Fact
        }
    };
    Account { deed: memory.deed.clone(), footing, source: Some(memory.cause), is_muddled: false }
}

/// The memory that an agent would have of a deed. `None` if it would not keep one.
pub fn impression(
    present: Present,
    agent: EntityId,
    deed: &Arc<Deed>,
    provenance: Provenance,
    cause: u64,
) -> Option<Recollection> {
    let bindings = &mut deed.args.iter().copied().chain([agent.into()]).collect();
    let weight =
        present.truth().number(present.model.remembrance(deed.name)?.weight.as_ref()?, bindings)?;
    let weight = weight.min(Number::whole(100));
    let expires = deed.time + Recollection::lifetime(weight);
    let memory = Recollection {
        deed: deed.clone(),
        provenance,
        certainty: Recollection::CERTAIN,
        weight,
        expires,
        cause,
    };
    (memory.strength(present.now) > 0).then_some(memory)
}

/// What one memory would give one listener, if anything.
fn offer(
    view: &View,
    teller: EntityId,
    memory: &Recollection,
    listener: EntityId,
) -> Option<Footing> {
    let (deed, now) = (&*memory.deed, view.now);
    let mut theirs = view
        .world
        .memories(listener, now)
        .filter(|theirs| is_same_matter(&theirs.deed, deed) && theirs.deed.time >= deed.time);
    // Someone who would not be heeded does not try.
    let is_shakable =
        |theirs: &Recollection| theirs.is_believed() && theirs.provenance.is_hearsay();
    let credence = || view.present().credence(listener, teller);
    if memory.certainty == 0 {
        let is_heeded = |theirs: &Recollection| {
            credence() >= theirs.certainty
                || (theirs.provenance.teller() == Some(teller)
                    && credence() >= Recollection::CREDIBLE)
        };
        return theirs
            .any(|theirs| theirs.deed.is_alike(deed) && is_shakable(theirs) && is_heeded(theirs))
            .then_some(Footing::Denial);
    }
    let is_news = memory.weight >= LEAST_NEWS
        && now - deed.time < LONGEST_NEWS.min((memory.expires - deed.time) / 2);
    let is_in_it = deed.args.contains(&listener.into());
    let can_correct = || !memory.provenance.is_hearsay() && credence() >= Recollection::CREDIBLE;
    let as_news = |is_worth_it: bool| is_worth_it.then(|| account_of(teller, memory).footing);
    let theirs: SmallVec<[&Recollection; 2]> = theirs.collect();
    match theirs[..] {
        [] => {
            // Nobody is told of their own affairs, unless they are being wrongly talked about.
            let is_maligned = !deed.is_true && deed.doer() == Some(listener);
            let would_keep = || {
                let told = Provenance::Told(teller);
                impression(view.present(), listener, &memory.deed, told, memory.cause)
                    .is_some_and(|kept| view.world.would_keep(listener, kept.strength(now), now))
            };
            as_news(is_news && (!is_in_it || is_maligned) && would_keep())
        }
        [doubted] if doubted.deed.is_alike(deed) && !doubted.is_believed() => {
            let is_open_to_it = !is_in_it
                && doubted.provenance.is_hearsay()
                && doubted.provenance.teller() != Some(teller);
            let together = || Recollection::corroborated(doubted.certainty, credence());
            match doubted.certainty {
                0 => (is_open_to_it && can_correct()).then_some(Footing::Correction),
                _ => as_news(is_news && is_open_to_it && together() >= Recollection::CREDIBLE),
            }
        }
        _ => {
            let is_wrong =
                |theirs: &&Recollection| !theirs.deed.is_alike(deed) && is_shakable(theirs);
            (theirs.iter().all(is_wrong) && can_correct()).then_some(Footing::Correction)
        }
    }
}

/// Whoever knows how a quarrel ended does not bring its beginning as news.
fn is_overtaken(view: &View, teller: EntityId, memory: &Recollection) -> bool {
    let deed = &memory.deed;
    let within = |some: &[Value], all: &[Value]| some.iter().all(|arg| all.contains(arg));
    deed.args.len() > 1
        && view.world.memories(teller, view.now).any(|later| {
            later.deed.time > deed.time
                && later.is_believed()
                && later.weight.0 + NEARLY_AS_MEMORABLE.0 >= memory.weight.0
                && later.weight >= LEAST_NEWS
                && within(&later.deed.args, &deed.args)
                && within(&deed.args, &later.deed.args)
        })
}

/// What puts a listener right comes first, and then the liveliest news. Nobody tells of their own
/// deeds, or of what they doubt.
pub fn best_news(view: &View, teller: EntityId, listeners: &[EntityId]) -> Option<Account> {
    let is_tellable = |memory: &&Recollection| match memory.provenance {
        Provenance::Did | Provenance::Invented => false,
        Provenance::Saw | Provenance::Found | Provenance::Told(_) | Provenance::Heard => {
            (memory.is_believed() && memory.deed.doer() != Some(teller)) || memory.certainty == 0
        }
    };
    let offers = view.world.memories(teller, view.now).filter(is_tellable).filter_map(|memory| {
        let footing = listeners
            .iter()
            .filter(|&&listener| listener != teller)
            .find_map(|&listener| offer(view, teller, memory, listener))?;
        let puts_right = matches!(footing, Footing::Denial | Footing::Correction);
        if !puts_right && is_overtaken(view, teller, memory) {
            return None;
        }
        let liveliness = i128::from(memory.strength(view.now)) * i128::from(DAY)
            / i128::from(2 * DAY + (view.now - memory.deed.time).max(0));
        let things = memory
            .deed
            .args
            .iter()
            .filter_map(|arg| arg.entity())
            .map(|thing| view.world.lot(thing));
        Some(((puts_right, liveliness, draw_lot(things)), memory, footing))
    });
    view.faults.count_looks(view.world.recollections(teller).len());
    let (_, memory, footing) = offers.max_by_key(|&(rank, ..)| rank)?;
    Some(Account { footing, ..account_of(teller, memory) })
}

/// If the dice say that a teller gets a deed's doer wrong: the one most like the doer, of those
/// whom the teller remembers anything of or has a tie to.
pub fn mistaken_doer(
    view: &View,
    teller: EntityId,
    listeners: &[EntityId],
    deed: &Deed,
) -> Option<EntityId> {
    let (model, truth, doer) = (view.model, view.truth(), deed.doer()?);
    // With nothing else to know it by, it would be another deed and not another account of this one.
    if deed.args.len() < 2 {
        return None;
    }
    let given = model[teller.kind()].misremembers.as_ref();
    let percent = given.map_or(Some(USUAL_MISREMEMBERING), |percent| {
        truth.number(percent, &mut Bindings::from_slice(&[teller.into()]))
    });
    let mut dice = view.dice(Some(teller), "misremember");
    if !model.is_agent(doer) || dice.fraction().times(Number::whole(100)) >= percent {
        return None;
    }
    let remembered = view.world.memories(teller, view.now).flat_map(|memory| {
        memory.deed.args.iter().copied().chain([memory.provenance.teller().into()])
    });
    let mut known: Vec<Value> = remembered.collect();
    for relation in (0..model.relations.len())
        .map(RelationId::new)
        .filter(|&relation| model[relation].tie.is_some())
    {
        let _ = view.world.each_tuple(relation, Some((0, teller.into())), &mut |ends| {
            known.push(ends[1]);
            GO_ON
        });
    }
    let could_be = |&other: &EntityId| {
        let stands_in = |(name, args): (DeedName, &[Value])| {
            let parameters = &model.deed_signature(name).parameters;
            args.iter()
                .zip(parameters)
                .all(|(&arg, wanted)| arg != doer.into() || model.is_a(other.kind(), wanted.kind))
        };
        other != teller
            && !listeners.contains(&other)
            && model.is_agent(other)
            && view.world.exists(other)
            && deed
                .readings()
                .all(|reading| !reading.1.contains(&other.into()) && stands_in(reading))
    };
    let salt = dice.below(u64::MAX);
    let likeness = |&other: &EntityId| {
        let layers = model.layers.iter().filter(|layer| {
            truth.annotation(other, layer.attribute) == truth.annotation(doer, layer.attribute)
        });
        (layers.count(), draw_lot([salt, view.world.lot(other)]))
    };
    known.into_iter().filter_map(Value::entity).filter(could_be).max_by_key(likeness)
}
