//! Parts of a mesh that come and go under a key: for streaming, and for rebaking what has changed.

use super::{
    AgentSize, NavMesh, Tile,
    assemble::{Source, assemble},
    ground::{Ground, Point, Relief},
    index::Cause,
    links::{Owner, all_stored},
    retile::Graft,
    walkable::Walkable,
};
use crate::{Error, Result, fingerprint::Fingerprint, geometry::coordinates::outward, sort::Sort};
use std::{collections::HashMap, sync::Arc};

/// All that a mesh has under one key, without obstacles and areas. It is plain data, which
/// [`save`](crate::save) turns into bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sector<const D: usize> {
    /// Any pair of numbers. A bake gives its tile's column and row.
    pub key: [i32; 2],
    /// One for each of the mesh's sizes, in order. A tile's polygons are trusted not to overlap each other.
    pub tiles: Vec<Tile<D>>,
}

impl<const D: usize> Sector<D> {
    fn is_empty(&self) -> bool {
        self.tiles.iter().all(|tile| tile.polygons().next().is_none() && tile.links.is_empty())
    }

    fn check(&self, sizes: usize) -> Result<()> {
        let (key, count) = (self.key, self.tiles.len());
        if count == sizes {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "sector {key:?} has {count} tiles, but the navmesh has {sizes} sizes of agent"
        )))
    }
}

impl<const D: usize> NavMesh<D> {
    /// A mesh of sectors. With none it is empty, and they can be inserted later.
    pub fn from_sectors(sizes: &[AgentSize], sectors: &[Sector<D>]) -> Result<Self> {
        Self::of_sectors(sizes, sectors, Source::Sectors)
    }

    /// [`from_sectors`](Self::from_sectors) for polygons that are known not to overlap.
    pub(crate) fn from_baked_sectors(sizes: &[AgentSize], sectors: &[Sector<D>]) -> Result<Self> {
        Self::of_sectors(sizes, sectors, Source::Baked)
    }

    fn of_sectors(sizes: &[AgentSize], sectors: &[Sector<D>], source: Source) -> Result<Self> {
        sectors.iter().try_for_each(|sector| sector.check(sizes.len()))?;
        let mut sectors: Vec<&Sector<D>> =
            sectors.iter().filter(|sector| !sector.is_empty()).collect();
        sectors.order_stably_by_key(|sector| sector.key);
        if let Some(pair) = sectors.windows(2).find(|pair| pair[0].key == pair[1].key) {
            return Err(Error::invalid(format!("two sectors have the key {:?}", pair[0].key)));
        }
        Self::build(sizes.len(), &[], |size| {
            let tiles: Vec<_> =
                sectors.iter().map(|sector| (sector.key, &sector.tiles[size])).collect();
            assemble(sizes[size], &tiles, source)
        })
    }

    /// The same mesh with the links that these sectors have now, which must all be in it.
    pub(crate) fn with_tile_links(&self, sectors: &[Sector<D>]) -> Result<Self> {
        let relinked = |(size, walkable): (usize, &Arc<Walkable>)| {
            let mut links = Vec::new();
            for sector in sectors {
                let Some(&(tile, _)) = walkable.base.keys.get(&sector.key) else { continue };
                links.extend(
                    all_stored(&sector.tiles[size].links)?
                        .into_iter()
                        .map(|link| (Owner::Tile(tile), link)),
                );
            }
            Ok(walkable.rebuilt(links))
        };
        Ok(Self::from_walkables(
            self.walkables.iter().enumerate().map(relinked).collect::<Result<_>>()?,
        ))
    }

    /// Adds a sector, in place of any that has its key, and joins it to the ground round it. The
    /// mesh's obstacles, areas and links apply to it at once. An empty sector only removes.
    ///
    /// Fails, and changes nothing, if a polygon is faulty or overlaps the ground of another sector.
    pub fn insert_sector(&mut self, sector: &Sector<D>) -> Result<()> {
        sector.check(self.walkables.len())?;
        let tile = |size: usize| Some(&sector.tiles[size]).filter(|_| !sector.is_empty());
        let plan = |(size, walkable): (usize, &Arc<Walkable>)| {
            Graft::new(walkable, sector.key, tile(size))
        };
        let grafts = self.walkables.iter().enumerate().map(plan).collect::<Result<Vec<Graft>>>()?;
        let mut detail = Fingerprint::default();
        grafts.iter().for_each(|graft| graft.note_in(&mut detail));
        self.edit(Cause::Tiles, detail.bits(), |walkable, size, tools| {
            grafts[size].commit(walkable, tools)
        });
        Ok(())
    }

    /// Takes a sector out, and tells whether there was one. Obstacles, areas and links with handles
    /// stay, and apply again when ground comes back.
    pub fn remove_sector(&mut self, key: [i32; 2]) -> bool {
        let empty = Sector { key, tiles: vec![Tile::default(); self.walkables.len()] };
        self.walkables[0].base.keys.contains_key(&key) && self.insert_sector(&empty).is_ok()
    }

    /// The keys of the sectors, in order. A 2D level is the one sector `[0, 0]`, and the tile `n` of
    /// a [`Layer`](super::Layer) is in the sector `[n, 0]`.
    pub fn sector_keys(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.walkables[0].base.keys.keys().copied()
    }

    /// A copy of the sector that has a key.
    pub fn sector(&self, key: [i32; 2]) -> Option<Sector<D>> {
        let tiles =
            self.walkables.iter().map(|walkable| walkable.tile(key)).collect::<Option<_>>()?;
        Some(Sector { key, tiles })
    }
}

impl Walkable {
    /// The cells of the tile that has a key, in order.
    pub(super) fn cells_of(&self, key: [i32; 2]) -> Vec<u32> {
        let mut cells = Vec::new();
        if let Some(&(tile, bounds)) = self.base.keys.get(&key).filter(|entry| !entry.1.is_empty())
        {
            self.ground.cells_touching(bounds, |cell| {
                cells.extend((self.base.ground.polygon(cell).tile == tile).then_some(cell));
                true
            });
        }
        cells.order();
        cells
    }

    fn tile<const D: usize>(&self, key: [i32; 2]) -> Option<Tile<D>> {
        let (number, base) = (self.base.keys.get(&key)?.0, &self.base.ground);
        let (mut tile, mut vertices, mut known) = (Tile::default(), Vec::new(), HashMap::new());
        let mut index = |point: Point| {
            *known.entry(point.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(outward(point));
                vertices.len() as u32 - 1
            })
        };
        for cell in self.cells_of(key) {
            let outline: Vec<u32> = base.sides(cell).iter().map(|edge| index(edge.start)).collect();
            let detail: Vec<_> =
                detail_of(base, cell).map(|triangle| triangle.map(&mut index)).collect();
            tile.add_polygon_over(&outline, base.polygon(cell).kind, &detail);
        }
        base.tiles[number]
            .walls
            .iter()
            .for_each(|&[from, to]| tile.add_wall(index(from), index(to)));
        tile.links.extend(
            self.links.of(Owner::Tile(number)).map(|link| self.links.given[link].link.outward()),
        );
        tile.vertices = vertices;
        Some(tile)
    }
}

fn detail_of(ground: &Ground, cell: u32) -> impl Iterator<Item = [Point; 3]> {
    let polygon = ground.polygon(cell);
    let range = if let Relief::Detailed(range) = polygon.relief { range } else { [0; 2] };
    ground.detail(polygon).triangles(range).filter(|triangle| triangle[0] != triangle[1])
}
