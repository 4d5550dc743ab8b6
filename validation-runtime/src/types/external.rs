//! Single values from other crates, each behind the feature of its crate's name.

#[cfg(feature = "chrono")]
mod chrono {
    use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};

    use crate::error::Shown;
    use crate::kinds::foreign::Token;
    use crate::types::scalars::{leaf, primitive};
    use crate::value::domain::{Duration, Time};
    use crate::value::presence::{Always, BareNumber};
    use crate::walk::Atom;

    fn nanoseconds(seconds: i64, fraction: impl Into<i128>) -> i128 {
        i128::from(seconds) * 1_000_000_000 + fraction.into()
    }

    fn instant<Z: TimeZone>(time: &DateTime<Z>) -> Atom<'static> {
        Atom::Time(nanoseconds(time.timestamp(), time.timestamp_subsec_nanos()))
    }

    primitive!([Z: TimeZone] DateTime<Z>: Time, Always, Time whole, |time| instant(time), Shown::Text(time.to_rfc3339()));
    primitive!([] NaiveDateTime: Time, Always, Any, |time| instant(&time.and_utc()), Shown::Text(format!("{time:?}")));
    primitive!(
        [] NaiveDate: Time, Always, Date whole,
        |date| instant(&date.and_time(NaiveTime::MIN).and_utc()), Shown::Text(date.to_string())
    );
    primitive!(
        [] TimeDelta: Duration, BareNumber, Duration,
        |span| Atom::Duration(nanoseconds(span.num_seconds(), span.subsec_nanos())), Shown::verbatim(span)
    );
    leaf!([] NaiveTime: Token<Self>, Always, String);
}

#[cfg(any(feature = "jiff", feature = "k8s-openapi"))]
macro_rules! jiff_types {
    ($jiff:ident) => {
        mod $jiff {
            use ::$jiff::civil::{self, Date, DateTime};
            use ::$jiff::{SignedDuration, Timestamp};

            use crate::walk::Atom;
            use crate::error::Shown;
            use crate::value::domain::{Duration, Time};
            use crate::kinds::foreign::Token;
            use crate::value::presence::{Always, BareNumber};
            use crate::types::scalars::{leaf, primitive};

            fn as_utc(time: DateTime) -> Atom<'static> {
                Atom::Time(time.duration_since(civil::date(1970, 1, 1).into()).as_nanos())
            }

            primitive!([] Timestamp: Time, Always, Time, |time| Atom::Time(time.as_nanosecond()), Shown::Text(time.to_string()));
            primitive!([] DateTime: Time, Always, Any, |time| as_utc(*time), Shown::Text(time.to_string()));
            primitive!([] Date: Time, Always, Date whole, |date| as_utc((*date).into()), Shown::Text(date.to_string()));
            primitive!(
                [] SignedDuration: Duration, BareNumber, Duration,
                |span| Atom::Duration(span.as_nanos()), Shown::verbatim(format_args!("{span:#}"))
            );
            leaf!([] civil::Time: Token<Self>, Always, String);
        }
    };
}

#[cfg(feature = "jiff")]
jiff_types!(jiff);
#[cfg(any(feature = "jiff", feature = "k8s-openapi"))]
jiff_types!(jiff_0_2);

#[cfg(feature = "url")]
crate::__lend!([] url::Url => str, |url| url.as_str(), reader = "Url");

#[cfg(feature = "ipnet")]
mod ipnet {
    use ipnet::{IpNet, Ipv4Net, Ipv6Net};

    use crate::kinds::foreign::Token;
    use crate::types::scalars::leaf;
    use crate::value::presence::Always;

    leaf!([] IpNet: Token<Self>, Always, String);
    leaf!([] Ipv4Net: Token<Self>, Always, String);
    leaf!([] Ipv6Net: Token<Self>, Always, String);
}

#[cfg(feature = "kube")]
mod kube {
    use kube_core::Duration;

    use crate::error::Shown;
    use crate::types::scalars::primitive;
    use crate::value::domain;
    use crate::value::presence::BareNumber;
    use crate::walk::Atom;

    fn nanoseconds(span: Duration) -> i128 {
        let length = std::time::Duration::from(span).as_nanos().cast_signed();
        if span.is_negative() { -length } else { length }
    }

    primitive!(
        [] Duration: domain::Duration, BareNumber, GoDuration,
        |span| Atom::Duration(nanoseconds(*span)), Shown::Text(span.to_string())
    );
}

#[cfg(feature = "uuid")]
super::scalars::primitive!(
    [] uuid::Uuid: crate::value::domain::Identifier<Self>, crate::value::presence::Always, String,
    |id| crate::walk::Atom::unsigned(id.as_u128()), crate::error::Shown::Text(id.to_string())
);
