//! Navmeshes from 2D outlines.

use super::{
    AgentSize, Link, NavMesh, Tile,
    assemble::{Source, assemble},
    carve::Rounding,
};
use crate::{
    Error, Kind, Result,
    geometry::{
        Bounds, BoxTree, Lattice, Region, Vec2,
        coordinates::{checked, checked_size},
        merge_convex, sides, triangulate, weld,
    },
};

/// All shapes share one lattice, so one that reached much further than the ground would blur it.
const MOST_OVERHANG: f64 = 4096.0;
/// In radii. A gap as narrow as this between two polygons comes of saving too few decimals.
const CRACK: f64 = 3e-3;

/// A 2D level. Its polygons may have either winding, be concave, overlap and cross themselves.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The ground is all that these cover.
    pub walkable: Vec<Vec<[f32; 2]>>,
    /// What is taken out of it. An obstacle with no area, such as two points, is a thin wall.
    pub obstacles: Vec<Vec<[f32; 2]>>,
    /// Terrain other than kind 0. Where areas overlap, the later one counts.
    pub areas: Vec<Area>,
    /// Prices for kinds of terrain; the rest cost 1.
    pub costs: Vec<(Kind, f32)>,
    /// Links, for every size of agent.
    pub links: Vec<Link<2>>,
    /// The vertices, from 1 to 64, that round off a right-angled corner. They lie outside the true
    /// arc: with the default of 4 by 2% of the radius, with 2 by 8%. Fewer make queries faster.
    pub corner_vertices: u32,
}

/// A patch of terrain. It counts where the agent's centre is.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// Its outline.
    pub polygon: Vec<[f32; 2]>,
    /// Its kind of terrain.
    pub kind: Kind,
}

impl Default for Level {
    fn default() -> Self {
        let (walkable, obstacles, areas, costs, links) = Default::default();
        Self { walkable, obstacles, areas, costs, links, corner_vertices: 4 }
    }
}

impl NavMesh<2> {
    /// A mesh of a level for agents of these radii, which become its sizes in this order.
    pub fn from_level(level: &Level, radii: &[f32]) -> Result<Self> {
        level.check()?;
        let level = level.welded(radii)?;
        let flat = |area: &Area| Bounds::around(area.polygon.iter().map(|&[x, y]| [x, y, 0.0]));
        let tree = BoxTree::new(&level.areas.iter().map(flat).collect::<Vec<_>>());
        level.build(radii, &level.borders(), |at| {
            let ([x, y], mut last) = (at.to_f32(), None);
            tree.touching(Bounds::around([[x, y, 0.0]]), |area| {
                if last < Some(area) && winds_round(&level.areas[area as usize].polygon, at) {
                    last = Some(area);
                }
                true
            });
            last.map_or(0, |area| level.areas[area as usize].kind)
        })
    }
}

impl Level {
    /// The ground, walls, terrain and links of ready-made polygons, so that they can be shrunk by a radius.
    pub fn from_tile(tile: &Tile<2>) -> Result<Self> {
        let mesh = NavMesh::from_tile(tile)?;
        let mut level = Self { links: tile.links.clone(), ..Self::default() };
        for polygon in mesh.surface().polygons() {
            let outline: Vec<[f32; 2]> = polygon.vertices().collect();
            if polygon.kind() != 0 {
                level.areas.push(Area { polygon: outline.clone(), kind: polygon.kind() });
            }
            level.walkable.push(outline);
        }
        let ends = |wall: &[u32; 2]| wall.map(|end| tile.vertices[end as usize]).to_vec();
        level.obstacles.extend(tile.walls.iter().map(ends));
        Ok(level)
    }

    fn check(&self) -> Result<()> {
        if !(1..=64).contains(&self.corner_vertices) {
            let count = self.corner_vertices;
            return Err(Error::invalid(format!(
                "corner_vertices is {count}; it must be from 1 to 64"
            )));
        }
        let walkable = self.walkable.iter().enumerate().map(|p| ("walkable polygon", 3, p));
        let obstacles = self.obstacles.iter().enumerate().map(|p| ("obstacle", 2, p));
        let areas = self.areas.iter().map(|area| &area.polygon).enumerate().map(|p| ("area", 3, p));
        for (what, fewest, (number, polygon)) in walkable.chain(obstacles).chain(areas) {
            let fault = |why: String| Error::invalid(format!("{what} {number}: {why}"));
            if polygon.len() < fewest {
                return Err(fault(format!("it needs at least {fewest} points")));
            }
            for &point in polygon {
                checked("the point", point).map_err(|error| fault(error.to_string()))?;
            }
        }
        Ok(())
    }

    fn borders(&self) -> Vec<[Vec2; 2]> {
        let borders = self.areas.iter().flat_map(|area| sides(&area.polygon));
        borders.map(|(from, to)| [from.into(), to.into()]).collect()
    }

    /// A copy on its lattice, in which polygons that all but touch do so exactly.
    fn welded(&self, radii: &[f32]) -> Result<Self> {
        let (lattice, mut level) = (self.lattice(&self.borders(), widest(radii)?)?, self.clone());
        let areas = level.areas.iter_mut().map(|area| &mut area.polygon);
        let mut polygons: Vec<_> =
            level.walkable.iter_mut().chain(&mut level.obstacles).chain(areas).collect();
        for corner in polygons.iter_mut().flat_map(|polygon| polygon.iter_mut()) {
            *corner = lattice.round(*corner);
        }
        let narrowest = radii.iter().copied().reduce(f32::min).unwrap_or(0.0);
        weld(&mut polygons, lattice.seam().max(CRACK * f64::from(narrowest)));
        Ok(level)
    }

