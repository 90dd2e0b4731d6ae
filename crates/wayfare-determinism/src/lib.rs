//! Scenes whose hashes must be equal on every platform, and on any number of threads.
#![expect(unsafe_code, reason = "a WebAssembly host finds the two entry points by name")]

mod crowds;
mod maps;
mod paths;
mod record;

use record::Record;
use wayfare::Result;

/// In the order of their numbers.
const SCENES: [fn(&mut Record) -> Result<()>; 9] = [
    paths::on_a_baked_level,
    paths::on_a_rebaked_level,
    paths::on_a_flat_level,
    paths::on_grids,
    paths::on_waypoints,
    crowds::on_a_flat_level,
    crowds::on_a_baked_level,
    crowds::on_hexes,
    crowds::on_waypoints,
];

/// How many scenes there are.
#[unsafe(no_mangle)]
pub extern "C" fn scene_count() -> u32 {
    SCENES.len() as u32
}

/// Runs a scene, and gives a hash of every bit that it produced. Aborts if the scene fails.
#[unsafe(no_mangle)]
pub extern "C" fn scene_hash(scene: u32) -> u64 {
    let mut record = Record::new(scene.into());
    SCENES[scene as usize](&mut record).expect("the scenes are valid");
    record.hash()
}
