//! Reads a list of tags.

use std::cell::Cell;

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result};
use validation_language::spelling::unknown;
use validation_language::tags::{Takes, ValueTag};

use super::arguments::{Call, bare, constant, field_path, message};
use super::kinds::{ModeOptions, nesting, simple, split_options};
use crate::errors::Errors;
use crate::model::{Argument, Kind, Tag, Wrapper};

pub struct Parser<'a> {
    pub errors: &'a Errors,
    count: Cell<u32>,
}

impl<'a> Parser<'a> {
    pub fn new(errors: &'a Errors) -> Self {
        Self { errors, count: Cell::new(0) }
    }

    /// The contents of all the `#[k8s(...)]` attributes, as one list.
    pub fn arguments(&self, attributes: &[syn::Attribute]) -> Vec<Expr> {
        let ours = attributes.iter().filter(|attribute| attribute.path().is_ident("k8s"));
        let parse = Punctuated::<Expr, syn::Token![,]>::parse_terminated;
        ours.filter_map(|attribute| self.errors.keep(attribute.parse_args_with(parse)))
            .flatten()
            .collect()
    }

    pub fn list(&self, arguments: &[Expr]) -> Vec<Tag> {
        merge(arguments.iter().flat_map(|argument| {
            let tags = self.errors.keep(self.tags(argument));
            tags.unwrap_or_else(|| vec![self.tag("", argument.span(), Kind::Refused, Vec::new())])
        }))
    }

    fn tag(&self, name: &str, span: Span, kind: Kind, tags: Vec<Tag>) -> Tag {
        Tag {
            name: name.to_owned(),
            span,
            index: self.count.replace(self.count.get() + 1),
            kind,
            message: None,
            tags,
        }
    }

    /// One written tag. A few stand for several.
    fn tags(&self, argument: &Expr) -> Result<Vec<Tag>> {
        let not_a_tag =
            || Error::new(argument.span(), "write a tag here, such as `required` or `minimum = 1`");
        let call = &Call::read(argument).ok_or_else(not_a_tag)?;
        let tag = |kind, inner: &[Expr]| self.tag(&call.name, call.span, kind, self.list(inner));
        match call.name.as_str() {
            "update" => call
                .list(1, "no_modify, no_unset")?
                .iter()
                .map(|change| self.update(change))
                .collect(),
            "dependent_required" | "dependent_forbidden" => {
                let required = call.name == "dependent_required";
                let others = call.list(1, "other_field")?.iter();
                others
                    .map(|other| {
                        Ok(tag(Kind::Dependent { required, other: field_path(other)? }, &[]))
                    })
                    .collect()
            }
            "if_mode" => {
                let example = "\"Mode\", tags…";
                let (ModeOptions { modality }, rest) =
                    split_options(call.list(2, example)?, "modality")?;
                let (modes, inner) =
                    rest.split_at(rest.iter().take_while(|it| is_mode(it)).count());
                if modes.is_empty() || inner.is_empty() {
                    return Err(call.usage(&format!("({example})")));
                }
                let inner = self.list(inner);
                let kind = |mode| {
                    constant(mode).map(|mode| Kind::IfMode { modality: modality.clone(), mode })
                };
                modes
                    .iter()
                    .map(|mode| Ok(self.tag(&call.name, call.span, kind(mode)?, inner.clone())))
                    .collect()
            }
            "message" => self.worded(call),
            "relaxed" => Ok(vec![self.relaxed(call)?]),
            _ => Ok(vec![match nesting(call)? {
                Some((kind, inner)) => tag(kind, &inner),
                None => tag(simple(call)?, &[]),
            }]),
        }
    }

    fn update(&self, change: &Expr) -> Result<Tag> {
        let changes = || ValueTag::ALL.iter().filter(|tag| tag.spec().takes == Takes::Update);
        let written = quote::quote!(#change).to_string();
        let tag = changes().find(|tag| tag.spec().name == written).ok_or_else(|| {
            let known: Vec<_> = changes().map(|tag| tag.spec().name).collect();
            Error::new(change.span(), unknown("change", &written, &known))
        })?;
        Ok(self.tag(&written, change.span(), Kind::Rule(*tag, Argument::Nothing), Vec::new()))
    }

    fn worded(&self, call: &Call) -> Result<Vec<Tag>> {
        let example = "\"text\", tags…";
        let arguments = call.list(2, example)?;
        let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = bare(&arguments[0]) else {
            return Err(call.usage(&format!("({example})")));
        };
        let mut tags = self.list(&arguments[1..]);
        if !give_message(&mut tags, &message(text)?) {
            self.errors.add(
                call.span,
                "no error would get this message: put it around a tag that can fail",
            );
        }
        Ok(tags)
    }

    fn relaxed(&self, call: &Call) -> Result<Tag> {
        let example = "\"Gate\", from(tags…), to(tags…)";
        let usage = || call.usage(&format!("({example})"));
        let [option, from, to] = call.list(3, example)? else { return Err(usage()) };
        let side = |name, wrapper, side: &Expr| {
            let inner = Call::of(name, side).ok_or_else(usage)?;
            Ok::<_, Error>(self.tag(name, side.span(), Kind::Wrapper(wrapper), self.list(&inner)))
        };
        let sides = vec![side("from", Wrapper::From, from)?, side("to", Wrapper::To, to)?];
        Ok(self.tag(&call.name, call.span, Kind::Relaxed(bare(option).clone()), sides))
    }
}

/// Gives `text` to the tags that can fail and have no message yet, and says whether there were any.
fn give_message(tags: &mut [Tag], text: &str) -> bool {
    tags.iter_mut().fold(false, |given, tag| {
        let takes_it = tag.message.is_none() && tag.can_fail();
        if takes_it {
            tag.message = Some(text.to_owned());
        }
        give_message(&mut tag.tags, text) || takes_it || given
    })
}

/// Joins the tags that have one target.
pub fn merge(tags: impl IntoIterator<Item = Tag>) -> Vec<Tag> {
    let mut merged: Vec<Tag> = Vec::new();
    for tag in tags {
        // Each `tightened` or `relaxed` is judged on its own tags.
        let joins = !tag.tags.is_empty()
            && !matches!(tag.kind, Kind::Wrapper(Wrapper::Tightened) | Kind::Relaxed(_));
        match merged.iter_mut().find(|earlier| joins && earlier.kind == tag.kind) {
            Some(earlier) => {
                earlier.message = earlier.message.take().or(tag.message);
                earlier.tags = merge(earlier.tags.drain(..).chain(tag.tags).collect::<Vec<_>>())
            }
            None => merged.push(tag),
        }
    }
    merged
}

/// Tags start in lower case. Literals, constants and variants do not.
fn is_mode(argument: &Expr) -> bool {
    Call::read(argument).is_none_or(|call| call.name.starts_with(char::is_uppercase))
}
