//! Where ACE throws, loops or goes astray, both sets of rules give an answer.

use footfall_builder::{Landscape, Plan, Solid, frame, models, outdoors};
use footfall_engine::host::{Object, QueryMove, QueryPlace, QuerySight, Refusal, Reply};
use footfall_physics::records::{Mesh, Node, Tree};
use footfall_physics::{
    Body, Frame, ObjectId, Outcome, Placement, Position, Rules, Sphere, State, Vec3,
};

use crate::test_scene::{PLAYER, TestScene, creature, end, player, thing};

fn under_both(land: Landscape) -> [TestScene; 2] {
    [Rules::RETAIL, Rules::ACE].map(|rules| TestScene::under(rules, land.clone()))
}

#[test]
fn a_tree_whose_root_is_a_leaf_blocks() {
    let (mut land, cube) = (Landscape::flat(), Solid::cuboid([-1.0, -1.0, 0.0], [1.0, 1.0, 2.0]));
    let root =
        Node::Leaf { solid: false, bounds: models::sphere(1.0, 2.0), polygons: (0..6).collect() };
    let tree = Some(Tree { polygons: cube.polygons.clone(), nodes: vec![root] });
    let model = land.add_mesh(Mesh { tree, ..cube.visual_mesh() });
    for mut scene in under_both(land.object(model, frame([50.0, 55.0, 0.0], 0.0))) {
        scene.enter([50.0, 50.0, 0.0]);
        assert!(scene.walk([0.0, 10.0, 0.0]).y < 54.0);
    }
}

#[test]
fn a_long_neck_that_meets_a_rock_alone_leaves_the_position_finite() {
    // The rock is there twice, so that it is tested before the floor in either order.
    let rock = |land: Landscape| land.object(models::ROCK, frame([50.0, 55.0, 3.5], 0.0));
    let mut land = rock(rock(Landscape::flat()).block([40.0, 40.0, 0.0], [60.0, 60.0, 3.0]));
    let head = Sphere { centre: Vec3::new(0.0, 2.5, 2.8), radius: 0.48 };
    let setup = land.add_setup(models::of_spheres(&[models::sphere(0.475, 0.48), head]));
    // The head clears the rock until the search for ground lowers it.
    for mut scene in under_both(land) {
        scene.stand(Object { setup, ..player() }, scene.land.stand([50.0, 48.0, 3.0]));
        let stopped = scene.walk([0.0, 5.0, 0.0]);
        assert!((50.0..52.5).contains(&stopped.y) && stopped.z < 3.01, "{stopped}");
    }
}

#[test]
fn a_level_camera_outdoors_stays_on_its_line() {
    for mut scene in under_both(Landscape::flat()) {
        let camera = end(&scene.camera([50.0, 50.0, 1.5], [50.0, 54.0, 1.5]));
        assert!((50.0..54.001).contains(&camera.y) && camera.z == 1.5, "{camera}");
    }
}

#[test]
fn the_search_for_a_place_for_a_speck_ends() {
    let mut land = Landscape::flat().post([50.0, 50.0, 0.0], 3.0, 2.0);
    let speck = land.add_setup(models::of_spheres(&[models::sphere(0.0, 0.000_5)]));
    for mut scene in under_both(land) {
        let placement = Placement::near(outdoors([50.0, 50.0, 1.0]));
        let object = thing(7, speck, State::GRAVITY);
        assert_eq!(
            scene.resolve(QueryPlace { object, placement }).outcome,
            Outcome::NoValidPosition
        );
    }
}

#[test]
fn two_bodies_in_one_place_see_each_other() {
    for mut scene in under_both(Landscape::flat()) {
        let here = scene.enter([50.0, 50.0, 0.0]).body.position;
        scene.spawn(creature(7), here);
        let sight = scene.run(QuerySight { looker: PLAYER, target: ObjectId(7) });
        assert!(matches!(sight, Reply::Sight(sight) if sight.visible), "{sight:?}");
    }
}

#[test]
fn a_move_into_a_missing_room_is_refused_and_names_it() {
    let plan = Plan::from_map(&["a.b"], 6.0, 3.0);
    let land = Landscape::flat().dungeon(&plan, Frame::default());
    let [from, lost] = ['a', 'b'].map(|mark| land.stand(plan.mark(mark)));
    for mut scene in under_both(land.without_room(lost.cell)) {
        let mut run =
            |to: Position| scene.attempt(QueryMove { object: player(), from: Body::at(from), to });
        assert!(run(from.offset(Vec3::X * 6.0)).is_ok());
        assert!(matches!(run(lost), Err(Refusal::Hole(hole)) if hole.record == lost.cell.raw()));
    }
}
