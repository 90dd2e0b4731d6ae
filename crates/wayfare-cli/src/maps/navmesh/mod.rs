//! Navmeshes in 2D and 3D, wherever they came from.

mod export;
mod look;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;
use wayfare::crowd::Crowd;
use wayfare::navmesh::{NavMesh, NavQuery, NavSearch, Polygon, Surface};
use wayfare::save::{self, MapRef};
use wayfare::{ConvertedSight, Filter, Kind, ObstacleId, bake};
use wayfare_import::obstacles::Obstacle;
use wayfare_import::queries::Ends;

use super::{Finder, Handle, Map, Names, Walls, indexing, options, padded, trimmed};
use crate::args::{MapArgs, SearchArgs};
use crate::console::{self, counted, rounded};
use crate::obj::Obj;
use crate::picture::{Picture, Request};
use crate::report::Report;
use crate::route::{Points, Route};
use crate::simulation::{Run, Stage};

pub struct MeshMap<const D: usize> {
    mesh: NavMesh<D>,
    names: Names,
    filter: Filter,
    /// Which of a saved mesh's sizes of agent to use.
    size: usize,
    snap: Option<f32>,
    /// What it was baked from, for pictures.
    level: bake::Level,
    /// Why the bake left no polygon.
    emptiness: Option<String>,
}

impl<const D: usize> MeshMap<D> {
    pub fn new(mesh: NavMesh<D>, names: Names) -> Self {
        if let loose @ 1.. = mesh.surface().loose_links().count() {
            let links = counted(loose, "link");
            console::warn(format_args!("{links} cannot be used: an end is off the navmesh"));
        }
        Self {
            mesh,
            names,
            filter: Filter::new(),
            size: 0,
            snap: None,
            level: bake::Level::new(),
            emptiness: None,
        }
    }

    pub fn with_level(self, level: bake::Level, emptiness: Option<String>) -> Self {
        Self { level, emptiness, ..self }
    }

    /// Applies `--cost` and `--forbid` to a finished mesh.
    pub fn priced(mut self, args: &MapArgs) -> Result<Self> {
        if args.shape.cost.is_empty() && args.shape.forbid.is_empty() {
            return Ok(self);
        }
        let known: Names =
            self.terrain_areas().into_keys().map(|kind| (kind, self.name(kind))).collect();
        for (kind, cost) in options::prices(args, &known)? {
            match cost {
                Some(cost) => self.mesh.set_cost(kind, cost)?,
                None => self.filter = self.filter.forbid(kind),
            }
        }
        Ok(self)
    }

    /// Picks the narrowest of a saved mesh's sizes that the agent fits.
    pub fn sized(mut self, args: &MapArgs) -> Result<Self> {
        options::warn_of_unused(args, "a saved navmesh", &["--radius"]);
        if let Some(radius) = args.shape.radius {
            let radii: Vec<_> = self.mesh.sizes().map(|size| size.radius).collect();
            let cause =
                || anyhow::anyhow!("--radius {radius}: it was baked for {radii:?}; bake it again");
            self.size = self.mesh.size_for(radius).ok_or_else(cause)?;
            if radii[self.size] != radius {
                console::warn(format_args!(
                    "--radius {radius}: it was baked for {}",
                    radii[self.size]
                ));
            }
        }
        Ok(self)
    }

    fn name(&self, kind: Kind) -> String {
        super::name(&self.names, kind)
    }

    fn query(&self) -> NavQuery<'_> {
        NavQuery { filter: &self.filter, size: self.size, snap: self.snap, ..NavQuery::default() }
    }

    fn surface(&self) -> Surface<'_, D> {
        self.mesh.surface_for(&self.query()).expect("the size and the snap distance were checked")
    }

    fn areas_by<T: Ord>(&self, key: impl Fn(&Polygon<D>) -> T) -> BTreeMap<T, f64> {
        let mut areas = BTreeMap::new();
        for polygon in self.surface().polygons() {
            *areas.entry(key(&polygon)).or_default() += polygon.area();
        }
        areas
    }

    fn terrain_areas(&self) -> BTreeMap<Kind, f64> {
        self.areas_by(|polygon| polygon.kind())
    }

    /// Each island with its area, the largest first.
    fn islands(&self) -> Vec<(usize, f64)> {
        let mut islands = Vec::from_iter(self.areas_by(|polygon| polygon.island()));
        islands.sort_by(|a, b| b.1.total_cmp(&a.1));
        islands
    }

    /// The middle of an island's largest polygon.
    fn point_on(&self, island: usize) -> Option<Vec<f64>> {
        let polygons = self.surface().polygons().filter(|polygon| polygon.island() == island);
        let corners: Vec<_> =
            polygons.max_by(|a, b| a.area().total_cmp(&b.area()))?.vertices().collect();
        let mean =
            |axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / corners.len() as f32;
        let middle: [f32; D] = std::array::from_fn(mean);
        Some(self.surface().nearest(middle)?.point().map(rounded).to_vec())
    }
}

