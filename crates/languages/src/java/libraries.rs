//! The Java libraries that we have declarations for.

use sliver_resolve::Library;

use crate::libraries::library;

pub static LIBRARIES: &[&Library] = &[library!(
    Java,
    "java/libraries/spring-data.txt",
    [
        "org.springframework.data.repository",
        "org.springframework.data.domain",
        "org.springframework.data.elasticsearch.repository",
        "org.springframework.data.jpa.domain",
        "org.springframework.data.jpa.repository",
        "org.springframework.data.mongodb.repository",
    ]
)];
