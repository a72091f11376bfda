//! Secrets between an opening and a closing line or tag: PEM private keys, and XML elements.

use memchr::memmem;

use super::extent::{MAX_ENCLOSED, as_name, is_name_byte, scan, trimmed};
use super::report::Report;
use crate::secret::context::{Context, is_pair_name, is_pair_value};

pub fn private_keys(text: &[u8], report: Report) {
    let mut covered = 0;
    for start in memmem::find_iter(text, "-----").map(|at| at + "-----".len()) {
        let labels = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "Static key V1-----"];
        if start >= covered && labels.iter().any(|label| text[..start].ends_with(label.as_bytes()))
        {
            let end = memmem::find(&text[start..], b"-----END").map_or(text.len(), |at| start + at);
            report(trimmed(text, start..end), Context::Named);
            // The closing line has the label too.
            covered =
                scan(text, end, |byte| matches!(byte, b'K' | b'V')) + "KEY BLOCK-----".len() + 1;
        }
    }
}

/// `<password>…</password>`, `<Password><Value>…`, and `<name>db.password</name><value>…`.
pub fn elements(text: &[u8], report: Report) {
    // What the previous element says about a `<value>` that follows it.
    let mut said = Context::Plain;
    let mut closings = memmem::find_iter(text, "</").peekable();
    for open in memchr::memchr_iter(b'<', text) {
        let name_end = scan(text, open + 1, |byte| !is_name_byte(byte));
        let name = as_name(&text[open + 1..name_end]);
        let tag_end = scan(text, name_end, |byte| matches!(byte, b'>' | b'<'));
        if name.is_empty() || text.get(tag_end) != Some(&b'>') {
            continue;
        }
        let own = Context::of_name(name);
        let context = if is_pair_value(name) { said } else { own };
        let content = trimmed(text, tag_end + 1..scan(text, tag_end, |byte| *byte == b'<'));
        said = if is_pair_name(name) { Context::of_name(as_name(&text[content])) } else { own };
        while closings.next_if(|&close| close < tag_end).is_some() {}
        if let Some(&close) =
            closings.peek().filter(|&&at| text[at + 2..].starts_with(name.as_bytes()))
            && close - tag_end < MAX_ENCLOSED
        {
            report(trimmed(text, tag_end + 1..close), context);
        }
    }
}
