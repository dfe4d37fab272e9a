//! What the player is shown when it is their turn.

use crate::base::Translated;
use crate::model::{EntityId, Expr, Verb};
use crate::narrate::{Narrator, as_sentence};
use crate::sim::{self, RecordKind, Town};
use crate::story::{Languages, Phrase, Speech};

const MOST_LISTED: usize = 12;

/// Where the player is, and what they can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// The place that they are in.
    pub place: Phrase,
    /// The nearest of those whom they see.
    pub company: Vec<Phrase>,
    /// What they carry.
    pub carried: Vec<Phrase>,
    /// The scene's `status`, each as its label and its value.
    pub status: Vec<Phrase>,
    /// What their agent would be wanting, were it left to itself.
    pub wishes: Vec<Phrase>,
    /// All that they believe to be possible, right or wrong. The last is to wait.
    pub choices: Vec<Choice>,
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
    /// All but its place and choices, a line to each.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("You see: ", &self.company, ", "),
            ("You have: ", &self.carried, ", "),
            ("", &self.status, "; "),
            ("On your mind: ", &self.wishes, " "),
        ];
        let line = |(label, all, between): (&str, &Vec<Phrase>, &str)| {
            format!(
                "{label}{}",
                all.iter().map(Phrase::to_string).collect::<Vec<_>>().join(between)
            )
        };
        lists.into_iter().filter(|list| !list.1.is_empty()).map(line)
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
    let choices = choices(town, languages, agent);
    Some(Prompt {
        place: name(
            town.world.evaluator(town.now).place_of(agent).unwrap_or(town.scenario.outdoors),
        )?,
        company: town
            .in_players_sight(core.agent)
            .into_iter()
            .take(MOST_LISTED)
            .filter_map(name)
            .collect(),
        carried: carried.take(MOST_LISTED).filter_map(name).collect(),
        status: town.part().iter().flat_map(|part| &part.status).filter_map(status_line).collect(),
        wishes: town.players_wishes().into_iter().filter_map(wish).collect(),
        choices,
    })
}

fn choices(town: &Town, languages: &Languages, agent: EntityId) -> Vec<Choice> {
    let offered = town.choices(&[]);
    let describe = |choice, names_things| describe(town, languages, agent, choice, names_things);
    let plain: Vec<Choice> = offered.iter().map(|choice| describe(choice, false)).collect();
    let is_ambiguous = |choice: &Choice| {
        let reads_alike =
            |other: &&Choice| other.text == choice.text && other.speech == choice.speech;
        plain.iter().filter(reads_alike).count() > 1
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
