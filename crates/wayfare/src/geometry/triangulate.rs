//! Constrained Delaunay triangulation of the faces that some outlines enclose.

use super::Vec2;
use spade::{
    ConstrainedDelaunayTriangulation, Point2, Triangulation,
    handles::{FixedFaceHandle, FixedVertexHandle, InnerTag},
};

type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// Fills what lies to the left of `edges` with counter-clockwise triangles, each with the number of
/// its face. The triangles of a face come together. Gives `None` if points repeat or edges cross.
pub(crate) fn triangulate(points: &[Vec2], edges: &[[u32; 2]]) -> Option<Vec<([u32; 3], u32)>> {
    let vertices = points.iter().map(|point| Point2::new(point.x, point.y)).collect();
    let constraints = edges.iter().map(|edge| edge.map(|end| end as usize)).collect();
    let mut crossed = false;
    let mesh = Mesh::try_bulk_load_cdt(vertices, constraints, |_| crossed = true).ok()?;
    if crossed || mesh.num_vertices() != points.len() {
        return None;
    }
    let mut taken = vec![false; mesh.num_all_faces()];
    let (mut triangles, mut waiting) = (Vec::new(), Vec::new());
    for (&edge, face) in edges.iter().zip(0..) {
        waiting.extend(triangle_left_of(&mesh, points, edge));
        while let Some(next) = waiting.pop() {
            if std::mem::replace(&mut taken[next.index()], true) {
                continue;
            }
            let triangle = mesh.face(next);
            triangles.push((triangle.vertices().map(|vertex| vertex.index() as u32), face));
            let open = triangle.adjacent_edges().into_iter().filter(|e| !e.is_constraint_edge());
            waiting.extend(open.filter_map(|e| Some(e.rev().face().as_inner()?.fix())));
        }
    }
    Some(triangles)
}

/// An edge that passes through other points has been split at them, so it is found by direction.
fn triangle_left_of(
    mesh: &Mesh,
    points: &[Vec2],
    [from, to]: [u32; 2],
) -> Option<FixedFaceHandle<InnerTag>> {
    let (start, end) = (points[from as usize], points[to as usize]);
    let mut edges = mesh.vertex(FixedVertexHandle::from_index(from as usize)).out_edges();
    let first = edges.find(|edge| {
        let along = points[edge.to().index()] - start;
        along.cross(end - start) == 0.0 && along.dot(end - start) > 0.0
    })?;
    Some(first.face().as_inner()?.fix())
}
