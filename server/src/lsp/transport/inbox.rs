//! Standard input, read on a thread of its own so that no slow request holds up an edit.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value as Json;
use tokio::sync::mpsc::UnboundedSender;

pub enum Incoming {
    Message(Json),
    Unparsed,
    End,
}

pub fn open(sender: UnboundedSender<Incoming>) -> io::Result<()> {
    let read = move || {
        let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
        while let Ok(Some(body)) = next_body(&mut input) {
            sender.send(parse(&String::from_utf8_lossy(&body))).ok();
        }
        sender.send(Incoming::End).ok();
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

/// Whatever stands before a `Content-Length` is passed over, such as the rest of a message whose length was too short.
fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length) = (Vec::new(), None);
    while input.read_until(b'\n', &mut line)? > 0 {
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = header.rsplit_once("content-length:") {
            length = digits.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            let is_whole = input.take(length).read_to_end(&mut body)? as u64 == length;
            return Ok(is_whole.then_some(body));
        }
        line.clear();
    }
    Ok(None)
}

fn parse(body: &str) -> Incoming {
    match serde_json::from_str(body).or_else(|_| serde_json::from_str(&without_lone_surrogates(body))) {
        Ok(message) => Incoming::Message(message),
        Err(error) => {
            tracing::warn!("a message does not parse: {error}");
            Incoming::Unparsed
        }
    }
}

/// Half an emoji, `\ud83d`, becomes `\ufffd`. That is one UTF-16 unit too, so the client's positions still hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit_at = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        mended.push_str(&rest[..start]);
        let escape = &rest[start..];
        let (length, is_lone) = match unit_at(escape) {
            Some(0xd800..0xdc00) if matches!(unit_at(&escape[6..]), Some(0xdc00..0xe000)) => (12, false),
            Some(0xd800..0xe000) => (6, true),
            _ => (1 + usize::from(escape.starts_with(r"\\")), false),
        };
        mended.push_str(if is_lone { r"\ufffd" } else { &escape[..length] });
        rest = &escape[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_surrogate_without_its_other_half_is_replaced() {
        let json = r#""\ud83d \ud83d\ude00 \ude00\ud83d \\ud83d \n é\""#;
        assert_eq!(without_lone_surrogates(json), r#""\ufffd \ud83d\ude00 \ufffd\ufffd \\ud83d \n é\""#);
    }
}
