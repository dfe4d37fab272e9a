//! Effects are first resolved against the state as it is, and then committed all at once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evaluate::climb;
use super::searching::RUNAWAY_HINT;
use super::{Bindings, Evaluator, Facts, FaultLog, GO_ON, STOP, Tuple, Unbound};
use crate::base::{Dice, Number, Span, Time, draw_lot};
use crate::model::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Set {
        entity: EntityId,
        attribute: AttributeId,
        value: Value,
    },
    Add {
        entity: EntityId,
        attribute: AttributeId,
        amount: Number,
    },
    Relate {
        relation: RelationId,
        args: Tuple,
        holds: bool,
    },
    /// With `is_sum`, the amount is added, and otherwise it is the new value.
    Tie {
        relation: RelationId,
        ends: [EntityId; 2],
        amount: Number,
        is_sum: bool,
    },
    Afford {
        entity: EntityId,
        affordance: AffordanceId,
        holds: bool,
    },
    Create {
        kind: KindId,
        count: u32,
        settings: Vec<(AttributeId, Value)>,
    },
    Remove(EntityId),
}

pub type Updates = SmallVec<[Update; 4]>;

/// An effect that cannot take place in the state at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub span: Span,
    pub why: &'static str,
}

/// A state that effects can change. It stores what it is given; [`commit`] holds the rules.
pub trait Store: Facts {
    /// A thing whose attributes are all nothing.
    fn add(&mut self, kind: KindId) -> EntityId;
    fn set(&mut self, entity: EntityId, attribute: AttributeId, value: Value, now: Time);
    fn set_drift(&mut self, entity: EntityId, attribute: AttributeId, per_day: Number, now: Time);
    fn relate(&mut self, relation: RelationId, args: &[Value], holds: bool);
    fn set_tie(&mut self, relation: RelationId, ends: [EntityId; 2], value: Number, now: Time);
    fn afford(&mut self, entity: EntityId, affordance: AffordanceId, holds: bool);
    /// Also clears every reference to it and every relation that it is in.
    fn remove(&mut self, entity: EntityId, now: Time);
}

const NO_SUBJECT: &str = "the thing that it changes is nothing, or is gone";
const NO_VALUE: &str =
    "its value cannot be worked out: it reads nothing, divides by zero or overflows";
const INSIDE_ITSELF: &str = "it would put a thing inside itself";
const FIXED: &str = "it would move or remove a place or a way";

