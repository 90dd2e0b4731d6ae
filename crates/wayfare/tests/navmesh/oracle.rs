//! Shortest paths among convex obstacles by brute force, with no mesh.

use super::shapes::Point;

pub type Exact = [f64; 2];

/// Obstacles grow by this much, which shuts the gaps of no width where they touch.
const SKIN: f64 = 1e-7;
/// An end on a wall is moved this far, into each gap between the walls that meet there.
const STEP_OFF: f64 = 1e-4;

pub fn exact(point: Point) -> Exact {
    point.map(f64::from)
}

pub fn gap(a: Exact, b: Exact) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

fn dot(a: Exact, b: Exact) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// A convex polygon, as a vertex and the outward normal of each side.
pub struct Convex(Vec<(Exact, Exact)>);

impl Convex {
    pub fn new(polygon: &[Point]) -> Self {
        let at = |index: usize| exact(polygon[index % polygon.len()]);
        let side = |index: usize| {
            let [a, b, c] = [0, 1, 2].map(|step| at(index + step));
            let normal = [(b[1] - a[1]) / gap(a, b), (a[0] - b[0]) / gap(a, b)];
            (a, if dot(normal, c) > dot(normal, a) { normal.map(|v| -v) } else { normal })
        };
        Self((0..polygon.len()).map(side).collect())
    }

    /// The shares of a segment between which it lies in the polygon grown by `skin`.
    pub fn covers(&self, from: Exact, to: Exact, skin: f64) -> Option<[f64; 2]> {
        let (mut low, mut high) = (0.0_f64, 1.0_f64);
        for &(vertex, normal) in &self.0 {
            let [a, b] = [from, to].map(|end| dot(end, normal) - dot(vertex, normal) - skin);
            match (a > 0.0, b > 0.0) {
                (true, true) => return None,
                (true, false) => low = low.max(a / (a - b)),
                (false, true) => high = high.min(a / (a - b)),
                (false, false) => {}
            }
        }
        (low <= high).then_some([low, high])
    }

    /// The vertices of the polygon grown by `skin`.
    pub fn vertices(&self, skin: f64) -> impl Iterator<Item = Exact> {
        let before = self.0.iter().cycle().skip(self.0.len() - 1);
        self.0.iter().zip(before).map(move |(&(vertex, a), &(_, b))| {
            [0, 1].map(|axis| vertex[axis] + (a[axis] + b[axis]) * skin / (1.0 + dot(a, b)))
        })
    }
}

/// A square room from 0 to `size`.
pub struct Room {
    pub size: f64,
    pub obstacles: Vec<Convex>,
}

impl Room {
    pub fn new(size: f32, obstacles: &[Vec<Point>]) -> Self {
        Self { size: size.into(), obstacles: obstacles.iter().map(|o| Convex::new(o)).collect() }
    }

    pub fn is_clear_by(&self, from: Exact, to: Exact, skin: f64) -> bool {
        [from, to].as_flattened().iter().all(|&value| value > skin && value < self.size - skin)
            && self.obstacles.iter().all(|obstacle| obstacle.covers(from, to, skin).is_none())
    }

    pub fn is_clear(&self, from: Exact, to: Exact) -> bool {
        self.is_clear_by(from, to, SKIN)
    }

    pub fn corners(&self) -> Vec<Exact> {
        let all = self.obstacles.iter().flat_map(|obstacle| obstacle.vertices(2.0 * SKIN));
        all.filter(|&at| self.is_clear(at, at)).collect()
    }

    /// Free points at or right beside a point. There are none inside an obstacle.
    pub fn beside(&self, point: Point) -> Vec<Exact> {
        let at = exact(point);
        if self.is_clear(at, at) {
            return vec![at];
        }
        let touching = self.obstacles.iter().filter(|o| o.covers(at, at, SKIN).is_some());
        let normals =
            touching.flat_map(|o| &o.0).map(|side| side.1).chain([[1.0, 0.0], [0.0, 1.0]]);
        let walls = normals.flat_map(|[x, y]| [libm::atan2(x, -y), libm::atan2(-x, y)]);
        let mut angles: Vec<f64> = walls.collect();
        angles.sort_by(f64::total_cmp);
        angles.push(angles[0] + std::f64::consts::TAU);
        let between = angles.windows(2).map(|pair| libm::sincos((pair[0] + pair[1]) / 2.0));
        let points = between.map(|(y, x)| [at[0] + x * STEP_OFF, at[1] + y * STEP_OFF]);
        points.filter(|&at| self.is_clear(at, at)).collect()
    }

    /// With `jumps`, each a start, an end and a cost.
    pub fn shortest(&self, from: Point, to: Point, jumps: &[(Exact, Exact, f64)]) -> Option<f64> {
        let (starts, goals) = (self.beside(from), self.beside(to));
        let mut nodes = [starts.clone(), goals.clone(), self.corners()].concat();
        nodes.extend(jumps.iter().flat_map(|jump| [jump.0, jump.1]));
        let costs = dijkstra(nodes.len(), starts.len(), |a, b| {
            let (a, b) = (nodes[a], nodes[b]);
            let jumps = jumps.iter().filter(|jump| (jump.0, jump.1) == (a, b)).map(|jump| jump.2);
            jumps.fold(if self.is_clear(a, b) { gap(a, b) } else { f64::INFINITY }, f64::min)
        });
        costs[starts.len()..][..goals.len()]
            .iter()
            .copied()
            .filter(|c| c.is_finite())
            .reduce(f64::min)
    }
}

/// The cost to each node of a complete graph from the first `sources` of them.
pub fn dijkstra(count: usize, sources: usize, cost: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; count];
    costs[..sources].fill(0.0);
    let mut open: Vec<usize> = (0..count).collect();
    while let Some(next) =
        (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]]))
    {
        let node = open.swap_remove(next);
        for &other in &open {
            costs[other] = costs[other].min(costs[node] + cost(node, other));
        }
    }
    costs
}
