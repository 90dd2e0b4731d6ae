//! Any kind of map to bytes and back, in the format that `docs/save-format.md` describes.
//!
//! ```
//! use wayfare::{grid::{Grid, Moves}, save::{self, Map}};
//!
//! let bytes = save::to_bytes(&Grid::new(8, 8, Moves::Eight)?, "level one");
//! let loaded = save::from_bytes(&bytes)?;
//! assert!(matches!(loaded.map, Map::Grid(_)) && loaded.note == "level one");
//! let grid: Grid = loaded.map.try_into()?;
//! # Ok::<(), wayfare::Error>(())
//! ```

use crate::{
    Error, ErrorKind, Result,
    crowd::Crowd,
    grid::Grid,
    navmesh::{NavMesh, Sector},
    waypoints::Graph,
};
use serde::{Serialize, de::DeserializeOwned};

/// The first bytes of every saved map.
pub const MAGIC: [u8; 8] = *b"WAYFARE\0";
const VERSION: u32 = 1;
/// The magic, the version, the checksum of the body and the body's length.
const HEADER: usize = 24;

/// Declares the kinds of map, each with its number in the format. A kind has `to_saved` and
/// `from_saved`, which turn it into plain data and back, checking all that they are given.
macro_rules! kinds {
    ($($(#[$doc:meta])* $number:literal => $name:ident($map:ty),)*) => {
        /// A loaded map. `try_into` gives the kind that is expected, or an error.
        #[derive(Debug)]
        #[non_exhaustive]
        pub enum Map {
            $($(#[$doc])* $name(Box<$map>),)*
        }

        /// A map to save. A reference to any kind of map converts to it.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub enum MapRef<'a> {
            $($(#[$doc])* $name(&'a $map),)*
        }

        $(impl<'a> From<&'a $map> for MapRef<'a> {
            fn from(map: &'a $map) -> Self {
                Self::$name(map)
            }
        })*

        $(impl TryFrom<Map> for $map {
            type Error = Error;

            fn try_from(map: Map) -> Result<Self> {
                match map {
                    Map::$name(map) => Ok(*map),
                    _ => Err(Error::invalid(concat!("what was saved is no ", stringify!($map)))),
                }
            }
        })*

        // Inlined, so that a program holds the code for only the kinds that it saves.
        #[inline(always)]
        fn write_body(map: MapRef, note: &str, bytes: Vec<u8>) -> Vec<u8> {
            match map {
                $(MapRef::$name(map) => append(&($number as u8, note, map.to_saved()), bytes),)*
            }
        }

        fn read_map(number: u8, bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Result<Map> {
            match number {
                $($number if is_wanted($number) => {
                    Ok(Map::$name(Box::new(<$map>::from_saved(whole(bytes)?)?)))
                })*
                _ => Err(Error::invalid(format!("there is no kind of map numbered {number}"))),
            }
        }
    };
}

kinds! {
    /// A square or hex grid.
    0 => Grid(Grid),
    /// A navmesh in 2D.
    1 => NavMesh2(NavMesh<2>),
    /// A navmesh in 3D.
    2 => NavMesh3(NavMesh<3>),
    /// A waypoint graph in 2D.
    3 => Graph2(Graph<2>),
    /// A waypoint graph in 3D.
    4 => Graph3(Graph<3>),
    /// A crowd in 2D, without its map.
    5 => Crowd2(Crowd<2>),
    /// A crowd in 3D, without its map.
    6 => Crowd3(Crowd<3>),
    /// A sector of a navmesh in 2D.
    7 => Sector2(Sector<2>),
    /// A sector of a navmesh in 3D.
    8 => Sector3(Sector<3>),
}

/// What [`from_bytes`] gives.
#[derive(Debug)]
pub struct Loaded {
    /// The map.
    pub map: Map,
    /// The text that was saved with it.
    pub note: String,
}

/// Saves a map, with a note for the game's own use. Maps that were made and edited alike give equal
/// bytes on every machine.
pub fn to_bytes<'a>(map: impl Into<MapRef<'a>>, note: &str) -> Vec<u8> {
    let mut bytes = write_body(map.into(), note, vec![0; HEADER]);
    let (header, body) = bytes.split_at_mut(HEADER);
    header[..8].copy_from_slice(&MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_le_bytes());
    header[12..16].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    header[16..].copy_from_slice(&(body.len() as u64).to_le_bytes());
    bytes
}

/// Loads a map. Bytes that are cut short, damaged or from a newer release give an error of the
/// kind [`ErrorKind::Unreadable`].
pub fn from_bytes(bytes: &[u8]) -> Result<Loaded> {
    from_bytes_if(bytes, |_| true)
}

/// [`from_bytes`] for a small download. It refuses the kinds whose numbers in the format are not
/// wanted, so that the compiler can leave their code out.
///
/// ```
/// # use wayfare::{crowd::Crowd, save};
/// let bytes = save::to_bytes(&Crowd::<2>::new(), "");
/// assert!(save::from_bytes_if(&bytes, |kind| kind == 5).is_ok());
/// assert!(save::from_bytes_if(&bytes, |kind| kind == 0).is_err());
/// ```
pub fn from_bytes_if(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Result<Loaded> {
    let unreadable = |cause: String| Error::new(ErrorKind::Unreadable, cause);
    let damaged = |cause: Error| unreadable(format!("the saved map is damaged: {cause}"));
    let body = checked_body(bytes).map_err(unreadable)?;
    let ((number, note), rest) =
        postcard::take_from_bytes(body).map_err(malformed).map_err(damaged)?;
    if !is_wanted(number) {
        return Err(Error::invalid("the saved map is of a kind that this program leaves out"));
    }
    Ok(Loaded { map: read_map(number, rest, is_wanted).map_err(damaged)?, note })
}

fn checked_body(bytes: &[u8]) -> std::result::Result<&[u8], String> {
    if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return Err("this is not a saved Wayfare map".into());
    }
    let (header, body) =
        bytes.split_at_checked(HEADER).ok_or("the saved map is cut short in its header")?;
    let number =
        |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
    let (version, checksum, length) =
        (number(&header[8..12]), number(&header[12..16]), number(&header[16..]));
    if version > VERSION.into() {
        Err(format!(
            "the map was saved in format {version} by a newer Wayfare; this one reads up to {VERSION}"
        ))
    } else if length > body.len() as u64 {
        Err(format!("the saved map is cut short: {} of its {length} bytes are there", body.len()))
    } else if version == 0 || length < body.len() as u64 || checksum != crc32fast::hash(body).into()
    {
        Err("the saved map is damaged: it does not match its header".into())
    } else {
        Ok(body)
    }
}

fn append(data: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(data, bytes).expect("plain data always serialises")
}

fn whole<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match postcard::take_from_bytes(bytes).map_err(malformed)? {
        (data, []) => Ok(data),
        (_, rest) => Err(Error::invalid(format!("{} bytes follow the map", rest.len()))),
    }
}

fn malformed(cause: postcard::Error) -> Error {
    Error::invalid(cause.to_string())
}
