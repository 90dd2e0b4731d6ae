//! Waypoint graphs in 2D and 3D.
//!
//! ```
//! use wayfare::waypoints::{Graph, Link, Waypoint};
//!
//! let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]].map(Waypoint::at);
//! let graph = Graph::from_parts(corners, [Link::new(0, 1), Link::new(1, 2)])?;
//! let path = graph.find_path([1.0, 0.0], [4.0, 2.0])?;
//! assert_eq!(path.points, [[1.0, 0.0], [4.0, 0.0], [4.0, 2.0]]);
//! # Ok::<(), wayfare::Error>(())
//! ```

mod edits;
mod finder;
mod forest;
mod graph;
mod index;
mod inspect;
mod join;
mod linking;
mod nearest;
mod network;
mod parts;
mod path;
mod saved;
mod slots;
mod survey;
mod walker;

use crate::LinkId;

pub use finder::{GraphQuery, GraphSearch};
pub use graph::Graph;
pub use linking::{Linking, MAX_PAIRS};
pub use nearest::LinkPoint;
pub use parts::{End, Link, Waypoint, WaypointId};
pub use path::GraphPath;
pub use walker::Sighted;
