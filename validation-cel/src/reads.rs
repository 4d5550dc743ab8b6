//! Which parts of `self` and `oldSelf` a rule reads.
//!
//! What is needed of each expression's value is passed down to its operands, until it reaches a
//! variable. An operation that is not known to need less needs all of every operand.

use std::sync::Arc;

use crate::tree::{Expr, Macro, Member, Op};

/// Each macro in a chain can double what is read. Past this many parts, all of an item is.
const MAX_PARTS: usize = 1000;

/// The parts of a value that a rule can see. Without any, it sees only that the value is there.
/// An optional is seen through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reads {
    /// All of it. The parts that are named besides are still listed.
    pub whole: bool,
    /// What it reads of the fields or entries that it names.
    pub fields: Vec<(Member, Reads)>,
    /// What it reads of any item or entry. It can then see their number, order and keys.
    pub items: Option<Box<Reads>>,
}

impl Reads {
    /// All of a value.
    pub fn whole() -> &'static Self {
        static WHOLE: Reads = Reads { whole: true, fields: Vec::new(), items: None };
        &WHOLE
    }

    /// What `rule` reads of `self` and of `oldSelf`, and whether it names `oldSelf`.
    pub(crate) fn of(rule: &Expr) -> (Self, bool) {
        let mut finder = Finder::default();
        finder.need(rule, Self::whole());
        (finder.object, finder.names_old)
    }

    /// Whether the rule only asks if the value is there.
    pub fn is_presence(&self) -> bool {
        !self.whole && self.fields.is_empty() && self.items.is_none()
    }

    /// What is read of each item.
    pub fn of_items(&self) -> &Self {
        let only_items = self.items.as_deref().filter(|_| !self.whole && self.fields.is_empty());
        only_items.unwrap_or(Self::whole())
    }

    /// What is read of a field or an entry, if anything.
    pub fn of_member(&self, name: &str) -> Option<&Self> {
        if self.whole || self.items.is_some() {
            return Some(self.of_items());
        }
        let mut named =
            self.fields.iter().filter(|(it, _)| *it.field == *name || *it.written == *name);
        let (_, first) = named.next()?;
        Some(if named.next().is_some() { Self::whole() } else { first })
    }

    /// Adds what `other` reads.
    pub fn merge(&mut self, other: &Self) {
        self.whole |= other.whole;
        for (member, reads) in &other.fields {
            match self.fields.iter_mut().find(|(own, _)| own == member) {
                Some((_, own)) => own.merge(reads),
                None => self.fields.push((member.clone(), reads.clone())),
            }
        }
        if let Some(items) = &other.items {
            self.items.get_or_insert_default().merge(items);
        }
    }

    fn in_field(self, member: &Member) -> Self {
        Self { fields: vec![(member.clone(), self)], ..Self::default() }
    }

    fn in_items(self) -> Self {
        Self { items: Some(Box::new(self)), ..Self::default() }
    }

    fn parts(&self) -> usize {
        let inner = self.fields.iter().map(|(_, reads)| reads).chain(self.items.as_deref());
        1 + inner.map(Self::parts).sum::<usize>()
    }
}

#[derive(Default)]
struct Finder<'a> {
    object: Reads,
    names_old: bool,
    /// The macros' variables. The innermost is last.
    locals: Vec<(&'a str, Reads)>,
}

impl<'a> Finder<'a> {
    fn need(&mut self, expr: &'a Expr, needed: &Reads) {
        match expr {
            Expr::Name(name, _) => self.variable(name, needed),
            Expr::Apply(op, operands, _) => self.operation(op, operands, needed),
            Expr::Literal(_) | Expr::Gap(_) => {}
        }
    }

    fn need_each(&mut self, exprs: &'a [Expr], needed: &Reads) {
        exprs.iter().for_each(|expr| self.need(expr, needed));
    }

    fn variable(&mut self, name: &str, needed: &Reads) {
        if let Some((_, reads)) = self.locals.iter_mut().rev().find(|it| it.0 == name) {
            reads.merge(needed);
        } else if matches!(name, "self" | "oldSelf") {
            self.names_old |= name == "oldSelf";
            self.object.merge(needed);
        }
    }

    fn operation(&mut self, op: &'a Op, operands: &'a [Expr], needed: &Reads) {
        let (whole, presence) = (Reads::whole(), Reads::default);
        let (of_first, of_others) = match op {
            Op::Select(member) | Op::MaybeSelect(member) => {
                (needed.clone().in_field(member), whole)
            }
            Op::Has(member) => (presence().in_field(member), whole),
            Op::Index | Op::MaybeIndex => (needed.clone().in_items(), whole),
            Op::If => (whole.clone(), needed),
            Op::Function(name) | Op::Method(name) => match &**name {
                "value" | "or" | "orValue" => (needed.clone(), needed),
                "hasValue" => (presence(), whole),
                "size" => (presence().in_items(), whole),
                "first" | "last" => (needed.clone().in_items(), whole),
                _ => (whole.clone(), whole),
            },
            Op::Loop(kind, variables) => {
                let of_range = self.expansion(*kind, variables, &operands[1..], needed);
                return self.need(&operands[0], &of_range);
            }
            _ => (whole.clone(), whole),
        };
        if let Some((first, others)) = operands.split_first() {
            self.need(first, &of_first);
            self.need_each(others, of_others);
        }
    }

    /// What a macro needs of its range.
    fn expansion(
        &mut self,
        kind: Macro,
        variables: &'a [Arc<str>],
        operands: &'a [Expr],
        needed: &Reads,
    ) -> Reads {
        let outside = self.locals.len();
        self.locals.extend(variables.iter().map(|name| (&**name, Reads::default())));
        let (filter, body) = operands.split_at(operands.len() - 1);
        self.need_each(filter, Reads::whole());
        let of_body = match kind {
            Macro::Map | Macro::TransformList | Macro::TransformMap => needed.of_items(),
            Macro::OptMap | Macro::OptFlatMap => needed,
            _ => Reads::whole(),
        };
        self.need_each(body, of_body);
        // Of two variables the first is a key, and keys are seen in any case.
        let last = self.locals.drain(outside..).next_back().map(|(_, reads)| reads);
        let mut item = last.filter(|it| it.parts() <= MAX_PARTS).unwrap_or(Reads::whole().clone());
        match kind {
            Macro::OptMap | Macro::OptFlatMap => return item,
            // These give the same items again.
            Macro::Filter | Macro::SortBy => item.merge(needed.of_items()),
            _ => {}
        }
        item.in_items()
    }
}
