//! Gives a scene's things their attributes, offers and contents.

use std::rc::Rc;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::{FxHashMap, FxHashSet};

use super::buildings::Placements;
use super::entries::Entry;
use super::ordering::filling_order;
use super::streets::coordinates;
use super::things::SceneThings;
use super::values::StartingValue;
use crate::base::{Dice, Point, Problems, Span, Time, draw_lot, stable_hash};
use crate::logic::{FaultLog, Store, create};
use crate::model::*;
use crate::sim::{GroundBuilder, World};

pub struct Populator<'a> {
    pub scene: &'a mut SceneThings,
    pub world: &'a mut World,
    pub ground: &'a GroundBuilder,
    pub problems: &'a mut Problems,
    pub start: Time,
    pub seed: u64,
    pub known_to: FxHashSet<(EntityId, EntityId)>,
    pub candidates: FxHashMap<KindId, Candidates>,
    pub faults: &'a FaultLog,
}

type PositionIndex = RTree<GeomWithData<[f64; 2], EntityId>>;

/// All the things of a kind, kept for each further entry that asks for `any` or the `nearest`.
pub struct Candidates {
    things: Rc<[EntityId]>,
    positions: Option<Rc<PositionIndex>>,
}

impl Candidates {
    fn new(things: Vec<EntityId>) -> Self {
        Self { things: things.into(), positions: None }
    }
}

/// At least `count` of some things in a random order, or all of them.
fn deal(things: &[EntityId], count: usize, mut dice: Dice) -> Vec<EntityId> {
    // To shuffle them all for each of many small entries would take the square of the time.
    if things.len() > 64 * count {
        let mut seen = FxHashSet::default();
        let draws = std::iter::repeat_with(|| things[dice.below(things.len() as u64) as usize]);
        return draws.filter(|&thing| seen.insert(thing)).take(count).collect();
    }
    let mut all = things.to_vec();
    dice.shuffle(&mut all);
    all
}

/// One setting of one entry, ready to give each of its things a value.
enum ValueSource {
    /// Given out in turn: one to each thing of the entry, or for homes, one to each household.
    Dealt(Vec<EntityId>),
    Nearest(Rc<PositionIndex>),
    Drawn(StartingValue),
}

/// The attributes that one thing starts with.
type Settings = Vec<(AttributeId, Value)>;

fn thing_in(settings: &Settings, attribute: AttributeId) -> Option<EntityId> {
    settings.iter().find(|(id, _)| *id == attribute).and_then(|(_, value)| value.entity())
}

