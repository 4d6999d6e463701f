//! The table of commands: all that is known of one without running it.

use footfall_physics::{LandblockId, ObjectId, Placement, Position};
use footfall_world::{Lock, Object, Start};

use super::{Command, Order};

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The object that it is about, by which a recording can choose it.
    pub subject: Option<ObjectId>,
    /// Where it expects to work.
    pub(crate) start: Start,
    /// How it holds its instance.
    pub(crate) lock: Lock,
    /// Who may send it.
    pub sender: Sender,
    /// How long it may take.
    pub cost: Cost,
    /// Whether an overloaded server may refuse it. Losing a change would leave the world unlike the
    /// game's, and losing a report could count against an honest player.
    pub may_be_shed: bool,
}

/// Who may send a command, beside a game server, which may send any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sender {
    /// Whoever may look at the world.
    pub viewer: bool,
    /// A game client whose own mover is the subject.
    pub own_client: bool,
    /// A game client whose mover is near all that it asks about.
    pub nearby_client: bool,
}

/// How long a command may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// Microseconds, or milliseconds when it loads geometry.
    Short,
    /// Nearly always as little, but it may need a long search.
    MaySearch,
    /// Up to seconds.
    Long,
}

const SERVER: Sender = Sender { viewer: false, own_client: false, nearby_client: false };
const VIEWER: Sender = Sender { viewer: true, ..SERVER };
const OWNER: Sender = Sender { own_client: true, ..SERVER };
const EITHER: Sender = Sender { own_client: true, ..VIEWER };
const NEARBY: Sender = Sender { nearby_client: true, ..VIEWER };
const SHED: bool = true;
const KEEP: bool = false;

impl Command {
    /// Its row.
    #[inline]
    #[rustfmt::skip]
    #[deny(clippy::wildcard_enum_match_arm, reason = "each command must have a row of its own")]
    pub fn describe(&self) -> Description {
        use Cost::{Long, MaySearch, Short};
        use Lock::{Exclusive, Shared};
        let ((subject, start), lock, sender, cost, may_be_shed) = match self {
            Self::Drive(d) =>                        (object(d.id),                      Shared,    OWNER,  Short,     SHED),
            Self::Move { id, .. } =>                 (object(*id),                       Shared,    OWNER,  Short,     SHED),
            Self::Step { id, .. } =>                 (object(*id),                       Shared,    OWNER,  Short,     SHED),
            Self::Place { id, placement } =>         (object(*id),                       Shared,    SERVER, tries(placement), KEEP),
            Self::Spawn { spawn: s, .. } =>          (at(&s.object, &s.at.position),     Exclusive, SERVER, Short,     KEEP),
            Self::Update(u) if u.access.is_some() => (object(u.id),                      Exclusive, SERVER, Short,     KEEP),
            Self::Update(u) =>                       (object(u.id),                      Shared,    SERVER, Short,     KEEP),
            Self::Remove(id) =>                      (object(*id),                       Exclusive, SERVER, Short,     KEEP),
            Self::Get(id) =>                         (object(*id),                       Shared,    EITHER, Short,     KEEP),
            Self::LoadLandblock { landblock, objects, .. } => (place(*landblock),                 Exclusive, SERVER, bulk(objects), KEEP),
            Self::UnloadLandblock(landblock) =>      (place(*landblock),                 Exclusive, SERVER, Short,     KEEP),
            Self::Restore(r) =>                      (place(r.landblock),                Exclusive, SERVER, bulk(&r.objects), KEEP),

            Self::Report(r) =>                       (object(r.id),                      Shared,    OWNER,  MaySearch, KEEP),
            Self::Teleport { id, .. } =>             (object(*id),                       Exclusive, SERVER, Short,     KEEP),
            Self::SetLimits { id, .. } =>            (object(*id),                       Shared,    SERVER, Short,     KEEP),
            Self::SetSkills { id, .. } =>            (object(*id),                       Shared,    SERVER, Short,     KEEP),
            Self::SetMirror { .. } =>                (WORLD,                             Shared,    SERVER, Short,     KEEP),
            Self::SetPolicy(_) =>                    (WORLD,                             Shared,    SERVER, Short,     KEEP),
            Self::GetPolicy =>                       (WORLD,                             Shared,    VIEWER, Short,     KEEP),

            Self::Order { id, .. } =>                (object(*id),                       Shared,    SERVER, Short,     KEEP),
            Self::Tick { .. } =>                     (WORLD,                             Shared,    SERVER, Long,      KEEP),

            Self::QueryMove(q) =>                    (at(&q.object, &q.from.position),   Shared,    VIEWER, Short,     SHED),
            Self::QueryStep(q) =>                    (at(&q.object, &q.from.position),   Shared,    VIEWER, Short,     SHED),
            Self::QueryPlace(q) =>                   (near(&q.object, q.placement.cell), Shared,    VIEWER, tries(&q.placement), SHED),
            Self::QuerySweep(q) =>                   (from(None, &q.from),               Shared,    VIEWER, Short,     SHED),
            Self::QueryCamera(q) =>                  (from(q.viewer, &q.from),           Shared,    NEARBY, Short,     SHED),
            Self::QuerySight(q) =>                   (object(q.looker),                  Shared,    VIEWER, Short,     SHED),
            Self::QueryCells(q) =>                   (at(&q.object, &q.at),              Shared,    VIEWER, Short,     SHED),
            Self::QueryGround(q) =>                  (place(q.landblock),                Shared,    NEARBY, Short,     SHED),
            Self::QueryStatics(q) =>                 (place(q.landblock),                Shared,    VIEWER, Short,     SHED),
            Self::QueryWalk(q) =>                    (from(None, &q.from.position),      Shared,    NEARBY, Long,      SHED),
        };
        Description { subject, start, lock, sender, cost, may_be_shed }
    }

