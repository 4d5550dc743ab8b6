//! Reads a list of tags.

use std::cell::Cell;

use darling::FromMeta;
use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result};

use super::arguments::{self, Call, Form, bare, condition, constant, field_path, name};
use super::{pattern, spelling};
use crate::errors::{Errors, unknown};
use crate::model::{Argument, GroupKind, Kind, ListType, Literal, Reach, Tag, Wrapper};
use crate::rules::{FORMATS, RULES, Spec, Takes};

/// The tags that are not in [`RULES`], for suggestions.
pub const STRUCTURAL: &[&str] = &[
    "enum_exclude",
    "list_type",
    "unique",
    "list_map_key",
    "custom_unique",
    "each_val",
    "each_key",
    "subfield",
    "item",
    "entry",
    "if_int",
    "if_string",
    "update",
    "union_member",
    "zero_or_one_of_member",
    "at_least_one_of_member",
    "union_discriminator",
    "mode_discriminator",
    "if_mode",
    "when",
    "dependent_required",
    "dependent_forbidden",
    "key_of",
    "custom",
    "cel",
    "if_enabled",
    "if_disabled",
    "if_subresource",
    "if_not_subresource",
    "alpha",
    "beta",
    "warn",
    "tightened",
    "relaxed",
    "opaque",
    "sensitive",
];

pub struct Parser<'a> {
    pub errors: &'a Errors,
    count: Cell<u32>,
}

#[derive(FromMeta)]
struct MemberOptions {
    #[darling(default)]
    union: String,
    member_name: Option<String>,
}

#[derive(FromMeta)]
struct UnionOptions {
    #[darling(default)]
    union: String,
}

#[derive(FromMeta)]
struct ModeOptions {
    #[darling(default)]
    modality: String,
}

