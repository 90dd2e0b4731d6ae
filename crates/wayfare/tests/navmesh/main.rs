//! Navmeshes, through the public API.

mod carving;
mod cases;
mod input;
mod links;
mod oracle;
mod prices;
mod radius;
mod saving;
mod searches;
mod shapes;
mod shortest;
mod storeys;
mod surface;
