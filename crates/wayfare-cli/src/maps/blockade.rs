//! Obstacles among waypoints, which switch off the links and the waypoints that they block.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};
use wayfare::waypoints::{Graph, WaypointId};
use wayfare::{Footprint, LinkId, Outline, Sight};
use wayfare_import::obstacles::Obstacle;

use super::{Handle, Map};

/// The height of a walker of whom nothing else is known.
const HEIGHT: f32 = 2.0;

/// Something with the box round it on the ground.
type Boxed<T> = GeomWithData<Rectangle<[f64; 2]>, T>;

#[derive(Default)]
pub struct Blockade<const D: usize> {
    obstacles: BTreeMap<Handle, Placed<D>>,
    added: Handle,
    /// The radius that a link must have room for, where no level tells.
    pub margin: f32,
    places: RTree<Boxed<Handle>>,
    /// The graph's waypoints and links but its jumps, once there has been an obstacle.
    parts: Option<RTree<Boxed<Part>>>,
    /// The parts that were switched on when an obstacle first came near.
    watched: BTreeMap<Part, Watch>,
}

struct Placed<const D: usize> {
    footprint: Footprint<D>,
    /// What the level calls it.
    in_level: Option<Handle>,
    /// Each part near it, and whether it lies on that.
    near: Vec<(Part, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Waypoint(WaypointId),
    Link(LinkId),
}

struct Watch {
    /// How many obstacles lie on it.
    hits: usize,
    /// The level left room for it then, so if it leaves none now, an obstacle is too near.
    was_clear: bool,
}

impl Part {
    fn all<const D: usize>(graph: &Graph<D>) -> RTree<Boxed<Self>> {
        let waypoints = graph.waypoints().map(|(id, _)| Self::Waypoint(id));
        let links =
            graph.links().filter(|&(id, _)| !graph.is_jump(id)).map(|(id, _)| Self::Link(id));
        let boxed = |part: Self| Some(Boxed::new(between(part.ends(graph).ok()?).into(), part));
        RTree::bulk_load(waypoints.chain(links).filter_map(boxed).collect())
    }

    fn is_on<const D: usize>(self, graph: &Graph<D>) -> Result<bool> {
        Ok(match self {
            Self::Waypoint(id) => graph.waypoint(id)?.enabled,
            Self::Link(id) => graph.link(id)?.enabled,
        })
    }

    fn ends<const D: usize>(self, graph: &Graph<D>) -> Result<[[f32; D]; 2]> {
        let [from, to] = match self {
            Self::Waypoint(id) => [id; 2],
            Self::Link(id) => graph.link(id).map(|link| [link.from, link.to])?,
        };
        Ok([graph.waypoint(from)?.position, graph.waypoint(to)?.position])
    }
}

impl<const D: usize> Blockade<D> {
    pub fn footprints(&self) -> impl ExactSizeIterator<Item = &Footprint<D>> {
        self.obstacles.values().map(|placed| &placed.footprint)
    }

    /// Whether a walk through these points meets no obstacle.
    pub fn leaves_clear(&self, points: &[[f32; D]]) -> bool {
        self.obstacles.is_empty()
            || points.array_windows().all(|&[from, to]| self.is_clear(from, to))
    }

    /// Adds an obstacle to the graph, and to the level that it lies in.
    pub fn add(
        &mut self,
        obstacle: &Obstacle,
        graph: &mut Graph<D>,
        mut level: Option<&mut Box<dyn Map>>,
    ) -> Result<Handle> {
        let footprint = obstacle.footprint()?;
        let near = self.watch(&footprint, graph, level.as_deref().map(Box::as_ref))?;
        let add = |level: &mut Box<dyn Map>| {
            level.add_obstacle(&obstacle.placed(|at| level.own_position(at)))
        };
        let in_level = level.as_deref_mut().map(add).transpose()?;
        self.switch(&near, graph, level.as_deref().map(Box::as_ref))?;
        self.added += 1;
        self.places.insert(Boxed::new(around(&footprint, 0.0).into(), self.added));
        self.obstacles.insert(self.added, Placed { footprint, in_level, near });
        Ok(self.added)
    }

