//! A navmesh as a model.

use wayfare::navmesh::Polygon;

use super::MeshMap;
use crate::obj::{Obj, is_sliver, lift};

impl<const D: usize> MeshMap<D> {
    pub(super) fn add_to(&self, obj: &mut Obj) {
        let mut polygons: Vec<_> = self.surface().polygons().collect();
        polygons.sort_by_key(Polygon::kind);
        for polygon in polygons {
            obj.group(&format!("terrain {}", self.name(polygon.kind())));
            let (outline, triangles): (Vec<_>, _) =
                (polygon.vertices().collect(), polygon.triangles());
            let is_fan = triangles.iter().all(|triangle| triangle[0] == outline[0]);
            if is_fan && is_flat(&outline) {
                obj.floor(&outline);
            } else {
                let solid = triangles.iter().filter(|triangle| !is_sliver(triangle.map(lift)));
                solid.for_each(|triangle| obj.floor(triangle));
            }
        }
        for link in self.surface().links() {
            obj.group("links");
            obj.line(&[link.from[0], link.to[0]]);
            if (link.from[0], link.to[0]) != (link.from[1], link.to[1]) {
                obj.line(&[link.from[1], link.to[1]]);
            }
        }
    }
}

/// Whether a convex outline lies in one plane, so that it makes no odds how a reader cuts it up.
fn is_flat<const D: usize>(outline: &[[f32; D]]) -> bool {
    const TOLERANCE: f64 = 1e-3;
    let first = lift(outline[0]).map(f64::from);
    let offset = |&point| [0, 1, 2].map(|axis| f64::from(lift(point)[axis]) - first[axis]);
    let offsets: Vec<[f64; 3]> = outline.iter().map(offset).collect();
    let normal = [(1, 2), (2, 0), (0, 1)]
        .map(|(u, v)| offsets.array_windows().map(|[a, b]| a[u] * b[v] - a[v] * b[u]).sum::<f64>());
    let along = |point: &[f64; 3]| (0..3).map(|axis| point[axis] * normal[axis]).sum::<f64>();
    offsets.iter().all(|point| along(point).abs() <= TOLERANCE * along(&normal).sqrt())
}

#[cfg(test)]
mod tests {
    use super::is_flat;

    #[test]
    fn a_slope_is_flat_but_a_fold_is_not() {
        let quad = |y| [[60.0, 0.0, 30.0], [62.0, 1.0, 30.0], [64.0, y, 30.0], [60.0, 5.0, 28.0]];
        assert!(is_flat(&quad(2.0)));
        assert!(!is_flat(&quad(2.05)));
    }
}