impl<const D: usize> Map for MeshMap<D>
where
    for<'a> &'a NavMesh<D>: Into<MapRef<'a>>,
{
    fn dimensions(&self) -> usize {
        D
    }

    fn defect(&self) -> Option<&str> {
        self.emptiness.as_deref()
    }

    fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<Handle> {
        Ok(self.mesh.add_obstacle(obstacle.footprint()?)?.to_bits())
    }

    fn remove_obstacle(&mut self, handle: Handle) -> Result<()> {
        Ok(self.mesh.remove_obstacle(ObstacleId::from_bits(handle))?)
    }

    fn settle(&mut self) -> Result<()> {
        self.mesh.refresh();
        Ok(())
    }

    fn precompute(&mut self) -> Result<()> {
        let index = indexing::build(|settings, watch| self.mesh.build_index(settings, watch))?;
        Ok(self.mesh.set_index(index)?)
    }

    fn footing(&self, position: [f32; 3]) -> [f32; 3] {
        let place = self.surface().locate(trimmed::<D>(position));
        place.map_or(position, |place| padded(place.point()))
    }

    fn simulate(&mut self, run: Run) -> Result<Report> {
        run.on(self)
    }

    fn configure(&mut self, search: &SearchArgs) -> Result<()> {
        options::warn_of_unused_search(search, "a navmesh", &["--snap"]);
        self.snap = search.snap;
        self.mesh.surface_for(&self.query())?;
        Ok(())
    }

    fn finder(&self) -> Box<dyn Finder + '_> {
        Box::new(MeshFinder { mesh: &self.mesh, query: self.query(), search: NavSearch::new() })
    }

    fn describe(&self, report: &mut Report) {
        let surface = self.surface();
        let corner =
            |which: usize| surface.bounds().map(|bounds| bounds[which].map(rounded).to_vec());
        let island = |(island, area)| json!({"area": rounded(area), "at": self.point_on(island)});
        let terrain = |(kind, area)| json!({"name": self.name(kind), "cost": rounded(self.mesh.cost(kind)), "area": rounded(area)});
        report
            .add("kind", "navmesh")
            .add("dimensions", D)
            .add("radius", rounded(surface.size().radius))
            .add("polygons", surface.polygons().len())
            .add("area", surface.area())
            .add("links", surface.links().len())
            .add("obstacles", self.mesh.obstacles().len())
            .add("min", corner(0))
            .add("max", corner(1))
            .add("islands", surface.island_count())
            .add("largest_islands", Vec::from_iter(self.islands().into_iter().take(5).map(island)))
            .add("memory_bytes", self.mesh.memory_bytes())
            .add("terrain", Vec::from_iter(self.terrain_areas().into_iter().map(terrain)));
        indexing::describe(report, self.mesh.index());
        if let triangles @ 1.. = self.level.triangles().len() {
            report.add("level_triangles", triangles);
        }
    }

    fn draw(&self, request: Request) -> Result<Picture> {
        options::warn_of(&[("--explored", request.explored)], "a navmesh", &[]);
        Ok(self.picture(request))
    }

    fn walls(&self) -> Result<Walls<'_>> {
        let (surface, size) = (self.surface(), self.surface().size());
        Ok(Walls {
            sight: Box::new(ConvertedSight { sight: surface, convert: trimmed::<D> }),
            lenient: None,
            reach: [2.0 * size.radius, size.height],
            corners: Box::new(|| self.surface().corners().into_iter().map(padded).collect()),
        })
    }

    fn export(&self, obj: &mut Obj) {
        self.add_to(obj);
    }

    fn save(&self, _: &Path) -> Result<Vec<u8>> {
        super::ensure_unfiltered(&self.filter)?;
        Ok(save::to_bytes(&self.mesh, &serde_json::to_string(&self.names)?))
    }
}

impl<const D: usize> Stage<D> for MeshMap<D>
where
    Self: Map,
{
    fn step(&self, crowd: &mut Crowd<D>, dt: f32) -> Result<()> {
        Ok(crowd.step(&self.mesh, dt)?)
    }

    fn filter(&self) -> Filter {
        self.filter.clone()
    }

    /// A ready-made mesh has no radius: its margin is in its polygons.
    fn admit(&self, radius: f32) -> Result<()> {
        let widest = self.mesh.sizes().map(|size| size.radius).fold(0.0, f32::max);
        ensure!(
            radius <= widest || widest == 0.0,
            "the radius is {radius}, but the map was baked for {widest}; bake it again with --radius"
        );
        Ok(())
    }
}

struct MeshFinder<'a, const D: usize> {
    mesh: &'a NavMesh<D>,
    query: NavQuery<'a>,
    search: NavSearch<D>,
}

impl<const D: usize> Finder for MeshFinder<'_, D> {
    fn find(&mut self, ends: Ends) -> Result<Route<'_>> {
        let [from, to] = ends.map(super::position::<D>);
        let path = self.search.find_path(self.mesh, from, to, &self.query)?;
        let points = Points::Positions { coordinates: path.points.as_flattened(), dimensions: D };
        Ok(Route {
            status: path.status,
            cost: path.cost,
            length: path.length,
            points,
            links: &path.links,
        })
    }
}
