//! Many queries on all cores.

use rayon::prelude::*;

/// Answers each request with a scratch that is reused within a thread, keeping their order.
pub(crate) fn answer_all<Request: Sync, Scratch: Default, Answer: Send>(
    requests: &[Request],
    answer: impl Fn(&mut Scratch, &Request) -> Answer + Sync + Send,
) -> Vec<Answer> {
    requests.par_iter().map_init(Scratch::default, answer).collect()
}
