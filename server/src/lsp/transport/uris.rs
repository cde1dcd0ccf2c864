//! A client knows a document only by its own spelling of the URI, which parsing does not keep: `file://`, Neovim's
//! unnamed buffer, would come back as `file:///`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;
use tower_lsp::lsp_types::Url;

/// The client's, by ours, where they differ.
static SPELLINGS: RwLock<BTreeMap<String, String>> = RwLock::new(BTreeMap::new());

/// Any text names a document, even one that is no URI.
pub fn accept(spelt: &str) -> Url {
    let opaque = |_| Url::parse(&format!("unparsed:{}", utf8_percent_encode(spelt, NON_ALPHANUMERIC)));
    let uri = Url::parse(spelt).or_else(opaque).expect("an escaped text is a valid path");
    if spelling(&uri) != spelt {
        SPELLINGS.write().unwrap_or_else(PoisonError::into_inner).insert(uri.to_string(), spelt.to_owned());
    }
    uri
}

pub fn spelling(uri: &Url) -> Cow<'_, str> {
    let spellings = SPELLINGS.read().unwrap_or_else(PoisonError::into_inner);
    spellings.get(uri.as_str()).map_or(uri.as_str().into(), |spelt| spelt.clone().into())
}

pub fn as_client_spells(mut message: Json) -> Json {
    let spellings = SPELLINGS.read().unwrap_or_else(PoisonError::into_inner);
    if !spellings.is_empty() {
        respell(&mut message, false, &spellings);
    }
    message
}

fn respell(json: &mut Json, is_uri: bool, spellings: &BTreeMap<String, String>) {
    match json {
        Json::String(text) if is_uri && let Some(spelt) = spellings.get(text) => text.clone_from(spelt),
        Json::Array(elements) => elements.iter_mut().for_each(|element| respell(element, is_uri, spellings)),
        Json::Object(members) => {
            for (key, value) in members {
                match (&**key, value) {
                    // One is the user's, and the other comes back to us unread.
                    ("schema" | "data", _) => {}
                    ("changes", Json::Object(by_uri)) => {
                        let respelt = |(uri, edits)| (spellings.get(&uri).cloned().unwrap_or(uri), edits);
                        *by_uri = std::mem::take(by_uri).into_iter().map(respelt).collect();
                    }
                    (key, value) => respell(value, matches!(key, "uri" | "arguments"), spellings),
                }
            }
        }
        _ => {}
    }
}
