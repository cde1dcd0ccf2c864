//! Builds the tree straight from the text, which spares building jsonc-parser's tree first. Its scanner reads every
//! string, number, word and comment. Only plain spaces and punctuation are stepped over here.

use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::limits::MAX_DEPTH;
use crate::syntax::parsed::{Notes, Parsed};
use crate::syntax::{Member, Members, Node, Span, Value};

/// Every option defaults to lenient, so none is left to its default.
pub(super) const TOKENS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `None` unless the text is one JSONC value within the limit on depth.
pub(super) fn read(text: &str, base: usize) -> Option<Parsed> {
    let mut reader = Reader {
        text,
        base,
        at: 0,
        members: Vec::with_capacity(64),
        elements: Vec::with_capacity(32),
        notes: Notes::default(),
        comments: Vec::new(),
        extension: None,
    };
    let root = reader.value(0)?;
    let is_at_end = reader.peek().is_none();
    is_at_end.then_some(Parsed { root, notes: reader.notes, comments: reader.comments, extension: reader.extension })
}

struct Reader<'a> {
    text: &'a str,
    base: usize,
    at: usize,
    /// The children so far of all open objects and arrays. Each takes its own off the end when it closes, and so is
    /// allocated once.
    members: Vec<Member>,
    elements: Vec<Node>,
    notes: Notes,
    comments: Vec<Span>,
    extension: Option<Span>,
}

impl<'a> Reader<'a> {
    /// Moves past spaces and comments, and returns the byte that follows them.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.at)? {
                b'\n' => self.at += 1 + indentation(&bytes[self.at + 1..]),
                b' ' | b'\r' | b'\t' => self.at += 1,
                b'/' | 0x0B | 0x0C | 0x80.. => return self.peek_by_scanner(),
                byte => return Some(byte),
            }
        }
    }

    /// The same where a comment or a rare kind of space may stand.
    #[cold]
    fn peek_by_scanner(&mut self) -> Option<u8> {
        let (start, mut scanner) = (self.at, Scanner::new(&self.text[self.at..], &TOKENS));
        while let Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) = scanner.scan() {
            let span = self.span(start + scanner.token_start(), start + scanner.token_end());
            self.comments.push(span);
            self.extension.get_or_insert(span);
        }
        self.at = start + scanner.token_start();
        self.text.as_bytes().get(self.at).copied()
    }

    /// Moves past the punctuation, if it comes next.
    #[inline(always)]
    fn take(&mut self, punctuation: u8) -> bool {
        let is_next = self.peek() == Some(punctuation);
        self.at += usize::from(is_next);
        is_next
    }

    /// Moves past the token that starts here, and returns what `read` makes of it.
    #[inline(always)]
    fn token<T>(&mut self, read: impl FnOnce(&Token<'a>) -> Option<T>) -> Option<T> {
        let mut scanner = Scanner::new(&self.text[self.at..], &TOKENS);
        let Ok(Some(token)) = &scanner.scan() else { return None };
        self.at += scanner.token_end();
        read(token)
    }

    #[inline(always)]
    fn string<T>(&mut self, read: impl FnOnce(&str) -> T) -> Option<T> {
        self.token(
            #[inline(always)]
            |token| if let Token::String(text) = token { Some(read(text)) } else { None },
        )
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start, self.base + end)
    }

    /// The next value, which stands inside `depth` containers.
    #[inline(always)]
    fn value(&mut self, depth: usize) -> Option<Node> {
        let (byte, start) = (self.peek()?, self.at);
        let value = match byte {
            b'{' if depth < MAX_DEPTH => Value::Object(self.object(depth + 1)?),
            b'[' if depth < MAX_DEPTH => Value::Array(self.array(depth + 1)?),
            b'"' => Value::String(self.string(|text| text.into())?),
            _ => self.token(|token| match *token {
                Token::Number(digits) => Some(Value::Number(digits.into())),
                Token::Boolean(flag) => Some(Value::Bool(flag)),
                Token::Null => Some(Value::Null),
                _ => None,
            })?,
        };
        Some(Node::new(value, self.span(start, self.at)))
    }

    fn object(&mut self, depth: usize) -> Option<Members> {
        let outer = self.members.len();
        let span = self.list(b'}', |reader| {
            let start = reader.at;
            let (key, keyword) = reader.string(Member::key_of)?;
            let key_span = reader.span(start, reader.at);
            let value = if reader.take(b':') { reader.value(depth)? } else { return None };
            reader.members.push(Member { key, keyword, key_span, value });
            Some(())
        })?;
        Some(self.notes.read_object(self.members.drain(outer..).collect(), span))
    }

    fn array(&mut self, depth: usize) -> Option<Arc<[Node]>> {
        let outer = self.elements.len();
        self.list(b']', |reader| reader.value(depth).map(|element| reader.elements.push(element)))?;
        Some(self.elements.drain(outer..).collect())
    }

    /// Reads the items from the bracket that stands here to `closing`, and returns the span of the whole.
    #[inline(always)]
    fn list(&mut self, closing: u8, read_item: impl Fn(&mut Self) -> Option<()>) -> Option<Span> {
        let (start, mut last_comma) = (self.at, None);
        self.at += 1;
        while !self.take(closing) {
            read_item(self)?;
            if !self.take(b',') {
                return self.take(closing).then(|| self.span(start, self.at));
            }
            last_comma = Some(self.span(self.at - 1, self.at));
        }
        self.extension = self.extension.or(last_comma);
        Some(self.span(start, self.at))
    }
}

/// The leading spaces, which are a large part of most files, counted sixteen at a time. It may miss the last few
/// bytes of the text.
#[inline(always)]
fn indentation(line: &[u8]) -> usize {
    let mut count = 0;
    for &block in line.as_chunks().0 {
        let differences = u128::from_le_bytes(block) ^ u128::from_le_bytes([b' '; 16]);
        count += differences.trailing_zeros() as usize / 8;
        if differences != 0 {
            break;
        }
    }
    count
}
