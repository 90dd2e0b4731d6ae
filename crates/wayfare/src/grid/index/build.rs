//! Chooses what to precompute for a grid, by what each way proves to cost.

use super::{
    Method, Survey, corners,
    numbering::{self, Numbering, Tiles},
};
use crate::{
    Kind, Result,
    grid::{
        Cell, Field, Grid, GridQuery, Moves, WALL,
        lattice::Point,
        rules::{STEPS, members},
    },
    index::{
        Hubs, Job, Sides, Sparse, Stop,
        fields::{Fields, GROUP, Row},
        landmarks::spread_out,
    },
};

/// The index takes no terrain to be more than this many times as dear as the cheapest. That keeps
/// its sums precise, and a path over dearer ground is searched for.
const PRICE_RANGE: f32 = 1000.0;

/// The steps that a build may take: so many a cell, within these bounds.
const STEPS_A_CELL: u64 = 2100;
const STEPS_IN_ALL: [u64; 2] = [550_000_000, 4_500_000_000];
/// The steps that a landmark takes for each open cell.
const STEPS_A_DISTANCE: u64 = 20;
/// Contracting takes at least this many steps a node, and its result this many bytes.
const STEPS_A_NODE: u64 = 2000;
const BYTES_A_NODE: usize = 64;
/// Hubs on more nodes than this are first tried on windows of this side, a ninth of the grid.
const FEW_NODES: usize = 20_000;
const WINDOW: u32 = 48;
/// Landmarks are chosen among about this many cells.
const SAMPLE: usize = 4096;

type Attempt<T> = std::result::Result<T, Stop>;

/// The prices that an index of this grid goes by.
pub(super) fn capped_prices(grid: &Grid) -> impl Fn(Kind) -> f32 {
    let cheapest = grid.kinds_in_use().map(|kind| grid.cost(kind)).fold(f32::INFINITY, f32::min);
    move |kind| grid.cost(kind).min(PRICE_RANGE * cheapest)
}

impl Survey {
    pub fn new(grid: &Grid, job: &mut Job) -> Result<Option<Self>> {
        if job.hold(Self::base_bytes(grid)).is_err() || grid.open_count() == 0 {
            return Ok(None);
        }
        let base = plain_copy(grid)?;
        let steps =
            (STEPS_A_CELL * grid.cell_count() as u64).clamp(STEPS_IN_ALL[0], STEPS_IN_ALL[1]);
        job.begin(1.0, steps);
        let mut method = job.attempt(|job| hubs(&base, job))?;
        if method.is_none() {
            job.begin(1.0, steps / 3);
            method = job.attempt(|job| fields(&base, job))?;
        }
        let Some(survey) = method.map(|method| Self { base, method, near: 0.0 }) else {
            return Ok(None);
        };
        Ok(survey.break_even()?.map(|near| Self { near, ..survey }))
    }
}

fn plain_copy(grid: &Grid) -> Result<Grid> {
    let rows = (0..grid.height() as i32).map(|y| (0..grid.width() as i32).map(move |x| [x, y]));
    let kinds: Vec<Kind> = rows.flatten().filter_map(|cell| grid.kind(cell)).collect();
    let mut base = Grid::from_kinds(grid.width(), grid.height(), grid.moves(), &kinds)?;
    base.cells.fences = grid.cells.fences.clone();
    let price = capped_prices(grid);
    (0..WALL).try_for_each(|kind| base.set_cost(kind, price(kind)))?;
    Ok(base)
}

/// The price of all the ground, if it can be searched by jumps.
pub(super) fn jump_price(base: &Grid) -> Option<f64> {
    let mut prices = base.kinds_in_use().map(|kind| base.cost(kind));
    let can_jump = base.moves() != Moves::EightCuttingCorners && !base.cells.has_fences();
    let first = prices.next().filter(|_| can_jump)?;
    prices.all(|price| price == first).then_some(first.into())
}

fn hubs(base: &Grid, job: &mut Job) -> Attempt<Method> {
    let (price, nodes) = (jump_price(base), nodes_of(base));
    if nodes.count() as u64 * STEPS_A_NODE > job.steps || nodes.count() * BYTES_A_NODE > job.bytes {
        return Err(Stop::TooDear);
    }
    job.hold(nodes.bytes())?;
    if nodes.count() > FEW_NODES
        && let Some(sample) = excerpt(base)
    {
        Hubs::rehearse(graph(&sample, &nodes_of(&sample)), nodes.count(), job)?;
    }
    let hubs = Hubs::new(graph(base, &nodes), job)?;
    Ok(if price.is_some() { Method::Corners(nodes, hubs) } else { Method::Cells(nodes, hubs) })
}

