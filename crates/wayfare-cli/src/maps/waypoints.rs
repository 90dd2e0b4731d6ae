//! Waypoint graphs in 2D and 3D, with or without the level that they lie in.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wayfare::crowd::Crowd;
use wayfare::save::{self, MapRef};
use wayfare::waypoints::{Graph, GraphPath, GraphQuery, GraphSearch, WaypointId};
use wayfare::{Filter, Sight, Status};
use wayfare_import::obstacles::{self, Obstacle};
use wayfare_import::queries::Ends;
use wayfare_import::text::names_match;
use wayfare_import::waypoints::{self, LinkedIn};

use super::blockade::Blockade;
use super::{
    Finder, Handle, Map, Names, Opened, Setting, Walls, build, indexing, options, padded, position,
    trimmed,
};
use crate::args::{MapArgs, SearchArgs};
use crate::console::{self, rounded};
use crate::obj::Obj;
use crate::picture::{self, Arrow, Network, Picture, Request};
use crate::report::Report;
use crate::route::{Points, Route};
use crate::simulation::{Run, Stage};

/// How many islands and dead ends `info` points out.
const MOST_LISTED: usize = 10;

pub fn open(args: &MapArgs) -> Result<Opened> {
    let file = waypoints::read(&args.file)?;
    let names: Names = (1..=255).zip(file.kinds()).collect();
    let (level, own) = open_level(args, &names, file.linked_in.as_ref())?;
    match file.dimensions() {
        Some(3) => build(args, || GraphMap::new(file.to_graph::<3>()?, names, level).priced(&own)),
        Some(_) => build(args, || GraphMap::new(file.to_graph::<2>()?, names, level).priced(&own)),
        None => bail!("{}: there are no waypoints", args.file.display()),
    }
}

/// What a graph's file had that the graph has not.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct GraphNote {
    names: Names,
    linked_in: Option<LinkedIn>,
    /// As a file of obstacles has them. A level keeps its own.
    obstacles: Vec<Value>,
}

/// Readies a graph that was loaded with this `note`.
pub fn open_saved<const D: usize>(graph: Graph<D>, note: &str, args: &MapArgs) -> Result<Opened>
where
    GraphMap<D>: Map,
{
    let GraphNote { names, linked_in, obstacles } = serde_json::from_str(note).unwrap_or_default();
    let (level, own) = open_level(args, &names, linked_in.as_ref())?;
    build(args, || {
        let mut map = GraphMap::new(graph, names, level).priced(&own)?;
        for obstacle in obstacles {
            map.add_obstacle(&serde_json::from_value(obstacle)?)?;
        }
        Ok(map)
    })
}

/// The map that the waypoints lie in.
enum Level {
    Unknown,
    /// With the message that says so.
    Gone(String),
    Open(Box<dyn Map>, Box<Setting>),
}

impl Level {
    fn map(&self) -> Option<&dyn Map> {
        if let Self::Open(map, _) = self { Some(&**map) } else { None }
    }

    fn map_mut(&mut self) -> Option<&mut Box<dyn Map>> {
        if let Self::Open(map, _) = self { Some(map) } else { None }
    }

    fn setting(&self) -> Option<&Setting> {
        if let Self::Open(_, setting) = self { Some(setting) } else { None }
    }
}

/// The level, and the options left for the graph: the prices for its `kinds` of link.
fn open_level(
    args: &MapArgs,
    kinds: &Names,
    linked_in: Option<&LinkedIn>,
) -> Result<(Level, MapArgs)> {
    let is_own = |name: &String| kinds.values().any(|kind| names_match(kind, name));
    let (mut own, mut rest) = (args.clone(), args.clone());
    (own.shape.cost, rest.shape.cost) =
        rest.shape.cost.into_iter().partition(|(name, _)| is_own(name));
    (own.shape.forbid, rest.shape.forbid) = rest.shape.forbid.into_iter().partition(is_own);
    // The level stays as the waypoints were linked in it, and gets new obstacles through the graph.
    (rest.shape.obstacles, rest.shape.crowd, rest.shape.bodies) = Default::default();
    let Some(mut setting) = Setting::of(&rest, linked_in)? else {
        options::warn_of_unused(args, "waypoints without --level", &[]);
        return Ok((Level::Unknown, args.clone()));
    };
    options::warn_of_level_costs(&rest.shape);
    if args.level.file.is_none() && !setting.file.is_file() {
        let message = format!(
            "the waypoints were linked in {}, which is missing. Say where it is with --level, or \
             ignore its walls with --no-level",
            setting.file.display()
        );
        return Ok((Level::Gone(message), own));
    }
    let map = setting.open().with_context(|| format!("the level of {}", args.file.display()))?;
    setting.shape.obstacles.extend(args.shape.obstacles.iter().cloned());
    Ok((Level::Open(map, Box::new(setting)), own))
}

