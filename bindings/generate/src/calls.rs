//! C#'s imports, each with a safe twin that takes spans, returns its result and throws on an error.

use crate::model::{Model, named, pointee};
use cbindgen::ir::{Function, PrimitiveType, Type};
use heck::{ToLowerCamelCase, ToUpperCamelCase};

/// Calls that the library makes itself. A search must not be repeated because its buffer was short.
const BY_HAND: [&str; 5] = [
    "wf_destroy",
    "wf_map_find_path",
    "wf_map_find_points",
    "wf_grid_find_path",
    "wf_grid_find_cells",
];

pub fn all(model: Model) -> String {
    let both = |function: &Function| {
        let is_checked =
            named(&function.ret) == Some("WfResult") && !BY_HAND.contains(&function.path.name());
        import(model, function) + &if is_checked { twin(model, function) } else { String::new() }
    };
    let functions: Vec<_> = model.0.functions.iter().map(both).collect();
    format!("internal static unsafe partial class Native\n{{\n{}}}", functions.join("\n"))
}

fn arguments(function: &Function) -> Vec<(String, &Type)> {
    function
        .args
        .iter()
        .map(|it| (it.name.as_deref().unwrap().to_lower_camel_case(), &it.ty))
        .collect()
}

fn import(model: Model, function: &Function) -> String {
    let parameter = |(name, ty): (String, &Type)| {
        let is_memory = model.object(ty).is_none()
            && pointee(ty).is_some_and(|it| !is(it, PrimitiveType::Void));
        format!("{} @{name}", if is_memory { "void*".into() } else { model.raw(ty) })
    };
    format!(
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        internal static extern {} {}({});\n",
        model.raw(&function.ret),
        function.path.name(),
        arguments(function).into_iter().map(parameter).collect::<Vec<_>>().join(", "),
    )
}

fn is(ty: &Type, primitive: PrimitiveType) -> bool {
    *ty == Type::Primitive(primitive)
}

/// The parts of a twin, which each argument adds to.
#[derive(Default)]
struct Twin {
    parameters: Vec<String>,
    before: String,
    pins: String,
    arguments: Vec<String>,
    after: String,
    /// Its type and its value.
    result: Option<(String, String)>,
    /// The type of the items that it lists.
    item: Option<String>,
}

fn twin(model: Model, function: &Function) -> String {
    let (mut twin, arguments) = (Twin::default(), arguments(function));
    let mut rest = &arguments[..];
    while let [(name, ty), later @ ..] = rest {
        let next = later.first().map_or("", |(name, _)| name);
        let taken = match (ty, pointee(ty)) {
            _ if model.object(ty).is_some() => twin.object(name),
            (_, Some(item)) if next == "capacity" => twin.list(&model.raw(item)),
            (_, Some(item)) if next.ends_with("Count") => twin.span(name, &model.raw(item)),
            (Type::Ptr { is_const: true, .. }, Some(target)) => twin.input(model, name, target),
            (_, Some(target)) if !is(target, PrimitiveType::Void) => {
                twin.output(model, name, target)
            }
            _ => twin.value(model, name, ty),
        };
        rest = &rest[taken..];
    }
    twin.write(function.path.name())
}

/// Each of these tells how many of C's arguments it has covered.
impl Twin {
    fn pass(&mut self, parameter: String, argument: String) -> usize {
        self.parameters.push(parameter);
        self.arguments.push(argument);
        1
    }

    fn value(&mut self, model: Model, name: &str, ty: &Type) -> usize {
        let view = model.view(ty);
        self.pass(format!("{} {name}", view.ty), view.to_raw(name))
    }

    fn object(&mut self, name: &str) -> usize {
        let class = if name == "sight" { "Sight" } else { "NativeObject" };
        self.after += &format!("GC.KeepAlive({name});\n");
        if name == "sight" {
            self.after += "sight?.Rethrow();\n";
        }
        self.pass(format!("{class}? {name}"), format!("NativeObject.Of({name})"))
    }

    fn span(&mut self, name: &str, item: &str) -> usize {
        // Debian's Mono lacks the method by which a read-only span pins itself.
        self.pins += &format!("fixed ({item}* {name}At = &MemoryMarshal.GetReference({name}))\n");
        1 + self
            .pass(format!("ReadOnlySpan<{item}> {name}"), format!("{name}At, (nuint){name}.Length"))
    }

