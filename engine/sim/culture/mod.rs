//! Culture at run time: layers that change, norms that are kept or broken, and occasions.

mod layers;
mod norms;
mod occasions;

pub use occasions::Gathering;
