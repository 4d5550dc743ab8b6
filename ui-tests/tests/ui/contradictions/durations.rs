use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "duration", minimum = "2h", maximum = "90m")]
    timeout: String,
    #[k8s(format = "k8s-quantity", exclusive_minimum = "1Gi", maximum = "1024Mi")]
    size: String,
}

fn main() {}
