//! Writes a pattern in the part of ECMA-262 that the validator's engine reads rightly.
//!
//! The jsonschema crate gives `\d`, `\s`, `\w`, `.` and a backreference to an unset group their ECMA-262 meaning. In a
//! pattern with lookaround or a backreference it does so only if all the rest is valid in Unicode mode. What it reads
//! rightly stays as it was written.

use rustc_hash::FxHashMap;

use super::token::{
    ANYTHING, Group, GroupName, Kind, LINE_END, LINE_START, Modes, NOTHING, Repeat, Spelling, Token, bounds,
    class_members, push_character,
};

/// The engine's own `\b` takes `é` for a letter.
const BOUNDARY: &str = r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))";
const NO_BOUNDARY: &str = r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))";
/// Always matches. The engine counts the repeats of whatever holds it, each as one backtracking step.
const STEP: &str = r"(?![^\s\S])";
/// Rough sizes in the engine's automaton, where a plain character has 1.
const CLASS_SIZE: u64 = 40;
const PROPERTY_SIZE: u64 = 2000;

/// The engine keeps a group's text from an earlier round of a loop, where ECMA-262 forgets it.
const REPEATED_CAPTURE: &str = "a backreference to a repeated group";
/// The engine reads a lookbehind from left to right, and does not try every length of one that holds an assertion.
const INTRICATE_LOOKBEHIND: &str = "a lookbehind with a backreference, or with both an assertion and a varying length";

/// How the engine runs `x{1000}`.
#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    /// As 1,000 copies of `x`: in linear time, but only up to a size.
    Copied,
    Counted,
}

#[derive(Default)]
pub struct EngineForm {
    pub text: String,
    /// An estimate of the automaton's.
    pub size: u64,
    /// The most times that any part must be repeated, by its own count and those around it.
    pub least_repeats: u64,
    /// It needs the backtracking engine.
    pub backtracks: bool,
    /// What the engine may read otherwise than ECMA-262 does, in any spelling.
    pub doubt: Option<&'static str>,
}

