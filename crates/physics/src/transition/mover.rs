//! A body as a transition sees it: one or two spheres, and a few traits.

use glam::{BVec4A, Vec4, Vec4Swizzles};

use crate::Vec3;
use crate::ids::ObjectId;
use crate::math::{Rotation, Sphere};
use crate::model::{Model, STAND_IN_SPHERE};
use crate::profile::{Profile, State};
use crate::request::SweepMode;

/// What stays fixed about a mover for a whole transition.
#[derive(Clone, Copy)]
pub(crate) struct Mover {
    pub(crate) profile: Profile,
    /// Scaled, in its own axes. "Lower" means first, wherever it lies.
    spheres: [Sphere; 2],
    pub(super) sphere_count: usize,
    /// Whether both centres are on its z axis, as nearly every body's are.
    on_axis: bool,
    /// The z of each centre, and of the low point.
    heights: Vec4,
    pub(super) step_up: f32,
    pub(super) step_down: f32,
    pub(crate) mode: SweepMode,
    /// Whether it refuses to walk off edges.
    pub(crate) edge_slide: bool,
}

/// The mover's spheres and low point as offsets from its origin, for one rotation.
#[derive(Clone, Copy)]
pub(super) struct Offsets {
    pub(super) rotation: Rotation,
    pub(super) centres: [Vec3; 2],
    pub(super) low_point: Vec3,
    /// Bounds the spheres horizontally, about the origin.
    pub(super) reach: f32,
}

impl Mover {
    /// A body, as a placement takes it.
    #[inline]
    pub(crate) fn of(profile: &Profile, model: &Model) -> Self {
        let scale = profile.scale;
        let scaled = |s: &Sphere| Sphere { centre: s.centre * scale, radius: s.radius * scale };
        let lower = model.spheres.first().map_or(STAND_IN_SPHERE, scaled);
        let spheres = [lower, model.spheres.get(1).map_or(lower, scaled)];
        Self {
            profile: *profile,
            spheres,
            on_axis: spheres.iter().all(|sphere| sphere.centre.x == 0.0 && sphere.centre.y == 0.0),
            heights: Vec4::new(
                lower.centre.z,
                spheres[1].centre.z,
                lower.centre.z - lower.radius,
                0.0,
            ),
            sphere_count: model.spheres.len().clamp(1, 2),
            step_up: model.step_up * scale,
            step_down: model.step_down * scale,
            mode: SweepMode::empty(),
            edge_slide: false,
        }
    }

    /// A body, as a sweep takes it.
    #[inline]
    pub(crate) fn travelling(profile: &Profile, model: &Model) -> Self {
        let mut mover = Self::of(profile, model);
        mover.edge_slide = profile.state.contains(State::EDGE_SLIDE);
        mover.mode.set(SweepMode::PATH_CLIPPED, mover.is_missile());
        mover.mode.set(SweepMode::FREE_ROTATE, model.free_heading);
        mover
    }

    /// One sphere with no body, which ignores the object `id`.
    pub(crate) fn sphere(id: ObjectId, radius: f32, mode: SweepMode) -> Self {
        Self {
            profile: Profile::new(id, crate::Kind::Object, State::empty()),
            spheres: [Sphere { centre: Vec3::ZERO, radius }; 2],
            sphere_count: 1,
            on_axis: true,
            heights: Vec4::new(0.0, 0.0, -radius, 0.0),
            step_up: 0.0,
            step_down: 0.0,
            mode,
            edge_slide: false,
        }
    }

    /// The lower sphere's radius.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.spheres[0].radius
    }

    /// The lower sphere's centre, in the mover's own axes.
    pub(crate) fn lower_centre(&self) -> Vec3 {
        self.spheres[0].centre
    }

    #[inline]
    pub(super) fn radius_of(&self, sphere: usize) -> f32 {
        self.spheres[sphere].radius
    }

    #[inline]
    pub(super) fn has_upper(&self) -> bool {
        self.sphere_count == 2
    }

    #[inline]
    pub(super) fn is_missile(&self) -> bool {
        self.profile.state.contains(State::MISSILE)
    }

    #[inline]
    pub(super) fn is_viewer(&self) -> bool {
        self.mode.contains(SweepMode::VIEWER)
    }

    #[inline]
    pub(super) fn is_path_clipped(&self) -> bool {
        self.mode.contains(SweepMode::PATH_CLIPPED)
    }

    #[inline]
    pub(super) fn is_perfect_clip(&self) -> bool {
        self.mode.contains(SweepMode::PERFECT_CLIP)
    }

    #[inline(always)]
    pub(super) fn offsets(&self, rotation: Rotation) -> Offsets {
        let [lower, upper] = self.spheres;
        // Round obstacles use the lower radius for both spheres.
        let radius = if upper.radius > lower.radius { upper.radius } else { lower.radius };
        if self.on_axis && rotation.x == 0.0 && rotation.y == 0.0 {
            let heights = rotation.upright_heights(self.heights);
            let on_axis = |all| {
                Vec3::from_vec4(Vec4::select(
                    BVec4A::new(false, false, true, false),
                    all,
                    Vec4::ZERO,
                ))
            };
            let [lower, upper, low_point] = [heights.xxxx(), heights.yyyy(), heights].map(on_axis);
            return Offsets { rotation, centres: [lower, upper], low_point, reach: radius };
        }
        let centres = [rotation.rotate(lower.centre), rotation.rotate(upper.centre)];
        let low_point = rotation.rotate(lower.centre.with_z(lower.centre.z - lower.radius));
        let reach = |offset: Vec3, radius: f32| offset.x.abs() + offset.y.abs() + radius;
        let (a, b) = (reach(centres[0], radius), reach(centres[1], radius));
        Offsets { rotation, centres, low_point, reach: if a > b { a } else { b } }
    }

    /// How far each downward probe goes, and how many there are, to cover `height`. One longer than
    /// the sphere's diameter could pass through a floor.
    #[inline]
    pub(super) fn probe_plan(&self, height: f32) -> (f32, usize) {
        if height <= self.radius() * 2.0 {
            (height, 1)
        } else if self.has_upper() {
            (height * 0.5, 2)
        } else {
            (self.radius() * 0.5, 1)
        }
    }
}
