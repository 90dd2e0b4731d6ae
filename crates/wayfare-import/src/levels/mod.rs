//! 3D levels.
