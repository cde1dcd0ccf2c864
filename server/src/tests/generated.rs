//! Random schemas, values and layouts from a seed. Few names and values, so that they often meet.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const NAMES: [&str; 4] = ["a", "b", "c", "type"];

/// Only this property gets a `default`, so that a test knows where one may stand in for absence.
pub const DEFAULTED: &str = "c";

pub struct Generator {
    pub rng: Rng,
    /// What a reference may lead to.
    targets: &'static [&'static str],
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), targets: &[] }
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn chance(&mut self, one_in: usize) -> bool {
        self.rng.usize(..one_in) == 0
    }

    fn several(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> Json) -> Json {
        (0..self.rng.usize(1..=most)).map(|_| make(self)).collect()
    }

    fn some_names(&mut self) -> Vec<&'static str> {
        NAMES.into_iter().filter(|_| self.rng.bool()).collect()
    }

    fn scalar(&mut self) -> Json {
        self.pick(&[
            json!(null),
            json!(true),
            json!(0),
            json!(2),
            json!(6),
            json!(1.5),
            json!(""),
            json!("a"),
            json!("ab"),
            json!("q\""),
            json!("2020-02-02"),
            json!("urn:a"),
        ])
    }

    pub fn document(&mut self, is_recursive: bool) -> Json {
        const ALL: &[&str] = &["#/$defs/B", "#/$defs/A", "#"];
        let visible = |count: usize| if is_recursive { ALL } else { &ALL[..count] };
        self.targets = visible(2);
        let mut root = if self.chance(4) { self.schema(3, false) } else { self.object(3) };
        if root.is_object() {
            self.targets = visible(1);
            root["$defs"] = json!({ "A": self.object(2) });
            self.targets = visible(0);
            root["$defs"]["B"] = self.schema(2, false);
        }
        root
    }

    /// A reference stands only below a container, so that no schema is defined by itself alone.
    fn schema(&mut self, depth: usize, may_refer: bool) -> Json {
        let inner = depth.saturating_sub(1);
        let mut schema = match self.rng.usize(..if depth == 0 { 8 } else { 17 }) {
            0 => self.pick(&[
                json!({}),
                json!(true),
                json!({ "type": "boolean" }),
                json!({ "type": "object" }),
                json!({ "type": "array" }),
            ]),
            1 => {
                json!({ "type": self.pick(&[json!("string"), json!(["string", "null"]), json!(["string", "integer"])]) })
            }
            2 => self.pick(&[
                json!({ "minLength": 1 }),
                json!({ "type": "string", "pattern": "^a" }),
                json!({ "pattern": "b$" }),
                json!({ "type": "string", "pattern": "^(?!ab)" }),
                json!({ "type": "string", "format": "date" }),
                json!({ "type": ["string", "null"], "format": "uri" }),
            ]),
            3 => self.pick(&[
                json!({ "type": "integer", "minimum": 1 }),
                json!({ "type": "number", "multipleOf": 2 }),
                json!({ "maximum": 2 }),
                json!({ "multipleOf": 3 }),
            ]),
            4 => json!({ "enum": self.several(3, Self::scalar) }),
            5 => json!({ "required": self.some_names() }),
            6 | 7 if may_refer && !self.targets.is_empty() => json!({ "$ref": self.pick(self.targets) }),
            6 | 7 => json!({ "const": self.scalar() }),
            8..=10 => self.object(depth),
            11 => json!({ "type": "array", "items": self.schema(inner, true), "uniqueItems": self.chance(3) }),
            12 => {
                json!({ "type": "array", "prefixItems": self.several(2, |this| this.schema(inner, true)), "items": self.rng.bool(), "minItems": self.rng.usize(..2) })
            }
            13 => self.twins(inner),
            _ => json!({}),
        };
        if depth > 0 && schema.is_object() && (schema == json!({}) || self.chance(6)) {
            match self.pick(&["allOf", "allOf", "anyOf", "anyOf", "oneOf", "not", "if"]) {
                "not" => schema["not"] = self.schema(0, may_refer),
                "if" => (schema["if"], schema["then"]) = (self.schema(0, may_refer), self.schema(inner, may_refer)),
                combiner => schema[combiner] = self.several(3, |this| this.schema(inner, may_refer)),
            }
        }
        if schema.is_object() && self.chance(8) {
            schema["description"] = "Words.".into();
        }
        schema
    }

    /// A union whose branches differ only one level down, where a reshape could make them overlap.
    fn twins(&mut self, depth: usize) -> Json {
        let holder = self.rng.usize(..4);
        let twin = |this: &mut Self| {
            let map = json!({ "type": "object", "additionalProperties": this.schema(0, true) });
            let list = json!({ "type": "array", "items": this.schema(depth, true) });
            let tuple = json!({ "type": "array", "prefixItems": [{ "type": "string" }], "items": false });
            let numbered = json!({ "type": "object", "properties": { "0": { "type": ["string", "null"] } } });
            let scalar = this.schema(0, true);
            let inner = this.pick(&[map, list, tuple, numbered, scalar]);
            match holder {
                0 => inner,
                1 => json!({ "type": "array", "items": inner }),
                2 => json!({ "type": "object", "additionalProperties": inner }),
                _ => {
                    json!({ "type": "object", "properties": { "a": inner }, "required": &["a"][..this.rng.usize(..2)] })
                }
            }
        };
        json!({ "anyOf": [twin(self), twin(self)] })
    }

    /// A value that is likely to be valid. It follows one description where there are several.
    pub fn instance(&mut self, schema: &Json, root: &Json, fuel: usize) -> Json {
        let Some(fuel) = fuel.checked_sub(1) else { return Json::Null };
        if let Some(reference) = schema["$ref"].as_str() {
            return self.instance(root.pointer(&reference[1..]).unwrap(), root, fuel);
        }
        let parts = ["anyOf", "oneOf", "allOf"].iter().find_map(|combiner| schema[combiner].as_array());
        if let Some(parts) = parts.filter(|_| schema.get("type").is_none() || self.chance(3)) {
            let part = &parts[self.rng.usize(..parts.len())];
            return self.instance(part, root, fuel);
        }
        let kind = schema["type"].as_array().map_or(schema["type"].clone(), |kinds| self.pick(kinds));
        match (schema.get("const"), schema["enum"].as_array(), kind.as_str()) {
            (Some(constant), ..) => constant.clone(),
            (_, Some(values), _) => self.pick(values),
            (.., Some("object")) => {
                let mut object = json!({});
                for (name, child) in schema["properties"].as_object().into_iter().flatten() {
                    if schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)))
                        || self.rng.bool()
                    {
                        object[name] = self.instance(child, root, fuel);
                    }
                }
                if schema["additionalProperties"].is_object() && self.rng.bool() {
                    object["k"] = self.instance(&schema["additionalProperties"], root, fuel);
                }
                object
            }
            (.., Some("array")) => {
                let item = |index: usize| schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
                (0..self.rng.usize(..3)).map(|index| self.instance(item(index), root, fuel / 2)).collect()
            }
            (.., Some(_)) => self.answer(&json!({ "type": kind }), root, 1),
            _ => self.value(1),
        }
    }

    fn object(&mut self, depth: usize) -> Json {
        let names = self.some_names();
        let mut properties: Json = names.iter().map(|name| (*name, self.schema(depth - 1, true))).collect();
        if let Some(property) = properties.get_mut(DEFAULTED).filter(|it| it.is_object() && self.chance(2)) {
            property["default"] = property.get("const").cloned().unwrap_or_else(|| self.scalar());
        }
        let required: Vec<_> = names.into_iter().filter(|_| self.chance(3)).collect();
        let mut object = json!({ "type": "object", "properties": properties, "required": required });
        match self.rng.usize(..14) {
            0 | 1 => object["additionalProperties"] = false.into(),
            2 => object["additionalProperties"] = self.schema(depth - 1, true),
            3 => object["patternProperties"] = json!({ "^[ab]": self.schema(0, true) }),
            4 => object["dependentRequired"] = json!({ "a": ["b"] }),
            5 => object["minProperties"] = 2.into(),
            6 => object["unevaluatedProperties"] = false.into(),
            _ => {}
        }
        object
    }

    pub fn value(&mut self, depth: usize) -> Json {
        match self.rng.usize(..if depth == 0 { 1 } else { 4 }) {
            0 => self.scalar(),
            1 => (0..self.rng.usize(..3)).map(|_| self.value(depth - 1)).collect(),
            _ => self.some_names().into_iter().map(|name| (name, self.value(depth - 1))).collect(),
        }
    }

    /// An answer that has the structure that a provider schema asks for.
    pub fn answer(&mut self, schema: &Json, root: &Json, fuel: usize) -> Json {
        let Some(fuel) = fuel.checked_sub(1) else { return Json::Null };
        if let Some(reference) = schema["$ref"].as_str() {
            return self.answer(root.pointer(&reference[1..]).unwrap(), root, fuel);
        }
        if let Some(branches) = schema["anyOf"].as_array() {
            let branch = &branches[self.rng.usize(..branches.len())];
            return self.answer(branch, root, fuel);
        }
        let kind = schema["type"].as_array().map_or(schema["type"].clone(), |kinds| self.pick(kinds));
        match (schema.get("const"), schema["enum"].as_array(), kind.as_str().unwrap()) {
            (Some(constant), ..) => constant.clone(),
            (_, Some(values), _) => self.pick(values),
            (.., "object") => schema["properties"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, child)| (name, self.answer(child, root, fuel)))
                .collect(),
            (.., "array") => (0..self.rng.usize(..3)).map(|_| self.answer(&schema["items"], root, fuel / 2)).collect(),
            (.., "string") => self.pick(&["a", "ab", "b", "", "2020-02-02", "urn:a"]).into(),
            (.., "integer" | "number") => self.pick(&[0, 2, 6]).into(),
            (.., "boolean") => true.into(),
            _ => Json::Null,
        }
    }

    /// JSONC with comments, trailing commas and line ends wherever they may stand.
    pub fn text(&mut self, value: &Json) -> String {
        let (open, close, items): (_, _, Vec<String>) = match value {
            Json::Object(members) => (
                "{",
                "}",
                members
                    .iter()
                    .map(|(key, value)| format!("{}{}:{}{}", json!(key), self.gap(40), self.gap(20), self.text(value)))
                    .collect(),
            ),
            Json::Array(elements) => ("[", "]", elements.iter().map(|element| self.text(element)).collect()),
            scalar => return scalar.to_string(),
        };
        let lead = self.pick(&["", " ", "\n  ", "\r\n\t"]);
        let items: Vec<String> =
            items.iter().map(|item| format!("{}{lead}{item}{}", self.gap(10), self.gap(30))).collect();
        let comma = if !items.is_empty() && self.chance(5) { "," } else { "" };
        format!("{open}{}{comma}{}{lead}{close}", items.join(","), self.gap(15))
    }

    fn gap(&mut self, one_in: usize) -> String {
        match (self.chance(one_in), self.rng.u32(..), self.rng.usize(..3)) {
            (false, ..) => String::new(),
            (true, id, 0) => format!(" /* c{id}, */ "),
            (true, id, 1) => format!(" // c{id} }}\n"),
            _ => "\n".to_owned(),
        }
    }
}

#[test]
#[ignore = "tests/fuzz/run calls this to make its seeds"]
fn write_fuzz_seeds() {
    let folder = std::path::PathBuf::from(std::env::var("SCHEMA_LSP_SEED_FOLDER").unwrap());
    for seed in 0..400 {
        let mut generator = Generator::new(seed);
        let schema = generator.document(true);
        let Ok(provider) = crate::convert(&schema.to_string(), crate::Format::Json, crate::Profile::OPENAI) else {
            continue;
        };
        let text = if seed % 4 == 0 { generator.text(&schema) } else { schema.to_string() };
        let data = if seed % 2 == 0 { generator.answer(&provider, &provider, 8) } else { generator.value(3) };
        for (kind, content) in [("schemas", text), ("answers", format!("{schema}\n{data}"))] {
            std::fs::create_dir_all(folder.join(kind)).unwrap();
            std::fs::write(folder.join(kind).join(seed.to_string()), content).unwrap();
        }
    }
}
