//! Baking navmeshes from 3D levels.

mod areas;
mod dirt;
mod jobs;
mod links;
mod outlines;
mod rebaking;
mod scenes;
mod slopes;
mod solids;
mod stairwells;
mod storeys;
mod terrain;
mod yard;
