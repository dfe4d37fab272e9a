//! How those who deal with each other stand: in a ring to talk, in a line to wait, and turned to
//! whoever speaks.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::whereabouts::BODY_RADIUS;
use super::{Actor, Stage};
use crate::model::EntityId;
use crate::sim::{Company, Town};

/// All in metres.
const TALKING_GAP: f32 = 1.25;
const QUEUE_GAP: f32 = 0.85;
const HEAD_OF_A_QUEUE: f32 = 2.3;
const EARSHOT: f32 = 7.0;

/// What others ask of one actor.
#[derive(Clone, Copy, Default)]
pub struct Bearing {
    pub mark: Option<Vec3>,
    /// It stands at its mark whatever its motions say.
    pub is_firm: bool,
    pub faces: Option<Vec3>,
    pub gaze: Option<Vec3>,
    /// It is in a conversation, and another has the word.
    pub is_listening: bool,
}

fn room_for(actor: &Actor, point: Vec3, radius: f32) -> Vec3 {
    actor.place_floor.as_ref().map_or(point, |floor| floor.standing_room(point, radius))
}

impl Stage {
    /// The actor of an agent who stands still in the same place as another.
    fn beside(&self, town: &Town, other: EntityId, agent: EntityId) -> Option<usize> {
        let is_near = |&index: &usize| {
            let (actor, other_actor) = (&self.actors[index], self.actor(other));
            let is_close =
                other_actor.is_none_or(|other| other.anchor.distance(actor.anchor) < 2.0 * EARSHOT);
            !actor.is_travelling && is_close && town.world.evaluator(town.now).is_at(agent, other)
        };
        self.index(agent).filter(is_near)
    }

    /// Sets every actor's bearing. `speakers` are those known to be saying something, the latest last.
    pub(super) fn take_bearings(&mut self, town: &Town, speakers: &[EntityId]) {
        let mut bearings = vec![Bearing::default(); self.actors.len()];
        self.face_those_addressed(town, &mut bearings);
        let mut companies: Vec<Company> =
            self.actors.iter().filter_map(|actor| town.company(actor.id)).collect();
        companies.sort_by_key(|company| (company.is_conversation, company.started));
        companies.dedup_by_key(|company| company.started);
        let mut rings = Vec::new();
        companies
            .iter()
            .for_each(|company| self.form_ring(town, company, &mut rings, &mut bearings));
        self.form_queues(town, &mut bearings);
        let of_companies = companies.iter().filter_map(|company| company.speaker);
        for speaker in speakers.iter().copied().chain(of_companies).filter_map(|id| self.actor(id))
        {
            let (place, circle) = (
                town.world.holder(speaker.id),
                companies.iter().find(|company| company.members.contains(&speaker.id)),
            );
            for (actor, bearing) in self.actors.iter().zip(&mut bearings) {
                let is_near =
                    actor.id != speaker.id && actor.position.distance(speaker.position) < EARSHOT;
                let is_free = || {
                    circle.is_some_and(|circle| circle.members.contains(&actor.id))
                        || town.company(actor.id).is_none()
                };
                if is_near && town.world.holder(actor.id) == place && is_free() {
                    bearing.gaze = Some(speaker.position);
                }
            }
        }
        for (actor, mut bearing) in self.actors.iter_mut().zip(bearings) {
            bearing
                .gaze
                .take_if(|_| town.world.dullings(actor.id).any(|dulled| dulled.sight == Some(0)));
            actor.bearing = bearing;
        }
    }

    /// An agent turns to the first other one that its action names, who turns back if it is free.
    fn face_those_addressed(&self, town: &Town, bearings: &mut [Bearing]) {
        for (index, actor) in
            self.actors.iter().enumerate().filter(|(_, actor)| !actor.is_travelling)
        {
            let performances = town.performances(actor.id);
            let named = performances
                .iter()
                .flat_map(|performance| performance.args)
                .filter_map(|arg| arg.entity());
            let mut others = named
                .filter(|&other| other != actor.id)
                .filter_map(|other| self.beside(town, actor.id, other));
            let Some(other) = others.next() else { continue };
            let there = Some(self.actors[other].position);
            (bearings[index].faces, bearings[index].gaze) = (there, there);
            bearings[other].gaze.get_or_insert(actor.position);
            if town.performances(self.actors[other].id).is_empty() {
                bearings[other].faces.get_or_insert(actor.position);
            }
        }
    }

