//! Lays places out as buildings, rooms and districts, and joins them with doors and ways.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Door, Section};
use super::lots::{ALLEY, Grid, LotRequest, USUAL_SIZE};
use super::map::MapSpec;
use super::streets::Streets;
use super::things::SceneThings;
use crate::base::{Point, Problems, Rect, Time};
use crate::logic::{FaultLog, Store, create};
use crate::model::{AttributeId, EntityId, Value};
use crate::sim::{GroundBuilder, Label, NodeId, Opening, Role, SceneEntry, Site, World};

/// The attribute values that the layout decides: what lies in what, and the sides of each way.
pub type Placements = FxHashMap<EntityId, Vec<(AttributeId, Value)>>;

enum Roads {
    Grid(Grid),
    Drawn(Streets),
}

/// Whether a building's front faces east or west. On a grid, none does.
fn is_sideways(footprint: Rect, kerb: Point) -> bool {
    let wall = footprint.nearest(kerb);
    (kerb.x - wall.x).abs() > (kerb.y - wall.y).abs()
}

struct Layout<'a> {
    scene: &'a mut SceneThings,
    world: &'a mut World,
    problems: &'a mut Problems,
    ground: GroundBuilder,
    roads: Roads,
    placements: Placements,
    /// For each building and room.
    fronts: FxHashMap<EntityId, Front>,
}

#[derive(Clone, Copy)]
struct Front {
    building: EntityId,
    footprint: Rect,
    kerb: NodeId,
}

pub fn lay_out(
    map: &MapSpec,
    scene: &mut SceneThings,
    world: &mut World,
    problems: &mut Problems,
) -> (GroundBuilder, Placements) {
    let parents = parents(scene, world, problems);
    let districts: FxHashSet<usize> = parents.iter().flatten().copied().collect();
    let is_building = |&index: &usize| {
        scene.groups[index].entry.section == Section::Place && !districts.contains(&index)
    };
    let buildings: Vec<(usize, usize)> = (0..scene.groups.len())
        .filter(is_building)
        .flat_map(|index| (0..scene.groups[index].things.len()).map(move |number| (index, number)))
        .collect();
    let request = |&(index, _): &(usize, usize)| {
        let entry = &scene.groups[index].entry;
        LotRequest {
            size: entry.size.unwrap_or(USUAL_SIZE),
            position: entry.position,
            district: parents[index].map(|district| scene.ranks[district]),
            rank: scene.ranks[index],
            span: entry.id.span,
        }
    };
    let requests: Vec<LotRequest> = buildings.iter().map(request).collect();
    let (footprints, middle, roads) = if map.streets.is_empty() {
        let mut grid = Grid::new(map, &requests, problems);
        let middle = Point::new(grid.columns / 2 * map.block, grid.rows / 2 * map.block);
        (grid.allot(&requests, problems), middle, Roads::Grid(grid))
    } else {
        let streets = Streets::new(&map.streets, problems);
        (streets.allot(&requests, problems), streets.middle(), Roads::Drawn(streets))
    };

    let mut plots: Vec<_> = buildings.into_iter().zip(footprints).collect();
    plots.sort_by_key(|&((index, _), _)| scene.ranks[index]);
    let mut layout = Layout {
        scene,
        world,
        problems,
        ground: GroundBuilder::default(),
        roads,
        placements: Placements::default(),
        fronts: FxHashMap::default(),
    };
    let outdoors = layout.scene.outdoors;
    let node = layout.kerb(Rect::spanning(middle, middle));
    layout.ground.add_site(Site::new(outdoors, Role::District, node, None));
    for ((index, number), footprint) in plots {
        let kerb = layout.building(index, number, footprint);
        layout.enclose(layout.scene.groups[index].things[number], index, &parents, footprint, kerb);
    }
    layout.scene.order.clone().into_iter().for_each(|index| layout.listed_way(index));
    let Layout { mut ground, roads, placements, .. } = layout;
    match roads {
        Roads::Grid(grid) => grid.pave(&mut ground, outdoors),
        Roads::Drawn(streets) => streets.pave(&mut ground, outdoors),
    }
    (ground, placements)
}

