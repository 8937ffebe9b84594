//! Runs tools, renders their results as one reply that keeps to its budget, and records it.

use sliver_ledger::Conversation;
use sliver_model::{Error, Result, hash, now};

use crate::{
    args::CommonArgs,
    definition::AnyOutput,
    render::{Renderer, ReplyWriter},
    reply::{Reply, footer},
    request::Request,
    snapshot::{Context, Snapshot},
    table,
    tokens::count_tokens,
    wording::rebuild_notice,
};

/// For a tool that has no budget of its own.
const PLAIN_BUDGET: usize = 2000;
/// A reply that came out too long is rendered again with this part of its room taken off as well,
/// so that few attempts are needed.
const MARGIN_DIVISOR: usize = 20;

pub struct CallOptions<'a> {
    /// The most that the client takes without cutting a reply.
    pub budget_cap: usize,
    /// Asked just before the reply is recorded. A cancelled call is not recorded, nor is a
    /// person's look at the graph page.
    pub is_recorded: &'a (dyn Fn() -> bool + Sync),
}

impl Default for CallOptions<'_> {
    fn default() -> Self {
        Self {
            budget_cap: usize::MAX,
            is_recorded: &|| true,
        }
    }
}

/// A request that has been run.
struct Step<'a> {
    request: &'a Request,
    may_show_source: bool,
    output: Result<AnyOutput>,
}

/// Answers several requests in one reply. `shared` holds its session and its budget.
pub fn answer(
    snapshot: &Snapshot,
    requests: &[Request],
    shared: &CommonArgs,
    options: &CallOptions,
) -> Result<Reply> {
    let outcome = try_answer(snapshot, requests, shared, options);
    // What was written may be in the database that is about to be replaced.
    if let Err(Error::Corrupt { .. }) = outcome {
        for request in requests {
            request.forget_write();
        }
    }
    outcome
}

fn try_answer(
    snapshot: &Snapshot,
    requests: &[Request],
    shared: &CommonArgs,
    options: &CallOptions,
) -> Result<Reply> {
    let steps = run_all(snapshot, requests, shared)?;
    let default_budget = requests
        .iter()
        .filter_map(|request| request.tool.default_budget)
        .max();
    let budget = shared.budget.or(default_budget).unwrap_or(PLAIN_BUDGET);
    let budget = budget.min(options.budget_cap);
    let mut out = renderer(snapshot, requests, shared)?;
    if default_budget.is_none() {
        let tokens = render_within(&mut out, None, &steps, budget)?;
        return Ok(Reply {
            text: out.writer.body().trim_end().to_owned(),
            tokens,
            ..Reply::default()
        });
    }

    let longest_id = format!("{}.9999", out.ledger.session_name());
    let footer_tokens = count_tokens(&footer(&longest_id, budget));
    let notice = snapshot.changes.rebuilt.as_deref().map(rebuild_notice);
    let room = budget.saturating_sub(footer_tokens);
    let body_tokens = render_within(&mut out, notice.as_deref(), &steps, room)?;
    count_reasons(snapshot, requests, shared)?;
    let id = if (options.is_recorded)() {
        record(snapshot, &out, body_tokens + footer_tokens, budget)?
    } else {
        out.ledger.unrecorded_id()
    };
    let tokens = body_tokens + count_tokens(&footer(&id, body_tokens));
    Ok(Reply {
        text: out.writer.body() + &footer(&id, tokens),
        tokens,
        session_id: Some(id),
        items: Some(out.writer.items),
        already_in_context: Some(out.writer.held),
        patch: out.writer.patch,
    })
}

fn run_all<'a>(
    snapshot: &Snapshot,
    requests: &'a [Request],
    shared: &CommonArgs,
) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for request in requests {
        let may_show_source = !snapshot.config.require_reason || reason(request, shared).is_some();
        let context = Context {
            snapshot,
            graph: &snapshot.graph,
            question_vector: request.question_vector.get(),
            offset: request.common.offset,
            may_show_source,
            is_root_named: shared.root.is_some(),
        };
        let output = match request.run(&context) {
            Ok(output) => Ok(output),
            Err(error) if requests.len() > 1 && is_callers_mistake(&error) => Err(error),
            Err(error) => return Err(error),
        };
        steps.push(Step {
            request,
            may_show_source,
            output,
        });
    }
    Ok(steps)
}

