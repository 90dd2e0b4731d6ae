//! How each part is put on each kind of map, found there again, and taken off.

use super::{NavArea, NavLink, NavObstacle};
use crate::{Fault, MapPlane, map::MapMut};
use bevy_ecs::component::Component;
use bevy_math::{Affine3A, Vec3};
use wayfare::{
    AreaId, Footprint, Kind, LinkId, ObstacleId,
    navmesh::{self, NavMesh},
    save::MapRef,
    waypoints::{self, Graph, GraphQuery},
};

/// Where a part is to be.
pub(super) struct Site<'a> {
    pub map: MapMut<'a>,
    pub ground: MapPlane,
    pub pose: Affine3A,
}

pub(super) trait Part: Component {
    /// Its handle, and what the map was given. A handle alone could name a stranger on a map that
    /// the game has swapped in.
    type Seat;

    /// Adds it, or changes what it holds already.
    fn put(&self, site: Site, old: Option<&Self::Seat>) -> Result<Self::Seat, Fault>;
    fn is_on(seat: &Self::Seat, map: MapRef) -> bool;
    fn remove(seat: &Self::Seat, map: MapMut) -> wayfare::Result<()>;
}

/// Runs the same code on whichever kind of map has ground to put footprints on.
macro_rules! on_ground {
    ($kinds:ident, $any:expr, |$map:ident| $then:expr, $otherwise:expr) => {
        match $any {
            $kinds::Grid($map) => $then,
            $kinds::NavMesh2($map) => $then,
            $kinds::NavMesh3($map) => $then,
            _ => $otherwise,
        }
    };
}

fn resized<const D: usize>(footprint: &Footprint<3>) -> Footprint<D> {
    Footprint::new(footprint.outline().clone(), footprint.heights())
}

fn is_same<const D: usize>(held: &Footprint<D>, given: &Footprint<3>) -> bool {
    held.outline() == given.outline() && (D == 2 || held.heights() == given.heights())
}

impl Part for NavObstacle {
    type Seat = (ObstacleId, Footprint<3>);

    fn put(&self, site: Site, old: Option<&Self::Seat>) -> Result<Self::Seat, Fault> {
        let footprint = self.0.footprint(&site.pose, site.ground);
        let id = on_ground!(
            MapMut,
            site.map,
            |map| match old {
                Some((id, old)) if *old == footprint => *id,
                Some(&(id, _)) => map.move_obstacle(id, resized(&footprint)).map(|()| id)?,
                None => map.add_obstacle(resized(&footprint))?,
            },
            return Err(Fault::Unsupported("a waypoint graph has no ground for an obstacle"))
        );
        Ok((id, footprint))
    }

    fn is_on((id, footprint): &Self::Seat, map: MapRef) -> bool {
        on_ground!(
            MapRef,
            map,
            |map| map.obstacle(*id).is_ok_and(|held| is_same(held, footprint)),
            false
        )
    }

    fn remove(&(id, _): &Self::Seat, map: MapMut) -> wayfare::Result<()> {
        on_ground!(MapMut, map, |map| map.remove_obstacle(id), Ok(()))
    }
}

impl Part for NavArea {
    type Seat = (AreaId, Footprint<3>, Kind, bool);

    fn put(&self, site: Site, old: Option<&Self::Seat>) -> Result<Self::Seat, Fault> {
        let (footprint, kind) = (self.shape.footprint(&site.pose, site.ground), self.kind);
        on_ground!(
            MapMut,
            site.map,
            |map| {
                let id = match old {
                    Some((id, old, old_kind, _)) if (old, *old_kind) == (&footprint, kind) => *id,
                    Some(&(id, ..)) => map.set_area(id, resized(&footprint), kind).map(|()| id)?,
                    None => map.add_area(resized(&footprint), kind)?,
                };
                if self.enabled != old.is_none_or(|&(.., enabled)| enabled) {
                    map.enable_area(id, self.enabled)?;
                }
                Ok((id, footprint, kind, self.enabled))
            },
            Err(Fault::Unsupported("a waypoint graph has no ground for an area"))
        )
    }

    fn is_on((id, footprint, ..): &Self::Seat, map: MapRef) -> bool {
        on_ground!(
            MapRef,
            map,
            |map| map.area(*id).is_ok_and(|held| is_same(held.0, footprint)),
            false
        )
    }

    fn remove(&(id, ..): &Self::Seat, map: MapMut) -> wayfare::Result<()> {
        on_ground!(MapMut, map, |map| map.remove_area(id), Ok(()))
    }
}

/// A link as a map was given it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GivenLink {
    Mesh2(navmesh::Link<2>, bool),
    Mesh3(navmesh::Link<3>, bool),
    Graph(waypoints::Link),
}

