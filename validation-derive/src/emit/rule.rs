//! A tag that judges one value: as a value of the runtime's `Rule`, or else as a call.

use proc_macro2::{Span, TokenStream};
use validation_language::formats::FORMATS;
use validation_language::tags::{Takes, ValueTag};
use validation_language::wording::AND;

use super::{Emitter, code, code_at, constant, ident, option, relation, view};
use crate::hoist::plan::{Access, Action, Expectation, Guard, Setting, Task};
use crate::model::{Argument, KeyPart, Kind, Reach, Representation, Tag, Wrapper, any};

impl Emitter<'_> {
    /// The task as a value, unless it needs code of its own.
    pub(super) fn as_rule(&self, task: &Task) -> Option<TokenStream> {
        let (tag, span) = task.tag.map(|tag| (tag, tag.span))?;
        let mut rule = match (&task.action, &tag.kind) {
            (Action::Rule(setting), Kind::Rule(rule, argument)) => {
                self.of_table(tag, *rule, argument, *setting)
            }
            (Action::Rule(_), Kind::EnumExclude) => self.exclude(span),
            (Action::Unique, _) => code_at!(span => __rt::Unique),
            (Action::SkipUnset, _) => return Some(code!(__rt::Optional)),
            (Action::Expect(expectation), _) => return expect(expectation, span),
            (Action::Into(Access::Reach(reach @ (Reach::EachVal | Reach::EachKey)), block), _) => {
                let rules =
                    Self { on_holder: false, part: None, ..*self }.as_rules(block, &block.tasks)?;
                let name = ident(&format!("{reach:?}"), span);
                return Some(code_at!(span => __rt::#name(#rules)));
            }
            _ => return None,
        };
        if let Some(wording) = self.wording(task) {
            rule = code_at!(span => __rt::Worded(#wording, #rule));
        }
        Some(match self.id_of(task) {
            Some(id) => code_at!(span => __rt::Named(&#id, #rule)),
            None => rule,
        })
    }

    /// The slot for a task that is a call, knowing which tag its errors are from.
    pub(super) fn marked_slot(&self, task: &Task) -> TokenStream {
        let (id, wording) = (self.id_of(task).into_iter(), self.wording(task).into_iter());
        let span = task.tag.map_or_else(Span::call_site, |tag| tag.span);
        code_at!(span => slot #(.named(&#id))* #(.worded(#wording))*)
    }

    fn id_of(&self, task: &Task) -> Option<TokenStream> {
        task.tag.filter(|_| cfg!(feature = "describe")).map(|tag| self.rule_id(tag))
    }

    fn wording(&self, task: &Task) -> Option<TokenStream> {
        let tag = task.tag?;
        let message = if let Action::Group(group) = &task.action {
            group.message
        } else {
            tag.message.as_deref()
        };
        let item = self.part.filter(|_| tag.is(ValueTag::Required)).and_then(relation::part_name);
        let is_on_presence = tag.is(ValueTag::Required) || tag.is(ValueTag::Forbidden);
        let circumstance = circumstance(&task.guards).filter(|_| is_on_presence);
        (message.is_some() || item.is_some() || circumstance.is_some()).then(|| {
            let (message, item, circumstance) = (option(message), option(item), option(circumstance));
            code!(const { &__rt::Wording { message: #message, item: #item, circumstance: #circumstance } })
        })
    }

    fn of_table(
        &self,
        tag: &Tag,
        rule: ValueTag,
        argument: &Argument,
        setting: Setting,
    ) -> TokenStream {
        let (span, name) = (tag.span, ident(&format!("{rule:?}"), tag.span));
        let flag = match rule {
            ValueTag::Required => Some(setting.excludes_zero),
            ValueTag::Forbidden => Some(self.on_holder),
            _ => tag.is_least_count().then_some(!setting.has_presence_tag),
        };
        let argument = match argument {
            Argument::Nothing => None,
            Argument::Constant(size) if matches!(rule.spec().takes, Takes::Size(..)) => {
                Some(constant::size(size))
            }
            Argument::Constant(constant) => Some(constant::operand(constant)),
            Argument::Field { path, .. } => Some(code_at!(path[path.len() - 1].span() => input)),
            Argument::Values(values) => Some(constant::choices(values.iter())),
            Argument::Pattern(text) => Some(
                code!({ static PATTERN: __rt::LazyRegex = __rt::LazyRegex::new(#text); &PATTERN }),
            ),
            Argument::Format(format) => {
                let row = FORMATS.iter().position(|it| it.name == *format);
                let name = if tag.unit().is_some() { ident("TypedFormat", span) } else { name };
                return code_at!(span => __rt::#name::<#row>);
            }
        };
        let (flag, argument) = (flag.into_iter(), argument.into_iter());
        let value = code_at!(span => __rt::#name #(::<#flag>)* #((#argument))*);
        let pairs_items = matches!(rule, ValueTag::NoAddItem | ValueTag::NoRemoveItem)
            && setting.identity_is_known;
        if pairs_items { code_at!(span => __rt::ByIdentity(#value)) } else { value }
    }

    fn exclude(&self, span: Span) -> TokenStream {
        let variants = || self.item.variants.iter().flatten();
        let is_own = |ident| Some(ident) == self.variant;
        let supported = variants().filter(|variant| {
            let excluded = variant.body.tags.iter().any(|tag| tag.kind == Kind::EnumExclude);
            let is_named =
                !variant.other && !matches!(variant.representation, Representation::Untagged);
            variant.on_wire && is_named && !excluded && !is_own(&variant.ident)
        });
        let supported = supported.map(|variant| &variant.wire_name);
        // What the client sent in place of a catch-all is lost.
        let name =
            option(variants().find(|it| is_own(&it.ident) && !it.other).map(|it| &it.wire_name));
        code_at!(span => __rt::EnumExclude(#name, &[#(#supported),*]))
    }

    pub(super) fn call(&self, slot: &TokenStream, tag: &Tag) -> TokenStream {
        let span = tag.span;
        match &tag.kind {
            Kind::KeyOf { wanted, .. } => code_at!(span => #slot.key_of(#wanted, &input)),
            Kind::UniqueBy(parts) => {
                let reads = parts.iter().map(|KeyPart { path, caseless }| {
                    let span = path.last().map_or(span, |it| it.span());
                    let bind = self.bind_path(&code!(part), &code!(item), false, path);
                    let method = ident(if *caseless { "caseless" } else { "field" }, span);
                    code_at!(span => ({ #bind reader.#method(part) }))
                });
                code_at!(span => #slot.unique_by(|item, reader| #(#reads)&&*))
            }
            Kind::Custom { function, fields } if fields.is_empty() => {
                code_at!(span => #slot.custom(#function))
            }
            Kind::Custom { function, fields } => {
                let inputs = fields
                    .iter()
                    .map(|path| self.bind_path(&code!(input), &code!(slot), self.on_holder, path));
                code_at!(span => #slot.custom_if(|| #(({ #inputs input.input_changed() }))||*, #function))
            }
            #[cfg(feature = "cel")]
            Kind::Cel(cel) => self.cel(slot, tag, cel),
            _ => code!(),
        }
    }
}

/// The feature gates that a rule is under, in words.
fn circumstance(guards: &[Guard]) -> Option<String> {
    let options = guards.iter().filter_map(|guard| match guard {
        Guard::Plain(Wrapper::IfEnabled(syn::Expr::Lit(option))) => {
            Some(format!("{} is enabled", code!(#option)))
        }
        Guard::Plain(Wrapper::IfDisabled(syn::Expr::Lit(option))) => {
            Some(format!("{} is not enabled", code!(#option)))
        }
        _ => None,
    });
    options.reduce(|earlier, next| earlier + AND + &next)
}

fn expect(expectation: &Expectation, span: Span) -> Option<TokenStream> {
    Some(match expectation {
        Expectation::List => code_at!(span => __rt::ExpectList),
        Expectation::Zero => code_at!(span => __rt::ExpectZero),
        Expectation::Pairing => code_at!(span => __rt::ExpectPairing),
        Expectation::KeyedBy(keys) => {
            let keys = view::key_list(keys);
            code_at!(span => __rt::ExpectKeys::<#keys>(__rt::PhantomData))
        }
        Expectation::Key(_) => return None,
    })
}

pub(super) fn expect_key(expectation: &Expectation) -> TokenStream {
    let Expectation::Key(key) = expectation else { return code!() };
    let (member, id) = (&key.0, key.id());
    code_at!(key.span() => slot.expect_keys(|item| item.expect_key::<#id, _, _>(&item.0.#member)))
}

/// Whether these tags can tell two spellings of one quantity, duration or time apart.
pub(super) fn judges_text(tags: &[Tag]) -> bool {
    let reads_text = |tag: &Tag| {
        tag.unit().is_none()
            && tag.value_tag().is_some_and(|it| !it.spec().is_gate && !it.spec().is_transition)
    };
    tags.iter().all(|tag| tag.unit().is_none()) && any(tags, &reads_text)
}
