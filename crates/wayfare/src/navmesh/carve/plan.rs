//! Works out which polygons an edit takes away and which it adds, without changing anything.

use super::{
    Window,
    shape::{overlap, rounding, side},
    trace::{Tracer, crossing, stored},
};
use crate::{
    Kind,
    geometry::{Bounds, Filler, Vec2, faults},
    navmesh::{
        ground::{Ground, NONE, Point},
        walkable::Walkable,
    },
    sort::Sort,
};
use std::ops::Range;

/// With more shapes than this in reach, each side asks the tree for those near it.
const MOST_LISTED: usize = 24;
/// More sides than this in a window are a pile, of which most are covered.
const PILE: usize = 500;

/// A cell to be carved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub(super) cell: u32,
    /// All of it, and not only the window.
    pub(super) is_whole: bool,
}

/// A polygon to be added.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) cell: u32,
    pub(super) kind: Kind,
    /// It is the cell itself.
    pub(super) is_whole: bool,
    pub(super) sides: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) start: Point,
    /// The cell in which its twin lies, or `NONE` at a wall.
    pub(super) beyond: u32,
}

/// An edge of the gap that is to be filled, with ground of this kind to its left.
#[derive(Clone, Copy, Debug)]
struct Border {
    ends: [[f32; 2]; 2],
    kind: Kind,
    beyond: u32,
    /// At its start, if that is known.
    height: Option<f32>,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) doomed: Vec<u32>,
    pub(super) pieces: Vec<Piece>,
    pub(super) sides: Vec<Side>,
    /// Cells that could not be filled, and where.
    pub(super) faults: Vec<(u32, Vec2)>,
    outline: Vec<Vec2>,
    /// The sides of shapes that pass the window, and the shapes that may cover them.
    passing: Vec<(u32, [Vec2; 2])>,
    listed: Vec<u32>,
    borders: Vec<Border>,
    edges: Vec<[[f32; 2]; 2]>,
    tracer: Tracer,
    filler: Filler,
}

/// One cell, and the window on it.
#[derive(Clone, Copy)]
struct Site<'a> {
    walkable: &'a Walkable,
    cell: u32,
    bounds: Bounds,
    /// Every edge that touches this is made anew, and no other.
    window: Bounds,
    /// A line that misses this has no such edge, however it is rounded.
    vicinity: Bounds,
    /// See [`Window`].
    newcomer: Option<u64>,
}

impl Site<'_> {
    #[inline(always)]
    fn is_renewed(&self, [from, to]: [[f32; 2]; 2]) -> bool {
        self.window.meets_line(from.into(), to.into())
    }
}

impl Plan {
    pub(super) fn make(&mut self, walkable: &Walkable, jobs: &[Job], window: Window) {
        self.doomed.clear();
        self.pieces.clear();
        self.sides.clear();
        self.faults.clear();
        for &job in jobs {
            let bounds = walkable.cell_bounds(job.cell);
            let margin = 3.0 * rounding(bounds.magnitude()) as f32;
            let wanted = if job.is_whole { bounds } else { window.bounds };
            let wanted = wanted.between(bounds.heights()).common(bounds).grown(margin, 0.0);
            let vicinity = wanted.grown(margin, 0.0);
            let newcomer = window.newcomer.filter(|_| !job.is_whole);
            let site =
                Site { walkable, cell: job.cell, bounds, window: wanted, vicinity, newcomer };
            let first = self.doomed.len();
            self.doom(site);
            if newcomer.is_none() || first < self.doomed.len() {
                self.plan_cell(site, first, job.is_whole);
            }
        }
    }

    /// Lists the polygons that touch the window, and keeps their edges that do not as borders.
    fn doom(&mut self, site: Site) {
        let (ground, [low, high]) = (&site.walkable.ground, site.window.corners());
        self.borders.clear();
        ground.pieces_touching(site.cell, site.window, |number| {
            let (first, polygon) = (self.borders.len(), ground.polygon(number));
            for edge in ground.sides(number) {
                let ends = [edge.start, ground.edge(edge.next).start].map(|[x, y, _]| [x, y]);
                if !site.is_renewed(ends) {
                    let beyond = ground
                        .edges
                        .get(edge.twin)
                        .map_or(NONE, |twin| ground.polygon(twin.polygon).cell);
                    self.borders.push(Border {
                        ends,
                        kind: polygon.kind,
                        beyond,
                        height: Some(edge.start[2]),
                    });
                }
            }
            let is_crossed = self.borders.len() - first < usize::from(polygon.sides);
            if is_crossed || ground.depth(number, low.lerp(high, 0.5)) >= 0.0 {
                self.doomed.push(number);
            } else {
                self.borders.truncate(first);
            }
            true
        });
    }

