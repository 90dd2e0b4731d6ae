use crate::navmeshes::upward_area;
use crate::pictures::{PATH, count, picture};
use crate::saved::assert_survives_baking;
use crate::{Folder, Outcome, assert_near, repository, shared};

fn courtyard() -> Folder {
    let folder = Folder::with(&[]);
    folder.borrow(&repository().join("examples/courtyard.obj"));
    folder
}

const TO_THE_LOOKOUT: &str = "--from 9,0,18 --to 3,3,16";

#[test]
fn one_command_goes_from_a_level_to_a_path_up_the_stairs() {
    let folder = courtyard();
    let path = |options| folder.json(&format!("path courtyard.obj {TO_THE_LOOKOUT} {options}"));
    assert_eq!(path("")["status"], "complete");
    assert!(path("")["length"].as_f64().unwrap() > 55.0);
    assert_near(&path("")["points"].as_array().unwrap().last().unwrap()[1], 3.0, 0.1);
    for too_demanding in ["--step 0.2", "--radius 1.4"] {
        assert_eq!(path(too_demanding)["status"], "partial");
    }
    folder.assert_fails("path courtyard.obj --from 9,18 --to 3,16", 1, "write X,Y,Z");
}

#[test]
fn materials_are_priced_and_forbidden() {
    let folder = courtyard();
    let path =
        |options| folder.json(&format!("path courtyard.obj --from 10,0,12 --to 20,0,12 {options}"));
    assert_near(&path("")["cost"], 10.0, 0.01);
    assert_near(&path("--cost water=1.25")["cost"], 11.5, 0.1);
    assert!(path("--forbid water")["length"].as_f64().unwrap() > 13.0);
    folder.assert_fails("info courtyard.obj --cost lava=2", 1, "\"water\"");
}

#[test]
fn a_drop_link_leads_down_but_not_up() {
    let folder = courtyard();
    let length = |ends| {
        folder.json(&format!("path courtyard.obj --drop 4 {ends}"))["length"].as_f64().unwrap()
    };
    assert!(length("--from 3,3,16 --to 9,0,18") < 15.0);
    assert!(length(TO_THE_LOOKOUT) > 55.0);
}

#[test]
fn other_units_and_axes_are_converted_or_explained() {
    let floor = "v 0 0 0\nv 1000 0 0\nv 1000 1000 0\nv 0 1000 0\nf 1 2 3 4\n";
    let folder = Folder::with(&[("a.obj", floor)]);
    folder.assert_fails("bake a.obj --scale 0.01 -o a.wayfare", 1, "up axis is probably Z");
    folder.assert_fails("export a.obj --scale 0.0001 --up z -o b.obj", 1, "check its scale");
    for look in ["info a.obj --scale 0.01", "draw a.obj --scale 0.01 -o a.png"] {
        let outcome = folder.run(look);
        assert!(outcome.status == 0 && outcome.err.starts_with("warning: the navmesh is empty"));
    }
    let path = folder.json("path a.obj --scale 0.01 --up z --from 1,0,-1 --to 4,0,-5");
    assert_near(&path["length"], 5.0, 1e-3);
}

#[test]
fn a_bake_is_the_same_on_any_number_of_threads_and_loads_again() {
    let folder = courtyard();
    let bytes = |threads| {
        folder
            .json(&format!("bake courtyard.obj --tile-size 8 --threads {threads} -o out.wayfare"));
        std::fs::read(folder.file("out.wayfare")).unwrap()
    };
    assert!(bytes(1) == bytes(3));
    assert_survives_baking(&folder, "courtyard.obj --drop 4 --cost water=9", TO_THE_LOOKOUT);
    assert_eq!(folder.json("info out.wayfare")["terrain"][1]["name"], "water");
}

#[test]
fn an_export_has_the_baked_area() {
    let folder = courtyard();
    assert_eq!(folder.run("export courtyard.obj -o out.obj").status, 0);
    assert_near(
        &folder.json("bake courtyard.obj -o out.wayfare")["area"],
        upward_area(&folder.read("out.obj")),
        0.01,
    );
    folder.assert_fails("export courtyard.obj -o courtyard.obj", 1, "is an input");
}

#[test]
fn a_picture_has_a_plan_for_each_storey() {
    let (folder, line) = (courtyard(), format!("path courtyard.obj {TO_THE_LOOKOUT} --picture"));
    assert!(count(&picture(&folder, &line), PATH) > 1000);
    folder.run(&format!("{line} out.svg"));
    assert_eq!(folder.read("out.svg").matches("from above").count(), 2);
}

#[test]
#[ignore = "needs the public test data"]
fn the_shared_levels_bake_export_and_draw() {
    let folder = Folder::with(&[]);
    let levels = [
        ("dungeon.obj", "1"),
        ("nav_test.obj", "1"),
        ("zdm2.obj", "0.125"),
        ("navcat_tower_big.glb", "8"),
    ];
    for (name, scale) in levels {
        let mut bake = folder.command("bake -o out.wayfare --json --scale");
        let report = &Outcome::of(bake.arg(scale).arg(shared("levels").join(name))).json_lines()[0];
        assert_eq!(folder.run("export out.wayfare -o out.obj").status, 0);
        assert_near(&report["area"], upward_area(&folder.read("out.obj")), 0.5);
        let at = report["largest_islands"][0]["at"].to_string();
        let line = format!("path out.wayfare --from {at} --to {at}");
        assert_eq!(
            folder.json(&format!("{line} --picture out.png"))["status"],
            "complete",
            "{name}"
        );
    }
}
