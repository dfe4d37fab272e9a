//! What a KB marks as `notable`.

use crate::model::Model;

/// If it marks nothing, all its goals count as notable.
pub fn has_notables(model: &Model) -> bool {
    model.goals.iter().any(|goal| goal.is_notable)
        || model.actions.iter().any(|action| action.is_notable)
        || model.norms.iter().any(|norm| norm.is_notable)
}