    fn list(&mut self, item: &str) -> usize {
        let (item, capacity) = match item {
            "float" => ("TPoint", "(nuint)buffer.Length * (nuint)dimensions"),
            _ => (item, "(nuint)buffer.Length"),
        };
        self.parameters.extend((item == "TPoint").then(|| "int dimensions".into()));
        self.before += "nuint count = 0;\n";
        self.pins += &format!("fixed ({item}* items = buffer)\n");
        self.arguments.push(format!("items, {capacity}, &count"));
        self.item = Some(item.into());
        3
    }

    fn input(&mut self, model: Model, name: &str, target: &Type) -> usize {
        let raw = format!("{name}Raw");
        if name == "matrix" {
            self.pass("System.Numerics.Matrix4x4 matrix".into(), "&matrix".into())
        } else if is(target, PrimitiveType::Float) {
            self.before += &format!("var {raw} = Float3.Of({name});\n");
            self.pass(format!("TPoint {name}"), format!("&{raw}"))
        } else if is(target, PrimitiveType::Char) {
            self.pins += &format!("fixed (byte* {raw} = Utf8({name}))\n");
            self.pass(format!("string? {name}"), raw)
        } else if named(target).is_some_and(|it| model.defaults(it).is_some()) {
            self.before += &format!("var {raw} = {name} is null ? default : {name}.Raw;\n");
            if name == "query" {
                self.after += "query?.Sight?.Rethrow();\nGC.KeepAlive(query);\n";
            }
            self.pass(
                format!("{}? {name}", model.view(target).ty),
                format!("{name} is null ? null : &{raw}"),
            )
        } else {
            self.pass(format!("{} {name}", model.raw(target)), format!("&{name}"))
        }
    }

    fn output(&mut self, model: Model, name: &str, target: &Type) -> usize {
        let point =
            Type::Array(Box::new(target.clone()), cbindgen::ir::ConstExpr::Value("3".into()));
        let target = if name == "position" { &point } else { target };
        let view = model.view(target);
        self.before += &format!("{} {name} = default;\n", model.raw(target));
        self.arguments.push(format!("&{name}"));
        self.result = Some((view.ty.clone(), view.of_raw(name)));
        1
    }
}

impl Twin {
    fn write(&self, import: &str) -> String {
        let result = self.result.iter().map(|(ty, _)| ty);
        let is_generic =
            self.parameters.iter().chain(&self.item).chain(result).any(|it| it.contains("TPoint"));
        let (generic, constraint) =
            if is_generic { ("<TPoint>", " where TPoint : unmanaged") } else { ("", "") };
        let name = import["wf_".len()..].to_upper_camel_case() + generic;
        let Self { pins, after, .. } = self;
        let call =
            format!("{pins}{{\nresult = {import}({});\n}}\n{after}", self.arguments.join(", "));
        match &self.item {
            Some(item) => self.write_listing(&name, constraint, &call, item),
            None => self.write_plain(&name, constraint, &call),
        }
    }

    fn write_plain(&self, name: &str, constraint: &str, call: &str) -> String {
        let (parameters, before) = (self.parameters.join(", "), &self.before);
        let (ty, end) = match &self.result {
            Some((ty, value)) => (ty.as_str(), format!("return {value};\n")),
            None => ("void", String::new()),
        };
        format!(
            "internal static {ty} {name}({parameters}){constraint}
            {{
                ResultCode result;
                {before}{call}Check(result);
            {end}}}\n"
        )
    }

    /// One overload fills a buffer that grows as needed, and the other returns a new array.
    fn write_listing(&self, name: &str, constraint: &str, call: &str, item: &str) -> String {
        let (parameters, before) = (self.parameters.join(", "), &self.before);
        let (count, filled) = match item {
            "TPoint" => (
                "count / (nuint)dimensions",
                "Points.Spread(buffer.AsSpan(0, (int)count / dimensions), dimensions)",
            ),
            _ => ("count", "buffer.AsSpan(0, (int)count)"),
        };
        let names: Vec<_> =
            self.parameters.iter().filter_map(|it| it.split(' ').next_back()).collect();
        format!(
            "internal static Span<{item}> {name}({parameters}, ref {item}[] buffer){constraint}
            {{
                ResultCode result;
                {before}do
                {{
                    {call}}}
                while (Grow(result, {count}, ref buffer));
                return {filled};
            }}
            internal static {item}[] {name}({parameters}){constraint}
            {{
                var buffer = Array.Empty<{item}>();
                {name}({}, ref buffer);
                return buffer;
            }}\n",
            names.join(", "),
        )
    }
}
