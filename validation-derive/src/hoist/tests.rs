use syn::parse_quote;

use super::plan::{Access, Action, Block, Guard, Input, Plan, Task};
use crate::errors::Errors;
use crate::model::{Name, Reach, Wrapper};

/// The plan of a type in a short notation: the local block, then one line per hoisted rule.
fn plan(input: &syn::DeriveInput) -> Vec<String> {
    let errors = Errors::default();
    let mut item = crate::parse::item(input, &errors);
    crate::check::item(&mut item, &errors);
    assert_eq!(errors.into_tokens().to_string(), "");
    lines(&super::item(&item))
}

fn lines(plan: &Plan) -> Vec<String> {
    let path = |path: &[Name]| path.iter().map(Name::text).collect::<Vec<_>>().join(".");
    let hoisted = plan.hoisted.iter().map(|rule| {
        let input = match &rule.input {
            Some(Input::Value { path: input, .. }) => format!("reads {}: ", path(input)),
            Some(Input::Names(input)) => format!("reads {}: ", path(input)),
            None => String::new(),
        };
        format!("{}{input}{}", "when ".repeat(rule.conditions.len()), block(&rule.block))
    });
    [block(&plan.local)].into_iter().chain(hoisted).collect()
}

fn block(block: &Block) -> String {
    let probes = block.probes.iter().filter(|probe| block.uses(probe.id));
    let probes = probes.map(|probe| format!("probe<{}>", lines(&probe.plan).join("; ")));
    probes.chain(block.tasks.iter().filter_map(task)).collect::<Vec<_>>().join(" ")
}

fn task(task: &Task) -> Option<String> {
    let action = match &task.action {
        Action::Descend(_) | Action::Expect(_) => return None,
        Action::Into(to, inner) => {
            Some(format!("{}({})", access(*to), block(inner))).filter(|it| !it.ends_with("()"))?
        }
        Action::Group(group) => {
            let members =
                group.members.iter().map(|member| guards(&member.guards) + &access(member.access));
            format!("{:?}[{}]", group.quorum, members.collect::<Vec<_>>().join(" "))
        }
        Action::SkipUnset => "skip_unset".to_owned(),
        Action::Unlisted { modes, .. } => format!("unlisted[{}]", modes.len()),
        _ => task.tag?.name.clone(),
    };
    Some(guards(&task.guards) + &action)
}

fn access(access: Access) -> String {
    match access {
        Access::Here => String::new(),
        Access::Field(field) => field.name.text(),
        Access::Reach(Reach::Subfield(name)) => name.text(),
        Access::Reach(Reach::Item(keys)) => keys[0].1.to_string(),
        Access::Reach(other) => format!("{other:?}"),
    }
}

fn guards(guards: &[Guard]) -> String {
    let name = |guard: &Guard| match guard {
        Guard::Plain(Wrapper::Warn) => "warn:",
        Guard::Plain(_) => "if:",
        Guard::Tightened { .. } => "tightened:",
        Guard::Relaxed { .. } => "relaxed:",
    };
    guards.iter().map(name).collect()
}

#[test]
fn a_rule_on_one_value_stays_where_it_is() {
    let input = parse_quote!(
        struct S {
            #[k8s(required, each_val(minimum = 1))]
            a: A,
        }
    );
    assert_eq!(plan(&input), ["a(required EachVal(minimum))"]);
}

#[test]
fn each_reference_is_hoisted_alone_and_keeps_only_the_presence_gate_beside_it() {
    let input = parse_quote! {
        struct S {
            #[k8s(required, immutable, minimum = field(b), maximum = field(b.c), neq = 1)]
            a: A,
            b: B,
        }
    };
    assert_eq!(
        plan(&input),
        [
            "a(required immutable neq)",
            "reads b: a(skip_unset minimum)",
            "reads b.c: a(skip_unset maximum)"
        ]
    );
}

#[test]
fn a_nested_reference_takes_its_route_and_wrappers_along() {
    let input = parse_quote! {
        struct S {
            #[k8s(max_items = 2, warn(each_val(subfield(x, key_of = field(b)))))]
            a: A,
            b: B,
        }
    };
    assert_eq!(plan(&input), ["a(max_items)", "reads b: a(warn:EachVal(x(key_of)))"]);
}

#[test]
fn modes_leave_the_fields_gates_and_forbid_the_rest() {
    let input = parse_quote! {
        struct S {
            #[k8s(mode_discriminator)]
            mode: M,
            #[k8s(optional, if_mode("A", required), if_mode("B", when(set(b), minimum = field(b))))]
            a: A,
            b: B,
        }
    };
    assert_eq!(
        plan(&input),
        [
            "a(optional)",
            "when a((required))",
            "reads mode: a(unlisted[2])",
            "when when reads b: a(((minimum)))"
        ]
    );
}

#[test]
fn members_gather_on_their_parent() {
    let input = parse_quote! {
        struct S {
            #[k8s(optional, union_member)]
            a: A,
            #[k8s(warn(union_member), at_least_one_of_member(union = "other"))]
            b: B,
            #[k8s(optional, item(key(k = 1), union_member), item(key(k = 2), union_member))]
            c: C,
        }
    };
    assert_eq!(
        plan(&input),
        ["a(optional) c(optional ExactlyOne[1 2]) ExactlyOne[a warn:b] AtLeastOne[b]"]
    );
}

#[test]
fn one_target_in_several_wrappers_becomes_one_block() {
    let input = parse_quote!(
        struct S {
            #[k8s(each_val(required), if_enabled("G", each_val(minimum = 1)))]
            a: A,
        }
    );
    assert_eq!(plan(&input), ["a(EachVal(required if:minimum))"]);
}

#[test]
fn a_probe_holds_all_of_its_wrappers_tags_wherever_they_went() {
    let input = parse_quote! {
        struct S {
            #[k8s(neq = 0, tightened(minimum = 1, maximum = field(b)))]
            a: A,
            b: B,
        }
    };
    let probe = "probe<tightened:minimum; reads b: tightened:maximum>";
    assert_eq!(
        plan(&input),
        [
            format!("a({probe} neq tightened:minimum)"),
            format!("reads b: a({probe} tightened:maximum)")
        ]
    );
}
