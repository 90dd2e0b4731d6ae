//! The navmesh itself.

use super::{
    AgentSize, Layer, Link, NavPath, NavQuery, NavSearch, Surface, Tile,
    assemble::{Assembly, Source, assemble},
    carve::Rounding,
    edits::{Patch, Way},
    heal::Toolbox,
    index::{Cause, Indexed},
    links::{Owner, all_stored},
    locate::Snap,
    search::snap_for,
    table::Table,
    walkable::Walkable,
};
use crate::{
    AreaId, Error, Filter, Footprint, Kind, LinkId, ObstacleId, Result, batch,
    fingerprint::Fingerprint, geometry::coordinates::checked_size, journal::Journal, parallel,
    terrain::Terrain,
};
use std::sync::Arc;

/// Walkable polygons in `D` dimensions, 2 or 3, for one or more sizes of agent. In 3D, Y is up.
///
/// A clone is a cheap snapshot: it shares all memory, and an edit copies only the pages that it writes.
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
    pub(super) terrain: Arc<Terrain>,
    pub(super) obstacles: Table<ObstacleId, Footprint<D>>,
    pub(super) areas: Table<AreaId, Patch<D>>,
    pub(super) links: Table<LinkId, Way>,
    pub(super) rounding: Rounding,
    /// With the heights of the floors that each change concerns, and what was edited.
    pub(super) journal: Journal<([f32; 2], Cause)>,
    pub(super) indexed: Option<Indexed<D>>,
    pub(super) tools: Toolbox,
}

impl<const D: usize> NavMesh<D> {
    /// A mesh for agents of radius 0 on ready-made polygons.
    pub fn from_tile(tile: &Tile<D>) -> Result<Self> {
        Self::build(1, &[], |_| {
            assemble(AgentSize::with_radius(0.0), &[([0; 2], tile)], Source::User)
        })
    }

    /// A mesh with a layer of ready-made polygons for each size of agent. Fails, naming the
    /// polygon, if one is concave, refers to no vertex or overlaps another.
    pub fn from_layers(layers: &[Layer<D>]) -> Result<Self> {
        let links: Vec<_> =
            layers.iter().zip(0..).map(|(layer, size)| (&layer.links[..], Some(size))).collect();
        let (count, empty) = (layers.iter().map(|layer| layer.tiles.len()).max(), Tile::default());
        Self::build(layers.len(), &links, |size| {
            let tile = |number: usize| {
                ([number as i32, 0], layers[size].tiles.get(number).unwrap_or(&empty))
            };
            assemble(
                layers[size].size,
                &(0..count.unwrap_or(0)).map(tile).collect::<Vec<_>>(),
                Source::User,
            )
        })
    }

    /// The links get handles. Each list of them is for one size, or for all.
    pub(super) fn build(
        sizes: usize,
        links: &[(&[Link<D>], Option<u32>)],
        assemble: impl Fn(usize) -> Result<Assembly> + Sync,
    ) -> Result<Self> {
        if sizes == 0 {
            return Err(Error::invalid("a navmesh needs at least one size of agent"));
        }
        let mut ways = Table::default();
        for &(links, size) in links {
            all_stored(links)?
                .into_iter()
                .for_each(|link| _ = ways.insert(Way { link, is_enabled: true, size }));
        }
        let build = |size: usize| {
            let Assembly { ground, keys, mut links } = assemble(size)?;
            links.extend(
                ways.iter().filter_map(|(id, way)| Some((Owner::Handle(id), way.for_size(size)?))),
            );
            Ok(Walkable::new(ground, keys, links))
        };
        let built: Vec<Result<Walkable>> = parallel::map(sizes, &build);
        Ok(Self { links: ways, ..Self::from_walkables(built.into_iter().collect::<Result<_>>()?) })
    }

    pub(super) fn from_walkables(walkables: Vec<Walkable>) -> Self {
        let mut content = Fingerprint::default();
        walkables.iter().for_each(|walkable| content.note(walkable.history.bits()));
        let (terrain, obstacles, areas, links, tools) = Default::default();
        let (walkables, journal) =
            (walkables.into_iter().map(Arc::new).collect(), Journal::new(content));
        Self {
            walkables,
            terrain,
            obstacles,
            areas,
            links,
            rounding: Rounding::BAKED,
            journal,
            indexed: None,
            tools,
        }
    }

    /// What a kind of terrain costs unless a filter prices it.
    pub fn cost(&self, kind: Kind) -> f32 {
        self.terrain.cost(kind)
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

    /// The memory that it takes, in bytes, apart from any [`index`](Self::index).
    pub fn memory_bytes(&self) -> usize {
        let each = self.walkables.iter().map(|walkable| size_of::<Walkable>() + walkable.bytes());
        let handles = self.obstacles.bytes() + self.areas.bytes() + self.links.bytes();
        size_of::<Terrain>() + self.journal.bytes() + handles + each.sum::<usize>()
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

impl AgentSize {
    pub(super) fn checked(self) -> Result<Self> {
        checked_size("the agent's radius", self.radius)?;
        checked_size("the agent's height", self.height)?;
        checked_size("the agent's step", self.step)?;
        Ok(self)
    }
}
