use crate::{STEP, Walker, distance, length};
use fastrand::Rng;
use wayfare::{
    Filter, Footprint, Status,
    crowd::{AgentSettings, Crowd, State, WhenIdle},
    grid::{Cell, Grid, GridQuery, GridSearch, HexLayout, Moves, WALL},
    navmesh::NavMesh,
};

const ALL_MOVES: [Moves; 7] = [
    Moves::Four,
    Moves::Eight,
    Moves::EightCuttingCorners,
    Moves::Hex(HexLayout::OddRows),
    Moves::Hex(HexLayout::EvenRows),
    Moves::Hex(HexLayout::OddColumns),
    Moves::Hex(HexLayout::EvenColumns),
];
const MUD: u8 = 1;

fn drawn(rows: &[&str]) -> Grid {
    let kind = |symbol| match symbol {
        b'#' => WALL,
        b'~' => MUD,
        _ => 0,
    };
    let kinds: Vec<u8> = rows.concat().bytes().map(kind).collect();
    Grid::from_kinds(rows[0].len() as u32, rows.len() as u32, Moves::Eight, &kinds).unwrap()
}

fn scattered(moves: Moves, walls: f32, rng: &mut Rng) -> Grid {
    let kind = |_| if rng.f32() < walls { WALL } else { u8::from(rng.f32() < 0.1) };
    Grid::from_kinds(24, 20, moves, &Vec::from_iter((0..24 * 20).map(kind))).unwrap()
}

fn any_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    [grid.width(), grid.height()].map(|side| rng.i32(0..side as i32))
}

/// From a position to the nearest side of a wall or of the grid's rim; 0 within a wall.
fn clearance(grid: &Grid, at: [f32; 2]) -> f32 {
    let is_wall = |&cell: &Cell| grid.kind(cell).is_none_or(|kind| kind == WALL);
    let Some([x, y]) = grid.cell_at(at).filter(|cell| !is_wall(cell)) else { return 0.0 };
    let (origin, spacing) = grid.placement();
    let from_here = |corner: [f32; 2]| [0, 1].map(|i| origin[i] - at[i] + corner[i] * spacing[i]);
    let to_side = |[a, b]: [[f32; 2]; 2]| {
        let along = [b[0] - a[0], b[1] - a[1]];
        let share = -(a[0] * along[0] + a[1] * along[1]) / (distance(a, b) * distance(a, b));
        distance([0.0; 2], [0, 1].map(|i| a[i] + along[i] * share.clamp(0.0, 1.0)))
    };
    let to_wall = |cell| {
        let corners: Vec<_> = grid.moves().corners(cell).map(from_here).collect();
        let sides = (0..corners.len()).map(|i| [corners[i], corners[(i + 1) % corners.len()]]);
        sides.map(to_side).fold(f32::MAX, f32::min)
    };
    let near = (0..49).map(|index| [x + index % 7 - 3, y + index / 7 - 3]);
    near.filter(is_wall).map(to_wall).fold(f32::MAX, f32::min)
}

#[test]
fn a_body_arrives_wherever_its_unit_has_a_path_and_keeps_its_distance() {
    let (mut rng, mut arrivals) = (Rng::with_seed(1), 0);
    for round in 0..1400 {
        let moves = ALL_MOVES[round % 7];
        let is_hex = matches!(moves, Moves::Hex(_));
        let (radius, width) = [(0.0, 1), (0.25, 1), (0.5, 1), (0.55, 2), (1.1, 3)][round % 5];
        let mut grid = scattered(moves, [0.25, 0.06, 0.03][width as usize - 1], &mut rng);
        let size = [1.0, 0.1, 32.0][round % 3];
        grid.place([-7.3 * size, 100.0 * size], [size * [1.0, 1.5][round % 2], -size]).unwrap();
        grid.set_cost(MUD, [1.0, 4.0][round / 2 % 2]).unwrap();
        let [from, to] = [(); 2].map(|()| any_cell(&grid, &mut rng));
        let query = GridQuery { width, ..GridQuery::default() };
        let mut search = GridSearch::new();
        let Ok(path) = search.find_path(&grid, from, to, &query) else { continue };
        if width == 2 && path.status != Status::Complete {
            continue;
        }
        // A unit of two cells stands at a corner of its first.
        let corner = |cell| match (width, moves) {
            (2, Moves::Hex(HexLayout::OddRows | HexLayout::EvenRows)) => moves.corners(cell).nth(2),
            (2, Moves::Hex(_)) => moves.corners(cell).nth(4),
            (2, _) => moves.corners(cell).nth(2),
            _ => Some(moves.center(cell)),
        };
        let (origin, spacing) = grid.placement();
        let [from, to] = [from, to]
            .map(|cell| [0, 1].map(|i| origin[i] + corner(cell).unwrap()[i] * spacing[i]));
        let speed = 3.5 * size;
        let settings = AgentSettings { radius: radius * size, speed, ..AgentSettings::default() };
        let mut walker = Walker::new(from, to, settings);
        let state = walker.walk(&grid, 5.0 + path.length as f32 / 1.5);
        if path.status == Status::Complete {
            assert_eq!(state, State::Arrived, "round {round}");
            assert!(distance(walker.end(), to) < 1e-4 * size, "round {round}");
            arrivals += 1;
        } else {
            assert!(
                state == State::AtPartialEnd || width > 1 && state == State::Arrived,
                "round {round}"
            );
        }
        let kept = if is_hex && width == 1 { radius.min(0.288) } else { radius };
        for leg in walker.track.windows(2) {
            assert!(clearance(&grid, leg[1]) > (kept - 0.002).max(0.0) * size, "round {round}");
            assert!(distance(leg[0], leg[1]) <= 1.25 * speed * STEP, "round {round}");
        }
    }
    assert!(arrivals > 500, "{arrivals}");
}

