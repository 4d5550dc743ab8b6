use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(maxLength = 3)]
    name: String,
    #[k8s(opaqueType)]
    extra: String,
    #[k8s(no_modify, dive)]
    class: String,
}

fn main() {}