/// For each group, the index of the group that it is `in`.
fn parents(scene: &SceneThings, world: &World, problems: &mut Problems) -> Vec<Option<usize>> {
    let model = &world.model;
    let mut parents = vec![None; scene.groups.len()];
    for (index, group) in scene.groups.iter().enumerate() {
        let Some(name) = &group.entry.inside else { continue };
        let Some(place) =
            scene.resolve(model, name, model.core.place, "what a place is in", problems)
        else {
            continue;
        };
        let parent = scene.group_of(place).filter(|&parent| {
            let entry = &scene.groups[parent].entry;
            entry.section == Section::Place
                && scene.groups[parent].things == [place]
                && entry.rooms.is_empty()
                && entry.size.or(entry.position).is_none()
                && matches!(entry.door, Door::Plain)
        });
        if parent.is_none() {
            let hint = "a district has no `size`, `position`, `door` or `rooms`; list a building's parts under `rooms`";
            problems.error(name.span, format!("`{}` cannot have places in it", name.text), hint);
        } else if std::iter::successors(parent, |&up| parents[up]).any(|up| up == index) {
            problems.error(
                name.span,
                format!("`{}` would lie inside itself", group.entry.id.text),
                "remove one `in`",
            );
        } else {
            parents[index] = parent;
        }
    }
    parents
}

