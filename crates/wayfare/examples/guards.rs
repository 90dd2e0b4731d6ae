//! Guards patrol a house of three storeys, and chase a thief who is after the jewels at the top,
//! while doors open and shut. Run it with `cargo run -p wayfare --example guards [SEED]`.

use fastrand::Rng;
use wayfare::{
    Filter, Footprint, Kind, Result, Sight,
    bake::{Agent, Level, Shape, Transform},
    crowd::{AgentId, AgentSettings, Crowd, State},
    navmesh::{Link, NavMesh},
};

type Point = [f32; 3];

/// The heights of the floors. Y is up.
const STOREYS: [f32; 3] = [0.0, 3.0, 6.0];
const STREET: Point = [1.0, 0.0, 15.0];
const JEWELS: Point = [22.0, 6.0, 14.0];
/// A laundry chute, which is too narrow for the guards.
const CHUTE: Kind = 1;

const FRAME: f32 = 0.05;
const EYESIGHT: f32 = 7.0;
const REACH: f32 = 1.0;

/// Each storey is two rooms, with two doorways between them. The stairs are in a well along one side.
fn house() -> Result<NavMesh<3>> {
    let mut level = Level::new();
    let mut block = |low: Point, size: Point| {
        let center = [0, 1, 2].map(|axis| low[axis] + size[axis] / 2.0);
        level.add(Shape::Box { size }, Transform::at(center)).map(drop)
    };
    for y in STOREYS {
        block([0.0, y - 0.2, 2.0], [24.0, 0.2, 14.0])?;
        block([0.0, y - 0.2, 0.0], [9.0, 0.2, 2.0])?;
        block([15.0, y - 0.2, 0.0], [9.0, 0.2, 2.0])?;
        block([9.0, y, 2.0], [6.0, 2.8, 0.2])?;
        for (z, length) in [(2.0, 2.0), (5.5, 7.0), (14.0, 2.0)] {
            block([11.9, y, z], [0.2, 2.8, length])?;
        }
    }
    for y in [0.0, 3.0] {
        for step in (0..15_u8).map(f32::from) {
            block([14.6 - 0.4 * step, y + 0.2 * step, 0.0], [0.4, 0.2, 2.0])?;
        }
    }
    let mut mesh = level.bake(Agent { radius: 0.4, ..Agent::default() })?;
    let chute = Link::new([22.0, 6.0, 5.0], [22.0, 0.0, 5.0]);
    mesh.add_link(Link { one_way: true, kind: Some(CHUTE), ..chute })?;
    Ok(mesh)
}

/// A door in either doorway of a storey. It carves no other storey.
fn door(y: f32, rng: &mut Rng) -> Footprint<3> {
    Footprint::cuboid([12.0, y + 1.0, if rng.bool() { 4.75 } else { 13.25 }], [0.2, 2.0, 1.5], 0.0)
}

fn distance(a: Point, b: Point) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f32>().sqrt()
}

struct Guard {
    id: AgentId,
    beat: [Point; 4],
    is_chasing: bool,
}

impl Guard {
    fn post(crowd: &mut Crowd<3>, y: f32, rng: &mut Rng) -> Result<Self> {
        let mut beat = [[3.0, y, 5.0], [20.0, y, 5.0], [20.0, y, 13.0], [6.0, y, 11.0]];
        beat.rotate_left(rng.usize(..3));
        let id = crowd.add(beat[0], &body(2.0))?;
        crowd.set_filter(id, &Filter::new().forbid(CHUTE))?;
        crowd.patrol(id, &beat)?;
        Ok(Self { id, beat, is_chasing: false })
    }

    /// Runs at the thief, or to where it last saw her, and then walks its beat again. Tells whether
    /// it has caught her.
    fn think(&mut self, crowd: &mut Crowd<3>, mesh: &NavMesh<3>, thief: Point) -> Result<bool> {
        let me = crowd.agent(self.id)?;
        let gap = distance(me.position, thief);
        if gap < EYESIGHT && mesh.surface().is_clear(me.position, thief) {
            if !std::mem::replace(&mut self.is_chasing, true) {
                println!("  A guard at {:.0?} gives chase.", me.position);
            }
            crowd.set_agent_settings(self.id, &body(3.6))?;
            crowd.set_destination(self.id, thief)?;
        } else if self.is_chasing && matches!(me.state, State::Arrived | State::AtPartialEnd) {
            println!("  A guard at {:.0?} has lost her.", me.position);
            self.is_chasing = false;
            crowd.set_agent_settings(self.id, &body(2.0))?;
            crowd.patrol(self.id, &self.beat)?;
        }
        Ok(gap < REACH)
    }
}

fn body(speed: f32) -> AgentSettings {
    AgentSettings { radius: 0.4, speed, ..AgentSettings::default() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Caught { has_jewels: bool },
    Escaped,
    Dawn,
}

fn night(mut mesh: NavMesh<3>, rng: &mut Rng) -> Result<Ending> {
    let (mut crowd, mut guards, mut doors) = (Crowd::new(), Vec::new(), Vec::new());
    for y in STOREYS {
        guards.push(Guard::post(&mut crowd, y, rng)?);
        doors.push((mesh.add_obstacle(door(y, rng))?, y));
    }
    let thief = crowd.add(STREET, &body(4.5))?;
    crowd.set_destination(thief, JEWELS)?;

    let mut has_jewels = false;
    for frame in 0..1200 {
        if frame % 40 == 0 {
            let (id, y) = doors[rng.usize(..doors.len())];
            mesh.move_obstacle(id, door(y, rng))?;
        }
        crowd.step(&mesh, FRAME)?;
        let she = crowd.agent(thief)?;
        for guard in &mut guards {
            if guard.think(&mut crowd, &mesh, she.position)? {
                return Ok(Ending::Caught { has_jewels });
            }
        }
        if she.state == State::Arrived {
            if std::mem::replace(&mut has_jewels, true) {
                return Ok(Ending::Escaped);
            }
            println!("  The thief has the jewels, after {:.0} seconds.", frame as f32 * FRAME);
            crowd.set_destination(thief, STREET)?;
        }
    }
    Ok(Ending::Dawn)
}

fn play(seed: u64, nights: u32) -> Result<Vec<Ending>> {
    let (mesh, mut rng) = (house()?, Rng::with_seed(seed));
    let play_night = |number| {
        println!("Night {number}");
        night(mesh.clone(), &mut rng).inspect(|ending| println!("  {ending:?}"))
    };
    (1..=nights).map(play_night).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    play(seed, 5)?;
    Ok(())
}

#[test]
fn the_thief_is_caught_on_some_nights_and_gets_away_on_all_others() -> Result<()> {
    let endings = play(1, 60)?;
    let count = |wanted| endings.iter().filter(|&&ending| ending == wanted).count();
    assert_eq!(count(Ending::Dawn), 0);
    assert!(count(Ending::Escaped) > 0, "{endings:?}");
    assert!([false, true].iter().all(|&has_jewels| count(Ending::Caught { has_jewels }) > 0));
    assert_eq!(play(1, 10)?, endings[..10]);
    Ok(())
}
