//! The points at which a path may bend.

use super::{
    ground::{Ground, NONE, Place},
    links::Links,
    sweep::Window,
};
use crate::geometry::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Walls meet with more than a half turn of ground between them.
    Reflex,
    /// The ground goes a whole turn or more round it, as at the end of a wall with no thickness.
    Tip,
    /// One end of a link's lane.
    Stop,
    /// Only kinds of terrain meet, so it matters only where their prices differ.
    Flat,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) at: Vec2,
    /// The far ends of its walls. The ground runs counter-clockwise from the first to the second.
    /// Unless it is reflex, they are the corner itself.
    walls: [[f32; 2]; 2],
    /// The first edge of its fan, or the number of a stop. It is `NONE` while the corner is not in use.
    pub(super) edge: u32,
    /// Where its sight lines start in the graph, or `NONE` if they are found during each search.
    pub(super) lines: u32,
    /// How many of them leave on each side.
    pub(super) counts: [u16; 2],
    pub(super) role: Role,
    /// Several kinds of terrain meet here.
    pub(super) is_border: bool,
    /// It sees only one kind of terrain, so its sight lines hold at any prices.
    pub(super) is_plain: bool,
    /// It was there when the landmarks were last measured among the shapes.
    pub(super) is_settled: bool,
}

impl Default for Corner {
    fn default() -> Self {
        Self::new(Vec2::ZERO, NONE, Role::Flat)
    }
}

impl Corner {
    pub(super) fn of_stop(links: &Links, stop: u32) -> Self {
        Self::new(links.place(stop).at, stop, Role::Stop)
    }

    /// Whether paths bend at both alike.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.at, self.walls, self.role, self.is_border)
            == (other.at, other.walls, other.role, other.is_border)
    }

    fn new(at: Vec2, edge: u32, role: Role) -> Self {
        let (walls, counts) = ([at.to_f32(); 2], [0; 2]);
        let [is_border, is_plain, is_settled] = [false; 3];
        Self { at, walls, edge, lines: NONE, counts, role, is_border, is_plain, is_settled }
    }

    #[inline(always)]
    pub(super) fn wall(&self, side: usize) -> Vec2 {
        Vec2::from(self.walls[side]) - self.at
    }

    /// Whether a shortest path can use the line that leaves towards `direction`: it must touch the
    /// walls without pointing between them. Stops and tips have no walls, so any line will do.
    #[inline(always)]
    pub(super) fn is_tangent(&self, direction: Vec2) -> bool {
        let [a, b] = [0, 1].map(|side| self.wall(side).cross(direction));
        (a * b >= 0.0) & (self.role != Role::Flat) | (self.role == Role::Stop)
    }

    /// The wall nearer to a tangent line. It means nothing unless the corner is reflex.
    #[inline(always)]
    pub(super) fn side(&self, direction: Vec2) -> u16 {
        u16::from(self.wall(0).cross(direction) + self.wall(1).cross(direction) < 0.0)
    }

    /// After a leg from `before` that arrives on a side, the taut lines lie to the left of this.
    #[inline(always)]
    pub(super) fn heading(&self, before: Vec2, side: u16) -> Vec2 {
        if side == 0 { self.at - before } else { before - self.at }
    }

    /// The number of sides on which lines leave it.
    pub(super) fn sides(&self) -> usize {
        match self.role {
            Role::Reflex => 2,
            Role::Tip | Role::Stop => 1,
            Role::Flat => 0,
        }
    }

    /// The tangent directions on one side, or `None` for all.
    pub(super) fn window(&self, side: usize) -> Option<Window> {
        let (a, b) = (self.wall(0), self.wall(1));
        (self.role == Role::Reflex).then_some(if side == 0 { [a, -b] } else { [-a, b] })
    }

    #[inline(always)]
    pub(super) fn place(&self, ground: &Ground, links: &Links) -> Place {
        match self.role {
            Role::Stop => links.place(self.edge),
            _ => Place { at: self.at, polygon: ground.edge(self.edge).polygon },
        }
    }

    /// The polygons that hold it.
    pub(super) fn homes<'a>(
        &self,
        ground: &'a Ground,
        links: &Links,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let is_vertex = self.role != Role::Stop;
        let first =
            if is_vertex { self.edge } else { ground.polygon(links.place(self.edge).polygon).edge };
        ground.fan(first, move |_| is_vertex).map(|edge| ground.edge(edge).polygon)
    }
}

/// The stops of the links, in order, and then the vertices that are corners.
pub(super) fn find_corners(ground: &mut Ground, links: &Links) -> Vec<Corner> {
    let mut corners: Vec<Corner> = links.stops().map(|stop| Corner::of_stop(links, stop)).collect();
    let (mut seen, mut fan) = (vec![false; ground.edges.len() as usize], Vec::new());
    for edge in 0..ground.edges.len() {
        if seen[edge as usize] || ground.edge(edge).polygon == NONE {
            continue;
        }
        fan.clear();
        fan.extend(ground.fan(edge, |_| true));
        let corner = corner_of(ground, &fan);
        for &edge in &fan {
            seen[edge as usize] = true;
            ground.edges[edge].corner = corner.map_or(NONE, |_| corners.len() as u32);
        }
        corners.extend(corner);
    }
    corners
}

pub(super) fn corner_of(ground: &Ground, fan: &[u32]) -> Option<Corner> {
    let (first, last) = (ground.edge(fan[0]), ground.edge(fan[fan.len() - 1]));
    let kind = |edge: &u32| ground.polygon(ground.edge(*edge).polygon).kind;
    let is_border = ground.kinds.len() > 1 && fan.iter().any(|edge| kind(edge) != kind(&fan[0]));
    let role = if first.twin == NONE { role_of(ground, fan) } else { Role::Flat };
    let ends = if role == Role::Reflex { [first.next, last.prev] } else { [fan[0]; 2] };
    let walls = ends.map(|edge| ground.edge(edge).at().to_f32());
    let corner = Corner { walls, is_border, ..Corner::new(first.at(), fan[0], role) };
    (role != Role::Flat || is_border).then_some(corner)
}

/// By how far a fan turns from its first edge. No one polygon turns more than a half turn.
fn role_of(ground: &Ground, fan: &[u32]) -> Role {
    let [at, first] = ground.ends(fan[0]);
    let (mut role, mut has_half_turn) = (Role::Flat, false);
    for &edge in fan {
        let side = (first - at).cross(ground.edge(ground.edge(edge).prev).at() - at);
        if side < 0.0 {
            role = Role::Reflex;
        } else if has_half_turn {
            return Role::Tip;
        }
        has_half_turn = side <= 0.0;
    }
    role
}
