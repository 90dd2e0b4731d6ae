//! Triangles to navmeshes.
