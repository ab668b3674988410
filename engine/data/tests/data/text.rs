//! Reading and spelling values, with the `ron` crate as the oracle.

use std::{collections::BTreeMap, ops::Range};

use dunlin_data::{Diagnostic, Value, limits, text};
use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::generate::{self, for_seeds};

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Diagnostic>, place: (usize, usize), words: &str) {
    let error = result.err().expect("an error");
    let position = error.position.expect("a position");
    assert!(error.message.contains(words), "{error}");
    assert_eq!((position.line, position.column), place, "{error}");
}

#[test]
fn every_spelling_is_read() {
    for (spelling, plain) in [
        ("#![enable(implicit_some)] #![type = \"a::B\"]\n1", "1"),
        ("/* a /* b */ */ 1 // c", "1"),
        (
            "[0x1f, 0b1_0, -0o7, +1_000u16, 0xf32, b'a']",
            "[31, 2, -7, 1000, 3890, 97]",
        ),
        (
            "[1., .5, 1e3, 1E-3, 2f32, 1_0.5f64]",
            "[1.0, 0.5, 1000.0, 0.001, 2.0, 10.5]",
        ),
        (
            "[inf, -inff32, NaN, infinite]",
            "[inf, -inf, NaN, infinite]",
        ),
        ("0xffffffffffffffffffffffffffffffff", &u128::MAX.to_string()),
        (&i128::MIN.to_string(), &i128::MIN.to_string()),
        (
            r###"[r"a\b", r##"a"#b"##, br"c"]"###,
            r##"["a\\b", "a\"#b", b"c"]"##,
        ),
        ("\"\\x41\\u{e9}\\\n   b\r\nc\"", r#""Aéb\nc""#),
        (r"['\'', ''', '\u{1F426}']", r"['\'', '\'', '🐦']"),
        (
            "(r#type: r#None, r#a.b: Some (1,), 名: Foo ())",
            "(type: r#None, r#a.b: Some(1), 名: Foo())",
        ),
        ("Some(a: 1)", "Some((a: 1))"),
        (
            "[1..5, 1.5..=2.5, ..3]",
            "[(start: 1, end: 5), (start: 1.5, end: 2.5), (end: 3)]",
        ),
    ] {
        assert_eq!(text::parse(spelling).unwrap().to_string(), plain);
    }
}

#[test]
fn errors_give_place_and_cause() {
    let deep = "[".repeat(1_000_000);
    for (source, place, words) in [
        (
            "(\n  range: 12,5,\n)",
            (2, 10),
            "12,5 has a decimal comma; write 12.5",
        ),
        ("{\"a\": 0,25}", (1, 7), "decimal comma"),
        ("(é: 1, é: 2)", (1, 8), "duplicate field \"é\""),
        ("{1: 1,\n 1: 2}", (2, 2), "duplicate key 1"),
        (
            "(a: 1\n b: 2)",
            (2, 2),
            "expected a comma or ), found \"b\"",
        ),
        ("(a: [1,\n)", (2, 1), "to close the [ on line 1"),
        ("(a: \"x)", (1, 5), "never closed"),
        ("(a: “x”)", (1, 5), "curly quote"),
        ("(a:\u{a0}1)", (1, 4), "U+00A0"),
        (r#""art\player.png""#, (1, 5), "backslash"),
        ("1.2.3", (1, 1), "not a number"),
        ("1 2", (1, 3), "the end of the text"),
        (" \n", (2, 1), "empty"),
        (
            "(\n<<<<<<< HEAD\na: 1,\n=======\na: 2,\n>>>>>>> x\n)",
            (2, 1),
            "merge conflict",
        ),
        (
            "version https://git-lfs.github.com/spec/v1\n",
            (1, 1),
            "Git LFS pointer",
        ),
        (&deep, (1, limits::VALUE_DEPTH + 17), "nested too deeply"),
    ] {
        assert_refused(text::parse(source), place, words);
    }
    assert_refused(text::decode(b"(\n\"\xe9\")"), (2, 2), "not valid UTF-8");
    assert_refused(text::decode(b"(\0)\0"), (1, 1), "byte order mark");
}

#[test]
fn floats_have_their_shortest_spelling() {
    for spelling in ["0.1", "1e-5", "12345678.0", "-0.0", "1e30"] {
        let single = text::parse(spelling).unwrap().as_f32().unwrap();
        assert_eq!(Value::F32(single).to_string(), spelling);
    }
    for_seeds(2000, |rng| {
        let bits = rng.u32(..) & !(1 << 23);
        let read = text::parse(&Value::F32(f32::from_bits(bits)).to_string());
        assert_eq!(read.unwrap().as_f32().unwrap().to_bits(), bits);
    });
}

#[test]
fn a_decimal_of_any_length_reads_as_the_nearest_double() {
    for_seeds(5000, |rng| {
        let sign = if rng.bool() { "-" } else { "" };
        let mut digits = |most| String::from_iter((0..rng.usize(1..=most)).map(|_| rng.digit(10)));
        let spelt = format!("{sign}{}.{}", digits(10), digits(10));
        let nearest = Value::F64(spelt.parse().unwrap());
        let read = text::parse(&format!("({spelt}, {spelt})")).unwrap();
        assert_eq!(read, Value::tuple([nearest.clone(), nearest]), "{spelt}");
    });
}

#[test]
fn fields_take_a_line_each_and_vectors_stay_together() {
    let pretty = "(\n    at: (1.0, 2.0),\n    up: (y: 4.0),\n    mode: Locked(2),\n    \
        list: [\n        (0, 0),\n    ],\n    inner: Some((\n        a: [],\n    )),\n)";
    assert_eq!(text::pretty(&pretty.parse().unwrap()), pretty);
    let unspellable = Value::structure([("gold coins", Value::Int(1))]);
    assert_eq!(unspellable.to_string(), "{\"gold coins\": 1}");
}

#[test]
fn what_is_written_reads_back_and_ron_parses_it() {
    for_seeds(1000, |rng| {
        let value = generate::value(rng, 3);
        for written in [value.to_string(), text::pretty(&value)] {
            assert_eq!(text::parse(&written).unwrap(), value, "{written}");
            ron::from_str::<IgnoredAny>(&written).unwrap_or_else(|e| panic!("{e} in {written}"));
        }
        assert_eq!(text::parse(&generate::untidy(rng, &value)).unwrap(), value);
    });
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    speed: f32,
    title: Option<String>,
    modes: Vec<Mode>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Mode {
    Fast,
    Wide(u128, i128, char),
    Keyed { r#type: BTreeMap<i8, f64> },
    Span(Range<u8>),
}

#[test]
fn what_ron_writes_is_read() {
    for_seeds(300, |rng| {
        let sample = Sample {
            speed: rng.f32(),
            title: rng.bool().then(|| generate::value(rng, 1).to_string()),
            modes: vec![
                Mode::Fast,
                Mode::Wide(rng.u128(..), rng.i128(..), rng.char(..)),
                Mode::Keyed {
                    r#type: [(rng.i8(..), rng.f64())].into(),
                },
                Mode::Span(1..rng.u8(..)),
            ],
        };
        let config = PrettyConfig::new()
            .struct_names(rng.bool())
            .number_suffixes(rng.bool())
            .escape_strings(rng.bool())
            .enumerate_arrays(rng.bool())
            .compact_ranges(rng.bool())
            .extensions(generate::pick(
                rng,
                &[Extensions::empty(), Extensions::IMPLICIT_SOME],
            ));
        let written = ron::ser::to_string_pretty(&sample, config).unwrap();
        let ours = text::pretty(&text::parse(&written).unwrap());
        assert_eq!(text::read_typed::<Sample>(ours.as_bytes()).unwrap(), sample);
    });
}

#[test]
fn typed_files_have_the_same_tolerance_and_errors() {
    let read = |text: &str| text::read_typed::<Sample>(text.as_bytes());
    let sample = read("\u{feff}(\r\nmodes: [], title: \"a\", speed: 1) // end").unwrap();
    assert_eq!((sample.speed, sample.title.as_deref()), (1.0, Some("a")));
    assert_refused(read("(\n sped: 1)"), (2, 2), "did you mean \"speed\"");
    assert_refused(read("(modes: [fast])"), (1, 10), "did you mean \"Fast\"");
    assert_refused(read("(speed: 1,5)"), (1, 9), "decimal comma");
    assert_refused(read("(format: 2)"), (1, 2), "newer version");
}

#[test]
fn a_whole_float_stands_for_an_integer_in_a_typed_file() {
    let read = |width: &str| {
        let text = format!("Project(format: 1.0, window: (width: {width}))");
        dunlin_data::ProjectFile::read(text.as_bytes()).map(|file| file.window.width)
    };
    assert_eq!((read("1e3"), read("640.0")), (Ok(1000), Ok(640)));
    assert!(read("640.5").is_err());
}
