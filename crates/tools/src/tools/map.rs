//! cs_map: the tree, or the files that a query ranks.

use sliver_model::{Result, shorten};

use crate::{call::Call, tokens::rounded, tree};

const RANKED_FILES: usize = 15;

/// The `path` argument as the index keeps it. If nothing is there, the reply says why.
pub fn folder(call: &mut Call) -> Option<String> {
    let typed = call.args.text("path").unwrap_or_default();
    // A glob stands for the folder that it starts in.
    let typed = typed
        .split_once('*')
        .map_or(typed, |(before, _)| sliver_model::paths::parent(before));
    let found = call.graph.relative_path(typed).filter(|path| {
        path.is_empty()
            || call
                .graph
                .catalog()
                .under(path)
                .any(|file| file.status.is_readable())
    });
    if found.is_none() {
        let reason = call.graph.refusal(typed).unwrap_or_else(|| {
            format!("Nothing is indexed under {typed:?}; paths start at the repository's root")
        });
        call.page.note(&format!("{}.", shorten(&reason, 200)));
    }
    found
}

pub fn run(call: &mut Call) -> Result<()> {
    let Some(folder) = folder(call) else {
        return Ok(());
    };
    let Some(query) = call.args.text("query") else {
        return tree::write(call, &folder, true);
    };
    let files = sliver_retrieval::Retriever::new(call.graph).rank_files(query, &folder)?;
    if files.is_empty() {
        call.page.note("No indexed file there holds these words.");
    }
    call.list(
        &files,
        call.offset(),
        RANKED_FILES,
        |call, (id, passages)| {
            let (file, mut names) = (call.graph.file(*id)?, Vec::new());
            for &lines in passages.iter().take(3) {
                let around = call.graph.enclosing(*id, lines)?;
                let name = if around.id.is_file() {
                    lines.to_string()
                } else {
                    format!("{} {}", around.lines.first, shorten(around.title(), 60))
                };
                names.extend((!names.contains(&name)).then_some(name));
            }
            Ok((
                format!(
                    "{} {}: {}",
                    file.path,
                    rounded(file.estimated_tokens()),
                    names.join(", ")
                ),
                Some(file.as_symbol()),
            ))
        },
    )
}
