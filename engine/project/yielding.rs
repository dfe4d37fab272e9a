//! Names that the library has gained since its files were first released. A project may have
//! declared the same name already, and then keeps it.

use crate::syntax::tree::{ActionClause, Block, Clause, File, Name};

/// Each has an underscore, so that it is no word of the library's sentences.
const LATER_NAMES: [&str; 116] = [
    "admire_the_guests_korean",
    "answer_an_offered_cup",
    "answer_spice_as_to_a_friend",
    "answer_the_elders_at_table",
    "ask_a_friend_about_dinner",
    "ask_about_a_slip_at_dinner",
    "ask_about_spicy_food",
    "ask_about_the_rice_wine",
    "ask_about_work",
    "ask_for_a_turn_at_the_stall",
    "ask_the_guests_age",
    "ask_to_taste_the_cheese",
    "ask_what_gutting_costs",
    "ask_when_dinner_starts",
    "bedtime_for_shift",
    "beg_pardon_at_the_stall",
    "beg_the_familys_pardon",
    "bid_good_night",
    "bid_the_eldest_bye_bye",
    "bid_the_eldest_go_well",
    "bid_the_eldest_stay_well",
    "bow_head",
    "bow_towards",
    "break_the_ice",
    "brief_the_dinner_guest",
    "call_it_a_night",
    "call_out",
    "change_sleeping_hours",
    "clear_the_air_at_the_stall",
    "commute_time",
    "crown_the_evening",
    "drink_with_head_turned",
    "eat_from_bowl",
    "enjoy_the_evening",
    "eye_the_guests_bowl",
    "fit_sleep_to_shift",
    "full_stretch",
    "give_age_as_to_a_friend",
    "give_age_as_to_an_elder",
    "go_to_work",
    "greet_each_elder_of_the_house",
    "greet_from_ones_cushion",
    "greet_on_ones_feet",
    "hand_over_the_house_gift",
    "has_peaked",
    "has_sounded_out_guest",
    "have_the_fish_gutted",
    "hold_up_cup",
    "hours_of_sleep",
    "is_at_hand",
    "is_charmed_by_guest",
    "is_done_with_seconds",
    "is_spoilt_by_crime",
    "is_warming_up",
    "keep_age_to_oneself",
    "leave_the_head",
    "lie_in_bed",
    "lift_spoon",
    "look_for_food",
    "make_light_of_a_market_slip",
    "meet_the_guest_at_table",
    "need_no_dinner_advice",
    "notice_the_dinner_guest",
    "off_duty",
    "order_at_the_stall",
    "order_with_an_imperative",
    "own_to_fearing_spice",
    "own_to_liking_spice",
    "part_from_the_eldest",
    "parted_after_dinner",
    "pay_for",
    "pick_the_mature_cheese",
    "pick_the_milder_cheese",
    "play_down_ones_korean",
    "plead_foreign_shopping_ways",
    "plead_foreign_table_manners",
    "pour_into_cup",
    "praise_the_food",
    "put_out_at_dinner",
    "quiz_the_dinner_guest",
    "raise_a_toast",
    "remark_on_market_prices",
    "remark_on_the_market_crowd",
    "resents_many",
    "say_sorry_as_to_a_friend",
    "see_an_order_through",
    "sets_off_at",
    "share_the_shock",
    "sing_along",
    "sip_from_cup",
    "sip_with_head_turned",
    "sit_on_heels",
    "sit_on_seat",
    "sleeps_on_duty",
    "speak_of_a_slip_at_dinner",
    "stay_for_the_family_meal",
    "stoop_with_age",
    "sweep_floor",
    "take_food",
    "take_leave_of_the_eldest",
    "take_meal",
    "take_stock_of_the_guest",
    "take_the_fish_whole",
    "take_the_head",
    "thank_as_to_a_friend",
    "thank_as_to_an_elder",
    "time_at_home",
    "time_between",
    "turn_from_elders_to_drink",
    "use_polite_speech_to_elders",
    "walk_off_home",
    "walk_out_on_an_order",
    "want_fruit_for_today",
    "want_fruit_that_keeps",
    "whisper_about_seconds",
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

    pub fn is_empty(&self) -> bool {
        self.goals.is_empty() && self.others.is_empty()
    }

    /// Only those that the library declares too. Where the project has its own copy of the file that
    /// declares one, the rest of the library means that copy's.
    pub fn shared_with(mut self, library: &Self) -> Self {
        let is_shared = |name: &&str| library.goals.contains(name) || library.others.contains(name);
        self.goals.retain(is_shared);
        self.others.retain(is_shared);
        self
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{FileId, Problems};
    use crate::project::files::{Files, Library, Origin, Sort};

    #[test]
    fn each_later_name_is_found_among_the_librarys_declarations() {
        let parse = |path| {
            let text = String::from_utf8(Origin::Library(Sort::Kb, path).read().unwrap()).unwrap();
            crate::syntax::parse_and_index(FileId::new(0), &text, &mut Problems::default()).0
        };
        let paths = Library::of(Sort::Kb).list("".as_ref(), usize::MAX).unwrap();
        let TakenNames { goals, others } =
            TakenNames::of(Vec::from_iter(paths.into_iter().map(parse)).iter());
        let missing =
            LATER_NAMES.iter().filter(|name| !goals.contains(name) && !others.contains(name));
        assert_eq!(Vec::from_iter(missing), [&""; 0]);
    }
}
