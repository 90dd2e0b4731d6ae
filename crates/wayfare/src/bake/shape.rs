//! The shapes that a level is made of, and their triangles.

use super::hull::hull;
use crate::{Error, ErrorKind, Result};
use std::{borrow::Cow, f32::consts::TAU};

/// The most points of a convex hull.
const MOST_HULL_POINTS: usize = 4096;

/// Something to walk on or round. Triangles are counter-clockwise seen from their front, and only
/// a front that faces up is walked on.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// Indexed triangles. They may overlap, repeat, and have no area.
    Mesh {
        /// Equal ones need not be welded.
        vertices: &'a [[f32; 3]],
        /// Places in `vertices`.
        triangles: &'a [[u32; 3]],
    },
    /// Triangles by their corners.
    Triangles(&'a [[[f32; 3]; 3]]),
    /// Terrain. Each square is two triangles, which meet on the diagonal from its low corner.
    Heightfield {
        /// Row by row from the origin: a row runs along +X, and rows follow along +Z.
        heights: &'a [f32],
        /// The samples in a row.
        columns: usize,
        /// The distance between samples.
        spacing: f32,
    },
    /// A solid box round the origin.
    Box {
        /// Its whole width, height and depth.
        size: [f32; 3],
    },
    /// A solid upright capsule round the origin.
    Capsule {
        /// Of its shaft and caps.
        radius: f32,
        /// From tip to tip. At twice the radius or less, it is a ball.
        height: f32,
    },
    /// The solid convex hull of up to 4,096 points.
    Hull(&'a [[f32; 3]]),
}

pub(super) struct Mesh<'a> {
    pub(super) vertices: Cow<'a, [[f32; 3]]>,
    pub(super) triangles: Cow<'a, [[u32; 3]]>,
    /// Whether it is one solid or none, if that is known without looking at its triangles.
    pub(super) is_closed: Option<bool>,
}

impl<'a> Shape<'a> {
    pub(super) fn mesh(self) -> Result<Mesh<'a>> {
        match self {
            Self::Mesh { vertices, triangles } => Mesh::any(vertices, triangles.into()),
            Self::Triangles(triangles) => {
                let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
                Mesh::any(triangles.as_flattened(), indices.collect())
            }
            Self::Heightfield { heights, columns, spacing } => {
                heightfield(heights, columns, spacing)
            }
            Self::Box { size } => cuboid(size),
            Self::Capsule { radius, height } => capsule(radius, height),
            Self::Hull(points) => convex(points),
        }
    }
}

impl<'a> Mesh<'a> {
    fn any(vertices: &'a [[f32; 3]], triangles: Cow<'a, [[u32; 3]]>) -> Result<Self> {
        let (count, indices) = (vertices.len(), triangles.as_flattened());
        if let Some(place) = indices.iter().position(|&index| index as usize >= count) {
            let (triangle, index) = (place / 3, indices[place]);
            let why =
                format!("triangle {triangle} uses vertex {index}, but there are only {count}");
            return Err(Error::invalid(why));
        }

        Ok(Self { vertices: vertices.into(), triangles, is_closed: None })
    }

    fn known(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>, is_closed: bool) -> Self {
        Self { vertices: vertices.into(), triangles: triangles.into(), is_closed: Some(is_closed) }
    }
}

fn check_size(what: &str, size: f32) -> Result<()> {
    if size >= 0.0 && size.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} is {size}; it must be finite and not negative")))
}

/// Two triangles for each square of a table of vertices.
fn lattice(columns: usize, rows: usize) -> Vec<[u32; 3]> {
    let (columns, rows) = (columns as u32, rows as u32);
    let corners = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |x| row * columns + x));
    corners.flat_map(|a| [[a, a + columns, a + columns + 1], [a, a + columns + 1, a + 1]]).collect()
}

fn heightfield(heights: &[f32], columns: usize, spacing: f32) -> Result<Mesh<'static>> {
    check_size("a heightfield's spacing", spacing)?;
    let count = heights.len();
    if columns < 2 || count / 2 < columns || !count.is_multiple_of(columns) {
        let why =
            format!("{count} heights do not make two or more whole rows of {columns} (2 or more)");
        return Err(Error::invalid(why));
    }
    if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
        let (row, column, height) = (index / columns, index % columns, heights[index]);
        return Err(Error::invalid(format!(
            "the height at row {row}, column {column} is {height}"
        )));
    }
    let vertex = |(index, &height): (usize, &f32)| {
        [(index % columns) as f32 * spacing, height, (index / columns) as f32 * spacing]
    };
    let vertices = heights.iter().enumerate().map(vertex).collect();
    Ok(Mesh::known(vertices, lattice(columns, count / columns), false))
}

fn cuboid(size: [f32; 3]) -> Result<Mesh<'static>> {
    const FACES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    size.iter().try_for_each(|&side| check_size("a box's size", side))?;
    let corner = |bits: u8| [0, 1, 2].map(|axis| (f32::from(bits >> axis & 1) - 0.5) * size[axis]);
    let triangles = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Ok(Mesh::known((0..8).map(corner).collect(), triangles.collect(), true))
}

fn capsule(radius: f32, height: f32) -> Result<Mesh<'static>> {
    const AROUND: usize = 24;
    const CAP_RINGS: usize = 5;
    check_size("a capsule's radius", radius)?;
    check_size("a capsule's height", height)?;
    // The flat sides touch the true shaft, so no path cuts into it.
    let outer = radius / libm::cosf(TAU / AROUND as f32 / 2.0);
    let half_shaft = (height / 2.0 - radius).max(0.0);
    let cap = (0..CAP_RINGS).map(|ring| {
        let (up, out) = libm::sincosf(TAU / 4.0 * ring as f32 / (CAP_RINGS - 1) as f32);
        (outer * out.max(0.0), half_shaft + radius * up)
    });
    let rings = cap.clone().rev().map(|(out, up)| (out, -up)).chain(cap);
    let ring = |(out, up): (f32, f32)| {
        (0..=AROUND).map(move |step| {
            let (sine, cosine) = libm::sincosf(TAU * (step % AROUND) as f32 / AROUND as f32);
            [out * cosine, up, out * sine]
        })
    };
    Ok(Mesh::known(rings.flat_map(ring).collect(), lattice(AROUND + 1, 2 * CAP_RINGS), true))
}

fn convex(points: &[[f32; 3]]) -> Result<Mesh<'static>> {
    if points.len() > MOST_HULL_POINTS {
        let why = format!("a hull has {} points; the most is {MOST_HULL_POINTS}", points.len());
        return Err(Error::new(ErrorKind::TooLarge, why));
    }
    if let Some(index) = points.iter().position(|point| !point.iter().all(|v| v.is_finite())) {
        return Err(Error::invalid(format!("point {index} of a hull is {:?}", points[index])));
    }
    let flat = || Error::invalid("a hull needs four points that are not in one plane");
    Ok(Mesh::known(points.to_vec(), hull(points).ok_or_else(flat)?, true))
}
