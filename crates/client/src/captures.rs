//! The calls about a world's captures.

use crate::{Client, Error, proto};

impl Client {
    /// Starts recording the commands of this world that `filter` picks.
    pub async fn start_capture(
        &self,
        filter: proto::CaptureFilter,
    ) -> Result<proto::Capture, Error> {
        let request =
            proto::StartCaptureRequest { world: self.world.clone(), filter: Some(filter) };
        let response = self.stub.clone().start_capture(request).await?;
        response.into_inner().capture.ok_or(Error::UnexpectedReply)
    }

    /// Ends a recording, if it has not ended. All of it has been written when this returns.
    pub async fn stop_capture(&self, id: &str) -> Result<proto::Capture, Error> {
        let request = proto::StopCaptureRequest { world: self.world.clone(), id: id.into() };
        let response = self.stub.clone().stop_capture(request).await?;
        response.into_inner().capture.ok_or(Error::UnexpectedReply)
    }

    /// Lists this world's recordings and violations, oldest first.
    pub async fn captures(&self) -> Result<Vec<proto::Capture>, Error> {
        let request = proto::ListCapturesRequest { world: self.world.clone() };
        Ok(self.stub.clone().list_captures(request).await?.into_inner().captures)
    }

    /// Reads some of a capture's file from `offset` on, or nothing at its end.
    pub async fn read_capture(&self, id: &str, file: u64, offset: u64) -> Result<Vec<u8>, Error> {
        let (world, id) = (self.world.clone(), id.into());
        let request = proto::ReadCaptureRequest { world, id, file, offset };
        Ok(self.stub.clone().read_capture(request).await?.into_inner().data)
    }
}
