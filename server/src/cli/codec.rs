//! `decode` and `encode`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::{self, Loaded};
use super::{Exit, Stop, args, complain};
use crate::project::Workspace;
use schema_lsp_core::codec::reply::{Outcome, Reply};
use schema_lsp_core::codec::{Codec, CodecSet, Problem};
use schema_lsp_core::limits::MAX_BYTES;
use schema_lsp_core::syntax::{Quoted, SyntaxError};

pub fn decode(options: &args::Decode, workspace: &Workspace) -> Result<Exit, Stop> {
    let codecs = compile(&options.common, workspace)?;
    if options.response {
        return translate(&options.common, |text| codecs.decode_reply(text));
    }
    let codec = only(codecs)?;
    translate(&options.common, |text| Outcome::from(codec.decode(text)).into())
}

pub fn encode(options: &args::Translate, workspace: &Workspace) -> Result<Exit, Stop> {
    let codec = only(compile(options, workspace)?)?;
    translate(options, |text| Outcome::from(codec.encode(text)).into())
}

fn only(codecs: CodecSet) -> Result<Codec, String> {
    let advice = if codecs.has_several_names() { " with --name" } else { "" };
    codecs.into_only().map_err(|reason| format!("{reason}{advice}"))
}

fn compile(options: &args::Translate, workspace: &Workspace) -> Result<CodecSet, Stop> {
    if options.schema.as_deref().is_some_and(input::is_stdin) && options.input.as_deref().is_none_or(input::is_stdin) {
        return Err("the schema and the input cannot both come from standard input".to_owned().into());
    }
    let loaded = Loaded::open(options.schema.as_deref(), &options.models, workspace, Exit::Failed)?;
    super::convert::contents_of(&loaded, Exit::Failed)?;
    let codecs = CodecSet::compile(&loaded.document, loaded.profile, options.name.as_deref())
        .map_err(|obstacles| loaded.refuse(&obstacles, Exit::Failed))?;
    if codecs.is_empty() {
        let named = options.name.as_ref().map_or_else(String::new, |name| format!(" named {}", Quoted(name)));
        return Err(format!("{} holds no schema{named}", loaded.document.main.name).into());
    }
    Ok(codecs)
}

fn translate(options: &args::Translate, translate: impl Fn(&str) -> Reply) -> Result<Exit, Stop> {
    let path = options.input.as_deref().unwrap_or(Path::new("-"));
    let unreadable = |error: io::Error| Stop::Failed(input::unreadable(path, &error));
    let bytes: Box<dyn Read> =
        if input::is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(unreadable)?) };
    let mut input = BufReader::with_capacity(
        1 << 16,
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes),
    );
    let translate = |bytes: &[u8]| match std::str::from_utf8(bytes) {
        _ if bytes.len() > MAX_BYTES => refusal_to_read(&SyntaxError::too_large().message),
        Ok(text) => translate(text),
        Err(_) => refusal_to_read("the input is not valid UTF-8"),
    };
    let mut text = Vec::new();
    if !options.lines {
        input.take(MAX_BYTES as u64 + 1).read_to_end(&mut text).map_err(unreadable)?;
        return print_one(&translate(&text));
    }
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut exit = Exit::Fine;
    loop {
        // Whoever is waiting for the answers gets them before we wait for more input.
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        text.clear();
        if input.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut text).map_err(unreadable)? == 0 {
            return Ok(exit);
        }
        if text.len() > MAX_BYTES && !text.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
        if !text.trim_ascii().is_empty() {
            let reply = translate(text.trim_ascii_end());
            exit = exit.max(exit_for(&reply).min(Exit::Rejected));
            serde_json::to_writer(&mut output, &reply).map_err(io::Error::from)?;
            output.write_all(b"\n")?;
        }
    }
}

fn refusal_to_read(reason: &str) -> Reply {
    Outcome::Invalid { errors: vec![Problem::general(format!("The text cannot be read: {reason}."))] }.into()
}

fn exit_for(reply: &Reply) -> Exit {
    match reply.outcome {
        Outcome::Ok { .. } => {
            reply.other_choices.iter().map(exit_for).find(|&exit| exit != Exit::Fine).unwrap_or(Exit::Fine)
        }
        Outcome::Invalid { .. } => Exit::Rejected,
        Outcome::Refusal { .. } => Exit::Refusal,
        Outcome::Incomplete { .. } => Exit::Incomplete,
        Outcome::NoOutput { .. } => Exit::NoOutput,
        Outcome::ApiError { .. } => Exit::ApiError,
        Outcome::InvalidJson { .. } => Exit::InvalidJson,
    }
}

fn print_one(reply: &Reply) -> Result<Exit, Stop> {
    let json = match &reply.outcome {
        // A bare value could not say which call or choice it belongs to.
        _ if !reply.calls.is_empty() || !reply.other_choices.is_empty() => Some(serde_json::to_string_pretty(reply)),
        Outcome::Ok { value } => Some(serde_json::to_string_pretty(value)),
        _ => None,
    };
    if let Some(json) = json {
        io::stdout().write_all((json.map_err(io::Error::from)? + "\n").as_bytes())?;
    }
    match &reply.outcome {
        Outcome::Ok { .. } => {}
        Outcome::Invalid { errors } | Outcome::InvalidJson { errors } => {
            for Problem { pointer, file, message, .. } in errors {
                let place = if pointer.is_empty() {
                    String::new()
                } else {
                    format!(" (schema: {}#{pointer})", file.as_deref().unwrap_or_default())
                };
                complain(&format!("{message}{place}"));
            }
        }
        Outcome::Refusal { refusal } => complain(&format!("refusal: {refusal}")),
        Outcome::Incomplete { reason } => complain(&format!("the reply is incomplete: {reason}")),
        Outcome::NoOutput { message } => complain(message),
        Outcome::ApiError { error } => complain(&format!("the API reported an error: {error}")),
    }
    Ok(exit_for(reply))
}
