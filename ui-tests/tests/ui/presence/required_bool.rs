use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(required)]
    enabled: bool,
}

fn main() {}
