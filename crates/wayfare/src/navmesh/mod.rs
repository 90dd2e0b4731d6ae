//! Navigation meshes in 2D and 3D, with exactly shortest paths.
//!
//! Make a [`NavMesh`] from a 2D [`Level`], from a grid or from ready-made polygons, and ask it for
//! paths. Its [`Surface`] answers all other questions. Obstacles, areas, links and [`Sector`]s can
//! be added and removed at any time.

mod approach;
mod assemble;
mod beam;
mod borders;
mod carve;
mod corners;
mod detail;
mod edits;
mod fence;
mod flood;
mod graph;
mod ground;
mod guidance;
mod heal;
mod height;
mod index;
mod input;
mod inspect;
mod islands;
mod landmarks;
mod level;
mod links;
mod locate;
mod memo;
mod mesh;
mod prices;
mod query;
mod random;
mod refine;
mod relink;
mod retile;
mod route;
mod router;
mod saved;
mod search;
mod sectors;
mod slide;
mod stitch;
mod surface;
mod sweep;
mod table;
mod validate;
mod walk;
mod walkable;
mod walker;
mod zones;

pub use input::{AgentSize, Layer, Link, Tile};
pub use inspect::{Polygon, Side};
pub use level::{Area, Level};
pub use mesh::NavMesh;
pub use query::{NavPath, NavQuery, TakenLink};
pub use search::NavSearch;
pub use sectors::Sector;
pub use surface::{Hit, Location, Surface};
