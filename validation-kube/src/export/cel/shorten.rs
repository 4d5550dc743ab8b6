//! `has(a.b) && has(a.b.c)`, as a person would write it: `a.?b.?c.hasValue()`.

use super::{Expr, Infix, NULL, Op};

pub(super) fn shorten(expr: &Expr) -> Expr {
    let Expr::Apply(op, operands, _) = expr else { return expr.clone() };
    if !matches!(op, Op::And | Op::Or) {
        return op.clone().verbatim(operands.iter().map(shorten));
    }
    // Under `||` the terms ask what is missing.
    let as_asked = |term: Expr| if *op == Op::And { term } else { !term };
    let (mut terms, mut rest) = (Vec::new(), &operands[..]);
    while let [first, ..] = rest {
        let (term, taken) = chain(rest.iter().cloned().map(as_asked))
            .map_or_else(|| (shorten(first), 1), |(term, taken)| (as_asked(term), taken));
        terms.push(term);
        rest = &rest[taken..];
    }
    if terms.len() == 1 { terms.remove(0) } else { op.clone().verbatim(terms) }
}

/// One term for the first few, if those ask for ever deeper fields, and how many they are.
fn chain(terms: impl Iterator<Item = Expr>) -> Option<(Expr, usize)> {
    let mut deepest: Option<(Expr, Expr, usize)> = None;
    for term in terms {
        deepest = Some(match (&term, &deepest) {
            (Expr::Apply(Op::Has(member), parent, _), None) => (
                parent[0].clone().select(&member.field),
                Op::MaybeSelect(member.clone()).verbatim([parent[0].clone()]),
                1,
            ),
            (Expr::Apply(Op::Has(member), parent, _), Some((plain, optional, taken)))
                if parent[0] == *plain =>
            {
                (
                    plain.clone().select(&member.field),
                    Op::MaybeSelect(member.clone()).verbatim([optional.clone()]),
                    taken + 1,
                )
            }
            (_, Some((plain, optional, taken)))
                if term == plain.clone().infix(Infix::NotEqual, NULL) =>
            {
                return Some((
                    optional.clone().call("orValue", [NULL]).infix(Infix::NotEqual, NULL),
                    taken + 1,
                ));
            }
            _ => break,
        });
    }
    deepest.filter(|it| it.2 > 1).map(|(_, optional, taken)| (optional.call("hasValue", []), taken))
}
