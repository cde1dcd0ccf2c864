//! Nodes as serde_json's values, and as JSON text.

use serde::ser::{Serialize, Serializer};

use super::{Member, Node, Value, number};

impl Node {
    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::Value as Json;
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Number(digits) => Json::Number(to_number(digits)),
            Value::String(text) => Json::String(text.as_str().to_owned()),
            Value::Array(elements) => elements.iter().map(Self::to_json).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (member.key.as_str(), member.value.to_json())).collect()
            }
        }
    }

    pub fn compact(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }

    pub fn pretty(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string")
    }
}

/// Only without the `exact-json` feature can a number be too large, and then the largest stands for it.
fn to_number(digits: &str) -> serde_json::Number {
    let largest = || serde_json::Number::from_f64(f64::MAX.copysign(number::approximate(digits)));
    digits.parse().ok().or_else(largest).expect("the largest float is finite")
}

impl From<&serde_json::Value> for Node {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => Value::Number(number.to_string().into()).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(elements) => Self::array(elements.iter().map(Self::from)),
            Json::Object(members) => Self::object(members.iter().map(|(key, value)| Member::named(key, value))),
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(digits) => to_number(digits).serialize(serializer),
            Value::String(text) => serializer.serialize_str(text),
            Value::Array(elements) => serializer.collect_seq(elements.iter()),
            Value::Object(members) => {
                serializer.collect_map(members.iter().map(|member| (&*member.key, &member.value)))
            }
        }
    }
}

impl std::fmt::Display for Node {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.compact())
    }
}
