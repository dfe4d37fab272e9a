//! A scene's places, ways, things and crowds, as they are written.

use super::values::StartingValue;
use crate::base::{Point, Span, Translated};
use crate::model::{AttributeId, KindId, Noun, Offer, RelationId};
use crate::syntax::tree::Name;

pub const MAX_COUNT: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Region,
    Place,
    Room,
    Door,
    Way,
    Thing,
    Crowd,
}

#[derive(Clone, Debug, Default)]
pub enum Door {
    #[default]
    Plain,
    Missing,
    Way(Box<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: Name,
    pub kind: KindId,
    pub section: Section,
    /// With a count, even of 1, its things are numbered.
    pub count: Option<u32>,
    /// A crowd's count before the crowds were resized.
    pub written_count: u32,
    /// Its count is one for every so many people in crowds.
    pub one_per: Option<u32>,
    pub names: Vec<Translated<Noun>>,
    pub settings: Vec<(AttributeId, StartingValue, Span)>,
    pub affords: Option<Vec<Offer>>,
    pub holds: Option<Vec<(KindId, u32)>>,
    pub known_to: Vec<Name>,
    pub household: (u32, u32),
    pub inside: Option<Name>,
    pub position: Option<[i32; 2]>,
    pub placing: crate::sim::Placing,
    pub furniture: Option<crate::sim::Furniture>,
    pub size: Option<[i32; 2]>,
    pub rooms: Vec<Entry>,
    pub door: Door,
    pub between: Option<[Name; 2]>,
    pub length: Option<i32>,
    pub outline: Vec<Point>,
    /// Its outline is in thousandths of a percent of the map, and not in millimetres.
    pub is_relative: bool,
    /// The relation that holds between any two of one household.
    pub related_by: Option<RelationId>,
}

impl Entry {
    pub fn new(id: Name, kind: KindId, section: Section) -> Self {
        Self {
            id,
            kind,
            section,
            count: None,
            written_count: 0,
            one_per: None,
            names: Vec::new(),
            settings: Vec::new(),
            affords: None,
            holds: None,
            known_to: Vec::new(),
            household: (1, 1),
            inside: None,
            position: None,
            placing: Default::default(),
            furniture: None,
            size: None,
            rooms: Vec::new(),
            door: Door::Plain,
            between: None,
            length: None,
            outline: Vec::new(),
            is_relative: false,
            related_by: None,
        }
    }
}
