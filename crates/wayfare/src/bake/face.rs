//! Triangles for a face with any number of corners.

use super::level::normal;
use crate::{
    geometry::{Vec2, is_convex, sides, triangulate},
    sort::Sort,
};

/// Appends triangles that fill a roughly flat face and keep its winding. It may be concave. One
/// that crosses itself becomes a fan.
///
/// # Panics
///
/// If `face` has an index that is past the end of `vertices`.
pub fn split_face(vertices: &[[f32; 3]], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    match split_concave(vertices, face) {
        Some(pieces) => triangles.extend(pieces),
        None => triangles.extend((2..face.len()).map(|i| [face[0], face[i - 1], face[i]])),
    }
}

fn split_concave(vertices: &[[f32; 3]], face: &[u32]) -> Option<Vec<[u32; 3]>> {
    if face.len() <= 3 {
        return None;
    }
    let at = |index: u32| vertices[index as usize];
    let normals = sides(face).map(|(from, to)| normal([face[0], from, to].map(at)));
    let facing = normals.fold([0.0; 3], |sum, part| [0, 1, 2].map(|axis| sum[axis] + part[axis]));
    let axis = (0..3).max_by(|&a, &b| facing[a].abs().total_cmp(&facing[b].abs()))?;
    let [u, v] = if facing[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|turn| (axis + turn) % 3);
    let flat = |index: u32| Vec2::from([at(index)[u] + 0.0, at(index)[v] + 0.0]);
    if is_convex(&face.iter().map(|&index| flat(index)).collect::<Vec<_>>()) {
        return None;
    }
    // A face with a hole passes twice through the ends of the slit that leads to it.
    let key = |&index: &u32| [flat(index).x, flat(index).y].map(f64::to_bits);
    let mut distinct = face.to_vec();
    distinct.order_stably_by_key(key);
    distinct.dedup_by_key(|index| key(index));
    let place = |index: u32| distinct.partition_point(|other| key(other) < key(&index)) as u32;
    let edges = sides(face).map(|(from, to)| [place(from), place(to)]);
    let edges: Vec<[u32; 2]> = edges.filter(|[from, to]| from != to).collect();
    let points: Vec<Vec2> = distinct.iter().map(|&index| flat(index)).collect();
    let pieces = triangulate(&points, &edges)?.into_iter();
    Some(pieces.map(|(piece, _)| piece.map(|point| distinct[point as usize])).collect())
}