    /// The cell's doomed polygons start at `first`.
    fn plan_cell(&mut self, site: Site, first: usize, is_whole: bool) {
        let base = &site.walkable.base.ground;
        self.outline.clear();
        self.outline.extend(base.outline(site.cell));
        for edge in base.ring(site.cell) {
            self.trace_edge(site, edge);
        }
        if site.walkable.cells[site.cell].shapes > 0 {
            self.trace_shapes(site, first);
        }
        if is_whole && self.is_bare(base, site.cell) {
            return self.restore(site, first);
        }
        let (pieces, sides) = (self.pieces.len(), self.sides.len());
        if !self.fill(site) {
            self.pieces.truncate(pieces);
            self.sides.truncate(sides);
        }
    }

    fn is_bare(&self, base: &Ground, cell: u32) -> bool {
        let is_edge = |(border, edge): (&Border, u32)| {
            border.kind == base.polygon(cell).kind && border.ends.map(Vec2::from) == base.ends(edge)
        };
        self.borders.len() == self.outline.len()
            && self.borders.iter().zip(base.ring(cell)).all(is_edge)
    }

    /// Plans the cell itself, unless it is there already with the same walls.
    fn restore(&mut self, Site { walkable, cell, .. }: Site, first: usize) {
        let (ground, base) = (&walkable.ground, &walkable.base.ground);
        let is_alike = |(border, edge): (&Border, u32)| {
            (border.beyond == NONE) == (ground.edge(edge).twin == NONE)
        };
        if ground.is_there(cell) && self.borders.iter().zip(ground.ring(cell)).all(is_alike) {
            return self.doomed.truncate(first);
        }
        let (start, sides) = (self.sides.len(), base.sides(cell).iter().zip(&self.borders));
        self.sides
            .extend(sides.map(|(edge, border)| Side { start: edge.start, beyond: border.beyond }));
        let kind = base.polygon(cell).kind;
        self.pieces.push(Piece { cell, kind, is_whole: true, sides: start..self.sides.len() });
    }

    /// Both cells along an edge cut it at the same points, since each looks at both banks.
    fn trace_edge(&mut self, site: Site, edge: u32) {
        let Walkable { base, shapes, cells, .. } = site.walkable;
        let (base, line) = (&base.ground, base.ground.ends(edge));
        if !site.vicinity.meets_line(line[0], line[1]) {
            return;
        }
        let banks = [Some(site.cell), base.across(edge)];
        let floors =
            banks.into_iter().flatten().map(|cell| site.bounds.between(cells[cell].heights));
        self.tracer.begin([0.0, 1.0]);
        let is_left =
            shapes.along(line, floors.fold(Bounds::EMPTY, Bounds::join).heights(), |index| {
                let shape = shapes.get(index);
                shape.overlap(line).is_none_or(|overlap| {
                    let lies_on = |cell| site.walkable.is_level_with(shape, cell);
                    self.tracer.add(
                        index,
                        shape.effect,
                        overlap,
                        banks.map(|bank| bank.is_some_and(lies_on)),
                    )
                })
            });
        if !is_left {
            return;
        }
        let bare = banks.map(|bank| Some(base.polygon(bank?).kind));
        let ([x, y, height], other) = (base.edge(edge).start, banks[1].unwrap_or(NONE));
        self.tracer.follow(shapes, line, line.map(Vec2::to_f32), bare, |ends, [here, there]| {
            if let Some(kind) = here.filter(|_| site.is_renewed(ends)) {
                let (beyond, height) =
                    (there.map_or(NONE, |_| other), (ends[0] == [x, y]).then_some(height));
                self.borders.push(Border { ends, kind, beyond, height });
            }
        });
    }

    fn trace_shapes(&mut self, site: Site, first: usize) {
        let Site { walkable, cell, .. } = site;
        let mut reach = Bounds::EMPTY;
        self.passing.clear();
        walkable.shapes.touching(site.vicinity, |index, shape| {
            if walkable.is_level_with(shape, cell) {
                reach = reach.join(shape.bounds);
                let passing =
                    shape.sides().filter(|&[from, to]| site.vicinity.meets_line(from, to));
                self.passing.extend(passing.map(|line| (index, line)));
            }
            true
        });
        if let Some(newcomer) = site.newcomer.filter(|_| self.passing.len() > PILE) {
            self.skip_covered(site, first, newcomer);
        }
        self.listed.clear();
        walkable.shapes.touching(
            reach.common(site.bounds).between(site.bounds.heights()),
            |index, shape| {
                self.listed.extend(walkable.is_level_with(shape, cell).then_some(index));
                self.listed.len() <= MOST_LISTED
            },
        );
        for index in 0..self.passing.len() {
            self.trace_side(site, self.passing[index]);
        }
    }

