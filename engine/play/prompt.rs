//! What the player is shown when it is their turn.

use super::choices::{Choice, ChoiceGroup, offered};
use crate::base::Translated;
use crate::model::{EntityId, Expr};
use crate::narrate::{Narrator, as_sentence, spaced};
use crate::sim::{RecordKind, Town};
use crate::story::{Interface, Languages, Phrase};

/// Where the player is, and what they can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Prompt {
    /// The place that they are in.
    pub place: Phrase,
    /// Those whom they see, the nearest first.
    pub company: Vec<Phrase>,
    /// What they carry.
    pub carried: Vec<Phrase>,
    /// The scene's `status`, each as its label and its value.
    pub status: Vec<Phrase>,
    /// What their agent would be wanting, were it left to itself.
    pub wishes: Vec<Phrase>,
    /// A question from the KB. Its answers are then the only choices, and `wait` skips it.
    pub question: Option<Question>,
    /// All that they believe to be possible, right or wrong, or at their turn in a conversation,
    /// what they can say. The last is to wait.
    pub choices: Vec<Choice>,
    /// The names of the actions that can be taken in more than 500 ways. `choices` has the nearest,
    /// and `Command::Choose` takes any other when its things are named.
    pub unlisted: Vec<String>,
}

/// One of the KB's questions, as it is put to the player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Question {
    /// The KB's name for it.
    pub name: String,
    /// Its words.
    pub asks: Phrase,
    /// The paths of its pictures and recordings.
    pub media: Vec<String>,
}

impl Prompt {
    /// How many people or things a line names, unless all are asked for.
    pub(crate) const NAMED_IN_A_LINE: usize = 12;

    /// Whether its choices are only answers, so that they need no heading.
    pub(crate) fn is_talk(&self) -> bool {
        self.choices
            .iter()
            .all(|choice| matches!(choice.group, ChoiceGroup::Answer | ChoiceGroup::Wait))
    }

    /// All but its place, pictures and choices, a line to each. A line names at most `most` things.
    pub(crate) fn lines(&self, words: Interface, most: usize) -> Vec<String> {
        if let Some(Question { asks, .. }) = &self.question {
            return vec![words.labelled("question", asks)];
        }
        let texts = |all: &[Phrase]| all.iter().map(Phrase::to_string).collect::<Vec<_>>();
        let named = |line, all: &[Phrase]| {
            let list = words.listed(texts(&all[..all.len().min(most)]));
            match all.len().saturating_sub(most) {
                0 => words.with(line, list),
                more => words.with(line, words.with_both("and_more", list, more)),
            }
        };
        let lines = [
            (&self.company, named("you_see", &self.company)),
            (&self.carried, named("you_have", &self.carried)),
            (&self.status, texts(&self.status).join("; ")),
            (&self.wishes, words.with("on_your_mind", texts(&self.wishes).join(" "))),
        ];
        let unlisted = self.unlisted.iter().map(|action| words.with("unlisted", spaced(action)));
        lines
            .into_iter()
            .filter(|line| !line.0.is_empty())
            .map(|line| line.1)
            .chain(unlisted)
            .collect()
    }
}

pub fn is_players_turn(town: &Town) -> bool {
    town.now >= town.players_turn() && !town.is_play_over()
}

pub fn choices_with(town: &Town, languages: &Languages, other: EntityId) -> Vec<Choice> {
    offered(town, &super::players_languages(town, languages), &town.choices_with(other).choices)
}

/// With a question come its answers, which take the place of all other choices.
pub fn prompt(
    town: &Town,
    languages: &Languages,
    question: Option<(Question, Vec<Choice>)>,
) -> Option<Prompt> {
    let (agent, core) = (super::player(town)?, town.model.core);
    let languages = &super::players_languages(town, languages);
    let phrase = |say: &dyn Fn(Narrator) -> Option<String>| languages.phrase(&town.scenario, say);
    let name = |thing: EntityId| {
        phrase(&|narrator| Some(narrator.noun(thing).replace(char::is_control, " ")))
    };
    let wish = |goal| {
        let record = town.preview(RecordKind::Goal(goal), &[agent.into()], None)?;
        phrase(&|narrator| narrator.sentence(&record))
    };
    let status_line = |(expr, label): &(Expr, Translated)| {
        let value = town.with_truth(|truth| truth.value(expr, &mut Default::default()));
        phrase(&|narrator| {
            let (label, value) =
                (label.get(narrator.language())?, narrator.value(value, expr.ty, Narrator::noun));
            Some(as_sentence(&narrator.stock("labelled", &[label.as_str().into(), value.into()])))
        })
    };
    let carried = town
        .in_players_sight(core.thing)
        .into_iter()
        .filter(|&thing| town.world.holder(thing) == Some(agent));
    let menu = if question.is_some() { Default::default() } else { town.menu() };
    let (question, answers) = question.unzip();
    Some(Prompt {
        place: name(
            town.world.evaluator(town.now).place_of(agent).unwrap_or(town.scenario.outdoors),
        )?,
        company: town.in_players_sight(core.agent).into_iter().filter_map(name).collect(),
        carried: carried.filter_map(name).collect(),
        status: town.part().iter().flat_map(|part| &part.status).filter_map(status_line).collect(),
        wishes: town.players_wishes().into_iter().filter_map(wish).collect(),
        unlisted: menu.cut_short.iter().map(|&id| town.model[id].signature.name.clone()).collect(),
        choices: answers.unwrap_or_else(|| offered(town, languages, &menu.shown(&town.model))),
        question,
    })
}
