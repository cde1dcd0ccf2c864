//! Every before and after in docs/rewrites.md is what `convert` does.

use serde_json::{Value as Json, json};

use crate::{Format, Profile};

#[test]
fn the_manual_shows_real_conversions() {
    let page = include_str!("../../../docs/rewrites.md");
    let blocks: Vec<&str> = page.split("```jsonc\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    assert!(blocks.len() >= 14);
    for block in blocks {
        let (before, after) = block.split_once("// after").unwrap();
        let (source, expected): (Json, Json) =
            (serde_json::from_str(before.split_once('\n').unwrap().1).unwrap(), serde_json::from_str(after).unwrap());
        let convert = |source: &Json| crate::convert(&source.to_string(), Format::Json, Profile::OPENAI).unwrap();
        let converted = if before.starts_with("// before, as the root") {
            convert(&source)
        } else {
            let definitions = json!({ "Name": { "type": "string" } });
            convert(
                &json!({ "type": "object", "properties": { "x": source }, "required": ["x"], "$defs": definitions }),
            )["properties"]["x"]
                .take()
        };
        assert_eq!(converted, expected, "{converted}");
    }
}
