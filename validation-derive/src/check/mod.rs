//! Stage 2: refuses the tags that cannot work, as far as that shows without knowing types.
//!
//! What needs types is refused by the trait bounds of the calls that `emit` writes.

mod groups;
mod lists;
mod placement;
mod values;

use std::cell::RefCell;
use std::fmt::Display;

pub use values::{compare, empty_range};

use crate::errors::Errors;
use crate::model::{Body, Item, Kind, Reach, Style, Tag};

pub fn item(item: &mut Item, errors: &Errors) {
    let is_enum = item.variants.is_some();
    let variants =
        item.variants.iter_mut().flatten().map(|variant| (&mut variant.body, Holder::Variant));
    let own = (&mut item.body, if is_enum { Holder::Enum } else { Holder::Struct });
    for (body, holder) in [own].into_iter().chain(variants) {
        // Refusing one tag can leave its companions without a meaning. They go too, in silence.
        loop {
            let refused = Checker::run(body, holder, errors);
            if refused.is_empty() {
                break;
            }
            mark(&mut body.tags, &refused);
            body.fields.iter_mut().for_each(|field| mark(&mut field.tags, &refused));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Struct,
    Enum,
    Variant,
}

struct Checker<'a> {
    body: &'a Body,
    holder: Holder,
    errors: &'a Errors,
    refused: RefCell<Vec<u32>>,
}

/// A list of tags and where it stands.
#[derive(Clone)]
struct List<'a> {
    tags: &'a [Tag],
    /// The list that is written directly in the attribute.
    top: &'a [Tag],
    /// The field that holds the attribute, unless the type does.
    field: Option<&'a crate::model::Field>,
    /// The tags around it, outermost first.
    around: Vec<&'a Tag>,
}

impl<'a> List<'a> {
    /// The last step taken to reach the value.
    fn reach(&self) -> Option<&'a Reach> {
        self.around.iter().rev().find_map(|tag| match &tag.kind {
            Kind::Reach(reach) => Some(reach),
            _ => None,
        })
    }

    /// This list and those around it on the same value, innermost first.
    fn enclosing(&self) -> Vec<&'a [Tag]> {
        let mut lists = Vec::new();
        for tag in self.around.iter().rev() {
            lists.push(tag.tags.as_slice());
            if matches!(tag.kind, Kind::Reach(_)) {
                return lists;
            }
        }
        lists.push(self.top);
        lists
    }

    /// Whether it is the first list on its value, and not inside a wrapper or condition.
    fn is_outermost(&self) -> bool {
        self.enclosing().len() == 1
    }
}

impl<'a> Checker<'a> {
    /// The indexes of the tags to refuse.
    fn run(body: &'a Body, holder: Holder, errors: &'a Errors) -> Vec<u32> {
        let checker = Self { body, holder, errors, refused: RefCell::default() };
        let fields = body.fields.iter().map(|field| (field.tags.as_slice(), Some(field)));
        for (tags, field) in [(body.tags.as_slice(), None)].into_iter().chain(fields) {
            checker.list(&List { tags, top: tags, field, around: Vec::new() });
        }
        checker.groups_of_fields();
        checker.modes();
        checker.refused.into_inner()
    }

    fn list(&self, list: &List<'a>) {
        self.contradictions(list.tags);
        self.idle_minimums(list);
        self.identity(list);
        self.groups_of_parts(list);
        for tag in list.tags {
            self.placement(tag, list);
            self.steering(tag, list);
            self.derived_value(tag, list);
            self.field_names(tag, list);
            self.argument(tag);
            let around = [list.around.as_slice(), &[tag]].concat();
            self.list_inside(&List { tags: &tag.tags, around, ..*list });
        }
    }

    fn list_inside(&self, list: &List<'a>) {
        if !list.tags.is_empty() {
            self.list(list);
        }
    }

    /// Whether the list's value is the struct or variant that holds the attribute.
    fn is_on_holder(&self, list: &List) -> bool {
        list.field.is_none() && list.reach().is_none() && self.body.style != Style::Newtype
    }

    fn refuse(&self, tag: &Tag, message: impl Display) {
        self.refuse_at(tag, tag.span, message);
    }

    fn refuse_at(&self, tag: &Tag, span: proc_macro2::Span, message: impl Display) {
        if !self.refused.borrow().contains(&tag.index) {
            self.errors.add(span, message);
            self.refused.borrow_mut().push(tag.index);
        }
    }

    /// Refuses a tag that lacks a companion. If `excused`, a mistake that was already reported
    /// may be that companion.
    fn miss(&self, tag: &Tag, excused: bool, message: impl Display) {
        if excused { self.refused.borrow_mut().push(tag.index) } else { self.refuse(tag, message) }
    }
}

fn mark(tags: &mut [Tag], refused: &[u32]) {
    for tag in tags {
        if refused.contains(&tag.index) {
            tag.kind = Kind::Refused;
            tag.tags.clear();
        }
        mark(&mut tag.tags, refused);
    }
}
