//! What is where on the screen: faces, speech, signs, and whatever is under the pointer.

use glam::{Vec2, Vec3};

use super::Show;
use super::buildings::{Building, entry};
use super::playback::Line;
use super::scenery::Place;
use crate::api::{Id, PlotKind};

/// In points of the screen: how far from a figure a click may land.
const CLICK_TOLERANCE: f32 = 10.0;
/// In metres from the eye.
const NAME_DISTANCE: f32 = 32.0;

pub struct Face {
    pub id: Id,
    pub middle: Vec3,
    /// Where it is on the screen, and how wide, in points.
    pub spot: Vec2,
    pub side: f32,
}

impl Show {
    /// Those that are before the camera and behind no building, nearest to its focus first.
    pub fn faces_in_view(&self) -> Vec<Face> {
        let (eye, projector) = (self.camera.eye(), self.camera.projector());
        let standing = self
            .roofs
            .buildings_around(self.camera.focus)
            .map(|index| (index, &self.scenery.buildings[index]));
        let standing: Vec<_> = standing
            .filter(|&(index, building)| !self.roofs.is_lifted(index, building))
            .map(|(_, building)| building.bounds())
            .collect();
        let face = |(id, middle, radius): (Id, Vec3, f32)| {
            let spot = projector.project(middle)?;
            let is_hidden = standing
                .iter()
                .any(|&bounds| entry(bounds, eye, middle - eye).is_some_and(|share| share < 1.0));
            let side = 2.0 * radius / middle.distance(eye) / self.camera.metres_per_point();
            (!is_hidden).then_some(Face { id, middle, spot, side })
        };
        let mut faces: Vec<_> =
            self.stage.faces(&self.playback.simulation).filter_map(face).collect();
        let distance = |face: &Face| face.middle.distance(self.camera.focus);
        faces.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        faces
    }

    /// Whether a figure whose face is at a point has its name over it.
    pub fn is_named(&self, id: Id, face: Vec3) -> bool {
        face.distance(self.camera.eye()) < NAME_DISTANCE || Some(id) == self.selected
    }

    /// What each of some figures has lately said, if anything.
    pub fn lines_on_show<T>(
        &self,
        figures: impl Iterator<Item = (Id, T)>,
    ) -> impl Iterator<Item = (Id, T, &Line)> {
        let spoken = self.playback.recent_lines().filter(|line| line.is_spoken());
        let lines = figures.filter_map(move |(id, figure)| {
            Some((id, figure, spoken.clone().find(|line| line.agent == Some(id))?))
        });
        // Witnesses who all say the same would crowd out the line that they mind.
        let mut said = rustc_hash::FxHashSet::default();
        lines.filter(move |&(.., line)| said.insert((line.time.millis(), &line.text)))
    }

    /// The name of each place that is large enough to have one, nearest to the camera's focus first.
    pub fn signs(&self) -> Vec<(Vec3, &str)> {
        let eye = self.camera.eye();
        let sign = |place: &Place| {
            let (middle, size) =
                (place.area[0].midpoint(place.area[1]), (place.area[1] - place.area[0]).x);
            let distance = middle.distance(eye);
            let is_legible = size > 2.0
                && size / distance > 0.008
                && distance < 2.0 * self.camera.distance + 20.0;
            match place.kind {
                _ if !is_legible => None,
                PlotKind::Room => ((14.0..60.0).contains(&self.camera.distance)
                    && self.roofs.is_uncovered(middle))
                .then_some(middle.with_z(place.area[1].z - 0.4)),
                PlotKind::Building if !self.roofs.is_uncovered(middle) => {
                    Some(middle.with_y(9.0 + 0.012 * distance))
                }
                PlotKind::Building | PlotKind::District | PlotKind::Open => {
                    Some(middle.with_z(place.area[0].z - 0.01 * distance).with_y(3.2))
                }
            }
        };
        let places = self.scenery.places.iter();
        let mut signs: Vec<_> =
            places.filter_map(|place| Some((sign(place)?, &*place.name))).collect();
        let distance = |point: Vec3| point.distance_squared(self.camera.focus);
        signs.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        signs
    }

    /// The figure or thing under a point of the screen, or else the building or the place.
    pub fn pick(&self, point: Vec2) -> Option<Id> {
        let (projector, eye, ray) =
            (self.camera.projector(), self.camera.eye(), self.camera.ray(point));
        let actors = self
            .stage
            .actors()
            .iter()
            .map(|actor| (actor.id, actor.position, actor.height() + 0.3));
        let others = self
            .stage
            .extras()
            .iter()
            .map(|extra| (extra.id, extra.position, 1.8))
            .chain(self.stage.props().map(|(id, foot)| (id, foot, 0.3)));
        let figure_hit = |(id, foot, height): (Id, Vec3, f32)| {
            let (low, high) =
                (projector.project(foot)?, projector.project(foot + Vec3::Y * height)?);
            let nearest = low.lerp(
                high,
                ((point - low).dot(high - low) / low.distance_squared(high).max(1.0))
                    .clamp(0.0, 1.0),
            );
            Some((nearest.distance(point), id))
                .filter(|&(distance, _)| distance < CLICK_TOLERANCE + 0.15 * low.distance(high))
        };
        let building_hit = |(index, building): (usize, &Building)| {
            let enters = entry(building.bounds(), eye, ray).filter(|&enters| enters > 0.0)?;
            Some((enters, building.id?)).filter(|_| !self.roofs.is_lifted(index, building))
        };
        let closest = |hits: &mut dyn Iterator<Item = (f32, Id)>| {
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
        };
        closest(&mut actors.chain(others).filter_map(figure_hit))
            .or_else(|| {
                closest(&mut self.scenery.buildings.iter().enumerate().filter_map(building_hit))
            })
            .or_else(|| Some(self.scenery.place_at(self.ground_at(point)?)?.id))
    }

    pub fn ground_at(&self, point: Vec2) -> Option<Vec3> {
        let (eye, ray) = (self.camera.eye(), self.camera.ray(point));
        (ray.y < 0.0).then(|| (eye - ray * eye.y / ray.y).with_y(0.0))
    }
}
