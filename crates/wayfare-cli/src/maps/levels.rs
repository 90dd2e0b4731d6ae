//! Reads the files that become navmeshes.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use wayfare::navmesh::{Level, NavMesh};
use wayfare::{
    Progress,
    bake::{self, Agent, Baked, Settings, Surface},
};
use wayfare_import::{levels, meshes};

use super::navmesh::MeshMap;
use super::{Names, Opened, build, options};
use crate::args::{Axis, MapArgs, ShapeArgs};
use crate::console;

pub fn open_2d(args: &MapArgs) -> Result<Opened> {
    options::warn_of_unused(args, "a 2D level", &["--radius", "--navmesh"]);
    let level = meshes::level::read(&args.file)?;
    build(args, || {
        MeshMap::new(NavMesh::from_level(&level, &args.shape.radii(0.5))?, Names::new())
            .priced(args)
    })
}

pub fn open_mesh(args: &MapArgs) -> Result<Opened> {
    options::warn_of_unused(args, "a ready-made navmesh", &["--radius", "--navmesh"]);
    let tile = meshes::mesh::read(&args.file)?;
    build(args, || {
        let mesh = match &args.shape.radii(0.0)[..] {
            [0.0] => NavMesh::from_tile(&tile)?,
            radii => NavMesh::from_level(&Level::from_tile(&tile)?, radii)?,
        };
        MeshMap::new(mesh, Names::new()).priced(args)
    })
}

/// Bakes a 3D level. The names of `--cost` and `--forbid` are those of its materials.
pub fn open_3d(args: &MapArgs) -> Result<Opened> {
    let agent = ["--radius", "--height", "--step", "--slope", "--navmesh", "--scale", "--up"];
    let more = ["--drop", "--jump", "--least-island", "--cell-size", "--tile-size"];
    options::warn_of_unused(args, "a 3D level", &[&agent[..], &more].concat());
    let prices = options::named_prices(args)?;
    ensure!(prices.len() <= 255, "at most 255 materials can be priced");
    let surface = |(kind, &(name, cost)): (u8, &(&str, Option<f32>))| {
        (name.to_owned(), cost.map_or(Surface::Obstacle, |_| Surface::Ground(kind)))
    };
    let reading = levels::Options {
        scale: args.shape.bake.scale.unwrap_or(1.0),
        z_up: args.shape.bake.up == Some(Axis::Z),
        materials: (1..=255).zip(&prices).map(surface).collect(),
    };
    let level = levels::read(&args.file, &reading)?;
    build(args, || {
        let ((mut mesh, emptiness), mut names) = (bake(&level, &args.shape)?, Names::new());
        for (kind, (name, cost)) in (1..=255).zip(&args.shape.cost) {
            mesh.set_cost(kind, *cost)?;
            names.insert(kind, name.clone());
        }
        Ok(MeshMap::new(mesh, names).with_level(level, emptiness))
    })
}

/// The navmesh, and the cause if it is empty.
fn bake(level: &bake::Level, args: &ShapeArgs) -> Result<(NavMesh<3>, Option<String>)> {
    let cures = match args.bake.up {
        Some(Axis::Z) => "This is after --up z, so try without it, or see",
        _ => "See --up,",
    };
    let advise =
        |cause: &str| format!("{cause}. {cures} --scale, --radius, --height, --step and --slope");
    let bar = console::bar("Baking", 1);
    let watch = |Progress { total, .. }| {
        bar.set_length(total as u64);
        bar.inc(1);
        ControlFlow::Continue(())
    };
    let Baked { mesh, report } = level.bake_with(&settings(args), watch)?;
    if mesh.surface().polygons().len() == 0 {
        return Ok((mesh, Some(advise(&report.warnings.join("; ")))));
    }
    report.warnings.iter().for_each(|warning| console::warn(advise(warning)));
    Ok((mesh, None))
}

fn settings(args: &ShapeArgs) -> Settings {
    let (usual, bake) = (Agent::default(), &args.bake);
    let only = [[args.radius.unwrap_or(usual.radius), bake.height.unwrap_or(usual.height)]];
    let bodies = if args.bodies.is_empty() { &only } else { &args.bodies[..] };
    let agent = |&[radius, height]: &[f32; 2]| Agent {
        radius,
        height,
        step: match bake.step {
            Some(step) if bodies.len() == 1 => step,
            step => step.unwrap_or(usual.step).min(height),
        },
        slope: bake.slope.unwrap_or(usual.slope),
    };
    Settings {
        drop_height: bake.drop.unwrap_or(0.0),
        jump_distance: bake.jump.unwrap_or(0.0),
        least_island: bake.least_island,
        tile_size: bake.tile_size,
        cell_size: bake.cell_size,
        agents: bodies.iter().map(agent).collect(),
    }
}
