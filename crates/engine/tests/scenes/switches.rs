//! One scene for each switch in `Rules`: it shows the client's behaviour under `retail`, and stops
//! showing it when that switch alone is turned off.

use footfall_builder::{
    Ground, HOME, House, Landscape, Plan, Side, Solid, frame, models, outdoors,
};
use footfall_engine::host::{
    Command, Drive, QueryCells, QueryMove, QueryPlace, QuerySight, QueryStatics, Reply, Skills,
};
use footfall_physics::records::{Mesh, Recipe, Setup};
use footfall_physics::{
    Body, CAMERA_RADIUS, Frame, ObjectId, Outcome, Placement, QuantumClock, Resolution, Rotation,
    Rules, State, Surface, Vec3,
};

use crate::test_scene::{CLOSED, PLAYER, RADIUS, TestScene, creature, end, player, thing};

/// Whether a scene went as in the client, and what was seen.
struct Finding(bool, String);

fn finding<T: std::fmt::Debug>(seen: T, as_in_the_client: impl Fn(&T) -> bool) -> Finding {
    Finding(as_in_the_client(&seen), format!("{seen:?}"))
}

fn ends_near(result: Resolution, expected: impl Into<Vec3>, tolerance: f32) -> Finding {
    let expected = expected.into();
    finding(result, |it| it.outcome == Outcome::Ok && end(it).distance(expected) <= tolerance)
}

macro_rules! switches {
    ($($switch:ident: $scene:ident,)*) => {
        // A new switch does not compile until it has a scene.
        const _: fn(Rules) = |Rules { $($switch: _),* }| ();

        $(#[test]
        fn $switch() {
            let Finding(holds, seen) = $scene(Rules::RETAIL);
            assert!(holds, "under retail: {seen}");
            let Finding(holds, seen) = $scene(Rules { $switch: false, ..Rules::RETAIL });
            assert!(!holds, "the switch made no difference: {seen}");
        })*
    };
}

switches! {
    slide_along_steep_terrain: a_walker_follows_the_foot_of_a_cliff,
    keep_edge_slide: a_walker_loses_nothing_along_a_ledge,
    support_probe_keeps_saved_position: a_walker_leaning_over_a_ledge_follows_it_down_a_step,
    fresh_cell_list: a_runner_is_shadowed_only_where_it_ends,
    moves_keep_unseen_cells: an_arrow_leaving_a_house_hits_what_stands_outside,
    camera_clears_terrain: a_camera_swings_freely_outdoors,
    placement_forgets_failed_tries: a_placement_on_a_hillside_searches_in_level_rings,
    oldest_obstacle_first: of_two_creatures_met_at_once_the_older_is_hit,
    scenery_blocks_sight: a_wall_hides_a_creature,
    ethereal_statics_block_placement: nobody_is_placed_in_a_static_ghost,
    missiles_never_obstruct: a_player_walks_through_a_missile,
    corners_give_support: a_walker_can_lean_over_every_corner_of_a_platform,
    push_buried_out_to_front: a_body_placed_just_inside_a_wall_comes_out_in_front,
    push_out_starts_afresh: a_body_placed_in_a_corner_is_pushed_clear_of_both_walls,
    opposed_surfaces_block: a_shelf_under_a_low_ceiling_stops_a_walker,
    exact_polygon_impact: a_camera_comes_right_up_to_a_wall,
    exact_sphere_impact: a_camera_comes_right_up_to_a_rock,
    exact_cylinder_impact: a_camera_comes_right_down_to_the_rim_of_a_drum,
    land_only_on_touched_spheres: an_item_lands_on_a_shelf_above_a_rock,
    barriers_always_checked: a_stranger_inside_a_barrier_cannot_move,
    shadows_cross_landblocks: a_wall_over_a_border_blocks_in_the_next_landblock,
    shadows_enter_buildings: an_outdoor_object_inside_a_barn_blocks_there,
    shadows_reach_unlisted_rooms: a_table_blocks_in_a_room_that_its_own_cannot_see,
    one_outdoor_rectangle: an_object_of_two_parts_is_shadowed_only_under_them,
    scenery_keeps_pitch: a_leaning_tree_leans_the_way_that_it_is_turned,
    long_quanta: a_quarter_of_a_second_is_two_quanta,
    sleds_glide_on_slopes: a_sled_glides_on_a_hillside_and_not_on_the_level,
    top_run_rate_only_at_800: a_run_skill_of_801_is_slower_than_800,
    overloaded_cannot_jump: a_player_at_twice_its_capacity_stays_on_the_ground,
}

