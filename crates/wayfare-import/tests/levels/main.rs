//! Reading 3D levels.

mod crowds;
mod gltf;
mod obj;
mod shared;

use wayfare::bake::Level;

fn corners(level: &Level) -> Vec<[[f32; 3]; 3]> {
    level.triangles().map(|(corners, _)| corners).collect()
}

/// Toward the front, and twice as long as the triangle's area.
fn normal([a, b, c]: [[f32; 3]; 3]) -> [f32; 3] {
    let [u, v] = [b, c].map(|corner| [0, 1, 2].map(|axis| corner[axis] - a[axis]));
    [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3])
}
