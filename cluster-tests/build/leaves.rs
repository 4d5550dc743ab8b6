//! The single values that generated types are made of.

/// Some Rust types that take the same tags. At least one value passes all of a row's rules.
pub struct Leaf {
    pub types: &'static [&'static str],
    /// What a field of this type needs for serde and schemars.
    pub attribute: &'static str,
    /// The tag that it always has.
    pub own: &'static str,
    /// The tag that bounds its size.
    pub bound: &'static str,
    /// The items of a JSON list of what to write, valid or not.
    pub values: &'static str,
    pub rules: &'static [&'static str],
    /// The tags that can compare it with another of its row.
    pub relations: &'static [&'static str],
    /// What a condition can compare it with.
    pub literals: &'static [&'static str],
    /// A test in CEL, with `$` for the value.
    pub cel: &'static str,
    /// A valid default other than its zero, in Rust.
    pub default: &'static str,
    /// The bound for a `total` of it.
    pub total: &'static str,
}

const LEAF: Leaf = Leaf {
    types: &["String"],
    attribute: "",
    own: "",
    bound: "",
    values: "",
    rules: &[],
    relations: &[],
    literals: &[],
    cel: "",
    default: "",
    total: "",
};

const ORDER: &[&str] = &["minimum", "maximum", "exclusive_maximum", "neq"];

