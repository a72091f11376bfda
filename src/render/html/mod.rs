//! A report: one HTML file with a review, its summary and the whole viewer.

mod summary;

pub(super) use summary::sentence;

use itertools::Itertools;

use super::escape::markup;
use super::outline;
use crate::review::Review;
use crate::stored::{self, REVIEW_ID};

/// Where in its review a report opens, as the keys of a URL's fragment.
pub const VIEWPOINT_ID: &str = "whyplan-place";

/// What shows until the viewer removes it.
pub const SUMMARY_ID: &str = "whyplan-summary";

/// Nothing may run, and nothing may be fetched or sent.
const POLICY_WITHOUT_VIEWER: &str = "<meta http-equiv=\"Content-Security-Policy\" content=\"\
    default-src 'none'; script-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; \
    connect-src 'none'; base-uri 'none'; form-action 'none'\">\n<link rel=\"icon\" href=\"data:,\">";

/// The elements that `page/index.html` marks as the viewer's.
pub struct Viewer<'a> {
    /// With the content security policy.
    pub head: &'a str,
    pub body: &'a str,
}

impl<'a> Viewer<'a> {
    pub fn in_page(page: &'a str) -> Option<Self> {
        let (_, head, _, body, _) = page.split("<!--viewer-->").collect_tuple()?;
        Some(Self { head, body })
    }
}

/// Without a viewer, the report is its summary alone.
pub fn report(review: &Review, viewer: Option<&Viewer>) -> String {
    report_at(review, viewer, "")
}

/// A report that opens at `viewpoint`.
pub fn report_at(review: &Review, viewer: Option<&Viewer>, viewpoint: &str) -> String {
    let title = format!("{} · whyplan", outline::headline(review));
    let mut data = data_element(REVIEW_ID, &stored::pack(review));
    if !viewpoint.is_empty() {
        data += &data_element(VIEWPOINT_ID, &viewpoint.replace('<', "%3C"));
    }
    document(&title, &summary::of(review), &data, viewer)
}

/// Where a file opens, if it is a report that says so.
pub fn viewpoint_in(file: &[u8]) -> Option<&str> {
    let page = std::str::from_utf8(file.strip_prefix(b"<!doctype html>")?).ok()?;
    let (_, rest) = page.split_once(&format!("id=\"{VIEWPOINT_ID}\">"))?;
    Some(rest.split_once('<')?.0)
}

fn document(title: &str, fallback: &str, data: &str, viewer: Option<&Viewer>) -> String {
    let (title, summary_style) = (markup(title), summary::STYLE);
    let Viewer { head, body } = viewer.unwrap_or(&Viewer { head: POLICY_WITHOUT_VIEWER, body: "" });
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>{summary_style}</style>
</head>
<body>
<main id="{SUMMARY_ID}" class="fallback">
{fallback}</main>
{data}{body}
</body>
</html>
"#
    )
}

/// `text` must have no `<`.
fn data_element(id: &str, text: &str) -> String {
    format!("<script type=\"text/plain\" id=\"{id}\">{text}</script>\n")
}
