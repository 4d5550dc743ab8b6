//! Chooses among the overloads of a function or an operator.

use super::inference::has_unknown;
use super::{Checked, Checker, advice, literals};
use crate::flaw::Flaw;
use crate::tree::{Expr, Op, Position};
use crate::types::Type;
use crate::{catalog, overloads};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, op: &Op, operands: &'a [Expr], position: Position) -> Checked {
        let flaw = |message| Flaw::new(position, message);
        self.check_name(op, operands).map_err(flaw)?;
        let outside = self.mixtures.len();
        let given = operands.iter().map(|it| self.type_of(it)).collect::<Checked<Vec<_>>>()?;
        let result =
            self.overload(op, &given).ok_or_else(|| flaw(advice::no_overload(op, &given)))?;
        literals::check(op, operands).map_err(flaw)?;
        if *op == Op::If {
            self.check_branches(&operands[1..])?;
        }
        if matches!(op, Op::Method(name) if &**name == "format") {
            // Its arguments may mix types. The last literal to be checked is their list.
            let arguments = self.mixtures.drain(outside..).next_back();
            if let (Some(template), Expr::Apply(Op::List, ..), Some((_, arguments))) =
                (operands[0].text(), &operands[1], arguments)
            {
                literals::check_format(template, &arguments).map_err(flaw)?;
            }
        }
        Ok(result)
    }

    /// The API server takes such a branch, and then gets an optional from it instead of a bool.
    fn check_branches(&self, branches: &[Expr]) -> Checked<()> {
        let mut positions = branches.iter().filter_map(Expr::position);
        let message =
            "the API server misreads `has` on an optional as a branch of `?:`: add `== true`";
        let found = positions.find(|position| self.optional_tests.contains(&position.0));
        found.map_or(Ok(()), |position| Err(Flaw::new(position, message)))
    }

    fn check_name(&self, op: &Op, operands: &[Expr]) -> Result<(), String> {
        match (op, operands) {
            // A misspelt `sets.contains` parses as a method of the variable `sets`.
            (Op::Method(name), [Expr::Name(namespace, _), ..])
                if self.variable(namespace).is_none() && catalog::is_namespace(namespace) =>
            {
                Err(advice::unknown_function(&format!("{namespace}.{name}")))
            }
            (Op::Function(name) | Op::Method(name), _) if overloads::of(op).next().is_none() => {
                Err(advice::unknown_function(name))
            }
            _ => Ok(()),
        }
    }

    /// The result, if an overload fits. If several fit and disagree, only the run can tell.
    pub(super) fn overload(&mut self, op: &Op, given: &[Type]) -> Option<Type> {
        let (mut found, is_unsure) = (None, given.iter().any(has_unknown));
        if is_unsure {
            // The first overload that fits must not decide what a variable stands for.
            self.inference.unify(given.iter().map(|it| (&Type::Unknown, it)));
        }
        for overload in overloads::of(op).filter(|it| it.parameters.len() == given.len()) {
            let variables = [self.inference.fresh(), self.inference.fresh()];
            let spelt = |spelling| overloads::spelt(spelling, &variables);
            let wanted = Vec::from_iter(overload.parameters.iter().map(spelt));
            if self.inference.unify(given.iter().zip(&wanted)) {
                let result = self.inference.resolve(&spelt(&overload.result));
                found = Some(match found {
                    Some(other) if other != result && is_unsure => Type::Unknown,
                    Some(other) if other != result => Type::Dyn,
                    _ => result,
                });
            }
        }
        found
    }
}
