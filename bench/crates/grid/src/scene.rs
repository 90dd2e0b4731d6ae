//! The ten benchmark maps, and their variants.

use wayfare::grid::{Cell, FLOOR, Grid, Moves, WALL};
use wayfare_import::{grids, queries};

/// Each map, with how many times faster than `pathfinding` mkpath's jump point search is on it.
pub const MAPS: [(&str, f64); 10] = [
    ("den520d", 628.0 / 11.2),
    ("brc202d", 3012.0 / 61.0),
    ("icecrown", 1254.0 / 11.4),
    ("Aftershock", 3582.0 / 39.0),
    ("TheFrozenSea", 27465.0 / 237.0),
    ("Berlin_0_1024", 21787.0 / 40.0),
    ("maze512-4-0", 25332.0 / 311.0),
    ("16room_000", 7735.0 / 104.0),
    ("random512-10-0", 2086.0 / 686.0),
    ("scene_mp_2p_01", 234257.0 / 369.0),
];

/// By kind: floor, then road, scrub, mud and swamp.
pub const COSTS: [f32; 5] = [1.0, 0.5, 2.0, 4.0, 10.0];

pub struct Scene {
    pub grid: Grid,
    /// The rows of the map's scenario whose ends are joined.
    pub ends: Vec<(Cell, Cell)>,
}

impl Scene {
    pub fn load(map: &str, moves: Moves, has_patches: bool) -> Self {
        let read = grids::read_text(&harness::data(&format!("grids/{map}.map")));
        let source = read.and_then(|map| map.to_grid()).expect("a benchmark map");
        let (width, height) = (source.width(), source.height());
        let cells = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| [x, y]));
        let mut kinds: Vec<u8> =
            cells.map(|cell| if source.kind(cell) == Some(WALL) { WALL } else { FLOOR }).collect();
        if has_patches {
            paint_patches(&mut kinds, width as i32, height as i32);
        }
        let mut grid = Grid::from_kinds(width, height, moves, &kinds).expect("the same size");
        (0..).zip(COSTS).for_each(|(kind, cost)| grid.set_cost(kind, cost).expect("a valid cost"));
        let rows = queries::read(&harness::data(&format!("grids/{map}.map.scen")), 2)
            .expect("a scenario")
            .rows;
        let ends = rows
            .into_iter()
            .map(|row| row.ends.expect("a query").map(|[x, y, _]| [x as i32, y as i32]));
        let ends = ends
            .map(|[from, to]| (from, to))
            .filter(|&(from, to)| grid.is_reachable(from, to))
            .collect();
        Self { grid, ends }
    }

    /// `count` rows, spread evenly from the shortest to the longest.
    pub fn sample(&self, count: usize) -> Vec<(Cell, Cell)> {
        let count = count.min(self.ends.len());
        (0..count).map(|index| self.ends[(2 * index + 1) * self.ends.len() / (2 * count)]).collect()
    }
}

/// Seeded discs of radius 4 to 24, which cover about a third of the ground.
fn paint_patches(kinds: &mut [u8], width: i32, height: i32) {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..width * height / 1800 {
        let (x, y, radius, kind) =
            (rng.i32(0..width), rng.i32(0..height), rng.i32(4..=24), rng.u8(1..=4));
        for row in (y - radius).max(0)..(y + radius + 1).min(height) {
            for column in (x - radius).max(0)..(x + radius + 1).min(width) {
                let cell = &mut kinds[(row * width + column) as usize];
                if *cell != WALL && (column - x).pow(2) + (row - y).pow(2) <= radius * radius {
                    *cell = kind;
                }
            }
        }
    }
}
