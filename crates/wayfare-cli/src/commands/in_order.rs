//! Work on all cores whose output comes in order, with little of it in memory at a time.

use std::sync::mpsc::{channel, sync_channel};

use anyhow::Result;

/// Items that a thread takes at a time: enough to outweigh handing their output over.
const CHUNK: usize = 32;
/// Finished chunks that a thread may hold before it waits for the output to catch up.
const AHEAD: usize = 4;

/// Turns each item into bytes, and hands those to `emit` in order, with the count of their items.
///
/// Each thread calls `new_worker` once, so that what a worker holds stays warm.
pub fn map_to_bytes<Item: Sync, Worker: FnMut(&Item, &mut Vec<u8>) -> Result<()>>(
    items: &[Item],
    new_worker: impl Fn() -> Worker + Sync,
    mut emit: impl FnMut(&[u8], usize) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads().min(items.len());
    let chunks = items.chunks((items.len() / (4 * threads).max(1)).clamp(1, CHUNK));
    std::thread::scope(|scope| {
        let lane = |first: usize| {
            let (done, outputs) = sync_channel(AHEAD);
            let (give_back, spare) = channel::<Vec<u8>>();
            let (share, new_worker) = (chunks.clone().skip(first).step_by(threads), &new_worker);
            scope.spawn(move || {
                let mut work = new_worker();
                for chunk in share {
                    let mut bytes = spare.try_recv().unwrap_or_default();
                    bytes.clear();
                    let result = chunk.iter().try_for_each(|item| work(item, &mut bytes));
                    if done.send(result.map(|()| bytes)).is_err() {
                        break;
                    }
                }
            });
            (outputs, give_back)
        };
        let lanes: Vec<_> = (0..threads).map(lane).collect();
        for (chunk, (outputs, give_back)) in chunks.clone().zip(lanes.iter().cycle()) {
            let bytes = outputs.recv()??;
            emit(&bytes, chunk.len())?;
            // A thread that has finished needs no buffer back.
            give_back.send(bytes).ok();
        }
        Ok(())
    })
}
