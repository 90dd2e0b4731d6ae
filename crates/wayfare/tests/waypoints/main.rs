//! Waypoint graphs, tested through the public API against plain Dijkstra and brute force.

mod cases;
mod checks;
mod linking;
mod oracle;
mod properties;
