//! glTF 2.0, as JSON or as a binary GLB file: the triangles of its default scene, at rest.

mod data;
mod schema;

use super::Builder;
use crate::{Error, Files, Result, text};
use data::Data;
use schema::{Attributes, Document, Header, Node, Primitive};
use std::path::Path;
use wayfare::bake::{Shape, Surface, Transform};

/// The starts of the names of extensions that are read, or that leave geometry as it is.
const UNDERSTOOD: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
];

/// The most vertices and triangles of a scene, counting each instance.
const MOST_PLACED: usize = 1 << 26;
/// What an instance counts for, however small its mesh.
const LEAST_SIZE: f64 = 16.0;

/// The modes of primitive that have an area.
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) fn parse(
    bytes: &[u8],
    files: &dyn Files,
    folder: &Path,
    builder: &mut Builder,
) -> Result<()> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let (json, ..) = encoding_rs::UTF_8.decode(json);
    let json = json.trim_end_matches('\0');
    check(&serde_json::from_str(json)?)?;
    let document: Document = serde_json::from_str(json)?;
    let data = Data::new(&document, files, folder, binary);
    let mut models: Vec<Option<Model>> = document.meshes.iter().map(|_| None).collect();
    let placed = scene(&document, builder.root)?;
    check_size(&document, placed.iter().map(|&(index, _)| &document.nodes[index]))?;
    for (index, transform) in placed {
        let node = &document.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let primitives = &item(&document.meshes, "mesh", mesh)?.primitives;
        let Model { vertices, triangles, surfaces } = match &mut models[mesh] {
            Some(model) => model,
            unread => unread.insert(Model::read(primitives, &document, &data, builder)?),
        };
        let named = |error| {
            let name = node.name.as_deref().map_or(index.to_string(), text::quote);
            Error::new(format!("node {name}: {error}"))
        };
        for own in instances(node, &data)? {
            let added = builder.level.add(Shape::Mesh { vertices, triangles }, own.then(transform));
            added.map_err(named)?.copy_from_slice(surfaces);
        }
    }
    Ok(())
}

/// Refuses a scene that is too large by what its accessors claim, before any is read.
fn check_size<'a>(document: &Document, placed: impl Iterator<Item = &'a Node>) -> Result<()> {
    let count = |accessor: Option<usize>| Some(document.accessors.get(accessor?)?.count as f64);
    let primitive_size = |primitive: &Primitive| {
        let vertices = count(primitive.attributes.position).unwrap_or(0.0);
        let corners = count(primitive.indices).unwrap_or(vertices);
        match primitive.mode.unwrap_or(TRIANGLES) {
            ..TRIANGLES => 0.0,
            TRIANGLES => vertices + corners / 3.0,
            _ => vertices + corners,
        }
    };
    let sizes: Vec<f64> = (document.meshes.iter())
        .map(|mesh| mesh.primitives.iter().map(primitive_size).sum::<f64>().max(LEAST_SIZE))
        .collect();
    let node_size = |node: &Node| {
        let lists = node.extensions.instancing.iter().map(|instancing| &instancing.attributes);
        let counts = lists.flat_map(|lists| [lists.translation, lists.rotation, lists.scale]);
        Some(sizes.get(node.mesh?)? * counts.filter_map(count).fold(1.0, f64::max))
    };
    if placed.filter_map(node_size).sum::<f64>() > MOST_PLACED as f64 {
        return Err(Error::new(format!("its scene has over {MOST_PLACED} vertices and triangles")));
    }
    Ok(())
}

fn item<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| {
        Error::new(format!("it refers to {what} {index}, but has only {}", list.len()))
    })
}

/// The JSON chunk, and the binary one if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (kind, rest) = rest.split_at_checked(4)?;
        let (content, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((kind, content, rest))
    }
    let cut_short = || Error::new("the GLB file is cut short");
    let (header, rest) = bytes.split_first_chunk::<12>().ok_or_else(cut_short)?;
    if header[4..8] != 2u32.to_le_bytes() {
        return Err(Error::new(format!("it is GLB version {}; only 2 is supported", header[4])));
    }
    let (_, json, rest) = chunk(rest).ok_or_else(cut_short)?;
    if rest.len() < 8 {
        return Ok((json, None));
    }
    let (kind, binary, _) = chunk(rest).ok_or_else(cut_short)?;
    Ok((json, (kind == b"BIN\0").then_some(binary)))
}

fn check(header: &Header) -> Result<()> {
    if header.asset.version.split('.').next() != Some("2") {
        let version = text::quote(&header.asset.version);
        return Err(Error::new(format!("it is glTF version {version}; only 2 is supported")));
    }
    let is_unknown = |name: &&String| !UNDERSTOOD.iter().any(|start| name.starts_with(start));
    match header.extensions_required.iter().find(is_unknown) {
        None => Ok(()),
        Some(name) => Err(Error::new(format!(
            "it needs the extension {}, which is not supported: export it without",
            text::quote(name)
        ))),
    }
}

