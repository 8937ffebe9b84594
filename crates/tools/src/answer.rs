//! Runs tools into one reply that keeps to its budget, and records it.

use sliver_ledger::Conversation;
use sliver_model::{Error, Result};

use crate::{
    Reply, Tool,
    args::Args,
    call::{Call, Snapshot},
    count_tokens,
    page::{ReplyWriter, footer},
    tools::status,
};

/// For a tool that has no budget of its own.
const PLAIN_BUDGET: usize = 2000;

pub struct CallOptions<'a> {
    /// The most that the client takes without cutting a reply.
    pub budget_cap: usize,
    /// Asked just before the reply is recorded. A cancelled call is not, nor is a person's look at the graph page.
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

/// A tool with its checked arguments.
pub type Step = (&'static Tool, Args);

pub fn answer(
    snapshot: &Snapshot,
    steps: &[Step],
    shared: &Args,
    options: &CallOptions,
) -> Result<Reply> {
    let default = steps.iter().filter_map(|(tool, _)| tool.budget).max();
    let budget = shared
        .number("budget")
        .or(default)
        .unwrap_or(PLAIN_BUDGET)
        .min(options.budget_cap);
    let identity = sliver_model::hash(
        steps
            .iter()
            .map(|(tool, args)| format!("{} {}", tool.name, args.identity()))
            .collect::<String>(),
    );
    let mut ledger = Conversation::open(
        snapshot.state,
        shared.text("session_id"),
        identity,
        shared.flag("fresh"),
        sliver_model::now(),
    )?;
    let footer_cost = if default.is_some() {
        count_tokens(&footer(&format!("{}.9999", ledger.session_name()), budget))
    } else {
        0
    };
    let mut room = budget.saturating_sub(footer_cost);
    // Lines are counted one by one, which nearly always adds up to no less than the whole. The whole is what counts.
    let (page, body, body_cost) = loop {
        let page = render(snapshot, steps, shared, &mut ledger, room)?;
        let body = page.body();
        match count_tokens(&body) {
            cost if cost + footer_cost <= budget || room == 0 => break (page, body, cost),
            cost => room = room.saturating_sub(cost + footer_cost - budget + room / 20),
        }
        ledger.start_over();
    };
    if default.is_none() {
        return Ok(Reply {
            text: body.trim_end().to_owned(),
            tokens: body_cost,
            ..Reply::default()
        });
    }
    // A reason counts whenever source was given for it, in a conversation or not.
    let mut reasons = steps
        .iter()
        .filter_map(|(_, args)| args.text("reason").or(shared.text("reason")));
    if let Some(state) = snapshot.state.filter(|_| snapshot.config.require_reason) {
        reasons.try_for_each(|reason| status::count_reason(state, reason))?;
    }
    let recorded =
        (options.is_recorded)().then(|| ledger.commit(body_cost + footer_cost, page.saved));
    let id = match recorded {
        Some(Ok(id)) => id,
        Some(Err(error @ Error::Corrupt { .. })) => return Err(error),
        // On a full disk the answer is still good. It is only not remembered.
        _ => ledger.unrecorded_id(),
    };
    let tokens = body_cost + count_tokens(&footer(&id, body_cost));
    Ok(Reply {
        text: body + &footer(&id, tokens),
        tokens,
        session_id: Some(id),
        items: Some(page.items),
        already_in_context: Some(page.held),
    })
}

fn render<'a>(
    snapshot: &'a Snapshot<'a>,
    steps: &'a [Step],
    shared: &Args,
    ledger: &mut Conversation<'a>,
    room: usize,
) -> Result<ReplyWriter> {
    let mut page = ReplyWriter::new(room);
    for (index, (tool, args)) in steps.iter().enumerate() {
        if steps.len() > 1 {
            page.note(&format!("[{}] {}", index + 1, &tool.name["cs_".len()..]));
        }
        if !args.ignored.is_empty() {
            page.push(&format!(
                "(ignored: {} takes no {})",
                tool.name,
                args.ignored.join(", ")
            ));
        }
        let share = page.room() / (steps.len() - index);
        let may_show_source = !snapshot.config.require_reason
            || args.text("reason").or(shared.text("reason")).is_some();
        let mut call = Call {
            snapshot,
            graph: &snapshot.graph,
            args,
            page: &mut page,
            ledger,
            may_show_source,
        };
        match call.within(share, tool.run) {
            // One bad step must not cost a batch its other answers.
            Err(error @ (Error::Usage(_) | Error::Denied(_))) if steps.len() > 1 => {
                page.note(&format!("error: {error}"))
            }
            outcome => outcome?,
        }
    }
    Ok(page)
}
