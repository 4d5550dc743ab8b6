use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(list_type = "set", unique = "set")]
    names: Vec<String>,
}

fn main() {}
