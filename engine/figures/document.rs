//! A glTF file's JSON with its buffers. The crate's own readers panic on some damaged files, so
//! only its types are used, and every index is checked here.

use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::{Flaw, Neighbours};

/// The length of a binary file's header.
const HEADER: usize = 12;
/// A file may require these, and is still drawn rightly.
const HARMLESS_EXTENSIONS: [&str; 3] =
    ["KHR_mesh_quantization", "KHR_materials_unlit", "KHR_lights_punctual"];

pub struct Document {
    pub root: json::Root,
    buffers: Vec<Vec<u8>>,
}

pub fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, Flaw> {
    list.get(index.value())
        .ok_or_else(|| Flaw::damaged(&format!("it has no {what} number {}", index.value())))
}

/// Bytes that are written into a URI, or that lie in the file which it names.
pub fn fetch(uri: &str, neighbours: Neighbours) -> Result<Vec<u8>, Flaw> {
    match data_url::DataUrl::process(uri) {
        Ok(data) => Ok(data
            .decode_to_vec()
            .map_err(|_| Flaw::damaged("its embedded data is not base64"))?
            .0),
        Err(_) => neighbours(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

impl Document {
    pub fn read(bytes: &[u8], neighbours: Neighbours) -> Result<Self, Flaw> {
        let (text, mut binary) = match bytes.strip_prefix(b"glTF") {
            Some(rest) => {
                let stated = rest
                    .get(4..8)
                    .and_then(|length| length.try_into().ok())
                    .map(u32::from_le_bytes);
                if stated.is_none_or(|length| !(HEADER..=bytes.len()).contains(&(length as usize)))
                {
                    return Err(Flaw::damaged("it is not as long as its header says"));
                }
                let whole = gltf::Glb::from_slice(bytes)
                    .map_err(|error| Flaw::damaged(&error.to_string()))?;
                (whole.json, whole.bin)
            }
            None => (bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).into(), None),
        };
        let root: json::Root = serde_json::from_slice(&text).map_err(|error| {
            Flaw::new(
                format!("is not glTF 2.0: {error}"),
                "export it as a `.glb` or a `.gltf` file",
            )
        })?;
        if let Some(needed) = root
            .extensions_required
            .iter()
            .find(|name| !HARMLESS_EXTENSIONS.contains(&name.as_str()))
        {
            let why =
                format!("needs the extension {}, which cannot be read", needed.escape_debug());
            return Err(Flaw::new(why, "export it without that, and with no compression"));
        }
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            buffers.push(match &buffer.uri {
                Some(uri) => fetch(uri, neighbours)?,
                None => binary
                    .take()
                    .ok_or_else(|| Flaw::damaged("one of its buffers is missing"))?
                    .into_owned(),
            });
        }
        Ok(Self { root, buffers })
    }

    /// With its stride, if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), Flaw> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let range = usize::try_from(start)
            .ok()
            .zip(usize::try_from(start.saturating_add(view.byte_length.0)).ok());
        let bytes =
            range.and_then(|(start, end)| self.buffers.get(view.buffer.value())?.get(start..end));
        Ok((
            bytes.ok_or_else(|| Flaw::damaged("a buffer is shorter than it says"))?,
            view.byte_stride.map(|stride| stride.0),
        ))
    }

    /// Each item of an accessor as `N` numbers. Those that it lacks are 1.
    pub fn numbers<const N: usize>(
        &self,
        index: Index<json::Accessor>,
    ) -> Result<Vec<[f32; N]>, Flaw> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let (Checked::Valid(GenericComponentType(component)), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(Flaw::damaged("an accessor has an unknown type"));
        };
        let Some(view) = accessor.buffer_view.filter(|_| accessor.sparse.is_none()) else {
            return Err(Flaw::new(
                "keeps its points in a sparse or packed form",
                "export it with no compression",
            ));
        };
        let ((bytes, stride), size) = (self.view(view)?, component.size());
        let width = size * shape.multiplicity();
        let (start, stride) =
            (accessor.byte_offset.map_or(0, |offset| offset.0), stride.unwrap_or(width).max(width));
        let end = accessor
            .count
            .0
            .saturating_sub(1)
            .saturating_mul(stride as u64)
            .saturating_add(start)
            .saturating_add(width as u64);
        if end > bytes.len() as u64 {
            return Err(Flaw::damaged("a buffer is shorter than it says"));
        }
        let number = |at: &[u8]| {
            let (value, full) = match (component, at) {
                (ComponentType::I8, &[byte]) => (f32::from(byte as i8), 127.0),
                (ComponentType::U8, &[byte]) => (f32::from(byte), 255.0),
                (ComponentType::I16, &[low, high]) => {
                    (f32::from(i16::from_le_bytes([low, high])), 32_767.0)
                }
                (ComponentType::U16, &[low, high]) => {
                    (f32::from(u16::from_le_bytes([low, high])), 65_535.0)
                }
                (ComponentType::U32, &[a, b, c, d]) => {
                    (u32::from_le_bytes([a, b, c, d]) as f32, 1.0)
                }
                (_, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]), 1.0),
                _ => (f32::NAN, 1.0),
            };
            if accessor.normalized { value / full } else { value }
        };
        let one = |position: usize| {
            let mut parts =
                bytes[start as usize + position * stride..][..width].chunks(size).map(number);
            std::array::from_fn(|_| parts.next().unwrap_or(1.0))
        };
        let all: Vec<[f32; N]> = (0..accessor.count.0 as usize).map(one).collect();
        match all.iter().flatten().all(|number| number.is_finite()) {
            true => Ok(all),
            false => Err(Flaw::damaged("one of its numbers is not finite")),
        }
    }
}
