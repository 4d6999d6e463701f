//! Trying moves with the copies of a player's body, and counting them.

use footfall_physics::{
    Actor, Body, Kind, LANDBLOCK_SIDE, LandblockId, Layout, ObjectId, Obstacle, Pipeline, Position,
    Profile, Resolution, Rules, Scratch, State, Surface, Unresolved, Vec3,
};

use super::shapes::{Build, Shapes};
use super::view::View;

/// Metres by which a free flight may miss its end, through rounding.
const ARRIVAL: f32 = 0.01;
/// Radii in one move of a flight. The pipeline gives up past 1,000 sub-steps, and each one rounds.
const LONGEST_LEG: f32 = 64.0;

/// A view of the world, the shapes to try in it, and a count of the moves made.
pub(crate) struct Probe<'a> {
    pub(crate) view: View<'a>,
    pub(crate) shapes: &'a Shapes,
    pub(crate) rules: &'a Rules,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) work: u32,
}

impl<'a> Probe<'a> {
    pub(crate) fn pipeline(&mut self) -> Pipeline<'_> {
        Pipeline::new(&self.view, self.rules, self.scratch)
    }

    /// The pipeline over the world as it is, with nothing left out.
    pub(crate) fn true_pipeline(&mut self) -> Pipeline<'_> {
        Pipeline::new(self.view.surroundings, self.rules, self.scratch)
    }

    pub(crate) fn layout(&self, id: LandblockId) -> Result<&'a Layout, Unresolved> {
        Ok(self.view.surroundings.block(id).ok_or(Unresolved::Needs(id))?.landblock.layout())
    }

    /// The spawned objects, creatures too, of the landblocks that come within `radius` of `at`.
    pub(crate) fn objects_around(
        &self,
        at: &Position,
        radius: f32,
    ) -> Result<Vec<&'a Obstacle>, Unresolved> {
        let (surroundings, mut objects) = (self.view.surroundings, Vec::new());
        for id in landblocks_around(at, radius) {
            objects
                .extend(surroundings.block(id).ok_or(Unresolved::Needs(id))?.registry.obstacles());
        }
        Ok(objects)
    }

    /// What the client may have had to stand on within `radius` of `at`, though the view leaves it
    /// out: objects that have changed of late, as they are and as they were.
    pub(crate) fn uncertain_objects(
        &self,
        at: &Position,
        radius: f32,
    ) -> Result<Vec<&'a Obstacle>, Unresolved> {
        let View { surroundings, since, .. } = self.view;
        let mut objects = self.objects_around(at, radius)?;
        objects.retain(|object| is_fixture(object) && self.view.is_uncertain(object.profile().id));
        for id in landblocks_around(at, radius) {
            objects.extend(
                surroundings.former_objects(id, since).into_iter().filter(|o| is_fixture(o)),
            );
        }
        objects.retain(|object| comes_within(object, at, radius));
        Ok(objects)
    }

    /// Moves a body by `by`, as far as it can go.
    pub(crate) fn push(
        &mut self,
        build: Build,
        from: &Body,
        by: Vec3,
    ) -> Result<Resolution, Unresolved> {
        let shapes = self.shapes;
        self.work = self.work.saturating_add(((by.length() / (2.0 * shapes.radius)) as u32).max(1));
        self.pipeline().move_to(shapes.actor(build), from, &from.position.offset(by))
    }

    /// Flies straight by `by`: where it ends, or else the move that was stopped.
    pub(crate) fn fly(
        &mut self,
        build: Build,
        from: &Position,
        by: Vec3,
    ) -> Result<Result<Position, Resolution>, Unresolved> {
        let legs = (by.length() / (LONGEST_LEG * self.shapes.radius)).ceil().max(1.0);
        let (mut at, leg) = (*from, by / legs);
        for _ in 0..legs as u32 {
            let flown = self.push(build, &Body::at(at), leg)?;
            if !at.displacement_to(&flown.body.position).abs_diff_eq(leg, ARRIVAL) {
                return Ok(Err(flown));
            }
            at = flown.body.position;
        }
        Ok(Ok(at))
    }

    /// Walks towards the point over or under `to`: the body there, or else the move that was stopped.
    pub(crate) fn walk(
        &mut self,
        build: Build,
        from: &Body,
        to: &Position,
        near: f32,
    ) -> Result<Result<Body, Option<Surface>>, Unresolved> {
        /// A slope or a graze costs a move some of its length, so it is aimed again.
        const AIMS: usize = 5;
        /// The least share of what is left that an aim must gain.
        const PROGRESS: f32 = 0.2;
        let left = |body: &Body| body.position.displacement_to(to).with_z(0.0);
        let mut body = *from;
        for _ in 0..AIMS {
            let before = left(&body).length();
            if before <= near {
                break;
            }
            let moved = self.push(build, &body, left(&body))?;
            if left(&moved.body).length() > (1.0 - PROGRESS) * before {
                return Ok(Err(moved.hit));
            }
            body = Body { contact: moved.body.contact, ..Body::at(moved.body.position) };
        }
        Ok(if left(&body).length() <= near { Ok(body) } else { Err(None) })
    }

    /// Lowers a body by up to `depth`.
    pub(crate) fn lower(
        &mut self,
        build: Build,
        from: &Position,
        depth: f32,
    ) -> Result<Body, Unresolved> {
        Ok(self.push(build, &Body::at(*from), Vec3::NEG_Z * depth)?.body)
    }

    /// Whether the body's whole height would fit where a ghost is. A ghost is shorter, so that it
    /// finds an opening whatever the height of the lattice's layers, and so it must be able to rise
    /// and sink by the difference.
    pub(crate) fn has_headroom(&mut self, ghost: &Position) -> Result<bool, Unresolved> {
        /// The share of the difference that must be free. The rest is for rounding.
        const FREE: f32 = 0.92;
        let slack = self.shapes.ghost_sink() * 2.0 * FREE;
        if self.fly(Build::Ghost, ghost, slack)?.is_ok() {
            return Ok(true);
        }
        match self.fly(Build::Ghost, ghost, -slack)? {
            Ok(_) => Ok(true),
            Err(stopped) => Ok(self.fly(Build::Ghost, &stopped.body.position, slack)?.is_ok()),
        }
    }

    /// What a body at `at` is inside. Terrain lifts a body instead, and so is not found.
    pub(crate) fn obstruction(
        &mut self,
        build: Build,
        at: &Position,
    ) -> Result<Option<Surface>, Unresolved> {
        self.work += 1;
        let actor = self.shapes.actor(build);
        self.pipeline().obstruction(actor, at)
    }

    /// Whether a body at `at` overlaps an object, even one that the view leaves out.
    pub(crate) fn overlaps(
        &mut self,
        build: Build,
        at: &Position,
        object: &Obstacle,
    ) -> Result<bool, Unresolved> {
        let actor = self.shapes.actor(build);
        let is_near = comes_within(object, at, self.shapes.radius + self.shapes.support);
        self.work += u32::from(is_near);
        Ok(is_near && self.true_pipeline().overlaps(actor, at, object)?)
    }

    /// Lets the player out of what it stands in, if that has turned solid after `since`, and off the
    /// grounds that it is on. A client's door stays open for as long as it is occupied. Returns
    /// whether it stands in any such object.
    pub(crate) fn occupy(&mut self, at: &Position, since: f64) -> Result<bool, Unresolved> {
        /// The body is made this much larger, so that rounding cannot hide a bare touch.
        const SWELL: f32 = 1.02;
        let (surroundings, own) = (self.view.surroundings, self.shapes.actor(Build::Own));
        let profile = Profile { scale: own.profile.scale * SWELL, ..*own.profile };
        // A move of no length tests nothing, and lists the cells that the body touches.
        self.push(Build::Own, &Body::at(*at), Vec3::ZERO)?;
        let mut candidates: Vec<&Obstacle> = Vec::new();
        for cell in self.scratch.cells() {
            let id = cell.landblock();
            let shadows =
                surroundings.block(id).ok_or(Unresolved::Needs(id))?.registry.shadows(cell);
            candidates.extend(shadows.filter(|object| {
                is_fixture(object) && self.view.has_changed_since(object.profile().id, since)
            }));
        }
        let mut is_in_object = false;
        for object in candidates {
            if self.true_pipeline().overlaps(Actor { profile: &profile, ..own }, at, object)? {
                self.view.occupied.push(object.profile().id);
                is_in_object = true;
            }
        }
        let house = self.layout(at.cell.landblock())?.restriction(at.cell);
        self.view.occupied.extend(house);
        Ok(is_in_object)
    }

    /// A spawned object of the landblock of `at`, or of one beside it.
    pub(crate) fn object_near(&self, id: ObjectId, at: &Position) -> Option<&'a Obstacle> {
        let home = at.cell.landblock();
        let mut blocks = std::iter::once(home).chain(home.neighbours());
        blocks.find_map(|near| self.view.surroundings.block(near)?.registry.get(id))
    }

    /// How a reason names a surface, if it is a door near `at` or a barrier.
    pub(crate) fn door_name(&self, surface: Surface, at: &Position) -> Option<String> {
        match surface {
            Surface::Object(id) => {
                let is_door = self.object_near(id, at)?.profile().kind == Kind::Door;
                is_door.then(|| format!("closed door {id}"))
            }
            Surface::Barrier { house, .. } => Some(format!("the barrier of house {house}")),
            _ => None,
        }
    }
}

