//! Rewrites Tiled's XML in the shape of its JSON, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

use crate::text::{number, quote};
use crate::{Error, Result};

type Fields = Map<String, Value>;

/// Far deeper than authors nest groups, and shallow enough for the stack.
const DEEPEST: usize = 60;

const NUMERIC: [&str; 14] = [
    "x",
    "y",
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "hexsidelength",
    "firstgid",
    "gid",
    "id",
    "tileid",
    "offsetx",
    "offsety",
    "rotation",
];

pub(super) fn to_json(text: &str) -> Result<Value> {
    // Entities can expand to the square of the file's size.
    if text.contains("<!ENTITY") {
        return Err(Error::new("the XML declares entities, which Tiled never writes"));
    }
    // Early versions of Tiled name a DTD. The parser never fetches it.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| Error::new(format!("the XML is malformed: {error}")))?;
    element(document.root_element()).map(Value::Object)
}

fn fault(node: Node, cause: String) -> Error {
    Error::at_line(node.document().text_pos_at(node.range().start).row as usize, cause)
}

fn element(node: Node) -> Result<Fields> {
    if node.ancestors().nth(DEEPEST).is_some() {
        return Err(fault(node, format!("elements nest over {DEEPEST} deep")));
    }
    let mut fields = Fields::new();
    for attribute in node.attributes() {
        fields.insert(attribute.name().into(), value(node, attribute.name(), attribute.value())?);
    }
    for child in node.children().filter(Node::is_element) {
        add_child(&mut fields, node.tag_name().name(), child)?;
    }
    Ok(fields)
}

fn value(node: Node, name: &str, text: &str) -> Result<Value> {
    Ok(match name {
        "infinite" => json!(text == "1" || text == "true"),
        "wangid" | "terrain" => {
            text.split(',').map(|index| index.trim().parse().unwrap_or(-1)).collect()
        }
        _ if NUMERIC.contains(&name) => match number(text.trim()) {
            Some(value) if value.fract() == 0.0 && value.abs() < 1e15 => json!(value as i64),
            Some(value) => json!(value),
            None => return Err(fault(node, format!("the {name} {} is not a number", quote(text)))),
        },
        _ => json!(text),
    })
}

fn add_child(fields: &mut Fields, parent: &str, child: Node) -> Result<()> {
    let name = child.tag_name().name();
    let value = match (parent, name) {
        (_, "properties") => properties(child, DEEPEST),
        ("tile", "objectgroup") | ("template", "object") | (_, "tileoffset") => {
            element(child)?.into()
        }
        (_, "ellipse" | "capsule" | "text") => json!(true),
        (_, "polygon" | "polyline") => points(child)?,
        (_, "data") => return add_data(fields, child),
        ("tile", "image") => {
            let image = element(child)?;
            let size = ["width", "height"]
                .map(|side| (format!("image{side}"), image.get(side).cloned().into()));
            fields.extend(size);
            return Ok(());
        }
        (_, "wangsets" | "terraintypes") => {
            let mut members = child.children().filter(Node::is_element);
            return members.try_for_each(|member| add_child(fields, name, member));
        }
        _ => {
            if let Some(list) = list_for(name) {
                push(fields, list, element(child)?);
            }
            return Ok(());
        }
    };
    fields.insert(name.into(), value);
    Ok(())
}

/// The list in which the JSON format keeps an element.
fn list_for(element: &str) -> Option<&'static str> {
    Some(match element {
        "layer" | "objectgroup" | "group" => "layers",
        "tileset" => "tilesets",
        "object" => "objects",
        "tile" => "tiles",
        "terrain" => "terrains",
        "wangset" => "wangsets",
        "wangcolor" => "colors",
        "wangtile" => "wangtiles",
        _ => return None,
    })
}

fn push(fields: &mut Fields, list: &str, member: Fields) {
    if let Value::Array(members) = fields.entry(list).or_insert(json!([])) {
        members.push(member.into());
    }
}

fn children<'a, 'b>(node: Node<'a, 'b>, name: &str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn properties(node: Node, depth_left: usize) -> Value {
    let property = |node: Node| {
        let members = children(node, "properties").next().filter(|_| depth_left > 0);
        let text = || json!(node.attribute("value").or(node.text()).unwrap_or(""));
        let value = members.map_or_else(text, |members| properties(members, depth_left - 1));
        json!({"name": node.attribute("name"), "value": value})
    };
    children(node, "property").map(property).collect()
}

fn points(node: Node) -> Result<Value> {
    let point = |pair: &str| {
        let numbers = pair.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
        let (x, y) =
            numbers.ok_or_else(|| fault(node, format!("{} is not a point", quote(pair))))?;
        Ok(json!({"x": x, "y": y}))
    };
    node.attribute("points").unwrap_or("").split_whitespace().map(point).collect()
}

fn add_data(layer: &mut Fields, data: Node) -> Result<()> {
    let tiles = |node: Node| match data.attribute("encoding") {
        Some(_) => Ok(json!(node.text().unwrap_or(""))),
        None => {
            let id = |tile: Node| value(tile, "gid", tile.attribute("gid").unwrap_or("0"));
            children(node, "tile").map(id).collect::<Result<Value>>()
        }
    };
    for name in ["encoding", "compression"] {
        layer.insert(name.into(), json!(data.attribute(name).unwrap_or("")));
    }
    for chunk in children(data, "chunk") {
        let numbers = chunk
            .attributes()
            .map(|at| Ok((at.name().into(), value(chunk, at.name(), at.value())?)));
        let mut fields = numbers.collect::<Result<Fields>>()?;
        fields.insert("data".into(), tiles(chunk)?);
        push(layer, "chunks", fields);
    }
    layer.insert("data".into(), tiles(data)?);
    Ok(())
}
