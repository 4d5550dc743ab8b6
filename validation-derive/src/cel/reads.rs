//! Which parts of `self` and `oldSelf` a rule reads.

use std::collections::BTreeMap;

use super::tree::{Expr, Fold, Loop, Selection};

#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub enum Hop {
    /// As written after a dot.
    Name(String),
    Item,
}

type Path = Vec<Hop>;

/// Without any of these, only the value's presence is read.
#[derive(Default)]
pub struct Reads {
    pub whole: bool,
    pub parts: BTreeMap<Hop, Reads>,
}

impl Reads {
    pub fn of(rule: &Expr) -> Self {
        let mut finder = Finder::default();
        finder.uses(rule);
        finder.reads
    }

    /// The paths to its ends, and whether the value there is used.
    pub fn ends(&self) -> Vec<(Path, bool)> {
        if self.parts.is_empty() {
            return vec![(Vec::new(), self.whole)];
        }
        let under = |(hop, part): (&Hop, &Self)| {
            let prefixed = |(path, used)| ([vec![hop.clone()], path].concat(), used);
            Vec::from_iter(part.ends().into_iter().map(prefixed))
        };
        self.parts.iter().flat_map(under).collect()
    }

    fn at(&mut self, path: &[Hop]) -> &mut Self {
        path.iter().fold(self, |reads, hop| reads.parts.entry(hop.clone()).or_default())
    }
}

#[derive(Default)]
struct Finder {
    reads: Reads,
    /// Where each macro variable's value comes from, if straight from the object.
    locals: Vec<Option<Path>>,
}

impl Finder {
    fn uses(&mut self, expr: &Expr) {
        if let Some(path) = self.source(expr) {
            self.reads.at(&path).whole = true;
        }
    }

    fn part(&mut self, parent: &Expr, hop: Hop) -> Option<Path> {
        let path = [self.source(parent)?, vec![hop]].concat();
        self.reads.at(&path);
        Some(path)
    }

    /// The part of the object that `expr` gives. The caller records how much of it is read.
    fn source(&mut self, expr: &Expr) -> Option<Path> {
        match expr {
            Expr::This | Expr::Old => return Some(Vec::new()),
            Expr::Local(index) => return self.locals[self.locals.len() - 1 - index].clone(),
            Expr::Select(parent, name, selection) => {
                return self
                    .part(parent, Hop::Name(name.clone()))
                    .filter(|_| *selection != Selection::Test);
            }
            Expr::Index(parent, index, _) => {
                self.uses(index);
                return self.part(parent, Hop::Item);
            }
            Expr::Loop(each) => return self.each(each),
            Expr::Call { name, arguments, .. } => match (name.as_str(), arguments.as_slice()) {
                ("value", [optional]) => return self.source(optional),
                ("orValue", [optional, otherwise]) => {
                    self.uses(otherwise);
                    return self.source(optional);
                }
                ("size", [sized]) => _ = self.part(sized, Hop::Item),
                _ => arguments.iter().for_each(|argument| self.uses(argument)),
            },
            Expr::Form(_, operands) => operands.iter().for_each(|operand| self.uses(operand)),
            Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|operand| self.uses(operand)),
            Expr::List(items) => items.iter().for_each(|(item, _)| self.uses(item)),
            Expr::Map(entries) => {
                entries
                    .iter()
                    .flat_map(|(key, value, _)| [key, value])
                    .for_each(|it| self.uses(it));
            }
            Expr::Literal(_) | Expr::Type(_) | Expr::Pattern { .. } => {}
        }
        None
    }

    fn each(&mut self, each: &Loop) -> Option<Path> {
        let (item, outer) = (self.part(&each.range, Hop::Item), self.locals.len());
        self.locals.extend(each.binds_two.then_some(None));
        self.locals.push(item.clone());
        each.filter.iter().for_each(|filter| self.uses(filter));
        self.uses(&each.body);
        self.locals.truncate(outer);
        // `filter` gives a list of the same items.
        let filters = each.fold == Fold::Collect && each.body == Expr::Local(0);
        item.filter(|_| filters).map(|item| item[..item.len() - 1].to_vec())
    }
}