#[test]
fn a_jostling_crowd_never_enters_a_wall() {
    let mut rng = Rng::with_seed(2);
    for moves in ALL_MOVES {
        let (grid, mut crowd) = (scattered(moves, 0.2, &mut rng), Crowd::new());
        let kept = if matches!(moves, Moves::Hex(_)) { 0.288 } else { 0.4 };
        let settings = AgentSettings { radius: 0.4, speed: 8.0, ..AgentSettings::default() };
        for cell in (0..80).map(|index| [index % 10 * 2 + 2, index / 10 * 2 + 2]) {
            if grid.kind(cell) != Some(WALL) {
                let id = crowd.add(grid.center(cell), &settings).unwrap();
                crowd.set_destination(id, grid.center(any_cell(&grid, &mut rng))).unwrap();
            }
        }
        for _ in 0..200 {
            crowd.step(&grid, STEP).unwrap();
            assert!(crowd.positions().all(|at| clearance(&grid, at) > kept - 0.002), "{moves:?}");
        }
    }
}

#[test]
fn a_body_as_wide_as_a_corridor_walks_it_at_speed() {
    let grid = drawn(&["....#.....", "....#.###.", "......#...", "....###.##", "....#....."]);
    let mut walker = Walker::usual([0.3, 0.2], [9.0, 4.0]);
    assert_eq!(walker.walk(&grid, 8.0), State::Arrived);
    assert!(walker.track.iter().all(|&at| clearance(&grid, at) > 0.499));
}

#[test]
fn routes_are_nearly_as_short_as_on_a_navmesh() {
    let (mut rng, mut lengths) = (Rng::with_seed(3), [0.0; 2]);
    for _ in 0..100 {
        let grid = scattered(Moves::Eight, 0.12, &mut rng);
        let [from, to] = [(); 2].map(|()| any_cell(&grid, &mut rng));
        if grid.is_reachable(from, to) {
            let [from, to] = [from, to].map(|cell| grid.center(cell));
            let mut walker =
                Walker::new(from, to, AgentSettings { radius: 0.4, ..Default::default() });
            walker.walk(&grid, 30.0);
            lengths[0] += length(&walker.track);
            lengths[1] +=
                NavMesh::from_grid(&grid, &[0.4]).unwrap().find_path(from, to).unwrap().length
                    as f32;
        }
    }
    assert!((0.99..1.05).contains(&(lengths[0] / lengths[1])), "{lengths:?}");
}

#[test]
fn mud_is_walked_round_if_that_pays_or_the_filter_says_so() {
    let mut grid =
        drawn(&["....~~~....", "....~~~....", "....~~~....", "...........", "..........."]);
    let muddy_steps = |grid: &Grid, filter: Filter| {
        let mut walker = Walker::usual([0.0, 0.0], [10.0, 0.0]);
        walker.crowd.set_filter(walker.id, &filter).unwrap();
        assert_eq!(walker.walk(grid, 10.0), State::Arrived);
        walker.track.iter().filter(|&&at| grid.kind(grid.cell_at(at).unwrap()) == Some(MUD)).count()
    };
    assert!(muddy_steps(&grid, Filter::new()) > 10);
    assert_eq!(muddy_steps(&grid, Filter::new().forbid(MUD)), 0);
    grid.set_cost(MUD, 10.0).unwrap();
    assert_eq!(muddy_steps(&grid, Filter::new()), 0);
    assert!(muddy_steps(&grid, Filter::new().with_cost(MUD, 1.1).unwrap()) > 10);
}

