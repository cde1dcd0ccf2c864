//! Makes whole JSON of the start of a text that is still being written.

/// `{"a": [1, "b` becomes `{"a": [1, "b"]}`. A key with no value yet is left out, and so is a last number or word,
/// which may not be finished. `None` if nothing is left. What is no JSON stays so, for the parser to refuse.
pub(super) fn closed(prefix: &str) -> Option<String> {
    let bytes = prefix.as_bytes();
    // Each bracket moves the cut, so the brackets that are open at the end are those that are open there.
    let (mut closers, mut cut, mut at, mut expects_key) = (Vec::new(), 0, 0, false);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'{' | b'[' => {
                closers.push(if byte == b'{' { '}' } else { ']' });
                (cut, expects_key) = (at, byte == b'{');
            }
            b'}' | b']' => {
                closers.pop();
                (cut, expects_key) = (at, false);
            }
            b',' => expects_key = closers.last() == Some(&'}'),
            b':' => expects_key = false,
            b'"' => match string_end(bytes, at) {
                Ok(end) => (at, cut) = (end, if expects_key { cut } else { end }),
                Err(_) if expects_key => break,
                Err(whole) => {
                    return Some(prefix[..whole].chars().chain(['"']).chain(closers.into_iter().rev()).collect());
                }
            },
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                let is_end = |byte: &u8| byte.is_ascii_whitespace() || br#"{}[],:""#.contains(byte);
                let Some(length) = bytes[at..].iter().position(is_end) else { break };
                at += length;
                cut = at;
            }
        }
    }
    (cut > 0).then(|| prefix[..cut].chars().chain(closers.into_iter().rev()).collect())
}

/// Just after the closing quote. If there is none, fails with the end of the last whole character.
fn string_end(bytes: &[u8], mut at: usize) -> Result<usize, usize> {
    while let Some(offset) = memchr::memchr2(b'"', b'\\', &bytes[at..]) {
        at += offset;
        let length = match bytes[at..] {
            [b'"', ..] => return Ok(at + 1),
            // The first half of a surrogate pair is nothing without the second.
            [_, b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [_, b'u', ..] => 6,
            _ => 2,
        };
        if at + length > bytes.len() {
            return Err(at);
        }
        at += length;
    }
    Err(bytes.len())
}