/// Whether an object is solid, and no creature.
pub(crate) fn is_fixture(object: &Obstacle) -> bool {
    let Profile { kind, state, .. } = object.profile();
    let is_ghostly = *state & (State::ETHEREAL | State::STATIC) == State::ETHEREAL;
    !kind.is_creature() && !is_ghostly && !state.contains(State::MISSILE)
}

/// Whether an object's bounds come within `radius` of `at`, seen from above.
fn comes_within(object: &Obstacle, at: &Position, radius: f32) -> bool {
    let model = object.model();
    let bounds = model.sorting_sphere;
    let size = (bounds.centre.length() + bounds.radius).max(model.radius) * object.profile().scale;
    at.displacement_to(object.position()).with_z(0.0).length() <= size + radius
}

/// The landblock of `at`, and outdoors those of its neighbours that come within `radius`.
pub(crate) fn landblocks_around(at: &Position, radius: f32) -> impl Iterator<Item = LandblockId> {
    let (home, point, is_indoors) = (at.cell.landblock(), at.origin, at.cell.is_room());
    let is_near = move |&id: &LandblockId| {
        let corner = home.offset_to(id);
        let nearest = point.max(corner).min(corner + LANDBLOCK_SIDE);
        !is_indoors && (nearest - point).with_z(0.0).length() <= radius
    };
    std::iter::once(home).chain(home.neighbours().filter(is_near))
}
