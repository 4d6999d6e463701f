//! What a body has to stand on.

use std::f32::consts::FRAC_PI_4;

use footfall_physics::{
    Body, Contact, Kind, Obstacle, Pk, Position, Shape, State, Surface, Unresolved, Vec3,
};
use serde::{Deserialize, Serialize};

use super::probe::{Probe, landblocks_around};
use super::shapes::Build;

/// Metres between where the server has a creature and where a client may: a second of its running.
const CREATURE_DRIFT: f32 = 12.0;
/// No creature that is further from a claim than this, in metres, has a bearing on its verdict.
pub const CREATURE_RANGE: f32 = 30.0;

/// What is under a position, within the gap that is forgiven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// Enough to jump from, and to walk on from.
    Firm(Footing),
    /// Only a face that is too steep to stand on.
    Steep,
    /// Nothing below, but something near.
    Beside,
    /// Nothing at all.
    Air,
}

/// Where a body can stand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Footing {
    pub(crate) at: Position,
    /// `None` in a cleft, and on something that the view leaves out.
    pub(crate) ground: Option<Contact>,
}

impl Footing {
    /// The footing of a body that is on walkable ground.
    pub(crate) fn of(body: &Body) -> Option<Self> {
        body.on_walkable().then_some(Self { at: body.position, ground: body.contact })
    }

    /// The same for a ghost.
    pub(crate) fn of_ghost(probe: &Probe, ghost: &Body) -> Option<Self> {
        Self::of(&Body { position: ghost.position.offset(probe.shapes.ghost_sink()), ..*ghost })
    }

    pub(crate) fn body(&self) -> Body {
        Body { contact: self.ground, ..Body::at(self.at) }
    }
}

impl Support {
    /// Creatures are left to [`creature_under`].
    pub(crate) fn at(probe: &mut Probe, at: &Position) -> Result<Self, Unresolved> {
        // The body catches a ledge by its rim, and the ghost slips past walls that the body grazes.
        let depth = probe.shapes.support;
        let own = probe.lower(Build::Own, at, depth)?;
        if let Some(footing) = Footing::of(&own) {
            return Ok(Self::Firm(footing));
        }
        let ghost = probe.lower(Build::Ghost, at, depth)?;
        let is_held = |lowered: &Body| {
            lowered.contact.is_some() || at.origin.z - lowered.position.origin.z < depth / 2.0
        };
        let is_steep = is_held(&own) || is_held(&ghost) || is_near_terrain(probe, at)?;
        let is_near = is_steep || probe.obstruction(Build::Stout, at)?.is_some();
        let mut footing = Footing::of_ghost(probe, &ghost);
        if footing.is_none() && is_held(&own) && !is_on_bare_wall(probe, at)? {
            footing = in_a_cleft(probe, at)?;
        }
        if footing.is_none() {
            let objects = probe.uncertain_objects(at, depth + probe.shapes.radius)?;
            footing = on_any_of(probe, at, &objects)?;
        }
        if footing.is_none() && is_near {
            footing = over_a_rim(probe, at)?;
        }
        if footing.is_none() && (is_near || probe.obstruction(Build::Swollen, at)?.is_some()) {
            footing = on_an_edge(probe, at)?;
        }
        Ok(match footing {
            Some(footing) => Self::Firm(footing),
            None if is_steep => Self::Steep,
            None if is_near => Self::Beside,
            None => Self::Air,
        })
    }

    pub(crate) fn footing(self) -> Option<Footing> {
        match self {
            Self::Firm(footing) => Some(footing),
            _ => None,
        }
    }
}

/// A body that is pressed into a wall cannot move at all. A ghost tells that from a cleft, as it slips
/// down the wall.
fn is_on_bare_wall(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    if probe.obstruction(Build::Own, at)?.is_none() {
        return Ok(false);
    }
    let slipped = probe.fly(Build::Ghost, at, Vec3::NEG_Z * 2.0 * probe.shapes.support)?;
    let is_caught = slipped.is_err_and(|stopped| !stopped.body.on_walkable());
    Ok(!is_caught || probe.obstruction(Build::Ghost, at)?.is_some())
}

