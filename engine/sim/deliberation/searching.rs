//! Whom an agent must find before it can plan, and where to look next. It goes by the agent's
//! beliefs, and by the map, which everyone knows.

use rustc_hash::FxHashSet;

use super::answering::person_to_go_to;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use super::{View, scheming};
use crate::base::{Point, Rect};
use crate::logic::{Bindings, Evaluator, GO_ON};
use crate::model::*;
use crate::planner::{self, Budget, Situation};
use crate::sim::mind::{Entry, Mind, Search};
use crate::sim::space::{Ground, Site};

/// The rooms of the building in which someone was missed come first, for this many visits of a try.
const ROOMS_FIRST: u8 = 4;
/// What a schemer spends on asking whether someone would be worth finding.
const NODES_TO_PICK_A_HELPER: usize = 2_000;

fn is_missing(beliefs: Evaluator, person: EntityId) -> bool {
    beliefs.model.is_agent(person)
        && !person.is_imagined()
        && beliefs.facts.exists(person)
        && beliefs.position(person).is_none()
}

impl Thinker<'_> {
    /// The situation in which an entry is planned for and checked. Whoever it is looking for is taken
    /// to be where it has guessed, until the agent knows better or can see that place.
    #[inline]
    pub fn with_situation_of<T>(&self, entry: &Entry, run: impl FnOnce(Situation) -> T) -> T {
        let Self { beliefs, mind, .. } = *self;
        let guess = entry.search.as_ref().and_then(|search| Some((search.person, search.guess?)));
        let guess = guess.filter(|&(person, place)| {
            is_missing(beliefs, person) && !beliefs.facts.sees(mind.agent, place, beliefs.now)
        });
        self.with_situation(|situation| {
            let situation = Situation { goes_to: person_to_go_to(self.view, entry), ..situation };
            match guess {
                Some((person, place)) => situation.supposing(person, (place, None), run),
                None => run(situation),
            }
        })
    }
}

/// A goal that is only for the moment is not worth a search, unless it says where to look.
fn is_lasting(goal: &Goal, entry: &Entry, beliefs: Evaluator) -> bool {
    let is_due = |when: &Expr| beliefs.holds(when, &mut Bindings::from_slice(&entry.args));
    let is_given = entry.is_asked && !goal.is_reaction();
    goal.lapses_after.is_none() && (is_given || goal.when.as_ref().is_none_or(is_due))
}

/// The first who is missing, and with whom at hand the entry would have a plan: of those that its goal
/// `looks for`, and then of some others.
pub fn person_to_find<'s>(
    view: &View,
    mind: &Mind,
    (entry, given): (&Entry, &[Value]),
    (others, may_scheme): (&[EntityId], bool),
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Option<EntityId>> {
    deliberate(view, mind, scratch, None, |thinker, _| {
        let (goal, beliefs) = (&view.model[entry.goal()?], thinker.beliefs);
        let place = beliefs.place_of(mind.agent)?;
        let here =
            (place, beliefs.position(mind.agent).filter(|_| view.world.ground.is_street(place)));
        let would_help = |&person: &EntityId| {
            let (aim, goes_to) = (entry.aim(view.model, given), person_to_go_to(view, entry));
            let may_scheme = may_scheme && given.contains(&person.into());
            let has_plan = |situation: Situation| {
                let situation = Situation { goes_to, ..situation };
                let schemes = (Budget::EVERYDAY, NODES_TO_PICK_A_HELPER);
                planner::plan_ignoring_norms(situation, aim, Budget::EVERYDAY).is_ok()
                    || (may_scheme
                        && scheming::plan_with_others(situation, mind, aim, schemes).is_ok())
            };
            thinker.with_situation(|situation| situation.supposing(person, here, has_plan))
        };
        let sought = goal.looks_for.iter();
        let sought = sought.filter_map(|line| beliefs.entity(&line.person, &mut given.into()));
        let others = if is_lasting(goal, entry, beliefs) { others } else { &[] };
        let mut seen = FxHashSet::default();
        let all = sought.chain(others.iter().copied()).filter(|&person| seen.insert(person));
        all.filter(|&person| is_missing(beliefs, person)).find(would_help)
    })
}

/// Where to look next.
pub struct Lead {
    /// `None` if there is nowhere left.
    pub place: Option<EntityId>,
    /// The places that were passed over because the agent can see into them.
    pub in_sight: Vec<EntityId>,
}

pub fn next_lead<'s>(
    view: &View,
    mind: &Mind,
    (goal, given): (&Goal, &[Value]),
    search: &Search,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Lead> {
    deliberate(view, mind, scratch, None, |&Thinker { beliefs, .. }, _| {
        let mut searcher = Searcher {
            beliefs,
            ground: &view.world.ground,
            agent: mind.agent,
            standpoint: beliefs.position(mind.agent).unwrap_or(search.origin),
            search,
            tried: search.tried.iter().copied().collect(),
            in_sight: Vec::new(),
        };
        let is_for_them = |line: &&LooksFor| {
            beliefs.entity(&line.person, &mut given.into()) == Some(search.person)
        };
        let listed: Vec<&Expr> =
            goal.looks_for.iter().filter(is_for_them).flat_map(|line| &line.places).collect();
        let place = match listed.is_empty() {
            true => searcher.likeliest(),
            false => searcher.first_of(&listed, given),
        };
        Lead { place, in_sight: searcher.in_sight }
    })
}

