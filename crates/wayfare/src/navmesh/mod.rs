//! Navigation meshes in 2D and 3D, with exactly shortest paths.
//!
//! Make a [`NavMesh`] from a 2D [`Level`], from a grid or from ready-made polygons, and ask it for
//! paths. Its [`Surface`] answers all other questions.

mod assemble;
mod borders;
mod corners;
mod detail;
mod fence;
mod graph;
mod ground;
mod height;
mod input;
mod inspect;
mod islands;
mod landmarks;
mod level;
mod links;
mod locate;
mod mesh;
mod prices;
mod query;
mod random;
mod refine;
mod route;
mod router;
mod saved;
mod search;
mod stitch;
mod surface;
mod sweep;
mod walk;
mod walkable;
mod walker;

pub use input::{AgentSize, Layer, Link, Tile};
pub use inspect::Polygon;
pub use level::{Area, Level};
pub use mesh::NavMesh;
pub use query::{NavPath, NavQuery, TakenLink};
pub use search::NavSearch;
pub use surface::{Hit, Location, Surface};
