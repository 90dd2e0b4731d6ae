//! The ids of things within an object. Each carries its type, so that a mix-up is an error.

use crate::error::{Failure, Result, WfResult};
use wayfare::{AreaId, LinkId, ObstacleId, bake::PieceId, crowd::AgentId, waypoints::WaypointId};

/// Names an obstacle of a map.
pub type WfObstacleId = u64;
/// Names a cost area of a map.
pub type WfAreaId = u64;
/// Names a link of a navmesh or a waypoint graph.
pub type WfLinkId = u64;
/// Names a waypoint of a graph.
pub type WfWaypointId = u64;
/// Names a piece of a baker's level.
pub type WfPieceId = u64;
/// Names an agent or a moving obstacle of a crowd.
pub type WfAgentId = u64;

/// The type lies in the top three bits of a slot's number, which no map has the memory to reach.
const TYPE_SHIFT: u32 = 29;
const TYPE_MASK: u64 = 7 << TYPE_SHIFT;

pub trait Id: Sized {
    fn export(self) -> u64;
    fn import(id: u64) -> Result<Self>;
}

macro_rules! ids {
    ($($number:literal $type:ident $name:literal,)*) => {$(
        impl Id for $type {
            #[inline]
            fn export(self) -> u64 {
                if self == Self::default() { 0 } else { self.to_bits() | $number << TYPE_SHIFT }
            }

            #[inline]
            fn import(id: u64) -> Result<Self> {
                if id != 0 && id & TYPE_MASK != $number << TYPE_SHIFT {
                    let message = format!("{id} is not the id of {}", $name);
                    return Err(Failure::new(WfResult::WfWrongType, message));
                }
                Ok(Self::from_bits(id & !TYPE_MASK))
            }
        }
    )*};
}

ids! {
    1 ObstacleId "an obstacle",
    2 AreaId "an area",
    3 LinkId "a link",
    4 WaypointId "a waypoint",
    5 PieceId "a piece",
    6 AgentId "an agent",
}

#[inline]
pub fn id<T: Id>(id: u64) -> Result<T> {
    T::import(id)
}