fn placed(scene: &mut TestScene, placement: Placement) -> Resolution {
    scene.resolve(QueryPlace { object: player(), placement })
}

/// A platform whose top, at z = 3, runs from 50 to 60 in x and y.
fn platform(rules: Rules) -> TestScene {
    TestScene::under(rules, Landscape::flat().block([50.0, 50.0, 0.0], [60.0, 60.0, 3.0]))
}

fn a_walker_follows_the_foot_of_a_cliff(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::shaped(|x, _| 2.0 * (x - 96.0)));
    scene.enter([95.5, 50.0, 0.0]);
    ends_near(scene.dash([4.0, 4.0, 0.0]), [95.8, 54.0, 0.0], 0.4)
}

fn a_walker_loses_nothing_along_a_ledge(rules: Rules) -> Finding {
    let mut scene = platform(rules);
    scene.enter([60.0, 52.0, 3.0]);
    ends_near(scene.dash([3.0, 3.0, 0.0]), [60.0, 55.0, 3.005], 0.001)
}

fn a_walker_leaning_over_a_ledge_follows_it_down_a_step(rules: Rules) -> Finding {
    let terrace = Landscape::flat()
        .block([50.0, 40.0, 0.0], [60.0, 50.0, 5.0])
        .block([50.0, 50.0, 0.0], [60.0, 60.0, 4.6]);
    let mut scene = TestScene::under(rules, terrace);
    scene.enter([60.2, 50.3, 5.0]);
    ends_near(scene.dash([0.3, 0.3, 0.0]), [60.2, 50.6, 4.605], 0.001)
}

fn a_runner_is_shadowed_only_where_it_ends(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat());
    scene.enter([44.0, 60.0, 0.0]);
    let there = scene.dash([8.0, 0.0, 0.0]).body.position.cell;
    finding(scene.shadows(PLAYER), |cells| *cells == [there])
}

fn an_arrow_leaving_a_house_hits_what_stands_outside(rules: Rules) -> Finding {
    // The pane is so thin and so near that only the sub-step that leaves the doorway touches it.
    let land = Landscape::flat()
        .house(&House::cottage(), frame([60.0, 56.0, 0.0], 0.0))
        .block([59.0, 55.92, 0.0], [61.0, 55.93, 3.0]);
    let mut scene = TestScene::under(rules, land);
    let from = scene.land.locate([60.0, 56.015, 1.5]);
    let (object, to) = (thing(7, models::ARROW, State::MISSILE), from.offset(Vec3::Y * -0.045));
    let flight = scene.resolve(QueryMove { object, from: Body::at(from), to });
    finding(flight, |it| matches!(it.hit, Some(Surface::Scenery { .. })))
}

fn a_camera_swings_freely_outdoors(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat());
    ends_near(scene.camera([50.0, 50.0, 1.5], [50.0, 46.0, 2.5]), [50.0, 46.0, 2.5], 0.001)
}

fn a_placement_on_a_hillside_searches_in_level_rings(rules: Rules) -> Finding {
    let hillside = Landscape::shaped(|_, y| y / 2.0).post([50.0, 50.0, 24.0], 0.3, 6.0);
    let result = placed(
        &mut TestScene::under(rules, hillside),
        Placement::near(outdoors([50.0, 50.0, 25.0])),
    );
    // The second ring, 8/9 m out, is the first to clear the post; its first spot is due north.
    ends_near(result, [50.0, 50.0 + 8.0 / 9.0, 25.005 + 4.0 / 9.0], 0.001)
}

fn of_two_creatures_met_at_once_the_older_is_hit(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat());
    scene.stand(creature(7), scene.land.stand([49.4, 53.0, 0.0]));
    scene.stand(creature(8), scene.land.stand([50.6, 53.0, 0.0]));
    scene.enter([50.0, 50.0, 0.0]);
    finding(scene.dash([0.0, 4.0, 0.0]).collided, |met| met.first() == Some(&ObjectId(7)))
}

