use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(list_type = "atomic", each_val(immutable))]
    names: Vec<String>,
}

fn main() {}
