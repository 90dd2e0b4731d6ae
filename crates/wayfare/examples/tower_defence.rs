//! A tower defence on a weighted grid. Towers are built while the creeps walk, but never so as to
//! seal the way. Run it with `cargo run -p wayfare --example tower_defence [SEED]`.

use fastrand::Rng;
use std::collections::BTreeMap;
use wayfare::{
    Filter, Kind, Result,
    crowd::{AgentId, AgentSettings, Crowd, EventKind},
    grid::{Cell, FLOOR, Grid, Moves, WALL},
};

const FIELD: [&str; 11] = [
    "........#.......~~~~....#.......",
    "........#......~~~~~....#..===..",
    "..=========....~~~~........=.=..",
    "..=.....#.=.....~~~.....#..=.=..",
    "..=.....#.=.....~~~~....#..=.=..",
    "===.....#.=......~~~....#..=.===",
    "........#.=.....~~~~....#..=....",
    "...~~...#.=.....~~~.....#..=....",
    "..~~~~....==================....",
    "...~~~..#.......~~~.....#.......",
    "........#......~~~~~....#.......",
];
const GATE: Cell = [0, 5];
const KEEP: Cell = [31, 5];

const ROAD: Kind = 1;
const SWAMP: Kind = 2;

const FRAMES_A_SECOND: u32 = 20;
const WAVES: u32 = 4;
const TOWER_RANGE: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Score {
    towers: u32,
    refused: u32,
    slain: u32,
    let_in: u32,
}

struct Game {
    rng: Rng,
    grid: Grid,
    creeps: Crowd<2>,
    health: BTreeMap<AgentId, u32>,
    towers: Vec<Cell>,
    score: Score,
}

impl Game {
    fn new(seed: u64) -> Result<Self> {
        let kind = |symbol| match symbol {
            '#' => WALL,
            '=' => ROAD,
            '~' => SWAMP,
            _ => FLOOR,
        };
        let kinds: Vec<Kind> = FIELD.concat().chars().map(kind).collect();
        let mut grid = Grid::from_kinds(32, 11, Moves::Eight, &kinds)?;
        grid.set_cost(ROAD, 0.5)?;
        grid.set_cost(SWAMP, 4.0)?;
        let (creeps, health, towers, score) = Default::default();
        Ok(Self { rng: Rng::with_seed(seed), grid, creeps, health, towers, score })
    }

    /// A wave is ten creeps, one a second, and lasts until none is left.
    fn play_wave(&mut self, wave: u32) -> Result<()> {
        for second in 0.. {
            if second < 10 {
                self.spawn(5 * wave)?;
            } else if self.creeps.is_empty() {
                break;
            }
            if second % 2 == 1 {
                self.build()?;
            }
            self.shoot()?;
            (0..FRAMES_A_SECOND).try_for_each(|_| self.march())?;
        }
        let cost = self.grid.distance(GATE, KEEP)?;
        println!("After wave {wave} the way costs {cost:.1}. {:?}", self.score);
        Ok(())
    }

    /// One creep in three is a toad, which is slow but at home in the swamp.
    fn spawn(&mut self, health: u32) -> Result<()> {
        let is_toad = self.rng.u8(..3) == 0;
        let (radius, speed) = if is_toad { (0.45, 1.8) } else { (0.3, 2.5) };
        let body = AgentSettings { radius, speed, ..AgentSettings::default() };
        let creep = self.creeps.add(self.grid.center(GATE), &body)?;
        if is_toad {
            self.creeps.set_filter(creep, &Filter::new().with_cost(SWAMP, 0.25)?)?;
        }
        self.health.insert(creep, health);
        self.creeps.set_destination(creep, self.grid.center(KEEP))
    }

    /// Tries a tower somewhere on the cheapest way. The creeps find a new one by themselves.
    fn build(&mut self) -> Result<()> {
        let way = self.grid.find_path(GATE, KEEP)?.cells;
        let site = way[self.rng.usize(1..way.len() - 1)];
        let ground = self.grid.ground(site).expect("the way is on the grid");
        self.grid.set_kind(site, WALL)?;

        // Reachability takes no search, so it can be asked for every creep.
        let creeps = self.creeps.positions().filter_map(|at| self.grid.cell_at(at));
        if creeps.chain([GATE]).all(|cell| self.grid.is_reachable(cell, KEEP)) {
            self.towers.push(site);
            self.score.towers += 1;
            return Ok(());
        }
        println!("A tower at {site:?} is refused: it would block the way.");
        self.score.refused += 1;
        self.grid.set_kind(site, ground)
    }

    /// Each tower hits the creep in range that has the least way to go.
    fn shoot(&mut self) -> Result<()> {
        for &tower in &self.towers {
            let [x, y] = self.grid.center(tower);
            let is_in_range = |[u, v]: [f32; 2]| libm::hypotf(u - x, v - y) <= TOWER_RANGE;
            let targets = self.creeps.agents().filter(|creep| is_in_range(creep.position));
            if let Some(creep) = targets.min_by(|a, b| a.remaining.total_cmp(&b.remaining))
                && *self.health.entry(creep.id).and_modify(|left| *left -= 1).or_default() == 0
            {
                self.creeps.remove(creep.id)?;
                self.score.slain += 1;
            }
        }
        Ok(())
    }

    fn march(&mut self) -> Result<()> {
        self.creeps.step(&self.grid, 1.0 / FRAMES_A_SECOND as f32)?;
        for event in self.creeps.events().to_vec() {
            if event.kind == EventKind::Arrived {
                self.creeps.remove(event.agent)?;
                self.score.let_in += 1;
            }
        }
        Ok(())
    }

    /// The field, with `T` for a tower and `o` for the cheapest way.
    fn draw(&self) -> Result<()> {
        let way = self.grid.find_path(GATE, KEEP)?.cells;
        for (y, row) in (0..).zip(FIELD) {
            let symbol = |(x, ground)| match [x, y] {
                cell if self.towers.contains(&cell) => 'T',
                cell if way.contains(&cell) => 'o',
                _ => ground,
            };
            println!("{}", (0..).zip(row.chars()).map(symbol).collect::<String>());
        }
        Ok(())
    }
}

fn play(seed: u64) -> Result<Game> {
    let mut game = Game::new(seed)?;
    (1..=WAVES).try_for_each(|wave| game.play_wave(wave))?;
    Ok(game)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    Ok(play(seed)?.draw()?)
}

#[test]
fn towers_lengthen_the_way_but_never_seal_it() -> Result<()> {
    let first_cost = Game::new(0)?.grid.distance(GATE, KEEP)?;
    for seed in 1..=5 {
        let Game { grid, score, .. } = play(seed)?;
        let cost = grid.distance(GATE, KEEP)?;
        assert!(cost.is_finite() && cost > 1.5 * first_cost, "{cost}");
        assert_eq!(score.slain + score.let_in, 10 * WAVES);
        assert!(score.slain > 0 && score.let_in > 0 && score.refused > 0, "{score:?}");
        assert_eq!(play(seed)?.score, score);
    }
    Ok(())
}
