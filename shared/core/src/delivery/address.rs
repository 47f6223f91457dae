//! The outbound guard: which addresses a callback may go to.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use ipnet::IpNet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unspecified,
    Loopback,
    Private,
    CarrierGradeNat,
    LinkLocal,
    Documentation,
    Benchmarking,
    Multicast,
    Reserved,
    /// An IPv6 address that stands for an IPv4 one through NAT64 or 6to4.
    Translated,
}

/// The first match decides. `None` is a public address.
const RANGES: &[(&str, Option<Class>)] = &[
    ("0.0.0.0/8", Some(Class::Unspecified)),
    ("10.0.0.0/8", Some(Class::Private)),
    ("100.64.0.0/10", Some(Class::CarrierGradeNat)),
    ("127.0.0.0/8", Some(Class::Loopback)),
    ("169.254.0.0/16", Some(Class::LinkLocal)),
    ("172.16.0.0/12", Some(Class::Private)),
    ("192.0.0.0/24", Some(Class::Reserved)),
    ("192.0.2.0/24", Some(Class::Documentation)),
    ("192.88.99.0/24", Some(Class::Reserved)),
    ("192.168.0.0/16", Some(Class::Private)),
    ("198.18.0.0/15", Some(Class::Benchmarking)),
    ("198.51.100.0/24", Some(Class::Documentation)),
    ("203.0.113.0/24", Some(Class::Documentation)),
    ("224.0.0.0/4", Some(Class::Multicast)),
    ("240.0.0.0/4", Some(Class::Reserved)),
    ("0.0.0.0/0", None),
    ("::/128", Some(Class::Unspecified)),
    ("::1/128", Some(Class::Loopback)),
    ("64:ff9b::/96", Some(Class::Translated)),
    ("2001::/23", Some(Class::Reserved)),
    ("2001:db8::/32", Some(Class::Documentation)),
    ("2002::/16", Some(Class::Translated)),
    ("3fff::/20", Some(Class::Documentation)),
    ("2000::/3", None),
    ("fc00::/7", Some(Class::Private)),
    ("fe80::/10", Some(Class::LinkLocal)),
    ("ff00::/8", Some(Class::Multicast)),
];

static PARSED: LazyLock<Vec<(IpNet, Option<Class>)>> =
    LazyLock::new(|| RANGES.iter().filter_map(|(net, class)| Some((net.parse().ok()?, *class))).collect());

/// The IPv4 address inside a NAT64, 6to4 or IPv4-compatible one.
fn wrapped(address: Ipv6Addr) -> Option<Ipv4Addr> {
    let bits = address.to_bits();
    match address.segments() {
        [0x2002, ..] => Some(Ipv4Addr::from_bits((bits >> 80) as u32)),
        [0x64, 0xff9b, 0, 0, 0, 0, _, _] => Some(Ipv4Addr::from_bits(bits as u32)),
        [0, 0, 0, 0, 0, 0, _, _] if bits > 1 => Some(Ipv4Addr::from_bits(bits as u32)),
        _ => None,
    }
}

/// Why an address is not public, or `None` if it is. A wrapped address has the class of the one inside.
pub fn classify(address: IpAddr) -> Option<Class> {
    let address = address.to_canonical();
    let inner = match address {
        IpAddr::V6(v6) => wrapped(v6).and_then(|v4| classify(v4.into())),
        IpAddr::V4(_) => None,
    };
    let own = PARSED.iter().find(|(net, _)| net.contains(&address));
    inner.or(own.map_or(Some(Class::Reserved), |(_, class)| *class))
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unspecified => "an unspecified",
            Self::Loopback => "a loopback",
            Self::Private => "a private",
            Self::CarrierGradeNat => "a carrier-grade NAT",
            Self::LinkLocal => "a link-local",
            Self::Documentation => "a documentation",
            Self::Benchmarking => "a test",
            Self::Multicast => "a multicast",
            Self::Reserved => "a reserved",
            Self::Translated => "a NAT64 or 6to4",
        })
    }
}

/// What a URL is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Job,
    /// It may be a customer's. It must be https, unless its host is in an allowed network.
    Endpoint,
}

/// Why the guard refuses an address. The text continues a sentence that starts with the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Blocked {
    #[error("is {0} address; list its network in RINGBACK_ALLOW_NETWORKS to allow it")]
    NotPublic(Class),
    #[error("is a link-local address, which not even RINGBACK_ALLOW_NETWORKS can allow")]
    LinkLocal,
    #[error("port {0} is Lambda's Runtime API, which not even RINGBACK_ALLOW_NETWORKS can allow")]
    RuntimeApi(u16),
    #[error("is not in RINGBACK_ALLOW_NETWORKS, so https is required")]
    NotHttps,
}

