//! [`Tokens`](super::tokens::Tokens) and what is built on it must agree with `serde_json`.

use serde::de::IgnoredAny;

use super::decoder::Decoder;
use super::deserializer::{first_value, scanned};
use super::raw::{DeepJson, MAX_DEPTH, RawJson};
use crate::plan::{Value, parse_value};

const SAMPLE: &str = r#"{"b":[1,-0,0.50,-12e+3,1E400,18446744073709551616,true,null,[],{}],
    "a\n":"é \"q\" \u00e9\ud83d\ude00 \/ and a long plain end", "":false, "b" : {"z":"","y":[{"z":1}]}}"#;

#[track_caller]
fn check(text: &str, decoder: &mut Decoder) {
    let is_whole = |length: usize| text[length..].trim_matches([' ', '\n', '\r', '\t']).is_empty();
    let skipped = scanned::<IgnoredAny>(text).is_some_and(|(_, length)| is_whole(length));
    assert_eq!(skipped, serde_json::from_str::<IgnoredAny>(text).is_ok(), "{text}");
    let read = scanned::<Value>(text).filter(|(_, length)| is_whole(*length));
    assert_eq!(read.map(|(value, _)| value), parse_value(text), "{text}");
    assert_eq!(decoder.decode(text, &[]), parse_value(text), "{text}");
}

#[test]
fn damaged_texts_are_judged_alike() {
    let signs: Vec<_> = "{}[]\",:\\/-+.eEu019 \n\t\0\x1f\x7f!#ntfé".chars().collect();
    let (mut random, mut decoder) = (fastrand::Rng::with_seed(1), Decoder::default());
    for round in 0..5000 {
        let sample = if round % 4 == 0 { SAMPLE.into() } else { SAMPLE.replace("E400", "") };
        let mut text: Vec<_> = sample.chars().collect();
        for _ in 0..round % 3 {
            let (at, sign) = (random.usize(..text.len()), signs[random.usize(..signs.len())]);
            match random.u8(..3) {
                0 => text[at] = sign,
                1 => text.insert(at, sign),
                _ => _ = text.remove(at),
            }
        }
        check(&String::from_iter(text), &mut decoder);
    }
    SAMPLE.char_indices().for_each(|(end, _)| check(&SAMPLE[..end], &mut decoder));
}

#[test]
fn only_an_equal_object_is_taken_for_a_repeat() {
    let texts = [r#"{"name":"one"}"#, r#"{"name":"one"}"#, r#"{"name":"onf"}"#, "1", "12", "{}"];
    let list = format!("[{}]", texts.join(","));
    let (read, _) = scanned::<Vec<RawJson>>(&list).unwrap();
    assert!(read.into_iter().map(RawJson::text).eq(texts));
}

#[test]
fn nesting_past_the_limit_is_refused_before_it_is_needed() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Decoder::default().decode(&nested(MAX_DEPTH), &[]).is_some());
    assert!(first_value::<RawJson>(&nested(MAX_DEPTH)).unwrap().is_ok());
    assert!(first_value::<RawJson>(&nested(MAX_DEPTH + 1)).unwrap().is_err());
    assert!(first_value::<DeepJson>(&nested(MAX_DEPTH + 1)).unwrap().is_ok());
}
