//! Marks: the names and properties by which an author singles out tiles and objects.

use std::fmt;

use crate::text::number;

/// How a mark is attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Way {
    Layer,
    Property,
    Class,
    /// The tile has collision shapes.
    Shapes,
    /// A Wang colour.
    Terrain,
    /// An IntGrid value, or its group.
    Value,
    /// A global tile ID.
    Tile,
}

impl Way {
    fn prefix(self) -> &'static str {
        match self {
            Self::Layer => "layer:",
            Self::Property => "property:",
            Self::Class => "class:",
            Self::Shapes => "",
            Self::Terrain => "terrain:",
            Self::Value => "value:",
            Self::Tile => "tile:",
        }
    }
}

/// What a mark's name says about walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    /// It is about collision, and says yes.
    Collides,
    /// It is called a wall, which may only be how it looks.
    Wall,
    /// It is about collision, and says no.
    Open,
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub way: Way,
    pub name: String,
    /// A property's value, or an IntGrid value's number.
    pub value: String,
}

impl Mark {
    /// The value of an IntGrid layer whose values have names of their own. One called
    /// "Collisions" may then hold ladders and water too, so its name says nothing of them.
    pub const MIXED: &str = "mixed";

    pub fn new(way: Way, name: &str) -> Self {
        Self::with_value(way, name, "")
    }

    pub fn with_value(way: Way, name: &str, value: &str) -> Self {
        Self { way, name: name.to_owned(), value: value.to_owned() }
    }

    /// Whether a user who types `selector` means this mark.
    pub fn matches(&self, selector: &str) -> bool {
        let wanted = selector.strip_prefix(self.way.prefix()).unwrap_or(selector);
        let is_value = |value| same(value, &self.value) || same_number(value, &self.value);
        match (self.way, wanted.split_once('=')) {
            (Way::Property, Some((name, value))) => same(name, &self.name) && is_value(value),
            (Way::Property, None) => same(wanted, &self.name) && self.truth() != Some(false),
            (Way::Value, _) => same(wanted, &self.name) || same_number(wanted, &self.value),
            _ => same(wanted, &self.name),
        }
    }

    pub fn hint(&self) -> Hint {
        let words = words(&self.name);
        let says = |names: &[&str]| names.contains(&&*words.concat());
        match self.way {
            Way::Shapes => Hint::Collides,
            Way::Property => {
                let meaning =
                    if says(&PASSABLE) { Some(false) } else { says(&BLOCKING).then_some(true) };
                match meaning.zip(self.truth()) {
                    Some((meaning, truth)) if meaning == truth => Hint::Collides,
                    Some(_) => Hint::Open,
                    None => Hint::Nothing,
                }
            }
            _ if words.iter().any(|word| NEGATIONS.contains(&&**word)) => Hint::Nothing,
            _ if words.iter().any(|word| is_about_collision(word)) => Hint::Collides,
            _ if is_wall(&words) => Hint::Wall,
            _ => Hint::Nothing,
        }
    }

    /// Whether this is a property that holds a cost, by its `own` name or else a usual one.
    pub fn is_cost(&self, own: Option<&str>) -> bool {
        let is_usual = || COSTS.contains(&&*words(&self.name).concat());
        self.way == Way::Property && own.map_or_else(is_usual, |own| same(own, &self.name))
    }

    /// Old files and hurried authors keep booleans in strings.
    fn truth(&self) -> Option<bool> {
        match &*self.value.trim().to_lowercase() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        }
    }

    /// The name without its way.
    pub fn label(&self) -> String {
        match self.way {
            Way::Property => format!("{}={}", self.name, self.value),
            _ => self.name.clone(),
        }
    }
}

/// The selector for this mark, quoted for a shell where it needs to be.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let selector = format!("{}{}", self.way.prefix(), self.label());
        let is_safe = selector.chars().all(|c| c.is_alphanumeric() || ":=_-.".contains(c));
        if is_safe { f.write_str(&selector) } else { write!(f, "{selector:?}") }
    }
}

const BLOCKING: [&str; 17] = [
    "collides",
    "collide",
    "collision",
    "collisions",
    "collidable",
    "collider",
    "hascollision",
    "solid",
    "blocked",
    "block",
    "blocks",
    "blocking",
    "blocksmovement",
    "wall",
    "obstacle",
    "impassable",
    "unwalkable",
];
const PASSABLE: [&str; 4] = ["walkable", "passable", "traversable", "canwalk"];
const NEGATIONS: [&str; 4] = ["no", "non", "not", "without"];
const COSTS: [&str; 7] =
    ["cost", "movecost", "movementcost", "walkcost", "pathcost", "terraincost", "travelcost"];

fn is_about_collision(word: &str) -> bool {
    const STEMS: [&str; 6] =
        ["collis", "collid", "obstacle", "impassable", "unwalkable", "blocker"];
    STEMS.iter().any(|stem| word.starts_with(stem))
        || matches!(word, "solid" | "solids" | "blocked" | "blocking")
}

/// "Walls level 2" is a wall, but "wall shadows" is not.
fn is_wall(words: &[String]) -> bool {
    let is_filler = |word: &&String| matches!(&***word, "level" | "layer" | "tile" | "tiles");
    let mut telling = words.iter().filter(|word| !is_filler(word));
    telling.next().is_some_and(|word| word == "wall" || word == "walls") && telling.next().is_none()
}

/// The words of a name in lower case, without numbers or a leading "is".
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in name.chars() {
        if after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.skip_while(|word| *word == "is").map(str::to_owned).collect()
}

/// Whether two names are the same but for case.
pub(super) fn same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

fn same_number(a: &str, b: &str) -> bool {
    number(a).is_some() && number(a) == number(b)
}