impl Blocked {
    /// Says why `address`, which is that of `host`, is refused. An endpoint's owner is not told what a name resolves to,
    /// as they could otherwise map the network that the service runs in.
    pub fn explain(self, host: &str, address: IpAddr, purpose: Purpose) -> String {
        let address = address.to_canonical();
        let is_literal = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        match (purpose, self) {
            (Purpose::Job, Self::NotPublic(_)) => {
                format!("{address} {self}, or in RINGBACK_ALLOW_JOB_NETWORKS to allow it for jobs only")
            }
            (Purpose::Endpoint, _) if !is_literal => format!("the address of {host} {self}"),
            _ => format!("{address} {self}"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub allowed: Vec<IpNet>,
    /// Jobs may go to these networks too, and endpoints may not.
    pub allowed_for_jobs: Vec<IpNet>,
    /// The port of Lambda's Runtime API. It listens on a link-local address, which is always refused,
    /// or on loopback, where this port is.
    pub runtime_api_port: Option<u16>,
}

impl Guard {
    pub fn allow_loopback(&mut self) {
        self.allowed
            .extend(PARSED.iter().filter(|(_, class)| *class == Some(Class::Loopback)).map(|range| range.0));
    }

    /// Checks that a call may go to `address`. With plain http to an endpoint, even a public address must be in an allowed
    /// network.
    pub fn check(&self, address: IpAddr, port: u16, is_https: bool, purpose: Purpose) -> Result<(), Blocked> {
        let address = address.to_canonical();
        let is_in = |networks: &[IpNet]| networks.iter().any(|network| network.contains(&address));
        match classify(address) {
            Some(Class::LinkLocal) => Err(Blocked::LinkLocal),
            // A connection to the unspecified address reaches this host too.
            Some(Class::Loopback | Class::Unspecified) if self.runtime_api_port == Some(port) => {
                Err(Blocked::RuntimeApi(port))
            }
            _ if is_in(&self.allowed) || (purpose == Purpose::Job && is_in(&self.allowed_for_jobs)) => Ok(()),
            Some(class) => Err(Blocked::NotPublic(class)),
            None if purpose == Purpose::Endpoint && !is_https => Err(Blocked::NotHttps),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    fn step(address: IpAddr, by: i8) -> Option<IpAddr> {
        Some(match address {
            IpAddr::V4(v4) => Ipv4Addr::from_bits(v4.to_bits().checked_add_signed(by.into())?).into(),
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits().checked_add_signed(by.into())?).into(),
        })
    }

    #[test]
    fn both_edges_of_every_range_and_their_neighbours() {
        const END: &str = "ffff:ffff:ffff:ffff:ffff:ffff";
        let public = None;
        let reserved = Some(Reserved);
        // The class below the range, its first and last address, its class, and the class above it.
        #[rustfmt::skip]
        let edges = [
            (public, "0.0.0.0", "0.255.255.255".into(), Some(Unspecified), public),
            (public, "10.0.0.0", "10.255.255.255".into(), Some(Private), public),
            (public, "100.64.0.0", "100.127.255.255".into(), Some(CarrierGradeNat), public),
            (public, "127.0.0.0", "127.255.255.255".into(), Some(Loopback), public),
            (public, "169.254.0.0", "169.254.255.255".into(), Some(LinkLocal), public),
            (public, "172.16.0.0", "172.31.255.255".into(), Some(Private), public),
            (public, "192.0.0.0", "192.0.0.255".into(), reserved, public),
            (public, "192.0.2.0", "192.0.2.255".into(), Some(Documentation), public),
            (public, "192.88.99.0", "192.88.99.255".into(), reserved, public),
            (public, "192.168.0.0", "192.168.255.255".into(), Some(Private), public),
            (public, "198.18.0.0", "198.19.255.255".into(), Some(Benchmarking), public),
            (public, "198.51.100.0", "198.51.100.255".into(), Some(Documentation), public),
            (public, "203.0.113.0", "203.0.113.255".into(), Some(Documentation), public),
            (public, "224.0.0.0", "239.255.255.255".into(), Some(Multicast), reserved),
            (Some(Multicast), "240.0.0.0", "255.255.255.255".into(), reserved, public),
            (public, "::", "::".into(), Some(Unspecified), Some(Loopback)),
            (Some(Unspecified), "::1", "::1".into(), Some(Loopback), Some(Unspecified)),
            (Some(Unspecified), "64:ff9b::1.0.0.0", "64:ff9b::9.255.255.255".into(), Some(Translated), Some(Private)),
            (reserved, "2000::", format!("2000:ffff:{END}"), public, reserved),
            (public, "2001::", format!("2001:1ff:{END}"), reserved, public),
            (public, "2001:db8::", format!("2001:db8:{END}"), Some(Documentation), public),
            (public, "2002::", format!("2002:ff:{END}"), Some(Unspecified), Some(Translated)),
            (Some(Multicast), "2002:f000::", format!("2002:ffff:{END}"), reserved, public),
            (public, "3fff::", format!("3fff:fff:{END}"), Some(Documentation), public),
            (Some(Documentation), "3fff:1000::", format!("3fff:ffff:{END}"), public, reserved),
            (reserved, "fc00::", format!("fdff:ffff:{END}"), Some(Private), reserved),
            (reserved, "fe80::", format!("febf:ffff:{END}"), Some(LinkLocal), reserved),
            (reserved, "ff00::", format!("ffff:ffff:{END}"), Some(Multicast), public),
        ];
        assert_eq!(PARSED.len(), RANGES.len());
        for (below, first, last, class, above) in edges {
            let first = ip(first);
            let last = ip(&last);
            let points =
                [(step(first, -1), below), (Some(first), class), (Some(last), class), (step(last, 1), above)];
            for (address, expected) in points.into_iter().filter_map(|(at, class)| Some((at?, class))) {
                assert_eq!(classify(address), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_wrapped_address_has_the_class_of_the_one_inside() {
        for (text, class) in [
            ("::ffff:127.0.0.1", Some(Loopback)),
            ("::ffff:8.8.8.8", None),
            ("::10.0.0.1", Some(Private)),
            ("::8.8.8.8", Some(Reserved)),
            ("64:ff9b::a9fe:a9fe", Some(LinkLocal)),
            ("64:ff9b:1::1", Some(Reserved)),
            ("2002:c0a8:101::", Some(Private)),
            ("2002:808:808::", Some(Translated)),
        ] {
            assert_eq!(classify(ip(text)), class, "{text}");
        }
    }

    #[test]
    fn listed_networks_are_exempt_but_link_local_and_the_runtime_api_never_are() {
        let all = || vec!["0.0.0.0/0".parse().unwrap(), "::/0".parse().unwrap()];
        let guard = Guard { allowed: all(), allowed_for_jobs: all(), runtime_api_port: Some(9001) };
        for purpose in [Purpose::Job, Purpose::Endpoint] {
            let check = |text, port| guard.check(ip(text), port, false, purpose);
            assert_eq!([check("10.0.0.1", 9001), check("127.0.0.1", 9002)], [Ok(()); 2]);
            for text in ["169.254.169.254", "::ffff:169.254.0.1", "fe80::1", "64:ff9b::169.254.0.1"] {
                assert_eq!(check(text, 80), Err(Blocked::LinkLocal), "{text}");
            }
            for text in ["127.0.0.1", "127.9.9.9", "0.0.0.0", "::1"] {
                assert_eq!(check(text, 9001), Err(Blocked::RuntimeApi(9001)), "{text}");
            }
        }
    }

    #[test]
    fn the_networks_of_jobs_exempt_no_endpoint() {
        let allowed_for_jobs = vec!["10.1.0.0/16".parse().unwrap(), "8.8.8.0/24".parse().unwrap()];
        let guard = Guard { allowed_for_jobs, ..Guard::default() };
        let private = Err(Blocked::NotPublic(Private));
        for (text, is_https, for_job, for_endpoint) in [
            ("10.1.2.3", true, Ok(()), private),
            ("::ffff:10.1.2.3", false, Ok(()), private),
            ("10.2.0.0", true, private, private),
            ("8.8.8.8", false, Ok(()), Err(Blocked::NotHttps)),
            ("8.8.8.8", true, Ok(()), Ok(())),
        ] {
            let check = |purpose| guard.check(ip(text), 443, is_https, purpose);
            assert_eq!([check(Purpose::Job), check(Purpose::Endpoint)], [for_job, for_endpoint], "{text}");
        }
    }

    #[test]
    fn a_refusal_names_the_class_and_the_setting_and_for_an_endpoint_only_an_address_that_was_given() {
        let explain = |host, purpose| Blocked::NotPublic(Private).explain(host, ip("10.1.2.3"), purpose);
        let cause = "is a private address; list its network in RINGBACK_ALLOW_NETWORKS to allow it";
        assert_eq!(explain("10.1.2.3", Purpose::Endpoint), format!("10.1.2.3 {cause}"));
        assert_eq!(explain("db.test", Purpose::Endpoint), format!("the address of db.test {cause}"));
        assert!(explain("db.test", Purpose::Job).starts_with(&format!("10.1.2.3 {cause}")));
    }
}
