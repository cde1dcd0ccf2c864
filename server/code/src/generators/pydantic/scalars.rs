//! The types of the standard library and of Pydantic that hold no other type.

use schema_lsp_core::syntax::Node;

use super::PYDANTIC;
use crate::generators::{number, object, put, typed};
use crate::project::Version;
use crate::reader::Reader;

/// `package` is the first part of the type's module.
pub(super) fn schema(reader: &Reader<'_, '_>, package: &str, name: &str) -> Option<Node> {
    let formatted = |format: &str| object([("type", "string".into()), ("format", format.into())]);
    let with = |mut node: Node, key: &str, digits: &str| {
        put(&mut node, key, number(digits));
        node
    };
    let either = |first: Node, second: Node| object([("anyOf", Node::array([first, second]))]);
    let signed = |kind: &str| {
        let bounds = [
            ("NonNegative", "minimum"),
            ("NonPositive", "maximum"),
            ("Positive", "exclusiveMinimum"),
            ("Negative", "exclusiveMaximum"),
        ];
        bounds
            .iter()
            .find(|(sign, _)| name.starts_with(sign))
            .map_or(typed(kind), |(_, key)| with(typed(kind), key, "0"))
    };
    Some(match (package, name) {
        ("builtins", "str" | "complex")
        | ("typing", "Text" | "LiteralString")
        | ("pydantic", "StrictStr" | "constr" | "ImportString") => typed("string"),
        ("builtins", "int")
        | ("pydantic", "StrictInt" | "conint" | "PositiveInt" | "NegativeInt" | "NonNegativeInt" | "NonPositiveInt") => {
            signed("integer")
        }
        ("builtins", "float")
        | (
            "pydantic",
            "StrictFloat" | "FiniteFloat" | "confloat" | "PositiveFloat" | "NegativeFloat" | "NonNegativeFloat"
            | "NonPositiveFloat",
        ) => signed("number"),
        ("builtins", "bool") | ("pydantic", "StrictBool") => typed("boolean"),
        ("builtins", "object") | ("typing", "Any" | "Hashable") | ("pydantic", "JsonValue") => Node::object([]),
        ("types", "NoneType") => typed("null"),
        ("builtins", "bytes") | ("pydantic", "StrictBytes" | "conbytes") => formatted("binary"),
        ("datetime", "date") | ("pydantic", "PastDate" | "FutureDate" | "condate") => formatted("date"),
        ("datetime", "datetime")
        | ("pydantic", "PastDatetime" | "FutureDatetime" | "AwareDatetime" | "NaiveDatetime") => formatted("date-time"),
        ("datetime", "time") => formatted("time"),
        ("datetime", "timedelta") => formatted("duration"),
        ("uuid", "UUID") => formatted("uuid"),
        ("pathlib", _) | ("pydantic", "NewPath" | "SocketPath") => formatted("path"),
        ("re" | "typing", "Pattern") => formatted("regex"),
        ("ipaddress", "IPv4Address" | "IPv6Address") => formatted(&name[..4].to_lowercase()),
        ("ipaddress", _) => formatted(&name.to_lowercase()),
        ("fractions", "Fraction") => either(typed("number"), formatted("fraction")),
        ("decimal", "Decimal") | ("pydantic", "condecimal") => {
            let mut text = typed("string");
            if !reader.has(PYDANTIC, Version(2, 14, 0)) && reader.has(PYDANTIC, Version(2, 12, 0)) {
                // It stands for the pattern of those versions, of which only the lookahead matters.
                put(&mut text, "pattern", r"^(?=.*\d)[+-]?\d*\.?\d*$");
            }
            either(typed("number"), text)
        }
        ("pydantic", "HttpUrl" | "WebsocketUrl") => with(with(formatted("uri"), "minLength", "1"), "maxLength", "2083"),
        ("pydantic", _) if name.ends_with("Url") || name.ends_with("Dsn") => with(formatted("uri"), "minLength", "1"),
        ("pydantic", _) if name.starts_with("UUID") || name.starts_with("IPvAny") => formatted(&name.to_lowercase()),
        ("pydantic", "EmailStr") => formatted("email"),
        ("pydantic", "NameEmail") => formatted("name-email"),
        ("pydantic", "FilePath") => formatted("file-path"),
        ("pydantic", "DirectoryPath") => formatted("directory-path"),
        ("pydantic", "Base64Bytes" | "Base64Str") => formatted("base64"),
        ("pydantic", "Base64UrlBytes" | "Base64UrlStr") => formatted("base64url"),
        ("pydantic", "SecretStr" | "SecretBytes") => {
            object([("type", "string".into()), ("format", "password".into()), ("writeOnly", true.into())])
        }
        _ => return None,
    })
}
