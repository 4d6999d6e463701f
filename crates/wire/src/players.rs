//! Reports, judgements, and what a game server tells the judge.

use footfall_engine::host::{
    Check, Command, Drive, Identity, Judgement, Keys, Measure, Object, PlayerLimits, PlayerReport,
    Policy, Refusal, Report, ReportKind, Skills, Teleport, Unit, Verdict,
};
use footfall_physics::ObjectId;

use crate::geometry::{landblock, vector};
use crate::{Numbered, ToDomain, ToProto, numbered, optional, pb, required};

numbered!(ReportKind => pb::ReportKind {
    Position => Position,
    MoveState => MoveState,
    Jump => Jump,
} or Position);
numbered!(Verdict => pb::Verdict {
    Accept => Accept,
    Suspect => Suspect,
    Reject => Reject,
    Unknown => Unknown,
});
numbered!(Check => pb::Check {
    Solid => Solid,
    Way => Way,
    Door => Door,
    Speed => Speed,
    Height => Height,
    Stamps => Stamps,
    Doubt => Doubt,
    Data => Data,
});

fn stamp(field: &str, stamp: u32) -> Result<u16, Refusal> {
    u16::try_from(stamp)
        .map_err(|_| Refusal::invalid(field, format!("{stamp} is more than 16 bits")))
}

impl ToProto for PlayerReport {
    type Proto = pb::Report;

    fn to_proto(&self) -> pb::Report {
        let report = &self.report;
        pb::Report {
            id: self.id.0,
            kind: report.kind.number(),
            at: Some(report.at.to_proto()),
            contact: report.contact,
            jump_velocity: report.jump_velocity.as_ref().map(ToProto::to_proto),
            teleport_stamp: report.teleport_stamp.into(),
            force_stamp: report.force_stamp.into(),
            charging: report.charging,
            keys: report.keys.as_ref().map(ToProto::to_proto),
            silence: report.silence,
        }
    }
}

impl ToDomain for pb::Report {
    type Domain = PlayerReport;

    fn to_domain(&self) -> Result<PlayerReport, Refusal> {
        let report = Report {
            kind: ReportKind::from_number("kind", self.kind)?,
            at: required("at", &self.at)?,
            contact: self.contact,
            jump_velocity: self.jump_velocity.map(vector),
            teleport_stamp: stamp("teleport_stamp", self.teleport_stamp)?,
            force_stamp: stamp("force_stamp", self.force_stamp)?,
            charging: self.charging,
            binding: false,
            keys: optional("keys", &self.keys)?,
            silence: self.silence,
        };
        Ok(PlayerReport { id: ObjectId(self.id), report, explain: false })
    }
}

impl ToProto for Keys {
    type Proto = pb::Keys;

    fn to_proto(&self) -> pb::Keys {
        pb::Keys {
            forward: self.contains(Self::FORWARD),
            back: self.contains(Self::BACK),
            left: self.contains(Self::LEFT),
            right: self.contains(Self::RIGHT),
            turn_left: self.contains(Self::TURN_LEFT),
            turn_right: self.contains(Self::TURN_RIGHT),
            run: self.contains(Self::RUN),
        }
    }
}

impl ToDomain for pb::Keys {
    type Domain = Keys;

    fn to_domain(&self) -> Result<Keys, Refusal> {
        let keys = [
            (self.forward, Keys::FORWARD),
            (self.back, Keys::BACK),
            (self.left, Keys::LEFT),
            (self.right, Keys::RIGHT),
            (self.turn_left, Keys::TURN_LEFT),
            (self.turn_right, Keys::TURN_RIGHT),
            (self.run, Keys::RUN),
        ];
        Ok(keys.into_iter().filter_map(|(is_down, key)| is_down.then_some(key)).collect())
    }
}

pub(crate) fn teleport_to_proto(
    id: ObjectId,
    teleport: &Teleport,
    object: Option<&Object>,
    identity: Option<&Identity>,
) -> pb::Teleport {
    let Identity { player_name, account } = identity.cloned().unwrap_or_default();
    pb::Teleport {
        id: id.0,
        to: Some(teleport.to.to_proto()),
        teleport_stamp: teleport.teleport_stamp.into(),
        force_stamp: teleport.force_stamp.map(u32::from),
        object: object.map(ToProto::to_proto),
        resume: teleport.resume,
        player_name: player_name.unwrap_or_default(),
        account: account.unwrap_or_default(),
    }
}

impl ToDomain for pb::Teleport {
    type Domain = Command;

    fn to_domain(&self) -> Result<Command, Refusal> {
        let teleport = Teleport {
            to: required("to", &self.to)?,
            teleport_stamp: stamp("teleport_stamp", self.teleport_stamp)?,
            force_stamp: self.force_stamp.map(|force| stamp("force_stamp", force)).transpose()?,
            resume: self.resume,
        };
        let object = optional("object", &self.object)?.map(Box::new);
        let identity = Identity {
            player_name: name("player_name", &self.player_name)?,
            account: name("account", &self.account)?,
        };
        let identity = Some(identity).filter(|it| *it != Identity::default()).map(Box::new);
        Ok(Command::Teleport { id: ObjectId(self.id), teleport, object, identity })
    }
}

