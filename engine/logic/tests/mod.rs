//! The evaluator's tests, over a small state in memory.

mod culture;
mod effects;
mod evaluating;
mod foresight;
mod matching;
mod state;

use std::rc::Rc;

use super::{Bindings, Evaluator, FaultLog, Store, commit, create};
use crate::base::{Number, Problems, Span, Time};
use crate::model::testing::model;
use crate::model::*;
pub use state::State;

const RULES: &str = "
affordance food
kind Person is Agent {
  money: 0..100 = 10
  pace: number = 1
  tiredness: 0..100 = 0, drifts 10 * pace per hour
  friend: optional Person
}
kind Child is Person
kind Box is Thing
kind Coin is Thing { worth: number = 1 }
kind Shop is Place { affords food from 06:00 to 18:00 }
relation likes(a: Person, b: Person)
relation married(a: Person, b: Person) mutual
";

/// Ann is in the house's kitchen with a purse, which holds a penny. Bo and Kit are in the shop.
struct Fixture {
    model: Rc<Model>,
    state: State,
    now: Time,
}

impl Fixture {
    fn new(more_rules: &str) -> Self {
        let model = Rc::new(model(&format!("{RULES}{more_rules}")));
        let mut fixture = Self { state: State::new(model.clone()), model, now: Time(0) };
        for (name, kind, holder) in [
            ("outdoors", "Place", None),
            ("house", "Place", None),
            ("kitchen", "Place", Some("house")),
            ("shop", "Shop", None),
            ("ann", "Person", Some("kitchen")),
            ("bo", "Person", Some("shop")),
            ("kit", "Child", Some("shop")),
            ("purse", "Box", Some("ann")),
            ("penny", "Coin", Some("purse")),
        ] {
            fixture.add(name, kind, holder);
        }
        fixture.put_on_map("house", 0, 0);
        fixture.put_on_map("kitchen", 0, 0);
        fixture.put_on_map("shop", 30, 40);
        fixture
    }

    fn add(&mut self, name: &'static str, kind: &str, holder: Option<&str>) {
        let entity = self.state.add(self.kind(kind));
        let holder = holder.map(|holder| self.thing(holder));
        let settings = [(self.model.core.holder, holder.into())];
        create(
            &self.model,
            &mut self.state,
            entity,
            &settings,
            self.now,
            None,
            &FaultLog::default(),
        );
        self.state.names.insert(name, entity);
    }

    fn put_on_map(&mut self, name: &str, metres_east: i32, metres_north: i32) {
        let point = crate::base::Point::new(metres_east * 1000, metres_north * 1000);
        self.state.positions.insert(self.thing(name), point);
    }

    fn kind(&self, name: &str) -> KindId {
        self.model.names.kinds.get(name).expect(name)
    }

    fn thing(&self, name: &str) -> EntityId {
        self.state.names[name]
    }

    fn action(&self, name: &str) -> ActionId {
        let Some(Task::Action(id)) = self.model.names.tasks.get(name) else { panic!("{name}") };
        id
    }

    fn bindings(&self, names: &[&str]) -> Bindings {
        names.iter().map(|name| Value::from(self.thing(name))).collect()
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.model, &self.state, self.now)
    }

    fn expression(&self, text: &str) -> Expr {
        let (span, mut problems) = (Span::default(), Problems::default());
        let checked = compile_question(&self.model, &self.state, text, span, &mut problems);
        checked.unwrap_or_else(|| panic!("{text}: {problems:#?}"))
    }

    fn value(&self, text: &str) -> Value {
        self.evaluator().value(&self.expression(text), &mut Bindings::new())
    }

    fn number(&self, text: &str) -> Option<f64> {
        self.value(text).number().map(Number::to_f64)
    }

    fn holds(&self, text: &str) -> bool {
        self.evaluator().holds(&self.expression(text), &mut Bindings::new())
    }

    /// Commits changes, written as a scene writes them, all at once.
    fn change(&mut self, lines: &[&str]) {
        let effect = |text: &&str| {
            let (span, mut problems) = (Span::default(), Problems::default());
            match compile_scene_change(&self.model, &self.state, text, span, &mut problems) {
                Some(SceneChange::Effect(effect)) => *effect,
                _ => panic!("{text}: {problems:#?}"),
            }
        };
        self.commit(&lines.iter().map(effect).collect::<Vec<_>>(), Bindings::new());
    }

    fn perform(&mut self, action: &str, args: &[&str]) {
        let effects = self.model[self.action(action)].effects.clone();
        self.commit(&effects, self.bindings(args));
    }

    fn commit(&mut self, effects: &[Effect], mut bindings: Bindings) {
        let updates = self.evaluator().resolve(effects, &mut bindings).unwrap();
        commit(&self.model, &mut self.state, &updates, self.now, None, &FaultLog::default());
    }
}
