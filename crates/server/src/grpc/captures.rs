//! The calls that start, stop, list and read captures.

use footfall_capture::store::{Info, StoreError};
use footfall_engine::host::{InstanceId, Refusal, Scope};
use footfall_physics::{LandblockId, ObjectId};
use footfall_wire::{ToProto, pb};
use tonic::Status;

use super::Service;
use crate::state::off_the_reactor;

/// The most that one read returns: well within the 4 MB that gRPC clients accept by default.
const READ_BYTES: u64 = 1 << 20;

impl Service {
    pub(super) async fn start_recording(
        &self,
        asked: pb::StartCaptureRequest,
    ) -> Result<pb::StartCaptureResponse, Status> {
        let hosted = self.hosted(&asked.world)?;
        let scope = scope(asked.filter.unwrap_or_default()).map_err(|why| self.refuse(why))?;
        let started = off_the_reactor(|| self.state.captures.start(&hosted.world, scope));
        let info = started.map_err(|error| self.failed(error))?;
        Ok(pb::StartCaptureResponse { capture: Some(describe(&info)) })
    }

    pub(super) async fn stop_recording(
        &self,
        asked: pb::StopCaptureRequest,
    ) -> Result<pb::StopCaptureResponse, Status> {
        self.require_capture(&asked.world, &asked.id)?;
        let stopped = off_the_reactor(|| self.state.captures.stop(&asked.id));
        let info = stopped.map_err(|error| self.failed(error))?;
        Ok(pb::StopCaptureResponse { capture: Some(describe(&info)) })
    }

    pub(super) async fn captures(
        &self,
        asked: pb::ListCapturesRequest,
    ) -> Result<pb::ListCapturesResponse, Status> {
        let world = self.world_name("world", &asked.world)?;
        let all = self.state.captures.list();
        let captures = all.iter().filter(|info| info.world == world).map(describe).collect();
        Ok(pb::ListCapturesResponse { captures })
    }

    pub(super) async fn capture_bytes(
        &self,
        pb::ReadCaptureRequest { world, id, file, offset }: pb::ReadCaptureRequest,
    ) -> Result<pb::ReadCaptureResponse, Status> {
        self.require_capture(&world, &id)?;
        let read = off_the_reactor(|| self.state.captures.read(&id, file, offset, READ_BYTES));
        Ok(pb::ReadCaptureResponse { data: read.map_err(|error| self.failed(error))? })
    }

    /// To a caller, another world's capture does not exist.
    fn require_capture(&self, world: &str, id: &str) -> Result<(), Status> {
        let world = self.world_name("world", world)?;
        match self.state.captures.find(id) {
            Ok(info) if info.world == world => Ok(()),
            _ => Err(Status::not_found(format!("id: the world {world:?} has no such capture"))),
        }
    }

    fn failed(&self, error: StoreError) -> Status {
        match error {
            StoreError::TooMany(limit) => {
                self.refuse(Refusal::Limit { name: "capture.running", limit: limit as u64 })
            }
            StoreError::Unknown(_) | StoreError::UnknownFile(_) => {
                Status::not_found(error.to_string())
            }
            StoreError::Io { .. } => Status::failed_precondition(error.to_string()),
        }
    }
}

fn scope(filter: pb::CaptureFilter) -> Result<Scope, Refusal> {
    let on_the_map = |raw: u32| {
        LandblockId::of(raw).ok_or_else(|| {
            Refusal::invalid("filter.landblock", format!("{raw:#010X} is off the map"))
        })
    };
    Ok(Scope {
        instance: filter.instance.map(InstanceId),
        landblock: filter.landblock.map(on_the_map).transpose()?,
        object: filter.object.map(ObjectId),
    })
}

fn describe(info: &Info) -> pb::Capture {
    let Scope { instance, landblock, object } = info.label.scope;
    let files = info.files.iter().map(|f| pb::CaptureFile { number: f.number, size: f.bytes });
    pb::Capture {
        id: info.label.id.clone(),
        world: info.world.clone(),
        started: info.label.started,
        filter: Some(pb::CaptureFilter {
            instance: instance.map(|id| id.0),
            landblock: landblock.map(LandblockId::raw),
            object: object.map(|id| id.0),
        }),
        violation: info.label.violation.as_ref().map(|violation| pb::Violation {
            check: violation.check.clone(),
            reason: violation.reason.clone(),
            from: violation.from.as_ref().map(ToProto::to_proto),
            to: violation.to.as_ref().map(ToProto::to_proto),
        }),
        running: info.running,
        error: info.error.clone().unwrap_or_default(),
        commands: info.commands,
        lost: info.lost,
        files: files.collect(),
    }
}
