use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(required, optional)]
    name: String,
    #[k8s(required, forbidden)]
    class: String,
}

fn main() {}
