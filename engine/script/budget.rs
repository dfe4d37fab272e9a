//! Counts all the work of one call. Rhai's own count starts again in each closure that it runs.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

pub const MAX_OPERATIONS: u64 = 100_000;
/// `value_iteration` runs a function for each of up to 2,187 states, so it has its own allowance.
pub const MAX_SOLVING: u64 = 100 * MAX_OPERATIONS;

pub struct Budget {
    operations: Cell<u64>,
    solving: Cell<u64>,
    /// What `value_iteration` has been paid for in this call.
    solved: RefCell<FxHashSet<String>>,
}

fn take(left: &Cell<u64>, amount: u64) -> bool {
    let is_enough = left.get() > amount;
    left.set(left.get().saturating_sub(amount));
    is_enough
}

impl Budget {
    pub fn whole() -> Self {
        Self {
            operations: (MAX_OPERATIONS + 1).into(),
            solving: (MAX_SOLVING + 1).into(),
            solved: RefCell::default(),
        }
    }

    /// Starts again with one of so many equal shares of a whole budget.
    pub fn restart_with_share(&self, shares: u64) {
        self.operations.set(MAX_OPERATIONS / shares);
        self.solving.set(MAX_SOLVING / shares);
        self.solved.borrow_mut().clear();
    }

    /// False once there is none left.
    pub fn spend_operation(&self) -> bool {
        take(&self.operations, 1)
    }

    pub fn spend_on_solving(&self, operations: u64) -> bool {
        take(&self.solving, operations)
    }

    pub fn left_for_solving(&self) -> u64 {
        self.solving.get()
    }

    /// Whether this call asks a question of `value_iteration` for the first time.
    pub fn is_new_question(&self, key: &str) -> bool {
        let mut solved = self.solved.borrow_mut();
        !solved.contains(key) && solved.insert(key.to_owned())
    }

    pub fn has_asked(&self, key: &str) -> bool {
        self.solved.borrow().contains(key)
    }

    pub fn is_spent(&self) -> bool {
        self.operations.get() == 0
    }
}
