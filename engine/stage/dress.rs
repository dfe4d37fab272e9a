//! Works out which shapes a figure, a thing or a prop has, and in which colours.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use smallvec::SmallVec;

use crate::base::draw_lot;
use crate::logic::Bindings;
use crate::model::*;
use crate::motion::vector;
use crate::sim::Town;

/// Okabe and Ito's colours, which stay apart for every common kind of colour blindness.
const PALETTE: [Colour; 7] = [
    [0x56, 0xb4, 0xe9],
    [0xe6, 0x9f, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xf0, 0xe4, 0x42],
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
];
/// For those who are in no first group, and in no second.
const UNDYED: [[Colour; 4]; 2] = [
    [[0xe6, 0xde, 0xcc], [0xc9, 0xbd, 0xa8], [0xa9, 0xa4, 0x9c], [0xd8, 0xcf, 0xc6]],
    [[0x3c, 0x44, 0x58], [0x57, 0x49, 0x3c], [0x45, 0x50, 0x48], [0x6b, 0x66, 0x62]],
];
const CLOTH: Colour = [0xb4, 0xa8, 0x98];
const PARCEL: Colour = [0x9a, 0x6f, 0x45];

/// Past the end of the palette, the same colours come again, darker each time.
pub fn palette(index: usize) -> Colour {
    PALETTE[index % PALETTE.len()]
        .map(|channel| (usize::from(channel) * 2 / (2 + index / PALETTE.len() % 3)) as u8)
}

pub fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|channel| {
        let [from, to] = [from[channel], to[channel]].map(f32::from);
        (from + (to - from) * share) as u8
    })
}

/// A form that fills the cube from -0.5 to 0.5, and where that cube is put.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "show"), allow(dead_code))]
pub struct Solid {
    pub form: Form,
    pub taper: f32,
    pub placement: Affine3A,
    pub colour: Colour,
}

pub fn shape_frame(shape: &Shape) -> Affine3A {
    let [pitch, yaw, roll] = shape.tilt;
    let turn = Quat::from_euler(EulerRot::YXZ, -yaw, pitch, roll);
    Affine3A::from_scale_rotation_translation(shape.size.into(), turn, vector(shape.offset))
}

pub fn spot_frame(&Spot { offset: [right, forward], facing, .. }: &Spot) -> Affine3A {
    Affine3A::from_rotation_translation(
        Quat::from_rotation_y(-facing),
        vector([right, 0.0, forward]),
    )
}

fn pick<T: Copy>(options: &[T], keys: [u64; 2]) -> T {
    options[(draw_lot(keys) % options.len() as u64) as usize]
}

/// The colours of one wearer.
#[derive(Clone, Default)]
pub struct Dyes {
    key: u64,
    /// Those of its first two groups.
    of_groups: [Colour; 2],
    named: SmallVec<[Option<Colour>; 16]>,
}

impl Dyes {
    /// Members of one group differ a little in shade. In a town with no groups, colours vary freely.
    pub fn new(model: &Model, key: u64, groups: &[usize]) -> Self {
        let fading = 0.12 + 0.3 * (draw_lot([key, 1]) % 100) as f32 / 100.0;
        let unbound = model.groups.is_empty().then(|| draw_lot([key, 2]) as usize % PALETTE.len());
        let first =
            groups.first().copied().or(unbound).map(|group| blend(palette(group), CLOTH, fading));
        let second = groups.get(1).map(|&group| blend(palette(group), UNDYED[1][0], 0.6));
        let of_groups = [(first, 0), (second, 1)]
            .map(|(colour, rank)| colour.unwrap_or(pick(&UNDYED[rank], [key, 3 + rank as u64])));
        Self { key, of_groups, named: smallvec::smallvec![None; model.dyes.len()] }
    }

    pub fn named(&self, name: DyeId) -> Option<Colour> {
        self.named[name.index()]
    }

    pub fn first_group(&self) -> Colour {
        self.of_groups[0]
    }

    fn colour(&self, paint: &Paint) -> Colour {
        match paint {
            Paint::Group(rank) => self.of_groups[*rank],
            // The same list gives the same choice, so that two hands match.
            Paint::Among(colours) => pick(colours, [self.key, colours[0][0].into()]),
            Paint::Named(name) => self.named(*name).unwrap_or(CLOTH),
        }
    }

    pub fn solid(&self, shape: &Shape, frame: Affine3A) -> Solid {
        let (form, taper, colour) = (shape.form, shape.taper, self.colour(&shape.paint));
        Solid { form, taper, placement: frame * shape_frame(shape), colour }
    }
}

/// All that is drawn of one thing, in its own frame or in that of a joint.
#[derive(Clone, Default)]
pub struct Dress {
    pub solids: Vec<(Option<JointId>, Solid)>,
    /// The first has bones if it is a whole figure.
    pub sculptures: Vec<(Arc<Sculpture>, Affine3A)>,
    pub dyes: Dyes,
}

/// A look has effect on its own owner only, so `holds` judges every condition.
struct Dresser<'a> {
    model: &'a Model,
    holds: &'a dyn Fn(&Expr) -> bool,
    mood: Option<Mood>,
    dress: Dress,
}

