//! Queues of tasks: `task.delay(…)` runs the task, and so does `send_task` with its name.

use sliver_resolve::{CallSite, Rule, Scan};

use super::dotted_names;

pub const RULE: Rule = Rule {
    libraries: &[
        "celery",
        "dramatiq",
        "rq",
        "django_rq",
        "django.tasks",
        "django_tasks",
        "django_q",
        "huey",
    ],
    read,
};

const DECORATORS: [&str; 5] = ["task", "shared_task", "db_task", "actor", "job"];
/// What these decorators add to a function, in order to queue it.
const QUEUING_METHODS: [&str; 11] = [
    "delay",
    "delay_on_commit",
    "apply_async",
    "apply",
    "s",
    "si",
    "send",
    "send_with_options",
    "schedule",
    "enqueue",
    "aenqueue",
];
/// These take the task, or its name, as their first argument.
const QUEUING_CALLS: [&str; 4] = ["send_task", "signature", "enqueue", "async_task"];

fn read(scan: &mut Scan) {
    for decoration in scan.decorations_named(&DECORATORS) {
        if let Some(name) = decoration.args.labelled("name")
            && let Some(name) = scan.text(name)
            && let Some(task) = decoration.def.symbol()
        {
            scan.provides(&key(&name), task);
        }
    }
    for call in scan.calls_named(&QUEUING_METHODS) {
        if let Some(task) = call.receiver.and_then(|task| scan.definition(task))
            && let Some(symbol) = task.symbol()
        {
            let decorations = scan.decorations_of(task);
            if decorations.iter().any(|one| DECORATORS.contains(&one.name)) {
                scan.runs(call.place, symbol, "task");
            }
        }
    }
    for call in scan.calls_named(&QUEUING_CALLS) {
        read_queuing_by_name(scan, &call);
    }
}

fn read_queuing_by_name<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(name) = call.args.get(0, "name").and_then(|name| scan.text(name)) else {
        return;
    };
    if scan.definition(call.callee).is_some() {
        return;
    }
    // Unless it is given another, a task's name is its dotted path.
    match dotted_names::definition(scan, &name).and_then(|task| task.symbol()) {
        Some(task) => scan.runs(call.place, task, "task"),
        None => scan.runs_every(call.place, &key(&name), "task"),
    }
}

fn key(name: &str) -> String {
    format!("task:{name}")
}
