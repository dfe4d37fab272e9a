//! What every part needs in order to capture itself as a save's plain data, and to restore itself.
//!
//! Each type with state has a [`Capture`] and a `restore` beside it. `restore` names every field,
//! so a new one does not compile until it is saved or left out on purpose. It takes ids through a
//! [`Translation`], and gives `None` for what an edit has made meaningless.

mod capture;
mod deeds;
mod differences;
mod glossary;
mod methods;
mod routes;
mod things;
mod translation;

pub use capture::{Capture, by_key};
pub use deeds::restore_stir;
pub use differences::Differences;
pub use glossary::{glossary, methods};
pub use things::ThingMap;
pub use translation::{Translation, restore_all};
