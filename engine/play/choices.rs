//! The player's choices, in words.

use rustc_hash::FxHashMap;

use crate::model::{ActionId, Moment, Value, Verb};
use crate::narrate::{Narrator, as_sentence};
use crate::sim::{self, Record, RecordKind, Town};
use crate::story::{Languages, Phrase, Speech};

/// One thing that the player can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Choice {
    /// For `Command::Choose`: `bow(alex, gran)`, `accept pour(father, alex)` or `wait`.
    pub id: String,
    /// The KB's name for its action, unless it is to wait or answers a question.
    pub action: Option<String>,
    /// That action's arguments.
    pub args: Vec<String>,
    /// Its `label`, or else as the story would tell it.
    pub text: String,
    /// That in the language of the gloss.
    pub gloss: Option<String>,
    /// What the player would say aloud, unless it has a `label`.
    pub speech: Vec<Speech>,
    /// Where it belongs in a menu. Choices come in this order.
    pub group: ChoiceGroup,
    /// The paths of the pictures and recordings that go with its `text`.
    pub media: Vec<String>,
    /// All that a menu shows of it, under its group's heading.
    pub(crate) shown: Phrase,
}

/// A part of a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ChoiceGroup {
    /// To a question or a request, or in a conversation.
    Answer,
    /// Any other action.
    Deed,
    /// To a place or a thing.
    Walk,
    /// To wait, or to say nothing.
    Wait,
}

impl ChoiceGroup {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Deed => "deed",
            Self::Walk => "walk",
            Self::Wait => "wait",
        }
    }

    /// The engine's line that heads it.
    pub(crate) fn heading(self) -> Option<&'static str> {
        match self {
            Self::Answer => Some("menu_answer"),
            Self::Deed => Some("menu_do"),
            Self::Walk => Some("menu_go"),
            Self::Wait => None,
        }
    }
}

impl Choice {
    pub(crate) fn worded(
        id: String,
        group: ChoiceGroup,
        words: Phrase,
        media: Vec<String>,
    ) -> Self {
        let Phrase { text, gloss } = words.clone();
        Self {
            id,
            action: None,
            args: Vec::new(),
            text,
            gloss,
            speech: Vec::new(),
            group,
            media,
            shown: words,
        }
    }
}

pub(super) fn offered(town: &Town, languages: &Languages, all: &[sim::Choice]) -> Vec<Choice> {
    let plain: Vec<Choice> =
        all.iter().map(|choice| in_menu(town, languages, choice, false)).collect();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    plain.iter().for_each(|choice| *counts.entry(&choice.shown.text).or_default() += 1);
    let distinct = |(choice, worded): (_, &Choice)| match counts[&*worded.shown.text] {
        1 => worded.clone(),
        _ => in_menu(town, languages, choice, true),
    };
    let with_deed = |(choice, worded): (&sim::Choice, Choice)| match &choice.deed {
        Some((action, args)) => Choice {
            action: Some(town.model[*action].signature.name.clone()),
            args: Narrator::new(&town.scenario).ids(args),
            ..worded
        },
        None => worded,
    };
    all.iter().zip(all.iter().zip(&plain).map(distinct)).map(with_deed).collect()
}

fn group(town: &Town, choice: &sim::Choice) -> ChoiceGroup {
    match &choice.deed {
        None => ChoiceGroup::Wait,
        Some(_) if choice.verb != Verb::Act || choice.is_reply(&town.model) => ChoiceGroup::Answer,
        Some((action, _)) if town.model.is_errand(*action) => ChoiceGroup::Walk,
        Some(_) => ChoiceGroup::Deed,
    }
}

/// `names_things` tells apart two that would read alike.
fn in_menu(town: &Town, languages: &Languages, choice: &sim::Choice, names_things: bool) -> Choice {
    let (scenario, group, id) =
        (&town.scenario, group(town, choice), choice_id(town, languages, choice));
    let things = |narrator: Narrator| match &choice.deed {
        Some((_, args)) if names_things => narrator.objects(&args[1..]),
        _ => String::new(),
    };
    let is_players =
        |args: &[Value]| args.first().and_then(|first| first.entity()) == super::player(town);
    if let Some((action, args)) = &choice.deed
        && (choice.verb == Verb::Act || (choice.verb == Verb::Accept && is_players(args)))
        && let Some(label) = town.model[*action].says(Moment::Label)
        && let Some(blanks) = town.blanks_for_player(label, args)
        && let Some(words) = languages.phrase(scenario, |narrator| {
            Some(narrator.caption(label, &blanks)? + &*things(narrator))
        })
    {
        let media = languages.narrator(scenario).media(label, Default::default(), &blanks, 0);
        return Choice::worded(id, group, words, media);
    }
    let (sentence, speech) = as_it_would_go(town, languages, choice);
    let with_things = |narrator: Narrator| Some(sentence(narrator)? + &*things(narrator));
    let told = languages.phrase(scenario, with_things);
    let shown = match &choice.deed {
        Some((_, args)) if group == ChoiceGroup::Walk => languages.phrase(scenario, |narrator| {
            Some(narrator.noun(args[1].entity()?).replace(char::is_control, " "))
        }),
        // Its narration might give the answer away.
        _ if choice.is_reply(&town.model)
            && let [line] = &speech[..] =>
        {
            Some(Phrase::new(languages.quoted(line, scenario), line.gloss.clone()))
        }
        _ => None,
    };
    let shown = shown.unwrap_or_else(|| languages.in_one_line(told.clone(), &speech, scenario));
    let (text, gloss) = told.map(|told| (told.text, told.gloss)).unwrap_or_default();
    let words = Phrase::new(text, gloss);
    Choice { speech, shown, ..Choice::worded(id, group, words, Vec::new()) }
}

