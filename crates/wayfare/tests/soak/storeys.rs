//! Baked navmeshes, beside meshes that are put together afresh and beside brute force.

use crate::{
    bake::yard::{any_piece, assert_alike, bake, yard},
    episode::Subject,
    meshes,
    navmesh::baked::{brute_force, prop, tower},
};
use fastrand::Rng;
use wayfare::{
    bake::{Baker, PieceId, Settings},
    navmesh::{Link, NavMesh, NavQuery, NavSearch},
};

/// A tower whose tiles are streamed in again, or a yard whose pieces change.
pub struct Baked<const IS_YARD: bool> {
    mesh: NavMesh<3>,
    /// The same ground, with nothing on it.
    bare: NavMesh<3>,
    yard: Option<(Baker, Vec<PieceId>)>,
    search: NavSearch<3>,
}

impl<const IS_YARD: bool> Baked<IS_YARD> {
    fn change_ground(&mut self, rng: &mut Rng) -> wayfare::Result<()> {
        let Some((baker, pieces)) = &mut self.yard else {
            let key = rng.choice(self.bare.sector_keys().collect::<Vec<_>>()).unwrap();
            return self.mesh.insert_sector(&self.bare.sector(key).unwrap());
        };
        baker.replace(*rng.choice(&*pieces).unwrap(), any_piece(rng))?;
        let rebaked = baker.job().run()?;
        baker.commit(&mut self.bare, &rebaked)?;
        baker.commit(&mut self.mesh, &rebaked)
    }

    fn furnished(&self, mut bare: NavMesh<3>) -> NavMesh<3> {
        self.mesh.obstacles().for_each(|(_, shape)| _ = bare.add_obstacle(shape.clone()).unwrap());
        self.mesh.links().for_each(|(_, link, _)| _ = bare.add_link(link).unwrap());
        bare
    }
}

impl<const IS_YARD: bool> Subject<3> for Baked<IS_YARD> {
    type Map = NavMesh<3>;

    fn new(rng: &mut Rng) -> Self {
        let drop_height = [0.0, 4.0][rng.usize(..2)];
        let mut yard = IS_YARD.then(|| {
            let mut baker = yard(Settings { drop_height, ..Settings::default() });
            let pieces = (0..8).map(|_| baker.add(any_piece(rng)).unwrap()).collect();
            (baker, pieces)
        });
        let bare = yard.as_mut().map_or_else(|| tower(drop_height), |(baker, _)| bake(baker));
        Self { mesh: bare.clone(), bare, yard, search: NavSearch::new() }
    }

    fn map(&self) -> &NavMesh<3> {
        &self.mesh
    }

    fn map_mut(&mut self) -> &mut NavMesh<3> {
        &mut self.mesh
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (shape, ends) = (prop(&self.bare, rng), [(); 2].map(|()| self.any_point(rng)));
        let obstacle = self.mesh.obstacles().nth(rng.usize(..12)).map(|entry| entry.0);
        let link = self.mesh.links().next().map(|entry| entry.0);
        match (rng.u8(..20), obstacle, link) {
            (0 | 1, ..) => self.change_ground(rng),
            (2, _, None) => self.mesh.add_link(Link::new(ends[0], ends[1])).map(drop),
            (2..5, _, Some(id)) => self.mesh.remove_link(id),
            (_, None, _) => self.mesh.add_obstacle(shape).map(drop),
            (..10, Some(id), _) => self.mesh.remove_obstacle(id),
            (_, Some(id), _) => self.mesh.move_obstacle(id, shape),
        }
        .unwrap();
        self.mesh.validate().unwrap();
    }

    fn query(&mut self, rng: &mut Rng) -> u32 {
        let query = NavQuery { size: rng.usize(..self.mesh.sizes().len()), ..NavQuery::default() };
        let mut surface = self.mesh.surface_for(&query).unwrap();
        if surface.links().len() == 0 && rng.u8(..4) == 0 {
            let ends = [(); 2].map(|()| surface.random_point(rng.u64(..)).unwrap());
            let [from, to] = ends.map(|end| end.point());
            let found = self.search.distance(&self.mesh, from, to, &query).unwrap().min(1e9);
            let expected = brute_force(&surface, ends).min(1e9);
            assert!((found - expected).abs() < 1e-3, "{ends:?}: {found} is not {expected}");
        }
        let mut fresh = self.furnished(self.bare.clone());
        match rng.u8(..8) {
            0 => fresh.refresh(),
            1 => self.mesh.refresh(),
            _ => {}
        }
        meshes::check_against(rng, [&self.mesh, &fresh], &mut self.search, &query)
    }

    fn reindex(&mut self, _: &mut Rng, earlier: Option<&NavMesh<3>>) {
        meshes::reindex(&mut self.mesh, earlier);
    }

    fn audit(&mut self) {
        if let Some(fresh) = self.yard.as_mut().map(|(baker, _)| bake(baker)) {
            assert_alike(&self.mesh, &self.furnished(fresh));
        }
    }

    fn any_point(&mut self, rng: &mut Rng) -> [f32; 3] {
        let [x, y, z] = self.bare.surface().random_point(rng.u64(..)).unwrap().point();
        [x, y + if rng.u8(..8) == 0 { 2.0 * rng.f32() } else { 0.0 }, z]
    }

    fn is_in_wall(&self, at: [f32; 3], radius: f32) -> bool {
        meshes::is_in_wall(&self.mesh, at, radius)
    }

    fn has_way(&self, from: [f32; 3], to: [f32; 3], radius: f32) -> bool {
        meshes::has_way(&self.mesh, from, to, radius)
    }
}
