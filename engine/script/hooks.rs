//! The names that make a script's function a hook.

pub const GOAL_VALUE: &str = "goal_value";
pub const DECIDE: &str = "decide";
pub const REQUEST_VALUE: &str = "request_value";
pub const PERCEIVES: &str = "perceives";
pub const MEETS: &str = "meets";
pub const LEARNS: &str = "learns";

/// Each with its parameters.
pub const FIXED: [(&str, &str); 6] = [
    (GOAL_VALUE, "me, goal, venue"),
    (DECIDE, "me, goal, venue"),
    (REQUEST_VALUE, "me, request"),
    (PERCEIVES, "me, seen"),
    (MEETS, "me, other"),
    (LEARNS, "me, news"),
];

/// Before an action's name: for its end, and for its start.
pub const PREFIXES: [&str; 2] = ["on_", "during_"];