impl Evaluator<'_> {
    pub fn resolve(&self, effects: &[Effect], bindings: &mut Bindings) -> Result<Updates, Fault> {
        let mut updates = Updates::new();
        self.resolve_into(effects, bindings, &mut updates).map(|()| updates)
    }

    /// Adds to the caller's list, which spares a planner from copying one for each action.
    pub fn resolve_into(
        &self,
        effects: &[Effect],
        bindings: &mut Bindings,
        updates: &mut Updates,
    ) -> Result<(), Fault> {
        for effect in effects {
            if effect.is_certain() {
                let update = self.update(&effect.change, bindings);
                updates.push(update.map_err(|why| Fault { span: effect.span, why })?);
                continue;
            }
            self.searching_for(effect.span, |search| {
                search.resolve_each(effect, bindings, updates)
            })
            .map_err(|why| Fault { span: effect.span, why })?;
        }
        match effects.last().filter(|_| updates.len() > 1 && self.moves_form_a_cycle(updates)) {
            Some(last) => Err(Fault { span: last.span, why: INSIDE_ITSELF }),
            None => Ok(()),
        }
    }

    /// For an effect with an `if` or a `for every`.
    fn resolve_each(
        &self,
        effect: &Effect,
        bindings: &mut Bindings,
        updates: &mut Updates,
    ) -> Result<(), &'static str> {
        let parts: SmallVec<[&Expr; 4]> =
            effect.condition.iter().flat_map(Expr::conjuncts).collect();
        let open: SmallVec<[Unbound; 2]> =
            effect.for_every.iter().map(|binder| (binder.slot, binder.kind)).collect();
        let may_clash = match (&effect.change, &open[..]) {
            (Change::Set { .. }, []) => false,
            (Change::Set { subject, .. }, [(only, _)]) => subject.slot() != Some(*only),
            _ => true,
        };
        // By thing: the lot of the match that has set its attribute, and that update's position.
        let mut setters: FxHashMap<EntityId, (u64, usize)> = FxHashMap::default();
        let mut outcome = Ok(());
        let _ = self.each_match(&parts, &open, bindings, &mut { usize::MAX }, &mut |bindings| {
            let mut changes = 1;
            match self.update(&effect.change, bindings) {
                Err(why) => outcome = Err(why),
                Ok(update @ Update::Set { entity, .. }) if may_clash => {
                    let things = open.iter().filter_map(|&(slot, _)| bindings[slot].entity());
                    let lot = draw_lot(things.chain([entity]).map(|thing| self.facts.lot(thing)));
                    let (best, position) = setters.entry(entity).or_insert((lot, updates.len()));
                    if *position == updates.len() {
                        updates.push(update);
                    } else if lot < *best {
                        (*best, updates[*position]) = (lot, update);
                    }
                }
                Ok(update) => {
                    if let Update::Create { count, .. } = update {
                        changes = count.into();
                    }
                    updates.push(update);
                }
            }
            let may_go_on = open.is_empty() || self.may_change(changes);
            if may_go_on && outcome.is_ok() { GO_ON } else { STOP }
        });
        if self.has_run_away() { Err(RUNAWAY_HINT) } else { outcome }
    }

    /// Whether moves that are each sound would together put a thing inside itself.
    fn moves_form_a_cycle(&self, updates: &[Update]) -> bool {
        let holder = self.model.core.holder;
        let moves = updates.iter().filter_map(|update| match *update {
            Update::Set { entity, attribute, value } if attribute == holder => {
                Some((entity, value))
            }
            _ => None,
        });
        if moves.clone().nth(1).is_none() {
            return false;
        }
        let moves: FxHashMap<EntityId, Value> = moves.collect();
        let outer = |inner: EntityId| {
            let moved = moves.get(&inner).copied();
            moved.unwrap_or_else(|| self.facts.value(inner, holder, self.now)).entity()
        };
        let is_inside_itself = |&moved: &EntityId| {
            outer(moved).is_some_and(|first| climb(first, outer).any(|around| around == moved))
        };
        moves.keys().any(is_inside_itself)
    }

    #[inline(always)]
    fn subject(
        &self,
        expr: &Expr,
        kind: KindId,
        b: &mut Bindings,
    ) -> Result<EntityId, &'static str> {
        let fits =
            |&entity: &EntityId| self.model.is_a(entity.kind(), kind) && self.facts.exists(entity);
        self.entity(expr, b).filter(fits).ok_or(NO_SUBJECT)
    }

    #[inline(always)]
    fn setting(
        &self,
        attribute: AttributeId,
        expr: &Expr,
        b: &mut Bindings,
    ) -> Result<Value, &'static str> {
        let value = self.value(expr, b);
        match self.model[attribute].ty {
            Type::Thing(kind) if value != Value::NOTHING => {
                self.subject(expr, kind, b).map(Value::from)
            }
            _ if value == Value::NOTHING && !self.model[attribute].optional => Err(NO_VALUE),
            _ => Ok(value),
        }
    }

    #[inline(always)]
    fn update(&self, change: &Change, b: &mut Bindings) -> Result<Update, &'static str> {
        let (model, core) = (self.model, self.model.core);
        Ok(match *change {
            Change::Set { ref subject, attribute, ref value } => {
                let entity = self.subject(subject, model[attribute].owner, b)?;
                let value = self.setting(attribute, value, b)?;
                if attribute == core.holder {
                    if model.is_fixed(entity.kind()) {
                        return Err(FIXED);
                    }
                    if value
                        .entity()
                        .is_some_and(|holder| self.outwards(holder).any(|e| e == entity))
                    {
                        return Err(INSIDE_ITSELF);
                    }
                }
                Update::Set { entity, attribute, value }
            }
            Change::Add { ref subject, attribute, ref amount, rises } => {
                let entity = self.subject(subject, model[attribute].owner, b)?;
                let amount = self.number(amount, b).ok_or(NO_VALUE)?;
                let amount = if rises { amount } else { Number(-amount.0) };
                self.attribute(entity, attribute)
                    .number()
                    .and_then(|old| old.plus(amount))
                    .ok_or(NO_VALUE)?;
                Update::Add { entity, attribute, amount }
            }
            Change::Relate { relation, ref args, holds } => {
                let parameters = &model[relation].signature.parameters;
                let args = args
                    .iter()
                    .zip(parameters)
                    .map(|(arg, p)| self.subject(arg, p.kind, b).map(Value::from));
                Update::Relate { relation, args: args.collect::<Result<_, _>>()?, holds }
            }
            Change::Tie { relation, ref ends, ref amount, operator } => {
                let mut end = |end: usize| {
                    self.subject(&ends[end], model[relation].signature.parameters[end].kind, b)
                };
                let (ends, amount) = ([end(0)?, end(1)?], self.number(amount, b).ok_or(NO_VALUE)?);
                let amount =
                    if operator == Some(Operator::Subtract) { Number(-amount.0) } else { amount };
                Update::Tie { relation, ends, amount, is_sum: operator.is_some() }
            }
            Change::Afford { ref subject, affordance, holds } => {
                Update::Afford { entity: self.subject(subject, core.thing, b)?, affordance, holds }
            }
            Change::Create { kind, count, ref settings } => {
                let settings =
                    settings.iter().map(|(id, value)| Ok((*id, self.setting(*id, value, b)?)));
                Update::Create { kind, count, settings: settings.collect::<Result<_, &str>>()? }
            }
            Change::Remove(ref subject) => match self.subject(subject, core.thing, b)? {
                entity if model.is_fixed(entity.kind()) => return Err(FIXED),
                entity => Update::Remove(entity),
            },
        })
    }
}

