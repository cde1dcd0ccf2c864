//! The regress crate, which implements ECMA-262, is the oracle. Both the validator and `matches` are held to it.

use jsonschema::{PatternOptions, Validator};
use serde_json::json;

use super::*;

fn validator(pattern: &str) -> Validator {
    jsonschema::options()
        .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(200_000))
        .build(&json!({ "pattern": for_engine(pattern) }))
        .unwrap_or_else(|error| panic!("{pattern} does not run: {error}"))
}

#[track_caller]
fn check_runs(cases: &[(&str, &str, &str)]) {
    for &(pattern, fits, breaks) in cases {
        assert_eq!((syntax_error(pattern), Reading::of(pattern).obstacle()), (None, None), "{pattern}");
        assert_eq!((matches(pattern, fits), matches(pattern, breaks)), (Some(true), Some(false)), "{pattern}");
        let validator = validator(pattern);
        assert!(validator.is_valid(&json!(fits)) && !validator.is_valid(&json!(breaks)), "{pattern}");
    }
}

#[test]
fn features_and_portable_spellings() {
    let braced = Features::RESPELLABLE | Features::BRACED_ESCAPE;
    for (pattern, features, portable) in [
        (r"^[(?=]\(?!\d{2,}$", Features::empty(), Some(r"^[(?=]\(?!\d{2,}$")),
        (r"(?i)^(?P<a>x){,3}[]a]\/\101", Features::empty(), Some(r"(?i)^(?P<a>x){,3}[]a]\/\101")),
        (r"^(?!(a|b))[a-z]+(?<=c)?$", Features::LOOKAROUND, Some("^[a-z]+$")),
        (r"^(?<year>\d{4})", Features::NAMED_GROUP, Some(r"^(\d{4})")),
        (r"[\w-.][^]\cA[\d-a-z]", Features::RESPELLABLE, Some(r"[\w\-.][\s\S]\u0001[\d\-a\-z]")),
        (r"[\uD83D\uDE00-\uD83D\uDE4F]", Features::RESPELLABLE, Some("[😀-🙏]")),
        (r"\u{41}[\u{1F600}-\u{1F64F}]", braced, Some(r"\u0041[😀-🙏]")),
        (r"\\u{2}", Features::empty(), Some(r"\\u{2}")),
        (r"^[\p{L}]+$", Features::UNICODE_PROPERTY, None),
        (r"(a)\1", Features::BACKTRACKING, None),
        (r"a++", Features::BACKTRACKING, None),
        (r"a\e", Features::FOREIGN, None),
        (r"[z-a]", Features::MALFORMED, None),
        (r"*a(", Features::MALFORMED, None),
    ] {
        let analysis = Reading::of(pattern);
        assert_eq!((analysis.features, analysis.portable().as_deref()), (features, portable), "{pattern}");
    }
}

#[test]
fn a_prefix_and_a_suffix_may_overlap() {
    assert_eq!(both("bc$", "^ab").as_deref(), Some(r"^(?:ab[\s\S]*bc|abc)$"));
    assert_eq!(both(r"^a\..*", ".*z$").as_deref(), Some(r"^a\.[\s\S]*z$"));
    assert_eq!(both("^a|b", "c$"), None);
    assert_eq!(both(r"^a\.*", "c$"), None);
}

#[test]
fn patterns_have_their_ecma_meaning() {
    check_runs(&[
        (r"^[^\uD800-\uDFFF]$", "😀", "ab"),
        (r"^[ -\uDBFF]$", "é", "\u{E000}"),
        (r"^\uD83D\uDE00+$", "😀😀", "😁"),
        (r"^[\uD83D\uDE00-\uD83D\uDE4F]$", "😁", "a"),
        (r"^\<b\>$", "<b>", "b"),
        (r"^(?!x)\d\:$", "1:", "٣:"),
        (r"a\b", "aé", "ab"),
        (r"^\s$", "\u{FEFF}", "\u{85}"),
        ("^.$", "\u{85}", "\r"),
        ("^a$", "a", "a\n"),
        ("^[a&&b~~]$", "&", "c"),
        ("^[+--]$", ",", "a"),
        ("^[[:alpha:]]$", ":]", "b"),
        (r"^\0\cJ\101[\b]$", "\0\nA\x08", "0cJ101b"),
        (r"^[\d-a-z]$", "-", "b"),
        ("^(?:[]|[^])$", "\n", ""),
        ("^{a}$", "{a}", "a"),
        (r"^(?:(a)|b)\1\_$", "b_", "a_"),
        (r"^\1(a\1)$", "a", "aa"),
        (r"^\2(a)$", "\x02a", "a"),
        (r"^[^\p{Cs}\p{Lu}]$", "a", "É"),
        ("^(?:)*(?=a)?b$", "b", "a"),
        ("(?m:^b$)", "a\rb", "ab"),
    ]);
}

