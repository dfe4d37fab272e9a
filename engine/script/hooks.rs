//! The names that make a script's function a hook, and the numbers by which a run knows them.

use crate::model::{ActionId, Model, Stir};

pub const LEARNS: &str = "learns";

/// Each with its parameters, in the order of [`Hook`]'s constants.
pub const FIXED: [(&str, &str); 11] = [
    ("goal_value", "me, goal, venue"),
    ("decide", "me, goal, venue"),
    ("request_value", "me, request"),
    ("perceives", "me, seen"),
    ("meets", "me, other"),
    (LEARNS, "me, news"),
    ("hears_of", "me, deed"),
    ("has_done", "me, deed"),
    ("is_refused", "me, deed"),
    ("in_story", "me, story"),
    ("each_morning", "me"),
];

/// Before an action's name: for its end, and for its start.
pub const PREFIXES: [&str; 2] = ["on_", "during_"];

/// By hook.
pub fn names(model: &Model) -> Vec<String> {
    let reactions = model
        .actions
        .iter()
        .flat_map(|action| PREFIXES.map(|prefix| format!("{prefix}{}", action.signature.name)));
    FIXED.iter().map(|hook| hook.0.to_owned()).chain(reactions).collect()
}

/// One of [`FIXED`], or after those, an action's end or start.
#[derive(Clone, Copy, PartialEq)]
pub struct Hook(pub usize);

impl Hook {
    pub const GOAL_VALUE: Hook = Hook(0);
    pub const DECIDE: Hook = Hook(1);
    pub const REQUEST_VALUE: Hook = Hook(2);
    pub const PERCEIVES: Hook = Hook(3);
    pub const MEETS: Hook = Hook(4);
    pub const LEARNS: Hook = Hook(5);
    pub const IN_STORY: Hook = Hook(9);
    pub const EACH_MORNING: Hook = Hook(10);

    pub fn of(stir: Stir) -> Hook {
        match stir {
            Stir::Learning | Stir::Doubting | Stir::Unlearning => Hook(6),
            Stir::Doing => Hook(7),
            Stir::Refusal => Hook(8),
        }
    }

    pub fn reaction(action: ActionId, is_start: bool) -> Hook {
        Hook(FIXED.len() + 2 * action.index() + usize::from(is_start))
    }

    pub fn parameters(self) -> usize {
        FIXED.get(self.0).map_or(2, |(_, parameters)| parameters.split(',').count())
    }

    /// It answers something perceived, and has no result.
    pub fn is_reaction(self) -> bool {
        self.0 >= Hook::PERCEIVES.0
    }

    pub fn may_intend(self) -> bool {
        self != Hook::GOAL_VALUE && self != Hook::REQUEST_VALUE
    }
}
