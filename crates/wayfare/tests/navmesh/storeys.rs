//! Meshes in 3D.

use crate::shapes::*;
use wayfare::{ErrorKind, Sight, Status, navmesh::*};

/// A rectangle that rises along X.
fn slab([x0, x1]: [f32; 2], [z0, z1]: [f32; 2], [y0, y1]: [f32; 2]) -> Vec<[f32; 3]> {
    vec![[x0, y0, z0], [x1, y1, z0], [x1, y1, z1], [x0, y0, z1]]
}

/// Floors at 0, 3 and 6 over one another, and a ramp beside them from the first to the second.
pub fn house() -> NavMesh<3> {
    let floors = [0.0, 3.0, 6.0].map(|y| slab([0.0, 10.0], [0.0, 10.0], [y, y]));
    let ramp = [
        slab([0.0, 2.0], [10.0, 13.0], [0.0, 0.0]),
        slab([2.0, 8.0], [11.0, 13.0], [0.0, 3.0]),
        slab([8.0, 10.0], [10.0, 13.0], [3.0, 3.0]),
    ];
    let tiles = vec![loose_tile(&floors), loose_tile(&ramp)];
    NavMesh::from_layers(&[Layer { size: AgentSize::with_radius(0.5), tiles, links: vec![] }])
        .unwrap()
}

#[test]
fn a_point_belongs_to_the_floor_under_it() {
    let mesh = house();
    let surface = mesh.surface();
    for (y, floor) in [(-5.0, 0.0), (1.8, 0.0), (2.5, 0.0), (2.9, 3.0), (6.05, 6.0), (40.0, 6.0)] {
        assert_eq!(surface.nearest([5.0, y, 5.0]).unwrap().point(), [5.0, floor, 5.0]);
        assert_eq!(surface.height_at([5.0, y, 5.0]), Some(floor));
    }
    assert_eq!(surface.nearest([-0.4, 3.0, 5.0]).unwrap().point(), [0.0, 3.0, 5.0]);
    assert_eq!(surface.nearest([5.0, 1.0, 12.0]).unwrap().point(), [5.0, 1.5, 12.0]);
    assert_eq!(surface.height_at([5.0, 1.0, 10.5]), None);
}

#[test]
fn a_path_to_the_floor_above_takes_the_ramp() {
    let mesh = house();
    let path = mesh.find_path([2.0, 0.0, 5.0], [8.0, 3.0, 5.0]).unwrap();
    assert_eq!(path.points, [[2.0, 0.0, 5.0], [2.0, 0.0, 11.0], [8.0, 3.0, 11.0], [8.0, 3.0, 5.0]]);
    assert_near(path.cost, 18.0, 1e-9);
    assert_near(path.length, 12.0 + 45_f64.sqrt(), 1e-9);
    assert_eq!(mesh.find_path([1.0, 0.0, 1.0], [9.0, 0.0, 9.0]).unwrap().points.len(), 2);
    assert!(mesh.find_path([5.0, 0.0, 5.0], [5.0, 3.0, 5.0]).unwrap().cost > 18.0);

    let roof = mesh.find_path([5.0, 0.0, 5.0], [4.0, 6.0, 4.0]).unwrap();
    assert_eq!((roof.status, roof.points.last()), (Status::Partial, Some(&[4.0, 3.0, 4.0])));
    assert_eq!(
        mesh.find_path([5.0, 90.0, 5.0], [4.0, 6.0, 4.0]).unwrap_err().kind(),
        ErrorKind::OffMap
    );
    assert!(mesh.surface().is_clear([1.0, 3.0, 1.0], [9.0, 3.0, 9.0]));
    assert!(!mesh.surface().is_clear([1.0, 3.0, 1.0], [9.0, 0.0, 9.0]));
}

#[test]
fn a_straight_path_gets_points_where_the_slope_changes() {
    let (mesh, from, to) = (house(), [0.5, 0.0, 12.0], [9.5, 3.0, 12.0]);
    assert_eq!(
        mesh.find_path(from, to).unwrap().points,
        [from, [2.0, 0.0, 12.0], [8.0, 3.0, 12.0], to]
    );
    let query = NavQuery { height_tolerance: f32::INFINITY, ..NavQuery::default() };
    assert_eq!(path_for(&mesh, from, to, query).points, [from, to]);
}

#[test]
fn a_spiral_is_climbed_turn_by_turn() {
    let ring = |step: u32, radius: f32| {
        let [x, z] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]][step as usize % 4];
        [x * radius, step as f32, z * radius]
    };
    let flight =
        |step| vec![ring(step, 1.0), ring(step, 4.0), ring(step + 1, 4.0), ring(step + 1, 1.0)];
    let mesh = NavMesh::from_tile(&loose_tile(&(0..40).map(flight).collect::<Vec<_>>())).unwrap();
    assert_near(mesh.find_path(ring(0, 1.0), ring(40, 1.0)).unwrap().cost, 80.0, 1e-9);
}

fn hill(x: f32, z: f32) -> f32 {
    libm::sinf(x / 2.0) + libm::cosf(z / 3.0)
}

/// Two polygons that share one sheet of height detail.
pub fn hills() -> NavMesh<3> {
    let at = |index: u32| [(index % 21) as f32, (index / 21) as f32];
    let mut tile = Tile::new((0..21 * 21).map(at).map(|[x, z]| [x, hill(x, z), z]).collect());
    let squares = (0..20 * 21).filter(|index| index % 21 < 20);
    let detail: Vec<_> = squares.flat_map(|i| [[i, i + 1, i + 22], [i, i + 21, i + 22]]).collect();
    tile.add_detailed_polygon(&[0, 20, 440], 0, &detail);
    tile.add_detailed_polygon(&[0, 440, 420], 0, &detail);
    NavMesh::from_tile(&tile).unwrap()
}

#[test]
fn paths_and_triangles_follow_the_height_detail() {
    let mesh = hills();
    let mut surface = mesh.surface();
    for seed in seeds(30) {
        let [from, to] = [0, 1].map(|end| surface.random_point(2 * seed + end).unwrap().point());
        // Half of the paths start on a vertex of the detail.
        let from = surface
            .nearest(if seed % 2 == 0 { from.map(f32::round) } else { from })
            .unwrap()
            .point();
        let path = mesh.find_path(from, to).unwrap();
        assert_near(path.cost, distance([from[0], from[2]], [to[0], to[2]]), 1e-5);
        let ground = |leg: &[[f32; 3]]| distance([leg[0][0], leg[0][2]], [leg[1][0], leg[1][2]]);
        assert_near(path.points.windows(2).map(ground).sum(), path.cost, 1e-4);
        assert!(path.points.len() < 16);
        for [x, y, z] in track(&path, 0.2) {
            let height = surface.height_at([x, y, z]).unwrap();
            assert_near(y.into(), height.into(), 0.11);
            assert_near(height.into(), hill(x, z).into(), 0.05);
        }
    }
    let triangles: Vec<_> = surface.polygons().flat_map(|polygon| polygon.triangles()).collect();
    assert_eq!(triangles.len(), 800);
    assert!(triangles.as_flattened().iter().all(|&[x, y, z]| (y - hill(x, z)).abs() < 1e-5));
}

#[test]
fn a_goal_far_under_a_floor_is_not_reached_on_it() {
    let status = |y| house().find_path([1.0, 0.0, 1.0], [5.0, y, 5.0]).unwrap().status;
    assert_eq!([status(-1.5), status(-3.5)], [Status::Complete, Status::Partial]);
}
