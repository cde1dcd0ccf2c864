//! Builds the tree from jsonc-parser's tokens, which spares building its tree first.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::limits::MAX_DEPTH;
use crate::syntax::parsed::{Notes, Parsed};
use crate::syntax::{Member, Node, Span, Value};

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
        scanner: Scanner::new(text, &TOKENS),
        base,
        members: Vec::with_capacity(64),
        elements: Vec::with_capacity(32),
        notes: Notes::default(),
        comments: Vec::new(),
        extension: None,
    };
    let first = reader.token()?;
    let root = reader.value(first, 0)?;
    reader.end()?;
    Some(Parsed { root, notes: reader.notes, comments: reader.comments, extension: reader.extension })
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    base: usize,
    /// The children so far of all open objects and arrays. Each takes its own off the end when it closes, and so is
    /// allocated once.
    members: Vec<Member>,
    elements: Vec<Node>,
    notes: Notes,
    comments: Vec<Span>,
    extension: Option<Span>,
}

impl<'a> Reader<'a> {
    /// The next token that is no comment.
    #[inline(always)]
    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => self.note_comment(),
                Ok(token) => return token,
                Err(_) => return None,
            }
        }
    }

    /// Only comments may follow the root.
    fn end(&mut self) -> Option<()> {
        while let Some(token) = self.scanner.scan().ok()? {
            matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)).then(|| self.note_comment())?;
        }
        Some(())
    }

    fn note_comment(&mut self) {
        let span = self.span();
        self.comments.push(span);
        self.extension.get_or_insert(span);
    }

    /// Of the latest token.
    fn span(&self) -> Span {
        Span::new(self.base + self.scanner.token_start(), self.base + self.scanner.token_end())
    }

    /// The value that starts with the latest token, inside `depth` containers.
    #[inline(always)]
    fn value(&mut self, first: Token<'a>, depth: usize) -> Option<Node> {
        let value = match first {
            Token::OpenBrace if depth < MAX_DEPTH => return self.object(depth + 1),
            Token::OpenBracket if depth < MAX_DEPTH => return self.array(depth + 1),
            Token::String(text) => Value::String(text.as_ref().into()),
            Token::Number(digits) => Value::Number(digits.into()),
            Token::Boolean(flag) => Value::Bool(flag),
            Token::Null => Value::Null,
            _ => return None,
        };
        Some(Node::new(value, self.span()))
    }

    fn object(&mut self, depth: usize) -> Option<Node> {
        let outer = self.members.len();
        let span = self.list(
            |token| matches!(token, Token::CloseBrace),
            |reader, first| {
                let (Token::String(key), key_span) = (first, reader.span()) else { return None };
                let Token::Colon = reader.token()? else { return None };
                let first = reader.token()?;
                let value = reader.value(first, depth)?;
                reader.members.push(Member { key_span, ..Member::named(&key, value) });
                Some(())
            },
        )?;
        let members = self.notes.read_object(self.members.drain(outer..).collect(), span);
        Some(Node::new(Value::Object(members), span))
    }

    fn array(&mut self, depth: usize) -> Option<Node> {
        let outer = self.elements.len();
        let span = self.list(
            |token| matches!(token, Token::CloseBracket),
            |reader, first| {
                let element = reader.value(first, depth)?;
                reader.elements.push(element);
                Some(())
            },
        )?;
        Some(Node::new(Value::Array(self.elements.drain(outer..).collect()), span))
    }

    /// Reads the items from the latest token to the one that closes it, and returns the span of the whole.
    #[inline(always)]
    fn list(
        &mut self,
        closes: impl Fn(&Token<'a>) -> bool,
        read_item: impl Fn(&mut Self, Token<'a>) -> Option<()>,
    ) -> Option<Span> {
        let (start, mut comma) = (self.span().start, None);
        loop {
            let first = self.token()?;
            if closes(&first) {
                self.extension = self.extension.or(comma);
                break;
            }
            read_item(self, first)?;
            match self.token()? {
                Token::Comma => comma = Some(self.span()),
                other if closes(&other) => break,
                _ => return None,
            }
        }
        Some(Span { start, end: self.span().end })
    }
}
