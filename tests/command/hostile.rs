//! The plan's text stays text. tests/action/markdown.test.mjs does the same for comments.

use crate::run::{command, finish, whyplan};

const PLAN: &str = "tests/command/fixtures/hostile.json";

fn assert_no_controls(text: &str) {
    let is_active = |it: char| (it.is_control() && !"\n\t".contains(it)) || it == '\u{202e}';
    assert_eq!(text.chars().find(|&it| is_active(it)), None, "{text}");
}

#[test]
fn no_output_holds_a_terminal_control() {
    let formats = ["text", "json", "markdown", "html", "svg"].map(|format| ["--format", format]);
    for option in formats.iter().chain([&["--explain", "box.follower"]]) {
        let output = whyplan(&[PLAN, option[0], option[1]]).success();
        assert!(output.contains("follower"));
        assert_no_controls(&output);
    }
}

#[test]
fn coloured_text_holds_no_codes_but_our_colours() {
    let text = whyplan(&[PLAN, "--color=always"]).success();
    assert!(text.contains(r"\u001b]0;title"));
    for code in text.split('\x1b').skip(1) {
        let after_digits = code.strip_prefix('[').unwrap().trim_start_matches(char::is_numeric);
        assert!(after_digits.starts_with('m'), "{code:?}");
    }
}

#[test]
fn errors_are_inert_too() {
    let outcome = finish(&mut command(&["\x1b[2Jabsent"]), b"");
    outcome.assert_fails(1, r"\u001b[2Jabsent");
}

#[test]
fn markup_gains_no_element() {
    for format in ["html", "svg"] {
        let output = whyplan(&[PLAN, "--format", format]).success();
        assert!(output.contains("&lt;"), "{format}");
        for planted in ["<img src=x", "<script>alert", "\" onmouseover="] {
            assert!(!output.contains(planted), "{format} has {planted}");
        }
    }
}
