//! Baked levels and ready-made meshes, from two points to a list of corners.

use crate::{Run, build_seconds, megabytes};
use bake::{AGENT, LEVELS, Soup, connected_pairs};
use detour::Detour;
use harness::{data, geometric_mean, seconds};
use std::hint::black_box;
use wayfare::{
    Status,
    bake::Agent,
    navmesh::{NavMesh, NavQuery, NavSearch},
};
use wayfare_import::{meshes, queries};

const READY_MADE: [(&str, &str, &str); 2] = [
    ("scene_mp_2p_01", "v3/scene_mp_2p_01.mesh", "v3/scene_mp_2p_01.mesh.scen"),
    ("aurora", "v2/aurora.mesh", "v2/aurora.queries"),
];

impl Run {
    pub fn meshes(&mut self) {
        let mut ratios = Vec::new();
        let soups = LEVELS[..5].iter().map(|&level| (Soup::load(level), AGENT.radius));
        // Recast's cell is a third of the radius, and it cannot number the cells of a finer one here.
        for (soup, radius) in soups.chain([(tiled(Soup::load(LEVELS[1])), 0.9)]) {
            if self.wants(soup.name) {
                let Agent { height, step, slope, .. } = AGENT;
                let agent = recast::Agent { radius, height, step, slope };
                let recast = recast::Recast::bake(&soup.vertices, &soup.triangles, agent);
                let mesh = soup.level().bake(Agent { radius, ..AGENT }).unwrap();
                ratios.push(self.mesh(
                    soup.name,
                    mesh,
                    recast.detour(),
                    connected_pairs(&recast, 2000),
                ));
            }
        }
        for (name, file, rows) in READY_MADE {
            if self.wants(name) {
                let tile = meshes::mesh::read(&data(&format!("meshes/{file}"))).unwrap();
                let outlines = tile.polygons().map(|(outline, ..)| outline.to_vec());
                let walkable: Vec<_> =
                    outlines.filter(|outline| outline[0] != outline[1]).collect();
                let mut detour = Detour::flat(&tile.vertices, &walkable);
                detour.extents = [0.1; 3];
                let rows = queries::read(&data(&format!("meshes/{rows}")), 2).unwrap().rows;
                let ends = rows
                    .into_iter()
                    .map(|row| row.ends.unwrap().map(|end| [end[0] as f32, end[1] as f32]));
                ratios.push(self.mesh(
                    name,
                    NavMesh::from_tile(&tile).unwrap(),
                    detour,
                    ends.collect(),
                ));
            }
        }
        self.targets.at_least("geometric mean", geometric_mean(&ratios), 3.0);
        self.targets.at_least("least", ratios.into_iter().fold(f64::MAX, f64::min), 1.0);
    }

    fn mesh<const D: usize>(
        &mut self,
        name: &str,
        mut mesh: NavMesh<D>,
        mut detour: Detour,
        mut pairs: Vec<[[f32; D]; 2]>,
    ) -> f64 {
        // Detour's paths have no points between their corners either.
        let query = NavQuery { height_tolerance: f32::INFINITY, ..NavQuery::default() };
        let mut search = NavSearch::new();
        pairs.retain(|&[from, to]| {
            search
                .find_path(&mesh, from, to, &query)
                .is_ok_and(|path| path.status == Status::Complete)
        });
        let mut time = |mesh: &NavMesh<D>| {
            let mut costs = Vec::new();
            let mut find =
                |&[from, to]: &[_; 2]| search.find_path(mesh, from, to, &query).unwrap().cost;
            (seconds(3, || costs = pairs.iter().map(&mut find).collect()), costs)
        };
        let (plain, expected) = time(&mesh);
        let build = build_seconds(|| mesh.precompute());
        let (ours, costs) = time(&mesh);
        assert!(
            costs
                .iter()
                .zip(expected)
                .all(|(cost, expected)| (cost - expected).abs() <= 1e-6 * cost)
        );
        let spatial =
            |point: [f32; D]| [point[0], if D == 3 { point[1] } else { 0.0 }, point[D - 1]];
        let mut find =
            |ends: &[_; 2]| _ = black_box(detour.find_path(spatial(ends[0]), spatial(ends[1])));
        let theirs =
            if self.has_peer { seconds(2, || pairs.iter().for_each(&mut find)) } else { plain };
        let (size, polygons) = (megabytes(mesh.index()), mesh.surface().polygons().len());
        println!(
            "{name:<16}{:7.2} µs, {:6.1}x; {:4.1}x no index; {polygons} polygons; built in {build:.2} s, {size:.1} MB",
            1e6 * ours / pairs.len() as f64,
            theirs / ours,
            plain / ours,
        );
        if build > if polygons <= 2000 { 1.0 } else { 10.0 } || size > 64.0 {
            self.targets.at_most("its build, s", build, if polygons <= 2000 { 1.0 } else { 10.0 });
            self.targets.at_most("its index, MB", size, 64.0);
        }
        theirs / ours
    }
}

/// Eight by eight copies of a level, on one ground at the height of most of its own.
fn tiled(soup: Soup) -> Soup {
    let along = |axis: usize| {
        let mut values: Vec<f32> = soup.vertices.iter().map(|vertex| vertex[axis]).collect();
        values.sort_by(f32::total_cmp);
        [values[0], values[values.len() / 4], values[values.len() - 1]]
    };
    let [[left, _, right], [_, floor, _], [near, _, far]] = [0, 1, 2].map(along);
    let (width, depth) = (right - left, far - near);
    let mut vertices: Vec<[f32; 3]> = [[0.0, 0.0], [0.0, 8.0], [8.0, 8.0], [8.0, 0.0]]
        .map(|[x, z]| [left + x * width, floor, near + z * depth])
        .into();
    let mut triangles = vec![[0, 1, 2], [0, 2, 3]];
    for copy in 0..64_u8 {
        let (first, [dx, dz]) = (vertices.len() as u32, [copy % 8, copy / 8].map(f32::from));
        vertices.extend(soup.vertices.iter().map(|&[x, y, z]| [x + dx * width, y, z + dz * depth]));
        triangles.extend(soup.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    Soup { name: "tiled nav_test", vertices, triangles }
}
