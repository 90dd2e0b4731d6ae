//! Runs the code of the manual as tests. A published crate cannot, since `docs/` is outside it.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../", $file))]
            struct $name;
        )*
    };
}

pages! {
    Agents: "docs/agents.md",
    Baking: "docs/baking.md",
    Changes: "docs/changes.md",
    Choosing: "docs/choosing.md",
    Grids: "docs/grids.md",
    Navmeshes: "docs/navmeshes.md",
    Precomputing: "docs/precomputing.md",
    Readme: "README.md",
    TileMaps: "docs/tile-maps.md",
    Waypoints: "docs/waypoints.md",
}
