//! Navmeshes, through the public API.

mod cases;
mod oracle;
mod shapes;
mod shortest;
