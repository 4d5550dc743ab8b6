//! A rule as a constant, so that nothing is parsed at run time.

use std::fmt::Debug;

use cel::common::ast::LiteralValue;
use proc_macro2::{Span, TokenStream};

use crate::cel::Rule;
use crate::cel::reads::{Hop, Reads};
use crate::cel::tree::{Expr, Loop, unescape};
use crate::emit::{code, ident};

pub fn program(rule: &Rule) -> TokenStream {
    let (expr, reads) = (expr(&rule.expr), reads(&Reads::of(&rule.expr)));
    let (is_transition, message) = (rule.is_transition, rule.detail());
    code!(__rt::cel::Program { expr: #expr, reads: #reads, is_transition: #is_transition, message: #message })
}

fn expr(node: &Expr) -> TokenStream {
    let variant = match node {
        Expr::Literal(value) => literal(value),
        Expr::Type(name) => code!(Type(#name)),
        Expr::Pattern { written, ascii } => {
            code!(Pattern({ static PATTERN: __rt::Pattern = __rt::Pattern::new(#written, #ascii); &PATTERN }))
        }
        Expr::List(items) => {
            let (items, optional): (Vec<_>, Vec<bool>) =
                items.iter().map(|(it, optional)| (expr(it), *optional)).unzip();
            code!(List(&[#((#items, #optional)),*]))
        }
        Expr::Map(entries) => {
            let entries = entries.iter().map(|(key, value, optional)| {
                let (key, value) = (expr(key), expr(value));
                code!((#key, #value, #optional))
            });
            code!(Map(&[#(#entries),*]))
        }
        Expr::This => code!(This),
        Expr::Old => code!(Old),
        Expr::Local(index) => code!(Local(#index)),
        Expr::Select(parent, field, selection) => {
            let (parent, name, selection) = (expr(parent), name(field), variant(selection));
            code!(Select(&#parent, #name, __rt::cel::Selection::#selection))
        }
        Expr::Index(parent, index, optional) => {
            let (parent, index) = (expr(parent), expr(index));
            code!(Index(&#parent, &#index, #optional))
        }
        Expr::Form(form, operands) => {
            let (form, operands) = (ident(form, Span::call_site()), operands.iter().map(expr));
            code!(#form(#(&#operands),*))
        }
        Expr::Binary(operator, a, b) => {
            let (operator, a, b) = (ident(operator, Span::call_site()), expr(a), expr(b));
            code!(Binary(__rt::cel::Operator::#operator, &#a, &#b))
        }
        Expr::Call { name, is_method, arguments } => {
            let arguments = arguments.iter().map(expr);
            code!(Call { name: #name, is_method: #is_method, arguments: &[#(#arguments),*] })
        }
        Expr::Loop(each) => each_item(each),
    };
    code!(__rt::cel::Expr::#variant)
}

fn literal(value: &LiteralValue) -> TokenStream {
    let of = |variant, value: &dyn quote::ToTokens| {
        let variant = ident(variant, Span::call_site());
        code!(#variant(#value))
    };
    match value {
        LiteralValue::Null => code!(Null),
        LiteralValue::Boolean(value) => of("Bool", value.inner()),
        LiteralValue::Int(value) => of("Int", value.inner()),
        LiteralValue::UInt(value) => of("Uint", value.inner()),
        LiteralValue::Double(value) => of("Double", value.inner()),
        LiteralValue::String(value) => of("Text", &value.inner()),
        LiteralValue::Bytes(value) => {
            of("Bytes", &proc_macro2::Literal::byte_string(value.inner()))
        }
    }
}

fn each_item(Loop { fold, range, binds_two, filter, body }: &Loop) -> TokenStream {
    let (fold, range, body) = (variant(fold), expr(range), expr(body));
    let filter = filter.as_ref().map(expr).map_or(code!(None), |filter| code!(Some(#filter)));
    code!(Loop(&__rt::cel::Loop {
        fold: __rt::cel::Fold::#fold, range: #range, binds_two: #binds_two, filter: __rt::#filter, body: #body,
    }))
}

fn reads(Reads { whole, parts }: &Reads) -> TokenStream {
    let fields = parts.iter().filter_map(|(hop, part)| {
        let Hop::Name(written) = hop else { return None };
        let (name, part) = (name(written), reads(part));
        Some(code!((#name, #part)))
    });
    let items = parts.get(&Hop::Item).map(reads).map_or(code!(None), |items| code!(Some(&#items)));
    code!(__rt::cel::Reads { whole: #whole, fields: &[#(#fields),*], items: __rt::#items })
}

fn name(written: &str) -> TokenStream {
    let field = unescape(written);
    code!(__rt::cel::Name { written: #written, field: #field })
}

/// The runtime's variant of the same name.
fn variant(own: &impl Debug) -> syn::Ident {
    ident(&format!("{own:?}"), Span::call_site())
}