fn a_wall_hides_a_creature(rules: Rules) -> Finding {
    let mut scene =
        TestScene::under(rules, Landscape::flat().wall([40.0, 55.0], [60.0, 55.0], 4.0));
    scene.enter([50.0, 50.0, 0.0]);
    scene.stand(creature(7), scene.land.stand([50.0, 60.0, 0.0]));
    let sight = scene.run(QuerySight { looker: PLAYER, target: ObjectId(7) });
    finding(sight, |reply| matches!(reply, Reply::Sight(sight) if !sight.visible))
}

fn nobody_is_placed_in_a_static_ghost(rules: Rules) -> Finding {
    let (mut scene, spot) =
        (TestScene::under(rules, Landscape::flat()), outdoors([50.0, 50.0, 0.0]));
    scene.spawn(thing(7, models::TREE, State::STATIC | State::ETHEREAL), spot);
    finding(placed(&mut scene, Placement::exactly(spot)), |it| it.outcome != Outcome::Ok)
}

fn a_player_walks_through_a_missile(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat());
    scene.spawn(thing(7, models::ARROW, State::MISSILE), outdoors([50.0, 52.0, 1.35]));
    scene.enter([50.0, 50.0, 0.0]);
    ends_near(scene.dash([0.0, 4.0, 0.0]), [50.0, 54.0, 0.005], 0.001)
}

fn a_walker_can_lean_over_every_corner_of_a_platform(rules: Rules) -> Finding {
    let mut scene = platform(rules);
    let overhangs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| {
        let outwards = Vec3::new(x, y, 0.0);
        let corner = Vec3::new(55.0, 55.0, 3.0) + outwards * 5.0;
        scene.enter(corner - outwards * 0.1);
        (end(&scene.dash(outwards * 0.2)) - corner).dot(outwards) / 2.0
    });
    finding(overhangs, |all| all.iter().all(|overhang| (overhang - 0.1).abs() < 0.001))
}

/// A building without rooms, whose origin is at (60, 60).
fn monument(rules: Rules, shell: &Solid) -> TestScene {
    TestScene::under(
        rules,
        Landscape::flat().building(shell, frame([60.0, 60.0, 0.0], 0.0), vec![]),
    )
}

fn a_body_placed_just_inside_a_wall_comes_out_in_front(rules: Rules) -> Finding {
    let mut scene = monument(rules, &Solid::cuboid([-3.0, 0.0, -1.0], [3.0, 6.0, 5.0]));
    let result = placed(&mut scene, Placement::near(outdoors([61.0, 60.1, 0.005])));
    ends_near(result, [61.0, 60.0 - RADIUS, 0.005], 0.001)
}

fn a_body_placed_in_a_corner_is_pushed_clear_of_both_walls(rules: Rules) -> Finding {
    // The walls meet at 60°, so it takes a dozen pushes to come to rest against both.
    let depth = 3.0 * 3.0_f32.sqrt();
    let east = Solid::prism(&[[0.0, 0.0], [6.0, 0.0], [3.0, depth]], -1.0, 5.0);
    let west = Solid::prism(&[[0.0, 0.0], [-3.0, depth], [-6.0, 0.0]], -1.0, 5.0);
    let mut scene = monument(rules, &east.and(west));
    let result = placed(&mut scene, Placement::near(outdoors([60.4, 60.5, 0.005])));
    ends_near(result, [60.0, 60.0 + 2.0 * RADIUS, 0.005], 0.001)
}

fn a_shelf_under_a_low_ceiling_stops_a_walker(rules: Rules) -> Finding {
    // The shelf has a top and no front, so the walker only grazes it, and has no room to step up.
    let top = [[-2.0, 4.0], [2.0, 4.0], [2.0, 8.0], [-2.0, 8.0]].map(|[x, y]| Vec3::new(x, y, 0.3));
    let shelf = Solid { polygons: vec![top.into()] };
    let plan = Plan::new().room([-2.0, 0.0, 0.0], [2.0, 8.0, 2.0]).with(shelf);
    let mut scene =
        TestScene::under(rules, Landscape::flat().dungeon(&plan, frame([50.0, 50.0, -9.0], 0.0)));
    scene.enter([50.0, 52.0, -9.0]);
    finding(end(&scene.dash([0.0, 4.0, 0.0])), |at| at.y < 53.6)
}

fn a_camera_comes_right_up_to_a_wall(rules: Rules) -> Finding {
    let camera = platform(rules).camera([55.0, 47.15, 1.5], [55.0, 52.0, 1.5]);
    ends_near(camera, [55.0, 50.0 - CAMERA_RADIUS, 1.5], 0.01)
}

