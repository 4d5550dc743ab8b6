//! What each tag is called, and which arguments it takes.

use darling::FromMeta;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result};
use validation_language::formats::{FORMATS, Format};
use validation_language::spelling::unknown;
use validation_language::tags::{Quorum, Spec, Takes, ValueTag};

use super::arguments::{self, Call, Form, bare, condition, constant, field_path, name};
use super::spelling;
use crate::model::{Argument, KeyPart, Kind, ListType, Literal, Reach, Wrapper};

/// The tags that are not a [`ValueTag`], for suggestions.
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
    "not_key_of",
    "unique_by",
    "total",
    "matching",
    "message",
    "partial",
    "zero_is_none",
    "with",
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
pub struct ModeOptions {
    #[darling(default)]
    pub modality: String,
}

#[derive(FromMeta)]
struct StageOptions {
    since: Option<String>,
}

/// A tag that holds other tags, and those tags.
pub fn nesting(call: &Call) -> Result<Option<(Kind, Vec<Expr>)>> {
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
        "matching" => led("condition", &|it| Ok(Kind::Reach(Reach::Matching(condition(it)?)))),
        "total" => match Call::read(&call.list(1, "field_name, bounds…")?[0]) {
            Some(Call { form: Form::Value(_) | Form::List(_), .. }) => {
                plain(Kind::Reach(Reach::Total(Vec::new())))
            }
            _ => led("field_name", &|it| Ok(Kind::Reach(Reach::Total(field_path(it)?)))),
        },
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
pub fn simple(call: &Call) -> Result<Kind> {
    let word = |kind| call.word().map(|()| kind);
    let member = |quorum| {
        let MemberOptions { union, member_name } = call.options("union = \"name\"")?;
        Ok(Kind::Member { quorum, union, name: member_name })
    };
    match call.name.as_str() {
        "enum_exclude" => word(Kind::EnumExclude),
        "custom_unique" => word(Kind::CustomUnique),
        "opaque" => word(Kind::Opaque),
        "partial" => word(Kind::Partial),
        "zero_is_none" => word(Kind::ZeroIsNone),
        "with" => match call.value("StandIn")? {
            path @ Expr::Path(_) => syn::parse2(path.to_token_stream()).map(Kind::With),
            _ => Err(call.usage(" = StandIn")),
        },
        "unique_by" => call
            .list(1, "field_name, …")?
            .iter()
            .map(key_part)
            .collect::<Result<_>>()
            .map(Kind::UniqueBy),
        "sensitive" => word(Kind::Sensitive),
        "list_type" => list_type(call, &["atomic", "set", "map"]).map(Kind::ListType),
        "unique" => list_type(call, &["set", "map"]).map(Kind::Unique),
        "list_map_key" => name(call.value("field_name")?).map(Kind::ListMapKey),
        "union_member" => member(Quorum::ExactlyOne),
        "zero_or_one_of_member" => member(Quorum::AtMostOne),
        "at_least_one_of_member" => member(Quorum::AtLeastOne),
        "union_discriminator" => call
            .options("union = \"name\"")
            .map(|UnionOptions { union }| Kind::UnionDiscriminator { union }),
        "mode_discriminator" => call
            .options("modality = \"name\"")
            .map(|ModeOptions { modality }| Kind::ModeDiscriminator { modality }),
        "key_of" | "not_key_of" => match Call::of("field", call.value("field(list)")?).as_deref() {
            Some([path]) => {
                field_path(path).map(|holder| Kind::KeyOf { wanted: call.name == "key_of", holder })
            }
            _ => Err(call.usage(" = field(list)")),
        },
        "custom" => custom(call),
        #[cfg(feature = "cel")]
        "cel" => super::cel::read(call).map(|cel| Kind::Cel(cel.into())),
        name => match ValueTag::named(name).filter(|tag| tag.spec().takes != Takes::Update) {
            Some(tag) => Ok(Kind::Rule(tag, argument(tag.spec(), call)?)),
            None => Err(Error::new(call.span, spelling::unknown_tag(name))),
        },
    }
}

fn argument(spec: &Spec, call: &Call) -> Result<Argument> {
    match spec.takes {
        Takes::Nothing | Takes::Update => call.word().map(|()| Argument::Nothing),
        Takes::Operand(_) => operand(call.value("1")?),
        Takes::Size(..) => {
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
            let known = Vec::from_iter(FORMATS.iter().map(|format| format.name));
            let unknown =
                || Error::new(written.span(), unknown("format", &written.value(), &known));
            Ok(Argument::Format(Format::named(&written.value()).ok_or_else(unknown)?.name))
        }
        Takes::Pattern => {
            let written = call.string("\"^[a-z]+$\"")?;
            #[cfg(feature = "regex")]
            let checked = validation_language::pattern::check(&written.value());
            #[cfg(not(feature = "regex"))]
            let checked = Err("patterns need the feature `regex` of validation-runtime");
            checked
                .map(|()| Argument::Pattern(written.value()))
                .map_err(|it| Error::new(written.span(), it))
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

fn key_part(part: &Expr) -> Result<KeyPart> {
    match Call::read(part).filter(|call| call.name == "caseless") {
        None => Ok(KeyPart { path: field_path(part)?, caseless: false }),
        Some(Call { form: Form::Word, .. }) => Ok(KeyPart { path: Vec::new(), caseless: true }),
        Some(call) => match call.list(1, "field_name")? {
            [path] => Ok(KeyPart { path: field_path(path)?, caseless: true }),
            _ => Err(call.usage("(field_name)")),
        },
    }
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
pub fn split_options<T: FromMeta>(arguments: &[Expr], name: &str) -> Result<(T, Vec<Expr>)> {
    let is_option = |argument: &Expr| Call::read(argument).is_some_and(|call| call.name == name);
    let (options, rest): (Vec<_>, Vec<_>) = arguments.iter().cloned().partition(is_option);
    Ok((arguments::options(&options)?, rest))
}
