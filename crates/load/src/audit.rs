//! Examines movers, by queries that change nothing and do not count as moves.

use std::time::Duration;

use anyhow::anyhow;
use footfall_client::Stream;
use footfall_engine::host::{Command, QueryGround, QueryMove, QueryPlace, Reply};
use footfall_physics::{
    CELL_SIDE, Kind, Outcome, Placement, Position, Rotation, State, Vec3, land_cell_under,
};
use footfall_wire::{ToProto, pb, reply_to_domain};

use crate::finding::{AuditFinding, MoverSnapshot, Trouble};
use crate::target::with_timeout;

/// An instance in which nothing is ever spawned, so that other bodies are set aside.
pub(crate) const EMPTY_INSTANCE: u64 = u64::MAX;
/// Metres that a mover's feet may be below where they belong: the radius of a human's sphere.
const SUNK: f32 = 0.48;
/// A mover is free if one of `STRIDES`, in one of `WAYS` directions, takes it `LEAST_MOVE` metres.
/// On stairs a short stride can end over a tread's edge, where a long one finds the next.
const WAYS: u8 = 16;
const STRIDES: [f32; 2] = [0.2, 0.45];
pub(crate) const LEAST_MOVE: f32 = 0.01;

/// A snapshot, its index in its connection, and what has been found of it.
pub(crate) struct AuditEntry {
    pub(crate) index: usize,
    pub(crate) snapshot: MoverSnapshot,
    pub(crate) finding: Option<AuditFinding>,
    /// Its position, if that is outdoors whatever its cell says.
    outdoors: Option<Position>,
}

impl AuditEntry {
    pub(crate) fn new(index: usize, snapshot: MoverSnapshot) -> Self {
        let outdoors = Some(snapshot.body.position).filter(|at| !at.cell.is_room());
        Self { index, snapshot, finding: None, outdoors }
    }

    fn find(&mut self, trouble: Trouble, why: impl Into<String>) {
        self.finding = Some(self.snapshot.finding(trouble, why.into()));
    }

    /// A corpse is placed with no collision test, so only the cell is looked for.
    fn room_question(&self) -> Option<Command> {
        let at = self.snapshot.body.position;
        let mut object = self.snapshot.object.clone();
        object.profile.kind = Kind::Corpse;
        at.cell.is_room().then(|| QueryPlace { object, placement: Placement::exactly(at) }.into())
    }

    fn room_answer(&mut self, reply: &Reply) {
        let Reply::Resolution(placed) = reply else { return };
        if placed.outcome == Outcome::NoCell {
            self.find(Trouble::Escaped, "it is in no cell");
        }
        self.outdoors = Some(placed.body.position).filter(|at| !at.cell.is_room());
    }

    fn ground_question(&self) -> Option<Command> {
        let at = self.outdoors?;
        let (cell, point) = land_cell_under(at.cell.landblock(), at.origin)?;
        Some(QueryGround { landblock: cell.landblock(), point: [point.x, point.y] }.into())
    }

    fn ground_answer(&mut self, reply: &Reply) {
        let (Reply::Ground(Some(ground)), Some(at)) = (reply, self.outdoors) else { return };
        let sunk = ground.height - ground.water_depth / ground.normal.z - at.origin.z;
        if sunk > SUNK {
            self.find(Trouble::Escaped, format!("it is {sunk:.2} m under the terrain"));
        }
    }

    fn stride_question(&self, stride: f32, way: u8) -> Option<Command> {
        let MoverSnapshot { object, body, halted, .. } = &self.snapshot;
        let mut object = halted.then(|| object.clone())?;
        object.profile.ignores_barriers = true;
        // Seven has no factor of sixteen, and sends one try far from the last.
        let heading = f32::from(way * 7 % WAYS) * 360.0 / f32::from(WAYS);
        let to = body.position.offset(Rotation::from_heading(heading).rotate(Vec3::Y * stride));
        Some(QueryMove { object, from: *body, to }.into())
    }