fn a_camera_comes_right_up_to_a_rock(rules: Rules) -> Finding {
    let land = Landscape::flat().object(models::ROCK, frame([55.0, 51.1, 0.0], 0.0));
    let camera = TestScene::under(rules, land).camera([55.0, 47.15, 0.5], [55.0, 52.0, 0.5]);
    ends_near(camera, [55.0, 50.0 - CAMERA_RADIUS, 0.5], 0.001)
}

fn a_camera_comes_right_down_to_the_rim_of_a_drum(rules: Rules) -> Finding {
    // One sub-step takes it from beside and above the drum to within it; the top is met last.
    let mut scene = TestScene::under(rules, Landscape::flat().post([55.0, 51.0, 0.0], 1.0, 2.0));
    let camera = scene.camera([55.0, 49.65, 2.4], [55.0, 50.65, 1.4]);
    ends_near(camera, [55.0, 49.75, 2.0 + CAMERA_RADIUS], 0.001)
}

fn an_item_lands_on_a_shelf_above_a_rock(rules: Rules) -> Finding {
    let land = Landscape::flat()
        .object(models::ROCK, frame([55.0, 55.0, 0.0], 0.0))
        .block([54.0, 54.0, 2.8], [56.0, 56.0, 3.0]);
    let mut scene = TestScene::under(rules, land);
    scene.spawn(thing(7, models::SMALL_ITEM, State::GRAVITY), outdoors([55.0, 55.0, 3.05]));
    let velocity = Some(Vec3::Z * -3.0);
    let fall = scene.resolve(Command::Step { id: ObjectId(7), dt: 1.0 / 30.0, velocity });
    finding(fall, |it| it.body.on_walkable() && (end(it).z - 3.0).abs() < 0.001)
}

fn a_stranger_inside_a_barrier_cannot_move(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat().barrier([60.0, 60.0], ObjectId(9)));
    scene.spawn(player(), scene.land.stand([60.0, 60.0, 0.0]));
    finding(scene.dash([2.0, 0.0, 0.0]), |it| matches!(it.hit, Some(Surface::Barrier { .. })))
}

fn a_wall_over_a_border_blocks_in_the_next_landblock(rules: Rules) -> Finding {
    let mut scene =
        TestScene::under(rules, Landscape::flat().wall([170.0, 60.0], [200.0, 60.0], 3.0));
    scene.enter([197.0, 58.0, 0.0]);
    finding(end(&scene.dash([0.0, 4.0, 0.0])), |at| at.y < 60.0)
}

fn an_outdoor_object_inside_a_barn_blocks_there(rules: Rules) -> Finding {
    let floor = Plan::new().room([-4.0, 0.0, 0.0], [4.0, 11.0, 3.0]).exit(Side::South);
    let barn = House::around(floor, 9.0, 12.0, 3.5);
    let mut scene = TestScene::under(
        rules,
        Landscape::flat().house(&barn, Frame::at([60.0, 52.0, 0.0].into())),
    );
    scene.spawn(thing(7, models::CRATE, CLOSED), outdoors([60.0, 58.0, 0.0]));
    scene.enter([60.0, 55.0, 0.0]);
    finding(end(&scene.dash([0.0, 5.0, 0.0])), |at| at.y < 58.0)
}

fn a_table_blocks_in_a_room_that_its_own_cannot_see(rules: Rules) -> Finding {
    // The table stands in the west room, and reaches 1.1 m into the east one.
    let plan = Plan::new()
        .room([0.0, 0.0, 0.0], [4.0, 6.0, 3.0])
        .furnished(models::TABLE, frame([3.9, 3.0, 0.0], 0.0))
        .room([4.0, 0.0, 0.0], [8.0, 6.0, 3.0]);
    let mut rooms = plan.rooms(frame([50.0, 50.0, -9.0], 0.0), 0x0100);
    rooms[0].visible.clear();
    let mut scene = TestScene::under(rules, Landscape::flat().convex_rooms(rooms));
    scene.enter([54.8, 51.0, -9.0]);
    finding(end(&scene.dash([0.0, 4.0, 0.0])), |at| at.y < 52.5)
}

