//! The convex hull of some points, built one point at a time with exact predicates.

use crate::{geometry::sides, sort::Sort};
use robust::{Coord3D, orient3d};

/// Counter-clockwise seen from outside. `None` if the points lie in one plane.
pub(super) fn hull(points: &[[f32; 3]]) -> Option<Vec<[u32; 3]>> {
    let at = |index: u32| points[index as usize];
    let mut faces = first_faces(points)?;
    let mut rim = Vec::new();
    for apex in 0..points.len() as u32 {
        rim.clear();
        faces.retain(|face| {
            let is_seen = depth(face.map(at), at(apex)) < 0.0;
            rim.extend(sides(face).filter(|_| is_seen));
            !is_seen
        });
        rim.order();
        let horizon = rim.iter().filter(|&&(from, to)| rim.binary_search(&(to, from)).is_err());
        faces.extend(horizon.map(|&(from, to)| [from, to, apex]));
    }
    Some(faces)
}

/// Positive behind a face, negative in front of it.
fn depth(face: [[f32; 3]; 3], point: [f32; 3]) -> f64 {
    let [a, b, c, d] = [face[0], face[1], face[2], point].map(|[x, y, z]| Coord3D { x, y, z });
    orient3d(a, b, c, d)
}

fn first_faces(points: &[[f32; 3]]) -> Option<Vec<[u32; 3]>> {
    let (at, all) = (|index: u32| points[index as usize], 0..points.len() as u32);
    let b = all.clone().find(|&b| at(b) != at(0))?;
    let mut pairs = all.clone().flat_map(|c| all.clone().map(move |d| (c, d)));
    let (c, d) = pairs.find(|&(c, d)| depth([0, b, c].map(at), at(d)) > 0.0)?;
    Some(vec![[0, b, c], [0, d, b], [b, d, c], [c, d, 0]])
}
