//! Saves a table as the format's slots: the first is empty, and one with a value has an odd version.

use crate::table::Table;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use slotmap::Key;

pub(super) type Slots<K, T> = Table<K, T, 128>;

pub(super) fn serialize<K: Key, T: Clone + Serialize, S: Serializer>(
    table: &Slots<K, T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let slot = |(generation, value): (u32, Option<_>)| {
        (value, generation << 1 | u32::from(value.is_some()))
    };
    Vec::from_iter([(None, 0)].into_iter().chain(table.slots().map(slot))).serialize(serializer)
}

pub(super) fn deserialize<'a, K, T: Clone + Deserialize<'a>, D: Deserializer<'a>>(
    deserializer: D,
) -> Result<Slots<K, T>, D::Error> {
    let slots = Vec::<(Option<T>, u32)>::deserialize(deserializer)?;
    let is_sound = |(value, version): &(Option<T>, u32)| value.is_some() == (version % 2 == 1);
    if !matches!(slots.first(), Some((None, _))) || !slots.iter().all(is_sound) {
        return Err(D::Error::custom("the slots do not match their versions"));
    }
    Ok(slots.into_iter().skip(1).map(|(value, version)| (version >> 1, value)).collect())
}
