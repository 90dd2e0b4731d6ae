//! Wavefront OBJ: vertices, faces and the names of their materials.

use super::Builder;
use crate::{Error, Result, text};
use wayfare::bake::{Shape, Surface, split_face};

#[derive(Default)]
struct Model {
    vertices: Vec<[f32; 3]>,
    /// The vertices of all faces, one after another.
    corners: Vec<u32>,
    faces: Vec<Face>,
}

struct Face {
    line: usize,
    /// Where its corners end.
    end: usize,
    surface: Surface,
}

pub(super) fn parse(text: &str, builder: &mut Builder) -> Result<()> {
    let (mut model, mut surface) = (Model::default(), Surface::Ground(0));
    let (mut lines, mut joined) = (text::lines(text), String::new());
    while let Some((number, line)) = lines.next() {
        let line = if line.ends_with('\\') && !line.contains('#') {
            join_lines(line, &mut lines, &mut joined);
            joined.trim()
        } else {
            line.trim()
        };
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let fields = rest.split_whitespace().take_while(|field| !field.starts_with('#'));
        let outcome = match keyword {
            "v" | "V" => model.add_vertex(fields),
            "f" | "F" | "fo" => model.add_face(fields, number, surface),
            "surf" => Err("free-form surfaces are not supported: export polygons".into()),
            _ => {
                if keyword.eq_ignore_ascii_case("usemtl") {
                    surface = builder.surface(rest.trim());
                }
                Ok(())
            }
        };
        outcome.map_err(|cause| Error::at_line(number, cause))?;
    }
    model.add_to(builder)
}

/// A backslash at the end of a line continues it on the next.
fn join_lines<'a>(
    mut line: &'a str,
    rest: &mut impl Iterator<Item = (usize, &'a str)>,
    joined: &mut String,
) {
    joined.clear();
    while let Some(start) = line.strip_suffix('\\') {
        joined.extend([start, " "]);
        line = rest.next().map_or("", |(_, line)| line);
    }
    joined.push_str(line);
}

type Outcome = std::result::Result<(), String>;

impl Model {
    fn add_vertex<'a>(&mut self, mut fields: impl Iterator<Item = &'a str>) -> Outcome {
        let mut coordinate = || {
            let field = fields.next().ok_or("a vertex needs three numbers, with spaces between")?;
            field.parse().map_err(|_| format!("{} is not a number", text::quote(field)))
        };
        self.vertices.push([coordinate()?, coordinate()?, coordinate()?]);
        Ok(())
    }

    fn add_face<'a>(
        &mut self,
        fields: impl Iterator<Item = &'a str>,
        line: usize,
        surface: Surface,
    ) -> Outcome {
        let start = self.corners.len();
        for field in fields {
            let number = field.split('/').next().and_then(|number| number.parse::<i64>().ok());
            // A negative number counts back from the latest vertex.
            let index = number.map(|n| if n < 0 { self.vertices.len() as i64 + n } else { n - 1 });
            let index = index.and_then(|index| u32::try_from(index).ok());
            self.corners
                .push(index.ok_or_else(|| format!("{} names no vertex", text::quote(field)))?);
        }
        if self.corners.len() < start + 3 {
            return Err("a face needs three or more vertices".into());
        }
        self.faces.push(Face { line, end: self.corners.len(), surface });
        Ok(())
    }

    fn add_to(self, builder: &mut Builder) -> Result<()> {
        if self.faces.is_empty() {
            return Err(Error::new("it has no faces (lines that start with \"f\")"));
        }
        let (mut triangles, mut surfaces, mut start) = (Vec::new(), Vec::new(), 0);
        for face in &self.faces {
            let corners = &self.corners[std::mem::replace(&mut start, face.end)..face.end];
            let first = triangles.len();
            let checked = corners.iter().try_for_each(|&index| self.check(index, first));
            checked.map_err(|cause| Error::at_line(face.line, cause))?;
            split_face(&self.vertices, corners, &mut triangles);
            surfaces.resize(triangles.len(), face.surface);
        }
        let shape = Shape::Mesh { vertices: &self.vertices, triangles: &triangles };
        builder.level.add(shape, builder.root)?.copy_from_slice(&surfaces);
        Ok(())
    }

    fn check(&self, index: u32, triangle: usize) -> Outcome {
        let (number, count) = (u64::from(index) + 1, self.vertices.len());
        match self.vertices.get(index as usize) {
            None => Err(format!("the face uses vertex {number}, but there are only {count}")),
            Some(vertex) if vertex.iter().all(|value| value.is_finite()) => Ok(()),
            Some(vertex) => Err(format!(
                "this face (triangle {triangle}) uses vertex {number}, which is not finite: {vertex:?}"
            )),
        }
    }
}
