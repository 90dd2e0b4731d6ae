//! An index is saved with its map, and checked when it is loaded.

use crate::maps::*;
use std::ops::ControlFlow;

on_every_map!(comes_back_whole, nonsense_is_an_error_or_a_map);

fn comes_back_whole<M: Indexable>(mut plain: M) {
    plain.block([23.0, 18.0]);
    for memory in [None, Some(0), Some(200_000)] {
        let mut map = plain.clone();
        map.set(plain.build(memory, |_| ControlFlow::Continue(())).unwrap()).unwrap();
        for is_edited in [false, true] {
            if is_edited {
                map.block([12.0, 11.0]);
            }
            let loaded = M::load(&map.bytes()).unwrap();
            let [before, after] = compare([&map, &loaded], 60);
            assert!(after <= 2 * before && loaded.is_fresh() == map.is_fresh());
            assert!(loaded.bytes() == map.bytes());
        }
    }
}

/// The checksum is made good again, so only the index's own checks stand in the way.
fn nonsense_is_an_error_or_a_map<M: Indexable>(plain: M) {
    let (bytes, mut rng, mut outcomes) =
        (plain.indexed().bytes(), fastrand::Rng::with_seed(1), [0; 2]);
    let first = plain.bytes().len();
    for _ in 0..60 {
        let mut bytes = bytes.clone();
        let place = rng.usize(first..bytes.len());
        bytes[place] ^= 1 << rng.u8(..7);
        let checksum = crc32fast::hash(&bytes[24..]).to_le_bytes();
        bytes[12..16].copy_from_slice(&checksum);
        let loaded = M::load(&bytes);
        outcomes[usize::from(loaded.is_ok())] += 1;
        if let Ok(map) = loaded {
            (0..50).for_each(|_| _ = map.walk(any_point(&mut rng), any_point(&mut rng)));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