#[test]
fn pythons_spellings_have_pythons_meaning() {
    check_runs(&[
        (r"\Aa\Z", "a", "ab"),
        (r"^\d{,2}$", "12", "123"),
        (r"^(?P<n>a)(?P=n)\Z", "aa", "a"),
        (r"(?i)^é(?!x)\d", "É1", "É٣"),
        ("(?s)^.$", "\n", "ab"),
        ("(?m)^b$", "a\nb\nc", "a\rb"),
        ("(?x) ^a b # letters\n [ ]$", "ab ", "a b "),
        ("^a(?#twice){2}$", "aa", "a"),
        ("^[^]a]$", "b", "]"),
        (r"^\U0001F600[\a-\r]$", "😀\n", "😀a"),
        ("^(?>a|ab)c", "ac", "abc"),
        (r"^a*+(.)\1", "abb", "aaa"),
    ]);
}

#[test]
fn large_counts_run() {
    let (long, longer) = ("é".repeat(50_000), "é".repeat(50_001));
    check_runs(&[
        ("^.{1,50000}$", &long, &longer),
        ("^(?:[^,]{1,1000},){1,1000}$", "a,b,", "a,b"),
        (r"^\p{L}{1,5000}\d$", "é1", "é"),
        ("^a{0,99999999999}b$", "aab", "aa"),
    ]);
    let validator = validator("^x.{1,50000}$");
    assert!(validator.is_valid(&json!(format!("x{long}"))) && !validator.is_valid(&json!(format!("x{longer}"))));
}

#[test]
fn matching_gives_up_in_time() {
    assert_eq!(matches(r"^(?:a|a\B)+b", &"a".repeat(200)), None);
    assert_eq!(matches(r"(?:(?:\b){999999999}){999999999}", "a"), None);
}

#[test]
fn what_cannot_be_run_has_an_obstacle() {
    let nested = |depth| format!("(?=a){}a{}", "(".repeat(depth), ")".repeat(depth));
    for pattern in [
        "(a)?(?(1)b|c)",
        r"^(?:(a)|b)*\1$",
        r"(?<=\1(a))b",
        r"(?<=\ba+)b",
        r"\p{Nothing}",
        &nested(64),
        &nested(100_000),
    ] {
        assert!(Reading::of(pattern).obstacle().is_some() && matches(pattern, "a").is_none(), "{pattern:.40}");
    }
    assert!(jsonschema::validator_for(&json!({ "pattern": for_engine(&nested(100_000)) })).is_err());
    check_runs(&[(&nested(40), "a", "b")]);
}

#[test]
fn flags_are_written_into_the_pattern() {
    use Origin::*;
    for (source, flags, origin, expected) in [
        (r"^[a-z-]{3}x\d$", "i", JavaScript, Some(r"^[a-z\-A-Z]{3}[xX]\d$")),
        (r"^[a-zA-Z]\w$", "gims", JavaScript, Some(r"(?:^|[\n\r\u2028\u2029])[a-zA-Z]\w(?:[\n\r\u2028\u2029]|$)")),
        ("k[.].", "isu", JavaScript, Some(r"[kK\u212A][.][\s\S]")),
        (r"(a)\1", "i", JavaScript, Some(r"(?i:(a)\1)")),
        (r"\c[\c]", "i", JavaScript, Some(r"\\[cC][\\cC]")),
        ("a|b", "y", JavaScript, Some("^(?:a|b)")),
        (r"[\w--\d]", "v", JavaScript, None),
        ("^a # letter\n [ #]", "mx", Python, Some(r"(?:^|\n)a[ #]")),
    ] {
        assert_eq!(with_flags(source, flags, origin).as_deref(), expected, "{source}");
    }
}

