//! Passes memories of deeds from one agent to another, who may believe them or not.

use std::sync::Arc;

use super::operation::{BoundNorm, Operation, Pending};
use super::remembering::{draft_deed, stir, store};
use crate::logic::{Bindings, Deed, Lie, Provenance, Recollection};
use crate::model::*;
use crate::sim::deliberation::{Account, account_of, best_news, impression, mistaken_doer};
use crate::sim::mind::Stirring;
use crate::sim::parts::{Footing, RecordKind, Retelling};
use crate::sim::sensing::{Witness, is_answerable_for_lies};
use crate::sim::town::Town;

/// Who tells whom, and in which happening.
#[derive(Clone, Copy)]
pub struct Exchange {
    /// With none, the listener finds out for itself.
    pub teller: Option<EntityId>,
    pub listener: EntityId,
    pub cause: Option<u64>,
    /// The story is to give the teller's words.
    pub is_quoted: bool,
}

/// Tells the deeds that an action or a mishap tells. `audience` has its witnesses.
pub fn tell_deeds(
    town: &mut Town,
    id: ActionId,
    args: &[Value],
    audience: &[Witness],
    cause: u64,
    pending: &mut Pending,
) {
    let model = town.model.clone();
    for telling in model[id].tells.iter().filter(|telling| telling.is_of_deeds()) {
        let (teller, listeners) = town.senses().parties_to(telling, id, args, audience);
        let mut listeners: Vec<EntityId> =
            listeners.iter().map(|listener| listener.agent).collect();
        listeners.sort_by_key(|&listener| model[id].role_of(listener, args).is_none());
        let (accounts, is_quoted) = match &telling.message {
            Message::Deed(name, things, claiming) => {
                let pattern =
                    town.present().truth().deed_pattern(things, &mut Bindings::from_slice(args));
                // An author's own line can say what is stated, but not what is remembered.
                let is_quoted = *claiming == Claiming::AsRemembered
                    || (teller.is_some() && !model[id].is_spoken());
                (claimed(town, teller, &listeners, (*name, &pattern), *claiming, cause), is_quoted)
            }
            _ => {
                // The rest only overhear what is picked for the partners.
                let partners = listeners
                    .iter()
                    .filter(|&&listener| model[id].role_of(listener, args).is_some())
                    .count();
                let addressed = if partners > 0 { &listeners[..partners] } else { &listeners[..] };
                let news = teller.and_then(|teller| best_news(&town.view(), teller, addressed));
                (
                    news.map(|news| garbled(town, teller, addressed, news)).into_iter().collect(),
                    true,
                )
            }
        };
        for account in accounts {
            let mut lies = Vec::new();
            let liar =
                teller.filter(|&teller| telling.may_be_a_lie && is_made_up(town, teller, &account));
            for (position, &listener) in listeners.iter().enumerate() {
                let exchange = Exchange {
                    teller,
                    listener,
                    cause: Some(cause),
                    is_quoted: is_quoted && position == 0,
                };
                tell(town, exchange, &account, pending);
                if let Some(liar) = liar {
                    let lie = Lie::Deed(account.deed.name, account.deed.args.clone());
                    lies.push(town.senses().record_lie(
                        [liar, listener],
                        lie,
                        Some(cause),
                        position == 0,
                    ));
                }
            }
            super::lying::judge(town, lies, pending);
        }
    }
}

/// Whether an account is a lie that its teller is to answer for.
pub fn is_made_up(town: &Town, teller: EntityId, Account { deed, footing, .. }: &Account) -> bool {
    let pattern: Vec<_> = deed.args.iter().copied().map(Some).collect();
    *footing != Footing::Denial
        && is_answerable_for_lies(town.present(), teller)
        && !town.present().truth().recalls(teller, deed.name, &pattern)
}

