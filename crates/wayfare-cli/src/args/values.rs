//! Parsers for the values of options.

use std::path::PathBuf;

use crate::files;

/// The two or three numbers of a point.
#[derive(Clone)]
pub struct Coordinates(pub Vec<f64>);

fn numbers(text: &str) -> Option<Vec<f64>> {
    let finite = |number: &str| number.trim().parse().ok().filter(|value: &f64| value.is_finite());
    text.trim_matches(['(', ')', '[', ']']).split(',').map(finite).collect()
}

pub fn point(text: &str) -> Result<Coordinates, &'static str> {
    let numbers = numbers(text).filter(|numbers| (2..=3).contains(&numbers.len()));
    numbers.map(Coordinates).ok_or("a point is X,Y or X,Y,Z, as in 12,7")
}

pub fn rectangle(text: &str) -> Result<[[f32; 2]; 2], &'static str> {
    let numbers = numbers(text).filter(|numbers| numbers.iter().all(|value| value.abs() <= 1e9));
    match numbers.as_deref() {
        Some(&[x0, y0, x1, y1]) => Ok([[x0 as f32, y0 as f32], [x1 as f32, y1 as f32]]),
        _ => Err("a rectangle is two corners, as in 0,0,40,30"),
    }
}

pub fn price(text: &str) -> Result<(String, f32), &'static str> {
    let form = "write KIND=COST, as in '~=5' or 2=0.5";
    let (kind, cost) = text.rsplit_once('=').filter(|(kind, _)| !kind.is_empty()).ok_or(form)?;
    Ok((kind.to_owned(), cost.trim().parse().map_err(|_| form)?))
}

pub fn file_ending_in(
    extensions: &'static [&str],
) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let file = PathBuf::from(text);
        let is_known = extensions.contains(&&*files::extension(&file));
        is_known
            .then_some(file)
            .ok_or_else(|| format!("it must end in .{}", extensions.join(" or .")))
    }
}
