//! The planner's tests, over a small state in memory. Ann is always the one who plans.

mod backward;
mod catalog;
mod customs;
mod forward;
mod hypothesis;
mod propositional;
mod replay;
mod summaries;

use std::rc::Rc;

use smallvec::SmallVec;

use super::*;
use crate::base::{Problems, Span};
use crate::logic::tests::State;
use crate::logic::{Bindings, FaultLog, Store, commit, create};
use crate::model::testing::model;
use crate::model::*;

/// All places are in one zone, apart from one that may lie behind a gate.
#[derive(Default)]
struct Map {
    gated: Option<(EntityId, Gate)>,
}

impl Terrain for Map {
    fn passings(
        &self,
        [(from, _), (to, _)]: [(EntityId, Option<crate::base::Point>); 2],
        _: &dyn Fn([EntityId; 2]) -> i64,
        _: &FaultLog,
    ) -> Vec<[EntityId; 2]> {
        vec![[from, to]]
    }

    fn arrival(&self, place: EntityId) -> EntityId {
        place
    }

    fn zone(&self, place: EntityId) -> Option<Zone> {
        Some(Zone::new(usize::from(self.gated.is_some_and(|(gated, _)| gated == place))))
    }

    fn gates_into(&self, zone: Zone, _: Zone) -> SmallVec<[Gate; 4]> {
        self.gated.iter().filter(|_| zone == Zone::new(1)).map(|&(_, gate)| gate).collect()
    }
}

struct Fixture {
    model: Rc<Model>,
    catalog: Catalog,
    state: State,
    map: Map,
    /// The goal's arguments: only Ann.
    given: Values,
    faults: FaultLog,
}

impl Fixture {
    /// Ann, a `Person`, is in the hall. The yard is another place.
    fn new(rules: &str) -> Self {
        let model = Rc::new(model(rules));
        let (catalog, state) = (Catalog::new(&model), State::new(model.clone()));
        let mut fixture = Self {
            model,
            catalog,
            state,
            map: Map::default(),
            given: Values::new(),
            faults: FaultLog::default(),
        };
        for place in ["outdoors", "hall", "yard"] {
            fixture.add(place, "Place", None);
        }
        fixture.add("ann", "Person", Some("hall"));
        fixture.given = fixture.values(&["ann"]);
        fixture
    }

    fn add(&mut self, name: &'static str, kind: &str, holder: Option<&str>) {
        let thing = self.state.add(self.kind(kind));
        let settings = [(self.model.core.holder, holder.map(|holder| self.thing(holder)).into())];
        create(&self.model, &mut self.state, thing, &settings, Time(0), None, &self.faults);
        self.state.names.insert(name, thing);
    }

    /// Makes a change, written as a scene writes it.
    fn change(&mut self, text: &str) {
        let (span, mut problems) = (Span::default(), Problems::default());
        let change = compile_scene_change(&self.model, &self.state, text, span, &mut problems);
        let Some(SceneChange::Effect(effect)) = change else { panic!("{text}: {problems:#?}") };
        let evaluator = self.situation().evaluator_over(&self.state);
        let updates = evaluator.resolve(&[*effect], &mut Bindings::new()).unwrap();
        commit(&self.model, &mut self.state, &updates, Time(0), None, &self.faults);
    }

    fn expression(&self, text: &str) -> Expr {
        let (span, mut problems) = (Span::default(), Problems::default());
        let compiled = compile_question(&self.model, &self.state, text, span, &mut problems);
        compiled.unwrap_or_else(|| panic!("{text}: {problems:#?}"))
    }

    fn kind(&self, name: &str) -> KindId {
        self.model.names.kinds.get(name).expect(name)
    }

    fn thing(&self, name: &str) -> EntityId {
        self.state.names[name]
    }

    fn values(&self, names: &[&str]) -> Values {
        names.iter().map(|name| Value::from(self.thing(name))).collect()
    }

    fn task(&self, name: &str) -> Task {
        self.model.names.tasks.get(name).expect(name)
    }

    /// An action, or an event's first method.
    fn work(&self, name: &str) -> Work {
        Work::all_of(&self.model, self.task(name)).next().unwrap()
    }

    fn attribute(&self, kind: &str, name: &str) -> AttributeId {
        self.model.attribute(self.kind(kind), name).expect(name)
    }

    fn situation(&self) -> Situation<'_> {
        Situation {
            model: &self.model,
            catalog: &self.catalog,
            terrain: &self.map,
            beliefs: &self.state,
            agent: self.thing("ann"),
            now: Time(0),
            pace: None,
            taste: &|_| 100,
            is_futile: &|_, _| false,
            wait_for: &|_, _| 0,
            sample: &|_, _| None,
            goes_to: None,
            worth: Number::MAX,
            owed: &[],
            has_prepared: &|_, _| false,
            faults: &self.faults,
        }
    }

    fn aim(&self, goal: &str) -> Aim<'_> {
        Aim::of(&self.model[self.model.names.goals.get(goal).expect(goal)], &self.given)
    }

    fn plan(&self, goal: &str) -> Result<Plan, Failure> {
        plan(self.situation(), self.aim(goal), Budget::EVERYDAY)
    }

    /// Each step as its name and its things after the first, such as `go yard`.
    fn written(&self, steps: &[Step]) -> Vec<String> {
        let name = |arg: &Value| {
            let thing = arg.entity().unwrap();
            match self.state.names.iter().find(|&(_, &named)| named == thing) {
                Some((name, _)) => format!(" {name}"),
                None => format!(" new {}", self.model[thing.kind()].name),
            }
        };
        let step = |step: &Step| {
            let things: String = step.args[1..].iter().map(name).collect();
            format!("{}{things}", self.model.signature(step.work.task()).name)
        };
        steps.iter().map(step).collect()
    }
}
