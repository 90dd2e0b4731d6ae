//! `wayfare bench`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wayfare::Status;

use super::read_queries;
use crate::args::BenchArgs;
use crate::report::Report;
use crate::{console, maps};

#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    total_cost: f64,
    partial: usize,
    /// The cause for each row that has no answer.
    invalid: Vec<String>,
}

pub fn run(args: &BenchArgs) -> Result<Report> {
    let maps::Opened { mut map, build_time } = maps::open(&args.map)?;
    map.configure(&args.search)?;
    let rows = read_queries(&args.queries, &*map)?;
    let mut tally = Tally { times: Vec::with_capacity(rows.len()), ..Tally::default() };
    let (mut finder, count) = (map.finder(), rows.len());
    for row in console::bar("Timing", rows.len()).wrap_iter(rows.into_iter()) {
        let answer = row.ends.map_err(anyhow::Error::msg).and_then(|ends| {
            let start = Instant::now();
            finder.find(ends).inspect(|_| tally.times.push(start.elapsed()))
        });
        match answer {
            Ok(route) => {
                tally.total_cost += route.cost;
                tally.partial += usize::from(route.status == Status::Partial);
            }
            Err(error) => tally.invalid.push(format!("line {}: {error:#}", row.line)),
        }
    }
    let file = args.queries.display();
    if let Some(first) = tally.invalid.first() {
        let rows = console::counted(tally.invalid.len(), "invalid row");
        console::warn(format_args!("{file} has {rows}, first on {first}"));
    }
    ensure!(tally.invalid.len() < count, "{file} has no query to time");
    Ok(tally.report(build_time))
}

impl Tally {
    fn report(mut self, build_time: Duration) -> Report {
        self.times.sort_unstable();
        let count = self.times.len();
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        let percentile = |share: usize| micros(self.times[(count * share).div_ceil(100) - 1]);
        let mut report = Report::default();
        report
            .add("queries", count)
            .add("partial", self.partial)
            .add("invalid", self.invalid.len())
            .add("mean_us", micros(self.times.iter().sum()) / count as f64)
            .add("median_us", percentile(50))
            .add("p99_us", percentile(99))
            .add("max_us", percentile(100))
            .add("prepare_ms", build_time.as_nanos() as f64 / 1e6)
            .add("total_cost", self.total_cost);
        report
    }
}
