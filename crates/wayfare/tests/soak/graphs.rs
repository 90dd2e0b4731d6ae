//! Waypoint graphs, beside plain Dijkstra.

use crate::{
    episode::Subject,
    waypoints::{checks::*, oracle::*},
};
use fastrand::Rng;
use wayfare::{
    Error, Status,
    save::Map,
    waypoints::{Graph, GraphQuery},
};

impl<const D: usize> Subject<D> for Graph<D>
where
    Self: TryFrom<Map, Error = Error>,
{
    type Map = Self;

    fn new(rng: &mut Rng) -> Self {
        random_graph(rng)
    }

    fn map(&self) -> &Self {
        self
    }

    fn map_mut(&mut self) -> &mut Self {
        self
    }

    fn edit(&mut self, rng: &mut Rng) {
        if rng.u8(..50) == 0 { self.refresh() } else { edit(rng, self) }
    }

    fn query(&mut self, rng: &mut Rng) -> u32 {
        if rng.u8(..3) == 0 {
            check_lookups(rng, self);
            2
        } else {
            check_paths(rng, self)
        }
    }

    fn reindex(&mut self, rng: &mut Rng, earlier: Option<&Self>) {
        match earlier {
            Some(earlier) => self.set_index(any_index(rng, earlier)).unwrap(),
            None => self.clear_index(),
        }
    }

    fn any_point(&mut self, rng: &mut Rng) -> [f32; D] {
        if rng.bool() { any_position(rng) } else { position(self, rng.choice(ids(self)).unwrap()) }
    }

    fn is_in_wall(&self, _: [f32; D], _: f32) -> bool {
        false
    }

    /// One who has been pushed off its link may stand nearer to another, from which there is a way.
    fn has_way(&self, from: [f32; D], to: [f32; D], _: f32) -> bool {
        let is_complete =
            |a, b| self.find_path(a, b).is_ok_and(|path| path.status == Status::Complete);
        let beside = self.nearest_on_link(from, &GraphQuery::default()).unwrap();
        beside.is_some_and(|on| distance(on.position, from) < 1e-3) && is_complete(from, to)
    }
}