    /// The registered objects that it names, and so whose earlier commands it must follow.
    #[inline]
    pub fn named_objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let Description { subject, start, .. } = self.describe();
        let is_registered = matches!(start, Start::HomeOf(_)) || !self.is_read_only();
        let second = match self {
            Self::QuerySight(query) => Some(query.target).filter(|&target| target != query.looker),
            _ => None,
        };
        subject.filter(|_| is_registered).into_iter().chain(second)
    }

    /// Whether any object that it lists or follows, beside its subject, `is_one`.
    pub fn mentions(&self, is_one: impl Fn(ObjectId) -> bool) -> bool {
        match self {
            Self::LoadLandblock { objects, .. } => {
                objects.iter().any(|it| is_one(it.object.profile.id))
            }
            Self::Order { order, .. } => matches!(**order, Order::Follow(it) if is_one(it.target)),
            _ => false,
        }
    }

    /// Whether it changes nothing, which is why a viewer may send it.
    pub fn is_read_only(&self) -> bool {
        self.describe().sender.viewer
    }
}

/// A command's subject, and where it starts.
type Target = (Option<ObjectId>, Start);

const WORLD: Target = (None, Start::Nowhere);

/// A registered object, wherever it stands.
fn object(id: ObjectId) -> Target {
    (Some(id), Start::HomeOf(id))
}

fn place(landblock: LandblockId) -> Target {
    (None, Start::Landblock(landblock))
}

fn from(subject: Option<ObjectId>, position: &Position) -> Target {
    (subject, Start::Landblock(position.cell.landblock()))
}

fn at(object: &Object, position: &Position) -> Target {
    from(Some(object.profile.id), position)
}

/// The cell of a placement is only a hint, and may be no cell at all.
fn near(object: &Object, cell: u32) -> Target {
    (Some(object.profile.id), LandblockId::of(cell).map_or(Start::Nowhere, Start::Landblock))
}

/// Each spot that a placement tries may take milliseconds. The game tries 20.
fn tries(placement: &Placement) -> Cost {
    if placement.scatter.is_some_and(|it| it.tries > 20) { Cost::Long } else { Cost::Short }
}

/// Registering an object takes some microseconds.
fn bulk<T>(objects: &[T]) -> Cost {
    if objects.len() > 1000 { Cost::Long } else { Cost::Short }
}
