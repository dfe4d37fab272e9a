//! What a part of a turn tells the turn's loop.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress {
    /// There is nothing more to do here until something changes.
    Settled,
    /// The agenda has changed, so the agent goes over it again at once.
    ThinkAgain,
}

impl Progress {
    pub fn settled_if(is_settled: bool) -> Self {
        if is_settled { Progress::Settled } else { Progress::ThinkAgain }
    }
}
