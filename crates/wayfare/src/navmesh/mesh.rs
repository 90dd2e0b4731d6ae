//! The navmesh itself.

use super::{
    AgentSize, Layer, Link, NavPath, NavQuery, NavSearch, Surface, Tile,
    assemble::{Source, assemble},
    links::stored,
    locate::Snap,
    search::snap_for,
    walkable::Walkable,
};
use crate::{
    Error, Filter, Kind, Result, batch, fingerprint::Fingerprint,
    geometry::coordinates::checked_size, terrain::Terrain,
};
use rayon::prelude::*;
use std::sync::Arc;

/// Walkable polygons in `D` dimensions, 2 or 3, for one or more sizes of agent. In 3D, Y is up.
///
/// A clone shares the polygons, so it is a cheap snapshot.
///
/// ```
/// # use wayfare::navmesh::{Level, NavMesh};
/// let level = Level {
///     walkable: vec![vec![[0.0, 0.0], [40.0, 0.0], [40.0, 40.0], [0.0, 40.0]]],
///     obstacles: vec![vec![[18.0, 10.0], [22.0, 10.0], [22.0, 22.0], [18.0, 22.0]]],
///     ..Level::default()
/// };
/// let mesh = NavMesh::from_level(&level, &[0.0])?;
/// let path = mesh.find_path([5.0, 20.0], [35.0, 20.0])?;
/// assert_eq!(path.points, [[5.0, 20.0], [18.0, 22.0], [22.0, 22.0], [35.0, 20.0]]);
/// # Ok::<(), wayfare::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NavMesh<const D: usize> {
    pub(super) walkables: Vec<Arc<Walkable>>,
    pub(super) terrain: Box<Terrain>,
    pub(super) fingerprint: Fingerprint,
}

impl<const D: usize> NavMesh<D> {
    /// A mesh for agents of radius 0 on ready-made polygons.
    pub fn from_tile(tile: &Tile<D>) -> Result<Self> {
        let ground =
            assemble(AgentSize::with_radius(0.0), std::slice::from_ref(tile), Source::User)?;
        Ok(Self::from_walkables(vec![Walkable::new(ground, Vec::new())]))
    }

    /// A mesh with a layer of ready-made polygons for each size of agent. Fails, naming the
    /// polygon, if one is concave, refers to no vertex or overlaps another.
    pub fn from_layers(layers: &[Layer<D>]) -> Result<Self> {
        Self::build(layers, Source::User)
    }

    /// [`from_layers`](Self::from_layers) for polygons that are known not to overlap.
    pub(crate) fn from_baked_layers(layers: &[Layer<D>]) -> Result<Self> {
        Self::build(layers, Source::Baked)
    }

    pub(super) fn build(layers: &[Layer<D>], source: Source) -> Result<Self> {
        if layers.is_empty() {
            return Err(Error::invalid("a navmesh needs at least one size of agent"));
        }
        let build = |layer: &Layer<D>| {
            let links = stored_links(&layer.links)?;
            Ok(Walkable::new(assemble(layer.size.checked()?, &layer.tiles, source)?, links))
        };
        let built: Vec<Result<Walkable>> = layers.par_iter().map(build).collect();
        Ok(Self::from_walkables(built.into_iter().collect::<Result<_>>()?))
    }

    pub(super) fn from_walkables(walkables: Vec<Walkable>) -> Self {
        let walkables = walkables.into_iter().map(Arc::new).collect();
        let mut mesh =
            Self { walkables, terrain: Box::default(), fingerprint: Fingerprint::default() };
        (0..mesh.walkables.len()).for_each(|size| mesh.note_size(size));
        mesh
    }

    fn note_size(&mut self, size: usize) {
        let walkable = Arc::clone(&self.walkables[size]);
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        self.fingerprint.note(size as u64 + 1);
        for edge in &walkable.ground.edges {
            let [x, y, height] = edge.start.map(f32::to_bits);
            let kind = walkable.ground.polygon(edge.polygon).kind;
            self.fingerprint.note(pair(x, y));
            self.fingerprint.note(pair(height ^ edge.next, edge.twin ^ u32::from(kind) << 24));
        }
        for stop in 0..2 * walkable.links.lanes.len() as u32 {
            let (link, at) = (walkable.links.link(stop), walkable.links.place(stop).at);
            let rules = pair(link.one_way.into(), link.kind.map_or(256, u32::from));
            let facts = [at.x, at.y, walkable.links.lane(stop).cost].map(f64::to_bits);
            facts.into_iter().chain([rules, link.tag]).for_each(|fact| self.fingerprint.note(fact));
        }
    }

