use std::io::Read;
use std::process::Stdio;

use crate::{Folder, assert_near};

/// A corridor, and queries whose costs count from 0 to 99 over and over.
fn corridor(rows: usize) -> Folder {
    let queries: String = (0..rows).map(|row| format!("0 0 {} 0\n", row % 100)).collect();
    Folder::with(&[("a.txt", &".".repeat(100)), ("q.txt", &queries)])
}

#[test]
fn answers_come_in_order_on_any_number_of_threads() {
    for (rows, threads) in [(0, 2), (1, 4), (5, 3), (2001, 1), (2001, 7)] {
        let line = format!("path a.txt --queries q.txt --threads {threads}");
        let costs = corridor(rows).json_lines(&line).into_iter().map(|path| path["cost"].as_f64());
        assert!(costs.eq((0..rows).map(|row| Some((row % 100) as f64))), "{rows} on {threads}");
    }
}

#[test]
fn a_bad_row_is_invalid_and_the_rest_are_answered() {
    let queries = "0 0 1 0\n# a comment\n0 0 x 0\n2 0 0 0\n0 0 3 0\n";
    let folder = Folder::with(&[("a.txt", "..#."), ("q.txt", queries)]);
    let paths = folder.json_lines("path a.txt --queries q.txt");
    let statuses: Vec<_> = paths.iter().map(|path| path["status"].clone()).collect();
    assert_eq!(statuses, ["complete", "invalid", "invalid", "partial"]);
    assert!(paths[1]["error"].as_str().unwrap().starts_with("line 3: \"x\" is not a number"));
    assert!(folder.run("path a.txt --queries q.txt").err.contains("2 of 4 rows invalid"));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = corridor(20_000);
    let mut command = folder.command("path a.txt --queries q.txt --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn bench_reports_times_and_the_total_cost() {
    let report = corridor(200).json("bench a.txt --queries q.txt");
    assert_eq!(report["queries"], 200);
    assert_near(&report["total_cost"], 9900.0, 1e-6);
    let time = |key: &str| report[key].as_f64().unwrap();
    assert!(time("mean_us") > 0.0 && time("prepare_ms") > 0.0);
    assert!(time("median_us") <= time("p99_us") && time("p99_us") <= time("max_us"));
    corridor(0).assert_fails("bench a.txt --queries q.txt", 1, "no query to time");
}
