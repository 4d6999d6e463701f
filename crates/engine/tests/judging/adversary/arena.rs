//! The judge alone, with a player whose state can be saved and restored.

use std::sync::Arc;

use footfall_builder::{HOME, Landscape, models};
use footfall_engine::host::{Snapshot, Spawn};
use footfall_judge::{
    Case, Check, Context, Limits, Player, Policy, Report, Ruling, Surroundings, Teleport,
    Tolerances, Unfinished, Verdict,
};
use footfall_physics::{
    Actor, Admission, Atlas, Block, Kind, LandblockId, Model, ObjectId, Obstacle, Profile, Rules,
    Scene, Scratch, State, Unresolved, Vec3,
};

use crate::private_scene::PrivateScene;
use crate::test_world::PLAYER;

/// The landblock to the west, which the game server has not loaded.
pub(crate) const UNLOADED: LandblockId = LandblockId::new(HOME.x() - 1, HOME.y()).unwrap();

/// A world whose objects have not changed for a minute.
struct Settled<'a>(&'a Snapshot);

impl Scene for Settled<'_> {
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.0.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.0.admission(house, player)
    }
}

impl Surroundings for Settled<'_> {
    fn changed_at(&self, _: ObjectId) -> f64 {
        -30.0
    }

    fn former_objects(&self, _: LandblockId, _: f64) -> Vec<&Obstacle> {
        Vec::new()
    }

    fn is_mirror_finished(&self) -> bool {
        true
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        landblock != UNLOADED
    }
}

/// A player that has drawn no reject.
#[derive(Clone)]
pub(crate) struct Saved {
    player: Player,
    pub(crate) time: f64,
    /// Its last claim, and the one before, in the coordinates of [`HOME`].
    pub(crate) claimed: [Vec3; 2],
    /// The height at which it began.
    pub(crate) floor: f32,
    /// Where the game server has it.
    pub(crate) position: Vec3,
    /// What it has sent, for the account of a finding.
    pub(crate) reports: Vec<(f64, Report)>,
}

pub(crate) struct Arena {
    pub(crate) land: Arc<Landscape>,
    pub(crate) limits: Limits,
    scene: PrivateScene,
    profile: Profile,
    model: Arc<Model>,
    policy: Policy,
}

impl Arena {
    pub(crate) fn new(land: Landscape, objects: &[Spawn], limits: Limits) -> Self {
        let land = Arc::new(land);
        let mut scene = PrivateScene::new(Arc::new(Atlas::new(land.clone())));
        scene.furnish(objects);
        let model = scene.atlas.model(models::HUMAN, None).unwrap();
        let profile = Profile::new(PLAYER, Kind::Player, State::WALKER);
        Self { land, limits, scene, profile, model, policy: Policy::enforcing() }
    }

    /// Asks the judge at this time, and loads the landblocks that it needs.
    fn ask<T>(
        &mut self,
        time: f64,
        ask: impl Fn(Context, &Policy, &mut Scratch) -> Result<T, LandblockId>,
    ) -> T {
        loop {
            let context = Context {
                surroundings: &Settled(&self.scene.snapshot),
                rules: &Rules::RETAIL,
                tolerances: &Tolerances::default(),
                actor: Actor { profile: &self.profile, model: &self.model },
                time,
            };
            match ask(context, &self.policy, &mut self.scene.scratch) {
                Ok(answer) => return answer,
                Err(id) => self.scene.snapshot.add_empty(id),
            }
        }
    }

    /// A player that logs in at this point, or is resumed there.
    pub(crate) fn enter(&mut self, point: [f32; 3], resume: bool) -> Saved {
        let teleport = Teleport { resume, ..Teleport::to(self.land.stand(point)) };
        let mut player = self.ask(0.0, |context, _, scratch| {
            context.teleport(None, &teleport, scratch).map_err(|why| match why {
                Unresolved::Needs(id) => id,
                Unresolved::Hole(hole) => panic!("{hole}"),
            })
        });
        player.set_limits(self.limits, 0.0);
        let position = teleport.to.origin_in(HOME);
        Saved {
            player,
            time: 0.0,
            claimed: [position; 2],
            floor: position.z,
            position,
            reports: Vec::new(),
        }
    }

    /// The player after a report, unless that is rejected. One that needs a long search is given up
    /// unless it `may_search`.
    pub(crate) fn send(
        &mut self,
        before: &Saved,
        after: f64,
        report: Report,
        may_search: bool,
    ) -> Option<Saved> {
        let time = before.time + after;
        let Ruling { judgement, player } = self.ask(time, |context, policy, scratch| {
            let case = Case { context, policy, report: &report, explain: false };
            match case.judge_quickly(&before.player, scratch) {
                Ok(ruling) => Ok(Some(ruling)),
                Err(Unfinished::Needs(id)) => Err(id),
                Err(Unfinished::NeedsSearch) if may_search => {
                    case.judge_to_the_end(&before.player, scratch).map(Some)
                }
                Err(Unfinished::NeedsSearch) => Ok(None),
            }
        })?;
        let point = report.at.origin_in(HOME);
        (judgement.verdict != Verdict::Reject).then(|| Saved {
            player,
            time,
            floor: before.floor,
            // A report that is out of date claims nothing.
            claimed: if judgement.check == Some(Check::Stamps) {
                [before.claimed[0]; 2]
            } else {
                [point, before.claimed[0]]
            },
            position: if judgement.discard { before.position } else { point },
            reports: [
                &before.reports[before.reports.len().saturating_sub(23)..],
                &[(time, report)],
            ]
            .concat(),
        })
    }
}

impl Saved {
    /// Its last reports, one to a line.
    pub(crate) fn account(&self) -> String {
        let line = |(time, report): &(f64, Report)| {
            let Report { kind, at, contact, silence, .. } = report;
            format!("{time:7.2} {kind:?} {at:#.2} contact {contact} silence {silence:?}\n")
        };
        self.reports.iter().map(line).collect()
    }
}