impl Layout<'_> {
    fn put(&mut self, thing: EntityId, attribute: AttributeId, value: EntityId) {
        self.placements.entry(thing).or_default().push((attribute, value.into()));
    }

    fn kerb(&mut self, near: Rect) -> NodeId {
        match &mut self.roads {
            Roads::Grid(grid) => grid.kerb(near.centre(), &mut self.ground, self.scene.outdoors),
            Roads::Drawn(streets) => streets.kerb(near, &mut self.ground, self.scene.outdoors),
        }
    }

    fn add_place(&mut self, place: EntityId, area: Rect) -> NodeId {
        let node = self.ground.node(area.centre(), place);
        self.ground.add_site(Site::new(place, Role::Room, node, Some(area)));
        node
    }

    /// The first room runs along the front, and the others lie behind it. Gives the kerb.
    fn building(&mut self, index: usize, number: usize, whole: Rect) -> NodeId {
        let (place, rooms) =
            (self.scene.groups[index].things[number], self.scene.groups[index].rooms.clone());
        let (kerb, holder) = (self.kerb(whole), self.world.model.core.holder);
        // It is worked out as if it faced north or south.
        let turns = is_sideways(whole, self.ground.point(kerb));
        let (footprint, centre) = (whole.flipped(turns), whole.centre().flipped(turns));
        let (front, back) = if self.ground.point(kerb).flipped(turns).y < centre.y {
            (footprint.min.y, footprint.max.y)
        } else {
            (footprint.max.y, footprint.min.y)
        };
        let wall = if rooms.len() > 1 { front + (back - front) * 2 / 5 } else { back };
        let strip = |left: i32, right: i32, a: i32, b: i32| {
            Rect::spanning(Point::new(left, a), Point::new(right, b)).flipped(turns)
        };

        let hall = rooms.first().map_or(place, |&room| self.scene.groups[room].things[number]);
        let entrance = self.add_place(hall, strip(footprint.min.x, footprint.max.x, front, wall));
        self.ground.add_site(Site::new(place, Role::Building, entrance, Some(whole)));
        let frontage = Front { building: place, footprint: whole, kerb };
        self.fronts.insert(place, frontage);
        // The first room's door is the front door, if the building does not name its own.
        let has_door = |index: usize| !matches!(self.scene.groups[index].entry.door, Door::Plain);
        if let Some(&room) =
            rooms.first().filter(|&&room| number == 0 && has_door(index) && has_door(room))
        {
            let (span, hint) = (self.scene.groups[room].entry.id.span, "give it in one of the two");
            self.problems.error(
                span,
                "this room's `door` and its building's are the same door",
                hint,
            );
        }
        let front_door = rooms.first().copied().filter(|_| !has_door(index)).unwrap_or(index);
        let doorway = Point::new(centre.x, front).flipped(turns);
        let outside = self.door(front_door, number, [kerb, entrance], doorway);
        self.ground.set_forecourt(place, kerb, outside.unwrap_or(kerb));

        for (position, &room) in rooms.iter().enumerate() {
            let thing = self.scene.groups[room].things[number];
            self.put(thing, holder, place);
            self.fronts.insert(thing, frontage);
            if let Some(behind) = position.checked_sub(1) {
                let edge = |rooms_before: usize| {
                    footprint.min.x
                        + (i64::from(footprint.width()) * rooms_before as i64
                            / (rooms.len() as i64 - 1)) as i32
                };
                let area = strip(edge(behind), edge(position), wall, back);
                let node = self.add_place(thing, area);
                self.door(
                    room,
                    number,
                    [entrance, node],
                    Point::new(area.flipped(turns).centre().x, wall).flipped(turns),
                );
            }
        }
        kerb
    }

    /// Gives the first node on the way from the outer end to the door, if there is a door.
    fn door(
        &mut self,
        index: usize,
        number: usize,
        ends: [NodeId; 2],
        at: Point,
    ) -> Option<NodeId> {
        let group = &self.scene.groups[index];
        let way = group.door.map(|door| self.scene.groups[door].things[number]);
        let has_door = !matches!(group.entry.door, Door::Missing);
        has_door.then(|| self.connect(way, ends, [at, at], None)[0])
    }

    /// Joins two nodes through an opening that has a point on each side. Gives the node that each
    /// now leads to.
    fn connect(
        &mut self,
        way: Option<EntityId>,
        mut ends: [NodeId; 2],
        points: [Point; 2],
        length: Option<i64>,
    ) -> [NodeId; 2] {
        let given = ends;
        if let Some(way) = way {
            for side in 0..2 {
                if self.place_of(ends[side]) == self.scene.outdoors {
                    ends[side] = self.doorstep(way, ends[side], points[side]);
                }
                self.put(way, self.world.model.core.sides[side], self.place_of(ends[side]));
            }
            self.ground.note_way_between(self.place_of(ends[0]), self.place_of(ends[1]));
        }
        let sills = [0, 1].map(|side| {
            let sill = self.ground.node(points[side], self.place_of(ends[side]));
            self.ground.join(ends[side], sill, None);
            sill
        });
        match way.filter(|way| self.world.model[way.kind()].crossed_by.is_some()) {
            Some(way) => self.ground.gate(way, sills),
            None => self.ground.join(sills[0], sills[1], length),
        }
        // One side or the other is always approached straight on.
        let approaches = [0, 1].map(|side| (self.ground.point(ends[side]), points[side]));
        let leads_east = approaches.iter().any(|(from, to)| from.y == to.y && from.x != to.x);
        self.ground.openings.push(Opening { ends: points, way, leads_east });
        [0, 1].map(|side| if ends[side] == given[side] { sills[side] } else { ends[side] })
    }

    fn place_of(&self, node: NodeId) -> EntityId {
        self.ground.nodes[node.index()].place
    }

    /// Makes a small place just outside a way, so that not everyone on the street is "at" that way.
    fn doorstep(&mut self, way: EntityId, street: NodeId, opening: Point) -> NodeId {
        let (model, outdoors) = (self.world.model.clone(), self.scene.outdoors);
        let (place, id) = (self.world.add(model.core.place), self.scene.roster.id(&model, way));
        let name = self.scene.roster.entry(way).and_then(|(entry, _)| entry.names.first().cloned());
        let names = vec![name.unwrap_or_else(|| {
            crate::base::Translated::in_english(format!("the {}", id.replace('_', " ")).into())
        })];
        let entry = self.scene.roster.add_entry(SceneEntry {
            id: format!("outside_{id}"),
            names,
            likeness: Some(way.kind()),
            settings: Vec::new(),
        });
        self.scene.roster.label(place, Label { entry, number: 0 });
        create(
            &model,
            self.world,
            place,
            &[(model.core.holder, outdoors.into()), (model.core.roofed, Value::NO)],
            Time::default(),
            None,
            &FaultLog::default(),
        );
        let from = self.ground.point(street);
        let area =
            Rect::around(opening.towards(from, 800, opening.distance(from).max(800)), 1400, 1400);
        let node = self.ground.node(area.centre(), place);
        self.ground
            .add_site(Site { is_doorstep: true, ..Site::new(place, Role::Room, node, Some(area)) });
        self.ground.set_forecourt(place, street, node);
        self.ground.join(street, node, None);
        node
    }

    /// Puts a building into its district, and so on outwards, growing each district to cover it.
    fn enclose(
        &mut self,
        mut inner: EntityId,
        mut index: usize,
        parents: &[Option<usize>],
        footprint: Rect,
        kerb: NodeId,
    ) {
        while let Some(parent) = parents[index] {
            let place = self.scene.groups[parent].things[0];
            self.put(inner, self.world.model.core.holder, place);
            let site = self.ground.site(place).unwrap_or_else(|| {
                let node = self.ground.node(self.ground.point(kerb), place);
                self.ground.join(kerb, node, None);
                self.ground.set_forecourt(place, kerb, kerb);
                Site::new(place, Role::District, node, Some(footprint))
            });
            self.ground
                .add_site(Site { area: site.area.map(|area| area.union(footprint)), ..site });
            (inner, index) = (place, parent);
        }
    }

    /// Connects the two places that a group's way is `between`, if it has them.
    fn listed_way(&mut self, index: usize) {
        let (model, group) = (self.world.model.clone(), &self.scene.groups[index]);
        let Some(names) = group.entry.between.clone() else { return };
        let (way, length) = (group.things[0], group.entry.length.map(i64::from));
        let [a, b] = names.each_ref().map(|name| {
            self.scene.resolve(&model, name, model.core.place, "each end of a way", self.problems)
        });
        let (Some(a), Some(b)) = (a, b) else { return };
        let places = [a, b];
        for (place, name) in places.iter().zip(&names) {
            if *place != self.scene.outdoors && !self.fronts.contains_key(place) {
                return self.problems.error(
                    name.span,
                    "a way cannot end in a whole district",
                    "name a place in it, or `outdoors`",
                );
            }
        }
        let [Some(a), Some(b)] = places.map(|place| self.ground.site(place)) else { return };
        let sites = [a, b];
        if sites[0].node == sites[1].node {
            return self.problems.error(
                names[1].span,
                "this way leads back to where it starts",
                "name two different places",
            );
        }
        let areas = sites.map(|site| {
            self.ground.site(self.place_of(site.node)).and_then(|arrival| arrival.area)
        });
        match areas {
            [Some(a), Some(b)] => {
                let near = a.nearest(b.centre());
                self.connect(
                    Some(way),
                    sites.map(|site| site.node),
                    [near, b.nearest(near)],
                    length,
                );
            }
            [inside, other] => {
                let side = usize::from(inside.is_none());
                let path = inside.or(other).and_then(|room| self.way_round(places[side], room));
                let Some((outside, opening)) = path else { return };
                let mut ends = [outside; 2];
                ends[side] = sites[side].node;
                let doorstep = self.connect(Some(way), ends, [opening; 2], length)[1 - side];
                // A building with no front door is left by its first way to the street.
                let building = self.fronts[&places[side]].building;
                if self.ground.forecourt(building).is_some_and(|[kerb, door]| kerb == door) {
                    self.ground.set_forecourt(building, outside, doorstep);
                }
            }
        }
    }

    /// A path from the street to a room's outer wall: its last node, and the point in the wall.
    fn way_round(&mut self, place: EntityId, room: Rect) -> Option<(NodeId, Point)> {
        let &Front { footprint: building, kerb, .. } = self.fronts.get(&place)?;
        let turns = is_sideways(building, self.ground.point(kerb));
        let (building, room) = (building.flipped(turns), room.flipped(turns));
        let (street, alley) = (self.ground.point(kerb).flipped(turns).y, building.min.x - ALLEY);
        let (back, beyond) = if street < building.min.y {
            (building.max.y, ALLEY)
        } else {
            (building.min.y, -ALLEY)
        };
        let (corners, opening) = if room.min.x == building.min.x {
            (vec![Point::new(alley, room.centre().y)], Point::new(room.min.x, room.centre().y))
        } else {
            (
                vec![Point::new(alley, back + beyond), Point::new(room.centre().x, back + beyond)],
                Point::new(room.centre().x, back),
            )
        };
        let mouth = Point::new(alley, street).flipped(turns);
        let start = self.kerb(Rect::spanning(mouth, mouth));
        let last = corners.into_iter().fold(start, |last, corner| {
            let node = self.ground.node(corner.flipped(turns), self.scene.outdoors);
            self.ground.join(last, node, None);
            node
        });
        Some((last, opening.flipped(turns)))
    }
}