/// `tokens` must be of a pattern with no syntax error.
pub fn write(tokens: &[Token<'_>], counts: Counts) -> EngineForm {
    let has_references = tokens.iter().any(|token| needs_names(token.kind));
    let backtracks = has_references || counts == Counts::Counted || tokens.iter().any(needs_lookaround);
    let mut writer = Writer {
        form: EngineForm { backtracks, ..EngineForm::default() },
        counts,
        has_references,
        open: Vec::new(),
        last: Part::default(),
        captures: Vec::new(),
        closed_names: FxHashMap::default(),
        atomic_groups: 0,
    };
    let mut rest = tokens;
    while let Some(token) = rest.split_off_first() {
        writer.token(token, &mut rest);
    }
    let used = writer.captures.iter().filter(|capture| capture.is_used);
    EngineForm { doubt: used.filter_map(|capture| capture.doubt).chain(writer.form.doubt).next(), ..writer.form }
}

fn needs_names(kind: Kind<'_>) -> bool {
    matches!(
        kind,
        Kind::Backreference(_) | Kind::Open(Group::Atomic) | Kind::Repeat(Repeat { is_possessive: true, .. })
    )
}

fn needs_lookaround(token: &Token<'_>) -> bool {
    match token.kind {
        Kind::Caret | Kind::Dollar => token.modes.contains(Modes::MULTILINE),
        kind => matches!(kind, Kind::WordBoundary { .. } | Kind::Open(Group::Lookahead | Group::Lookbehind)),
    }
}

/// What a quantifier can apply to: an atom or a group.
#[derive(Clone, Copy, Default)]
struct Part {
    /// Where it starts in the text.
    start: usize,
    /// The size of all that comes before it.
    size_before: u64,
    /// How many capturing groups open before it.
    captures_before: usize,
    least_repeats: u64,
    /// It holds a character or a class, outside any lookaround.
    can_consume: bool,
    /// It holds an alternative or a count that is not fixed.
    varies: bool,
    holds_lookaround: bool,
}

#[derive(Default)]
struct Capture {
    is_closed: bool,
    is_used: bool,
    doubt: Option<&'static str>,
}

struct Writer<'a> {
    form: EngineForm,
    counts: Counts,
    /// Groups are then written with names, because an atomic group adds one and would shift the numbers.
    has_references: bool,
    open: Vec<(Group<'a>, Part)>,
    last: Part,
    captures: Vec<Capture>,
    closed_names: FxHashMap<&'a str, Vec<usize>>,
    atomic_groups: usize,
}

impl<'a> Writer<'a> {
    fn token(&mut self, token: &Token<'a>, rest: &mut &[Token<'a>]) {
        if let Some((_, group)) = self.open.last_mut() {
            group.holds_lookaround |= needs_lookaround(token);
            group.varies |= match token.kind {
                Kind::Repeat(repeat) => repeat.most != Some(repeat.least),
                kind => kind == Kind::Or,
            };
        }
        match token.kind {
            Kind::Flags | Kind::Comment => {}
            Kind::Or => self.push("|"),
            Kind::Open(group) => self.open_group(group, token.text),
            Kind::Close => self.close_group(),
            Kind::Repeat(repeat) => self.repeat(repeat, token.text),
            Kind::TextStart => self.push("^"),
            Kind::TextEnd => self.push("$"),
            Kind::Caret | Kind::Dollar if !token.modes.contains(Modes::MULTILINE) => self.push(token.text),
            Kind::Caret | Kind::Dollar if token.modes.contains(Modes::PYTHON_LINES) => {
                self.push(&format!("(?m:{})", token.text));
            }
            Kind::Caret => self.push(LINE_START),
            Kind::Dollar => self.push(LINE_END),
            _ => {
                self.last = self.new_part();
                self.atom(token, rest);
                if token.modes.contains(Modes::IGNORE_CASE) {
                    self.wrap_last("(?i:", ")");
                }
                self.add_last_to_group();
            }
        }
    }

    fn atom(&mut self, token: &Token<'a>, rest: &mut &[Token<'a>]) {
        self.last.can_consume = !matches!(token.kind, Kind::WordBoundary { .. } | Kind::Backreference(_));
        self.grow(if matches!(token.kind, Kind::Character(..)) { 1 } else { CLASS_SIZE });
        match token.kind {
            Kind::Character(_, spelling) if self.is_read_rightly(spelling) => self.push(token.text),
            Kind::Character(code, _) if char::from_u32(code).is_none() => self.push(NOTHING),
            Kind::Character(code, _) => push_character(&mut self.form.text, code),
            Kind::Property(_) => self.class(false, std::slice::from_ref(token)),
            Kind::Dot if token.modes.contains(Modes::DOT_ALL) => self.push(ANYTHING),
            Kind::EmptyClass { is_negated } => self.push(if is_negated { ANYTHING } else { NOTHING }),
            Kind::WordBoundary { is_negated } => self.push(if is_negated { NO_BOUNDARY } else { BOUNDARY }),
            Kind::OpenClass { is_negated } => {
                let length = class_members(rest).map(<[_]>::len).sum();
                self.class(is_negated, &rest[..length]);
                *rest = &rest[length + 1..];
            }
            Kind::Backreference(target) => self.backreference(target),
            _ => self.push(token.text),
        }
    }

    fn is_read_rightly(&self, spelling: Spelling) -> bool {
        spelling == Spelling::Common || spelling == Spelling::NeedlessEscape && !self.form.backtracks
    }

    /// As members of a class. No string holds a surrogate, and the engine does not know their category.
    fn property(&mut self, token: &Token<'_>, name: &str) -> String {
        self.grow(PROPERTY_SIZE);
        let escape = &token.text[..2];
        let is_surrogates = matches!(name.rsplit('=').next(), Some("Cs" | "Surrogate"));
        match (is_surrogates, escape) {
            (false, _) => format!("{escape}{{{name}}}"),
            (true, r"\P") => r"\s\S".to_owned(),
            (true, _) => String::new(),
        }
    }

    fn class(&mut self, is_negated: bool, tokens: &[Token<'_>]) {
        let has_set_operator =
            tokens.windows(2).any(|pair| pair[0].text == pair[1].text && matches!(pair[0].text, "&" | "~" | "-"));
        let has_odd_character = tokens
            .iter()
            .any(|token| matches!(token.kind, Kind::Character(_, spelling) if !self.is_read_rightly(spelling)));
        let has_property = tokens.iter().any(|token| matches!(token.kind, Kind::Property(_)));
        let is_respelt = has_set_operator || has_odd_character || has_property;
        let mut members = String::new();
        for member in class_members(tokens) {
            let range = bounds(member);
            self.grow(if range.is_some_and(|(_, high)| high < 0x80) { 1 } else { CLASS_SIZE / 2 });
            match (member[0].kind, range) {
                (Kind::Property(name), _) => members.push_str(&self.property(&member[0], name)),
                (_, Some((low, high))) if is_respelt => push_range(&mut members, low, high),
                _ => members.extend(member.iter().map(|token| token.text)),
            }
        }
        match (members.is_empty(), is_negated) {
            (true, true) => self.push(ANYTHING),
            (true, false) => self.push(NOTHING),
            (false, true) => self.push(&format!("[^{members}]")),
            (false, false) => self.push(&format!("[{members}]")),
        }
    }

    /// A group that has not closed yet has no text, so a reference to it matches the empty string.
    fn backreference(&mut self, target: GroupName<'a>) {
        self.form.doubt = self.form.doubt.or(self.doubt_here());
        let indices = match target {
            GroupName::Number(number) => vec![number - 1],
            GroupName::Name(name) => self.closed_names.get(name).cloned().unwrap_or_default(),
        };
        self.push("(?:");
        for index in indices {
            if let Some(capture) = self.captures.get_mut(index).filter(|capture| capture.is_closed) {
                capture.is_used = true;
                self.push(&format!(r"\k<g{index}>"));
            }
        }
        self.push(")");
    }

    fn open_group(&mut self, group: Group<'a>, text: &str) {
        let part = self.new_part();
        match group {
            Group::Capturing { .. } => {
                let index = self.captures.len();
                self.push(&if self.has_references { format!("(?<g{index}>") } else { "(".to_owned() });
                self.captures.push(Capture { doubt: self.doubt_here(), ..Capture::default() });
            }
            Group::Plain | Group::Atomic => self.push("(?:"),
            Group::Lookahead | Group::Lookbehind | Group::Conditional => self.push(text),
        }
        self.open.push((group, part));
    }

    fn close_group(&mut self) {
        let Some((group, part)) = self.open.pop() else { return };
        self.push(")");
        self.last = part;
        match group {
            Group::Capturing { name } => {
                self.captures[part.captures_before].is_closed = true;
                if let Some(name) = name {
                    self.closed_names.entry(name).or_default().push(part.captures_before);
                }
            }
            Group::Atomic => self.make_last_atomic(),
            Group::Lookahead | Group::Lookbehind => {
                if group == Group::Lookbehind && part.varies && part.holds_lookaround {
                    self.form.doubt = Some(INTRICATE_LOOKBEHIND);
                }
                (self.last.can_consume, self.last.varies) = (false, false);
            }
            Group::Plain | Group::Conditional => {}
        }
        self.add_last_to_group();
    }

    fn repeat(&mut self, repeat: Repeat, text: &str) {
        let Repeat { least, most, is_lazy, is_possessive } = repeat;
        let copies = most.unwrap_or(least).max(1);
        if self.counts == Counts::Counted && copies > 1 && !self.is_in_lookbehind() {
            self.wrap_last("(?:", &format!("{STEP})"));
        } else {
            if !self.last.can_consume {
                // The engine refuses `(?:)*` and `(?=a)?`.
                self.wrap_last("(?:", "a{0})");
            }
            self.grow((self.form.size - self.last.size_before).max(1).saturating_mul(u64::from(copies) - 1));
        }
        if most.is_none_or(|most| most > 1) || !self.last.can_consume {
            for capture in &mut self.captures[self.last.captures_before..] {
                capture.doubt = Some(REPEATED_CAPTURE);
            }
        }
        let most = most.filter(|&most| most < u32::MAX).map_or(String::new(), |most| most.to_string());
        if text.starts_with('{') && !text.contains(',') {
            self.push(&format!("{{{least}}}"));
        } else if text.starts_with('{') {
            self.push(&format!("{{{least},{most}}}"));
        } else {
            self.push(&text[..1]);
        }
        if is_lazy {
            self.push("?");
        } else if is_possessive {
            self.make_last_atomic();
        }
        self.last.least_repeats = self.last.least_repeats.max(1).saturating_mul(least.max(1).into());
        self.add_last_to_group();
    }

    /// `(?>x)` is `(?=(x))\1`, since a lookahead is never tried a second way.
    fn make_last_atomic(&mut self) {
        self.form.doubt = self.form.doubt.or(self.doubt_here());
        self.atomic_groups += 1;
        let number = self.atomic_groups;
        self.wrap_last(&format!("(?:(?=(?<a{number}>"), &format!(r"))\k<a{number}>)"));
    }

    fn doubt_here(&self) -> Option<&'static str> {
        self.is_in_lookbehind().then_some(INTRICATE_LOOKBEHIND)
    }

    fn is_in_lookbehind(&self) -> bool {
        self.open.iter().any(|(group, _)| *group == Group::Lookbehind)
    }

    fn new_part(&self) -> Part {
        let (start, size_before, captures_before) = (self.form.text.len(), self.form.size, self.captures.len());
        Part { start, size_before, captures_before, ..Part::default() }
    }

    fn add_last_to_group(&mut self) {
        self.form.least_repeats = self.form.least_repeats.max(self.last.least_repeats);
        if let Some((_, group)) = self.open.last_mut() {
            group.can_consume |= self.last.can_consume;
            group.varies |= self.last.varies;
            group.holds_lookaround |= self.last.holds_lookaround;
            group.least_repeats = group.least_repeats.max(self.last.least_repeats);
        }
    }

    fn wrap_last(&mut self, before: &str, after: &str) {
        self.form.text.insert_str(self.last.start, before);
        self.push(after);
    }

    fn grow(&mut self, size: u64) {
        self.form.size = self.form.size.saturating_add(size);
    }

    fn push(&mut self, text: &str) {
        self.form.text.push_str(text);
    }
}

/// Without the surrogates at its ends, which no string holds and the engine refuses.
fn push_range(text: &mut String, low: u32, high: u32) {
    let low = if char::from_u32(low).is_some() { low } else { 0xE000 };
    let high = if char::from_u32(high).is_some() { high } else { 0xD7FF };
    if low <= high {
        push_character(text, low);
    }
    if low < high {
        text.push('-');
        push_character(text, high);
    }
}