    /// The server lets a mover that can go nowhere else step off an edge, though not in a query.
    fn step_off_question(&self, way: u8) -> Option<Command> {
        let mut query = self.stride_question(STRIDES[0], way)?;
        if let Command::QueryMove(query) = &mut query {
            query.object.profile.state -= State::EDGE_SLIDE;
            query.from.sliding_normal = None;
        }
        Some(query)
    }

    fn stride_answer(&mut self, reply: &Reply) {
        let Reply::Resolution(tried) = reply else { return };
        let moved = self.snapshot.body.position.displacement_to(&tried.body.position);
        // One that only gains its footing, or loses it, has not yet come to rest.
        let settled = tried.body.on_walkable() == self.snapshot.body.on_walkable();
        self.snapshot.halted &= moved.length() < LEAST_MOVE && settled;
    }
}

/// Whether an outdoor position lies outside the land cell that it names. It needs no query.
#[inline]
pub(crate) fn is_outside_its_cell(at: &Position) -> bool {
    /// Metres: the cell is that of a sphere's centre, which need not be over the origin.
    const SLACK: f32 = 1.0;
    if at.cell.is_room() {
        return !at.origin.is_finite();
    }
    let (column, row) = at.cell.column_row();
    let is_near =
        |v: f32, n: usize| (v - (n as f32 + 0.5) * CELL_SIDE).abs() < CELL_SIDE / 2.0 + SLACK;
    !(is_near(at.origin.x, column) && is_near(at.origin.y, row) && at.origin.z.is_finite())
}

pub(crate) struct Auditor {
    pub(crate) stream: Stream,
    pub(crate) timeout: Duration,
    /// The refusals of its queries, for the connection to count.
    pub(crate) refusals: Vec<pb::Refusal>,
}

impl Auditor {
    /// Gives each entry its finding, if it has one.
    pub(crate) async fn examine(&mut self, entries: &mut [AuditEntry]) -> anyhow::Result<()> {
        self.ask(entries, AuditEntry::room_question, AuditEntry::room_answer).await?;
        self.ask(entries, AuditEntry::ground_question, AuditEntry::ground_answer).await?;
        for (stride, way) in STRIDES.into_iter().flat_map(|s| (0..WAYS).map(move |way| (s, way))) {
            self.ask(entries, |p| p.stride_question(stride, way), AuditEntry::stride_answer)
                .await?;
        }
        for way in 0..WAYS {
            self.ask(entries, |p| p.step_off_question(way), AuditEntry::stride_answer).await?;
        }
        for entry in entries.iter_mut().filter(|p| p.finding.is_none() && p.snapshot.halted) {
            entry.find(Trouble::Stuck, format!("it can step in none of {WAYS} directions"));
        }
        Ok(())
    }

    /// Asks one question about each entry that has one, and no finding yet.
    async fn ask(
        &mut self,
        entries: &mut [AuditEntry],
        question: impl Fn(&AuditEntry) -> Option<Command>,
        learn: impl Fn(&mut AuditEntry, &Reply),
    ) -> anyhow::Result<()> {
        let open = entries.iter_mut().filter(|entry| entry.finding.is_none());
        let asked: Vec<_> = open.filter_map(|p| Some((question(p)?, p))).collect();
        if asked.is_empty() {
            return Ok(());
        }
        let commands = asked.iter().map(|(query, _)| pb::Command {
            instance: EMPTY_INSTANCE,
            action: Some(query.to_proto()),
            ..Default::default()
        });
        let replies = with_timeout(self.timeout, self.stream.exchange(commands.collect())).await;
        let replies = replies.map_err(|error| anyhow!("checking movers: {error}"))?;
        for ((query, entry), reply) in asked.into_iter().zip(replies) {
            match reply_to_domain(&reply) {
                Ok(reply) => {
                    entry.snapshot.evidence.push((query, reply.clone()));
                    learn(entry, &reply);
                }
                // The query's own values are sound, so it is the position that cannot be.
                Err(refusal) if refusal.reason() == pb::Reason::Invalid => {
                    entry.find(Trouble::Escaped, refusal.message);
                }
                Err(refusal) => {
                    entry.snapshot.halted = false;
                    self.refusals.push(refusal);
                }
            }
        }
        Ok(())
    }
}
