//! What each type of the C interface is to C#.

use cbindgen::{
    Bindings,
    ir::{Documentation, ItemContainer, PrimitiveType, Struct, Type},
};
use heck::{ToSnakeCase, ToUpperCamelCase};

/// Types that the hand-written library wraps or keeps to itself.
const INTERNAL: [&str; 9] = [
    "WfFootprint",
    "WfShape",
    "WfOutline",
    "WfRole",
    "WfMapInfo",
    "WfMapType",
    "WfCrowdInfo",
    "WfPathInfo",
    "WfPathOutcome",
];

#[derive(Clone, Copy)]
pub struct Model<'a>(pub &'a Bindings);

impl<'a> Model<'a> {
    pub fn structure(self, name: &str) -> Option<&'a Struct> {
        self.0.items.iter().find_map(|item| match item {
            ItemContainer::Struct(structure) if structure.export_name == name => Some(structure),
            _ => None,
        })
    }

    /// The name of the object that a handle names, if this is a handle.
    pub fn object(self, ty: &'a Type) -> Option<&'a str> {
        let name = named(pointee(ty)?)?;
        let is_it =
            |item: &_| matches!(item, ItemContainer::OpaqueItem(it) if it.export_name == name);
        self.0.items.iter().any(is_it).then_some(name)
    }

    /// The function that gives a struct's defaults. A struct that has one becomes a class.
    pub fn defaults(self, name: &str) -> Option<String> {
        let function = format!("{}_default", name.to_snake_case());
        self.0.functions.iter().any(|other| other.path.name() == function).then_some(function)
    }

    /// A type as users see it. One that holds points is generic over the engine's vector.
    pub fn public_name(self, name: &str) -> String {
        let has_points =
            |it: &Struct| it.fields.iter().any(|field| matches!(field.ty, Type::Array(..)));
        let is_generic = !is_internal(name) && self.structure(name).is_some_and(has_points);
        format!("{}{}", short_name(name), if is_generic { "<TPoint>" } else { "" })
    }

    /// A type as it lies in memory. All are blittable, so nothing is ever marshalled.
    pub fn raw(self, ty: &Type) -> String {
        match ty {
            Type::Path(path) if path.export_name() == "WfOptional" => "float".into(),
            Type::Path(path) if path.export_name().ends_with("Callback") => "IntPtr".into(),
            Type::Path(path) if self.defaults(path.export_name()).is_some() => {
                format!("Raw{}", short_name(path.export_name()))
            }
            Type::Path(path) => self.public_name(path.export_name()),
            Type::Array(..) => "Float3".into(),
            Type::Ptr { .. } | Type::FuncPtr { .. } => "IntPtr".into(),
            Type::Primitive(primitive) => match primitive.to_repr_rust() {
                "bool" | "u8" | "c_char" => "byte",
                "u16" => "ushort",
                "u32" => "uint",
                "i32" => "int",
                "u64" => "ulong",
                "usize" => "nuint",
                "f32" => "float",
                "f64" => "double",
                other => panic!("there is no C# type for {other}"),
            }
            .into(),
        }
    }

    /// A value's type as users see it, and how to turn `$` from raw to that and back.
    pub fn view(self, ty: &Type) -> View {
        let view = |ty: &str, get: &str, set: &str| View {
            ty: ty.into(),
            get: get.into(),
            set: set.into(),
        };
        match ty {
            Type::Array(..) => view("TPoint", "$.As<TPoint>()", "Float3.Of($)"),
            Type::Primitive(PrimitiveType::Bool) => view("bool", "$ != 0", "$ ? (byte)1 : (byte)0"),
            Type::Primitive(number) if number.to_repr_rust() == "u32" => {
                view("int", "(int)$", "Native.Unsigned($)")
            }
            Type::Path(path) if path.export_name() == "WfOptional" => {
                view("float?", "$ == Constants.Auto ? (float?)null : $", "$ ?? Constants.Auto")
            }
            Type::Path(path) if self.defaults(path.export_name()).is_some() => {
                let class = self.public_name(path.export_name());
                view(&class, &format!("new {class} {{ Raw = $ }}"), "$.Raw")
            }
            _ => view(&self.raw(ty), "$", "$"),
        }
    }
}

pub struct View {
    pub ty: String,
    get: String,
    set: String,
}

impl View {
    pub fn of_raw(&self, raw: &str) -> String {
        self.get.replace('$', raw)
    }

    pub fn to_raw(&self, value: &str) -> String {
        self.set.replace('$', value)
    }
}

pub fn is_internal(name: &str) -> bool {
    INTERNAL.contains(&name)
}

pub fn short_name(name: &str) -> String {
    match name.trim_start_matches("Wf") {
        "Result" => "ResultCode".into(),
        short if is_internal(name) => format!("Raw{short}"),
        short => short.into(),
    }
}

pub fn named(ty: &Type) -> Option<&str> {
    if let Type::Path(path) = ty { Some(path.export_name()) } else { None }
}

pub fn pointee(ty: &Type) -> Option<&Type> {
    if let Type::Ptr { ty, .. } = ty { Some(ty) } else { None }
}

/// An XML comment, with the names in backticks spelt as in C#.
pub fn summary(documentation: &Documentation) -> String {
    let text = documentation.doc_comment.join("\n///").replace('&', "&amp;").replace('<', "&lt;");
    let spelt = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("<c>{}</c>", part.to_upper_camel_case()),
    };
    format!(
        "/// <summary>{}</summary>\n",
        text.trim().split('`').enumerate().map(spelt).collect::<String>()
    )
}
