//! Navmeshes and 2D levels.