impl Dresser<'_> {
    fn dye(&mut self, looks: &[&Look]) {
        for dye in looks.iter().flat_map(|look| &look.dyes) {
            if dye.condition.as_ref().is_none_or(self.holds) {
                self.dress.dyes.named[dye.name.index()] = Some(self.dress.dyes.colour(&dye.paint));
            }
        }
    }

    /// A later look has the last word.
    fn put_on(&mut self, looks: &[&Look], frame: Affine3A) {
        let model = self.model;
        let sculpture = looks.iter().rev().find_map(|look| model.sculpture(look));
        if let Some(sculpture) = sculpture {
            self.dress.sculptures.push((sculpture.clone(), frame));
            if !sculpture.bones.is_empty() {
                return;
            }
        }
        for shape in looks.iter().flat_map(|look| &look.shapes).filter(|_| sculpture.is_none()) {
            self.dress.solids.push((shape.joint, self.dress.dyes.solid(shape, frame)));
        }
        let mut shown: SmallVec<[(&Look, &Display); 8]> = SmallVec::new();
        for (look, display) in
            looks.iter().flat_map(|&look| look.displays.iter().map(move |display| (look, display)))
        {
            if display.mood.is_none_or(|mood| Some(mood) == self.mood)
                && display.condition.as_ref().is_none_or(self.holds)
            {
                shown.retain(|(_, earlier)| {
                    display.worn_as.is_none() || earlier.worn_as != display.worn_as
                });
                shown.push((look, display));
            }
        }
        for (look, display) in shown {
            let purpose = display.worn_as.unwrap_or(display.props.len() as u64);
            let Some(prop) = pick(&display.props, [self.dress.dyes.key, purpose]) else { continue };
            let spots = display.at_each.into_iter().flat_map(|name| look.spots_called(name));
            for inner in
                spots.map(spot_frame).chain(display.at_each.is_none().then_some(Affine3A::IDENTITY))
            {
                self.put_on(&[&model[prop].look], frame * inner);
            }
        }
    }
}

impl Dress {
    /// Of an agent, a thing or a place. With `furniture`, of that prop in that place.
    fn new(
        town: &Town,
        owner: EntityId,
        furniture: Option<(PropId, u64)>,
        mood: Option<Mood>,
    ) -> Self {
        let (model, kind) = (&*town.model, &town.model[owner.kind()]);
        let truth = town.world.evaluator_of_all_layers(town.now);
        let groups =
            if model.is_agent(owner) { truth.groups_of(owner).to_vec() } else { Vec::new() };
        let of_groups = groups.iter().rev().map(|&group| &model.groups[group].look);
        let of_body = kind.body.map(|body| &model[body].look);
        let looks: SmallVec<[&Look; 4]> =
            of_body.into_iter().chain([&kind.look]).chain(of_groups).collect();
        let holds =
            |condition: &Expr| truth.holds(condition, &mut Bindings::from_slice(&[owner.into()]));
        let dyes = Dyes::new(model, town.scenario.roster.key(model, owner), &groups);
        let mut dresser =
            Dresser { model, holds: &holds, mood, dress: Dress { dyes, ..Dress::default() } };
        dresser.dye(&looks);
        match furniture {
            Some((prop, number)) => {
                dresser.dress.dyes.key = draw_lot([dresser.dress.dyes.key, number]);
                dresser.put_on(&[&model[prop].look], Affine3A::IDENTITY)
            }
            None => dresser.put_on(&looks, Affine3A::IDENTITY),
        }
        dresser.dress
    }

    /// One that has no look at all is a parcel, or if it is an agent, a ball.
    pub fn of(town: &Town, owner: EntityId, mood: Option<Mood>) -> Self {
        let (model, mut dress) = (&*town.model, Self::new(town, owner, None, mood));
        let (kind, look) = (&model[owner.kind()], &model[owner.kind()].look);
        let stand_in = match kind.body {
            _ if !dress.sculptures.is_empty() => None,
            Some(body) if model[body].look.shapes.is_empty() => {
                Some((Form::Ball, 0.6, dress.dyes.first_group()))
            }
            None if look.is_bare() && !model.is_place(owner) => Some((Form::Box, 0.16, PARCEL)),
            _ => None,
        };
        dress.solids.extend(stand_in.map(|(form, size, colour)| {
            let placement =
                Affine3A::from_scale(Vec3::splat(size)) * Affine3A::from_translation(Vec3::Y / 2.0);
            (None, Solid { form, taper: 1.0, placement, colour })
        }));
        dress
    }

    /// The colour of an agent's largest shape, for when it is too far off to be more than that.
    pub fn far_colour(town: &Town, agent: EntityId) -> Colour {
        let dress = Self::of(town, agent, None);
        let bulk = |solid: &Solid| {
            solid.placement.matrix3.determinant().abs() * solid.taper.min(1.0).powi(2)
        };
        let solids = dress.solids.iter().map(|(_, solid)| solid);
        solids
            .max_by(|a, b| bulk(a).total_cmp(&bulk(b)))
            .map_or(dress.dyes.first_group(), |solid| solid.colour)
    }

    /// The colours of a place, or with a `variant` above 0, of another like it.
    #[cfg(feature = "show")]
    pub fn dyes_of(town: &Town, place: EntityId, variant: u64) -> Dyes {
        let (model, truth) = (&*town.model, town.world.evaluator_of_all_layers(town.now));
        let holds =
            |condition: &Expr| truth.holds(condition, &mut Bindings::from_slice(&[place.into()]));
        let dyes = Dyes::new(
            model,
            town.scenario.roster.key(model, place).wrapping_add(variant << 32),
            &[],
        );
        let mut dresser =
            Dresser { model, holds: &holds, mood: None, dress: Dress { dyes, ..Dress::default() } };
        dresser.dye(&[&model[place.kind()].look]);
        dresser.dress.dyes
    }

    pub fn of_furniture(town: &Town, place: EntityId, prop: PropId, number: u64) -> Self {
        Self::new(town, place, Some((prop, number)), None)
    }
}
