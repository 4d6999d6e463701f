//! What a caller sends.

use std::collections::BTreeSet;

use anyhow::Result;
use footfall_bench::{Crowd, HUMAN};
use footfall_capture::{Line, Reader};
use footfall_engine::host::{Command, InstanceId, Object, QueryMove, Request, Spawn};
use footfall_physics::{Body, Kind, ObjectId, Placement, Profile, RuleSet, State};
use footfall_wire::{ToProto, pb};

use crate::reference;

/// Commands to send once, and then a round that can be repeated for ever.
pub(crate) struct Script {
    pub(crate) opening: Vec<pb::Command>,
    pub(crate) round: Vec<pb::Command>,
}

impl Script {
    fn new(opening: Vec<Command>, round: Vec<Command>) -> Self {
        let encode = |(id, command)| pb::Command { id, ..Request::from(command).to_proto() };
        let [opening, round] = [opening, round].map(|all| (1..).zip(all).map(encode).collect());
        Self { opening, round }
    }

    /// 1,000 creatures on wooded hills, which walk for two seconds in strides of 0.2 m and then back.
    pub(crate) fn strides() -> Result<Self> {
        const TICKS: usize = 60;
        let world = reference::universe()?.create_world("script", RuleSet::Retail)?;
        let mut crowd =
            Crowd::gather(&world, InstanceId::default(), reference::CROWD_LANDBLOCK, 1000, 180.0)?;
        let mut ticks: Vec<Vec<_>> = Vec::new();
        for _ in 0..=TICKS {
            ticks.push((1..).map(ObjectId).zip(crowd.positions()).collect());
            crowd.tick()?;
        }
        let opening = ticks[0].iter().flat_map(|&(id, at)| {
            let object = Object::new(Profile::new(id, Kind::Creature, State::WALKER), HUMAN);
            let settle = Command::Place { id, placement: Box::new(Placement::exactly(at)) };
            [Spawn { object, at: Body::at(at) }.into(), settle]
        });
        let there_and_back = ticks[1..].iter().chain(ticks[..TICKS].iter().rev()).flatten();
        let round = there_and_back.map(|&(id, to)| Command::Move { id, to, velocity: None });
        Ok(Self::new(opening.collect(), round.collect()))
    }

    /// The moves of ACE's own figure: those of the vectors of at most 0.5 m. The changes to the world
    /// between them are sent too, and their cost is charged to the moves.
    pub(crate) fn short_queries() -> Result<Self> {
        let mut round = Vec::new();
        for name in reference::MOVE_FILES {
            let mut standing = BTreeSet::new();
            for line in Reader::open(&reference::vectors(name))? {
                let Line::Entry(entry) = line? else { continue };
                let Ok(Request { command, .. }) = entry.request else { continue };
                match &command {
                    Command::QueryMove(query) if is_short(query) => {}
                    other if other.is_read_only() => continue,
                    Command::Spawn { spawn, .. } => _ = standing.insert(spawn.object.profile.id),
                    Command::Remove(id) => _ = standing.remove(id),
                    _ => {}
                }
                round.push(command);
            }
            round.extend(standing.into_iter().map(Command::Remove));
        }
        Ok(Self::new(Vec::new(), round))
    }
}

fn is_short(QueryMove { from, to, .. }: &QueryMove) -> bool {
    from.position.displacement_to(to).length() <= 0.5
}
