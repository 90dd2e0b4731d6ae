//! Real headless apps, driven as a game drives them.

mod agents;
mod assets;
mod baking;
mod errors;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod lifecycle;
mod links;
mod obstacles;
