//! Footprints made from points.

use wayfare::{
    Footprint, Outline,
    grid::{Grid, Moves},
};

fn turn([a, b, c]: [[f32; 2]; 3]) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

#[test]
fn a_hull_is_convex_and_holds_its_points() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        // Small whole numbers are exact, and often equal or in line.
        let count = random.usize(2..12);
        let points: Vec<[f32; 3]> =
            (0..count).map(|_| [0; 3].map(|_| random.i8(-3..4).into())).collect();
        let hull = Footprint::hull(points.iter().copied());
        let Outline::Polygon(ring) = hull.outline() else { panic!("{hull:?}") };
        assert!(ring.len() >= 2, "{points:?}");
        for index in 0..ring.len() {
            let [a, b, c] = [0, 1, 2].map(|ahead| ring[(index + ahead) % ring.len()]);
            assert!(points.iter().any(|&[x, _, z]| [x, z] == a));
            assert!(points.iter().all(|&[x, _, z]| turn([a, b, [x, z]]) >= 0.0), "{points:?}");
            assert!(ring.len() == 2 || turn([a, b, c]) > 0.0, "{points:?}");
        }
        let heights = points.iter().map(|point| point[1]);
        assert_eq!(
            hull.heights().map(Some),
            [heights.clone().reduce(f32::min), heights.reduce(f32::max)]
        );
    }
}

#[test]
fn a_map_refuses_the_hull_of_bad_points() {
    let mut grid = Grid::new(8, 8, Moves::Eight).unwrap();
    let good = [[1.0, 1.0], [5.0, 1.0], [3.0, 6.0]];
    for bad in [f32::NAN, f32::INFINITY] {
        assert!(grid.add_obstacle(Footprint::hull(good.into_iter().chain([[3.0, bad]]))).is_err());
    }
    assert!(grid.add_obstacle(Footprint::hull(good.into_iter().take(0))).is_err());
    assert!(grid.add_obstacle(Footprint::hull(good)).is_ok());
}
