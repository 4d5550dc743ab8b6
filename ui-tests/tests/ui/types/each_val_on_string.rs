use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(each_val(max_length = 1))]
    name: String,
}

fn main() {}
