//! Rules on one string. A size is its length in bytes.

use divan::Bencher;
use validation_runtime::Validate;

use crate::time;

/// An input that is labelled with its length.
struct Text(String);

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.len().fmt(f)
    }
}

/// A benchmark for each list of tags, on valid texts.
macro_rules! tagged {
    ($($name:ident($($tags:tt)*): $($text:expr),+;)*) => {$(
        #[divan::bench(args = [$(Text(String::from($text))),+])]
        fn $name(bencher: Bencher, text: &Text) {
            #[derive(Validate)]
            struct Tagged(#[k8s($($tags)*)] String);
            time(bencher, &Tagged(text.0.clone()), |it| it.validate().is_ok());
        }
    )*};
}

fn name(bytes: usize) -> String {
    "web-1".chars().cycle().take(bytes - 1).chain(['x']).collect()
}

fn domain(parts: usize) -> String {
    vec![name(60); parts].join(".")
}

mod formats {
    use super::*;

    tagged! {
        short_name(format = "k8s-short-name"): "web-1", name(63);
        long_name(format = "k8s-long-name"): "example.com", domain(4);
        long_name_caseless(format = "k8s-long-name-caseless"): "Example.com", domain(4).to_uppercase();
        label_value(format = "k8s-label-value"): "v1.2_b", name(63);
        label_key(format = "k8s-label-key"): "tier", domain(4) + "/" + &name(63);
        prefixed_label_key(format = "k8s-prefixed-label-key"): "example.com/tier", domain(4) + "/" + &name(63);
        path_segment_name(format = "k8s-path-segment-name"): "system:node", name(4096);
        extended_resource_name(format = "k8s-extended-resource-name"): "example.com/gpu", domain(3) + "/" + &name(63);
        resource_pool_name(format = "k8s-resource-pool-name"): "rack/a", domain(2) + "/" + &domain(2);
        resource_fully_qualified_name(format = "k8s-resource-fully-qualified-name"): "example.com/model", domain(1) + "/" + &"a".repeat(32);
        env_var_name(format = "k8s-env-var-name"): "LOG_LEVEL", name(4096);
        env_var_name_relaxed(format = "k8s-env-var-name-relaxed"): "log:level", name(4096);
        port_name(format = "k8s-port-name"): "http", name(15);
        percent(format = "k8s-percent"): "5%", "1000000%";
        ip(format = "k8s-ip"): "10.0.0.1", "2001:db8:85a3:1:2:8a2e:370:7334";
        cidr(format = "k8s-cidr"): "10.0.0.0/8", "2001:db8:85a3:1:2:8a2e:370:0/112";
        ipv4(format = "ipv4"): "1.1.1.1", "192.168.100.200";
        ipv6(format = "ipv6"): "::1", "2001:db8:85a3:1:2:8a2e:370:7334";
        quantity(format = "k8s-quantity"): "1Gi", "123456789.123456789Ki";
        duration(format = "duration"): "30s", "1h30m15s250ms125us500ns";
        date_time(format = "date-time"): "2026-01-01T00:00:00Z", "2026-01-01T00:00:00.123456789+05:30";
        byte(format = "byte"): "c2VjcmV0", "c2VjcmV0".repeat(8192);
        uuid(format = "k8s-uuid"): "6f1c1f0e-8a53-4b0c-9d43-0c6a4f1b7e21";
        date(format = "date"): "2026-01-01";
        uri(format = "uri"): "https://example.com/a?b=c", format!("https://example.com/{}", name(4076));
        hostname(format = "hostname"): "example.com", domain(3) + ".com";
        email(format = "email"): "ops@example.com", name(64) + "@" + &domain(3);
        mac(format = "mac"): "00:00:5e:00:53:01";
        host_port(format = "host-port"): "db.example.com:5432", domain(4) + ":443";
        semver(format = "semver"): "1.2.3", "10.20.30-rc.1+build.5";
        cron(format = "k8s-cron"): "@daily", "*/5 0-6 1,15 jan-mar mon";
        image(format = "image-reference"): "nginx:1.27", format!("example.com:5000/a/b:v1@sha256:{}", "ab".repeat(32));
    }
}

mod quantity {
    use super::*;

    tagged! {
        parse(format = "k8s-quantity"): "1Gi", "123456789.123456789Ki";
        bounds(format = "k8s-quantity", minimum = "1Mi", maximum = "1Ti"): "1Gi", "123456789.123456789Ki";
    }
}

mod pattern {
    use super::*;

    tagged! {
        ours(pattern = "^[a-z]([-a-z0-9]*[a-z0-9])?$"): "web-1", name(4096);
    }

    #[divan::bench(args = [Text("web-1".into()), Text(name(4096))])]
    fn bare(bencher: Bencher, text: &Text) {
        let regex = regex::Regex::new("^[a-z]([-a-z0-9]*[a-z0-9])?$").unwrap();
        time(bencher, text.0.as_str(), |text| regex.is_match(text));
    }
}
