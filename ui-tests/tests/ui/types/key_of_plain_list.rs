use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(key_of = field(users))]
    owner: String,
    users: Vec<User>,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

fn main() {}
