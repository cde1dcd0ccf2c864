#![no_main]

use schema_lsp::invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let profile = invariants::profile_for(text);
    invariants::checking(text, schema_lsp::Format::Jsonc, profile);
});
