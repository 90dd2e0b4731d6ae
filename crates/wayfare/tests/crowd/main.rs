//! Agents and crowds, on every kind of map.

mod alone;
mod changes;
mod floor;
mod links;
mod machinery;
mod meeting;
mod passages;
mod scene;
mod storeys;
mod throngs;
mod world;
