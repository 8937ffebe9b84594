//! Thymeleaf's templates: each is known by its view's name, and leads to the fragments that it
//! includes and to the routes that it links to.

use sliver_model::{pattern, route_path::HOLE, wiring::Place};
use sliver_resolve::{Rule, Scan};
use sliver_syntax::Builder;

use super::jinja::add_call;

pub const LIBRARIES: &[&str] = &["org.springframework.web"];

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

/// Each attribute becomes a call of one of these. No symbol can have such a name.
pub const FUNCTIONS: [&str; 3] = [INCLUDE, GET, POST];
const INCLUDE: &str = "th:replace";
const GET: &str = "th:href";
const POST: &str = "th:action";

pub fn extract(out: &mut Builder, text: &str) {
    if !text.contains("th:") && !text.contains("layout:decorate") {
        return;
    }
    for tag in pattern!(r#"(?s)<!--.*?-->|<\w(?:"[^"]*"|[^"<>])*>"#).find_iter(text) {
        if !tag.as_str().starts_with("<!--") {
            extract_tag(out, tag.as_str());
        }
    }
}

fn extract_tag(out: &mut Builder, tag: &str) {
    let fragment = pattern!(
        r#"\s(?:th:(?:replace|insert|include)|layout:decorate)="(?:~\{)?\s*([\w/.-]+)\s*(?:::|\}|")"#
    );
    if let Some(found) = fragment.captures(tag) {
        let (_, [name]) = found.extract();
        add_call(out, INCLUDE, name);
    }
    // A path's parameters follow it in brackets.
    let link = pattern!(r#"\sth:(href|action)="@\{(/[^"(?]*?)(?:[(?][^"]*)?\}""#);
    if let Some(found) = link.captures(tag) {
        let (_, [attribute, path]) = found.extract();
        let posts = attribute == "action" && pattern!(r#"(?i)method="post""#).is_match(tag);
        add_call(out, if posts { POST } else { GET }, path);
    }
}

/// Leads to the template of a view, or of one of its fragments: `owners/list :: rows`.
pub fn name_view(scan: &mut Scan, place: Place, name: &str) {
    let view = name.split("::").next().unwrap_or_default().trim();
    scan.names_nearest(place, &key(view), "template");
}

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let path = format!("/{}", &*unit.path);
    if let Some((_, inside)) = path.split_once("/templates/") {
        scan.provides(&key(inside), unit.symbol(None));
    }
    for call in scan.calls_named(&FUNCTIONS) {
        let Some(text) = call.args.at(0).and_then(|text| scan.text(text)) else {
            continue;
        };
        if call.name == INCLUDE {
            name_view(scan, call.place, &text);
            continue;
        }
        let method = if call.name == POST { "POST" } else { "GET" };
        let url = pattern!(r"__\$\{[^}]*\}__").replace_all(&text, HOLE);
        scan.request(call.place, Some(method), &url);
    }
}

fn key(name: &str) -> String {
    let view = name.trim_start_matches('/').trim_end_matches(".html");
    format!("view:{view}")
}