    /// Takes the terrain from `kind_at`, which may change only on `borders`.
    pub(crate) fn build(
        &self,
        radii: &[f32],
        borders: &[[Vec2; 2]],
        kind_at: impl Fn(Vec2) -> Kind,
    ) -> Result<NavMesh<2>> {
        let lattice = self.lattice(borders, widest(radii)?)?;
        let solid = self.obstacles.iter().map(Vec::as_slice);
        let thin: Vec<_> = solid.clone().filter(|polygon| lattice.flattens(polygon)).collect();
        let walkable = Region::new(lattice, self.walkable.iter().map(Vec::as_slice));
        let floor = walkable.without(&Region::new(lattice, solid));
        if floor.is_empty() {
            return Err(Error::invalid("the level has no walkable ground outside its obstacles"));
        }
        let tile = |&radius: &f32| {
            let mut room = floor.shrunk(radius.into(), self.corner_vertices);
            if !thin.is_empty() {
                let margin = f64::from(radius).max(2.0 * lattice.spacing);
                let vertices = if radius > 0.0 { self.corner_vertices } else { 1 };
                room =
                    room.without(&Region::along(lattice, thin.iter().copied(), margin, vertices));
            }
            cut_up(&room, borders, &kind_at)
        };
        let tiles = radii.iter().map(tile).collect::<Result<Vec<_>>>()?;
        let mut mesh = NavMesh::build(radii.len(), &[(&self.links, None)], |size| {
            assemble(
                AgentSize::with_radius(radii[size]),
                &[([0; 2], &tiles[size])],
                Source::Conforming,
            )
        })?;
        mesh.rounding = Rounding { corner_vertices: self.corner_vertices, lattice: Some(lattice) };
        if mesh.walkables.iter().all(|walkable| walkable.ground.count == 0) {
            let narrowest = radii.iter().copied().fold(f32::INFINITY, f32::min);
            return Err(Error::invalid(format!(
                "the level has no room for an agent of radius {narrowest}"
            )));
        }
        self.costs.iter().try_for_each(|&(kind, cost)| mesh.set_cost(kind, cost))?;
        Ok(mesh)
    }

    fn lattice(&self, borders: &[[Vec2; 2]], radius: f64) -> Result<Lattice> {
        let reach = |polygons: &[Vec<[f32; 2]>]| {
            polygons
                .iter()
                .flatten()
                .map(|&point| Vec2::from(point).magnitude())
                .fold(0.0, f64::max)
        };
        let kept = reach(&self.walkable);
        let borders = borders.as_flattened().iter().map(|end| end.magnitude());
        let cut_off = borders.fold(kept.max(reach(&self.obstacles)), f64::max);
        if kept > 0.0 && cut_off > MOST_OVERHANG * kept {
            return Err(Error::invalid(format!(
                "an obstacle or area reaches {cut_off:e}, but the walkable ground only {kept}; trim it"
            )));
        }
        Ok(Lattice::new(kept, cut_off + 2.0 * radius))
    }
}

fn widest(radii: &[f32]) -> Result<f64> {
    radii.iter().try_fold(0.0, |widest, &radius| {
        checked_size("the agent's radius", radius).map(|radius| f64::from(radius).max(widest))
    })
}

fn winds_round(polygon: &[[f32; 2]], point: Vec2) -> bool {
    sides(polygon).map(|(from, to)| point.winding([from.into(), to.into()])).sum::<i32>() != 0
}

/// Convex polygons that cover a region, each of one kind.
fn cut_up(room: &Region, borders: &[[Vec2; 2]], kind_at: impl Fn(Vec2) -> Kind) -> Result<Tile<2>> {
    let (points, edges) = room.faces(borders);
    let triangles = triangulate(&points, &edges)
        .ok_or_else(|| Error::invalid("the level's outlines could not be cut into polygons"))?;
    let corners = |triangle: [u32; 3]| triangle.map(|index| points[index as usize]);
    let mut labelled = Vec::with_capacity(triangles.len());
    for face in triangles.chunk_by(|a, b| a.1 == b.1) {
        // The middle of the fattest triangle is safest from how the borders were rounded.
        let width = |[a, b, c]: &[Vec2; 3]| {
            (*b - *a).cross(*c - *a) / (a.distance(*b) + b.distance(*c) + c.distance(*a))
        };
        let all = face.iter().map(|&(triangle, _)| corners(triangle));
        let fattest = all.max_by(|a, b| width(a).total_cmp(&width(b)));
        let kind = fattest.map_or(0, |[a, b, c]| kind_at((a + b + c) * (1.0 / 3.0)));
        labelled.extend(face.iter().map(|&(triangle, _)| (triangle, kind)));
    }
    let mut tile = Tile::new(points.iter().map(|point| point.to_f32()).collect());
    merge_convex(&points, &labelled, |outline, kind| tile.add_polygon(outline, kind));
    Ok(tile)
}
