//! Turns a tile map into outlines for a navmesh.

use wayfare::Kind;
use wayfare::navmesh::{Area, Level};

use super::outline::{Outline, Point};
use super::sheet::Form;
use super::{Choices, TileMap};
use crate::Result;
use crate::grids::{Terrain, TerrainMap};

type Polygon = Vec<[f32; 2]>;

/// A tile map as outlines, in the pixels in which its editor places objects.
#[derive(Clone, Debug)]
pub struct TileLevel {
    /// Ready for [`NavMesh::from_level`](wayfare::navmesh::NavMesh::from_level).
    pub level: Level,
    /// The map without its walls: the terrain's names by kind, and the notes for the user.
    pub ground: TerrainMap,
    /// The distance between the centres of neighbouring cells, the shorter if they differ.
    pub tile_size: f32,
}

impl TileMap {
    /// Like [`to_terrain`](Self::to_terrain), but objects and collision shapes keep their outlines.
    pub fn to_level(&self, choices: &Choices) -> Result<TileLevel> {
        let walls = self.walls(choices, true)?;
        let mut ground = self.ground(choices, &walls.pieces)?;
        ground.notes.splice(0..0, walls.notes);
        let walkable = match walls.floor {
            Some(floor) => {
                let cells = self.tiles(|piece| floor[piece]).cells;
                let mut polygons = self.polygons(&cells, &self.objects_among(&floor));
                polygons.retain(|polygon| polygon.len() > 2);
                polygons
            }
            None => {
                let is_inside = |index: usize| {
                    ground.terrains[usize::from(ground.cells[index])].name != Terrain::OUTSIDE
                };
                self.in_pixels(ground.outlines(is_inside))
            }
        };
        let is_whole = |piece: usize| matches!(self.content.pieces[piece].form, Form::Cell);
        let mut cells = self.tiles(|piece| walls.pieces[piece] && is_whole(piece)).cells;
        walls.bridges.iter().for_each(|&index| cells[index] = false);
        let obstacles = self.polygons(&cells, &walls.pieces);
        let mut level = Level { walkable, obstacles, ..Level::default() };
        for (kind, terrain) in (0..Kind::MAX).zip(&ground.terrains) {
            if let Some(cost) = terrain.cost.filter(|cost| *cost != 1.0) {
                let polygons = self.in_pixels(ground.outlines(|index| ground.cells[index] == kind));
                level.areas.extend(polygons.into_iter().map(|polygon| Area { polygon, kind }));
                level.costs.push((kind, cost));
            }
        }
        Ok(TileLevel { level, ground, tile_size: self.tile_size() })
    }

    fn tile_size(&self) -> f32 {
        let moves = self.lattice.blank.moves;
        let [[x0, y0], right, below] =
            [[0, 0], [1, 0], [0, 1]].map(|cell| self.pixel(moves.center(cell).map(f64::from)));
        let distance = |[x, y]: [f32; 2]| ((x - x0) * (x - x0) + (y - y0) * (y - y0)).sqrt();
        distance(right).min(distance(below))
    }

    /// Rounds away what turning and scaling left, so that outlines that meet in the editor meet here.
    fn pixel(&self, point: Point) -> [f32; 2] {
        self.lattice
            .plane_to_pixels
            .apply(point)
            .map(|value| ((value * 16.0).round() / 16.0) as f32)
    }

    fn in_pixels(&self, polygons: impl Iterator<Item = Polygon>) -> Vec<Polygon> {
        let pixel = |point: [f32; 2]| self.pixel(point.map(f64::from));
        polygons.map(|polygon| polygon.into_iter().map(pixel).collect()).collect()
    }

    /// The outlines of some cells, and of the `chosen` pieces' shapes. A line becomes a polygon of
    /// two points for each of its edges.
    fn polygons(&self, cells: &[bool], chosen: &[bool]) -> Vec<Polygon> {
        let mut polygons = self.in_pixels(self.lattice.blank.outlines(|index| cells[index]));
        let convert = |points: &[Point]| points.iter().map(|&point| self.pixel(point)).collect();
        for outline in self.outlines(chosen, true) {
            match &outline {
                Outline { is_closed: true, points } => polygons.push(convert(points)),
                _ => polygons.extend(outline.edges().map(|edge| convert(&edge))),
            }
        }
        polygons
    }
}
