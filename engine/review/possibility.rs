//! What could ever be so in a scene: what it starts with, and whatever any effect could add.

use super::Scene;
use crate::model::*;

const ANY: [i64; 2] = [i64::MIN, i64::MAX];

/// If a condition compares something with a constant: that something, and the least and greatest
/// values that meet it.
pub fn required_range(condition: &Expr) -> Option<(&Expr, [i64; 2])> {
    let (atom, wanted) = condition.literal();
    let (comparison, subject, value) = match (&atom.op, &atom.args[..]) {
        (Op::Attribute(_), _) => return Some((atom, [wanted.into(); 2])),
        (Op::Compare(comparison), [subject, Expr { op: Op::Constant(value), .. }])
            if *value != Value::NOTHING =>
        {
            (comparison, subject, value.0)
        }
        _ => return None,
    };
    let range = match (comparison, wanted) {
        (Comparison::Is, false) => return None,
        (Comparison::Is, true) => [value; 2],
        (Comparison::Less, true) | (Comparison::AtLeast, false) => [ANY[0], value - 1],
        (Comparison::AtMost, true) | (Comparison::Greater, false) => [ANY[0], value],
        (Comparison::Greater, true) | (Comparison::AtMost, false) => {
            [value.saturating_add(1), ANY[1]]
        }
        (Comparison::AtLeast, true) | (Comparison::Less, false) => [value, ANY[1]],
    };
    // What is nothing is neither greater nor less, so it meets any comparison that is denied.
    Some((subject, range)).filter(|_| {
        !matches!(subject.op, Op::Layer(_))
            && (wanted || subject.args.iter().all(|arg| arg.slot().is_some()))
    })
}

/// The effects of all actions, mishaps and norms.
pub fn effects_of_rules(model: &Model) -> impl Iterator<Item = &Effect> {
    let of_actions = model.actions.iter().flat_map(|action| &action.effects);
    of_actions.chain(model.norms.iter().flat_map(|norm| &norm.effects))
}

/// The effects on a scene's timeline.
pub fn effects_on_timeline<'s>(scene: &'s Scene) -> impl Iterator<Item = &'s Effect> {
    scene.scenario.cues.iter().filter_map(|cue| {
        if let SceneChange::Effect(effect) = &cue.change { Some(&**effect) } else { None }
    })
}

pub struct Possibilities<'m> {
    model: &'m Model,
    /// By kind: whether there can be a thing of just that kind, and one of its family.
    pub kinds: Vec<bool>,
    families: Vec<bool>,
    /// By attribute: ranges that cover every value that it can have.
    values: Vec<Vec<[i64; 2]>>,
    relations: Vec<bool>,
    pub offers: Vec<bool>,
}

/// Why a condition can never hold.
pub enum Obstacle {
    Attribute(AttributeId),
    Relation(RelationId),
    Offer(AffordanceId),
    Kind(KindId),
}

fn constant(expr: &Expr) -> Option<i64> {
    expr.as_constant().map(|value| value.0)
}

fn spread(spread: &Spread) -> [i64; 2] {
    let ends = constant(&spread.low).zip(constant(spread.top()));
    ends.filter(|(low, high)| low <= high).map_or(ANY, Into::into)
}

