//! Findings in words, for a schema that is written as JSON. A message is a problem, a colon, and advice.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::kind::{ExternalTarget, Impossibility, Literal, PatternRemedy, Siblings};
use super::{Finding, Kind};
use crate::limits::MOST_LINES_LISTED;
use crate::provider::{Construct, Objection, Support};
use crate::syntax::{Quoted, printable, shorten};

impl Finding {
    pub fn message(&self) -> String {
        let mut message = String::new();
        self.append_message(&mut message);
        message
    }

    pub fn append_message(&self, text: &mut String) {
        self.write_message(text).expect("a string accepts any write");
    }

    fn write_message(&self, out: &mut String) -> fmt::Result {
        self.write_sentence(out)?;
        if let lines @ [_, _, ..] = &*self.repeated_on {
            let listed: Vec<String> = lines.iter().take(MOST_LINES_LISTED).map(usize::to_string).collect();
            let more = if lines.len() > MOST_LINES_LISTED { ", …" } else { "" };
            write!(out, " (on {} lines: {}{more})", lines.len(), listed.join(", "))?;
        }
        Ok(())
    }

    fn write_sentence(&self, out: &mut String) -> fmt::Result {
        macro_rules! say {
            ($($problem:expr),+ $(=> $($advice:expr),+)?) => {{
                write!(out, $($problem),+)?;
                match self.advice {
                    Some(advice) => write!(out, ": {advice}"),
                    None => Ok(())$(.and(out.write_str(": ")).and(write!(out, $($advice),+)))?,
                }
            }};
        }
        // The same out of plain texts, for the few kinds that make up nine findings in ten. Formatting is far slower.
        macro_rules! join {
            ($name:expr, $($problem:expr),+ => $($advice:expr),+) => {{
                $name.write_to(out)?;
                $(out.push_str($problem);)+
                out.push_str(": ");
                match self.advice {
                    Some(advice) => out.push_str(advice),
                    None => { $(out.push_str($advice);)+ }
                }
                Ok(())
            }};
        }
        let subject = &self.subject;
        let (mode, refuser) = self.objection.map_or(("", ""), |it| (it.profile.mode, it.profile.refuser));
        let limit = self.objection.map_or(0, |objection| objection.row.limit);
        let support = self.objection.map_or(Support::Refused, |objection| objection.support);
        // The verb, in the words that this kind has for a doubt.
        let refuses_or = |doubt| match support {
            Support::Refused => "refuses",
            Support::Doubtful => doubt,
            Support::Ignored | Support::Enforced => "ignores",
        };
        let refuses = refuses_or("may refuse");
        let pattern = |is_key: bool| if is_key { "a key pattern" } else { "the pattern" };

        match &self.kind {
            Kind::NotASchema { value } => say!("the schema is {}, but it must be an object", Quoted(value)),
            Kind::MalformedValue { keyword, value, expected, likely_type } => {
                let (name, value) = (keyword.name(), shorten(value, 40));
                let problem = format_args!("`{name}` of {subject} holds {}, but needs {expected}", Quoted(&value));
                match likely_type {
                    Some(likely) => say!("{problem}" => "did you mean `{}`?", likely.to_node()),
                    None => say!("{problem}"),
                }
            }
            Kind::RepeatedName { keyword, name } => {
                say!("`{}` of {subject} lists {} twice", keyword.name(), Quoted(name) => "remove one")
            }
            Kind::MalformedPattern { error } => say!("the pattern of {subject} does not compile: {error}"),
            Kind::MisspeltKeyword { written, meant } => {
                say!("{} in {subject} is no keyword and is ignored", Quoted(written) => "did you mean `{}`?", meant.name())
            }
            Kind::MisspeltDraft { meant } => say!("`$schema` of {subject} names no draft" => "did you mean `{meant}`?"),
            Kind::BooleanBound { keyword } => {
                say!("`{}` of {subject} is a draft 4 flag, but the API needs the bound itself there", keyword.name())
            }
            Kind::OpenApiNullable => {
                say!("{subject} has `nullable: true`, which the API may ignore" => r#"add "null" to its type"#)
            }
            Kind::InapplicableKeyword { keyword, types } => {
                let reason = match types {
                    Some(types) => format!("its type is {}", types.to_words()),
                    None => "`$schema` names a draft that lacks it".to_owned(),
                };
                say!("`{}` has no effect on {subject}, because {reason}", keyword.name() => "remove it")
            }
            Kind::UnsupportedKeyword { keyword } => say!(
                "{subject} has `{}`, which {refuser} {refuses}", keyword.name()
                => "remove it and check it after decoding"
            ),

            Kind::RefElsewhere { reference } => say!(
                "{subject} refers to {}, but the API follows only `#/$defs/Name`", Quoted(reference)
                => "move the target there"
            ),
            Kind::EscapedRef { reference } => say!(
                "{subject} refers to {}, a spelling that the API may not resolve", Quoted(reference)
                => "use a plain name"
            ),
            Kind::ExternalRef { reference, target } => {
                let advice = match target {
                    ExternalTarget::Read => "copy the target into this schema's definitions",
                    ExternalTarget::Remote => "nothing is fetched, so copy the target into this schema's definitions",
                    ExternalTarget::Unreadable(reason) => reason,
                };
                say!("{subject} refers to another document, {}, which the API {refuses}", Quoted(reference) => "{advice}")
            }
            Kind::DanglingRef { reference, likely } => {
                let advice = guess_or(likely.as_deref(), "define it, or correct the reference");
                say!("{subject} refers to {}, where there is no schema", Quoted(reference) => "{advice}")
            }
            Kind::AmbiguousRef { reference, reason } => {
                say!("{subject} refers to {}, which cannot become a plain reference: {reason}", Quoted(reference))
            }
            Kind::RefCycle => {
                say!("{subject} refers back to itself through references alone" => "give one of them a type")
            }
            Kind::RefSiblings { keys, siblings } => {
                let mut listed = String::with_capacity(64);
                for key in keys {
                    listed.push_str(if listed.is_empty() { "" } else { ", " });
                    Quoted(key).write_to(&mut listed)?;
                }
                let advice = match siblings {
                    Siblings::Constraints => "merge them with the target",
                    Siblings::IgnoredConstraints => "drop the constraints, which this draft ignores there",
                    Siblings::Annotations => "put the reference in a one-branch `anyOf`",
                };
                join!(subject, " has ", &listed, " beside `$ref`, which ", mode, " ", refuses => advice)
            }

            Kind::ContradictoryParts { is_in_branch, reason } => {
                let branch = if *is_in_branch { "a branch of " } else { "" };
                say!("{branch}{subject} cannot be satisfied, because {reason}")
            }
            Kind::AllOf { forbid_each_other: true, .. } => say!(
                "{subject} has an `allOf` whose closed members forbid each other's properties, and the API {refuses} \
                 `allOf`"
                => "write one closed object with the properties of all"
            ),
            Kind::AllOf { has_structure: true, .. } => say!(
                "{subject} has an `allOf` that holds structure, and the API {refuses} `allOf`"
                => "merge its members into one schema"
            ),
            Kind::AllOf { has_structure: false, .. } => say!(
                "{subject} has an `allOf` that holds only constraints, and the API {refuses} `allOf`"
                => "write them side by side"
            ),
            Kind::OneOf => say!("{subject} has `oneOf`, which {mode} {refuses}" => "use `anyOf`"),
            Kind::UnionSiblings => say!(
                "{subject} is described partly beside `anyOf` and partly in its branches"
                => "make each branch complete by itself"
            ),
            Kind::UnionTypeConflict { types } => say!(
                "{subject} is of type {}, which rules out a branch of its `anyOf`", types.to_words()
                => "remove one of the two"
            ),

            Kind::RootRef => say!("the root is a reference, but the API needs an object there" => "inline its target"),
            Kind::RootUnion { keyword, only_adds_conditions } => {
                let advice = match only_adds_conditions {
                    true => "remove it and check it after decoding",
                    false => "make the union a property of a root object",
                };
                say!("the root has `{}`, which the API {refuses} there", keyword.name() => "{advice}")
            }
            Kind::RootKeyword { keyword } => say!(
                "the root has `{}`, which the API {refuses} there", keyword.name()
                => "make it a property of a root object"
            ),
            Kind::RootTypeList => {
                say!("the root's type is a list, which the API {refuses}" => r#"write `"type": "object"`"#)
            }
            Kind::RootOfOtherType { types } => say!(
                "the root is of type {}, but the API needs an object", types.to_words()
                => "make it a property of one"
            ),
            Kind::UntypedRoot { describes_object: true } => {
                say!("the root has no type" => r#"add `"type": "object"`"#)
            }
            Kind::UntypedRoot { describes_object: false } => {
                say!("the root does not describe an object, which the API needs" => "give it `type` and `properties`")
            }

            Kind::BooleanSchema { allows_all } => {
                let advice = if *allows_all { "give it a type" } else { "remove it" };
                say!("the schema of {subject} is `{allows_all}`, but {mode} needs an object" => "{advice}")
            }
            Kind::EnumMismatch { value, keyword, .. } => say!(
                "{subject} lists {}, which its own `{}` rules out", Quoted(value), keyword.name()
                => "remove or correct one of them"
            ),
            Kind::Unsatisfiable(impossibility) => {
                let reason = match impossibility {
                    Impossibility::EmptyEnum => "its enum is empty".to_owned(),
                    Impossibility::UnlistedConstant => "its `const` is not in its enum".to_owned(),
                    Impossibility::NotAnything => "its `not` matches everything".to_owned(),
                    Impossibility::CrossedBounds(types) => format!("no {} fits between its bounds", types.to_words()),
                };
                say!("{subject} cannot be satisfied, because {reason}" => "correct it, or remove the schema")
            }
            Kind::MissingType { types, .. } if types.is_all() => {
                join!(subject, " allows any value, which ", mode, " cannot express" => "give it a `type`")
            }
            Kind::MissingType { types, .. } if types.is_empty() => {
                say!("{subject} has no `type` and allows no value" => "list at least one")
            }
            Kind::MissingType { types, .. } => {
                say!("{subject} has no `type`, which {mode} requires" => r#"add `"type": {}`"#, types.to_node())
            }
            Kind::MixedEnum => say!(
                "the enum of {subject} mixes types, which the API {refuses}"
                => "use an `anyOf` with one enum per type"
            ),
            Kind::UnwritableLiteral(literal) => {
                let what = match literal {
                    Literal::WithQuote => "a string with a double quote",
                    Literal::WithLineFeed => "a string with a line feed",
                    Literal::Array => "an array",
                    Literal::Object => "an object",
                };
                say!(
                    "{subject} lists {what}, which {mode} {}", refuses_or("probably refuses")
                    => "change it, or check the value after decoding"
                )
            }
            Kind::NullableEnum => {
                say!("the type of {subject} allows null, but its enum does not" => "add null to the enum")
            }
            Kind::UnsupportedFormat { format, is_on_string } => {
                let (verb, advice) = match is_on_string {
                    true => (refuses, "say it in `description` instead"),
                    false => (refuses_or("may refuse on anything but a string"), "remove it"),
                };
                say!("{subject} has the format {}, which {refuser} {verb}", Quoted(format) => "{advice}")
            }
            Kind::UnsupportedPattern { is_key, feature, remedy } => say!(
                "{} of {subject} uses {}, which the API {refuses}", pattern(*is_key), feature_name(*feature)
                => "{}", pattern_advice(remedy)
            ),
            Kind::UnrunnablePattern { is_key, obstacle } => say!(
                "{} of {subject} has {obstacle}, so the codec cannot check it reliably", pattern(*is_key)
                => "simplify it"
            ),
            Kind::HugeBound { keyword } => say!(
                "`{}` of {subject} is so large that the API {refuses} it", keyword.name()
                => "remove it and check it after decoding"
            ),

            Kind::Tuple => say!(
                "{subject} is a tuple, which the API {}", refuses_or("may not enforce")
                => "use an object with a property for each position"
            ),
            Kind::MissingItems => {
                say!("{subject} is an array without `items`, which the API {refuses}" => "say what its items are")
            }
            Kind::Map { declares_properties } => {
                let advice = match declares_properties {
                    true => "send the other keys as a list of pairs, or close the object",
                    false => "send it as a list of key/value pairs, or declare its properties",
                };
                join!(subject, " has free-form keys, which ", mode, " cannot express" => advice)
            }
            Kind::UndeclaredRequired { name, likely, is_forbidden } => {
                let consequence = if *is_forbidden { ", so no value can satisfy it" } else { "" };
                let advice = guess_or(likely.as_deref(), "declare it, or remove it from `required`");
                say!("{subject} requires {} but does not declare it{consequence}", Quoted(name) => "{advice}")
            }
            Kind::MissingProperties => say!(
                "{subject} is an object without `properties`, which the API {refuses}"
                => r#"add `"properties": {{}}`"#
            ),
            Kind::OpenObject => join!(
                subject, " allows undeclared keys, which ", mode, " ", refuses
                => r#"add `"additionalProperties": false`"#
            ),
            Kind::OddPropertyName { name } => {
                say!("the name {} holds a quote or a line feed, which the API {refuses}", Quoted(name) => "rename it")
            }
            Kind::OptionalProperty { name, needs_null } => {
                let and_null = if *needs_null { " and allow null" } else { "" };
                join!(Quoted(name), " is optional, which ", mode, " ", refuses => "add it to `required`", and_null)
            }

            Kind::ObjectsTooDeep { depth } => say!(
                "objects are nested {depth} deep from {subject} on, over the limit of {limit}"
                => "move it to a definition"
            ),
            Kind::ContainersTooDeep => say!(
                "{subject} is {} objects and arrays deep, and the limit of {limit} may count both", limit + 1
                => "move it to a definition"
            ),
            Kind::LongEnum { values, characters } => say!(
                "the {values} values of {subject} have {characters} characters, over the documented limit of {limit}"
                => "shorten them"
            ),
            Kind::OverBudget { budget, count } => {
                let what = match budget {
                    Construct::EnumValues => "enum values",
                    Construct::Characters => "characters in names and values",
                    _ => "properties",
                };
                say!(
                    "the schema has {count} {what}, over the limit of {limit}"
                    => "split it, or check part of it after decoding"
                )
            }

            Kind::Envelope(mistake) => match &mistake.advice {
                Some(advice) => say!("{}", mistake.problem => "{advice}"),
                None => say!("{}", mistake.problem),
            },
            Kind::Text(text) => say!("{text}"),
        }
    }

    /// Adds the API's own error, for people who search for it. Returns whether there is one.
    pub fn append_api_error(&self, text: &mut String) -> bool {
        if let Kind::Envelope(mistake) = &self.kind
            && let Some(error) = &mistake.api_error
        {
            text.push_str(&printable(error));
            return true;
        }
        let Some(wording) = self.objection.and_then(Objection::wording) else { return false };
        text.push_str(wording.before);
        if let Some(after) = wording.after {
            text.push_str(&printable(&self.api_argument()));
            text.push_str(after);
        }
        true
    }

    /// What [`Construct`] says that `{}` stands for.
    fn api_argument(&self) -> Cow<'_, str> {
        match &self.kind {
            Kind::OptionalProperty { name, .. } | Kind::UndeclaredRequired { name, .. } => name.as_str().into(),
            Kind::UnsupportedKeyword { keyword } => keyword.name().into(),
            Kind::UnsupportedFormat { format, .. } => format.as_str().into(),
            Kind::RefSiblings { keys, .. } => keys.first().map_or("", |key| key).into(),
            Kind::RootOfOtherType { types } => types.to_words().into(),
            Kind::ObjectsTooDeep { depth: count } | Kind::OverBudget { count, .. } => count.to_string().into(),
            _ => self.subject.name().unwrap_or_default().into(),
        }
    }
}

fn guess_or(likely: Option<&str>, advice: &'static str) -> Cow<'static, str> {
    likely.map_or(advice.into(), |likely| format!("did you mean {}?", Quoted(likely)).into())
}

fn feature_name(feature: Construct) -> &'static str {
    match feature {
        Construct::UnicodeProperty => r"`\p{…}`",
        Construct::BracedEscape => r"`\u{…}`",
        Construct::Lookaround => "lookaround",
        Construct::NamedGroup => "a named group",
        Construct::Backtracking => "a backreference, an atomic or conditional group or a possessive quantifier",
        _ => "syntax that Python lacks",
    }
}

fn pattern_advice(remedy: &PatternRemedy) -> Cow<'static, str> {
    match remedy {
        PatternRemedy::Respell => "respell it".into(),
        PatternRemedy::WriteAs(pattern) => format!("write it as `{}`", printable(pattern)).into(),
        PatternRemedy::DoWithout => "write it without that".into(),
        PatternRemedy::Widen => "send a wider pattern and check this one after decoding".into(),
        PatternRemedy::LeaveToCodec => "check it after decoding".into(),
        PatternRemedy::Simplify(obstacle) => {
            format!("simplify it, since with {obstacle} the codec cannot check it reliably either").into()
        }
    }
}
