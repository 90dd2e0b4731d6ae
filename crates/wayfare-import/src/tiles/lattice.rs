//! Where a tile map's cells lie: in the editor, on its screen, and in the grid.

use wayfare::grid::{Cell, HexLayout, Moves};

use super::outline::{Affine, Point};
use crate::grids::{FARTHEST, Numbering, Stagger, TerrainMap};
use crate::{Error, Result};

/// The most tiles in one map, over all its layers. It also bounds what compressed data can claim.
const MOST_TILES: usize = 1 << 26;

#[derive(Clone, Copy, Debug)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered(Stagger),
    /// With the length in pixels of the sides that run across the shifted lines.
    Hexagonal(Stagger, f64),
}

/// The shape and the size in pixels of a map's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub orientation: Orientation,
    pub tile: Point,
}

impl Tiling {
    /// The centre of one of the editor's cells on its screen.
    pub fn centre(&self, cell: Cell) -> Point {
        let staggered = |stagger: Stagger, side: f64| {
            let [along, line] = stagger.upright(stagger.halves(cell).map(f64::from));
            let [length, depth] = stagger.upright(self.tile);
            let along = (along + 1.0 + f64::from(u8::from(stagger.even))) * length / 2.0;
            stagger.upright([along, line * (depth + side) / 2.0 + depth / 2.0])
        };
        match self.orientation {
            Orientation::Orthogonal => self.flat_centre(cell),
            Orientation::Isometric => self.project(self.flat_centre(cell)),
            Orientation::Staggered(stagger) => staggered(stagger, 0.0),
            Orientation::Hexagonal(stagger, side) => staggered(stagger, side),
        }
    }

    /// The centre of one of the editor's cells, in the pixels in which objects are placed.
    fn object_centre(&self, cell: Cell) -> Point {
        match self.orientation {
            Orientation::Isometric => self.flat_centre(cell),
            _ => self.centre(cell),
        }
    }

    /// Objects on an isometric map are placed as if its tiles were squares of the tile height.
    fn flat_centre(&self, cell: Cell) -> Point {
        let is_isometric = matches!(self.orientation, Orientation::Isometric);
        let size = if is_isometric { [self.tile[1]; 2] } else { self.tile };
        [0, 1].map(|axis| (f64::from(cell[axis]) + 0.5) * size[axis])
    }

    /// Where an object's position is on the screen.
    pub fn project(&self, [x, y]: Point) -> Point {
        match self.orientation {
            Orientation::Isometric => [(x - y) * self.tile[0] / self.tile[1] / 2.0, (x + y) / 2.0],
            _ => [x, y],
        }
    }

    fn moves(&self) -> Moves {
        let Orientation::Hexagonal(stagger, _) = self.orientation else { return Moves::Eight };
        Moves::Hex(match (stagger.columns, stagger.even) {
            (false, false) => HexLayout::OddRows,
            (false, true) => HexLayout::EvenRows,
            (true, false) => HexLayout::OddColumns,
            (true, true) => HexLayout::EvenColumns,
        })
    }
}

/// A rectangle of the editor's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub first: Cell,
    pub size: [u32; 2],
}

impl Window {
    pub fn new(first: Cell, size: [u32; 2]) -> Result<Self> {
        if first.iter().any(|value| value.unsigned_abs() > FARTHEST as u32) {
            return Err(Error::new(format!("tiles lie over {FARTHEST} cells from the origin")));
        }
        TerrainMap::sized(size[0] as usize, size[1] as usize)?;
        Ok(Self { first, size })
    }

    pub fn area(self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    pub fn last(self) -> Cell {
        [0, 1].map(|axis| self.first[axis] + self.size[axis] as i32 - 1)
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (first, last) = (self.first, self.last());
        (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]))
    }
}

/// Refuses layers that claim too many tiles, before any is read.
pub(super) fn check_tile_count(windows: impl IntoIterator<Item = Window>) -> Result<()> {
    if windows.into_iter().map(|window| window.area() as u64).sum::<u64>() > MOST_TILES as u64 {
        return Err(Error::new(format!("the map has over {MOST_TILES} tiles in all its layers")));
    }
    Ok(())
}

/// The grid that holds a tile map. Its plane is that of [`Moves::center`].
#[derive(Clone, Debug)]
pub(super) struct Lattice {
    pub tiling: Tiling,
    /// The grid's shape, with no cells.
    pub blank: TerrainMap,
    pub screen_to_plane: Affine,
    pub plane_to_pixels: Affine,
}

impl Lattice {
    /// The smallest grid that holds all the windows.
    pub fn new(tiling: Tiling, windows: &[Window]) -> Result<Self> {
        let (numbering, last) = fit(tiling, windows)?;
        let [width, height] = last.map(|value| value as usize + 1);
        let moves = tiling.moves();
        check_tile_count(windows.iter().copied())?;
        let isometric =
            matches!(tiling.orientation, Orientation::Isometric | Orientation::Staggered(_));
        let blank = TerrainMap { moves, numbering, isometric, ..TerrainMap::sized(width, height)? };
        let landmarks = [[0, 0], [2, 0], [0, 2]];
        let plane = landmarks.map(|cell| moves.center(cell).map(f64::from));
        let in_editor = landmarks.map(|cell| numbering.to_editor(cell));
        let screen_to_plane = Affine { from: in_editor.map(|cell| tiling.centre(cell)), to: plane };
        let pixels = in_editor.map(|cell| tiling.object_centre(cell));
        Ok(Self {
            tiling,
            blank,
            screen_to_plane,
            plane_to_pixels: Affine { from: plane, to: pixels },
        })
    }
}

/// The numbering that puts the windows' first cell at 0, 0, and their last cell under it.
fn fit(tiling: Tiling, windows: &[Window]) -> Result<(Numbering, Cell)> {
    let stagger = match tiling.orientation {
        Orientation::Staggered(stagger) => Some(stagger),
        _ => None,
    };
    let unmoved = Numbering { origin: [0, 0], stagger };
    // Both the shifted and the unshifted line at each corner.
    let corners = windows.iter().flat_map(|window| {
        let (first, last) = (window.first, window.last());
        let lines =
            |i: usize| [first[i], last[i].min(first[i] + 1), first[i].max(last[i] - 1), last[i]];
        let rows = lines(1);
        lines(0).into_iter().flat_map(move |x| rows.map(|y| unmoved.to_grid([x, y])))
    });
    let extreme = |pick: fn(i32, i32) -> i32| {
        let found = corners.clone().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
        found.ok_or_else(|| Error::new("the map has no tiles"))
    };
    let (mut origin, last) = (extreme(i32::min)?, extreme(i32::max)?);
    if let Orientation::Hexagonal(stagger, _) = tiling.orientation {
        // Odd lines must stay odd.
        origin[usize::from(!stagger.columns)] &= !1;
    }
    Ok((Numbering { origin, stagger }, [last[0] - origin[0], last[1] - origin[1]]))
}
