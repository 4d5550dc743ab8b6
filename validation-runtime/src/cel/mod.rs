//! `cel`: a rule written in the Common Expression Language.
//!
//! The derive parses a rule into a [`program`], whose field names the compiler checks against the
//! types' [`outline`]. At run time [`convert`] turns what the rule reads into [`data`], and
//! [`evaluate`] runs the program on it.
//!
//! The `cel` crate gives the parser and the arithmetic, and `kube-cel` Kubernetes' [`functions`].
//! The tree is walked here, because that crate's interpreter has no cost limit, copies a value at
//! every `.`, and differs from the API server on sets, on `.?` and on errors inside macros.

pub mod convert;
pub mod data;
mod equality;
mod evaluate;
mod fault;
mod functions;
mod library;
mod operators;
pub mod outline;
pub mod program;

pub(crate) use convert::{Converter, Layout};
pub(crate) use data::Data;
pub(crate) use fault::Budgets;
use fault::{Fault, Result};
pub(crate) use outline::{Outline, Part, Parts, text_part};
use program::Program;
pub(crate) use program::Reads;

use crate::Reason;
use crate::engine::record::Record;
use crate::engine::slot::{Site, Slot};
use crate::kinds::{Compare, Kind};

impl<S: Site> Slot<'_, S> {
    pub fn cel(self, program: &Program) {
        self.judge(program, S::Kind::to_cel);
    }

    /// On a variant, `self` is what the variant holds.
    pub fn cel_in_variant(self, program: &Program)
    where
        S::Leaf: Record,
    {
        self.judge(program, |variant, reads, converter| converter.content(variant, reads));
    }

    fn judge(self, program: &Program, convert: impl Fn(&S::Leaf, &Reads, Converter) -> Data) {
        let run = self.pair.scope.run;
        let fault = match self.passes(program, convert) {
            Ok(true) => return,
            Ok(false) => {
                return self.refuse(Reason::Invalid, "cel", format_args!("{}", program.message));
            }
            // The object is refused in any case, most likely by the `format` or the rule that
            // caused this. A list's `cel` rules run last so that they can tell.
            Err(Fault::Malformed | Fault::TooCostly) if run.has_errors() => return,
            Err(fault) => fault,
        };
        let detail = format_args!("{} (could not be evaluated: {fault})", program.message);
        self.refuse(Reason::Invalid, "cel", detail);
    }

    fn passes(
        self,
        program: &Program,
        convert: impl Fn(&S::Leaf, &Reads, Converter) -> Data,
    ) -> Result<bool> {
        let scope = self.pair.scope;
        let budget = scope.run.cel_budgets.of(scope.stage);
        let converter = Converter { depth: scope.depth(), budget };
        let data = |leaf: Option<&S::Leaf>| {
            let mut data = None;
            let mut keep = |leaf: &S::Leaf| data = Some(convert(leaf, &program.reads, converter));
            match leaf {
                Some(leaf) => keep(leaf),
                None => S::Kind::with_empty(keep),
            }
            data
        };
        let old = if program.is_transition { self.counterpart() } else { self.baseline() };
        if program.is_transition && old.is_none() {
            return Ok(true);
        }
        let Some(new) = data(self.value()) else { return Ok(true) };
        let Some(old) = old.and_then(data) else {
            return Ok(program.is_transition || evaluate::verdict(program, vec![new], budget)?);
        };
        let unchanged = self.baseline().is_some() && new.equals(&old, budget) == Ok(true);
        Ok(unchanged || evaluate::verdict(program, vec![new, old], budget)?)
    }
}
