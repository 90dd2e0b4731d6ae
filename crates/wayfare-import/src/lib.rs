//! Reads maps from files.
