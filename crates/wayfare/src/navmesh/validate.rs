//! Checks all that queries and edits rely on.

use super::{
    NavMesh,
    corners::{Role, corner_of},
    ground::{Edge, Ground, NONE},
    islands::groups,
    walkable::Walkable,
};
use crate::{
    Error, Result,
    geometry::{Bounds, Vec2, is_convex},
};
use std::collections::BTreeMap;

type Verdict = std::result::Result<(), String>;

fn require(holds: bool, what: &str, number: u32, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{what} {number} {fault}")) }
}

impl<const D: usize> NavMesh<D> {
    /// Checks the mesh's invariants: that polygons are convex and joined, and that corners, links,
    /// islands and the sight lines in use are what the polygons imply. An error is a fault of
    /// Wayfare's. This is for tests, and takes about as long as making the mesh.
    pub fn validate(&self) -> Result<()> {
        for (size, walkable) in self.walkables.iter().enumerate() {
            let checks = [
                Walkable::check_cells,
                Walkable::check_corners,
                Walkable::check_links,
                Walkable::check_islands,
            ];
            let verdict = check_polygons(&walkable.base.ground)
                .and_then(|()| check_polygons(&walkable.ground))
                .and_then(|()| checks.iter().try_for_each(|check| check(walkable)));
            verdict.map_err(|fault| Error::invalid(fault).within("size", size))?;
        }
        Ok(())
    }
}

fn check_polygons(ground: &Ground) -> Verdict {
    for number in ground.numbers() {
        let outline: Vec<Vec2> = ground.outline(number).collect();
        require(is_convex(&outline), "polygon", number, "is not convex")?;
        require(
            ground.kinds.contains(&ground.polygon(number).kind),
            "polygon",
            number,
            "has an unlisted kind",
        )?;
        for index in ground.ring(number) {
            let Edge { next, twin, polygon, .. } = *ground.edge(index);
            let is_linked = polygon == number && ground.edge(next).prev == index;
            require(is_linked, "edge", index, "is not in its polygon's ring")?;
            let matches = |twin: &Edge| twin.twin == index && twin.at() == ground.edge(next).at();
            require(
                twin == NONE || matches(ground.edge(twin)),
                "edge",
                index,
                "does not match its twin",
            )?;
        }
    }
    require(
        ground.numbers().count() == ground.count as usize,
        "the count",
        ground.count,
        "of polygons is wrong",
    )
}

impl Walkable {
    fn check_cells(&self) -> Verdict {
        let (ground, base, mut pieces) = (&self.ground, &self.base.ground, Vec::new());
        for cell in base.numbers() {
            require(!self.cells[cell].is_lost, "cell", cell, "could not be carved")?;
            let first = pieces.len();
            ground.pieces_of(cell, &mut pieces);
            for &piece in &pieces[first..] {
                let (at, mut is_found) = (ground.sides(piece)[0].at(), false);
                ground.touching(
                    Bounds::flat([at]).grown(super::stitch::tolerance(at.magnitude()) as f32, 0.0),
                    |other| {
                        is_found = other == piece;
                        !is_found
                    },
                );
                require(
                    is_found && ground.polygon(piece).cell == cell,
                    "polygon",
                    piece,
                    "is not in its trees",
                )?;
            }
            let is_bare = |cell| self.cells[cell].shapes == 0;
            if is_bare(cell) && base.ring(cell).filter_map(|edge| base.across(edge)).all(is_bare) {
                let is_joined =
                    |edge| (ground.edge(edge).twin == NONE) == (base.edge(edge).twin == NONE);
                require(
                    ground.is_there(cell) && base.ring(cell).all(is_joined),
                    "cell",
                    cell,
                    "has not been restored",
                )?;
            }
        }
        require(
            pieces.len() == ground.count as usize,
            "the count",
            ground.count,
            "of pieces is wrong",
        )
    }

    fn check_corners(&self) -> Verdict {
        let (ground, graph, mut fan) = (&self.ground, &self.graph, Vec::new());
        for edge in ground.numbers().flat_map(|polygon| ground.ring(polygon)) {
            fan.clear();
            fan.extend(ground.fan(edge, |_| true));
            let is_right =
                match (corner_of(ground, &fan), graph.corners.get(ground.edge(edge).corner)) {
                    (Some(found), Some(kept)) => {
                        kept.is_like(&found)
                            && (kept.edge == found.edge
                                || kept.role == Role::Flat && fan.contains(&kept.edge))
                    }
                    (found, _) => found.is_none() && ground.edge(edge).corner == NONE,
                };
            require(is_right, "edge", edge, "has the wrong corner")?;
        }
        for (corner, number) in
            graph.corners.iter().zip(0..).filter(|(corner, _)| corner.edge != NONE)
        {
            let holder = match corner.role {
                Role::Stop => self.links.corner(corner.edge),
                _ => ground.edge(corner.edge).corner,
            };
            require(holder == number, "corner", number, "is not in use")?;
            require(
                graph.has_true_lines(ground, &self.links, number),
                "corner",
                number,
                "has outdated sight lines",
            )?;
        }
        Ok(())
    }

    fn check_links(&self) -> Verdict {
        let (ground, links) = (&self.ground, &self.links);
        for (lane, number) in links.lanes.iter().zip(0..) {
            let is_snapped =
                links.footing(ground, &self.shapes, number).is_some() == lane.is_attached();
            require(is_snapped, "lane", number, "has not been snapped again")?;
        }
        for stop in links.stops() {
            let (place, corner) = (links.place(stop), self.graph.corner(links.corner(stop)));
            let is_listed = links.stops_in(ground, place.polygon).any(|other| other == stop);
            require(
                is_listed && (corner.edge, corner.at) == (stop, place.at),
                "stop",
                stop,
                "is out of place",
            )?;
        }
        let listed: usize =
            ground.numbers().map(|polygon| links.stops_in(ground, polygon).count()).sum();
        require(listed == links.stops().count(), "the count", listed as u32, "of stops is wrong")
    }

    fn check_islands(&self) -> Verdict {
        let Self { ground, links, islands, .. } = self;
        let groups = groups(ground, links, |stop| !links.link(stop).one_way);
        let (mut found, mut crossings) = (BTreeMap::new(), BTreeMap::new());
        for polygon in ground.numbers() {
            *found
                .entry((ground.polygon(polygon).island, groups[polygon as usize]))
                .or_insert(0) += 1;
        }
        let count = groups.iter().filter(|&&group| group != NONE).max().map_or(0, |last| last + 1);
        require(
            found.len() == count as usize && count == islands.count,
            "the count",
            islands.count,
            "of islands is wrong",
        )?;
        for (&(island, _), size) in &found {
            require(
                islands.sizes.get(island) == Some(size),
                "island",
                island,
                "is not one whole group",
            )?;
        }
        for stop in links.stops().step_by(2) {
            let ends =
                [stop, stop ^ 1].map(|stop| ground.polygon(links.place(stop).polygon).island);
            if ends[0] != ends[1] {
                *crossings.entry(ends).or_insert(0) += 1;
            }
        }
        require(
            crossings == *islands.crossings,
            "the count",
            crossings.len() as u32,
            "of crossings is wrong",
        )
    }
}
