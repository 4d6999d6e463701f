//! Which answer belongs to which command.

use crate::proto::command::Action;
use crate::proto::reply::Answer;
use crate::{Error, proto};

/// A command message, such as [`proto::Move`], and the type of its answer.
pub trait Call: Sized + sealed::Sealed {
    /// What the server answers.
    type Output;

    /// The command as a batch carries it: with id 0, in instance 0, on the server's clock.
    fn into_command(self) -> proto::Command;

    /// The answer in a reply to such a command.
    fn output(reply: proto::Reply) -> Result<Self::Output, Error>;
}

mod sealed {
    pub trait Sealed {}
}

/// Takes a oneof's variant out of its box, if it has one.
trait Unbox<T> {
    fn unbox(self) -> T;
}

impl<T> Unbox<T> for T {
    fn unbox(self) -> T {
        self
    }
}

impl<T> Unbox<T> for Box<T> {
    fn unbox(self) -> T {
        *self
    }
}

macro_rules! calls {
    ($($command:ident => $answer:ident),* $(,)?) => {$(
        impl sealed::Sealed for proto::$command {}

        impl Call for proto::$command {
            type Output = proto::$answer;

            fn into_command(self) -> proto::Command {
                proto::Command { action: Some(Action::$command(self.into())), ..Default::default() }
            }

            fn output(reply: proto::Reply) -> Result<Self::Output, Error> {
                match reply.answer {
                    Some(Answer::$answer(answer)) => Ok(answer.unbox()),
                    Some(Answer::Refusal(refusal)) => Err(Error::Refused(*refusal)),
                    _ => Err(Error::UnexpectedReply),
                }
            }
        }
    )*};
}

calls! {
    Drive => Resolution,
    Move => Resolution,
    Step => Resolution,
    Place => Resolution,
    Spawn => Done,
    Update => Done,
    Remove => Done,
    Get => Registered,
    LoadLandblock => Done,
    UnloadLandblock => Done,
    QueryMove => Resolution,
    QueryStep => Resolution,
    QueryPlace => Resolution,
    QuerySweep => Resolution,
    QueryCamera => Resolution,
    QuerySight => Sight,
    QueryCells => Cells,
    QueryGround => Ground,
    QueryStatics => Statics,
    Report => Judgement,
    Teleport => Done,
    SetLimits => Done,
    SetMirror => Done,
    SetPolicy => Done,
    GetPolicy => Policy,
    Order => Done,
    Tick => Ticked,
    QueryWalk => Trip,
}
