//! Takes a call to its root: checks the policy, brings the index up to date, and answers.

use std::{sync::Arc, time::Instant};

use sliver_model::Result;
use sliver_tools::{CallOptions, Reply, answer};

use crate::{
    batch::Batch, models, other_roots::OtherRoots, policy, root::Root, sweeping::sweep_behind,
};

pub fn dispatch(
    home: &Arc<Root>,
    others: &OtherRoots,
    batch: &Batch,
    options: &CallOptions,
) -> Result<Reply> {
    let started = Instant::now();
    let outcome = answer_at_root(home, others, batch, options);
    let tool = batch.tool_names();
    let ms = started.elapsed().as_millis();
    match &outcome {
        Ok(reply) => tracing::debug!(%tool, ms, tokens = reply.tokens, "answered"),
        Err(error) => tracing::debug!(%tool, ms, %error, "failed"),
    }
    outcome
}

fn answer_at_root(
    home: &Arc<Root>,
    others: &OtherRoots,
    batch: &Batch,
    options: &CallOptions,
) -> Result<Reply> {
    others.close_unused();
    let mut config = home.config()?;
    policy::check(&config, batch)?;
    let may_embed_at_home = policy::withholds_source(&config, None).is_none();
    let other = match &batch.shared.root {
        Some(typed) => others.find(home, &config, typed)?,
        None => None,
    };
    if let Some(other) = &other {
        config = policy::visiting(&config, other.config()?);
        policy::check(&config, batch)?;
    }
    let root = other.as_ref().unwrap_or(home);
    for request in &batch.requests {
        request.prepare(root.path());
        if let Some(embedder) = root.embedder() {
            request.embed_question(|question| embedder.embed_question(question));
        }
    }
    let reply = root.with_snapshot(batch.refresh(), &config, |snapshot| {
        // A sync is not cancelled, since the next call needs it too.
        let work = || answer(snapshot, &batch.requests, &batch.shared, options);
        options.cancellation.governing(work)
    });
    if home.is_lasting() {
        sweep_behind(root);
    }
    if may_embed_at_home && home.is_lasting() {
        models::embed_behind(root);
    }
    reply
}
