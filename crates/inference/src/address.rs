//! The address of an API, checked once so that it is safe to print.

use std::{fmt, net::IpAddr, str::FromStr};

use serde::Deserialize;
use ureq::http::Uri;

/// Such as `http://localhost:11434/v1`, without a slash at its end.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl {
    text: String,
    is_loopback: bool,
}

impl BaseUrl {
    pub fn is_loopback(&self) -> bool {
        self.is_loopback
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    /// No error repeats the text, which may hold a key.
    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || "expected a URL such as http://localhost:11434/v1".to_owned();
        let uri: Uri = text.trim().parse().map_err(|_| malformed())?;
        let (Some("http" | "https"), Some(host)) = (uri.scheme_str(), uri.host()) else {
            return Err(malformed());
        };
        if text.contains(['@', '?', '#']) {
            return Err("the URL must have no password or query; a key belongs in \
                        the environment"
                .to_owned());
        }
        let mut base = text.trim().trim_end_matches('/');
        for call in ["/embeddings", "/chat/completions"] {
            base = base.strip_suffix(call).unwrap_or(base);
        }
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        Ok(Self {
            text: base.to_owned(),
            is_loopback: host == "localhost" || address.is_ok_and(|ip| ip.is_loopback()),
        })
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[test]
fn the_address_of_a_call_stands_for_its_base() {
    for typed in ["http://[::1]:1/v1/", "http://[::1]:1/v1/embeddings"] {
        let url: BaseUrl = typed.parse().unwrap();
        assert_eq!(url.to_string(), "http://[::1]:1/v1");
        assert!(url.is_loopback());
    }
}

#[test]
fn a_bad_address_is_refused_and_not_repeated() {
    for typed in [
        "hunter2",
        "ftp://hunter2/",
        "http://me:hunter2@localhost/v1",
        "http://localhost/v1?key=hunter2",
    ] {
        assert!(!typed.parse::<BaseUrl>().unwrap_err().contains("hunter2"));
    }
}
