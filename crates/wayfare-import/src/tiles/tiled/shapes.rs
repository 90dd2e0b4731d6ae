//! The outlines of objects and of tiles' collision shapes, on the editor's screen.

use super::document::{Object, Offset};
use super::library::TileInfo;
use crate::tiles::lattice::{Orientation, Tiling};
use crate::tiles::outline::{Outline, Point, add};
use crate::tiles::sheet::Form;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const AXES_SWAPPED: u32 = 1 << 29;

/// What an object covers. Points and text cover nothing.
pub(super) fn of_object(object: &Object, tile: Option<&TileInfo>, tiling: &Tiling) -> Vec<Outline> {
    let from_anchor = match tile {
        Some(tile) => of_tile_object(object, tile, tiling),
        None => Vec::from_iter(drawn(object).map(|shape| shape.map(|point| tiling.project(point)))),
    };
    let anchor = tiling.project([object.x, object.y]);
    let (sin, cos) = libm::sincos(object.rotation.unwrap_or(0.0).to_radians());
    let place = |[x, y]: Point| add(anchor, [x * cos - y * sin, x * sin + y * cos]);
    from_anchor.iter().map(|outline| outline.map(place)).collect()
}

fn drawn(object: &Object) -> Option<Outline> {
    let through = |points: &[Offset], is_closed| {
        let points: Vec<Point> = points.iter().map(|point| [point.x, point.y]).collect();
        (points.len() > 1).then_some(Outline { points, is_closed })
    };
    let size = [object.width, object.height].map(|side| side.unwrap_or(0.0));
    match (&object.polygon, &object.polyline) {
        (Some(points), _) => through(points, points.len() > 2),
        (_, Some(points)) => through(points, false),
        _ if object.text.is_some() || size == [0.0; 2] => None,
        _ if size.contains(&0.0) => {
            Some(Outline { points: vec![[0.0; 2], size], is_closed: false })
        }
        _ if object.ellipse => Some(Outline::rounded(size, size.map(|side| side / 2.0))),
        _ if object.capsule => Some(Outline::rounded(size, [size[0].min(size[1]) / 2.0; 2])),
        _ => Some(Outline::rectangle(size)),
    }
}

/// The tile's shapes or else its whole image, scaled to the object. On an isometric map an image
/// stands upright, so it covers one cell at its foot.
fn of_tile_object(object: &Object, tile: &TileInfo, tiling: &Tiling) -> Vec<Outline> {
    let given = [object.width, object.height];
    let size =
        [0, 1].map(|axis| given[axis].filter(|side| *side != 0.0).unwrap_or(tile.size[axis]));
    let is_isometric = matches!(tiling.orientation, Orientation::Isometric);
    let anchor = anchor(&tile.alignment, is_isometric);
    let scale = [0, 1].map(|i| if tile.size[i] > 0.0 { size[i] / tile.size[i] } else { 1.0 });
    let corner = [0, 1].map(|axis| tile.offset[axis] * scale[axis] - anchor[axis] * size[axis]);
    if !tile.shapes.is_empty() {
        return flipped(tile, object.gid.unwrap_or(0), size, corner);
    }
    if !is_isometric {
        return vec![Outline::rectangle(size).map(|point| add(point, corner))];
    }
    let (foot, side) = (add(corner, [size[0] / 2.0, size[1]]), tiling.tile[1]);
    vec![Outline::rectangle([-side; 2]).map(|point| add(foot, tiling.project(point)))]
}

/// Where in its image an object's position lies, from 0 to 1.
fn anchor(alignment: &str, is_isometric: bool) -> Point {
    let alignment = match alignment {
        "" | "unspecified" if is_isometric => "bottom",
        "" | "unspecified" => "bottomleft",
        given => given,
    };
    let share = |low, high| match (alignment.contains(low), alignment.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    [share("left", "right"), share("top", "bottom")]
}

/// What a tile of a layer covers. Its image stands on the bottom left corner of its cell.
pub(super) fn of_tile(tile: &TileInfo, gid: u32, tiling: &Tiling) -> Form {
    if tile.shapes.is_empty() || !matches!(tiling.orientation, Orientation::Orthogonal) {
        return Form::Cell;
    }
    let [width, height] = if tile.fills_cell { tiling.tile } else { tile.size };
    let size = if gid & AXES_SWAPPED == 0 { [width, height] } else { [height, width] };
    let corner = add(tile.offset, [-tiling.tile[0] / 2.0, tiling.tile[1] / 2.0 - size[1]]);
    let outlines = flipped(tile, gid, size, corner);
    let fits = size[0] <= tiling.tile[0] && size[1] <= tiling.tile[1];
    if fits { Form::InCell(outlines) } else { Form::Oversized(outlines) }
}

/// A tile's shapes, flipped as its ID says and fitted to a box.
fn flipped(tile: &TileInfo, gid: u32, size: Point, corner: Point) -> Vec<Outline> {
    let place = |point: Point| {
        let [x, y] = [0, 1].map(|axis| point[axis] / tile.size[axis].max(1.0));
        let [x, y] = if gid & AXES_SWAPPED == 0 { [x, y] } else { [y, x] };
        let x = if gid & FLIPPED_ACROSS == 0 { x } else { 1.0 - x };
        let y = if gid & FLIPPED_DOWN == 0 { y } else { 1.0 - y };
        add(corner, [x * size[0], y * size[1]])
    };
    tile.shapes.iter().map(|shape| shape.map(place)).collect()
}
