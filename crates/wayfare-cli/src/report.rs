//! Named facts, printed for people or as JSON.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value};

use crate::console::rounded;

/// Facts in the order in which they were added.
#[derive(Default)]
pub struct Report(Map<String, Value>);

impl Report {
    /// Adds a number, a word, a list of those, or a list of flat objects.
    pub fn add(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub fn print(self, json: bool) -> Result<()> {
        let mut out = std::io::stdout().lock();
        if json {
            return Ok(writeln!(out, "{}", Value::Object(self.0))?);
        }
        let width = self.0.keys().map(String::len).max().unwrap_or(0);
        for (key, value) in &self.0 {
            let lines = match value {
                Value::Array(rows) if rows.iter().any(Value::is_object) => rows.as_slice(),
                _ => std::slice::from_ref(value),
            };
            let mut label = key.replace('_', " ");
            for line in lines {
                writeln!(out, "{:width$}  {}", std::mem::take(&mut label), words(line))?;
            }
        }
        Ok(())
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::String(text) => text.replace(char::is_control, "\u{fffd}"),
        Value::Number(number) => rounded(number.as_f64().unwrap_or(0.0)).to_string(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::Array(items) => {
            let separator = if items[0].is_number() { "," } else { " " };
            items.iter().map(words).collect::<Vec<_>>().join(separator)
        }
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| match (key.as_str(), value) {
                ("name", _) => value.to_string(),
                (_, Value::Null) if key == "cost" => "wall".to_owned(),
                _ => format!("{} {}", key.replace('_', " "), words(value)),
            };
            fields.iter().map(field).collect::<Vec<_>>().join(", ")
        }
    }
}
