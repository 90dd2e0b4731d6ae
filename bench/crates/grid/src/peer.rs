//! The `pathfinding` crate, used as well as we know how: a flat padded array, small nodes,
//! whole-number costs, successors on the stack and the tightest admissible heuristic.

use crate::scene::COSTS;
use arrayvec::ArrayVec;
use pathfinding::prelude::{astar, dijkstra_all};
use wayfare::grid::{Cell, Grid, Moves, WALL};

/// 19601 / 13860 is √2 to nine digits.
const STRAIGHT: u64 = 13_860;
const DIAGONAL: u64 = 19_601;
/// Cells hold their cost in halves, and a step adds two cells.
const UNIT: f64 = 4.0 * STRAIGHT as f64;

/// A row in the high half and a column in the low, each counted from 1.
type Node = u32;

pub struct Peer {
    /// Twice each cell's cost, or 0 for a wall.
    halves: Vec<u8>,
    stride: i32,
    moves: Moves,
    cheapest: u64,
}

impl Peer {
    pub fn new(grid: &Grid) -> Self {
        let (width, height) = (grid.width() as i32, grid.height() as i32);
        let cells = (-1..=height).flat_map(|y| (-1..=width).map(move |x| [x, y]));
        let kinds = cells.map(|cell| grid.kind(cell).filter(|&kind| kind != WALL));
        let halves: Vec<u8> = kinds
            .map(|kind| kind.map_or(0, |kind| (2.0 * COSTS[usize::from(kind)]) as u8))
            .collect();
        let cheapest = halves
            .iter()
            .copied()
            .filter(|&half| half > 0)
            .min()
            .map_or(0, |half| 2 * u64::from(half));
        Self { halves, stride: width + 2, moves: grid.moves(), cheapest }
    }

    /// The cost of the cheapest path, which it also builds.
    pub fn find_path(&self, from: Cell, to: Cell) -> f64 {
        let goal = node(to);
        let found = astar(
            &node(from),
            |&at| self.successors(at),
            |&at| self.estimate(at, to),
            |&at| at == goal,
        );
        std::hint::black_box(found).expect("the ends are joined").1 as f64 / UNIT
    }

    /// How many cells besides the source its field covers.
    pub fn field(&self, source: Cell) -> usize {
        dijkstra_all(&node(source), |&at| self.successors(at)).len()
    }

    #[inline(always)]
    fn successors(&self, at: Node) -> ArrayVec<(Node, u64), 8> {
        let (x, y) = ((at & 0xFFFF) as i32, (at >> 16) as i32);
        let half =
            |dx: i32, dy: i32| u64::from(self.halves[((y + dy) * self.stride + x + dx) as usize]);
        let mut next = ArrayVec::new();
        let mut add = |dx: i32, dy: i32, length: u64| {
            if half(dx, dy) > 0 {
                next.push((
                    at.wrapping_add_signed((dy << 16) + dx),
                    length * (half(0, 0) + half(dx, dy)),
                ));
            }
        };
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            add(dx, dy, STRAIGHT);
        }
        if self.moves == Moves::Eight {
            for (dx, dy) in [(1, 1), (-1, 1), (1, -1), (-1, -1)] {
                if half(dx, 0) > 0 && half(0, dy) > 0 {
                    add(dx, dy, DIAGONAL);
                }
            }
        } else if self.moves != Moves::Four {
            let dx = if y % 2 == 0 { 1 } else { -1 };
            add(dx, 1, STRAIGHT);
            add(dx, -1, STRAIGHT);
        }
        next
    }

    #[inline(always)]
    fn estimate(&self, at: Node, [goal_x, goal_y]: Cell) -> u64 {
        let (x, y) = ((at & 0xFFFF) as i32 - 1, (at >> 16) as i32 - 1);
        let (dx, dy) = (u64::from(x.abs_diff(goal_x)), u64::from(y.abs_diff(goal_y)));
        self.cheapest
            * match self.moves {
                Moves::Four => STRAIGHT * (dx + dy),
                Moves::Eight => STRAIGHT * dx.max(dy) + (DIAGONAL - STRAIGHT) * dx.min(dy),
                _ => {
                    let (dq, dr) = (x - (y >> 1) - goal_x + (goal_y >> 1), y - goal_y);
                    STRAIGHT * dq.abs().max(dr.abs()).max((dq + dr).abs()) as u64
                }
            }
    }
}

fn node([x, y]: Cell) -> Node {
    ((y + 1) << 16 | (x + 1)) as Node
}
