//! Doors and barriers: one blocks only if it has been shut for longer than lag explains, and whoever
//! stands in one may leave.

use footfall_physics::{
    Actor, Body, Kind, ObjectId, Obstacle, Position, Profile, Surface, Unresolved, Vec3,
};

use crate::Surroundings;
use crate::player::Track;
use crate::probe::{Build, Probe};

/// What a player may walk out of.
pub(crate) struct Held {
    pub(crate) objects: Vec<ObjectId>,
    /// Whether it stands in a door, or in anything else that turned solid around it.
    pub(crate) in_door: bool,
}

/// `probe` must see every object. A client's door stays open for as long as it is occupied.
pub(crate) fn held(
    probe: &mut Probe,
    surroundings: &dyn Surroundings,
    track: &Track,
    since: f64,
) -> Result<Held, Unresolved> {
    /// The body is made this much larger, so that rounding cannot hide a bare touch.
    const SWELL: f32 = 1.02;
    let shapes = probe.shapes;
    let own = shapes.actor(Build::Own);
    let profile = Profile { scale: own.profile.scale * SWELL, ..*own.profile };
    // A move of no length tests nothing, and lists the cells that the body touches.
    probe.push(Build::Own, &Body::at(track.at), Vec3::ZERO)?;
    let mut candidates: Vec<&Obstacle> = Vec::new();
    for cell in probe.pipeline.cells() {
        let shadows = probe.pipeline.block(cell.landblock())?.registry.shadows(cell);
        candidates.extend(shadows.filter(|object| {
            let object = object.profile();
            !object.kind.is_creature() && surroundings.solid_since(object.id) >= since
        }));
    }
    let mut objects = Vec::new();
    for object in candidates {
        let swollen = Actor { profile: &profile, ..own };
        if probe.pipeline.overlaps(swollen, &track.at, object)? {
            objects.push(object.profile().id);
        }
    }
    let in_door = !objects.is_empty();
    let layout = probe.pipeline.block(track.at.cell.landblock())?.landblock.layout();
    objects.extend(layout.restriction(track.at.cell));
    Ok(Held { objects, in_door })
}

/// How a reason names a surface, if it is a door near `at` or a barrier.
pub(crate) fn name(probe: &Probe, surface: Surface, at: &Position) -> Option<String> {
    match surface {
        Surface::Object(id) => {
            let home = at.cell.landblock();
            let mut blocks = std::iter::once(home).chain(home.neighbours());
            let object =
                blocks.find_map(|near| probe.pipeline.block(near).ok()?.registry.get(id))?;
            (object.profile().kind == Kind::Door).then(|| format!("closed door {id}"))
        }
        Surface::Barrier { house, .. } => Some(format!("the barrier of house {house}")),
        _ => None,
    }
}
