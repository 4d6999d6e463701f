//! Once warm, a move allocates nothing.

use std::sync::Arc;

use allocation_counter::measure;
use footfall_bench::{HUMAN, Moves};
use footfall_builder::builtin;
use footfall_engine::host::{Command, Limits, Object, Reply, Session, Spawn, Universe};
use footfall_physics::{Body, Kind, ObjectId, Placement, Profile, RuleSet, State, Vec3};

use crate::reference;

#[test]
fn a_registered_mover_allocates_nothing_at_any_site_of_the_built_in_world() {
    let universe = Universe::new(Arc::new(builtin::world()), Limits::default());
    for rules in [RuleSet::Ace, RuleSet::Retail] {
        let mut session = Session::new(universe.create_world(&rules.to_string(), rules).unwrap());
        let (id, sites) = (ObjectId(1), builtin::sites());
        let object = Object::new(Profile::new(id, Kind::Player, State::WALKER), HUMAN);
        session.execute(&Command::from(Spawn { object, at: Body::at(sites.hall) }).into()).unwrap();

        let mut tour = || {
            let (mut allocations, mut hits) = (0, 0);
            for (_, site) in sites.named() {
                let place = Command::Place { id, placement: Box::new(Placement::near(site)) };
                session.execute(&place.into()).unwrap();
                let mut at = site;
                let counted = measure(|| {
                    for way in
                        [Vec3::Y, Vec3::X, -Vec3::Y, -Vec3::X].into_iter().flat_map(|way| [way; 12])
                    {
                        let go = Command::Move { id, to: at.offset(way), velocity: None };
                        let Ok(Reply::Resolution(moved)) = session.execute(&go.into()) else {
                            panic!()
                        };
                        at = moved.body.position;
                        hits += usize::from(moved.hit.is_some());
                    }
                });
                allocations += counted.count_total;
            }
            (allocations, hits)
        };
        let ((cold, _), (warm, hits)) = (tour(), tour());
        assert!(cold > 0 && hits > 20, "{cold} allocations while cold, and {hits} hits");
        assert_eq!(warm, 0, "under {rules}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn no_reference_move_allocates() {
    let universe = reference::universe().unwrap();
    for rules in [RuleSet::Ace, RuleSet::Retail] {
        for name in reference::MOVE_FILES {
            let mut moves = Moves::read(&reference::vectors(name), &universe, Some(rules)).unwrap();
            moves.pass(&universe).unwrap();
            let mut allocations = 0;
            let pass =
                moves.pass_with(&universe, &mut |run| allocations += measure(run).count_total);
            assert!(pass.unwrap().moves > 100);
            assert_eq!(allocations, 0, "in {name} under {rules}");
        }
    }
}
