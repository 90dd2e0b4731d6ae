//! Prints the hash of each scene, a line each. `RAYON_NUM_THREADS` sets the number of threads.

fn main() {
    for scene in 0..wayfare_determinism::scene_count() {
        println!("{scene} {:016x}", wayfare_determinism::scene_hash(scene));
    }
}