/// What is said in stating, denying or recalling a deed. To state one that the teller does not
/// remember is to make it up.
pub fn claimed(
    town: &mut Town,
    teller: Option<EntityId>,
    listeners: &[EntityId],
    (name, pattern): (DeedName, &[Option<Value>]),
    claiming: Claiming,
    cause: u64,
) -> Vec<Account> {
    let (present, now) = (town.present(), town.now);
    let fitting =
        |agent| present.world.memories(agent, now).filter(|memory| memory.deed.fits(name, pattern));
    if claiming == Claiming::NotDone {
        let mut denied: Vec<Account> = Vec::new();
        for memory in listeners
            .iter()
            .flat_map(|&listener| fitting(listener))
            .filter(|memory| memory.is_believed())
        {
            if !denied.iter().any(|account| account.deed.is_alike(&memory.deed)) {
                denied.push(Account {
                    deed: memory.deed.clone(),
                    footing: Footing::Denial,
                    source: None,
                    is_muddled: false,
                });
            }
        }
        return denied;
    }
    // Evidence is of what the doer knows it did.
    let knower = teller.or_else(|| pattern.first().copied()??.entity());
    let held = knower
        .into_iter()
        .flat_map(fitting)
        .filter(|memory| memory.is_believed() || memory.provenance == Provenance::Invented);
    if let Some((memory, knower)) =
        held.max_by_key(|memory| (memory.deed.time, memory.cause)).zip(knower)
    {
        let is_told = memory.is_believed() || claiming == Claiming::Done;
        return is_told.then(|| account_of(knower, memory)).into_iter().collect();
    }
    let args: Option<Values> = pattern.iter().copied().collect();
    let is_sound = |args: &Values| {
        !matches!(name, DeedName::Tag(_))
            && present.truth().fits(present.model.deed_signature(name), args)
    };
    let Some(args) = args.filter(is_sound).filter(|_| claiming == Claiming::Done) else {
        return Vec::new();
    };
    let mut deed = Deed { is_true: false, place: None, ..draft_deed(present, name, &args, cause) };
    // To lay a known deed at another's door is to give another account of that one.
    let is_same_but_for_doer =
        |memory: &&Recollection| memory.deed.name == name && memory.deed.args[1..] == args[1..];
    if let Some(real) = teller
        .into_iter()
        .flat_map(|teller| present.world.memories(teller, now))
        .filter(is_same_but_for_doer)
        .last()
    {
        (deed.happening, deed.time, deed.place) =
            (real.deed.happening, real.deed.time, real.deed.place);
    }
    let deed = Arc::new(deed);
    if let Some(liar) = teller
        && let Some(memory) = impression(present, liar, &deed, Provenance::Invented, cause)
    {
        store(town, liar, Recollection { certainty: 0, ..memory });
    }
    vec![Account { deed, footing: Footing::Fact, source: None, is_muddled: false }]
}

/// Hearsay may be laid at the wrong door, and then its teller has it wrong from now on.
fn garbled(
    town: &mut Town,
    teller: Option<EntityId>,
    listeners: &[EntityId],
    account: Account,
) -> Account {
    let Some(teller) = teller.filter(|_| account.footing == Footing::Hearsay) else {
        return account;
    };
    let is_from_its_doer = |memory: &Recollection| {
        memory.deed == account.deed && memory.provenance.teller() == memory.deed.doer()
    };
    if town.world.memories(teller, town.now).any(is_from_its_doer) {
        return account;
    }
    let Some(mistaken) = mistaken_doer(&town.view(), teller, listeners, &account.deed) else {
        return account;
    };
    let deed = Arc::new(account.deed.blamed_on(mistaken));
    let old =
        town.world.memories(teller, town.now).find(|memory| memory.deed == account.deed).cloned();
    if let Some(old) = old {
        town.world.forget_deeds(teller, |memory| memory.deed == account.deed);
        store(town, teller, Recollection { deed: deed.clone(), ..old });
    }
    Account { deed, is_muddled: true, ..account }
}

/// What a listener makes of an account.
struct Verdict {
    /// `None` if it leaves the listener's memory of that as it was.
    certainty: Option<u8>,
    is_believed: bool,
    /// What it stops believing.
    overturned: Vec<Recollection>,
}

fn weigh(town: &Town, Exchange { teller, listener, .. }: Exchange, account: &Account) -> Verdict {
    let (present, deed) = (town.present(), &*account.deed);
    let credence = teller
        .filter(|&teller| teller != listener)
        .map_or(Recollection::CERTAIN, |teller| present.credence(listener, teller));
    let memories = || present.world.memories(listener, town.now);
    let held =
        memories().find(|memory| memory.deed.is_alike(deed) && memory.deed.time >= deed.time);
    // Whoever was there outweighs hearsay, if they are believed at all.
    let was_there = matches!(account.footing, Footing::Fact | Footing::Seen | Footing::Correction);
    let prevails = |memory: &Recollection| {
        memory.provenance.is_hearsay()
            && credence >= Recollection::CREDIBLE
            && (was_there || credence >= memory.certainty || memory.provenance.teller() == teller)
    };
    if account.footing == Footing::Denial {
        let overturned: Vec<_> =
            held.filter(|held| held.is_believed() && prevails(held)).cloned().into_iter().collect();
        return Verdict {
            certainty: None,
            is_believed: !overturned.is_empty() || held.is_none_or(|held| !held.is_believed()),
            overturned,
        };
    }
    let is_rival = |memory: &&Recollection| {
        memory.is_believed()
            && (memory.deed.happening, memory.deed.name) == (deed.happening, deed.name)
            && !memory.deed.is_alike(deed)
    };
    let rivals: Vec<_> = memories().filter(is_rival).cloned().collect();
    let knows_better = (!deed.is_true && deed.doer() == Some(listener))
        || rivals.iter().any(|rival| !rival.provenance.is_hearsay());
    let certainty = match held {
        Some(held) if !held.provenance.is_hearsay() => None,
        Some(held) if teller.is_some() && held.provenance.teller() == teller => None,
        _ if knows_better => held.is_none().then_some(0),
        _ if !rivals.iter().all(prevails) => {
            held.is_none().then_some(credence.clamp(1, Recollection::CREDIBLE - 1))
        }
        // A witness who is believed over a denial counts twice, so the next one does not undo it.
        Some(held) if held.certainty == 0 => (was_there && credence >= Recollection::CREDIBLE)
            .then(|| Recollection::corroborated(credence, credence)),
        Some(held) => Some(Recollection::corroborated(held.certainty, credence)),
        // Only what is known to be false has no certainty at all.
        None => Some(credence.max(1)),
    };
    let is_believed = certainty.or(held.map(|held| held.certainty)) >= Some(Recollection::CREDIBLE);
    Verdict { certainty, is_believed, overturned: if is_believed { rivals } else { Vec::new() } }
}

