use validation_runtime::Validate;

#[derive(Validate)]
struct Backend {
    name: String,
    weight: i32,
}

#[derive(Validate)]
struct Route {
    #[k8s(matching(is(name, "a")))]
    no_tags: Vec<Backend>,
    #[k8s(matching(is(name, "a"), immutable))]
    transition: Vec<Backend>,
    #[k8s(unique_by())]
    no_parts: Vec<Backend>,
    #[k8s(total(weight))]
    no_bound: Vec<Backend>,
    #[k8s(total(weight, max_length = 3))]
    not_a_bound: Vec<Backend>,
    #[k8s(message(max_items = 1))]
    no_text: Vec<Backend>,
    #[k8s(message("too many"))]
    only_text: Vec<Backend>,
    #[k8s(when(all(), required))]
    no_conditions: String,
    #[k8s(when(contains(no_tags), required))]
    no_value: String,
    #[k8s(not_key_of = no_tags)]
    no_field: String,
    #[k8s(optional, min_items = 1)]
    never_fires: Option<Vec<Backend>>,
}

fn main() {}
