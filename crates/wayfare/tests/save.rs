//! Saved grids and graphs come back whole, and bad bytes are refused.

use wayfare::{
    ErrorKind, Footprint,
    grid::{Grid, HexLayout, Moves, WALL},
    save::{self, Map},
    waypoints::{Graph, Link, Waypoint},
};

fn grid() -> Grid {
    let moves = Moves::Hex(HexLayout::EvenColumns);
    let mut grid = Grid::from_kinds(3, 2, moves, &[0, WALL, 0, 7, 7, 0]).unwrap();
    grid.set_cost(7, 2.5).unwrap();
    grid.place([1.0, 2.0], [4.0, -4.0]).unwrap();
    grid.add_obstacle(Footprint::circle([40.0, 0.0], 1.0)).unwrap();
    grid
}

fn graph() -> Graph<3> {
    let gate = Waypoint::at([0.0, 1.0, 2.0]).named("gate").tagged("door");
    let waypoints = [gate, Waypoint { enabled: false, ..Waypoint::at([1.0; 3]) }];
    let link = Link { one_way: true, cost: Some(0.5), kind: 3, ..Link::new(1, 0) };
    let mut graph = Graph::from_parts(waypoints, [link]).unwrap();
    graph.set_cost(3, 2.0).unwrap();
    graph
}

/// A file round a body that is spelt out from the format's description.
fn sealed(body: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(body).to_le_bytes();
    [b"WAYFARE\0\x01\0\0\0", &checksum[..], &(body.len() as u64).to_le_bytes(), body].concat()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn a_grid_in_format_one() {
    let (place, runs) = (floats(&[1.0, 2.0, 4.0, -4.0]), [5, 0, 1, 255, 1, 0, 1, 7, 2, 0, 1]);
    let disc = [&[2, 0, 0, 1, 0], &floats(&[40.0, 0.0, 1.0, -1e9, 1e9])[..], &[1]].concat();
    let shapes = [&disc[..], &[1, 0, 0], &[0]].concat();
    let map = [b"\0\x02hi\x03\x02\x06", &place[..], &[1, 7], &floats(&[2.5]), &runs, &[0], &shapes]
        .concat();
    assert!(save::to_bytes(&grid(), "hi")[24..].starts_with(&map));
    let (journal, index) = ([2, 99, 0], [0]);
    let bytes = sealed(&[&map[..], &journal, &index].concat());
    let loaded = save::from_bytes(&bytes).unwrap();
    let Map::Grid(map) = loaded.map else { panic!("not a grid") };
    let cells = |grid: &Grid| grid.find_path([0, 0], [2, 0]).unwrap().cells;
    let original = grid();
    assert!(cells(&map) == cells(&original) && map.obstacles().eq(original.obstacles()));
    assert_eq!(save::to_bytes(&*map, &loaded.note), bytes);
}

#[test]
fn a_graph_in_format_one() {
    let gate = [&[1], &floats(&[0.0, 1.0, 2.0])[..], b"\x01\x04gate\x01\x04door\x01\x01"].concat();
    let other = [&[1], &floats(&[1.0; 3])[..], &[0, 0, 0, 1]].concat();
    let links = [&[2, 0, 0, 1, 2, 1, 1, 1, 1, 1], &floats(&[0.5])[..], &[3, 1, 1]].concat();
    let bytes = sealed(
        &[&[4, 0, 1, 3], &floats(&[2.0])[..], &[3, 0, 0], &gate, &other, &links, &[0]].concat(),
    );
    assert_eq!(save::to_bytes(&graph(), ""), bytes);
    let Map::Graph3(map) = save::from_bytes(&bytes).unwrap().map else { panic!("not a graph") };
    let original = graph();
    assert!(map.waypoints().eq(original.waypoints()) && map.links().eq(original.links()));
    assert_eq!(map.cost(3), 2.0);
}

#[test]
fn cut_damaged_and_newer_files_are_refused() {
    let bytes = save::to_bytes(&grid(), "");
    let refusal = |bytes: &[u8]| {
        let error = save::from_bytes(bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unreadable);
        error.to_string()
    };
    assert!((1..bytes.len()).all(|length| refusal(&bytes[..length]).contains("cut short")));
    assert!(
        refusal(b"type octile").contains("not a saved") && refusal(b"").contains("not a saved")
    );
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let message = refusal(&damaged);
        assert!(bit != 65 || message.contains("format 3 by a newer"));
        assert!(bit < 8 * 24 || message.contains("damaged"));
    }
}

#[test]
fn nonsense_under_a_good_checksum_is_an_error_or_a_map() {
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for bytes in [save::to_bytes(&grid(), ""), save::to_bytes(&graph(), "")] {
        for _ in 0..2000 {
            let mut body = bytes[24..].to_vec();
            for _ in 0..rng.u8(1..4) {
                let index = rng.usize(..body.len());
                body[index] = rng.u8(..);
            }
            outcomes[usize::from(save::from_bytes(&sealed(&body)).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_crowd_with_a_wild_number_anywhere_is_refused_or_walks_on() {
    use wayfare::crowd::{AgentSettings, Crowd};
    let (mut map, mut crowd) = (Grid::new(20, 20, Moves::Eight).unwrap(), Crowd::<2>::new());
    for at in [[2.0, 2.0], [3.0, 2.0], [9.0, 2.0]] {
        let id = crowd.add(at, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, [9.0, 2.0]).unwrap();
    }
    (0..30).for_each(|_| crowd.step(&map, 0.05).unwrap());
    map.set_kind([15, 15], WALL).unwrap();
    let (whole, mut walked) = (save::to_bytes(&crowd, "").split_off(24), 0);
    // A negative float, or a small whole number that has become one with many flags set.
    let wild = [(floats(&[-1000.0]), 4), (vec![0xFF, 0x3F], 1)];
    for (at, (number, replaced)) in
        (0..whole.len() - 4).flat_map(|at| wild.iter().map(move |wild| (at, wild)))
    {
        let body = [&whole[..at], number, &whole[at + replaced..]].concat();
        if let Ok(Map::Crowd2(mut crowd)) =
            save::from_bytes(&sealed(&body)).map(|loaded| loaded.map)
        {
            walked += usize::from((0..3).all(|_| crowd.step(&map, 0.05).is_ok()));
        }
    }
    assert!(walked > 100, "{walked}");
}
