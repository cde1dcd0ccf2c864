//! A provider's table, and the questions that rules and rewrites ask of it.

use strum::EnumCount;

use super::reply::{self, ReadReply};
use super::{Construct, Evidence, Purpose, Row, Severity, Support, Wording, universal};
use crate::schema::Size;
use crate::schema::vocabulary::{CONSTRAINTS, GUIDANCE};
use crate::syntax::{Keyword, Keywords};

/// What one family of models accepts.
#[derive(Debug)]
pub struct Profile {
    /// As `--profile` takes it.
    pub name: &'static str,
    /// How messages name the mode in which schemas are enforced.
    pub mode: &'static str,
    /// How they name what refuses a keyword or a format, which can differ between a provider's models.
    pub refuser: &'static str,
    /// The formats that it knows, where [`Construct::UnknownFormat`] has a row.
    pub formats: &'static [&'static str],
    /// The keywords that are known to pass. A conversion drops any other that the rewrites leave.
    pub sent: Keywords,
    /// The worst that any row holds for the format of an answer that is not strict.
    pub worst_in_lax_formats: Support,
    /// Finds what the model wrote in a reply of the API.
    pub read_reply: ReadReply,
    /// Only [`Self::new`] makes these, from the rows.
    pub table: Table,
}

#[derive(Debug)]
pub struct Table {
    sections: &'static [&'static [Row]],
    by_construct: [Option<&'static Row>; Construct::COUNT],
    /// Without strict mode, and with it.
    objected_keywords: [Keywords; 2],
    refused_keywords: [Keywords; 2],
}

impl Profile {
    /// A provider that takes all of JSON Schema but for these rows. A later row overrides an earlier one, and any
    /// overrides those that hold for every provider.
    pub const fn new(name: &'static str, sections: &'static [&'static [Row]]) -> Self {
        let none = [Keywords::NONE; 2];
        let mut table =
            Table { sections, by_construct: [None; Construct::COUNT], objected_keywords: none, refused_keywords: none };
        table.add(universal::ROWS);
        let mut index = 0;
        while index < sections.len() {
            table.add(sections[index]);
            index += 1;
        }
        Self {
            name,
            mode: "the provider",
            refuser: "the provider",
            formats: &[],
            sent: CONSTRAINTS.union(GUIDANCE),
            worst_in_lax_formats: Support::Refused,
            read_reply: reply::unknown,
            table,
        }
    }

    /// What the rows of these constructs rest on, each once.
    pub fn evidence(&self, constructs: &[Construct]) -> Vec<&'static Evidence> {
        let mut all = Vec::new();
        for &construct in constructs {
            let rows: Vec<&Row> = match construct {
                Construct::Keyword => self.table.keyword_rows().collect(),
                _ => Vec::from_iter(self.table.by_construct[construct as usize]),
            };
            for evidence in rows.into_iter().flat_map(|row| row.evidence) {
                all.extend((!all.contains(&evidence)).then_some(evidence));
            }
        }
        all
    }
}

impl Table {
    const fn add(&mut self, mut rows: &'static [Row]) {
        while let [row, rest @ ..] = rows {
            self.by_construct[row.construct as usize] = Some(row);
            self.add_keywords(row, false);
            self.add_keywords(row, true);
            rows = rest;
        }
    }

    const fn add_keywords(&mut self, row: &Row, is_strict: bool) {
        let (mode, support) = (is_strict as usize, row.support(is_strict));
        let objected = if matches!(support, Support::Enforced) { Keywords::NONE } else { row.keywords };
        let refused = if matches!(support, Support::Refused) { row.keywords } else { Keywords::NONE };
        self.objected_keywords[mode] = self.objected_keywords[mode].except(row.keywords).union(objected);
        self.refused_keywords[mode] = self.refused_keywords[mode].except(row.keywords).union(refused);
    }

    fn keyword_rows(&self) -> impl DoubleEndedIterator<Item = &'static Row> + use<> {
        self.sections.iter().copied().flatten().filter(|row| row.construct == Construct::Keyword)
    }
}

/// What one schema is held to.
#[derive(Clone, Copy)]
pub struct Standard {
    pub profile: &'static Profile,
    pub purpose: Purpose,
    pub is_strict: bool,
}

/// A row that holds for a finding.
#[derive(Clone, Copy)]
pub struct Objection {
    pub profile: &'static Profile,
    pub row: &'static Row,
    pub support: Support,
    pub severity: Severity,
}

impl Standard {
    pub fn objection(self, construct: Construct) -> Option<Objection> {
        self.objection_by(self.profile.table.by_construct[construct as usize]?)
    }

    pub fn objection_to_keyword(self, keyword: Keyword) -> Option<Objection> {
        self.objection_by(self.profile.table.keyword_rows().rfind(|row| row.keywords.has(keyword))?)
    }

    fn objection_by(self, row: &'static Row) -> Option<Objection> {
        let support = row.support(self.is_strict);
        let is_lax_format = !self.is_strict && self.purpose == Purpose::Answer;
        let severity = match if is_lax_format { support.min(self.profile.worst_in_lax_formats) } else { support } {
            Support::Enforced => return None,
            Support::Ignored | Support::Doubtful => Severity::Warning,
            Support::Refused => Severity::Error,
        };
        Some(Objection { profile: self.profile, row, support, severity })
    }

    pub fn objects_to(self, construct: Construct) -> bool {
        match construct {
            Construct::Keyword => self.objected_keywords() != Keywords::NONE,
            _ => self.objection(construct).is_some(),
        }
    }

    pub fn objected_keywords(self) -> Keywords {
        self.profile.table.objected_keywords[usize::from(self.is_strict)]
    }

    pub fn refused_keywords(self) -> Keywords {
        self.profile.table.refused_keywords[usize::from(self.is_strict)]
    }

    /// `None` where the table has no such budget. Limits hold only in strict mode, unless their row says otherwise.
    pub fn limit(self, budget: Construct) -> Option<usize> {
        let row = self.profile.table.by_construct[budget as usize]?;
        (self.is_strict || row.lax != Support::Enforced).then_some(row.limit)
    }

    /// The most that a whole schema may have.
    pub fn largest_size(self) -> Size {
        let limit = |budget| self.limit(budget).unwrap_or(usize::MAX);
        Size {
            properties: limit(Construct::Properties).min(limit(Construct::TotalProperties)),
            enum_values: limit(Construct::EnumValues),
            characters: limit(Construct::Characters),
        }
    }
}

impl Objection {
    /// The API's error, where the refusal is certain.
    pub fn wording(self) -> Option<Wording> {
        self.row.wording.filter(|_| self.severity == Severity::Error)
    }
}
