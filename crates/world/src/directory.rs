//! What can be learnt of an instance's objects without locking a landblock.

use std::sync::Arc;

use dashmap::DashMap;
use footfall_physics::{Admission, LandblockId, ObjectId};
use rustc_hash::FxBuildHasher;

use crate::HouseAccess;

/// Shards in each of an instance's maps. Connections remember what they look up, so few are needed,
/// and a server may have thousands of instances.
pub(crate) const SHARDS: usize = 4;

/// A listing for each registered object. It is locked for one look-up, with nothing taken inside.
pub struct Directory(pub(crate) DashMap<ObjectId, Listing, FxBuildHasher>);

/// One object's entry.
#[derive(Clone)]
pub struct Listing {
    /// The landblock that it stands in. Changed only with both landblocks locked.
    pub home: LandblockId,
    /// Whom it admits. It is kept here because the cells that a house guards may be anywhere.
    pub access: Option<Arc<HouseAccess>>,
    /// When it last appeared, moved, changed shape or turned solid, or shut someone out. For a
    /// creature, only when it appeared or changed its shape or its rights.
    pub solid_since: f64,
}

impl Listing {
    pub(crate) fn admission(&self, player: ObjectId) -> Admission {
        match &self.access {
            Some(access) if !access.open && !access.guests.contains(&player) => Admission::Refused,
            _ => Admission::Admitted,
        }
    }
}

impl Directory {
    pub(crate) fn new() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS))
    }

    /// An object's listing, if it is registered.
    pub fn get(&self, id: ObjectId) -> Option<Listing> {
        self.0.get(&id).map(|listing| listing.clone())
    }

    /// The landblock that an object stands in, if it is registered.
    pub fn home_of(&self, id: ObjectId) -> Option<LandblockId> {
        self.0.get(&id).map(|listing| listing.home)
    }

    /// An object's [`Listing::solid_since`], if it is registered.
    pub fn solid_since(&self, id: ObjectId) -> Option<f64> {
        self.0.get(&id).map(|listing| listing.solid_since)
    }

    /// Whom an object admits, if it is a house.
    pub fn access(&self, id: ObjectId) -> Option<HouseAccess> {
        self.0.get(&id)?.access.as_deref().cloned()
    }

    pub(crate) fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.0.get(&house).map_or(Admission::NoSuchHouse, |listing| listing.admission(player))
    }
}
