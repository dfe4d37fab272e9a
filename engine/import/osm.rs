//! Reads OpenStreetMap's XML. An extract may name nodes and ways that it does not hold.

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use crate::base::{FileId, Problem, Span};

#[derive(Default)]
pub struct Extract {
    /// Longitude and latitude.
    pub nodes: FxHashMap<i64, [f64; 2]>,
    /// The south-west and north-east corners of what was asked for.
    pub bounds: Option<[[f64; 2]; 2]>,
    /// All ways and relations, and the nodes that have tags.
    pub features: Vec<Feature>,
}

pub struct Feature {
    /// `n`, `w` or `r`
    pub sort: char,
    pub id: i64,
    pub tags: Vec<(String, String)>,
    /// A way's nodes, or a relation's ways.
    pub parts: Vec<i64>,
}

impl Feature {
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }
}

fn text_of(element: &BytesStart, key: &str) -> Option<String> {
    let attribute = element.try_get_attribute(key).ok()??;
    Some(
        quick_xml::escape::unescape(std::str::from_utf8(attribute.value.as_ref().as_ref()).ok()?)
            .ok()?
            .into_owned(),
    )
}

/// The error is the attribute at fault.
fn add(
    extract: &mut Extract,
    element: &BytesStart,
    is_skipping: &mut bool,
) -> Result<(), &'static str> {
    let text = |key| text_of(element, key).ok_or(key);
    let id = |key| text(key)?.parse::<i64>().map_err(|_| key);
    let degrees = |key, most: f64| {
        text(key)?.parse().ok().filter(|angle: &f64| angle.abs() <= most).ok_or(key)
    };
    let name = element.name();
    let name: &[u8] = name.as_ref().as_ref();
    if let b"node" | b"way" | b"relation" = name {
        // An editor keeps what it has deleted until that is uploaded.
        *is_skipping = text("action").is_ok_and(|action| action == "delete")
            || text("visible").is_ok_and(|visible| visible == "false");
        extract.features.pop_if(|feature| feature.sort == 'n' && feature.tags.is_empty());
    }
    match (name, extract.features.last_mut()) {
        _ if *is_skipping => {}
        (b"bounds", _) => {
            extract.bounds = Some([
                [degrees("minlon", 180.0)?, degrees("minlat", 90.0)?],
                [degrees("maxlon", 180.0)?, degrees("maxlat", 90.0)?],
            ]);
        }
        (b"node" | b"way" | b"relation", _) => {
            let (sort, id) = (char::from(name[0]), id("id")?);
            if sort == 'n' {
                extract.nodes.insert(id, [degrees("lon", 180.0)?, degrees("lat", 90.0)?]);
            }
            extract.features.push(Feature { sort, id, tags: Vec::new(), parts: Vec::new() });
        }
        (b"tag", Some(feature)) => feature.tags.push((text("k")?, text("v")?)),
        (b"nd", Some(feature)) if feature.sort == 'w' => feature.parts.push(id("ref")?),
        (b"member", Some(feature)) if text("type")? == "way" => feature.parts.push(id("ref")?),
        _ => {}
    }
    Ok(())
}

pub fn read(file: FileId, text: &str) -> Result<Extract, Problem> {
    const EXPORT: &str = "export the area again from openstreetmap.org; a `.pbf` file must be converted first, as with `osmium cat`";
    let (mut reader, mut extract) = (quick_xml::Reader::from_str(text), Extract::default());
    let (mut depth, mut is_skipping, mut is_whole) = (0, false, false);
    loop {
        let start = text.floor_char_boundary(reader.buffer_position() as usize);
        let refuse = |message: String| {
            Problem::new(
                Span::new(file, start, text.ceil_char_boundary(start + 1)),
                message,
                EXPORT,
            )
        };
        let event = reader
            .read_event()
            .map_err(|error| refuse(format!("this is not sound XML: {error}")))?;
        match &event {
            Event::Start(element) | Event::Empty(element)
                if depth == 0 && AsRef::<[u8]>::as_ref(element.name().as_ref()) != b"osm" =>
            {
                return Err(refuse("this is not an OpenStreetMap extract".to_owned()));
            }
            Event::Start(element) | Event::Empty(element) => {
                add(&mut extract, element, &mut is_skipping)
                    .map_err(|key| refuse(format!("`{key}` is missing or wrong here")))?;
                depth += usize::from(matches!(event, Event::Start(_)));
                is_whole = depth == 0;
            }
            Event::End(_) => (depth, is_whole) = (depth.saturating_sub(1), depth == 1),
            Event::Eof if is_whole => return Ok(extract),
            Event::Eof if depth == 0 => {
                return Err(Problem::new(
                    Span::new(file, 0, 0),
                    "this is not an OpenStreetMap extract",
                    EXPORT,
                ));
            }
            Event::Eof => return Err(refuse("this extract has been cut short".to_owned())),
            _ => {}
        }
    }
}
