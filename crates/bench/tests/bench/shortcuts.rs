//! A traced move repeats every test and makes every sub-step, so it checks the moves that do not.

use std::sync::Arc;

use footfall_builder::{Landscape, builtin, models};
use footfall_engine::host::{Geometry, Snapshot};
use footfall_physics::records::{Setup, Source};
use footfall_physics::trace::{Event, Observer};
use footfall_physics::{
    Actor, Atlas, Body, Kind, ObjectId, Pipeline, Placement, Position, Profile, Rules, Scratch,
    State, Vec3,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Counts the sub-steps of a move that are undone.
struct Refusals(usize);

impl Observer for Refusals {
    fn see(&mut self, _: &Position, event: Event) {
        self.0 += usize::from(event == Event::SubStepEnded { accepted: false });
    }
}

#[test]
fn long_moves_in_the_built_in_world_end_as_they_do_when_traced() {
    compare(builtin::world(), builtin::sites().named());
}

#[test]
fn long_moves_into_sharp_and_blunt_corners_end_as_they_do_when_traced() {
    let corners =
        [[52.0, 55.0], [61.0, 56.0], [69.0, 54.0], [63.0, 61.0], [62.0, 68.0], [57.0, 63.0]];
    let sides = corners.into_iter().zip(corners.into_iter().cycle().skip(1));
    let pen = sides.fold(Landscape::flat(), |land, (from, to)| land.wall(from, to, 3.0));
    let middle = pen.stand([60.0, 59.0, 0.0]);
    compare(pen, [("the pen", middle); 4]);
}

fn compare(mut land: Landscape, sites: impl IntoIterator<Item = (&'static str, Position)>) {
    // Like the game's human, it takes a new heading at once, so that its sub-steps can repeat.
    let human = land.setup(models::HUMAN).unwrap();
    land.define_setup(models::HUMAN, Setup { free_heading: true, ..human });
    let (atlas, sites) = (Arc::new(Atlas::new(Arc::new(land))), Vec::from_iter(sites));
    let profile = Profile::new(ObjectId(1), Kind::Player, State::WALKER);
    let model = atlas.model(models::HUMAN, None).unwrap();
    let actor = Actor { profile: &profile, model: &model };
    let (mut random, mut scratch) = (ChaCha8Rng::seed_from_u64(1), Scratch::default());
    for rules in [Rules::ACE, Rules::RETAIL] {
        let mut held_up = 0;
        for &(name, site) in &sites {
            let (mut scene, home) =
                (Snapshot::new(Geometry::new(atlas.clone()), rules), site.cell.landblock());
            home.neighbours().chain([home]).for_each(|id| scene.add_empty(id));
            let mut pipeline = Pipeline::new(&scene, &rules, &mut scratch);
            let start =
                pipeline.place(actor, &Body::at(site), &Placement::near(site)).unwrap().body;
            let mut body = start;
            for turn in 0..400 {
                let from = if turn % 4 == 0 { start } else { body };
                let [x, y] = [(); 2].map(|()| random.random_range(-15.0..15.0));
                let to = from.position.offset(Vec3::new(x, y, 0.0));

                let plain = Pipeline::new(&scene, &rules, &mut scratch).move_to(actor, &from, &to);
                let cells: Vec<_> = scratch.cells().collect();
                let mut refusals = Refusals(0);
                let mut traced =
                    Pipeline::new(&scene, &rules, &mut scratch).observed_by(&mut refusals);
                assert_eq!(plain, traced.move_to(actor, &from, &to), "{name}: {from:?} to {to:?}");
                assert!(traced.cells().eq(cells), "{name}: {from:?} to {to:?}");

                held_up += usize::from(refusals.0 > 4);
                body = plain.unwrap().body;
            }
        }
        assert!(held_up > 50, "only {held_up} moves were held up");
    }
}
