use validation_runtime::Validate;

#[derive(PartialEq)]
struct Foreign;

#[derive(Validate)]
struct Spec {
    #[k8s(opaque, cel(rule = "self != null"))]
    foreign: Foreign,
}

#[derive(PartialEq)]
struct Port {
    number: u16,
    name: String,
}

#[derive(Validate)]
#[k8s(remote = Port)]
struct PortRules {
    number: u16,
}

#[derive(Validate)]
#[k8s(cel(rule = "self.inner == self.outer"))]
struct Ports {
    #[k8s(with = PortRules)]
    inner: Port,
    #[k8s(with = PortRules)]
    outer: Port,
}

fn main() {}
