//! Many queries on all cores.

use crate::{Error, ErrorKind, Result, parallel::HAS_THREADS};
use rayon::prelude::*;

/// Answers each request with a scratch that is reused within a thread, keeping their order.
pub(crate) fn answer_all<Request: Sync, Scratch: Default, Answer: Send>(
    requests: &[Request],
    answer: impl Fn(&mut Scratch, &Request) -> Answer + Sync + Send,
) -> Vec<Answer> {
    if !HAS_THREADS {
        let mut scratch = Scratch::default();
        return requests.iter().map(|request| answer(&mut scratch, request)).collect();
    }
    requests.par_iter().map_init(Scratch::default, answer).collect()
}

/// The most costs in one table, which then takes 2 GB.
const MOST_COSTS: usize = 1 << 28;

/// A table with a row of costs for each request. The first row that fails gives the error.
pub(crate) fn answer_rows<Request: Sync, Scratch: Default>(
    requests: &[Request],
    columns: usize,
    answer: impl Fn(&mut Scratch, &Request, &mut [f64]) -> Result<()> + Sync + Send,
) -> Result<Vec<f64>> {
    let rows = requests.len();
    let count = rows.checked_mul(columns).filter(|&count| count < MOST_COSTS).ok_or_else(|| {
        let message = format!("a table of {rows} by {columns} must have under {MOST_COSTS} costs");
        Error::new(ErrorKind::TooLarge, message)
    })?;
    let mut table = vec![f64::INFINITY; count];
    let mut rows: Vec<_> = table.chunks_mut(columns.max(1)).zip(requests).collect();
    let fill = |scratch: &mut Scratch, (row, request): &mut (&mut [f64], _)| {
        answer(scratch, *request, row).err()
    };
    let error = if HAS_THREADS {
        rows.par_iter_mut().map_init(Scratch::default, fill).find_map_first(|error| error)
    } else {
        let mut scratch = Scratch::default();
        rows.iter_mut().find_map(|row| fill(&mut scratch, row))
    };
    error.map_or(Ok(()), Err)?;
    Ok(table)
}
