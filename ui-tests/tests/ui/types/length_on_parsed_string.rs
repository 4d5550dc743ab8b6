use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "duration", max_length = 4, enum_values("1h"))]
    timeout: String,
}

fn main() {}
