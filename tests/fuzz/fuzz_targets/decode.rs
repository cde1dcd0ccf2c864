#![no_main]

use schema_lsp::invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let profile = invariants::profile_for(text);
    // The last line is the data, and all before it is the schema.
    if let Some((schema, data)) = text.rsplit_once('\n') {
        invariants::translating(schema, data, profile);
    }
});
