//! What the parser makes of awkward text.

use whyplan::input::sources::parse_template;
use whyplan::plan::expr::Kind;

use crate::differential::compare;
use crate::grammar::seeds;
use crate::support::parse;
use crate::variables::Variables;

#[test]
fn awkward_syntax_means_what_it_does_to_opentofu() {
    let texts = [
        "{\n for k, v in { a = 1 } :\n k\n => v > 0\n ? \"x\"\n : \"y\"\n if\n true\n && true\n}",
        "[\n for v in true\n ? [1]\n : [2] : v\n + 1 # one\n /* two */ // three\n]",
        "{\n a = 1 # one\n b : 2, c = [\n 1\n + 2,\n ]\n\n (\"d\") = 4\n null = 5\n 6 = true\n \"for\" = 7\n}",
        "{ a = <<A\n  x\n  A b\nA\n b = <<-B\n\tx\n\t\ty\n\tB\n}",
        "<<A\r\n x\r\n${1}\r\nA\r\n",
        "<<A\nA\n",
        "<<A\n\\n \"${\"\\n\"}\" $${a} $$ %%{ $$${a}\n${<<B\nA\nB\n}A\nA\n",
        "\"%{ if true }\\\"\\t%{ endif }\"",
        "[1 - 2 - 3, 8 / 2 / 2, 2 + 3 * 4 % 5, -2 * -3, - 2 + 3, 1 -1, --1, 1 < 2 == 2 < 3]",
        "[true || false && false, !true == false, !!true, true ? 1 : false ? 2 : 3, true ? false ? 1 : 2 : 3]",
        "[1e2, 1E+2, 1.5e-2, 0.10, 18446744073709551617, 1e40, 0.1234567890123456789012345]",
        "[[[1, 2]].0[1], [{ a = [1] }].*.a.0, [{ a = [1] }].*.a[0], [{ a = [1] }][*].a[0], [[{ a = 1 }]][*][*].a]",
        "[max([1, 2]...), max(1, 2,), core::upper(\"a\"), { a-b = 1 }.a-b, { é = 1 }\n.é]",
        "[\"${1}\", \"${1}${\"\"}\", \"${1 ~} \", \"%{ if true }${1}%{ endif }\", { for v in [1] : \"k\" => v... }]",
    ];
    assert_eq!(compare(&Variables::new(""), &texts.map(String::from)), 0);
}

#[test]
fn heredocs_are_stripped_and_indented_alike() {
    let pieces = [
        "\n",
        "\n",
        "\n",
        " ",
        "  ",
        "\t",
        "a",
        "$ ",
        "%a",
        "\r\n",
        "${1}",
        "${~ 2}",
        "${3 ~}",
        "$${",
        "%{ if true ~}\n  b\n %{~ endif }",
        "%{~ for v in [1, 2] }\n   ${v}\n  %{ endfor ~}",
    ];
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let texts = (0..400).map(|position| {
            let body: Vec<_> =
                (0..random.usize(..10)).map(|_| *random.choice(&pieces).unwrap()).collect();
            let body = body.concat();
            format!("<<{}END\n  {body}\n  END\n", if position % 4 > 0 { "-" } else { "" })
        });
        assert_eq!(compare(&Variables::new(""), &texts.collect::<Vec<_>>()), 0);
    }
}

#[test]
fn broken_text_is_refused() {
    let broken = [
        "${",
        "${1 +}",
        "${[1 2]}",
        "${{ a = 1 b = 2 }}",
        "${\"a\n\"}",
        "${\"\\x\"}",
        "${\"\\ud800\"}",
        "${<<A\nx}",
        "${a::b}",
        "${a.}",
        "${/* 1}",
        "%{ if a }",
        "%{ endif }",
        "%{ for a in b }%{ else }%{ endfor }",
        "%{ what }",
    ];
    for text in broken {
        assert!(parse_template(text).is_none(), "{text}");
    }
}

#[test]
fn every_way_to_nest_is_limited() {
    let ways = [
        ("[", "]"),
        ("(", ")"),
        ("f(", ")"),
        ("{a=", "}"),
        ("\"${", "}\""),
        ("!", ""),
        ("a ? b : ", ""),
        ("1 + ", ""),
        ("", "[*]"),
        ("", ".*[0]"),
        ("[", "] + 1 + 1"),
    ];
    for (before, after) in ways {
        let nested = |depth| {
            parse_template(&format!("${{{}a{}}}", before.repeat(depth), after.repeat(depth)))
        };
        assert!(nested(15).is_some() && nested(100_000).is_none(), "{before}{after}");
    }
    let directives = |text: &str| parse_template(&text.repeat(1000));
    assert!(
        directives("%{ if a }").is_none() && directives("%{ if !a }${1 + 1}%{ endif }").is_some()
    );
}

#[test]
fn a_span_covers_its_expression() {
    let text = "f(\n  (1 + 2) * a.b[0],\n  { key = \"x${y}\" }\n)";
    let (whole, mut found) = (format!("${{{text}"), Vec::new());
    let expr = parse(text);
    expr.walk(&mut |part| {
        if !matches!(part.kind, Kind::Name(_)) {
            let span = part.span;
            found.push((
                &whole[span.start as usize..span.end as usize],
                span.first_line,
                span.last_line,
            ));
        }
    });
    let on = |line, parts: &'static [&str]| parts.iter().map(move |part| (*part, line, line));
    let second = on(2, &["(1 + 2) * a.b[0]", "1 + 2", "1", "2", "a.b[0]", "0"]);
    let third = on(3, &["{ key = \"x${y}\" }", "key", "\"x${y}\"", "x"]);
    assert_eq!(found, [(text, 1, 4)].into_iter().chain(second).chain(third).collect::<Vec<_>>());
}
