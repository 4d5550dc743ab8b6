//! `has(a.b) && has(a.b.c)`, as a person would write it: `a.?b.?c.hasValue()`.

use super::{Expr, Infix, NULL, Op};

pub(super) fn shorten(expr: &Expr) -> Expr {
    let Expr::Apply(op, operands, _) = expr else { return expr.clone() };
    if !matches!(op, Op::And | Op::Or) {
        return op.clone().verbatim(operands.iter().map(shorten));
    }
    // Under `||` the terms ask what is missing.
    let as_asked = |term: Expr| if *op == Op::And { term } else { !term };
    let asked = Vec::from_iter(operands.iter().cloned().map(as_asked));
    let (mut terms, mut done) = (Vec::new(), 0);
    while done < operands.len() {
        let chain = || Chain::of(&asked[done..]).filter(|it| it.terms > 1);
        let (term, taken) = comparison(&asked[done..])
            .map(|term| (term, 2))
            .or_else(|| chain().map(|it| (it.is_there(), it.terms)))
            .map_or_else(|| (shorten(&operands[done]), 1), |(term, taken)| (as_asked(term), taken));
        terms.push(term);
        done += taken;
    }
    if terms.len() == 1 { terms.remove(0) } else { op.clone().verbatim(terms) }
}

/// `a.?b == c.?b` for the first two terms, if those are `has(a.b) == has(c.b)` and
/// `!has(a.b) || a.b == c.b`.
fn comparison(terms: &[Expr]) -> Option<Expr> {
    let [Expr::Apply(Op::Infix(Infix::Equal), sides, _), values, ..] = terms else { return None };
    let whole = |side: &Expr| {
        let terms = match side {
            Expr::Apply(Op::And, terms, _) => terms,
            _ => std::slice::from_ref(side),
        };
        Chain::of(terms).filter(|it| it.terms == terms.len())
    };
    let (a, b) = (whole(&sides[0])?, whole(&sides[1])?);
    let compares = |x: &Chain, y: &Chain| {
        *values == !sides[0].clone() | x.plain.clone().equals(y.plain.clone())
    };
    (a.refuses_null == b.refuses_null && (compares(&a, &b) || compares(&b, &a)))
        .then(|| a.value().equals(b.value()))
}

/// Terms that ask for ever deeper fields. A null has no fields, so only the last may need to be none.
struct Chain {
    plain: Expr,
    optional: Expr,
    refuses_null: bool,
    terms: usize,
}

impl Chain {
    fn of(terms: &[Expr]) -> Option<Self> {
        let mut chain = None::<Self>;
        for (term, terms) in terms.iter().zip(1..) {
            let (Expr::Apply(op, operands, _), last) = (term, chain.as_ref()) else { break };
            let Some(value) =
                operands.first().filter(|it| last.is_none_or(|last| last.plain == **it))
            else {
                break;
            };
            let (plain, optional) = (value.clone(), last.map_or(value, |it| &it.optional).clone());
            chain = Some(match op {
                Op::Has(member) => Self {
                    plain: plain.select(&member.field),
                    optional: Op::MaybeSelect(member.clone()).verbatim([optional]),
                    refuses_null: false,
                    terms,
                },
                Op::Infix(Infix::NotEqual) if operands[1] == NULL => {
                    Self { plain, optional, refuses_null: true, terms }
                }
                _ => break,
            });
        }
        chain.filter(|it| it.plain != it.optional)
    }

    fn value(&self) -> Expr {
        let optional = self.optional.clone();
        if self.refuses_null { optional.call("orValue", [NULL]) } else { optional }
    }

    fn is_there(&self) -> Expr {
        match self.refuses_null {
            true => self.value().infix(Infix::NotEqual, NULL),
            false => self.value().call("hasValue", []),
        }
    }
}
