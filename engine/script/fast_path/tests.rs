//! The fast path's parts, each against Rhai. `tests/suite/fast_path.rs` compares whole calls.

use rhai::{Dynamic, Engine, Scope};

use super::FastPath;
use super::operators::Operator;
use super::values::{Datum, Heap};
use crate::model::testing::model;
use crate::script::engine;

fn by_rhai(engine: &Engine, text: &str) -> Dynamic {
    engine.eval_expression(text).expect(text)
}

/// `None` if the fast path leaves it to Rhai.
fn by_fast_path(left: &Dynamic, sign: &str, right: &Dynamic) -> Option<String> {
    let mut heap = Heap::default();
    let (left, right) = (heap.import(left)?, heap.import(right)?);
    let result = Operator::named(sign)?.apply(left, right, &mut heap)?;
    Some(format!("{:?}", heap.export(result)?))
}

#[test]
fn each_operator_gives_what_rhai_gives_and_always_answers_for_numbers() {
    let engine = engine::new(None);
    let operands = [
        "0",
        "7",
        "-2",
        "-1",
        "9223372036854775807",
        "-9223372036854775807 - 1",
        "0.0",
        "-0.0",
        "7.0",
        "0.3",
        "0.1 + 0.2",
        "1e-300",
        "1e300",
        "1e308 * 10.0",
        "true",
        "false",
        "()",
        "\"\"",
        "\"a\"",
        "[7]",
        "#{ a: 7 }",
    ]
    .map(|text| by_rhai(&engine, text));
    let operands = [&operands[..], &[Dynamic::from(f64::NAN)]].concat();
    let is_number = |value: &Dynamic| value.is_int() || value.is_float();
    for (sign, _) in Operator::ALL {
        let script =
            engine.compile(format!("fn apply(left, right) {{ left {sign} right }}")).unwrap();
        for (left, right) in
            operands.iter().flat_map(|left| operands.iter().map(move |right| (left, right)))
        {
            let args = (left.clone(), right.clone());
            let expected = engine.call_fn::<Dynamic>(&mut Scope::new(), &script, "apply", args);
            let expected = expected.ok().map(|value| format!("{value:?}"));
            let found = by_fast_path(left, sign, right);
            if found.is_some() || (is_number(left) && is_number(right)) {
                assert_eq!(found, expected, "{left:?} {sign} {right:?}");
            }
        }
    }
}

#[test]
fn integers_divide_towards_zero_and_leave_their_errors_to_rhai() {
    let apply = |left, operator: Operator, right| {
        operator.apply(Datum::Integer(left), Datum::Integer(right), &mut Heap::default())
    };
    assert_eq!(apply(-7, Operator::Divide, 2), Some(Datum::Integer(-3)));
    assert_eq!(apply(7, Operator::Divide, 0), None);
    assert_eq!(apply(i64::MAX, Operator::Add, 1), None);
}

#[test]
fn floats_that_differ_only_in_their_last_digit_are_equal() {
    let apply =
        |operator: Operator| operator.apply((0.1 + 0.2).into(), 0.3.into(), &mut Heap::default());
    assert_eq!(apply(Operator::Equal), Some(Datum::Yes));
    assert_eq!(apply(Operator::Greater), Some(Datum::No));
}

#[test]
fn a_value_comes_back_from_the_heap_as_it_went_in() {
    let (engine, mut heap) = (engine::new(None), Heap::default());
    for text in [
        "()",
        "true",
        "-3",
        "2.5",
        "\"귤\"",
        "[]",
        "[1, [2.0, \"a\"]]",
        "#{ b: [1], a: #{ c: () } }",
    ] {
        let value = by_rhai(&engine, text);
        let datum = heap.import(&value).expect(text);
        assert_eq!(format!("{:?}", heap.export(datum).unwrap()), format!("{value:?}"));
    }
}

#[test]
fn the_heap_refuses_what_is_too_large_or_would_lose_something() {
    let mut heap = Heap::default();
    let list = |length| Dynamic::from_array(vec![Dynamic::TRUE; length]);
    assert!(heap.import(&list(40)).is_some() && heap.import(&list(41)).is_none());
    assert!(heap.symbol(&"a".repeat(250)).is_some() && heap.symbol(&"a".repeat(251)).is_none());
    let mut tagged = Dynamic::TRUE;
    tagged.set_tag(1);
    for refused in [tagged, Dynamic::TRUE.into_read_only(), Dynamic::from('a')] {
        assert_eq!(heap.import(&refused), None);
    }
}

#[test]
fn setting_a_maps_key_leaves_earlier_copies_as_they_were() {
    let mut heap = Heap::default();
    let Some(Datum::Map(old)) = heap.import(&by_rhai(&engine::new(None), "#{ a: 1, b: 2 }")) else {
        panic!()
    };
    let [first, second] = ["a", "b"].map(|key| heap.symbol(key).unwrap());
    let new = heap.with_entry(old, second, Datum::Integer(9)).unwrap();
    let read = [(old, second), (new, second), (new, first)].map(|(map, key)| heap.get(map, key));
    assert_eq!(read, [2, 9, 1].map(|value| Some(Datum::Integer(value))));
}

#[test]
fn only_equal_values_share_a_cache_key() {
    let (engine, mut heap) = (engine::new(None), Heap::default());
    let mut key = |text| {
        let (datum, mut key) = (heap.import(&by_rhai(&engine, text)).unwrap(), Vec::new());
        assert!(heap.write_key(datum, &mut key).is_ok());
        key
    };
    let texts = [
        "()",
        "false",
        "0",
        "0.0",
        "\"a\"",
        "[]",
        "#{}",
        "[[], 1]",
        "[[1]]",
        "[\"a\", 1]",
        "#{ a: 1 }",
        "#{ a: 2 }",
    ];
    for (one, another) in texts.into_iter().flat_map(|one| texts.map(|another| (one, another))) {
        assert_eq!(key(one) == key(another), one == another, "{one} and {another}");
    }
}

#[test]
fn a_function_is_left_to_rhai_if_it_has_a_construct_or_an_order_that_the_fast_path_lacks() {
    let (engine, model) = (engine::new(None), model(""));
    for (body, is_supported) in [
        ("let sum = 0; for item in [1, 2] { if item > 1 { break; } sum += item; } sum", true),
        ("switch value { 1 | 2 => \"few\", _ => value.name ?? \"many\" }", true),
        ("value.taste(value) * random()", true),
        ("while value > 0 { value -= 1; }", false),
        ("[1].map(|item| item)", false),
        ("value?.name", false),
        ("switch value { 1..5 => 1, _ => 0 }", false),
        ("value + { value = 2; 1 }", false),
        ("[random()].contains(random())", false),
    ] {
        let script = engine.compile(format!("fn subject(value) {{ {body} }}")).expect(body);
        let path = FastPath::new(&script, &model).unwrap();
        let function = &path.program.functions[path.find("subject", 1).unwrap()];
        assert_eq!(function.is_fully_supported, is_supported, "{body}");
    }
}