fn nodes_of(base: &Grid) -> Numbering {
    jump_price(base).map_or_else(|| Numbering::new(base, |_| true), |_| numbering::corners(base))
}

fn graph(base: &Grid, nodes: &Numbering) -> Sparse {
    let graph = Sparse::new(nodes.count(), Sides::One);
    let Some(price) = jump_price(base) else { return graph.with_edges(moves(base, nodes)) };
    let edges = corners::edges(base, nodes).into_iter();
    graph.with_edges(edges.map(|(ends, length)| (ends, length * price)))
}

/// Evenly spread windows on a grid, side by side with walls between. It is `None` if there is no
/// room for one, or if they would be searched in another way.
fn excerpt(base: &Grid) -> Option<Grid> {
    let sides = [base.width(), base.height()];
    let counts = sides.map(|side| (side + WINDOW) / (3 * WINDOW));
    let [width, height] = counts.map(|count| count * WINDOW);
    let source = |axis: usize, place: u32| {
        let middle = (2 * (place / WINDOW) + 1) * sides[axis] / (2 * counts[axis]);
        // An even offset keeps the shifts of hexes.
        (!place.is_multiple_of(WINDOW))
            .then(|| ((middle & !1) - WINDOW / 2 + place % WINDOW) as i32)
    };
    let kind = |at: u32| base.kind([source(0, at % width)?, source(1, at / width)?]);
    let kinds: Vec<Kind> = (0..width * height).map(|at| kind(at).unwrap_or(WALL)).collect();
    let mut sample = Grid::from_kinds(width, height, base.moves(), &kinds).ok()?;
    base.kinds_in_use().try_for_each(|kind| sample.set_cost(kind, base.cost(kind))).ok()?;
    (jump_price(&sample).is_some() == jump_price(base).is_some()).then_some(sample)
}

/// Each move between open cells, one way round, with its cost.
fn moves(base: &Grid, cells: &Numbering) -> impl Iterator<Item = ([u32; 2], f64)> {
    let price = |point| f64::from(base.cost(base.cells.kind(point)));
    cells.points().flat_map(move |(own, from)| {
        let legal = base.cells.moves(base.rules, from, base.cells.open_neighbours(from));
        members(legal & 0x0F).filter_map(move |direction| {
            let (to, length) = (from + STEPS[direction], corners::length(base, STEPS[direction]));
            Some(([own, cells.number(to)?], 0.5 * (price(from) + price(to)) * length))
        })
    })
}

fn fields(base: &Grid, job: &mut Job) -> Attempt<Method> {
    let (tiles, open) = (Tiles::new(base), base.open_count());
    job.hold(tiles.bytes())?;
    let groups = Fields::affordable(tiles.count, STEPS_A_DISTANCE * open as u64, job);
    if groups == 0 {
        return Err(Stop::TooDear);
    }
    let islands = landmarks(base, open, groups * GROUP);
    let fill = |field: &mut Field, landmark: usize| {
        let sources: Vec<Cell> = islands.iter().map(|island| island[landmark]).collect();
        field.fill(base, &sources, &GridQuery::default()).expect("landmarks are open cells");
    };
    let measure = |field: &mut Field, landmark: usize, row: &mut Row| {
        fill(field, landmark);
        field.points().for_each(|(point, cost)| row.set(tiles.number(point), cost));
    };
    // Fences can shut a landmark in.
    let (mut field, mut longest) = (Field::new(), 1e-3);
    for landmark in 0..if base.cells.has_fences() { GROUP / 2 } else { 1 } {
        fill(&mut field, landmark);
        longest = field.points().map(|(_, cost)| 2.0 * cost).fold(longest, f64::max);
    }
    drop(field);
    let fields = Fields::new([tiles.count, groups], longest, measure, job)?;
    Ok(Method::Fields(tiles, fields))
}

/// For each island of any size, cells that are spread round its rim.
fn landmarks(base: &Grid, open: usize, count: usize) -> Vec<Vec<Cell>> {
    let lattice = &base.cells.lattice;
    let points = lattice.points().filter(|&point| base.cells.is_open(point));
    // A prime, so that the sample does not fall in columns.
    let stride = (open / SAMPLE + 1..).find(|&n| (2..n).all(|factor| n % factor != 0));
    let mut sample: Vec<Point> = points.step_by(stride.unwrap_or(1)).collect();
    let mut islands = Vec::new();
    while let Some(&first) = sample.first() {
        let island = base.islands.of(first);
        let own = sample.extract_if(.., |&mut point| island.holds(point));
        let cells: Vec<Cell> = own.map(|point| lattice.cell(point)).collect();
        let positions: Vec<[f32; 2]> = cells.iter().map(|&cell| base.center(cell)).collect();
        islands.push(spread_out(&positions).take(count).map(|place| cells[place]).collect());
    }
    islands
}
