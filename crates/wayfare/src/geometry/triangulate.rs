//! Constrained Delaunay triangulation of the faces that some outlines enclose.

use super::Vec2;
use crate::sort::Sort;
use spade::{
    ConstrainedDelaunayTriangulation, HasPosition, HierarchyHintGenerator, HintGenerator, Point2,
    Triangulation,
    handles::{FixedFaceHandle, FixedVertexHandle, InnerTag},
};

/// Loading in bulk is faster, but on a long, thin input its time grows with the square of the points.
const MOST_IN_BULK: usize = 16_384;

type Mesh<Hint> = ConstrainedDelaunayTriangulation<Vertex, (), (), (), Hint>;

#[derive(Clone, Copy)]
struct Vertex {
    at: Vec2,
    index: u32,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x, self.at.y)
    }
}

/// Fills what lies to the left of `edges` with counter-clockwise triangles, each with the number of
/// its face. The triangles of a face come together. Gives `None` if points repeat or edges cross.
pub(crate) fn triangulate(points: &[Vec2], edges: &[[u32; 2]]) -> Option<Vec<([u32; 3], u32)>> {
    let vertices: Vec<Vertex> =
        points.iter().zip(0..).map(|(&at, index)| Vertex { at, index }).collect();
    if points.len() > MOST_IN_BULK {
        return triangulate_one_by_one(vertices, edges);
    }
    let constraints = edges.iter().map(|edge| edge.map(|end| end as usize)).collect();
    let mut crossed = false;
    let mesh = ConstrainedDelaunayTriangulation::<Vertex>::try_bulk_load_cdt(
        vertices,
        constraints,
        |_| crossed = true,
    )
    .ok()?;
    let handle = |index: u32| FixedVertexHandle::from_index(index as usize);
    (!crossed && mesh.num_vertices() == points.len()).then(|| fill(&mesh, edges, handle))
}

/// Adds points in rounds of rising density, each of which is a scattered sample in the given order.
fn triangulate_one_by_one(
    mut vertices: Vec<Vertex>,
    edges: &[[u32; 2]],
) -> Option<Vec<([u32; 3], u32)>> {
    let mut mesh = Mesh::<HierarchyHintGenerator<f64>>::new();
    let mut handles = vec![FixedVertexHandle::from_index(0); vertices.len()];
    vertices.order_stably_by_key(|vertex| vertex.index.wrapping_mul(0x9E37_79B9).checked_ilog2());
    for &vertex in &vertices {
        handles[vertex.index as usize] = mesh.insert(vertex).ok()?;
    }
    let handle = |index: u32| handles[index as usize];
    let mut add =
        |&[from, to]: &[u32; 2]| !mesh.try_add_constraint(handle(from), handle(to)).is_empty();
    (edges.iter().all(&mut add) && mesh.num_vertices() == vertices.len())
        .then(|| fill(&mesh, edges, handle))
}

fn fill<Hint: HintGenerator<f64>>(
    mesh: &Mesh<Hint>,
    edges: &[[u32; 2]],
    handle: impl Fn(u32) -> FixedVertexHandle,
) -> Vec<([u32; 3], u32)> {
    let mut taken = vec![false; mesh.num_all_faces()];
    let (mut triangles, mut waiting) = (Vec::new(), Vec::new());
    for (&edge, face) in edges.iter().zip(0..) {
        waiting.extend(triangle_left_of(mesh, edge.map(&handle)));
        while let Some(next) = waiting.pop() {
            if std::mem::replace(&mut taken[next.index()], true) {
                continue;
            }
            let triangle = mesh.face(next);
            triangles.push((triangle.vertices().map(|vertex| vertex.data().index), face));
            let open = triangle.adjacent_edges().into_iter().filter(|e| !e.is_constraint_edge());
            waiting.extend(open.filter_map(|e| Some(e.rev().face().as_inner()?.fix())));
        }
    }
    triangles
}

/// An edge that passes through other points has been split at them, so it is found by direction.
fn triangle_left_of<Hint: HintGenerator<f64>>(
    mesh: &Mesh<Hint>,
    ends: [FixedVertexHandle; 2],
) -> Option<FixedFaceHandle<InnerTag>> {
    let [start, end] = ends.map(|end| mesh.vertex(end).data().at);
    let first = mesh.vertex(ends[0]).out_edges().find(|edge| {
        let along = edge.to().data().at - start;
        along.cross(end - start) == 0.0 && along.dot(end - start) > 0.0
    })?;
    Some(first.face().as_inner()?.fix())
}
