//! Faults that game programmers have reported in other navigation systems.

use crate::shapes::*;
use wayfare::{Status, navmesh::*};

/// A floor in tiles, less a box, moved by `shift`. Tiles of one row are offset from the next.
fn tiled(size: f32, tile: f32, hole: Option<[[f32; 2]; 2]>, shift: f32) -> NavMesh<2> {
    let cuts = |offset: f32, axis: usize| {
        let regular = (0..).map(|index| offset + index as f32 * tile).take_while(|&cut| cut < size);
        let mut cuts: Vec<f32> =
            regular.chain([0.0, size]).chain(hole.iter().flat_map(|h| h[axis])).collect();
        cuts.sort_by(f32::total_cmp);
        cuts.dedup();
        cuts
    };
    let mut tiles = Vec::new();
    for (row, ys) in cuts(0.0, 1).windows(2).enumerate() {
        for xs in cuts(tile * (row % 3) as f32 / 3.0, 0).windows(2) {
            let within = |[low, high]: [f32; 2], span: &[f32]| low <= span[0] && span[1] <= high;
            if !hole.is_some_and(|[x, y]| within(x, xs) && within(y, ys)) {
                let moved = |span: &[f32]| [span[0] + shift, span[1] + shift];
                tiles.push(loose_tile(&[rectangle(moved(xs), moved(ys))]));
            }
        }
    }
    NavMesh::from_layers(&[Layer { size: AgentSize::with_radius(0.0), tiles, links: Vec::new() }])
        .unwrap()
}

fn moved(mut level: Level, shift: f32) -> Level {
    let points = level.walkable.iter_mut().chain(&mut level.obstacles).flatten();
    points.for_each(|point| *point = point.map(|value| value + shift));
    level
}

#[test]
fn an_empty_floor_gives_two_points_in_any_tiles_and_far_from_the_origin() {
    for shift in [0.0, 5000.0, 100_000.0] {
        let tiled = [3.0, 7.3, 16.0, 100.0].map(|tile| tiled(100.0, tile, None, shift));
        for mesh in tiled.iter().chain([&mesh(&moved(room(100.0, 100.0, vec![]), shift), 0.5)]) {
            let [from, to] = [[3.0, 7.0], [91.0, 62.0]].map(|end| end.map(|v| v + shift));
            let path = mesh.find_path(from, to).unwrap();
            assert_eq!((path.status, &path.points[..]), (Status::Complete, &[from, to][..]));
            assert_near(path.length, 103.77, 0.005);
        }
    }
}

#[test]
fn the_way_round_a_box_is_the_same_however_the_floor_is_cut_and_wherever_it_lies() {
    let hole = [[18.0, 22.0], [10.0, 22.0]];
    for shift in [0.0, 5000.0, 100_000.0] {
        let level = moved(room(40.0, 40.0, vec![rectangle(hole[0], hole[1])]), shift);
        let tiled = [1.0, 3.7, 13.0, 40.0].map(|tile| tiled(40.0, tile, Some(hole), shift));
        for mesh in tiled.iter().chain([&mesh(&level, 0.0)]) {
            let corners = [[5.0, 20.0], [18.0, 22.0], [22.0, 22.0], [35.0, 20.0]];
            let corners = corners.map(|corner| corner.map(|v| v + shift));
            let path = mesh.find_path(corners[0], corners[3]).unwrap();
            assert_eq!(path.points, corners);
            assert_near(path.length, 30.31, 0.005);
        }
    }
}

#[test]
fn mud_is_walked_round() {
    let level = with_area(room(20.0, 20.0, vec![]), rectangle([8.0, 12.0], [0.0, 16.0]), 10.0);
    let path = mesh(&level, 0.0).find_path([2.0, 2.0], [18.0, 2.0]).unwrap();
    assert_eq!(path.points, [[2.0, 2.0], [8.0, 16.0], [12.0, 16.0], [18.0, 2.0]]);
    assert_near(path.cost, 34.46, 0.005);
}

#[test]
fn a_path_bends_at_a_border() {
    let level =
        Level { walkable: vec![rectangle([-20.0, 30.0], [-20.0, 20.0])], ..Level::default() };
    let level = with_area(level, rectangle([-20.0, 30.0], [0.0, 20.0]), 120.0);
    let path = mesh(&level, 0.5).find_path([0.0, -5.0], [10.0, 5.0]).unwrap();
    assert_eq!((path.points.len(), path.points[1][1]), (3, 0.0));
    assert_near(path.cost, 611.16, 0.01);
}

#[test]
fn a_free_link_behind_the_start_is_taken() {
    let link = Link { cost: Some(0.0), tag: 77, ..Link::new([5.0, 10.0], [95.0, 10.0]) };
    let level = Level { links: vec![link], ..room(100.0, 20.0, vec![]) };
    let path = mesh(&level, 0.5).find_path([10.0, 10.0], [90.0, 10.0]).unwrap();
    assert_eq!(path.points, [[10.0, 10.0], [5.0, 10.0], [95.0, 10.0], [90.0, 10.0]]);
    assert!(matches!(path.links[..], [TakenLink { point: 1, link: Some(_), tag: 77 }]));
    assert_near(path.cost, 10.0, 1e-6);
}

