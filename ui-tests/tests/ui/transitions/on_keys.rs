use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(each_key(immutable))]
    labels: std::collections::BTreeMap<String, String>,
}

fn main() {}
