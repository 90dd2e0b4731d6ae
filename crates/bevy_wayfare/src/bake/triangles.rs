//! A copy of a mesh's triangles, for another thread.

use crate::Fault;
use bevy_mesh::{Mesh, PrimitiveTopology};
use std::fmt::Display;

pub(super) struct Triangles {
    pub vertices: Vec<[f32; 3]>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// Points and lines have none. Bevy's `Mesh::triangles` refuses a mesh without indices, and
    /// silently drops a triangle with a bad one.
    pub fn of(mesh: &Mesh) -> Result<Self, Fault> {
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
        let vertices =
            positions.as_float3().ok_or_else(|| unreadable("its positions are not Float32x3"))?;
        let indices: Vec<u32> = match mesh.try_indices_option().map_err(unreadable)? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        let corners = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => {
                // The highest index of its width starts a new strip.
                let is_short = matches!(mesh.try_indices(), Ok(bevy_mesh::Indices::U16(_)));
                let restart = if is_short { u16::MAX.into() } else { u32::MAX };
                indices.split(|&index| index == restart).flat_map(strip).collect()
            }
            _ => Vec::new(),
        };
        Ok(Self { vertices: vertices.to_vec(), corners })
    }
}

fn strip(indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let triangles = indices.array_windows().enumerate();
    triangles.map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

fn unreadable(cause: impl Display) -> Fault {
    Fault::Unreadable(format!("its mesh cannot be baked: {cause}"))
}
