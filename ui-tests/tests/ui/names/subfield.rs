use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(subfield(nmae, required))]
    user: User,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

fn main() {}
