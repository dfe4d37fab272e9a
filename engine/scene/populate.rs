//! Gives a scene's things their attributes, offers and contents.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashSet;

use super::buildings::Placements;
use super::cast::Cast;
use super::entries::Entry;
use super::streets::flat;
use super::values::Given;
use crate::base::{Dice, Hours, Point, Problems, Span, Time, stable_hash};
use crate::logic::{Store, create};
use crate::model::*;
use crate::sim::{GroundBuilder, World};

pub struct Populator<'a> {
    pub cast: &'a mut Cast,
    pub world: &'a mut World,
    pub ground: &'a GroundBuilder,
    pub problems: &'a mut Problems,
    pub start: Time,
    pub seed: u64,
    pub known_to: FxHashSet<(EntityId, EntityId)>,
}

type Pins = RTree<GeomWithData<[f64; 2], EntityId>>;

/// One setting of one entry, ready to give each of its things a value.
enum Supply {
    /// By the thing's position in its entry, or for a home, by its household.
    Dealt(Vec<EntityId>),
    Nearest(Pins),
    Drawn(Given),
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
            self.cast.outdoors,
            &[(model.core.roofed, Value::NO)],
            self.start,
            None,
        );
        // Places come first, since where a thing stands decides what is nearest to it.
        let mut order: Vec<usize> = (0..self.cast.parts.len()).collect();
        order.sort_by_key(|&index| {
            let entry = &self.cast.parts[index].entry;
            !model.is_fixed(entry.kind) && entry.outline.is_empty()
        });
        for (done, &index) in order.iter().enumerate() {
            self.check_nearest(&model, index, &order[done..]);
            self.part(&model, index, placements);
        }
    }

    /// A thing that can be moved stands nowhere until its entry has had its turn.
    fn check_nearest(&mut self, model: &Model, index: usize, to_come: &[usize]) {
        let entry = &self.cast.parts[index].entry;
        for (_, given, span) in &entry.settings {
            let Given::Nearest(kind) = *given else { continue };
            let is_unplaced = |own: &&super::cast::Part| {
                model.is_a(own.entry.kind, kind)
                    && !model.is_fixed(own.entry.kind)
                    && (own.entry.id.text != entry.id.text || own.things.len() > 1)
            };
            let mut later =
                to_come.iter().filter(|_| !model.is_fixed(kind)).map(|&own| &self.cast.parts[own]);
            if let Some(other) = later.find(is_unplaced) {
                let message =
                    format!("it is not yet settled where `{}` stands", other.entry.id.text);
                let hint = "places come first, then things in order, then crowds; move it up, or write `any`";
                self.problems.error(*span, message, hint);
            }
        }
    }

    fn part(&mut self, model: &Model, index: usize, placements: &Placements) {
        let (entry, core) = (self.cast.parts[index].entry.clone(), model.core);
        let mut supplies: Vec<(AttributeId, Supply)> = entry
            .settings
            .iter()
            .filter_map(|(id, given, span)| Some((*id, self.supply(index, *id, given, *span)?)))
            .collect();
        // What is nearest to a thing depends on its holder and its home, so those come first.
        supplies.sort_by_key(|(id, supply)| {
            (matches!(supply, Supply::Nearest(_)), *id != core.holder && *id != core.home)
        });
        let knowers = entry.known_to.iter().filter_map(|name| {
            self.cast.resolve(model, name, core.agent, "whoever knows a secret", self.problems)
        });
        let knowers: Vec<EntityId> = knowers.collect();

        for position in 0..self.cast.parts[index].things.len() {
            let part = &self.cast.parts[index];
            let (thing, household) = (part.things[position], part.households[position] as usize);
            let key = self.cast.roster.key(model, thing);
            let mut settings = placements.get(&thing).cloned().unwrap_or_default();
            for (id, supply) in &supplies {
                let dice = &mut Dice::new(&[self.seed, key, stable_hash(&model[*id].name)]);
                let value = match supply {
                    Supply::Dealt(things) => {
                        let turn = if *id == core.home { household } else { position };
                        things[turn % things.len()].into()
                    }
                    Supply::Nearest(pins) => self.nearest(pins, thing, &settings).into(),
                    Supply::Drawn(Given::Range(low, high)) => {
                        model[*id].ty.draw(*low, *high, Some(dice)).into()
                    }
                    Supply::Drawn(Given::Among(values)) => {
                        values[dice.below(values.len() as u64) as usize]
                    }
                    Supply::Drawn(_) => Value::NOTHING,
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
                settings.retain(|own| own.0 != core.holder);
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
            create(model, self.world, thing, &settings, self.start, Some(dice));
            self.fill(
                model,
                thing,
                entry.holds.as_deref().unwrap_or(&model[entry.kind].holds),
                dice,
            );
            if let Some(offers) = &entry.affords {
                model[entry.kind].offers.iter().for_each(|offer| {
                    self.world.set_offer(thing, offer.affordance, offer.hours, false)
                });
                offers.iter().for_each(|offer| self.offer(model, thing, *offer));
            }
            self.known_to.extend(knowers.iter().map(|&knower| (knower, thing)));
        }
    }

    /// Measured from the thing's holder, or else from its home.
    fn nearest(&self, pins: &Pins, thing: EntityId, settings: &Settings) -> Option<EntityId> {
        let core = &self.world.model.core;
        let anchor = thing_in(settings, core.holder).or(thing_in(settings, core.home));
        pins.nearest_neighbor_iter(flat(self.position(anchor.unwrap_or(thing))))
            .map(|pin| pin.data)
            .find(|&other| other != thing)
    }

    /// Unless its entry or its kind says otherwise, an agent starts at home and has its home's tags.
    fn settle_agent(&self, kind: KindId, settings: &mut Settings) {
        let model = &*self.world.model;
        let (holder, home) = (model.core.holder, thing_in(settings, model.core.home));
        let place = thing_in(settings, holder).or(home).unwrap_or(self.cast.outdoors);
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

    /// Relates one of a part's things, both ways, to each of its household that comes before it.
    fn relate_housemates(&mut self, index: usize, position: usize, relation: RelationId) {
        let part = &self.cast.parts[index];
        let is_housemate = |&other: &usize| part.households[other] == part.households[position];
        for other in (0..position).rev().take_while(is_housemate) {
            let [thing, other] = [position, other].map(|own| Value::from(part.things[own]));
            self.world.relate(relation, &[thing, other], true);
            self.world.relate(relation, &[other, thing], true);
        }
    }

    /// An offer that names no hours keeps those of its kind.
    fn offer(&mut self, model: &Model, thing: EntityId, offer: Offer) {
        let usual = model[thing.kind()]
            .offers
            .iter()
            .find(|own| own.affordance == offer.affordance && offer.hours == Hours::ALWAYS);
        self.world.set_offer(thing, offer.affordance, usual.unwrap_or(&offer).hours, true);
    }

    /// As the evaluator has it, but before the world has its ground.
    fn annotation(&self, place: EntityId, layer: AttributeId) -> Value {
        let truth = self.world.evaluator(self.start);
        let tag = truth
            .outwards(place)
            .map(|own| truth.attribute(own, layer))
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

    fn supply(
        &mut self,
        index: usize,
        id: AttributeId,
        given: &Given,
        span: Span,
    ) -> Option<Supply> {
        let (model, part) = (&*self.world.model, &self.cast.parts[index]);
        Some(match *given {
            Given::Named(ref names) => {
                let (role, kind) = (format!("`{}`", model[id].name), model[id].ty.kind()?);
                let resolve = |name| self.cast.resolve(model, name, kind, &role, self.problems);
                let things: Vec<_> = names.iter().map(resolve).collect();
                match things.into_iter().collect::<Option<Vec<_>>>()? {
                    only if only.len() == 1 => Supply::Dealt(only),
                    things => {
                        Supply::Drawn(Given::Among(things.into_iter().map(Value::from).collect()))
                    }
                }
            }
            Given::New(_) => Supply::Dealt(self.cast.parts[part.homes?].things.clone()),
            Given::Any(kind) | Given::Nearest(kind) => {
                let mut things = self.cast.all_of(model, kind);
                if things.is_empty() {
                    if !self.cast.has_damage() {
                        let message = format!("this scene has no `{}`", model[kind].name);
                        self.problems.error(span, message, "add one to it");
                    }
                    return None;
                }
                if let Given::Nearest(_) = given {
                    let pins = things
                        .into_iter()
                        .map(|thing| GeomWithData::new(flat(self.position(thing)), thing));
                    return Some(Supply::Nearest(RTree::bulk_load(pins.collect())));
                }
                Dice::new(&[stable_hash(&part.entry.id.text), stable_hash(&model[id].name)])
                    .shuffle(&mut things);
                Supply::Dealt(things)
            }
            _ => Supply::Drawn(given.clone()),
        })
    }

    /// Makes what a thing holds, and what those things hold.
    fn fill(&mut self, model: &Model, thing: EntityId, holds: &[(KindId, u32)], dice: &mut Dice) {
        let mut pending = vec![(thing, holds, 0)];
        while let Some((holder, holds, depth)) = pending.pop() {
            // The model has reported any kind that holds itself.
            for &(kind, count) in holds.iter().filter(|_| depth < super::census::DEEPEST_HOLDING) {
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
