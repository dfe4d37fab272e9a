//! Reads OpenStreetMap's XML, as its own server, Overpass and editors write it.

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use super::{Degrees, Extract, Feature};
use crate::base::{FileId, Problem, Span};

const EXPORT: &str = "export the area again from openstreetmap.org";
/// For a point of a way that Overpass has left blank, since it lies outside what was asked for.
const NO_NODE: i64 = i64::MIN;

/// The attribute at fault.
type Reading<T> = Result<T, &'static str>;

struct Element<'e>(&'e BytesStart<'e>);

impl Element<'_> {
    fn is(&self, name: &str) -> bool {
        AsRef::<[u8]>::as_ref(self.0.name().as_ref()) == name.as_bytes()
    }

    fn text(&self, key: &'static str) -> Reading<String> {
        let unescaped = || {
            let attribute = self.0.try_get_attribute(key).ok()??;
            let raw = std::str::from_utf8(attribute.value.as_ref().as_ref()).ok()?;
            Some(quick_xml::escape::unescape(raw).ok()?.into_owned())
        };
        unescaped().ok_or(key)
    }

    fn has(&self, key: &'static str, value: &str) -> bool {
        self.text(key).is_ok_and(|text| text == value)
    }

    fn id(&self, key: &'static str) -> Reading<i64> {
        self.text(key)?.parse().map_err(|_| key)
    }

    fn degrees(&self, [lon, lat]: [&'static str; 2]) -> Reading<Degrees> {
        let angle = |key, most: f64| {
            self.text(key)?.parse().ok().filter(|angle: &f64| angle.abs() <= most).ok_or(key)
        };
        Ok([angle(lon, 180.0)?, angle(lat, 90.0)?])
    }

    fn position(&self) -> Reading<Degrees> {
        self.degrees(["lon", "lat"])
    }
}

#[derive(Default)]
struct Reader {
    extract: Extract,
    /// The node, way or relation that is being read.
    open: Option<Feature>,
    /// The ways that relations have spelt out, as Overpass has them do for `out geom`.
    members: Vec<Feature>,
    is_in_a_way_member: bool,
    /// The ids that have been made up for points that have none.
    unnamed: FxHashMap<[u64; 2], i64>,
}

impl Reader {
    fn close_feature(&mut self) {
        let is_wanted = |feature: &Feature| feature.sort != 'n' || !feature.tags.is_empty();
        self.extract.features.extend(self.open.take().filter(is_wanted));
    }

    fn top_level(&mut self, element: &Element) -> Reading<()> {
        self.close_feature();
        if element.is("bounds") {
            let corners =
                [["minlon", "minlat"], ["maxlon", "maxlat"]].map(|keys| element.degrees(keys));
            self.extract.bounds.push([corners[0]?, corners[1]?]);
        }
        let sort = [("node", 'n'), ("way", 'w'), ("relation", 'r')]
            .into_iter()
            .find(|(name, _)| element.is(name));
        // An editor keeps what it has deleted until that is uploaded.
        let is_deleted = element.has("action", "delete") || element.has("visible", "false");
        if let Some((_, sort)) = sort.filter(|_| !is_deleted) {
            let id = element.id("id")?;
            if sort == 'n' {
                self.extract.nodes.insert(id, element.position()?);
            }
            self.open = Some(Feature { sort, id, ..Feature::default() });
        }
        Ok(())
    }

    /// The node that an `nd` names, or spells out.
    fn node(&mut self, element: &Element) -> Reading<i64> {
        let id = element.text("ref").is_ok().then(|| element.id("ref")).transpose()?;
        if element.text("lat").is_err() {
            return Ok(id.unwrap_or(NO_NODE));
        }
        let (position, fresh) = (element.position()?, NO_NODE + 1 + self.unnamed.len() as i64);
        let id =
            id.unwrap_or_else(|| *self.unnamed.entry(position.map(f64::to_bits)).or_insert(fresh));
        self.extract.nodes.insert(id, position);
        Ok(id)
    }

