//! Agents and crowds, on every kind of map.

mod alone;
mod changes;
mod dead_ends;
mod floor;
mod islands;
mod ladders;
mod leaps;
mod links;
mod machinery;
mod meeting;
mod orders;
mod passages;
mod scene;
mod snapshots;
mod storeys;
mod throngs;
mod ways_out;
mod world;
