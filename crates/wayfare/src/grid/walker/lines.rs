//! The straight lines that replace a path's cells, and the corners between them.

use super::ruler::Ruler;
use crate::{
    Result,
    geometry::Vec2,
    grid::{GridQuery, disc::Disc, pull::TIE, unit::Unit},
    map::{Navigator, Route},
};

/// The cosine of the gentlest turn that is worth cutting.
const SHARP: f64 = 0.85;
/// How far before and after a turn its cut may lie, in widths of the unit. The first that fits is
/// taken; the last but one just fits where two corridors of the body's width meet.
const CUTS: [f64; 5] = [1.2, 0.8, 0.5, 0.29, 0.15];
/// A cut keeps off dearer ground as if it were this many times as deep.
const WARINESS: f64 = 1.4;

/// A point of the path.
#[derive(Clone, Copy)]
pub(super) struct Bead {
    pub at: Vec2,
    /// Of walking here.
    pub cost: f64,
    /// The bead from which the path has led straight here.
    pub run: usize,
}

pub(super) struct Lines<'a> {
    ruler: &'a Ruler<'a>,
    unit: &'a Unit,
    beads: &'a [Bead],
    /// What prices a line, unless all the ground costs the same.
    point: Option<Disc<'a>>,
    least_price: f64,
}

impl<'a> Lines<'a> {
    pub fn new(ruler: &'a Ruler<'a>, unit: &'a Unit, beads: &'a [Bead]) -> Result<Self> {
        let query = GridQuery { filter: ruler.trip.body.filter, ..GridQuery::default() };
        let point = (!unit.is_uniform).then(|| Disc::new(ruler.hull.plane.grid, 0.0, &query));
        let least_price = ruler.hull.plane.grid.least_price(ruler.trip.body);
        Ok(Self { ruler, unit, beads, point: point.transpose()?, least_price })
    }

    fn price_at(&self, at: Vec2) -> f64 {
        let hull = &self.ruler.hull;
        self.unit.price(hull.plane.grid.cells.kind(hull.plane.point_near(at - hull.offset())))
    }

    /// The cost of going straight between two beads, if that is clear and no dearer than walking.
    pub fn short_cut(&self, from: usize, to: usize) -> Option<f64> {
        let (first, last) = (self.beads[from], self.beads[to]);
        (last.run <= from || self.ruler.sees(first.at, last.at)).then(|| self.cost(from, to))?
    }

    fn cost(&self, from: usize, to: usize) -> Option<f64> {
        let (first, last) = (self.beads[from], self.beads[to]);
        if last.run <= from {
            return Some(last.cost - first.cost);
        }
        let price = match &self.point {
            Some(point) => self.ruler.mean_price(point, first.at, last.at)?,
            None => self.least_price,
        };
        let line = price * self.ruler.length(first.at, last.at);
        (first.cost + line <= last.cost * TIE).then_some(line)
    }

    /// Writes the route through these beads.
    pub fn write(&self, bends: &[usize], route: &mut Route) {
        let (ruler, at) = (self.ruler, |bend: usize| self.beads[bend].at);
        let placed = |at: Vec2| match ruler.hull.plane.world(at).to_f32() {
            _ if at == ruler.destination() => [ruler.trip.to[0], ruler.trip.to[1], 0.0],
            [x, y] => [x, y, 0.0],
        };
        route.cost = bends.windows(2).filter_map(|pair| self.cost(pair[0], pair[1])).sum();
        route.push(ruler.trip.from.point());
        for three in bends.array_windows().map(|three| three.map(at)) {
            match self.cut(three) {
                Some(ends) => ends.into_iter().for_each(|end| route.push(placed(end))),
                None => route.push(placed(three[1])),
            }
        }
        bends[1..].last().into_iter().for_each(|&last| route.push(placed(at(last))));
    }

    /// The two gentle turns that replace a sharp one, if there is room for them.
    fn cut(&self, [from, bend, to]: [Vec2; 3]) -> Option<[Vec2; 2]> {
        let (back, on) = ((from - bend).unit(), (to - bend).unit());
        let most = 0.45 * bend.distance(from).min(bend.distance(to));
        let ends = |depth: f64| [back, on].map(|way| bend + way * depth);
        let is_as_cheap = |[from, to]: [Vec2; 2]| {
            let price = |point| self.ruler.mean_price(point, from, to).unwrap_or(f64::INFINITY);
            self.point.as_ref().is_none_or(|point| price(point) <= self.price_at(bend) * TIE)
        };
        let fits = |&depth: &f64| {
            let [from, to] = ends(depth);
            self.ruler.sees(from, to) && is_as_cheap(ends(depth * WARINESS))
        };
        let depths = CUTS.map(|cut| most.min(cut * f64::from(self.ruler.hull.width)));
        (-back.dot(on) < SHARP).then(|| depths.into_iter().find(fits))?.map(ends)
    }
}
