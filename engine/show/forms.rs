//! The corners of each form of solid, at several levels of detail.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use glam::{Vec3, Vec3A};

use crate::api::Form;

/// For each level: the sides round a form, and the bands in half a ball.
const LEVELS: [(u32, u32); 4] = [(5, 1), (7, 2), (10, 3), (18, 5)];
/// The level that is fine enough up to so many points of the screen across.
const WIDTHS: [f32; 3] = [6.0, 17.0, 44.0];

pub struct Corner {
    /// In the cube from -0.5 to 0.5. That of a round end is a ball's.
    pub position: Vec3A,
    pub normal: Vec3A,
    /// 1 or -1 on the upper or the lower end of a pill, and otherwise 0.
    pub end: f32,
}

#[derive(Default)]
pub struct Template {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

/// A height, a radius, how steeply its normal points up, and its end.
type Ring = (f32, f32, f32, f32);

impl Template {
    fn revolve(mut self, sides: u32, rings: &[Ring]) -> Self {
        let first = self.corners.len() as u32;
        for &(height, radius, rise, end) in rings {
            self.corners.extend((0..sides).map(|side| {
                let (sine, cosine) = (side as f32 / sides as f32 * TAU).sin_cos();
                let normal = Vec3A::new(sine * rise.cos(), rise.sin(), cosine * rise.cos());
                Corner { position: Vec3A::new(sine * radius, height, cosine * radius), normal, end }
            }));
        }
        for (band, pair) in (0..).zip(rings.windows(2)) {
            for side in 0..sides {
                let [a, b] = [side, (side + 1) % sides].map(|side| first + band * sides + side);
                self.indices
                    .extend((pair[0].1 > 1e-3).then_some([a, b, b + sides]).into_iter().flatten());
                self.indices.extend(
                    (pair[1].1 > 1e-3).then_some([a, b + sides, a + sides]).into_iter().flatten(),
                );
            }
        }
        self
    }

    /// A flat end, at the top or the bottom.
    fn cap(mut self, sides: u32, sign: f32) -> Self {
        let first = self.corners.len() as u32;
        self = self.revolve(sides, &[(0.5 * sign, 0.5, FRAC_PI_2 * sign, 0.0)]);
        let order = |next: u32| if sign > 0.0 { [0, next - 1, next] } else { [0, next, next - 1] };
        self.indices.extend((2..sides).flat_map(order).map(|corner| first + corner));
        self
    }

    fn cube() -> Self {
        let mut cube = Self::default();
        for normal in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
            let (first, along) =
                (cube.corners.len() as u32, Vec3::new(normal.y, normal.z, normal.x));
            let across = normal.cross(along);
            let corner = |(a, b): (f32, f32)| Corner {
                position: ((normal + along * a + across * b) / 2.0).into(),
                normal: normal.into(),
                end: 0.0,
            };
            cube.corners.extend([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner));
            cube.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        cube
    }

    fn new(form: Form, (sides, bands): (u32, u32)) -> Self {
        let latitude = |band: u32, end: f32| {
            let rise = (band as f32 / bands as f32 - 1.0) * FRAC_PI_2;
            (rise.sin() / 2.0, rise.cos().max(0.0) / 2.0, rise, end)
        };
        let empty = Self::default();
        match form {
            Form::Box => Self::cube(),
            Form::Ball => empty.revolve(
                sides,
                &(0..=2 * bands).map(|band| latitude(band, 0.0)).collect::<Vec<_>>(),
            ),
            Form::Pill => {
                let lower = (0..=bands).map(|band| latitude(band, -1.0));
                empty.revolve(
                    sides,
                    &lower
                        .chain((bands..=2 * bands).map(|band| latitude(band, 1.0)))
                        .collect::<Vec<_>>(),
                )
            }
            Form::Rod => empty
                .revolve(sides, &[(-0.5, 0.5, 0.0, 0.0), (0.5, 0.5, 0.0, 0.0)])
                .cap(sides, 1.0)
                .cap(sides, -1.0),
            Form::Cone => empty
                .revolve(sides, &[(-0.5, 0.5, 0.46, 0.0), (0.5, 0.0, 0.46, 0.0)])
                .cap(sides, -1.0),
        }
    }

    /// For a solid that is so many points of the screen across.
    pub fn of(form: Form, width: f32) -> &'static Self {
        static ALL: LazyLock<[[Template; 4]; 5]> = LazyLock::new(|| {
            [Form::Box, Form::Ball, Form::Rod, Form::Cone, Form::Pill]
                .map(|form| LEVELS.map(|level| Template::new(form, level)))
        });
        &ALL[form as usize][WIDTHS.iter().filter(|&&most| width > most).count()]
    }
}
