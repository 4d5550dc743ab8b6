//! Wrappers: the guards on a step, and the probes that `tightened` and `relaxed` run first.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, ident};
use crate::hoist::plan::{Guard, Probe};
use crate::model::Wrapper;

impl Emitter<'_> {
    pub(super) fn probe(&self, probe: &Probe) -> TokenStream {
        let side = |loose| {
            let plan = Emitter { probing: Some((probe.id, loose)), ..*self }.plan(&probe.plan);
            let holder = (!probe.plan.hoisted.is_empty() && !self.item.is_newtype())
                .then(|| code!(let holder = holder.as_stored();));
            code!(|slot| { #holder #plan })
        };
        let (allowance, strict) = (allowance(probe.id), side(false));
        match probe.option.map(|_| side(true)) {
            Some(loose) => code!(let #allowance = slot.relaxed(#strict, #loose);),
            None => code!(let #allowance = slot.tightened(#strict);),
        }
    }

    pub(super) fn guards(&self, guards: &[Guard]) -> TokenStream {
        let allowance = |probe| match self.probing {
            Some(_) => code!(__rt::Allowance(false)),
            None => allowance(probe),
        };
        let guards = guards.iter().map(|guard| match guard {
            Guard::Relaxed { probe, loose, .. }
                if self.probing.is_some_and(|(id, _)| id == *probe) =>
            {
                let on = self.probing == Some((*probe, *loose));
                code!(Assumed(#on))
            }
            Guard::Relaxed { probe, option, loose } => {
                let allowance = allowance(*probe);
                code!(Relaxed(#option, #allowance, #loose))
            }
            Guard::Tightened { probe } => {
                let allowance = allowance(*probe);
                code!(Tightened(#allowance))
            }
            Guard::Plain(Wrapper::IfEnabled(option)) => code!(IfEnabled(#option)),
            Guard::Plain(Wrapper::IfDisabled(option)) => code!(IfDisabled(#option)),
            Guard::Plain(Wrapper::IfSubresource(path)) => code!(IfSubresource(#path)),
            Guard::Plain(Wrapper::IfNotSubresource(path)) => code!(IfNotSubresource(#path)),
            Guard::Plain(Wrapper::Alpha { .. }) => code!(Alpha),
            Guard::Plain(Wrapper::Beta { .. }) => code!(Beta),
            Guard::Plain(Wrapper::Warn) => code!(Warn),
            Guard::Plain(Wrapper::Tightened | Wrapper::From | Wrapper::To) => code!(Assumed(true)),
        });
        code!(&[#(__rt::Guard::#guards),*])
    }
}

fn allowance(probe: u32) -> TokenStream {
    let name = ident(&format!("allowance{probe}"), Span::call_site());
    code!(#name)
}