    /// `rings` has the middle and the radius of each so far.
    fn form_ring(
        &self,
        town: &Town,
        company: &Company,
        rings: &mut Vec<(Vec3, f32)>,
        bearings: &mut [Bearing],
    ) {
        let members = company
            .members
            .iter()
            .filter_map(|&member| self.beside(town, company.members[0], member));
        let (seated, mut standing): (SmallVec<[usize; 3]>, SmallVec<[usize; 3]>) =
            members.partition(|&index| self.actors[index].spot.is_some());
        for &index in seated.iter().chain(&standing) {
            bearings[index].is_listening =
                company.is_conversation && company.speaker != Some(self.actors[index].id);
        }
        let Some(first) = standing
            .first()
            .map(|&index| &self.actors[index])
            .filter(|_| seated.len() + standing.len() > 1)
        else {
            return;
        };
        let is_firm = company.is_conversation || company.members.len() > 2;
        if let Some(spot) = seated.first().and_then(|&index| self.actors[index].spot) {
            for (number, &index) in standing.iter().enumerate() {
                let before = spot.position
                    + Quat::from_rotation_y(0.7 * number as f32 + 0.5) * spot.forward * TALKING_GAP;
                let mark = Some(room_for(&self.actors[index], before, BODY_RADIUS));
                bearings[index] =
                    Bearing { mark, is_firm, faces: Some(spot.position), ..bearings[index] };
            }
            return;
        }
        let count = standing.len() as f32;
        let radius = TALKING_GAP / 2.0 + 0.14 * (count - 2.0);
        let mut middle =
            standing.iter().map(|&index| self.actors[index].anchor).sum::<Vec3>() / count;
        for &(other, its_radius) in rings.iter() {
            let apart = radius + its_radius + 3.0 * BODY_RADIUS;
            middle +=
                (middle - other).normalize_or(Vec3::X) * (apart - middle.distance(other)).max(0.0);
        }
        let middle = room_for(first, middle, radius + BODY_RADIUS);
        rings.push((middle, radius));
        let angle = |&index: &usize| {
            let away = self.actors[index].anchor - middle;
            away.x.atan2(away.z)
        };
        standing.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        for (number, &index) in standing.iter().enumerate() {
            let turn = Quat::from_rotation_y(angle(&standing[0]) + number as f32 * TAU / count);
            let mark = Some(middle + turn * Vec3::Z * radius);
            bearings[index] = Bearing { mark, is_firm, faces: Some(middle), ..bearings[index] };
        }
    }

    /// A line runs out from the front of what is waited for, and bends where it meets something.
    fn form_queues(&mut self, town: &Town, bearings: &mut [Bearing]) {
        for line in town.queues().chunk_by(|a, b| a.0 == b.0) {
            let awaited = line[0].0;
            let waiting = line.iter().filter_map(|&(_, agent)| self.beside(town, awaited, agent));
            let waiting: Vec<usize> = waiting
                .filter(|&index| {
                    self.actors[index].spot.is_none() && bearings[index].mark.is_none()
                })
                .collect();
            let Some(&first) = waiting.first() else { continue };
            let floor = self.actors[first].place_floor.clone();
            let piece = floor.as_ref().and_then(|floor| floor.piece(awaited));
            let of_agent = self.actor(awaited).map(|actor| {
                (
                    actor.spot.map_or(actor.anchor, |spot| spot.position),
                    actor.spot.map(|spot| spot.forward),
                )
            });
            let of_piece = piece.map(|piece| {
                (piece.frame.translation.into(), Some(piece.frame.transform_vector3(Vec3::NEG_Z)))
            });
            let Some((head, front)) = of_agent.or(of_piece) else { continue };
            let towards_the_room = floor
                .as_ref()
                .map_or(Vec3::Z, |floor| super::floor::on_floor(floor.area.middle()) - head);
            let mut along = front.unwrap_or(towards_the_room.normalize_or(Vec3::Z));
            let (mut last, mut step) = (
                head,
                HEAD_OF_A_QUEUE + if front.is_some() && piece.is_none() { 0.3 } else { 0.0 },
            );
            for index in waiting {
                let turns =
                    [0.0, FRAC_PI_2, -FRAC_PI_2].map(|turn| Quat::from_rotation_y(turn) * along);
                let has_room = |way: &Vec3| {
                    floor
                        .as_ref()
                        .is_none_or(|floor| floor.has_room_at(last + *way * step, BODY_RADIUS))
                };
                along = turns.into_iter().find(has_room).unwrap_or(along);
                let mark = room_for(&self.actors[index], last + along * step, BODY_RADIUS);
                bearings[index] =
                    Bearing { mark: Some(mark), faces: Some(last), ..bearings[index] };
                (last, step) = (mark, QUEUE_GAP);
            }
        }
    }
}
