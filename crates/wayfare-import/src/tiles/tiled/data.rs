//! The encodings of a layer's tile IDs.

use std::cmp::Ordering;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{
    self, Deserialize, Deserializer, SeqAccess, Visitor, value::SeqAccessDeserializer,
};

use super::document::Layer;
use crate::text::quote;
use crate::{Error, Result};

/// A layer's tiles as the file has them.
pub(super) enum Data {
    Ids(Vec<u32>),
    Text(String),
}

/// As an untagged enum, it would first be buffered at 32 bytes a tile.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list of tile IDs or a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Data, E> {
                Ok(Data::Text(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> std::result::Result<Data, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }
        from.deserialize_any(Either)
    }
}

/// Exactly `count` global tile IDs, with their flip flags.
pub(super) fn decode(data: &Data, layer: &Layer, count: usize) -> Result<Vec<u32>> {
    let ids = match (data, &*layer.encoding) {
        (Data::Ids(ids), _) => ids.clone(),
        (Data::Text(text), "csv") => from_csv(text)?,
        (Data::Text(text), "base64") => from_base64(text, &layer.compression, count)?,
        (_, other) => return Err(Error::new(format!("the encoding {} is unknown", quote(other)))),
    };
    check_count(ids.len(), count).map(|()| ids)
}

fn check_count(found: usize, count: usize) -> Result<()> {
    match found.cmp(&count) {
        Ordering::Less => Err(Error::new(format!("it has {found} of its {count} tiles"))),
        Ordering::Greater => Err(Error::new(format!("it has more than its {count} tiles"))),
        Ordering::Equal => Ok(()),
    }
}

fn from_csv(text: &str) -> Result<Vec<u32>> {
    let fields = text.split([',', '\n']).map(str::trim).filter(|field| !field.is_empty());
    let id = |field: &str| {
        field.parse().map_err(|_| Error::new(format!("{} is no tile ID", quote(field))))
    };
    fields.map(id).collect()
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    let damaged =
        |error: &dyn std::fmt::Display| Error::new(format!("its data is damaged: {error}"));
    let text: String = text.split_ascii_whitespace().collect();
    let packed = BASE64_STANDARD.decode(text).map_err(|error| damaged(&error))?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|e| damaged(&e))?)
        }
        other => return Err(Error::new(format!("the compression {} is unknown", quote(other)))),
    };
    let mut bytes = Vec::new();
    // One tile too many is enough to tell that the data is too long.
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    let ids = bytes.as_chunks().0;
    check_count(ids.len(), count)?;
    Ok(ids.iter().map(|&id| u32::from_le_bytes(id)).collect())
}
