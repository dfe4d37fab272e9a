//! The sun, the sky, the haze and the lit windows, by the hour.

use glam::{EulerRot, Quat, Vec3};

use super::Show;

/// Colours are in sRGB, from 0 to 1. Brightness is in lux.
pub struct Lamp {
    pub colour: Vec3,
    pub brightness: f32,
}

pub struct Light {
    pub sun: Lamp,
    /// The way that its rays go.
    pub sunbeam: Vec3,
    /// It casts no shadow, and comes from over the camera's shoulder, so that no face is ever dark.
    pub fill: Lamp,
    pub fill_beam: Vec3,
    pub ambient: Lamp,
    pub sky: Vec3,
    /// In metres from the eye: where the haze begins, and where it hides all.
    pub haze: [f32; 2],
    pub panes: Vec3,
}

impl Show {
    pub fn light(&self) -> Light {
        let (camera, now) = (&self.camera, self.playback.simulation.now());
        let hour = now.millis().rem_euclid(86_400_000) as f32 / 3_600_000.0;
        // Each goes from 0 to 1: the first at dawn, and the second as the morning wears on.
        let [day, noon] =
            [7.8, 6.4].map(|half| ((half - (hour - 13.0).abs()) / 1.8).clamp(0.0, 1.0));
        let by_hour = |colours: [[f32; 3]; 3]| {
            let [night, dusk, midday] = colours.map(Vec3::from);
            night.lerp(dusk.lerp(midday, noon), day)
        };
        // After dark, a room that is looked into has a lamp.
        let (lamp, glow, tint) = match self.roofs.opened().next() {
            Some(_) => (1_150.0, 520.0, Vec3::new(0.9, 0.86, 0.9)),
            None => (160.0, 230.0, Vec3::new(0.58, 0.66, 1.0)),
        };
        Light {
            sun: Lamp {
                colour: by_hour([[0.6, 0.7, 1.0], [1.0, 0.84, 0.66], [1.0, 0.96, 0.88]]),
                brightness: 260.0 + 1_340.0 * day,
            },
            sunbeam: Vec3::new((hour - 13.0).clamp(-6.0, 6.0) / 7.0, -1.0, -0.6).normalize(),
            fill: Lamp {
                colour: Vec3::new(1.0, 0.87, 0.7).lerp(Vec3::ONE, day),
                brightness: 760.0 * day + (1.0 - day) * lamp,
            },
            fill_beam: Quat::from_euler(EulerRot::YXZ, camera.yaw + 0.5, -0.45, 0.0) * Vec3::NEG_Z,
            ambient: Lamp {
                colour: tint.lerp(Vec3::new(0.98, 0.97, 1.0), day),
                brightness: 750.0 * day + (1.0 - day) * glow,
            },
            sky: by_hour([[0.07, 0.09, 0.2], [0.96, 0.82, 0.7], [0.76, 0.86, 0.94]]),
            haze: [1.3 * camera.distance + 30.0, 7.0 * camera.distance + 520.0],
            panes: if day < 0.8 { Vec3::new(1.0, 0.85, 0.45) } else { Vec3::new(0.45, 0.56, 0.64) },
        }
    }
}
