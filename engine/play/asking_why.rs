//! Matches a player's own words to places and to choices, and says why a choice is missing.

use unicode_normalization::UnicodeNormalization;

use super::choices::deed_in_menu;
use crate::model::{ActionId, EntityId, Model, Moment, Piece, Values};
use crate::narrate::{Narrator, spaced};
use crate::sim::{Reason, Town};
use crate::story::Languages;

/// How many of the choices that fit best are explained.
const MOST_EXPLAINED: usize = 3;

/// Accents and vowel signs are hard to type on a keyboard of another language.
fn plain(text: &str) -> String {
    let is_mark = |letter: &char| matches!(letter, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{655}');
    text.to_lowercase().nfkd().filter(|letter| !is_mark(letter)).nfc().collect()
}

/// A thing's name in the scene, and all that the player may have seen it called.
fn names(town: &Town, languages: &Languages, thing: EntityId) -> Vec<String> {
    let narrator = languages.narrator(&town.scenario);
    let spoken = town.scenario.speakers.values();
    let tags = [&languages.main]
        .into_iter()
        .chain(&languages.gloss)
        .chain(&languages.speech)
        .chain(spoken);
    let nouns = tags.map(|tag| narrator.speaking(tag).noun(thing));
    let english = [
        Narrator::new(&town.scenario).noun(thing),
        spaced(&narrator.id(thing)),
        narrator.id(thing),
    ];
    nouns.chain(english).map(|name| plain(&name)).collect()
}

/// The one of some places that has just this name, or else all that have it as a part of theirs.
pub fn places_called(town: &Town, languages: &Languages, typed: &str) -> Vec<EntityId> {
    let wanted = plain(typed);
    let sites = town.world.ground.sites().filter(|site| site.area.is_some());
    let mut places: Vec<_> =
        sites.map(|site| (site.place, names(town, languages, site.place))).collect();
    // A menu shows a name with its gloss, and both may be typed.
    let is_it = |name: &String| {
        *name == wanted || wanted.strip_prefix(name).is_some_and(|rest| rest.starts_with(" ("))
    };
    match places.iter().any(|(_, names)| names.iter().any(is_it)) {
        true => places.retain(|(_, names)| names.iter().any(is_it)),
        false => places.retain(|(_, names)| names.iter().any(|name| name.contains(&wanted))),
    }
    places.into_iter().map(|(place, _)| place).collect()
}

/// How many of some words a text has, at the start of one of its own where the script spaces them.
fn matches(words: &[String], text: &str) -> usize {
    let has = |word: &&String| {
        let mut found = text.match_indices(word.as_str());
        found.any(|(at, _)| !word.is_ascii() || !text[..at].ends_with(char::is_alphanumeric))
    };
    words.iter().filter(has).count()
}

/// An action's name, and all the words by which a menu could show it.
fn vocabulary(model: &Model, action: ActionId) -> String {
    let moments = [Moment::Label, Moment::Start, Moment::Asked];
    let lines = moments
        .into_iter()
        .filter_map(|moment| model[action].says(moment))
        .flat_map(|says| &says.lines);
    let texts = lines.flat_map(|line| &line.pieces).filter_map(|piece| match piece {
        Piece::Text(text) => Some(text.as_str()),
        _ => None,
    });
    let name = &model[action].signature.name;
    plain(&[name.as_str(), &spaced(name)].into_iter().chain(texts).collect::<Vec<_>>().join(" "))
}

/// A line for each of the actions that fit some words best: that it can be chosen, or why not.
pub fn why_not_offered(town: &Town, languages: &Languages, typed: &str) -> Vec<String> {
    let (model, languages) = (&town.model, &super::players_languages(town, languages));
    let interface = languages.interface(&town.scenario);
    if town.is_player_to_speak() {
        return vec![interface.line("answer_first")];
    }
    let words = plain(typed);
    let words = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    // Shorter ones, such as "to", are in nearly every line.
    let words: Vec<String> =
        words.filter(|word| word.len() > 2 && *word != "the").map(str::to_owned).collect();
    let mut named = town.in_players_sight(model.core.thing);
    named.retain(|&thing| matches(&words, &names(town, languages, thing).join(" ")) > 0);

    let fit = |action| {
        let count = matches(&words, &vocabulary(model, action));
        let (args, reason) =
            town.nearest_miss(action, &named).filter(|_| count + named.len() > 0)?;
        let things = named.iter().filter(|&&thing| args.contains(&thing.into())).count();
        Some((2 * count + things, action, args, reason)).filter(|fit| fit.0 > 0)
    };
    let mut fits: Vec<_> = (0..model.actions.len()).map(ActionId::new).filter_map(fit).collect();
    let best = fits.iter().map(|fit| fit.0).max();
    fits.retain(|fit| Some(fit.0) == best);
    fits.sort_by_key(|fit| &model[fit.1].signature.name);
    let offered = town.menu().choices;
    let line = |(_, action, args, reason): (usize, ActionId, Values, Option<Reason>)| {
        let deed = Some((action, args));
        let (action, args) = deed.as_ref()?;
        let shown = deed_in_menu(town, languages, *action, args).to_string();
        if offered.iter().any(|choice| choice.deed == deed) {
            return Some(interface.with("can_choose", shown));
        }
        let why = reason.and_then(|reason| interface.narrator().because(&reason));
        let why = why.map(|why| {
            format!("\n  {}", interface.labelled("why", interface.with("sentence", why)))
        });
        Some(interface.with("cannot_choose", shown) + why.as_deref().unwrap_or_default())
    };
    let known = fits.iter().map(|fit| vocabulary(model, fit.1)).collect::<Vec<_>>().join(" ");
    let rest: Vec<&String> =
        words.iter().filter(|&word| matches(std::slice::from_ref(word), &known) == 0).collect();
    let is_meant = |&thing: &EntityId| {
        names(town, languages, thing)
            .iter()
            .any(|name| name.split(' ').any(|word| rest.iter().any(|typed| *typed == word)))
    };
    if named.is_empty()
        && !rest.is_empty()
        && let Some(thing) = town.world.entities(model.core.thing).find(is_meant)
    {
        return vec![interface.with(
            "not_in_sight",
            interface.narrator().knowing(languages.acquaintances.as_deref()).noun(thing),
        )];
    }
    let lines: Vec<String> = fits.into_iter().filter_map(line).take(MOST_EXPLAINED).collect();
    if lines.is_empty() { vec![interface.line("no_such_choice")] } else { lines }
}
