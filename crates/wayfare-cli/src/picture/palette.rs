//! The colours of all pictures.

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, 255]
}

pub const PAPER: Colour = rgb(0xffffff);
pub const INK: Colour = rgb(0x22262e);
pub const FAINT_INK: Colour = rgb(0x6b7280);
pub const EMPTY: Colour = rgb(0xf8f8f8);
pub const LEVEL_FLOOR: Colour = rgb(0xdedcd8);
pub const LEVEL_WALL: Colour = rgb(0xa8a59f);
pub const LINK: Colour = rgb(0x1565d8);
pub const FLOOR: Colour = rgb(0xf3efe4);
pub const LINES: Colour = [0, 0, 0, 26];
pub const PATH: Colour = rgb(0xe0312b);
pub const START: Colour = rgb(0x14914b);
pub const GOAL: Colour = rgb(0x7a2fd0);
pub const EXPLORED: Colour = rgb(0xffb000);

pub const OBSTACLE: Colour = rgb(0xb9743a);
pub const OBSTACLE_EDGE: Colour = rgb(0x6e4220);
pub const TROUBLE: Colour = rgb(0x16181d);
/// Round the compass from X, so that opposite ways have opposite colours.
pub const AGENTS: [Colour; 6] =
    [rgb(0x1f77d0), rgb(0x7d4fd6), rgb(0xd63c8e), rgb(0xee7420), rgb(0xb5a000), rgb(0x14a06a)];

pub const WALLS: [Colour; 4] = [rgb(0x363c4a), rgb(0x4d4658), rgb(0x54493f), rgb(0x24272e)];
pub const TREES: Colour = rgb(0x33594a);
pub const DEEP_WATER: Colour = rgb(0x2f5580);
pub const POND: Colour = rgb(0x4f93c9);
pub const WATER: Colour = rgb(0x9ccbe8);

/// Light colours that are easy to tell apart, and that a path stands out on.
pub const TINTS: [Colour; 10] = [
    rgb(0xaed39a),
    rgb(0xdcc08e),
    rgb(0xc5b3e0),
    rgb(0x8fd3c7),
    rgb(0xf2b5c4),
    rgb(0xe9e08b),
    rgb(0xa9b8e8),
    rgb(0xf4b78a),
    rgb(0xb9bfc4),
    rgb(0x8fb88f),
];

/// For all islands but the largest.
pub const ISLANDS: [Colour; 6] = [TINTS[0], TINTS[4], TINTS[5], TINTS[2], TINTS[3], TINTS[7]];
/// For waypoints that are not on the largest island.
pub const STOPS: [Colour; 4] = [rgb(0xf07c00), rgb(0xd6249f), rgb(0x00a3a3), rgb(0x8a6d00)];
/// For a navmesh's terrain: earthy, so that it is not taken for an island.
pub const TERRAINS: [Colour; 5] =
    [rgb(0xc9a26b), rgb(0x9a9f62), rgb(0xb98a7a), rgb(0x8a9aa5), rgb(0xa58a4d)];

/// `from`, moved by `percent` towards `to`.
pub fn mix(from: Colour, to: Colour, percent: u32) -> Colour {
    let channel = |i: usize| u32::from(from[i]) * (100 - percent) + u32::from(to[i]) * percent;
    std::array::from_fn(|i| (channel(i) / 100) as u8)
}

/// The colour written as `#rrggbb`.
pub fn parse(name: &str) -> Option<Colour> {
    let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    u32::from_str_radix(digits, 16).ok().map(rgb)
}