impl Populator<'_> {
    pub fn populate(&mut self, placements: &Placements) {
        let model = self.world.model.clone();
        create(
            &model,
            self.world,
            self.scene.outdoors,
            &[(model.core.roofed, Value::NO)],
            self.start,
            None,
            self.faults,
        );
        // Places come first, since where a thing stands decides what is nearest to it.
        let order = filling_order(self.scene, &model, placements);
        for (done, &index) in order.iter().enumerate() {
            self.check_nearest(&model, index, &order[done..]);
            self.populate_group(&model, index, placements);
        }
    }

    /// Reports a `nearest` whose movable candidates are in entries that are not yet populated.
    fn check_nearest(&mut self, model: &Model, index: usize, to_come: &[usize]) {
        let entry = &self.scene.groups[index].entry;
        for (_, given, span) in &entry.settings {
            let StartingValue::Nearest(kind) = *given else { continue };
            if self.candidates.get(&kind).is_some_and(|known| known.positions.is_some()) {
                continue;
            }
            let is_unplaced = |group: &&super::things::ThingGroup| {
                model.is_a(group.entry.kind, kind)
                    && !model.is_fixed(group.entry.kind)
                    && (group.entry.id.text != entry.id.text || group.things.len() > 1)
            };
            let mut later = to_come
                .iter()
                .filter(|_| !model.is_fixed(kind))
                .map(|&other| &self.scene.groups[other]);
            if let Some(other) = later.find(is_unplaced) {
                let message =
                    format!("it is not yet settled where `{}` stands", other.entry.id.text);
                let hint = "what is nearest must be placed first, and these wait for each other; write `any`, or a name";
                self.problems.error(*span, message, hint);
            }
        }
    }

    fn populate_group(&mut self, model: &Model, index: usize, placements: &Placements) {
        let (entry, core) = (self.scene.groups[index].entry.clone(), model.core);
        let mut sources: Vec<(AttributeId, ValueSource)> = entry
            .settings
            .iter()
            .filter_map(|(id, given, span)| {
                Some((*id, self.value_source(index, *id, given, *span)?))
            })
            .collect();
        // What is nearest to a thing depends on its holder and its home, so those come first.
        sources.sort_by_key(|(id, source)| {
            (matches!(source, ValueSource::Nearest(_)), *id != core.holder && *id != core.home)
        });
        let knowers = entry.known_to.iter().filter_map(|name| {
            self.scene.resolve(model, name, core.agent, "whoever knows a secret", self.problems)
        });
        let knowers: Vec<EntityId> = knowers.collect();

        for position in 0..self.scene.groups[index].things.len() {
            let group = &self.scene.groups[index];
            let (thing, household) = (group.things[position], group.households[position] as usize);
            let key = self.scene.roster.key(model, thing);
            let mut settings = placements.get(&thing).cloned().unwrap_or_default();
            for (id, source) in &sources {
                let dice = &mut Dice::new(&[self.seed, key, stable_hash(&model[*id].name)]);
                let value = match source {
                    ValueSource::Dealt(things) => {
                        let turn = if *id == core.home { household } else { position };
                        things[turn % things.len()].into()
                    }
                    ValueSource::Nearest(positions) => {
                        self.nearest(positions, thing, &settings).into()
                    }
                    ValueSource::Drawn(StartingValue::Range(low, high)) => {
                        model[*id].ty.draw(*low, *high, Some(dice)).into()
                    }
                    ValueSource::Drawn(StartingValue::Among(values)) => {
                        values[dice.below(values.len() as u64) as usize]
                    }
                    ValueSource::Drawn(
                        StartingValue::Named(_)
                        | StartingValue::Any(_)
                        | StartingValue::Nearest(_)
                        | StartingValue::New(_),
                    ) => Value::NOTHING,
                };
                settings.push((*id, value));
            }
            if thing_in(&settings, core.holder).is_some_and(|holder| {
                self.world.evaluator(self.start).outwards(holder).any(|outer| outer == thing)
            }) {
                self.problems.error(
                    entry.id.span,
                    format!("`{}` would be inside itself", entry.id.text),
                    "change one `at`",
                );
                settings.retain(|&(id, _)| id != core.holder);
            } else if model.is_agent(thing) {
                self.settle_agent(entry.kind, &mut settings);
            }
            if !entry.outline.is_empty() {
                self.world.add_region(thing, self.outline(&entry));
            }
            if let Some(relation) = entry.related_by {
                self.relate_housemates(index, position, relation);
            }
            let dice = &mut Dice::new(&[self.seed, key]);
            create(model, self.world, thing, &settings, self.start, Some(dice), self.faults);
            self.fill(
                model,
                thing,
                entry.holds.as_deref().unwrap_or(&model[entry.kind].holds),
                dice,
            );
            if let Some(offers) = &entry.affords {
                model[entry.kind].offers.iter().for_each(|offer| {
                    self.world.set_offer(thing, offer.affordance, offer.hours.clone(), false)
                });
                for offer in offers {
                    self.world.set_offer(thing, offer.affordance, offer.hours.clone(), true);
                }
            }
            self.known_to.extend(knowers.iter().map(|&knower| (knower, thing)));
        }
    }

    /// Measured from the thing's holder, or else from its home. Their names decide between equals.
    fn nearest(
        &self,
        positions: &PositionIndex,
        thing: EntityId,
        settings: &Settings,
    ) -> Option<EntityId> {
        let core = &self.world.model.core;
        let anchor = thing_in(settings, core.holder).or(thing_in(settings, core.home));
        let from = coordinates(self.position(anchor.unwrap_or(thing)));
        let others = positions.nearest_neighbor_iter_with_distance_2(from);
        let mut others = others.filter(|(pin, _)| pin.data != thing).peekable();
        let least = others.peek()?.1;
        let nearest =
            others.take_while(|&(_, distance)| distance == least).map(|(pin, _)| pin.data);
        let key = |thing| self.scene.roster.key(&self.world.model, thing);
        nearest.min_by_key(|&other| draw_lot([key(thing), key(other)]))
    }

    /// Unless its entry or its kind says otherwise, an agent starts at home and has its home's tags.
    fn settle_agent(&self, kind: KindId, settings: &mut Settings) {
        let model = &*self.world.model;
        let (holder, home) = (model.core.holder, thing_in(settings, model.core.home));
        let place = thing_in(settings, holder).or(home).unwrap_or(self.scene.outdoors);
        settings.retain(|(id, _)| *id != holder);
        settings.push((holder, self.arrival(place).into()));
        let Some(home) = home else { return };
        for layer in model.layers.iter().map(|layer| layer.attribute) {
            if settings.iter().all(|(id, _)| *id != layer) && !model[kind].has_start(layer) {
                settings.push((layer, self.annotation(home, layer)));
            }
        }
    }

    /// In millimetres.
    fn outline(&self, entry: &Entry) -> Vec<Point> {
        if !entry.is_relative {
            return entry.outline.clone();
        }
        let extent = self.ground.extent();
        let scale = |share: i32, whole: i32| (i64::from(share) * i64::from(whole) / 100_000) as i32;
        let corner = |share: &Point| Point::new(scale(share.x, extent.x), scale(share.y, extent.y));
        entry.outline.iter().map(corner).collect()
    }

    /// Relates one of a group's things, both ways, to each earlier member of its household.
    fn relate_housemates(&mut self, index: usize, position: usize, relation: RelationId) {
        let group = &self.scene.groups[index];
        let is_housemate = |&other: &usize| group.households[other] == group.households[position];
        for other in (0..position).rev().take_while(is_housemate) {
            let [thing, other] =
                [position, other].map(|position| Value::from(group.things[position]));
            self.world.relate(relation, &[thing, other], true);
            self.world.relate(relation, &[other, thing], true);
        }
    }

    /// A place's value in a layer. The evaluator cannot say, since the world has no ground yet.
    fn annotation(&self, place: EntityId, layer: AttributeId) -> Value {
        let truth = self.world.evaluator(self.start);
        let tag = truth
            .outwards(place)
            .map(|outer| truth.attribute(outer, layer))
            .find(|&tag| tag != Value::NOTHING);
        let middle = self.ground.site(place).and_then(|site| site.area).map(|area| area.centre());
        tag.or(middle.map(|point| truth.facts.painted(layer, point))).into()
    }

    /// Where someone who is put in a place stands: in a building with rooms, its first room.
    fn arrival(&self, place: EntityId) -> EntityId {
        self.ground
            .site(place)
            .filter(|site| site.place == place)
            .map_or(place, |site| self.ground.nodes[site.node.index()].place)
    }

    fn position(&self, thing: EntityId) -> Point {
        let site = self
            .world
            .evaluator(self.start)
            .outwards(thing)
            .find_map(|outer| self.ground.site(outer));
        site.map(|site| self.ground.point(site.node)).unwrap_or_default()
    }

    fn value_source(
        &mut self,
        index: usize,
        id: AttributeId,
        given: &StartingValue,
        span: Span,
    ) -> Option<ValueSource> {
        let (model, group) = (&*self.world.model, &self.scene.groups[index]);
        Some(match *given {
            StartingValue::Named(ref names) => {
                let (role, kind) = (format!("`{}`", model[id].name), model[id].ty.kind()?);
                let resolve = |name| self.scene.resolve(model, name, kind, &role, self.problems);
                let things: Vec<_> = names.iter().map(resolve).collect();
                match things.into_iter().collect::<Option<Vec<_>>>()? {
                    only if only.len() == 1 => ValueSource::Dealt(only),
                    things => ValueSource::Drawn(StartingValue::Among(
                        things.into_iter().map(Value::from).collect(),
                    )),
                }
            }
            StartingValue::New(_) => {
                ValueSource::Dealt(self.scene.groups[group.homes?].things.clone())
            }
            StartingValue::Any(kind) | StartingValue::Nearest(kind) => {
                let candidates = self.candidates.entry(kind);
                let candidates =
                    candidates.or_insert_with(|| Candidates::new(self.scene.all_of(model, kind)));
                let (things, known) = (candidates.things.clone(), candidates.positions.clone());
                if things.is_empty() {
                    if !self.scene.has_damage() {
                        let message = format!("this scene has no `{}`", model[kind].name);
                        self.problems.error(span, message, "add one to it");
                    }
                    return None;
                }
                if let StartingValue::Any(_) = given {
                    let keys = [stable_hash(&group.entry.id.text), stable_hash(&model[id].name)];
                    return Some(ValueSource::Dealt(deal(
                        &things,
                        group.things.len(),
                        Dice::new(&keys),
                    )));
                }
                let positions = known.unwrap_or_else(|| {
                    let pin = |&thing: &EntityId| {
                        GeomWithData::new(coordinates(self.position(thing)), thing)
                    };
                    Rc::new(RTree::bulk_load(things.iter().map(pin).collect()))
                });
                // This entry's own thing may be among them, and has no position yet.
                if model.is_fixed(kind) || !model.is_a(group.entry.kind, kind) {
                    self.candidates.get_mut(&kind)?.positions = Some(positions.clone());
                }
                ValueSource::Nearest(positions)
            }
            StartingValue::Range(..) | StartingValue::Among(_) => ValueSource::Drawn(given.clone()),
        })
    }

    /// Makes what a thing holds, and what those things hold.
    fn fill(&mut self, model: &Model, thing: EntityId, holds: &[(KindId, u32)], dice: &mut Dice) {
        let mut pending = vec![(thing, holds, 0)];
        while let Some((holder, holds, depth)) = pending.pop() {
            // The model has reported any kind that holds itself.
            for &(kind, count) in
                holds.iter().filter(|_| depth < super::size_limits::MAX_HOLDING_DEPTH)
            {
                for _ in 0..count {
                    let held = self.world.add(kind);
                    let holder = if model.is_agent(held) { self.arrival(holder) } else { holder };
                    create(
                        model,
                        self.world,
                        held,
                        &[(model.core.holder, holder.into())],
                        self.start,
                        Some(dice),
                        self.faults,
                    );
                    pending.extend(
                        (!model[kind].holds.is_empty())
                            .then(|| (held, &model[kind].holds[..], depth + 1)),
                    );
                }
            }
        }
    }
}
