//! Sectors stream in and out in any order.

use crate::shapes::*;
use fastrand::Rng;
use wayfare::{
    Footprint, Status,
    navmesh::*,
    save::{self, Map},
};

/// A square of ground 10 wide.
pub fn square(key: [i32; 2]) -> Sector<2> {
    let [x, y] = key.map(|step| [step, step + 1].map(|step| step as f32 * 10.0));
    Sector { key, tiles: vec![loose_tile(&[rectangle(x, y)])] }
}

pub fn floor(side: i32, radius: f32) -> NavMesh<2> {
    let sectors: Vec<_> =
        (0..side * side).map(|index| square([index % side, index / side])).collect();
    NavMesh::from_sectors(&[AgentSize::with_radius(radius)], &sectors).unwrap()
}

/// Strips at random places with gaps between, so that neighbours share few vertices. It is sheared.
fn strips(key: [i32; 2], shear: f32, rng: &mut Rng) -> Sector<2> {
    let (mut cuts, is_upright) =
        ([0.0, 10.0, rng.f32() * 10.0, rng.f32() * 10.0, rng.f32() * 10.0], rng.bool());
    cuts.sort_by(f32::total_cmp);
    let place = |[u, v]: Point| {
        let [x, y] = if is_upright { [u, v] } else { [v, u] };
        [x + key[0] as f32 * 10.0 + (y + key[1] as f32 * 10.0) * shear, y + key[1] as f32 * 10.0]
    };
    let kept = cuts.windows(2).filter(|cut| cut[1] - cut[0] > 0.01 && rng.u8(..5) > 0);
    let polygons: Vec<Vec<Point>> = kept
        .map(|cut| rectangle([cut[0], cut[1]], [0.0, 10.0]).into_iter().map(place).collect())
        .collect();
    let mut tile = loose_tile(&polygons);
    tile.links.extend(
        rng.bool()
            .then(|| Link { one_way: true, ..Link::new(place([5.0; 2]), place([14.0, 6.0])) }),
    );
    Sector { key, tiles: vec![tile] }
}

#[test]
fn any_order_of_sectors_gives_the_paths_of_a_fresh_mesh() {
    let sizes = [AgentSize::with_radius(0.3)];
    for seed in seeds(20) {
        let (mut rng, shear) = (Rng::with_seed(seed), [0.0, 0.37][seed as usize % 2]);
        let (mut mesh, mut sectors) =
            (NavMesh::from_sectors(&sizes, &[]).unwrap(), Vec::<Sector<2>>::new());
        let discs: Vec<_> =
            (0..8).map(|_| Footprint::circle([(); 2].map(|()| rng.f32() * 30.0), 1.5)).collect();
        discs.iter().for_each(|disc| _ = mesh.add_obstacle(disc.clone()).unwrap());
        for step in 0..40 {
            let key = [rng.i32(0..3), rng.i32(0..3)];
            sectors.retain(|sector| sector.key != key);
            match rng.u8(..10) {
                0..2 => _ = mesh.remove_sector(key),
                choice => {
                    sectors.push(strips(key, shear, &mut rng));
                    mesh.insert_sector(&sectors[sectors.len() - 1]).unwrap();
                    (choice == 2).then(|| mesh.refresh());
                }
            }
            mesh.validate().unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
            let mut fresh = NavMesh::from_sectors(&sizes, &sectors).unwrap();
            discs.iter().for_each(|disc| _ = fresh.add_obstacle(disc.clone()).unwrap());
            assert_eq!(
                mesh.surface().island_count(),
                fresh.surface().island_count(),
                "seed {seed}, step {step}"
            );
            assert_same_costs(&mesh, &fresh, 5, &format!("seed {seed}, step {step}"));
        }
    }
}

#[test]
fn replacing_a_sector_again_and_again_adds_nothing_to_its_neighbours() {
    let (mut mesh, mut rng) = (floor(3, 0.0), Rng::with_seed(1));
    let vertices = |mesh: &NavMesh<2>| {
        mesh.surface().polygons().flat_map(|p| p.vertices().collect::<Vec<_>>()).count()
    };
    let original = vertices(&mesh);
    (0..300).for_each(|_| mesh.insert_sector(&strips([1, 1], 0.0, &mut rng)).unwrap());
    mesh.insert_sector(&square([1, 1])).unwrap();
    assert_eq!(vertices(&mesh), original);
    assert_eq!(mesh.find_path([1.0, 12.0], [29.0, 17.0]).unwrap().points.len(), 2);
}

#[test]
fn a_sector_goes_through_bytes_with_its_walls_and_links() {
    let (mut mesh, mut sector) = (floor(2, 0.0), square([1, 0]));
    sector.tiles[0].add_wall(0, 3);
    sector.tiles[0].links.push(Link { tag: 9, ..Link::new([15.0, 5.0], [15.0, 15.0]) });
    mesh.insert_sector(&sector).unwrap();
    let bytes = save::to_bytes(&mesh.sector([1, 0]).unwrap(), "");
    assert!(
        mesh.remove_sector([1, 0]) && !mesh.remove_sector([1, 0]) && mesh.sector([1, 0]).is_none()
    );
    assert_eq!(mesh.find_path([5.0, 5.0], [15.0, 5.0]).unwrap().status, Status::Partial);
    let Map::Sector2(loaded) = save::from_bytes(&bytes).unwrap().map else {
        panic!("not a sector")
    };
    assert_eq!(*loaded, sector);
    mesh.insert_sector(&loaded).unwrap();
    mesh.insert_sector(&square([0, 0])).unwrap();
    assert_eq!(
        mesh.find_path([9.0, 5.0], [11.0, 5.0]).unwrap().points,
        [[9.0, 5.0], [10.0, 10.0], [11.0, 5.0]]
    );
    assert!(mesh.surface().links().map(|link| link.tag).eq([9]));
}

#[test]
fn a_faulty_sector_is_refused_and_changes_nothing() {
    let mut mesh = floor(2, 0.0);
    let (version, mut concave) = (mesh.version(), square([0, 0]));
    concave.tiles[0].vertices[2] = [2.0, 2.0];
    let faulty = [
        (concave, "polygon 0 of sector [0, 0] is not convex"),
        (
            Sector { key: [7, 7], ..square([0, 0]) },
            "polygon 0 of sector [7, 7] overlaps the ground of another sector",
        ),
        (
            Sector { key: [0, 0], tiles: vec![] },
            "sector [0, 0] has 0 tiles, but the navmesh has 1 sizes of agent",
        ),
    ];
    for (sector, message) in faulty {
        assert_eq!(mesh.insert_sector(&sector).unwrap_err().to_string(), message);
    }
    assert_eq!((mesh.version(), mesh.sector_keys().len()), (version, 4));
}
