//! Filters, footprints, links and waypoints.

use wasm_bindgen::JsValue;
use wayfare::waypoints::{self, End, Waypoint};
use wayfare::{Filter, Footprint, Kind, Outline, navmesh};

use crate::{Error, Fields, FromJs, IntoJs, Points, Result, list, object, read, word};

/// Prices by kind of terrain.
#[derive(Clone, Debug, Default)]
pub struct Costs(pub Vec<(Kind, f32)>);

impl FromJs for Costs {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let by_kind = |(key, cost): (String, f32)| match key.parse() {
            Ok(kind) => Ok((kind, cost)),
            Err(_) => Err(Error::invalid(name, "keyed by kinds from 0 to 255")),
        };
        read::<Fields>(value, name)?
            .entries()?
            .into_iter()
            .map(by_kind)
            .collect::<Result<_>>()
            .map(Self)
    }
}

impl IntoJs for Costs {
    fn into_js(self) -> JsValue {
        let entries = list(self.0.into_iter().map(|(kind, cost)| [f32::from(kind), cost]));
        js_sys::Object::from_entries(&entries).map_or(JsValue::UNDEFINED, JsValue::from)
    }
}

impl FromJs for Filter {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let mut filter = Self::new();
        for (kind, cost) in fields.get::<Costs>("costs")?.0 {
            filter = filter.with_cost(kind, cost)?;
        }
        Ok(fields.or("forbid", Vec::new())?.into_iter().fold(filter, Self::forbid))
    }
}

pub(crate) fn corners(fields: &Fields) -> Result<Vec<[f32; 2]>> {
    Ok(fields.get::<Points<f32, 2>>("corners")?.0)
}

impl FromJs for Footprint<2> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let pair = |name| fields.get::<[f32; 2]>(name);
        Ok(match &*fields.get::<String>("type")? {
            "circle" => Self::circle(pair("center")?, fields.get("radius")?),
            "rectangle" => {
                Self::rectangle(pair("center")?, pair("size")?, fields.or("angle", 0.0)?)
            }
            "polygon" => Self::polygon(corners(&fields)?),
            _ => return Err(Error::invalid(name, "a circle, a rectangle or a polygon in 2D")),
        })
    }
}

impl FromJs for Footprint<3> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let (triple, number) = (|name| fields.get::<[f32; 3]>(name), |name| fields.get(name));
        Ok(match &*fields.get::<String>("type")? {
            "cylinder" => Self::cylinder(triple("base")?, number("radius")?, number("height")?),
            "cuboid" => Self::cuboid(triple("center")?, triple("size")?, fields.or("yaw", 0.0)?),
            "prism" => Self::prism(corners(&fields)?, number("bottom")?, number("top")?),
            _ => return Err(Error::invalid(name, "a cylinder, a cuboid or a prism in 3D")),
        })
    }
}

impl<const D: usize> IntoJs for &Footprint<D> {
    fn into_js(self) -> JsValue {
        let [bottom, top] = self.heights();
        match *self.outline() {
            Outline::Circle { center, radius } if D == 2 => {
                object! { "type": word("circle"), "center": center, "radius": radius }
            }
            Outline::Circle { center: [x, z], radius } => object! {
                "type": word("cylinder"), "base": [x, bottom, z], "radius": radius, "height": top - bottom,
            },
            Outline::Polygon(ref corners) if D == 2 => {
                object! { "type": word("polygon"), "corners": corners.as_flattened() }
            }
            Outline::Polygon(ref corners) => object! {
                "type": word("prism"), "corners": corners.as_flattened(), "bottom": bottom, "top": top,
            },
        }
    }
}

impl<const D: usize> FromJs for navmesh::Link<D> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let (from, to) = (fields.get("from")?, fields.get("to")?);
        let usual = Self::wide([from, fields.or("fromEnd", from)?], [to, fields.or("toEnd", to)?]);
        Ok(Self {
            cost: fields.get("cost")?,
            one_way: fields.or("oneWay", usual.one_way)?,
            kind: fields.get("kind")?,
            tag: fields.or("tag", usual.tag)?,
            ..usual
        })
    }
}

impl<const D: usize> IntoJs for &navmesh::Link<D> {
    fn into_js(self) -> JsValue {
        let end = |[first, last]: [[f32; D]; 2]| (first != last).then_some(last);
        object! {
            "from": self.from[0], "fromEnd": end(self.from), "to": self.to[0], "toEnd": end(self.to),
            "cost": self.cost, "oneWay": self.one_way, "kind": self.kind, "tag": self.tag,
        }
    }
}

impl<const D: usize> FromJs for Waypoint<D> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        Ok(Self {
            position: fields.get("position")?,
            name: fields.get("name")?,
            tags: fields.or("tags", Vec::new())?,
            enabled: fields.or("enabled", true)?,
        })
    }
}

impl<const D: usize> IntoJs for &Waypoint<D> {
    fn into_js(self) -> JsValue {
        object! {
            "position": self.position, "name": self.name.as_ref(), "tags": list(&self.tags),
            "enabled": self.enabled,
        }
    }
}

impl<Id: FromJs> FromJs for waypoints::Link<Id> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let usual = Self::new(fields.get("from")?, fields.get("to")?);
        Ok(Self {
            one_way: fields.or("oneWay", usual.one_way)?,
            cost: fields.get("cost")?,
            kind: fields.or("kind", usual.kind)?,
            enabled: fields.or("enabled", usual.enabled)?,
            ..usual
        })
    }
}

impl IntoJs for &waypoints::Link {
    fn into_js(self) -> JsValue {
        object! {
            "from": self.from, "to": self.to, "oneWay": self.one_way, "cost": self.cost,
            "kind": self.kind, "enabled": self.enabled,
        }
    }
}

impl<const D: usize> FromJs for End<D> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        if value.is_bigint() {
            read(value, name).map(Self::Waypoint)
        } else {
            read(value, name).map(Self::Position)
        }
    }
}
