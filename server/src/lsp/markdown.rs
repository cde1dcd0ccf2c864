//! Markdown in which users' text stays text.

use schema_lsp_core::syntax::printable;

/// One line of prose. What stands between backticks becomes code and all else is escaped, so no
/// backtick in a user's name can open a way for markup.
pub fn prose(text: &str) -> String {
    let mut markdown = String::new();
    for (index, part) in printable(text).split('`').enumerate() {
        if index % 2 == 1 && !part.trim().is_empty() {
            // Two code spans must not touch, or their backticks would pair up differently.
            let gap = if markdown.ends_with('`') { " " } else { "" };
            markdown.extend([gap, "`", part, "`"]);
            continue;
        }
        for character in part.replace("www.", "www\u{200b}.").replace("://", ":\u{200b}//").chars() {
            markdown.extend("\\*_[]<>&#|~$@".contains(character).then_some('\\'));
            markdown.push(character);
        }
    }
    markdown
}

pub fn json_block(json: &str) -> String {
    let longest_run = json.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}json\n{json}\n{fence}")
}

/// VS Code turns `[text](target)` into a link even in a plain notification.
pub fn without_links(text: &str) -> String {
    printable(text).replace("](", "] (")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtick_in_a_name_opens_no_markup() {
        assert_eq!(prose("`a`[x](y)<b>`` is odd"), r"`a`\[x\](y)\<b\> is odd");
        assert_eq!(json_block("\"```\""), "````json\n\"```\"\n````");
    }
}
