//! What the names that authors choose say about walls.

/// From the surest wall to no sign at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Hint {
    /// It is about collision, and says yes.
    Collides,
    /// It is called a wall, which may only be how it looks.
    Wall,
    /// It is the wall if nothing else on the map is.
    Perhaps,
    /// It says that it can be walked on.
    Walkable,
    /// It does not block, though what lies under it may.
    Open,
    Nothing,
}

#[rustfmt::skip]
const BLOCKING: &[&str] = &[
    "collides", "collide", "collision", "collisions", "collidable", "collider", "hascollision",
    "solid", "blocked", "block", "blocks", "blocking", "blocksmovement", "wall", "obstacle",
    "impassable", "unwalkable", "barrier",
];
const PASSABLE: &[&str] = &["walkable", "passable", "traversable", "canwalk"];
const NEGATIONS: &[&str] = &["no", "non", "not", "without"];
const WALLS: &[&str] = &["wall", "walls", "barrier", "barriers"];
/// What makes a wall of a way or a soil, as in "locked door".
const SOLIDS: &[&str] = &["block", "pillar", "locked", "closed"];
/// What is walked on or through, in a view from above and from the side alike.
#[rustfmt::skip]
const WAYS_THROUGH: &[&str] = &[
    "ladder", "stair", "rope", "vine", "bridge", "door", "doorway", "path", "road", "mud", "swamp",
    "shallow", "empty", "air", "none", "free", "open", "spawn", "start", "exit", "goal", "trigger",
];
/// What is floor in a view from above, but solid in one from the side.
const SOILS: &[&str] = &["floor", "ground", "grass", "dirt", "sand", "snow", "ice"];
const COSTS: &[&str] =
    &["cost", "movecost", "movementcost", "walkcost", "pathcost", "terraincost", "travelcost"];
const KINDS: &[&str] = &["type", "kind", "class", "terrain", "material", "surface", "terraintype"];

/// The words of a name in lower case, without numbers, fillers or a leading "is".
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut after_lower_case = false;
        for letter in name.chars() {
            if after_lower_case && letter.is_uppercase() {
                spaced.push(' ');
            }
            after_lower_case = letter.is_lowercase();
            spaced.extend(letter.to_lowercase());
        }
        let is_filler = |word: &str| matches!(word, "" | "level" | "layer" | "tile" | "tiles");
        let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !is_filler(word));
        Self(words.skip_while(|word| *word == "is").map(str::to_owned).collect())
    }

    fn are(&self, names: &[&str]) -> bool {
        names.contains(&&*self.0.concat())
    }

    /// Whether one of the words is among the names, or is the plural of one.
    fn include(&self, names: &[&str]) -> bool {
        self.0
            .iter()
            .any(|word| names.contains(&&**word) || names.contains(&word.trim_end_matches('s')))
    }

    /// Whether they deny walking, as "Not Walkable" and "nowalk" do.
    fn deny_walking(&self) -> bool {
        let joined = self.0.concat();
        let mut rests = NEGATIONS.iter().filter_map(|negation| joined.strip_prefix(negation));
        rests.any(|rest| rest.starts_with("walk") || PASSABLE.contains(&rest))
    }

    fn are_about_collision(&self) -> bool {
        const STEMS: [&str; 6] =
            ["collis", "collid", "obstacle", "impassable", "unwalkable", "blocker"];
        self.include(&["solid", "blocked", "blocking"])
            || self.0.iter().any(|word| STEMS.iter().any(|stem| word.starts_with(stem)))
    }

    /// For a property that names a cost.
    pub fn mean_cost(&self) -> bool {
        self.are(COSTS)
    }

    /// For a property whose value says what a thing is, as a class does.
    pub fn mean_kind(&self) -> bool {
        self.are(KINDS)
    }

    /// Whether this could be the floor's name.
    pub fn suggest_floor(&self) -> bool {
        self.are(&["floor", "floors", "ground", "path", "paths", "road", "roads"])
    }

    /// As the name of a property that is true or false.
    pub fn as_property(&self, truth: bool) -> Hint {
        match (self.are(PASSABLE), self.are(BLOCKING) || self.deny_walking(), truth) {
            (true, _, true) => Hint::Walkable,
            (true, _, false) | (_, true, true) => Hint::Collides,
            (_, true, false) => Hint::Open,
            _ => Hint::Nothing,
        }
    }

    /// As the name of a layer: "Walls level 2" is a wall, but "wall shadows" and "back wall" are not.
    pub fn as_layer(&self) -> Hint {
        let signs = [
            (self.deny_walking(), Hint::Collides),
            (self.include(NEGATIONS), Hint::Nothing),
            (self.are_about_collision(), Hint::Collides),
            (self.are(WALLS), Hint::Wall),
            (self.are(&["block", "blocks"]), Hint::Perhaps),
            (self.include(PASSABLE), Hint::Walkable),
        ];
        signs.into_iter().find(|(holds, _)| *holds).map_or(Hint::Nothing, |(_, hint)| hint)
    }

    /// As the name of one object, which is often prose: only a single, sure word counts.
    pub fn as_object(&self) -> Hint {
        let hint = self.as_layer();
        if self.0.len() == 1 && hint <= Hint::Wall { hint } else { Hint::Nothing }
    }

    /// As the name of a kind of thing, which the last word gives: "brick wall" is a wall.
    pub fn as_kind(&self) -> Hint {
        let is_scenery =
            self.include(NEGATIONS) || self.include(&["back", "background", "bg", "fake"]);
        let ends_in_wall = self.0.last().is_some_and(|last| WALLS.contains(&&**last));
        if ends_in_wall && !is_scenery { self.as_layer().min(Hint::Wall) } else { self.as_layer() }
    }

    /// As the name of an IntGrid value. `beside_walls` if its layer has a value that is a wall.
    pub fn as_value(&self, beside_walls: bool) -> Hint {
        let is_solid = self.include(WALLS) || self.include(SOLIDS);
        let is_passed = self.include(WAYS_THROUGH) || beside_walls && self.include(SOILS);
        let is_open = self.include(NEGATIONS) && (is_solid || self.are_about_collision())
            || self.include(&["background", "bg"])
            || is_passed && !is_solid;
        match self.as_kind() {
            Hint::Nothing if is_open => Hint::Open,
            hint => hint,
        }
    }
}
