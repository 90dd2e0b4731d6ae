//! 3D levels from Wavefront OBJ and glTF 2.0 files.
//!
//! Only geometry and the names of materials are read, so material libraries and textures may be
//! missing.

mod gltf;
mod obj;

use crate::{Disk, Error, Files, Result, text};
use std::{collections::BTreeSet, path::Path};
use wayfare::bake::{Level, Surface, Transform};

/// How a file's contents become a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Multiplies all coordinates: 0.01 for a level in centimetres.
    pub scale: f32,
    /// The file's up is +Z. Its point `(x, y, z)` becomes `(x, z, -y)`.
    pub z_up: bool,
    /// The surface of each named material. Others are plain ground. It is an error if the file
    /// uses no material of such a name.
    pub materials: Vec<(String, Surface)>,
}

impl Default for Options {
    fn default() -> Self {
        Self { scale: 1.0, z_up: false, materials: Vec::new() }
    }
}

/// Reads an `.obj`, `.gltf` or `.glb` file.
pub fn read(file: &Path, options: &Options) -> Result<Level> {
    read_in(&Disk, file, options)
}

/// [`read`] for a file that is among `files`, as are its buffers.
pub fn read_in(files: &dyn Files, file: &Path, options: &Options) -> Result<Level> {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let level = match extension.to_str() {
        Some("obj") => text::parse_in(files, file, |text| parse_obj(text, options)),
        Some("gltf" | "glb") => {
            let (bytes, folder) = (files.read(file)?, file.parent().unwrap_or(file));
            build(options, |builder| gltf::parse(&bytes, files, folder, builder))
        }
        _ => Err(Error::new("a 3D level is an .obj, .gltf or .glb file")),
    };
    level.map_err(|error| error.in_file(file))
}

/// Reads the text of an OBJ file.
pub fn parse_obj(text: &str, options: &Options) -> Result<Level> {
    build(options, |builder| obj::parse(text, builder))
}

/// A level while a reader fills it.
struct Builder<'a> {
    level: Level,
    /// From the file's coordinates to the level's.
    root: Transform,
    options: &'a Options,
    used: BTreeSet<String>,
}

impl Builder<'_> {
    fn surface(&mut self, material: &str) -> Surface {
        self.used.insert(material.to_owned());
        let mut all = self.options.materials.iter();
        let exact = all.clone().rfind(|(name, _)| name == material);
        let named = exact.or_else(|| all.rfind(|(name, _)| text::names_match(material, name)));
        named.map_or(Surface::Ground(0), |&(_, surface)| surface)
    }
}

fn build(options: &Options, fill: impl FnOnce(&mut Builder) -> Result<()>) -> Result<Level> {
    let scale = options.scale;
    if !(scale > 0.0 && scale.is_finite()) {
        return Err(Error::new(format!("the scale is {scale}; it must be above 0")));
    }
    let upright = if options.z_up { Transform::Z_UP } else { Transform::IDENTITY };
    let root = upright.then(Transform::scaling([scale; 3]));
    let mut builder = Builder { level: Level::new(), root, options, used: BTreeSet::new() };
    fill(&mut builder)?;
    let Builder { level, used, .. } = builder;
    let is_used = |name: &str| used.iter().any(|material| text::names_match(material, name));
    let Some((name, _)) = options.materials.iter().find(|(name, _)| !is_used(name)) else {
        return Ok(level);
    };
    let (name, known) = (text::quote(name), text::list(&used));
    Err(Error::new(format!("no material is named {name}; it has {known}")))
}
