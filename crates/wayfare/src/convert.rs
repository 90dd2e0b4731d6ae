//! One kind of map from another.

use crate::{
    Kind, Result,
    geometry::{Vec2, coordinates::checked, sides},
    grid::{Cell, Grid, Moves, WALL},
    navmesh::{Level, NavMesh},
};

/// A position in the units of [`Moves::center`].
type Point = [f32; 2];

impl NavMesh<2> {
    /// A mesh of a grid's open cells for agents of these radii, with its terrain, costs and fences.
    /// It lies where the grid is [placed](Grid::place), and radii and lengths are in those units.
    pub fn from_grid(grid: &Grid, radii: &[f32]) -> Result<Self> {
        let (origin, spacing) = grid.placement();
        let place = |point: Point| [0, 1].map(|axis| origin[axis] + point[axis] * spacing[axis]);
        let (mut walkable, borders) = match grid.moves() {
            Moves::Hex(_) => (open_hexes(grid), hex_borders(grid)),
            _ => (open_strips(grid), square_borders(grid)),
        };
        for point in walkable.iter_mut().flatten() {
            *point = place(*point);
            checked("a corner of the grid", *point)?;
        }
        let borders: Vec<[Vec2; 2]> =
            borders.into_iter().map(|ends| ends.map(|end| place(end).into())).collect();
        let edge = |[one, other]: [Cell; 2]| {
            let is_shared = |&corner: &Point| grid.moves().corners(other).any(|own| own == corner);
            grid.moves().corners(one).filter(is_shared).map(place).collect()
        };
        let (obstacles, costs) = (grid.fences().map(edge).collect(), grid.terrain.special_costs());
        let level = Level { walkable, obstacles, costs, ..Level::default() };
        level.build(radii, &borders, |at| {
            grid.cell_at(at.to_f32()).and_then(|cell| ground(grid, cell)).unwrap_or(0)
        })
    }
}

/// A cell's terrain, unless it is a wall or off the grid.
fn ground(grid: &Grid, cell: Cell) -> Option<Kind> {
    grid.kind(cell).filter(|&kind| kind != WALL)
}

fn differ(grid: &Grid, one: Cell, other: Cell) -> bool {
    ground(grid, one).zip(ground(grid, other)).is_some_and(|(one, other)| one != other)
}

fn open_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    let row = |y| (0..grid.width() as i32).map(move |x| [x, y]);
    (0..grid.height() as i32).flat_map(row).filter(|&cell| ground(grid, cell).is_some())
}

fn open_hexes(grid: &Grid) -> Vec<Vec<Point>> {
    open_cells(grid).map(|cell| grid.moves().corners(cell).collect()).collect()
}

/// The sides between hexes of different terrain.
fn hex_borders(grid: &Grid) -> Vec<[Point; 2]> {
    let (moves, mut borders, mut corners) = (grid.moves(), Vec::new(), Vec::new());
    for cell in open_cells(grid) {
        let center = moves.center(cell);
        corners.splice(.., moves.corners(cell));
        for (from, to) in sides(&corners) {
            let beyond = moves.cell_at([0, 1].map(|axis| from[axis] + to[axis] - center[axis]));
            if cell < beyond && differ(grid, cell, beyond) {
                borders.push([from, to]);
            }
        }
    }
    borders
}

/// The corner of a square that lies towards the first cell.
fn first_corner(cell: Cell) -> Point {
    cell.map(|value| value as f32 - 0.5)
}

/// A rectangle for each run of open squares in a row.
fn open_strips(grid: &Grid) -> Vec<Vec<Point>> {
    let row = |y: i32| {
        runs(grid.width() as i32, move |x| ground(grid, [x, y]).is_some()).map(
            move |[first, end]| {
                [[first, y], [end, y], [end, y + 1], [first, y + 1]].map(first_corner).to_vec()
            },
        )
    };
    (0..grid.height() as i32).flat_map(row).collect()
}

/// The straight lines between squares of different terrain, each as long as it can be.
fn square_borders(grid: &Grid) -> Vec<[Point; 2]> {
    let (size, mut borders) = ([grid.width() as i32, grid.height() as i32], Vec::new());
    for across in 0..2 {
        let cell = |line: i32, along: i32| if across == 0 { [line, along] } else { [along, line] };
        for line in 1..size[across] {
            let differs = |along| differ(grid, cell(line - 1, along), cell(line, along));
            let point = |along| first_corner(cell(line, along));
            borders.extend(runs(size[1 - across], differs).map(|run| run.map(point)));
        }
    }
    borders
}

/// The first of each run of numbers below `count` that `holds` for, and the number after its last.
fn runs(count: i32, holds: impl Fn(i32) -> bool) -> impl Iterator<Item = [i32; 2]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = (end..count).find(|&index| holds(index))?;
        end = (first..count).find(|&index| !holds(index)).unwrap_or(count);
        Some([first, end])
    })
}
