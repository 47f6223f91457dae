//! The deployment's settings, read from the environment by whoever starts the service.

use std::net::IpAddr;

use http::HeaderName;
use ipnet::IpNet;
use secrecy::SecretString;

use crate::delivery::address::Guard;
use crate::jobs::schedule::Zone;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {problem}")]
pub struct BadSetting {
    pub name: &'static str,
    pub problem: String,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub guard: Guard,
    pub default_zone: Zone,
    pub headers: HeaderPrefixes,
}

/// What the names of Ringback's own headers start with.
#[derive(Clone, Debug)]
pub struct HeaderPrefixes {
    pub job_prefix: String,
    pub event_prefix: String,
}

impl Settings {
    /// An empty value is unset, because a stack parameter cannot be left out.
    pub fn read(lookup: impl Fn(&str) -> Option<String>) -> Result<Self, BadSetting> {
        fn setting<T>(
            lookup: &impl Fn(&str) -> Option<String>,
            name: &'static str,
            default: &str,
            parse: impl Fn(&str) -> Result<T, String>,
        ) -> Result<T, BadSetting> {
            let value = lookup(name).unwrap_or_default();
            let value = if value.trim().is_empty() { default } else { value.trim() };
            parse(value).map_err(|problem| BadSetting { name, problem })
        }
        let runtime_api_port = lookup("AWS_LAMBDA_RUNTIME_API")
            .and_then(|address| address.split('/').find_map(|part| part.rsplit_once(':')?.1.parse().ok()));
        Ok(Self {
            guard: Guard {
                allowed: setting(&lookup, "RINGBACK_ALLOW_NETWORKS", "", networks)?,
                allowed_for_jobs: setting(&lookup, "RINGBACK_ALLOW_JOB_NETWORKS", "", networks)?,
                runtime_api_port,
            },
            default_zone: setting(&lookup, "RINGBACK_DEFAULT_TIME_ZONE", "Europe/Rome", Zone::parse)?,
            headers: HeaderPrefixes {
                job_prefix: setting(&lookup, "RINGBACK_JOB_HEADER_PREFIX", "Ringback", prefix)?,
                event_prefix: setting(&lookup, "RINGBACK_EVENT_HEADER_PREFIX", "X-Ringback", prefix)?,
            },
        })
    }
}

fn networks(text: &str) -> Result<Vec<IpNet>, String> {
    let network = |part: &str| {
        let single = || part.parse::<IpAddr>().map(IpNet::from);
        part.parse()
            .or_else(|_| single())
            .map_err(|_| format!("holds `{part}`, which is not a CIDR like 10.0.0.0/8"))
    };
    text.split(',').map(str::trim).filter(|part| !part.is_empty()).map(network).collect()
}

fn prefix(text: &str) -> Result<String, String> {
    let prefix = text.trim_end_matches('-');
    if prefix.len() > 64 || HeaderName::from_bytes(prefix.as_bytes()).is_err() {
        return Err("must be the start of a header name: up to 64 letters, digits and hyphens".to_owned());
    }
    if prefix.eq_ignore_ascii_case("webhook") {
        return Err("must not be `webhook`, which the Standard Webhooks headers use".to_owned());
    }
    Ok(prefix.to_owned())
}

/// A deployment key and, during a rotation, the one before it.
#[derive(Clone, Debug)]
pub struct KeyPair {
    pub current: SecretString,
    pub previous: Option<SecretString>,
}

impl KeyPair {
    pub fn operator(text: &str) -> Result<Self, BadSetting> {
        Self::parse("RINGBACK_OPERATOR_KEY", text, 16)
    }

    pub fn encryption(text: &str) -> Result<Self, BadSetting> {
        Self::parse("RINGBACK_ENCRYPTION_KEY", text, 32)
    }

    fn parse(name: &'static str, text: &str, shortest: usize) -> Result<Self, BadSetting> {
        let keys: Vec<_> = text.split(',').map(str::trim).collect();
        let fit = keys.iter().all(|key| key.len() >= shortest && key.chars().all(|c| c.is_ascii_graphic()));
        match keys[..] {
            [current] if fit => Ok(Self { current: current.into(), previous: None }),
            [current, previous] if fit => {
                Ok(Self { current: current.into(), previous: Some(previous.into()) })
            }
            _ => {
                let problem = format!(
                    "must be one key, or two with a comma between, each {shortest} or more visible ASCII characters"
                );
                Err(BadSetting { name, problem })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, value: &str) -> Result<Settings, BadSetting> {
        Settings::read(|asked| (asked == name).then(|| value.to_owned()))
    }

    #[test]
    fn untidy_settings_read_as_tidy_ones() {
        assert_eq!(with("RINGBACK_ALLOW_NETWORKS", " 10.0.0.0/8, ::1 ,").unwrap().guard.allowed.len(), 2);
        assert_eq!(with("RINGBACK_JOB_HEADER_PREFIX", "Contit-").unwrap().headers.job_prefix, "Contit");
        assert_eq!(with("RINGBACK_DEFAULT_TIME_ZONE", "").unwrap().default_zone.to_string(), "Europe/Rome");
        assert_eq!(
            with("AWS_LAMBDA_RUNTIME_API", "127.0.0.1:9001").unwrap().guard.runtime_api_port,
            Some(9001)
        );
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (name, value) in [
            ("RINGBACK_ALLOW_NETWORKS", "10.0.0.0/33"),
            ("RINGBACK_ALLOW_JOB_NETWORKS", "lan"),
            ("RINGBACK_DEFAULT_TIME_ZONE", "Mars/Olympus"),
            ("RINGBACK_JOB_HEADER_PREFIX", "two words"),
            ("RINGBACK_EVENT_HEADER_PREFIX", "Webhook"),
        ] {
            assert_eq!(with(name, value).unwrap_err().name, name);
        }
        assert_eq!(KeyPair::operator("short").unwrap_err().name, "RINGBACK_OPERATOR_KEY");
    }
}
