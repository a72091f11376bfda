//! Everything that can be made of a review, and a search of it for pieces of a secret.

use base64::prelude::{BASE64_STANDARD, Engine};
use whyplan::render::outline::Limits;
use whyplan::render::{html, json, markdown, sarif, svg, terminal};
use whyplan::review::Review;
use whyplan::stored;

use crate::support::inflated;

/// How many letters and digits in a row count as a piece.
const PIECE: usize = 8;

struct AsShown;

impl sarif::Sources for AsShown {
    fn path(&self, shown: &str) -> String {
        shown.into()
    }

    fn call(&self, _root: &str, _name: &str) -> Option<(String, usize)> {
        None
    }
}

/// Every format, with reports and links unpacked too.
pub fn everything(review: &Review) -> String {
    let plan = &review.plans[0];
    let instances: Vec<_> = (0..plan.instances.len()).map(|id| (plan, id)).collect();
    let (report, link) = (html::report(review, None), stored::link("https://a.test/", review));
    [
        terminal::summary(review, Limits::NONE, None),
        terminal::explanations(&instances, None),
        json::document(review, None),
        markdown::comment(review, None),
        svg::render(plan),
        sarif::log(review, &AsShown),
        inflated(&report),
        inflated(&link.unwrap()),
        report,
    ]
    .join("\n")
}

/// A piece of `secret` that `text` has, in clear or in the base64 of its UTF-8 or UTF-16.
pub fn piece_in(text: &str, secret: &str) -> Option<String> {
    let runs = secret.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let forms = runs.flat_map(|run| run.windows(PIECE)).flat_map(|piece| {
        let wide: Vec<_> = piece.iter().flat_map(|byte| [*byte, 0]).collect();
        let encoded = [&piece[..6], &wide[..12], &wide[1..13]].map(|it| BASE64_STANDARD.encode(it));
        encoded.into_iter().chain([String::from_utf8_lossy(piece).into()])
    });
    forms.into_iter().find(|form| text.contains(form))
}
