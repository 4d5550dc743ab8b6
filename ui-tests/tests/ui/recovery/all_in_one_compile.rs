use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(requird, maximum = 1)]
    name: String,
    #[k8s(format = "nope")]
    class: String,
    #[k8s(subfield(nmae, required))]
    user: User,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

#[derive(Validate)]
struct Parent {
    spec: Option<Spec>,
}

fn main() {}