pub fn tell(town: &mut Town, exchange: Exchange, account: &Account, pending: &mut Pending) {
    let Exchange { teller, listener, cause, is_quoted } = exchange;
    let Account { deed, footing, source, is_muddled } = account.clone();
    if town.minds.get(listener).is_none() {
        return;
    }
    let Verdict { certainty, is_believed, overturned } = weigh(town, exchange, account);
    let is_known =
        |memory: &&Recollection| memory.deed.is_alike(&deed) && memory.deed.time >= deed.time;
    let held = town.world.memories(listener, town.now).find(is_known).cloned();
    if !is_quoted
        && certainty.is_none()
        && overturned.is_empty()
        && held.is_some()
        && footing != Footing::Denial
    {
        return;
    }
    let has_done_it = |doer| {
        let mut memories = town.world.memories(doer, town.now);
        memories.any(|memory| memory.deed.is_true && memory.deed.is_alike(&deed))
    };
    let kind = RecordKind::Retold(Box::new(Retelling {
        is_true: deed.is_true || deed.doer().is_some_and(has_done_it),
        deed: deed.clone(),
        footing,
        is_quoted,
        is_believed,
        is_muddled,
    }));
    let told = town.recorder().record(
        teller,
        Some(listener),
        kind,
        &deed.args,
        cause.into_iter().chain(source),
    );

    let provenance =
        teller.filter(|&teller| teller != listener).map_or(Provenance::Found, Provenance::Told);
    for memory in overturned {
        let (deed, other) = (memory.deed.clone(), memory.provenance.teller());
        store(town, listener, Recollection { certainty: 0, provenance, cause: told, ..memory });
        stir(
            town,
            listener,
            Stirring { stir: Stir::Unlearning, deed, other, cause: told },
            pending,
        );
    }

    let Some((certainty, memory)) =
        certainty.zip(impression(town.present(), listener, &deed, provenance, told))
    else {
        return;
    };
    if let Some(held) = held.as_ref().filter(|held| held.is_believed() == is_believed) {
        // The first teller stays the source, and nothing new follows.
        let memory = Recollection { certainty, ..held.clone() };
        town.world.add_recollection(listener, memory, town.now);
        return;
    }
    store(town, listener, Recollection { certainty, ..memory });
    if is_believed {
        judge_later(town, listener, &deed, told, pending);
    }
    let kind = if is_believed { Stir::Learning } else { Stir::Doubting };
    stir(
        town,
        listener,
        Stirring { stir: kind, deed, other: provenance.teller(), cause: told },
        pending,
    );
}

/// Someone who has only now learnt of a deed judges it by the norms that say so.
fn judge_later(town: &Town, hearer: EntityId, deed: &Deed, cause: u64, pending: &mut Pending) {
    let broken = match deed.name {
        DeedName::Breach(norm) => vec![(norm, deed.args.clone())],
        DeedName::Action(action) => {
            let binding = town.present().binding_norms(action, &deed.args).into_iter();
            binding
                .filter(|&(norm, ..)| town.model[norm].timing == Timing::Never)
                .map(|(norm, _, bound)| (norm, bound))
                .collect()
        }
        DeedName::Tag(_) => Vec::new(),
    };
    for (norm, bound) in broken {
        if town.model[norm].is_judged_later
            && bound[0] != hearer.into()
            && town.present().truth().fits(&town.model[norm].signature, &bound)
        {
            pending.then(Operation::Offend {
                witness: hearer,
                breach: Box::new(BoundNorm { norm, bound, cause }),
            });
        }
    }
}