fn two_doors() -> Grid {
    let mut grid = Grid::new(21, 15, Moves::Eight).unwrap();
    (0..15).filter(|y| ![2, 12].contains(y)).for_each(|y| grid.set_kind([10, y], WALL).unwrap());
    grid
}

fn door_taken(walker: &Walker<2>) -> f32 {
    walker.track.iter().find(|at| at[0] >= 10.0).unwrap()[1].round()
}

#[test]
fn a_door_that_shuts_is_left_and_one_that_reopens_is_taken_again() {
    for (reopens, door) in [(false, 12.0), (true, 2.0)] {
        let mut grid = two_doors();
        let mut walker = Walker::usual([0.0, 2.0], [20.0, 2.0]);
        walker.walk(&grid, 1.0);
        let shut = grid.add_obstacle(Footprint::circle([10.0, 2.0], 0.3)).unwrap();
        walker.walk(&grid, 0.5);
        if reopens {
            grid.remove_obstacle(shut).unwrap();
        }
        assert_eq!(walker.walk(&grid, 20.0), State::Arrived);
        assert_eq!(door_taken(&walker), door);
    }
}

#[test]
fn a_guard_who_holds_a_door_sends_the_walker_to_the_other() {
    let (grid, mut walker) = (two_doors(), Walker::usual([0.0, 2.0], [20.0, 2.0]));
    let holds = AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() };
    let guard = walker.crowd.add([10.0, 2.0], &holds).unwrap();
    assert_eq!(walker.walk(&grid, 30.0), State::Arrived);
    assert_eq!(
        (door_taken(&walker), walker.crowd.agent(guard).unwrap().position),
        (12.0, [10.0, 2.0])
    );
}

#[test]
fn an_agent_under_a_crate_steps_out_on_its_own_side_of_a_wall() {
    let (mut grid, mut walker) = (two_doors(), Walker::usual([9.0, 7.0], [9.0, 7.0]));
    walker.walk(&grid, 1.0);
    // With a destination under the crate, it would go on to the nearest place, which is by the door.
    walker.crowd.clear(walker.id).unwrap();
    grid.add_obstacle(Footprint::rectangle([7.0, 7.0], [5.0, 7.0], 0.0)).unwrap();
    (0..60).for_each(|_| _ = walker.walk(&grid, STEP));
    assert!(walker.track.iter().all(|at| at[0] < 9.01), "{:?}", walker.end());
    assert!(clearance(&grid, walker.end()) > 0.499);
}

#[test]
fn a_destination_beside_a_wall_is_reached_and_one_within_it_is_not() {
    for (to, state) in [(9.3, State::Arrived), (9.8, State::AtPartialEnd)] {
        let mut walker = Walker::usual([0.0, 7.0], [to, 7.2]);
        assert_eq!(walker.walk(&two_doors(), 10.0), state);
        assert!(distance(walker.end(), [9.0, 7.2]) < 0.01, "{:?}", walker.end());
    }
    let mut walker = Walker::usual([-5.0, 7.0], [5.0, 1e6]);
    assert_eq!(walker.walk(&two_doors(), 20.0), State::AtPartialEnd);
    assert!(distance(walker.end(), [5.0, 14.0]) < 0.01, "{:?}", walker.end());
}

#[test]
fn no_step_turns_by_a_right_angle_even_in_a_corridor_of_the_bodys_width() {
    let grid = drawn(&["....#....", "###.#.###", "###...###"]);
    let mut walker = Walker::usual([0.0, 0.0], [8.0, 0.0]);
    assert_eq!(walker.walk(&grid, 6.0), State::Arrived);
    for [a, b, c] in walker.track.array_windows().copied() {
        let ahead = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]);
        assert!(ahead >= 0.7 * distance(a, b) * distance(b, c), "{b:?}");
    }
}

#[test]
fn a_wide_agent_has_not_arrived_while_a_fence_or_a_wall_is_between() {
    let (mut fenced, mut walled) =
        [8, 9].map(|width| Grid::new(width, 8, Moves::Eight).unwrap()).into();
    fenced.set_fences(&Vec::from_iter((0..8).map(|y| [[6, y], [7, y]]))).unwrap();
    (0..8).for_each(|y| walled.set_kind([7, y], WALL).unwrap());
    for (grid, radius, x) in [(fenced, 1.0, 6.8), (walled, 3.5, 8.0)] {
        let settings = AgentSettings { radius, ..AgentSettings::default() };
        let mut walker = Walker::new([3.0, 4.0], [x, 4.0], settings);
        assert_eq!(walker.walk(&grid, 10.0), State::AtPartialEnd);
    }
}
