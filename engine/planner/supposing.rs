//! Plans on a guess at where someone is.

use super::Situation;
use super::hypothesis::Hypothesis;
use crate::base::Point;
use crate::logic::Fact;
use crate::model::EntityId;

impl Situation<'_> {
    /// Lends `run` this situation with someone put in a place, and on the street, at a point.
    pub fn supposing<T>(
        self,
        person: EntityId,
        (place, point): (EntityId, Option<Point>),
        run: impl FnOnce(Situation) -> T,
    ) -> T {
        let mut supposed = Hypothesis::new(self);
        supposed.write(Fact::Attribute(person, self.model.core.holder), place.into());
        supposed.write(Fact::Position(person), point.into());
        run(Situation { beliefs: &supposed, ..self })
    }
}