/// The game gives a floor to a body whose fall gets nowhere, so this lets one fall.
fn in_a_cleft(probe: &mut Probe, at: &Position) -> Result<Option<Footing>, Unresolved> {
    const QUANTA: u32 = 12;
    const QUANTUM: f32 = 0.05;
    /// Metres. On the gentlest face that cannot be stood on, a body slides down 0.8 in that time.
    const HELD: f32 = 0.3;
    let actor = probe.shapes.actor(Build::Own);
    let mut body = Body::at(probe.lower(Build::Own, at, probe.shapes.support)?.position);
    let start = body.position;
    for _ in 0..QUANTA {
        probe.work += 1;
        body = probe.pipeline().step(actor, &body, QUANTUM)?.body;
        if start.origin.z - body.position.origin.z > HELD {
            return Ok(None);
        }
    }
    Ok(Some(Footing { at: start, ground: None }))
}

/// A footing on top of one of these objects, which is met by going down and not by staying. A body
/// that one has appeared around is wedged there, which is a footing too. No door shuts on a body.
pub(crate) fn on_any_of(
    probe: &mut Probe,
    at: &Position,
    objects: &[&Obstacle],
) -> Result<Option<Footing>, Unresolved> {
    let (layer, radius) = (probe.shapes.layer(), probe.shapes.radius);
    let up = |metres: f32| at.offset(Vec3::Z * metres);
    let clear = probe.shapes.support + layer;
    for object in objects {
        let is_door = object.profile().kind == Kind::Door;
        let is_borne = if probe.overlaps(Build::Own, &up(layer), object)? {
            !is_door
        } else {
            // It keeps its ground for a frame after it has run over the rim.
            probe.overlaps(Build::Own, &up(-radius - layer), object)?
                || !is_door && probe.overlaps(Build::Own, at, object)?
                || !is_door && probe.overlaps(Build::Own, &up(-layer), object)?
                || !is_door
                    && probe.overlaps(Build::Stout, at, object)?
                    && !probe.overlaps(Build::Stout, &up(clear), object)?
        };
        if is_borne {
            return Ok(Some(Footing { at: *at, ground: None }));
        }
    }
    Ok(None)
}

/// Walkable ground a little to one side, such as a body has just run off.
fn over_a_rim(probe: &mut Probe, at: &Position) -> Result<Option<Footing>, Unresolved> {
    let (reach, lift) = (probe.shapes.support, Vec3::Z * probe.shapes.radius);
    let raised = probe.fly(Build::Ghost, at, lift)?.unwrap_or(*at);
    for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        if let Ok(aside) = probe.fly(Build::Ghost, &raised, side * reach)? {
            let lowered = probe.lower(Build::Ghost, &aside, reach + lift.z)?;
            if let Some(footing) = Footing::of_ghost(probe, &lowered) {
                return Ok(Some(footing));
            }
        }
    }
    Ok(None)
}

/// A body that flies into the edge of a roof or a ledge lands there, even by its head.
fn on_an_edge(probe: &mut Probe, at: &Position) -> Result<Option<Footing>, Unresolved> {
    let reach = probe.shapes.radius / 2.0;
    if probe.obstruction(Build::Own, at)?.is_some() {
        return Ok(None);
    }
    for (rise, eighths) in
        [-0.5, 0.0].into_iter().flat_map(|rise| (0..8_u8).map(move |it| (rise, it)))
    {
        let by = Vec3::new(reach, 0.0, reach * rise).rotate_z(f32::from(eighths) * FRAC_PI_4);
        // An edge that only a short step meets is passed by a longer one.
        for share in [1.0, 0.25, 0.05, 1.75] {
            if let Some(footing) =
                Footing::of(&probe.push(Build::Own, &Body::at(*at), by * share)?.body)
            {
                return Ok(Some(footing));
            }
        }
    }
    Ok(None)
}

