//! Versions, and the ranges that manifests write.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32, pub u32);

/// From `least` up to, and not with, `limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub least: Version,
    pub limit: Version,
}

impl Version {
    const FIRST: Self = Self(0, 0, 0);
    const BEYOND_ALL: Self = Self(u32::MAX, 0, 1);

    /// With the number of parts that are written: two for `2.1` and for `2.1.*`.
    fn parse(text: &str) -> Option<(Self, usize)> {
        let leading_number =
            |part: &str| part[..part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len())].parse::<u16>().ok();
        let parts: Vec<u32> =
            text.trim_start_matches('v').split('.').take(3).map_while(leading_number).map(u32::from).collect();
        let part = |index: usize| parts.get(index).copied().unwrap_or(0);
        (!parts.is_empty()).then(|| (Self(part(0), part(1), part(2)), parts.len()))
    }

    /// The first version that differs in one of the first `parts`.
    fn next(self, parts: usize) -> Self {
        match parts {
            0 | 1 => Self(self.0 + 1, 0, 0),
            2 => Self(self.0, self.1 + 1, 0),
            _ => Self(self.0, self.1, self.2 + 1),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

impl Versions {
    pub const NEWEST: Self = Self { least: Version(u32::MAX, 0, 0), limit: Version::BEYOND_ALL };
    const ALL: Self = Self { least: Version::FIRST, limit: Version::BEYOND_ALL };

    pub fn only(version: Version) -> Self {
        Self { least: version, limit: version.next(3) }
    }

    pub fn is_one(self) -> bool {
        self == Self::only(self.least)
    }

    pub(super) fn exactly(text: &str) -> Option<Self> {
        Version::parse(text).map(|(version, _)| Self::only(version))
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.least < other.limit && other.least < self.limit
    }

    pub(super) fn spanning(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), limit: self.limit.max(other.limit) }
    }

    /// A range as npm, pip or Poetry writes it. `None` if it names no version, as `latest` and `workspace:*` do.
    pub(super) fn parse(text: &str) -> Option<Self> {
        text.split("||").filter_map(Self::all_of).reduce(Self::spanning)
    }

    fn all_of(text: &str) -> Option<Self> {
        let (mut range, mut operator) = (None, "");
        for clause in text.split([',', ' ', '(', ')']).filter(|clause| !clause.is_empty()) {
            let (signs, number) =
                clause.split_at(clause.find(|c: char| !"<>=!~^-".contains(c)).unwrap_or(clause.len()));
            operator = if signs.is_empty() { operator } else { signs };
            let Some((version, parts)) = Version::parse(number) else { continue };
            let so_far: Self = range.unwrap_or(Self::ALL);
            let (least, limit) = match std::mem::take(&mut operator) {
                "!=" => continue,
                ">=" | ">" => (version, Version::BEYOND_ALL),
                "<" => (Version::FIRST, version),
                "<=" => (Version::FIRST, version.next(3)),
                "-" => return Some(Self { limit: version.next(parts), ..so_far }),
                "^" => (version, version.next(if version.0 == 0 { parts.min(2) } else { 1 })),
                "~" => (version, version.next(parts.min(2))),
                "~=" => (version, version.next(parts - 1)),
                _ => (version, version.next(parts)),
            };
            range = Some(Self { least: so_far.least.max(least), limit: so_far.limit.min(limit) });
        }
        range
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_ranges_of_npm_pip_and_poetry() {
        let cases = [
            ("^4.1.12", "4.1.12", "5.0.0"),
            ("^0.3.9", "0.3.9", "0.4.0"),
            ("~6.7", "6.7.0", "6.8.0"),
            ("~=2.12", "2.12.0", "3.0.0"),
            ("~=2.12.1", "2.12.1", "2.13.0"),
            ("==2.12.*", "2.12.0", "2.13.0"),
            ("== 2.54.0", "2.54.0", "2.54.1"),
            (">= 1.8.11, <2, !=1.9", "1.8.11", "2.0.0"),
            ("^3.25.76 || ^4.1.8", "3.25.76", "5.0.0"),
            ("5.x", "5.0.0", "6.0.0"),
            ("6.0.0-beta.3", "6.0.0", "6.0.1"),
            ("1.2 - 1.4", "1.2.0", "1.5.0"),
        ];
        for (written, least, limit) in cases {
            let range = Versions::parse(written).unwrap();
            assert_eq!((range.least.to_string(), range.limit.to_string()), (least.into(), limit.into()), "{written}");
        }
        assert_eq!(["latest", "workspace:*", "*", ""].map(Versions::parse), [None; 4]);
    }
}
