//! Runs tools, renders their results as one reply that keeps to its budget, and records it.

use sliver_ledger::Conversation;
use sliver_model::{Cancellation, Error, Result, hash, now};

use crate::{
    args::CommonArgs,
    definition::AnyOutput,
    render::{Renderer, ReplyWriter},
    reply::{Reply, footer},
    request::Request,
    snapshot::{Context, Snapshot},
    table,
    tokens::count_tokens,
    wording::{rebuild_notice, some_of},
};

/// For a tool that has no budget of its own.
const PLAIN_BUDGET: usize = 2000;
/// A reply that came out too long is rendered again with this part of its room taken off as well,
/// so that few attempts are needed.
const MARGIN_DIVISOR: usize = 20;
const CHANGING_FILES_NAMED: usize = 3;

/// What the last line of a reply takes at most: a session's id has up to 64 characters.
const FOOTER_BYTES: usize = 120;

/// The most that a client takes without cutting a reply.
#[derive(Clone, Copy)]
pub struct ReplyCap {
    pub tokens: usize,
    pub bytes: usize,
    pub lines: usize,
}

impl ReplyCap {
    pub const NONE: Self = Self {
        tokens: usize::MAX,
        bytes: usize::MAX,
        lines: usize::MAX,
    };

    /// About how many of the `tokens` of a reply's body would pass, if not all of them do.
    fn tokens_passed(self, body: &str, tokens: usize) -> Option<usize> {
        let sizes = [
            (body.len() + FOOTER_BYTES, self.bytes),
            (body.lines().count() + 1, self.lines),
        ];
        let over = sizes.into_iter().filter(|(size, limit)| size > limit);
        over.map(|(size, limit)| tokens * limit / size).min()
    }
}

pub struct CallOptions<'a> {
    pub cap: ReplyCap,
    pub cancellation: Cancellation,
    /// Asked just before the reply is recorded. A preview for a person is not.
    pub is_recorded: &'a (dyn Fn() -> bool + Sync),
}

impl Default for CallOptions<'_> {
    fn default() -> Self {
        Self {
            cap: ReplyCap::NONE,
            cancellation: Cancellation::default(),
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
    let budget = budget.min(options.cap.tokens);
    let mut out = renderer(snapshot, requests, shared)?;
    if default_budget.is_none() {
        let tokens = render_within(&mut out, None, &steps, budget, options.cap)?;
        return Ok(Reply {
            text: out.writer.body().trim_end().to_owned(),
            tokens,
            ..Reply::default()
        });
    }

    let longest_id = format!("{}.9999", out.ledger.session_name());
    let footer_tokens = count_tokens(&footer(&longest_id, budget));
    let notice = notice(snapshot);
    let room = budget.saturating_sub(footer_tokens);
    let body_tokens = render_within(&mut out, notice.as_deref(), &steps, room, options.cap)?;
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

/// What a reader must know of the index itself.
fn notice(snapshot: &Snapshot) -> Option<String> {
    let mut clauses = Vec::from_iter(snapshot.changes.rebuilt.as_deref().map(rebuild_notice));
    if !snapshot.changing.is_empty() {
        let files = some_of(&snapshot.changing, CHANGING_FILES_NAMED);
        clauses.push(format!("skipped, for changing while being read: {files}"));
    }
    (!clauses.is_empty()).then(|| clauses.join("; "))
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
    let memories = match snapshot.notes {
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
    cap: ReplyCap,
) -> Result<usize> {
    let mut room = budget;
    loop {
        out.writer = ReplyWriter::new(room);
        if let Some(notice) = notice {
            out.writer.push(&format!("({notice})"));
        }
        render_steps(out, steps)?;
        let body = out.writer.body();
        let tokens = count_tokens(&body);
        room = match cap.tokens_passed(&body, tokens) {
            _ if room == 0 => return Ok(tokens),
            Some(passed) => (passed - passed / MARGIN_DIVISOR).min(room - 1),
            None if tokens <= budget => return Ok(tokens),
            None => room.saturating_sub(tokens - budget + room / MARGIN_DIVISOR),
        };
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
        Err(error @ (Error::Corrupt { .. } | Error::Cancelled)) => Err(error),
        // On a full disk the answer is still good. It is only not remembered.
        Err(error) => {
            let message = format!("a reply was not recorded, and may be sent again: {error}");
            snapshot.incidents.report(message);
            Ok(out.ledger.unrecorded_id())
        }
    }
}
