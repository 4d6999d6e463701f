//! Replies and refusals.

use footfall_engine::host::{Refusal, Reply};

use crate::geometry::cells;
use crate::pb::reply::Answer;
use crate::{ToDomain, ToProto, each, missing, pb};

/// The reply to the command with this id.
#[inline]
pub fn reply(id: u64, result: &Result<Reply, Refusal>) -> pb::Reply {
    let answer = match result {
        Ok(reply) => reply.to_proto(),
        Err(refusal) => Answer::Refusal(Box::new(refusal.to_proto())),
    };
    pb::Reply { id, answer: Some(answer) }
}

/// What a server answered. A refusal stays a message, whose text is the domain refusal's; a reply
/// that cannot be read becomes one too, with `Reason::Internal`.
pub fn reply_to_domain(reply: &pb::Reply) -> Result<Reply, pb::Refusal> {
    let read = match &reply.answer {
        Some(Answer::Refusal(refusal)) => return Err(pb::Refusal::clone(refusal)),
        Some(answer) => answer.to_domain(),
        None => Err(missing("answer")),
    };
    read.map_err(|fault| pb::Refusal {
        reason: pb::Reason::Internal.into(),
        field: String::new(),
        message: format!("the server's reply cannot be read: {fault}"),
    })
}

impl ToProto for Reply {
    type Proto = Answer;

    #[inline]
    fn to_proto(&self) -> Answer {
        match self {
            Self::Resolution(resolution) => Answer::Resolution(resolution.to_proto()),
            Self::Judgement(judgement) => Answer::Judgement(Box::new(judgement.to_proto())),
            Self::Policy(policy) => Answer::Policy(Box::new(policy.to_proto())),
            Self::Ticked(ticked) => Answer::Ticked(Box::new(ticked.to_proto())),
            Self::Trip(trip) => Answer::Trip(Box::new(trip.to_proto())),
            Self::Done => Answer::Done(pb::Done {}),
            Self::Registered(registered) => Answer::Registered(Box::new(registered.to_proto())),
            Self::Sight(sight) => Answer::Sight(Box::new(sight.to_proto())),
            Self::Cells(cells) => Answer::Cells(Box::new(pb::Cells {
                cells: cells.iter().map(|cell| cell.raw()).collect(),
            })),
            Self::Ground(ground) => Answer::Ground(Box::new(ground.to_proto())),
            Self::Statics(statics) => Answer::Statics(Box::new(pb::Statics {
                statics: statics.iter().map(ToProto::to_proto).collect(),
            })),
        }
    }
}

impl ToDomain for Answer {
    type Domain = Reply;

    fn to_domain(&self) -> Result<Reply, Refusal> {
        Ok(match self {
            Self::Resolution(resolution) => Reply::Resolution(resolution.to_domain()?),
            Self::Judgement(judgement) => Reply::Judgement(Box::new(judgement.to_domain()?)),
            Self::Policy(policy) => Reply::Policy(Box::new(policy.to_domain()?)),
            Self::Ticked(ticked) => Reply::Ticked(Box::new(ticked.to_domain()?)),
            Self::Trip(trip) => Reply::Trip(Box::new(trip.to_domain()?)),
            Self::Done(_) => Reply::Done,
            Self::Registered(registered) => Reply::Registered(Box::new(registered.to_domain()?)),
            Self::Sight(sight) => Reply::Sight(sight.to_domain()?),
            Self::Cells(list) => Reply::Cells(cells(&list.cells)?),
            Self::Ground(ground) => Reply::Ground(ground.to_domain()?),
            Self::Statics(list) => Reply::Statics(each("statics", &list.statics)?),
            _ => return Err(Refusal::invalid("answer", "is of no known kind")),
        })
    }
}

impl ToProto for Refusal {
    type Proto = pb::Refusal;

    fn to_proto(&self) -> pb::Refusal {
        let (reason, field) = match self {
            Self::Invalid { field, .. } => (pb::Reason::Invalid, field.as_str()),
            Self::UnknownObject { field, .. } => (pb::Reason::UnknownObject, *field),
            Self::DuplicateObject(_) => (pb::Reason::DuplicateObject, "object.id"),
            Self::UnknownWorld(_) => (pb::Reason::UnknownWorld, "world"),
            Self::DuplicateWorld(_) => (pb::Reason::DuplicateWorld, "world"),
            Self::Limit { name, .. } => (pb::Reason::Limit, *name),
            Self::Denied(_) => (pb::Reason::Denied, ""),
            Self::Hole(_) => (pb::Reason::Hole, ""),
        };
        pb::Refusal { reason: reason.into(), field: field.to_owned(), message: self.to_string() }
    }
}
