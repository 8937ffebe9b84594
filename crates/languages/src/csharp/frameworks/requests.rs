//! Requests that are made with `HttpClient`.

use sliver_model::route_path::METHODS;
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

/// What stands between the verb and `Async` in the names of the client's methods.
const FORMS: &[&str] = &["", "AsJson", "ByteArray", "FromJson", "Stream", "String"];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        if call.name == "HttpRequestMessage" {
            message(scan, &call);
        } else if let Some(verb) = verb_of(call.name)
            && let (Some(client), Some(url)) = (call.receiver, call.args.get(0, "requestUri"))
            && scan.definition(call.callee).is_none()
            && is_client(scan, client, &call)
        {
            let url = scan.template(url);
            scan.request(call.place, Some(verb), &url);
        }
    }
}

/// `new HttpRequestMessage(HttpMethod.Post, url)`.
fn message<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    if let (Some(method), Some(url)) = (call.args.at(0), call.args.at(1)) {
        let verb = scan.written_name(method).map(str::to_uppercase);
        let verb = verb.filter(|it| METHODS.contains(&it.as_str()));
        let url = scan.template(url);
        scan.request(call.place, verb.as_deref(), &url);
    }
}

fn verb_of(method: &str) -> Option<&'static str> {
    let name = method.strip_suffix("Async")?;
    let mut verbs = ["Delete", "Get", "Patch", "Post", "Put"].into_iter();
    verbs.find(|verb| {
        name.strip_prefix(verb)
            .is_some_and(|form| FORMS.contains(&form))
    })
}

/// Caches and stores have a `GetAsync` too.
fn is_client<'w>(scan: &mut Scan<'_, 'w>, client: ExprRef<'w>, user: &CallSite<'w>) -> bool {
    let made = CallSite::of(scan.origin(client), user.place);
    made.is_some_and(|call| call.name.ends_with("Client"))
        || scan
            .library_path(client)
            .is_some_and(|path| path.ends_with("HttpClient"))
}