/// Each node of the default scene, in order, with its place in the level.
fn scene(document: &Document, root: Transform) -> Result<Vec<(usize, Transform)>> {
    let has_scene = !document.scenes.is_empty();
    let roots = if !has_scene {
        let children: std::collections::BTreeSet<_> =
            document.nodes.iter().flat_map(|node| &node.children).collect();
        (0..document.nodes.len()).filter(|node| !children.contains(node)).collect()
    } else {
        item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes.clone()
    };
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|node| (node, root)).collect();
    let (mut placed, mut is_placed) = (Vec::new(), vec![false; document.nodes.len()]);
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&document.nodes, "node", index)?;
        if std::mem::replace(&mut is_placed[index], true) {
            return Err(Error::new(format!("node {index} is in its scene more than once")));
        }
        let own = match &node.matrix {
            Some(matrix) => std::array::from_fn(|column| matrix.as_chunks().0[column]).into(),
            None => compose(node.translation, node.rotation, node.scale),
        };
        let transform = own.then(parent);
        placed.push((index, transform));
        waiting.extend(node.children.iter().rev().map(|&child| (child, transform)));
    }
    match is_placed.iter().position(|is_placed| !is_placed).filter(|_| !has_scene) {
        Some(index) => {
            Err(Error::new(format!("node {index} has no root: its parents form a cycle")))
        }
        None => Ok(placed),
    }
}

fn compose(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Transform {
    let parts = [
        scale.map(Transform::scaling),
        rotation.map(Transform::rotation),
        translation.map(Transform::at),
    ];
    parts.into_iter().flatten().fold(Transform::IDENTITY, Transform::then)
}

/// Where the copies of a node's mesh are within the node.
fn instances(node: &Node, data: &Data) -> Result<Vec<Transform>> {
    fn list<const N: usize>(data: &Data, accessor: Option<usize>) -> Result<Vec<[f32; N]>> {
        accessor.map_or(Ok(Vec::new()), |accessor| data.vectors(accessor))
    }
    let Some(instancing) = &node.extensions.instancing else {
        return Ok(vec![Transform::IDENTITY]);
    };
    let Attributes { translation, rotation, scale, .. } = instancing.attributes;
    let (moves, turns, scales) =
        (list(data, translation)?, list(data, rotation)?, list(data, scale)?);
    let count = moves.len().max(turns.len()).max(scales.len()).max(1);
    let instance =
        |i: usize| compose(moves.get(i).copied(), turns.get(i).copied(), scales.get(i).copied());
    Ok((0..count).map(instance).collect())
}

/// All primitives of a mesh as one, since a solid may have several materials.
#[derive(Default)]
struct Model {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    surfaces: Vec<Surface>,
}

impl Model {
    fn read(
        primitives: &[Primitive],
        document: &Document,
        data: &Data,
        builder: &mut Builder,
    ) -> Result<Self> {
        let mut model = Self::default();
        for primitive in primitives {
            model.add(primitive, data)?;
            let material = primitive.material.and_then(|index| document.materials.get(index));
            let name = material.and_then(|material| material.name.as_deref());
            let surface = name.map_or(Surface::Ground(0), |name| builder.surface(name));
            model.surfaces.resize(model.triangles.len(), surface);
        }
        Ok(model)
    }

    /// Points and lines add nothing.
    fn add(&mut self, primitive: &Primitive, data: &Data) -> Result<()> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        let Some(positions) = primitive.attributes.position.filter(|_| mode >= TRIANGLES) else {
            return Ok(());
        };
        let vertices = data.vectors(positions)?;
        let (first, count) = (self.vertices.len() as u32, vertices.len() as u32);
        let indices =
            primitive.indices.map_or(Ok((0..count).collect()), |list| data.indices(list))?;
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(Error::new(format!(
                "a primitive uses vertex {index} of accessor {positions}, which has only {count}"
            )));
        }
        let triangle = |places: [usize; 3]| places.map(|place| first + indices[place]);
        let starts = 0..indices.len().saturating_sub(2);
        match mode {
            TRIANGLES => {
                self.triangles.extend(starts.step_by(3).map(|i| triangle([i, i + 1, i + 2])))
            }
            STRIP => {
                self.triangles.extend(starts.map(|i| triangle([i, i + 1 + i % 2, i + 2 - i % 2])))
            }
            FAN => self.triangles.extend(starts.map(|i| triangle([i + 1, i + 2, 0]))),
            _ => return Err(Error::new(format!("{mode} is not a mode of primitive"))),
        }
        self.vertices.extend(vertices);
        Ok(())
    }
}