pub struct GraphMap<const D: usize> {
    graph: Graph<D>,
    names: Names,
    filter: Filter,
    level: Level,
    blockade: Blockade<D>,
    smooth: bool,
}

impl<const D: usize> GraphMap<D> {
    fn new(graph: Graph<D>, names: Names, level: Level) -> Self {
        Self {
            graph,
            names,
            filter: Filter::new(),
            level,
            blockade: Blockade::default(),
            smooth: false,
        }
    }

    /// Applies `--cost` and `--forbid`, and the size of a scene's agents.
    fn priced(mut self, args: &MapArgs) -> Result<Self> {
        let level = self.level.map().map_or(D, |level| level.dimensions());
        ensure!(level == D, "the waypoints are {D}D, but the level is {level}D");
        if self.level.map().is_none() {
            let narrowest = args.shape.crowd.iter().copied().reduce(f32::min);
            self.blockade.margin = narrowest.unwrap_or(0.0);
        }
        let kinds: BTreeSet<_> = self.graph.links().map(|(_, link)| link.kind).collect();
        let known = kinds.into_iter().map(|kind| (kind, super::name(&self.names, kind))).collect();
        for (kind, cost) in options::prices(args, &known)? {
            match cost {
                Some(cost) => self.graph.set_cost(kind, cost)?,
                None => self.filter = self.filter.forbid(kind),
            }
        }
        Ok(self)
    }

    fn position(&self, id: WaypointId) -> [f32; D] {
        self.graph.waypoint(id).expect("the graph gave this handle").position
    }

    /// Its name, or else where it is.
    fn label(&self, id: WaypointId) -> Value {
        let name = self.graph.waypoint(id).ok().and_then(|waypoint| waypoint.name.clone());
        name.map_or_else(|| self.position(id).map(rounded).to_vec().into(), Value::from)
    }

    fn network(&self) -> Network {
        let islands = self.graph.islands().into_iter().enumerate();
        let ranks: HashMap<_, _> =
            islands.flat_map(|(rank, ids)| ids.into_iter().map(move |id| (id, rank))).collect();
        let stops = self.graph.waypoints().map(|(id, waypoint)| picture::Stop {
            position: padded(waypoint.position),
            name: waypoint.name.clone(),
            island: ranks.get(&id).copied(),
        });
        let links = self.graph.links().filter(|(_, link)| link.enabled).map(|(_, link)| Arrow {
            ends: [link.from, link.to].map(|end| padded(self.position(end))),
            one_way: link.one_way,
        });
        Network { stops: stops.collect(), links: links.collect() }
    }
}

