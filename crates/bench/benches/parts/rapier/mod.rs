//! Rapier's character controller, on the same geometry and moves.
//!
//! It follows other rules than the game does, so the two cannot agree on every move. How often they
//! do shows whether it was given the same job.

mod colliders;

use std::hint::black_box;
use std::time::Instant;

use divan::Bencher;
use footfall_engine::host::{Command, Object, QueryMove};
use footfall_physics::{Body, Model, ObjectId, Pipeline, Scratch, Vec3, WALKABLE_Z};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, Collider, Group, PhysicsWorld, Pose, QueryFilter, Vector};
use rapier3d::prelude::{InteractionGroups, Shape};

use self::colliders::{Colliders, TERRAIN};
use crate::scenes::{self, Part, Scene};

const MOVES: [Part; 5] = [Part::Terrain, Part::Room, Part::StepUp, Part::WallSlide, Part::Objects];
/// The gap that the controller keeps from everything, in metres. The capsule is thinner by as much,
/// since a body at rest touches the ground.
const SKIN: f32 = 0.01;
/// Two answers agree if they end within this many metres: a fifth of a human's radius.
const NEAR: f32 = 0.1;

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.to_array())
}

/// One scene, as Rapier has it.
struct RapierScene {
    world: PhysicsWorld,
    moves: Vec<Move>,
}

struct Move {
    controller: KinematicCharacterController,
    capsule: Capsule,
    id: ObjectId,
    /// Rooms lie under the terrain too, and it does not collide there.
    indoors: bool,
    from: Pose,
    wanted: Vector,
    /// How far footfall takes it.
    ours: Vector,
}

impl Move {
    fn new(object: &Object, model: &Model, from: &Body, wanted: Vec3, ours: Vec3) -> Self {
        let (scale, at) = (object.profile.scale, from.position);
        let end = |index: usize| model.spheres.get(index).or(model.spheres.first());
        let [low, high] = [0, 1].map(|index| {
            vector(at.rotation.rotate(end(index).map_or(Vec3::ZERO, |it| it.centre * scale)))
        });
        let radius = end(0).map_or(0.0, |sphere| sphere.radius * scale);
        let walking = from.on_walkable();
        let controller = KinematicCharacterController {
            up: Vector::Z,
            offset: CharacterLength::Absolute(SKIN),
            autostep: walking.then_some(CharacterAutostep {
                max_height: CharacterLength::Absolute(model.step_up * scale),
                // With less, the capsule meets only the edge of a step, which is too steep.
                min_width: CharacterLength::Absolute(radius),
                include_dynamic_bodies: false,
            }),
            snap_to_ground: walking.then_some(CharacterLength::Absolute(model.step_down * scale)),
            max_slope_climb_angle: WALKABLE_Z.acos(),
            min_slope_slide_angle: WALKABLE_Z.acos(),
            ..KinematicCharacterController::default()
        };
        Self {
            controller,
            capsule: Capsule::new(low, high, (radius - SKIN).max(SKIN)),
            id: object.profile.id,
            indoors: at.cell.is_room(),
            from: Pose::from_translation(vector(at.origin)),
            wanted: vector(wanted),
            ours: vector(ours),
        }
    }

    /// How far Rapier takes it.
    fn resolve(&self, world: &PhysicsWorld) -> Vector {
        /// It matters only on moving platforms.
        const DT: f32 = 1.0 / 30.0;
        let is_other = |_, collider: &Collider| collider.user_data != colliders::tag(self.id);
        let seen = if self.indoors { !TERRAIN } else { Group::ALL };
        let filter = QueryFilter::new()
            .groups(InteractionGroups::all().with_filter(seen))
            .predicate(&is_other);
        let queries = world.query_pipeline_with_filter(filter);
        let moved =
            self.controller.move_shape(DT, &queries, &self.capsule, &self.from, self.wanted, drop);
        moved.translation
    }
}

