//! Agents that walk where they are told, on any kind of map, and never through each other.
//!
//! ```
//! use wayfare::{crowd::{AgentSettings, Crowd, State}, navmesh::{Level, NavMesh}};
//!
//! let floor = vec![[0.0, 0.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]];
//! let mesh = NavMesh::from_level(&Level { walkable: vec![floor], ..Level::default() }, &[0.5])?;
//!
//! let mut crowd = Crowd::new();
//! let guard = crowd.add([2.0, 2.0], &AgentSettings::default())?;
//! crowd.set_destination(guard, [15.0, 12.0])?;
//! while crowd.agent(guard)?.state != State::Arrived {
//!     crowd.step(&mesh, 1.0 / 60.0)?;
//! }
//! assert_eq!(crowd.agent(guard)?.position, [15.0, 12.0]);
//! # Ok::<(), wayfare::Error>(())
//! ```

mod agent;
mod brink;
mod census;
mod claim;
mod contact;
mod contest;
mod dodge;
mod edits;
mod flood;
mod follow;
mod footing;
mod give_way;
mod glide;
mod group;
mod lanes;
mod lay_by;
mod links;
mod neighbours;
mod orders;
mod planes;
mod planner;
mod queue;
mod referee;
mod report;
mod rest;
mod roster;
mod routes;
mod saved;
mod seating;
mod settings;
mod sharing;
mod shuffle;
mod siding;
mod slots;
mod step;
mod stride;
mod turn;
mod way;
mod way_out;

pub use report::{AgentView, Crossing, Event, EventKind, State};
pub use roster::{AgentId, Crowd};
pub use settings::{AgentSettings, CrowdSettings, WhenIdle};
