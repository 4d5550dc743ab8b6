//! A CRD stores what the Rust type can read, and nothing else unless the export says so.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{NonZeroI16, NonZeroU32};

use cluster_tests::{Cluster, Resource, Route};
use k8s_openapi::ByteString;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::{Value, json};
use validation_runtime::Validate;

use crate::parts::{HostPort, Millis, as_text, lower_case};
use crate::{brief, updates};

resource! { "Narrow":
    pub struct NarrowSpec {
        #[k8s(minimum = 0)]
        size: Option<i32>,
        i8: Option<i8>,
        u16: Option<u16>,
        u32: Option<u32>,
        u64: Option<u64>,
        signed: Option<NonZeroI16>,
        unsigned: Option<NonZeroU32>,
        deep: Option<Vec<BTreeMap<String, u32>>>,
        port: Option<IntOrString>,
        millis: Option<Millis>,
        letter: Option<char>,
        ip: Option<IpAddr>,
        v4: Option<Ipv4Addr>,
        v6: Option<Ipv6Addr>,
        socket: Option<SocketAddr>,
        socket4: Option<SocketAddrV4>,
        socket6: Option<SocketAddrV6>,
        #[schemars(with = "Option<String>")]
        id: Option<uuid::Uuid>,
        #[schemars(with = "Option<String>")]
        bytes: Option<ByteString>,
        wait: Option<kube::core::Duration>,
        time: Option<Time>,
        #[schemars(with = "Option<Time>")]
        moment: Option<chrono::DateTime<chrono::Utc>>,
    }
}

fn numbers() -> Vec<Value> {
    let edges = [7, 15, 16, 31, 32].into_iter().flat_map(|bits| [1_i64 << bits, -1 << bits]);
    edges.chain([0]).flat_map(|edge| [edge - 1, edge]).map(Value::from).collect()
}

fn words(all: &str) -> Vec<Value> {
    all.split('|').map(Value::from).collect()
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn the_crd_takes_a_value_if_its_type_reads_it() {
    let resource = Resource::of::<Narrow>("narrow");
    let left_out = brief(&resource.exporter(Route::Crd).crd().unwrap().unexported);
    assert_eq!(left_out, ["spec.millis minimum Converted", "spec.millis type Reader"]);
    let cluster = Cluster::new(&resource).await;
    cluster.enforce(&json!({"spec": {"size": -1}})).await;
    let addresses = "|1.2.3.4|01.2.3.4|1.2.3|256.0.0.1|1.2.3.4\n|::|::1|::ffff:1.2.3.4|::01.2.3.4|1::2::3|\
        1:2:3:4:5:6:7:8|1:2:3:4:5:6:7::|1:2:3:4:5:6:7::8|00001::|fe80::1%1|A:b::";
    let sockets = "1.2.3.4|1.2.3.4:0|1.2.3.4:0065535|1.2.3.4:65536|1.2.3.4:+1|1.2.3.4:|[::1]:80|::1:80|\
        [fe80::1%2]:80|[fe80::1%eth0]:80|[::1%5000000000]:80|[1.2.3.4]:80|a:80";
    let times = "2030-01-01T00:00:00Z|2030-01-01t00:00:00z|2030-01-01T00:00:00.5+01:00|2030-02-30T00:00:00Z|\
        2030-01-01T00:00:00,5Z|2030-01-01T00:00:00x5Z|2030-01-01T00:00:00.0123456789Z|2030-01-01T00:00:00Ztea|\
        2030-01-01T00:00:00+25:00|2030-01-01T00:00:00+99:00|2030-01-01T00:00:00+01:60|0000-01-01T00:00:00Z|\
        9999-12-29T00:00:00Z|9999-12-31T23:59:59Z";
    let ids = "123e4567-e89b-12d3-a456-426614174000|123E4567e89b12d3a456426614174000|123e4567e89b-12d3-a456-426614174000";
    let deep = numbers().into_iter().map(|number| json!([{"a": number}])).collect();
    let mut wrong = Vec::new();
    for (fields, values) in [
        ("i8 u16 u32 u64 signed unsigned port millis", numbers()),
        ("deep", deep),
        ("letter", words("|a|é|😀|\n|ab|e\u{301}")),
        ("ip v4 v6", words(addresses)),
        ("socket socket4 socket6", words(sockets)),
        ("id", words(ids)),
        ("bytes", words("|YQ==|YR==|YWI=|YWJ=|YWI|+/+/|-_-_")),
        ("wait", words("0|1h30m|-1.5s|1d|5|1 h")),
        ("time moment", words(times)),
    ] {
        for object in fields
            .split(' ')
            .flat_map(|it| values.iter().map(move |value| json!({"spec": {it: value}})))
        {
            let is_stored = cluster.try_create(Route::Crd, &object).await.accepted;
            if is_stored != resource.judge(&object, None, "").is_ok() {
                wrong.push(format!("{object} is stored: {is_stored}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

resource! { "Converting":
    pub struct ConvertingSpec {
        #[serde(with = "as_text")]
        #[schemars(with = "String")]
        #[k8s(maximum = 100, monotonic)]
        count: u64,
        address: Option<HostPort>,
        wait: Option<Millis>,
        #[serde(deserialize_with = "lower_case")]
        #[k8s(format = "k8s-short-name")]
        zone: String,
        #[k8s(minimum = 0)]
        size: Option<i32>,
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn a_rule_on_a_converted_value_is_listed_and_refuses_nothing_valid() {
    let resource = Resource::of::<Converting>("converting");
    let listed = [
        "spec.count maximum",
        "spec.count monotonic",
        "spec.address.port minimum",
        "spec.wait minimum",
        "spec.zone format",
    ]
    .map(|it| format!("{it} Converted"));
    assert_eq!(brief(&resource.exporter(Route::Policy).policies().unwrap().unexported), listed);
    assert_eq!(
        brief(&resource.exporter(Route::Crd).crd().unwrap().unexported)[..listed.len()],
        listed
    );
    let cases = [(json!({"count": "10", "address": "db:5432", "wait": 5, "zone": "North"}), true)];
    let (stored, invalid) =
        (json!({"count": "9", "zone": "a"}), json!({"count": "9", "zone": "a", "size": -1}));
    updates(resource, stored, &cases, invalid).await;
}
