//! Navmeshes, through the public API.

mod baked;
mod carving;
mod cases;
mod changes;
mod input;
mod links;
mod oracle;
mod prices;
mod radius;
mod saving;
mod seams;
mod searches;
mod sectors;
mod shapes;
mod shortest;
mod storeys;
mod surface;
mod tower;
mod walls;
mod world;