/// The phase in which amounts rise and fall.
const SUMS: u8 = 2;

impl Update {
    /// Updates are committed phase by phase, so that the order of an action's lines does not matter.
    fn phase(&self) -> u8 {
        match self {
            Update::Relate { holds: false, .. } | Update::Afford { holds: false, .. } => 0,
            Update::Add { .. } | Update::Tie { .. } => SUMS,
            Update::Remove(_) => 3,
            Update::Set { .. }
            | Update::Relate { holds: true, .. }
            | Update::Afford { holds: true, .. }
            | Update::Create { .. } => 1,
        }
    }
}

/// Applies updates as one change, and gives the things that they created.
pub fn commit(
    model: &Model,
    store: &mut impl Store,
    updates: &[Update],
    now: Time,
    mut dice: Option<&mut Dice>,
    faults: &FaultLog,
) -> Vec<EntityId> {
    let mut created = Vec::new();
    faults.count_looks(updates.len());
    let phases = updates.iter().fold(0u8, |phases, update| phases | 1 << update.phase());
    for phase in (0..4).filter(|phase| phases & 1 << phase != 0) {
        if phase == SUMS {
            add_up(model, store, updates, now, faults);
            if updates.iter().any(|update| matches!(update, Update::Tie { .. })) {
                change_ties(model, store, updates, now);
            }
            continue;
        }
        for update in updates.iter().filter(|update| update.phase() == phase) {
            match *update {
                Update::Set { entity, attribute, value } => {
                    assign(model, store, entity, attribute, value, now, faults)
                }
                Update::Relate { relation, ref args, holds } => {
                    store.relate(relation, args, holds);
                    if model[relation].mutual {
                        store.relate(relation, &[args[1], args[0]], holds);
                    }
                }
                Update::Afford { entity, affordance, holds } => {
                    store.afford(entity, affordance, holds)
                }
                Update::Create { kind, count, ref settings } => {
                    for _ in 0..count {
                        let entity = store.add(kind);
                        create(model, store, entity, settings, now, dice.as_deref_mut(), faults);
                        created.push(entity);
                    }
                }
                Update::Remove(entity) if store.exists(entity) => remove(model, store, entity, now),
                Update::Remove(_) | Update::Add { .. } | Update::Tie { .. } => {}
            }
        }
    }
    created
}

/// Rises and falls are summed first, so that a limit clips only their net.
#[inline]
fn add_up(model: &Model, store: &mut impl Store, updates: &[Update], now: Time, faults: &FaultLog) {
    let mut amounts: SmallVec<[((EntityId, AttributeId), Number); 4]> = SmallVec::new();
    for update in updates {
        if let Update::Add { entity, attribute, amount } = *update {
            amounts.push(((entity, attribute), amount));
        }
    }
    amounts.sort_unstable_by_key(|&(fact, _)| fact);
    for of_one_fact in amounts.chunk_by(|(one, _), (other, _)| one == other) {
        let ((entity, attribute), _) = of_one_fact[0];
        let net: i128 = of_one_fact.iter().map(|(_, amount)| i128::from(amount.0)).sum();
        let sum = i128::from(store.value(entity, attribute, now).0) + net;
        let sum = sum.clamp(Number::MIN.0.into(), Number::MAX.0.into()) as i64;
        assign(model, store, entity, attribute, Value(sum), now, faults);
    }
}

