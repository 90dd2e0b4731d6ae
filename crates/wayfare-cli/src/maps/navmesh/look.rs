//! How a navmesh looks in a picture.

use std::collections::BTreeMap;

use wayfare::navmesh::Polygon;

use super::MeshMap;
use crate::console::rounded;
use crate::obj::lift;
use crate::picture::palette::{self, Colour};
use crate::picture::{self, Arrow, Facet, Key, MeshView, Picture, Request};

impl<const D: usize> MeshMap<D> {
    pub(super) fn picture(&self, mut request: Request) -> Picture {
        request.add_obstacles(self.mesh.obstacles().map(|(_, footprint)| footprint));
        let (surface, (colour, keys)) = (self.surface(), self.colours(request.is_film()));
        let facet = |polygon: Polygon<D>| Facet {
            outline: polygon.vertices().map(lift).collect(),
            is_wall: polygon.neighbors().map(|beyond| beyond.is_none()).collect(),
            colour: colour(&polygon),
        };
        let middle =
            |[a, b]: [[f32; D]; 2]| lift::<D>(std::array::from_fn(|i| (a[i] + b[i]) / 2.0));
        let links = surface
            .links()
            .map(|link| Arrow { ends: [link.from, link.to].map(middle), one_way: link.one_way });
        let (facets, links) = (surface.polygons().map(facet).collect(), links.collect());
        let level = self.level.triangles().map(|(corners, _)| corners).collect();
        let view =
            MeshView { is_flat: D == 2, radius: surface.size().radius, facets, links, keys, level };
        picture::draw_mesh(view, &request)
    }

    /// Terrain shows in its own colour, and plain ground in that of its island.
    fn colours(&self, is_film: bool) -> (impl Fn(&Polygon<D>) -> Colour, Vec<Key>) {
        const NAMED_ISLANDS: usize = 5;
        let islands = self.islands();
        let main = match (D, is_film) {
            (2, _) => palette::FLOOR,
            (_, false) => palette::WATER,
            (_, true) => palette::mix(palette::WATER, palette::PAPER, 60),
        };
        let colours = std::iter::once(main).chain(palette::ISLANDS.into_iter().cycle());
        let by_island: BTreeMap<_, _> =
            islands.iter().map(|island| island.0).zip(colours).collect();
        let kinds = self.terrain_areas().into_keys().filter(|kind| *kind != 0);
        let wet = |(kind, dry)| {
            (
                kind,
                if self.name(kind).to_lowercase().contains("water") { palette::POND } else { dry },
            )
        };
        let by_kind: BTreeMap<_, _> =
            kinds.zip(palette::TERRAINS.into_iter().cycle()).map(wet).collect();
        let island_key = |&(island, area): &(usize, f64)| {
            Key::new(by_island[&island], format!("island of area {}", (area * 10.0).round() / 10.0))
        };
        let mut keys: Vec<_> = islands.iter().take(NAMED_ISLANDS).map(island_key).collect();
        if let more @ 1.. = islands.len().saturating_sub(NAMED_ISLANDS) {
            keys.push(Key::new(palette::PAPER, format!("and {more} more")));
        }
        keys.retain(|_| !is_film);
        keys.extend(by_kind.iter().map(|(&kind, &colour)| {
            Key::new(
                colour,
                format!("terrain {}, cost {}", self.name(kind), rounded(self.mesh.cost(kind))),
            )
        }));
        let colour = move |polygon: &Polygon<D>| {
            *by_kind.get(&polygon.kind()).unwrap_or(&by_island[&polygon.island()])
        };
        (colour, keys)
    }
}
