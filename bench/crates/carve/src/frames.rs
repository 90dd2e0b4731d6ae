//! Frames of some moves and many paths. They are drawn up first, and each side then plays them alone.

use crate::{MOVES, PASSES, PATHS, Point, Scene, find_all, micros, scene::Prop};
use harness::Targets;
use wayfare::navmesh::NavSearch;

const FRAMES: usize = 20;

/// The index of a standing prop, and where it goes.
type Move = (usize, Prop);

struct Frame {
    moves: Vec<Move>,
    trips: Vec<[Point; 2]>,
}

impl Scene {
    fn move_ours(&mut self, moves: &[Move]) {
        for (index, prop) in moves {
            self.mesh.move_obstacle(self.standing[*index].1, prop.footprint()).unwrap();
        }
    }

    /// dtTileCache rebuilds once for all the moves of a frame.
    fn move_theirs(&mut self, moves: &[Move]) {
        for (index, prop) in moves {
            self.peer.remove(self.standing[*index].2);
            self.standing[*index].2 = self.peer.add(prop);
        }
        self.peer.update();
    }

    /// Shoves some of the props from `first` on by up to half a metre. Gives the moves back too.
    fn next_frame(&mut self, first: usize) -> (Frame, Vec<Move>) {
        let mut indices: Vec<usize> = (first..self.standing.len()).collect();
        self.rng.shuffle(&mut indices);
        let (mut moves, mut back) = (Vec::new(), Vec::new());
        for &index in &indices[..MOVES] {
            let prop = &mut self.standing[index].0;
            back.push((index, *prop));
            [0, 2].into_iter().for_each(|axis| prop.base[axis] += self.rng.f32() - 0.5);
            moves.push((index, *prop));
        }
        self.move_ours(&moves);
        self.move_theirs(&moves);
        (Frame { moves, trips: self.trips() }, back)
    }

    /// The props before `first` never move.
    pub fn frames(&mut self, what: &str, first: usize, targets: &mut Targets) {
        let (frames, back): (Vec<_>, Vec<_>) = (0..FRAMES).map(|_| self.next_frame(first)).unzip();
        let mut least = [[[f64::INFINITY; 2]; FRAMES]; 2];
        let keep = |least: &mut [f64; 2], times: [f64; 2]| {
            *least = [0, 1].map(|part| least[part].min(times[part]));
        };
        for _ in 0..PASSES {
            back.iter().rev().for_each(|moves| self.move_ours(moves));
            let mut search = NavSearch::new();
            for (Frame { moves, trips }, least) in frames.iter().zip(&mut least[0]) {
                let moving = micros(|| self.move_ours(moves)).1;
                keep(least, [moving, micros(|| find_all(&mut search, &self.mesh, trips)).1]);
            }
            back.iter().rev().for_each(|moves| self.move_theirs(moves));
            for (Frame { moves, trips }, least) in frames.iter().zip(&mut least[1]) {
                let moving = micros(|| self.move_theirs(moves)).1;
                let find = |&[from, to]: &[Point; 2]| {
                    self.peer.detour.find_path(from, to).map_or(0, |path| path.points.len())
                };
                keep(least, [moving, micros(|| trips.iter().map(find).sum::<usize>()).1]);
            }
        }
        let [ours, theirs] = least.map(|frames| {
            [0, 1].map(|part| frames.iter().map(|frame| frame[part]).sum::<f64>() / FRAMES as f64)
        });
        println!(
            "  {MOVES} moves + {PATHS} paths: wayfare {:.0} + {:.0} µs, Detour {:.0} + {:.0} µs",
            ours[0], ours[1], theirs[0], theirs[1]
        );
        let ratio = (theirs[0] + theirs[1]) / (ours[0] + ours[1]);
        targets.at_least(&format!("{} frames, {what}, times Detour", self.name), ratio, 1.5);
    }
}
