//! Sums the marks up, as they would stand if the play ended now.

use super::marks::{advice, statement};
use super::{Conduct, Custom, Debrief, Marks, Objective, Posed, Standing};
use crate::model::{NormId, QuestionCue, Value};
use crate::narrate::{capitalised, spaced};
use crate::play::player;
use crate::sim::Town;
use crate::story::{Languages, Phrase};

/// In halves, since a custom that was mended earns half its worth.
#[derive(Default)]
struct Points {
    earned: u64,
    possible: u64,
}

impl Points {
    fn add(&mut self, worth: u32, halves: u64) {
        self.earned += u64::from(worth) * halves;
        self.possible += u64::from(worth) * 2;
    }

    /// Rounded down, so that only a faultless play has 100.
    fn per_cent(&self) -> Option<u32> {
        (100 * self.earned).checked_div(self.possible).map(|share| share as u32)
    }
}

fn norm_named(town: &Town, name: &str) -> Option<NormId> {
    town.model.names.norms.get(name)
}

fn custom(town: &Town, languages: &Languages, name: &str, conduct: &[Conduct]) -> Custom {
    let (kept, broken): (Vec<&Conduct>, Vec<_>) =
        conduct.iter().filter(|conduct| conduct.norm == name).partition(|conduct| conduct.is_kept);
    let standing = match (&kept[..], &broken[..]) {
        ([], []) => Standing::NotTried,
        (_, []) => Standing::Kept,
        _ => Standing::Broken,
    };
    let (norm, alone) = (norm_named(town, name), [Value::from(player(town))]);
    let title = norm.and_then(|norm| {
        languages.phrase(&town.scenario, |narrator| narrator.caption(&town.model[norm].title, &[]))
    });
    let mut all = broken.iter().chain(&kept);
    let explained = all.clone().find_map(|conduct| conduct.explanation.clone());
    Custom {
        norm: name.to_owned(),
        title: title.unwrap_or_else(|| Phrase::new(capitalised(&spaced(name)), None)),
        standing,
        is_mended: !broken.is_empty() && broken.iter().all(|conduct| conduct.is_mended),
        explanation: explained
            .or_else(|| statement(town, languages, norm?, &town.model[norm?].explanation, &alone)),
        advice: match standing {
            Standing::NotTried => norm.and_then(|norm| advice(town, languages, norm, &alone)),
            _ => broken.iter().find_map(|conduct| conduct.advice.clone()),
        },
        source: norm
            .and_then(|norm| town.model[norm].source.clone())
            .or_else(|| all.next()?.source.clone()),
    }
}

/// Those that came up, in that order, and then the others that the player is held to.
fn customs(town: &Town, languages: &Languages, conduct: &[Conduct]) -> Vec<Custom> {
    let (model, truth) = (&town.model, town.world.evaluator(town.now));
    let is_held = |&norm: &NormId| {
        let agent = player(town).filter(|&agent| truth.facts.exists(agent));
        agent.is_some_and(|agent| {
            model.is_a(agent.kind(), model[norm].kind()) && truth.is_held_to(agent, norm)
        })
    };
    let held = (0..model.norms.len())
        .map(NormId::new)
        .filter(is_held)
        .map(|norm| &model[norm].signature.name);
    let mut customs: Vec<Custom> = Vec::new();
    for name in conduct.iter().map(|conduct| &conduct.norm).chain(held) {
        if customs.iter().all(|custom| custom.norm != *name) {
            customs.push(custom(town, languages, name, conduct));
        }
    }
    customs
}

impl Marks {
    pub fn debrief(&self, town: &Town, languages: &Languages) -> Debrief {
        let (model, glossed) = (&town.model, &languages.with_some_gloss(&town.scenario));
        let mut points = Points::default();

        let mut objectives = Vec::new();
        for (wants, says, worth) in town.part().iter().flat_map(|part| &part.objectives) {
            let is_met = town.is_so(wants);
            points.add(*worth, 2 * u64::from(is_met));
            objectives.extend(languages.translated(says).map(|says| Objective { says, is_met }));
        }

        let loose_ends = town.loose_ends();
        let loose_ends =
            loose_ends.iter().filter_map(|record| self.conduct_in(record, town, glossed));
        let marked = self.conduct.iter().map(|mark| mark.conduct.clone());
        let conduct: Vec<Conduct> = marked.chain(loose_ends).collect();
        let customs = customs(town, glossed, &conduct);
        for custom in &customs {
            let halves =
                if custom.standing == Standing::Kept { 2 } else { custom.is_mended.into() };
            points.add(norm_named(town, &custom.norm).map_or(0, |norm| model[norm].worth), halves);
        }

        let last = model.questions.iter().filter(|rule| matches!(rule.cue, QuestionCue::End));
        let unasked = last.filter(|rule| self.is_unasked(rule));
        let unasked: Vec<Posed> =
            unasked.filter_map(|rule| Posed::of_player(town, languages, rule)).collect();
        let questions: Vec<_> = self.questions.iter().chain(&unasked).map(Posed::outcome).collect();
        for answered in &questions {
            let rule = model.questions.iter().find(|rule| rule.signature.name == answered.name);
            points.add(rule.map_or(0, |rule| rule.worth), 2 * u64::from(answered.is_right));
        }

        let (phrases, score, page) = (self.phrases.clone(), points.per_cent(), String::new());
        // A meaning may be the answer to a question.
        let is_quiz_over = self.questions.iter().chain(&unasked).all(|posed| posed.is_over);
        let meanings = if is_quiz_over { self.meanings.clone() } else { Vec::new() };
        let debrief =
            Debrief { objectives, conduct, phrases, meanings, customs, questions, score, page };
        Debrief {
            page: super::page::write(&debrief, languages.interface(&town.scenario)),
            ..debrief
        }
    }
}
