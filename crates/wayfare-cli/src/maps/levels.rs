//! Reads the files that become navmeshes.

use anyhow::Result;
use wayfare::navmesh::{Level, NavMesh};
use wayfare_import::meshes;

use super::navmesh::{MeshMap, Names};
use super::{Opened, build, options};
use crate::args::MapArgs;

pub fn open_2d(args: &MapArgs) -> Result<Opened> {
    options::warn_of_unused(args, "a 2D level", &["--radius", "--navmesh"]);
    let level = meshes::level::read(&args.file)?;
    build(args, || {
        MeshMap::new(NavMesh::from_level(&level, &[args.radius.unwrap_or(0.5)])?, Names::new())
            .priced(args)
    })
}

pub fn open_mesh(args: &MapArgs) -> Result<Opened> {
    options::warn_of_unused(args, "a ready-made navmesh", &["--radius", "--navmesh"]);
    let tile = meshes::mesh::read(&args.file)?;
    build(args, || {
        let mesh = match args.radius {
            None | Some(0.0) => NavMesh::from_tile(&tile)?,
            Some(radius) => NavMesh::from_level(&Level::from_tile(&tile)?, &[radius])?,
        };
        MeshMap::new(mesh, Names::new()).priced(args)
    })
}
