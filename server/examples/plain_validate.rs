//! The benchmark's baseline for `decode --lines`: parse, validate and print, with no codec.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};

use serde_json::Value;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: plain_validate SCHEMA < lines")?;
    let schema: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let validator = jsonschema::options().should_validate_formats(true).build(&schema)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let value: Value = serde_json::from_str(&line?)?;
        validator.validate(&value).map_err(|error| error.to_string())?;
        serde_json::to_writer(&mut output, &value)?;
        output.write_all(b"\n")?;
    }
    Ok(output.flush()?)
}