    /// A new obstacle uncovers nothing, so only its own sides matter, and those of the shapes that
    /// pass through a vertex of the doomed polygons.
    fn skip_covered(&mut self, Site { walkable, bounds, .. }: Site, first: usize, newcomer: u64) {
        let margin = 3.0 * rounding(bounds.magnitude()) as f32;
        self.listed.clear();
        for at in self.doomed[first..].iter().flat_map(|&polygon| walkable.ground.outline(polygon))
        {
            let spot = Bounds::flat([at]).grown(margin, 0.0);
            walkable.shapes.touching(spot, |index, shape| {
                self.listed.extend(shape.passes(&spot).then_some(index));
                true
            });
        }
        self.listed.order();
        let matters = |index| {
            self.listed.binary_search(&index).is_ok()
                || walkable.shapes.get(index).owner == newcomer
        };
        self.passing.retain(|&(index, _)| matters(index));
    }

    fn trace_side(&mut self, site: Site, (own, line): (u32, [Vec2; 2])) {
        let (Site { walkable, cell, .. }, shapes) = (site, &site.walkable.shapes);
        let Some(inside) = overlap(&self.outline, line) else { return };
        self.tracer.begin(inside.map(|end| end.0));
        self.tracer.apply(shapes.get(own).effect, [true, false], true);
        let is_listed = self.listed.len() <= MOST_LISTED;
        let mut cover = |index: u32| {
            let shape = shapes.get(index);
            let overlap = (index != own).then(|| shape.overlap(line)).flatten();
            let overlap = overlap.filter(|_| is_listed || walkable.is_level_with(shape, cell));
            overlap.is_none_or(|overlap| self.tracer.add(index, shape.effect, overlap, [true; 2]))
        };
        let is_left = match is_listed {
            true => self.listed.iter().copied().all(&mut cover),
            false => shapes.along(line, site.bounds.heights(), cover),
        };
        if !is_left {
            return;
        }
        let ends = [0, 1].map(|end| match inside[end].1 {
            Some(edge) => crossing(line, side(&self.outline, edge)),
            None => stored(line[end]),
        });
        let bare = [Some(walkable.base.ground.polygon(cell).kind); 2];
        self.tracer.follow(shapes, line, ends, bare, |[from, to], [left, right]| {
            if left != right && site.is_renewed([from, to]) {
                for (ends, here, there) in [([from, to], left, right), ([to, from], right, left)] {
                    let beyond = there.map_or(NONE, |_| cell);
                    self.borders.extend(here.map(|kind| Border {
                        ends,
                        kind,
                        beyond,
                        height: None,
                    }));
                }
            }
        });
    }

    /// Fills the borders of each kind with pieces, and tells whether that worked.
    fn fill(&mut self, Site { walkable, cell, .. }: Site) -> bool {
        let Self { borders, edges, filler, pieces, sides, .. } = self;
        let (base, faultless) = (&walkable.base.ground, self.faults.len());
        borders.order_stably_by_key(|border| border.kind);
        for group in borders.chunk_by_mut(|a, b| a.kind == b.kind) {
            edges.clear();
            edges.extend(group.iter().map(|border| border.ends));
            let kind = group[0].kind;
            let is_filled = filler.fill(edges, |ring| {
                let first = sides.len();
                sides.extend(ring.iter().map(|side| {
                    let Border { ends: [[x, y], _], beyond, ref mut height, .. } =
                        group[side.edge as usize];
                    let height = *height.get_or_insert_with(|| base.height(cell, [x, y].into()));
                    Side {
                        start: [x, y, height],
                        beyond: if side.is_given { beyond } else { cell },
                    }
                }));
                pieces.push(Piece { cell, kind, is_whole: false, sides: first..sides.len() });
            });
            if !is_filled {
                let blamed = faults(edges).into_iter().chain([edges[0][0]]);
                self.faults.extend(blamed.map(|at| (cell, Vec2::from(at))));
            }
        }
        self.faults.len() == faultless
    }
}