impl<'m> Possibilities<'m> {
    pub fn new(model: &'m Model, scene: &Scene) -> Self {
        let (scenario, world) = (scene.scenario, &scene.scenario.world);
        let mut all = Self {
            model,
            kinds: (world.occupancy().iter().zip(&model.kinds))
                .map(|(rows, kind)| !rows.is_empty() || kind.amounts.is_some())
                .collect(),
            families: Vec::new(),
            values: vec![Vec::new(); model.attributes.len()],
            relations: model
                .relations
                .iter()
                .zip(0..)
                .map(|(relation, id)| {
                    relation.is_public
                        || relation.is_told
                        || model.spots.iter().any(|spot| spot.relation == Some(RelationId(id)))
                        || !world.tuples(RelationId(id)).is_empty()
                })
                .collect(),
            offers: vec![false; model.affordances.len()],
        };
        let effects = effects_of_rules(model).chain(effects_on_timeline(scene));
        let changes: Vec<&Change> = effects.map(|effect| &effect.change).collect();
        changes.iter().for_each(|change| all.allow(change));
        for (attribute, range) in scene
            .blueprint
            .settings()
            .chain(scenario.stated.iter().map(|&(_, attribute, ..)| (attribute, None)))
        {
            all.values[attribute.index()].push(range.unwrap_or(ANY));
        }
        for (kind, _) in model.kinds.iter().zip(&all.kinds).filter(|(_, exists)| **exists) {
            kind.starts
                .iter()
                .for_each(|start| all.values[start.attribute.index()].push(spread(&start.value)));
            kind.offers.iter().for_each(|offer| all.offers[offer.affordance.index()] = true);
        }
        world
            .particular_offers()
            .for_each(|(_, affordance, ..)| all.offers[affordance.index()] = true);
        for change in changes {
            if let Change::Add { attribute, amount, rises, .. } = change {
                let ranges = &mut all.values[attribute.index()];
                let [low, high] = ranges
                    .drain(..)
                    .fold([ANY[1], ANY[0]], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
                let is_positive = constant(amount).is_some_and(|amount| amount >= 0);
                ranges.push(match (is_positive, *rises) {
                    (true, true) => [low, ANY[1]],
                    (true, false) => [ANY[0], high],
                    (false, _) => ANY,
                });
            }
        }
        all.values.iter_mut().for_each(|ranges| {
            ranges.sort_unstable();
            ranges.dedup();
        });
        all.families = all.kinds.clone();
        for (index, kind) in model.kinds.iter().enumerate().rev() {
            kind.parent
                .into_iter()
                .for_each(|parent| all.families[parent.index()] |= all.families[index]);
        }
        all
    }

    fn allow(&mut self, change: &Change) {
        let mut set = |id: &AttributeId, value: &Expr| {
            self.values[id.index()].push(constant(value).map_or(ANY, |value| [value; 2]))
        };
        match change {
            Change::Set { attribute, value, .. } => set(attribute, value),
            Change::Create { kind, settings, .. } => {
                settings.iter().for_each(|(attribute, value)| set(attribute, value));
                self.kinds[kind.index()] = true;
            }
            Change::Relate { relation, holds, .. } => self.relations[relation.index()] |= holds,
            Change::Afford { affordance, holds, .. } => self.offers[affordance.index()] |= holds,
            Change::Tie { .. } | Change::Add { .. } | Change::Remove(_) => {}
        }
    }

    pub fn has(&self, kind: KindId) -> bool {
        self.families[kind.index()]
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other condition is taken as possible")]
    pub fn obstacle(&self, condition: &Expr) -> Option<Obstacle> {
        match condition.op {
            Op::All => condition.args.iter().find_map(|part| self.obstacle(part)),
            Op::Any => condition
                .args
                .iter()
                .map(|part| self.obstacle(part))
                .collect::<Option<Vec<_>>>()?
                .pop(),
            Op::Related(id) => (!self.relations[id.index()]).then_some(Obstacle::Relation(id)),
            Op::Affords(id) => (!self.offers[id.index()]).then_some(Obstacle::Offer(id)),
            Op::Gather(Gather::Some, Binder { kind, .. }) if !self.has(kind) => {
                Some(Obstacle::Kind(kind))
            }
            Op::Gather(Gather::Some, _) => self.obstacle(&condition.args[0]),
            _ => {
                let (&Expr { op: Op::Attribute(id), .. }, [low, high]) = required_range(condition)?
                else {
                    return None;
                };
                let (attribute, ranges) = (&self.model[id], &self.values[id.index()]);
                let is_outside = attribute.ty.is_quantity()
                    && (high < attribute.least.0 || low > attribute.greatest.0);
                let is_open = attribute.drifts
                    || attribute.is_told
                    || attribute.is_layer
                    || attribute.optional
                    || is_outside
                    || ranges.is_empty()
                    || self.model[attribute.owner].secrets.contains(&id);
                (!is_open && ranges.iter().all(|range| range[1] < low || range[0] > high))
                    .then_some(Obstacle::Attribute(id))
            }
        }
    }
}