/// As for attributes, a tie is first set, and then has the net of its rises and falls added.
fn change_ties(model: &Model, store: &mut impl Store, updates: &[Update], now: Time) {
    let mut changes: SmallVec<[_; 4]> = SmallVec::new();
    for update in updates {
        if let Update::Tie { relation, ends: [holder, other], amount, is_sum } = *update {
            let mirrored = (model[relation].mutual && holder != other).then_some([other, holder]);
            changes.extend(
                [[holder, other]]
                    .into_iter()
                    .chain(mirrored)
                    .map(|ends| ((relation, ends), is_sum, amount)),
            );
        }
    }
    changes.sort_unstable();
    let mut values: SmallVec<[_; 4]> = SmallVec::new();
    for of_one_tie in changes.chunk_by(|one, other| one.0 == other.0) {
        let (relation, ends) = of_one_tie[0].0;
        let old = Evaluator::new(model, store, now).tie(relation, ends[0], ends[1]);
        let Some((tie, old)) = model[relation].tie.zip(old) else { continue };
        let new = of_one_tie.iter().fold(old, |value, &(_, is_sum, amount)| match is_sum {
            true => Number(value.0.saturating_add(amount.0)),
            false => amount,
        });
        values.push((tie.strength(new), store.lot(ends[1]), relation, ends, tie.clamp(new)));
    }
    // If there is no room for all, the strongest are set last, and stay.
    values.sort_unstable();
    values
        .into_iter()
        .for_each(|(_, _, relation, ends, value)| store.set_tie(relation, ends, value, now));
}

/// Gives a new thing its settings, its kind's starting values for the rest, and its drifts.
pub fn create(
    model: &Model,
    store: &mut impl Store,
    entity: EntityId,
    settings: &[(AttributeId, Value)],
    now: Time,
    mut dice: Option<&mut Dice>,
    faults: &FaultLog,
) {
    for &(attribute, value) in settings {
        store.set(entity, attribute, model[attribute].clamp(value), now);
    }
    let bindings = &mut Bindings::from_slice(&[entity.into()]);
    for Start { attribute, value } in &model[entity.kind()].starts {
        if settings.iter().all(|setting| setting.0 != *attribute) {
            let value = Evaluator::new(model, store, now).reporting_to(faults).draw(
                value,
                bindings,
                dice.as_deref_mut(),
            );
            store.set(entity, *attribute, model[*attribute].clamp(value), now);
        }
    }
    steer(model, store, entity, now, faults);
}

#[inline(always)]
fn assign(
    model: &Model,
    store: &mut impl Store,
    entity: EntityId,
    attribute: AttributeId,
    value: Value,
    now: Time,
    faults: &FaultLog,
) {
    store.set(entity, attribute, model[attribute].clamp(value), now);
    if model[attribute].steers_drift {
        steer(model, store, entity, now, faults);
    }
}

/// Works out the rates of a thing's drifts again.
pub fn steer(
    model: &Model,
    store: &mut impl Store,
    entity: EntityId,
    now: Time,
    faults: &FaultLog,
) {
    let bindings = &mut Bindings::from_slice(&[entity.into()]);
    for (attribute, rate) in &model[entity.kind()].drifts {
        let rate = Evaluator::new(model, store, now)
            .reporting_to(faults)
            .number(rate, bindings)
            .unwrap_or_default();
        store.set_drift(entity, *attribute, rate, now);
    }
}

/// What a removed thing held stays where that thing was.
fn remove(model: &Model, store: &mut impl Store, entity: EntityId, now: Time) {
    let holder = model.core.holder;
    let mut held: SmallVec<[EntityId; 4]> = SmallVec::new();
    let _ = store.each_referrer(holder, entity, model.family(model.core.thing), &mut |inner| {
        held.push(inner);
        GO_ON
    });
    for inner in held {
        store.set(inner, holder, store.value(entity, holder, now), now);
    }
    store.remove(entity, now);
}
