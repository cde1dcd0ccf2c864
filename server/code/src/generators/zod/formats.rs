//! Zod's string formats.

/// What a format adds to its schema.
pub struct Format {
    /// In Zod 4.
    pub name: Option<&'static str>,
    pub pattern: Pattern,
    /// In Zod 3, where most are only a pattern.
    pub third_name: Option<&'static str>,
}

/// Zod's own patterns are not repeated here, only what the rules would see in them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    None,
    Plain,
    WithLookahead,
    WithUnicodeProperty,
    WithBoth,
}

impl Pattern {
    pub fn stand_in(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Plain => Some("^.+$"),
            Self::WithLookahead => Some("^(?=.).+$"),
            Self::WithBoth => Some(r"^(?=.)\p{Emoji}+$"),
            Self::WithUnicodeProperty => Some(r"^\p{Emoji}+$"),
        }
    }
}

/// By the name of its function or method.
pub fn of(method: &str) -> Option<Format> {
    const ONLY_NAMED: [&str; 15] = [
        "nanoid",
        "cuid",
        "cuid2",
        "ulid",
        "xid",
        "ksuid",
        "mac",
        "cidrv4",
        "cidrv6",
        "base64",
        "base64url",
        "e164",
        "hex",
        "lowercase",
        "uppercase",
    ];
    let same = |name, pattern| Format { name: Some(name), pattern, third_name: Some(name) };
    Some(match method {
        "email" => same("email", Pattern::Plain),
        "uuid" | "guid" | "uuidv4" | "uuidv6" | "uuidv7" => same("uuid", Pattern::Plain),
        "url" | "httpUrl" => same("uri", Pattern::None),
        "date" => same("date", Pattern::Plain),
        "datetime" => same("date-time", Pattern::Plain),
        "duration" => same("duration", Pattern::WithLookahead),
        "hostname" => same("hostname", Pattern::WithLookahead),
        "ipv4" | "ip" => same("ipv4", Pattern::Plain),
        "ipv6" => same("ipv6", Pattern::Plain),
        "time" => Format { name: None, pattern: Pattern::Plain, third_name: Some("time") },
        "jwt" => Format { name: Some("jwt"), pattern: Pattern::None, third_name: None },
        "emoji" => Format { name: Some("emoji"), pattern: Pattern::WithBoth, third_name: None },
        _ => Format {
            name: Some(ONLY_NAMED.into_iter().find(|name| *name == method)?),
            pattern: Pattern::Plain,
            third_name: None,
        },
    })
}
