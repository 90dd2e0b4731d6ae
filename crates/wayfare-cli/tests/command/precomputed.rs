use crate::assert_near;
use crate::scenes::examples;

#[test]
fn an_index_changes_no_cost_is_saved_and_survives_obstacles() {
    let folder = examples();
    let mut rng = fastrand::Rng::with_seed(1);
    std::fs::write(folder.file("o.json"), r#"[{"center": [12, 5], "radius": 2}]"#).unwrap();
    folder.json("link --corners --level keep.txt --max-distance 30 --prune 1.1 -o graph.json");
    let maps = [
        ("keep.txt", ""),
        ("keep.txt", "--cost ~=9"),
        ("graph.json", ""),
        ("plaza.level.json", ""),
        ("park.level.json", ""),
        ("courtyard.obj", ""),
    ];
    for (map, options) in maps {
        let between = if map.ends_with("obj") { " 0 " } else { " " };
        let mut point = || format!("{}{between}{}", rng.u8(1..30), rng.u8(1..20));
        let rows: String = (0..100).map(|_| format!("{} {}\n", point(), point())).collect();
        std::fs::write(folder.file("q.txt"), rows).unwrap();
        let baked = folder.json(&format!("bake {map} {options} --precompute -o once.wayfare"));
        folder.json("bake once.wayfare -o twice.wayfare");
        assert_eq!(folder.json(&format!("info {map}"))["precomputed"], false);
        for info in [baked, folder.json("info twice.wayfare")] {
            assert!(info["precomputed"] == true && info["index_bytes"].is_u64(), "{map}");
        }
        for more in ["", "--obstacles o.json"] {
            let bench = |map: &str| folder.json(&format!("bench {map} {more} --queries q.txt"));
            let plain = bench(&format!("{map} {options}"))["total_cost"].as_f64().unwrap();
            for indexed in [&format!("{map} {options} --precompute"), "twice.wayfare"] {
                assert_near(&bench(indexed)["total_cost"], plain, 1e-5 * plain);
            }
        }
    }
}
