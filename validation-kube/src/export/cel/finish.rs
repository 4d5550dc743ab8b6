//! From an expression to text that the API server takes.

use validation_cel::{Member, Rule, Type, is_identifier};

use super::shorten::shorten;
use super::{Dialect, Expr, Infix, Op, TRUE, word};
use crate::export::Obstacle;
use crate::model::Schema;

/// The API server takes 100,000 characters, but compiles that many slowly.
const MAX_LENGTH: usize = 32_000;

/// The functions whose errors quote no argument.
const DISCREET: &[&str] = &[
    "bytes",
    "compareTo",
    "contains",
    "dyn",
    "endsWith",
    "hasValue",
    "isCIDR",
    "isIP",
    "isQuantity",
    "isURL",
    "lowerAscii",
    "orValue",
    "size",
    "startsWith",
    "string",
    "type",
    "upperAscii",
    "validate",
    "value",
];

impl Dialect {
    /// The text of `expr`, which gives a `result`. In a CRD it stands on a node of `schema`.
    pub fn print(
        self,
        expr: &Expr,
        schema: Schema,
        old_is_optional: bool,
        result: &Type,
    ) -> Result<String, Obstacle> {
        // In a CRD the cost estimator would lose the bounds of an optional.
        let mut expr = self.spell(&if self.is_crd { expr.clone() } else { shorten(expr) })?;
        let text = expr.to_string();
        if !self.takes(&expr) {
            return Err(Obstacle::Function);
        }
        if text.len() > MAX_LENGTH {
            return Err(Obstacle::TooLarge);
        }
        ["object", "oldObject", "request"]
            .iter()
            .for_each(|name| expr.replace(&word(name), &word("self")));
        let this = if self.is_crd { schema.cel_type() } else { Type::Dyn };
        let checked = Rule::new(&expr.to_string())
            .and_then(|rule| rule.check(&this, old_is_optional, result));
        checked.map(|()| text).map_err(|_| Obstacle::Mistyped)
    }

    /// Names the fields as rules here do.
    fn spell(self, expr: &Expr) -> Result<Expr, Obstacle> {
        let operands =
            expr.operands().iter().map(|it| self.spell(it)).collect::<Result<Vec<_>, _>>()?;
        let (op, member, rebuild): (_, _, fn(Member) -> Op) = match expr {
            Expr::Gap(number) => return Err(Obstacle::ALL[usize::from(*number)]),
            Expr::Apply(Op::Select(member), ..) => (Op::Index, member, Op::Select),
            Expr::Apply(Op::MaybeSelect(member), ..) => (Op::MaybeIndex, member, Op::MaybeSelect),
            Expr::Apply(Op::Has(member), ..) => (Op::Infix(Infix::In), member, Op::Has),
            Expr::Apply(op, ..) => return Ok(op.clone().verbatim(operands)),
            _ => return Ok(expr.clone()),
        };
        let (field, parent) = (&*member.field, operands[0].clone());
        Ok(match op {
            _ if self.is_crd => {
                rebuild(Member::escaped(field).ok_or(Obstacle::Unnameable)?).verbatim([parent])
            }
            _ if is_identifier(field) => rebuild(Member::unescaped(field)).verbatim([parent]),
            Op::Infix(_) => op.verbatim([field.into(), parent]),
            _ => op.verbatim([parent, field.into()]),
        })
    }

    /// The same rule, but if it cannot be evaluated, its error quotes nothing.
    ///
    /// Of two errors CEL reports the first, and `false && error` is `false`. Only a user's rule
    /// looks up a key that may be missing.
    pub fn discreet(rule: Expr, is_users: bool) -> Expr {
        let may_quote = |part: &Expr| match part {
            Expr::Apply(Op::Method(name), operands, _) if &**name == "matches" => {
                !operands[1].is_constant()
            }
            Expr::Apply(Op::Function(name) | Op::Method(name), ..) => {
                !DISCREET.contains(&&**name) && !part.is_constant()
            }
            Expr::Apply(Op::Index, operands, _) => is_users && !operands[1].is_constant(),
            _ => false,
        };
        if rule.find(&|part| may_quote(part).then_some(())).is_none() {
            return rule;
        }
        let error = Op::Index
            .verbatim([Op::Map.verbatim(["".into(), TRUE]), "(the cause is withheld)".into()]);
        Op::Or.verbatim([Op::And.verbatim([error, rule.clone()]), rule])
    }
}
