//! Line of sight, which the game tests by sweeping an arrow from one head to the other.

use crate::Vec3;

use super::Pipeline;
use crate::body::Body;
use crate::ids::{ModelId, ObjectId};
use crate::math::unit;
use crate::model::{Model, STAND_IN_SPHERE};
use crate::obstacle::{Obstacle, Shape};
use crate::profile::{Kind, Profile, State};
use crate::request::SweepMode;
use crate::resolution::{Surface, Unresolved};
use crate::transition::Mover;

/// The arrow that ACE sweeps.
pub const SIGHT_PROBE: ModelId = ModelId(0x0200_0124);

/// ACE has no limit. This one lets an arrow of 1 cm cross two landblocks from corner to corner.
const MOST_SUB_STEPS: u32 = 60_000;

impl Pipeline<'_> {
    /// `Ok(())` if `looker` can see `target`, or else what is in the way, if that is known. `probe`
    /// is [`SIGHT_PROBE`]; data that has none gets a sphere of 0.1 m.
    pub fn sight(
        &mut self,
        looker: &Obstacle,
        target: &Obstacle,
        probe: Option<&Model>,
    ) -> Result<Result<(), Option<Surface>>, Unresolved> {
        let (here, there) =
            (looker.position().cell.landblock(), target.position().cell.landblock());
        if (here.x() - there.x()).abs() > 1 || (here.y() - there.y()).abs() > 1 {
            return Ok(Err(None));
        }
        let aim = target.profile().id;
        let state = State::WALKER | State::STATIC | State::MISSILE;
        let profile =
            Profile { target: Some(aim), ..Profile::new(ObjectId::SCENERY, Kind::Object, state) };
        let mut mover = match probe {
            Some(model) => Mover::travelling(&profile, model),
            None => Mover::sphere(profile.id, STAND_IN_SPHERE.radius, SweepMode::PATH_CLIPPED),
        };
        mover.profile = profile;

        // The bare sphere is centred on its origin, so only its radius stands above that.
        let probe_height = probe.map_or(mover.radius(), |model| model.height);
        let head = |of: &Obstacle| {
            let height = of.model().height * of.profile().scale;
            of.position().offset(Vec3::Z * (height - probe_height))
        };
        let (start, end) = (head(looker), head(target));
        let line = start.displacement_to(&end);
        let lead = radius(looker) + mover.radius();
        // Bodies that overlap have nothing between them.
        let Some(direction) = unit(line).filter(|_| line.length() > lead) else {
            return Ok(Ok(()));
        };
        let start = Body::at(start.offset(direction * lead));

        let resolution = self.travel(&mover, &start, &end, MOST_SUB_STEPS, |_| {})?;
        // A static target is never among the objects collided with, but can still be what was hit.
        let reached =
            resolution.collided.contains(&aim) || resolution.hit == Some(Surface::Object(aim));
        Ok(if reached { Ok(()) } else { Err(resolution.hit) })
    }
}

fn radius(obstacle: &Obstacle) -> f32 {
    let model = obstacle.model();
    let unscaled = match obstacle.shape() {
        Shape::Parts => None,
        Shape::Cylinders => model.cylinders.first().map(|cylinder| cylinder.radius),
        Shape::Spheres => model.spheres.first().map(|sphere| sphere.radius),
    };
    unscaled.unwrap_or(0.0) * obstacle.profile().scale
}