impl Part for NavLink {
    type Seat = (LinkId, GivenLink);

    fn put(&self, site: Site, old: Option<&Self::Seat>) -> Result<Self::Seat, Fault> {
        let Site { map, ground, pose } = site;
        let place = |point| pose.transform_point3(point);
        let ends = [self.from, self.to].map(place);
        let edges = [self.from, self.to]
            .map(|end| [end - self.half_width, end + self.half_width].map(place));
        match map {
            MapMut::Grid(_) => Err(Fault::Unsupported("a grid has no links; make a navmesh of it")),
            MapMut::NavMesh2(mesh) => self.put_on_mesh(mesh, edges, ground, GivenLink::Mesh2, old),
            MapMut::NavMesh3(mesh) => self.put_on_mesh(mesh, edges, ground, GivenLink::Mesh3, old),
            MapMut::Graph2(graph) => {
                self.put_on_graph(graph, ends.map(|end| ground.to_map(end)), old)
            }
            MapMut::Graph3(graph) => {
                self.put_on_graph(graph, ends.map(|end| ground.to_map(end)), old)
            }
        }
    }

    fn is_on(&(id, given): &Self::Seat, map: MapRef) -> bool {
        let joins = |held: &waypoints::Link, link: waypoints::Link| {
            (held.from, held.to) == (link.from, link.to)
        };
        match (map, given) {
            (MapRef::NavMesh2(mesh), GivenLink::Mesh2(link, _)) => {
                mesh.link(id).is_ok_and(|held| held.0 == link)
            }
            (MapRef::NavMesh3(mesh), GivenLink::Mesh3(link, _)) => {
                mesh.link(id).is_ok_and(|held| held.0 == link)
            }
            (MapRef::Graph2(graph), GivenLink::Graph(link)) => {
                graph.link(id).is_ok_and(|held| joins(held, link))
            }
            (MapRef::Graph3(graph), GivenLink::Graph(link)) => {
                graph.link(id).is_ok_and(|held| joins(held, link))
            }
            _ => false,
        }
    }

    fn remove(&(id, _): &Self::Seat, map: MapMut) -> wayfare::Result<()> {
        match map {
            MapMut::Grid(_) => Ok(()),
            MapMut::NavMesh2(mesh) => mesh.remove_link(id),
            MapMut::NavMesh3(mesh) => mesh.remove_link(id),
            MapMut::Graph2(graph) => graph.remove_link(id),
            MapMut::Graph3(graph) => graph.remove_link(id),
        }
    }
}

impl NavLink {
    fn put_on_mesh<const D: usize>(
        &self,
        mesh: &mut NavMesh<D>,
        edges: [[Vec3; 2]; 2],
        ground: MapPlane,
        as_given: fn(navmesh::Link<D>, bool) -> GivenLink,
        old: Option<&(LinkId, GivenLink)>,
    ) -> Result<(LinkId, GivenLink), Fault> {
        let [from, to] = edges.map(|edge| edge.map(|end| ground.to_map(end)));
        let Self { cost, one_way, kind, tag, enabled, .. } = *self;
        let link = navmesh::Link { from, to, cost, one_way, kind, tag };
        let given = as_given(link, enabled);
        let id = match old {
            Some(&(id, old)) if old == given => return Ok((id, given)),
            Some(&(id, old)) if old == as_given(link, !enabled) => id,
            Some(&(id, _)) => mesh.set_link(id, link).map(|()| id)?,
            None => mesh.add_link(link)?,
        };
        mesh.enable_link(id, enabled)?;
        Ok((id, given))
    }

    fn put_on_graph<const D: usize>(
        &self,
        graph: &mut Graph<D>,
        [from, to]: [[f32; D]; 2],
        old: Option<&(LinkId, GivenLink)>,
    ) -> Result<(LinkId, GivenLink), Fault> {
        let nearest = |end| {
            let waypoint = graph.nearest_waypoint(end, &GraphQuery::default())?;
            waypoint.ok_or(Fault::Unsupported("the graph has no waypoint to link"))
        };
        let Self { cost, one_way, kind, enabled, .. } = *self;
        let (from, to, kind) = (nearest(from)?, nearest(to)?, kind.unwrap_or_default());
        let link = waypoints::Link { from, to, one_way, cost, kind, enabled };
        let id = match old {
            Some(&(id, old)) if old == GivenLink::Graph(link) => id,
            Some(&(id, _)) => graph.set_link(id, link).map(|()| id)?,
            None => graph.add_link(link)?,
        };
        Ok((id, GivenLink::Graph(link)))
    }
}
