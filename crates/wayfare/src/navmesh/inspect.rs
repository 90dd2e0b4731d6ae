//! What a surface is made of, for drawing and exporting it.

use super::{
    AgentSize, Link, Surface,
    corners::Role,
    ground::{Ground, NONE, Place, Point, Relief, plan},
    table::counted,
};
use crate::{
    Kind,
    geometry::{Vec2, clip, coordinates::outward, doubled_area},
};

/// One convex polygon of a [`Surface`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a, const D: usize> {
    ground: &'a Ground,
    index: u32,
}

impl<const D: usize> Polygon<'_, D> {
    /// The number that neighbours and locations know it by. Until the mesh is edited, polygons are
    /// numbered from 0 with no gaps.
    pub fn index(&self) -> usize {
        self.index as usize
    }

    /// In 2D they run counter-clockwise with Y up; in 3D, from X towards Z.
    pub fn vertices(&self) -> impl Iterator<Item = [f32; D]> {
        self.ground.ring(self.index).map(|edge| outward(self.ground.edge(edge).start))
    }

    /// For the side from each vertex to the next, the index of the polygon beyond, or `None` at a wall.
    pub fn neighbors(&self) -> impl Iterator<Item = Option<usize>> {
        self.ground.ring(self.index).map(|edge| self.ground.across(edge).map(|next| next as usize))
    }

    /// Its kind of terrain.
    pub fn kind(&self) -> Kind {
        self.ground.polygon(self.index).kind
    }

    /// Polygons joined by walking or by two-way links share an island. Until the mesh is edited,
    /// islands are numbered from 0 with no gaps.
    pub fn island(&self) -> usize {
        self.ground.polygon(self.index).island as usize
    }

    /// Its area on the ground plane.
    pub fn area(&self) -> f64 {
        self.ground.area(self.index)
    }

    /// Triangles that cover it and follow its heights, wound as its vertices are.
    pub fn triangles(&self) -> Vec<[[f32; D]; 3]> {
        let (ground, polygon) = (self.ground, self.index);
        let outline: Vec<Vec2> = ground.outline(polygon).collect();
        let mut triangles = Vec::new();
        let mut add_fan = |ring: &[Vec2], raise: &dyn Fn(Vec2) -> Point| {
            let fans = (2..ring.len()).map(|i| [ring[0], ring[i - 1], ring[i]]);
            let solid = fans.filter(|fan| doubled_area(&fan.map(|at| at.to_f32().into())) > 0.0);
            triangles.extend(solid.map(|fan| fan.map(|at| outward(raise(at)))));
        };
        match ground.polygon(polygon).relief {
            Relief::Plane(_) => add_fan(&outline, &|at| ground.point(Place { at, polygon })),
            Relief::Detailed(range) => {
                let mut ring = Vec::new();
                for triangle in ground.detail(ground.polygon(polygon)).triangles(range) {
                    let [a, b, c] = triangle.map(plan);
                    let area = (b - a).cross(c - a);
                    if area != 0.0 {
                        ring.clear();
                        ring.extend(if area > 0.0 { [a, b, c] } else { [c, b, a] });
                        clip(&mut ring, &outline);
                        add_fan(&ring, &|at| onto(triangle, at));
                    }
                }
            }
        }
        triangles
    }
}

/// The point of a triangle over a position on the ground plane.
fn onto(triangle: [Point; 3], at: Vec2) -> Point {
    let ([a, b, c], [x, y]) = (triangle.map(|corner| plan(corner) - at), at.to_f32());
    // Rounding must not carry a point beside a sliver far off its plane.
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(f64::abs);
    let weighed: f64 = (0..3).map(|corner| weights[corner] * f64::from(triangle[corner][2])).sum();
    [x, y, (weighed / weights.iter().sum::<f64>()) as f32]
}

/// A side of a [`Polygon`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side<const D: usize> {
    /// In the order of the polygon's vertices.
    pub ends: [[f32; D]; 2],
    /// Whether no polygon lies beyond it.
    pub is_wall: bool,
}

impl<'a, const D: usize> Surface<'a, D> {
    /// The agent that it is for.
    pub fn size(&self) -> AgentSize {
        self.ground().size
    }

    /// Every polygon, whatever the filter forbids.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'a, D>> + Clone + use<'a, D> {
        let ground = self.ground();
        counted(ground.numbers(), ground.count as usize).map(move |index| Polygon { ground, index })
    }

    /// Each wall, and once each side that two polygons share.
    pub fn sides(&self) -> impl Iterator<Item = Side<D>> + use<'a, D> {
        let ground = self.ground();
        let edges = ground
            .numbers()
            .flat_map(|polygon| ground.ring(polygon).map(move |edge| (polygon, edge)));
        edges.filter_map(|(polygon, edge)| {
            let (beyond, next) = (ground.across(edge), ground.edge(edge).next);
            beyond.is_none_or(|beyond| polygon < beyond).then(|| Side {
                ends: [edge, next].map(|edge| outward(ground.edge(edge).start)),
                is_wall: beyond.is_none(),
            })
        })
    }

    /// The area of all polygons on the ground plane.
    pub fn area(&self) -> f64 {
        self.polygons().fold(0.0, |area, polygon| area + polygon.area())
    }

    /// The number of islands.
    pub fn island_count(&self) -> usize {
        self.walkable.islands.count as usize
    }

    /// The lowest and the highest coordinates of the ground without obstacles, if there is any.
    pub fn bounds(&self) -> Option<[[f32; D]; 2]> {
        let ground = self.ground();
        (!ground.bounds.is_empty()).then(|| [ground.bounds.min, ground.bounds.max].map(outward))
    }

    /// The corners of walls that paths bend round.
    pub fn corners(&self) -> Vec<[f32; D]> {
        let corners = self.walkable.graph.corners.iter().filter(|corner| corner.edge != NONE);
        let of_walls = corners.filter(|corner| matches!(corner.role, Role::Reflex | Role::Tip));
        of_walls.map(|corner| outward(self.ground().edge(corner.edge).start)).collect()
    }

    /// The enabled links of this size, as they were given: the tiles' own, then those with handles.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link<D>> + use<'a, D> {
        self.walkable.links.all().map(|given| given.link.outward())
    }

    /// The indices in [`links`](Self::links) of those that no path takes, because an end is too far
    /// from this surface.
    pub fn loose_links(&self) -> impl Iterator<Item = usize> + use<'a, D> {
        let links = &self.walkable.links;
        let is_loose = links
            .all()
            .map(|given| !given.lanes.clone().any(|lane| links.lanes[lane].is_attached()));
        is_loose.enumerate().filter(|entry| entry.1).map(|entry| entry.0)
    }
}