/// Such an error in one step must not cost a batch its other answers.
fn is_callers_mistake(error: &Error) -> bool {
    matches!(error, Error::Usage(_) | Error::Denied(_))
}

fn reason<'a>(request: &'a Request, shared: &'a CommonArgs) -> Option<&'a str> {
    let own = request.common.reason.as_deref();
    own.or(shared.reason.as_deref())
}

fn renderer<'a>(
    snapshot: &'a Snapshot,
    requests: &[Request],
    shared: &CommonArgs,
) -> Result<Renderer<'a>> {
    let identity: String = requests.iter().map(|request| &*request.identity).collect();
    let call = sliver_ledger::Request {
        session_id: shared.session_id.as_deref(),
        call: hash(identity),
        is_fresh: shared.fresh,
        now: now(),
    };
    let ledger = Conversation::resume(snapshot.state, &call)?;
    let memories = match snapshot.state {
        Some(state) if table::MEMORY.is_allowed(snapshot.config) => state.memories()?,
        _ => Vec::new(),
    };
    Ok(Renderer {
        graph: &snapshot.graph,
        models: &snapshot.models,
        writer: ReplyWriter::default(),
        ledger,
        memories,
        offset: 0,
        is_budget_given: false,
        may_show_source: false,
    })
}

/// Renders until the text fits, and gives its tokens. Lines are counted one by one as they are
/// written, which nearly always adds up to no less than the whole, but the whole is what counts.
fn render_within(
    out: &mut Renderer,
    notice: Option<&str>,
    steps: &[Step],
    budget: usize,
) -> Result<usize> {
    let mut room = budget;
    loop {
        out.writer = ReplyWriter::new(room);
        if let Some(notice) = notice {
            out.writer.push(&format!("({notice})"));
        }
        render_steps(out, steps)?;
        let tokens = count_tokens(&out.writer.body());
        if tokens <= budget || room == 0 {
            return Ok(tokens);
        }
        room = room.saturating_sub(tokens - budget + room / MARGIN_DIVISOR);
        out.ledger.start_over();
    }
}

fn render_steps(out: &mut Renderer, steps: &[Step]) -> Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let request = step.request;
        if steps.len() > 1 {
            let action = request.tool.action();
            out.writer.note(&format!("[{}] {action}", index + 1));
        }
        if !request.ignored.is_empty() {
            let tool = request.tool.name;
            let names = request.ignored.join(", ");
            out.writer
                .push(&format!("(ignored: {tool} takes no {names})"));
        }
        out.offset = request.common.offset;
        out.is_budget_given = request.common.budget.is_some();
        out.may_show_source = step.may_show_source;
        let mut share = out.writer.room() / (steps.len() - index);
        if let Some(own_budget) = request.common.budget {
            share = share.min(own_budget);
        }
        match &step.output {
            Ok(output) => out.within(share, |out| output.render(out))?,
            Err(error) => out.writer.note(&format!("error: {error}")),
        }
    }
    Ok(())
}

/// A reason counts whenever source was given for it, whether the reply is recorded or not.
fn count_reasons(snapshot: &Snapshot, requests: &[Request], shared: &CommonArgs) -> Result<()> {
    if let Some(state) = snapshot.state
        && snapshot.config.require_reason
    {
        for request in requests {
            if let Some(reason) = reason(request, shared) {
                state.count_reason(reason)?;
            }
        }
    }
    Ok(())
}

/// Records the reply in the ledger, and gives the id that it ends in.
fn record(snapshot: &Snapshot, out: &Renderer, tokens: usize, budget: usize) -> Result<String> {
    // Without the ledger, the reply would still have ended at its budget.
    let saved = out.writer.saved.min(budget.saturating_sub(tokens));
    match out.ledger.commit(tokens, saved) {
        Ok(id) => Ok(id),
        Err(error @ Error::Corrupt { .. }) => Err(error),
        // On a full disk the answer is still good. It is only not remembered.
        Err(error) => {
            let message = format!("a reply was not recorded, and may be sent again: {error}");
            snapshot.incidents.report(message);
            Ok(out.ledger.unrecorded_id())
        }
    }
}
