//! Has the compiler check the names and the types of the fields that a rule reads.
//!
//! Only the compiler knows a field's type, and only the macro can check a rule. So the macro tries
//! each class of type in the field's place, and passes on what it would say of those that fail.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use validation_cel::{Member, Object, Reads, Rule, Type};

use crate::emit::{Emitter, bounds, code, code_at, ident, view};
use crate::model::{Body, Cel, Field, Kind, PathStep, Reach, Style, Tag};

/// A list of tags that is written directly in an attribute.
struct Root<'a> {
    ty: syn::Type,
    view: TokenStream,
    tags: &'a [Tag],
    /// On a variant, the field of the enum that holds what `self` stands for.
    content: Option<TokenStream>,
}

/// The way to a value that a rule reads: by the name of a field, or with `None` to any item.
type Route<'a> = Vec<Option<&'a Member>>;

impl Emitter<'_> {
    /// With `generic`, the checks that name a type parameter.
    pub(in crate::emit) fn cel_checks(&self, generic: bool) -> TokenStream {
        let variants = self.item.variants.iter().flatten().map(|it| (&it.body, it.content_step()));
        let bodies = [(&self.item.body, PathStep::Stay)].into_iter().chain(variants);
        let mut checks = TokenStream::new();
        for Root { ty, view, tags, content } in
            bodies.flat_map(|(body, step)| self.roots(body, &step))
        {
            let root = match bounds::concrete(&ty, self.item) {
                Some(ty) if !generic => ty,
                // What a parameter stands for has no outline, but the type's own fields do.
                None if generic && ty == syn::parse_quote!(Self) => ty,
                _ => continue,
            };
            let found =
                calls(&code!(&__rt::cel::part::<#root, #view>), tags, &[], content.as_ref());
            checks.extend(found.iter().map(|call| {
                if generic { code!(const { #call };) } else { code!(const _: () = #call;) }
            }));
        }
        checks
    }

    fn roots<'a>(&self, body: &'a Body, content: &PathStep) -> Vec<Root<'a>> {
        let content =
            if let PathStep::Field(name) = content { Some(code!(Name(#name))) } else { None };
        let own = Root {
            ty: syn::parse_quote!(Self),
            view: self.lens.clone(),
            tags: &body.tags,
            content,
        };
        let of_field = |field: &'a Field| {
            let tags = body.tags_of(field);
            Root { ty: field.ty.clone(), view: view::of(tags), tags, content: None }
        };
        let own = (body.style != Style::Newtype).then_some(own);
        own.into_iter().chain(body.fields.iter().map(of_field)).collect()
    }
}

/// A check for each value that the rules in `tags` read, `outer` hops away from `root`.
fn calls(
    root: &TokenStream,
    tags: &[Tag],
    outer: &[TokenStream],
    content: Option<&TokenStream>,
) -> Vec<TokenStream> {
    let inside = |tag: &Tag, hop| calls(root, &tag.tags, &[outer, &[hop]].concat(), None);
    let under = |tag: &Tag| match &tag.kind {
        Kind::Cel(cel) => {
            let outer = Vec::from_iter(outer.iter().chain(content));
            Vec::from_iter(readings(cel).map(|(hops, written)| {
                code_at!(tag.span => __rt::cel::check(#root, &[#(__rt::cel::Hop::#outer,)* #(__rt::cel::Hop::#hops),*], #written))
            }))
        }
        // Another format would give the string another type than its field has.
        _ if !matches!(tag.kind, Kind::Reach(Reach::EachVal))
            && tag.tags.iter().any(|it| it.unit().is_some()) =>
        {
            Vec::new()
        }
        Kind::Reach(Reach::Subfield(name)) => {
            let id = name.id();
            inside(tag, code!(Member(#id)))
        }
        Kind::Reach(Reach::EachVal)
            if !outer.is_empty() && tag.tags.iter().any(|it| it.unit().is_some()) =>
        {
            Vec::new()
        }
        Kind::Reach(Reach::EachVal | Reach::Item(_) | Reach::Entry(_)) => inside(tag, code!(Each)),
        Kind::Reach(Reach::EachKey | Reach::IfString) => {
            calls(&code!(&__rt::cel::text_part), &tag.tags, &[], None)
        }
        Kind::Reach(Reach::IfInt) => {
            calls(&code!(&__rt::cel::part::<i32, __rt::Plain>), &tag.tags, &[], None)
        }
        _ => calls(root, &tag.tags, outer, content),
    };
    tags.iter().flat_map(under).collect()
}

/// The hops to each value that a tag reads, and how its rule spells them.
fn readings(cel: &Cel) -> impl Iterator<Item = (Vec<TokenStream>, String)> {
    let rules = [(&cel.rule, Type::Bool)]
        .into_iter()
        .chain(cel.message_expression.iter().map(|it| (it, Type::String)));
    rules.flat_map(move |(rule, result)| {
        ends(&rule.reads).into_iter().map(move |(route, is_used)| {
            let (mut hops, mut written) = (Vec::new(), "self".to_owned());
            for member in &route {
                let name = member.map(|it| &*it.field);
                hops.push(name.map_or(code!(Item), |name| code!(Name(#name))));
                written += &member.map_or("[*]".to_owned(), |it| format!(".{}", it.written));
            }
            let misfits = misfits(rule, &route, cel.optional_old_self, &result);
            // In a macro over a map, an item is a key, which is never opaque.
            let must_be_readable = is_used && route.last() != Some(&None);
            hops.push(code!(End { is_used: #must_be_readable, misfits: &[#(#misfits),*] }));
            (hops, written)
        })
    })
}

/// The routes to the values of which no part is named, and whether each is used or only tested for.
fn ends(reads: &Reads) -> Vec<(Route<'_>, bool)> {
    let parts = reads
        .fields
        .iter()
        .map(|(member, reads)| (Some(member), reads))
        .chain(reads.items.as_deref().map(|it| (None, it)));
    let under = |(hop, part)| {
        ends(part).into_iter().map(move |(route, is_used)| ([vec![hop], route].concat(), is_used))
    };
    let found = Vec::from_iter(parts.flat_map(under));
    if found.is_empty() { vec![(Vec::new(), reads.whole)] } else { found }
}

/// The classes that the value at the end of `route` cannot have, each with the reason.
fn misfits(rule: &Rule, route: &Route, old_is_optional: bool, result: &Type) -> Vec<TokenStream> {
    let flaw = |end: Type| {
        let this = route.iter().rfold(end, |inner, hop| match hop {
            Some(member) => Type::Object(Rc::new(Holding(member.field.to_string(), inner))),
            None => inner.list(),
        });
        rule.check(&this, old_is_optional, result).err()
    };
    // The route was taken to lead through objects and lists. If it does not, nothing is known.
    if flaw(Type::Unknown).is_some() {
        return Vec::new();
    }
    let classes = [
        ("Bool", Type::Bool),
        ("Int", Type::Int),
        ("Double", Type::Double),
        ("String", Type::String),
        ("Bytes", Type::Bytes),
        ("Duration", Type::Duration),
        ("Timestamp", Type::Timestamp),
        ("List", Type::Unknown.list()),
        ("Map", Type::String.map_to(Type::Unknown)),
    ];
    let misfit = |(class, ty)| {
        let (class, flaw) = (ident(class, Span::call_site()), flaw(ty)?.to_string());
        Some(code!((__rt::cel::Class::#class, #flaw)))
    };
    classes.into_iter().filter_map(misfit).collect()
}

/// An object of which one field is known.
struct Holding(String, Type);

impl Object for Holding {
    fn name(&self) -> String {
        "object".into()
    }

    fn field(&self, name: &str) -> Option<Type> {
        Some(if name == self.0 { self.1.clone() } else { Type::Unknown })
    }

    fn field_names(&self) -> Vec<String> {
        vec![self.0.clone()]
    }
}