#[derive(FromMeta)]
struct StageOptions {
    since: Option<String>,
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
            "relaxed" => Ok(vec![self.relaxed(call)?]),
            _ => Ok(vec![match nesting(call)? {
                Some((kind, inner)) => tag(kind, &inner),
                None => tag(simple(call)?, &[]),
            }]),
        }
    }

    fn update(&self, change: &Expr) -> Result<Tag> {
        let changes = || RULES.iter().filter(|spec| spec.takes == Takes::Update);
        let written = quote::quote!(#change).to_string();
        let spec = changes().find(|spec| spec.name == written).ok_or_else(|| {
            let known: Vec<_> = changes().map(|spec| spec.name).collect();
            Error::new(change.span(), unknown("change", &written, &known))
        })?;
        Ok(self.tag(spec.name, change.span(), Kind::Rule(spec, Argument::Nothing), Vec::new()))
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

/// Joins the tags that have one target.
pub fn merge(tags: impl IntoIterator<Item = Tag>) -> Vec<Tag> {
    let mut merged: Vec<Tag> = Vec::new();
    for tag in tags {
        // Each `tightened` or `relaxed` is judged on its own tags.
        let joins = !tag.tags.is_empty()
            && !matches!(tag.kind, Kind::Wrapper(Wrapper::Tightened) | Kind::Relaxed(_));
        match merged.iter_mut().find(|earlier| joins && earlier.kind == tag.kind) {
            Some(earlier) => {
                earlier.tags = merge(earlier.tags.drain(..).chain(tag.tags).collect::<Vec<_>>())
            }
            None => merged.push(tag),
        }
    }
    merged
}

/// A tag that holds other tags, and those tags.
fn nesting(call: &Call) -> Result<Option<(Kind, Vec<Expr>)>> {
    let plain = |kind| Ok((kind, call.list(1, "tags…")?.to_vec()));
    let led = |lead: &str, kind: &dyn Fn(&Expr) -> Result<Kind>| {
        let arguments = call.list(2, &format!("{lead}, tags…"))?;
        Ok((kind(&arguments[0])?, arguments[1..].to_vec()))
    };
    let switch = |lead, wrapper: fn(Expr) -> Wrapper| {
        led(lead, &|it| Ok(Kind::Wrapper(wrapper(bare(it).clone()))))
    };
    let stage = |wrapper: fn(Option<String>) -> Wrapper| {
        let (StageOptions { since }, inner) = split_options(call.list(1, "tags…")?, "since")?;
        if inner.is_empty() {
            Err(call.usage("(tags…)"))
        } else {
            Ok((Kind::Wrapper(wrapper(since)), inner))
        }
    };
    let parsed = match call.name.as_str() {
        "each_val" => plain(Kind::Reach(Reach::EachVal)),
        "each_key" => plain(Kind::Reach(Reach::EachKey)),
        "if_int" => plain(Kind::Reach(Reach::IfInt)),
        "if_string" => plain(Kind::Reach(Reach::IfString)),
        "subfield" => led("field_name", &|field| Ok(Kind::Reach(Reach::Subfield(name(field)?)))),
        "item" => led("key(name = \"value\")", &|key| Ok(Kind::Reach(item_key(key)?))),
        "entry" => led("\"key\"", &|key| Ok(Kind::Reach(Reach::Entry(constant(key)?)))),
        "when" => led("condition", &|it| Ok(Kind::When(condition(it)?))),
        "if_enabled" => switch("\"Gate\"", Wrapper::IfEnabled),
        "if_disabled" => switch("\"Gate\"", Wrapper::IfDisabled),
        "if_subresource" => switch("\"/status\"", Wrapper::IfSubresource),
        "if_not_subresource" => switch("\"/status\"", Wrapper::IfNotSubresource),
        "alpha" => stage(|since| Wrapper::Alpha { since }),
        "beta" => stage(|since| Wrapper::Beta { since }),
        "warn" => plain(Kind::Wrapper(Wrapper::Warn)),
        "tightened" => plain(Kind::Wrapper(Wrapper::Tightened)),
        _ => return Ok(None),
    };
    parsed.map(Some)
}

/// A tag that holds no others.
fn simple(call: &Call) -> Result<Kind> {
    let word = |kind| call.word().map(|()| kind);
    let member = |kind| {
        let MemberOptions { union, member_name } = call.options("union = \"name\"")?;
        Ok(Kind::Member { kind, union, name: member_name })
    };
    match call.name.as_str() {
        "enum_exclude" => word(Kind::EnumExclude),
        "custom_unique" => word(Kind::CustomUnique),
        "opaque" => word(Kind::Opaque),
        "sensitive" => word(Kind::Sensitive),
        "list_type" => list_type(call, &["atomic", "set", "map"]).map(Kind::ListType),
        "unique" => list_type(call, &["set", "map"]).map(Kind::Unique),
        "list_map_key" => name(call.value("field_name")?).map(Kind::ListMapKey),
        "union_member" => member(GroupKind::Union),
        "zero_or_one_of_member" => member(GroupKind::ZeroOrOneOf),
        "at_least_one_of_member" => member(GroupKind::AtLeastOneOf),
        "union_discriminator" => call
            .options("union = \"name\"")
            .map(|UnionOptions { union }| Kind::UnionDiscriminator { union }),
        "mode_discriminator" => call
            .options("modality = \"name\"")
            .map(|ModeOptions { modality }| Kind::ModeDiscriminator { modality }),
        "key_of" => match Call::of("field", call.value("field(list)")?).as_deref() {
            Some([path]) => field_path(path).map(Kind::KeyOf),
            _ => Err(call.usage(" = field(list)")),
        },
        "custom" => custom(call),
        #[cfg(feature = "cel")]
        "cel" => cel(call),
        name => match RULES.iter().find(|spec| spec.name == name && spec.takes != Takes::Update) {
            Some(spec) => Ok(Kind::Rule(spec, argument(spec, call)?)),
            None => Err(Error::new(call.span, spelling::unknown_tag(name))),
        },
    }
}

fn argument(spec: &Spec, call: &Call) -> Result<Argument> {
    match spec.takes {
        Takes::Nothing | Takes::Update => call.word().map(|()| Argument::Nothing),
        Takes::Operand => operand(call.value("1")?),
        Takes::Size => {
            let size = constant(call.value("8")?)?;
            match size.value {
                Literal::Integer(0..=0xFFFF_FFFF) | Literal::Other(_) => {
                    Ok(Argument::Constant(size))
                }
                _ => Err(Error::new(
                    size.span,
                    format!("`{}` needs a whole number from 0 to {}", spec.name, u32::MAX),
                )),
            }
        }
        Takes::Format => {
            let written = call.string("\"k8s-short-name\"")?;
            let format = FORMATS.iter().find(|format| **format == written.value());
            let unknown =
                || Error::new(written.span(), unknown("format", &written.value(), FORMATS));
            Ok(Argument::Format(format.ok_or_else(unknown)?))
        }
        Takes::Pattern => {
            let written = call.string("\"^[a-z]+$\"")?;
            let ascii = pattern::to_ascii(&written.value())
                .map_err(|message| Error::new(written.span(), message))?;
            Ok(Argument::Pattern { written: written.value(), ascii })
        }
        Takes::Values => call
            .list(1, "\"A\", \"B\"")?
            .iter()
            .map(constant)
            .collect::<Result<_>>()
            .map(Argument::Values),
    }
}

fn operand(value: &Expr) -> Result<Argument> {
    let Some(arguments) = Call::of("field", value) else {
        return constant(value).map(Argument::Constant);
    };
    let usage = || Error::new(value.span(), "write `field(a.b)` or `field(a.b, or = default)`");
    let (path, or) = match arguments.as_slice() {
        [path] => (path, None),
        [path, or] => match Call::read(or) {
            Some(Call { name, form: Form::Value(default), .. }) if name == "or" => {
                (path, Some(constant(default)?))
            }
            _ => return Err(usage()),
        },
        _ => return Err(usage()),
    };
    Ok(Argument::Field { path: field_path(path)?, or })
}

fn list_type(call: &Call, known: &[&str]) -> Result<ListType> {
    let written = call.string("\"set\"")?;
    match written.value().as_str() {
        "atomic" if known.contains(&"atomic") => Ok(ListType::Atomic),
        "set" => Ok(ListType::Set),
        "map" => Ok(ListType::Map),
        other => Err(Error::new(written.span(), unknown("list type", other, known))),
    }
}

fn item_key(key: &Expr) -> Result<Reach> {
    let usage = || Error::new(key.span(), "write `key(field_name = value, …)`");
    let pairs = Call::of("key", key).filter(|pairs| !pairs.is_empty()).ok_or_else(usage)?;
    let pair = |pair| match bare(pair) {
        Expr::Assign(assign) => Ok((name(&assign.left)?, constant(&assign.right)?)),
        _ => Err(usage()),
    };
    let mut keys = pairs.iter().map(pair).collect::<Result<Vec<_>>>()?;
    keys.sort_by_key(|(name, _)| name.id());
    Ok(Reach::Item(keys))
}

#[cfg(feature = "cel")]
fn cel(call: &Call) -> Result<Kind> {
    let example = "rule = \"self > 0\", message = \"…\"";
    let arguments = call.list(1, example)?;
    if !arguments.iter().filter_map(Call::read).any(|argument| argument.name == "rule") {
        return Err(call.usage(&format!("({example})")));
    }
    crate::cel::Rule::new(arguments::options(arguments)?).map(Kind::Cel)
}

fn custom(call: &Call) -> Result<Kind> {
    let usage = || {
        Error::new(
            call.span,
            "write `custom = function` or `custom(function, fields(a, b.c))`, without quotes",
        )
    };
    let (function, fields) = match &call.form {
        Form::Value(function) => (*function, Vec::new()),
        Form::List(arguments) => match arguments.as_slice() {
            [function] => (function, Vec::new()),
            [function, fields] => (
                function,
                Call::of("fields", fields).filter(|it| !it.is_empty()).ok_or_else(usage)?,
            ),
            _ => return Err(usage()),
        },
        Form::Word => return Err(usage()),
    };
    if matches!(bare(function), Expr::Lit(_)) {
        return Err(usage());
    }
    Ok(Kind::Custom {
        function: function.clone(),
        fields: fields.iter().map(field_path).collect::<Result<_>>()?,
    })
}

/// Takes the option `name` out from among a wrapper's tags.
fn split_options<T: FromMeta>(arguments: &[Expr], name: &str) -> Result<(T, Vec<Expr>)> {
    let is_option = |argument: &Expr| Call::read(argument).is_some_and(|call| call.name == name);
    let (options, rest): (Vec<_>, Vec<_>) = arguments.iter().cloned().partition(is_option);
    Ok((arguments::options(&options)?, rest))
}

/// Tags start in lower case. Literals, constants and variants do not.
fn is_mode(argument: &Expr) -> bool {
    Call::read(argument).is_none_or(|call| call.name.starts_with(char::is_uppercase))
}
