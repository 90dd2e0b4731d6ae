//! Writes Wavefront OBJ files.

use std::collections::HashMap;
use std::fmt::Write;

/// A model with Y up, in which equal positions are one vertex.
#[derive(Default)]
pub struct Obj {
    numbers: HashMap<[u32; 3], usize>,
    vertices: String,
    elements: String,
    group: String,
}

impl Obj {
    /// Puts the elements that follow in a group.
    pub fn group(&mut self, name: &str) {
        let name = name.replace(|c: char| !c.is_alphanumeric(), "_");
        if name != self.group {
            self.elements += &format!("g {name}\n");
            self.group = name;
        }
    }

    /// Adds a face that looks up, from an outline wound from X towards Z.
    pub fn floor<const D: usize>(&mut self, outline: &[[f32; D]]) {
        self.element('f', outline.iter().rev());
    }

    pub fn line<const D: usize>(&mut self, ends: &[[f32; D]; 2]) {
        self.element('l', ends.iter());
    }

    fn element<'a, const D: usize>(
        &mut self,
        tag: char,
        points: impl Iterator<Item = &'a [f32; D]>,
    ) {
        const INFALLIBLE: &str = "a string takes any text";
        self.elements.push(tag);
        for &point in points {
            let [x, y, z] = lift(point);
            let next = self.numbers.len() + 1;
            let number = self.numbers.entry([x, y, z].map(f32::to_bits)).or_insert_with(|| {
                writeln!(self.vertices, "v {x} {y} {z}").expect(INFALLIBLE);
                next
            });
            write!(self.elements, " {number}").expect(INFALLIBLE);
        }
        self.elements.push('\n');
    }

    pub fn into_text(self) -> String {
        self.vertices + &self.elements
    }
}

/// A point with Y up: a 2D map's X and Y become X and Z.
pub fn lift<const D: usize>(point: [f32; D]) -> [f32; 3] {
    [point[0], if D == 3 { point[1] } else { 0.0 }, point[D - 1]].map(|value| value + 0.0)
}

/// Whether a triangle is so thin on the ground that writing it in decimals could turn it over.
pub fn is_sliver(corners: [[f32; 3]; 3]) -> bool {
    let [a, b, c] = corners.map(|[x, _, z]| [f64::from(x), f64::from(z)]);
    let doubled_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let reach = |p: [f64; 2], q: [f64; 2]| (p[0] - q[0]).abs() + (p[1] - q[1]).abs();
    let rounding = f64::from(f32::EPSILON) * reach(a, [0.0; 2]).max(reach(b, [0.0; 2]));
    doubled_area <= rounding * (reach(a, b) + reach(a, c))
}
