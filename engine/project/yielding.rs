//! Names that the library has gained since its files were first released. A project may have
//! declared the same name already, and then keeps it.

use crate::syntax::tree::{ActionClause, Block, Clause, File, Name};

/// Each has an underscore, so that it is no word of the library's sentences.
const LATER_NAMES: [&str; 48] = [
    "ask_about_work",
    "bedtime_for_shift",
    "bid_good_night",
    "bow_head",
    "bow_towards",
    "break_the_ice",
    "call_it_a_night",
    "call_out",
    "change_sleeping_hours",
    "commute_time",
    "crown_the_evening",
    "eat_from_bowl",
    "enjoy_the_evening",
    "fit_sleep_to_shift",
    "full_stretch",
    "go_to_work",
    "has_peaked",
    "hold_up_cup",
    "hours_of_sleep",
    "is_at_hand",
    "is_spoilt_by_crime",
    "is_warming_up",
    "leave_the_head",
    "lie_in_bed",
    "lift_spoon",
    "look_for_food",
    "off_duty",
    "pay_for",
    "pour_into_cup",
    "praise_the_food",
    "raise_a_toast",
    "resents_many",
    "sets_off_at",
    "share_the_shock",
    "sing_along",
    "sip_from_cup",
    "sit_on_heels",
    "sit_on_seat",
    "sleeps_on_duty",
    "stoop_with_age",
    "sweep_floor",
    "take_food",
    "take_meal",
    "take_the_head",
    "time_at_home",
    "time_between",
    "walk_off_home",
    "would_not_turn_back",
];

fn outcomes(rule: &Block) -> impl Iterator<Item = &Block> {
    rule.clauses.iter().filter_map(|(clause, _)| match clause {
        Clause::OfAction(ActionClause::Sometimes { outcome, .. }) => Some(outcome),
        _ => None,
    })
}

/// All that a file declares which one of those names could be mistaken for, but for its goals.
fn names_besides_goals(file: &File) -> impl Iterator<Item = &Name> {
    let rules =
        [&file.actions, &file.mishaps, &file.occasions, &file.events, &file.norms, &file.motions];
    let rules = rules.into_iter().flatten().chain(&file.groups);
    let rules = rules.flat_map(|rule| outcomes(rule).chain([rule]));
    (rules.map(|rule| &rule.name))
        .chain(file.definitions.iter().map(|definition| &definition.name))
        .chain(file.relations.iter().map(|relation| &relation.name))
        .chain(file.things.iter().map(|thing| &thing.name))
}

/// Which of the later names a project's own files declare.
#[derive(Default)]
pub struct TakenNames {
    goals: Vec<&'static str>,
    others: Vec<&'static str>,
}

impl TakenNames {
    pub fn of<'f>(files: impl Iterator<Item = &'f File>) -> Self {
        let later = |name: &Name| LATER_NAMES.into_iter().find(|later| *later == name.text);
        files.fold(Self::default(), |mut taken, file| {
            taken.goals.extend(file.goals.iter().filter_map(|goal| later(&goal.name)));
            taken.others.extend(names_besides_goals(file).filter_map(later));
            taken
        })
    }

    /// A file of the library with `std_` before each name that is taken. `None` if it has none.
    pub fn renamed(&self, text: &str) -> Option<String> {
        let taken = || self.goals.iter().chain(&self.others);
        taken().find(|name| text.contains(**name))?;
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let rename = |piece: &str| {
            let word = piece.trim_end_matches(|letter| !is_letter(letter));
            format!("{}{piece}", if taken().any(|name| *name == word) { "std_" } else { "" })
        };
        Some(text.split_inclusive(|letter| !is_letter(letter)).map(rename).collect())
    }

    /// A project's goal takes the place of the library's, which would otherwise compete with it.
    /// One that an action is `only within` has to stay.
    pub fn drop_replaced_goals(&self, renamed: &mut File) {
        let File { goals, actions, .. } = renamed;
        let clauses = || actions.iter().flat_map(|action| &action.clauses);
        let owns_an_action = |goal: &Name| {
            clauses().any(|(clause, _)| {
                matches!(clause, Clause::OnlyWithin(owners) if owners.iter().any(|owner| owner.text == goal.text))
            })
        };
        goals.retain(|Block { name, .. }| {
            let is_taken =
                name.text.strip_prefix("std_").is_some_and(|name| self.goals.contains(&name));
            !is_taken || owns_an_action(name)
        });
    }
}
