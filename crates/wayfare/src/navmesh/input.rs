//! What a navmesh is made from, once the ground has been cut into convex polygons.

use crate::Kind;

/// The body that a navmesh is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AgentSize {
    /// How far the polygons keep from the walls.
    pub radius: f32,
    /// In 3D, sets how far above or below a floor a point may lie and still belong to it.
    pub height: f32,
    /// In 3D, edges that meet on the ground plane are joined if their heights differ by no more.
    pub step: f32,
}

impl AgentSize {
    /// A body of this radius, 2 high, that steps up 0.4.
    pub const fn with_radius(radius: f32) -> Self {
        Self { radius, height: 2.0, step: 0.4 }
    }
}

/// Convex polygons in either winding, already clear of the walls by the agent's radius. In 3D, Y
/// is up, and they may lie on several storeys.
///
/// Polygons are joined wherever their edges run together, within a tile or between tiles. They
/// need not share vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile<const D: usize> {
    /// The points that polygons, height detail and walls refer to by index.
    pub vertices: Vec<[f32; D]>,
    /// Links that come and go with the tile, such as the drops and jumps that a bake finds.
    pub links: Vec<Link<D>>,
    indices: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    ends: Vec<Ends>,
    pub(super) walls: Vec<[u32; 2]>,
}

/// Where a polygon's indices and triangles end, and so where those of the next one start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Ends {
    indices: usize,
    triangles: usize,
    kind: Kind,
}

impl<const D: usize> Tile<D> {
    /// A tile with these vertices and no polygon yet.
    pub fn new(vertices: Vec<[f32; D]>) -> Self {
        Self { vertices, ..Self::default() }
    }

    /// Adds a polygon. Its surface is the fan of triangles from its first vertex.
    pub fn add_polygon(&mut self, outline: &[u32], kind: Kind) {
        self.indices.extend_from_slice(outline);
        self.ends.push(Ends { indices: self.indices.len(), triangles: self.triangles.len(), kind });
    }

    pub(super) fn add_polygon_over(&mut self, outline: &[u32], kind: Kind, detail: &[[u32; 3]]) {
        self.triangles.extend_from_slice(detail);
        self.add_polygon(outline, kind);
    }

    /// Makes the edge between two vertices a wall, even if it has a polygon on each side.
    pub fn add_wall(&mut self, from: u32, to: u32) {
        self.walls.push([from, to]);
    }

    /// Each polygon's outline, kind and height detail, in the order in which they were added.
    pub fn polygons(&self) -> impl Iterator<Item = (&[u32], Kind, &[[u32; 3]])> {
        let starts = std::iter::once(Ends::default()).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| {
            let detail = &self.triangles[start.triangles..end.triangles];
            (&self.indices[start.indices..end.indices], end.kind, detail)
        })
    }
}

impl Tile<3> {
    /// Adds a polygon whose heights come from `detail`: triangles in either winding that cover it
    /// on the ground plane without overlapping, and may reach past it.
    pub fn add_detailed_polygon(&mut self, outline: &[u32], kind: Kind, detail: &[[u32; 3]]) {
        self.add_polygon_over(outline, kind, detail);
    }
}

/// A way off the mesh and back onto it: a jump, a ladder or a teleporter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link<const D: usize> {
    /// The ends of the edge where the link starts: twice the same point, unless it is wide.
    pub from: [[f32; D]; 2],
    /// Where it lands. Who leaves a third of the way along `from` lands a third of the way along.
    pub to: [[f32; D]; 2],
    /// The whole cost of taking it, from zero up. By default it is the link's length in space.
    pub cost: Option<f32>,
    /// Whether it leads only from `from` to `to`.
    pub one_way: bool,
    /// With a kind, a filter can forbid the link, and the kind's price multiplies its cost.
    pub kind: Option<Kind>,
    /// The game's own mark, handed back by each path that takes the link.
    pub tag: u64,
}

impl<const D: usize> Link<D> {
    /// A two-way link between two points.
    pub fn new(from: impl Into<[f32; D]>, to: impl Into<[f32; D]>) -> Self {
        Self::wide([from.into(); 2], [to.into(); 2])
    }

    /// A two-way link between two edges.
    pub fn wide(from: [[f32; D]; 2], to: [[f32; D]; 2]) -> Self {
        Self { from, to, cost: None, one_way: false, kind: None, tag: 0 }
    }

    pub(super) fn with_points<const E: usize>(&self, point: fn([f32; D]) -> [f32; E]) -> Link<E> {
        let Self { from, to, cost, one_way, kind, tag } = *self;
        Link { from: from.map(point), to: to.map(point), cost, one_way, kind, tag }
    }
}

/// Everything that one size of agent can walk on.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer<const D: usize> {
    /// The agent that the polygons were shrunk for.
    pub size: AgentSize,
    /// The polygons. How they are shared out among tiles changes no path.
    pub tiles: Vec<Tile<D>>,
    /// Links for this size alone, which get handles. Their ends snap to the mesh; where they cannot,
    /// they are not used.
    pub links: Vec<Link<D>>,
}