/// A way to word a choice's sentence, and what the player would say in it.
fn as_it_would_go<'t>(
    town: &'t Town,
    languages: &Languages,
    choice: &'t sim::Choice,
) -> (impl Fn(Narrator) -> Option<String> + use<'t>, Vec<Speech>) {
    let (agent, deed) = (super::player(town), choice.deed.as_ref());
    let preview = |kind: fn(_) -> RecordKind| {
        deed.and_then(|(action, args)| town.preview(kind(*action), args, town.asker(choice)))
    };
    let record = match choice.verb {
        Verb::Decline => preview(|action| RecordKind::Refused(action, None)),
        _ => preview(RecordKind::Action),
    };
    let request = preview(RecordKind::Asked).filter(|_| choice.verb == Verb::Act);
    let spoken =
        request.iter().chain(&record).flat_map(|record| languages.spoken(record, &town.scenario));
    let speech: Vec<Speech> = spoken.filter(|line| line.0 == agent).map(|line| line.1).collect();
    let is_spoken_reply = choice.is_reply(&town.model) && !speech.is_empty();
    let sentence = move |narrator: Narrator| {
        let stock = |line| as_sentence(&narrator.stock(line, &[agent.into()]));
        let label = |record: &Record| {
            let label = town.model[record.kind.action()?]
                .says(Moment::Label)
                .filter(|_| record.agent == agent)?;
            narrator.caption(label, &town.blanks_for_player(label, &record.args)?)
        };
        let is_wordless_talk = |record: &Record| {
            narrator.sentence(record).is_none()
                && deed.is_some_and(|deed| town.model[deed.0].conversation.is_some())
        };
        let told = |record: &Record| match narrator.sentence(record) {
            None if record
                .kind
                .says(&town.model)
                .is_some_and(|says| narrator.lacks_twin(says, &record.blanks)) =>
            {
                None
            }
            None if let Some(label) = label(record) => Some(as_sentence(&label)),
            told => Some(told.unwrap_or_else(|| as_sentence(&narrator.outline(record)))),
        };
        Some(match &record {
            None if town.is_player_to_speak() => stock("says_nothing"),
            None => stock(if town.is_player_busy() { "carries_on" } else { "waits" }),
            Some(_) if is_spoken_reply => stock("says"),
            Some(record) if choice.verb == Verb::Accept && is_wordless_talk(record) => {
                let asks = as_sentence(&narrator.stock("invites", &[town.asker(choice).into()]));
                format!("{asks} {}", stock("agrees"))
            }
            Some(record) if choice.verb == Verb::Accept => {
                format!("{} {}", stock("agrees"), told(record)?)
            }
            Some(record) => told(record)?,
        })
    };
    (sentence, speech)
}

/// A choice as the story would tell it, with what the player says, whatever its `label`.
pub fn describe_choice(town: &Town, languages: &Languages, choice: &sim::Choice) -> Phrase {
    let (sentence, speech) = as_it_would_go(town, languages, choice);
    languages.in_one_line(languages.phrase(&town.scenario, sentence), &speech, &town.scenario)
}

/// The same for an action that need not be on offer.
pub fn deed_in_words(
    town: &Town,
    languages: &Languages,
    action: ActionId,
    args: &[Value],
) -> Phrase {
    describe_choice(town, languages, &sim::Choice::act(action, args.into()))
}

/// The same as a menu would show it.
pub(super) fn deed_in_menu(
    town: &Town,
    languages: &Languages,
    action: ActionId,
    args: &[Value],
) -> Phrase {
    in_menu(town, languages, &sim::Choice::act(action, args.into()), false).shown
}

/// The text by which a host makes a choice.
pub fn choice_id(town: &Town, languages: &Languages, choice: &sim::Choice) -> String {
    let Some((action, args)) = &choice.deed else { return "wait".to_owned() };
    let verb = match choice.verb {
        Verb::Accept => "accept ",
        Verb::Decline => "decline ",
        Verb::Act | Verb::Wait | Verb::Answer(_) => "",
    };
    let call = languages.narrator(&town.scenario).call(&town.model[*action].signature, args);
    format!("{verb}{call}")
}
