//! Falls that end where no walk could have led.

use footfall_builder::{Landscape, Solid, models};
use footfall_engine::host::{Command, QueryMove};
use footfall_physics::{Body, ObjectId, Rotation, Rules, Vec3};

use crate::test_scene::{CLOSED, PLAYER, TestScene, end, player, thing};

const TOP: f32 = 3.0;
const EAST_SIDE: f32 = 52.0;
/// A walker's stride in one frame.
const STRIDE: f32 = 0.1;

/// A player who has fallen onto a tower, so many metres out from its east side.
fn landed(rules: Rules, overhang: f32) -> TestScene {
    let tower = Solid::cuboid([48.0, 48.0, 0.0], [EAST_SIDE, 52.0, TOP]);
    let mut scene = TestScene::under(rules, Landscape::flat().solid(tower));
    scene.spawn(player(), scene.land.locate(Vec3::new(EAST_SIDE + overhang, 50.0, TOP + 0.5)));
    fall(&mut scene);
    scene
}

fn fall(scene: &mut TestScene) -> Body {
    let step = || Command::Step { id: PLAYER, dt: 1.0 / 30.0, velocity: None };
    (0..90).map(|_| scene.resolve(step()).body).find(Body::on_walkable).expect("it lands")
}

/// By the pipeline alone, as a stateless query has it.
fn can_step(scene: &mut TestScene) -> bool {
    let from = scene.get(PLAYER).body;
    (0..16).any(|way| {
        let by = Rotation::from_heading(way as f32 * 22.5).rotate(Vec3::Y * STRIDE);
        let to = from.position.offset(by);
        scene.resolve(QueryMove { object: player(), from, to }).body.position != from.position
    })
}

#[test]
fn an_edge_holds_a_mover_that_can_walk_back_and_lets_go_of_one_that_cannot() {
    for rules in [Rules::RETAIL, Rules::ACE] {
        let (mut held, mut let_go) = (0, 0);
        for overhang in (0..24).map(|n| n as f32 * 0.02) {
            let mut scene = landed(rules, overhang);
            if scene.get(PLAYER).body.position.origin.z < 1.0 {
                continue;
            }
            let is_free = can_step(&mut scene);
            let mut strides = (0..10).map(|_| scene.dash([STRIDE, 0.0, 0.0]));
            if is_free {
                assert!(strides.all(|s| s.body.on_walkable() && end(&s).z > 2.0), "{overhang}");
                held += 1;
            } else {
                assert!(strides.any(|stride| !stride.body.on_walkable()), "{overhang}");
                let_go += 1;
            }
        }
        assert!(held > 0 && let_go > 0, "{held} were held and {let_go} let go");
    }
}

#[test]
fn a_mover_whose_floor_has_gone_steps_off_into_the_air_and_falls() {
    let mut scene = TestScene::new(Landscape::flat());
    let mut pillar = thing(7, models::CRATE, CLOSED);
    pillar.profile.scale = TOP;
    scene.spawn(pillar, scene.land.locate(Vec3::new(50.0, 50.0, 0.0)));
    scene.enter([50.0, 50.0, TOP]);
    scene.run(Command::Remove(ObjectId(7)));

    assert!(!scene.dash([STRIDE, 0.0, 0.0]).body.on_walkable());
    assert!(fall(&mut scene).position.origin.z < 0.01);
}
