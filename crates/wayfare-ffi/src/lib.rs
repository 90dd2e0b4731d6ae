//! Wayfare's C interface. `bindings/generate` makes the header and the C# bindings from this code,
//! and its comments are theirs.
//!
//! # Safety
//!
//! Every function has the same contract: a pointer is null or points to what the header says, and
//! an array is as long as its count. Handles need not be valid, since they are looked up and never
//! followed. Only `pointers` reads or writes the caller's memory.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "all calls pass on the one contract above")]
#![allow(private_interfaces, reason = "C sees only the names of objects")]

#[macro_use]
mod dispatch;

// The header follows this order.
mod error;
mod ids;
mod objects;
mod pointers;
mod work;

mod map;
mod query;

mod finder;
mod path;

mod answer;
mod batch;
mod sight;
mod surface;

mod changes;
mod drawing;
mod edits;
mod index;

mod grid;

mod field;
mod graph;
mod navmesh;
mod tiles;

mod level;

mod baker;
mod crowd;

mod agent;
