//! Marks: the names and properties by which an author singles out tiles and objects.

use std::fmt;

use super::hints::{Hint, Words};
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
    /// An object's name.
    Name,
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
            Self::Name => "name:",
            Self::Tile => "tile:",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub way: Way,
    pub name: String,
    /// A property's value, or an IntGrid value's number.
    pub value: String,
    pub hint: Hint,
}

impl Mark {
    pub fn new(way: Way, name: &str) -> Self {
        Self::with_value(way, name, "")
    }

    pub fn with_value(way: Way, name: &str, value: &str) -> Self {
        let words = Words::of(name);
        let hint = match way {
            Way::Shapes => Hint::Collides,
            Way::Property if words.mean_kind() => Words::of(value).as_kind(),
            Way::Property => truth(value).map_or(Hint::Nothing, |truth| words.as_property(truth)),
            Way::Layer | Way::Terrain => words.as_layer(),
            Way::Class => words.as_kind(),
            Way::Value => words.as_value(false),
            Way::Name => words.as_object(),
            Way::Tile => Hint::Nothing,
        };
        Self { way, name: name.to_owned(), value: value.to_owned(), hint }
    }

    /// Whether a user who types `selector` means this mark.
    pub fn matches(&self, selector: &str) -> bool {
        let wanted = selector.strip_prefix(self.way.prefix()).unwrap_or(selector);
        let is_value = |value| same(value, &self.value) || same_number(value, &self.value);
        match (self.way, wanted.split_once('=')) {
            (Way::Property, Some((name, value))) => same(name, &self.name) && is_value(value),
            (Way::Property, None) => {
                (same(wanted, &self.name) && truth(&self.value) != Some(false))
                    || (same(wanted, &self.value) && Words::of(&self.name).mean_kind())
            }
            (Way::Value, _) => same(wanted, &self.name) || same_number(wanted, &self.value),
            _ => same(wanted, &self.name),
        }
    }

    /// Whether this is likelier to mark the floor than the walls.
    pub fn suggests_floor(&self) -> bool {
        match self.way {
            Way::Property => matches!(self.hint, Hint::Walkable | Hint::Open),
            _ => self.hint == Hint::Walkable || Words::of(&self.name).suggest_floor(),
        }
    }

    /// Whether this is a property that holds a cost, by its `own` name or else a usual one.
    pub fn is_cost(&self, own: Option<&str>) -> bool {
        let is_usual = || Words::of(&self.name).mean_cost();
        self.way == Way::Property && own.map_or_else(is_usual, |own| same(own, &self.name))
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

/// Old files and hurried authors keep booleans in strings.
fn truth(value: &str) -> Option<bool> {
    match &*value.trim().to_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Whether two names are the same but for case.
pub(super) fn same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

fn same_number(a: &str, b: &str) -> bool {
    number(a).is_some() && number(a) == number(b)
}
