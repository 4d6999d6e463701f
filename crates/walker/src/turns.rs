//! Taking turns where there is no room to pass.
//!
//! When walkers that go opposite ways have held one another up, the lowest id has the right of way.
//! Those who face it step out of its lane, backing off until there is room to, and plan again once it
//! has gone by.

use footfall_physics::ObjectId;

use crate::Walker;
use crate::lane::Turn;

/// Metres between two bodies within which they may be in one jam.
const JAM: f32 = 3.0;

/// Decides who gives way to whom. Call it a few times a second, with all walkers in order of id.
pub fn take_turns(walkers: &mut [(ObjectId, &mut Walker)]) {
    let (mut waiting, mut held_up) = (Vec::new(), Vec::new());
    for index in 0..walkers.len() {
        if let Some(mut turn) = walkers[index].1.turn.take() {
            let at = walkers[index].1.stood();
            turn.lanes.retain_mut(|(owner, lane)| {
                let found = walkers.binary_search_by_key(owner, |&(id, _)| id).ok();
                let now = found.and_then(|found| walkers[found].1.lane());
                now.map(|now| *lane = now).is_some() && at.is_some_and(|at| lane.leads_past(&at))
            });
            let walker = &mut walkers[index].1;
            match at.filter(|_| !turn.lanes.is_empty() && walker.has_patience()) {
                Some(at) => {
                    waiting.push((index, at, turn.heading));
                    walker.turn = Some(turn);
                }
                None => walker.resume(),
            }
        } else if walkers[index].1.is_held_up()
            && let Some(lane) = walkers[index].1.lane()
        {
            waiting.push((index, lane.corners[0], lane.heading()));
            held_up.push((index, lane));
        }
    }
    for (first, lane) in held_up {
        if walkers[first].1.turn.is_some() {
            continue;
        }
        let (id, way) = (walkers[first].0, lane.heading());
        for &(other, at, heading) in &waiting {
            let faces_it = heading.dot(way) < 0.0
                && lane.corners[0].displacement_to(&at).length() < JAM + lane.radius * 2.0;
            let walker = &mut walkers[other].1;
            if faces_it && walker.has_patience() && lane.leads_past(&at) {
                let turn = walker
                    .turn
                    .get_or_insert_with(|| Box::new(Turn { heading, lanes: Vec::new() }));
                if turn.lanes.iter().all(|&(owner, _)| owner != id) {
                    turn.lanes.push((id, lane.clone()));
                }
            }
        }
    }
}
