use wayfare::grid::Cell;

use crate::{load, rows};

/// A map of 6 by 6 tiles of 40 by 20 pixels, with one small wall at a position in pixels.
fn with_speck(attributes: &str, [x, y]: [i32; 2]) -> String {
    let (left, top) = (x - 2, y - 2);
    format!(
        r#"<map {attributes} width="6" height="6" tilewidth="40" tileheight="20">
        <objectgroup name="Walls"><object x="{left}" y="{top}" width="4" height="4"/></objectgroup></map>"#
    )
}

/// Each layout with where Tiled puts the centre of cell 2, 3, and the cells that share a side with it.
fn layouts() -> Vec<(String, [i32; 2], Vec<Cell>)> {
    let shifted = |kind: &str, axis: &str, index: &str| {
        format!(
            r#"orientation="{kind}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="10""#
        )
    };
    let (right, left) = ([[2, 2], [3, 2], [2, 4], [3, 4]], [[1, 2], [2, 2], [1, 4], [2, 4]]);
    let (up, down) = ([[1, 2], [1, 3], [3, 2], [3, 3]], [[1, 3], [1, 4], [3, 3], [3, 4]]);
    let (in_row, in_column) = ([[1, 3], [3, 3]], [[2, 2], [2, 4]]);
    vec![
        (r#"orientation="isometric""#.into(), [50, 70], [in_row, in_column].concat()),
        (shifted("staggered", "y", "odd"), [120, 40], right.into()),
        (shifted("staggered", "y", "even"), [100, 40], left.into()),
        (shifted("staggered", "x", "odd"), [60, 70], up.into()),
        (shifted("staggered", "x", "even"), [60, 80], down.into()),
        (shifted("hexagonal", "y", "odd"), [120, 55], [&right[..], &in_row].concat()),
        (shifted("hexagonal", "y", "even"), [100, 55], [&left[..], &in_row].concat()),
        (shifted("hexagonal", "x", "odd"), [70, 70], [&up[..], &in_column].concat()),
        (shifted("hexagonal", "x", "even"), [70, 80], [&down[..], &in_column].concat()),
    ]
}

fn all_cells() -> impl Iterator<Item = Cell> {
    (0..6).flat_map(|x| (0..6).map(move |y| [x, y]))
}

#[test]
fn an_object_lands_on_the_cell_under_it() {
    for (attributes, centre, _) in layouts() {
        let map = load(&with_speck(&attributes, centre));
        let walls = all_cells().filter(|&cell| map.cost_at(map.numbering.to_grid(cell)).is_none());
        assert_eq!(walls.collect::<Vec<_>>(), [[2, 3]], "{attributes}");
        assert_eq!(rows(&map).matches('.').count(), 35, "{attributes}");
    }
}

#[test]
fn neighbours_are_the_cells_that_touch_in_the_editor() {
    for (attributes, centre, mut expected) in layouts() {
        let mut map = load(&with_speck(&attributes, centre));
        map.set_cost("wall", Some(1.0));
        let (grid, numbering) = (map.to_grid().unwrap(), map.numbering);
        let cost =
            |to| grid.find_path(numbering.to_grid([2, 3]), numbering.to_grid(to)).unwrap().cost;
        expected.sort();
        assert_eq!(
            all_cells().filter(|&to| cost(to) == 1.0).collect::<Vec<_>>(),
            expected,
            "{attributes}"
        );
        assert!(all_cells().all(|cell| numbering.to_editor(numbering.to_grid(cell)) == cell));
    }
}

#[test]
fn hexes_keep_their_neighbours_when_the_map_starts_on_an_odd_row() {
    let map = load(
        r#"<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" infinite="1" tilewidth="8" tileheight="8">
        <layer name="Walls"><data encoding="csv"><chunk x="0" y="-1" width="3" height="2">0,0,1,1,0,0</chunk></data></layer></map>"#,
    );
    let [from, to] = [[0, -1], [1, 0]].map(|cell| map.numbering.to_grid(cell));
    assert_eq!(map.to_grid().unwrap().find_path(from, to).unwrap().cost, 1.0);
}
