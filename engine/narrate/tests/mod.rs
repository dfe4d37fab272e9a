//! Words for things, amounts, lines and conditions, over a scene that has only names.

mod korean;
mod lines;
mod nouns;
mod phrasing;

use std::sync::Arc;

use super::Narrator;
use crate::base::{Time, Translated};
use crate::model::testing::model;
use crate::model::*;
use crate::sim::{Label, Roster, Scenario, SceneEntry, World};

const RULES: &str = r#"
kind Person is Agent {
  coins: 0.. = 0
  is_tired: yes or no = no
  works: yes or no = no
  friend: optional Person
}
kind Orange {
  called en "an orange"
  called es "una naranja"
  called ko "귤"
}
kind Bank is Place {
  called en "a bank"
  called es "un banco"
}
kind IceCream
relation married(a: Person, b: Person) mutual
relation likes(a: Person, b: Person)
"#;

struct Fixture {
    scenario: Scenario,
    things_made: u32,
}

impl Fixture {
    fn new(more_rules: &str) -> Self {
        let model = Arc::new(model(&format!("{RULES}{more_rules}")));
        let scenario = Scenario {
            layout_order: Vec::new(),
            outdoors: model.core.outdoors(),
            world: World::new(model),
            catalog: Arc::default(),
            roster: Arc::default(),
            known_to: Default::default(),
            stated: Vec::new(),
            cues: Vec::new(),
            decor: Default::default(),
            part: None,
            speakers: Default::default(),
            strangers: Default::default(),
            start: Time(0),
            seed: 1,
        };
        Self { scenario, things_made: 0 }
    }

    fn model(&self) -> &Model {
        &self.scenario.world.model
    }

    /// A thing that no entry of the scene lists.
    fn unlisted(&mut self, kind: &str) -> EntityId {
        self.things_made += 1;
        EntityId::new(self.model().names.kinds.get(kind).expect(kind), self.things_made, 0)
    }

    /// `number` is 0 for an entry's only thing. `names` has a name for each of some languages.
    fn listed(&mut self, kind: &str, id: &str, number: u32, names: &[(&str, &str)]) -> EntityId {
        let thing = self.unlisted(kind);
        let name =
            |&(language, text): &(&str, &str)| (language.to_owned(), Noun::from(text.to_owned()));
        let names = (!names.is_empty()).then(|| Translated(names.iter().map(name).collect()));
        let roster: &mut Roster = Arc::make_mut(&mut self.scenario.roster);
        let entry = SceneEntry {
            id: id.to_owned(),
            names: names.into_iter().collect(),
            ..SceneEntry::default()
        };
        let entry = roster.add_entry(entry);
        roster.label(thing, Label { entry, number });
        thing
    }

    fn narrator(&self, language: &'static str) -> Narrator<'_> {
        Narrator::new(&self.scenario).speaking(language)
    }

    /// The action called `subject`.
    fn subject(&self) -> &Action {
        let Some(Task::Action(action)) = self.model().names.tasks.get("subject") else { panic!() };
        &self.model()[action]
    }
}