    pub fn remove(
        &mut self,
        handle: Handle,
        graph: &mut Graph<D>,
        mut level: Option<&mut Box<dyn Map>>,
    ) -> Result<()> {
        let Placed { footprint, in_level, near } =
            self.obstacles.remove(&handle).context("there is no such obstacle")?;
        self.places.remove(&Boxed::new(around(&footprint, 0.0).into(), handle));
        if let Some((level, handle)) = level.as_deref_mut().zip(in_level) {
            level.remove_obstacle(handle)?;
        }
        for &(part, is_hit) in &near {
            self.watched.entry(part).and_modify(|watch| watch.hits -= usize::from(is_hit));
        }
        self.switch(&near, graph, level.as_deref().map(Box::as_ref))
    }

    fn watch(
        &mut self,
        footprint: &Footprint<D>,
        graph: &Graph<D>,
        level: Option<&dyn Map>,
    ) -> Result<Vec<(Part, bool)>> {
        let walls = level.map(Map::walls).transpose()?;
        let [reach, height] = walls.as_ref().map_or([self.margin, HEIGHT], |walls| walls.reach);
        let parts = self.parts.get_or_insert_with(|| Part::all(graph));
        let found = parts.locate_in_envelope_intersecting(around(footprint, reach));
        let mut near = Vec::new();
        for part in BTreeSet::from_iter(found.map(|found| found.data)) {
            let [from, to] = part.ends(graph)?;
            if footprint.blocks(from, to, reach, height)
                && (part.is_on(graph)? || self.watched.contains_key(&part))
            {
                let was_clear = walls.as_ref().is_some_and(|walls| walls.is_clear(from, to));
                let is_hit = footprint.blocks(from, to, self.margin, height);
                self.watched.entry(part).or_insert(Watch { hits: 0, was_clear }).hits +=
                    usize::from(is_hit);
                near.push((part, is_hit));
            }
        }
        Ok(near)
    }

    fn switch(
        &self,
        parts: &[(Part, bool)],
        graph: &mut Graph<D>,
        level: Option<&dyn Map>,
    ) -> Result<()> {
        let walls = level.map(Map::walls).transpose()?;
        for &(part, _) in parts {
            let (watch, [from, to]) = (&self.watched[&part], part.ends(graph)?);
            let is_clear = walls.as_ref().is_none_or(|walls| walls.is_clear(from, to));
            let is_on = watch.hits == 0 && (is_clear || !watch.was_clear);
            match part {
                Part::Waypoint(id) => graph.enable_waypoint(id, is_on)?,
                Part::Link(id) => graph.enable_link(id, is_on)?,
            }
        }
        Ok(())
    }
}

/// For a graph that has no level, the obstacles are the only walls that are known.
impl<const D: usize> Sight<D> for Blockade<D> {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        let mut near = self.places.locate_in_envelope_intersecting(between([from, to]));
        !near.any(|place| self.obstacles[&place.data].footprint.blocks(from, to, 0.0, HEIGHT))
    }

    fn knows_all_walls(&self) -> bool {
        false
    }
}

fn between<const D: usize>(ends: [[f32; D]; 2]) -> AABB<[f64; 2]> {
    let [from, to] = ends.map(|end| [end[0], end[D - 1]].map(f64::from));
    AABB::from_corners(from, to)
}

fn around<const D: usize>(footprint: &Footprint<D>, margin: f32) -> AABB<[f64; 2]> {
    let (points, radius) = match footprint.outline() {
        Outline::Circle { center, radius } => (std::slice::from_ref(center), *radius),
        Outline::Polygon(corners) => (&corners[..], 0.0),
    };
    let reach = f64::from(radius) + f64::from(margin);
    let square = |point: &[f32; 2]| {
        let [low, high] = [-reach, reach].map(|by| point.map(|at| f64::from(at) + by));
        AABB::from_corners(low, high)
    };
    points.iter().map(square).fold(AABB::new_empty(), |all, own| all.merged(&own))
}
