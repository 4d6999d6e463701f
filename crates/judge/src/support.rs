//! What a body has to stand on.

use footfall_physics::{Contact, Kind, Obstacle, Position, Shape, State, Unresolved, Vec3};

use crate::probe::{Build, Probe};

/// What is under a position, within the gap that is forgiven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// Walkable ground.
    Ground(Contact),
    /// Something that stops a fall: a steep face, a cleft, or an object that may have been there.
    Perch,
    /// Nothing below, but something near.
    Beside,
    /// Nothing at all.
    Air,
}

/// Metres between where the server has a creature and where a client may: a second of its running.
const CREATURE_DRIFT: f32 = 12.0;

impl Support {
    pub(crate) fn at(probe: &mut Probe, at: &Position) -> Result<Self, Unresolved> {
        let (reach, mut stopped) = (probe.shapes.support, false);
        // The body catches a ledge by its rim, and the ghost slips past walls that the body grazes.
        for (build, depth) in [(Build::Own, reach), (Build::Ghost, reach + probe.shapes.spacing())]
        {
            let lowered = probe.lower(build, at, depth)?;
            match lowered.contact {
                Some(ground) if ground.walkable => return Ok(Self::Ground(ground)),
                Some(_) => stopped = true,
                None if build == Build::Ghost => {
                    stopped |= at.origin.z - lowered.position.origin.z < depth / 2.0;
                }
                None => {}
            }
        }
        Ok(if stopped || is_near_terrain(probe, at)? || may_be_on_object(probe, at)? {
            Self::Perch
        } else if probe.overlap(Build::Aura, at)?.is_some() {
            Self::Beside
        } else {
            Self::Air
        })
    }

    pub(crate) fn ground(self) -> Option<Contact> {
        match self {
            Self::Ground(ground) => Some(ground),
            _ => None,
        }
    }
}

/// Measured square to the slope: beyond a ridge the ground straight below may be far down.
fn is_near_terrain(probe: &Probe, at: &Position) -> Result<bool, Unresolved> {
    if at.cell.is_room() {
        return Ok(false);
    }
    let ground = probe.pipeline.ground(at.cell.landblock(), at.origin.x, at.origin.y)?;
    let gap = ground.map(|ground| (at.origin.z - ground.height) * ground.normal.z);
    Ok(gap.is_some_and(|gap| gap <= probe.shapes.support))
}

/// Whether the feet are level with the top of an object that the view leaves out: a creature's
/// cylinder, which the client may have seen elsewhere, or something that has only just appeared.
fn may_be_on_object(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    let (landblock, reach) = (at.cell.landblock(), probe.shapes.support);
    let registry = probe.pipeline.block(landblock)?.registry;
    let bears = |object: &Obstacle| {
        let profile = object.profile();
        let away = at.displacement_to(object.position());
        let across = away.with_z(0.0).length();
        match profile.kind {
            Kind::Player => false,
            Kind::Creature => {
                let top = |base: Vec3, height: f32| (base.z + height - at.origin.z).abs() <= reach;
                object.shape() == Shape::Cylinders
                    && across <= CREATURE_DRIFT
                    && object.cylinders(landblock).any(|post| top(post.base, post.height))
            }
            _ => {
                let (model, scale) = (object.model(), profile.scale);
                let bounds = model.sorting_sphere;
                let size = (bounds.centre.length() + bounds.radius) * scale;
                let can_be_solid = profile.kind == Kind::Door
                    || !profile.state.intersects(State::ETHEREAL | State::MISSILE);
                can_be_solid && away.length() <= size + reach
            }
        }
    };
    Ok(registry.obstacles().any(bears))
}