fn name(field: &str, text: &str) -> Result<Option<String>, Refusal> {
    /// The game allows a character 32 letters, and ACE an account 50.
    const BYTES: usize = 256;
    match text.len() {
        0 => Ok(None),
        1..=BYTES => Ok(Some(text.into())),
        _ => Err(Refusal::invalid(field, format!("is at most {BYTES} bytes"))),
    }
}

impl ToDomain for pb::SetLimits {
    type Domain = Command;

    fn to_domain(&self) -> Result<Command, Refusal> {
        let (id, run_speed, jump_height) = (ObjectId(self.id), self.run_speed, self.jump_height);
        match self.skills {
            None => Ok(Command::SetLimits { id, limits: PlayerLimits { run_speed, jump_height } }),
            Some(pb::Skills { run, jump, burden }) if (run_speed, jump_height) == (0.0, 0.0) => {
                Ok(Command::SetSkills { id, skills: Skills { run, jump, burden } })
            }
            Some(_) => Err(Refusal::invalid("skills", "cannot go with run_speed or jump_height")),
        }
    }
}

impl ToProto for Drive {
    type Proto = pb::Drive;

    fn to_proto(&self) -> pb::Drive {
        let &Self { id, dt, keys, heading, jump } = self;
        pb::Drive { id: id.0, dt, keys: Some(keys.to_proto()), heading, jump }
    }
}

impl ToDomain for pb::Drive {
    type Domain = Drive;

    fn to_domain(&self) -> Result<Drive, Refusal> {
        let &Self { id, dt, ref keys, heading, jump } = self;
        let keys = optional("keys", keys)?.unwrap_or_default();
        Ok(Drive { id: ObjectId(id), dt, keys, heading, jump })
    }
}

impl ToProto for Policy {
    type Proto = pb::Policy;

    fn to_proto(&self) -> pb::Policy {
        pb::Policy {
            enforce: self.enforce.iter().map(|check| check.number()).collect(),
            exempt_players: self.exempt_players.iter().map(|id| id.0).collect(),
            exempt_landblocks: self.exempt_landblocks.iter().map(|id| id.raw()).collect(),
        }
    }
}

impl ToDomain for pb::Policy {
    type Domain = Policy;

    fn to_domain(&self) -> Result<Policy, Refusal> {
        let check = |&number: &i32| Check::from_number("enforce", number);
        let exempt = |&raw: &u32| landblock(raw).map_err(|why| why.within("exempt_landblocks"));
        Ok(Policy {
            enforce: self.enforce.iter().map(check).collect::<Result<_, _>>()?,
            exempt_players: self.exempt_players.iter().copied().map(ObjectId).collect(),
            exempt_landblocks: self
                .exempt_landblocks
                .iter()
                .map(exempt)
                .collect::<Result<_, _>>()?,
        })
    }
}

impl ToProto for Judgement {
    type Proto = pb::Judgement;

    fn to_proto(&self) -> pb::Judgement {
        let measure = |Measure { value, allowed, unit }| pb::Measure {
            value,
            allowed,
            unit: unit.symbol().into(),
        };
        pb::Judgement {
            verdict: self.verdict.number(),
            check: self.check.map_or(0, Check::number),
            reason: self.reason.clone(),
            blocked_by: self.blocked_by.as_ref().map(ToProto::to_proto),
            resolved: Some(self.resolved.to_proto()),
            put_back: self.put_back.as_ref().map(ToProto::to_proto),
            correction: self.correction.as_ref().map(ToProto::to_proto),
            discard: self.discard,
            exempt: self.exempt,
            measure: self.measure.map(measure),
            work: self.work,
        }
    }
}

impl ToDomain for pb::Judgement {
    type Domain = Judgement;

    fn to_domain(&self) -> Result<Judgement, Refusal> {
        let check = (self.check != 0).then(|| Check::from_number("check", self.check));
        Ok(Judgement {
            verdict: Verdict::from_number("verdict", self.verdict)?,
            check: check.transpose()?,
            reason: self.reason.clone(),
            blocked_by: optional("blocked_by", &self.blocked_by)?,
            resolved: required("resolved", &self.resolved)?,
            put_back: optional("put_back", &self.put_back)?,
            correction: optional("correction", &self.correction)?,
            discard: self.discard,
            exempt: self.exempt,
            measure: optional("measure", &self.measure)?,
            work: self.work,
            evidence: None,
        })
    }
}

impl ToDomain for pb::Measure {
    type Domain = Measure;

    fn to_domain(&self) -> Result<Measure, Refusal> {
        let unit = Unit::ALL.into_iter().find(|unit| unit.symbol() == self.unit);
        let unit = unit.ok_or_else(|| Refusal::invalid("unit", "is not a known unit"))?;
        Ok(Measure { value: self.value, allowed: self.allowed, unit })
    }
}