/// Whether a flight can be stopped dead at `at`, by something with no face to bounce off: a barrier,
/// even one that the view leaves out, or a solid that begins at the border of a cell. The game then
/// gives the body a floor.
pub(crate) fn can_be_stopped_dead(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    let (actor, reach) = (probe.shapes.actor(Build::Own), probe.shapes.radius);
    for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let moved =
            probe.true_pipeline().move_to(actor, &Body::at(*at), &at.offset(side * reach))?;
        // A level move that meets no face is given the normal of a floor.
        let has_no_face = moved.collision_normal == Some(Vec3::Z) && moved.body.contact.is_none();
        if has_no_face || matches!(moved.hit, Some(Surface::Barrier { .. })) {
            return Ok(true);
        }
        // So can one that is jostled among objects that have just changed, and then strikes its head.
        let rising = at.offset((side + Vec3::Z) * reach);
        let moved = probe.true_pipeline().move_to(actor, &Body::at(*at), &rising)?;
        let is_new =
            |id| probe.view.is_uncertain(id) && probe.door_name(Surface::Object(id), at).is_none();
        let is_overhead = moved.collision_normal.is_some_and(|normal| normal.z < 0.0);
        if is_overhead && matches!(moved.hit, Some(Surface::Object(id)) if is_new(id)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Measured square to the slope: beyond a ridge the ground straight below may be far down.
fn is_near_terrain(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    if at.cell.is_room() {
        return Ok(false);
    }
    let ground = probe.pipeline().ground(at.cell.landblock(), at.origin.x, at.origin.y)?;
    let gap = ground.map(|ground| (at.origin.z - ground.height) * ground.normal.z);
    Ok(gap.is_some_and(|gap| gap <= probe.shapes.support))
}

/// The creatures within `radius` of `at`, seen from above, as they are and as the client may still
/// have them.
pub(crate) fn creatures_around<'a>(
    probe: &Probe<'a>,
    at: &Position,
    radius: f32,
) -> Result<Vec<&'a Obstacle>, Unresolved> {
    let own = probe.shapes.actor(Build::Own).profile.id;
    let mut creatures = probe.objects_around(at, radius)?;
    for id in landblocks_around(at, radius) {
        creatures.extend(probe.view.surroundings.former_objects(id, probe.view.since));
    }
    creatures.retain(|other| {
        let is_near = at.displacement_to(other.position()).with_z(0.0).length() <= radius;
        other.profile().kind.is_creature() && other.profile().id != own && is_near
    });
    Ok(creatures)
}

/// Whether the player would run into a creature, as it does not into most other players.
pub(crate) fn collides(probe: &Probe, creature: &Obstacle) -> bool {
    let (own, other) = (probe.shapes.actor(Build::Own).profile, creature.profile());
    let are_foes =
        own.pk == other.pk && own.pk != Pk::Npk || [own.pk, other.pk].contains(&Pk::Free);
    !other.state.contains(State::ETHEREAL) && (other.kind != Kind::Player || are_foes)
}

/// How surely a player is borne by what is not the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bearing {
    /// The client may have had a creature there, or the body may be wedged: it has grown, or has
    /// flown into a barrier.
    Unseen,
    /// The player is on a creature, or wedged against it.
    Here,
}

/// Whether a creature can be under a player who last stood on real ground at the height `floor`.
pub(crate) fn creature_under(
    probe: &Probe,
    at: &Position,
    floor: f32,
) -> Result<Option<Bearing>, Unresolved> {
    let (landblock, shapes) = (at.cell.landblock(), probe.shapes);
    let bearing = |creature: &&Obstacle| {
        let (top, radius) = match creature.shape() {
            Shape::Cylinders => (creature.cylinders(landblock))
                .map(|post| (post.base.z + post.height, post.radius))
                .reduce(larger)?,
            _ => (creature.spheres(landblock))
                .map(|ball| (ball.centre.z + ball.radius, ball.radius))
                .reduce(larger)?,
        };
        let away = at.displacement_to(creature.position());
        // Two players could otherwise climb the sky on one another.
        let is_aloft = creature.profile().kind == Kind::Player
            && creature.position().origin.z > floor + shapes.step_up();
        let is_close = away.with_z(0.0).length() <= radius + shapes.radius + shapes.support;
        if is_aloft || !collides(probe, creature) || at.origin.z > top + shapes.radius {
            None
        } else if is_close && away.z <= 4.0 * shapes.radius {
            Some(Bearing::Here)
        } else {
            (at.origin.z >= top - shapes.radius).then_some(Bearing::Unseen)
        }
    };
    Ok(creatures_around(probe, at, CREATURE_DRIFT)?.iter().filter_map(bearing).max())
}

fn larger(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.max(b.0), a.1.max(b.1))
}
