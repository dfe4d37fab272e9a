//! A camera that orbits a point.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

use super::buildings::entry;

pub const FIELD_OF_VIEW: f32 = 0.7;
/// In metres from the camera's focus.
pub const CLOSE_UP_DISTANCE: f32 = 11.0;
const FURTHEST_FRAMING: f32 = 36.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub focus: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    /// Of the window, in points.
    pub size: Vec2,
    /// The middle of the part of the window that no panel covers, in points.
    pub middle: Vec2,
}

impl Camera {
    /// Looks at the whole of a town.
    pub fn over(extent: Vec2) -> Self {
        let size = Vec2::new(1280.0, 720.0);
        let focus = super::on_ground([extent.x / 2.0, extent.y * 0.45]);
        Self {
            focus,
            distance: 1.3 * extent.x.max(extent.y * 1.2),
            yaw: 0.0,
            pitch: 0.95,
            size,
            middle: size / 2.0,
        }
    }

    /// Looks at some people from no nearer than it takes to have them all in view.
    pub fn framing(self, points: &[Vec3], nearest: f32) -> Self {
        let Some((least, most)) =
            points.iter().map(|&point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return self;
        };
        // The field of view is fixed from top to bottom, so a narrow screen must be further off.
        let narrowness = (1.5 * self.size.y / self.size.x).clamp(1.0, 2.5);
        let distance = (3.2 + 1.25 * narrowness * least.distance(most))
            .clamp(nearest, nearest.max(FURTHEST_FRAMING));
        Self { focus: least.midpoint(most).with_y(0.8), distance, pitch: 0.52, ..self }
    }

    pub fn resize(&mut self, size: Vec2) {
        self.size = size.max(Vec2::ONE);
        self.middle = self.size / 2.0;
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    /// How many metres one point of the screen covers, a metre from the eye.
    pub fn metres_per_point(&self) -> f32 {
        2.0 * (FIELD_OF_VIEW / 2.0).tan() / self.size.y
    }

    pub fn eye(&self) -> Vec3 {
        let aside = (self.size / 2.0 - self.middle) * self.metres_per_point();
        let eye = self.focus + self.rotation() * Vec3::new(aside.x, -aside.y, 1.0) * self.distance;
        eye.with_y(eye.y.max(0.2))
    }

    pub fn near(&self) -> f32 {
        (self.distance / 40.0).clamp(0.1, 50.0)
    }

    pub fn projector(&self) -> Projector {
        let projection = Mat4::perspective_infinite_reverse_rh(
            FIELD_OF_VIEW,
            self.size.x / self.size.y,
            self.near(),
        );
        Projector {
            matrix: projection
                * Mat4::from_rotation_translation(self.rotation(), self.eye()).inverse(),
            size: self.size,
        }
    }

    /// WebGL has no depth in floats, so unlike the projector's it has a far plane.
    #[cfg(feature = "page")]
    pub fn matrix_for_web(&self) -> Mat4 {
        let (near, far) = (self.distance / 10.0, 10.0 * self.distance + 800.0);
        Mat4::perspective_rh_gl(FIELD_OF_VIEW, self.size.x / self.size.y, near, far)
            * Mat4::from_rotation_translation(self.rotation(), self.eye()).inverse()
    }

    pub fn sight(&self) -> Sight {
        let (eye, turn) = (self.eye(), self.rotation());
        let rays = [(0.0, 0.0), (-0.25, 0.0), (0.25, 0.0), (0.0, 0.18)].map(|(right, near)| {
            let aside = (turn * Vec3::new(right, 0.0, near)).with_y(0.0);
            self.focus + aside * self.distance.min(30.0) - eye
        });
        Sight { eye, rays }
    }

    /// The direction from the eye through a point of the screen.
    pub fn ray(&self, point: Vec2) -> Vec3 {
        let aside = (point - self.size / 2.0) * self.metres_per_point();
        self.rotation() * Vec3::new(aside.x, -aside.y, -1.0)
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(2.0, 50_000.0);
    }

    pub fn turn(&mut self, by: Vec2) {
        (self.yaw, self.pitch) =
            (self.yaw - by.x * 0.005, (self.pitch + by.y * 0.005).clamp(0.02, 1.55));
    }

    /// Drags the ground by so many points of the screen.
    pub fn pan(&mut self, by: Vec2) {
        let drag = Vec3::new(by.x, 0.0, by.y / self.pitch.sin().max(0.4));
        self.focus -=
            Quat::from_rotation_y(self.yaw) * drag * self.metres_per_point() * self.distance;
    }
}

/// Rays to the focus, to either side of it, and to the ground before it.
pub struct Sight {
    eye: Vec3,
    rays: [Vec3; 4],
}

impl Sight {
    pub fn is_blocked_by(&self, bounds: [Vec3; 2]) -> bool {
        self.rays.iter().any(|&ray| entry(bounds, self.eye, ray).is_some_and(|share| share < 0.9))
    }
}

/// Maps points of the town to points of the screen.
pub struct Projector {
    matrix: Mat4,
    size: Vec2,
}

impl Projector {
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.matrix * point.extend(1.0);
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0)
    }

    /// Whether a point is on the screen, or within a few metres of that.
    pub fn shows(&self, point: Vec3) -> bool {
        let clip = self.matrix * point.extend(1.0);
        clip.x.abs().max(clip.y.abs()) < clip.w + 6.0
    }
}
