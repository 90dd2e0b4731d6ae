//! One libFuzzer program for all targets; `run` builds it, seeds it and picks one.
#![no_main]

mod play;
mod readers;
mod saves;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match &*env::var("TARGET").expect("TARGET names the target") {
        "save" => saves::load,
        "grid" => readers::text_grid,
        "mask" => readers::mask,
        "tiled" => readers::tiled,
        "ldtk" => readers::ldtk,
        "obj" => readers::obj,
        "gltf" => readers::gltf,
        "mesh" => readers::mesh,
        "waypoints" => readers::waypoints,
        "scene" => readers::scene,
        other => panic!("there is no target {other}"),
    });

/// The places that have panicked.
static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
/// The place and the report of a panic that is new.
static NEW: Mutex<Option<(String, String)>> = Mutex::new(None);

fn folder(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("{name} names a folder")).into()
}

fn prepare() {
    // Coverage must follow from the input alone.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    if env::var("TARGET").is_ok_and(|target| target == "save") {
        for (number, body) in saves::seeds().expect("the seeds are sound").iter().enumerate() {
            fs::write(folder("CORPUS").join(format!("seed-{number}")), body).unwrap();
        }
    }
    LazyLock::force(&TARGET);
    // A restart replays the corpus, so a panic is recorded and the run goes on.
    panic::set_hook(Box::new(|info| {
        let place = info.location().map_or(String::new(), |at| at.to_string());
        if SEEN.lock().unwrap().insert(place.clone()) {
            let trace = std::backtrace::Backtrace::force_capture();
            *NEW.lock().unwrap() = Some((place, format!("{info}\n{trace}")));
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| {
    if panic::catch_unwind(|| TARGET(input)).is_err()
        && let Some((place, report)) = NEW.lock().unwrap().take()
    {
        let name = format!("panic-{:08x}", crc32fast::hash(place.as_bytes()));
        fs::write(folder("FINDINGS").join(&name), input).unwrap();
        fs::write(folder("FINDINGS").join(name + ".txt"), report).unwrap();
    }
});