/// A distance, a lot that decides between equals, and the place. The lowest is looked at first.
type Rank = (i64, u64, EntityId);

struct Searcher<'a> {
    beliefs: Evaluator<'a>,
    ground: &'a Ground,
    agent: EntityId,
    standpoint: Point,
    search: &'a Search,
    tried: FxHashSet<EntityId>,
    in_sight: Vec<EntityId>,
}

impl Searcher<'_> {
    fn first_of(&mut self, listed: &[&Expr], given: &[Value]) -> Option<EntityId> {
        let beliefs = self.beliefs;
        let mut things = listed.iter().filter_map(|thing| beliefs.entity(thing, &mut given.into()));
        things.find_map(|thing| self.nearest_room(&beliefs.places_at(thing)))
    }

    fn likeliest(&mut self) -> Option<EntityId> {
        let building = self.search.building.filter(|_| self.search.visits < ROOMS_FIRST);
        self.nearest_room(building.as_slice())
            .or_else(|| self.nearest_room(&self.haunts()))
            .or_else(|| self.nearby())
    }

    /// The places that the person's attributes and relations name, as far as the agent knows.
    fn haunts(&self) -> Vec<EntityId> {
        let (beliefs, person) = (self.beliefs, self.search.person);
        let model = beliefs.model;
        let is_place = |kind: KindId| model.is_a(kind, model.core.place);
        let attributes = model[person.kind()].attributes.iter();
        let of_places = attributes.filter(|&&id| model[id].ty.kind().is_some_and(is_place));
        let mut named: Vec<Value> = of_places.map(|&id| beliefs.attribute(person, id)).collect();
        for (index, relation) in model.relations.iter().enumerate() {
            let parameters = &relation.signature.parameters;
            let position =
                parameters.iter().position(|other| model.is_a(person.kind(), other.kind));
            if let Some(position) = position
                && parameters.iter().any(|parameter| is_place(parameter.kind))
            {
                let key = Some((position, person.into()));
                let _ = beliefs.facts.each_tuple(RelationId::new(index), key, &mut |args| {
                    named.extend(args);
                    GO_ON
                });
            }
        }
        named.into_iter().filter_map(Value::entity).filter(|&thing| model.is_place(thing)).collect()
    }

    /// Of some places, or the rooms in them.
    fn nearest_room(&mut self, places: &[EntityId]) -> Option<EntityId> {
        let (beliefs, ground, mut pending) = (self.beliefs, self.ground, places.to_vec());
        let (model, mut best) = (beliefs.model, None);
        while let Some(place) = pending.pop() {
            let Some(&site @ Site { area: Some(area), .. }) = ground.site(place) else { continue };
            if ground.is_innermost(&site) {
                let distance = distance_to(area, self.standpoint);
                best = best.into_iter().chain(self.rank(place, distance)).min();
            } else {
                let places = model.family(model.core.place);
                let _ =
                    beliefs.facts.each_referrer(model.core.holder, place, places, &mut |inner| {
                        pending.push(inner);
                        GO_ON
                    });
            }
        }
        best.map(|(.., place)| place)
    }

    /// Near to where the person was missed, and not far out of the agent's way. An open place
    /// counts as nearer, since it can be searched from afar.
    fn nearby(&mut self) -> Option<EntityId> {
        let (origin, mut best) = (self.search.origin, None::<Rank>);
        let sight = self.beliefs.attribute(self.agent, self.beliefs.model.core.sight).number();
        let sight = sight.unwrap_or_default().thousandths();
        for site in self.ground.cover().nearest_first(origin) {
            let Some(area) = site.area.filter(|_| !site.is_doorstep) else { continue };
            let from_origin = distance_to(area, origin);
            if best.is_some_and(|(least, ..)| from_origin - sight > least) {
                break;
            }
            let spared = if site.is_roofed { 0 } else { sight };
            let distance = from_origin + distance_to(area, self.standpoint) / 2 - spared;
            best = best.into_iter().chain(self.rank(site.place, distance)).min();
        }
        best.map(|(.., place)| place)
    }

    /// `None` for a place that needs no visit.
    fn rank(&mut self, place: EntityId, distance: i64) -> Option<Rank> {
        let Self { beliefs, agent, .. } = *self;
        beliefs.count_looks(1);
        if self.tried.contains(&place) {
            return None;
        }
        if beliefs.facts.sees(agent, place, beliefs.now) {
            self.tried.insert(place);
            self.in_sight.push(place);
            return None;
        }
        Some((distance, beliefs.tie_break(agent, place), place))
    }
}

fn distance_to(area: Rect, point: Point) -> i64 {
    area.nearest(point).distance(point)
}
