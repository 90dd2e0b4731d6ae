//! The Moving AI benchmarks against their published optima. The files are read here without the
//! readers under test. `WAYFARE_ALL_ROWS=1` checks every row in place of a sample.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::{Folder, assert_near, shared};

struct Cells(Vec<Vec<u8>>);

impl Cells {
    fn is_open(&self, [x, y]: [usize; 2]) -> bool {
        b".GS".contains(&self.0[y][x])
    }

    /// Checks that each step is legal, and adds up their lengths.
    fn walk(&self, points: &[[usize; 2]]) -> f64 {
        let step = |&[[x0, y0], [x1, y1]]: &[[usize; 2]; 2]| {
            let (across, down) = (x0.abs_diff(x1), y0.abs_diff(y1));
            assert_eq!(across.max(down), 1, "a jump from {x0},{y0}");
            let touched = [[x0, y0], [x1, y0], [x0, y1], [x1, y1]];
            assert!(touched.into_iter().all(|cell| self.is_open(cell)), "a wall by {x0},{y0}");
            ((across + down) as f64).sqrt()
        };
        points.array_windows().map(step).sum()
    }

    fn check(&self, row: &str, mut path: Value) {
        let fields: Vec<_> = row.split_whitespace().collect();
        let [from, to] = [4, 6].map(|at| [at, at + 1].map(|at| fields[at].parse().unwrap()));
        if !self.is_open(from) {
            return assert_eq!(path["status"], "invalid", "{row}");
        }
        let points: Vec<[usize; 2]> = serde_json::from_value(path["points"].take()).unwrap();
        let walked = self.walk(&points);
        assert_eq!(points[0], from, "{row}");
        assert_near(&path["cost"], walked, 1e-3);
        assert_near(&path["length"], walked, 1e-3);
        if !self.is_open(to) {
            return assert_eq!(path["status"], "partial", "{row}");
        }
        assert_eq!(
            (path["status"].as_str(), points.last()),
            (Some("complete"), Some(&to)),
            "{row}"
        );
        assert!((walked - fields[8].parse::<f64>().unwrap()).abs() <= 0.02, "{row}: {walked}");
    }
}

fn check_scenario(scenario: &Path, options: &str) -> usize {
    let map = scenario.with_extension("");
    let text = std::fs::read_to_string(&map).unwrap();
    let cells = Cells(text.lines().skip(4).map(Vec::from).collect());
    let text = std::fs::read_to_string(scenario).unwrap();
    let stride =
        if std::env::var_os("WAYFARE_ALL_ROWS").is_some_and(|all| all == "1") { 1 } else { 11 };
    let rows: Vec<_> = text.lines().skip(1).filter(|row| !row.is_empty()).step_by(stride).collect();
    let folder = Folder::with(&[("rows.scen", &format!("version 1\n{}", rows.join("\n")))]);
    let mut command = folder.command(&format!("path --queries rows.scen --json {options}"));
    let mut child = command.arg(map).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for row in &rows {
        cells.check(row, serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap());
    }
    assert!(lines.next().is_none() && child.wait().unwrap().success());
    rows.len()
}

#[test]
#[ignore = "needs the public test data"]
fn every_scenario_gives_its_published_optima() {
    let files = std::fs::read_dir(shared("grids")).unwrap().map(|entry| entry.unwrap().path());
    let scenarios = files.filter(|file| file.extension().is_some_and(|name| name == "scen"));
    let runs =
        scenarios.flat_map(|file| ["", "--precompute"].map(|options| (file.clone(), options)));
    let rows: usize = runs.map(|(scenario, options)| check_scenario(&scenario, options)).sum();
    println!("{rows} rows checked");
    assert!(rows > 0);
}
