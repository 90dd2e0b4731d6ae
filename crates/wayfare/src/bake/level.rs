//! The geometry that a navmesh is baked from.

use super::{Shape, Transform, solids};
use crate::{Error, ErrorKind, Kind, Result};
use std::ops::Range;

/// No coordinate may be larger. Here, neighbouring `f32` values are an eighth apart.
const FARTHEST: f32 = 2e6;
const MOST_TRIANGLES: usize = 1 << 27;

/// What a triangle is to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Walked on, as this kind of terrain, wherever it is level enough.
    Ground(Kind),
    /// Never stood on or stepped over, however low and level: water, say, or a flower bed.
    Obstacle,
}

/// An upright prism that gives a kind to the floors inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// Its corners as `[x, z]`, in either winding.
    pub outline: Vec<[f32; 2]>,
    /// The height of the lowest floor that it marks.
    pub bottom: f32,
    /// The height of the highest.
    pub top: f32,
    /// It replaces the triangles' own kind, and that of volumes added earlier.
    pub kind: Kind,
}

/// Triangles and volumes, to be baked with [`Level::bake`].
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(super) vertices: Vec<[f32; 3]>,
    corners: Vec<[u32; 3]>,
    surfaces: Vec<Surface>,
    seals: Vec<f32>,
    /// The triangles of each shape.
    shapes: Vec<Range<usize>>,
    /// The area of floor that seems to be wound the wrong way.
    pub(super) flipped_area: f64,
    pub(super) volumes: Vec<Volume>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Triangle {
    pub(super) corners: [[f32; 3]; 3],
    pub(super) surface: Surface,
    /// See [`solids::Solids::seals`].
    pub(super) seal: f32,
}

/// Toward a triangle's front, and twice as long as its area.
#[inline(always)]
pub(super) fn normal([a, b, c]: [[f32; 3]; 3]) -> [f32; 3] {
    let (u, v) = ([b[0] - a[0], b[1] - a[1], b[2] - a[2]], [c[0] - a[0], c[1] - a[1], c[2] - a[2]]);
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

pub(super) fn is_in_range(coordinates: &[f32]) -> bool {
    coordinates.iter().all(|value| value.abs() <= FARTHEST)
}

impl Level {
    /// A level with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a shape as plain ground. Gives the surfaces of its triangles, in order, for changing.
    ///
    /// Triangles of one shape that close round a volume are a solid, even with no underside, and no
    /// navmesh is baked inside it.
    ///
    /// On an error, which names the triangle at fault, the level stays as it was.
    ///
    /// ```
    /// # use wayfare::bake::{Level, Shape, Surface, Transform};
    /// # let mut level = Level::new();
    /// let pond = Shape::Box { size: [6.0, 0.1, 4.0] };
    /// level.add(pond, Transform::turning(30.0))?.fill(Surface::Obstacle);
    /// # Ok::<(), wayfare::Error>(())
    /// ```
    pub fn add(&mut self, shape: Shape, transform: Transform) -> Result<&mut [Surface]> {
        let mesh = shape.mesh()?;
        let (base, first) = (self.vertices.len(), self.corners.len());
        self.check_room(mesh.triangles.len(), mesh.vertices.len())?;
        self.vertices.extend(mesh.vertices.iter().map(|&vertex| transform.apply(vertex)));
        let placed = &self.vertices[base..];
        let is_bad = |&index: &u32| !is_in_range(&placed[index as usize]);
        if !is_in_range(placed.as_flattened())
            && let Some(place) = mesh.triangles.as_flattened().iter().position(is_bad)
        {
            let corner = placed[mesh.triangles.as_flattened()[place] as usize];
            self.vertices.truncate(base);
            return Err(Error::invalid(format!(
                "triangle {} has a corner at {corner:?}; coordinates must be within ±{FARTHEST}",
                place / 3
            )));
        }
        let (base, [second, third]) =
            (base as u32, if transform.mirrors() { [2, 1] } else { [1, 2] });
        let corners = |ids: &[u32; 3]| [base + ids[0], base + ids[second], base + ids[third]];
        self.corners.extend(mesh.triangles.iter().map(corners));
        if let Some(is_closed) = mesh.is_closed {
            let lowest = || placed.iter().fold(f32::MAX, |lowest, vertex| lowest.min(vertex[1]));
            let seal = if is_closed { lowest() } else { solids::OPEN };
            self.seals.resize(self.corners.len(), seal);
        } else {
            let solids = solids::find(placed, &mesh.triangles);
            self.seals.extend(solids.seals);
            self.flipped_area += solids.flipped_area;
        }
        self.surfaces.resize(self.corners.len(), Surface::Ground(0));
        self.shapes.push(first..self.corners.len());
        Ok(&mut self.surfaces[first..])
    }

    /// Marks the floors in a volume with its kind.
    pub fn add_volume(&mut self, volume: Volume) -> Result<()> {
        let Volume { outline, bottom, top, .. } = &volume;
        if outline.len() < 3 || !is_in_range(outline.as_flattened()) {
            let why =
                format!("a volume needs 3 or more corners, with coordinates within ±{FARTHEST}");
            return Err(Error::invalid(why));
        }
        if bottom.partial_cmp(top).is_none_or(|order| order.is_gt()) {
            return Err(Error::invalid(format!(
                "a volume's bottom, {bottom}, must not be above its top, {top}"
            )));
        }
        self.volumes.push(volume);
        Ok(())
    }

    /// Every triangle where it has been placed, with its surface.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = ([[f32; 3]; 3], Surface)> + Clone {
        (0..self.len()).map(|index| (self.corners(index), self.surfaces[index as usize]))
    }

    /// For each shape that was added, where its triangles lie among [`triangles`](Self::triangles).
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.shapes.iter().cloned()
    }

    /// Adds all of another level.
    pub(super) fn append(&mut self, other: &Self) -> Result<()> {
        self.check_room(other.corners.len(), other.vertices.len())?;
        let (base, first) = (self.vertices.len() as u32, self.corners.len());
        self.vertices.extend(&other.vertices);
        self.corners.extend(other.corners.iter().map(|corners| corners.map(|id| base + id)));
        self.surfaces.extend(&other.surfaces);
        self.seals.extend(&other.seals);
        self.shapes.extend(other.shapes().map(|shape| first + shape.start..first + shape.end));
        self.flipped_area += other.flipped_area;
        self.volumes.extend_from_slice(&other.volumes);
        Ok(())
    }

    /// Adds one triangle of another level.
    pub(super) fn push(&mut self, Triangle { corners, surface, seal }: Triangle) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.corners.push([first, first + 1, first + 2]);
        self.surfaces.push(surface);
        self.seals.push(seal);
    }

    fn check_room(&self, triangles: usize, vertices: usize) -> Result<()> {
        if self.corners.len() + triangles > MOST_TRIANGLES
            || self.vertices.len() + vertices > 3 * MOST_TRIANGLES
        {
            let why = format!(
                "a level holds at most {MOST_TRIANGLES} triangles, and three times as many vertices"
            );
            return Err(Error::new(ErrorKind::TooLarge, why));
        }
        Ok(())
    }

    pub(super) fn len(&self) -> u32 {
        self.corners.len() as u32
    }

    #[inline(always)]
    pub(super) fn corners(&self, index: u32) -> [[f32; 3]; 3] {
        let [a, b, c] = self.corners[index as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    #[inline(always)]
    pub(super) fn triangle(&self, index: u32) -> Triangle {
        Triangle {
            corners: self.corners(index),
            surface: self.surfaces[index as usize],
            seal: self.seals[index as usize],
        }
    }
}
