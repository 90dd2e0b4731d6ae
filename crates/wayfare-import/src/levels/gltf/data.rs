//! Reads the numbers that a glTF document's accessors point to.

use super::{
    item,
    schema::{Accessor, Document, Sparse},
};
use crate::{Error, Files, Result, text};
use base64::Engine;
use std::{borrow::Cow, cell::OnceCell, path::Path};

/// The most elements of an accessor that has no bytes to vouch for its count.
const MOST_ZEROS: usize = 1 << 20;

pub(super) struct Data<'a> {
    document: &'a Document,
    files: &'a dyn Files,
    folder: &'a Path,
    /// A GLB file's own buffer.
    binary: Option<&'a [u8]>,
    /// Loaded when first needed: one that holds only images may be missing.
    buffers: Vec<OnceCell<Result<Cow<'a, [u8]>>>>,
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    read: fn(&[u8]) -> f64,
    /// What a normalised one is divided by.
    largest: f64,
}

impl Component {
    fn of(code: u32) -> Result<Self> {
        let (bytes, read, largest): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |b| b[0].cast_signed().into(), 127.0),
            5121 => (1, |b| b[0].into(), 255.0),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), 32767.0),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), 65535.0),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            _ => return Err(Error::new(format!("{code} is not a component type"))),
        };
        Ok(Self { bytes, read, largest })
    }
}

impl<'a> Data<'a> {
    pub(super) fn new(
        document: &'a Document,
        files: &'a dyn Files,
        folder: &'a Path,
        binary: Option<&'a [u8]>,
    ) -> Self {
        let buffers = document.buffers.iter().map(|_| OnceCell::new()).collect();
        Self { document, files, folder, binary, buffers }
    }

    pub(super) fn vectors<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>> {
        Ok(self
            .read(accessor)?
            .into_iter()
            .map(|vector| vector.map(|value| value as f32))
            .collect())
    }

    pub(super) fn indices(&self, accessor: usize) -> Result<Vec<u32>> {
        Ok(self.read(accessor)?.into_iter().map(|[index]| index as u32).collect())
    }

    fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = item(&self.document.accessors, "accessor", index)?;
        self.elements(accessor).map_err(|error| Error::new(format!("accessor {index}: {error}")))
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let wanted = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        if accessor.shape != wanted {
            return Err(Error::new(format!(
                "its type is {}, not {wanted}",
                text::quote(&accessor.shape)
            )));
        }
        let component = Component::of(accessor.component_type)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.unpack(view, accessor.byte_offset, accessor.count, component)?,
            None if accessor.count <= MOST_ZEROS => vec![[0.0; N]; accessor.count],
            None => {
                return Err(Error::new(format!("it has no data, and over {MOST_ZEROS} elements")));
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, component, &mut elements)?;
        }
        if accessor.normalized {
            let normalize = |value: &mut f64| *value = (*value / component.largest).max(-1.0);
            elements.as_flattened_mut().iter_mut().for_each(normalize);
        }
        Ok(elements)
    }

    fn substitute<const N: usize>(
        &self,
        sparse: &Sparse,
        component: Component,
        elements: &mut [[f64; N]],
    ) -> Result<()> {
        let Sparse { count, indices, values } = sparse;
        let index = Component::of(indices.component_type.unwrap_or(0))?;
        let places = self.unpack(indices.buffer_view, indices.byte_offset, *count, index)?;
        let values = self.unpack(values.buffer_view, values.byte_offset, *count, component)?;
        for ([place], value) in places.into_iter().zip(values) {
            let outside = || Error::new(format!("its sparse index {place} is past its end"));
            *elements.get_mut(place as usize).ok_or_else(outside)? = value;
        }
        Ok(())
    }

    fn unpack<const N: usize>(
        &self,
        index: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Vec<[f64; N]>> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let bytes = self.buffer(view.buffer)?.get(view.byte_offset..);
        let cut_short =
            || Error::new(format!("buffer {} ends before buffer view {index} does", view.buffer));
        let bytes = bytes.and_then(|bytes| bytes.get(..view.byte_length)).ok_or_else(cut_short)?;
        let size = N * component.bytes;
        let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(size);
        let whole = bytes.get(offset..).unwrap_or_default().chunks(stride);
        let whole = whole.take(count).filter(|element| element.len() >= size);
        let element =
            |bytes: &[u8]| std::array::from_fn(|i| (component.read)(&bytes[i * component.bytes..]));
        let elements: Vec<_> = whole.map(element).collect();
        if elements.len() < count {
            return Err(Error::new(format!(
                "its {count} elements do not fit in buffer view {index}"
            )));
        }
        Ok(elements)
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let uri = item(&self.document.buffers, "buffer", index)?.uri.as_deref();
        let load = || match (uri, self.binary) {
            (Some(uri), _) => load(uri, self.files, self.folder),
            (None, Some(binary)) if index == 0 => Ok(binary.into()),
            (None, _) => Err(Error::new(format!("buffer {index} has no data"))),
        };
        self.buffers[index].get_or_init(load).as_deref().map_err(Error::clone)
    }
}

fn load<'a>(uri: &str, files: &'a dyn Files, folder: &Path) -> Result<Cow<'a, [u8]>> {
    if let Some(rest) = uri.strip_prefix("data:") {
        let (_, encoded) =
            rest.split_once(";base64,").ok_or(Error::new("a data URI is not base64"))?;
        let decoded = base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT.decode(encoded);
        return decoded
            .map(Cow::Owned)
            .map_err(|error| Error::new(format!("a data URI is damaged: {error}")));
    }
    let file = folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    // A device or a pipe would be read for ever.
    if !files.has(&file) {
        return Err(Error::new(format!("its buffer {} is not a file beside it", text::quote(uri))));
    }
    files.read(&file)
}
