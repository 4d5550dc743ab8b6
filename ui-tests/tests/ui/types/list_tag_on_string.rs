use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(list_type = "set")]
    name: String,
}

fn main() {}
