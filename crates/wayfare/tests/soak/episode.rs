//! One map and one crowd, and the random things that are done to them.

use crate::agents::Agents;
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};
use wayfare::{
    Error, Walkable,
    crowd::Crowd,
    save::{self, Map, MapRef},
};

/// The edits, queries and orders of an episode.
const OPERATIONS: u32 = 500;

/// A map, with what is needed to tell whether it answers rightly.
pub trait Subject<const D: usize> {
    type Map: Walkable<D> + Clone + TryFrom<Map, Error = Error>;

    fn new(rng: &mut Rng) -> Self;
    fn map(&self) -> &Self::Map;
    fn map_mut(&mut self) -> &mut Self::Map;

    fn edit(&mut self, rng: &mut Rng);
    /// Checks some random queries, and gives their number.
    fn query(&mut self, rng: &mut Rng) -> u32;
    /// Gives the map the index of an earlier state of itself, or none.
    fn reindex(&mut self, rng: &mut Rng, earlier: Option<&Self::Map>);
    /// Checks what must hold of the map as a whole.
    fn audit(&mut self) {}

    /// Anywhere, even in a wall.
    fn any_point(&mut self, rng: &mut Rng) -> [f32; D];
    /// Whether a body stands in a wall.
    fn is_in_wall(&self, at: [f32; D], radius: f32) -> bool;
    /// Whether a move surely leads from open ground, covered or not, into a wall of the map's own.
    fn enters_wall(&self, _from: [f32; D], _to: [f32; D]) -> bool {
        false
    }
    /// Whether a body can surely walk to a point.
    fn has_way(&self, from: [f32; D], to: [f32; D], radius: f32) -> bool;
}

pub fn reloaded<T: TryFrom<Map, Error = Error>>(saved: &T) -> T
where
    for<'a> &'a T: Into<MapRef<'a>>,
{
    save::from_bytes(&save::to_bytes(saved, "")).unwrap().map.try_into().unwrap()
}

pub fn soak<const D: usize, S: Subject<D>>(episodes: u64)
where
    for<'a> &'a S::Map: Into<MapRef<'a>>,
    for<'a> &'a Crowd<D>: Into<MapRef<'a>>,
    Crowd<D>: TryFrom<Map, Error = Error>,
{
    let number = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let all = 0..episodes * number("WAYFARE_ROUNDS").unwrap_or(1);
    let seeds = number("WAYFARE_SEED").map_or(all, |seed| seed..seed + 1);
    let mut counts = [0; 3];
    let mut play = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let (mut subject, mut agents, mut done) = (S::new(rng), Agents::new(rng), [0; 3]);
        let (mut earlier, is_indexed) = (subject.map().clone(), rng.bool());
        while done.iter().sum::<u32>() < OPERATIONS {
            match rng.u8(..100) {
                0 => *subject.map_mut() = reloaded(subject.map()),
                1 | 2 if is_indexed => subject.reindex(rng, Some(&earlier)),
                3 if rng.u8(..4) == 0 => subject.reindex(rng, None),
                4..8 => earlier.clone_from(subject.map()),
                8 => {
                    // Goes on with a snapshot that was brought up to date.
                    earlier.clone_from(subject.map());
                    std::mem::swap(subject.map_mut(), &mut earlier);
                }
                9 | 10 => agents.twin = reloaded(&agents.crowd),
                11 => agents.twin = agents.crowd.clone(),
                12..40 => {
                    subject.edit(rng);
                    done[0] += 1;
                }
                40..45 => done[1] += subject.query(rng),
                45..75 => {
                    agents.order(rng, &mut subject);
                    done[2] += 1;
                }
                _ => (0..rng.u8(1..8)).for_each(|_| agents.step(&subject)),
            }
        }
        agents.finish(&subject);
        subject.audit();
        (0..3).for_each(|which| counts[which] += done[which]);
    };
    let failed: Vec<u64> =
        seeds.filter(|&seed| catch_unwind(AssertUnwindSafe(|| play(seed))).is_err()).collect();
    assert!(failed.is_empty(), "failed with the seeds {failed:?}");
    let [edits, queries, orders] = counts;
    println!("{edits} edits, {queries} queries and {orders} orders");
}
