//! A Detour mesh from 2D polygons.

use crate::{Detour, sys};
use std::{cmp::Reverse, collections::BTreeMap};

const MOST_VERTICES: usize = 6;
const NONE: u16 = u16::MAX;

type Point = [u16; 2];

impl Detour {
    /// From counter-clockwise convex polygons, with `[x, y]` as `[x, 0, y]`. They are first merged as
    /// Recast would, since Detour is much faster on fewer.
    pub fn flat(vertices: &[[f32; 2]], polygons: &[Vec<u32>]) -> Self {
        let least = |axis: usize| vertices.iter().map(|v| v[axis]).fold(f32::MAX, f32::min);
        let origin = [least(0), least(1)];
        let extent =
            vertices.iter().flat_map(|v| [v[0] - origin[0], v[1] - origin[1]]).fold(0.0, f32::max);
        let cell = (extent / 65_000.0).log2().ceil().exp2();
        let quantised =
            |v: &[f32; 2]| [0, 1].map(|axis| ((v[axis] - origin[axis]) / cell).round() as u16);
        let points: Vec<Point> = vertices.iter().map(quantised).collect();
        let mut polygons = merged(&points, polygons.to_vec());
        polygons.iter_mut().for_each(|polygon| polygon.reverse());
        let (table, flags, areas) =
            (table(&polygons), vec![1; polygons.len()], vec![0; polygons.len()]);
        let spatial: Vec<[u16; 3]> = points.iter().map(|&[x, z]| [x, 0, z]).collect();
        let mut params = sys::dtNavMeshCreateParams {
            verts: spatial.as_ptr().cast(),
            vertCount: spatial.len() as i32,
            polys: table.as_ptr().cast(),
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            polyCount: polygons.len() as i32,
            nvp: MOST_VERTICES as i32,
            bmin: [origin[0], 0.0, origin[1]],
            bmax: [origin[0] + extent, 1.0, origin[1] + extent],
            cs: cell,
            ch: cell,
            buildBvTree: true,
            // SAFETY: the rest are numbers and optional pointers.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: the arrays above have the lengths given.
        unsafe { Self::new(&mut params) }
    }
}

fn sides(polygon: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

fn owners(polygons: &[Vec<u32>]) -> BTreeMap<(u32, u32), usize> {
    let numbered = polygons.iter().enumerate();
    numbered.flat_map(|(index, polygon)| sides(polygon).map(move |side| (side, index))).collect()
}

/// Each polygon's vertices, then its neighbours.
fn table(polygons: &[Vec<u32>]) -> Vec<[[u16; MOST_VERTICES]; 2]> {
    let owners = owners(polygons);
    let row = |polygon: &Vec<u32>| {
        let mut row = [[NONE; MOST_VERTICES]; 2];
        for (index, (from, to)) in sides(polygon).enumerate() {
            row[0][index] = from as u16;
            row[1][index] = owners.get(&(to, from)).map_or(NONE, |&other| other as u16);
        }
        row
    };
    polygons.iter().map(row).collect()
}

/// Removes the longest edges first, as long as the result is convex and small enough.
fn merged(points: &[Point], mut polygons: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    let offset = |from: u32, to: u32| {
        [0, 1].map(|axis| {
            i64::from(points[to as usize][axis]) - i64::from(points[from as usize][axis])
        })
    };
    let mut owners = owners(&polygons);
    let mut edges: Vec<(u32, u32)> = owners.keys().copied().filter(|(a, b)| a < b).collect();
    edges.sort_by_key(|&(a, b)| Reverse(offset(a, b).map(|d| d * d).iter().sum::<i64>()));
    for (a, b) in edges {
        let (Some(&one), Some(&other)) = (owners.get(&(a, b)), owners.get(&(b, a))) else {
            continue;
        };
        let from = |polygon: usize, first: u32| {
            let ring = &polygons[polygon];
            ring.iter().copied().cycle().skip_while(move |&v| v != first).take(ring.len() - 1)
        };
        let joined: Vec<u32> = from(one, b).chain(from(other, a)).collect();
        let turns_left = |(p, q): (u32, u32)| {
            joined
                .iter()
                .all(|&r| offset(p, q)[0] * offset(p, r)[1] >= offset(p, q)[1] * offset(p, r)[0])
        };
        if joined.len() <= MOST_VERTICES && sides(&joined).all(turns_left) {
            owners.extend(sides(&joined).map(|side| (side, one)));
            (polygons[one], polygons[other]) = (joined, Vec::new());
        }
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}
