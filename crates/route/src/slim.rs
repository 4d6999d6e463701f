//! A slimmer copy of a body, with which a grid of points stands for all the places between them.

use footfall_physics::{Actor, Gauge, Model, Profile, Sphere, Vec3};

/// The share of its radius that a slim copy keeps. It fits at any point that is no further than the
/// rest from one where the body does.
pub const SLIM_SHARE: f32 = 7.0 / 12.0;

pub(crate) struct SlimBody {
    profile: Profile,
    model: Model,
    pub(crate) gauge: Gauge,
}

impl SlimBody {
    /// `None` unless its spheres stand over its origin, as the body's heading would then matter.
    pub(crate) fn of(Actor { profile, model }: Actor) -> Option<Self> {
        let spheres = &model.spheres[..model.spheres.len().min(2)];
        let (lower, upper, scale) = (spheres.first()?, spheres.last()?, profile.scale);
        let is_upright = spheres.iter().all(|it| it.centre.with_z(0.0) == Vec3::ZERO);
        let gauge = Gauge {
            radius: lower.radius * SLIM_SHARE * scale,
            to_upper: (upper.centre - lower.centre) * scale,
            grain: lower.radius * (1.0 - SLIM_SHARE) * scale,
        };
        let slimmed = |sphere: &Sphere| Sphere { radius: sphere.radius * SLIM_SHARE, ..*sphere };
        let spheres = spheres.iter().map(slimmed).collect();
        let model = Model { parts: Vec::new(), cylinders: Vec::new(), spheres, ..*model };
        (is_upright && upper.radius >= lower.radius && gauge.grain > 0.0).then_some(Self {
            profile: *profile,
            model,
            gauge,
        })
    }

    pub(crate) fn actor(&self) -> Actor<'_> {
        Actor { profile: &self.profile, model: &self.model }
    }
}
