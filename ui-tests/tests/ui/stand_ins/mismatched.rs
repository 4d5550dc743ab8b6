use validation_runtime::Validate;

mod other {
    #[derive(PartialEq)]
    pub struct Proxy {
        pub port: u16,
    }

    #[derive(PartialEq)]
    pub struct Cache;
}

#[derive(Validate)]
#[k8s(remote = other::Proxy)]
struct ProxyRules {
    #[k8s(minimum = 1)]
    port: u16,
}

#[derive(Validate)]
#[k8s(remote = other::Proxy)]
struct NoSuchField {
    #[k8s(minimum = 1)]
    prot: u16,
}

#[derive(Validate)]
struct AnotherType {
    #[k8s(with = ProxyRules)]
    cache: other::Cache,
}

#[derive(Validate)]
struct NoStandIn {
    #[k8s(with = String)]
    proxy: other::Proxy,
}

#[derive(Validate)]
struct OnAField {
    #[k8s(remote = other::Proxy)]
    port: u16,
}

fn main() {}
