use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(maximum = field(user.aeg))]
    replicas: i32,
    user: User,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

fn main() {}
