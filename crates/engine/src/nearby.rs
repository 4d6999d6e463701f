//! What is near one mover, which is all that its game client may know of.

use std::sync::Arc;

use footfall_physics::{Body, LandblockId, ObjectId, Position, State, Surface, Vec3};
use footfall_walker::{Cause, Ending};
use footfall_world::{InstanceId, Refusal, Registered};
use rustc_hash::FxHashSet;

use crate::command::{Happening, Reply, Trip};
use crate::state::watchers::Entry;
use crate::watch::{News, Watcher};
use crate::world::World;

/// Metres from a player within which the game's client keeps objects moving.
pub const NEARBY: f32 = 96.0;
/// The objects that players are not shown.
const UNSEEN: State = State::HIDDEN.union(State::CLOAKED).union(State::NO_DRAW);

/// Whether a spot is near a mover that stands at `at`.
pub fn is_nearby(at: &Position, spot: &Position) -> bool {
    at.displacement_to(spot).length() <= NEARBY
}

/// Takes out of a reply all that the game client of `mover` may not know: far places, and objects that
/// players are not shown.
pub fn conceal(world: &World, (instance, mover): (InstanceId, ObjectId), reply: &mut Reply) {
    let at = || world.find(instance, mover).map(|mover| mover.body.position);
    let is_hidden = |id: ObjectId| {
        let is_known = |it: Registered| {
            let is_near = at().is_some_and(|at| is_nearby(&at, &it.body.position));
            is_near && !it.object.profile.state.intersects(UNSEEN)
        };
        !world.find(instance, id).is_some_and(is_known)
    };
    let hide = |surface: &mut Option<Surface>| match *surface {
        Some(Surface::Object(id)) if is_hidden(id) => surface.take().map(|_| id),
        _ => None,
    };
    match reply {
        Reply::Resolution(resolution) => {
            hide(&mut resolution.hit);
            resolution.collided.retain(|&mut id| !is_hidden(id));
        }
        Reply::Judgement(judgement) => {
            if let Some(id) = hide(&mut judgement.blocked_by) {
                judgement.reason = judgement.reason.replace(&format!(" {id}"), "");
            }
        }
        Reply::Trip(trip) => {
            cut_where_it_leaves(trip);
            conceal_obstacle(&mut trip.ending, is_hidden);
        }
        _ => {}
    }
}

fn conceal_obstacle(ending: &mut Ending, is_hidden: impl Fn(ObjectId) -> bool) {
    if let Ending::Blocked(cause) | Ending::Unreachable(cause) = ending
        && matches!(cause.obstacle(), Some(Surface::Object(id)) if is_hidden(id))
    {
        *cause = Cause::Obstructed(None);
    }
}

/// Cuts a trip where it leaves what is near its start.
fn cut_where_it_leaves(trip: &mut Trip) {
    let Some(&start) = trip.path.first() else { return };
    if let Some(far) = trip.path.iter().position(|spot| !is_nearby(&start, spot)) {
        trip.path.truncate(far);
    }
    if !is_nearby(&start, &trip.body.position) {
        trip.body = Body::at(*trip.path.last().unwrap_or(&start));
    }
}

/// A view of what is near one mover, which goes wherever that goes.
pub struct NearbyWatcher {
    world: Arc<World>,
    instance: InstanceId,
    mover: ObjectId,
    /// Where the mover was at the last poll.
    at: Option<Position>,
    watcher: Watcher,
}

impl NearbyWatcher {
    /// Begins to watch. Any `landblocks` that are named must be the mover's or beside it.
    pub fn new(
        world: Arc<World>,
        (instance, mover): (InstanceId, ObjectId),
        landblocks: &[LandblockId],
    ) -> Result<Self, Refusal> {
        let unknown = Refusal::UnknownObject { field: "mover", id: mover };
        let at = world.find(instance, mover).ok_or(unknown)?.body.position;
        let home = at.cell.landblock();
        let is_far = |&&id: &&LandblockId| id != home && home.neighbours().all(|near| near != id);
        if let Some(far) = landblocks.iter().find(is_far) {
            return Err(Refusal::Denied(format!("{far} is not near the game client's mover")));
        }
        let mut watcher = Watcher::new(Arc::clone(&world), instance, &[home])?;
        watcher.turn_to(landblocks_near(&at));
        Ok(Self { world, instance, mover, at: None, watcher })
    }

    /// As [`Watcher::may_have_news`].
    pub fn may_have_news(&self) -> bool {
        self.at.is_none() || self.watcher.may_have_news()
    }

    /// As [`Watcher::bytes`].
    pub fn bytes(&self) -> usize {
        self.watcher.bytes()
    }

    /// As [`Watcher::poll`]. While the mover is not registered, nothing is near it.
    pub fn poll(&mut self, most: usize) -> Result<News, Refusal> {
        let at = self.world.find(self.instance, self.mover).map(|mover| mover.body.position);
        let is_near = |spot: &Position| at.is_some_and(|at| is_nearby(&at, spot));
        if std::mem::replace(&mut self.at, at) != at {
            self.watcher.turn_to(at.as_ref().map(landblocks_near).unwrap_or_default());
        }
        let mut news =
            self.watcher.poll_for(most, &|Entry { object, motion: (body, _), .. }| {
                let is_shown = !object.profile.state.intersects(UNSEEN);
                is_near(&body.position) && (is_shown || object.profile.id == self.mover)
            })?;
        let is_known = |id| self.watcher.knows(id) || news.gone.binary_search(&id).is_ok();
        // Where another walker is going may be far off, or where a hidden object stands.
        for seen in &mut news.objects {
            seen.object.profile.target.take_if(|target| !is_known(*target));
            seen.waypoint.take_if(|_| seen.object.profile.id != self.mover);
        }
        for (id, _, waypoint) in &mut news.moved {
            waypoint.take_if(|_| *id != self.mover);
        }
        news.events.retain_mut(|event| {
            let other = match &mut event.what {
                Happening::Collided { with: other, .. }
                | Happening::Freed { solid: other, .. }
                | Happening::Trapped { solid: other } => Some(*other),
                Happening::Ended { ending, .. } => {
                    conceal_obstacle(ending, |id| !is_known(id));
                    None
                }
                Happening::Rested | Happening::Closed | Happening::Halted => None,
            };
            let names_a_hidden_one = matches!(other, Some(Surface::Object(id)) if !is_known(id));
            is_near(&event.position) && is_known(event.id) && !names_a_hidden_one
        });
        Ok(news)
    }
}

fn landblocks_near(at: &Position) -> FxHashSet<LandblockId> {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
    let corners = corners.map(|(x, y)| at.offset(Vec3::new(x, y, 0.0) * NEARBY).outdoors());
    corners.iter().flatten().chain([at]).map(|corner| corner.cell.landblock()).collect()
}
