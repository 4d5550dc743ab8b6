use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "k8s-quantity", minimum = 500m)]
    cpu: String,
}

fn main() {}
