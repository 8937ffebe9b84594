//! Bull and BullMQ, alone and in Nest: adding a job runs the workers of the queue of that name.

use sliver_model::{Expr, SymbolId};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{
    events::listener_of,
    shared::values::{as_written, call_behind},
};

const LIBRARIES: &[&str] = &["bull", "bullmq", "@nestjs/bull", "@nestjs/bullmq"];

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        match call.name {
            "add" | "addBulk" => read_job(scan, &call),
            "process" => read_processor(scan, &call),
            "Worker" if scan.is_from(call.callee, "bullmq") => {
                let queue = text_at(scan, call.args.at(0));
                let worker = listener_of(scan, &call, call.args.at(1));
                provide(scan, queue.as_deref(), None, worker);
            }
            _ => {}
        }
    }
    for processor in scan.decorations_named(&["Processor"]) {
        let Some(first) = processor.args.at(0) else {
            continue;
        };
        let name = scan.field(first, "name").unwrap_or(first);
        let queue = scan.text(name);
        read_nest_processor(scan, processor.def, queue.as_deref());
    }
}

/// Without a job's name, it stands for all the jobs of the queue.
fn key(queue: &str, job: Option<&str>) -> String {
    format!("queue:{queue}:{}", job.unwrap_or("*"))
}

fn provide(scan: &mut Scan, queue: Option<&str>, job: Option<&str>, worker: Option<SymbolId>) {
    if let (Some(queue), Some(worker)) = (queue, worker) {
        scan.provides(&key(queue, job), worker);
    }
}

fn text_at<'w>(scan: &mut Scan<'_, 'w>, argument: Option<ExprRef<'w>>) -> Option<String> {
    scan.text(argument?)
}

fn read_job<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(queue) = queue_of(scan, call) else {
        return;
    };
    let rule = format!("queue {queue}");
    scan.runs_every(call.place, &key(&queue, None), &rule);
    if let Some(job) = text_at(scan, call.args.at(0)) {
        scan.runs_every(call.place, &key(&queue, Some(&job)), &rule);
    }
}

/// Reads Bull's `queue.process(job?, concurrency?, worker)`.
fn read_processor<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let queue = queue_of(scan, call);
    let job = text_at(scan, call.args.at(0));
    let worker = listener_of(scan, call, call.args.all().last());
    provide(scan, queue.as_deref(), job.as_deref(), worker);
}

fn read_nest_processor<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>, queue: Option<&str>) {
    for method in scan.members(class) {
        let decorations = scan.decorations_of(method);
        if let Some(process) = decorations.iter().find(|it| it.name == "Process") {
            let options = process.args.at(0);
            let name = options.map(|options| scan.field(options, "name").unwrap_or(options));
            let job = text_at(scan, name);
            provide(scan, queue, job.as_deref(), method.symbol());
        } else if method.get().name == "process" {
            provide(scan, queue, None, method.symbol());
        }
    }
}

/// The name of the queue that a call is made on: `new Queue(name)`, or `@InjectQueue(name)`.
fn queue_of<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<String> {
    let queue = call.receiver?;
    if let Some(made) = call_behind(scan, queue) {
        let is_queue =
            scan.is_from(made.callee, "bull") || scan.is_from(made.callee, "bullmq.Queue");
        return text_at(scan, made.args.at(0).filter(|_| is_queue));
    }
    if !matches!(as_written(queue).get(), Expr::Member(..)) {
        return None;
    }
    let field = scan.definition(queue)?;
    let decorations = scan.decorations_of(field);
    let injected = decorations.iter().find(|it| it.name == "InjectQueue")?;
    text_at(scan, injected.args.at(0))
}
