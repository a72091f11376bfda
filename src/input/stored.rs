//! Finds the packed review in a report or a share link. `stored/` unpacks it.

/// The id of the element that holds it in a report.
pub const REVIEW_ID: &str = "whyplan-review";
/// Its key in the fragment of a link.
pub const FRAGMENT_KEY: &str = "review";

pub struct Packed {
    pub path: String,
    /// The version, a dot and the data. A link's may run on into the words of the next line.
    pub text: String,
}

/// Empty if the report is cut off at its start, which unpacking then says.
pub fn in_report(text: &str) -> Option<String> {
    let page = text.trim_start().strip_prefix('<')?;
    let (_, element) = page.split_once(&format!("id=\"{REVIEW_ID}\""))?;
    Some(packed_start(element.split_once('>').map_or("", |(_, content)| content)))
}

/// The first link in a text, also its fragment alone, or encoded by a mail filter's redirection.
pub fn in_link(text: &str) -> Option<String> {
    let after_key = text.match_indices(FRAGMENT_KEY).filter_map(|(at, key)| {
        let rest = &text[at + key.len()..];
        rest.strip_prefix('=').or(rest.strip_prefix("%3D")).or(rest.strip_prefix("%3d"))
    });
    after_key.chain([text.trim_start()]).find(|rest| starts_as_packed(rest)).map(packed_start)
}

/// zlib's header makes the data start with `e`.
fn starts_as_packed(text: &str) -> bool {
    let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    rest.len() < text.len() && rest.starts_with(".e")
}

/// Mail and terminals wrap a link and quote its lines, and Markdown escapes its underscores.
fn packed_start(text: &str) -> String {
    let (version, data) = text.trim_start().split_once('.').unwrap_or_default();
    let lines = data.lines().map(|line| line.trim_start_matches([' ', '\t', '>']).trim_end());
    let characters = lines.take_while(|line| !line.is_empty()).flat_map(str::chars);
    let digits = characters
        .filter(|character| *character != '\\')
        .take_while(|character| character.is_ascii_alphanumeric() || "-_".contains(*character));
    version.chars().chain(['.']).chain(digits).collect()
}
