use validation_runtime::Validate;

#[derive(Validate)]
struct Backend {
    name: String,
    weight: i32,
}

#[derive(Validate)]
struct NoList(#[k8s(matching(set(name), max_items = 1))] String);

#[derive(Validate)]
struct NoSuchField(#[k8s(unique_by(nmae))] Vec<Backend>);

#[derive(Validate)]
struct NoText(#[k8s(unique_by(caseless(weight)))] Vec<Backend>);

#[derive(Validate)]
struct NoNumber(#[k8s(total(name, maximum = 100))] Vec<Backend>);

#[derive(Validate)]
struct NoKeys {
    #[k8s(not_key_of = field(backends))]
    name: String,
    backends: Vec<Backend>,
}

#[derive(Validate)]
struct NoItems {
    #[k8s(when(contains(port, 1), required), when(some(port, set(name)), required))]
    name: String,
    port: i32,
}

fn main() {}