fn an_object_of_two_parts_is_shadowed_only_under_them(rules: Rules) -> Finding {
    let mut land = Landscape::flat();
    let trunk = land.add_mesh(Solid::cuboid([-0.5, -0.5, 0.0], [0.5, 0.5, 4.0]).mesh());
    // It is flat from north to south, but reaches 2 m that way when it turns to the camera.
    let leaves = Solid::cuboid([-2.0, -0.1, 0.0], [2.0, 0.1, 0.1]).visual_mesh();
    let leaves = land.add_mesh(Mesh { faces_camera: true, ..leaves });
    let model = land.add_setup(Setup {
        parts: vec![(trunk, Vec3::ONE), (leaves, Vec3::ONE)],
        pose: vec![Frame::default(), Frame::at(Vec3::X * 6.0)],
        ..Setup::default()
    });
    let object = thing(7, model, State::STATIC | State::HAS_PHYSICS_BSP);
    let cells =
        TestScene::under(rules, land).run(QueryCells { object, at: outdoors([46.0, 47.0, 0.0]) });
    let expected = [(1, 1), (1, 2), (2, 1), (2, 2)].map(|(x, y)| HOME.land_cell(x, y));
    finding(cells, |reply| matches!(reply, Reply::Cells(cells) if *cells == expected))
}

fn a_leaning_tree_leans_the_way_that_it_is_turned(rules: Rules) -> Finding {
    let pitch = 20_f32.to_radians();
    let recipe = Recipe {
        model: models::TREE,
        base: Frame { origin: Vec3::new(5.0, 5.0, 0.0), rotation: Rotation::about(Vec3::X, pitch) },
        frequency: 1.0,
        displacement: [0.0; 2],
        scale: [1.0; 2],
        max_rotation: 360.0,
        slope: [0.0, 1.0],
        align: false,
        is_spawn_point: false,
    };
    let wood = Landscape::shaped(|_, _| Ground { scenery: 1, ..Ground::default() });
    let reply = TestScene::under(rules, wood.scenery(1, vec![recipe]))
        .run(QueryStatics { landblock: HOME });
    let Reply::Statics(trees) = reply else { panic!("expected statics, got {reply:?}") };
    // The game takes the sine of the pitch for its tangent.
    let rise = pitch.sin().atan().sin();
    let axes: Vec<_> = trees.iter().map(|tree| tree.position.rotation.axes()).collect();
    finding(axes, |all| {
        all.len() > 50 && all.iter().all(|it| it.x.z.abs() < 1e-6 && (it.y.z - rise).abs() < 1e-6)
    })
}

fn a_quarter_of_a_second_is_two_quanta(rules: Rules) -> Finding {
    let quanta: Vec<_> = QuantumClock::default().advance(0.25, &rules).collect();
    finding(quanta, |quanta| *quanta == [0.2, 0.25 - 0.2])
}

fn a_sled_glides_on_a_hillside_and_not_on_the_level(rules: Rules) -> Finding {
    // The share of its speed that it would keep in a second, going along the contour.
    let kept = [0.25, 0.0].map(|gradient| {
        let mut scene = TestScene::under(rules, Landscape::shaped(|_, y| y * gradient));
        let sled = thing(7, models::SMALL_ITEM, State::GRAVITY | State::SLEDDING);
        scene.stand(sled, outdoors([50.0, 50.0, 50.0 * gradient]));
        let push = Command::Step { id: ObjectId(7), dt: 0.1, velocity: Some(Vec3::X * 5.0) };
        (scene.resolve(push).body.velocity.length() / 5.0).powi(10)
    });
    finding(kept, |[hill, level]| (hill - 0.8).abs() < 0.001 && (level - 0.05).abs() < 0.001)
}

fn a_run_skill_of_801_is_slower_than_800(rules: Rules) -> Finding {
    let speeds = [800, 801].map(|run| Skills { run, jump: 0, burden: 0.0 }.limits(1.0, &rules));
    finding(speeds, |[at, over]| at.run_speed == 18.0 && (over.run_speed - 12.8).abs() < 0.01)
}

fn a_player_at_twice_its_capacity_stays_on_the_ground(rules: Rules) -> Finding {
    let mut scene = TestScene::under(rules, Landscape::flat());
    scene.enter([50.0, 50.0, 0.0]);
    scene.run(Command::SetSkills { id: PLAYER, skills: Skills { run: 0, jump: 300, burden: 2.0 } });
    let jump = scene.resolve(Drive { id: PLAYER, dt: 0.1, jump: 1.0, ..Drive::default() });
    finding(jump.body, Body::on_walkable)
}