pub static INTEGER: Leaf = Leaf {
    types: &["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "usize"],
    values: "0, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 9, 100, -1, 300, 70000, 5000000000",
    rules: &[
        "minimum = 1",
        "maximum = 5",
        "exclusive_minimum = 1",
        "exclusive_maximum = 6",
        "multiple_of = 2",
        "neq = 3",
        "enum_values(0, 2, 4)",
    ],
    relations: ORDER,
    literals: &["2", "4"],
    cel: "$ * 2 != 6",
    default: "2",
    total: "maximum = 8",
    ..LEAF
};

pub static TEXT: Leaf = Leaf {
    bound: "max_length = 32",
    values: r#""", "a", "ab", "ab", "abc", "abc", "b", "AB", "ééé", "a_b", "abcdef", "a'\\\n""#,
    rules: &[
        "min_length = 2",
        "max_length = 3",
        "max_bytes = 4",
        r#"pattern = "^[a-z]+$""#,
        r#"not_pattern = "^b""#,
        r#"neq = "a""#,
        r#"enum_values("ab", "abc", "b")"#,
        r#"format = "k8s-short-name""#,
    ],
    relations: &["neq"],
    literals: &[r#""ab""#, r#""abc""#],
    cel: "!$.endsWith('f')",
    default: r#""ab".into()"#,
    ..LEAF
};

pub static FLAG: Leaf =
    Leaf { types: &["bool"], values: "true, false", literals: &["true"], default: "true", ..LEAF };

pub static TIER: Leaf = Leaf {
    types: &["Tier"],
    values: r#""Hot", "Hot", "Warm", "Warm", "Cold", "Retired""#,
    rules: &[r#"neq = "Cold""#, r#"enum_values("Hot", "Warm")"#],
    relations: &["neq"],
    literals: &["Tier::Hot", "Tier::Warm"],
    cel: "$ != 'Cold'",
    default: "Tier::Warm",
    ..LEAF
};

const QUANTITY: Leaf = Leaf {
    values: r#""1Gi", "1024Mi", "2Gi", "2Gi", "500m", "3e9", "8Gi", "lots""#,
    rules: &[r#"minimum = "1Mi""#, r#"maximum = "4Gi""#, r#"neq = "3G""#],
    relations: ORDER,
    cel: "!isQuantity($) || quantity($).isGreaterThan(quantity('1'))",
    total: r#"maximum = "4Gi""#,
    ..LEAF
};

const DURATION: Leaf = Leaf {
    values: r#""1h", "60m", "2h", "2h", "90m", "1s", "100h", "1d""#,
    rules: &[r#"minimum = "1m""#, r#"maximum = "24h""#, r#"multiple_of = "1h""#],
    relations: ORDER,
    cel: "$ != duration('90m')",
    ..LEAF
};

const TIME: Leaf = Leaf {
    values: r#""2030-01-01T00:00:00Z", "2030-01-01T01:00:00+01:00", "2031-01-01T00:00:00Z",
        "2020-06-01T00:00:00Z", "2030-02-30T00:00:00Z""#,
    rules: &[r#"minimum = "2025-01-01T00:00:00Z""#],
    relations: ORDER,
    cel: "$ < timestamp('2030-06-01T00:00:00Z')",
    ..LEAF
};

const ADDRESSES: &str =
    r#""10.0.0.1", "10.0.0.2", "::1", "0::1", "2001:DB8::1", "::ffff:1.2.3.4", "010.0.0.1""#;

pub static RARE: &[Leaf] = &[
    Leaf {
        types: &["f64", "f32"],
        values: "0, 0.25, 0.5, 0.5, 1, 1.0, 1.5, 2.0, -1, 0.3",
        rules: &["exclusive_minimum = 0", "maximum = 1.5", "neq = 0.25", "multiple_of = 0.5"],
        relations: ORDER,
        cel: "$ * 2.0 != 3.0",
        default: "0.5",
        total: "maximum = 2.5",
        ..LEAF
    },
    Leaf {
        types: &["NonZeroU8", "NonZeroI32"],
        values: "1, 2, 2, 7, 0, -1, 300",
        rules: &["maximum = 5"],
        ..LEAF
    },
    Leaf { types: &["Quantity"], ..QUANTITY },
    Leaf { own: r#"format = "k8s-quantity""#, ..QUANTITY },
    Leaf { types: &["kube::core::Duration"], ..DURATION },
    Leaf { own: r#"format = "duration""#, ..DURATION },
    Leaf { types: &["Time"], ..TIME },
    Leaf { own: r#"format = "date-time""#, ..TIME },
    Leaf {
        own: r#"format = "date""#,
        values: r#""2030-01-01", "2031-01-01", "2020-06-01", "2030-02-30""#,
        rules: &[r#"minimum = "2025-01-01""#],
        relations: ORDER,
        ..LEAF
    },
    Leaf {
        own: r#"format = "byte""#,
        bound: "max_bytes = 4",
        values: r#""YWI=", "YWJ=", "+/+/", "YWI", "YWJjZGU=""#,
        ..LEAF
    },
    Leaf {
        types: &["IntOrString"],
        bound: "if_string(max_length = 16)",
        values: r#"0, 1, 80, 80, "80", "50%", "50%", "http", 5000000000"#,
        rules: &["if_int(minimum = 1)", r#"if_string(format = "k8s-percent")"#, "neq = 1"],
        cel: "type($) == int || $ != 'http'",
        ..LEAF
    },
    Leaf { types: &["IpAddr", "Ipv4Addr", "Ipv6Addr"], values: ADDRESSES, ..LEAF },
    Leaf {
        types: &["SocketAddr"],
        values: r#""10.0.0.1:80", "[::1]:80", "10.0.0.1:080", "a:80""#,
        ..LEAF
    },
    Leaf { types: &["char"], values: r#""a", "é", "b", "ab""#, ..LEAF },
    Leaf {
        types: &["LabelSelector"],
        bound: "subfield(match_labels, max_properties = 8), \
            subfield(match_expressions, max_items = 4, each_val(subfield(values, max_items = 4)))",
        values: r#"{}, {"matchLabels": {"a": "b"}}, {"matchLabels": {"a/b": "c"}}, {"matchLabels": {"a b": "c"}}"#,
        ..LEAF
    },
    Leaf { types: &["Millis"], values: "5, 5, 7, 0", ..LEAF },
    Leaf { types: &["HostPort"], values: r#""db:5432", "db:1", "db:01", "db:0", "db""#, ..LEAF },
];

/// These need an attribute, so they stand directly in a struct.
pub static CONVERTED: &[Leaf] = &[
    Leaf {
        types: &["u64"],
        attribute: r#"#[serde(with = "as_text")] #[schemars(with = "String")]"#,
        values: r#""9", "9", "10", "10", "500", "many""#,
        rules: &["maximum = 100"],
        ..LEAF
    },
    Leaf {
        attribute: r#"#[serde(deserialize_with = "lower_case")]"#,
        bound: "max_length = 32",
        values: r#""north", "North", "South", "a_b""#,
        rules: &[r#"format = "k8s-short-name""#],
        ..LEAF
    },
];

macro_rules! formats {
    ($($name:literal $values:literal)*) => {
        pub static FORMATTED: &[Leaf] = &[$(Leaf {
            bound: "max_length = 128",
            values: $values,
            rules: &[concat!("format = \"", $name, "\"")],
            ..LEAF
        }),*];
    };
}

formats! {
    "k8s-long-name" r#""a.b", "a", "", "A.b", "a..b""#
    "k8s-long-name-caseless" r#""a.b", "A.b", "", "a..b""#
    "k8s-label-value" r#""a_b", "A", "", "a/b", "-a""#
    "k8s-label-key" r#""a.b/c", "A", "", "a/b/c", "A/b""#
    "k8s-prefixed-label-key" r#""a.b/c", "a/B", "", "a""#
    "k8s-path-segment-name" r#""a b", "...", "", "..", "a%""#
    "k8s-uuid" r#""123e4567-e89b-12d3-a456-426614174000", "123E4567-e89b-12d3-a456-426614174000", """#
    "k8s-extended-resource-name" r#""example.com/gpu", "a/b", "", "kubernetes.io/a", "requests.a/b""#
    "k8s-resource-pool-name" r#""a/b.c", "a", "", "a//b""#
    "k8s-resource-fully-qualified-name" r#""a.b/c_d", "a/B", "", "a/1""#
    "k8s-env-var-name" r#""A_B", ".a", "", "1a", "..a""#
    "k8s-env-var-name-relaxed" r#""1 a", "~", "", "a=b", "é""#
    "k8s-port-name" r#""http", "1-a", "", "80", "a--b""#
    "k8s-percent" r#""50%", "0%", "", "50""#
    "k8s-ip" r#""10.0.0.1", "::1", "", "::ffff:1.2.3.4", "010.0.0.1""#
    "ipv4" r#""10.0.0.1", "0.0.0.0", "", "::1""#
    "ipv6" r#""::1", "2001:DB8::", "", "10.0.0.1", "fe80::1%a""#
    "k8s-cidr" r#""10.0.0.0/8", "::/0", "", "10.0.0.1/8""#
    "uri" r#""https://a.test/x?y", "/a", "", "a b", "a/b", "http://a/%zz", "/a#%zz""#
    "hostname" r#""example.com", "é.test", "a", "", "a_b", "a.1""#
    "email" r#""a@example.com", "A <a@b>", "", "a", "a@", "a b@c""#
    "mac" r#""00:00:5e:00:53:01", "0000.5e00.5301", "", "00:00""#
    "host-port" r#""db:5432", "[::1]:80", "", "db", "db:0""#
    "semver" r#""1.2.3", "1.2.3-rc.1+a", "", "v1.2.3", "1.02.3""#
    "k8s-cron" r#""*/5 0-6 * * mon", "@daily", "@every 1h", "", "60 * * * *", "5-1 * * * *""#
    "image-reference" r#""example.com:5000/a/b:1.0", "a", "", "A", "a:""#
}
