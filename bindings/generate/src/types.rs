//! C#'s constants, enums, ids, structs and settings classes.

use crate::model::{Model, is_internal, short_name, summary};
use cbindgen::ir::{Constant, Enum, Field, ItemContainer, Literal, Struct, Typedef};
use heck::{ToLowerCamelCase, ToUpperCamelCase};

pub fn all(model: Model) -> String {
    let item = |item: &ItemContainer| match item {
        ItemContainer::Enum(it) => Some(enumeration(it)),
        ItemContainer::Typedef(it) if it.export_name.ends_with("Id") => Some(id(it)),
        ItemContainer::Struct(it) if is_internal(&it.export_name) => {
            Some(raw(model, it, &short_name(&it.export_name)))
        }
        ItemContainer::Struct(it) => Some(match model.defaults(&it.export_name) {
            Some(defaults) => settings(model, it, &defaults),
            None => record(model, it),
        }),
        _ => None,
    };
    let constants: String = model.0.constants.iter().map(|it| constant(model, it)).collect();
    let class = format!(
        "/// <summary>Numbers with a meaning of their own.</summary>\npublic static class Constants\n{{\n{constants}}}\n"
    );
    [class].into_iter().chain(model.0.items.iter().filter_map(item)).collect::<Vec<_>>().join("\n")
}

fn constant(model: Model, constant: &Constant) -> String {
    fn number(literal: &Literal) -> String {
        match literal {
            Literal::Expr(text) => text.trim_end_matches(['u', 'l', 'U', 'L']).into(),
            Literal::PostfixUnaryOp { op, value } => format!("{op}{}", number(value)),
            other => panic!("{other:?} is not a plain number"),
        }
    }
    let (name, ty) =
        (constant.export_name["WF_".len()..].to_upper_camel_case(), model.raw(&constant.ty));
    // C# says null for it.
    let access = if name == "Auto" { "internal" } else { "public" };
    format!(
        "{}{access} const {ty} {name} = ({ty})({});\n",
        summary(&constant.documentation),
        number(&constant.value)
    )
}

fn enumeration(it: &Enum) -> String {
    let variant = |variant: &cbindgen::ir::EnumVariant| {
        let name = variant.export_name.to_upper_camel_case();
        let name = name.strip_prefix(&it.export_name).unwrap_or(&name["Wf".len()..]);
        format!("{}{name},\n", summary(&variant.documentation))
    };
    let access = if is_internal(&it.export_name) { "internal" } else { "public" };
    let (name, variants) =
        (short_name(&it.export_name), it.variants.iter().map(variant).collect::<String>());
    format!("{}{access} enum {name}\n{{\n{variants}}}\n", summary(&it.documentation))
}

fn id(it: &Typedef) -> String {
    let name = short_name(&it.export_name);
    format!(
        "{}public readonly struct {name} : IEquatable<{name}>
        {{
            /// <summary>The id that a number stands for.</summary>
            public {name}(ulong bits) => Bits = bits;
            /// <summary>The id as a number, to store or to send.</summary>
            public ulong Bits {{ get; }}
            /// <summary>Whether it is the default id, which names nothing.</summary>
            public bool IsNone => Bits == 0;
            {}}}\n",
        summary(&it.documentation),
        equality(&name, &["Bits".into()]),
    )
}

fn equality(name: &str, properties: &[String]) -> String {
    let same: Vec<_> = properties.iter().map(|it| format!("{it} == other.{it}")).collect();
    let (same, all) = (same.join(" && "), properties.join(", "));
    let hash = properties.join(".GetHashCode() * 65599 + ");
    format!(
        "/// <inheritdoc/>
        public bool Equals({name} other) => {same};
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is {name} other && Equals(other);
        /// <inheritdoc/>
        public override int GetHashCode() => unchecked({hash}.GetHashCode());
        /// <inheritdoc/>
        public override string ToString() => ({all}).ToString();
        /// <summary>Whether they are equal.</summary>
        public static bool operator ==({name} left, {name} right) => left.Equals(right);
        /// <summary>Whether they differ.</summary>
        public static bool operator !=({name} left, {name} right) => !left.Equals(right);\n"
    )
}

fn property_name(field: &Field) -> String {
    field.name.to_upper_camel_case()
}

fn constraint(name: &str) -> &'static str {
    if name.contains('<') { " where TPoint : unmanaged" } else { "" }
}

fn raw(model: Model, it: &Struct, name: &str) -> String {
    let field =
        |field: &Field| format!("public {} {};\n", model.raw(&field.ty), property_name(field));
    let fields: String = it.fields.iter().map(field).collect();
    format!("[StructLayout(LayoutKind.Sequential)]\ninternal struct {name}\n{{\n{fields}}}\n")
}

/// A class, so that `new` gives the defaults and not zeros.
fn settings(model: Model, it: &Struct, defaults: &str) -> String {
    let property = |field: &Field| {
        let (name, view) = (property_name(field), model.view(&field.ty));
        let (comment, raw) = (summary(&field.documentation), format!("Raw.{name}"));
        let Some(class) = model.object(&field.ty).map(short_name) else {
            let (get, set) = (view.of_raw(&raw), view.to_raw("value"));
            return format!(
                "{comment}public {} {name} {{ get => {get}; set => {raw} = {set}; }}\n",
                view.ty
            );
        };
        let held = format!("_{}", field.name);
        format!(
            "{comment}public {class}? {name} {{ get => {held}; set => ({raw}, {held}) = (NativeObject.Of(value), value); }}
            private {class}? {held};\n"
        )
    };
    let (name, raw_name) =
        (model.public_name(&it.export_name), format!("Raw{}", short_name(&it.export_name)));
    format!(
        "{}public sealed class {name}{}\n{{\ninternal {raw_name} Raw = Native.{defaults}();\n{}}}\n\n{}",
        summary(&it.documentation),
        constraint(&name),
        it.fields.iter().map(property).collect::<String>(),
        raw(model, it, &raw_name),
    )
}

/// A read-only struct that lies in memory as C's does.
fn record(model: Model, it: &Struct) -> String {
    let (name, mut members) = (model.public_name(&it.export_name), String::new());
    let (mut parameters, mut assignments) = (Vec::new(), Vec::new());
    for field in &it.fields {
        let (view, parameter) = (model.view(&field.ty), field.name.to_lower_camel_case());
        let (raw, stored) = (model.raw(&field.ty), format!("_{parameter}"));
        members += &format!("private readonly {raw} {stored};\n{}", summary(&field.documentation));
        members +=
            &format!("public {} {} => {};\n", view.ty, property_name(field), view.of_raw(&stored));
        parameters.push(format!("{} {parameter}", view.ty));
        assignments.push(format!("{stored} = {};", view.to_raw(&parameter)));
    }
    let (short, parameters, assignments) =
        (short_name(&it.export_name), parameters.join(", "), assignments.join(" "));
    members += &format!(
        "/// <summary>Sets every member.</summary>\npublic {short}({parameters}) {{ {assignments} }}\n"
    );

    let mut tail = constraint(&name).to_owned();
    if it.fields.iter().all(|field| matches!(&*model.raw(&field.ty), "int" | "ulong")) {
        members += &equality(&name, &it.fields.iter().map(property_name).collect::<Vec<_>>());
        tail = format!(" : IEquatable<{name}>");
    }
    let comment = summary(&it.documentation);
    format!(
        "{comment}[StructLayout(LayoutKind.Sequential)]\npublic readonly struct {name}{tail}\n{{\n{members}}}\n"
    )
}