    fn inside_a_feature(&mut self, element: &Element) -> Reading<()> {
        let node =
            (self.open.is_some() && element.is("nd")).then(|| self.node(element)).transpose()?;
        let Some(feature) = &mut self.open else { return Ok(()) };
        match (node, self.members.last_mut()) {
            (Some(node), _) if feature.sort == 'w' => feature.parts.push(node),
            (Some(node), Some(member)) if self.is_in_a_way_member => member.parts.push(node),
            _ if element.is("tag") => feature.tags.push((element.text("k")?, element.text("v")?)),
            _ if element.is("center") => feature.centre = Some(element.position()?),
            _ if element.is("member") => {
                self.members.pop_if(|member| member.parts.is_empty());
                self.is_in_a_way_member = element.text("type")? == "way";
                if self.is_in_a_way_member {
                    let id = element.id("ref")?;
                    feature.parts.push(id);
                    self.members.push(Feature { sort: 'w', id, ..Feature::default() });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Extract {
        self.close_feature();
        self.extract
            .features
            .extend(self.members.into_iter().filter(|member| !member.parts.is_empty()));
        self.extract.merge_repeats();
        self.extract
    }
}

pub fn read_xml(file: FileId, text: &str) -> Result<Extract, Problem> {
    let (mut events, mut reader) = (quick_xml::Reader::from_str(text), Reader::default());
    let (mut depth, mut is_whole) = (0, false);
    let not_a_map = || match text.trim_start().starts_with('{') {
        true => (
            "this is JSON",
            "export the area as OpenStreetMap's XML; for Overpass, write `[out:xml]`",
        ),
        false => ("this is not an OpenStreetMap extract", EXPORT),
    };
    loop {
        let start = text.floor_char_boundary(events.buffer_position() as usize);
        let span = Span::new(file, start, text.ceil_char_boundary(start + 1));
        let refuse = |message: String| Problem::new(span, message, EXPORT);
        let event = events
            .read_event()
            .map_err(|error| refuse(format!("this is not sound XML: {error}")))?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let (element, has_content) = (Element(element), matches!(event, Event::Start(_)));
                let read = match depth {
                    0 if element.is("osm") => Ok(()),
                    0 => return Err(Problem::new(span, not_a_map().0, not_a_map().1)),
                    1 => reader.top_level(&element),
                    _ => reader.inside_a_feature(&element),
                };
                read.map_err(|key| refuse(format!("`{key}` is missing or wrong here")))?;
                if depth == 1 && has_content && element.is("remark") {
                    let rest = text.get(events.buffer_position() as usize..).unwrap_or_default();
                    reader.extract.remarks.push(remark(rest, span)?);
                }
                depth += usize::from(has_content);
                is_whole = depth == 0;
            }
            Event::End(_) => (depth, is_whole) = (depth.saturating_sub(1), depth == 1),
            Event::Eof if is_whole => return Ok(reader.finish()),
            Event::Eof if depth == 0 => {
                return Err(Problem::new(Span::new(file, 0, 0), not_a_map().0, not_a_map().1));
            }
            Event::Eof => return Err(refuse("this extract has been cut short".to_owned())),
            _ => {}
        }
    }
}

/// Overpass ends an answer as if it were whole, also when it has run out of time or memory.
fn remark(rest: &str, span: Span) -> Result<String, Problem> {
    let raw = rest.split('<').next().unwrap_or_default().trim();
    let said = quick_xml::escape::unescape(raw).unwrap_or(raw.into()).into_owned();
    if said.to_lowercase().contains("error") {
        let message = format!("Overpass says that this answer is incomplete: {said}");
        return Err(Problem::new(
            span,
            message,
            "ask for a smaller area, or with a longer `[timeout:...]`",
        ));
    }
    Ok(said)
}