#[test]
fn a_corridor_of_70000_polygons_is_finished_with_or_without_a_budget() {
    let square = |x: f32, y: f32| rectangle([x, x + 1.0], [y, y + 1.0]);
    let row = |row: u32| {
        let (y, turn) = (2.0 * row as f32, if row.is_multiple_of(2) { 98.0 } else { 0.0 });
        (0..99).map(move |x| square(x as f32, y)).chain([square(turn, y + 1.0)])
    };
    let mut tile = Tile::new((0..700).flat_map(row).flatten().collect());
    // Neighbours differ in kind, so that none are merged.
    (0..70_000).for_each(|i| tile.add_polygon(&[0, 1, 2, 3].map(|k| 4 * i + k), (i % 251) as u8));
    let mesh = NavMesh::from_tile(&tile).unwrap();
    assert_eq!(mesh.surface().polygons().len(), 70_000);
    let (from, to) = ([0.5, 0.5], [0.5, 1398.5]);
    let whole = mesh.find_path(from, to).unwrap();
    assert_eq!((whole.status, whole.points.len()), (Status::Complete, 2 + 2 * 699));
    let expected = 699.0 + 698.0 * 9410_f64.sqrt() + 2.0 * 9506.5_f64.sqrt();
    assert_near(whole.length, expected, 1e-6);

    let mut search = NavSearch::new();
    search.begin(&mesh, from, to, &NavQuery::default()).unwrap();
    let mut calls = 1;
    while search.resume(&mesh, 10).unwrap().status == Status::OutOfBudget {
        calls += 1;
    }
    assert!(calls > 100);
    assert_eq!(search.resume(&mesh, 0).unwrap(), &whole);
}

#[test]
fn a_goal_on_another_platform_gives_a_partial_path() {
    let walkable = vec![rectangle([0.0, 10.0], [0.0, 10.0]), rectangle([14.0, 24.0], [0.0, 10.0])];
    let path = mesh(&Level { walkable, ..Level::default() }, 0.5)
        .find_path([2.0, 5.0], [20.0, 5.0])
        .unwrap();
    assert_eq!((path.status, &path.points[..]), (Status::Partial, &[[2.0, 5.0], [9.5, 5.0]][..]));
}

#[test]
fn all_pairs_on_a_mesh_with_a_ledge_end_stay_on_it_and_agree_both_ways() {
    for degrees in [0.0, 17.0, 45.0] {
        let (sine, cosine) = libm::sincosf(f32::to_radians(degrees));
        let turned = |[x, y]: Point| [x * cosine - y * sine, x * sine + y * cosine];
        let parts = [
            rectangle([0.0, 4.0], [0.0, 4.0]),
            rectangle([4.0, 9.0], [1.0, 1.1]),
            rectangle([9.0, 9.1], [-3.0, 6.0]),
            rectangle([9.1, 12.0], [5.0, 8.0]),
        ];
        let parts = parts.map(|part| part.into_iter().map(turned).collect::<Vec<_>>());
        let mesh = NavMesh::from_tile(&loose_tile(&parts)).unwrap();
        let surface = mesh.surface();
        let middle = |a: Point, b: Point| [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0];
        let of_part = |p: &Vec<Point>| {
            [0, 1, 2, 3].map(|i| [p[i], middle(p[i], p[(i + 1) % 4]), middle(p[0], p[2])])
        };
        let points: Vec<Point> = parts.iter().flat_map(of_part).flatten().collect();
        for (&from, &to) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
            let (there, back) =
                (mesh.find_path(from, to).unwrap(), mesh.find_path(to, from).unwrap());
            assert_eq!(there.status, Status::Complete, "{degrees}: {from:?} to {to:?}");
            assert_near(there.length, back.length, 1e-4);
            for point in track(&there, 0.5) {
                assert_near(distance(point, surface.nearest(point).unwrap().point()), 0.0, 1e-5);
            }
        }
    }
}

#[test]
fn each_size_takes_the_first_gap_that_it_fits() {
    let walls = [[0.0, 9.5], [10.5, 19.0], [21.5, 35.0], [40.0, 50.0]];
    let level = room(40.0, 50.0, walls.map(|span| rectangle([19.5, 20.5], span)).to_vec());
    let mesh = NavMesh::from_level(&level, &[0.3, 1.0, 2.0, 3.0]).unwrap();
    let gaps = [Some(9.5..10.5), Some(19.0..21.5), Some(35.0..40.0), None];
    for (size, gap) in gaps.into_iter().enumerate() {
        let path =
            path_for(&mesh, [5.0, 10.0], [35.0, 10.0], NavQuery { size, ..NavQuery::default() });
        let crossing = track(&path, 0.1).into_iter().find(|point| point[0] >= 20.0);
        assert_eq!(path.status == Status::Complete, gap.is_some());
        assert_eq!(
            crossing.zip(gap.clone()).map(|(at, gap)| gap.contains(&at[1])),
            gap.map(|_| true)
        );
    }
    assert_eq!([0.0, 0.31, 3.0, 3.1].map(|r| mesh.size_for(r)), [Some(0), Some(1), Some(3), None]);
}
