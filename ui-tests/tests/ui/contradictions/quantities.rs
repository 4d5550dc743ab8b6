use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "k8s-quantity", minimum = "1Gi", maximum = "1G")]
    size: String,
}

fn main() {}
