//! Navmeshes from 3D levels. Y is up, and lengths are in metres.
//!
//! ```
//! use wayfare::bake::{Agent, Level, Shape, Transform};
//!
//! let mut level = Level::new();
//! level.add(Shape::Box { size: [20.0, 1.0, 20.0] }, Transform::at([0.0, -0.5, 0.0]))?;
//! level.add(Shape::Box { size: [2.0, 3.0, 8.0] }, Transform::at([0.0, 1.5, 0.0]))?;
//!
//! let mesh = level.bake(Agent::default())?;
//! let path = mesh.find_path([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0])?;
//! assert!(path.length > 13.0);
//! # Ok::<(), wayfare::Error>(())
//! ```

mod baker;
mod bins;
mod face;
mod hull;
mod level;
mod links;
mod numbering;
mod piece;
mod rebake;
mod recipe;
mod report;
mod settings;
mod shape;
mod solids;
mod tile;
mod tiling;
mod transform;
mod whole;

pub use crate::map::{DROP_TAG, JUMP_TAG};
pub use baker::{Baker, PieceId};
pub use face::split_face;
pub use level::{Level, Surface, Volume};
pub use rebake::{Job, Rebaked};
pub use report::{Areas, Report};
pub use settings::{Agent, Settings};
pub use shape::Shape;
pub use transform::Transform;
pub use whole::Baked;
