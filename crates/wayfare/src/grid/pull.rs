//! String pulling, a bend at a time: replaces runs of a path's points with straight lines.

/// A line that ties with the points that it replaces must win, despite rounding.
pub(super) const TIE: f64 = 1.0 + 1e-12;

/// The work so far. Points go by their indices.
#[derive(Clone, Debug, Default)]
pub(super) struct Pull {
    /// The points that stay, from the first.
    pub bends: Vec<usize>,
    /// Where the latest line ends, which may yet be slid back.
    loose: usize,
    last: usize,
}

impl Pull {
    pub fn reset(&mut self, points: usize) {
        self.bends.clear();
        self.bends.extend((points > 0).then_some(0));
        (self.loose, self.last) = (0, points.saturating_sub(1));
    }

    pub fn is_done(&self) -> bool {
        self.loose == self.last
    }

    /// Goes as far along the path as one more line will. `line_cost` is the cost of going straight
    /// between two points, if that is allowed and no dearer than walking; neighbours always are.
    pub fn step(&mut self, line_cost: impl Fn(usize, usize) -> Option<f64>) {
        let bend = self.loose;
        let reaches = |count: usize| line_cost(bend, bend + count).is_some();
        self.loose += furthest(self.last - bend, reaches).max(1);
        if bend > 0 {
            self.tighten(bend, line_cost);
        }
        self.bends.extend(self.is_done().then_some(self.last));
    }

    /// Pulling overshoots each corner and can stop short of a later view, so this drops a bend that
    /// is needless, and slides any other back while that is cheaper.
    fn tighten(&mut self, bend: usize, line_cost: impl Fn(usize, usize) -> Option<f64>) {
        let (from, to) = (self.bends[self.bends.len() - 1], self.loose);
        let via = |bend: usize| Some(line_cost(from, bend)? + line_cost(bend, to)?);
        let now = via(bend).unwrap_or(f64::INFINITY);
        if line_cost(from, to).is_none_or(|direct| direct > now * TIE) {
            let is_better = |back: usize| via(bend - back).is_some_and(|cost| cost <= now);
            self.bends.push(bend - furthest(bend - from - 1, is_better));
        }
    }
}

/// A count up to `most` that `holds`, where the next does not; or 0. It gallops, then bisects, so
/// that long lines are not walked once for each of their cells.
fn furthest(most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (0, most + 1);
    while good + 1 < bad {
        let count = if bad > most { (2 * good + 1).min(most) } else { good.midpoint(bad) };
        if holds(count) { good = count } else { bad = count }
    }
    good
}
