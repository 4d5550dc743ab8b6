use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[serde(skip)]
    #[k8s(required)]
    cache: String,
}

fn main() {}
