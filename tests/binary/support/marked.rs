//! Programs in which each line that must get a finding ends with `# error RULE` or `// warning RULE`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Project;

/// Checks that the findings are those marked and no others. Returns the sites.
#[track_caller]
pub fn check_marked(files: &[(&str, &str)]) -> Vec<Value> {
    let mut marked = BTreeSet::new();
    for (name, text) in files {
        for (line, number) in text.lines().zip(1_u64..) {
            let remark = line.rsplit_once("# ").or(line.rsplit_once("// ")).map_or("", |(_, remark)| remark);
            if let Some((severity @ ("error" | "warning"), rules)) = remark.split_once(' ') {
                marked.extend(rules.split(' ').map(|rule| format!("{name}:{number} {severity} {rule}")));
            }
        }
    }
    let report = Project::new(files).run("--check --format json").json();
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "hint");
    let found = findings.map(|it| {
        format!("{}:{} {} {}", text(it, "file"), it["start"]["line"], text(it, "severity"), text(it, "rule"))
    });
    assert_eq!(found.collect::<BTreeSet<_>>(), marked, "{report:#}");
    report["schemas"].as_array().unwrap().clone()
}

/// Each site as `file:line`, with `?` after one that has an unread part.
pub fn places(sites: &[Value]) -> Vec<String> {
    let place = |site: &Value| {
        let doubt = if site["unread"].as_array().unwrap().is_empty() { "" } else { "?" };
        format!("{}:{}{doubt}", site["file"].as_str().unwrap(), site["start"]["line"])
    };
    sites.iter().map(place).collect()
}
