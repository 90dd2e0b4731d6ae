//! The height of the surface, at a point and along a line.

use super::{
    detail::Sample,
    ground::{Ground, Place, Point, Relief, plan},
    walk::Stretch,
};
use crate::{geometry::Vec2, sort::Sort};

impl Ground {
    #[inline]
    pub(super) fn height(&self, polygon: u32, at: Vec2) -> f32 {
        let polygon = self.polygon(polygon);
        let anchor = self.edge(polygon.edge).start;
        match polygon.relief {
            Relief::Plane(slope) => anchor[2] + (at - plan(anchor)).dot(slope.into()) as f32,
            Relief::Detailed(range) => self.detail(polygon).height(range, at).unwrap_or(anchor[2]),
        }
    }

    #[inline]
    pub(super) fn point(&self, place: Place) -> Point {
        let [x, y] = place.at.to_f32();
        [x, y, self.height(place.polygon, place.at)]
    }
}

/// The heights along a line, in reusable memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    samples: Vec<Sample>,
    pieces: Vec<[Sample; 2]>,
}

impl Profile {
    /// Takes the heights from a place to a point, whose own are `heights`. Tells whether the line
    /// stays on the mesh. Breaks of less than `smooth` between pieces are left out.
    pub(super) fn measure(
        &mut self,
        ground: &Ground,
        from: Place,
        to: Vec2,
        heights: [f32; 2],
        smooth: f32,
    ) -> bool {
        self.samples.clear();
        self.samples.push([0.0, heights[0]]);
        let walked = ground.walk(
            from,
            to,
            |_| 1.0,
            |Stretch { polygon, enters, leaves }| {
                self.pieces.clear();
                match ground.polygon(polygon).relief {
                    Relief::Plane(_) => {
                        let sample =
                            |share| [share as f32, ground.height(polygon, from.at.lerp(to, share))];
                        return add(&mut self.samples, [enters, leaves].map(sample), smooth);
                    }
                    Relief::Detailed(range) => {
                        let within = [enters as f32, leaves as f32];
                        ground.detail(ground.polygon(polygon)).cross(
                            range,
                            [from.at, to],
                            within,
                            &mut self.pieces,
                        );
                    }
                }
                in_order(&mut self.pieces, |piece| add(&mut self.samples, piece, smooth));
            },
        );
        add(&mut self.samples, [[1.0, heights[1]]; 2], f32::INFINITY);
        walked.is_ok()
    }

    /// Calls `keep`, in order, with inner samples such that straight lines through them pass within
    /// `tolerance` of all the others. Each line runs as far as it can.
    pub(super) fn simplify(&self, tolerance: f32, mut keep: impl FnMut(Sample)) {
        let (samples, mut anchor) = (&self.samples[..], 0);
        while anchor + 2 < samples.len() {
            let (start, mut reached) = (samples[anchor], anchor + 1);
            let (mut lowest, mut highest) = (f32::NEG_INFINITY, f32::INFINITY);
            for (index, sample) in samples.iter().enumerate().skip(anchor + 1) {
                let scale = 1.0 / ((sample[0] - start[0]).abs() + 1e-9);
                let (slope, slack) = ((sample[1] - start[1]) * scale, tolerance * scale);
                reached = std::hint::select_unpredictable(
                    (lowest <= slope) & (slope <= highest),
                    index,
                    reached,
                );
                lowest = if slope - slack > lowest { slope - slack } else { lowest };
                highest = if slope + slack < highest { slope + slack } else { highest };
                if lowest > highest {
                    break;
                }
            }
            if reached + 1 < samples.len() {
                keep(samples[reached]);
            }
            anchor = reached;
        }
    }
}

#[inline(always)]
fn add(samples: &mut Vec<Sample>, [near, far]: [Sample; 2], smooth: f32) {
    if samples.last().is_some_and(|last| (last[1] - near[1]).abs() > smooth) {
        samples.push(near);
    }
    samples.push(far);
}

/// Visits pieces by where they start. A few are ranked by counting, which takes no hard branch.
#[inline(always)]
fn in_order(pieces: &mut [[Sample; 2]], mut visit: impl FnMut([Sample; 2])) {
    const FEW: usize = 16;
    if pieces.len() > FEW {
        pieces
            .order_by_key(|piece| [piece[0][0].abs(), piece[1][0], piece[1][1]].map(f32::to_bits));
        return pieces.iter().copied().for_each(visit);
    }
    // Without the sign of -0, the bits of shares sort as they do. The lowest four break ties.
    let (mut keys, mut order) = ([i32::MAX; FEW], [0_u8; FEW]);
    for (index, piece) in pieces.iter().enumerate() {
        keys[index] = (piece[0][0].abs().to_bits() & !15) as i32 | index as i32;
    }
    for index in 0..pieces.len() {
        let rank: u32 = keys.iter().map(|&key| u32::from(key < keys[index])).sum();
        order[rank as usize % FEW] = index as u8;
    }
    order[..pieces.len()].iter().for_each(|&index| visit(pieces[usize::from(index)]));
}