    /// Prices a kind of terrain, per unit of length on the ground, for all queries. It starts at 1.
    pub fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<()> {
        self.terrain.set_cost(kind, cost)?;
        self.fingerprint.note(u64::from(kind) << 32 | u64::from(cost.to_bits()));
        Ok(())
    }

    /// What a kind of terrain costs unless a filter prices it.
    pub fn cost(&self, kind: Kind) -> f32 {
        self.terrain.cost(kind)
    }

    /// Replaces the links of one size of agent. This takes about as long as making the mesh from
    /// ready-made polygons.
    pub fn set_links(&mut self, size: usize, links: &[Link<D>]) -> Result<()> {
        let ground = self.walkable(size)?.ground.clone();
        self.walkables[size] = Arc::new(Walkable::new(ground, stored_links(links)?));
        self.note_size(size);
        Ok(())
    }

    /// The sizes of agent, in the order by which queries name them.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = AgentSize> {
        self.walkables.iter().map(|walkable| walkable.ground.size)
    }

    /// The index of the narrowest size that is at least this wide, if there is one.
    pub fn size_for(&self, radius: f32) -> Option<usize> {
        let fitting = self.sizes().enumerate().filter(|(_, size)| size.radius >= radius);
        fitting.min_by(|a, b| a.1.radius.total_cmp(&b.1.radius)).map(|(index, _)| index)
    }

    #[inline]
    pub(super) fn walkable(&self, size: usize) -> Result<&Walkable> {
        self.walkables.get(size).map(Arc::as_ref).ok_or_else(|| {
            let count = self.walkables.len();
            Error::invalid(format!(
                "there is no size {size}: the navmesh has {count}, counted from 0"
            ))
        })
    }

    /// The memory that it takes, in bytes.
    pub fn memory_bytes(&self) -> usize {
        let each = self.walkables.iter().map(|walkable| size_of::<Walkable>() + walkable.bytes());
        size_of::<Terrain>() + each.sum::<usize>()
    }

    /// The cheapest path for the first size of agent, or a partial one to the reachable point
    /// nearest the goal. Fails if the start is too far from the mesh.
    pub fn find_path(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
    ) -> Result<NavPath<D>> {
        let mut search = NavSearch::new();
        search.find_path(self, from, to, &NavQuery::default())?;
        Ok(search.into_path())
    }

    /// A path for each start and goal, found on all cores.
    pub fn find_paths(
        &self,
        ends: &[([f32; D], [f32; D])],
        query: &NavQuery,
    ) -> Vec<Result<NavPath<D>>> {
        batch::answer_all(ends, |search: &mut NavSearch<D>, &(from, to)| {
            search.find_path(self, from, to, query).cloned()
        })
    }

    /// The mesh as the first size of agent finds it, for all questions other than paths.
    pub fn surface(&self) -> Surface<'_, D> {
        Surface::new(self, 0, Filter::NONE, Snap::near(self.walkables[0].ground.size))
    }

    /// [`surface`](Self::surface) for a query's size, filter and snap distance.
    pub fn surface_for(&self, query: &NavQuery) -> Result<Surface<'_, D>> {
        let snap = snap_for(self.walkable(query.size)?, query)?;
        Ok(Surface::new(self, query.size, query.filter, snap))
    }
}

pub(super) fn stored_links<const D: usize>(links: &[Link<D>]) -> Result<Vec<Link<3>>> {
    links.iter().enumerate().map(|(number, link)| stored(link, number)).collect()
}

impl AgentSize {
    pub(super) fn checked(self) -> Result<Self> {
        checked_size("the agent's radius", self.radius)?;
        checked_size("the agent's height", self.height)?;
        checked_size("the agent's step", self.step)?;
        Ok(self)
    }
}
