use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(item(key(name = "root"), required))]
    users: Vec<User>,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

fn main() {}