const ATOMS: &str = r"a a a b b A k é 😀 - & < 1 _ . \d \D \w \W \s \S \n \r \x61 \u0062 \u{1F600} \uD83D\uDE00 \cJ \. \1 \2
    \k<n> \p{Lu} [ab] [^a] [a-] [\w\-] [^\W\d] [\S\n] [a&&b] [~~] [+--] [[a] [\b] [^\uD800-\uDFFF] [a-\uDBFF] [^]";
/// What only browsers take.
const LEGACY_ATOMS: &str = r"\< \> \- \_ \é \e \0 \01 \141 \8 \c \x { } [\w-a] [\d-a-z] [\d--a] [\c1] [\B] [[:alpha:]]";
const LETTERS: [char; 20] =
    ['a', 'a', 'a', 'b', 'b', 'A', 'K', 'é', 'É', '-', '&', '<', '1', '٣', '_', ' ', '\n', '\r', '\u{2028}', '😀'];

fn generate(random: &mut fastrand::Rng, atoms: &[&str], depth: usize) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..4) {
        match random.u8(..10) {
            0 | 1 => {
                text += random.choice(["^", "$", r"\b", r"\B", "|"]).unwrap();
                continue;
            }
            2..=4 if depth > 0 => {
                let opening = random.choice(["(", "(", "(?:", "(?<n>", "(?=", "(?!", "(?<=", "(?<!"]).unwrap();
                text += &format!("{opening}{})", generate(random, atoms, depth - 1));
            }
            _ => text += random.choice(atoms).unwrap(),
        }
        text += random.choice(["", "", "", "", "", "*", "+", "?", "*?", "{2}", "{0,2}", "{1,}"]).unwrap();
    }
    text
}

/// Gives `check` each generated pattern that regress takes under `flags`, with texts and regress's verdicts on them.
fn for_generated(flags: &str, count: usize, mut check: impl FnMut(&str, &[(String, bool)])) {
    let is_unicode = flags.contains('u');
    // Without `u`, these mean something else or count UTF-16 units.
    let needs_unicode = |atom: &&str| [r"\u{", r"\uD", r"\p", "😀"].iter().any(|part| atom.contains(part));
    let mut atoms: Vec<&str> = ATOMS.split_whitespace().filter(|atom| is_unicode || !needs_unicode(atom)).collect();
    atoms.extend(LEGACY_ATOMS.split_whitespace().filter(|_| !is_unicode));
    let letters = &LETTERS[..LETTERS.len() - usize::from(!is_unicode)];
    let mut random = fastrand::Rng::with_seed(7);
    let mut checked = 0;
    while checked < count {
        let pattern = generate(&mut random, &atoms, 2);
        let Ok(oracle) = regress::Regex::with_flags(&pattern, flags) else { continue };
        assert_eq!(syntax_error(&pattern), None, "{pattern}");
        let is_pythons_class = pattern.contains("[^]") && pattern.matches(']').count() > pattern.matches('[').count();
        if is_pythons_class || Reading::of(&pattern).obstacle().is_some() {
            continue;
        }
        let mut case = |_| {
            let text: String = (0..random.usize(..5)).map(|_| random.choice(letters).unwrap()).collect();
            let verdict = oracle.find(&text).is_some();
            (text, verdict)
        };
        check(&pattern, &(0..40).map(&mut case).collect::<Vec<_>>());
        checked += 1;
    }
}

#[test]
fn generated_patterns_match_as_ecma_262_says() {
    for flags in ["u", ""] {
        for_generated(flags, 600, |pattern, cases| {
            let validator = validator(pattern);
            for (text, verdict) in cases {
                let found = (matches(pattern, text), validator.is_valid(&json!(text)));
                assert_eq!(found, (Some(*verdict), *verdict), "{pattern} on {text:?}");
            }
        });
    }
}

#[test]
fn generated_patterns_keep_their_values_when_made_portable() {
    for flags in ["u", ""] {
        for_generated(flags, 600, |pattern, cases| {
            let analysis = Reading::of(pattern);
            let Some(portable) = analysis.portable() else { return };
            assert_eq!(Reading::of(&portable).features, Features::empty(), "{pattern} as {portable}");
            let oracle = regress::Regex::with_flags(&portable, flags).unwrap();
            for (text, verdict) in cases.iter().filter(|(_, verdict)| *verdict || analysis.is_exactly_portable()) {
                assert_eq!(oracle.find(text).is_some(), *verdict, "{pattern} as {portable} on {text:?}");
            }
        });
    }
}

#[test]
fn generated_patterns_keep_the_meaning_of_their_flags() {
    for flags in ["i", "iu", "ms", "imsu"] {
        for_generated(flags, 200, |pattern, cases| {
            let written = with_flags(pattern, flags, Origin::JavaScript).unwrap();
            // Here regress departs from ECMA-262 and from browsers, for which `[^\W]` takes `K`.
            if flags.contains('i') && flags.contains('u') && pattern.contains(r"[^\W") {
                return;
            }
            // `m` turns an anchor into lookaround, which a lookbehind cannot always hold.
            if pattern.contains("(?<") && Reading::of(&written).obstacle().is_some() {
                return;
            }
            for (text, verdict) in cases {
                assert_eq!(matches(&written, text), Some(*verdict), "/{pattern}/{flags} as {written} on {text:?}");
            }
        });
    }
}
