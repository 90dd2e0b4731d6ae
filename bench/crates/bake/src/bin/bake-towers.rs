//! Whether baking grows in step with the number of storeys, and of copies of one floor.

use bake::{AGENT, pool};
use harness::{Targets, seconds};
use std::process::ExitCode;
use wayfare::bake::{Level, Shape, Transform};

fn main() -> ExitCode {
    let (one, mut targets) = (pool(1), Targets::default());
    for (name, rise, counts) in [("storeys", 3.0, [10, 100, 400]), ("copies", 0.0, [10, 100, 1000])]
    {
        let times = counts.map(|count| {
            let level = tower(count, rise);
            let bake = || seconds(1, || level.bake(AGENT).unwrap());
            let mut time = 0.0;
            let heap = one.install(|| allocation_counter::measure(|| time = bake())).bytes_max;
            println!("{count} {name}: {:.0} ms, {} MB", 1e3 * time, heap >> 20);
            time / f64::from(count)
        });
        targets.at_most(
            &format!("time for each of the most {name}, over the fewest"),
            times[2] / times[0],
            2.0,
        );
    }
    targets.exit_code()
}

/// Slabs that nearly fill one tile, each with a wall on it.
fn tower(count: u16, rise: f32) -> Level {
    let mut level = Level::new();
    for y in (0..count).map(|storey| rise * f32::from(storey)) {
        level.add(Shape::Box { size: [26.0, 0.3, 26.0] }, Transform::at([15.0, y, 15.0])).unwrap();
        let place = Transform::turning(30.0).then(Transform::at([15.0, y + 1.4, 15.0]));
        level.add(Shape::Box { size: [12.0, 2.6, 0.3] }, place).unwrap();
    }
    level
}
