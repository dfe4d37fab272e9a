use super::parsed;
use crate::syntax::tree::{Expr, Node};

/// An expression with its grouping spelt out, as `Add(a, Multiply(b, c))`.
fn grouped(expr: &Expr) -> String {
    let (label, parts): (String, Vec<&Expr>) = match &expr.node {
        Node::Name(name) => return name.text.clone(),
        Node::Attribute(subject, name) => return format!("{}.{}", grouped(subject), name.text),
        Node::Arithmetic(operator, left, right) => (format!("{operator:?}"), vec![left, right]),
        Node::Compare(comparison, left, right) => (format!("{comparison:?}"), vec![left, right]),
        Node::IsKind(subject, kind) => (format!("Is{}", kind.text), vec![subject]),
        Node::Believes(believer, belief) => ("Believes".into(), vec![believer, belief]),
        Node::Negate(inner) => ("Negate".into(), vec![inner]),
        Node::Not(inner) => ("Not".into(), vec![inner]),
        Node::All(parts) => ("All".into(), parts.iter().collect()),
        Node::Any(parts) => ("Any".into(), parts.iter().collect()),
        other => panic!("these tests have no {other:?}"),
    };
    format!("{label}({})", parts.into_iter().map(grouped).collect::<Vec<_>>().join(", "))
}

fn grouping(text: &str) -> String {
    let (file, diagnostics) = parsed(&format!("define tested = {text}"));
    assert_eq!(diagnostics, []);
    grouped(&file.definitions[0].body)
}

#[test]
fn arithmetic_groups_from_the_left_with_products_first() {
    assert_eq!(grouping("p - q - r"), "Subtract(Subtract(p, q), r)");
    assert_eq!(grouping("p + q * r / s"), "Add(p, Divide(Multiply(q, r), s))");
    assert_eq!(grouping("-p.size * (q + r)"), "Multiply(Negate(p.size), Add(q, r))");
}

#[test]
fn not_binds_tighter_than_and_and_that_than_or() {
    assert_eq!(grouping("p or not q < r and s"), "Any(p, All(Not(Less(q, r)), s))");
}

#[test]
fn believes_takes_all_that_follows_it() {
    assert_eq!(grouping("p and me believes q or r"), "All(p, Believes(me, Any(q, r)))");
}

#[test]
fn a_is_an_article_only_before_a_name() {
    assert_eq!(grouping("b is not a Monk"), "Not(IsMonk(b))");
    assert_eq!(grouping("b is a and c"), "All(Is(b, a), c)");
}

#[test]
fn a_keyword_of_a_clause_is_still_a_name_in_an_expression() {
    assert_eq!(grouping("needs.speed > costs"), "Greater(needs.speed, costs)");
}

#[test]
fn a_line_may_break_after_an_operator() {
    assert_eq!(grouping("p and # why\n\n  q +\n r > s"), grouping("p and q + r > s"));
}

#[test]
fn a_chain_too_long_for_later_passes_is_refused() {
    let messages = |links: usize| {
        let diagnostics = parsed(&format!("define long = p{}", " + p".repeat(links))).1;
        diagnostics.iter().map(|found| found.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(messages(90), [""; 0]);
    assert_eq!(messages(101), ["this expression is nested too deeply"]);
}
