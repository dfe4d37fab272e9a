//! Captures and translates deeds, and the names of tags and stories.

use super::{Capture, Translation};
use crate::base::Time;
use crate::logic::{Deed, Provenance};
use crate::model::*;
use crate::save;

const STIRS: [(Stir, save::Stir); 5] = [
    (Stir::Learning, save::Stir::Learning),
    (Stir::Doubting, save::Stir::Doubting),
    (Stir::Unlearning, save::Stir::Unlearning),
    (Stir::Doing, save::Stir::Doing),
    (Stir::Refusal, save::Stir::Refusal),
];

impl Capture for Stir {
    type Saved = save::Stir;

    fn capture(&self) -> save::Stir {
        STIRS[*self as usize].1
    }
}

pub fn restore_stir(saved: save::Stir) -> Stir {
    STIRS[saved as usize].0
}

impl Capture for Deed {
    type Saved = save::Deed;

    fn capture(&self) -> save::Deed {
        let reading = |(name, args): (DeedName, &[Value])| {
            (name.capture(), args.iter().map(Capture::capture).collect())
        };
        let Deed { time, place, happening, is_true, .. } = *self;
        save::Deed {
            readings: self.readings().map(reading).collect(),
            time: time.0,
            place: place.capture(),
            happening,
            is_true,
        }
    }
}

impl Capture for DeedName {
    type Saved = save::DeedName;

    fn capture(&self) -> save::DeedName {
        match *self {
            DeedName::Action(action) => save::DeedName::Action(action.capture()),
            DeedName::Breach(norm) => save::DeedName::Breach(norm.capture()),
            DeedName::Tag(tag) => save::DeedName::Tag(tag.0),
        }
    }
}

impl Capture for Provenance {
    type Saved = save::Witnessing;

    fn capture(&self) -> save::Witnessing {
        match self {
            Provenance::Did => save::Witnessing::Did,
            Provenance::Saw => save::Witnessing::Saw,
            Provenance::Found => save::Witnessing::Found,
            Provenance::Told(teller) => save::Witnessing::Told(teller.capture()),
            Provenance::Heard => save::Witnessing::Heard,
            Provenance::Invented => save::Witnessing::Invented,
        }
    }
}

impl Translation<'_> {
    pub fn provenance(&self, saved: save::Witnessing) -> Provenance {
        match saved {
            save::Witnessing::Did => Provenance::Did,
            save::Witnessing::Saw => Provenance::Saw,
            save::Witnessing::Found => Provenance::Found,
            save::Witnessing::Told(teller) => {
                self.thing(teller).map_or(Provenance::Heard, Provenance::Told)
            }
            save::Witnessing::Heard => Provenance::Heard,
            save::Witnessing::Invented => Provenance::Invented,
        }
    }

    /// `None` if it has been edited, since its steps may then be others.
    pub fn story(&self, story: u32) -> Option<StoryId> {
        let name = self.snapshot.baseline.stories.get(story as usize)?;
        let position = self.model.stories.iter().position(|story| story.signature.name == *name);
        position.filter(|_| !self.edited.contains(name)).map(StoryId::new)
    }

    pub fn reading(
        &self,
        (name, args): &(save::DeedName, Vec<save::Value>),
    ) -> Option<(DeedName, Values)> {
        let old = match *name {
            save::DeedName::Action(action) => &self.old.actions.get(action as usize)?.name,
            save::DeedName::Breach(norm) => &self.old.norms.get(norm as usize)?.name,
            save::DeedName::Tag(tag) => self.snapshot.baseline.tags.get(tag as usize)?,
        };
        let name = match name {
            save::DeedName::Action(_) => {
                self.model.deed_named(old).filter(|new| matches!(new, DeedName::Action(_)))
            }
            save::DeedName::Breach(_) => self.model.names.norms.get(old).map(DeedName::Breach),
            save::DeedName::Tag(_) => self.model.names.tags.get(old).map(DeedName::Tag),
        }?;
        let parameters = &self.model.deed_signature(name).parameters;
        Some((name, self.args(args, parameters).filter(|args| args.len() == parameters.len())?))
    }

    pub fn deed(&self, saved: &save::Deed) -> Option<Deed> {
        let (itself, tags) = saved.readings.split_first()?;
        let (name, args) =
            self.reading(itself).filter(|(name, _)| !matches!(name, DeedName::Tag(_)))?;
        let tags = tags.iter().filter_map(|tag| match self.reading(tag)? {
            (DeedName::Tag(tag), args) => Some((tag, args)),
            _ => None,
        });
        let (time, place) = (Time(saved.time), saved.place.and_then(|place| self.thing(place)));
        Some(Deed {
            name,
            args,
            tags: tags.collect(),
            time,
            place,
            happening: saved.happening,
            is_true: saved.is_true,
        })
    }
}