impl RapierScene {
    fn all_of(part: Part) -> Vec<Self> {
        let mut colliders = Colliders::default();
        scenes::of(part).iter().map(|scene| Self::new(scene, &mut colliders)).collect()
    }

    fn new(scene: &Scene, colliders: &mut Colliders) -> Self {
        /// Metres around the straight paths in which a slide, a step or a snap may meet something.
        const MARGIN: f32 = 5.0;
        let (rules, mut scratch) = (scenes::rules(), Scratch::default());
        let mut pipeline = Pipeline::new(&scene.snapshot, &rules, &mut scratch);
        let moves = scene.cases.iter().filter_map(|case| {
            let Command::QueryMove(query) = &case.query else { return None };
            let QueryMove { object, from, to } = &**query;
            let end = case.ask(&mut pipeline).ok()?.body.position;
            let [wanted, ours] = [to, &end].map(|at| from.position.displacement_to(at));
            Some(Move::new(object, case.model.as_ref()?, from, wanted, ours))
        });
        let moves: Vec<_> = moves.collect();
        let paths = moves.iter().map(|it| {
            let to = Pose::from_translation(it.from.translation + it.wanted);
            it.capsule.compute_swept_aabb(&it.from, &to).add_half_extents(Vector::splat(MARGIN))
        });
        Self { world: colliders.world(scene, &paths.collect::<Vec<_>>()), moves }
    }

    fn answers(&self) -> impl Iterator<Item = (&Move, Vector)> {
        self.moves.iter().map(|it| (it, it.resolve(&self.world)))
    }
}

fn run(rapier_scenes: &[RapierScene]) {
    rapier_scenes.iter().flat_map(RapierScene::answers).for_each(|answer| _ = black_box(answer));
}

#[divan::bench(args = MOVES, max_time = 1)]
fn character_controller(bencher: Bencher, part: Part) {
    let rapier_scenes = RapierScene::all_of(part);
    bencher.counter(scenes::count(part)).bench_local(|| run(&rapier_scenes));
}

/// Prints both costs as a ratio, from passes that take turns, and how often the two agree.
pub(crate) fn compare() {
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    println!("moves      count   footfall     Rapier   ratio   ending within {NEAR} m");
    let rows = MOVES.map(Row::measure);
    MOVES.iter().zip(&rows).for_each(|(part, row)| row.print(&format!("{part:?}")));
    let sum = |field: fn(&Row) -> f64| rows.iter().map(field).sum();
    let (moves, agreed) = (sum(|row| row.moves), sum(|row| row.agreed));
    Row { moves, agreed, ours: sum(|row| row.ours), theirs: sum(|row| row.theirs) }.print("all");
}

struct Row {
    moves: f64,
    agreed: f64,
    /// Seconds in footfall's fastest pass.
    ours: f64,
    /// Seconds in Rapier's.
    theirs: f64,
}

impl Row {
    fn measure(part: Part) -> Self {
        const PASSES: usize = 3;
        let (rapier_scenes, mut scratch) = (RapierScene::all_of(part), Scratch::default());
        let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..PASSES {
            ours = ours.min(seconds(|| scenes::run(scenes::of(part), &mut scratch)));
            theirs = theirs.min(seconds(|| run(&rapier_scenes)));
        }
        let answers = rapier_scenes.iter().flat_map(RapierScene::answers);
        let agreed = answers.filter(|(it, theirs)| it.ours.distance(*theirs) <= NEAR).count();
        Self { moves: scenes::count(part) as f64, agreed: agreed as f64, ours, theirs }
    }

    fn print(&self, name: &str) {
        let Self { moves, agreed, ours, theirs } = self;
        println!(
            "{name:9} {moves:6} {:7.0} ns {:7.0} ns {:7.1}   {:.0}%",
            ours * 1e9 / moves,
            theirs * 1e9 / moves,
            theirs / ours,
            100.0 * agreed / moves,
        );
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}
