//! What the player is shown when it is their turn.

use rustc_hash::FxHashMap;

use crate::base::Translated;
use crate::model::{EntityId, Expr, Verb};
use crate::narrate::{Narrator, as_sentence, spaced};
use crate::sim::{self, RecordKind, Town};
use crate::story::{Languages, Phrase, Speech};

/// Where the player is, and what they can do.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// All that they believe to be possible, right or wrong. The last is to wait.
    pub choices: Vec<Choice>,
    /// The names of the actions that can be taken in more than 500 ways. `choices` has the nearest,
    /// and `Command::Choose` takes any other when its things are named.
    pub unlisted: Vec<String>,
}

/// One thing that the player can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// For `Command::Choose`: `bow(alex, gran)`, `accept pour(father, alex)` or `wait`.
    pub id: String,
    /// As the story would tell it.
    pub text: String,
    /// That in the language of the gloss.
    pub gloss: Option<String>,
    /// What the player would say aloud.
    pub speech: Vec<Speech>,
}

impl Prompt {
    /// How many people or things a line names, unless all are asked for.
    pub(crate) const NAMED_IN_A_LINE: usize = 12;

    /// All but its place and choices, a line to each. A line names at most `most` things.
    pub(crate) fn lines(&self, most: usize) -> impl Iterator<Item = String> {
        let lists = [
            ("You see: ", &self.company, ", ", most),
            ("You have: ", &self.carried, ", ", most),
            ("", &self.status, "; ", usize::MAX),
            ("On your mind: ", &self.wishes, " ", usize::MAX),
        ];
        let line = |(label, all, between, most): (&str, &Vec<Phrase>, &str, usize)| {
            let named: Vec<String> = all.iter().take(most).map(Phrase::to_string).collect();
            match all.len() - named.len() {
                0 => format!("{label}{}", named.join(between)),
                more => format!("{label}{} and {more} more", named.join(between)),
            }
        };
        let unlisted = self
            .unlisted
            .iter()
            .map(|action| format!("Only the nearest ways to \"{}\" are listed.", spaced(action)));
        lists.into_iter().filter(|list| !list.1.is_empty()).map(line).chain(unlisted)
    }
}

impl Choice {
    /// Its sentence and what is said, and on a second line, their gloss.
    pub(crate) fn label(&self) -> String {
        let line = |text: &str, speech: &mut dyn Iterator<Item = &String>| {
            speech.fold(text.to_owned(), |line, said| format!("{line} “{said}”"))
        };
        let gloss = self.gloss.as_ref().map(|gloss| {
            format!("\n({})", line(gloss, &mut self.speech.iter().flat_map(|line| &line.gloss)))
        });
        line(&self.text, &mut self.speech.iter().map(|line| &line.text))
            + gloss.as_deref().unwrap_or_default()
    }
}

/// `None` unless it is the player's turn.
pub fn prompt(town: &Town, languages: &Languages) -> Option<Prompt> {
    let is_players_turn = |_: &EntityId| town.now >= town.players_turn() && !town.is_play_over();
    let (agent, core) = (super::player(town).filter(is_players_turn)?, town.model.core);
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
            Some(as_sentence(&format!(
                "{}: {}",
                label.get(narrator.language())?,
                narrator.value(value, expr.ty, Narrator::noun)
            )))
        })
    };
    let carried = town
        .in_players_sight(core.thing)
        .into_iter()
        .filter(|&thing| town.world.holder(thing) == Some(agent));
    let menu = town.menu();
    Some(Prompt {
        place: name(
            town.world.evaluator(town.now).place_of(agent).unwrap_or(town.scenario.outdoors),
        )?,
        company: town.in_players_sight(core.agent).into_iter().filter_map(name).collect(),
        carried: carried.filter_map(name).collect(),
        status: town.part().iter().flat_map(|part| &part.status).filter_map(status_line).collect(),
        wishes: town.players_wishes().into_iter().filter_map(wish).collect(),
        choices: choices(town, languages, agent, &menu.choices),
        unlisted: menu.cut_short.iter().map(|&id| town.model[id].signature.name.clone()).collect(),
    })
}

fn choices(
    town: &Town,
    languages: &Languages,
    agent: EntityId,
    offered: &[sim::Choice],
) -> Vec<Choice> {
    let describe = |choice, names_things| describe(town, languages, agent, choice, names_things);
    let plain: Vec<Choice> = offered.iter().map(|choice| describe(choice, false)).collect();
    let mut by_text: FxHashMap<&str, Vec<&Choice>> = FxHashMap::default();
    plain.iter().for_each(|choice| by_text.entry(&choice.text).or_default().push(choice));
    let is_ambiguous = |choice: &Choice| {
        by_text[&*choice.text].iter().filter(|other| other.speech == choice.speech).nth(1).is_some()
    };
    let distinct = |(choice, described): (_, &Choice)| match is_ambiguous(described) {
        true => describe(choice, true),
        false => described.clone(),
    };
    offered.iter().zip(&plain).map(distinct).collect()
}

/// `names_things` tells apart two that would read alike.
fn describe(
    town: &Town,
    languages: &Languages,
    agent: EntityId,
    choice: &sim::Choice,
    names_things: bool,
) -> Choice {
    let preview = |kind: fn(_) -> RecordKind| {
        choice
            .deed
            .as_ref()
            .and_then(|(action, args)| town.preview(kind(*action), args, town.asker(choice)))
    };
    let records = match choice.verb {
        Verb::Decline => vec![preview(|action| RecordKind::Refused(action, None))],
        Verb::Act => vec![preview(RecordKind::Action), preview(RecordKind::Asked)],
        _ => vec![preview(RecordKind::Action)],
    };
    let say = |narrator: Narrator| {
        let stock = |line| as_sentence(&narrator.stock(line, &[Some(agent).into()]));
        let Some(record) = &records[0] else {
            return Some(stock(if town.is_player_busy() { "carries_on" } else { "waits" }));
        };
        if matches!(record.kind, RecordKind::Action(action) if town.model[action].is_turn) {
            return narrator.sentence(record).or_else(|| Some(stock("says")));
        }
        let sentence =
            narrator.sentence(record).unwrap_or_else(|| as_sentence(&narrator.outline(record)));
        let things = if names_things { narrator.objects(&record.args[1..]) } else { String::new() };
        let consent =
            if choice.verb == Verb::Accept { stock("agrees") + " " } else { String::new() };
        Some(format!("{consent}{sentence}{things}"))
    };
    let (text, gloss) = languages
        .phrase(&town.scenario, say)
        .map(|phrase| (phrase.text, phrase.gloss))
        .unwrap_or_default();
    let mut speech: Vec<Speech> = records
        .iter()
        .rev()
        .flatten()
        .flat_map(|record| languages.speech(record, &town.scenario))
        .collect();
    let player = Some(languages.narrator(&town.scenario).id(agent));
    speech.retain(|line| line.speaker == player);
    Choice { id: choice_id(town, languages, choice), text, gloss, speech }
}

/// The text by which a host makes a choice.
pub fn choice_id(town: &Town, languages: &Languages, choice: &sim::Choice) -> String {
    let Some((action, args)) = &choice.deed else { return "wait".to_owned() };
    let verb = match choice.verb {
        Verb::Accept => "accept ",
        Verb::Decline => "decline ",
        Verb::Act | Verb::Wait => "",
    };
    format!(
        "{verb}{}",
        languages.narrator(&town.scenario).call(&town.model[*action].signature, args)
    )
}
