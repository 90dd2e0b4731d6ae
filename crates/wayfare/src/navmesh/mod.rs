//! Navmeshes.
