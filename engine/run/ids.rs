//! Ids, with a type for each sort of thing.

use std::fmt;
use std::sync::Arc;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// It is the name that the scene gives, or for something that has none, one such as `Loaf#3`.
        /// It is cheap to clone, outlasts a save, and can be passed wherever a `&str` can.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(Arc<str>);

        impl $name {
            /// The call that it is given to checks that there is such a thing.
            pub fn new(name: impl AsRef<str>) -> Self {
                Self(name.as_ref().into())
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                **self == *other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                **self == **other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    /// Names an agent.
    AgentId,
    /// Names a place.
    PlaceId,
    /// Names a thing of any kind.
    ThingId,
}

impl From<AgentId> for ThingId {
    fn from(agent: AgentId) -> Self {
        Self(agent.0)
    }
}

impl From<PlaceId> for ThingId {
    fn from(place: PlaceId) -> Self {
        Self(place.0)
    }
}

/// Names an order among its agent's. It is the `id` of the happening in which the action began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct OrderId(pub u64);
