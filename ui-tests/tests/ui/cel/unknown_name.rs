use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(cel(rule = "self >= oldself"))]
    variable: i32,
    #[k8s(cel(rule = "self.startswith('a')"))]
    function: String,
    #[k8s(cel(rule = "self.isURL()"))]
    not_a_method: String,
    #[k8s(cel(rule = "self.contains('a', 'b')"))]
    too_many_arguments: String,
}

fn main() {}
