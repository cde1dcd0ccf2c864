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

/// What [`prose`], [`json_block`] and bold text come to for a client that shows no Markdown.
pub fn plain(markdown: &str) -> String {
    let (mut lines, mut is_in_block) = (Vec::new(), false);
    for line in markdown.lines() {
        match line.starts_with("```") {
            true => is_in_block = !is_in_block,
            false if is_in_block => lines.push(line.to_owned()),
            false => lines.push(plain_line(line)),
        }
    }
    lines.join("\n")
}

fn plain_line(line: &str) -> String {
    let (mut text, mut characters, mut is_code) = (String::new(), line.chars(), false);
    while let Some(character) = characters.next() {
        is_code ^= character == '`';
        match character {
            '\\' if !is_code => text.extend(characters.next()),
            '*' | '\u{200b}' if !is_code => {}
            _ => text.push(character),
        }
    }
    text
}

/// VS Code turns `[text](target)` into a link even in a plain notification.
pub fn without_links(text: &str) -> String {
    printable(text).replace("](", "] (")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_has_the_users_own_characters_and_no_markup() {
        let markdown = format!("**Bold.** {}\n\n{}", prose(r"`a*\b` <c*>"), json_block(r#""*\\""#));
        assert_eq!(plain(&markdown), "Bold. `a*\\b` <c*>\n\n\"*\\\\\"");
    }

    #[test]
    fn a_backtick_in_a_name_opens_no_markup() {
        assert_eq!(prose("`a`[x](y)<b>`` is odd"), r"`a`\[x\](y)\<b\> is odd");
        assert_eq!(json_block("\"```\""), "````json\n\"```\"\n````");
    }
}