impl<const D: usize> Map for GraphMap<D>
where
    for<'a> &'a Graph<D>: Into<MapRef<'a>>,
{
    fn dimensions(&self) -> usize {
        D
    }

    fn defect(&self) -> Option<&str> {
        if let Level::Gone(message) = &self.level { Some(message) } else { None }
    }

    fn level_file(&self) -> Option<&Path> {
        self.level.setting().map(|setting| &*setting.file)
    }

    fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<Handle> {
        self.blockade.add(obstacle, &mut self.graph, self.level.map_mut())
    }

    fn remove_obstacle(&mut self, handle: Handle) -> Result<()> {
        self.blockade.remove(handle, &mut self.graph, self.level.map_mut())
    }

    fn settle(&mut self) -> Result<()> {
        self.level.map_mut().map_or(Ok(()), |level| level.settle())
    }

    fn precompute(&mut self) -> Result<()> {
        let index = indexing::build(|settings, watch| self.graph.build_index(settings, watch))?;
        Ok(self.graph.set_index(index)?)
    }

    fn simulate(&mut self, run: Run) -> Result<Report> {
        run.on(self)
    }

    fn configure(&mut self, search: &SearchArgs) -> Result<()> {
        options::warn_of_unused_search(search, "waypoints", &["--smooth"]);
        match self.level.map() {
            Some(level) => drop(level.walls()?),
            None if search.smooth => {
                console::warn("--smooth needs --level MAP, to know where the walls are")
            }
            None => {}
        }
        self.smooth = search.smooth;
        Ok(())
    }

    fn finder(&self) -> Box<dyn Finder + '_> {
        let walls = self.level.map().map(|level| level.walls().expect("`configure` checked this"));
        let (search, detour) = (GraphSearch::new(), GraphSearch::new());
        Box::new(GraphFinder { map: self, walls, search, detour, smoothed: None })
    }

    fn describe(&self, report: &mut Report) {
        let (islands, dead_ends) = (self.graph.islands(), Vec::from_iter(self.graph.dead_ends()));
        let island =
            |ids: &Vec<WaypointId>| json!({"waypoints": ids.len(), "with": self.label(ids[0])});
        let kind = |(&kind, name)| json!({"name": name, "cost": rounded(self.graph.cost(kind))});
        report
            .add("kind", "waypoints")
            .add("dimensions", D)
            .add("waypoints", self.graph.waypoints().len())
            .add("links", self.graph.links().len())
            .add("one_way_links", self.graph.links().filter(|(_, link)| link.one_way).count())
            .add("disabled_links", self.graph.links().filter(|(_, link)| !link.enabled).count())
            .add("obstacles", self.blockade.footprints().len())
            .add("islands", islands.len())
            .add("largest_islands", Vec::from_iter(islands.iter().take(MOST_LISTED).map(island)))
            .add("dead_ends", dead_ends.len())
            .add(
                "first_dead_ends",
                Vec::from_iter(dead_ends.iter().take(MOST_LISTED).map(|&id| self.label(id))),
            )
            .add("terrain", Vec::from_iter(self.names.iter().map(kind)));
        indexing::describe(report, self.graph.index());
    }

    fn draw(&self, mut request: Request) -> Result<Picture> {
        options::warn_of(&[("--explored", request.explored)], "waypoints", &[]);
        (request.network, request.explored) = (Some(self.network()), false);
        if let Some(level) = self.level.map() {
            return level.draw(request);
        }
        request.add_obstacles(self.blockade.footprints());
        Ok(picture::draw_mesh(
            picture::MeshView { is_flat: D == 2, ..Default::default() },
            &request,
        ))
    }

    fn walls(&self) -> Result<Walls<'_>> {
        bail!("waypoints have no walls: --level takes a grid, a navmesh or a 3D level")
    }

    fn export(&self, obj: &mut Obj) {
        obj.group("links");
        for (_, link) in self.graph.links().filter(|(_, link)| link.enabled) {
            obj.line(&[link.from, link.to].map(|end| self.position(end)));
        }
    }

    fn save(&self, output: &Path) -> Result<Vec<u8>> {
        super::ensure_unfiltered(&self.filter)?;
        let linked_in = self.level.setting().map(|setting| setting.record(output)).transpose()?;
        let own = self.blockade.footprints().filter(|_| linked_in.is_none());
        let obstacles = own.map(obstacles::to_json).collect();
        let note = GraphNote { names: self.names.clone(), linked_in, obstacles };
        Ok(save::to_bytes(&self.graph, &serde_json::to_string(&note)?))
    }
}

impl<const D: usize> Stage<D> for GraphMap<D>
where
    Self: Map,
{
    fn step(&self, crowd: &mut Crowd<D>, dt: f32) -> Result<()> {
        Ok(match self.level.map() {
            Some(level) => crowd.step(&self.graph.with_sight(&level.walls()?), dt),
            None if self.blockade.footprints().len() == 0 => crowd.step(&self.graph, dt),
            None => crowd.step(&self.graph.with_sight(&self.blockade), dt),
        }?)
    }

    fn filter(&self) -> Filter {
        self.filter.clone()
    }

    fn inward(&self, point: [f32; D]) -> [f32; D] {
        self.level.map().map_or(point, |level| trimmed(level.footing(padded(point))))
    }
}

struct GraphFinder<'a, const D: usize> {
    map: &'a GraphMap<D>,
    walls: Option<Walls<'a>>,
    search: GraphSearch<D>,
    /// For a path that has to be found again, round obstacles.
    detour: GraphSearch<D>,
    smoothed: Option<GraphPath<D>>,
}

impl<const D: usize> Finder for GraphFinder<'_, D> {
    fn find(&mut self, ends: Ends) -> Result<Route<'_>> {
        let [from, to] = ends.map(position::<D>);
        let sight = self.walls.as_ref().map(|walls| walls.for_path([from, to].map(padded)));
        let sight = sight.as_ref();
        let GraphMap { graph, filter, blockade, .. } = self.map;
        let query = GraphQuery { filter, sight: sight.map(|sight| sight as &dyn Sight<D>) };
        let mut path = self.search.find_path(graph, from, to, &query)?;
        let mut status = path.status;
        // The way round the obstacles has the same end, so that they never bring a goal in reach.
        if let [.., end] = path.points[..]
            && sight.is_none()
            && !blockade.leaves_clear(&path.points)
        {
            let query = GraphQuery { sight: Some(blockade), ..query };
            path = self.detour.find_path(graph, from, end, &query)?;
            status = if status == Status::Complete { path.status } else { status };
        }
        if let Some(sight) = sight.filter(|_| self.map.smooth) {
            path = self.smoothed.insert(path.smoothed(sight));
        }
        let points = Points::Positions { coordinates: path.points.as_flattened(), dimensions: D };
        Ok(Route { status, cost: path.cost, length: path.length, points, links: &[] })
    }
}
