//! A batch file has the same schema on thousands of lines, so each fault is told once, with its count.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::provider::{Contents, Profile};
use crate::rules::{Finding, Goal, checker};
use crate::syntax::pointer::{self, Step};
use crate::syntax::{Document, Keyword, Lines, Node, Notation, ParsedFile};

/// Every finding of every line, each with the index of the first that it repeats, or else its own.
pub fn unfolded(document: &Document, contents: &Contents<'_>, profile: &'static Profile) -> (Vec<Finding>, Vec<usize>) {
    let findings = checker::check_every_line(document, contents, profile, Goal::Choose);
    let firsts = firsts(&document.main, &findings);
    (findings, firsts)
}

/// Keeps the first of each fault. `findings` are in the order of the text.
pub fn fold(file: &ParsedFile, findings: &mut Vec<Finding>) {
    if file.notation != Notation::JsonLines {
        return;
    }
    let firsts = firsts(file, findings);
    let mut lines = Lines::new(&file.text);
    let mut lines_of: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (finding, &first) in findings.iter().zip(&firsts) {
        lines_of.entry(first).or_default().push(lines.locate(finding.at.start as usize).line);
    }
    let kept = std::mem::take(findings).into_iter().enumerate().filter_map(|(index, mut finding)| {
        let mut lines = lines_of.remove(&index)?;
        lines.dedup();
        finding.repeated_on = lines.into();
        Some(finding)
    });
    *findings = kept.collect();
}

fn firsts(file: &ParsedFile, findings: &[Finding]) -> Vec<usize> {
    let mut first_of = FxHashMap::default();
    let mut ignored_on = FxHashMap::default();
    let first = |(index, finding): (usize, &Finding)| {
        // A fault in a linked file is on no line of this one.
        if finding.at.start as usize > file.text.len() {
            return index;
        }
        let mut steps = pointer::descend(&file.root, finding.at);
        let Some(line) = steps.next().map(Step::node) else {
            return index;
        };
        // A suppression holds for its own line only, so what it may hide stays apart.
        if ignored_on.entry(line.span).or_insert_with(|| suppressible(file, line)).contains(finding.rule.code) {
            return index;
        }
        let mut place = String::new();
        for step in steps {
            match step {
                Step::Member(member) => pointer::push(&mut place, &member.key),
                // Lines may list the same tools in different orders.
                Step::Element(position, element) => {
                    match element.field("function").unwrap_or(element).text_field("name") {
                        Some(name) => pointer::push(&mut place, name),
                        None => pointer::push_index(&mut place, position),
                    }
                }
            }
        }
        // A line that does not parse has no places but its columns.
        let column = line.is_null().then(|| finding.at.start - line.span.start);
        *first_of.entry((finding.rule.code, finding.severity as u8, finding.message(), place, column)).or_insert(index)
    };
    findings.iter().enumerate().map(first).collect()
}

/// The words of a line's `$comment`s, among which are the rules that it suppresses.
fn suppressible<'s>(file: &ParsedFile, line: &'s Node) -> FxHashSet<&'s str> {
    let mut words = FxHashSet::default();
    let mut pending = Vec::from_iter(file.notes.keywords.has(Keyword::Comment).then_some(line));
    while let Some(node) = pending.pop() {
        let comment = node.text(Keyword::Comment).unwrap_or_default();
        words.extend(comment.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'));
        pending.extend(node.children());
    }
    words
}
