//! What a body has to stand on.

use footfall_physics::{Contact, Kind, Obstacle, Position, Shape, State, Unresolved, Vec3};

use crate::probe::{Build, Probe};

/// What is under a position, within the gap that is forgiven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// Walkable ground.
    Ground(Contact),
    /// The edge of walkable ground.
    Rim,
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
        // The body catches a ledge by its rim, and the ghost slips past walls that the body grazes.
        let mut perched = false;
        for build in [Build::Own, Build::Ghost] {
            match Self::under(probe, build, at)? {
                ground @ Self::Ground(_) => return Ok(ground),
                found => perched |= found == Self::Perch,
            }
        }
        let is_near = probe.overlap(Build::Aura, at)?.is_some();
        if is_near && Self::is_over_rim(probe, at)? {
            return Ok(Self::Rim);
        }
        Ok(if perched || is_near_terrain(probe, at)? || may_be_on_object(probe, at)? {
            Self::Perch
        } else if is_near {
            Self::Beside
        } else {
            Self::Air
        })
    }

    /// What stops a body that is lowered by the gap that is forgiven.
    fn under(probe: &mut Probe, build: Build, at: &Position) -> Result<Self, Unresolved> {
        let depth = probe.shapes.support;
        let lowered = probe.lower(build, at, depth)?;
        Ok(match lowered.contact {
            Some(ground) if ground.walkable => Self::Ground(ground),
            None if at.origin.z - lowered.position.origin.z > depth / 2.0 => Self::Air,
            _ => Self::Perch,
        })
    }

    /// Whether there is walkable ground a little to one side.
    fn is_over_rim(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
        let (reach, lift) = (probe.shapes.support, Vec3::Z * probe.shapes.radius);
        let raised = probe.fly(Build::Ghost, at, lift)?.unwrap_or(*at);
        for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            if let Ok(aside) = probe.fly(Build::Ghost, &raised, side * reach)?
                && probe.lower(Build::Ghost, &aside, reach + lift.z)?.on_walkable()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it is enough to jump from, and to walk on from.
    pub(crate) fn is_firm(self) -> bool {
        matches!(self, Self::Ground(_) | Self::Rim)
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
