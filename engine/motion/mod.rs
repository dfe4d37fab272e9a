//! Skeletons and motions to poses. It is pure, and nothing that it works out feeds back into a run.
//!
//! A body's own space has x to the right, y up and z backward, for a stature of 1.

mod animator;
mod feet;
mod reaching;
mod retargeting;
mod skeleton;
mod track;

pub use animator::{Animator, Footing};
pub use retargeting::retarget;
pub use skeleton::{find_joint, vector};
pub use track::{Cue, Track};

/// From 0 to 1, starting and ending at rest.
fn eased(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}
